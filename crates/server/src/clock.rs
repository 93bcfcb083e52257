//! When each step is due, and which step of its tick it is.

use std::time::{Duration, Instant};

use xpilot_formats::options::Rules;
use xpilot_pilot::{Pace, Step};

/// A game with very short ticks does its housekeeping no more often than this.
const HOUSEKEEPING_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Debug)]
pub(crate) struct Clock {
    pub(crate) started: Instant,
    /// The time that the core was last given.
    pub(crate) now: Instant,
    /// Unlike the world's count, it goes on while the game stands still.
    pub(crate) ticks: u32,
    /// The one that is running, or has just run.
    pub(crate) step: Step,
    /// Steps whose time has come, but which have not run yet.
    owed: u8,
    /// From one step to the next.
    pub(crate) period: Duration,
    /// Whether this tick is one with housekeeping.
    pub(crate) keeps_house: bool,
    next_housekeeping: Instant,
    /// `None` once the server has stopped.
    pub(crate) due: Option<Instant>,
}

impl Clock {
    pub(crate) fn new(now: Instant, rules: &Rules) -> Self {
        let mut clock = Self {
            started: now,
            now,
            ticks: 0,
            step: Step::WHOLE,
            owed: 0,
            period: Duration::ZERO,
            keeps_house: true,
            next_housekeeping: now,
            due: Some(now),
        };
        clock.set_pace(rules);
        clock
    }

    /// The next step begins a tick, as that of a new world does.
    pub(crate) fn set_pace(&mut self, rules: &Rules) {
        let pace = Pace::of(rules);
        self.period = Duration::from_secs_f64(Pace::steps_a_second(rules).recip());
        (self.step, self.owed) = (pace.step(pace.steps() - 1), 0);
        let (ticks_per_second, steps_per_tick) = (rules.ticks_per_second(), pace.steps());
        tracing::info!(%ticks_per_second, steps_per_tick, "running");
    }

    /// Gives whether one more step is owed now. Late steps are made up, but not after a stall of a
    /// whole tick.
    pub(crate) fn advance(&mut self, now: Instant) -> bool {
        self.now = now;
        let Some(due) = self.due.filter(|&due| due <= now) else {
            return false;
        };
        let has_stalled = now - due >= self.period * self.step.pace().steps().into();
        self.due = Some(if has_stalled { now } else { due } + self.period);
        self.owed += 1;
        true
    }

    /// Whether the last step whose time has come is the last of a tick.
    pub(crate) fn is_tick_over(&self) -> bool {
        (self.step.pace().step(self.step.index() + self.owed)).is_last()
    }

    /// Goes on to the next step, if one is owed.
    pub(crate) fn begin_step(&mut self) -> bool {
        if self.owed == 0 || self.due.is_none() {
            return false;
        }
        (self.step, self.owed) = (self.step.next(), self.owed - 1);
        if self.step.is_first() {
            self.ticks = self.ticks.wrapping_add(1);
            self.keeps_house = self.now >= self.next_housekeeping;
            if self.keeps_house {
                self.next_housekeeping = self.now + HOUSEKEEPING_INTERVAL;
            }
        }
        true
    }

    /// Lets this step stand for the rest of its tick, so that a game that stands still wakes the
    /// server only once a tick.
    pub(crate) fn skip_to_last_step(&mut self) {
        while !self.step.is_last() {
            self.step = self.step.next();
            match self.owed {
                0 => self.due = self.due.map(|due| due + self.period),
                _ => self.owed -= 1,
            }
        }
    }
}
