//! The password of a private game. Until a newcomer has proved it, the server keeps no login for them.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use xpilot_wire::contact::{GateReply, Knock};
use xpilot_wire::secret::{Checker, OwnerKey, Secret, Share};

use crate::limits::Limits;
use crate::machine::Machine;
use crate::salt::Salt;

/// A cookie or a pass is good in the period that it was made in, and in the next.
const PERIOD: Duration = Duration::from_secs(300);
/// How long a claim waits for its proof. With the limit on claims, this bounds their number.
const LIFE: Duration = Duration::from_secs(15);

struct Claim {
    secret: Secret,
    clients: Share,
    servers: Share,
    checker: Checker,
    expires: Instant,
}

pub(crate) struct Gate {
    salt: Salt,
    started: Instant,
    owner_key: OwnerKey,
    /// Empty unless the game is private.
    password: String,
    /// Of the password. Each ends all passes.
    changes: u32,
    claims: BTreeMap<SocketAddr, Claim>,
}

impl Gate {
    pub(crate) fn new(now: Instant, salt: Salt, owner_key: OwnerKey) -> Self {
        Self {
            salt,
            started: now,
            owner_key,
            password: String::new(),
            changes: 0,
            claims: BTreeMap::new(),
        }
    }

    /// Gives whether it is a new one.
    pub(crate) fn follow(&mut self, password: &str) -> bool {
        let is_new = self.password != password;
        if is_new {
            (self.password, self.changes) = (password.to_owned(), self.changes + 1);
            self.claims.clear();
        }
        is_new
    }

    /// What to answer a request to enter with, or `None` if it has a pass.
    pub(crate) fn hear(
        &mut self,
        now: Instant,
        (from, machine): (SocketAddr, Machine),
        (knock, nick): (Option<&Knock>, &str),
        limits: &mut Limits,
    ) -> Option<GateReply> {
        let period = (now - self.started).as_secs() / PERIOD.as_secs();
        let [cookies, passes] = ["cookie", "pass"].map(|kind| {
            let number =
                |period| (self.salt).digest((kind, from, machine.ip, self.changes, period));
            [period, period.wrapping_sub(1)].map(number)
        });
        let open = self.claims.get(&from).filter(|it| now < it.expires);
        let open = open.map(|it| (it.clients, it.servers));
        Some(match (knock, open) {
            (Some(Knock::Pass(pass)), _) if passes.contains(pass) => return None,
            (Some(Knock::Claim { share, .. }), Some((clients, servers))) if *share == clients => {
                GateReply::Share { clients, servers }
            }
            // The cookie proves the address, so a forger cannot use up its allowance.
            (
                Some(&Knock::Claim {
                    secret,
                    cookie,
                    share,
                }),
                _,
            ) if cookies.contains(&cookie) => match limits.may_claim(now, machine) {
                true => self.open_claim(now, from, secret, share),
                false => GateReply::TooManyTries,
            },
            (Some(Knock::Proof(share, sealed)), Some((clients, _))) if *share == clients => {
                let claim = self.claims.remove(&from);
                match claim.filter(|_| limits.may_prove(now, machine)) {
                    None => GateReply::TooManyTries,
                    Some(claim) => match (claim.checker.open(sealed), claim.secret) {
                        (Some(_), _) => GateReply::Pass(passes[0]),
                        // Nobody can guess a key, so a wrong one is that of an earlier run.
                        (None, Secret::OwnerKey) => GateReply::Wrong(clients),
                        (None, Secret::Password) => {
                            limits.charge_wrong_proof(now, machine);
                            limits.log_refusal(now, machine, nick, "the password to join is wrong");
                            GateReply::Wrong(clients)
                        }
                    },
                }
            }
            _ => GateReply::Cookie(cookies[0]),
        })
    }

    fn open_claim(
        &mut self,
        now: Instant,
        from: SocketAddr,
        secret: Secret,
        clients: Share,
    ) -> GateReply {
        let text = match secret {
            Secret::Password => &self.password,
            Secret::OwnerKey => self.owner_key.reveal(),
        };
        let (checker, servers) = Checker::new(text, clients);
        let claim = Claim {
            secret,
            clients,
            servers,
            checker,
            expires: now + LIFE,
        };
        self.claims.retain(|_, it| now < it.expires);
        self.claims.insert(from, claim);
        GateReply::Share { clients, servers }
    }
}
