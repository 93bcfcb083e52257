//! Finding another map and making it ready, which is too slow for the game's thread.

use std::fmt;
use std::sync::Arc;

use xpilot_formats::Map;
use xpilot_formats::options::Rules;
use xpilot_pilot::{Pace, PilotId};
use xpilot_robots::Chart;
use xpilot_sim::World;

use crate::Opponents;
use crate::seating::Seating;

/// The maps that `/map` and `mapRotation` can name. Its methods may take their time.
pub trait Library: fmt::Debug + Send + Sync {
    fn names(&self) -> Vec<String>;

    /// `name` is as an operator has typed it.
    ///
    /// # Errors
    /// A sentence for that operator.
    fn load(&self, name: &str) -> Result<(Arc<Map>, Rules), String>;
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

#[derive(Debug)]
pub(crate) enum Task {
    List,
    Load {
        name: String,
        seed: u64,
        opponents: Option<Opponents>,
    },
}

/// Slow work that a [`Core`](crate::Core) wants done on another thread.
#[derive(Debug)]
pub struct Errand {
    pub(crate) library: Arc<dyn Library>,
    pub(crate) task: Task,
    /// `None` for the rotation.
    pub(crate) asker: Option<PilotId>,
}

pub(crate) enum Goods {
    Names(Vec<String>),
    Map(Box<(World, Chart)>),
}

/// What has come of an [`Errand`].
pub struct Delivery {
    pub(crate) asker: Option<PilotId>,
    pub(crate) goods: Result<Goods, String>,
}

impl Errand {
    pub fn run(self) -> Delivery {
        let goods = match self.task {
            Task::List => Ok(Goods::Names(self.library.names())),
            Task::Load {
                name,
                seed,
                opponents,
            } => self.library.load(&name).map(|(map, rules)| {
                let world = new_world(Arc::clone(&map), rules, seed, opponents);
                let chart = Chart::new(map, world.rules());
                Goods::Map(Box::new((world, chart)))
            }),
        };
        Delivery {
            asker: self.asker,
            goods,
        }
    }

    /// What to deliver if it cannot be run to its end.
    pub(crate) fn apology(&self) -> Delivery {
        Delivery {
            asker: self.asker,
            goods: Err("The server could not read its maps.".to_owned()),
        }
    }
}
