//! Knowing a pilot who comes back, and giving them their name and score.
//!
//! Our client is known by its token, wherever it comes from. An old client has none, and is known by
//! its address, nick and login. Nobody comes back as an operator: that takes the secret again.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use xpilot_formats::options::Rules;
use xpilot_pilot::PilotId;
use xpilot_sim::Career;
use xpilot_wire::names::{self, Likeness};

use super::Core;
use crate::chat::Audience;
use crate::guest::Guest;
use crate::peer::Peer;

/// For how long a score is kept.
const MEMORY: Duration = Duration::from_secs(300);
/// One more pushes out the one who has been away longest.
const MAX_ABSENTEES: usize = 1024;

#[derive(Debug)]
struct Absentee {
    guest: Guest,
    pilot: PilotId,
    career: Career,
    /// They fell silent, and did not leave by their own wish or the server's.
    has_dropped: bool,
    left_at: Instant,
}

/// Who has been away longest is first.
#[derive(Debug, Default)]
pub(super) struct Absentees(VecDeque<Absentee>);

impl Absentees {
    fn find(&self, guest: &Guest) -> Option<&Absentee> {
        self.0.iter().rfind(|it| guest.succeeds(&it.guest))
    }

    /// A name is not kept from its owner's own address, where they may have lost their token. Nor
    /// is one without a token kept, since its owner could not claim it from a new address.
    pub(super) fn keeping_names_from(&self, guest: &Guest) -> impl Iterator<Item = &Guest> {
        let dropped = self.0.iter().filter(|it| it.has_dropped);
        dropped.map(|it| &it.guest).filter(|it| {
            it.has_token()
                && !guest.succeeds(it)
                && it.origin.household() != guest.origin.household()
        })
    }

    /// What a guest who is about to get a ship has brought back.
    pub(super) fn take_career(&mut self, guest: &Guest, rules: &Rules) -> Option<Career> {
        let theirs = self.0.iter().rposition(|it| guest.succeeds(&it.guest))?;
        let Absentee {
            guest: earlier,
            mut career,
            ..
        } = self.0.remove(theirs)?;
        // As with /team, nobody changes sides within a round.
        career.is_out |= rules.limited_lives && earlier.identity.team != guest.identity.team;
        Some(career)
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// For a pilot who has just been sent away for good.
    pub(super) fn disown(&mut self, pilot: PilotId) {
        self.0.pop_back_if(|it| it.pilot == pilot);
    }
}

impl Core {
    pub(super) fn note_absence(&mut self, peer: &Peer) {
        let Some((pilot, career)) = peer
            .pilot()
            .and_then(|id| Some((id, self.world.career(id)?)))
        else {
            return;
        };
        if self.absentees.0.len() == MAX_ABSENTEES {
            self.absentees.0.pop_front();
        }
        self.absentees.0.push_back(Absentee {
            guest: peer.guest.clone(),
            pilot,
            career,
            has_dropped: peer.is_gone(self.clock.now),
            left_at: self.clock.now,
        });
    }

    pub(super) fn tend_absences(&mut self) {
        let now = self.clock.now;
        let is_over = |it: &mut Absentee| now >= it.left_at + MEMORY;
        while self.absentees.0.pop_front_if(is_over).is_some() {}
        // An idle original speaks only every 5 s, but it acknowledges any news at once.
        let quiet = self.peers.values().filter(|peer| peer.needs_calling(now));
        for pilot in quiet.filter_map(Peer::pilot).collect::<Vec<_>>() {
            self.tell_score(Audience::Pilot(pilot), pilot);
        }
    }

    /// The connection whose place a guest would take. Without a token, the same address and names
    /// may be a second client, so the first must have stopped answering.
    pub(super) fn predecessor(&self, guest: &Guest) -> Option<(SocketAddr, &Guest)> {
        let is_theirs = |peer: &Peer| {
            guest.succeeds(&peer.guest) && (guest.has_token() || peer.is_gone(self.clock.now))
        };
        let (&address, peer) = self.peers.iter().find(|(_, peer)| is_theirs(peer))?;
        Some((address, &peer.guest))
    }

    /// Whether a client that has lost touch needs a new connection, and still has a place. One that
    /// missed being kicked out has none.
    pub(super) fn may_resume(&self, from: SocketAddr, guest: &Guest) -> bool {
        match self.predecessor(guest) {
            Some((address, _)) => address != from,
            None => self.absentees.find(guest).is_some_and(|it| it.has_dropped),
        }
    }

    /// Whether a request to enter may be the very one that began the connection at its address. To
    /// admit it would end that connection.
    pub(super) fn is_late_copy(&self, from: SocketAddr, guest: &Guest) -> bool {
        self.peers.get(&from).is_some_and(|peer| {
            guest.has_token() && guest.succeeds(&peer.guest) && peer.has_just_spoken(self.clock.now)
        })
    }

    /// Settles the nick that a guest will have, and whether they are taking up a lost place.
    pub(super) fn recognise(&self, guest: &mut Guest) {
        let absentee = self
            .absentees
            .find(guest)
            .map(|it| (&it.guest, it.has_dropped));
        let earlier = self
            .predecessor(guest)
            .map(|(_, it)| (it, true))
            .or(absentee);
        guest.has_dropped = earlier.is_some_and(|(_, has_dropped)| has_dropped);
        if let Some((earlier, _)) = earlier {
            self.restore_nick(guest, earlier);
            if guest.has_dropped {
                guest.identity.team = earlier.identity.team;
            }
        }
        if guest.shows_login() {
            self.hide_login(guest);
        }
    }

    /// An old client asks for the nick that it started with, whatever it has been called since.
    pub(super) fn restore_nick(&self, guest: &mut Guest, earlier: &Guest) {
        if guest.is_old() && self.is_free(&earlier.identity.nick, guest) {
            guest.rename(earlier.identity.nick.clone());
        }
    }

    fn is_free(&self, nick: &str, guest: &Guest) -> bool {
        let likeness = Likeness::of(nick);
        let mut holders = self
            .guests()
            .chain(self.absentees.keeping_names_from(guest));
        !holders.any(|it| it.answers_to(&likeness) && !guest.succeeds(it))
    }

    /// The same login gets the same call sign for as long as the server runs.
    fn hide_login(&self, guest: &mut Guest) {
        let sign = |tries: u32| {
            names::call_sign(self.digest((guest.origin.ip, &guest.identity.user, tries)))
        };
        if let Some(nick) = (0..).map(sign).find(|nick| self.is_free(nick, guest)) {
            guest.rename(nick);
        }
    }
}
