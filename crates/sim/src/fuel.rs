//! Fuel is counted in 256ths of the unit that pilots see.

use xpilot_motion::Body;

pub(crate) type Fuel = i32;

pub(crate) const UNIT: Fuel = 256;

/// Displayed units, rounded towards zero.
pub(crate) fn units(amount: f32) -> Fuel {
    (amount * UNIT as f32) as Fuel
}

/// What being hit by debris or an asteroid costs.
pub(crate) fn impact(body: &Body) -> Fuel {
    (2.0 * body.mass.abs() * body.velocity.length()) as Fuel
}

pub(crate) fn in_units(fuel: Fuel) -> f32 {
    fuel as f32 / UNIT as f32
}
