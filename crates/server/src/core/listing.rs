//! Reports to a metaserver, for a host who has asked for them.

use std::time::{Duration, Instant};

use xpilot_formats::map::{Mode, Team};
use xpilot_pilot::{Player, Status};
use xpilot_wire::contact::{self, Listing};

use super::Core;
use crate::{Metaserver, status};

const LEAST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(180);

#[derive(Debug)]
pub(super) struct Lister {
    metaserver: Metaserver,
    started: Instant,
    /// When the last report went, and a digest of what it said of the game.
    last: Option<(Instant, u64)>,
}

impl Lister {
    pub(super) fn new(now: Instant, metaserver: Metaserver) -> Self {
        Self {
            metaserver,
            started: now,
            last: None,
        }
    }
}

impl Core {
    pub(super) fn keep_listed(&mut self, now: Instant) {
        let Some(lister) = &self.lister else { return };
        let state = self.digest((
            (self.counts.joins, self.roster.people().count()),
            (self.queue.guests().len(), self.setup.map.name()),
            (self.is_locked, self.is_shutting_down(), self.port),
        ));
        let is_due = lister.last.is_none_or(|(sent, said)| {
            now >= sent
                + if said == state {
                    LONGEST_PAUSE
                } else {
                    LEAST_PAUSE
                }
        });
        if !is_due {
            return;
        }
        let (snapshot, map) = (status::in_plain(self.snapshot()), &self.setup.map);
        let listed = |person: &Player| snapshot.players.iter().find(|it| it.id == person.id);
        let people: Vec<_> = self.roster.people().filter_map(listed).collect();
        let free_bases = |team| {
            let bases = map.bases().iter().filter(|base| base.team == team).count();
            let taken = people.iter().filter(|person| person.team == team).count();
            (bases > 0).then(|| (team, bases.saturating_sub(taken)))
        };
        let free = match map.mode() {
            Mode::Teams => Team::all().map(Some).filter_map(free_bases).collect(),
            _ => Vec::from_iter(free_bases(None)),
        };
        let is_active = |person: &&&Player| person.standing.status != Status::Paused;
        let listing = Listing {
            host: &lister.metaserver.public_host,
            port: self.port,
            version: env!("CARGO_PKG_VERSION"),
            map,
            fps: self.setup.fps,
            state: status::state(&snapshot),
            seconds_up: (now - lister.started).as_secs(),
            active: people.iter().filter(is_active).count(),
            waiting: snapshot.waiting,
            free: &free,
            people: &people,
            status: &status::report(&snapshot),
        };
        (self.outbox).send(lister.metaserver.address, |out| listing.write(out));
        if let Some(lister) = &mut self.lister {
            lister.last = Some((now, state));
        }
    }

    pub(super) fn unlist(&mut self) {
        if let Some(Lister { metaserver, .. }) = self.lister.take() {
            self.outbox.send(metaserver.address, |out| {
                contact::write_unlisting(out, &metaserver.public_host)
            });
        }
    }
}
