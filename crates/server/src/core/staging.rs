//! For a program that stages a game of its own in virtual time, as the flight school does.

use std::sync::Arc;
use std::time::Instant;

use xpilot_formats::Map;
use xpilot_formats::options::Rules;
use xpilot_robots::Chart;
use xpilot_sim::{Command, World};
use xpilot_wire::Setup;

use super::Core;
use crate::game::new_world;
use crate::seating::Opponents;

impl Core {
    pub fn world(&self) -> &World {
        &self.game.world
    }

    /// For the world's next step.
    pub fn order(&mut self, command: Command) {
        self.game.commands.push(command);
    }

    /// Goes on to the next step, and gives the time then. The world takes at most one step, so its
    /// events can be read after each call.
    pub fn run_next_step(&mut self) -> Instant {
        if let Some(due) = self.clock.due {
            self.handle_timeout(due);
            self.catch_up();
        }
        self.clock.now
    }

    /// Starts a new solo game, which the clients follow as they do a change of map.
    pub fn start_solo(&mut self, map: Arc<Map>, rules: Rules, seed: u64, opponents: Opponents) {
        self.game.opponents = Some(opponents);
        let world = new_world(Arc::clone(&map), rules, seed, self.game.opponents);
        let setup = Setup::new(Arc::clone(&map), world.rules());
        let chart = Chart::new(map, world.rules());
        self.change_map(self.clock.now, (world, setup, chart));
    }
}
