//! How a browser's pilot enters the game, changes their choices, and goes.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::ws::Message;
use serde::{Deserialize, Serialize};
use xpilot_client::{Disconnect, Login, Password, PilotKey, State, names};
use xpilot_formats::map::Team;
use xpilot_formats::{Diagnostic, Severity, printable};

use super::BrowserPilot;
use crate::messages::{Screen, ToPage};
use crate::upstream::Route;
use crate::{Config, Profile, ships};

/// The account that every browser claims. An original server makes an owner of whoever comes from
/// its own machine under the name of the account that runs it, and no account has a colon in its name.
const USER: &str = "web:browser";

#[derive(Deserialize)]
pub(crate) struct Join {
    /// The tab's secret, by which it gets its ship back after a lost connection or a reload.
    pub(crate) ticket: String,
    /// It grows with each press of Play or Watch in that tab. It is 0 from a page so old that it
    /// does not reload by itself.
    #[serde(default)]
    pub(crate) visit: u32,
    /// The browser's secret, by which the server knows its pilot again in a new session.
    #[serde(default)]
    pub(crate) key: String,
    /// For a private game.
    #[serde(default)]
    password: String,
    #[serde(flatten)]
    pub(crate) choice: Choice,
    #[serde(flatten)]
    pub(crate) screen: Screen,
    #[serde(default)]
    pub(crate) watch: bool,
    /// With the id of a lesson, the visit is to the flight school and not to the game.
    #[serde(default)]
    pub(crate) lesson: Option<String>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Choice {
    /// With none, the visitor is given a call sign.
    #[serde(default)]
    pub(crate) name: String,
    /// See [`choose`](crate::ships::choose).
    #[serde(default)]
    pub(crate) ship: String,
    #[serde(default)]
    pub(crate) team: Option<u8>,
}

/// Who the pilot is by now. The page joins as that the next time, even if this program has ended.
#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename = "standing")]
pub(crate) struct Standing {
    name: String,
    team: Option<u8>,
    /// One who watches only while they wait for a base is to ask for one again.
    pub(crate) watch: bool,
    lesson: Option<String>,
}

impl From<&Standing> for Message {
    fn from(standing: &Standing) -> Self {
        Self::text(serde_json::to_string(standing).expect("it has no map in it"))
    }
}

impl BrowserPilot {
    /// With no `route` to a server, the pilot is in the flight school. The error is for them to read.
    pub(crate) fn new(
        now: Instant,
        config: &Config,
        profile: Arc<Profile>,
        join: &Join,
        is_second_tab: bool,
        route: Option<Route>,
    ) -> Result<Self, String> {
        let mut login = profile.login.clone();
        let warnings = match take_choice(&mut login, &join.choice, config, &profile) {
            Ok(doubts) => doubts,
            Err(why) if join.watch => {
                vec![format!("You would join in the usual ship, since {why}.")]
            }
            Err(why) => return Err(why),
        };
        login.takes_a_number = is_second_tab || login.nick.is_empty();
        if login.nick.is_empty() {
            login.nick = names::call_sign(getrandom::u64().unwrap_or(0));
        }
        (login.user, login.key) = (USER.into(), Some(PilotKey::new(join.key.as_bytes())));
        // Nobody could open a record again that belonged to a tab.
        login.is_ranked = join.key != join.ticket;
        login.join_password = Password::new(&join.password).or(login
            .join_password
            .filter(|_| route.is_some_and(|it| !it.is_own)));
        if let Some(summary) = config.upstream.summary().filter(|it| !it.assigns_teams) {
            let size = |&team: &Team| {
                let players = summary.players.iter();
                players.filter(|it| it.team == Some(team)).count()
            };
            let smallest = summary.open_teams.iter().copied().min_by_key(size);
            login.team = login.team.or(smallest);
        }
        (login.watches, login.watches_in_queue) = (join.watch, true);
        let login = (login, warnings);
        Ok(Self::with_login(now, config, profile, join, login, route))
    }

    pub(crate) fn change(&mut self, config: &Config, choice: &Choice) {
        let mut wanted = self.client.login().clone();
        self.cockpit.warnings = match take_choice(&mut wanted, choice, config, &self.profile) {
            Ok(doubts) => {
                self.client.change(&wanted);
                doubts
            }
            Err(why) => vec![format!("Nothing has changed, since {why}.")],
        };
    }

    pub(crate) fn is_watching(&self) -> bool {
        self.client.login().watches
    }

    /// `None` until the server has had its say.
    pub(crate) fn standing(&self) -> Option<Standing> {
        let State::Playing(game) = self.client.state() else {
            return None;
        };
        let login = self.client.login();
        Some(Standing {
            name: login.nick.clone(),
            team: login.team.map(Team::number),
            watch: game.watching.as_ref().is_some_and(|it| !it.wants_to_play),
            lesson: self.schooling.as_ref().map(|it| it.lesson().to_owned()),
        })
    }

    /// The page has gone, and may come back.
    pub(crate) fn release_all(&mut self) {
        self.cockpit.release_all(&mut self.client);
    }
}

/// Puts what has been chosen into the login, and gives the doubts about the ship. The error is for
/// the pilot to read.
fn take_choice(
    login: &mut Login,
    choice: &Choice,
    config: &Config,
    profile: &Profile,
) -> Result<Vec<String>, String> {
    if !choice.name.trim().is_empty() {
        login.nick.clone_from(&choice.name);
    }
    let team = |number| Team::new(number).ok_or(format!("there is no team {number}"));
    login.team = choice.team.map(team).transpose()?.or(login.team);
    let verdict = ships::choose(&choice.ship, &config.gallery, profile);
    let (ship, findings) = verdict.map_err(|errors| {
        let errors = errors.iter().filter(|it| it.is_error());
        let errors: Vec<_> = errors.map(|it| printable(&it.message)).collect();
        format!("your ship cannot fly: {}", errors.join("; "))
    })?;
    login.ship = ship;
    let doubts = findings.iter().filter(|it| it.severity > Severity::Note);
    let doubt = |finding: &Diagnostic| format!("Your ship: {}", finding.message);
    Ok(doubts.map(doubt).collect())
}

pub(super) fn closing_message(why: &Disconnect) -> ToPage {
    use Disconnect::{NameInUse, NeedsPassword, Network, NoAnswer, Silent, WrongPassword};
    ToPage::Closed {
        wants_password: matches!(why, NeedsPassword | WrongPassword),
        passing: why.is_stopping()
            || why.is_timeout()
            || matches!(why, NoAnswer(_) | Silent | Network(_)),
        why: match why {
            NameInUse(name) => {
                format!("somebody in the game is called {name}: choose another name")
            }
            NeedsPassword => "this game is private: give its password".to_owned(),
            // The server's address is the operator's affair.
            NoAnswer(_) => "the server does not answer".to_owned(),
            why if why.is_stopping() => "the server has stopped".to_owned(),
            why => why.to_string(),
        },
    }
}
