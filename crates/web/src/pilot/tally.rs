//! Counting kills and deaths towards the records in a game that may have no end. A page is gone as
//! soon as it leaves, so they are counted as the game goes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use xpilot_client::Game;
use xpilot_cockpit::Cockpit;
use xpilot_server::Handle;

/// Each count that finds something new costs the page a request.
const PERIOD: Duration = Duration::from_secs(15);

pub(super) struct Tallier {
    /// Only a server in this program tells a game's tallies before its end.
    server: Arc<Handle>,
    /// `None` until the pilot has been found in them.
    due: Option<Instant>,
}

impl Tallier {
    pub(super) fn new(server: Arc<Handle>) -> Self {
        Self { server, due: None }
    }

    /// For when the pilot may be about to leave.
    pub(super) fn hurry(&mut self, now: Instant) {
        self.due = self.due.and(Some(now));
    }

    /// What the cockpit has earned so far must have been taken.
    pub(super) fn count(&mut self, now: Instant, game: &Game, cockpit: &mut Cockpit) {
        if game.watching.is_some() || self.due.is_some_and(|due| now < due) {
            return;
        }
        let summary = self.server.summary();
        // The summary may still be of the last map.
        let is_current = summary.map.name() == game.map.name();
        if !is_current || summary.tallies.iter().all(|it| it.pilot != game.me) {
            return;
        }
        cockpit.leave_game(&summary.tallies);
        if self.due.replace(now + PERIOD).is_none() {
            // One who comes back brings along what an earlier visit has counted.
            cockpit.take_earned();
        }
    }
}
