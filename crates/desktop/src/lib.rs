//! XPilot's window.
//!
//! Keys go from the event loop straight to the connection, which has its own thread, so neither
//! waits for a repaint. The picture is `xpilot-scene`'s; only the menu and the chat line are widgets.

mod app;
mod coach;
mod cockpit;
mod dialogs;
mod error;
mod guide;
mod keyboard;
mod paint;
mod window;

use std::net::SocketAddr;

use glam::IVec2;
use xpilot_client::Login;
use xpilot_client::controls::Preferences;

pub use error::Error;
pub use window::run;

/// The game to join, and the window to play it in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Launch {
    pub server: SocketAddr,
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
    pub fn new(server: SocketAddr, login: Login) -> Self {
        Self {
            server,
            login,
            preferences: Preferences::default(),
            size: IVec2::new(1280, 768),
            position: None,
            warnings: Vec::new(),
            invitation: None,
        }
    }
}
