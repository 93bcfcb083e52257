//! What a spectator can ask for.

use xpilot_pilot::Follow;
use xpilot_wire::contact::{Answer, Purpose};
use xpilot_wire::{Dialect, Extensions, names};

use super::{Client, Entry, Phase};
use crate::changes::Changes;
use crate::{Disconnect, Login};

impl Client {
    /// It does nothing unless the login [watches](Login::watches).
    pub fn follow(&mut self, whom: Follow) {
        if let Phase::Connected(session) = &mut self.phase
            && self.uplink.login.watches
        {
            session.follow(whom, &mut self.uplink);
        }
    }

    /// Asks for a base, with the nick, team, ship and modifier banks of `wanted`. The spectator goes on
    /// watching until there is one, and then connects again as a pilot.
    pub fn play(&mut self, wanted: &Login) {
        let (login, nick) = (&self.uplink.login, names::nick(&wanted.nick));
        if !login.watches {
            return;
        }
        if (&nick, wanted.team) != (&login.nick, login.team) {
            self.stop_waiting();
        }
        match self.is_baseless() {
            true => self.take_on(wanted),
            false => self.change(wanted),
        }
        self.uplink.login.takes_a_number = wanted.takes_a_number;
        (
            self.uplink.watcher.wants_to_play,
            self.uplink.watcher.refusal,
        ) = (true, None);
        self.ask_for_a_base();
        self.publish();
    }

    /// Whether we watch as a true spectator, and not as a paused pilot.
    pub(super) fn is_baseless(&self) -> bool {
        let has_a_base =
            matches!(&self.phase, Phase::Connected(it) if !it.dialect().uses(Extensions::PRESENCE));
        self.uplink.login.watches && !has_a_base
    }

    /// A spectator's choices wait in the login until they ask for a base.
    pub(super) fn take_on(&mut self, wanted: &Login) {
        let login = &mut self.uplink.login;
        (login.nick, login.team) = (names::nick(&wanted.nick), wanted.team);
        (login.ship, login.modifier_banks) = (wanted.ship.clone(), wanted.modifier_banks);
        (self.uplink.changes, self.namesake) = (Changes::new(login), 1);
    }

    /// Gives up a spectator's place in the queue. The watching goes on.
    pub fn stop_waiting(&mut self) {
        self.leave_the_queue();
        (
            self.uplink.watcher.wants_to_play,
            self.uplink.watcher.queue_place,
        ) = (false, None);
        self.publish();
    }

    fn publish(&mut self) {
        if let Phase::Connected(session) = &mut self.phase {
            session.publish(&self.uplink);
        }
    }

    /// The dialect of a game that we watch, and have asked to play in.
    pub(super) fn awaited_game(&self) -> Option<Dialect> {
        let Phase::Connected(session) = &self.phase else {
            return None;
        };
        let is_waiting = session.is_spectator() && self.uplink.watcher.wants_to_play;
        is_waiting.then(|| session.dialect())
    }

    pub(super) fn ask_for_a_base(&mut self) {
        if let Some(dialect) = self.awaited_game() {
            self.apply(dialect, self.uplink.login.team, Purpose::Play, false);
        }
    }

    /// It is not acknowledged, so it is said as often as a goodbye.
    pub(super) fn leave_the_queue(&mut self) {
        let dialect = match self.phase {
            Phase::Entering(Entry { dialect, .. }) => Some(dialect),
            _ => self.awaited_game(),
        };
        if let Some(dialect) = dialect.filter(|it| it.uses(Extensions::PRESENCE)) {
            (0..super::GOODBYES)
                .for_each(|_| self.apply(dialect, None, Purpose::LeaveTheQueue, false));
        }
    }

    /// Takes an answer to a spectator's request for a base, other than that there is one.
    pub(super) fn hear_of_the_queue(&mut self, answer: &Answer) {
        if let &Answer::Queued(place) = answer {
            self.uplink.watcher.queue_place = Some(place);
        } else if self.take_a_number(answer) {
            self.ask_for_a_base();
        } else if let Err(why) = self.check_refusal(answer) {
            let why = match why {
                Disconnect::NameInUse(nick) => format!("the name {nick} is in use"),
                Disconnect::Refused(why) => why,
                why => why.to_string(),
            };
            self.stop_waiting();
            if let Phase::Connected(session) = &mut self.phase {
                session.say(format!("You cannot join: {why}."));
            }
            self.uplink.watcher.refusal = Some(why);
        }
        self.publish();
    }
}
