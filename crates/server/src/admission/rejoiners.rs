//! Those whose connections a change of map has ended, and who may come back.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use xpilot_formats::{Map, printable};

use crate::guest::Guest;
use crate::outbox::Outbox;

/// Time enough to start an original client again.
const RETURN_TIME: Duration = Duration::from_secs(120);

struct Rejoiner {
    guest: Guest,
    address: SocketAddr,
    until: Instant,
}

impl Rejoiner {
    /// Our own client comes back from the same socket, so nobody can pass for it.
    fn is(&self, from: SocketAddr, guest: &Guest) -> bool {
        guest.succeeds(&self.guest) && (self.address == from || !self.guest.can_rejoin())
    }
}

#[derive(Default)]
pub(crate) struct Rejoiners {
    all: Vec<Rejoiner>,
    /// How many times the map has changed.
    pub(super) changes: u32,
}

impl Rejoiners {
    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub(crate) fn guests_mut(&mut self) -> impl Iterator<Item = &mut Guest> {
        self.all.iter_mut().map(|it| &mut it.guest)
    }

    pub(super) fn add(&mut self, now: Instant, address: SocketAddr, guest: Guest) {
        self.all.push(Rejoiner {
            guest,
            address,
            until: now + RETURN_TIME,
        });
    }

    pub(super) fn find(&self, from: SocketAddr, guest: &Guest) -> Option<&Guest> {
        Some(&self.all.iter().find(|it| it.is(from, guest))?.guest)
    }

    pub(super) fn note_return(&mut self, from: SocketAddr, guest: &mut Guest) {
        let known = self.all.extract_if(.., |it| it.is(from, guest));
        // An original client comes back from a new port, and so could be anyone on its machine.
        let same = known.filter(|it| it.guest.can_rejoin()).last();
        guest.operator = same.and_then(|it| it.guest.operator);
    }

    pub(super) fn forget(&mut self, now: Instant) {
        self.all.retain(|it| now < it.until);
    }

    pub(super) fn tell_map_change(&self, to: SocketAddr, map: &Map, outbox: &mut Outbox) {
        let Some(Rejoiner { guest, .. }) = self.all.iter().find(|it| it.address == to) else {
            return;
        };
        outbox.send(to, |out| {
            if guest.can_rejoin() {
                return xpilot_wire::write_rejoin(out, self.changes);
            }
            let map = printable(map.name());
            let reason = format!("the map has changed to {map:.30}; please join again");
            xpilot_wire::write_quit(out, &reason, guest.dialect);
        });
    }
}
