//! Reports to a metaserver, for a host who has asked for them.

use std::time::{Duration, Instant};

use xpilot_formats::map::{Mode, Team};
use xpilot_pilot::{Player, Status};
use xpilot_wire::contact::{self, Listing};

use crate::config::Metaserver;
use crate::outbox::Outbox;
use crate::roster::Roster;
use crate::status;
use crate::summary::Summary;

const LEAST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(180);

#[derive(Debug)]
pub(crate) struct Lister {
    metaserver: Metaserver,
    started: Instant,
    /// When the last report went, and a digest of what it said of the game.
    last: Option<(Instant, u64)>,
}

impl Lister {
    pub(crate) fn new(now: Instant, metaserver: Metaserver) -> Self {
        Self {
            metaserver,
            started: now,
            last: None,
        }
    }

    /// If so, the report must follow. `state` changes with whatever is worth an early one.
    pub(crate) fn is_due(&mut self, now: Instant, state: u64) -> bool {
        self.last.take_if(|&mut (sent, said)| match said == state {
            true => now >= sent + LONGEST_PAUSE,
            false => now >= sent + LEAST_PAUSE,
        });
        let is_due = self.last.is_none();
        self.last.get_or_insert((now, state));
        is_due
    }

    pub(crate) fn report(
        &self,
        now: Instant,
        port: u16,
        summary: Summary,
        roster: &Roster,
        outbox: &mut Outbox,
    ) {
        let summary = status::in_plain(summary);
        let map = &summary.map;
        let listed = |person: &Player| summary.players.iter().find(|it| it.id == person.id);
        let people: Vec<_> = roster.people().filter_map(listed).collect();
        let free_bases = |team| {
            let bases = map.bases().iter().filter(|base| base.team == team).count();
            let has_one = |it: &&&Player| it.team == team && it.standing.base.is_some();
            let taken = people.iter().filter(has_one).count();
            (bases > 0).then(|| (team, bases.saturating_sub(taken)))
        };
        let free = match map.mode() {
            Mode::Teams => Team::all().map(Some).filter_map(free_bases).collect(),
            _ => Vec::from_iter(free_bases(None)),
        };
        let is_active = |person: &&&Player| person.standing.status != Status::Paused;
        let listing = Listing {
            host: &self.metaserver.public_host,
            port,
            version: env!("CARGO_PKG_VERSION"),
            map,
            fps: status::frame_rate(&summary),
            state: status::state(&summary),
            seconds_up: (now - self.started).as_secs(),
            active: people.iter().filter(is_active).count(),
            waiting: summary.waiting,
            free: &free,
            people: if summary.is_private { &[] } else { &people },
            status: &status::report(&summary),
        };
        outbox.send(self.metaserver.address, |out| listing.write(out));
    }

    pub(crate) fn unlist(self, outbox: &mut Outbox) {
        outbox.send(self.metaserver.address, |out| {
            contact::write_unlisting(out, &self.metaserver.public_host)
        });
    }
}
