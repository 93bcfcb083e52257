//! Ping and loss, measured on any server.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// The ping is the median of so many round trips.
const ROUND_TRIPS: usize = 15;
/// So many unanswered pings are remembered.
const MAX_WAITING: usize = 64;
/// With this fraction of a step between them, pings fall evenly on every moment of a step.
const GOLDEN_SECTION: f64 = 0.618_034;

/// How good the way to the server and back is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinkQuality {
    /// The round trip, without the wait for the server's next step. `None` until it is known.
    pub ping: Option<Duration>,
    /// The share of the last 128 frames that did not come.
    pub loss: f32,
}

#[derive(Debug, Default)]
pub(crate) struct LinkMeter {
    /// `None` until the first frame.
    pub(crate) next_ping: Option<Instant>,
    /// The number of each ping, and when it was sent.
    waiting: VecDeque<(u32, Instant)>,
    round_trips: VecDeque<Duration>,
    newest_frame: Option<u16>,
    /// Bit n is set if the frame that lies n before the newest is missing.
    missing: u128,
    /// How many of those bits stand for a frame.
    frames: u32,
}

impl LinkMeter {
    /// The next ping goes after about `interval`. `step` is the time between the server's steps.
    pub(crate) fn plan_ping(&mut self, now: Instant, interval: Duration, step: Duration) {
        let steps = interval.div_duration_f64(step).floor() + GOLDEN_SECTION;
        self.next_ping = Some(now + step.mul_f64(steps));
    }

    pub(crate) fn note_ping(&mut self, now: Instant, number: u32) {
        if self.waiting.len() == MAX_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back((number, now));
    }

    pub(crate) fn forget_pings(&mut self) {
        self.waiting.clear();
    }

    /// Counts no loss before the next frame, and no ping that has waited for it.
    pub(crate) fn pass_over_gap(&mut self) {
        self.forget_pings();
        self.newest_frame = None;
    }

    /// Gives when that ping was sent, unless it has been answered before. `held` is how long such a
    /// ping stays at the server, on average.
    pub(crate) fn note_answer(
        &mut self,
        now: Instant,
        number: u32,
        held: Duration,
    ) -> Option<Instant> {
        let index = self.waiting.iter().position(|ping| ping.0 == number)?;
        let (_, sent) = self.waiting.remove(index)?;
        if self.round_trips.len() == ROUND_TRIPS {
            self.round_trips.pop_front();
        }
        (self.round_trips).push_back(now.duration_since(sent).saturating_sub(held));
        Some(sent)
    }

    /// Tells whether no frame so far has had a number as high.
    pub(crate) fn note_frame(&mut self, number: u16) -> bool {
        let newest = *self.newest_frame.get_or_insert(number.wrapping_sub(1));
        let ahead = number.wrapping_sub(newest).cast_signed();
        let distance = u32::from(ahead.unsigned_abs());
        if ahead > 0 {
            self.missing = !((!self.missing).unbounded_shl(distance) | 1);
            self.frames = (self.frames + distance).min(u128::BITS);
            self.newest_frame = Some(number);
        } else {
            self.missing &= !1_u128.unbounded_shl(distance);
        }
        ahead > 0
    }

    pub(crate) fn quality(&self) -> LinkQuality {
        let mut round_trips = Vec::from_iter(self.round_trips.iter().copied());
        round_trips.sort();
        LinkQuality {
            ping: round_trips.get(round_trips.len() / 2).copied(),
            loss: self.missing.count_ones() as f32 / self.frames.max(1) as f32,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_that_comes_late_or_twice_is_no_loss() {
        let mut meter = LinkMeter::default();
        let are_new = [65_533, 65_535, 65_534, 65_535, 2, 4].map(|it| meter.note_frame(it));
        assert_eq!(are_new, [true, true, false, false, true, true]);
        assert_eq!(meter.quality().loss, 3.0 / 8.0);
    }
}
