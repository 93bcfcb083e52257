//! XPilot's window.
//!
//! Keys go from the event loop straight to the connection, which has its own thread, so neither
//! waits for a repaint. The picture is `xpilot-scene`'s; the menu, the chat line and the editors are widgets.

mod choice;
mod devices;
mod dialogs;
mod error;
mod flight;
mod key_place;
mod keyboard;
mod menu;
mod pointer;
mod recorder;
mod screens;
mod services;
mod speaker;
mod stop;
mod talk;
mod viewer;
mod widgets;
mod window;
#[cfg_attr(not(target_os = "linux"), path = "no_x11.rs")]
mod x11;

use std::net::SocketAddr;
use std::sync::Arc;

use xpilot_cockpit::Lesson;
use xpilot_formats::Diagnostic;
use xpilot_settings::Settings;

pub use error::{Error, check_display};
pub use screens::Screens;
pub use services::{OwnServer, Services};
pub use stop::Stop;
pub use viewer::watch;
pub use window::run;
pub use xpilot_cockpit::next_lesson;
pub use xpilot_editors as editors;

/// What the window shows first.
#[non_exhaustive]
pub enum Opening {
    Game(Venue),
    /// As a spectator.
    Watch(Venue),
    /// Closing it ends the program.
    Editor(Box<dyn editors::Editor>),
}

/// Where a game is played.
pub enum Venue {
    Own(Box<dyn OwnServer>),
    /// Someone else's server, with the `HOST[:PORT]` by which the pilot knows it.
    Remote(String, SocketAddr),
    School(Arc<Lesson>),
}

/// The pilot, and what they should be told.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Startup {
    pub settings: Settings,
    /// About the ship: shown as the game begins, and afterwards in the menu.
    pub warnings: Vec<String>,
    /// About the settings files, for the menu.
    pub findings: Vec<Diagnostic>,
}

impl Startup {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            warnings: Vec::new(),
            findings: Vec::new(),
        }
    }
}
