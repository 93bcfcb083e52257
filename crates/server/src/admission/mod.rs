//! The way from a request to enter to a connection.
//!
//! 1. The client asks to enter, and is admitted if there is a seat for it. Its login is noted.
//! 2. It sends VERIFY, from a new port if it is an original, and is sent a secret number.
//! 3. It echoes the number, which proves its address. Only then does it take a name and a base.

mod absentees;
mod door;
mod gate;
mod logins;
mod queue;
mod rejoiners;
mod seats;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use xpilot_formats::Map;
use xpilot_wire::contact::{Answer, Refusal};

pub(crate) use self::door::{Door, Lock};
pub(crate) use self::gate::Gate;
use self::logins::{Challenge, Key, Logins};
use self::queue::Queue;
pub(crate) use self::seats::{Refused, Seats};
use crate::guest::Guest;
use crate::limits::Limits;
use crate::listeners::Listeners;
use crate::machine::Machine;
use crate::outbox::{GOODBYES, Outbox};
use crate::salt::Salt;

const TOO_MANY_LOGINS: &str = "too many logins have come at once; try again in a minute";
const OTHER_MAP: &str = "the map has changed; please join again";
/// After a change of map, for how long those who return by themselves have the bases to themselves.
const HEAD_START: Duration = Duration::from_secs(3);

/// What a datagram from an address with no connection has led to.
pub(crate) enum Progress {
    /// Any connection that the address had is over.
    Challenged,
    Entered(Box<Entry>),
}

/// A guest who has proven their address, and gets a connection.
pub(crate) struct Entry {
    pub(crate) guest: Guest,
    /// The number that they proved it with.
    pub(crate) stamp: u32,
    /// Who must leave for them, and why.
    pub(crate) displaced: Option<(SocketAddr, &'static str)>,
}

pub(crate) struct Admission {
    pub(crate) door: Door,
    pub(crate) logins: Logins,
    /// Where clients are told to play.
    pub(crate) port: u16,
}

impl Admission {
    pub(crate) fn new(now: Instant, port: u16, salt: Salt) -> Self {
        let door = Door {
            lock: Lock::Open,
            queue: Queue::new(now),
            absentees: Default::default(),
            rejoiners: Default::default(),
            salt,
        };
        let logins = Logins::new(salt);
        Self { door, logins, port }
    }

    /// All who wait, or are on their way in, must ask again.
    pub(crate) fn forget_newcomers(&mut self, now: Instant) {
        (self.logins, self.door.queue) = (Logins::new(self.door.salt), Queue::new(now));
    }

    /// Whether a request to enter is to go unanswered. It may be the very one that began the
    /// connection at its address, and to admit it would end that connection.
    pub(crate) fn is_stale(
        &self,
        seats: Seats<'_>,
        from: SocketAddr,
        guest: &Guest,
        is_resuming: bool,
    ) -> bool {
        if guest.watches() {
            let mut known =
                (seats.spectators.at(from).into_iter()).chain(seats.peers.by_address.get(&from));
            return known.any(|peer| is_resuming || peer.has_just_spoken(seats.now));
        }
        let is_late_copy = seats.peers.by_address.get(&from).is_some_and(|peer| {
            guest.has_token() && guest.succeeds(&peer.guest) && peer.has_just_spoken(seats.now)
        });
        is_late_copy || is_resuming && !self.door.may_resume(seats, from, guest)
    }

    /// Answers a request to enter.
    pub(crate) fn consider(
        &mut self,
        seats: Seats<'_>,
        from: SocketAddr,
        mut guest: Guest,
        takes_a_queue: bool,
    ) -> Result<Answer, Refused> {
        if guest.watches() {
            self.door.check(seats, from, &guest)?;
            return Ok(self.admit(seats.now, from, guest));
        }
        let place_in_queue = self.door.queue.refresh(seats.now, from, &mut guest);
        self.door.recognise(seats, from, &mut guest);
        let is_proven = self.logins.is_proven(from, &guest) || seats.spectators.at(from).is_some();
        match (self.door.check(seats, from, &guest), place_in_queue) {
            (Ok(_), _) => Ok(self.admit(seats.now, from, guest)),
            (Err(rejection @ (Refusal::NAME_IN_USE, _)), _) => Err(rejection),
            (Err(_), Some(place)) => Ok(Answer::Queued(place)),
            // Our client can be told to start again, so it proves its address before it waits.
            (Err((Refusal::GAME_FULL, _)), None) if guest.can_rejoin() && !is_proven => {
                Ok(self.admit(seats.now, from, guest))
            }
            (Err((Refusal::GAME_FULL, _)), None) if takes_a_queue => {
                (self.door.queue.add(seats.now, from, guest, is_proven)).map(Answer::Queued)
            }
            (Err(rejection), None) => Err(rejection),
        }
    }

    fn admit(&mut self, now: Instant, from: SocketAddr, guest: Guest) -> Answer {
        self.logins.begin(now, from, guest);
        Answer::Admitted { port: self.port }
    }

    /// A datagram that is no contact request, and belongs to no connection.
    pub(crate) fn hear(
        &mut self,
        seats: Seats<'_>,
        (from, machine): (SocketAddr, Machine),
        datagram: &[u8],
        limits: &mut Limits,
        outbox: &mut Outbox,
    ) -> Option<Progress> {
        let claimed = self.logins.claimed_by(from, machine, datagram);
        let challenged = self.logins.challenged_at(from);
        let is_expected = claimed.is_some() || challenged.is_some();
        // This also limits guesses at the secret number, of which a datagram makes only one.
        if !is_expected && self.door.rejoiners.is_empty() || !limits.may_ask(seats.now, machine) {
            return None;
        }
        if let Some(key) = claimed {
            (self.logins).challenge(seats.now, from, key, seats.game.setup.fps, outbox);
            return Some(Progress::Challenged);
        }
        let Some((key, challenge)) = challenged else {
            // A client that still sends game packets has missed the news.
            (self.door.rejoiners).tell_map_change(from, &seats.game.setup.map, outbox);
            return None;
        };
        let key = challenge.is_echoed_by(datagram).then_some(key)?;
        let entry = self.take_proof(seats, key, challenge, limits, outbox)?;
        Some(Progress::Entered(Box::new(entry)))
    }

    /// The door is checked again, since the login has held nothing.
    fn take_proof(
        &mut self,
        seats: Seats<'_>,
        key: Key,
        mut challenge: Challenge,
        limits: &mut Limits,
        outbox: &mut Outbox,
    ) -> Option<Entry> {
        let (now, Challenge { address, stamp, .. }) = (seats.now, challenge);
        let mut guest = self.logins.take(key)?.guest;
        self.door.recognise(seats, address, &mut guest);
        let verdict = match challenge.is_met {
            true => Err(seats::FULL),
            false if !seats.game.suits(guest.dialect) => seats::reject(Refusal::VERSION, OTHER_MAP),
            false => self.door.check(seats, address, &guest),
        };
        let why = match verdict {
            Ok(_)
                if guest.watches()
                    && (seats.spectators.is_returning(address)
                        || limits.may_watch(now, guest.machine)) =>
            {
                return Some(Entry {
                    guest,
                    stamp,
                    displaced: None,
                });
            }
            Ok(seat)
                if !guest.watches() && (guest.is_back || limits.may_log_in(now, guest.machine)) =>
            {
                guest.join_team(seat.team);
                self.door.queue.note_entry(address, &guest);
                self.door.rejoiners.note_return(address, &mut guest);
                let displaced = match (seats.predecessor(&guest), seat.pauser) {
                    (Some((old, _)), _) => Some((old, "you have joined from somewhere else")),
                    (_, it) => it.zip(Some("you were paused while others waited for a base")),
                };
                return Some(Entry {
                    guest,
                    stamp,
                    displaced,
                });
            }
            Ok(_) => TOO_MANY_LOGINS.to_owned(),
            // Its next request is queued, or is refused in the usual way.
            Err(_) if guest.can_rejoin() => {
                challenge.is_met = true;
                self.logins.put(now, key, guest, Some(challenge));
                outbox.send(address, |out| xpilot_wire::write_rejoin(out, stamp));
                return None;
            }
            Err((refusal, detail)) => detail.unwrap_or_else(|| refusal.to_string()),
        };
        limits.log_refusal(now, guest.machine, &guest.identity.nick, &why);
        outbox.say_goodbye(address, &why, guest.dialect);
        None
    }

    pub(crate) fn tend(&mut self, seats: Seats<'_>, outbox: &mut Outbox) {
        let (now, door) = (seats.now, &mut self.door);
        self.logins.tend(now, seats.game.setup.fps, outbox);
        door.rejoiners.forget(now);
        door.absentees.forget(now);
        for (address, guest) in door.queue.tend(now, door.lock.could_enter(seats)) {
            let version = guest.dialect.version();
            outbox.answer(address, version, self.admit(now, address, guest));
        }
        self.door.queue.remind(now, outbox);
    }

    /// Ends every connection, and asks its pilot to come back on the new map.
    pub(crate) fn change_map(
        &mut self,
        now: Instant,
        map: &Map,
        listeners: &mut Listeners,
        out: &mut Outbox,
    ) {
        let door = &mut self.door;
        door.absentees = Default::default();
        door.queue.held_until = now + HEAD_START;
        door.rejoiners.changes += 1;
        listeners.spectators.change_map(door.rejoiners.changes, out);
        for (address, peer) in std::mem::take(&mut listeners.peers).by_address {
            door.rejoiners.add(now, address, peer.guest);
            (0..GOODBYES).for_each(|_| door.rejoiners.tell_map_change(address, map, out));
        }
    }
}
