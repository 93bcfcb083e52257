//! How often a stranger may make the server work or speak. `docs/hosting.md` lists the figures.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use crate::origin::Origin;

const REQUESTS: Rate = Rate::new(200, Duration::from_millis(10));
const LOGINS: Rate = Rate::new(64, Duration::from_secs(2));
const ALL_LOGINS: Rate = Rate::new(256, Duration::from_millis(250));
const GUESSES: Rate = Rate::new(5, Duration::from_secs(10));
/// Status texts and option lists are far longer than the requests for them, whose source can be forged.
const REPORT_BYTES: Rate = Rate::new(32_000, Duration::from_millis(1));
const ALL_REPORT_BYTES: Rate = Rate::new(200_000, Duration::from_micros(40));
const LOGGED_REFUSALS: Rate = Rate::new(100, Duration::from_millis(500));
/// Any more share one allowance.
const MAX_ADDRESSES: usize = 16_384;

/// So many at once, and then one at each step of a pace.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    burst: u32,
    pace: Duration,
}

impl Rate {
    pub(crate) const fn new(burst: u32, pace: Duration) -> Self {
        Self { burst, pace }
    }
}

#[derive(Debug)]
pub(crate) struct Allowance {
    rate: Rate,
    /// When all that has been spent would have been spent at the steady pace.
    spent_until: Instant,
}

impl Allowance {
    pub(crate) fn new(now: Instant, rate: Rate) -> Self {
        Self {
            rate,
            spent_until: now,
        }
    }

    /// Spends one, if any is left.
    pub(crate) fn take(&mut self, now: Instant) -> bool {
        let is_left = self.spent_until < now + self.rate.pace * self.rate.burst;
        if is_left {
            self.spend(now, 1);
        }
        is_left
    }

    /// It may go into debt.
    fn spend(&mut self, now: Instant, amount: u32) {
        self.spent_until = self.spent_until.max(now) + self.rate.pace * amount;
    }
}

#[derive(Debug)]
struct PerAddress {
    known: BTreeMap<IpAddr, Allowance>,
    others: Allowance,
}

impl PerAddress {
    fn new(now: Instant, rate: Rate) -> Self {
        Self {
            known: BTreeMap::new(),
            others: Allowance::new(now, rate),
        }
    }

    fn of(&mut self, now: Instant, origin: Origin) -> &mut Allowance {
        let address = origin.household();
        if self.known.len() >= MAX_ADDRESSES && !self.known.contains_key(&address) {
            return &mut self.others;
        }
        let fresh = Allowance::new(now, self.others.rate);
        self.known.entry(address).or_insert(fresh)
    }
}

/// Each `may_` spends from the allowance that it asks about.
#[derive(Debug)]
pub(crate) struct Limits {
    requests: PerAddress,
    logins: PerAddress,
    all_logins: Allowance,
    guesses: PerAddress,
    report_bytes: PerAddress,
    all_report_bytes: Allowance,
    logged_refusals: Allowance,
}

impl Limits {
    pub(crate) fn new(now: Instant) -> Self {
        Self {
            requests: PerAddress::new(now, REQUESTS),
            logins: PerAddress::new(now, LOGINS),
            all_logins: Allowance::new(now, ALL_LOGINS),
            guesses: PerAddress::new(now, GUESSES),
            report_bytes: PerAddress::new(now, REPORT_BYTES),
            all_report_bytes: Allowance::new(now, ALL_REPORT_BYTES),
            logged_refusals: Allowance::new(now, LOGGED_REFUSALS),
        }
    }

    pub(crate) fn may_ask(&mut self, now: Instant, origin: Origin) -> bool {
        origin.is_local || self.requests.of(now, origin).take(now)
    }

    /// Every arrival is news for everyone, so they must not come faster than everyone can hear.
    pub(crate) fn may_log_in(&mut self, now: Instant, origin: Origin) -> bool {
        origin.is_local || self.logins.of(now, origin).take(now) && self.all_logins.take(now)
    }

    pub(crate) fn may_guess(&mut self, now: Instant, origin: Origin) -> bool {
        self.guesses.of(now, origin).take(now)
    }

    /// Follow it with [`charge_report`](Self::charge_report).
    pub(crate) fn may_have_report(&mut self, now: Instant, origin: Origin) -> bool {
        origin.is_local
            || self.report_bytes.of(now, origin).take(now) && self.all_report_bytes.take(now)
    }

    pub(crate) fn charge_report(&mut self, now: Instant, origin: Origin, bytes: usize) {
        if !origin.is_local {
            self.report_bytes.of(now, origin).spend(now, bytes as u32);
            self.all_report_bytes.spend(now, bytes as u32);
        }
    }

    pub(crate) fn may_log_refusal(&mut self, now: Instant) -> bool {
        self.logged_refusals.take(now)
    }

    /// Lets go of the addresses that have their whole allowance again.
    pub(crate) fn forget(&mut self, now: Instant) {
        for table in [
            &mut self.requests,
            &mut self.logins,
            &mut self.guesses,
            &mut self.report_bytes,
        ] {
            table.known.retain(|_, left| now < left.spent_until);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[test]
    fn countless_addresses_take_bounded_memory_and_give_it_back() {
        let now = Instant::now();
        let mut limits = Limits::new(now);
        let from = |number| Origin {
            ip: Ipv4Addr::from_bits(number).into(),
            is_local: false,
        };
        let served = (0..20_000).filter(|&number| limits.may_ask(now, from(number)));
        assert_eq!(served.count(), MAX_ADDRESSES + REQUESTS.burst as usize);
        assert_eq!(limits.requests.known.len(), MAX_ADDRESSES);
        limits.forget(now + REQUESTS.pace);
        assert!(limits.requests.known.is_empty());
    }
}
