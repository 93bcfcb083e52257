//! How long ticks take.

use std::collections::VecDeque;
use std::time::Duration;

use crate::summary::TickTimes;

const REMEMBERED: usize = 1000;

#[derive(Debug, Default)]
pub(super) struct Stopwatch {
    /// The latest last.
    recent: VecDeque<Duration>,
    longest: Duration,
    total: Duration,
}

impl Stopwatch {
    pub(super) fn add(&mut self, tick: Duration) {
        if self.recent.len() == REMEMBERED {
            self.recent.pop_front();
        }
        self.recent.push_back(tick);
        (self.longest, self.total) = (self.longest.max(tick), self.total + tick);
    }

    pub(super) fn times(&self) -> TickTimes {
        let mut recent = Vec::from(self.recent.clone());
        let mut percentile = |percent: usize| match (recent.len() * percent).div_ceil(100) {
            0 => Duration::ZERO,
            rank => *recent.select_nth_unstable(rank - 1).1,
        };
        TickTimes {
            last: self.recent.back().copied().unwrap_or_default(),
            longest: self.longest,
            total: self.total,
            median: percentile(50),
            percentile_99: percentile(99),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_forget_old_ticks_but_the_longest_does_not() {
        let mut stopwatch = Stopwatch::default();
        assert_eq!(stopwatch.times(), TickTimes::default());
        (1..=3000)
            .rev()
            .for_each(|ms| stopwatch.add(Duration::from_millis(ms)));
        let times = stopwatch.times();
        let figures = [times.last, times.median, times.percentile_99, times.longest];
        assert_eq!(figures.map(|time| time.as_millis()), [1, 500, 990, 3000]);
    }
}
