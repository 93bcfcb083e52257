//! Robots at play on a map that a tool wrote.

use std::sync::Arc;

use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_pilot::{Control, HandlingSet, PilotId};
use xpilot_robots::{Character, Chart, Robot};
use xpilot_sim::{Cause, Command, Entrant, Event, World};

pub(crate) struct Game {
    pub(crate) world: World,
    chart: Chart,
    robots: Vec<(PilotId, Robot)>,
    commands: Vec<Command>,
}

impl Game {
    /// Robots take the teams of the first base and the last by turns.
    pub(crate) fn new(text: &str, robots: u16) -> Self {
        let loaded = map::load(&Source::new("new.xp", text), &Layers::stock());
        let map = Arc::new(loaded.map.unwrap());
        let teams = [map.bases().first(), map.bases().last()].map(|base| base.unwrap().team);
        let mut game = Self {
            chart: Chart::new(Arc::clone(&map), &loaded.rules),
            world: World::new(map, loaded.rules, 1),
            robots: Vec::new(),
            commands: Vec::new(),
        };
        for (id, team) in (1..=robots).map(PilotId).zip(teams.into_iter().cycle()) {
            let robot = Robot::new(id, team, Character::default(), 1);
            let join = Command::Join(id, Entrant::robot(Default::default(), team));
            let tune = |it| Command::Tune(id, HandlingSet::Active, it, robot.handling().get(it));
            game.commands.push(join);
            game.commands.extend(Control::ALL.map(tune));
            game.robots.push((id, robot));
        }
        game
    }

    /// Whether such an event comes within so many ticks.
    pub(crate) fn sees(&mut self, ticks: u32, mut wanted: impl FnMut(&Event) -> bool) -> bool {
        (0..ticks).any(|_| {
            for (id, robot) in &mut self.robots {
                let view = self.world.view(*id, Robot::VIEWPORT);
                let input = view.map(|view| robot.fly(&self.chart, &view));
                self.commands
                    .extend(input.map(|input| Command::Input(*id, input)));
            }
            let commands = std::mem::take(&mut self.commands);
            self.world.step(&commands).iter().any(&mut wanted)
        })
    }
}

/// Who shot another pilot, if that is the event.
pub(crate) fn killer(event: &Event) -> Option<PilotId> {
    match *event {
        Event::Killed {
            victim,
            cause: Cause::Shot { by },
        } => by.filter(|&by| by != victim),
        _ => None,
    }
}

pub(crate) fn is_finish(event: &Event) -> bool {
    matches!(event, Event::Finished { .. })
}
