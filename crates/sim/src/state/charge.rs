//! Devices that run on a charge.

use serde::{Deserialize, Serialize};

/// What one item runs a device for.
pub(crate) const CHARGE_SECONDS: i32 = 4;

/// A device that spends one item for each charge. What is left keeps while it is off.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Charge {
    pub(crate) on: bool,
    pub(crate) ticks_left: i32,
}

impl Charge {
    pub(crate) fn toggle(&mut self, stock: &mut u8, full: i32) {
        self.on = !self.on && self.load(stock, full);
    }

    /// Uses one tick, and goes on to the next item at the end of a charge.
    pub(crate) fn run_down(&mut self, stock: &mut u8, full: i32) {
        if self.on {
            self.ticks_left -= 1;
            self.on = self.load(stock, full);
        }
    }

    fn load(&mut self, stock: &mut u8, full: i32) -> bool {
        if self.ticks_left == 0 && *stock > 0 {
            *stock -= 1;
            self.ticks_left = full;
        }
        self.ticks_left > 0
    }
}
