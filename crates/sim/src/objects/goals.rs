//! What comes of bringing a ball to a treasure, or to a polygon map's target for balls.

use xpilot_formats::map::Team;
use xpilot_motion::Surface;

use super::walls::Goals;
use crate::event::{Denial, Event, Reason};
use crate::now::Now;
use crate::pilots::{score, stakes};
use crate::state::{Ball, Objects, Pilots};

/// `holder` is the team of whoever held the ball last.
pub(super) fn open_to(now: &Now, ball: &Ball, holder: Option<Team>) -> Goals {
    let own = || ball.home(now.map()).team;
    match (ball.owner, holder) {
        (Some(_), None) => Goals::None,
        // Or it could not be stolen.
        (Some(_), Some(_)) if holder != own() && !is_special(now, own()) => Goals::AllBut(own()),
        (Some(_), Some(_)) | (None, _) => Goals::All,
    }
}

fn is_special(now: &Now, team: Option<Team>) -> bool {
    team.is_some() && team == now.rules.special_team()
}

/// Deals with a ball that has run into something. If that takes it out of the round, it gives the
/// number of the team that has cashed it.
pub(super) fn land(
    now: &mut Now,
    pilots: &mut Pilots,
    objects: &mut Objects,
    index: usize,
    on: Surface,
) -> Option<usize> {
    let ball = objects.balls[index];
    objects.balls[index].destroyed = true;
    let (seat, own) = (pilots.find(ball.owner)?, ball.home(now.map()).team);
    let (pilot, team) = (pilots[seat].id, pilots[seat].team?);
    let (keeper, cell, is_home) = match on {
        Surface::Treasure(treasure) => {
            let site = now.map().treasures()[treasure];
            (site.team, site.cell(), treasure == ball.treasure)
        }
        Surface::BallTarget(keeper) => (keeper, ball.body.cell(), [keeper, own] == [Some(team); 2]),
        Surface::Edge | Surface::Wall | Surface::BallArea => return None,
        Surface::Cannon(_) | Surface::Target(_) | Surface::Wormhole(_) => return None,
    };
    if is_home {
        objects.replace_ball(index, now.stage, now.rules);
        now.events.push(Event::BallReplaced { pilot, team });
        let points = now.rules.edition.replacing_points;
        score::award_at(now, pilots, seat, points, (Reason::Treasure, cell));
        return None;
    }

    let is_playing = |team| pilots.contenders().any(|it| it.team == Some(team));
    let loses = |&other: &Team| match (is_special(now, own), is_special(now, keeper)) {
        _ if other == team => false,
        (true, true) => is_playing(other),
        (true, false) => keeper == Some(other),
        (false, _) => keeper == Some(team) && own == Some(other),
    };
    let losers = Vec::from_iter(Team::all().filter(loses));
    if !losers.is_empty() && now.rules.capture_the_flag && lacks_its_ball(now, objects, on) {
        let denial = Denial::TreasureNotSafe;
        now.events.push(Event::Denied { pilot, denial });
        return None;
    }
    let ticks_loose = ball.loose_since.map_or(0, |since| now.tick - since);
    let mut counts = false;
    for loser in losers {
        now.events.push(Event::BallCashed {
            pilot,
            team,
            loser,
            ticks_loose,
        });
        counts |= stakes::cash(now, pilots, seat, loser, cell);
    }
    counts.then_some(team.number().into())
}

/// Whether it is a treasure whose own ball is away.
fn lacks_its_ball(now: &Now, objects: &Objects, on: Surface) -> bool {
    let Surface::Treasure(treasure) = on else {
        return false;
    };
    let is_at_home = |own: &Ball| own.treasure == treasure && !own.is_loose();
    now.stage.sites.treasures[treasure].ball.is_some() && !objects.balls.iter().any(is_at_home)
}
