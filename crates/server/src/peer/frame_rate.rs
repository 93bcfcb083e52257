//! Which steps a client gets a frame for.

use xpilot_pilot::{PilotId, Status};
use xpilot_wire::{Dialect, Extensions};

use crate::clock::Clock;
use crate::game::HostedGame;

/// What old clients ask for whether or not their pilot wants it.
const UNASKED: u8 = 20;
/// What NG gives a client that has not asked.
const NG_S_USUAL: u8 = 50;

#[derive(Debug)]
pub(super) struct FrameRate {
    /// The most in a second, for an original client. 0 sets no limit.
    per_second: u8,
    /// The most in a tick, for our own.
    per_tick: u8,
    /// Whether frames are numbered by steps and may follow each, as NG's do.
    pub(super) counts_steps: bool,
}

impl FrameRate {
    pub(super) fn new(dialect: Dialect, game: &HostedGame) -> Self {
        let counts_steps = game.counts_steps_for(dialect);
        Self {
            per_second: if counts_steps { NG_S_USUAL } else { 0 },
            per_tick: match dialect.uses(Extensions::PREDICTION) {
                true => u8::MAX,
                false => 1,
            },
            counts_steps,
        }
    }

    pub(super) fn ask_per_second(&mut self, rate: u8) {
        self.per_second = rate;
    }

    pub(super) fn ask_per_tick(&mut self, frames: u8) {
        self.per_tick = frames.max(1);
    }

    /// Whether a frame is to follow the step that has just run.
    pub(super) fn is_due(
        &self,
        pilot: PilotId,
        dialect: Dialect,
        clock: &Clock,
        game: &HostedGame,
    ) -> bool {
        let is_unasked = self.per_second == UNASKED && !dialect.has_polygons();
        let is_ignored = self.per_second == 0 || is_unasked && game.host.ignore_20_max_fps;
        let asked = (!is_ignored).then_some(u16::from(self.per_second));
        let allowed = limit_for(pilot, game);
        if self.counts_steps {
            let rate = asked.into_iter().chain(allowed).min();
            let period = rate.map_or(1, |rate| game.steps_a_second.div_ceil(rate));
            return game.world.steps().is_multiple_of(period.into());
        }
        // One follows the last step of each tick, but an original client may ask to miss up to half.
        let fps = game.setup.fps;
        let per_tick = allowed.map_or(u16::MAX, |rate| (rate / fps).max(1));
        let is_missed = |rate: u16| {
            clock
                .ticks
                .is_multiple_of((fps / (fps - rate)).max(2).into())
        };
        clock.step.part(per_tick.min(self.per_tick.into()).into()) > 0
            && !asked.is_some_and(|rate| rate < fps && is_missed(rate))
    }
}

/// The most frames in a second that the options allow a pilot who only watches.
fn limit_for(pilot: PilotId, game: &HostedGame) -> Option<u16> {
    let rules = game.world.rules();
    let (paused, waiting) = (
        rules.paused_frames_per_second,
        rules.waiting_frames_per_second,
    );
    if (paused, waiting) == (0, 0) {
        return None;
    }
    let limit = match game.world.standing(pilot)?.status {
        Status::Paused => paused,
        Status::Waiting => waiting,
        _ => 0,
    };
    u16::try_from(limit).ok().filter(|&limit| limit > 0)
}
