//! The robots in a game.

use std::collections::BTreeMap;
use std::sync::Arc;

use xpilot_formats::Ship;
use xpilot_formats::map::Team;
use xpilot_pilot::{Control, HandlingSet, PilotId, View};
use xpilot_robots::{Character, Chart, Robot};
use xpilot_sim::{Command, World};

const NAMES: [&str; 32] = [
    "Comet", "Sprocket", "Nebula", "Gizmo", "Quasar", "Rivet", "Zenith", "Tinsel", "Pulsar",
    "Widget", "Eclipse", "Flywheel", "Meteor", "Dynamo", "Parsec", "Gasket", "Photon", "Ratchet",
    "Apogee", "Piston", "Vortex", "Gimbal", "Equinox", "Solder", "Neutrino", "Turbine", "Solstice",
    "Magnet", "Parallax", "Toggle", "Stardust", "Cobalt",
];

pub(crate) struct Robots {
    /// Made for the first robot, so that a game without any does not pay for it.
    chart: Option<Chart>,
    flying: BTreeMap<PilotId, Robot>,
    ships: Vec<Arc<Ship>>,
    /// Starts at the game's seed and counts recruits, so each gets its own name, ship and luck.
    serial: u64,
}

impl Robots {
    pub(crate) fn new(ships: Vec<Arc<Ship>>, seed: u64) -> Self {
        Self {
            chart: None,
            flying: BTreeMap::new(),
            ships,
            serial: seed,
        }
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = PilotId> {
        self.flying.keys().copied()
    }

    /// A name for the next robot. Once all are taken they come round again with a number.
    pub(crate) fn next_name(&self, is_taken: impl Fn(&str) -> bool) -> String {
        let first = (self.serial % NAMES.len() as u64) as usize;
        let mut names = (0..).map(
            |n| match (NAMES[(first + n) % NAMES.len()], n / NAMES.len()) {
                (name, 0) => name.to_owned(),
                (name, round) => format!("{name} {}", round + 1),
            },
        );
        names.find(|name| !is_taken(name)).unwrap_or_default()
    }

    pub(crate) fn next_ship(&self) -> Option<&Arc<Ship>> {
        self.ships
            .get(self.serial.checked_rem(self.ships.len() as u64)? as usize)
    }

    /// Puts a robot in the ship that `commands` has just asked for.
    pub(crate) fn recruit(
        &mut self,
        id: PilotId,
        team: Option<Team>,
        world: &World,
        commands: &mut Vec<Command>,
    ) {
        self.chart
            .get_or_insert_with(|| Chart::new(Arc::clone(world.map()), world.rules()));
        let robot = Robot::new(id, team, Character::default(), self.serial);
        let handling = robot.handling();
        self.flying.insert(id, robot);
        self.serial = self.serial.wrapping_add(1);
        let tune = |control| Command::Tune(id, HandlingSet::Active, control, handling.get(control));
        commands.extend(Control::ALL.map(tune));
    }

    pub(crate) fn retire(&mut self, id: PilotId) {
        self.flying.remove(&id);
    }

    /// Shows each robot its view, in the memory of `view`, and adds its answer to `commands`.
    pub(crate) fn fly(&mut self, world: &World, view: &mut View, commands: &mut Vec<Command>) {
        let Some(chart) = &self.chart else { return };
        for (&id, robot) in &mut self.flying {
            if world.view_into(id, Robot::VIEWPORT, view) {
                commands.push(Command::Input(id, robot.fly(chart, view)));
            }
        }
    }
}
