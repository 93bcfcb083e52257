//! A pilot's new nick, team or ship, which waits until they have no ship in flight.

use std::sync::Arc;
use std::time::Instant;

use xpilot_formats::map::{Mode, Team};
use xpilot_pilot::PilotId;
use xpilot_sim::Command;
use xpilot_wire::Change;
use xpilot_wire::names::{self, Likeness};

use crate::admission::Door;
use crate::game::HostedGame;
use crate::limits::Limits;
use crate::listeners::Listeners;
use crate::message::{Audience, listing};
use crate::peers::Peers;
use crate::robots::{MAKES_ROOM, Robots};
use crate::scores;
use crate::seating::Occupant;

pub(crate) fn plan(
    id: PilotId,
    change: Change,
    door: &Door,
    game: &HostedGame,
    to: &mut Listeners,
) {
    let nick = change.nick.as_deref().map(names::nick);
    let is_taken = (nick.as_ref()).is_some_and(|nick| is_anothers(nick, id, door, &to.peers));
    let team = change.team.filter(|_| game.setup.map.mode() == Mode::Teams);
    let ship = (change.ship).map(|text| game.ships.issue(Some(&text.joined())));
    let Some(peer) = to.peers.of_pilot(id) else {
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
        peer.guest.next_team = team.filter(|_| team != peer.guest.identity.team);
        parts.extend(peer.guest.next_team.map(|_| "team"));
    }
    if let Some((ship, excuse)) = ship {
        parts.extend(excuse.is_none().then_some("ship"));
        notices.extend(excuse);
        peer.next_ship = Some(ship);
    }
    peer.confirm_change();
    if !parts.is_empty() {
        let parts = listing(&parts);
        notices.push(format!("You get your new {parts} with your next life."));
    }
    for text in notices {
        to.notify(Audience::Pilot(id), &text);
    }
}

fn is_anothers(nick: &str, asker: PilotId, door: &Door, peers: &Peers) -> bool {
    let (likeness, asker) = (
        Likeness::of(nick),
        peers.find(|it| it.pilot() == Some(asker)),
    );
    asker.is_some_and(|(from, asker)| {
        let mut holders = door.name_holders(peers, from, &asker.guest);
        holders.any(|it| it.answers_to(&likeness) && !std::ptr::eq(it, &asker.guest))
    })
}

/// What it takes to make a change. Robots give way to it.
pub(crate) struct Changer<'a> {
    pub(crate) game: &'a mut HostedGame,
    pub(crate) listeners: &'a mut Listeners,
    pub(crate) robots: &'a mut Robots,
    pub(crate) limits: &'a mut Limits,
}

impl Changer<'_> {
    /// Call it just before a step, so that a ship that appears in that step is the new one.
    pub(crate) fn make_due(&mut self, now: Instant) {
        let mut due = Vec::new();
        for peer in self.listeners.peers.iter_mut() {
            // Everyone is sent the pilot's ship again, as for an arrival.
            if let Some(id) = peer.pilot().filter(|_| peer.wants_change())
                && self.game.world.placement(id).is_none()
                && peer.changes.take(now)
                && self.limits.may_log_in(now, peer.guest.machine)
            {
                due.push(id);
            }
        }
        due.into_iter().for_each(|id| self.make(now, id));
    }

    fn make(&mut self, now: Instant, id: PilotId) {
        let (game, listeners) = (&mut *self.game, &mut *self.listeners);
        let Some(peer) = listeners.peers.of_pilot(id) else {
            return;
        };
        let (team, ship) = (peer.guest.next_team.take(), peer.next_ship.take());
        let nick = peer.guest.next_nick().map(str::to_owned);
        let looks_different = nick.is_some() || ship.is_some();
        if let Some(nick) = nick {
            peer.guest.rename(nick.clone());
            let old = listeners.roster.nick(id).to_owned();
            tracing::info!(nick, was = old, "renamed");
            self.robots.free_name(&nick, game, listeners);
            (listeners.recording).note(|recorder| recorder.name(id, &nick));
            listeners.roster.rename(id, nick.clone());
            listeners.say(Audience::Everyone, format!("{old} is now called {nick}."));
            self.robots.fill_seats(game, listeners);
        }
        if let Some(ship) = ship {
            game.commands.push(Command::Reshape(id, Arc::clone(&ship)));
            listeners.roster.set_ship(id, ship);
        }
        if looks_different {
            scores::tell_player(listeners, &game.world, Audience::Everyone, id);
        }
        if let Some(Err(why)) = team.map(|team| self.move_to(now, id, team)) {
            self.listeners.notify(Audience::Pilot(id), &why);
            // The client has taken the new team for granted.
            scores::tell_player(self.listeners, &self.game.world, Audience::Pilot(id), id);
        }
    }

    /// The error is for the pilot.
    pub(crate) fn move_to(&mut self, now: Instant, id: PilotId, team: Team) -> Result<(), String> {
        let (game, listeners, wanted) = (&mut *self.game, &mut *self.listeners, Some(team));
        if game.setup.map.mode() != Mode::Teams {
            return Err("This game has no teams.".to_owned());
        }
        let mut others = self.robots.occupants(&game.world, &listeners.peers);
        let guest = &mut listeners.peers.of_pilot(id).ok_or("You have left.")?.guest;
        if guest.identity.team == wanted {
            return Err(format!("You are on team {team} already."));
        }
        let is_like_them = |it: &Occupant| it.robot.is_none() && it.team == guest.identity.team;
        if let Some(index) = others.iter().position(is_like_them) {
            others.remove(index);
        }
        if game.seating.place_person(&others, wanted) != Ok(wanted) {
            return Err(format!("Team {team} has no base for you."));
        }
        // Everyone is sent the pilot's ship again, as for an arrival.
        if !self.limits.may_log_in(now, guest.machine) {
            return Err("Too many have come or changed team just now. Try again soon.".to_owned());
        }
        guest.identity.team = wanted;
        // The robot's base is free by the time that the pilot needs it, and the pilot's for a new robot.
        let occupants = self.robots.occupants(&game.world, &listeners.peers);
        if let Some(robot) = game.seating.robot_in_the_way(&occupants, team) {
            self.robots.remove(robot, MAKES_ROOM, game, listeners);
        }
        game.commands.push(Command::ChangeTeam(id, team));
        self.robots.fill_seats(game, listeners);
        Ok(())
    }
}
