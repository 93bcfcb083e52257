//! What a cashed ball is worth to the teams, and what a target is.

use glam::IVec2;
use xpilot_formats::map::Team;

use super::kills;
use super::score::{DEFENCES_SCORE, award_at, rating};
use crate::event::{Cause, Reason};
use crate::now::Now;
use crate::state::{Pilots, Seat, Target};

/// Two teams with something at stake between them.
struct Contest {
    /// The winner whose deed it is.
    hero: Seat,
    winners: Vec<Seat>,
    losers: Vec<Seat>,
    /// By their total scores.
    rating: f32,
}

impl Contest {
    /// `None` if the losing team has nobody left in the round.
    fn new(now: &Now, pilots: &Pilots, hero: Seat, losers: Option<Team>) -> Option<Self> {
        let members =
            |team| pilots.seats_where(|it| it.team == Some(team) && it.shares_in_team_result());
        let (winners, losers) = (members(pilots[hero].team?), members(losers?));
        let total = |seats: &[Seat]| seats.iter().map(|&seat| pilots[seat].score).sum();
        let defended = losers.iter().any(|&seat| pilots[seat].bench.is_none());
        (defended && !winners.is_empty()).then(|| Self {
            rating: rating(now.rules, total(&winners), total(&losers)),
            hero,
            winners,
            losers,
        })
    }

    fn punish(&self, now: &mut Now, pilots: &mut Pilots, stake: f32, deed: Deed, is_fatal: bool) {
        for &seat in &self.losers {
            award_at(now, pilots, seat, -stake, deed);
            if is_fatal && pilots[seat].is_flying() {
                kills::kill(now, pilots, seat, Cause::TeamBeaten);
            }
        }
        if is_fatal {
            kills::count_kill(pilots, self.hero);
        }
    }
}

/// What points are for, and the block where that happened.
type Deed = (Reason, IVec2);

/// Tells whether the ball counts, which it does only against a team that is there to defend it.
pub(crate) fn cash(now: &mut Now, pilots: &mut Pilots, seat: Seat, loser: Team, at: IVec2) -> bool {
    let deed = (Reason::Treasure, at);
    let Some(contest) = Contest::new(now, pilots, seat, Some(loser)) else {
        let points = rating(now.rules, pilots[seat].score, DEFENCES_SCORE) / 2.0;
        award_at(now, pilots, seat, points, deed);
        return false;
    };
    let stake = 3.0 * contest.rating;
    let share = stake * contest.losers.len() as f32 / (2 * contest.winners.len() + 1) as f32;
    contest.punish(now, pilots, stake, deed, now.rules.treasure_kill_team);
    for winner in contest.winners {
        let shares = if winner == seat { 3.0 } else { 2.0 };
        award_at(now, pilots, winner, share * shares, deed);
    }
    true
}

/// A target counts only against a team that is there to defend it, and its last counts most.
pub(crate) fn score_target(
    now: &mut Now,
    pilots: &mut Pilots,
    targets: &[Target],
    attacker: Seat,
    index: usize,
) {
    let sites = now.map().targets();
    let (team, deed) = (
        sites[index].team,
        (Reason::TargetDestroyed, sites[index].cell()),
    );
    let Some(contest) = Contest::new(now, pilots, attacker, team) else {
        return;
    };
    let theirs = sites.iter().zip(targets).filter(|it| it.0.team == team);
    let all = theirs.clone().count();
    let down = theirs.filter(|(_, target)| !target.stands()).count();
    if down < all {
        let whole = rating(now.rules, pilots[attacker].score, DEFENCES_SCORE) / 4.0;
        let points = whole * down as f32 / (all + 1) as f32;
        return award_at(now, pilots, attacker, points, deed);
    }
    let stake = contest.rating;
    contest.punish(now, pilots, stake, deed, now.rules.target_kill_team);
    let share = stake * contest.losers.len() as f32 / contest.winners.len() as f32;
    for winner in contest.winners {
        award_at(now, pilots, winner, share, deed);
    }
}
