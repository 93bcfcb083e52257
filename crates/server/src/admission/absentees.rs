//! Knowing a pilot who comes back, and giving them their name and score.
//!
//! Our client is known by its token, wherever it comes from. An old client has none, and is known by
//! its address, nick and login. Nobody comes back as an operator: that takes the secret again.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use xpilot_formats::options::Rules;
use xpilot_sim::Career;

use crate::game::HostedGame;
use crate::guest::Guest;
use crate::peer::Peer;
use crate::results::Figures;

/// For how long a score is kept.
const MEMORY: Duration = Duration::from_secs(300);
/// One more pushes out the one who has been away longest.
const MAX_ABSENTEES: usize = 1024;

#[derive(Debug)]
struct Absentee {
    guest: Guest,
    career: Career,
    figures: Option<Figures>,
    /// They fell silent, and did not leave by their own wish or the server's.
    has_dropped: bool,
    left_at: Instant,
}

/// Who has been away longest is first.
#[derive(Debug, Default)]
pub(crate) struct Absentees(VecDeque<Absentee>);

impl Absentees {
    /// Who the guest was, and whether they fell silent.
    pub(super) fn find(&self, guest: &Guest) -> Option<(&Guest, bool)> {
        let absentee = self.0.iter().rfind(|it| guest.succeeds(&it.guest))?;
        Some((&absentee.guest, absentee.has_dropped))
    }

    /// A name is not kept from its owner's own address, where they may have lost their token. Nor
    /// is one without a token kept, since its owner could not claim it from a new address.
    pub(super) fn keeping_names_from(&self, guest: &Guest) -> impl Iterator<Item = &Guest> {
        let dropped = self.0.iter().filter(|it| it.has_dropped);
        dropped.map(|it| &it.guest).filter(|it| {
            it.has_token()
                && !guest.succeeds(it)
                && it.machine.household() != guest.machine.household()
        })
    }

    /// What a guest who is about to get a ship has brought back.
    pub(crate) fn take_career(
        &mut self,
        guest: &Guest,
        rules: &Rules,
    ) -> Option<(Career, Option<Figures>)> {
        let theirs = self.0.iter().rposition(|it| guest.succeeds(&it.guest))?;
        let mut it = self.0.remove(theirs)?;
        // As with /team, nobody changes sides within a round.
        it.career.is_out |= rules.limited_lives && it.guest.identity.team != guest.identity.team;
        Some((it.career, it.figures))
    }

    pub(crate) fn add(
        &mut self,
        now: Instant,
        peer: &Peer,
        game: &HostedGame,
        figures: Option<Figures>,
    ) {
        let Some(career) = peer.career(game) else {
            return;
        };
        if self.0.len() == MAX_ABSENTEES {
            self.0.pop_front();
        }
        self.0.push_back(Absentee {
            guest: peer.guest.clone(),
            career,
            figures,
            has_dropped: peer.is_gone(now),
            left_at: now,
        });
    }

    pub(super) fn forget(&mut self, now: Instant) {
        let is_over = |it: &mut Absentee| now >= it.left_at + MEMORY;
        while self.0.pop_front_if(is_over).is_some() {}
    }
}
