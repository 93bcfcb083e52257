//! A person who wants to play or to watch, or is doing so.

use std::cell::OnceCell;

use xpilot_formats::map::Team;
use xpilot_wire::contact::{Application, Purpose};
use xpilot_wire::names::{self, Likeness};
use xpilot_wire::secret::Secret;
use xpilot_wire::{Dialect, Extensions, Token};

use crate::machine::Machine;
use crate::roster::Identity;

#[derive(Clone, Debug)]
pub(crate) struct Guest {
    /// Until they are let in, the team is the one that they ask for. The user and the host are the
    /// real ones, which only the server's host may see.
    pub(crate) identity: Identity,
    /// The nick as the client sent it, by which an old one finds itself in the list of players.
    pub(crate) sent_nick: String,
    is_renamed: bool,
    /// The one that they will have from their next life on.
    next_nick: Option<String>,
    pub(crate) next_team: Option<Team>,
    pub(crate) purpose: Purpose,
    /// Of each nick that nobody else may have while they are here. They are slow to work out, so
    /// that waits until a nick is compared.
    likenesses: OnceCell<Vec<Likeness>>,
    token: Option<Token>,
    pub(crate) machine: Machine,
    pub(crate) dialect: Dialect,
    /// The secret that has made them an operator.
    pub(crate) operator: Option<Secret>,
    /// They were in the game when the map changed.
    pub(crate) is_back: bool,
    /// They have lost a connection, and are taking up its seat.
    pub(crate) has_dropped: bool,
    /// What to tell them once they can be told.
    pub(crate) notices: Vec<String>,
}

impl Guest {
    pub(crate) fn new(machine: Machine, dialect: Dialect, user: &str, asked: &Application) -> Self {
        let introduction = asked.introduction.as_ref();
        Self {
            identity: Identity {
                nick: names::nick(introduction.map_or(&asked.nick, |it| &it.nick)),
                user: names::user(user),
                host: names::host(&asked.host),
                team: asked.team,
            },
            sent_nick: asked.nick.clone(),
            is_renamed: false,
            next_nick: None,
            next_team: None,
            purpose: (introduction.filter(|_| dialect.uses(Extensions::PRESENCE)))
                .map_or(Purpose::Play, |it| it.purpose),
            likenesses: OnceCell::new(),
            token: introduction.and_then(|it| it.token),
            machine,
            dialect,
            operator: None,
            is_back: false,
            has_dropped: false,
            notices: Vec::new(),
        }
    }

    pub(crate) fn is_operator(&self) -> bool {
        self.operator.is_some()
    }

    pub(crate) fn watches(&self) -> bool {
        self.purpose == Purpose::Watch
    }

    pub(crate) fn has_token(&self) -> bool {
        self.token.is_some()
    }

    /// Whether the client can be told to log in again.
    pub(crate) fn can_rejoin(&self) -> bool {
        self.dialect.uses(Extensions::REJOIN)
    }

    pub(crate) fn had_a_seat(&self) -> bool {
        self.is_back || self.has_dropped
    }

    pub(crate) fn join_team(&mut self, team: Option<Team>) {
        if let (Some(asked), Some(given)) = (self.identity.team, team)
            && asked != given
        {
            let text = format!("Team {asked} has no base for you, so you are on team {given}.");
            self.notices.push(text);
        }
        self.identity.team = team;
    }

    /// Whether the client keeps the nick that it came with, whatever it is called in the game.
    pub(crate) fn is_old(&self) -> bool {
        !self.dialect.uses(Extensions::PILOT)
    }

    /// Whether they have yet to be given another nick than their login.
    pub(crate) fn shows_login(&self) -> bool {
        self.sent_login() && !self.is_renamed
    }

    /// An old client that was given no name uses the login, with a capital or an X for its start.
    pub(crate) fn sent_login(&self) -> bool {
        let (nick, login) = (names::user(&self.sent_nick), &self.identity.user);
        let is_repaired = nick.starts_with('X') && !login.starts_with(char::is_alphabetic);
        let start = usize::from(is_repaired);
        self.is_old() && nick[start..].eq_ignore_ascii_case(&login[start..])
    }

    /// A client may use another port for each request, so this is all that there is to know it by.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (self.machine, &self.sent_nick, &self.identity.user)
            == (other.machine, &other.sent_nick, &other.identity.user)
    }

    /// Whether this is the pilot who came as `earlier`. With a token they may come from anywhere.
    pub(crate) fn succeeds(&self, earlier: &Self) -> bool {
        self.token == earlier.token
            && match self.token {
                // A program that starts again knows nothing of a nick that was taken with `/name`.
                Some(_) => self.sent_nick == earlier.sent_nick || self.is_namesake_of(earlier),
                None if self.is_old() => self.is_like(earlier),
                None => {
                    (self.machine, &self.identity.user) == (earlier.machine, &earlier.identity.user)
                        && self.is_namesake_of(earlier)
                }
            }
    }

    /// The nicks that nobody else may have. An old client could take their owner for itself.
    pub(crate) fn nicks(&self) -> impl Iterator<Item = &str> {
        let sent = Some(&self.sent_nick).filter(|&it| self.is_old() && *it != self.identity.nick);
        let nicks = [Some(&self.identity.nick), self.next_nick.as_ref(), sent];
        nicks.into_iter().flatten().map(String::as_str)
    }

    pub(crate) fn answers_to(&self, likeness: &Likeness) -> bool {
        self.likenesses().iter().any(|own| own.meets(likeness))
    }

    pub(crate) fn is_namesake_of(&self, other: &Self) -> bool {
        other.likenesses().iter().any(|it| self.answers_to(it))
    }

    pub(crate) fn rename(&mut self, nick: String) {
        (self.identity.nick, self.is_renamed) = (nick, true);
        self.plan_nick(None);
    }

    pub(crate) fn next_nick(&self) -> Option<&str> {
        self.next_nick.as_deref()
    }

    pub(crate) fn plan_nick(&mut self, nick: Option<String>) {
        self.next_nick = nick.filter(|nick| *nick != self.identity.nick);
        self.likenesses.take();
    }

    fn likenesses(&self) -> &[Likeness] {
        (self.likenesses).get_or_init(|| self.nicks().map(Likeness::of).collect())
    }
}
