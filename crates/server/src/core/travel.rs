//! Moving to another map, which ends every connection, and knowing the pilots when they come back.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use xpilot_formats::map::Team;
use xpilot_formats::printable;
use xpilot_pilot::PilotId;
use xpilot_robots::Chart;
use xpilot_sim::World;
use xpilot_wire::Extensions;

use super::{Core, GOODBYES};
use crate::guest::Guest;
use crate::library::{Delivery, Errand, Goods, Library, Task};
use crate::origin::Origin;

/// Time enough to start an original client again.
const RETURN_TIME: Duration = Duration::from_secs(120);
/// For how long those who return by themselves have the bases to themselves.
const HEAD_START: Duration = Duration::from_secs(3);

#[derive(Debug)]
struct Traveller {
    guest: Guest,
    address: SocketAddr,
    until: Instant,
}

impl Traveller {
    fn follows(&self) -> bool {
        self.guest.dialect.uses(Extensions::REJOIN)
    }

    /// Our own client comes back from the same socket, so nobody can pass for it.
    fn is(&self, from: SocketAddr, guest: &Guest) -> bool {
        guest.succeeds(&self.guest) && (self.address == from || !self.follows())
    }
}

#[derive(Debug, Default)]
pub(super) struct Travel {
    library: Option<Arc<dyn Library>>,
    /// The next is first.
    rotation: Vec<String>,
    errand: Option<Errand>,
    /// From the making of an errand to its delivery.
    is_waiting: bool,
    /// How many times the map has changed.
    changes: u32,
    travellers: Vec<Traveller>,
}

impl Travel {
    pub(super) fn new(library: Option<Arc<dyn Library>>, rotation: Vec<String>) -> Self {
        Self {
            library,
            rotation,
            ..Self::default()
        }
    }

    pub(super) fn next_in_rotation(&self) -> Option<&str> {
        Some(self.rotation.first()?)
    }

    pub(super) fn expects_anyone(&self) -> bool {
        !self.travellers.is_empty()
    }

    pub(super) fn note_return(&mut self, from: SocketAddr, guest: &mut Guest) {
        let known = self.travellers.extract_if(.., |it| it.is(from, guest));
        // An original client comes back from a new port, and so could be anyone on its machine.
        let same = known.filter(Traveller::follows).last();
        guest.operator = same.and_then(|traveller| traveller.guest.operator);
    }

    pub(super) fn guests_mut(&mut self) -> impl Iterator<Item = &mut Guest> {
        self.travellers.iter_mut().map(|it| &mut it.guest)
    }

    pub(super) fn forget(&mut self, now: Instant) {
        self.travellers.retain(|traveller| now < traveller.until);
    }
}

impl Core {
    /// Work to be [run](Errand::run) on another thread. There is no other until this one has been
    /// answered with [`handle_delivery`](Self::handle_delivery).
    pub fn poll_errand(&mut self) -> Option<Errand> {
        self.travel.errand.take()
    }

    pub fn handle_delivery(&mut self, now: Instant, Delivery { asker, goods }: Delivery) {
        self.travel.is_waiting = false;
        match (goods, asker) {
            _ if self.clock.due.is_none() => {}
            (Ok(Goods::Map(ready)), _) => self.change_map(now, ready.0, ready.1),
            (Ok(Goods::Names(names)), Some(pilot)) => self.reply_with_list(pilot, "Maps", &names),
            (Ok(Goods::Names(_)), None) => {}
            (Err(why), Some(pilot)) => self.reply(pilot, &printable(&why)),
            (Err(why), None) => {
                tracing::warn!(reason = why, "staying on this map");
                self.start_new_game();
            }
        }
    }

    /// Without a name, it asks for the list.
    pub(super) fn ask_for_map(&mut self, name: &str, asker: Option<PilotId>) -> Result<(), String> {
        let travel = &mut self.travel;
        let library = (travel.library.clone()).ok_or("This server has no other map.")?;
        if std::mem::replace(&mut travel.is_waiting, true) {
            return Err("The server is still busy with the last map that was asked for.".into());
        }
        let task = match name {
            "" => Task::List,
            _ => Task::Load {
                name: name.to_owned(),
                seed: self.seed.wrapping_add(u64::from(travel.changes) + 1),
                opponents: self.opponents,
            },
        };
        travel.errand = Some(Errand {
            library,
            task,
            asker,
        });
        Ok(())
    }

    pub(super) fn rotate(&mut self) {
        let next = self.travel.next_in_rotation().map(str::to_owned);
        match next.map(|name| self.ask_for_map(&name, None)) {
            Some(Ok(())) => self.travel.rotation.rotate_left(1),
            _ => self.start_new_game(),
        }
    }

    fn change_map(&mut self, now: Instant, world: World, chart: Chart) {
        self.travel.changes += 1;
        let seed = self.seed.wrapping_add(self.travel.changes.into());
        tracing::info!(map = world.map().name(), seed, "changed the map");
        self.record(|recorder, old| recorder.change_world(old, &world));
        self.world = world;
        self.clock.set_pace(self.world.rules());
        self.log_pace();
        self.follow_rules();
        self.robots.move_to(chart);
        self.roster.clear();
        self.absentees.clear();
        self.commands.clear();
        (self.team_scores, self.intermission) = ([0.0; Team::COUNT], None);

        for (address, peer) in std::mem::take(&mut self.peers) {
            self.travel.travellers.push(Traveller {
                guest: peer.guest,
                address,
                until: now + RETURN_TIME,
            });
            (0..GOODBYES).for_each(|_| self.tell_map_change(address));
        }
        self.queue.held_until = now + HEAD_START;
        self.seat_robots();
    }

    /// A client that still sends game packets has missed the news.
    pub(super) fn repeat_map_change(&mut self, now: Instant, from: SocketAddr, origin: Origin) {
        if self.travel.expects_anyone() && self.limits.may_ask(now, origin) {
            self.tell_map_change(from);
        }
    }

    fn tell_map_change(&mut self, to: SocketAddr) {
        let travel = &self.travel;
        let Some(traveller) = travel.travellers.iter().find(|it| it.address == to) else {
            return;
        };
        self.outbox.send(to, |out| {
            if traveller.follows() {
                return xpilot_wire::write_rejoin(out, travel.changes);
            }
            let map = printable(self.setup.map.name());
            let reason = format!("the map has changed to {map:.30}; please join again");
            xpilot_wire::write_quit(out, &reason, traveller.guest.dialect);
        });
    }

    pub(super) fn recognise_traveller(&self, from: SocketAddr, guest: &mut Guest) {
        if let Some(traveller) = self.travel.travellers.iter().find(|it| it.is(from, guest)) {
            guest.is_back = true;
            self.restore_nick(guest, &traveller.guest);
        }
    }
}
