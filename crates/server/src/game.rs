//! The world, the options in force, and what follows from them.

use std::sync::Arc;

use xpilot_formats::Map;
use xpilot_formats::options::{Host, Rules};
use xpilot_pilot::Pace;
use xpilot_sim::{Command, World};
use xpilot_wire::Setup;

use crate::seating::{Opponents, Seating};
use crate::ships::ShipPolicy;

pub(crate) struct HostedGame {
    pub(crate) world: World,
    /// For the world's next step, in the order that they arose.
    pub(crate) commands: Vec<Command>,
    pub(crate) host: Host,
    pub(crate) opponents: Option<Opponents>,
    pub(crate) setup: Setup,
    pub(crate) seating: Seating,
    pub(crate) ships: ShipPolicy,
}

impl HostedGame {
    pub(crate) fn new(world: World, host: Host, opponents: Option<Opponents>) -> Self {
        let (map, rules) = (world.map(), world.rules());
        Self {
            commands: Vec::new(),
            setup: Setup::new(Arc::clone(map), rules),
            seating: Seating::new(map, rules, opponents),
            ships: ShipPolicy::new(rules, &host),
            world,
            host,
            opponents,
        }
    }

    /// Renews all that was worked out from the map and the options.
    pub(crate) fn follow_options(&mut self) {
        let (map, rules) = (self.world.map(), self.world.rules());
        self.setup = Setup::new(Arc::clone(map), rules);
        self.seating = Seating::new(map, rules, self.opponents);
        self.ships = ShipPolicy::new(rules, &self.host);
    }

    /// Whether the world must move even if it is standing still: to let pilots come and go, or to
    /// carry out an order.
    pub(crate) fn has_urgent_commands(&self) -> bool {
        use Command::{Bank, Input, Tune};
        !(self.commands.iter()).all(|it| matches!(it, Input(..) | Tune(..) | Bank(..)))
    }

    /// What a pilot taps while the game stands still must not go off when it resumes.
    pub(crate) fn keep_only_the_last_input(&mut self) {
        let is_input = |command: &mut Command| matches!(command, Command::Input(..));
        let last = self.commands.extract_if(.., is_input).last();
        self.commands.extend(last);
    }
}

/// The world that a server starts a map with.
pub(crate) fn new_world(
    map: Arc<Map>,
    mut rules: Rules,
    seed: u64,
    opponents: Option<Opponents>,
) -> World {
    // Otherwise nobody could hurt anybody.
    rules.team_immunity &=
        !(opponents.is_some() && Seating::new(&map, &rules, opponents).has_one_team());
    // So that the option list gives the steps that a tick really has.
    rules.steps_per_tick = Pace::of(&rules).steps().into();
    let mut world = World::new(map, rules, seed);
    if opponents.is_some() {
        world.share_bases();
    }
    world
}
