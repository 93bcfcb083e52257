//! Which session a page belongs to. A tab keeps its ticket through lost connections and reloads.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use tokio::sync::mpsc;

use crate::limits::lock;
use crate::pilot::Join;
use crate::socket::Socket;

/// The length of a ticket or a key. The page's have 32 random hexadecimal digits.
pub(crate) const SECRET: RangeInclusive<usize> = 16..=64;

/// A page that has asked to join.
pub(crate) type Arrival = (Socket, Join);

#[derive(Default)]
pub(crate) struct Tickets(Mutex<HashMap<String, Tab>>);

struct Tab {
    visit: u32,
    key: String,
    presence: Arc<Presence>,
    session: mpsc::Sender<Arrival>,
}

/// What decides whether a tab keeps its browser's key from another tab.
#[derive(Default)]
struct Presence {
    is_away: AtomicBool,
    only_watches: AtomicBool,
}

/// A session's end of its ticket.
pub(crate) struct Ticket {
    /// It closes when the tab begins a later visit, whether or not its goodbye to this one arrived.
    pub(crate) returns: mpsc::Receiver<Arrival>,
    /// Another tab of the browser is in the game, with the key and perhaps the name of this one.
    pub(crate) is_second_tab: bool,
    presence: Arc<Presence>,
}

impl Ticket {
    /// While the page is away, a new tab of its browser may take over the pilot. Gives whether
    /// this is news.
    pub(crate) fn set_away(&self, is_away: bool) -> bool {
        self.presence.is_away.swap(is_away, Relaxed) != is_away
    }

    pub(crate) fn set_only_watching(&self, only_watches: bool) {
        self.presence.only_watches.store(only_watches, Relaxed);
    }
}

impl Tickets {
    /// Hands the page to the session of its visit, or else gives it back to begin one, with the key
    /// by which the server is to know its pilot.
    pub(crate) fn present(&self, (socket, mut join): Arrival) -> Option<(Arrival, Ticket)> {
        let mut tabs = lock(&self.0);
        tabs.retain(|_, tab| !tab.session.is_closed());
        if let Some(tab) = tabs.get(&join.ticket).filter(|it| it.visit >= join.visit) {
            // One of an earlier visit was held up on its way, and has no page any more.
            if tab.visit == join.visit {
                // If this fails the socket closes, and its page tries again.
                let _ = tab.session.try_send((socket, join));
            }
            return None;
        }
        tabs.remove(&join.ticket);
        if join.lesson.is_some() {
            // A lesson needs no key, and must keep none from a tab that is in the game.
            join.key.clone_from(&join.ticket);
        } else if !join.watch {
            // A tab that only watches gives up the key. Its page comes back as a second tab.
            tabs.retain(|_, tab| tab.key != join.key || !tab.presence.only_watches.load(Relaxed));
        }
        let has_the_key = |tab: &Tab| tab.key == join.key && !tab.presence.is_away.load(Relaxed);
        let is_second_tab = tabs.values().any(has_the_key);
        if is_second_tab || !SECRET.contains(&join.key.len()) {
            join.key.clone_from(&join.ticket);
        }
        let ((session, returns), presence) = (mpsc::channel(1), Arc::default());
        let tab = Tab {
            visit: join.visit,
            key: join.key.clone(),
            presence: Arc::clone(&presence),
            session,
        };
        tabs.insert(join.ticket.clone(), tab);
        let ticket = Ticket {
            returns,
            is_second_tab,
            presence,
        };
        ticket.set_only_watching(join.watch);
        Some(((socket, join), ticket))
    }
}
