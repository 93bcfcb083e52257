//! Where in the game a guest could go.

use std::net::SocketAddr;
use std::time::Instant;

use xpilot_formats::map::Team;
use xpilot_pilot::{Standing, Status};
use xpilot_wire::contact::Refusal;

use crate::game::HostedGame;
use crate::guest::Guest;
use crate::listeners::Listeners;
use crate::peer::Peer;
use crate::peers::Peers;
use crate::robots::Robots;
use crate::spectators::Spectators;

/// A refusal, with the reason if its status does not give that.
pub(crate) type Refused = (Refusal, Option<String>);

pub(super) const FULL: Refused = (Refusal::GAME_FULL, None);

pub(super) fn reject<T>(refusal: Refusal, why: impl Into<String>) -> Result<T, Refused> {
    Err((refusal, Some(why.into())))
}

pub(super) struct Seat {
    pub(super) team: Option<Team>,
    /// The paused pilot who must leave to make room.
    pub(super) pauser: Option<SocketAddr>,
}

/// Who is in the game now. Admission only looks at it.
#[derive(Clone, Copy)]
pub(crate) struct Seats<'a> {
    pub(super) now: Instant,
    pub(super) game: &'a HostedGame,
    pub(super) peers: &'a Peers,
    pub(super) spectators: &'a Spectators,
    robots: &'a Robots,
}

impl<'a> Seats<'a> {
    pub(crate) fn new(
        now: Instant,
        game: &'a HostedGame,
        listeners: &'a Listeners,
        robots: &'a Robots,
    ) -> Self {
        Self {
            now,
            game,
            peers: &listeners.peers,
            spectators: &listeners.spectators,
            robots,
        }
    }

    /// The connection whose seat a guest would take. Without a token, the same address and names
    /// may be a second client, so the first must have stopped answering.
    pub(super) fn predecessor(self, guest: &Guest) -> Option<(SocketAddr, &'a Peer)> {
        let is_over = |peer: &Peer| guest.has_token() || peer.is_gone(self.now);
        (self.peers).find(|peer| is_over(peer) && guest.succeeds(&peer.guest))
    }

    pub(super) fn seat_for(self, guest: &Guest) -> Result<Seat, Refused> {
        let HostedGame { world, seating, .. } = self.game;
        let asked = guest.identity.team;
        let seat = match seating.place_person(&self.robots.occupants(world, self.peers), asked) {
            Ok(team) => Seat { team, pauser: None },
            Err(_) => self.pausers_seat().ok_or(FULL)?,
        };
        let may_assign = self.game.assigns_teams() || guest.had_a_seat();
        match asked {
            _ if seat.team.is_none() || seat.team == asked || may_assign => Ok(seat),
            _ if seat.pauser.is_some() => Err(FULL),
            None => reject(
                Refusal::TEAM_NOT_SET,
                "it assigns no teams, so you must choose one",
            ),
            Some(asked) => reject(
                Refusal::TEAM_FULL,
                format!("team {asked} has no base for you"),
            ),
        }
    }

    /// Whether a newcomer would have to wait, and the teams that have a seat for one.
    pub(crate) fn vacancies(self) -> (bool, Vec<Team>) {
        let (seating, all) = (
            &self.game.seating,
            self.robots.occupants(&self.game.world, self.peers),
        );
        if seating.place_person(&all, None).is_err() {
            let seat = self.pausers_seat();
            return (seat.is_none(), Vec::from_iter(seat.and_then(|it| it.team)));
        }
        let is_open = |&team: &Team| seating.place_person(&all, Some(team)) == Ok(Some(team));
        (false, Team::all().filter(is_open).collect())
    }

    fn pausers_seat(self) -> Option<Seat> {
        let (address, peer) = self.peers.find(|peer| {
            let standing = peer.pilot().and_then(|id| self.game.world.standing(id));
            let keeps_a_base = |it: Standing| it.status == Status::Paused && it.base.is_some();
            !peer.guest.is_operator() && !peer.is_sheltered() && standing.is_some_and(keeps_a_base)
        })?;
        let (team, pauser) = (peer.guest.identity.team, Some(address));
        Some(Seat { team, pauser })
    }
}
