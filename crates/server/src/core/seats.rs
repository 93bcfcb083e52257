//! Robots coming and going to suit the people in the game.

use std::collections::BTreeSet;
use std::sync::Arc;

use xpilot_formats::map::Team;
use xpilot_pilot::{PilotId, Status};
use xpilot_sim::{Command, Entrant};
use xpilot_wire::names::{self, Likeness};

use super::Core;
use crate::chat::Audience;
use crate::roster::{Identity, Role};
use crate::seating::{RobotChange, Sitter};

pub(super) const MAKES_ROOM: &str = "makes room for a person";

impl Core {
    pub(super) fn sitters(&self) -> Vec<Sitter> {
        let sitter = |team, pilot: Option<PilotId>, robot| {
            let standing = pilot
                .and_then(|id| self.world.standing(id))
                .unwrap_or_default();
            Sitter {
                team,
                robot,
                score: standing.score,
                paused: standing.status == Status::Paused,
            }
        };
        let connected = self
            .peers
            .values()
            .map(|peer| sitter(peer.guest.identity.team, peer.pilot(), None));
        let robots = self
            .robots
            .ids()
            .filter_map(|id| Some(sitter(self.roster.get(id)?.team, Some(id), Some(id))));
        connected.chain(robots).collect()
    }

    /// Call it whenever the people change. A robot's leaving then comes before the joining of
    /// whoever needs its base.
    pub(super) fn seat_robots(&mut self) {
        while let Some(change) = self.seating.next_change(&self.sitters()) {
            match change {
                RobotChange::Add(team) => self.add_robot(team),
                RobotChange::Remove(id) => self.remove_robot(id, MAKES_ROOM),
            }
        }
    }

    /// Another takes its place within the tick, so the sides stay as they are.
    pub(super) fn replace_robot(&mut self, id: PilotId) {
        let team = self.world.team(id);
        self.remove_robot(id, "has had enough");
        self.add_robot(team);
    }

    /// A robot gives up its name as readily as its base.
    pub(super) fn free_name(&mut self, nick: &str) {
        while let Some(id) = self.robot_called(nick) {
            self.remove_robot(id, MAKES_ROOM);
        }
    }

    fn robot_called(&self, nick: &str) -> Option<PilotId> {
        let wanted = Likeness::of(nick);
        (self.robots.ids()).find(|&id| Likeness::of(self.roster.nick(id)).meets(&wanted))
    }

    fn add_robot(&mut self, team: Option<Team>) {
        let robots = self.robots.ids().map(|id| self.roster.nick(id));
        let robots: BTreeSet<_> = robots.map(names::fold).collect();
        let people: Vec<_> = self.peers.values().map(|peer| &peer.guest).collect();
        let record = self.robots.next_record(|name| {
            robots.contains(&names::fold(name)) || {
                let likeness = Likeness::of(name);
                people.iter().any(|guest| guest.answers_to(&likeness))
            }
        });
        let nick = record.name.clone();
        if self.host.log_robots {
            tracing::info!(nick, team = team.map(Team::number), "robot joined");
        }
        let rules = self.world.rules();
        let (user, host) = (
            names::user(&rules.robot_real_name),
            names::host(&rules.robot_host_name),
        );
        let ship = self.hangar.issue_to_robot(record.ship.as_ref());
        let id = self.roster.enrol(
            Identity {
                nick,
                user,
                host,
                team,
            },
            Role::Robot,
            Arc::clone(&ship),
        );
        self.commands
            .push(Command::Join(id, Entrant::robot(ship, team)));
        self.robots
            .recruit(id, team, &record, &self.world, &mut self.commands);
    }

    pub(super) fn remove_robot(&mut self, id: PilotId, why: &str) {
        // Clients announce the leaving of anyone with another mark.
        if let Some(robot) = self
            .roster
            .get(id)
            .filter(|robot| robot.standing.status == Status::Robot)
        {
            self.say(Audience::Everyone, format!("{} {why}.", robot.nick));
        }
        if self.host.log_robots {
            tracing::info!(nick = self.roster.nick(id), why, "robot left");
        }
        self.robots.retire(id);
        self.commands.push(Command::Leave(id));
    }
}
