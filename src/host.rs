//! From a loaded map to a server that has its port.

use std::hash::{BuildHasher, RandomState};
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::sync::Arc;

use xpilot_formats::Diagnostic;
use xpilot_formats::map::Loaded;
use xpilot_formats::options::Host;
use xpilot_server::{Config, Opponents, Server, StartError};

use crate::ships;

/// A server for others to join, at the address and port that the options give.
///
/// # Errors
/// The map has an error, or the server cannot listen there.
pub fn public(loaded: Loaded) -> Result<Server, Diagnostic> {
    bind(address(&loaded.host)?, loaded, None)
}

/// A server for a solo game, on a free port that only this machine can reach.
///
/// # Errors
/// As for [`public`].
pub fn solo(loaded: Loaded, opponents: Opponents) -> Result<Server, Diagnostic> {
    bind((Ipv4Addr::LOCALHOST, 0).into(), loaded, Some(opponents))
}

fn bind(
    address: SocketAddr,
    loaded: Loaded,
    opponents: Option<Opponents>,
) -> Result<Server, Diagnostic> {
    let playable = !loaded.has_errors();
    let map = loaded.map.filter(|_| playable);
    let map = map.ok_or_else(|| Diagnostic::error("unplayable-map", "the map cannot be played"))?;
    let seed = loaded
        .host
        .seed
        .unwrap_or_else(|| RandomState::new().hash_one(()));
    tracing::info!(map = map.name(), seed, "starting");

    let mut config = Config::new(Arc::new(map), loaded.rules, loaded.host, seed);
    config.robot_ships = ships::built_in().into_iter().map(Arc::new).collect();
    config.opponents = opponents;
    Server::bind(address, config).map_err(|error| {
        let failure = Diagnostic::error("cannot-serve", error.to_string());
        match error {
            StartError::PortTaken(_) => {
                failure.with_help("choose another with `-port N`; 0 takes any free one")
            }
            _ => failure,
        }
    })
}

/// Where a name has both kinds of address, IPv4 wins, since the original clients have no other.
fn address(host: &Host) -> Result<SocketAddr, Diagnostic> {
    let (name, port) = (host.server_host.as_str(), host.contact_port as u16);
    if name.is_empty() {
        return Ok((Ipv4Addr::UNSPECIFIED, port).into());
    }
    let found = (name, port)
        .to_socket_addrs()
        .map_err(|cause| cause.to_string());
    let best = found.and_then(|all| {
        all.min_by_key(SocketAddr::is_ipv6)
            .ok_or_else(|| "it has no address".into())
    });
    best.map_err(|cause| {
        Diagnostic::error(
            "bad-server-host",
            format!("cannot listen on `{name}`: {cause}"),
        )
    })
}
