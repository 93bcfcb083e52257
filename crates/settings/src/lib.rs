//! A pilot's settings, from `.xpilotrc`, from the file that the menu keeps, and from flags.
//!
//! All three spell a setting alike, and one table reads and writes them. This crate opens no file:
//! [`Sources::resolve`] takes their texts, and [`store`] gives the new text of ours.

mod controls;
mod folder;
mod forms;
mod looks;
mod names;
mod setting;
mod sources;
mod store;
mod table;
#[cfg(test)]
mod tests;

use glam::IVec2;
use xpilot_client::controls::{Bindings, Preferences, Preset};
use xpilot_client::{DEFAULT_PORT, Login};

pub use controls::{MOST_KEYS, Slider, Switch, TakenKey, mouse_actions, mouse_buttons};
pub use folder::config_folder;
pub use forms::{bank, switch};
pub use names::{CALL_SIGN, Takes, flags, retired_flag};
pub use sources::{Flags, Sources};
pub use store::store;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// As the pilot wrote it. A server gets [`Settings::login`].
    pub login: Login,
    /// Likewise; the game is played with [`Settings::preferences`].
    pub preferences: Preferences,
    /// Without one, the keys begin as `inherited_keys`, or else as the default preset.
    pub preset: Option<Preset>,
    /// What `.xpilotrc` makes of the keys, if it has a say in them.
    pub inherited_keys: Option<Bindings>,
    /// Of a server to join.
    pub port: u16,
    /// The metaserver that the Join page asks when it is told to, as `HOST[:PORT]`.
    pub server_list: String,
    pub display: Display,
    /// In percent.
    pub volume: u8,
    pub mute: bool,
    pub solo: Solo,
    /// Servers as `HOST[:PORT]`, the latest first.
    pub recent: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Display {
    pub geometry: WindowGeometry,
    pub full_screen: bool,
    /// Things move between the game's ticks.
    pub smooth: bool,
    pub hints: bool,
    pub messages: bool,
    /// Pixels of the world to one of the window: the usual number, and the one that a key swaps in.
    pub scale_factors: [f32; 2],
}

/// In points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WindowGeometry {
    pub size: Option<IVec2>,
    /// Of the upper left corner.
    pub position: Option<IVec2>,
}

/// A game against robots. What is left open, the map decides; and the map is the default one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solo {
    /// A built-in map's name, or a path.
    pub map: Option<String>,
    pub robots: Option<u8>,
    /// From 1 to 9.
    pub skill: Option<u8>,
    /// For the option `stepsPerTick`.
    pub steps: Option<u8>,
}

impl Settings {
    /// How many servers are remembered.
    const RECENT: usize = 8;

    /// The defaults, for a pilot with this call sign.
    pub fn new(call_sign: &str) -> Self {
        Self {
            login: Login::new(call_sign),
            preferences: Preferences::default(),
            preset: None,
            inherited_keys: None,
            port: DEFAULT_PORT,
            server_list: "meta.xpilot.org".to_owned(),
            display: Display {
                geometry: WindowGeometry::default(),
                full_screen: false,
                smooth: true,
                hints: true,
                messages: true,
                scale_factors: [1.0, 2.0],
            },
            volume: 70,
            mute: false,
            solo: Solo::default(),
            recent: Vec::new(),
        }
    }

    /// A user name is ASCII in the protocol.
    pub fn login(&self) -> Login {
        let mut login = self.login.clone();
        login.user = deunicode::deunicode_with_tofu(&login.user, "x")
            .trim()
            .to_owned();
        login
    }

    pub fn preferences(&self) -> Preferences {
        let mut preferences = self.preferences.clone();
        preferences.make_room_for_macros();
        preferences
    }

    /// Forgets every rebound key.
    pub fn choose_preset(&mut self, preset: Option<Preset>) {
        self.preset = preset;
        let inherited = || self.inherited_keys.clone().unwrap_or_default();
        self.preferences.bindings = preset.map_or_else(inherited, Bindings::from);
    }

    pub fn remember_server(&mut self, server: &str) {
        self.recent.retain(|old| old != server);
        self.recent.insert(0, server.to_owned());
        self.recent.truncate(Self::RECENT);
    }
}
