//! The page that leads to other people's servers. It contacts nobody until a button is pressed.

mod internet;
mod motd;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Align2, Color32, Context, Ui, vec2};
use xpilot_client::Password;
use xpilot_client::inquiry::{self, Status};
use xpilot_client::metaserver::PRIVATE;
use xpilot_formats::Diagnostic;

use self::internet::Internet;
use super::data::{MenuData, sentence};
use super::search;
use super::task::Task;
use crate::Venue;
use crate::choice::{Choice, Role};
use crate::widgets::{self, AMBER, GREEN, SLATE, WHITE};

/// A host's name has at most 253 characters.
const LONGEST_ADDRESS: usize = 260;
/// As long as an operator can make one.
const LONGEST_PASSWORD: usize = 800;

/// A server as `HOST[:PORT]`, and what the pilot wants there.
type Chosen = (String, Role);

#[derive(Default)]
pub(super) struct JoinPage {
    /// `None` until the page is first shown.
    typed: Option<String>,
    password: String,
    is_motd_open: bool,
    internet: Internet,
    /// The server that the pilot has chosen, while its address is looked up.
    finding: Option<(String, Role, Task<SocketAddr>)>,
    recent: Option<Vec<ListedServer>>,
    search: Option<Task<Vec<SocketAddr>>>,
    found: Option<Vec<ListedServer>>,
}

struct ListedServer {
    name: String,
    /// `None` until the pilot asks.
    status: Option<Task<Status>>,
}

impl JoinPage {
    pub(super) fn show(&mut self, ui: &mut Ui, data: &mut MenuData) -> Option<Choice> {
        let (context, settings) = (ui.ctx().clone(), &data.startup.settings);
        let list = |name: &String| ListedServer::ask(name.clone(), data, &context);
        ui.scope(|ui| motd::show(ui, data, &mut self.is_motd_open));

        widgets::heading(ui, "Join by address");
        // A server that has not let the pilot in may only have wanted its password.
        let typed = self
            .typed
            .get_or_insert_with(|| match (data.venue, data.flight.game()) {
                (Some(Venue::Remote(name, _)), None) => name.clone(),
                _ => String::new(),
            });
        let (hint, password) = ("HOST or HOST:PORT, then Enter", &mut self.password);
        let is_entered = widgets::field(ui, "Server", typed, hint, LONGEST_ADDRESS)
            | widgets::secret_field(
                ui,
                "Password",
                password,
                "Only for a private game",
                LONGEST_PASSWORD,
            );
        let roles = vec![("Join the game", Role::Pilot), ("Watch", Role::Spectator)];
        let role = ui.horizontal(|ui| widgets::choices(ui, roles)).inner;
        let role = role.or(is_entered.then_some(Role::Pilot));
        let typed = Some(typed.trim()).filter(|it| !it.is_empty());
        let mut chosen = typed.zip(role).map(|(name, role)| (name.to_owned(), role));
        let choice = ui.scope(|ui| self.follow_finding(ui)).inner;

        widgets::heading(ui, "Recent servers");
        let recent = self.recent.get_or_insert_with(|| {
            let names = settings.recent.iter().cloned();
            names
                .map(|name| ListedServer { name, status: None })
                .collect()
        });
        chosen = servers(ui, recent, "Those that you join are listed here.").or(chosen);
        if !recent.is_empty() && widgets::button(ui, "Ask who is playing there").clicked() {
            *recent = recent.iter().map(|it| list(&it.name)).collect();
        }

        widgets::heading(ui, "Local network");
        if widgets::button(ui, "Search the local network").clicked() {
            let targets = data.services.neighbourhood(settings.port);
            (self.search, self.found) = (
                Some(Task::start(&context, move || search::run(&targets))),
                None,
            );
        }
        match self.search.as_ref().map(Task::outcome) {
            None => {}
            Some(None) => widgets::note(ui, "Searching..."),
            Some(Some(Err(error))) => _ = ui.colored_label(AMBER, sentence(error)),
            Some(Some(Ok(found))) => {
                let found = self
                    .found
                    .get_or_insert_with(|| found.iter().map(|it| list(&it.to_string())).collect());
                let none = format!("No server answered on port {}.", settings.port);
                chosen = servers(ui, found, &none).or(chosen);
            }
        }

        let port = settings.port;
        chosen = self.internet.show(ui, data).or(chosen);

        if choice.is_some() {
            // The last game's password is not offered to this one.
            data.startup.settings.login.join_password =
                Password::new(&std::mem::take(&mut self.password));
        }
        if let Some((name, role)) = chosen {
            let (services, server) = (Arc::clone(data.services), name.clone());
            self.finding = Some((
                name,
                role,
                Task::start(&context, move || services.look_up(&server, port)),
            ));
        }
        choice
    }

    fn follow_finding(&mut self, ui: &mut Ui) -> Option<Choice> {
        let (name, role, task) = self.finding.as_ref()?;
        match task.outcome() {
            None => widgets::note(ui, format!("Looking for {name}...")),
            Some(Err(error)) => _ = ui.colored_label(AMBER, sentence(error)),
            Some(Ok(&address)) => {
                let choice = Choice::Join(name.clone(), address, *role);
                self.finding = None;
                return Some(choice);
            }
        }
        None
    }
}

impl ListedServer {
    fn ask(name: String, data: &MenuData, context: &Context) -> Self {
        let (services, server, port) = (
            Arc::clone(data.services),
            name.clone(),
            data.startup.settings.port,
        );
        let status = Task::start(context, move || {
            let status = inquiry::status(services.look_up(&server, port)?);
            status.map_err(|why| Diagnostic::error("no-game", why.to_string()))
        });
        let status = Some(status);
        Self { name, status }
    }
}

/// Gives the one that is pressed.
fn servers(ui: &mut Ui, list: &[ListedServer], if_none: &str) -> Option<Chosen> {
    if list.is_empty() {
        widgets::note(ui, if_none);
    }
    let mut chosen = None;
    for ListedServer { name, status } in list {
        let role = match status.as_ref().map(Task::outcome) {
            None => game_row(ui, name, Err("")),
            Some(None) => game_row(ui, name, Err("Asking...")),
            Some(Some(Err(error))) => game_row(ui, name, Err(&error.message)),
            Some(Some(Ok(status))) => {
                let (about, pilots) = summary(&status.text);
                game_row(
                    ui,
                    name,
                    Ok((&about, figures(&pilots, Some(status.round_trip)))),
                )
            }
        };
        chosen = role.map(|role| (name.clone(), role)).or(chosen);
    }
    chosen
}

/// `known` is the game's map and its figures, or else why they are not known.
fn game_row(
    ui: &mut Ui,
    name: &str,
    known: Result<(&str, (String, Color32)), &str>,
) -> Option<Role> {
    let line = ui.horizontal_top(|ui| {
        let width = ui.available_width() - widgets::chip_width("Watch") - widgets::GAP;
        let row = ui.allocate_ui(vec2(width, 0.0), |ui| widgets::row(ui, name));
        (
            row.inner,
            widgets::chip(ui, "Watch", &format!("Watch {name}"), false),
        )
    });
    let ((response, room), watch) = line.inner;
    match known {
        Err(why) => widgets::write(ui, room, Align2::LEFT_CENTER, why, SLATE),
        Ok((about, (figures, colour))) => {
            let (left, right) = room.split_left_right_at_x(room.right() - 190.0);
            widgets::write(ui, left, Align2::LEFT_CENTER, about, WHITE);
            widgets::write(ui, right, Align2::RIGHT_CENTER, &figures, colour);
        }
    }
    let role = response.clicked().then_some(Role::Pilot);
    role.or(watch.clicked().then_some(Role::Spectator))
}

fn figures(pilots: &str, ping: Option<Duration>) -> (String, Color32) {
    match ping {
        Some(ping) => (format!("{pilots} pilots {:>4} ms", ping.as_millis()), GREEN),
        None => (format!("{pilots} pilots  silent"), SLATE),
    }
}

/// The state comes first, since a long line is cut short.
fn with_state(map: &str, state: &str) -> String {
    match state {
        "" | "ok" => map.to_owned(),
        PRIVATE => format!("(private) {map}"),
        _ => format!("({state}) {map}"),
    }
}

/// The map's name with the game's state, and the players out of the seats.
fn summary(status: &str) -> (String, String) {
    let line = |start| status.lines().find(|line| line.starts_with(start));
    let value = |start| line(start).and_then(|line| Some(line.split_once(':')?.1.trim()));
    let [map, state] = ["WORLD", "STATUS"].map(|start| value(start).unwrap_or_default());
    let players = line("PLAYERS").and_then(|line| line.split(['(', ')']).nth(1));
    (
        with_state(map, state),
        players.unwrap_or("?").replace(' ', ""),
    )
}

#[cfg(test)]
mod tests {
    use super::summary;

    #[test]
    fn a_status_is_summed_up() {
        let status = "STATUS...........: ok\nWORLD (100x 80)..: Caves: II\nPLAYERS ( 2/16)..:";
        assert_eq!(summary(status), ("Caves: II".into(), "2/16".into()));
        let private = status.replace("ok", "needs a password");
        assert_eq!(summary(&private).0, "(private) Caves: II");
        assert_eq!(summary("hello"), (String::new(), "?".into()));
    }
}
