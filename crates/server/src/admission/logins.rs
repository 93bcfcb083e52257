//! Logins that have not yet proven their address.
//!
//! A datagram's source can be forged, so such a login holds no base, name or allowance. It only
//! remembers who has asked to enter, until they echo a secret number that was sent to their address.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use xpilot_wire::{ClientPacket, Dialect, LoginStep, StreamPacket, StreamSender, Version, names};

use crate::guest::Guest;
use crate::machine::Machine;
use crate::outbox::Outbox;
use crate::salt::Salt;

/// One more pushes out the oldest. So a login gets through a flood if each of its steps takes less
/// time than this many forged ones do.
const MAX_LOGINS: usize = 1 << 16;
/// How long a login waits for the client's next step.
const LIFE: Duration = Duration::from_secs(15);
/// An original client does not repeat a lost echo unless the challenge comes again.
const REPEATS: u8 = 5;
const REPEAT_INTERVAL: Duration = Duration::from_secs(2);
/// Otherwise each login of a flood would cost the server several datagrams more than its sender.
const MAX_REPEATS_AT_ONCE: usize = 32;

/// Stands for a guest's address, nick and user name, which is all that VERIFY can be known by.
pub(crate) type Key = u64;

/// The number that was sent to the address that VERIFY came from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Challenge {
    pub(super) address: SocketAddr,
    pub(super) stamp: u32,
    /// The echo came while the game was full, and the client was told to ask again for the queue.
    pub(super) is_met: bool,
}

impl Challenge {
    pub(super) fn is_echoed_by(self, datagram: &[u8]) -> bool {
        matches!(first_packet(datagram), Some(ClientPacket::Ack { stamp, .. }) if stamp == self.stamp)
    }

    /// It is the first segment of the connection that the guest will have.
    fn send(self, dialect: Dialect, fps: u16, outbox: &mut Outbox) {
        let mut stream = StreamSender::new(dialect, fps);
        let (step, accepted) = (LoginStep::Verify, true);
        stream.queue(&StreamPacket::Reply { step, accepted });
        stream.queue(&StreamPacket::Magic(0));
        if let Some(segment) = stream.poll_segment(self.stamp) {
            outbox.send(self.address, |out| segment.write(out));
        }
    }
}

/// VERIFY and the acknowledgement are the same in every dialect.
fn first_packet(mut datagram: &[u8]) -> Option<ClientPacket> {
    ClientPacket::read(&mut datagram, Dialect::new(Version::NEWEST, None)).ok()
}

#[derive(Debug)]
pub(super) struct PendingLogin {
    pub(super) guest: Guest,
    challenge: Option<Challenge>,
    key: Key,
    expires: Instant,
}

#[derive(Debug, Default)]
pub(crate) struct Logins {
    salt: Salt,
    /// By a serial number, so the oldest is first.
    all: BTreeMap<u64, PendingLogin>,
    serial: u64,
    by_key: BTreeMap<Key, u64>,
    by_address: BTreeMap<SocketAddr, Key>,
    /// When to repeat the challenge to an address, and how many more times. The earliest is first.
    repeats: VecDeque<(Instant, SocketAddr, u8)>,
}

impl Logins {
    pub(super) fn new(salt: Salt) -> Self {
        Self {
            salt,
            ..Self::default()
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Our client keeps its port, which tells it from a namesake on the same machine.
    fn key_of(&self, from: SocketAddr, guest: &Guest) -> Key {
        let (ip, port) = (
            guest.machine.ip,
            guest.dialect.extensions().map(|_| from.port()),
        );
        (self.salt).digest((ip, &guest.sent_nick, &guest.identity.user, port))
    }

    pub(super) fn is_proven(&self, from: SocketAddr, guest: &Guest) -> bool {
        let login = self.get(self.key_of(from, guest));
        login.is_some_and(|it| it.challenge.is_some_and(|it| it.is_met))
    }

    pub(super) fn begin(&mut self, now: Instant, from: SocketAddr, guest: Guest) {
        let key = self.key_of(from, &guest);
        // A late copy of the request must not undo a challenge that is on its way.
        let challenge = self.get(key).and_then(|it| it.challenge);
        self.put(now, key, guest, challenge.filter(|it| !it.is_met));
    }

    /// The login that a datagram is the VERIFY for.
    pub(crate) fn claimed_by(&self, from: SocketAddr, by: Machine, datagram: &[u8]) -> Option<Key> {
        let packet = (!self.is_empty()).then(|| first_packet(datagram))??;
        let ClientPacket::Verify { user, nick, .. } = packet else {
            return None;
        };
        let user = names::user(&user);
        let keys = [Some(from.port()), None].map(|it| self.salt.digest((by.ip, &nick, &user, it)));
        (keys.into_iter()).find(|&key| self.get(key).is_some_and(|it| it.guest.machine == by))
    }

    pub(super) fn challenge(
        &mut self,
        now: Instant,
        address: SocketAddr,
        key: Key,
        fps: u16,
        outbox: &mut Outbox,
    ) {
        let Some(login) = self.take(key) else { return };
        let open = (login.challenge).filter(|it| it.address == address && !it.is_met);
        if open.is_none() && login.guest.dialect.extensions().is_none() {
            self.plan_repeats(now, address);
        }
        let challenge = open.unwrap_or_else(|| Challenge {
            address,
            // It has 30 bits, so that it stays positive in the originals' fields while it counts on.
            stamp: (self.salt.digest((address, self.serial)) >> 34) as u32,
            is_met: false,
        });
        challenge.send(login.guest.dialect, fps, outbox);
        self.put(now, key, login.guest, Some(challenge));
    }

    pub(super) fn tend(&mut self, now: Instant, fps: u16, outbox: &mut Outbox) {
        self.expire(now);
        let due: Vec<_> = std::iter::from_fn(|| self.poll_repeat(now)).collect();
        for login in due
            .iter()
            .take(MAX_REPEATS_AT_ONCE)
            .flat_map(|&key| self.get(key))
        {
            (login.challenge).inspect(|it| it.send(login.guest.dialect, fps, outbox));
        }
    }

    fn get(&self, key: Key) -> Option<&PendingLogin> {
        self.all.get(self.by_key.get(&key)?)
    }

    pub(super) fn challenged_at(&self, address: SocketAddr) -> Option<(Key, Challenge)> {
        let key = *self.by_address.get(&address)?;
        Some((key, self.get(key)?.challenge?))
    }

    /// Takes the place of any login of that key, and starts its life afresh.
    pub(super) fn put(
        &mut self,
        now: Instant,
        key: Key,
        guest: Guest,
        challenge: Option<Challenge>,
    ) {
        self.take(key);
        if self.all.len() >= MAX_LOGINS {
            self.drop_oldest();
        }
        self.serial += 1;
        self.by_key.insert(key, self.serial);
        (self.by_address).extend(challenge.map(|challenge| (challenge.address, key)));
        let login = PendingLogin {
            guest,
            challenge,
            key,
            expires: now + LIFE,
        };
        self.all.insert(self.serial, login);
    }

    pub(super) fn take(&mut self, key: Key) -> Option<PendingLogin> {
        let login = self.all.remove(&self.by_key.remove(&key)?)?;
        if let Some(Challenge { address, .. }) = login.challenge
            && self.by_address.get(&address) == Some(&key)
        {
            self.by_address.remove(&address);
        }
        Some(login)
    }

    fn drop_oldest(&mut self) {
        if let Some(oldest) = self.all.values().next() {
            self.take(oldest.key);
        }
    }

    fn expire(&mut self, now: Instant) {
        while (self.all.values().next()).is_some_and(|oldest| oldest.expires <= now) {
            self.drop_oldest();
        }
    }

    fn plan_repeats(&mut self, now: Instant, address: SocketAddr) {
        if self.repeats.len() >= MAX_LOGINS {
            self.repeats.pop_front();
        }
        (self.repeats).push_back((now + REPEAT_INTERVAL, address, REPEATS));
    }

    /// The next login whose challenge is due to be sent again.
    fn poll_repeat(&mut self, now: Instant) -> Option<Key> {
        while let Some((_, address, left)) = self.repeats.pop_front_if(|(due, ..)| *due <= now) {
            let Some((key, _)) = self.challenged_at(address).filter(|(_, it)| !it.is_met) else {
                continue;
            };
            if left > 1 {
                (self.repeats).push_back((now + REPEAT_INTERVAL, address, left - 1));
            }
            return Some(key);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use xpilot_wire::contact::Application;

    use super::*;
    use crate::machine::Machines;

    #[test]
    fn countless_logins_take_bounded_memory_and_give_it_back() {
        let (now, mut logins) = (Instant::now(), Logins::default());
        let application = Application {
            nick: "Ghost".into(),
            display: String::new(),
            host: "far".into(),
            team: None,
            introduction: None,
        };
        let machine = Machines::default().of(([192, 0, 2, 9], 1).into());
        let dialect = Dialect::new(Version::NEWEST, None);
        let guest = Guest::new(machine, dialect, "old", &application);
        for number in 0..70_000 {
            let address = (Ipv4Addr::from_bits(number), 1).into();
            let challenge = Challenge {
                address,
                stamp: 1,
                is_met: false,
            };
            logins.put(now, number.into(), guest.clone(), Some(challenge));
            logins.plan_repeats(now, address);
        }
        let sizes = |it: &Logins| {
            let indexes = [it.by_key.len(), it.by_address.len()];
            [[it.all.len(), it.repeats.len()], indexes].concat()
        };
        assert_eq!(sizes(&logins), [MAX_LOGINS; 4]);
        assert!(logins.get(0).is_none() && logins.get(69_999).is_some());
        logins.expire(now + LIFE);
        assert_eq!(logins.poll_repeat(now + LIFE), None);
        assert_eq!(sizes(&logins), [0; 4]);
    }
}
