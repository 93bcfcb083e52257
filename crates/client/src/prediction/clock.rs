//! Which step an input that is sent now will reach the server in time for.
//!
//! Pings tell in which step a datagram of ours takes effect. Frames tell whether the server has lost
//! time since, as it does in a stall or a pause.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// The quickest frame of so long a time gives the moment of the server's steps.
const FRAME_MEMORY: Duration = Duration::from_secs(1);
/// So many pings, about six seconds' worth, set the clock.
const PING_MEMORY: usize = 128;
/// For so long after its answer, a ping counts whatever the frames say.
const PING_TRUST: Duration = Duration::from_millis(250);
/// The least and the most seconds that are allowed beyond the slowest pings.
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

/// A ping that has been answered.
#[derive(Debug)]
struct Ping {
    /// The steps that had run when it reached the server, counted on from when it was sent.
    clock: StepClock,
    /// By how many steps that was ahead of the frames.
    lead: f64,
    trusted_until: Instant,
}

impl Ping {
    /// The steps that an input as slow as this ping would find, if it were sent `now`.
    ///
    /// The ping's clock overshoots once the server has stalled. Its lead over the `arriving` frames
    /// overshoots if the frames were held up then, and falls short if they have since grown slower.
    fn steps(&self, now: Instant, arriving: f64) -> f64 {
        match now < self.trusted_until {
            true => self.clock.read(now),
            false => self.clock.read(now).min(arriving + self.lead),
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Timekeeper {
    /// Each recent frame's step at its arrival.
    frames: VecDeque<StepClock>,
    pings: VecDeque<Ping>,
    pub(crate) clock: Option<StepClock>,
}

impl Timekeeper {
    /// The step whose frame would arrive at this time, if it came as quickly as any does.
    fn arriving(&self, at: Instant) -> Option<f64> {
        self.frames.iter().map(|it| it.read(at)).reduce(f64::max)
    }

    /// A ping that was sent `at` that time came in time for `step`, and not for the one before it.
    pub(crate) fn note_pong(&mut self, now: Instant, at: Instant, step: u64) {
        // A ping that took longer has waited out a stall, and no frame is left to measure that by.
        if now < at + FRAME_MEMORY
            && let Some((arriving, &frame)) = self.arriving(at).zip(self.frames.back())
        {
            if self.pings.len() == PING_MEMORY {
                self.pings.pop_front();
            }
            let steps = step as f64 - 1.0;
            self.pings.push_back(Ping {
                clock: StepClock { at, steps, ..frame },
                lead: steps - arriving,
                trusted_until: now + PING_TRUST,
            });
        }
    }

    /// The server takes `rate` steps a second. Inputs are to come `spare` sooner than they must.
    pub(crate) fn note_frame(&mut self, now: Instant, step: u64, rate: f64, spare: Duration) {
        self.frames.retain(|it| it.at + FRAME_MEMORY > now);
        self.frames.push_back(StepClock {
            at: now,
            steps: step as f64,
            rate,
        });
        let Some(safe) = self.safe_steps(now, rate) else {
            return;
        };
        let wanted = safe + spare.as_secs_f64() * rate;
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
        (self.pings.iter_mut()).for_each(|it| it.trusted_until = it.clock.at);
        self.clock = None;
    }

    /// Enough for all pings but the slowest, and a margin that grows with how widely the slow ones
    /// are spread. While there are few, the next may well be slower than any.
    fn safe_steps(&self, now: Instant, rate: f64) -> Option<f64> {
        let arriving = self.arriving(now)?;
        let mut steps = Vec::from_iter(self.pings.iter().map(|it| it.steps(now, arriving)));
        steps.sort_by(|one, other| other.total_cmp(one));
        let slow = *steps.get(usize::from(steps.len() > 16))?;
        let spread = slow - steps[steps.len() / 16];
        let margin = spread.abs().clamp(MARGIN[0] * rate, MARGIN[1] * rate);
        Some(slow + margin + 2.0 / (steps.len() + 1) as f64)
    }
}
