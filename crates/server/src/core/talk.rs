//! Passing on what pilots say.

use std::net::SocketAddr;

use xpilot_pilot::PilotId;
use xpilot_sim::Command;
use xpilot_wire::StreamPacket;

use super::Core;
use crate::Note;
use crate::chat::{self, Audience, Effect, Speaker};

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

    pub(super) fn relay(&mut self, pilot: PilotId, from: SocketAddr, line: &str) {
        let Some(player) = self.roster.get(pilot) else {
            return;
        };
        let (nick, user) = (player.nick.clone(), player.user.clone());
        let speaker = Speaker {
            player,
            roster: &self.roster,
            world: &self.world,
            host: &self.host,
        };
        for effect in speaker.says(line) {
            match effect {
                Effect::Say(audience, text) => self.pass_on(audience, pilot, text),
                Effect::Negotiate(request) => self.commands.push(Command::Ally(pilot, request)),
                Effect::Note(text) => self.notes.push_back(Note {
                    pilot,
                    echo: format!("{}:[GOD]", chat::signed(&text, &nick)),
                    entry: format!("{nick} ({user}@{}): {}", from.ip(), text.trim()),
                }),
            }
        }
    }

    /// To the sender too.
    pub(super) fn pass_on(&mut self, audience: Audience, sender: PilotId, text: String) {
        let message = StreamPacket::Message(text);
        for peer in self.peers.values_mut() {
            let hears = peer.is_among(audience) || peer.is_among(Audience::Pilot(sender));
            if hears && peer.has_room_for_chat() {
                peer.tell(&message);
            }
        }
    }
}
