//! The `/ally` command. The world reports what comes of a request, so only mistakes get a reply.

use xpilot_pilot::{PilotId, Player};
use xpilot_sim::Diplomacy;

use super::talker::{Response, Talker, first_word};
use crate::message::listing;

pub(super) const USAGE: &str = "/ally invite NICK, /ally cancel, /ally accept [NICK], /ally refuse [NICK], /ally leave or /ally list.";
const VERBS: [&str; 6] = ["invite", "cancel", "accept", "refuse", "leave", "list"];
/// As many as one line names in full.
const NAMES_IN_A_LINE: usize = 7;

impl Talker<'_> {
    pub(super) fn ally(&self, words: &str) -> Result<Vec<Response>, String> {
        if !self.world.allows_alliances() {
            return Err("There are no alliances in this game.".to_owned());
        }
        let (verb, name) = first_word(words);
        let verb = verb.to_ascii_lowercase();
        let meant = Vec::from_iter(VERBS.into_iter().filter(|it| it.starts_with(&verb)));
        let requests = match meant[..] {
            ["invite"] if !name.is_empty() => vec![self.invite(name)?],
            ["cancel"] if self.guest().is_some() => vec![Diplomacy::Cancel],
            ["cancel"] => return Err("You have not invited anyone.".to_owned()),
            ["accept"] => self.answer(name, Diplomacy::Accept)?,
            ["refuse"] => self.answer(name, Diplomacy::Refuse)?,
            ["leave"] if self.player.standing.alliance.is_some() => vec![Diplomacy::Leave],
            ["leave"] => return Err("You are in no alliance.".to_owned()),
            ["list"] => return Ok(self.list().iter().map(|line| self.reply(line)).collect()),
            _ => return Err(format!("Say {USAGE}")),
        };
        Ok(requests.into_iter().map(Response::Negotiate).collect())
    }

    fn invite(&self, name: &str) -> Result<Diplomacy, String> {
        let (guest, ours) = (self.pilot_called(name)?, self.player.standing.alliance);
        if guest.id == self.player.id {
            Err("You cannot invite yourself.".to_owned())
        } else if ours.is_some() && guest.standing.alliance == ours {
            Err(format!("{} is your ally already.", guest.nick))
        } else {
            Ok(Diplomacy::Invite(guest.id))
        }
    }

    /// Without a name, to every invitation.
    fn answer(&self, name: &str, with: fn(PilotId) -> Diplomacy) -> Result<Vec<Diplomacy>, String> {
        let mut hosts: Vec<_> = self.world.invitations_to(self.player.id).collect();
        let mut mistake = "Nobody has invited you.".to_owned();
        if !name.is_empty() {
            let named = self.pilot_called(name)?;
            hosts.retain(|&host| host == named.id);
            mistake = format!("{} has not invited you.", named.nick);
        }
        if hosts.is_empty() {
            return Err(mistake);
        }
        Ok(hosts.into_iter().map(with).collect())
    }

    fn guest(&self) -> Option<&Player> {
        let is_invited = |id| self.world.invitations_to(id).any(|it| it == self.player.id);
        self.roster.pilots().find(|player| is_invited(player.id))
    }

    fn list(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut add = |heading: &str, nicks: Vec<&str>| {
            let line = |some| format!("{heading}: {}.", listing(some));
            lines.extend(nicks.chunks(NAMES_IN_A_LINE).map(line));
        };
        let members = |alliance| {
            let all = (self.roster.pilots()).filter(|it| it.standing.alliance == Some(alliance));
            all.map(|player| player.nick.as_str()).collect()
        };
        if self.world.rules().announce_alliances {
            (0..=9).for_each(|alliance| add(&format!("Alliance {alliance}"), members(alliance)));
        } else if let Some(ours) = self.player.standing.alliance {
            add("Your alliance", members(ours));
        }
        let guest = self.guest().map(|guest| guest.nick.as_str());
        add("You have invited", Vec::from_iter(guest));
        let hosts = (self.world.invitations_to(self.player.id)).map(|it| self.roster.nick(it));
        add("You are invited by", hosts.collect());
        if lines.is_empty() {
            lines.push("You are in no alliance.".to_owned());
        }
        lines
    }
}
