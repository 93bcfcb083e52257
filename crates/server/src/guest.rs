//! A person who wants to play, or is playing.

use xpilot_wire::contact::Application;
use xpilot_wire::secret::Secret;
use xpilot_wire::{Dialect, names};

use crate::origin::Origin;
use crate::roster::Identity;

#[derive(Clone, Debug)]
pub(crate) struct Guest {
    /// Until they are let in, the team is the one that they ask for.
    pub(crate) identity: Identity,
    pub(crate) origin: Origin,
    pub(crate) dialect: Dialect,
    /// The secret that has made them an operator.
    pub(crate) operator: Option<Secret>,
    /// They were in the game when the map changed.
    pub(crate) is_back: bool,
    /// What to tell them once they can be told.
    pub(crate) notices: Vec<String>,
}

impl Guest {
    pub(crate) fn new(origin: Origin, dialect: Dialect, user: &str, asked: &Application) -> Self {
        Self {
            identity: Identity {
                nick: names::nick(&asked.nick),
                user: names::user(user),
                host: names::host(&asked.host),
                team: asked.team,
            },
            origin,
            dialect,
            operator: None,
            is_back: false,
            notices: Vec::new(),
        }
    }

    pub(crate) fn is_operator(&self) -> bool {
        self.operator.is_some()
    }

    /// A client may use another port for each request, so this is all that there is to know it by.
    pub(crate) fn is(&self, origin: Origin, nick: &str, user: &str) -> bool {
        self.origin == origin && self.identity.nick == nick && self.identity.user == user
    }

    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.is(other.origin, &other.identity.nick, &other.identity.user)
    }
}
