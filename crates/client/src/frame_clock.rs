//! Game time on XPilot NG, which numbers its frames and has several of them in a tick.
//!
//! Only its option list says how many. A server that lists no `gameSpeed` has one.

use std::time::Duration;

use xpilot_formats::options::{self, Rules};
use xpilot_pilot::{Meter, Pace, View};
use xpilot_wire::{Dialect, Version};

/// Ticks a second on NG, unless its host has chosen otherwise.
const USUAL_GAME_SPEED: f32 = 12.5;
/// NG has no more frames in a tick.
const MOST_FRAMES: u8 = 50;
/// XPilot 4.5.5 lists this option and NG does not, so there is no `gameSpeed` to wait for.
const CLASSIC_OPTION: &str = "targetDeadTime";
/// The list can be lost, or not be given at all.
const MOST_REQUESTS: u8 = 6;

#[derive(Debug)]
pub(crate) struct FrameClock {
    fps: f32,
    /// `None` unless the server is known to be NG.
    game_speed: Option<f32>,
    requests_left: u8,
    /// A frame is so many steps at this pace. That is one, unless a tick is no whole number of frames.
    frame: (u8, Pace),
    /// The number of a frame and the tick that it ended, from which later ones are counted.
    origin: (u32, u32),
    /// The same for the latest frame.
    latest: (u32, u32),
}

impl FrameClock {
    /// `None` where the server cannot be NG.
    pub(crate) fn new(dialect: Dialect) -> Option<Self> {
        let may_be_ng = dialect.extensions().is_none() && dialect.version() >= Version::NEWEST;
        may_be_ng.then(|| Self {
            fps: 1.0,
            game_speed: dialect.has_polygons().then_some(USUAL_GAME_SPEED),
            requests_left: MOST_REQUESTS,
            frame: (1, Pace::CLASSIC),
            origin: (0, 0),
            latest: (0, 0),
        })
    }

    pub(crate) fn is_ng(&self) -> bool {
        self.game_speed.is_some()
    }

    /// Whether to ask for the option list once more.
    pub(crate) fn take_request(&mut self) -> bool {
        let is_due = self.requests_left > 0;
        self.requests_left -= u8::from(is_due);
        is_due
    }

    pub(crate) fn set_fps(&mut self, fps: u16) {
        self.fps = fps.max(1).into();
        self.divide_ticks();
    }

    /// From the option list, or from the news of a change.
    pub(crate) fn note_option(&mut self, name: &str, value: &str) {
        if name == CLASSIC_OPTION {
            self.requests_left = 0;
        }
        let Some(setting) = options::find(name).and_then(|spec| spec.parse(value).ok()) else {
            return;
        };
        let mut rules = Rules::default();
        rules.apply(&setting);
        match setting.spec().name() {
            "gameSpeed" => (self.game_speed, self.requests_left) = (Some(rules.game_speed), 0),
            "framesPerSecond" => self.fps = rules.frames_per_second.max(1) as f32,
            _ => return,
        }
        self.divide_ticks();
    }

    fn divide_ticks(&mut self) {
        let share = match self.game_speed {
            None | Some(0.0) => 1.0,
            Some(speed) => (speed / self.fps).clamp(1.0 / f32::from(MOST_FRAMES), 1.0),
        };
        let fit = |pace: Pace| {
            let steps = (share / pace.share()).round().max(1.0);
            let error_in_thousandths = (1000.0 * (steps * pace.share() / share - 1.0).abs()) as u32;
            (error_in_thousandths, (steps as u8, pace))
        };
        let fits = (1..=MOST_FRAMES).filter_map(Pace::new).map(fit);
        if let Some((_, frame)) = fits
            .min_by_key(|fit| fit.0)
            .filter(|fit| fit.1 != self.frame)
        {
            (self.frame, self.origin) = (frame, self.latest);
        }
    }

    /// The ticks that so many frames take.
    fn ticks_in(&self, frames: f32) -> f32 {
        frames * f32::from(self.frame.0) / f32::from(self.frame.1.steps())
    }

    pub(crate) fn tick_rate(&self) -> f32 {
        self.ticks_in(self.fps)
    }

    pub(crate) fn frame_time(&self) -> Duration {
        Duration::from_secs(1).div_f32(self.fps)
    }

    /// Puts a tick and a step in place of the frame's number, which is above every earlier one.
    pub(crate) fn convert(&mut self, view: &mut View) {
        let (number, (steps, pace)) = (view.tick, self.frame);
        let frames = u64::from(number - self.origin.0);
        let (earlier, in_a_tick) = (frames * u64::from(steps) - 1, u64::from(pace.steps()));
        view.tick = self.origin.1 + (earlier / in_a_tick) as u32 + 1;
        view.step = pace.step((earlier % in_a_tick) as u8);
        self.latest = (number, view.tick);
        // The ship's own countdowns are in ticks already.
        for countdown in &mut view.hud.countdowns {
            if countdown.meter == Meter::Shutdown {
                for frames in [&mut countdown.ticks_left, &mut countdown.full] {
                    *frames = self.ticks_in(f32::from(*frames)).ceil() as u16;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(fps: u16, game_speed: &str) -> FrameClock {
        let mut clock = FrameClock::new(Dialect::new(Version::NEWEST, None)).unwrap();
        clock.note_option("gameSpeed", game_speed);
        clock.set_fps(fps);
        clock
    }

    fn convert(clock: &mut FrameClock, number: u32) -> (u32, u8) {
        let mut view = View::default();
        view.tick = number;
        clock.convert(&mut view);
        (view.tick, view.step.index())
    }

    #[test]
    fn ticks_are_true_however_they_are_divided_into_frames() {
        for (fps, game_speed, tick_rate, pace) in [
            (50, "12.5", 12.5, 4),
            (100, "12.5", 12.5, 8),
            (60, "12.5", 12.5, 24),
            (50, "13", 13.0, 50),
            (12, "12.5", 12.0, 1),
            (30, "0", 30.0, 1),
            (100, "1", 2.0, 50),
            (14, "junk", 14.0, 1),
        ] {
            let mut clock = clock(fps, game_speed);
            assert_eq!(
                (clock.tick_rate(), clock.frame.1.steps()),
                (tick_rate, pace)
            );
            let after_ten_seconds = convert(&mut clock, 10 * u32::from(fps));
            assert_eq!(after_ten_seconds, ((10.0 * tick_rate) as u32, pace - 1));
        }
    }

    #[test]
    fn time_goes_on_from_where_it_was_when_the_speed_changes() {
        let mut clock = clock(50, "25");
        assert_eq!(convert(&mut clock, 1001), (501, 0));
        clock.note_option("gamespeed", "12.5");
        assert_eq!(convert(&mut clock, 1002), (502, 0));
        assert_eq!(convert(&mut clock, 1007), (503, 1));
        clock.note_option("FPS", "25");
        assert_eq!(convert(&mut clock, 1009), (504, 1));
    }
}
