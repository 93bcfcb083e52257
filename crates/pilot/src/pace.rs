//! Game time. Every speed, cost and lifetime is counted in *ticks*, and the world moves in *steps*,
//! of which a tick has one or more.

use glam::IVec2;
use xpilot_formats::options::Rules;

/// How many steps a tick has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace(u8);

impl Pace {
    /// One step a tick, as in XPilot 4.5.5.
    pub const CLASSIC: Self = Self(1);
    const MOST_STEPS: u8 = 50;
    const MOST_STEPS_A_SECOND: f32 = 255.0;

    /// `None` unless there are from 1 to 50.
    pub fn new(steps: u8) -> Option<Self> {
        (1..=Self::MOST_STEPS)
            .contains(&steps)
            .then_some(Self(steps))
    }

    /// The finer of what `stepsPerTick` asks for, and what `FPS` makes of `gameSpeed`.
    pub fn of(rules: &Rules) -> Self {
        let ticks = rules.ticks_per_second();
        let by_frames = (rules.frames_per_second as f32 / ticks).round();
        let asked = by_frames.max(rules.steps_per_tick as f32);
        Self((asked.min(Self::MOST_STEPS_A_SECOND / ticks) as u8).clamp(1, Self::MOST_STEPS))
    }

    /// The steps that a game under these rules takes in a second.
    pub fn steps_a_second(rules: &Rules) -> f64 {
        f64::from(rules.ticks_per_second()) * f64::from(Self::of(rules).0)
    }

    #[inline]
    pub fn steps(self) -> u8 {
        self.0
    }

    /// The share of a tick that one step covers.
    #[inline]
    pub fn share(self) -> f32 {
        1.0 / f32::from(self.0)
    }

    #[inline]
    pub fn steps_in(self, ticks: i32) -> i32 {
        ticks.saturating_mul(self.0.into())
    }

    /// What a step keeps of a speed, of which a tick keeps `kept`. A steady push then reaches the
    /// same speed at every pace, and a coasting thing goes as far. A power of `kept` would do neither.
    #[inline]
    pub fn kept_in_a_step(self, kept: f32) -> f32 {
        if self == Self::CLASSIC {
            return kept;
        }
        let kept = kept.max(0.0);
        kept / (kept + self.share() * (1.0 - kept))
    }

    /// The step with this index in its tick, counted from 0 and wrapped.
    #[inline]
    pub fn step(self, index: u8) -> Step {
        let index = index % self.0;
        Step {
            pace: self,
            index,
            span: [index, index + 1].map(|steps| f32::from(steps) / f32::from(self.0)),
        }
    }
}

impl Default for Pace {
    fn default() -> Self {
        Self::CLASSIC
    }
}

/// One step's place in its tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pace: Pace,
    index: u8,
    span: [f32; 2],
}

impl Step {
    /// The only step of a tick at the classic pace.
    pub const WHOLE: Self = Self {
        pace: Pace::CLASSIC,
        index: 0,
        span: [0.0, 1.0],
    };

    #[inline]
    pub fn pace(self) -> Pace {
        self.pace
    }

    /// From 0.
    #[inline]
    pub fn index(self) -> u8 {
        self.index
    }

    #[inline]
    pub fn is_first(self) -> bool {
        self.index == 0
    }

    #[inline]
    pub fn is_last(self) -> bool {
        self.index + 1 == self.pace.0
    }

    #[must_use]
    #[inline]
    pub fn next(self) -> Self {
        self.pace.step(self.index + 1)
    }

    /// The shares of the tick that have passed when it begins and when it ends.
    #[inline]
    pub fn span(self) -> [f32; 2] {
        self.span
    }

    /// This step's part of a whole number that is due in each tick. A tick's parts add up to the
    /// whole, so rounding loses no more at a fine pace than at the classic one.
    #[inline]
    pub fn part(self, whole: i32) -> i32 {
        if self.pace == Pace::CLASSIC {
            return whole;
        }
        let [before, after] = self.span.map(|share| (whole as f32 * share) as i32);
        after - before
    }

    /// The same for both axes.
    #[inline]
    pub fn parts(self, whole: IVec2) -> IVec2 {
        whole.map(|whole| self.part(whole))
    }
}

impl Default for Step {
    fn default() -> Self {
        Self::WHOLE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_options_give_the_ticks_of_a_second_and_the_steps_of_a_tick() {
        for (options, expected) in [
            ((14, 0.0, 1), (14.0, 1)),
            ((50, 0.0, 1), (50.0, 1)),
            ((14, 0.0, 4), (14.0, 4)),
            ((50, 12.5, 1), (12.5, 4)),
            ((50, 12.5, 4), (12.5, 4)),
            ((50, 13.0, 1), (13.0, 4)),
            ((14, 20.0, 1), (20.0, 1)),
            ((100, 0.0, 4), (100.0, 2)),
            ((255, 0.0, 4), (255.0, 1)),
            ((255, 0.25, 1), (1.0, 50)),
        ] {
            let mut rules = Rules::default();
            (
                rules.frames_per_second,
                rules.game_speed,
                rules.steps_per_tick,
            ) = options;
            let found = (rules.ticks_per_second(), Pace::of(&rules).steps());
            assert_eq!(found, expected, "{options:?}");
        }
    }

    #[test]
    fn the_parts_of_a_tick_add_up_to_the_whole() {
        for pace in (1..=50).filter_map(Pace::new) {
            for whole in [0, 1, -1, 3, 51, -1000, 262_144] {
                let parts = (0..pace.steps()).map(|index| pace.step(index).part(whole));
                assert_eq!(parts.sum::<i32>(), whole, "{pace:?}");
            }
        }
    }
}
