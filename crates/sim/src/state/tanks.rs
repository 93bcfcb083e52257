//! How a ship's fuel is shared among its tanks.

use serde::{Deserialize, Serialize};

use crate::fuel::{Fuel, UNIT};
use crate::supplies::MOST_TANKS;

pub(crate) const MAIN_TANK: Fuel = 2600 * UNIT;
pub(crate) const SPARE_TANK: Fuel = MAIN_TANK / 3;
/// Each tick, between a spare and the main tank.
const FLOW: Fuel = 5 * UNIT;
/// What a spare keeps back, so that it can fly if it is released.
const RESERVE: Fuel = 175 * UNIT / 4;

/// Only the ship's total matters to anything but a released tank, so these follow it when asked.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tanks {
    /// The main tank first.
    pub(crate) levels: [Fuel; 1 + MOST_TANKS],
    pub(crate) selected: u8,
    /// How many there were when they were last settled.
    #[serde(skip)]
    count: u8,
}

impl Tanks {
    /// Books the change in the `total` to the selected tank, spilling over to the next.
    pub(super) fn settle(&mut self, spares: u8, total: Fuel) {
        self.count = 1 + spares;
        let mut change = total - self.in_use().iter().sum::<Fuel>();
        for index in (0..self.count).map(|n| (n + self.selected) % self.count) {
            let level = &mut self.levels[usize::from(index)];
            let capacity = if index == 0 { MAIN_TANK } else { SPARE_TANK };
            let settled = (*level + change).clamp(0, capacity);
            change -= settled - std::mem::replace(level, settled);
        }
    }

    fn in_use(&self) -> &[Fuel] {
        &self.levels[..self.count.into()]
    }

    /// Spares that are not selected feed the main tank, down to their reserve.
    pub(crate) fn pump(&mut self) {
        let reserve = RESERVE.min(self.in_use().iter().sum::<Fuel>() / Fuel::from(self.count));
        for spare in (1..self.count).filter(|&spare| spare != self.selected) {
            let (main, level) = (self.levels[0], &mut self.levels[usize::from(spare)]);
            let flow = (*level - reserve).clamp(-FLOW.min(main), FLOW.min(MAIN_TANK - main));
            *level -= flow;
            self.levels[0] += flow;
        }
    }

    pub(crate) fn holding_over(&self, fuel: Fuel) -> Fuel {
        self.in_use().iter().filter(|&&level| level > fuel).count() as Fuel
    }

    pub(crate) fn select(&mut self, onward: i32) {
        self.selected = (i32::from(self.selected) + onward).rem_euclid(self.count.into()) as u8;
    }

    pub(super) fn add(&mut self, fuel: Fuel) {
        self.levels[usize::from(self.count)] = fuel;
    }

    pub(super) fn remove(&mut self, spare: usize) -> Fuel {
        let fuel = self.levels[spare];
        self.levels.copy_within(spare + 1.., spare);
        self.selected = 0;
        fuel
    }
}
