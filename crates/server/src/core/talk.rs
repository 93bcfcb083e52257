//! Passing on what pilots say.

use std::net::SocketAddr;
use std::time::Instant;

use xpilot_formats::printable;
use xpilot_pilot::PilotId;
use xpilot_sim::Command;
use xpilot_wire::{Speech, StreamPacket};

use super::Core;
use crate::Note;
use crate::chat::{self, Audience, Effect, Speaker};

/// Leaves room for a heading and a last name.
const LIST_WIDTH: usize = 120;
const MAX_LIST_LINES: usize = 12;

impl Core {
    /// The next message for the host's file. Answer each with [`handle_filed`](Self::handle_filed).
    pub fn poll_note(&mut self) -> Option<Note> {
        self.notes.pop_front()
    }

    /// Tells a note's sender whether it is in the file.
    pub fn handle_filed(&mut self, note: Note, filed: bool) {
        let text = if filed {
            note.echo
        } else {
            chat::not_sent("the host's file cannot take more")
        };
        self.say(Audience::Pilot(note.pilot), text);
    }

    pub(super) fn hear_speech(
        &mut self,
        now: Instant,
        speaker: (PilotId, SocketAddr),
        speech: Speech,
    ) {
        match speech {
            Speech::Chat(to, text) => self.relay(now, speaker, |it| it.says(to, &text)),
            Speech::Command(command) => self.relay(now, speaker, |it| it.command(&command)),
            Speech::Claim(secret, share) => self.answer_claim(speaker.1, secret, share),
            Speech::Proof(sealed) => {
                if let Some(command) = self.check_proof(now, speaker, &sealed) {
                    self.relay(now, speaker, |it| it.command(&command));
                }
            }
        }
    }

    /// Carries out all that `speak` makes of what a pilot has said.
    pub(super) fn relay(
        &mut self,
        now: Instant,
        (pilot, from): (PilotId, SocketAddr),
        speak: impl FnOnce(&Speaker<'_>) -> Vec<Effect>,
    ) {
        let (Some(player), Some(peer)) = (self.roster.get(pilot), self.peers.get(&from)) else {
            return;
        };
        let (ip, is_operator) = (peer.guest.origin.ip, peer.guest.is_operator());
        let (nick, user) = (player.nick.clone(), peer.guest.identity.user.clone());
        let speaker = Speaker {
            player,
            is_operator,
            roster: &self.roster,
            world: &self.world,
            host: &self.host,
        };
        for effect in speak(&speaker) {
            match effect {
                Effect::Say(audience, text) => self.pass_on(audience, pilot, text),
                Effect::Negotiate(request) => self.commands.push(Command::Ally(pilot, request)),
                Effect::Order(order) => {
                    if let Err(why) = self.carry_out(now, (pilot, from), order) {
                        self.reply(pilot, &why);
                    }
                }
                Effect::Note(text) => self.notes.push_back(Note {
                    pilot,
                    echo: format!("{}:[GOD]", chat::signed(&text, &nick)),
                    entry: format!("{nick} ({user}@{ip}): {}", text.trim()),
                }),
            }
        }
    }

    pub(super) fn reply(&mut self, pilot: PilotId, text: &str) {
        self.say(Audience::Pilot(pilot), chat::reply(text));
    }

    pub(super) fn reply_with_list(&mut self, pilot: PilotId, heading: &str, names: &[String]) {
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

    /// To the sender too.
    pub(super) fn pass_on(&mut self, audience: Audience, sender: PilotId, text: String) {
        self.record_line(audience, &text);
        let message = StreamPacket::Message(text);
        let plain = self.roster.in_plain(&message);
        for peer in self.peers.values_mut() {
            let hears = peer.is_among(audience) || peer.is_among(Audience::Pilot(sender));
            if hears && peer.has_room_for_chat() {
                peer.tell_either(&message, plain.as_ref());
            }
        }
    }
}
