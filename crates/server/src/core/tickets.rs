//! Logins that have not yet proven their address.
//!
//! A datagram's source can be forged, so a ticket holds no base, name or allowance. It only
//! remembers who has asked to enter, until they echo a secret number that was sent to their address.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use crate::guest::Guest;

/// One more pushes out the oldest. So a login gets through a flood if each of its steps takes less
/// time than this many forged ones do.
const MAX_TICKETS: usize = 1 << 16;
/// How long a ticket waits for the client's next step.
const LIFE: Duration = Duration::from_secs(15);
/// An original client does not repeat a lost echo unless the challenge comes again.
const REPEATS: u8 = 5;
const REPEAT_PACE: Duration = Duration::from_secs(2);

/// Stands for a guest's address, nick and user name, which is all that VERIFY can be known by.
pub(super) type Name = u64;

/// The number that was sent to the address that VERIFY came from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Challenge {
    pub(super) address: SocketAddr,
    pub(super) stamp: u32,
    /// The echo came while the game was full, and the client was told to ask again for the queue.
    pub(super) is_met: bool,
}

#[derive(Debug)]
pub(super) struct Ticket {
    pub(super) guest: Guest,
    pub(super) challenge: Option<Challenge>,
    name: Name,
    expires: Instant,
}

#[derive(Debug, Default)]
pub(super) struct Tickets {
    /// By a serial number, so the oldest is first.
    all: BTreeMap<u64, Ticket>,
    serial: u64,
    by_name: BTreeMap<Name, u64>,
    by_address: BTreeMap<SocketAddr, Name>,
    /// When to repeat the challenge to an address, and how many more times. The earliest is first.
    repeats: VecDeque<(Instant, SocketAddr, u8)>,
}

impl Tickets {
    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub(super) fn named(&self, name: Name) -> Option<&Ticket> {
        self.all.get(self.by_name.get(&name)?)
    }

    pub(super) fn challenged_at(&self, address: SocketAddr) -> Option<(Name, Challenge)> {
        let name = *self.by_address.get(&address)?;
        Some((name, self.named(name)?.challenge?))
    }

    /// Takes the place of any ticket of that name, and starts its life afresh.
    pub(super) fn put(
        &mut self,
        now: Instant,
        name: Name,
        guest: Guest,
        challenge: Option<Challenge>,
    ) {
        self.take(name);
        if self.all.len() >= MAX_TICKETS {
            self.drop_oldest();
        }
        self.serial += 1;
        self.by_name.insert(name, self.serial);
        (self.by_address).extend(challenge.map(|challenge| (challenge.address, name)));
        let ticket = Ticket {
            guest,
            challenge,
            name,
            expires: now + LIFE,
        };
        self.all.insert(self.serial, ticket);
    }

    pub(super) fn take(&mut self, name: Name) -> Option<Ticket> {
        let ticket = self.all.remove(&self.by_name.remove(&name)?)?;
        if let Some(Challenge { address, .. }) = ticket.challenge
            && self.by_address.get(&address) == Some(&name)
        {
            self.by_address.remove(&address);
        }
        Some(ticket)
    }

    fn drop_oldest(&mut self) {
        if let Some(oldest) = self.all.values().next() {
            self.take(oldest.name);
        }
    }

    pub(super) fn expire(&mut self, now: Instant) {
        while (self.all.values().next()).is_some_and(|oldest| oldest.expires <= now) {
            self.drop_oldest();
        }
    }

    pub(super) fn plan_repeats(&mut self, now: Instant, address: SocketAddr) {
        if self.repeats.len() >= MAX_TICKETS {
            self.repeats.pop_front();
        }
        (self.repeats).push_back((now + REPEAT_PACE, address, REPEATS));
    }

    /// The next ticket whose challenge is due to be sent again.
    pub(super) fn poll_repeat(&mut self, now: Instant) -> Option<Name> {
        while let Some((_, address, left)) = self.repeats.pop_front_if(|(due, ..)| *due <= now) {
            let Some((name, _)) = self.challenged_at(address).filter(|(_, it)| !it.is_met) else {
                continue;
            };
            if left > 1 {
                (self.repeats).push_back((now + REPEAT_PACE, address, left - 1));
            }
            return Some(name);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use xpilot_wire::contact::Application;
    use xpilot_wire::{Dialect, Version};

    use super::*;
    use crate::origin::Origins;

    #[test]
    fn countless_logins_take_bounded_memory_and_give_it_back() {
        let (now, mut tickets) = (Instant::now(), Tickets::default());
        let application = Application {
            nick: "Ghost".into(),
            display: String::new(),
            host: "far".into(),
            team: None,
            introduction: None,
        };
        let origin = Origins::default().of(([192, 0, 2, 9], 1).into());
        let dialect = Dialect::new(Version::NEWEST, None);
        let guest = Guest::new(origin, dialect, "old", &application);
        for number in 0..70_000 {
            let address = (Ipv4Addr::from_bits(number), 1).into();
            let challenge = Challenge {
                address,
                stamp: 1,
                is_met: false,
            };
            tickets.put(now, number.into(), guest.clone(), Some(challenge));
            tickets.plan_repeats(now, address);
        }
        let sizes = |it: &Tickets| {
            let indexes = [it.by_name.len(), it.by_address.len()];
            [[it.all.len(), it.repeats.len()], indexes].concat()
        };
        assert_eq!(sizes(&tickets), [MAX_TICKETS; 4]);
        assert!(tickets.named(0).is_none() && tickets.named(69_999).is_some());
        tickets.expire(now + LIFE);
        assert_eq!(tickets.poll_repeat(now + LIFE), None);
        assert_eq!(sizes(&tickets), [0; 4]);
    }
}
