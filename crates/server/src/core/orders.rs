//! Where each thing that a pilot says, or that the owner orders, goes.

use std::time::Instant;

use xpilot_formats::options::{Effect, Spec, all, find};
use xpilot_formats::printable;
use xpilot_pilot::PilotId;
use xpilot_sim::Command;
use xpilot_wire::contact::{Order as OwnersOrder, Refusal};
use xpilot_wire::secret::Secret;
use xpilot_wire::{Change, Speech, talk};

use super::Core;
use crate::admission::Lock;
use crate::chat::{Note, Order, Response, Talker};
use crate::listeners::log_deed;
use crate::message::{Audience, signed};
use crate::operators::{self, AfterProof, OWNER};
use crate::peers::Parting;
use crate::ranking::NO_RANKINGS;
use crate::{bans, changes, options};

impl Core {
    pub(super) fn hear_speech(&mut self, now: Instant, pilot: PilotId, speech: Speech) {
        let (Some(peer), host) = (self.listeners.peers.of_pilot(pilot), &self.game.host) else {
            return;
        };
        match speech {
            Speech::Chat(to, text) => self.relay(now, pilot, |it| it.says(to, &text)),
            Speech::Command(line) => self.relay(now, pilot, |it| it.command(&line)),
            Speech::Claim(secret, share) => self.secrets.answer_claim(host, peer, secret, share),
            Speech::Badge(badge) => {
                if let Some(ranker) = &mut self.ranker {
                    ranker.take_badge(pilot, &badge, &mut self.listeners);
                }
            }
            Speech::Proof(sealed) => {
                match operators::check_proof(now, peer, &sealed, host, &mut self.limits) {
                    Some(AfterProof::Obey(line)) => self.relay(now, pilot, |it| it.command(&line)),
                    Some(AfterProof::Reply(text)) => self.listeners.reply(pilot, text),
                    None => {}
                }
            }
        }
    }

    /// Carries out all that `speak` makes of what a pilot has said.
    pub(super) fn relay(
        &mut self,
        now: Instant,
        pilot: PilotId,
        speak: impl FnOnce(&Talker<'_>) -> Vec<Response>,
    ) {
        let (roster, peers) = (&self.listeners.roster, &mut self.listeners.peers);
        let (Some(player), Some(peer)) = (roster.get(pilot), peers.of_pilot(pilot)) else {
            return;
        };
        let (ip, is_operator) = (peer.guest.machine.ip, peer.guest.is_operator());
        let (nick, user) = (player.nick.clone(), peer.guest.identity.user.clone());
        let talker = Talker {
            player,
            is_operator,
            roster,
            world: &self.game.world,
            host: &self.game.host,
        };
        for response in speak(&talker) {
            match response {
                Response::Say(audience, text) => self.listeners.pass_on(audience, pilot, text),
                Response::Negotiate(it) => self.game.commands.push(Command::Ally(pilot, it)),
                Response::Order(order) => {
                    if let Err(why) = self.carry_out(now, pilot, &nick, order) {
                        self.listeners.reply(pilot, &why);
                    }
                }
                Response::Note(text) => self.notes.push(Note {
                    pilot,
                    echo: format!("{}:[GOD]", signed(&text, &nick)),
                    entry: format!("{nick} ({user}@{ip}): {}", text.trim()),
                }),
            }
        }
    }

    /// `by` is the pilot's nick, and the error is for them.
    fn carry_out(
        &mut self,
        now: Instant,
        pilot: PilotId,
        by: &str,
        order: Order,
    ) -> Result<(), String> {
        let (game, listeners) = (&mut self.game, &mut self.listeners);
        let (door, denied) = (&mut self.admission.door, &mut self.denied);
        let is_locked = door.lock != Lock::Open;
        match order {
            Order::Advance(nick) => {
                let nick = door.queue.advance(&nick);
                let nick = nick.ok_or("Nobody of that name is waiting; /queue lists them.")?;
                log_deed(&format!("{nick} was put first in the queue by {by}."));
                listeners.reply(pilot, &format!("{nick} is next in the queue."));
            }
            Order::Ban(None) => bans::list(pilot, denied, listeners),
            Order::Ban(Some(target)) => bans::ban(pilot, target, denied, listeners)?,
            Order::Kick(victim) => self.kick(victim, by),
            Order::Lock(Some(true)) if !is_locked => door.set_lock(Lock::ByOperator, by, listeners),
            Order::Lock(Some(false)) if is_locked => door.set_lock(Lock::Open, by, listeners),
            Order::Lock(_) if is_locked => listeners.reply(pilot, "The game is locked."),
            Order::Lock(_) => listeners.reply(pilot, "The game is open."),
            Order::Map(name) => {
                self.maps.ask(&name, Some(pilot), game)?;
                if !name.is_empty() {
                    let name = printable(&name);
                    log_deed(&format!("The map {name} was asked for by {by}."));
                }
            }
            Order::Name(nick) => {
                let (nick, team, ship) = (Some(nick), None, None);
                changes::plan(pilot, Change { nick, team, ship }, door, game, listeners);
            }
            // The original clients can send a password only as it is.
            Order::Password(guess) => {
                let (host, limits) = (&game.host, &mut self.limits);
                let is_right = self.secrets.matches(host, Secret::Password, &guess);
                let peer = listeners.peers.of_pilot(pilot).ok_or("You have left.")?;
                let text = operators::try_password(now, &mut peer.guest, is_right, host, limits)?;
                listeners.reply(pilot, text);
            }
            Order::Pause(victim) => {
                game.commands.push(Command::Pause(victim));
                let nick = listeners.roster.nick(victim);
                listeners.proclaim(&format!("{nick} was paused by {by}."));
            }
            Order::Queue if door.queue.is_empty() => listeners.reply(pilot, "Nobody is waiting."),
            Order::Queue => {
                let nicks = door.queue.guests().map(|it| it.identity.nick.clone());
                listeners.reply_with_list(pilot, "Waiting", &nicks.collect::<Vec<_>>());
            }
            Order::Rank(name) => {
                (self.ranker.as_mut().ok_or(NO_RANKINGS)?).show(pilot, &name, &listeners.roster);
            }
            Order::Reset { all } => {
                let (command, what) = match all {
                    true => (Command::NewGame, "Total"),
                    false => (Command::NewRound, "Round"),
                };
                self.end_timers.end_intermission();
                game.commands.push(command);
                listeners.proclaim(&format!("{what} reset by {by}!"));
            }
            Order::Set(spec, value) => {
                options::set((spec, &value), Some(pilot), game, listeners, denied, door)
                    .map_err(|(_, why)| why)?;
                if !spec.is_listed() {
                    listeners.reply(pilot, &format!("{} is set.", spec.name()));
                }
            }
            Order::Team(team) => self.changer().move_to(now, pilot, team)?,
            Order::Unban(name) => bans::unban(pilot, &name, denied, listeners)?,
            Order::Unrank(name) => {
                (self.ranker.as_mut().ok_or(NO_RANKINGS)?).remove(pilot, &name, &listeners.roster);
            }
        }
        Ok(())
    }

    pub(super) fn obey_owner(&mut self, order: &OwnersOrder) -> Result<(), Refusal> {
        let (door, listeners) = (&mut self.admission.door, &mut self.listeners);
        match order {
            OwnersOrder::ToggleLock => match door.lock {
                Lock::Open => door.set_lock(Lock::ByOwner, OWNER, listeners),
                Lock::ByOwner | Lock::ByOperator => door.set_lock(Lock::Open, OWNER, listeners),
            },
            OwnersOrder::Message(text) => {
                tracing::info!(text, "the owner has spoken");
                let text = signed(&printable(text), "*Server owner*");
                listeners.say(Audience::Everyone, text);
            }
            OwnersOrder::Shutdown { seconds, reason } => {
                let seconds = u32::try_from(*seconds).map_err(|_| Refusal::INVALID)?;
                (self.end_timers).plan_shutdown(seconds, &printable(reason), &self.game, listeners);
            }
            OwnersOrder::Kick(name) => {
                let pilots: Vec<_> = listeners.roster.pilots().collect();
                let victim = talk::called(name, &pilots).map(|it| it.id);
                self.kick(victim.ok_or(Refusal::NO_SUCH_PLAYER)?, OWNER);
            }
            &OwnersOrder::MaxRobots(count) => {
                let option = |effect| all().iter().find(|it| it.effect() == Some(effect));
                self.set_for_owner(option(Effect::MostRobots), &count.to_string())?;
                if self.game.world.rules().min_robots > count {
                    self.set_for_owner(option(Effect::FewestRobots), &count.to_string())?;
                }
            }
            OwnersOrder::SetOption(text) => {
                let (name, value) = text.split_once(':').ok_or(Refusal::INVALID)?;
                self.set_for_owner(find(name.trim()), value.trim())?;
            }
        }
        Ok(())
    }

    fn set_for_owner(&mut self, spec: Option<&'static Spec>, value: &str) -> Result<(), Refusal> {
        let setting = (spec.ok_or(Refusal::NO_SUCH_OPTION)?, value);
        let (game, listeners) = (&mut self.game, &mut self.listeners);
        let (door, denied) = (&mut self.admission.door, &mut self.denied);
        options::set(setting, None, game, listeners, denied, door).map_err(|(status, _)| status)
    }

    fn kick(&mut self, victim: PilotId, by: &str) {
        let (game, listeners) = (&mut self.game, &mut self.listeners);
        let text = format!("{} was kicked out by {by}.", listeners.roster.nick(victim));
        log_deed(&text);
        listeners.announce(&text);
        if self.robots.contains(victim) {
            self.robots.remove(victim, "has to go", game, listeners);
            self.robots.fill_seats(game, listeners);
        } else {
            let reason = format!("you were kicked out by {by}");
            listeners.peers.send_away(victim, &reason, Parting::ForGood);
        }
    }
}
