//! What the window needs from the program around it.

use std::net::SocketAddr;
use std::path::PathBuf;

use xpilot_client::OwnerKey;
use xpilot_editors::TestFlight;
use xpilot_formats::{Diagnostic, Map, Ship, Source};
use xpilot_pilot::Tally;
use xpilot_records::Records;
use xpilot_settings::{Settings, Solo};

/// The window knows no server and no file, so the program lends it these. Slow calls are made
/// from other threads. Every error is shown to the pilot.
pub trait Services: Send + Sync {
    /// Starts a game that the menu has set up. If it `will_open` to friends at once, it is no solo
    /// game, and has the pace that a server would give it.
    fn start(&self, solo: &Solo, will_open: bool) -> Result<Box<dyn OwnServer>, Diagnostic>;

    /// Starts an editor's test flight. The ship comes with the pilot's login.
    fn serve(&self, test: &TestFlight) -> Result<Box<dyn OwnServer>, Diagnostic>;

    /// The maps on offer, as [`Solo::map`] names them. The default one is first.
    fn map_names(&self) -> Vec<String>;

    fn map(&self, name: &str) -> Result<Map, Diagnostic>;

    /// The default one first.
    fn built_in_maps(&self) -> Vec<Source>;

    fn built_in_ships(&self) -> Vec<Ship>;

    /// The ships that the pilot has made, and those of their `.xpilotrc` and `shipShapeFile`.
    fn own_ships(&self) -> Vec<Ship>;

    /// Stores the ship that the pilot flies from the next start on. The one before stays among
    /// their own.
    fn keep_ship(&self, ship: &Ship) -> Result<(), Diagnostic>;

    /// Stores what differs between the two, but for the ship.
    fn keep_settings(&self, before: &Settings, after: &Settings) -> Result<(), Diagnostic>;

    fn records(&self) -> Result<Records, Diagnostic>;

    /// Adds to what is stored by now, perhaps by another window, and gives the sum. Records that
    /// cannot be read are left as they are.
    fn keep_records(&self, earned: &Records) -> Result<Records, Diagnostic>;

    /// Where the settings are kept, beside a folder `maps`.
    fn folder(&self) -> Option<PathBuf>;

    /// Finds `HOST[:PORT]`.
    fn look_up(&self, server: &str, usual_port: u16) -> Result<SocketAddr, Diagnostic>;

    /// The key of that server, if the pilot's own account runs it on this machine.
    fn owner_key(&self, server: SocketAddr) -> Option<OwnerKey>;

    /// Where a search of the local network calls.
    fn neighbourhood(&self, port: u16) -> Vec<SocketAddr>;
}

/// A server, which runs until this is dropped.
pub trait OwnServer {
    /// Where this machine reaches it.
    fn address(&self) -> SocketAddr;

    /// With it, the pilot who started the game is its operator.
    fn owner_key(&self) -> OwnerKey;

    /// It stands still only while nobody else is in it.
    fn set_paused(&self, paused: bool);

    fn is_paused(&self) -> bool;

    /// What each pilot has done in the game so far, by falling score.
    fn tallies(&self) -> Vec<Tally>;

    fn open_to_friends(&mut self) -> Result<(), Diagnostic>;

    /// Once it is open: its port, and words on how to join.
    fn invitation(&self) -> Option<(u16, &str)>;
}
