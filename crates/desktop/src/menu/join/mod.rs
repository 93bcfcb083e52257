//! The page that leads to other people's servers.

use std::net::SocketAddr;
use std::sync::Arc;

use eframe::egui::{Align2, Context, Ui, vec2};
use xpilot_client::inquiry::{self, Status};
use xpilot_formats::{Diagnostic, printable};

use super::data::{MenuData, sentence};
use super::search;
use super::task::Task;
use crate::Venue;
use crate::choice::{Choice, Role};
use crate::widgets::{self, AMBER, GREEN, SLATE, WHITE};

/// A host's name has at most 253 characters.
const LONGEST_ADDRESS: usize = 260;

#[derive(Default)]
pub(super) struct JoinPage {
    typed: String,
    /// The server that the pilot has chosen, while its address is looked up.
    finding: Option<(String, Role, Task<SocketAddr>)>,
    recent: Option<Vec<ListedServer>>,
    search: Option<Task<Vec<SocketAddr>>>,
    found: Option<Vec<ListedServer>>,
}

struct ListedServer {
    name: String,
    status: Task<Status>,
}

impl JoinPage {
    pub(super) fn show(&mut self, ui: &mut Ui, data: &MenuData) -> Option<Choice> {
        let (context, settings) = (ui.ctx().clone(), &data.startup.settings);
        let list = |name: &String| ListedServer::ask(name.clone(), data, &context);

        widgets::heading(ui, "Join by address");
        let is_entered = widgets::field(
            ui,
            "Server",
            &mut self.typed,
            "HOST or HOST:PORT, then Enter",
            LONGEST_ADDRESS,
        );
        let roles = vec![("Join the game", Role::Pilot), ("Watch", Role::Spectator)];
        let role = ui.horizontal(|ui| widgets::choices(ui, roles)).inner;
        let role = role.or(is_entered.then_some(Role::Pilot));
        let typed = Some(self.typed.trim()).filter(|it| !it.is_empty());
        let mut chosen = typed.zip(role).map(|(name, role)| (name.to_owned(), role));
        let choice = ui.scope(|ui| self.follow_finding(ui)).inner;

        widgets::heading(ui, "Recent servers");
        let recent = self
            .recent
            .get_or_insert_with(|| settings.recent.iter().map(list).collect());
        chosen = servers(ui, recent, "Those that you join are listed here.").or(chosen);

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

        let motd = data.flight.game().and_then(|game| game.motd.as_deref());
        if let (Some(Venue::Remote(name, _)), Some(motd)) =
            (data.venue, motd.filter(|it| !it.trim().is_empty()))
        {
            widgets::heading(ui, &format!("Message from {name}"));
            let lines: Vec<_> = motd
                .lines()
                .map(|line| printable(&line.replace('\t', "    ")))
                .collect();
            ui.label(lines.join("\n"));
        }

        if let Some((name, role)) = chosen {
            let (services, server, port) = (Arc::clone(data.services), name.clone(), settings.port);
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
        Self { name, status }
    }
}

/// Gives the name of the one that is pressed, to play or to watch there.
fn servers(ui: &mut Ui, list: &[ListedServer], if_none: &str) -> Option<(String, Role)> {
    if list.is_empty() {
        widgets::note(ui, if_none);
    }
    let mut chosen = None;
    for ListedServer { name, status } in list {
        let line = ui.horizontal_top(|ui| {
            let width = ui.available_width() - widgets::chip_width("Watch") - widgets::GAP;
            let row = ui.allocate_ui(vec2(width, 0.0), |ui| widgets::row(ui, name));
            (
                row.inner,
                widgets::chip(ui, "Watch", &format!("Watch {name}"), false),
            )
        });
        let ((response, room), watch) = line.inner;
        let (about, figures) = room.split_left_right_at_x(room.right() - 170.0);
        match status.outcome() {
            None => widgets::write(ui, room, Align2::LEFT_CENTER, "Asking...", SLATE),
            Some(Err(error)) => {
                widgets::write(ui, room, Align2::LEFT_CENTER, &error.message, SLATE)
            }
            Some(Ok(status)) => {
                let (map, players) = summary(&status.text);
                let text = format!("{players} pilots {:>3} ms", status.round_trip.as_millis());
                widgets::write(ui, about, Align2::LEFT_CENTER, map, WHITE);
                widgets::write(ui, figures, Align2::RIGHT_CENTER, &text, GREEN);
            }
        }
        if response.clicked() {
            chosen = Some((name.clone(), Role::Pilot));
        } else if watch.clicked() {
            chosen = Some((name.clone(), Role::Spectator));
        }
    }
    chosen
}

/// The map's name, and the players out of the seats.
fn summary(status: &str) -> (&str, String) {
    let line = |start| status.lines().find(|line| line.starts_with(start));
    let map = line("WORLD").and_then(|line| Some(line.split_once(':')?.1.trim()));
    let players = line("PLAYERS").and_then(|line| line.split(['(', ')']).nth(1));
    (
        map.unwrap_or_default(),
        players.unwrap_or("?").replace(' ', ""),
    )
}

#[cfg(test)]
mod tests {
    use super::summary;

    #[test]
    fn a_status_is_summed_up() {
        let status = "STATUS...........: ok\nWORLD (100x 80)..: Caves: II\nPLAYERS ( 2/16)..:";
        assert_eq!(summary(status), ("Caves: II", "2/16".to_owned()));
        assert_eq!(summary("hello"), ("", "?".to_owned()));
    }
}
