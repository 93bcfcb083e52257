//! What the window needs from the program around it.

use std::any::Any;
use std::net::SocketAddr;

use xpilot_editors::Solo;
use xpilot_formats::{Diagnostic, Ship, Source};

/// The window knows no server and no built-in file, so the program lends it these.
pub trait Studio {
    /// Starts a server for the map and the robots. The ship comes with the pilot's login.
    ///
    /// # Errors
    /// The map cannot be played, or the server cannot start.
    fn serve(&self, solo: &Solo) -> Result<Served, Diagnostic>;

    fn built_in_ships(&self) -> Vec<Ship>;

    /// The default one first.
    fn built_in_maps(&self) -> Vec<Source>;

    /// Stores the ship that the pilot flies from the next start on.
    ///
    /// # Errors
    /// It cannot be stored.
    fn keep_ship(&self, ship: &Ship) -> Result<(), Diagnostic>;
}

/// A server, which runs until this is dropped.
pub struct Served {
    pub(crate) address: SocketAddr,
    _handle: Box<dyn Any>,
}

impl Served {
    pub fn new(address: SocketAddr, handle: impl Any) -> Self {
        Self {
            address,
            _handle: Box::new(handle),
        }
    }
}
