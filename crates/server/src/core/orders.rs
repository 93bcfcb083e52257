//! Carrying out the commands that change the game, or need more than the game to answer.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use xpilot_formats::map::{Mode, Team};
use xpilot_formats::options::{Spec, Value};
use xpilot_formats::printable;
use xpilot_pilot::PilotId;
use xpilot_sim::Command;
use xpilot_wire::contact::Refusal;
use xpilot_wire::{Change, Setup};

use super::Core;
use super::contact::OWNER;
use crate::Opponents;
use crate::chat::{Audience, Order};
use crate::deny;
use crate::hangar::Hangar;
use crate::news::headline;
use crate::seating::{Seating, Sitter};

impl Core {
    /// The error is for the pilot.
    pub(super) fn carry_out(
        &mut self,
        now: Instant,
        (pilot, from): (PilotId, SocketAddr),
        order: Order,
    ) -> Result<(), String> {
        let by = &self.roster.nick(pilot).to_owned();
        match order {
            Order::Advance(nick) => {
                let nick = self.queue.advance(&nick);
                let nick = nick.ok_or("Nobody of that name is waiting; /queue lists them.")?;
                log_deed(&format!("{nick} was put first in the queue by {by}."));
                let text = format!("{nick} is next in the queue.");
                self.reply(pilot, &text);
            }
            Order::Ban(None) => self.list_bans(pilot),
            Order::Ban(Some(target)) => self.ban((pilot, from), target)?,
            Order::Kick(victim) => self.kick(victim, by),
            Order::Lock(Some(locked)) if locked != self.is_locked => {
                self.set_lock(locked, by);
                self.lock_lapses = locked;
            }
            Order::Lock(_) if self.is_locked => self.reply(pilot, "The game is locked."),
            Order::Lock(_) => self.reply(pilot, "The game is open."),
            Order::Map(name) => {
                self.ask_for_map(&name, Some(pilot))?;
                if !name.is_empty() {
                    log_deed(&format!(
                        "The map {} was asked for by {by}.",
                        printable(&name)
                    ));
                }
            }
            Order::Name(nick) => {
                let (nick, team, ship) = (Some(nick), None, None);
                self.plan_change((pilot, from), Change { nick, team, ship });
            }
            Order::Password(guess) => self.check_password(now, (pilot, from), &guess),
            Order::Pause(victim) => {
                self.commands.push(Command::Pause(victim));
                self.proclaim(&format!("{} was paused by {by}.", self.roster.nick(victim)));
            }
            Order::Queue if self.queue.is_empty() => self.reply(pilot, "Nobody is waiting."),
            Order::Queue => {
                let nicks = self.queue.guests().map(|it| it.identity.nick.clone());
                self.reply_with_list(pilot, "Waiting", &nicks.collect::<Vec<_>>());
            }
            Order::Reset { all } => {
                let (command, what) = match all {
                    true => (Command::NewGame, "Total"),
                    false => (Command::NewRound, "Round"),
                };
                self.intermission = None;
                self.commands.push(command);
                self.proclaim(&format!("{what} reset by {by}!"));
            }
            Order::Set(spec, value) => {
                (self.set_option(spec, &value, Some(pilot))).map_err(|(_, why)| why)?;
                if !spec.is_listed() {
                    self.reply(pilot, &format!("{} is set.", spec.name()));
                }
            }
            Order::Team(team) => self.change_team(now, (pilot, from), team)?,
            Order::Unban(name) => self.unban(pilot, &name)?,
        }
        Ok(())
    }

    /// Tells everyone, and the log, what an operator has done.
    fn proclaim(&mut self, text: &str) {
        log_deed(text);
        self.say(Audience::Everyone, headline(crate::news::clipped(text)));
    }

    pub(super) fn set_lock(&mut self, locked: bool, by: &str) {
        (self.is_locked, self.lock_lapses) = (locked, false);
        let state = if locked { "locked" } else { "unlocked" };
        self.proclaim(&format!("The game was {state} by {by}."));
    }

    pub(super) fn kick(&mut self, victim: PilotId, by: &str) {
        let text = format!("{} was kicked out by {by}.", self.roster.nick(victim));
        log_deed(&text);
        self.announce(&text);
        if self.robots.contains(victim) {
            self.remove_robot(victim, "has to go");
            self.seat_robots();
        } else {
            self.send_away(victim, &format!("you were kicked out by {by}"));
            self.absentees.disown(victim);
        }
    }

    /// With no `setter` it is the owner's order.
    pub(super) fn set_option(
        &mut self,
        spec: &'static Spec,
        value: &str,
        setter: Option<PilotId>,
    ) -> Result<(), (Refusal, String)> {
        let by = setter.map_or(OWNER, |it| self.roster.nick(it)).to_owned();
        let name = spec.name();
        if let Some(why) = spec.why_no_effect() {
            let why = format!("{name} has no effect: {why}.");
            return Err((Refusal::FIXED_OPTION, why));
        }
        // Cannons are given their teams as the map is read.
        if !spec.is_tunable() || name == "teamCannons" {
            let why = format!("{name} cannot change during a game.");
            return Err((Refusal::FIXED_OPTION, why));
        }
        let invalid = |why: String| (Refusal::INVALID, why + ".");
        let setting = spec.parse(value).map_err(|error| invalid(error.message))?;
        if name == "denyHosts" {
            let ranges = deny::ranges(value).map_err(|error| invalid(error.to_string()))?;
            if let Some(from) = setter.and_then(|it| self.address_of(it)) {
                (self.spare_operator(from, &ranges)).map_err(|why| (Refusal::INVALID, why))?;
            }
            self.denied.hosts = ranges;
        }
        if let ("maxRobots", Some(opponents), &Value::Int(count)) =
            (name, &mut self.opponents, setting.value())
        {
            let all_bases = self.setup.map.bases().len().saturating_sub(1);
            *opponents = Opponents::Exactly(count.try_into().unwrap_or(all_bases));
        }
        if spec.is_listed() {
            let value = printable(&setting.value().to_string());
            // The host's own options stay out of a recording.
            let tape = self.tape.take_if(|_| !spec.is_rule());
            self.proclaim(&format!("Option {name} set to {value} by {by}."));
            self.tape = self.tape.take().or(tape);
        } else {
            log_deed(&format!("{name} set by {by}."));
        }
        let asks_for_robots =
            matches!(name, "maxRobots" | "minRobots") && *setting.value() != Value::Int(0);
        if let Some(operator) = setter.filter(|_| asks_for_robots && self.seating.bars_robots()) {
            let why = "No robot can join, since robotTeam has no base on this map. \
                /set restrictRobots no lets them join any team.";
            self.reply(operator, why);
        }
        if spec.is_rule() {
            self.commands.push(Command::Set(setting));
        } else {
            let old_password = self.host.password.clone();
            self.host.apply(&setting);
            if self.host.password != old_password {
                self.depose_operators(setter);
            }
            self.hangar = Hangar::new(self.world.rules(), &self.host);
        }
        Ok(())
    }

    /// Renews all that was worked out from the world's map and rules.
    pub(super) fn follow_rules(&mut self) {
        let (map, rules) = (self.world.map(), self.world.rules());
        self.setup = Setup::new(Arc::clone(map), rules);
        self.seating = Seating::new(map, rules, self.opponents);
        self.hangar = Hangar::new(rules, &self.host);
    }

    pub(super) fn change_team(
        &mut self,
        now: Instant,
        (pilot, from): (PilotId, SocketAddr),
        team: Team,
    ) -> Result<(), String> {
        if self.setup.map.mode() != Mode::Teams {
            return Err("This game has no teams.".to_owned());
        }
        let (mut others, wanted) = (self.sitters(), Some(team));
        let guest = &mut self.peers.get_mut(&from).ok_or("You have left.")?.guest;
        let identity = &mut guest.identity;
        if identity.team == wanted {
            return Err(format!("You are on team {team} already."));
        }
        let is_like_them = |it: &Sitter| it.robot.is_none() && it.team == identity.team;
        if let Some(index) = others.iter().position(is_like_them) {
            others.remove(index);
        }
        if self.seating.place_person(&others, wanted) != Ok(wanted) {
            return Err(format!("Team {team} has no base for you."));
        }
        // Everyone is sent the pilot's ship again, as for an arrival.
        if !self.limits.may_log_in(now, guest.origin) {
            return Err("Too many have come or changed team just now. Try again soon.".to_owned());
        }
        identity.team = wanted;
        // The robot's base is free by the time that the pilot needs it, and the pilot's for a new robot.
        if let Some(robot) = self.seating.robot_in_the_way(&self.sitters(), team) {
            self.remove_robot(robot, super::seats::MAKES_ROOM);
        }
        self.commands.push(Command::ChangeTeam(pilot, team));
        self.seat_robots();
        Ok(())
    }
}

pub(super) fn log_deed(deed: &str) {
    tracing::info!(deed, "operator");
}
