//! Asking to enter, and what each answer leads to.

use std::time::Instant;

use xpilot_formats::map::Team;
use xpilot_formats::printable;
use xpilot_wire::contact::{
    Answer, Application, GateReply, Introduction, Purpose, Query, Refusal, Reply, Request,
};
use xpilot_wire::{Dialect, Extensions, Version, names};

use super::{Client, Phase};
use crate::Disconnect;
use crate::session::{DISPLAY, Uplink};

/// The highest number that a nick is tried with.
const MAX_NAMESAKES: u32 = 99;
/// The host name that we claim. A 4.5.5 server freezes on any that it would have to look up.
const HOST: &str = "127.0.0.1";

#[derive(Debug)]
pub(super) struct Entry {
    pub(super) dialect: Dialect,
    /// The one that we ask for: the pilot's, or our guess for a server that will not choose.
    pub(super) team: Option<Team>,
    /// Our place, and when we were first given one.
    pub(super) queued: Option<(u16, Instant)>,
    /// The server's refusal to let us watch while we wait. It may come more than once.
    no_watching: Option<Answer>,
}

impl Client {
    pub(super) fn ask_to_enter(&mut self, dialect: Dialect, team: Option<Team>) {
        let purpose = match self.uplink.login.watches && dialect.uses(Extensions::PRESENCE) {
            true => Purpose::Watch,
            false => Purpose::Play,
        };
        self.apply(
            dialect,
            team,
            purpose,
            matches!(self.phase, Phase::Connected(_)),
        );
    }

    pub(super) fn apply(
        &mut self,
        dialect: Dialect,
        team: Option<Team>,
        purpose: Purpose,
        is_resuming: bool,
    ) {
        let nick = &self.uplink.login.nick;
        let application = Application {
            nick: names::classic(nick),
            display: DISPLAY.to_owned(),
            host: HOST.to_owned(),
            team,
            introduction: Some(Introduction {
                nick: nick.clone(),
                token: self.token,
                is_resuming,
                purpose,
                knock: self.gate.knock.clone(),
            }),
        };
        self.ask(
            dialect.version(),
            dialect.extensions(),
            Query::Enter(application),
        );
    }

    pub(super) fn ask(&mut self, version: Version, greeting: Option<Extensions>, query: Query) {
        let (user, port) = (self.uplink.login.user.clone(), self.local_port);
        self.uplink.outbox.ask(&Request {
            version,
            user,
            port,
            query,
            greeting,
        });
    }

    pub(super) fn on_reply(
        &mut self,
        now: Instant,
        Reply { version, answer }: Reply,
    ) -> Result<(), Disconnect> {
        if let Answer::Gate(reply) = answer {
            return self.hear_gate(now, reply);
        }
        if matches!(self.phase, Phase::Entering(_)) && self.take_a_number(&answer) {
            self.nudge(now);
            return Ok(());
        }
        let login = &self.uplink.login;
        match (&mut self.phase, answer) {
            (Phase::Contacting, _) if !version.is_supported() => {
                return Err(Disconnect::Incompatible(version));
            }
            (Phase::Contacting, answer) => {
                let greeting = match answer {
                    Answer::Contact(greeting) => greeting,
                    // An old server may balk at our version, and still tell us its own.
                    _ => None,
                };
                self.phase = Phase::Entering(Entry {
                    dialect: Dialect::new(version, greeting),
                    team: login.team,
                    queued: None,
                    no_watching: None,
                });
            }
            (&mut Phase::Entering(Entry { dialect, .. }), Answer::Admitted { port }) => {
                // Ours plays on its contact port, which a router may know by another number.
                if dialect.extensions().is_none() {
                    self.uplink.outbox.game_port = port;
                }
                self.connect(dialect);
            }
            (Phase::Entering(entry), answer) if entry.no_watching.as_ref() == Some(&answer) => {
                return Ok(());
            }
            (Phase::Entering(entry), Answer::Queued(place))
                if login.watches_in_queue
                    && !login.watches
                    && entry.no_watching.is_none()
                    && entry.dialect.uses(Extensions::PRESENCE) =>
            {
                let Uplink { login, watcher, .. } = &mut self.uplink;
                (login.watches, watcher.wants_to_play, watcher.queue_place) =
                    (true, true, Some(place));
            }
            (Phase::Entering(entry), Answer::Queued(place)) => {
                entry.queued = Some((place, entry.queued.map_or(now, |(_, since)| since)));
                self.is_coming_back = false;
                // Asking again at once would make the two ends chase each other.
                return Ok(());
            }
            // One who may not watch still wants a base.
            (Phase::Entering(entry), answer)
                if self.uplink.watcher.wants_to_play
                    && entry.dialect.uses(Extensions::PRESENCE)
                    && answer.entry_refusal().is_some() =>
            {
                entry.no_watching = Some(answer);
                self.uplink.stop_watching();
            }
            (Phase::Entering(entry), answer) if login.team.is_none() => {
                let next = match (answer.entry_refusal(), entry.team) {
                    (Some((Refusal::TEAM_NOT_SET, None)), None) => Some(Team::ZERO),
                    (Some((Refusal::TEAM_NOT_SET, _)), Some(_)) => return Ok(()),
                    (Some((Refusal::TEAM_FULL, _)), Some(full)) => Team::new(full.number() + 1),
                    _ => return self.check_refusal(&answer),
                };
                entry.team = Some(next.ok_or(Disconnect::GameFull)?);
            }
            (_, answer) => return self.check_refusal(&answer),
        }
        self.nudge(now);
        Ok(())
    }

    pub(super) fn hear_gate(&mut self, now: Instant, reply: GateReply) -> Result<(), Disconnect> {
        let is_asking = matches!(self.phase, Phase::Entering(_))
            || self.lost_game(now).or(self.awaited_game()).is_some();
        if is_asking && self.gate.hear(now, reply, &self.uplink.login)? {
            self.nudge(now);
        }
        Ok(())
    }

    /// Gives whether the answer says that our nick is in use, and we have another to try.
    pub(super) fn take_a_number(&mut self, answer: &Answer) -> bool {
        let Uplink {
            login,
            changes,
            watcher,
            ..
        } = &mut self.uplink;
        let tries_again = matches!(answer.entry_refusal(), Some((Refusal::NAME_IN_USE, _)))
            && (login.takes_a_number || login.watches && !watcher.wants_to_play)
            && self.namesake < MAX_NAMESAKES;
        if tries_again {
            self.namesake += 1;
            login.nick = names::numbered(changes.wanted_nick(), self.namesake);
        }
        tries_again
    }

    pub(super) fn check_refusal(&self, answer: &Answer) -> Result<(), Disconnect> {
        Err(match answer.entry_refusal() {
            None => return Ok(()),
            Some((Refusal::GAME_FULL, _)) => Disconnect::GameFull,
            Some((Refusal::NAME_IN_USE, _)) => {
                Disconnect::NameInUse(self.uplink.login.nick.clone())
            }
            Some((_, Some(detail))) => Disconnect::Refused(printable(detail)),
            Some((refusal, None)) => Disconnect::Refused(refusal.to_string()),
        })
    }
}
