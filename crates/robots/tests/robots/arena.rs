//! A game of robots, and a tally of how they die.

use std::sync::Arc;

use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_pilot::{Control, HandlingSet, PilotId, View};
use xpilot_robots::{Chart, Robot};
use xpilot_sim::{Cause, Command, Entrant, Event, World};

#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub(crate) shot: u32,
    pub(crate) crashed: u32,
    pub(crate) rammed: u32,
    pub(crate) gave_up: u32,
}

pub(crate) struct Arena {
    pub(crate) world: World,
    pub(crate) tally: Tally,
    chart: Chart,
    robots: Vec<(PilotId, Robot)>,
    commands: Vec<Command>,
    view: View,
    seed: u64,
}

impl Arena {
    /// `None` for a map with errors.
    pub(crate) fn load(source: &Source, layers: &Layers, seed: u64) -> Option<Self> {
        let loaded = Some(map::load(source, layers)).filter(|loaded| !loaded.has_errors())?;
        let map = Arc::new(loaded.map?);
        Some(Self {
            chart: Chart::new(Arc::clone(&map), &loaded.rules),
            world: World::new(map, loaded.rules, seed),
            tally: Tally::default(),
            robots: Vec::new(),
            commands: Vec::new(),
            view: View::default(),
            seed,
        })
    }

    /// With the built-in rules, under which walls are deadly.
    pub(crate) fn new(options: &str, rows: &[&str], seed: u64) -> Self {
        let text = format!(
            "{options}\nmapData: \\multiline: End\n{}\nEnd\n",
            rows.join("\n")
        );
        Self::load(&Source::new("test", text), &Layers::default(), seed).expect("the map is sound")
    }

    pub(crate) fn command(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub(crate) fn add_robot(&mut self, entrant: Entrant) -> PilotId {
        let id = PilotId(self.robots.len() as u16 + 1);
        let robot = Robot::new(id, entrant.team, Default::default(), self.seed);
        self.command(Command::Join(id, entrant));
        for control in Control::ALL {
            self.command(Command::Tune(
                id,
                HandlingSet::Active,
                control,
                robot.handling().get(control),
            ));
        }
        self.robots.push((id, robot));
        id
    }

    pub(crate) fn step(&mut self) {
        for (id, robot) in &mut self.robots {
            if self.world.view_into(*id, Robot::VIEWPORT, &mut self.view) {
                self.commands
                    .push(Command::Input(*id, robot.fly(&self.chart, &self.view)));
            }
        }
        for event in self.world.step(&std::mem::take(&mut self.commands)) {
            let Event::Killed { victim, cause } = event else {
                continue;
            };
            match cause {
                Cause::Shot { by } if *by != Some(*victim) => self.tally.shot += 1,
                Cause::Crash { .. } => self.tally.crashed += 1,
                Cause::RunOver { .. } | Cause::Collision { .. } => self.tally.rammed += 1,
                Cause::SelfDestruct => self.tally.gave_up += 1,
                _ => {}
            }
        }
    }

    /// Tells whether `done` came true within this many ticks.
    pub(crate) fn run_until(&mut self, ticks: u32, done: impl Fn(&Self) -> bool) -> bool {
        (0..ticks).any(|_| {
            self.step();
            done(self)
        })
    }

    pub(crate) fn run(&mut self, ticks: u32) {
        self.run_until(ticks, |_| false);
    }
}
