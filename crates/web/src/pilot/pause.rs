//! Holding a game still while its only pilot reads the help or the menu.

use std::sync::Arc;

use xpilot_server::Handle;

/// The server decides whether it can stand still. It does only in a pilot's own game, and only while
/// nobody else is there.
pub(super) struct Pause {
    server: Option<Arc<Handle>>,
    is_asked: bool,
}

impl Pause {
    pub(super) fn new(server: Option<Arc<Handle>>) -> Self {
        Self {
            server,
            is_asked: false,
        }
    }

    /// Says whether the game stands still.
    pub(super) fn ask(&mut self, is_wanted: bool) -> bool {
        let Some(server) = &self.server else {
            return false;
        };
        if std::mem::replace(&mut self.is_asked, is_wanted) != is_wanted {
            server.set_paused(is_wanted);
        }
        is_wanted && server.summary().is_paused
    }
}

/// The next pilot must not find the game standing.
impl Drop for Pause {
    fn drop(&mut self) {
        self.ask(false);
    }
}
