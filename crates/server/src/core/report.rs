//! Telling clients of the world's events.

use std::net::SocketAddr;

use xpilot_formats::map::Team;
use xpilot_pilot::{PilotId, Player, Status};
use xpilot_sim::Event;
use xpilot_wire::{StreamPacket, names};

use super::Core;
use crate::chat::Audience;
use crate::news::{self, Reporter};
use crate::roster::Identity;

impl Core {
    pub(super) fn report(&mut self, event: &Event) {
        let reporter = Reporter {
            roster: &self.roster,
            map: &self.setup.map,
            rules: self.world.rules(),
        };
        for (audience, text) in reporter.lines(event) {
            self.say(audience, text);
        }
        match *event {
            Event::Joined(id) => self.introduce(id),
            Event::TankReleased { tank, by } => self.introduce_tank(tank, by),
            Event::Left(id) => {
                self.tell(Audience::Everyone, &StreamPacket::Leave(id));
                self.roster.remove(id);
            }
            // Seats are counted before anyone is let in, so this takes a map with no base at all.
            Event::Refused(id) => {
                self.roster.remove(id);
                self.robots.retire(id);
                self.send_away(id, "no base is free");
            }
            Event::PausedTooLong(id) => {
                self.send_away(id, "you were paused for too long (maxPauseTime)")
            }
            Event::Scored {
                pilot,
                points,
                cell,
                reason,
            } => {
                let label = news::label(reason, &self.roster);
                self.record(|recorder, _| recorder.award(pilot, points, cell, &label));
                self.tell(
                    Audience::Pilot(pilot),
                    &StreamPacket::Award {
                        points,
                        cell,
                        label,
                    },
                );
            }
            Event::GameOver { time_up } => self.begin_intermission(time_up),
            Event::ChangedTeam(id) => self.report_new_team(id),
            Event::RulesChanged => {
                self.follow_rules();
                self.robots.follow_rules(&self.world, &mut self.commands);
                self.seat_robots();
            }
            _ => {}
        }
    }

    fn report_new_team(&mut self, id: PilotId) {
        let Some(team) = self.world.team(id) else {
            return;
        };
        self.roster.set_team(id, Some(team));
        self.tell_particulars(Audience::Everyone, id);
        self.tell_team_score(Audience::Everyone, team);
        let text = format!("{} has moved to team {team}.", self.roster.nick(id));
        self.say(Audience::Everyone, text);
    }

    fn introduce(&mut self, id: PilotId) {
        let Some(newcomer) = self.roster.arrive(id) else {
            return;
        };
        newcomer.standing = self.world.standing(id).unwrap_or_default();
        let newcomer = newcomer.clone();
        self.record(|recorder, _| recorder.name(id, &newcomer.nick));
        self.tell_particulars(Audience::Everyone, id);
        self.say(
            Audience::Everyone,
            news::arrival(&newcomer, &self.setup.map),
        );
        self.welcome(&newcomer);
        if let Some(team) = newcomer.team {
            self.tell_team_score(Audience::Everyone, team);
        }
    }

    /// It may be gone again within the tick, and is named all the same for the news of that.
    fn introduce_tank(&mut self, id: PilotId, master: PilotId) {
        let (rules, team) = (
            self.world.rules(),
            self.roster.get(master).and_then(|master| master.team),
        );
        let ship = self.world.shape(id).cloned().unwrap_or_default();
        let mut tank = Player::new(
            id,
            format!("{}'s tank", self.roster.nick(master)),
            team,
            ship,
        );
        (tank.user, tank.host) = (
            names::user(&rules.tank_real_name),
            names::host(&rules.tank_host_name),
        );
        tank.standing = self.world.standing(id).unwrap_or_default();
        tank.standing.status = Status::Tank;
        self.record(|recorder, _| recorder.name(id, &tank.nick));
        self.roster.add_tank(tank);
        self.tell_particulars(Audience::Everyone, id);
    }

    /// Tells a person who has just arrived how the game stands. Clients expect to be named first.
    fn welcome(&mut self, newcomer: &Player) {
        let Some(address) = self.address_of(newcomer.id) else {
            return;
        };
        let Some(peer) = self.peers.get_mut(&address) else {
            return;
        };
        peer.welcome(newcomer.id);
        let mut notices = std::mem::take(&mut peer.guest.notices);
        // An old client looks once for the nick that it sent, and then follows the id.
        if peer.guest.is_old()
            && (peer.guest.sent_nick != newcomer.nick || !newcomer.nick.is_ascii())
        {
            let mut as_sent = newcomer.clone();
            as_sent.nick.clone_from(&peer.guest.sent_nick);
            peer.tell(&StreamPacket::Player(as_sent));
            if peer.guest.sent_login() {
                notices.push(format!(
                    "Your name is your login, so others know you as {}. To choose a name, say /name NAME.",
                    newcomer.nick
                ));
            }
        }
        let (team, protocol) = (
            newcomer.team.map(Team::number),
            peer.guest.dialect.version(),
        );
        self.counts.joins += 1;
        let Identity { user, host, .. } = &peer.guest.identity;
        let address = peer.guest.origin.ip;
        tracing::info!(nick = newcomer.nick, %address, team, %protocol, user, host, "joined");

        let audience = Audience::Pilot(newcomer.id);
        let others = self
            .roster
            .players()
            .filter(|player| player.id != newcomer.id);
        let (ids, teams): (Vec<_>, Vec<_>) = others.map(|player| (player.id, player.team)).unzip();
        for id in [newcomer.id].into_iter().chain(ids) {
            self.tell_particulars(audience, id);
        }
        for team in Team::all().filter(|&team| teams.contains(&Some(team))) {
            self.tell_team_score(audience, team);
        }
        for (robot, enemy) in self.robots.hunts() {
            self.tell(
                audience,
                &StreamPacket::War {
                    robot,
                    enemy: Some(enemy),
                },
            );
        }
        self.say(audience, news::welcome(&self.setup.map));
        notices
            .iter()
            .for_each(|text| self.say(audience, news::notice(text)));
    }

    pub(super) fn send_away(&mut self, id: PilotId, reason: &str) {
        if let Some(address) = self.address_of(id) {
            self.dismiss(address, reason);
        }
    }

    pub(super) fn address_of(&self, id: PilotId) -> Option<SocketAddr> {
        self.peers
            .iter()
            .find_map(|(&address, peer)| (peer.pilot() == Some(id)).then_some(address))
    }
}
