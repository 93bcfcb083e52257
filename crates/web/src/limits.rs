//! How much a visitor may ask for. `docs/browser.md` states each limit.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// With two descriptors for each browser, these stay within the usual 1024 of a process.
pub(crate) const CONNECTIONS: usize = 400;
pub(crate) const BROWSERS: usize = 256;
pub(crate) const CONNECTIONS_PER_ADDRESS: usize = 100;
pub(crate) const BROWSERS_PER_ADDRESS: usize = 40;

/// A link may hold a ship.
pub(crate) const HEAD_BYTES: usize = 32 << 10;
/// Also how long a connection may lie idle.
pub(crate) const HEAD_TIME: Duration = Duration::from_secs(10);
/// After this a connection takes no new request, and after as long again it is cut.
pub(crate) const CONNECTION_TIME: Duration = Duration::from_secs(60);
pub(crate) const SHIP_BYTES: usize = 8 << 10;
/// Room for the longest ship with every character escaped.
pub(crate) const MESSAGE_BYTES: usize = 64 << 10;

/// The burst lets a class open the page together.
pub(crate) const REQUESTS: Rate = Rate::new(50, 2000);
/// What a request that has a ship read counts as.
pub(crate) const SHIP_REQUEST: u32 = 10;
pub(crate) const MESSAGES: Rate = Rate::new(400, 4000);
/// A long message counts as one for each so many bytes.
pub(crate) const MESSAGE_UNIT: usize = 128;

/// None of these values can be left half changed.
pub(crate) fn lock<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What limits count by. An IPv6 customer has a whole /64.
fn household(ip: IpAddr) -> IpAddr {
    match ip.to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Rate {
    per_second: u32,
    burst: u32,
}

impl Rate {
    const fn new(per_second: u32, burst: u32) -> Self {
        Self { per_second, burst }
    }

    /// `paid` is when all that was allowed before will have been earned.
    pub(crate) fn allows(self, count: u32, paid: &mut Instant, now: Instant) -> bool {
        let each = Duration::from_secs(1) / self.per_second;
        let later = now.max(*paid) + each * count;
        let allows = later <= now + each * self.burst;
        if allows {
            *paid = later;
        }
        allows
    }
}

/// The rate of each address's requests.
#[derive(Default)]
pub(crate) struct Requests(Mutex<HashMap<IpAddr, Instant>>);

impl Requests {
    pub(crate) fn allows(&self, ip: IpAddr, count: u32, now: Instant) -> bool {
        let mut all = lock(&self.0);
        REQUESTS.allows(count, all.entry(household(ip)).or_insert(now), now)
    }

    pub(crate) fn forget(&self, now: Instant) {
        lock(&self.0).retain(|_, paid| *paid > now);
    }
}

type Heads = Mutex<HashMap<Option<IpAddr>, usize>>;

/// Counts who is here.
pub(crate) struct Census {
    most: usize,
    most_per_address: usize,
    heads: Arc<Heads>,
}

/// Counts until it is dropped.
pub(crate) struct Place(Arc<Heads>, Option<IpAddr>);

impl Census {
    pub(crate) fn new(most: usize, most_per_address: usize) -> Self {
        Self {
            most,
            most_per_address,
            heads: Arc::default(),
        }
    }

    /// With no address, only the limit on all applies.
    pub(crate) fn admit(&self, ip: Option<IpAddr>) -> Option<Place> {
        let ip = ip.map(household);
        let mut heads = lock(&self.heads);
        let crowded = ip.is_some() && heads.get(&ip) >= Some(&self.most_per_address);
        (!crowded && heads.values().sum::<usize>() < self.most).then(|| {
            *heads.entry(ip).or_default() += 1;
            Place(Arc::clone(&self.heads), ip)
        })
    }

    pub(crate) fn total(&self) -> usize {
        lock(&self.heads).values().sum()
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut heads = lock(&self.0);
        if let Some(count @ 2..) = heads.remove(&self.1) {
            heads.insert(self.1, count - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_gives_its_burst_and_then_its_pace() {
        let (rate, start) = (Rate::new(10, 3), Instant::now());
        let mut paid = start;
        let mut allowed = |millis| {
            let now = start + Duration::from_millis(millis);
            (0..9).filter(|_| rate.allows(1, &mut paid, now)).count()
        };
        assert_eq!([0, 99, 100, 300, 9000].map(&mut allowed), [3, 0, 1, 2, 3]);
    }

    #[test]
    fn places_are_counted_by_household_and_given_back() {
        let census = Census::new(4, 2);
        let admit = |ip: &str| census.admit(ip.parse().ok());
        let family = ["2001:db8::1", "2001:db8::2"].map(|ip| admit(ip).unwrap());
        assert!(admit("2001:db8::3").is_none());
        let _others = ["192.0.2.1", "a proxy"].map(|ip| admit(ip).unwrap());
        assert!(admit("192.0.2.2").is_none() && admit("a proxy").is_none());
        drop(family);
        assert_eq!(census.total(), 2);
        assert!(admit("2001:db8::3").is_some());
    }
}
