//! Where each datagram goes.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use xpilot_sim::{Command, Entrant};
use xpilot_wire::contact::{Request, is_request};
use xpilot_wire::{ClientPacket, Malformed};

use super::Core;
use crate::admission::{Entry, Progress, Seats};
use crate::changes;
use crate::machine::Machine;
use crate::peer::{Peer, PeerRequest};
use crate::peers::Parting;
use crate::roster::Role;

impl Core {
    pub fn handle_datagram(&mut self, now: Instant, from: SocketAddr, datagram: &[u8]) {
        self.catch_up();
        let machine = self.machines.of(from);
        self.clock.now = now;
        self.counts.datagrams_in += 1;
        if self.clock.due.is_none() || self.denied.contains(machine.ip) {
            return self.limits.ignored += 1;
        }
        let is_playing = (self.listeners.peers.by_address.get(&from)).map(Peer::is_playing);
        // A system or a router may hand a vanished pilot's port to a newcomer before we have missed it.
        let is_newcomer = || {
            self.admission
                .logins
                .claimed_by(from, machine, datagram)
                .is_some()
        };
        let spectators = &mut self.listeners.spectators;
        if spectators.at(from).is_some() && !is_request(datagram) && !is_newcomer() {
            return spectators.hear(from, datagram, &self.clock, &self.game, &mut self.outbox);
        }
        if is_playing.is_some() && !is_request(datagram) && !is_newcomer() {
            self.hear_peer(now, from, datagram);
            if is_playing == Some(true) {
                return;
            }
        } else if let Ok(request) = Request::read(datagram) {
            self.answer_request(now, (from, machine), &request);
        } else {
            self.hear_login(now, (from, machine), datagram);
        }
        self.see_off();
        if let Some(peer) = self.listeners.peers.by_address.get_mut(&from) {
            peer.send_login_segments(from, self.clock.ticks, &mut self.outbox);
        }
    }

    fn hear_login(&mut self, now: Instant, sender: (SocketAddr, Machine), datagram: &[u8]) {
        let (listeners, from) = (&mut self.listeners, sender.0);
        let seats = Seats::new(now, &self.game, listeners, &self.robots);
        match (self.admission).hear(seats, sender, datagram, &mut self.limits, &mut self.outbox) {
            Some(Progress::Challenged) => {
                listeners.spectators.remove(from);
                (listeners.peers).dismiss(from, "a newcomer has its port", Parting::Silent)
            }
            Some(Progress::Entered(entry)) if entry.guest.watches() => {
                let (clock, game) = (&self.clock, &self.game);
                let peer = Peer::new(now, clock.ticks, entry.stamp, entry.guest, game);
                listeners.spectators.add(from, peer);
                (listeners.spectators).hear(from, datagram, clock, game, &mut self.outbox);
            }
            Some(Progress::Entered(entry)) => {
                self.connect(now, from, *entry);
                self.hear_peer(now, from, datagram);
            }
            None => {}
        }
    }

    /// From here on the guest has a name, a base and a connection.
    fn connect(&mut self, now: Instant, address: SocketAddr, entry: Entry) {
        let (game, listeners) = (&mut self.game, &mut self.listeners);
        for nick in entry.guest.nicks() {
            self.robots.free_name(nick, game, listeners);
        }
        let peer = Peer::new(now, self.clock.ticks, entry.stamp, entry.guest, game);
        listeners.peers.by_address.insert(address, peer);
        if let Some((other, reason)) = entry.displaced {
            listeners.peers.dismiss(other, reason, Parting::Goodbye);
        }
        self.see_off();
        self.seat_robots();
    }

    fn hear_peer(&mut self, now: Instant, from: SocketAddr, mut datagram: &[u8]) {
        while !datagram.is_empty()
            && let Some(peer) = self.listeners.peers.by_address.get_mut(&from)
        {
            let (tick, game) = (self.clock.ticks, &self.game);
            let packet = ClientPacket::read(&mut datagram, peer.guest.dialect);
            match packet.and_then(|packet| peer.receive(now, tick, packet, game)) {
                Ok(None) => continue,
                Ok(Some(request)) => self.serve(now, from, request),
                Err(Malformed::Truncated) => return,
                Err(fault) => {
                    (self.listeners.peers).dismiss(from, &fault.to_string(), Parting::Goodbye)
                }
            }
            self.see_off();
        }
    }

    fn serve(&mut self, now: Instant, from: SocketAddr, request: PeerRequest) {
        let (door, listeners) = (&self.admission.door, &mut self.listeners);
        match request {
            PeerRequest::Play { shape } => self.board(now, from, shape.as_deref()),
            PeerRequest::Talk(pilot, line) => self.relay(now, pilot, |it| it.types(&line)),
            PeerRequest::Speak(pilot, speech) => self.hear_speech(now, pilot, speech),
            PeerRequest::Change(id, it) => changes::plan(id, it, door, &self.game, listeners),
            PeerRequest::Follow(_) => {}
            PeerRequest::Quit => (listeners.peers).dismiss(from, "client quit", Parting::Goodbye),
        }
    }

    fn board(&mut self, now: Instant, address: SocketAddr, shape: Option<&str>) {
        let Some(peer) = self.listeners.peers.by_address.get_mut(&address) else {
            return;
        };
        let (ship, excuse) = self.game.ships.issue(shape);
        let identity = peer.guest.identity.clone();
        if let Some(excuse) = excuse {
            tracing::info!(nick = identity.nick, "told: {excuse}");
            peer.guest.notices.push(excuse);
        }
        let mut entrant = Entrant::human(Arc::clone(&ship), identity.team);
        let absentees = &mut self.admission.door.absentees;
        let (career, figures) =
            (absentees.take_career(&peer.guest, self.game.world.rules())).unzip();
        entrant.career = career;
        let id = self.listeners.roster.enrol(identity, Role::Person, ship);
        self.scorer.expect(id, figures.flatten());
        self.game.commands.push(Command::Join(id, entrant));
        peer.board(now, id);
    }
}
