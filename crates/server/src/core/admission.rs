//! The way from a wish to play to a connection.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use xpilot_formats::map::Team;
use xpilot_wire::contact::{Answer, Refusal};
use xpilot_wire::{ClientPacket, Dialect, Version, names};

use super::Core;
use crate::guest::Guest;
use crate::origin::Origin;
use crate::peer::Peer;

/// How long a place is held for a client that has been let in.
const TICKET_LIFE: Duration = Duration::from_secs(15);
/// However often it asks again. The log then names it, for a host who wonders who holds the bases.
const LONGEST_TICKET_LIFE: Duration = Duration::from_secs(60);
/// From one address. Each holds a base, and takes no more than a forged datagram.
const MAX_PENDING_LOGINS: usize = 16;
const TOO_MANY_LOGINS: &str = "too many logins have come at once; try again in a minute";

/// A place that is held until its VERIFY arrives. The original clients send that from a new socket,
/// so the port cannot be known.
#[derive(Debug)]
pub(super) struct Ticket {
    pub(super) guest: Guest,
    issued: Instant,
    expires: Instant,
    pub(super) asker: SocketAddr,
    /// One who has waited in the queue will not soon ask again, so the news is repeated.
    pub(super) has_queued: bool,
}

impl Ticket {
    /// Our client keeps its port, which tells it from a namesake on the same machine.
    fn is_for(&self, guest: &Guest, from: SocketAddr) -> bool {
        self.guest.is_like(guest) && (from == self.asker || guest.dialect.extensions().is_none())
    }
}

/// A refusal, with the reason if its status does not give that.
pub(super) type Denial = (Refusal, Option<String>);

fn denial<T>(refusal: Refusal, why: impl Into<String>) -> Result<T, Denial> {
    Err((refusal, Some(why.into())))
}

impl Core {
    /// A datagram that is no contact request, from an address with no connection.
    pub(super) fn hear_player_to_be(
        &mut self,
        now: Instant,
        from: SocketAddr,
        origin: Origin,
        datagram: &[u8],
    ) {
        let Some(index) = self.ticket_claimed(origin, datagram) else {
            return self.repeat_map_change(now, from, origin);
        };
        // With no goodbye, since the newcomer would take it for its own.
        self.forget_peer(from, "a newcomer has its port");
        let guest = self.tickets.remove(index).guest;
        let stamp = self.secret_number((from, self.ticks));
        let peer = Peer::new(now, self.ticks, stamp, guest, &self.setup);
        self.peers.insert(from, peer);
    }

    /// The ticket that a datagram is the VERIFY for.
    fn ticket_claimed(&self, origin: Origin, datagram: &[u8]) -> Option<usize> {
        // VERIFY is the same in every dialect.
        let packet = ClientPacket::read(&mut &*datagram, Dialect::new(Version::NEWEST, None));
        let Ok(ClientPacket::Verify { user, nick, .. }) = packet else {
            return None;
        };
        let (nick, user) = (names::nick(&nick), names::user(&user));
        (self.tickets.iter()).position(|ticket| ticket.guest.is(origin, &nick, &user))
    }

    /// A system or a router may hand a vanished pilot's port to another before we have missed it.
    pub(super) fn is_successor(&self, origin: Origin, datagram: &[u8]) -> bool {
        !self.tickets.is_empty() && self.ticket_claimed(origin, datagram).is_some()
    }

    pub(super) fn expire_tickets(&mut self, now: Instant) {
        let held = self.tickets.len();
        for Ticket { guest, .. } in self.tickets.extract_if(.., |it| it.expires <= now) {
            let (nick, address) = (guest.identity.nick, guest.origin.ip);
            tracing::info!(nick, %address, "was let in, but never came");
        }
        if self.tickets.len() < held {
            self.seat_robots();
        }
    }

    /// Everyone who has a ship or is on the way to one, robots aside.
    pub(super) fn guests(&self) -> impl Iterator<Item = &Guest> {
        let connected = self.peers.values().map(|peer| &peer.guest);
        connected.chain(self.tickets.iter().map(|ticket| &ticket.guest))
    }

    /// Lets a guest in, or into the queue.
    pub(super) fn consider(
        &mut self,
        now: Instant,
        from: SocketAddr,
        mut guest: Guest,
        takes_a_queue: bool,
    ) -> Result<Answer, Denial> {
        // Our answer was lost, and the client is asking again.
        if let Some(ticket) = self.tickets.iter_mut().find(|it| it.is_for(&guest, from)) {
            ticket.guest.dialect = guest.dialect;
            ticket.expires = (now + TICKET_LIFE).min(ticket.issued + LONGEST_TICKET_LIFE);
            return Ok(Answer::Admitted { port: self.port });
        }
        if let Some(place) = self.queue.refresh(now, from, &guest) {
            return Ok(Answer::Queued(place));
        }
        let nick = &guest.identity.nick;
        let is_namesake = |other: &Guest| other.identity.nick.eq_ignore_ascii_case(nick);
        if self.guests().chain(self.queue.guests()).any(is_namesake) {
            return Err((Refusal::NAME_IN_USE, None));
        }
        self.welcome_back(from, &mut guest);
        guest.is_operator |= self.is_founder(&guest);
        if !guest.is_back {
            // It may be a class that joins all at once. Those who can wait ask again by themselves.
            match self.has_too_many_pending(guest.origin) {
                true if takes_a_queue => return Ok(Answer::Queued(1)),
                true => return denial(Refusal::NO_CONNECTION, TOO_MANY_LOGINS),
                false => {}
            }
            self.check_door(now, &guest)?;
        }
        let could_enter = |waiter| self.team_for(waiter).is_ok();
        let may_pass = guest.is_back || guest.is_operator || !self.queue.guests().any(could_enter);
        match self.team_for(&guest) {
            Ok(team) if may_pass => {
                self.issue_ticket(now, guest, team, from, false);
                Ok(Answer::Admitted { port: self.port })
            }
            Ok(_) | Err((Refusal::GAME_FULL, _)) if takes_a_queue => {
                self.queue.add(now, from, guest).map(Answer::Queued)
            }
            Ok(_) => Err((Refusal::GAME_FULL, None)),
            Err(denial) => Err(denial),
        }
    }

    /// The pilot who started a solo game is the first to come from this machine.
    fn is_founder(&mut self, guest: &Guest) -> bool {
        self.opponents.is_some()
            && guest.origin.is_local
            && (self.founder.get_or_insert_with(|| guest.clone())).is_like(guest)
    }

    fn check_door(&mut self, now: Instant, guest: &Guest) -> Result<(), Denial> {
        if self.is_locked && !guest.is_operator {
            return denial(Refusal::LOCKED, "the game is locked");
        }
        let is_neighbour = |other: &&Guest| other.origin.household() == guest.origin.household();
        let everyone = self.guests().chain(self.queue.guests());
        let neighbours = everyone.filter(is_neighbour).count();
        let limit = usize::try_from(self.host.max_clients_per_ip).unwrap_or(0);
        if limit > 0 && neighbours >= limit {
            let why = format!("it takes no more than {limit} from one address (maxClientsPerIP)");
            return denial(Refusal::LOCKED, why);
        }
        if !self.limits.may_log_in(now, guest.origin) {
            return denial(Refusal::NO_CONNECTION, TOO_MANY_LOGINS);
        }
        Ok(())
    }

    fn has_too_many_pending(&self, origin: Origin) -> bool {
        let unproven = self.peers.values().filter(|peer| !peer.has_answered());
        let pending = (self.tickets.iter().map(|ticket| &ticket.guest))
            .chain(unproven.map(|peer| &peer.guest))
            .filter(|guest| guest.origin.household() == origin.household());
        !origin.is_local && pending.count() >= MAX_PENDING_LOGINS
    }

    pub(super) fn team_for(&self, guest: &Guest) -> Result<Option<Team>, Denial> {
        let asked = guest.identity.team;
        let team = self.seating.place_person(&self.sitters(), asked);
        let team = team.map_err(|_| (Refusal::GAME_FULL, None))?;
        let may_assign = self.world.rules().team_assign || self.seating.is_solo() || guest.is_back;
        match asked {
            _ if team.is_none() || team == asked || may_assign => Ok(team),
            None => denial(
                Refusal::TEAM_NOT_SET,
                "it assigns no teams, so choose one with -team",
            ),
            Some(asked) => denial(
                Refusal::TEAM_FULL,
                format!("team {asked} has no base for you"),
            ),
        }
    }

    pub(super) fn issue_ticket(
        &mut self,
        now: Instant,
        mut guest: Guest,
        team: Option<Team>,
        asker: SocketAddr,
        has_queued: bool,
    ) {
        if let (Some(asked), Some(given)) = (guest.identity.team, team)
            && asked != given
        {
            guest.notices.push(format!(
                "Team {asked} has no base for you, so you are on team {given}."
            ));
        }
        guest.identity.team = team;
        self.free_name(&guest.identity.nick);
        self.tickets.push(Ticket {
            guest,
            issued: now,
            expires: now + TICKET_LIFE,
            asker,
            has_queued,
        });
        self.seat_robots();
    }
}
