//! What a pilot is to do, judged from its views and the game's events.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use xpilot_formats::map::{Extent, Team};
use xpilot_pilot::{Heading, PilotId, View};
use xpilot_sim::Event;

/// A pilot who dies has failed, whatever the goal.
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

    /// Where it is, if it is one that only [`look`](Self::look) can find met.
    pub fn place(&self) -> Option<Vec2> {
        match *self {
            Self::Land { place, .. } | Self::Reach { place } => Some(place),
            Self::Finish | Self::Outlive(_) | Self::Cash(_) => None,
        }
    }

    /// Pixels from its place within which it can be met.
    pub fn radius(&self) -> f32 {
        match self {
            Self::Land { .. } => 25.0,
            _ => 50.0,
        }
    }

    /// Judges the pilot's view, on a map of this extent.
    pub fn look(&self, view: &View, extent: Extent) -> Option<Verdict> {
        let distance = extent.offset(view.centre, self.place()?).length();
        let is_still = match *self {
            Self::Land { facing, .. } => {
                view.velocity.length() <= Self::LANDING_SPEED
                    && view.hud.heading.turn_to(facing).abs() <= Self::LANDING_TILT
            }
            _ => true,
        };
        (distance <= self.radius() && is_still && view.hud.flying).then_some(Verdict::Met)
    }
}
