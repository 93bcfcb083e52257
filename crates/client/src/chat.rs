//! Lines of chat on their way to the server, and who will get them.
//!
//! One packet is repeated until the server has it, and only then is the next sent.

use std::collections::VecDeque;
use std::fmt;

use xpilot_pilot::{Player, Status};
use xpilot_wire::secret::{OwnerKey, Prover, Secret, Share};
use xpilot_wire::talk::{self, Addressee, Line, MAX_LINE, Misaddressed};
use xpilot_wire::{ClientPacket, Dialect, Extensions, SignedBadge, Speech, names};

/// The most lines that wait for the server; nobody types this far ahead of a live connection.
const MAX_UNSENT_LINES: usize = 256;
/// In characters. It takes half a minute to send so many to an original server.
const MAX_TYPED: usize = 4000;
const SPECTATORS_ARE_SILENT: &str = "spectators can read the chat, but must join to talk";

/// What Enter would do with a line that is being typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preview {
    /// Who gets the line, or why nobody does.
    pub words: String,
    pub verdict: Prospect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prospect {
    Goes,
    /// It may be a sentence, or a private line with a slip in the name. Only
    /// [`Client::tell_everyone`](crate::Client::tell_everyone) sends it.
    Doubtful,
    Refused,
}

/// Why a line is not sent.
#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error(transparent)]
    Misaddressed(#[from] Misaddressed),
    #[error("the line has {length} characters, and this server takes no more than {limit}")]
    TooLong { length: usize, limit: usize },
    #[error("this server is too old to have a password, and would show it to everyone")]
    NoPassword,
    #[error("give the present password first, with /password")]
    NoSecret,
    #[error("this older server cannot tell {0} from another pilot, because of the colon")]
    ColonInNick(String),
}

impl Preview {
    pub(crate) fn for_a_spectator() -> Self {
        Self {
            words: format!("To nobody: {SPECTATORS_ARE_SILENT}."),
            verdict: Prospect::Refused,
        }
    }
}

pub(crate) fn preview(typed: &str, players: &[Player], dialect: Dialect) -> Preview {
    let typed = tidied(typed);
    let is_secret = talk::holds_password(&typed);
    let words = read(&typed, false, players, dialect).map(|line| match line {
        _ if is_secret && dialect.uses(Extensions::SPEECH) => {
            "To the server alone. The password stays secret.".to_owned()
        }
        _ if is_secret => "To the server alone, which takes it only unencrypted.".to_owned(),
        Line::Command(_) if !dialect.has_commands() => "To everyone".to_owned(),
        Line::Command(_) | Line::Password(_) => "To the server alone".to_owned(),
        Line::Chat(Addressee::Everyone, _) => "To everyone".to_owned(),
        Line::Chat(Addressee::Team(team), _) => format!("To team {team}"),
        Line::Chat(Addressee::Host, _) => "To the server's host".to_owned(),
        Line::Chat(Addressee::Pilot(id), _) => {
            let pilot = players.iter().find(|player| player.id == id);
            format!("To {} alone", pilot.map_or("", |pilot| &pilot.nick))
        }
    });
    let (words, verdict) = match words {
        Ok(words) => (words, Prospect::Goes),
        Err(Refusal::Misaddressed(why @ Misaddressed::StrayPassword)) => (
            format!("To nobody: {why}. If it is chat, begin with a colon."),
            Prospect::Refused,
        ),
        Err(Refusal::Misaddressed(why)) => (format!("To nobody: {why}."), Prospect::Doubtful),
        Err(why) => (format!("To nobody: {why}."), Prospect::Refused),
    };
    Preview { words, verdict }
}

/// A paste may bring tabs and the like.
fn tidied(typed: &str) -> String {
    typed.replace(char::is_control, " ")
}

fn read<'a>(
    typed: &'a str,
    is_for_everyone: bool,
    players: &[Player],
    dialect: Dialect,
) -> Result<Line<'a>, Refusal> {
    let pilots = (players.iter()).filter(|player| player.standing.status != Status::Tank);
    let pilots: Vec<_> = pilots.collect();
    let line = match talk::read(typed, &pilots) {
        Err(why @ Misaddressed::StrayPassword) => return Err(why.into()),
        Ok(Line::Chat(..)) | Err(_) if is_for_everyone => {
            Line::Chat(Addressee::Everyone, typed.trim())
        }
        line => line?,
    };
    if let Line::Chat(Addressee::Pilot(id), _) = line
        && !dialect.uses(Extensions::SPEECH)
        && let Some(pilot) = pilots
            .iter()
            .find(|it| it.id == id && it.nick.contains(':'))
        && !talk::find(&address_of(pilot), &pilots).is_ok_and(|found| found.id == id)
    {
        return Err(Refusal::ColonInNick(pilot.nick.clone()));
    }
    let (length, limit) = match (line, dialect.uses(Extensions::SPEECH)) {
        _ if talk::holds_password(typed) && !dialect.has_commands() => {
            return Err(Refusal::NoPassword);
        }
        (Line::Chat(..), _) => (typed.chars().count(), MAX_TYPED),
        (_, true) => (typed.trim().chars().count(), Speech::MAX_COMMAND),
        (_, false) => (as_command(line).chars().count(), MAX_LINE),
    };
    (length <= limit)
        .then_some(line)
        .ok_or(Refusal::TooLong { length, limit })
}

/// For an old server, which would end the address at a colon in the nick.
fn address_of(pilot: &Player) -> String {
    let nick = names::plain(&pilot.nick);
    nick.split(':').next().unwrap_or_default().to_owned()
}

fn as_command(line: Line<'_>) -> String {
    match line {
        Line::Password(password) => format!("/password {password}"),
        Line::Command(text) | Line::Chat(_, text) => format!("/{text}"),
    }
}

/// One packet's worth, or in the case of a claim what is needed to make one.
enum Utterance {
    Talk(String),
    Speak(Speech),
    /// The proof of the last claim, with a command in it. It cannot be made until the server's share comes.
    Seal(Box<Prover>, String),
}

pub(crate) struct Chat {
    /// They are read only as their turn comes, when the pilots that they name are known.
    typed: VecDeque<(String, bool)>,
    /// What is left of the line that is being sent.
    utterances: VecDeque<Utterance>,
    heard: u32,
    owner_key: Option<OwnerKey>,
    /// The last one that the pilot gave or set. Only with it can a new one be sealed.
    password: Option<String>,
    /// Why lines were not sent, for the pilot.
    refusals: Vec<String>,
}

/// It shows nothing, since any of it may be a password.
impl fmt::Debug for Chat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chat").finish_non_exhaustive()
    }
}

impl Chat {
    pub(crate) fn new(owner_key: Option<OwnerKey>) -> Self {
        Self {
            typed: VecDeque::new(),
            utterances: VecDeque::new(),
            heard: 0,
            owner_key,
            password: None,
            refusals: Vec::new(),
        }
    }

    /// For each new connection, whose count starts afresh.
    pub(crate) fn begin(&mut self, dialect: Dialect) {
        self.heard = 0;
        // A command may have been heard, and may be the very `/map` that ended the connection. A
        // pilot's id may belong to another by now.
        let is_lost = |utterance: &Utterance| {
            matches!(
                utterance,
                Utterance::Speak(Speech::Chat(Addressee::Pilot(_), _))
            )
        };
        if self.utterances.iter().any(is_lost) {
            let why = "the connection changed before the server had confirmed all of it";
            self.refusals.push(why.to_owned());
        }
        self.utterances.retain(|utterance| match utterance {
            Utterance::Speak(Speech::Chat(..)) => !is_lost(utterance),
            Utterance::Talk(text) => !text.starts_with('/'),
            Utterance::Speak(_) | Utterance::Seal(..) => false,
        });
        if let Some(key) = (self.owner_key.clone()).filter(|_| dialect.uses(Extensions::SPEECH)) {
            self.prove(Secret::OwnerKey, key.reveal(), "");
        }
    }

    pub(crate) fn say(&mut self, typed: &str, is_for_everyone: bool) {
        if self.typed.len() < MAX_UNSENT_LINES {
            self.typed.push_back((tidied(typed), is_for_everyone));
        } else if self.refusals.is_empty() {
            let why = format!("{MAX_UNSENT_LINES} lines are waiting already");
            self.refusals.push(why);
        }
    }

    pub(crate) fn heard(&mut self, sequence: u32) {
        let was_sent = |utterance: &mut Utterance| !matches!(utterance, Utterance::Seal(..));
        if sequence == self.heard + 1 && self.utterances.pop_front_if(was_sent).is_some() {
            self.heard = sequence;
        }
    }

    /// The stream brings the server's share just after the acknowledgement of its claim.
    pub(crate) fn answer(&mut self, theirs: Share) {
        let awaits_it = |utterance: &mut Utterance| matches!(utterance, Utterance::Seal(..));
        if let Some(Utterance::Seal(prover, command)) = self.utterances.pop_front_if(awaits_it) {
            let sealed = prover.seal(theirs, &command).unwrap_or_default();
            self.utterances
                .push_front(Utterance::Speak(Speech::Proof(sealed)));
        }
    }

    pub(crate) fn show_badge(&mut self, badge: SignedBadge) {
        (self.utterances).push_back(Utterance::Speak(Speech::Badge(badge)));
    }

    /// What is to be sent, or sent again.
    pub(crate) fn packet(&mut self, players: &[Player], dialect: Dialect) -> Option<ClientPacket> {
        while self.utterances.is_empty() {
            let (typed, is_for_everyone) = self.typed.pop_front()?;
            let line = read(&typed, is_for_everyone, players, dialect);
            let planned = line.and_then(|line| match dialect.uses(Extensions::SPEECH) {
                true => self.plan_speech(line),
                false => {
                    self.plan_talk(line, players);
                    Ok(())
                }
            });
            self.refusals
                .extend(planned.err().map(|why| why.to_string()));
        }
        let sequence = self.heard + 1;
        match self.utterances.front()? {
            Utterance::Talk(text) => Some(ClientPacket::Talk {
                sequence,
                text: text.clone(),
            }),
            Utterance::Speak(speech) => Some(ClientPacket::Speak(sequence, speech.clone())),
            Utterance::Seal(..) => None,
        }
    }

    /// Refuses all that a spectator has typed.
    pub(crate) fn keep_silent(&mut self) {
        if !std::mem::take(&mut self.typed).is_empty() {
            self.refusals.push(SPECTATORS_ARE_SILENT.to_owned());
        }
    }

    /// As messages for the pilot.
    pub(crate) fn take_refusals(&mut self) -> Vec<String> {
        let message = |why| format!("Message not sent, {why}!");
        self.refusals.drain(..).map(message).collect()
    }

    fn plan_speech(&mut self, line: Line<'_>) -> Result<(), Refusal> {
        match line {
            Line::Chat(to, text) => {
                let pieces = talk::pieces(text, Speech::MAX_CHAT).into_iter();
                let utterance = |piece: &str| Utterance::Speak(Speech::Chat(to, piece.to_owned()));
                self.utterances.extend(pieces.map(utterance));
            }
            Line::Password("") => self.command("password"),
            Line::Password(password) => {
                self.prove(Secret::Password, password, "");
                self.password = Some(password.to_owned());
            }
            Line::Command(command) => match talk::secret_in(command) {
                None | Some("") => self.command(command),
                Some(_) => {
                    match (self.owner_key.clone(), self.password.clone()) {
                        (Some(key), _) => self.prove(Secret::OwnerKey, key.reveal(), command),
                        (None, Some(old)) => self.prove(Secret::Password, &old, command),
                        (None, None) => return Err(Refusal::NoSecret),
                    }
                    // After a slip the server still has the old one.
                    if let Some(new) = talk::new_password(command) {
                        self.password = Some(new.to_owned());
                    }
                }
            },
        }
        Ok(())
    }

    fn command(&mut self, command: &str) {
        let speech = Speech::Command(command.to_owned());
        self.utterances.push_back(Utterance::Speak(speech));
    }

    fn prove(&mut self, which: Secret, secret: &str, command: &str) {
        let (prover, share) = Prover::new(secret);
        self.utterances.extend([
            Utterance::Speak(Speech::Claim(which, share)),
            Utterance::Seal(Box::new(prover), command.to_owned()),
        ]);
    }

    /// Every piece of a private line carries the address.
    fn plan_talk(&mut self, line: Line<'_>, players: &[Player]) {
        let Line::Chat(to, text) = line else {
            return self.utterances.push_back(Utterance::Talk(as_command(line)));
        };
        let address = match to {
            Addressee::Everyone => None,
            Addressee::Team(team) => Some(team.to_string()),
            Addressee::Host => Some(talk::HOST.to_owned()),
            Addressee::Pilot(id) => {
                let pilot = players.iter().find(|player| player.id == id);
                Some(pilot.map(address_of).unwrap_or_default())
            }
        };
        let room = MAX_LINE - 2 - address.as_ref().map_or(0, |it| it.chars().count());
        let utterance =
            |piece| Utterance::Talk(talk::for_original_server(address.as_deref(), piece));
        self.utterances
            .extend(talk::pieces(text, room).into_iter().map(utterance));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use xpilot_pilot::PilotId;
    use xpilot_wire::Version;

    use super::*;

    fn bob() -> [Player; 1] {
        [Player::new(PilotId(1), "Bob", None, Arc::default())]
    }

    /// The lines that an original server gets, and what the pilot is told.
    fn sent(version: u16, typed: &str) -> (Vec<String>, Vec<String>) {
        let dialect = Dialect::new(Version(version), None);
        let (mut chat, mut lines) = (Chat::new(Some(OwnerKey::random())), Vec::new());
        chat.begin(dialect);
        chat.say(typed, false);
        while let Some(packet) = chat.packet(&bob(), dialect) {
            let ClientPacket::Talk { sequence, text } = packet else {
                panic!("{packet:?}");
            };
            assert!(text.chars().count() <= MAX_LINE);
            lines.push(text);
            chat.heard(sequence);
        }
        (lines, chat.take_refusals())
    }

    #[test]
    fn a_long_private_line_stays_private() {
        let (lines, _) = sent(0x4501, &format!("b:{}", "(går) ".repeat(30)));
        assert_eq!(lines.len(), 3);
        assert_eq!(lines.concat().matches("(går)").count(), 30);
        assert!(lines.iter().all(|line| line.starts_with("Bob: (")));
    }

    #[test]
    fn a_long_public_line_stays_public_and_whole() {
        for tail in ["/pause", "Bob: hello"] {
            let (lines, _) = sent(0x4501, &format!("{} {tail}", "o".repeat(75)));
            assert_eq!(lines, ["o".repeat(75), format!(": {tail}")]);
        }
    }

    #[test]
    fn a_command_that_an_original_server_would_get_cut_is_refused() {
        let (lines, told) = sent(0x4501, &format!("/set denyHosts {}", "1".repeat(65)));
        assert!(lines.is_empty());
        assert!(told[0].contains("has 80 characters"), "{told:?}");
    }

    #[test]
    fn a_password_is_kept_from_a_server_that_would_take_it_for_chat() {
        assert_eq!(sent(0x4501, " /pasword eel").0, ["/password eel"]);
        let (lines, told) = sent(0x3310, "/password eel");
        assert!(lines.is_empty() && told[0].contains("too old"), "{told:?}");
    }

    #[test]
    fn a_private_line_that_an_original_server_would_give_to_another_is_refused() {
        let dialect = Dialect::new(Version::NEWEST, None);
        for (other, verdict) in [("Bob", Prospect::Goes), ("A", Prospect::Refused)] {
            let seat = |(id, nick)| Player::new(PilotId(id), nick, None, Arc::default());
            let pilots = [(1, "A:B"), (2, other)].map(seat);
            assert_eq!(preview("A:B: psst", &pilots, dialect).verdict, verdict);
        }
    }

    #[test]
    fn blank_text_is_not_sent() {
        assert_eq!(sent(0x4501, " \t "), (vec![], vec![]));
    }

    #[test]
    fn the_preview_says_who_will_get_a_line() {
        let dialect = Dialect::new(Version::NEWEST, Some(Extensions::all()));
        for (typed, words, verdict) in [
            ("see you at 5:30", "To everyone", Prospect::Goes),
            ("b:(secret)", "To Bob alone", Prospect::Goes),
            (" /kick Bob", "To the server alone", Prospect::Goes),
            ("m/password x", "To nobody: that looks", Prospect::Refused),
            ("Bbo: hi", "To nobody: Bbo does not", Prospect::Doubtful),
            (
                &"/".repeat(801),
                "To nobody: the line has",
                Prospect::Refused,
            ),
        ] {
            let found = preview(typed, &bob(), dialect);
            assert!(found.words.starts_with(words), "{found:?}");
            assert_eq!(found.verdict, verdict);
        }
    }
}
