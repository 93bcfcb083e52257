//! The parts of the state, put together.

use serde::{Deserialize, Serialize};
use xpilot_pilot::{Pace, Step};

use super::fixtures::Fixtures;
use super::objects::Objects;
use super::pilots::Pilots;
use super::reuse::clone_by_field;
use super::round::Round;
use crate::event::Event;
use crate::now::Now;
use crate::random::Random;
use crate::ruleset::Ruleset;
use crate::stage::Stage;

/// What a snapshot holds. The order of the fields, here and in every part, is its stored format.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct WorldState {
    pub(crate) seed: u64,
    /// How many steps have run.
    pub(crate) steps: u64,
    pub(crate) random: Random,
    pub(crate) entities: Entities,
    pub(crate) round: Round,
}

/// Only for a system that needs all three. Any other takes them one by one.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Entities {
    pub(crate) pilots: Pilots,
    pub(crate) objects: Objects,
    pub(crate) fixtures: Fixtures,
}

clone_by_field! { WorldState { seed, steps, random, entities, round } }
clone_by_field! { Entities { pilots, objects, fixtures } }

impl WorldState {
    pub(crate) fn new(stage: &Stage, rules: &Ruleset, seed: u64) -> Self {
        let (mut random, mut objects) = (Random::new(seed), Objects::default());
        objects.put_balls_at_home(stage, rules);
        let entities = Entities {
            pilots: Pilots::default(),
            objects,
            fixtures: Fixtures::new(stage, rules, &mut random),
        };
        Self {
            seed,
            steps: 0,
            random,
            entities,
            round: Round::default(),
        }
    }

    /// How many ticks have begun, and the step of the last one that is running or has just run.
    pub(crate) fn time(&self, pace: Pace) -> (u32, Step) {
        let each = u64::from(pace.steps());
        let tick = self.steps.div_ceil(each);
        let index = self.steps + each - 1 - tick * each;
        (tick.try_into().unwrap_or(u32::MAX), pace.step(index as u8))
    }

    /// Hands out the parts for the step that is running.
    #[inline]
    pub(crate) fn split<'a>(
        &'a mut self,
        stage: &'a Stage,
        rules: &'a Ruleset,
        events: &'a mut Vec<Event>,
    ) -> (Now<'a>, &'a mut Entities, &'a mut Round) {
        let (tick, step) = self.time(rules.pace);
        let now = Now {
            stage,
            rules,
            tick,
            step,
            steps: self.steps,
            random: &mut self.random,
            events,
        };
        (now, &mut self.entities, &mut self.round)
    }
}
