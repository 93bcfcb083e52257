//! What a server is started with.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use xpilot_formats::options::{Host, Rules};
use xpilot_formats::robots::Record;
use xpilot_formats::{Map, Ship};

use crate::maps::Library;
use crate::seating::Opponents;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    pub map: Arc<Map>,
    pub rules: Rules,
    /// Its address, port, seed and the files to be read are for whoever starts the server.
    pub host: Host,
    pub seed: u64,
    /// The built-in robots take these in turn. Without any they fly the default ship.
    pub robot_ships: Vec<Arc<Ship>>,
    /// From a robots file. If there are any, they stand in for the built-in robots.
    pub robots: Vec<Record>,
    /// The message of the day.
    pub motd: String,
    /// Makes it a solo game, which overrides the robot options: there are opponents on every map,
    /// people may join any team, and the teams are balanced.
    pub opponents: Option<Opponents>,
    /// Without it the map cannot change.
    pub library: Option<Arc<dyn Library>>,
    /// Names in the library, played in turn after each game over, beginning with the first.
    pub rotation: Vec<String>,
    /// The `gameDuration` that the host has set. With `noQuit` off, the server stops when that time
    /// is up. After any other, such as a map's, a new game starts.
    pub hosts_game_duration: Option<f32>,
    /// Without it bans last only until the server stops.
    pub ban_file: Option<PathBuf>,
    /// Without it nothing is reported.
    pub metaserver: Option<Metaserver>,
    /// What strangers must not guess, such as a login's secret number, is made from this. It has no part in
    /// the game, and is random unless a test fixes it.
    pub secret: u64,
}

/// Where a game is listed in public.
#[derive(Clone, Debug)]
pub struct Metaserver {
    pub address: SocketAddr,
    /// The name under which players find this server.
    pub public_host: String,
}

impl Metaserver {
    pub const USUAL_PORT: u16 = xpilot_wire::contact::METASERVER_PORT;
}

impl Config {
    /// Clients take no more of the message of the day.
    pub const MAX_MOTD_BYTES: usize = xpilot_wire::motd::MAX_BYTES;

    pub fn new(map: Arc<Map>, rules: Rules, host: Host, seed: u64) -> Self {
        Self {
            map,
            rules,
            host,
            seed,
            robot_ships: Vec::new(),
            robots: Vec::new(),
            motd: String::new(),
            opponents: None,
            library: None,
            rotation: Vec::new(),
            hosts_game_duration: None,
            ban_file: None,
            metaserver: None,
            secret: getrandom::u64().expect("the system gives random numbers"),
        }
    }
}

/// Why a server could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    #[error("UDP port {} is in use, perhaps by another server", .0.port())]
    PortTaken(SocketAddr),
    #[error("cannot listen on {address}: {cause}")]
    Listen {
        address: SocketAddr,
        cause: io::Error,
    },
    #[error("the game is open already, at {0}")]
    AlreadyOpen(SocketAddr),
    #[error("`{0}` in denyHosts is not an IP address, with or without a mask")]
    DenyHosts(String),
    #[error("cannot read the bans in {}: {cause}", path.display())]
    Bans { path: PathBuf, cause: io::Error },
    #[error("cannot keep the rankings in {path}: {cause}")]
    Rankings {
        path: String,
        cause: xpilot_ranks::FileError,
    },
    #[error("cannot write to {path}, which adminMessageFileName names: {cause}")]
    Notes { path: String, cause: io::Error },
    #[error("cannot write to {path}, which recordFile names: {cause}")]
    Recording { path: String, cause: io::Error },
}
