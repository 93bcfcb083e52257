//! The HTTP connections that are open, and which of them gives way when there are too many.
//!
//! A newcomer is never turned away, since connections that stall could then shut the page. An honest
//! request is answered at once, so it is the old connections that can best be spared.

use std::collections::{HashMap, VecDeque};
use std::net::IpAddr;

use ipnet::IpNet;
use tokio::task::AbortHandle;
use xpilot_server::household;

use crate::limits::{CONNECTIONS, CONNECTIONS_PER_ADDRESS};

/// The task that serves each, oldest first. Those of trusted proxies have no address.
#[derive(Default)]
pub(crate) struct Connections(VecDeque<(Option<IpNet>, AbortHandle)>);

impl Connections {
    /// Gives whether an older connection was closed to make room.
    pub(crate) fn add(&mut self, ip: Option<IpAddr>, task: AbortHandle) -> bool {
        self.0.retain(|(_, task)| !task.is_finished());
        self.0.push_back((ip.map(household), task));
        let surplus = surplus(self.0.iter().map(|&(address, _)| address));
        let closed = surplus.and_then(|index| self.0.remove(index));
        closed.map(|(_, task)| task.abort()).is_some()
    }
}

/// The oldest connection of an address that has too many. If there are too many in all, it is the
/// oldest of the address that has most.
fn surplus(addresses: impl ExactSizeIterator<Item = Option<IpNet>>) -> Option<usize> {
    let is_full = addresses.len() > CONNECTIONS;
    let mut tallies = HashMap::new();
    for (index, address) in addresses.enumerate() {
        tallies.entry(address).or_insert((0, index)).0 += 1;
    }
    let over = (tallies.into_iter()).filter(|&(address, (count, _))| {
        is_full || address.is_some() && count > CONNECTIONS_PER_ADDRESS
    });
    let worst = over.max_by_key(|&(_, (count, oldest))| (count, std::cmp::Reverse(oldest)));
    worst.map(|(_, (_, oldest))| oldest)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each run is a number of connections from one address, where 0 is a proxy.
    fn surplus_of(runs: &[(u8, usize)]) -> Option<usize> {
        let address = |last| (last > 0).then(|| household([192, 0, 2, last].into()));
        let all = runs.iter().map(|&(last, count)| vec![address(last); count]);
        surplus(all.collect::<Vec<_>>().concat().into_iter())
    }

    #[test]
    fn the_oldest_connection_of_the_greediest_address_gives_way() {
        assert_eq!(surplus_of(&[(1, 2), (2, 100), (0, 298)]), None);
        assert_eq!(surplus_of(&[(1, 2), (2, 101), (0, 200)]), Some(2));
        assert_eq!(surplus_of(&[(1, 2), (0, 398), (2, 1)]), Some(2));
        let many = [(1, 2), (2, 98), (3, 100), (4, 100), (5, 100), (6, 1)];
        assert_eq!(surplus_of(&many), Some(100));
    }
}
