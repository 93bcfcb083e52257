//! Robots coming and going to suit the people in the game.

use std::collections::BTreeSet;
use std::sync::Arc;

use xpilot_formats::map::Team;
use xpilot_pilot::{PilotId, Status};
use xpilot_sim::{Command, Entrant, World};
use xpilot_wire::names::{self, Likeness};

use super::members::Robots;
use crate::game::HostedGame;
use crate::listeners::Listeners;
use crate::message::Audience;
use crate::peers::Peers;
use crate::roster::{Identity, Role};
use crate::seating::{Occupant, RobotChange};

pub(crate) const MAKES_ROOM: &str = "makes room for a person";

impl Robots {
    /// The people, and then these robots.
    pub(crate) fn occupants(&self, world: &World, peers: &Peers) -> Vec<Occupant> {
        let occupant = |team, pilot: Option<PilotId>, robot| {
            let standing = pilot.and_then(|id| world.standing(id)).unwrap_or_default();
            Occupant {
                team,
                robot,
                score: standing.score,
                paused: standing.status == Status::Paused,
                is_baseless: standing.status == Status::Paused && standing.base.is_none(),
            }
        };
        let people = (peers.iter()).map(|it| occupant(it.guest.identity.team, it.pilot(), None));
        let robots = (self.flying.iter()).map(|(&id, it)| occupant(it.team, Some(id), Some(id)));
        people.chain(robots).collect()
    }

    /// Call it whenever the people change. A robot's leaving then comes before the joining of
    /// whoever needs its base.
    pub(crate) fn fill_seats(&mut self, game: &mut HostedGame, listeners: &mut Listeners) {
        loop {
            let occupants = self.occupants(&game.world, &listeners.peers);
            match game.seating.next_change(&occupants) {
                Some(RobotChange::Add(team)) => self.add(team, game, listeners),
                Some(RobotChange::Remove(id)) => self.remove(id, MAKES_ROOM, game, listeners),
                None => return,
            }
        }
    }

    /// A robot gives up its name as readily as its base.
    pub(crate) fn free_name(
        &mut self,
        nick: &str,
        game: &mut HostedGame,
        listeners: &mut Listeners,
    ) {
        let wanted = Likeness::of(nick);
        let has_it = |&id: &PilotId| Likeness::of(listeners.roster.nick(id)).meets(&wanted);
        for id in self.ids().filter(has_it).collect::<Vec<_>>() {
            self.remove(id, MAKES_ROOM, game, listeners);
        }
    }

    pub(super) fn add(
        &mut self,
        team: Option<Team>,
        game: &mut HostedGame,
        listeners: &mut Listeners,
    ) {
        let Listeners { peers, roster, .. } = listeners;
        let robots: BTreeSet<_> = self.ids().map(|id| names::fold(roster.nick(id))).collect();
        let record = self.cast.next(|name| {
            robots.contains(&names::fold(name)) || {
                let likeness = Likeness::of(name);
                peers.guests().any(|guest| guest.answers_to(&likeness))
            }
        });
        if game.host.log_robots {
            let (nick, team) = (&record.name, team.map(Team::number));
            tracing::info!(nick, team, "robot joined");
        }
        let identity = Identity {
            nick: record.name.clone(),
            user: names::user(&game.world.rules().robot_real_name),
            host: names::host(&game.world.rules().robot_host_name),
            team,
        };
        let ship = game.ships.issue_to_robot(record.ship.as_ref());
        let id = roster.enrol(identity, Role::Robot, Arc::clone(&ship));
        (game.commands).push(Command::Join(id, Entrant::robot(ship, team)));
        self.recruit(id, team, &record, &game.world, &mut game.commands);
    }

    pub(crate) fn remove(
        &mut self,
        id: PilotId,
        why: &str,
        game: &mut HostedGame,
        to: &mut Listeners,
    ) {
        // Clients announce the leaving of anyone with another mark.
        if let Some(robot) = (to.roster.get(id)).filter(|it| it.standing.status == Status::Robot) {
            to.say(Audience::Everyone, format!("{} {why}.", robot.nick));
        }
        if game.host.log_robots {
            tracing::info!(nick = to.roster.nick(id), why, "robot left");
        }
        self.retire(id);
        game.commands.push(Command::Leave(id));
    }
}
