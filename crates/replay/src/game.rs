//! A world, and what its pilots were told of it.

use std::collections::BTreeMap;

use xpilot_formats::printable;
use xpilot_pilot::{Award, Message, PilotId};
use xpilot_sim::{Command, Event, World};

use crate::stored::clipped;

/// More than a screen shows.
const KEPT: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct RecordedGame {
    pub(crate) world: World,
    pub(crate) nicks: BTreeMap<PilotId, String>,
    pub(crate) messages: Vec<Message>,
    pub(crate) awards: Vec<(PilotId, Award)>,
}

impl RecordedGame {
    pub(crate) fn new(world: World) -> Self {
        Self {
            world,
            nicks: BTreeMap::new(),
            messages: Vec::new(),
            awards: Vec::new(),
        }
    }

    pub(crate) fn step(&mut self, commands: &[Command]) {
        for event in self.world.step(commands) {
            if let Event::Left(pilot) = event {
                self.nicks.remove(pilot);
                self.awards.retain(|(winner, _)| winner != pilot);
            }
        }
    }

    pub(crate) fn name(&mut self, pilot: PilotId, nick: &str) {
        if self.world.standing(pilot).is_some() {
            self.nicks.insert(pilot, tidy(nick));
        }
    }

    pub(crate) fn say(&mut self, text: &str) {
        let (text, tick) = (tidy(text), self.world.tick());
        keep(&mut self.messages, Message { text, tick });
    }

    pub(crate) fn award(&mut self, pilot: PilotId, points: f32, cell: (i32, i32), label: &str) {
        let award = Award {
            points,
            cell: cell.into(),
            label: tidy(label),
            tick: self.world.tick(),
        };
        keep(&mut self.awards, (pilot, award));
    }
}

/// A recording may come from anyone.
fn tidy(text: &str) -> String {
    printable(&clipped(text))
}

fn keep<T>(latest: &mut Vec<T>, new: T) {
    if latest.len() == KEPT {
        latest.remove(0);
    }
    latest.push(new);
}
