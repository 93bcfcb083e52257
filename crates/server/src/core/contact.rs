//! The contact port: questions from strangers, and orders from the owner.

use std::net::SocketAddr;
use std::time::Instant;

use xpilot_formats::{options, printable};
use xpilot_wire::contact::{Answer, Order, Query, Refusal, Reply, Request};
use xpilot_wire::secret::Secret;
use xpilot_wire::{Dialect, Extensions, Version, talk};

use super::Core;
use crate::chat::Audience;
use crate::guest::Guest;
use crate::origin::Origin;
use crate::status;

/// For the log, in place of a user name that may be a key with a slip in it.
const UNNAMED: &str = "-";
/// The protocol has the owner ask for a number and repeat it. Here it proves nothing, since the
/// user name of each request must be the owner's key.
const CREDENTIALS: u32 = 1;
pub(super) const OWNER: &str = "the owner";

impl Core {
    pub(super) fn hear_stranger(
        &mut self,
        now: Instant,
        from: SocketAddr,
        origin: Origin,
        datagram: &[u8],
    ) {
        let Ok(request) = Request::read(datagram) else {
            return self.hear_player_to_be(now, from, origin, datagram);
        };
        if !self.limits.may_ask(now, origin) {
            return self.counts.ignored += 1;
        }
        let is_rationed = match request.query {
            Query::Status => true,
            Query::Options => !self.claim_options(origin),
            _ => false,
        };
        if is_rationed && !self.limits.may_have_report(now, origin) {
            return self.counts.ignored += 1;
        }
        let (version, servable) = Reply::version_for(&request);
        let answers = if servable {
            self.answer(now, from, origin, &request)
        } else {
            let why = format!("it speaks protocol {}", request.version);
            self.log_refusal(now, origin, UNNAMED, &why);
            vec![Answer::refuse(&request, Refusal::VERSION, None)]
        };
        let sizes = (answers.into_iter()).map(|answer| self.send_answer(from, version, answer));
        let bytes = sizes.sum();
        if is_rationed {
            self.limits.charge_report(now, origin, bytes);
        }
    }

    /// Whether a pilot at this address was still owed the option list.
    fn claim_options(&mut self, origin: Origin) -> bool {
        (self.peers.values_mut())
            .filter(|peer| peer.guest.origin == origin)
            .any(|peer| std::mem::take(&mut peer.is_owed_options))
    }

    /// Returns the datagram's size.
    pub(super) fn send_answer(
        &mut self,
        to: SocketAddr,
        version: Version,
        answer: Answer,
    ) -> usize {
        let reply = Reply { version, answer };
        self.outbox.send(to, |out| reply.write(out))
    }

    pub(super) fn log_refusal(&mut self, now: Instant, origin: Origin, name: &str, reason: &str) {
        self.counts.refusals += 1;
        if self.limits.may_log_refusal(now) {
            tracing::info!(name, address = %origin.ip, reason, "refused");
        }
    }

    fn answer(
        &mut self,
        now: Instant,
        from: SocketAddr,
        origin: Origin,
        request: &Request,
    ) -> Vec<Answer> {
        let dialect = Dialect::new(Reply::version_for(request).0, request.greeting);
        let refuse = |refusal| Answer::refuse(request, refusal, None);
        // From another machine the key would have crossed the network as it is.
        let is_owner = origin.is_local && self.is_secret(Secret::OwnerKey, &request.user);
        vec![match &request.query {
            Query::Contact => Answer::Contact(dialect.extensions()),
            Query::Status if dialect.uses(Extensions::UTF8) => {
                Answer::Utf8Status(status::report(&self.snapshot()))
            }
            Query::Status => Answer::Status(status::report(&status::in_plain(self.snapshot()))),
            Query::Options => {
                let listed = options::listed(self.world.rules(), &self.host).into_iter();
                let entries = listed.map(|(name, value)| printable(&format!("{name}:{value}")));
                return Answer::option_pages(entries);
            }
            Query::Enter(application) => {
                if self.is_secret(Secret::OwnerKey, &request.user) {
                    // A pilot's user name goes into the log.
                    self.log_refusal(now, origin, UNNAMED, "the owner's key is no user name");
                    return vec![refuse(Refusal::INVALID)];
                }
                let guest = Guest::new(origin, dialect, &request.user, application);
                let is_resuming =
                    (application.introduction.as_ref()).is_some_and(|it| it.is_resuming);
                if is_resuming && !self.may_resume(from, &guest) || self.is_late_copy(from, &guest)
                {
                    return Vec::new();
                }
                let nick = guest.identity.nick.clone();
                let outcome = self.consider(now, from, guest, request.takes_a_queue());
                outcome.unwrap_or_else(|(refusal, detail)| {
                    let why = detail.clone().unwrap_or_else(|| refusal.to_string());
                    self.log_refusal(now, origin, &nick, &why);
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
                self.log_refusal(now, origin, UNNAMED, &why);
                refuse(Refusal::NOT_OWNER)
            }
            Query::Unknown(_) => refuse(Refusal::VERSION),
        }]
    }

    fn obey_owner(&mut self, order: &Order) -> Result<(), Refusal> {
        match order {
            Order::ToggleLock => self.set_lock(!self.is_locked, OWNER),
            Order::Message(text) => {
                tracing::info!(text, "the owner has spoken");
                let text = crate::chat::signed(&printable(text), "*Server owner*");
                self.say(Audience::Everyone, text);
            }
            Order::Shutdown { seconds, reason } => {
                let seconds = u32::try_from(*seconds).map_err(|_| Refusal::INVALID)?;
                self.plan_shutdown(seconds, &printable(reason));
            }
            Order::Kick(name) => {
                let pilots: Vec<_> = self.roster.pilots().collect();
                let found = talk::called(name, &pilots);
                self.kick(found.ok_or(Refusal::NO_SUCH_PLAYER)?.id, OWNER);
            }
            &Order::MaxRobots(count) => {
                self.set_for_owner("maxRobots", &count.to_string())?;
                if self.world.rules().min_robots > count {
                    self.set_for_owner("minRobots", &count.to_string())?;
                }
            }
            Order::SetOption(text) => {
                let (name, value) = text.split_once(':').ok_or(Refusal::INVALID)?;
                self.set_for_owner(name.trim(), value.trim())?;
            }
        }
        Ok(())
    }

    fn set_for_owner(&mut self, name: &str, value: &str) -> Result<(), Refusal> {
        let spec = options::find(name).ok_or(Refusal::NO_SUCH_OPTION)?;
        (self.set_option(spec, value, None)).map_err(|(refusal, _)| refusal)
    }
}
