//! The way from a wish to play to a connection.
//!
//! 1. The client asks to enter, and is admitted if there is a place for it. It gets a ticket.
//! 2. It sends VERIFY, from a new port if it is an original, and is sent a secret number.
//! 3. It echoes the number, which proves its address. Only then does it take a name and a base.

use std::net::SocketAddr;
use std::time::Instant;

use xpilot_formats::map::Team;
use xpilot_pilot::Status;
use xpilot_wire::contact::{Answer, Refusal};
use xpilot_wire::{
    ClientPacket, Dialect, Extensions, LoginStep, StreamPacket, StreamSender, Version, names,
};

use super::tickets::{Challenge, Name};
use super::{Core, GOODBYES};
use crate::guest::Guest;
use crate::origin::Origin;
use crate::peer::Peer;

/// Otherwise each login of a flood would cost the server several datagrams more than its sender.
const MAX_REPEATS_PER_TICK: usize = 32;
const TOO_MANY_LOGINS: &str = "too many logins have come at once; try again in a minute";

/// A refusal, with the reason if its status does not give that.
pub(super) type Denial = (Refusal, Option<String>);

fn denial<T>(refusal: Refusal, why: impl Into<String>) -> Result<T, Denial> {
    Err((refusal, Some(why.into())))
}

/// Where a guest would go.
pub(super) struct Place {
    team: Option<Team>,
    /// The paused pilot who must leave to make room.
    pauser: Option<SocketAddr>,
}

/// Our client can be told to start again, so it can prove its address and then join the queue.
fn can_start_again(guest: &Guest) -> bool {
    guest.dialect.uses(Extensions::REJOIN)
}

/// VERIFY and the acknowledgement are the same in every dialect.
fn first_packet(mut datagram: &[u8]) -> Option<ClientPacket> {
    ClientPacket::read(&mut datagram, Dialect::new(Version::NEWEST, None)).ok()
}

impl Core {
    /// Everyone who has proven their address and has a ship or is on the way to one.
    pub(super) fn guests(&self) -> impl Iterator<Item = &Guest> {
        self.peers.values().map(|peer| &peer.guest)
    }

    /// Answers a request to enter.
    pub(super) fn consider(
        &mut self,
        now: Instant,
        from: SocketAddr,
        mut guest: Guest,
        takes_a_queue: bool,
    ) -> Result<Answer, Denial> {
        let place_in_queue = self.queue.refresh(now, from, &mut guest);
        self.recognise_traveller(from, &mut guest);
        self.recognise(&mut guest);
        let ticket = self.tickets.named(self.ticket_name(from, &guest));
        let is_proven = ticket.is_some_and(|it| it.challenge.is_some_and(|it| it.is_met));
        match (self.check_door(now, from, &guest), place_in_queue) {
            (Ok(_), _) => Ok(self.issue_ticket(now, from, guest)),
            (Err(denial @ (Refusal::NAME_IN_USE, _)), _) => Err(denial),
            (Err(_), Some(place)) => Ok(Answer::Queued(place)),
            (Err((Refusal::GAME_FULL, _)), None) if can_start_again(&guest) && !is_proven => {
                Ok(self.issue_ticket(now, from, guest))
            }
            (Err((Refusal::GAME_FULL, _)), None) if takes_a_queue => {
                (self.queue.add(now, from, guest, is_proven)).map(Answer::Queued)
            }
            (Err(denial), None) => Err(denial),
        }
    }

    /// Our client keeps its port, which tells it from a namesake on the same machine.
    fn ticket_name(&self, from: SocketAddr, guest: &Guest) -> Name {
        let port = guest.dialect.extensions().map(|_| from.port());
        self.digest((
            guest.origin.ip,
            &guest.sent_nick,
            &guest.identity.user,
            port,
        ))
    }

    pub(super) fn issue_ticket(&mut self, now: Instant, from: SocketAddr, guest: Guest) -> Answer {
        let name = self.ticket_name(from, &guest);
        // A late copy of the request must not undo a challenge that is on its way.
        let challenge = self.tickets.named(name).and_then(|it| it.challenge);
        (self.tickets).put(now, name, guest, challenge.filter(|it| !it.is_met));
        Answer::Admitted { port: self.port }
    }

    /// A datagram that is no contact request, from an address with no connection.
    pub(super) fn hear_player_to_be(
        &mut self,
        now: Instant,
        from: SocketAddr,
        origin: Origin,
        datagram: &[u8],
    ) {
        let claimed = self.ticket_claimed(from, origin, datagram);
        let challenged = self.tickets.challenged_at(from);
        if claimed.is_none() && challenged.is_none() {
            return self.repeat_map_change(now, from, origin);
        }
        // This also limits guesses at the secret number, of which a datagram makes only one.
        if !self.limits.may_ask(now, origin) {
            return self.counts.ignored += 1;
        }
        if let Some(name) = claimed {
            self.challenge(now, from, name);
        } else if let Some((name, challenge)) = challenged
            && let Some(ClientPacket::Ack { stamp, .. }) = first_packet(datagram)
            && stamp == challenge.stamp
        {
            self.take_proof(now, name, challenge);
            self.hear_peer(now, from, datagram);
        }
    }

    /// The ticket that a datagram is the VERIFY for.
    fn ticket_claimed(&self, from: SocketAddr, origin: Origin, datagram: &[u8]) -> Option<Name> {
        let ClientPacket::Verify { user, nick, .. } = first_packet(datagram)? else {
            return None;
        };
        let user = names::user(&user);
        let names = [Some(from.port()), None].map(|it| self.digest((origin.ip, &nick, &user, it)));
        let is_theirs = |&name: &Name| {
            (self.tickets.named(name)).is_some_and(|ticket| ticket.guest.origin == origin)
        };
        names.into_iter().find(is_theirs)
    }

    /// A system or a router may hand a vanished pilot's port to another before we have missed it.
    pub(super) fn is_successor(&self, from: SocketAddr, origin: Origin, datagram: &[u8]) -> bool {
        !self.tickets.is_empty() && self.ticket_claimed(from, origin, datagram).is_some()
    }

    fn challenge(&mut self, now: Instant, address: SocketAddr, name: Name) {
        let Some(ticket) = self.tickets.take(name) else {
            return;
        };
        // With no goodbye, since the newcomer would take it for its own.
        self.forget_peer(address, "a newcomer has its port");
        let open = (ticket.challenge).filter(|it| it.address == address && !it.is_met);
        if open.is_none() && ticket.guest.dialect.extensions().is_none() {
            self.tickets.plan_repeats(now, address);
        }
        let challenge = open.unwrap_or_else(|| Challenge {
            address,
            stamp: self.secret_number((address, self.counts.datagrams_in)),
            is_met: false,
        });
        self.tickets.put(now, name, ticket.guest, Some(challenge));
        self.send_challenge(name);
    }

    /// The challenge is the first segment of the connection that the guest will have.
    fn send_challenge(&mut self, name: Name) {
        if let Some(ticket) = self.tickets.named(name)
            && let Some(Challenge { address, stamp, .. }) = ticket.challenge
        {
            let mut stream = StreamSender::new(ticket.guest.dialect, self.setup.fps);
            let (step, accepted) = (LoginStep::Verify, true);
            stream.queue(&StreamPacket::Reply { step, accepted });
            stream.queue(&StreamPacket::Magic(0));
            if let Some(segment) = stream.poll_segment(stamp) {
                self.outbox.send(address, |out| segment.write(out));
            }
        }
    }

    pub(super) fn expire_tickets(&mut self, now: Instant) {
        self.tickets.expire(now);
        let due: Vec<_> = std::iter::from_fn(|| self.tickets.poll_repeat(now)).collect();
        for name in due.into_iter().take(MAX_REPEATS_PER_TICK) {
            self.send_challenge(name);
        }
    }

    /// The door is checked again, since the ticket has held nothing.
    fn take_proof(&mut self, now: Instant, name: Name, challenge: Challenge) {
        let Some(mut guest) = self.tickets.take(name).map(|ticket| ticket.guest) else {
            return;
        };
        self.recognise(&mut guest);
        let Challenge { address, stamp, .. } = challenge;
        let verdict = match challenge.is_met {
            true => Err((Refusal::GAME_FULL, None)),
            false => self.check_door(now, address, &guest),
        };
        let why = match verdict {
            Ok(place) if guest.is_back || self.limits.may_log_in(now, guest.origin) => {
                return self.seat(now, challenge, guest, place);
            }
            Ok(_) => TOO_MANY_LOGINS.to_owned(),
            // Its next request is queued, or is refused in the usual way.
            Err(_) if can_start_again(&guest) => {
                let is_met = true;
                let met = Challenge {
                    is_met,
                    ..challenge
                };
                self.tickets.put(now, name, guest, Some(met));
                (self.outbox).send(address, |out| xpilot_wire::write_rejoin(out, stamp));
                return;
            }
            Err((refusal, detail)) => detail.unwrap_or_else(|| refusal.to_string()),
        };
        self.log_refusal(now, guest.origin, &guest.identity.nick, &why);
        for _ in 0..GOODBYES {
            let quit = |out: &mut _| xpilot_wire::write_quit(out, &why, guest.dialect);
            self.outbox.send(address, quit);
        }
    }

    /// From here on the guest has a name, a base and a connection.
    fn seat(&mut self, now: Instant, challenge: Challenge, mut guest: Guest, place: Place) {
        let Challenge { address, stamp, .. } = challenge;
        if let (Some(asked), Some(given)) = (guest.identity.team, place.team)
            && asked != given
        {
            guest.notices.push(format!(
                "Team {asked} has no base for you, so you are on team {given}."
            ));
        }
        guest.identity.team = place.team;
        self.queue.note_entry(address, &guest);
        self.travel.note_return(address, &mut guest);
        guest.nicks().for_each(|nick| self.free_name(nick));
        let predecessor = self.predecessor(&guest).map(|(address, _)| address);
        let peer = Peer::new(now, self.clock.ticks, stamp, guest, &self.setup);
        self.peers.insert(address, peer);
        if let Some(old) = predecessor {
            self.dismiss(old, "you have joined from somewhere else");
        }
        if let Some(pauser) = place.pauser {
            self.dismiss(pauser, "you were paused while others waited for a base");
        }
        self.seat_robots();
    }

    /// Whether a guest could come in now. Only those who have proven their address count against it.
    fn check_door(&self, now: Instant, from: SocketAddr, guest: &Guest) -> Result<Place, Denial> {
        let predecessor = self.predecessor(guest).map(|(_, old)| old);
        let others = || self.guests().chain(self.queue.proven_besides(from, guest));
        let mut holders = others().chain(self.absentees.keeping_names_from(guest));
        let is_predecessor = |other| predecessor.is_some_and(|old| std::ptr::eq(old, other));
        if holders.any(|other| other.is_namesake_of(guest) && !is_predecessor(other)) {
            return Err((Refusal::NAME_IN_USE, None));
        }
        if let Some(old) = predecessor {
            let (team, pauser) = (old.identity.team, None);
            return Ok(Place { team, pauser });
        }
        if !self.passes_lock(guest) {
            return denial(Refusal::LOCKED, "the game is locked");
        }
        let is_neighbour = |other: &&Guest| other.origin.household() == guest.origin.household();
        let limit = usize::try_from(self.host.max_clients_per_ip).unwrap_or(0);
        if limit > 0 && !guest.is_back && others().filter(is_neighbour).count() >= limit {
            let why = format!("it takes no more than {limit} from one address (maxClientsPerIP)");
            return denial(Refusal::LOCKED, why);
        }
        let place = self.place_for(guest)?;
        match guest.is_back || guest.has_dropped || self.has_turn(now, from, guest) {
            true => Ok(place),
            false => Err((Refusal::GAME_FULL, None)),
        }
    }

    pub(super) fn passes_lock(&self, guest: &Guest) -> bool {
        !self.is_locked || guest.is_back || guest.has_dropped
    }

    pub(super) fn place_for(&self, guest: &Guest) -> Result<Place, Denial> {
        let asked = guest.identity.team;
        let place = match self.seating.place_person(&self.sitters(), asked) {
            Ok(team) => Place { team, pauser: None },
            Err(_) => self.pausers_place().ok_or((Refusal::GAME_FULL, None))?,
        };
        let may_assign = self.world.rules().team_assign
            || self.seating.is_solo()
            || guest.is_back
            || guest.has_dropped;
        match asked {
            _ if place.team.is_none() || place.team == asked || may_assign => Ok(place),
            _ if place.pauser.is_some() => Err((Refusal::GAME_FULL, None)),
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

    fn pausers_place(&self) -> Option<Place> {
        let (&address, peer) = self.peers.iter().find(|(_, peer)| {
            let standing = peer.pilot().and_then(|id| self.world.standing(id));
            !peer.guest.is_operator() && standing.is_some_and(|it| it.status == Status::Paused)
        })?;
        Some(Place {
            team: peer.guest.identity.team,
            pauser: Some(address),
        })
    }
}
