//! Devices that run on a charge.

use serde::{Deserialize, Serialize};

use crate::ruleset::Ruleset;

/// What one item runs a device for.
pub(crate) const CHARGE_SECONDS: i32 = 4;

/// A device that spends one item for each charge. What is left keeps while it is off.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Charge {
    pub(crate) on: bool,
    /// If it were counted in ticks, a device would be free in all but one step of each.
    pub(crate) steps_left: i32,
}

impl Charge {
    pub(crate) fn toggle(&mut self, stock: &mut u8, rules: &Ruleset) {
        self.on = !self.on && self.load(stock, rules);
    }

    /// Uses one step, and goes on to the next item at the end of a charge.
    pub(crate) fn run_down(&mut self, stock: &mut u8, rules: &Ruleset) {
        if self.on {
            self.steps_left -= 1;
            self.on = self.load(stock, rules);
        }
    }

    fn load(&mut self, stock: &mut u8, rules: &Ruleset) -> bool {
        if self.steps_left == 0 && *stock > 0 {
            *stock -= 1;
            self.steps_left = rules.pace.steps_in(rules.timer(CHARGE_SECONDS));
        }
        self.steps_left > 0
    }
}
