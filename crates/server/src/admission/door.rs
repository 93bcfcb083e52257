//! Who may come in, and under which name.

use std::net::SocketAddr;

use xpilot_wire::contact::Refusal;
use xpilot_wire::names::{self, Likeness};

use super::absentees::Absentees;
use super::queue::Queue;
use super::rejoiners::Rejoiners;
use super::seats::{FULL, Refused, Seat, Seats, reject};
use crate::guest::Guest;
use crate::listeners::Listeners;
use crate::peers::Peers;
use crate::salt::Salt;
use crate::spectators::NO_VIEWING;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lock {
    Open,
    ByOwner,
    /// It ends with the last pilot, since no operator could get in to open it.
    ByOperator,
}

impl Lock {
    fn lets_in(self, guest: &Guest) -> bool {
        self == Self::Open || guest.had_a_seat()
    }

    /// Tells whether a seat is free for a guest who waits. One who insists on a full team does not
    /// hold up the others.
    pub(super) fn could_enter(self, seats: Seats<'_>) -> impl Fn(&Guest) -> bool + Copy {
        move |guest| self.lets_in(guest) && seats.seat_for(guest).is_ok()
    }
}

/// The lock, and all outside the game who have a claim to a name or a seat in it.
pub(crate) struct Door {
    pub(crate) lock: Lock,
    pub(crate) queue: Queue,
    pub(crate) absentees: Absentees,
    pub(crate) rejoiners: Rejoiners,
    pub(super) salt: Salt,
}

impl Door {
    pub(crate) fn set_lock(&mut self, lock: Lock, by: &str, listeners: &mut Listeners) {
        self.lock = lock;
        let prefix = if lock == Lock::Open { "un" } else { "" };
        listeners.proclaim(&format!("The game was {prefix}locked by {by}."));
    }

    /// Whether a guest could come in now. Only those who have proven their address count against it.
    pub(super) fn check(
        &self,
        seats: Seats<'_>,
        from: SocketAddr,
        guest: &Guest,
    ) -> Result<Seat, Refused> {
        if guest.watches() {
            let (team, pauser) = (None, None);
            return self
                .check_spectator(seats, from, guest)
                .map(|()| Seat { team, pauser });
        }
        let predecessor = seats.predecessor(guest).map(|(_, old)| &old.guest);
        let is_predecessor = |other| predecessor.is_some_and(|old| std::ptr::eq(old, other));
        let mut holders = self.name_holders(seats.peers, from, guest);
        if holders.any(|other| other.is_namesake_of(guest) && !is_predecessor(other)) {
            return Err((Refusal::NAME_IN_USE, None));
        }
        if let Some(old) = predecessor {
            let (team, pauser) = (old.identity.team, None);
            return Ok(Seat { team, pauser });
        }
        if !self.lock.lets_in(guest) {
            return reject(Refusal::LOCKED, "the game is locked");
        }
        let others = (seats.peers.guests()).chain(self.queue.proven_besides(from, guest));
        let is_neighbour = |it: &&Guest| it.machine.household() == guest.machine.household();
        let limit = usize::try_from(seats.game.host.max_clients_per_ip).unwrap_or(0);
        if limit > 0 && !guest.is_back && others.filter(is_neighbour).count() >= limit {
            let why = format!("it takes no more than {limit} from one address (maxClientsPerIP)");
            return reject(Refusal::LOCKED, why);
        }
        let (seat, could_enter) = (seats.seat_for(guest)?, self.lock.could_enter(seats));
        match guest.had_a_seat() || self.queue.has_turn(seats.now, from, guest, could_enter) {
            true => Ok(seat),
            false => Err(FULL),
        }
    }

    /// Why nobody more may watch, if that is so. `from` is the one who asks.
    pub(crate) fn objection_to_watching(
        &self,
        seats: Seats<'_>,
        from: Option<SocketAddr>,
    ) -> Option<&'static str> {
        let others = seats
            .spectators
            .guests()
            .filter(|&(it, _)| Some(it) != from);
        let is_known = |it| seats.spectators.is_returning(it) || seats.spectators.at(it).is_some();
        if !seats.game.world.rules().allow_viewing {
            Some(NO_VIEWING)
        } else if self.lock != Lock::Open && !from.is_some_and(is_known) {
            Some("the game is locked, so it takes no spectators")
        } else if others.count() >= usize::try_from(seats.game.host.max_spectators).unwrap_or(0) {
            Some("it has no room for another spectator (maxSpectators)")
        } else {
            None
        }
    }

    /// Spectators are counted apart from pilots, so that they keep none out.
    fn check_spectator(
        &self,
        seats: Seats<'_>,
        from: SocketAddr,
        guest: &Guest,
    ) -> Result<(), Refused> {
        if let Some(why) = self.objection_to_watching(seats, Some(from)) {
            return reject(Refusal::LOCKED, why);
        }
        let others = seats.spectators.guests().filter(|&(it, _)| it != from);
        let neighbours =
            others.filter(|(_, it)| it.machine.household() == guest.machine.household());
        if 2 * neighbours.count() >= usize::try_from(seats.game.host.max_spectators).unwrap_or(0) {
            return reject(
                Refusal::LOCKED,
                "half of its places for spectators are taken from your address",
            );
        }
        Ok(())
    }

    /// All whose names are kept from the guest at `from`, who may be among them. Robots are not,
    /// since they give their names up.
    pub(crate) fn name_holders<'a>(
        &'a self,
        peers: &'a Peers,
        from: SocketAddr,
        guest: &'a Guest,
    ) -> impl Iterator<Item = &'a Guest> {
        (peers.guests())
            .chain(self.queue.proven_besides(from, guest))
            .chain(self.absentees.keeping_names_from(guest))
    }

    /// Whether a client that has lost touch needs a new connection, and still has a seat. One that
    /// missed being kicked out has none.
    pub(super) fn may_resume(&self, seats: Seats<'_>, from: SocketAddr, guest: &Guest) -> bool {
        match seats.predecessor(guest) {
            Some((address, _)) => address != from,
            None => (self.absentees.find(guest)).is_some_and(|(_, has_dropped)| has_dropped),
        }
    }

    /// Settles the nick that a guest will have, and whether they are coming back to a seat.
    pub(super) fn recognise(&self, seats: Seats<'_>, from: SocketAddr, guest: &mut Guest) {
        if guest.watches() {
            return;
        }
        let rejoiner = self.rejoiners.find(from, guest);
        guest.is_back |= rejoiner.is_some();
        let connected = seats.predecessor(guest).map(|(_, it)| (&it.guest, true));
        let earlier = connected.or(self.absentees.find(guest));
        guest.has_dropped = earlier.is_some_and(|(_, has_dropped)| has_dropped);
        if let Some((earlier, true)) = earlier {
            (guest.identity.team, guest.next_team) = (earlier.identity.team, earlier.next_team);
        }
        let is_free = |nick: &str, guest: &Guest| {
            let likeness = Likeness::of(nick);
            let mut holders = self.name_holders(seats.peers, from, guest);
            !holders.any(|it| it.answers_to(&likeness) && !guest.succeeds(it))
        };
        // An old client asks for the nick that it started with, whatever it has been called since.
        for earlier in rejoiner.into_iter().chain(earlier.map(|(it, _)| it)) {
            if guest.is_old() && is_free(&earlier.identity.nick, guest) {
                guest.rename(earlier.identity.nick.clone());
            }
        }
        // The same login gets the same call sign for as long as the server runs.
        let (ip, user) = (guest.machine.ip, &guest.identity.user);
        let sign = |tries: u32| names::call_sign(self.salt.digest((ip, user, tries)));
        if guest.shows_login()
            && let Some(nick) = (0..).map(sign).find(|nick| is_free(nick, guest))
        {
            guest.rename(nick);
        }
    }
}
