//! A new nick, team or ship on its way to the server.

use xpilot_formats::Ship;
use xpilot_formats::map::Team;
use xpilot_wire::{Change, ClientPacket, Dialect, ShipText, names};

use crate::Login;

#[derive(Debug)]
pub(crate) struct Changes {
    /// The last that the pilot gave and the server did not refuse. The login's may have a number.
    wanted_nick: String,
    /// These three are what the server has yet to hear of.
    nick: Option<String>,
    team: Option<Team>,
    has_new_ship: bool,
    sequence: u32,
    /// What the login asked for, until the pilot moves from the team that the server gave them.
    first_wish: Option<Option<Team>>,
}

impl Changes {
    pub(crate) fn new(login: &Login) -> Self {
        Self {
            wanted_nick: login.nick.clone(),
            nick: None,
            team: None,
            has_new_ship: false,
            sequence: 0,
            first_wish: None,
        }
    }

    pub(crate) fn wanted_nick(&self) -> &str {
        &self.wanted_nick
    }

    /// Notes what differs, and puts the team and the ship into `login` for its next use.
    pub(crate) fn ask(&mut self, login: &mut Login, wanted: &Login) {
        let nick = Some(names::nick(&wanted.nick)).filter(|it| *it != self.wanted_nick);
        let team = wanted.team.filter(|_| wanted.team != login.team);
        let is_new_ship = wanted.ship != login.ship;
        self.sequence += u32::from(nick.is_some() || team.is_some() || is_new_ship);
        if let Some(nick) = nick {
            (self.wanted_nick, self.nick) = (nick.clone(), Some(nick));
        }
        self.team = team.or(self.team);
        self.first_wish.take_if(|_| team.is_some());
        self.has_new_ship |= is_new_ship;
        (login.team, login.ship) = (wanted.team.or(login.team), wanted.ship.clone());
    }

    /// The server has said which team the pilot is on. It `was` none if they have only just joined.
    pub(crate) fn placed(&mut self, login: &mut Login, was: Option<Team>, team: Team) {
        match was {
            None => _ = self.first_wish.get_or_insert(login.team),
            Some(was) if was != team => self.first_wish = None,
            Some(_) => {}
        }
        login.team = self.team.or(Some(team));
    }

    /// A team that the server chose is not asked for on another map, where it may be full.
    pub(crate) fn change_map(&mut self, login: &mut Login) {
        login.team = self.first_wish.take().unwrap_or(login.team);
    }

    /// For our server, until it has answered.
    pub(crate) fn packet(&self, login: &Login, dialect: Dialect) -> Option<ClientPacket> {
        let ship = self
            .has_new_ship
            .then(|| match login.ship == Ship::default() {
                true => ShipText::default(),
                false => ShipText::new(&login.ship, dialect),
            });
        let (nick, team) = (self.nick.clone(), self.team);
        let change = Change { nick, team, ship };
        (change != Change::default()).then_some(ClientPacket::Change(self.sequence, change))
    }

    /// `given` is the nick that the pilot will have.
    pub(crate) fn heard(&mut self, sequence: u32, given: &str) {
        if sequence == self.sequence {
            if self.nick.is_some() {
                given.clone_into(&mut self.wanted_nick);
            }
            (self.nick, self.team, self.has_new_ship) = (None, None, false);
        }
    }

    /// For an old server: why it will not do what the pilot has asked, if it will not.
    pub(crate) fn give_up(&mut self, login: &mut Login, dialect: Dialect) -> Option<String> {
        let nick = self.nick.take().inspect(|it| login.nick.clone_from(it));
        let parts = [
            nick.map(|_| "name"),
            std::mem::take(&mut self.has_new_ship).then_some("ship"),
            (self.team.take_if(|_| !dialect.has_commands())).map(|_| "team"),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| {
            format!(
                "This older server takes your new {} only when you next join it, which may reset your score.",
                parts.join(" and ")
            )
        })
    }

    /// For an old server, which moves a pilot at once: the command, when the pilot has no ship.
    pub(crate) fn team_command(&mut self) -> Option<String> {
        self.team.take().map(|team| format!("/team {team}"))
    }
}
