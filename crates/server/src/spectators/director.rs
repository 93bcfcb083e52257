//! Choosing whom to follow, for spectators who want to see the action.

use glam::Vec2;
use xpilot_pilot::{PilotId, Player};
use xpilot_sim::World;

use crate::roster::Roster;

/// In seconds: the least that a living ship is followed for, how long its explosion is watched, and
/// how often the others are weighed against it.
const LEAST_STAY: f32 = 8.0;
const LINGER: f32 = 1.5;
const RETHINK: f32 = 1.0;
/// A foe within so many pixels makes a fight, and the nearer the better.
const FIGHT_RANGE: f32 = 600.0;

// What each thing adds to a ship's interest.
const FIGHT: f32 = 4.0;
const FIRING: f32 = 1.0;
const BALL: f32 = 7.0;
const RACE_LEAD: f32 = 7.0;
const PERSON: f32 = 2.0;
const MOVING: f32 = 1.0;
/// Another must be this much more interesting, or two that are alike would take turns.
const MARGIN: f32 = 1.5;

#[derive(Default)]
pub(super) struct Director {
    followed: Option<PilotId>,
    /// The ticks at which the followed ship was last seen flying, and before which it is not left.
    last_flown: u32,
    stays_until: u32,
}

impl Director {
    /// Call it once a tick.
    pub(super) fn choose(&mut self, world: &World, roster: &Roster) -> Option<PilotId> {
        let ticks = |seconds: f32| (seconds * world.rules().ticks_per_second()) as u32;
        let (tick, present) = (
            world.tick(),
            self.followed.filter(|&id| world.can_be_followed(id)),
        );
        let is_flying = present.is_some_and(|id| world.placement(id).is_some());
        if is_flying {
            self.last_flown = tick;
        }
        let is_held = match is_flying {
            true => tick < self.stays_until,
            false => present.is_some() && tick < self.last_flown + ticks(LINGER),
        };
        if is_held {
            return present;
        }
        let bias = |id| if Some(id) == present { MARGIN } else { 0.0 };
        let interests = interests(world, roster).into_iter();
        let best = interests.max_by(|a, b| (a.1 + bias(a.0)).total_cmp(&(b.1 + bias(b.0))));
        let returning = || {
            roster
                .pilots()
                .map(|it| it.id)
                .find(|&id| world.can_be_followed(id))
        };
        self.followed = best.map(|(id, _)| id).or(present).or_else(returning);
        let stay = if self.followed == present {
            RETHINK
        } else {
            LEAST_STAY
        };
        (self.last_flown, self.stays_until) = (tick, tick + ticks(stay));
        self.followed
    }
}

/// Of each ship in flight that may be shown. Cloaked ones count for nothing, or the choice would
/// give them away.
fn interests(world: &World, roster: &Roster) -> Vec<(PilotId, f32)> {
    let shown = roster.pilots().filter(|it| world.can_be_followed(it.id));
    let ships: Vec<_> = shown
        .filter_map(|it| Some((it, world.ship_state(it.id)?)))
        .collect();
    let progress = |it: &Player| (it.standing.lap, it.standing.checkpoint);
    let lead = ships
        .iter()
        .map(|(it, _)| progress(it))
        .max()
        .filter(|&(lap, _)| lap > 0);
    let extent = world.map().extent();
    let interest = |player: &Player, ship: &xpilot_sim::ShipState| {
        let is_foe =
            |it: &Player| it.id != player.id && (it.team.is_none() || it.team != player.team);
        let gap = |other: Vec2| extent.offset(ship.craft.body.exact(), other).length();
        let foes = ships.iter().filter(|(it, _)| is_foe(it));
        let nearest = foes
            .map(|(_, it)| gap(it.craft.body.exact()))
            .fold(FIGHT_RANGE, f32::min);
        let traits = [
            (ship.shots_in_flight > 0, FIRING),
            (ship.ball.is_some(), BALL),
            (Some(progress(player)) == lead, RACE_LEAD),
            (roster.is_person(player.id), PERSON),
            (ship.craft.body.velocity.length() > 1.0, MOVING),
        ];
        let worth: f32 = traits.iter().filter(|it| it.0).map(|it| it.1).sum();
        worth + FIGHT * (1.0 - nearest / FIGHT_RANGE)
    };
    (ships.iter())
        .map(|(player, ship)| (player.id, interest(player, ship)))
        .collect()
}
