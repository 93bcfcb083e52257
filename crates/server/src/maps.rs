//! Finding another map and making it ready, which is too slow for the game's thread.

use std::fmt;
use std::sync::Arc;

use xpilot_formats::Map;
use xpilot_formats::options::Rules;
use xpilot_pilot::PilotId;
use xpilot_robots::Chart;
use xpilot_sim::World;
use xpilot_wire::Setup;

use crate::game::{HostedGame, new_world};
use crate::seating::Opponents;

/// The maps that `/map` and `mapRotation` can name. Its methods may take their time.
pub trait Library: fmt::Debug + Send + Sync {
    fn names(&self) -> Vec<String>;

    /// `name` is as an operator has typed it.
    ///
    /// # Errors
    /// A sentence for that operator.
    fn load(&self, name: &str) -> Result<(Arc<Map>, Rules), String>;
}

#[derive(Debug, Default)]
pub(crate) struct Maps {
    pub(crate) library: Option<Arc<dyn Library>>,
    /// The next is first.
    pub(crate) rotation: Vec<String>,
    pub(crate) job: Option<MapJob>,
    /// From the making of a job to its outcome.
    pub(crate) is_busy: bool,
}

impl Maps {
    /// Without a name, it asks for the list. With no `asker`, it is for the rotation.
    pub(crate) fn ask(
        &mut self,
        name: &str,
        asker: Option<PilotId>,
        game: &HostedGame,
    ) -> Result<(), String> {
        let library = (self.library.clone()).ok_or("This server has no other map.")?;
        if std::mem::replace(&mut self.is_busy, true) {
            return Err("The server is still busy with the last map that was asked for.".into());
        }
        self.job = Some(MapJob {
            library,
            name: name.to_owned(),
            seed: game.world.seed().wrapping_add(1),
            opponents: game.opponents,
            asker,
        });
        Ok(())
    }

    /// Gives whether the rotation's next map is on its way.
    pub(crate) fn rotate(&mut self, game: &HostedGame) -> bool {
        let next = self.rotation.first().cloned();
        let is_coming = next.is_some_and(|name| self.ask(&name, None, game).is_ok());
        self.rotation.rotate_left(is_coming.into());
        is_coming
    }
}

/// Loading a map or listing them all, which a [`Core`](crate::Core) wants done on another thread.
#[derive(Debug)]
pub struct MapJob {
    library: Arc<dyn Library>,
    name: String,
    seed: u64,
    opponents: Option<Opponents>,
    asker: Option<PilotId>,
}

pub(crate) enum Found {
    Names(Vec<String>),
    Map(Box<(World, Setup, Chart)>),
}

/// What has come of a [`MapJob`].
pub struct MapOutcome {
    pub(crate) asker: Option<PilotId>,
    pub(crate) found: Result<Found, String>,
}

impl MapJob {
    pub fn run(self) -> MapOutcome {
        let found = match self.name.as_str() {
            "" => Ok(Found::Names(self.library.names())),
            name => self.library.load(name).map(|(map, rules)| {
                let world = new_world(Arc::clone(&map), rules, self.seed, self.opponents);
                let setup = Setup::new(Arc::clone(&map), world.rules());
                let chart = Chart::new(map, world.rules());
                Found::Map(Box::new((world, setup, chart)))
            }),
        };
        let asker = self.asker;
        MapOutcome { asker, found }
    }

    /// Its outcome if it cannot be run to its end.
    pub(crate) fn failure(&self) -> MapOutcome {
        MapOutcome {
            asker: self.asker,
            found: Err("The server could not read its maps.".to_owned()),
        }
    }
}
