//! Proving the password of a private game, whenever its server asks.

use std::time::{Duration, Instant};

use xpilot_wire::contact::{GateReply, Knock};
use xpilot_wire::secret::{Prover, Secret};

use crate::{Disconnect, Login};

/// Each proof lets a server that does not know the password test one guess, so they are rationed.
const CLAIM_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub(crate) struct Gate {
    /// For each request to enter.
    pub(crate) knock: Option<Knock>,
    prover: Option<Prover>,
    last_claim: Option<Instant>,
    /// The login's is that of an earlier run of the server.
    is_owner_key_stale: bool,
}

impl Gate {
    /// Gives whether there is a new knock to send.
    pub(crate) fn hear(
        &mut self,
        now: Instant,
        reply: GateReply,
        login: &Login,
    ) -> Result<bool, Disconnect> {
        let is_too_soon = self.last_claim.is_some_and(|it| now < it + CLAIM_INTERVAL);
        self.knock = match (reply, &mut self.knock) {
            (GateReply::Cookie(new), Some(Knock::Claim { cookie, .. })) => {
                *cookie = new;
                return Ok(false);
            }
            (GateReply::Cookie(cookie), _) if !is_too_soon => {
                let (secret, text) = self.secret(login).ok_or(Disconnect::NeedsPassword)?;
                let (prover, share) = Prover::new(text);
                (self.prover, self.last_claim) = (Some(prover), Some(now));
                Some(Knock::Claim {
                    secret,
                    cookie,
                    share,
                })
            }
            (GateReply::Share { clients, servers }, Some(Knock::Claim { share, .. }))
                if clients == *share =>
            {
                let sealed = self.prover.take().and_then(|it| it.seal(servers, ""));
                sealed.map(|sealed| Knock::Proof(clients, sealed))
            }
            (GateReply::Pass(pass), Some(Knock::Proof(..))) => Some(Knock::Pass(pass)),
            (GateReply::Wrong(theirs), Some(Knock::Proof(share, _))) if theirs == *share => {
                if !matches!(self.secret(login), Some((Secret::OwnerKey, _))) {
                    return Err(Disconnect::WrongPassword);
                }
                (self.is_owner_key_stale, self.last_claim) = (true, None);
                None
            }
            (GateReply::TooManyTries, _) => {
                let why = "too many passwords have been tried from your address; wait ten seconds";
                return Err(Disconnect::Refused(why.to_owned()));
            }
            _ => return Ok(false),
        };
        Ok(true)
    }

    fn secret<'a>(&self, login: &'a Login) -> Option<(Secret, &'a str)> {
        match (&login.owner_key, &login.join_password) {
            (Some(key), _) if !self.is_owner_key_stale => Some((Secret::OwnerKey, key.reveal())),
            (_, password) => Some((Secret::Password, password.as_ref()?.reveal())),
        }
    }
}

#[cfg(test)]
mod tests {
    use xpilot_wire::secret::{Checker, Password};

    use super::*;

    #[test]
    fn a_server_that_keeps_asking_gets_one_guess_in_two_seconds() {
        let (start, mut gate, mut login) = (Instant::now(), Gate::default(), Login::new("Ace"));
        login.join_password = Password::new("eel");
        let mut guesses = 0;
        for tenths in 0..50 {
            let now = start + Duration::from_millis(100 * tenths);
            gate.hear(now, GateReply::Cookie(1), &login).unwrap();
            if let Some(Knock::Claim { share: clients, .. }) = gate.knock {
                let servers = Checker::new("guess", clients).1;
                let reply = GateReply::Share { clients, servers };
                guesses += u32::from(gate.hear(now, reply, &login).unwrap());
            }
        }
        assert_eq!(guesses, 3);
    }
}
