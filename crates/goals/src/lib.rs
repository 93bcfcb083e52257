//! What a pilot is to do, judged from its views and the game's events.
//!
//! The flight school's lessons and the training tasks share these.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use xpilot_formats::map::{Extent, Team};
use xpilot_pilot::{Heading, Item, PilotId, View};
use xpilot_sim::{Cause, Event, TANK_IDS};

/// A pilot who dies has failed, whatever the goal.
// Saved games number the variants, so a new one goes last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Goal {
    /// Come to rest at a place, pointing about this way.
    Land { place: Vec2, facing: Heading },
    /// Come near a place, at any speed.
    Reach { place: Vec2 },
    /// Finish the race.
    Finish,
    /// See these ships die. Each is struck off as it does.
    Outlive(Vec<PilotId>),
    /// Have this team cash a ball before it loses one.
    Cash(Team),
    /// Come nearly to rest near a place, pointing any way.
    Stop { place: Vec2 },
    /// Point at a place, from anywhere.
    Face { place: Vec2 },
    /// Have at least this much fuel.
    Refuel(u16),
    /// Have the shield up, or down.
    Shield(bool),
    /// Have a ball on the tow line.
    Tow,
    /// Pick up an item of this kind.
    Collect(Item),
    /// Destroy this many more targets.
    Destroy(u16),
    /// Shoot down this many more ships. One that crashes does not count.
    ShootDown(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Met,
    Failed,
}

impl Goal {
    /// The most that a ship which has landed is off, in pixels a tick and in heading steps.
    pub const LANDING_SPEED: f32 = 2.0;
    pub const LANDING_TILT: i32 = 16;
    const LANDING_HEIGHT: f32 = 25.0;
    /// The most pixels a tick of a ship that has stopped.
    pub const STOPPING_SPEED: f32 = 1.5;
    /// The most heading steps by which a ship that faces a place is off.
    pub const FACING_SLACK: i32 = 6;

    /// Judges one step's events. A death outweighs a success in the same step.
    pub fn hear(&mut self, me: PilotId, events: &[Event]) -> Option<Verdict> {
        let mut verdict = None;
        for event in events {
            match (event, &mut *self) {
                (&Event::Killed { victim, .. }, _) if victim == me => return Some(Verdict::Failed),
                (Event::Killed { victim, .. }, Self::Outlive(foes)) => {
                    foes.retain(|foe| foe != victim);
                    verdict = foes.is_empty().then_some(Verdict::Met);
                }
                (
                    Event::Killed {
                        victim,
                        cause: Cause::Shot { by } | Cause::Weapon { by, .. },
                    },
                    Self::ShootDown(left),
                ) if *by == Some(me) && !TANK_IDS.contains(&victim.0) => verdict = count_down(left),
                (&Event::TargetDestroyed { by, .. }, Self::Destroy(left)) if by == me => {
                    verdict = count_down(left)
                }
                (&Event::PickedUp { pilot, item }, Self::Collect(wanted))
                    if pilot == me && item == *wanted =>
                {
                    verdict = Some(Verdict::Met)
                }
                (&Event::Finished { pilot, .. }, Self::Finish) if pilot == me => {
                    verdict = Some(Verdict::Met)
                }
                (Event::BallCashed { team, .. }, Self::Cash(own)) if team == own => {
                    verdict = Some(Verdict::Met)
                }
                (Event::BallCashed { loser, .. }, Self::Cash(own)) if loser == own => {
                    verdict = verdict.or(Some(Verdict::Failed))
                }
                (Event::RoundEnded { .. }, Self::Finish) | (Event::GameOver { .. }, _) => {
                    verdict = verdict.or(Some(Verdict::Failed))
                }
                _ => {}
            }
        }
        verdict
    }

    /// Where it is, if it names a place. Only [`look`](Self::look) can find such a goal met.
    pub fn place(&self) -> Option<Vec2> {
        match *self {
            Self::Land { place, .. }
            | Self::Reach { place }
            | Self::Stop { place }
            | Self::Face { place } => Some(place),
            _ => None,
        }
    }

    /// Pixels from its place within which it can be met.
    pub fn radius(&self) -> f32 {
        match self {
            Self::Land { .. } => Self::LANDING_HEIGHT,
            _ => 50.0,
        }
    }

    /// Judges the pilot's view, on a map of this extent.
    pub fn look(&self, view: &View, extent: Extent) -> Option<Verdict> {
        self.look_within(self.radius(), view, extent)
    }

    /// The same, with another radius. That makes a landing place wider, but no higher.
    pub fn look_within(&self, radius: f32, view: &View, extent: Extent) -> Option<Verdict> {
        let way = (self.place()).map_or(Vec2::ZERO, |place| extent.offset(view.centre, place));
        let (is_near, speed) = (way.length() <= radius, view.velocity.length());
        let points = |wanted, slack| view.hud.heading.turn_to(wanted).abs() <= slack;
        let own_ship = || view.ships.iter().find(|ship| ship.position == view.centre);
        let is_met = match *self {
            Self::Land { facing, .. } => {
                is_near
                    && way.dot(facing.unit()).abs() <= Self::LANDING_HEIGHT
                    && speed <= Self::LANDING_SPEED
                    && points(facing, Self::LANDING_TILT)
            }
            Self::Reach { .. } => is_near,
            Self::Stop { .. } => is_near && speed <= Self::STOPPING_SPEED,
            Self::Face { .. } => points(Heading::nearest(way), Self::FACING_SLACK),
            Self::Refuel(fuel) => view.hud.fuel >= fuel,
            Self::Shield(is_up) => own_ship().is_some_and(|ship| ship.devices.shield == is_up),
            Self::Tow => own_ship()
                .is_some_and(|ship| (view.balls.iter()).any(|it| it.towed_by == Some(ship.pilot))),
            Self::Finish
            | Self::Outlive(_)
            | Self::Cash(_)
            | Self::Collect(_)
            | Self::Destroy(_)
            | Self::ShootDown(_) => false,
        };
        (is_met && view.hud.flying).then_some(Verdict::Met)
    }
}

/// Counts one off, and finds the goal met when none is left.
fn count_down(left: &mut u16) -> Option<Verdict> {
    *left = left.saturating_sub(1);
    (*left == 0).then_some(Verdict::Met)
}
