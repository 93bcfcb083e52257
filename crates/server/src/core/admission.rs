//! The contact port, and the way from there to a connection.

use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use xpilot_formats::{options, printable};
use xpilot_wire::contact::{Answer, Application, Query, Refusal, Reply, Request};
use xpilot_wire::{ClientPacket, Dialect, Version, names};

use super::Core;
use crate::peer::{Guest, Peer};
use crate::roster::Identity;
use crate::status;

/// How long a place is held for a client that has been let in.
const TICKET_LIFE: Duration = Duration::from_secs(15);

/// A place that is held until its VERIFY arrives. The original clients send that from a new socket,
/// so the port cannot be known.
#[derive(Debug)]
pub(super) struct Ticket {
    pub(super) guest: Guest,
    from: IpAddr,
    expires: Instant,
}

impl Ticket {
    fn is_for(&self, from: IpAddr, nick: &str, user: &str) -> bool {
        let identity = &self.guest.identity;
        self.from == from
            && identity.nick == names::nick(nick)
            && identity.user == names::user(user)
    }
}

/// A refusal, with the reason if its status does not give that.
type Denial = (Refusal, Option<String>);

impl Core {
    pub(super) fn hear_stranger(&mut self, now: Instant, from: SocketAddr, datagram: &[u8]) {
        if let Ok(request) = Request::read(datagram) {
            let (version, servable) = Reply::version_for(&request);
            let answers = if servable {
                self.answer(now, from, &request, version)
            } else {
                tracing::info!(%from, version = %request.version, "refused: a protocol version that we do not speak");
                vec![Answer::refuse(&request, Refusal::VERSION, None)]
            };
            for answer in answers {
                self.outbox
                    .send(from, |out| Reply { version, answer }.write(out));
            }
            return;
        }
        // VERIFY is the same in every dialect.
        let packet = ClientPacket::read(&mut &*datagram, Dialect::new(Version::NEWEST, None));
        if let Ok(ClientPacket::Verify { user, nick, .. }) = packet
            && let Some(index) = self
                .tickets
                .iter()
                .position(|ticket| ticket.is_for(from.ip(), &nick, &user))
        {
            let guest = self.tickets.remove(index).guest;
            self.peers.insert(from, Peer::new(now, guest, &self.setup));
        }
    }

    pub(super) fn expire_tickets(&mut self, now: Instant) {
        let expired = self.tickets.extract_if(.., |ticket| ticket.expires <= now);
        let log = |ticket: &Ticket| tracing::info!(nick = ticket.guest.identity.nick, from = %ticket.from, "was let in, but never came");
        if expired.inspect(log).count() > 0 {
            self.seat_robots();
        }
    }

    /// Everyone who has a ship or is on the way to one, robots aside.
    pub(super) fn guests(&self) -> impl Iterator<Item = (IpAddr, &Guest)> {
        let connected = self
            .peers
            .iter()
            .map(|(address, peer)| (address.ip(), &peer.guest));
        connected.chain(
            self.tickets
                .iter()
                .map(|ticket| (ticket.from, &ticket.guest)),
        )
    }

    fn answer(
        &mut self,
        now: Instant,
        from: SocketAddr,
        request: &Request,
        version: Version,
    ) -> Vec<Answer> {
        let dialect = Dialect::new(version, request.greeting);
        vec![match &request.query {
            Query::Contact => Answer::Contact(dialect.extensions()),
            Query::Status => Answer::Status(status::report(
                &self.setup.map,
                self.setup.fps,
                self.seating.seats(),
                &self.roster,
            )),
            Query::Options => {
                let listed = options::listed(self.world.rules(), &self.host).into_iter();
                let entries = listed.map(|(name, value)| printable(&format!("{name}:{value}")));
                return Answer::option_pages(entries);
            }
            Query::Enter(application) => {
                match self.admit(now, from.ip(), &request.user, application, dialect) {
                    Ok(()) => Answer::Admitted { port: self.port },
                    Err((refusal, detail)) => {
                        let why = detail.clone().unwrap_or_else(|| refusal.to_string());
                        tracing::info!(nick = names::nick(&application.nick), %from, "refused: {why}");
                        Answer::refuse(request, refusal, detail)
                    }
                }
            }
            Query::Credentials | Query::Owner { .. } => {
                Answer::refuse(request, Refusal::NOT_OWNER, None)
            }
            Query::Unknown(_) => Answer::refuse(request, Refusal::VERSION, None),
        }]
    }

    fn admit(
        &mut self,
        now: Instant,
        from: IpAddr,
        user: &str,
        application: &Application,
        dialect: Dialect,
    ) -> Result<(), Denial> {
        // Our answer was lost, and the client is asking again.
        if let Some(ticket) = self
            .tickets
            .iter_mut()
            .find(|ticket| ticket.is_for(from, &application.nick, user))
        {
            (ticket.guest.dialect, ticket.expires) = (dialect, now + TICKET_LIFE);
            return Ok(());
        }
        let nick = names::nick(&application.nick);
        if self
            .guests()
            .any(|(_, guest)| guest.identity.nick.eq_ignore_ascii_case(&nick))
        {
            return Err((Refusal::NAME_IN_USE, None));
        }
        let limit = usize::try_from(self.host.max_clients_per_ip).unwrap_or(0);
        if limit > 0
            && self
                .guests()
                .filter(|&(address, _)| address == from)
                .count()
                >= limit
        {
            let why = format!("it takes no more than {limit} from one address (maxClientsPerIP)");
            return Err((Refusal::LOCKED, Some(why)));
        }
        let team = self
            .seating
            .place_person(&self.sitters(), application.team)
            .map_err(|_| (Refusal::GAME_FULL, None))?;
        if team.is_some()
            && team != application.team
            && !self.world.rules().team_assign
            && !self.seating.is_solo()
        {
            return Err(match application.team {
                None => (
                    Refusal::TEAM_NOT_SET,
                    Some("it assigns no teams, so choose one with -team".to_owned()),
                ),
                Some(asked) => (
                    Refusal::TEAM_FULL,
                    Some(format!("team {asked} has no base for you")),
                ),
            });
        }

        let mut notices = Vec::new();
        if let (Some(asked), Some(given)) = (application.team, team)
            && asked != given
        {
            notices.push(format!(
                "Team {asked} has no base for you, so you are on team {given}."
            ));
        }
        self.free_name(&nick);
        let identity = Identity {
            nick,
            user: names::user(user),
            host: names::host(&application.host),
            team,
        };
        self.tickets.push(Ticket {
            guest: Guest {
                identity,
                dialect,
                notices,
            },
            from,
            expires: now + TICKET_LIFE,
        });
        self.seat_robots();
        Ok(())
    }
}
