//! A robot from outside: a view goes in, and an input comes out.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};
use xpilot_formats::map::{Mode, Team};
use xpilot_pilot::{Handling, Input, Meter, PilotId, View, Viewport};

use crate::character::{Character, Talent};
use crate::lag::Lag;
use crate::map::{Chart, Obstacles};
use crate::mind::Mind;
use crate::mood::Dice;
use crate::plan::Plan;
use crate::senses::{Senses, is_running};

/// One robot pilot. The same seed and views give the same inputs, and a clone goes on alike.
///
/// It decides once a tick, on the view after the tick's last step. Where a tick has several steps,
/// it may be asked once a tick or after every step. Between its decisions it holds its keys.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Robot {
    id: PilotId,
    team: Option<Team>,
    talent: Talent,
    /// The whole ticks that had passed when it last answered, and the steps that each had.
    answered: Option<u32>,
    steps_per_tick: u8,
    plan: Plan,
    lag: Lag,
    mind: Mind,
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
            answered: None,
            steps_per_tick: 1,
            plan: Plan::default(),
            lag: Lag::default(),
            mind: Mind::new(Dice::new(seed, id.0.into())),
        }
    }

    /// Makes it as new, for another game. Like [`new`](Self::new), this allocates nothing.
    pub fn reset(&mut self, seed: u64) {
        *self = Self::new(self.id, self.team, self.talent.into(), seed);
    }

    /// What its ship must be tuned to: it steers by pointer, a heading step to the pixel.
    pub fn handling(&self) -> Handling {
        Handling {
            power: self.talent.power,
            turn_speed: 64.0,
            turn_resistance: 0.0,
        }
    }

    /// Changes its skill in mid flight. Its [`handling`](Self::handling) changes too.
    pub fn set_skill(&mut self, skill: u8) {
        let character = self.talent.into();
        self.talent = Character { skill, ..character }.into();
    }

    /// Makes one pilot its first choice of foe, as after a declaration of war or an ECM's order.
    pub fn hunt(&mut self, quarry: Option<PilotId>) {
        self.mind.quarry = quarry;
    }

    /// The input for the step after `view`, unless [`coast`](Self::coast) has given it.
    ///
    /// The view may come over a network: up to six ticks late, with positions in whole pixels and
    /// velocities estimated from them.
    pub fn fly(&mut self, chart: &Chart, view: &View) -> Input {
        self.fly_to(chart, view, None)
    }

    /// Like [`fly`](Self::fly). Given a destination, it drops all else to go there and hover.
    pub fn fly_to(&mut self, chart: &Chart, view: &View, destination: Option<Vec2>) -> Input {
        let ticks = view.tick.saturating_sub((!view.step.is_last()).into());
        self.steps_per_tick = view.step.pace().steps();
        if self.answered == Some(ticks) {
            return self.plan.keys.into();
        }
        if !view.hud.flying || is_running(Meter::RoundDelay, view) {
            // The start of a race is worth watching for, but a new ship can wait a moment.
            let wait = if view.hud.flying { 1 } else { self.talent.plan };
            self.plan = self.mind.sit_out(wait);
        } else {
            self.lag.observe(self.id, chart, view);
            if let Some(input) = self
                .mind
                .has_flown()
                .then(|| self.follow_plan(ticks))
                .flatten()
            {
                return input;
            }
            self.mind.driver.keys.lag = self.lag.ticks();
            let may_coast = self.lag.is_none();
            let team = self.team.filter(|_| chart.map.mode() == Mode::Teams);
            let obstacles = Obstacles::new(chart, self.lag.foresee(self.id, chart, view), team);
            let mut senses = Senses::new(self.id, &self.talent, obstacles);
            senses.destination = destination;
            self.plan = self.mind.act(may_coast, &senses);
        }
        self.answer(ticks).unwrap_or_default()
    }

    /// The input for the next step, if the robot needs no view for it. That saves building one.
    /// `steps` counts those that the world has run.
    ///
    /// While dead, or on an open course with nothing near, it looks only in every fourth to eighth
    /// tick. Below skill 7 it looks in every other tick wherever it has room.
    pub fn coast(&mut self, steps: u64) -> Option<Input> {
        let ticks = steps.checked_div(self.steps_per_tick.into())? as u32;
        match self.answered == Some(ticks) {
            true => Some(self.plan.keys.into()),
            false => self.follow_plan(ticks),
        }
    }

    /// A plan holds only while no tick is missed.
    fn follow_plan(&mut self, ticks: u32) -> Option<Input> {
        (self.answered?.wrapping_add(1) == ticks).then(|| self.answer(ticks))?
    }

    fn answer(&mut self, ticks: u32) -> Option<Input> {
        let input = self.plan.next_input()?;
        self.answered = Some(ticks);
        self.lag.note(input);
        Some(input)
    }
}
