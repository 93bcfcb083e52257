//! By which socket, and from which of this machine's addresses, each client is answered.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};

/// A client is forgotten only after this many others have been heard or answered since it was.
const REMEMBERED: usize = 50_000;

pub(super) type Datagram<'a> = (SocketAddr, &'a [u8]);
/// Of a datagram that has come: its length, its source, and the address to answer from.
pub(super) type Arrival = (usize, SocketAddr, Option<IpAddr>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Route {
    pub(super) socket: usize,
    /// `None` leaves the choice to the system.
    pub(super) source: Option<IpAddr>,
}

/// Sources can be forged, so this is bounded: when `recent` is full it takes the place of `older`.
#[derive(Default)]
pub(super) struct Routes {
    recent: HashMap<SocketAddr, Route>,
    older: HashMap<SocketAddr, Route>,
}

impl Routes {
    pub(super) fn note(&mut self, client: SocketAddr, route: Route) {
        if self.recent.len() >= REMEMBERED {
            self.older = std::mem::take(&mut self.recent);
        }
        self.recent.insert(client, route);
    }

    /// Asking keeps a route in mind, so no flood pushes out that of a pilot who is sent frames.
    pub(super) fn to(&mut self, client: SocketAddr) -> Option<Route> {
        self.recent.get(&client).copied().or_else(|| {
            let route = self.older.remove(&client)?;
            self.note(client, route);
            Some(route)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[test]
    fn a_flood_takes_bounded_memory_and_leaves_the_routes_in_use() {
        let client = |number: usize| (Ipv4Addr::from_bits(number as u32), 1).into();
        let route = |socket| Route {
            socket,
            source: None,
        };
        let mut routes = Routes::default();
        routes.note(client(0), route(1));
        for number in 1..3 * REMEMBERED {
            routes.note(client(number), route(0));
            if number % 10_000 == 0 {
                assert_eq!(routes.to(client(0)), Some(route(1)));
            }
        }
        assert!(routes.recent.len() + routes.older.len() <= 2 * REMEMBERED);
        assert_eq!(routes.to(client(1)), None);
    }
}
