//! XPilot's window.
//!
//! Keys go from the event loop straight to the connection, which has its own thread, so neither
//! waits for a repaint. The picture is `xpilot-scene`'s; the menu, the chat line and the editors are widgets.

mod cockpit;
mod dialogs;
mod error;
mod game;
mod keyboard;
mod screens;
#[expect(dead_code, reason = "the settings do not reach it yet")]
mod speaker;
mod studio;
mod window;

use std::net::SocketAddr;

use glam::IVec2;
use xpilot_client::Login;
use xpilot_client::controls::Preferences;

pub use error::Error;
pub use studio::{Served, Studio};
pub use window::run;
pub use xpilot_editors as editors;

/// What the window shows first.
#[non_exhaustive]
pub enum Opening {
    /// The game at this server.
    Game(SocketAddr),
    /// Closing it ends the program.
    Editor(Box<dyn editors::Editor>),
}

/// The pilot, and their window.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Launch {
    /// Its viewport's size is replaced by the window's.
    pub login: Login,
    pub preferences: Preferences,
    /// In points.
    pub size: IVec2,
    /// Of the upper left corner. Without one, the desktop chooses.
    pub position: Option<IVec2>,
    /// Shown as the game begins, and afterwards in the menu.
    pub warnings: Vec<String>,
    /// How friends can join, for the menu.
    pub invitation: Option<String>,
}

impl Launch {
    pub fn new(login: Login) -> Self {
        Self {
            login,
            preferences: Preferences::default(),
            size: IVec2::new(1280, 768),
            position: None,
            warnings: Vec::new(),
            invitation: None,
        }
    }
}
