//! All who are told of the game: the clients and the recording, with the roster as they know it.

use xpilot_formats::printable;
use xpilot_pilot::PilotId;
use xpilot_wire::StreamPacket;

use crate::message::{self, Audience};
use crate::peers::Peers;
use crate::recording::OptionalRecorder;
use crate::roster::Roster;
use crate::spectators::Spectators;

/// Leaves room for a heading and a last name.
const LIST_WIDTH: usize = 120;
const MAX_LIST_LINES: usize = 12;

pub(crate) struct Listeners {
    pub(crate) peers: Peers,
    pub(crate) spectators: Spectators,
    pub(crate) recording: OptionalRecorder,
    pub(crate) roster: Roster,
}

impl Listeners {
    /// The recording is not told.
    pub(crate) fn tell(&mut self, audience: Audience, packet: &StreamPacket) {
        self.tell_spectators(audience, packet);
        let plain = self.roster.in_plain(packet);
        for peer in self.peers.iter_mut().filter(|it| it.is_among(audience)) {
            peer.tell_either(packet, plain.as_ref());
        }
    }

    /// They hear only what everyone does.
    pub(crate) fn tell_spectators(&mut self, audience: Audience, packet: &StreamPacket) {
        if audience == Audience::Everyone {
            self.spectators.tell(packet);
        }
    }

    pub(crate) fn say(&mut self, audience: Audience, text: String) {
        self.record_line(audience, &text);
        if audience == Audience::Everyone {
            tracing::debug!(text, "told everyone");
        }
        self.tell(audience, &StreamPacket::Message(text));
    }

    /// A pilot's own words, which the pilot hears too.
    pub(crate) fn pass_on(&mut self, audience: Audience, sender: PilotId, text: String) {
        self.record_line(audience, &text);
        let message = StreamPacket::Message(text);
        self.tell_spectators(audience, &message);
        let plain = self.roster.in_plain(&message);
        for peer in self.peers.iter_mut() {
            let hears = peer.is_among(audience) || peer.is_among(Audience::Pilot(sender));
            if hears && peer.has_room_for_chat() {
                peer.tell_either(&message, plain.as_ref());
            }
        }
    }

    /// What is said to a team or to one pilot is private.
    fn record_line(&mut self, audience: Audience, text: &str) {
        if audience == Audience::Everyone {
            self.recording.note(|recorder| recorder.say(text));
        }
    }

    /// A word from the server. The tail puts it among the chat.
    pub(crate) fn notify(&mut self, audience: Audience, text: &str) {
        self.say(audience, message::signed(text, "*Server notice*"));
    }

    pub(crate) fn announce(&mut self, text: &str) {
        self.notify(Audience::Everyone, text);
    }

    /// Tells everyone, and the log, what an operator has done.
    pub(crate) fn proclaim(&mut self, deed: &str) {
        log_deed(deed);
        let text = message::headline(message::clipped(deed));
        self.say(Audience::Everyone, text);
    }

    pub(crate) fn reply(&mut self, pilot: PilotId, text: &str) {
        self.say(Audience::Pilot(pilot), message::reply(text));
    }

    pub(crate) fn reply_with_list(&mut self, pilot: PilotId, heading: &str, names: &[String]) {
        let mut names = names.iter().map(|name| printable(name));
        for _ in 0..MAX_LIST_LINES {
            let Some(mut line) = names.next() else { return };
            while line.len() < LIST_WIDTH
                && let Some(name) = names.next()
            {
                line += &format!(", {name}");
            }
            self.reply(pilot, &format!("{heading}: {line}."));
        }
        if names.len() > 0 {
            self.reply(pilot, &format!("There are {} more.", names.len()));
        }
    }
}

pub(crate) fn log_deed(deed: &str) {
    tracing::info!(deed, "operator");
}
