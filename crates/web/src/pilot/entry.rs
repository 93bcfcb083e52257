//! How a browser's pilot enters the game, changes their choices, and goes.

use std::sync::Arc;
use std::time::Instant;

use serde::Deserialize;
use xpilot_client::{Disconnect, Login, PilotKey};
use xpilot_formats::map::Team;
use xpilot_formats::{Diagnostic, Severity, printable};

use super::BrowserPilot;
use crate::messages::{Screen, ToPage};
use crate::upstream::Route;
use crate::{Config, Profile, Upstream, ships};

/// The account that every browser claims. An original server makes an owner of whoever comes from
/// its own machine under the name of the account that runs it, and no account has a colon in its name.
const USER: &str = "web:browser";

#[derive(Debug, Deserialize)]
pub(crate) struct Join {
    /// The page's secret, by which it gets its ship back after a lost connection.
    pub(crate) ticket: String,
    /// The browser's secret, by which the server knows its pilot again in a new session.
    #[serde(default)]
    pub(crate) key: String,
    #[serde(flatten)]
    pub(crate) choice: Choice,
    #[serde(flatten)]
    pub(crate) screen: Screen,
    #[serde(default)]
    pub(crate) watch: bool,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Choice {
    pub(crate) name: String,
    /// See [`choose`](crate::ships::choose).
    #[serde(default)]
    pub(crate) ship: String,
    #[serde(default)]
    pub(crate) team: Option<u8>,
}

impl BrowserPilot {
    /// The error is for the pilot to read.
    pub(crate) fn new(
        now: Instant,
        config: &Config,
        profile: Arc<Profile>,
        join: &Join,
        is_second_tab: bool,
        route: Route,
    ) -> Result<Self, String> {
        let (mut login, mut warnings) = login(config, &profile, &join.choice)?;
        // A second tab has the first one's name and key from the same storage.
        let key = if is_second_tab {
            &join.ticket
        } else {
            &join.key
        };
        login.key = Some(PilotKey::new(key.as_bytes()));
        login.takes_a_number = is_second_tab;
        if let Upstream::Own(server) = &config.upstream
            && join.watch
            && !server.summary().allows_viewing
        {
            let why = "This game lets you watch only your team mates (allowViewing is off).";
            warnings.push(why.to_owned());
        }
        let login = (login, warnings);
        Ok(Self::with_login(now, config, profile, join, login, route))
    }

    pub(super) fn change(&mut self, config: &Config, choice: &Choice) {
        self.cockpit.warnings = match login(config, &self.profile, choice) {
            Ok((login, warnings)) => {
                self.client.change(&login);
                warnings
            }
            Err(why) => vec![format!("Nothing has changed, since {why}.")],
        };
    }

    /// The page has gone, and may come back.
    pub(crate) fn release_all(&mut self) {
        self.cockpit.release_all(&mut self.client);
    }
}

/// With it come the doubts about its ship. The error is for the pilot to read.
fn login(
    config: &Config,
    profile: &Profile,
    choice: &Choice,
) -> Result<(Login, Vec<String>), String> {
    let verdict = ships::choose(&choice.ship, &config.gallery, profile);
    let (ship, findings) = verdict.map_err(|errors| {
        let errors = errors.iter().filter(|it| it.is_error());
        let errors: Vec<_> = errors.map(|it| printable(&it.message)).collect();
        format!("your ship cannot fly: {}", errors.join("; "))
    })?;
    let team = |number| Team::new(number).ok_or(format!("there is no team {number}"));
    let mut login = profile.login.clone();
    (login.nick, login.user, login.ship) = (choice.name.clone(), USER.into(), ship);
    login.team = choice.team.map(team).transpose()?.or(login.team);
    let doubts = findings.iter().filter(|it| it.severity > Severity::Note);
    let doubt = |finding: &Diagnostic| format!("Your ship: {}", finding.message);
    Ok((login, doubts.map(doubt).collect()))
}

pub(super) fn closing_message(why: &Disconnect) -> ToPage {
    use Disconnect::{NameInUse, Network, NoAnswer, Silent};
    ToPage::Closed {
        passing: matches!(why, NoAnswer(_) | Silent | Network(_)),
        why: match why {
            NameInUse(name) => {
                format!("somebody in the game is called {name}: choose another name")
            }
            // The server's address is the operator's affair.
            NoAnswer(_) => "the server does not answer".to_owned(),
            why => why.to_string(),
        },
    }
}
