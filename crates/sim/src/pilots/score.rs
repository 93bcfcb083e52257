//! The points that pilots and teams win and lose.

use glam::IVec2;
use xpilot_formats::map::Team;
use xpilot_formats::options::Rules;

use crate::event::{Event, Reason};
use crate::now::Now;
use crate::state::{Pilot, Pilots, Seat};

/// The score that the map's defences are rated as having.
pub(crate) const DEFENCES_SCORE: f32 = -1436.0;

/// What a win is worth: 10 between equals, up to 20 against a far better score, down to 0 against a
/// far worse one.
pub(crate) fn rating(rules: &Rules, winner: f32, loser: f32) -> f32 {
    if rules.constant_scoring {
        return 10.0;
    }
    let evenness = 10240.0 / ((loser - winner).abs() + 1024.0);
    match loser > winner {
        true => 20.0 - evenness,
        false => evenness,
    }
}

/// Points that are won or lost where the pilot's own ship is.
pub(crate) fn award(now: &mut Now, pilots: &mut Pilots, seat: Seat, points: f32, reason: Reason) {
    let cell = pilots[seat].body().cell();
    award_at(now, pilots, seat, points, (reason, cell));
}

pub(crate) fn award_at(
    now: &mut Now,
    pilots: &mut Pilots,
    seat: Seat,
    points: f32,
    (reason, cell): (Reason, IVec2),
) {
    if points != 0.0 && !pilots[seat].is_tank() {
        now.events.push(Event::Scored {
            pilot: pilots[seat].id,
            points,
            cell,
            reason,
        });
        add(now, pilots, seat, points);
    }
}

/// Moves points from the loser to the winner. Between friends, both lose them.
pub(crate) fn transfer(now: &mut Now, pilots: &mut Pilots, winner: Seat, loser: Seat, factor: f32) {
    let (won, lost) = (&pilots[winner], &pilots[loser]);
    let points = rating(now.rules, won.score, lost.score) * factor;
    let is_treachery = won.is_friend_of(lost, now.rules);
    let gain = if is_treachery { -points } else { points };
    let (reason, deed) = (Reason::Pilot(won.id), Reason::Pilot(lost.id));
    let cell = lost.body().cell();
    award_at(now, pilots, winner, gain, (deed, cell));
    award(now, pilots, loser, -points, reason);
}

pub(crate) fn add(now: &Now, pilots: &mut Pilots, seat: Seat, points: f32) {
    let (id, team) = (pilots[seat].id, pilots[seat].team);
    let shared = pilots[seat].alliance.filter(|_| now.rules.team_share_score);
    let shares = |pilot: &Pilot| {
        pilot.id == id || (shared.is_some() && pilot.alliance == shared && !pilot.is_tank())
    };
    let each = points / pilots.count(shares) as f32;
    for pilot in pilots.iter_mut().filter(|pilot| shares(pilot)) {
        pilot.score += each;
    }
    add_to_team(now, pilots, team, points);
}

/// Under `teamShareScore`, each member's score is then an even part of the team's.
pub(crate) fn add_to_team(now: &Now, pilots: &mut Pilots, team: Option<Team>, points: f32) {
    let Some(number) = team.map(|team| usize::from(team.number())) else {
        return;
    };
    pilots.team_scores[number] += points;
    if now.rules.team_share_score {
        let is_member = |pilot: &Pilot| pilot.team == team && !pilot.is_tank();
        let each = pilots.team_scores[number] / pilots.count(is_member) as f32;
        for pilot in pilots.iter_mut().filter(|pilot| is_member(pilot)) {
            pilot.score = each;
        }
    }
}
