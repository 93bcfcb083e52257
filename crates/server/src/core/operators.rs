//! Who is in charge. Only a secret makes an operator: the password, or the owner's key.

use std::net::SocketAddr;
use std::time::Instant;

use xpilot_pilot::PilotId;
use xpilot_wire::StreamPacket;
use xpilot_wire::secret::{Checker, Secret, Share};

use super::Core;

const PROMOTED: &str = "You are an operator now.";

impl Core {
    /// Compares digests, so that the time taken tells nothing of the secret.
    pub(super) fn is_secret(&self, which: Secret, guess: &str) -> bool {
        self.digest(guess) == self.digest(self.secret_text(which))
    }

    fn secret_text(&self, which: Secret) -> &str {
        match which {
            Secret::Password => self.host.password.trim(),
            Secret::OwnerKey => self.owner_key.reveal(),
        }
    }

    /// Every claim gets our share, since the client says nothing more until then.
    pub(super) fn answer_claim(&mut self, from: SocketAddr, which: Secret, share: Share) {
        let (checker, ours) = Checker::new(self.secret_text(which), share);
        if let Some(peer) = self.peers.get_mut(&from) {
            peer.claim = Some((which, checker));
            peer.tell(&StreamPacket::Share(ours));
        }
    }

    /// Gives the command that was sealed in the proof, if the proof is good and has one.
    pub(super) fn check_proof(
        &mut self,
        now: Instant,
        (pilot, from): (PilotId, SocketAddr),
        sealed: &[u8],
    ) -> Option<String> {
        let claim = self.peers.get_mut(&from)?.claim.take();
        let which = claim.as_ref().map_or(Secret::Password, |(which, _)| *which);
        let opened = claim.and_then(|(_, checker)| checker.open(sealed));
        let outcome = match which {
            Secret::Password => self.try_password(now, from, opened.is_some()),
            // Nobody can guess a key, so a wrong one is that of an earlier run, and no fault.
            Secret::OwnerKey if opened.is_none() => return None,
            Secret::OwnerKey => {
                self.promote(from, Secret::OwnerKey);
                Ok(())
            }
        };
        match outcome.map(|()| opened.filter(|command| !command.is_empty())) {
            Ok(None) if which == Secret::Password => self.reply(pilot, PROMOTED),
            Ok(command) => return command,
            Err(why) => self.reply(pilot, why),
        }
        None
    }

    /// The original clients can send a password only as it is.
    pub(super) fn check_password(
        &mut self,
        now: Instant,
        (pilot, from): (PilotId, SocketAddr),
        guess: &str,
    ) {
        let is_right = self.is_secret(Secret::Password, guess);
        let outcome = self.try_password(now, from, is_right);
        self.reply(pilot, outcome.err().unwrap_or(PROMOTED));
    }

    fn try_password(
        &mut self,
        now: Instant,
        from: SocketAddr,
        is_right: bool,
    ) -> Result<(), &'static str> {
        if self.secret_text(Secret::Password).is_empty() {
            return Err("This server has no password.");
        }
        let guest = &mut self.peers.get_mut(&from).ok_or("You have left.")?.guest;
        if !self.limits.may_guess(now, guest.origin) {
            return Err("Too many tries from your address. Wait ten seconds.");
        }
        if !is_right {
            let (nick, address) = (&guest.identity.nick, guest.origin.ip);
            tracing::warn!(nick, %address, "gave a wrong password");
            guest.operator.take_if(|by| *by == Secret::Password);
            return Err(match guest.operator {
                Some(_) => "That is not the password, but you are the server's owner.",
                None => "That is not the password, so you are no operator.",
            });
        }
        self.promote(from, Secret::Password);
        Ok(())
    }

    fn promote(&mut self, from: SocketAddr, by: Secret) {
        if let Some(guest) = self.peers.get_mut(&from).map(|peer| &mut peer.guest)
            && guest.operator != Some(Secret::OwnerKey)
        {
            let (nick, address) = (&guest.identity.nick, guest.origin.ip);
            tracing::info!(nick, %address, ?by, "became an operator");
            guest.operator = Some(by);
        }
    }

    /// After a change of password, by `setter` or else by the owner. The old one is worth nothing,
    /// also to those who gave it earlier or are in the middle of giving it.
    pub(super) fn depose_operators(&mut self, setter: Option<PilotId>) {
        let gave_it = |by: &mut Secret| *by == Secret::Password;
        let mut deposed = Vec::new();
        for peer in self.peers.values_mut() {
            peer.claim.take_if(|(which, _)| gave_it(which));
            if (setter.is_none() || peer.pilot() != setter)
                && peer.guest.operator.take_if(gave_it).is_some()
            {
                deposed.extend(peer.pilot());
            }
        }
        for guest in self.travel.guests_mut() {
            guest.operator.take_if(gave_it);
        }
        for pilot in deposed {
            let why = "The password has changed, so you are no longer an operator.";
            self.reply(pilot, why);
        }
    }
}
