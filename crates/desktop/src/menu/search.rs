//! Calling out to the local network for servers.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use xpilot_formats::Diagnostic;
use xpilot_wire::contact::{Query, Reply, Request};
use xpilot_wire::{MAX_DATAGRAM, Version};

/// A broadcast is easily lost, so there are several.
const CALLS: usize = 3;
const PATIENCE: Duration = Duration::from_millis(400);
const MOST_SERVERS: usize = 32;

/// The servers that answer a call to one of `targets`, which are tried in turn.
pub(super) fn run(targets: &[SocketAddr]) -> Result<Vec<SocketAddr>, Diagnostic> {
    let mut outcome = Ok(Vec::new());
    for &target in targets {
        outcome = call(target);
        if outcome.as_ref().is_ok_and(|found| !found.is_empty()) {
            break;
        }
    }
    outcome.map_err(|cause| Diagnostic::error("no-network", format!("cannot search: {cause}")))
}

fn call(target: SocketAddr) -> io::Result<Vec<SocketAddr>> {
    let here = if target.ip().is_loopback() {
        Ipv4Addr::LOCALHOST
    } else {
        Ipv4Addr::UNSPECIFIED
    };
    let socket = UdpSocket::bind((here, 0))?;
    socket.set_broadcast(true)?;
    socket.set_read_timeout(Some(PATIENCE / 4))?;
    let request = Request {
        version: Version::NEWEST,
        user: "pilot".to_owned(),
        port: socket.local_addr()?.port(),
        query: Query::Contact,
        greeting: None,
    };
    let (mut datagram, mut buffer, mut found) = (Vec::new(), [0; MAX_DATAGRAM], Vec::new());
    request.write(&mut datagram);
    for _ in 0..CALLS {
        socket.send_to(&datagram, target)?;
        let called = Instant::now();
        while called.elapsed() < PATIENCE {
            // An error here is only a time-out, or word that nobody listens.
            if let Ok((length, from)) = socket.recv_from(&mut buffer)
                && Reply::read(&buffer[..length]).is_ok()
                && !found.contains(&from)
                && found.len() < MOST_SERVERS
            {
                found.push(from);
            }
        }
    }
    Ok(found)
}
