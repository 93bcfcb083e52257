//! A flying ship as the world has it, for those who work out its next steps themselves.

use xpilot_motion::{Body, Controls, Craft};
use xpilot_pilot::{Keys, PilotId};

use crate::World;

/// The exact state of a flying ship after the last step.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShipState {
    pub craft: Craft,
    /// Its handling is the autopilot's while that flies.
    pub controls: Controls,
    /// The keys in force. A tap that fell between two steps is among them for one step.
    pub keys: Keys,
    /// The steps that must pass before the one in which the gun can fire: 0 if it can in the next.
    pub gun_wait: u32,
    /// The fire key is held, and was pressed while the gun was free to fire.
    pub firing: bool,
    /// From the plain gun, which `maxPlayerShots` limits.
    pub shots_in_flight: u32,
    pub shield: bool,
    /// The autopilot flies it.
    pub autopilot: bool,
    /// The autopilot flies it, and the pilot's keys do nothing.
    pub hovering: bool,
    /// The ticks for which its shield, guns and engine stay off.
    pub stunned: u32,
    /// The round has not begun, so it neither moves nor fires.
    pub held: bool,
    /// The first ball that it tows.
    pub ball: Option<Body>,
}

impl World {
    /// `None` unless that pilot is flying.
    pub fn ship_state(&self, id: PilotId) -> Option<ShipState> {
        let pilot = self.pilots.by_id(id).filter(|pilot| pilot.is_flying())?;
        let ship = &pilot.ship;
        let ball = self.balls.iter().find(|ball| ball.towed_by == Some(id));
        Some(ShipState {
            craft: ship.craft,
            controls: ship.controls(pilot.handling_in_force()),
            keys: pilot.keys,
            gun_wait: ship.gun_ready.saturating_sub(self.steps() + 1) as u32,
            firing: ship.firing,
            shots_in_flight: pilot.shots_in_flight as u32,
            shield: ship.shield,
            autopilot: ship.autopilot.is_some(),
            hovering: ship.is_hovering(),
            stunned: ship.stunned as u32,
            held: self.round.is_delayed(),
            ball: ball.map(|ball| ball.body),
        })
    }
}
