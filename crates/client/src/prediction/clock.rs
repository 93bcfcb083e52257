//! Which step an input that is sent now will reach the server in time for.
//!
//! Frames tell when the server takes its steps, as seen from here. Pings tell how many steps later
//! than that a datagram of ours takes effect, which is called the *lead*.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// The quickest frame of so long a time gives the moment of the server's steps.
const FRAME_MEMORY: Duration = Duration::from_secs(1);
/// So many pings, about six seconds' worth, give the lead.
const PING_MEMORY: usize = 128;
/// The least and the most seconds that are added to the lead of the slowest pings.
const MARGIN: [f64; 2] = [0.001, 0.010];
/// The clock makes up an error in about so many seconds, and is never faster or slower by more than
/// this share, which the eye does not notice.
const CATCH_UP: f64 = 0.5;
const MOST_DRIFT: f64 = 0.05;
/// An error of more seconds than this is mended at once.
const MOST_ERROR: f64 = 0.1;

/// The steps that have run, with a fraction, by the time that an input sent now arrives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepClock {
    at: Instant,
    steps: f64,
    /// Steps a second.
    rate: f64,
}

impl StepClock {
    pub(crate) fn read(self, now: Instant) -> f64 {
        let [after, before] = [now.duration_since(self.at), self.at.duration_since(now)];
        self.steps + self.rate * (after.as_secs_f64() - before.as_secs_f64())
    }
}

#[derive(Debug, Default)]
pub(crate) struct Timekeeper {
    /// Each recent frame's step at its arrival.
    frames: VecDeque<StepClock>,
    /// In steps.
    leads: VecDeque<f64>,
    pub(crate) clock: Option<StepClock>,
}

impl Timekeeper {
    /// The step whose frame would arrive at this time, if it came as quickly as any does.
    fn arriving(&self, at: Instant) -> Option<f64> {
        self.frames.iter().map(|it| it.read(at)).reduce(f64::max)
    }

    /// A ping that was `sent` then came in time for `step`, and not for the one before it.
    pub(crate) fn note_pong(&mut self, sent: Instant, step: u64) {
        if let Some(arriving) = self.arriving(sent) {
            if self.leads.len() == PING_MEMORY {
                self.leads.pop_front();
            }
            self.leads.push_back(step as f64 - 1.0 - arriving);
        }
    }

    /// The server takes `rate` steps a second. `spare` is added to the lead.
    pub(crate) fn note_frame(&mut self, now: Instant, step: u64, rate: f64, spare: Duration) {
        self.frames.retain(|it| it.at + FRAME_MEMORY > now);
        self.frames.push_back(StepClock {
            at: now,
            steps: step as f64,
            rate,
        });
        let Some((arriving, lead)) = self.arriving(now).zip(self.lead(rate)) else {
            return;
        };
        let wanted = arriving + lead + spare.as_secs_f64() * rate;
        let steps = (self.clock.map(|clock| clock.read(now)))
            .filter(|steps| (wanted - steps).abs() <= MOST_ERROR * rate)
            .unwrap_or(wanted);
        let drift = ((wanted - steps) / rate / CATCH_UP).clamp(-MOST_DRIFT, MOST_DRIFT);
        self.clock = Some(StepClock {
            at: now,
            steps,
            rate: rate * (1.0 + drift),
        });
    }

    /// The game stands still, so its steps will come at other times than they did.
    pub(crate) fn stop(&mut self) {
        self.frames.clear();
        self.clock = None;
    }

    /// Enough for all pings but the slowest, and a margin that grows with how widely the slow ones
    /// are spread. While there are few, the next may well be slower than any.
    fn lead(&self, rate: f64) -> Option<f64> {
        let mut leads = Vec::from_iter(self.leads.iter().copied());
        leads.sort_by(|one, other| other.total_cmp(one));
        let slow = *leads.get(usize::from(leads.len() > 16))?;
        let spread = slow - leads[leads.len() / 16];
        let margin = spread.abs().clamp(MARGIN[0] * rate, MARGIN[1] * rate);
        Some(slow + margin + 2.0 / (leads.len() + 1) as f64)
    }
}
