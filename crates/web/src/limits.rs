//! How much a visitor may ask for. `docs/browser.md` states each limit.

use std::collections::HashMap;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use ipnet::IpNet;
use xpilot_cockpit::Records;
use xpilot_server::household;

/// With two descriptors for each browser, these stay within the usual 1024 of a process.
pub(crate) const CONNECTIONS: usize = 400;
pub(crate) const BROWSERS: usize = 256;
/// Those who came only to watch, or for a lesson. The rest of the browsers' room is kept for pilots.
pub(crate) const BYSTANDERS: usize = 200;
/// Each of those in a lesson has a whole game to themselves.
pub(crate) const LESSONS: usize = 64;
/// After so long with no key or touch, a lesson makes room for another.
pub(crate) const IDLE_LESSON: Duration = Duration::from_secs(15 * 60);
/// The same for one whose page is hidden.
pub(crate) const HIDDEN_LESSON: Duration = Duration::from_secs(2 * 60);
pub(crate) const CONNECTIONS_PER_ADDRESS: usize = 100;
/// Spectators are not among these. The server has its own limits for them.
pub(crate) const BROWSERS_PER_ADDRESS: usize = 40;
/// Those that the system holds until they are accepted. One more must wait a second to try again.
pub(crate) const WAITING_CONNECTIONS: u32 = 1024;

/// A link may hold a ship.
pub(crate) const HEAD_BYTES: usize = 32 << 10;
/// Also how long a connection may lie idle.
pub(crate) const HEAD_TIME: Duration = Duration::from_secs(10);
/// How long a ship, or a pilot's records, may take to arrive.
pub(crate) const BODY_TIME: Duration = Duration::from_secs(10);
/// After this a connection takes no new request, and after as long again it is cut.
pub(crate) const CONNECTION_TIME: Duration = Duration::from_secs(60);
pub(crate) const SHIP_BYTES: usize = 8 << 10;
pub(crate) const RECORDS_BYTES: usize = Records::MOST_BYTES;
/// Long records count as one more request for each so many bytes.
const RECORDS_UNIT: usize = 32 << 10;
/// Room for the longest ship with every character escaped.
pub(crate) const MESSAGE_BYTES: usize = 64 << 10;

/// The burst lets a class open the page together.
const REQUESTS: Quota = quota(50, 2000);
/// For checking a ship, for joining, and for reading records. Each is counted apart.
const COSTLY_REQUESTS: Quota = quota(5, 200);
pub(crate) const MESSAGES: Quota = quota(400, 4000);
/// A long message counts as one for each so many bytes.
pub(crate) const MESSAGE_UNIT: usize = 128;

/// None of these values can be left half changed.
pub(crate) fn lock<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

const fn quota(per_second: u32, burst: u32) -> Quota {
    Quota::per_second(NonZeroU32::new(per_second).expect("a rate"))
        .allow_burst(NonZeroU32::new(burst).expect("a burst"))
}

/// The rates of each address's requests. They are kept apart, so that one visitor's flood of ships
/// does not shut the page to others at that address.
pub(crate) struct Requests {
    pages: DefaultKeyedRateLimiter<IpNet>,
    ships: DefaultKeyedRateLimiter<IpNet>,
    joins: DefaultKeyedRateLimiter<IpNet>,
    records: DefaultKeyedRateLimiter<IpNet>,
}

impl Requests {
    pub(crate) fn new() -> Self {
        Self {
            pages: RateLimiter::keyed(REQUESTS),
            ships: RateLimiter::keyed(COSTLY_REQUESTS),
            joins: RateLimiter::keyed(COSTLY_REQUESTS),
            records: RateLimiter::keyed(COSTLY_REQUESTS),
        }
    }

    /// `length` is that of the body, if the request tells it.
    pub(crate) fn allows(&self, ip: IpAddr, path: &str, length: Option<u64>) -> bool {
        let limiter = match path {
            // Its answer costs no more than a refusal, which a monitor would take for a failure.
            "/healthz" => return true,
            "/ship" => &self.ships,
            "/play" => &self.joins,
            "/records" => {
                let bytes = length.unwrap_or(u64::MAX).min(RECORDS_BYTES as u64) as usize;
                let cost = NonZeroU32::MIN.saturating_add((bytes / RECORDS_UNIT) as u32);
                return matches!(self.records.check_key_n(&household(ip), cost), Ok(Ok(())));
            }
            _ => &self.pages,
        };
        limiter.check_key(&household(ip)).is_ok()
    }

    /// Lets go of the addresses that have their whole allowance again.
    pub(crate) fn forget(&self) {
        for limiter in [&self.pages, &self.ships, &self.joins, &self.records] {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}

/// Spectators are counted under no address.
type Counts = HashMap<Option<IpNet>, usize>;

/// Room for so many browsers.
pub(crate) struct Slots {
    most: usize,
    most_per_address: usize,
    counts: Arc<Mutex<Counts>>,
}

/// The room that one browser takes, until this is dropped.
pub(crate) struct Slot {
    counts: Arc<Mutex<Counts>>,
    ip: IpNet,
    is_watching: AtomicBool,
}

impl Slots {
    pub(crate) fn new(most: usize, most_per_address: usize) -> Self {
        Self {
            most,
            most_per_address,
            counts: Arc::default(),
        }
    }

    pub(crate) fn admit(&self, ip: IpAddr) -> Option<Slot> {
        let ip = household(ip);
        let mut counts = lock(&self.counts);
        let crowded = counts.get(&Some(ip)) >= Some(&self.most_per_address);
        (!crowded && counts.values().sum::<usize>() < self.most).then(|| {
            *counts.entry(Some(ip)).or_default() += 1;
            Slot {
                counts: Arc::clone(&self.counts),
                ip,
                is_watching: AtomicBool::new(false),
            }
        })
    }

    pub(crate) fn total(&self) -> usize {
        lock(&self.counts).values().sum()
    }
}

impl Slot {
    pub(crate) fn set_watching(&self, is_watching: bool) {
        let mut counts = lock(&self.counts);
        self.give_back(&mut counts);
        self.is_watching.store(is_watching, Ordering::Relaxed);
        *counts.entry(self.account()).or_default() += 1;
    }

    fn account(&self) -> Option<IpNet> {
        (!self.is_watching.load(Ordering::Relaxed)).then_some(self.ip)
    }

    fn give_back(&self, counts: &mut Counts) {
        if let Some(count @ 2..) = counts.remove(&self.account()) {
            counts.insert(self.account(), count - 1);
        }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.give_back(&mut lock(&self.counts));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_are_counted_by_household_and_given_back() {
        let slots = Slots::new(4, 2);
        let admit = |ip: &str| slots.admit(ip.parse().unwrap());
        let family = ["2001:db8::1", "2001:db8::2"].map(|ip| admit(ip).unwrap());
        assert!(admit("2001:db8::3").is_none());
        let _others = ["192.0.2.1", "192.0.2.2"].map(|ip| admit(ip).unwrap());
        assert!(admit("192.0.2.3").is_none());
        drop(family);
        assert_eq!(slots.total(), 2);
        assert!(admit("2001:db8::3").is_some());
    }
}
