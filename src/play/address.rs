//! Where a server is.

use std::net::{Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::path::Path;

use xpilot_client::Disconnect;
use xpilot_formats::Diagnostic;

/// Splits `HOST[:PORT]`. An IPv6 address needs brackets only before a port.
///
/// # Errors
/// The port is no port, or the word is plainly a map.
pub(super) fn split(word: &str) -> Result<(&str, Option<u16>), Diagnostic> {
    let endings = [".xp", ".xp2", ".xpd", ".svg", ".gz"];
    let is_map = word.contains('/') || endings.iter().any(|it| word.ends_with(it));
    if is_map || word.contains('.') && Path::new(word).is_file() {
        let error = Diagnostic::error("bad-host", format!("`{word}` is not a host"));
        return Err(error.with_help(format!("to play a map, write `-map {word}`")));
    }
    let is_bare = word.ends_with(']') || word.parse::<Ipv6Addr>().is_ok();
    let (host, port) = match word.rsplit_once(':').filter(|_| !is_bare) {
        None => (word, None),
        Some((host, port)) => {
            let number = port.parse().ok().filter(|&port| port > 0).ok_or_else(|| {
                let message = format!("`{port}` in `{word}` is not a port from 1 to 65535");
                Diagnostic::error("bad-host", message)
            })?;
            (host, Some(number))
        }
    };
    match host.trim_matches(['[', ']']) {
        "" => Err(Diagnostic::error("bad-host", "the host's name is empty")),
        host => Ok((host, port)),
    }
}

/// What [`split`] takes apart again.
#[cfg(feature = "window")]
pub(super) fn name(host: &str, port: u16) -> String {
    match port {
        xpilot_client::DEFAULT_PORT => host.to_owned(),
        _ if host.contains(':') => format!("[{host}]:{port}"),
        _ => format!("{host}:{port}"),
    }
}

/// IPv4 is preferred, since the original servers know no other.
pub(super) fn look_up(host: &str, port: u16) -> Result<SocketAddr, Diagnostic> {
    let unknown = |cause: &dyn std::fmt::Display| {
        Diagnostic::error("unknown-host", format!("cannot find `{host}`: {cause}"))
    };
    let addresses = (host, port).to_socket_addrs();
    (addresses.map_err(|cause| unknown(&cause))?)
        .min_by_key(SocketAddr::is_ipv6)
        .ok_or_else(|| unknown(&"it has no address"))
}

/// Where this machine reaches a server that it runs itself.
#[cfg(any(feature = "window", test))]
pub(super) fn from_here(listening: SocketAddr) -> SocketAddr {
    use std::net::{IpAddr, Ipv4Addr};

    let ip = match listening.ip() {
        IpAddr::V4(ip) if ip.is_unspecified() => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(ip) if ip.is_unspecified() => Ipv6Addr::LOCALHOST.into(),
        ip => ip,
    };
    SocketAddr::new(ip, listening.port())
}

pub(super) fn no_game(why: Disconnect) -> Diagnostic {
    Diagnostic::error("no-game", why.to_string())
}
