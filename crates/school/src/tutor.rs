//! When a mistake is worth a word, and for how long. All times are seconds of game time.

use crate::Mistake;

/// Advice stays long enough to be read, and then makes way for the exercise again.
const SHORTEST: f32 = 2.5;
const LONGEST: f32 = 6.0;
/// The exercise's own words stay at least this long.
const QUIET: f32 = 2.0;
/// Before the same advice comes again. It grows with each time that it has been given.
const REST: f32 = 6.0;

#[derive(Clone, Copy, Debug, Default)]
struct Habit {
    /// It grows while the mistake is made and shrinks while it is not, so that taps add up.
    weight: f32,
    times_told: u16,
    rests_until: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Tutor {
    now: f32,
    habits: [Habit; Mistake::ALL.len()],
    advice: Option<Mistake>,
    /// When the words last changed.
    since: f32,
}

impl Tutor {
    pub(crate) fn advice(&self) -> Option<Mistake> {
        self.advice
    }

    /// Other words have taken the place of any advice.
    pub(crate) fn hush(&mut self) {
        (self.advice, self.since) = (None, self.now);
        (self.habits.iter_mut()).for_each(|habit| habit.weight = 0.0);
    }

    /// Lets some time pass, in which the pilot did as `is_made` says.
    pub(crate) fn watch(&mut self, seconds: f32, is_made: impl Fn(Mistake) -> bool) {
        self.now += seconds;
        let mut ripe = None;
        for (&mistake, habit) in Mistake::ALL.iter().zip(&mut self.habits) {
            let change = if is_made(mistake) { seconds } else { -seconds };
            habit.weight = (habit.weight + change).clamp(0.0, mistake.patience());
            let is_ripe = habit.weight == mistake.patience() && self.now >= habit.rests_until;
            ripe = ripe.or(is_ripe.then_some(mistake));
        }
        let shown = self.now - self.since;
        match self.advice {
            None if shown >= QUIET && ripe.is_some() => {
                (self.advice, self.since) = (ripe, self.now)
            }
            Some(told) if shown >= LONGEST || shown >= SHORTEST && !is_made(told) => {
                let habit = &mut self.habits[told as usize];
                habit.times_told = habit.times_told.saturating_add(1);
                habit.rests_until = self.now + REST * f32::from(habit.times_told);
                (self.advice, self.since) = (None, self.now);
            }
            _ => {}
        }
    }
}
