//! Those who watch. They have no name, no base and no pilot in the world.
//!
//! They are served once a tick, after the pilots' frames have gone out. The tick's news is encoded
//! once for all of them, and a frame once for all who follow one ship.

mod camera;
mod director;

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::sync::Arc;

use xpilot_formats::map::Team;
use xpilot_formats::options::Rules;
use xpilot_pilot::{Countdown, PilotId, View};
use xpilot_sim::World;
use xpilot_wire::{ClientPacket, Dialect, Malformed, StreamPacket};

use self::camera::Cameras;
use self::director::Director;
use crate::clock::Clock;
use crate::game::HostedGame;
use crate::guest::Guest;
use crate::outbox::{GOODBYES, Outbox};
use crate::peer::{Peer, PeerRequest};
use crate::roster::Roster;
use crate::{news, scores};

pub(crate) const NO_VIEWING: &str = "this game may not be watched, since allowViewing is off";

struct Spectator {
    peer: Peer,
    /// `None` leaves it to the director, as does a pilot who cannot be followed just now.
    choice: Option<PilotId>,
    /// It has the map, and has yet to be told how the game stands.
    is_new: bool,
}

#[derive(Default)]
pub(crate) struct Spectators {
    by_address: BTreeMap<SocketAddr, Spectator>,
    /// Those whom the last change of map has sent away, and who may pass a lock.
    returning: BTreeSet<SocketAddr>,
    /// Since they were last served.
    news: Vec<StreamPacket>,
    told_rules: Option<Arc<Rules>>,
    director: Director,
    /// Whether a tick has ended since they were last served.
    pub(crate) is_due: bool,
}

/// What spectators are shown.
#[derive(Clone, Copy)]
pub(crate) struct Show<'a> {
    pub(crate) clock: &'a Clock,
    pub(crate) game: &'a HostedGame,
    pub(crate) roster: &'a Roster,
    pub(crate) countdown: Option<Countdown>,
    pub(crate) motd: &'a str,
}

impl Spectators {
    pub(crate) fn is_empty(&self) -> bool {
        self.by_address.is_empty()
    }

    pub(crate) fn guests(&self) -> impl ExactSizeIterator<Item = (SocketAddr, &Guest)> {
        (self.by_address.iter()).map(|(&address, it)| (address, &it.peer.guest))
    }

    pub(crate) fn at(&self, address: SocketAddr) -> Option<&Peer> {
        Some(&self.by_address.get(&address)?.peer)
    }

    pub(crate) fn is_returning(&self, address: SocketAddr) -> bool {
        self.returning.contains(&address)
    }

    pub(crate) fn add(&mut self, address: SocketAddr, peer: Peer) {
        tracing::debug!(address = %peer.guest.machine.ip, "began to watch");
        self.returning.remove(&address);
        let spectator = Spectator {
            peer,
            choice: None,
            is_new: false,
        };
        self.by_address.insert(address, spectator);
    }

    /// Without a goodbye.
    pub(crate) fn remove(&mut self, address: SocketAddr) {
        self.by_address.remove(&address);
    }

    /// Says goodbye to each for which there is a reason.
    pub(crate) fn dismiss_each<'a>(
        &mut self,
        outbox: &mut Outbox,
        reason: impl Fn(&Peer) -> Option<&'a str>,
    ) {
        self.by_address.retain(|&address, Spectator { peer, .. }| {
            let reason = reason(peer);
            reason
                .inspect(|it| outbox.say_goodbye(address, it, peer.guest.dialect))
                .is_none()
        });
    }

    /// Ends every connection, and asks its client to come back. One that misses this does so once
    /// it has missed the frames.
    pub(crate) fn change_map(&mut self, change: u32, outbox: &mut Outbox) {
        self.returning = std::mem::take(self).by_address.into_keys().collect();
        for &address in &self.returning {
            for _ in 0..GOODBYES {
                outbox.send(address, |out| xpilot_wire::write_rejoin(out, change));
            }
        }
    }

    pub(crate) fn tell(&mut self, packet: &StreamPacket) {
        if !self.is_empty() {
            self.news.push(packet.clone());
        }
    }

    /// Takes a datagram from a spectator. Chat, keys and all else that only a pilot may send are ignored.
    pub(crate) fn hear(
        &mut self,
        from: SocketAddr,
        mut datagram: &[u8],
        clock: &Clock,
        game: &HostedGame,
        outbox: &mut Outbox,
    ) {
        let Some(it) = self.by_address.get_mut(&from) else {
            return;
        };
        let dialect = it.peer.guest.dialect;
        while !datagram.is_empty() {
            let packet = ClientPacket::read(&mut datagram, dialect);
            let request = packet.and_then(|packet| match packet {
                ClientPacket::Quit
                | ClientPacket::Ack { .. }
                | ClientPacket::Play
                | ClientPacket::Display { .. }
                | ClientPacket::Motd { .. }
                | ClientPacket::Follow(_) => it.peer.receive(clock.now, clock.ticks, packet, game),
                _ => Ok(None),
            });
            match request {
                Ok(Some(PeerRequest::Play { .. })) => {
                    it.peer.board(clock.now, PilotId::NOBODY);
                    it.is_new = true;
                }
                Ok(Some(PeerRequest::Follow(choice))) => it.choice = choice,
                Ok(Some(PeerRequest::Quit)) => return self.remove(from),
                Ok(_) => {}
                Err(Malformed::Truncated) => break,
                Err(fault) => {
                    outbox.say_goodbye(from, &fault.to_string(), dialect);
                    return self.remove(from);
                }
            }
        }
        it.peer.send_login_segments(from, clock.ticks, outbox);
    }

    /// Sends each the news and a frame.
    pub(crate) fn serve(&mut self, show: Show<'_>, view: &mut View, outbox: &mut Outbox) {
        let (world, tick) = (&show.game.world, show.clock.ticks);
        if self.told_rules.as_deref() != Some(world.rules()) {
            let rules = self.told_rules.insert(Arc::new(world.rules().clone()));
            self.news.push(StreamPacket::Rules(Arc::clone(rules)));
        }
        self.pass_on_the_news(show);
        let action = self.director.choose(world, show.roster);
        let followed =
            |it: &Spectator| it.choice.filter(|&id| world.can_be_followed(id)).or(action);
        let mut cameras = Cameras::default();
        let watching = self.by_address.values().filter(|it| it.peer.is_playing());
        let numbers: Vec<_> = watching
            .map(|it| cameras.point(followed(it), it.peer.guest.dialect, it.peer.viewport))
            .collect();
        let (frames, mut numbers) = (cameras.frames(show, view), numbers.into_iter());
        for (&address, Spectator { peer, .. }) in &mut self.by_address {
            peer.send_motd(show.motd);
            peer.send_login_segments(address, tick, outbox);
            if let Some(number) = peer.is_playing().then(|| numbers.next()).flatten() {
                peer.send_shared_frame(address, &frames[number], tick, outbox);
            }
        }
    }

    /// A newcomer is told how the game stands instead, which the news is part of.
    fn pass_on_the_news(&mut self, show: Show<'_>) {
        let mut encoded: Vec<(Dialect, Vec<u8>)> = Vec::new();
        for Spectator { peer, is_new, .. } in self.by_address.values_mut() {
            if std::mem::take(is_new) {
                welcome(peer, &show.game.world, show.roster);
            } else if peer.listener().is_some() && !self.news.is_empty() {
                let dialect = peer.guest.dialect;
                let known = encoded.iter().position(|(it, _)| *it == dialect);
                let index = known.unwrap_or_else(|| {
                    encoded.push((dialect, peer.stream.encode(&self.news)));
                    encoded.len() - 1
                });
                peer.stream.queue_encoded(&encoded[index].1);
            }
        }
        self.news.clear();
    }
}

fn welcome(peer: &mut Peer, world: &World, roster: &Roster) {
    peer.welcome(PilotId::NOBODY);
    peer.tell(&StreamPacket::Spectator);
    peer.tell(&StreamPacket::Rules(Arc::new(world.rules().clone())));
    for player in roster.players() {
        peer.tell(&StreamPacket::Player(player.clone()));
        peer.tell(&scores::public_score(player.id, player.standing, world));
        scores::whereabouts(player).for_each(|packet| peer.tell(&packet));
    }
    for team in Team::all().filter(|&team| roster.players().any(|it| it.team == Some(team))) {
        peer.tell(&StreamPacket::TeamScore(team, world.team_score(team)));
    }
    peer.tell(&StreamPacket::Message(news::welcome(world.map())));
}
