//! A pilot's new nick, team or ship, which waits until they have no ship in flight.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use xpilot_formats::map::Mode;
use xpilot_pilot::PilotId;
use xpilot_sim::Command;
use xpilot_wire::Change;
use xpilot_wire::names::{self, Likeness};

use super::Core;
use crate::chat::Audience;
use crate::news;

impl Core {
    pub(super) fn plan_change(&mut self, (pilot, from): (PilotId, SocketAddr), change: Change) {
        let nick = change.nick.as_deref().map(names::nick);
        let is_taken = nick.as_ref().is_some_and(|nick| self.is_taken(nick, from));
        let team = change.team.filter(|_| self.setup.map.mode() == Mode::Teams);
        let ship = (change.ship).map(|text| self.hangar.issue(Some(&text.joined())));
        let Some(peer) = self.peers.get_mut(&from) else {
            return;
        };
        let (mut notices, mut parts) = (Vec::new(), Vec::new());
        match nick {
            Some(nick) if is_taken => {
                notices.push(format!("The name {nick} is in use, so you keep yours."))
            }
            Some(nick) => {
                peer.guest.plan_nick(Some(nick));
                parts.extend(peer.guest.next_nick().map(|_| "name"));
            }
            None => {}
        }
        if team.is_some() {
            peer.next_team = team.filter(|_| team != peer.guest.identity.team);
            parts.extend(peer.next_team.map(|_| "team"));
        }
        if let Some((ship, excuse)) = ship {
            parts.extend(excuse.is_none().then_some("ship"));
            notices.extend(excuse);
            peer.next_ship = Some(ship);
        }
        peer.confirm_change();
        if !parts.is_empty() {
            let parts = news::listing(&parts);
            notices.push(format!("You get your new {parts} with your next life."));
        }
        for text in notices {
            self.say(Audience::Pilot(pilot), news::notice(&text));
        }
    }

    /// By anyone but the pilot at `from`. A robot gives its name up.
    fn is_taken(&self, nick: &str, from: SocketAddr) -> bool {
        let Some(asker) = self.peers.get(&from).map(|peer| &peer.guest) else {
            return true;
        };
        let others = self.peers.iter().filter(|(address, _)| **address != from);
        let mut holders = (others.map(|(_, peer)| &peer.guest))
            .chain(self.queue.proven_besides(from, asker))
            .chain(self.absentees.keeping_names_from(asker));
        let likeness = Likeness::of(nick);
        holders.any(|holder| holder.answers_to(&likeness))
    }

    /// Call it just before a step, so that a ship that appears in that step is the new one.
    pub(super) fn make_changes(&mut self, now: Instant) {
        let mut due = Vec::new();
        for (&address, peer) in &mut self.peers {
            // Everyone is sent the pilot's ship again, as for an arrival.
            if let Some(id) = peer.pilot().filter(|_| peer.wants_change())
                && self.world.placement(id).is_none()
                && peer.changes.take(now)
                && self.limits.may_log_in(now, peer.guest.origin)
            {
                due.push((id, address));
            }
        }
        for pilot in due {
            self.make_change(now, pilot);
        }
    }

    fn make_change(&mut self, now: Instant, (id, from): (PilotId, SocketAddr)) {
        let Some(peer) = self.peers.get_mut(&from) else {
            return;
        };
        let (team, ship) = (peer.next_team.take(), peer.next_ship.take());
        let nick = peer.guest.next_nick().map(str::to_owned);
        let looks_different = nick.is_some() || ship.is_some();
        if let Some(nick) = nick {
            peer.guest.rename(nick.clone());
            let old = self.roster.nick(id).to_owned();
            tracing::info!(nick, was = old, "renamed");
            self.free_name(&nick);
            self.record(|recorder, _| recorder.name(id, &nick));
            self.roster.rename(id, nick.clone());
            self.say(Audience::Everyone, format!("{old} is now called {nick}."));
            self.seat_robots();
        }
        if let Some(ship) = ship {
            self.commands.push(Command::Reshape(id, Arc::clone(&ship)));
            self.roster.set_ship(id, ship);
        }
        if looks_different {
            self.tell_particulars(Audience::Everyone, id);
        }
        if let Some(Err(why)) = team.map(|team| self.change_team(now, (id, from), team)) {
            self.say(Audience::Pilot(id), news::notice(&why));
        }
    }
}
