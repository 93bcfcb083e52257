//! How often a stranger may make the server work or speak. `docs/hosting.md` lists the figures.

use std::cell::Cell;
use std::hash::Hash;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use governor::clock::Clock;
use governor::middleware::StateInformationMiddleware;
use governor::state::keyed::HashMapStateStore;
use governor::state::{InMemoryState, NotKeyed};
use governor::{Quota, RateLimiter};

use crate::machine::Machine;
use crate::salt::Salt;

const REQUESTS: Rate = Rate::new(200, Duration::from_millis(10));
const LOGINS: Rate = Rate::new(64, Duration::from_secs(2));
const ALL_LOGINS: Rate = Rate::new(256, Duration::from_millis(250));
const SPECTATORS: Rate = Rate::new(128, Duration::from_secs(1));
const GUESSES: Rate = Rate::new(5, Duration::from_secs(10));
/// For the password to join. A class may share an address, so a right one costs little.
const GATE_POINTS: Rate = Rate::new(6 * WRONG_PROOF.get(), Duration::from_millis(10));
const WRONG_PROOF: NonZeroU32 = NonZeroU32::new(1000).expect("it is not zero");
const CLAIM: NonZeroU32 = NonZeroU32::new(20).expect("it is not zero");
/// Each takes some of the processor's time.
const ALL_CLAIMS: Rate = Rate::new(256, Duration::from_millis(20));
/// Between two addresses, whoever wins them.
const RATED_DUELS: Rate = Rate::new(50, Duration::from_secs(120));
/// Status texts and option lists are far longer than the requests for them, whose source can be forged.
const REPORT_BYTES: Rate = Rate::new(32_000 + LONGEST_REPORT, Duration::from_millis(1));
const ALL_REPORT_BYTES: Rate = Rate::new(200_000 + LONGEST_REPORT, Duration::from_micros(40));
/// A report is paid for after it is written, so this much must be left before it is begun.
const LONGEST_REPORT: u32 = 20_000;
const LOGGED_REFUSALS: Rate = Rate::new(100, Duration::from_millis(500));

/// So many at once, and then one after each interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    burst: NonZeroU32,
    interval: Duration,
}

impl Rate {
    pub(crate) const fn new(burst: u32, interval: Duration) -> Self {
        assert!(!interval.is_zero());
        let burst = NonZeroU32::new(burst).expect("a rate allows something");
        Self { burst, interval }
    }

    fn quota(self) -> Quota {
        let quota = Quota::with_period(self.interval).expect("the interval is not zero");
        quota.allow_burst(self.burst)
    }
}

/// Shows the time that the core was last given, so that limits also hold in virtual time.
#[derive(Debug)]
struct CoreClock(Cell<Instant>);

impl Clock for CoreClock {
    type Instant = Instant;

    fn now(&self) -> Instant {
        self.0.get()
    }
}

type Limiter<K, S> = RateLimiter<K, S, CoreClock, StateInformationMiddleware>;

#[derive(Debug)]
pub(crate) struct Allowance(Limiter<NotKeyed, InMemoryState>);

impl Allowance {
    pub(crate) fn new(now: Instant, rate: Rate) -> Self {
        let clock = CoreClock(now.into());
        Self(Limiter::new(rate.quota(), InMemoryState::default(), clock))
    }

    /// Spends one, if any is left.
    pub(crate) fn take(&mut self, now: Instant) -> bool {
        self.spend(now, NonZeroU32::MIN).is_some()
    }

    /// Gives what is left afterwards, or `None` if there was too little.
    fn spend(&mut self, now: Instant, amount: NonZeroU32) -> Option<u32> {
        self.0.clock().0.set(now);
        let state = self.0.check_n(amount).ok()?.ok()?;
        Some(state.remaining_burst_capacity())
    }
}

/// Addresses are dealt into 65,536 allowances by a secret hash. So forged addresses, however many,
/// take bounded memory, and they spread too thinly to use up anyone else's allowance.
#[derive(Debug)]
struct PerAddress {
    limiter: Limiter<u16, HashMapStateStore<u16>>,
    salt: Salt,
}

impl PerAddress {
    fn new(now: Instant, rate: Rate, salt: Salt) -> Self {
        let clock = CoreClock(now.into());
        let limiter = Limiter::new(rate.quota(), HashMapStateStore::default(), clock);
        Self { limiter, salt }
    }

    fn take(&mut self, now: Instant, machine: Machine) -> bool {
        self.spend(now, machine, NonZeroU32::MIN).is_some()
    }

    fn spend(&mut self, now: Instant, machine: Machine, amount: NonZeroU32) -> Option<u32> {
        self.spend_for(now, machine.household(), amount)
    }

    fn spend_for(&mut self, now: Instant, whom: impl Hash, amount: NonZeroU32) -> Option<u32> {
        let key = self.salt.digest(whom) as u16;
        self.limiter.clock().0.set(now);
        let state = self.limiter.check_key_n(&key, amount).ok()?.ok()?;
        Some(state.remaining_burst_capacity())
    }
}

/// Each `may_` spends from the allowance that it asks about.
#[derive(Debug)]
pub(crate) struct Limits {
    requests: PerAddress,
    logins: PerAddress,
    all_logins: Allowance,
    spectators: PerAddress,
    all_spectators: Allowance,
    guesses: PerAddress,
    gate_points: PerAddress,
    all_claims: Allowance,
    rated_duels: PerAddress,
    report_bytes: PerAddress,
    all_report_bytes: Allowance,
    logged_refusals: Allowance,
    /// How many datagrams have gone unanswered.
    pub(crate) ignored: u64,
    pub(crate) refusals: u64,
}

impl Limits {
    pub(crate) fn new(now: Instant, salt: Salt) -> Self {
        Self {
            requests: PerAddress::new(now, REQUESTS, salt),
            logins: PerAddress::new(now, LOGINS, salt),
            all_logins: Allowance::new(now, ALL_LOGINS),
            spectators: PerAddress::new(now, SPECTATORS, salt),
            all_spectators: Allowance::new(now, ALL_LOGINS),
            guesses: PerAddress::new(now, GUESSES, salt),
            gate_points: PerAddress::new(now, GATE_POINTS, salt),
            all_claims: Allowance::new(now, ALL_CLAIMS),
            rated_duels: PerAddress::new(now, RATED_DUELS, salt),
            report_bytes: PerAddress::new(now, REPORT_BYTES, salt),
            all_report_bytes: Allowance::new(now, ALL_REPORT_BYTES),
            logged_refusals: Allowance::new(now, LOGGED_REFUSALS),
            ignored: 0,
            refusals: 0,
        }
    }

    pub(crate) fn may_ask(&mut self, now: Instant, machine: Machine) -> bool {
        let may = machine.is_local || self.requests.take(now, machine);
        self.ignored += u64::from(!may);
        may
    }

    /// Every arrival is news for everyone, so they must not come faster than everyone can hear.
    /// Ask only for an address that has been proven, since all addresses share a part of this.
    pub(crate) fn may_log_in(&mut self, now: Instant, machine: Machine) -> bool {
        machine.is_local || self.logins.take(now, machine) && self.all_logins.take(now)
    }

    /// Spectators have allowances of their own, so that they use up none of the pilots'.
    pub(crate) fn may_watch(&mut self, now: Instant, machine: Machine) -> bool {
        machine.is_local || self.spectators.take(now, machine) && self.all_spectators.take(now)
    }

    pub(crate) fn may_guess(&mut self, now: Instant, machine: Machine) -> bool {
        self.guesses.take(now, machine)
    }

    /// To begin proving the password to join. Ask only for an address that has been proven.
    pub(crate) fn may_claim(&mut self, now: Instant, machine: Machine) -> bool {
        self.gate_points.spend(now, machine, CLAIM).is_some() && self.all_claims.take(now)
    }

    /// Follow a wrong one with [`charge_wrong_proof`](Self::charge_wrong_proof).
    pub(crate) fn may_prove(&mut self, now: Instant, machine: Machine) -> bool {
        self.gate_points.spend(now, machine, NonZeroU32::MIN) >= Some(WRONG_PROOF.get())
    }

    pub(crate) fn charge_wrong_proof(&mut self, now: Instant, machine: Machine) {
        self.gate_points.spend(now, machine, WRONG_PROOF);
    }

    pub(crate) fn may_rate(&mut self, now: Instant, duellists: [Machine; 2]) -> bool {
        let mut pair = duellists.map(Machine::household);
        pair.sort();
        (self.rated_duels.spend_for(now, pair, NonZeroU32::MIN)).is_some()
    }

    /// Follow it with [`charge_report`](Self::charge_report).
    pub(crate) fn may_have_report(&mut self, now: Instant, machine: Machine) -> bool {
        let (byte, enough) = (NonZeroU32::MIN, Some(LONGEST_REPORT));
        let may = machine.is_local
            || self.report_bytes.spend(now, machine, byte) >= enough
                && self.all_report_bytes.spend(now, byte) >= enough;
        self.ignored += u64::from(!may);
        may
    }

    pub(crate) fn charge_report(&mut self, now: Instant, machine: Machine, bytes: usize) {
        let bytes = NonZeroU32::new(bytes.min(LONGEST_REPORT as usize) as u32);
        if let Some(bytes) = bytes.filter(|_| !machine.is_local) {
            self.report_bytes.spend(now, machine, bytes);
            self.all_report_bytes.spend(now, bytes);
        }
    }

    pub(crate) fn log_refusal(&mut self, now: Instant, machine: Machine, name: &str, reason: &str) {
        self.refusals += 1;
        if self.logged_refusals.take(now) {
            tracing::info!(name, address = %machine.ip, reason, "refused");
        }
    }

    /// Lets go of the addresses that have their whole allowance again.
    pub(crate) fn forget(&mut self, now: Instant) {
        let (requests, logins) = (&self.requests, &self.logins);
        for table in [
            requests,
            logins,
            &self.spectators,
            &self.guesses,
            &self.gate_points,
            &self.rated_duels,
            &self.report_bytes,
        ] {
            table.limiter.clock().0.set(now);
            table.limiter.retain_recent();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[test]
    fn countless_addresses_are_all_served_in_bounded_memory_and_give_it_back() {
        let now = Instant::now();
        let mut limits = Limits::new(now, Salt(1));
        let from = |number| Machine {
            ip: Ipv4Addr::from_bits(number).into(),
            is_local: false,
        };
        assert!((0..100_000).all(|number| limits.may_ask(now, from(number))));
        assert!(limits.requests.limiter.len() <= 1 << 16);
        limits.forget(now + Duration::from_secs(1));
        assert!(limits.requests.limiter.is_empty());
    }
}
