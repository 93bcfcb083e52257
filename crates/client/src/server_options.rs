//! The options of a server that someone else runs.

use std::collections::BTreeMap;
use std::sync::Arc;

use xpilot_formats::Map;
use xpilot_formats::map::{GravityField, Terrain};
use xpilot_formats::options::{self, Host, Rules};

use crate::{Game, inquiry};

/// What a program that flies from afar knows of the options. Those that the server does not list have
/// their defaults.
#[derive(Clone, Debug)]
pub struct ServerOptions {
    pub rules: Rules,
    pub host: Host,
    /// As the connection has it, by which a new game is told from this one.
    shown: Arc<Map>,
}

impl ServerOptions {
    /// `listed` is what [`inquiry::options`] gives.
    pub fn new(game: &Game, listed: &BTreeMap<String, String>) -> Self {
        let mut rules = Rules::default();
        match game.map.terrain() {
            Terrain::Polygons(_) => rules = Rules::for_polygons(),
            Terrain::Blocks(_) => rules.frames_per_second = game.fps.into(),
        }
        let (host, shown) = (Host::default(), Arc::clone(&game.map));
        let mut known = Self { rules, host, shown };
        for (name, value) in listed {
            known.set(name, value);
        }
        known
    }

    /// False once the server has changed its map.
    pub fn are_of(&self, game: &Game) -> bool {
        Arc::ptr_eq(&self.shown, &game.map)
    }

    /// Follows the message if it is the server's news of a changed option, and tells whether it was.
    pub fn hear(&mut self, message: &str) -> bool {
        inquiry::changed_option(message).is_some_and(|(name, value)| self.set(name, value))
    }

    /// A server sends its map without the pull of gravity.
    pub fn map_with_gravity(&self) -> Arc<Map> {
        let gravity = GravityField::of(&self.shown, &self.rules);
        Arc::new(self.shown.with_gravity(gravity))
    }

    fn set(&mut self, name: &str, value: &str) -> bool {
        let setting = options::find(name).and_then(|spec| spec.parse(value).ok());
        setting.is_some_and(|setting| {
            self.rules.apply(&setting);
            self.host.apply(&setting);
            true
        })
    }
}
