//! The contact port: questions from strangers, and orders from the owner.

use std::net::SocketAddr;
use std::time::Instant;

use xpilot_formats::{options, printable};
use xpilot_wire::contact::{Answer, Application, Purpose, Query, Refusal, Reply, Request};
use xpilot_wire::secret::Secret;
use xpilot_wire::{Dialect, Extensions, Version};

use super::Core;
use crate::admission::Seats;
use crate::guest::Guest;
use crate::machine::Machine;
use crate::status;

/// For the log, in place of a user name that may be a key with a slip in it.
const UNNAMED: &str = "-";
/// The protocol has the owner ask for a number and repeat it. Here it proves nothing, since the
/// user name of each request must be the owner's key.
const CREDENTIALS: u32 = 1;

impl Core {
    pub(super) fn answer_request(
        &mut self,
        now: Instant,
        (from, machine): (SocketAddr, Machine),
        request: &Request,
    ) {
        if !self.limits.may_ask(now, machine) {
            return;
        }
        let is_rationed = match request.query {
            Query::Status => true,
            // Unless a pilot at this address was still owed the list.
            Query::Options => !(self.listeners.peers.iter_mut())
                .filter(|peer| peer.guest.machine == machine)
                .any(|peer| std::mem::take(&mut peer.is_owed_options)),
            _ => false,
        };
        if is_rationed && !self.limits.may_have_report(now, machine) {
            return;
        }
        let can_rejoin = request
            .greeting
            .is_some_and(|it| it.contains(Extensions::REJOIN));
        let newest = match request.query {
            // The map may have changed since it made contact. If so, it is told to start again.
            Query::Enter(_) if can_rejoin => Version::POLYGONS,
            _ => self.game.setup.newest_version(),
        };
        let (version, servable) = Reply::version_for(request, newest);
        let answers = if servable {
            self.answers(now, (from, machine), request, version)
        } else {
            let why = format!("it speaks protocol {}", request.version);
            self.limits.log_refusal(now, machine, UNNAMED, &why);
            vec![Answer::refuse(request, Refusal::VERSION, None)]
        };
        let sizes = (answers.into_iter()).map(|answer| self.outbox.answer(from, version, answer));
        let bytes = sizes.sum();
        if is_rationed {
            self.limits.charge_report(now, machine, bytes);
        }
    }

    /// A new one shuts out all who have no seat. A spectator has no name by which to be kicked.
    pub(super) fn follow_join_password(&mut self, now: Instant) {
        let password = self.game.join_password();
        if self.gate.follow(password.unwrap_or_default()) && password.is_some() {
            self.admission.forget_newcomers(now);
            let reason = Some("the game has a new password");
            (self.listeners.spectators).dismiss_each(&mut self.outbox, |_| reason);
        }
    }

    /// The answer to one who has yet to prove the password of a private game.
    fn stop_at_gate(
        &mut self,
        now: Instant,
        from: SocketAddr,
        guest: &Guest,
        (request, asked): (&Request, &Application),
    ) -> Option<Answer> {
        self.follow_join_password(now);
        let limits = self.game.join_password().and(Some(&mut self.limits))?;
        let (machine, nick) = (guest.machine, guest.identity.nick.as_str());
        if !guest.dialect.uses(Extensions::GATE | Extensions::PILOT) {
            let why = "the game is private, and this client cannot give its password";
            limits.log_refusal(now, machine, nick, why);
            return Some(Answer::refuse(request, Refusal::LOCKED, Some(why.into())));
        }
        let knock = asked.introduction.as_ref().and_then(|it| it.knock.as_ref());
        let reply = (self.gate).hear(now, (from, machine), (knock, nick), limits);
        reply.map(Answer::Gate)
    }

    fn answers(
        &mut self,
        now: Instant,
        (from, machine): (SocketAddr, Machine),
        request: &Request,
        version: Version,
    ) -> Vec<Answer> {
        let dialect = Dialect::new(version, request.greeting);
        let refuse = |refusal| Answer::refuse(request, refusal, None);
        let has_key = (self.secrets).matches(&self.game.host, Secret::OwnerKey, &request.user);
        // From another machine the key would have crossed the network as it is.
        let is_owner = has_key && machine.is_local;
        vec![match &request.query {
            Query::Contact => Answer::Contact(dialect.extensions()),
            Query::Status if dialect.uses(Extensions::UTF8) => {
                Answer::Utf8Status(status::report(&self.summary()))
            }
            Query::Status => Answer::Status(status::report(&status::in_plain(self.summary()))),
            Query::Options => {
                let listed = options::listed(self.game.world.rules(), &self.game.host).into_iter();
                let entries = listed.map(|(name, value)| printable(&format!("{name}:{value}")));
                return Answer::option_pages(entries);
            }
            // A pilot's user name goes into the log.
            Query::Enter(_) if has_key => {
                let why = "the owner's key is no user name";
                self.limits.log_refusal(now, machine, UNNAMED, why);
                refuse(Refusal::INVALID)
            }
            Query::Enter(asked) => {
                let guest = Guest::new(machine, dialect, &request.user, asked);
                if guest.purpose == Purpose::LeaveTheQueue {
                    self.admission.door.queue.leave(from, &guest);
                    return Vec::new();
                }
                if let Some(answer) = self.stop_at_gate(now, from, &guest, (request, asked)) {
                    return vec![answer];
                }
                let seats = Seats::new(now, &self.game, &self.listeners, &self.robots);
                let is_resuming = asked.introduction.as_ref().is_some_and(|it| it.is_resuming);
                if self.admission.is_stale(seats, from, &guest, is_resuming) {
                    return Vec::new();
                }
                let nick = guest.identity.nick.clone();
                let outcome =
                    (self.admission).consider(seats, from, guest, request.takes_a_queue());
                outcome.unwrap_or_else(|(refusal, detail)| {
                    let why = detail.clone().unwrap_or_else(|| refusal.to_string());
                    self.limits.log_refusal(now, machine, &nick, &why);
                    Answer::refuse(request, refusal, detail)
                })
            }
            Query::Credentials if is_owner => Answer::Key(CREDENTIALS),
            Query::Owner { order, .. } if is_owner => {
                let code = request.code();
                (self.obey_owner(order)).map_or_else(refuse, |()| Answer::Done { code })
            }
            Query::Credentials | Query::Owner { .. } => {
                let why = Refusal::NOT_OWNER.to_string();
                self.limits.log_refusal(now, machine, UNNAMED, &why);
                refuse(Refusal::NOT_OWNER)
            }
            Query::Unknown(_) => refuse(Refusal::VERSION),
        }]
    }
}
