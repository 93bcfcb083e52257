//! Calling out to the local network for servers.

use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use xpilot_client::inquiry;
use xpilot_formats::Diagnostic;
use xpilot_wire::MAX_DATAGRAM;
use xpilot_wire::contact::Reply;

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
    let (socket, datagram) = inquiry::contact_call(target.ip().is_loopback())?;
    socket.set_broadcast(true)?;
    socket.set_read_timeout(Some(PATIENCE / 4))?;
    let (mut buffer, mut found) = ([0; MAX_DATAGRAM], Vec::new());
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
