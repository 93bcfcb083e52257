//! A robot from outside: a view goes in, and an input comes out.

use glam::IVec2;
use xpilot_formats::map::{Mode, Team};
use xpilot_pilot::{Handling, Input, Meter, PilotId, View, Viewport};

use crate::character::Talent;
use crate::craft::is_running;
use crate::helm::STRETCH;
use crate::lag::Lag;
use crate::mind::Mind;
use crate::mood::Dice;
use crate::senses::Senses;
use crate::terrain::Terrain;
use crate::{Character, Chart};

/// One robot pilot. The same seed and views give the same inputs.
#[derive(Debug)]
pub struct Robot {
    id: PilotId,
    team: Option<Team>,
    talent: Talent,
    mind: Mind,
    lag: Lag,
    /// Ticks for which it has no ship, and need not look whether it has one.
    nap: usize,
}

impl Robot {
    /// What it must be shown.
    pub const VIEWPORT: Viewport = Viewport {
        size: IVec2::splat(Viewport::MAX_SIDE),
        sparks: 0,
    };

    pub fn new(id: PilotId, team: Option<Team>, character: Character, seed: u64) -> Self {
        Self {
            id,
            team,
            talent: character.into(),
            mind: Mind::new(Dice::new(seed, id.0.into())),
            lag: Lag::default(),
            nap: 0,
        }
    }

    /// What its ship must be tuned to: it steers by pointer, a step to the pixel.
    pub fn handling(&self) -> Handling {
        Handling {
            power: self.talent.power,
            turn_speed: 64.0,
            turn_resistance: 0.0,
        }
    }

    /// Makes one pilot its first choice of foe, as after a declaration of war or an ECM's order.
    pub fn hunt(&mut self, quarry: Option<PilotId>) {
        self.mind.quarry = quarry;
    }

    /// Call this once a tick, unless [`coast`](Self::coast) has answered for the tick.
    ///
    /// The view may come over a network: up to six ticks late, with positions in whole pixels and
    /// velocities estimated from them.
    pub fn fly(&mut self, chart: &Chart, view: &View) -> Input {
        if !view.hud.flying || is_running(Meter::RoundDelay, view) {
            self.mind.forget();
            // The start of a race is worth watching for, but a new ship can wait a moment.
            self.nap = if view.hud.flying { 0 } else { STRETCH - 1 };
            return self.answer(0);
        }
        self.nap = 0;
        self.lag.observe(self.id, chart, view);
        if let Some(input) = self.coast() {
            return input;
        }
        self.mind.cockpit.hands.lag = self.lag.ticks();
        let may_coast = self.lag.is_none();
        let terrain = Terrain {
            chart,
            view: self.lag.foresee(self.id, chart, view),
            team: self.team.filter(|_| chart.map.mode() == Mode::Teams),
        };
        let turn = self
            .mind
            .act(may_coast, &Senses::new(self.id, &self.talent, terrain));
        self.answer(turn)
    }

    /// This tick's input, if the robot needs no view for it. That saves building one.
    ///
    /// While dead, or on an open course with nothing near, it looks only in every fourth tick.
    /// Below skill 7 it looks in every other tick wherever it has room.
    pub fn coast(&mut self) -> Option<Input> {
        let turn = match self.nap.checked_sub(1) {
            Some(left) => {
                self.nap = left;
                0
            }
            None => self.mind.coast()?,
        };
        Some(self.answer(turn))
    }

    fn answer(&mut self, turn: i32) -> Input {
        let input = Input {
            keys: self.mind.cockpit.hands.finish(),
            pointer: -turn as i16,
        };
        self.lag.note(input);
        input
    }
}
