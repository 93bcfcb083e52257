//! The step that is running.

use xpilot_formats::Map;
use xpilot_formats::map::Extent;
use xpilot_pilot::Step;

use crate::event::Event;
use crate::fuel::{self, Fuel, UNIT};
use crate::random::Random;
use crate::ruleset::Ruleset;
use crate::stage::Stage;

/// The time, the stage and the rules, which a system may only read. One that is given it as `&mut`
/// may also throw the dice and report events. Nothing that is in the game can be reached from it.
pub(crate) struct Now<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) rules: &'a Ruleset,
    pub(crate) tick: u32,
    pub(crate) step: Step,
    /// This step's number, from 1.
    pub(crate) steps: u64,
    pub(crate) random: &'a mut Random,
    pub(crate) events: &'a mut Vec<Event>,
}

impl<'a> Now<'a> {
    #[inline]
    pub(crate) fn map(&self) -> &'a Map {
        self.stage.map()
    }

    #[inline]
    pub(crate) fn extent(&self) -> Extent {
        self.stage.extent()
    }

    /// The number of the step that comes so many ticks after this one.
    pub(crate) fn step_after(&self, ticks: i32) -> u64 {
        let steps = self.rules.pace.steps_in(ticks);
        self.steps.saturating_add_signed(steps.into())
    }

    /// What this step pays of running costs, each of which is in units a tick.
    #[inline]
    pub(crate) fn due<const N: usize>(&self, costs: [f32; N]) -> Fuel {
        if !self.rules.edition.pays_as_a_tick_ends {
            return self.step.part(costs.map(fuel::units).iter().sum());
        }
        // The fractions add up over the ticks.
        let each = f64::from(costs.iter().sum::<f32>()) * f64::from(UNIT);
        let until = |tick: u32| (each * f64::from(tick)) as i64;
        (until(self.tick) - until(self.tick - 1)) as Fuel * Fuel::from(self.step.is_last())
    }

    pub(crate) fn tick_after(&self, ticks: i32) -> u32 {
        self.tick.saturating_add_signed(ticks)
    }
}
