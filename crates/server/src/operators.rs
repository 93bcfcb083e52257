//! Who is in charge. Only a secret makes an operator: the password, or the owner's key.

use std::time::Instant;

use xpilot_formats::options::Host;
use xpilot_pilot::PilotId;
use xpilot_wire::StreamPacket;
use xpilot_wire::secret::{Checker, OwnerKey, Secret, Share};

use crate::admission::Door;
use crate::guest::Guest;
use crate::limits::Limits;
use crate::listeners::Listeners;
use crate::peer::Peer;
use crate::salt::Salt;

/// As the owner is named in the news and the log.
pub(crate) const OWNER: &str = "the owner";
const PROMOTED: &str = "You are an operator now.";

pub(crate) enum AfterProof {
    /// The command that was sealed in the proof.
    Obey(String),
    Reply(&'static str),
}

/// The password is among the host's options, where it can be changed.
pub(crate) struct Secrets {
    pub(crate) owner_key: OwnerKey,
    pub(crate) salt: Salt,
}

impl Secrets {
    /// Compares digests, so that the time taken tells nothing of the secret.
    pub(crate) fn matches(&self, host: &Host, which: Secret, guess: &str) -> bool {
        self.salt.digest(guess) == self.salt.digest(self.text(host, which))
    }

    fn text<'a>(&'a self, host: &'a Host, which: Secret) -> &'a str {
        match which {
            Secret::Password => host.password.trim(),
            Secret::OwnerKey => self.owner_key.reveal(),
        }
    }

    /// Every claim gets our share, since the client says nothing more until then.
    pub(crate) fn answer_claim(&self, host: &Host, peer: &mut Peer, which: Secret, share: Share) {
        let (checker, ours) = Checker::new(self.text(host, which), share);
        peer.claim = Some((which, checker));
        peer.tell(&StreamPacket::Share(ours));
    }
}

pub(crate) fn check_proof(
    now: Instant,
    peer: &mut Peer,
    sealed: &[u8],
    host: &Host,
    limits: &mut Limits,
) -> Option<AfterProof> {
    let (which, checker) = peer.claim.take().unzip();
    let opened = checker.and_then(|checker| checker.open(sealed));
    let mut reply = None;
    if which == Some(Secret::OwnerKey) {
        // Nobody can guess a key, so a wrong one is that of an earlier run, and no fault.
        opened.as_ref()?;
        promote(&mut peer.guest, Secret::OwnerKey);
    } else {
        match try_password(now, &mut peer.guest, opened.is_some(), host, limits) {
            Ok(promoted) => reply = Some(AfterProof::Reply(promoted)),
            Err(why) => return Some(AfterProof::Reply(why)),
        }
    }
    let command = opened.filter(|command| !command.is_empty());
    command.map(AfterProof::Obey).or(reply)
}

/// Either way it gives the reply.
pub(crate) fn try_password(
    now: Instant,
    guest: &mut Guest,
    is_right: bool,
    host: &Host,
    limits: &mut Limits,
) -> Result<&'static str, &'static str> {
    if host.password.trim().is_empty() {
        return Err("This server has no password.");
    }
    if !limits.may_guess(now, guest.machine) {
        return Err("Too many tries from your address. Wait ten seconds.");
    }
    if !is_right {
        let (nick, address) = (&guest.identity.nick, guest.machine.ip);
        tracing::warn!(nick, %address, "gave a wrong password");
        guest.operator.take_if(|by| *by == Secret::Password);
        return Err(match guest.operator {
            Some(_) => "That is not the password, but you are the server's owner.",
            None => "That is not the password, so you are no operator.",
        });
    }
    promote(guest, Secret::Password);
    Ok(PROMOTED)
}

fn promote(guest: &mut Guest, by: Secret) {
    if guest.operator != Some(Secret::OwnerKey) {
        let (nick, address) = (&guest.identity.nick, guest.machine.ip);
        tracing::info!(nick, %address, ?by, "became an operator");
        guest.operator = Some(by);
    }
}

/// After a change of password, by `setter` or else by the owner. The old one is worth nothing,
/// also to those who gave it earlier or are in the middle of giving it.
pub(crate) fn depose(setter: Option<PilotId>, listeners: &mut Listeners, door: &mut Door) {
    let gave_it = |by: &mut Secret| *by == Secret::Password;
    let mut deposed = Vec::new();
    for peer in listeners.peers.iter_mut() {
        peer.claim.take_if(|(which, _)| gave_it(which));
        if (setter.is_none() || peer.pilot() != setter)
            && peer.guest.operator.take_if(gave_it).is_some()
        {
            deposed.extend(peer.pilot());
        }
    }
    for guest in door.rejoiners.guests_mut() {
        guest.operator.take_if(gave_it);
    }
    for pilot in deposed {
        let why = "The password has changed, so you are no longer an operator.";
        listeners.reply(pilot, why);
    }
}
