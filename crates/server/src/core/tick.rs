//! One tick: step the world, tell what happened, send the frames.

use std::time::Instant;

use xpilot_formats::map::Team;
use xpilot_pilot::{PilotId, Player};
use xpilot_sim::Event;
use xpilot_wire::StreamPacket;

use super::Core;
use crate::chat::Audience;
use crate::news;

impl Core {
    pub(super) fn tick(&mut self, now: Instant) {
        self.ticks = self.ticks.wrapping_add(1);
        self.expire_tickets(now);
        while let Some((address, fault)) = self
            .peers
            .iter()
            .find_map(|(&address, peer)| Some((address, peer.fault(now)?)))
        {
            self.dismiss(address, fault);
        }

        let running = self.host.idle_run || self.peers.values().any(|peer| peer.pilot().is_some());
        if running {
            self.robots
                .fly(&self.world, &mut self.view, &mut self.commands);
        }
        // A game that waits for people still lets robots come and go.
        if running || !self.commands.is_empty() {
            let events = self.world.step(&self.commands).to_vec();
            self.commands.clear();
            for event in &events {
                self.report(event);
            }
            self.report_scores();
        }
        self.send_frames();
    }

    fn report(&mut self, event: &Event) {
        match *event {
            Event::Joined(id) => self.introduce(id),
            Event::Left(id) => {
                self.tell(Audience::Everyone, &StreamPacket::Leave(id));
                self.roster.remove(id);
            }
            Event::Refused(id) => self.turn_away(id),
            Event::Scored {
                pilot,
                points,
                cell,
                reason,
            } => {
                let label = news::label(reason, &self.roster);
                self.tell(
                    Audience::Pilot(pilot),
                    &StreamPacket::Award {
                        points,
                        cell,
                        label,
                    },
                );
            }
            _ => {
                if let Some(text) = news::of(event, &self.roster, &self.setup.map) {
                    tracing::debug!("{text}");
                    self.tell(Audience::Everyone, &StreamPacket::Message(text));
                }
            }
        }
    }

    fn introduce(&mut self, id: PilotId) {
        let Some(newcomer) = self.roster.arrive(id) else {
            return;
        };
        newcomer.standing = self.world.standing(id).unwrap_or_default();
        let newcomer = newcomer.clone();
        let arrival = StreamPacket::Message(news::arrival(&newcomer, &self.setup.map));
        for packet in particulars(&newcomer).chain([arrival]) {
            self.tell(Audience::Everyone, &packet);
        }
        self.welcome(&newcomer);
        if let Some(team) = newcomer.team {
            self.tell(Audience::Everyone, &self.team_score(team));
        }
    }

    /// Tells a person who has just arrived how the game stands. Clients expect to be named first.
    fn welcome(&mut self, newcomer: &Player) {
        let Some((&address, _)) = self
            .peers
            .iter()
            .find(|(_, peer)| peer.pilot() == Some(newcomer.id))
        else {
            return;
        };
        let others = self
            .roster
            .players()
            .filter(|player| player.id != newcomer.id);
        let manned =
            Team::all().filter(|&team| others.clone().any(|player| player.team == Some(team)));
        let mut packets: Vec<_> = particulars(newcomer)
            .chain(others.clone().flat_map(particulars))
            .collect();
        packets.extend(manned.map(|team| self.team_score(team)));
        packets.push(StreamPacket::Message(news::welcome(&self.setup.map)));

        let Some(peer) = self.peers.get_mut(&address) else {
            return;
        };
        packets.extend(
            peer.guest
                .notices
                .drain(..)
                .map(|text| StreamPacket::Message(news::notice(&text))),
        );
        peer.welcome(newcomer.id);
        packets.iter().for_each(|packet| peer.tell(packet));
        let (team, protocol) = (
            newcomer.team.map(Team::number),
            peer.guest.dialect.version(),
        );
        tracing::info!(nick = newcomer.nick, %address, team, %protocol, "joined");
    }

    /// Seats are counted before anyone is let in, so this takes a map with no base at all.
    fn turn_away(&mut self, id: PilotId) {
        self.roster.remove(id);
        self.robots.retire(id);
        if let Some((&address, _)) = self.peers.iter().find(|(_, peer)| peer.pilot() == Some(id)) {
            self.dismiss(address, "no base is free");
        }
    }

    fn report_scores(&mut self) {
        let mut changes = Vec::new();
        for player in self.roster.players_mut() {
            let Some(standing) = self.world.standing(player.id) else {
                continue;
            };
            let told = std::mem::replace(&mut player.standing, standing);
            if (told.score, told.lives, told.status)
                != (standing.score, standing.lives, standing.status)
            {
                changes.push(score(player));
            }
            if told.base != standing.base {
                changes.extend(base(player));
            }
        }
        for (team, told) in Team::all().zip(&mut self.team_scores) {
            let score = self.world.team_score(team);
            if std::mem::replace(told, score) != score {
                changes.push(StreamPacket::TeamScore(team, score));
            }
        }
        for packet in &changes {
            self.tell(Audience::Everyone, packet);
        }
    }

    fn team_score(&self, team: Team) -> StreamPacket {
        StreamPacket::TeamScore(team, self.world.team_score(team))
    }

    fn send_frames(&mut self) {
        let grid = self.setup.map.grid();
        for (&address, peer) in &mut self.peers {
            peer.begin_tick();
            peer.send_login_segments(address, self.ticks, &mut self.outbox);
            if let Some(id) =
                peer.due_a_frame(self.ticks, self.setup.fps, self.host.ignore_20_max_fps)
                && self.world.view_into(id, peer.viewport, &mut self.view)
            {
                self.outbox.send(address, |out| {
                    peer.write_frame(out, &self.view, grid, self.ticks)
                });
            }
        }
    }
}

/// All that a client knows of a player.
fn particulars(player: &Player) -> impl Iterator<Item = StreamPacket> + use<> {
    [StreamPacket::Player(player.clone()), score(player)]
        .into_iter()
        .chain(base(player))
}

fn score(player: &Player) -> StreamPacket {
    let standing = player.standing;
    StreamPacket::Score {
        pilot: player.id,
        score: standing.score,
        lives: standing.lives,
        status: standing.status,
        alliance: xpilot_wire::AllianceMark::Blank,
    }
}

fn base(player: &Player) -> Option<StreamPacket> {
    Some(StreamPacket::Base(player.id, player.standing.base?))
}
