//! Which machine is really behind a datagram's source address.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use ipnet::IpNet;

/// Covers a gateway's datagrams that were still on their way when it withdrew its word.
const LINGER: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Machine {
    pub(crate) ip: IpAddr,
    /// A program on this machine that speaks for itself.
    pub(crate) is_local: bool,
}

impl Machine {
    pub(crate) fn household(self) -> IpNet {
        household(self.ip)
    }
}

/// What limits and bans count as one address. An IPv6 customer has a whole /64 to choose from.
pub fn household(ip: IpAddr) -> IpNet {
    match ip.to_canonical() {
        ip @ IpAddr::V4(_) => ip.into(),
        ip @ IpAddr::V6(_) => IpNet::new_assert(ip, 64).trunc(),
    }
}

#[derive(Debug, Default)]
pub(crate) struct Machines {
    /// The server's own address, which is the source when this machine calls it.
    pub(crate) own: Option<IpAddr>,
    /// Whom each of a gateway's sockets stands for, and when that ends.
    stand_ins: BTreeMap<SocketAddr, (IpAddr, Option<Instant>)>,
}

impl Machines {
    pub(crate) fn of(&self, source: SocketAddr) -> Machine {
        let stand_in = self.stand_ins.get(&canonical(source));
        let ip = stand_in.map_or(source.ip(), |&(ip, _)| ip).to_canonical();
        Machine {
            ip,
            is_local: stand_in.is_none() && (ip.is_loopback() || Some(ip) == self.own),
        }
    }

    pub(crate) fn declare(&mut self, now: Instant, source: SocketAddr, remote: Option<IpAddr>) {
        match remote {
            Some(ip) => _ = self.stand_ins.insert(canonical(source), (ip, None)),
            None => {
                let known = self.stand_ins.entry(canonical(source));
                known.and_modify(|(_, until)| *until = Some(now + LINGER));
            }
        }
    }

    pub(crate) fn forget(&mut self, now: Instant) {
        self.stand_ins
            .retain(|_, (_, until)| until.is_none_or(|until| now < until));
    }
}

/// A socket that listens on `::` sees IPv4 addresses in disguise.
fn canonical(address: SocketAddr) -> SocketAddr {
    (address.ip().to_canonical(), address.port()).into()
}
