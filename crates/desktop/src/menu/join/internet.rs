//! The games that a metaserver lists.

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::Ui;
use xpilot_client::DEFAULT_PORT;
use xpilot_client::metaserver::{FoundGame, GameList, LIST_PORT, ListedGame};
use xpilot_formats::Diagnostic;

use super::{Chosen, LONGEST_ADDRESS, figures, game_row, with_state};
use crate::menu::data::{MenuData, sentence};
use crate::menu::task::Task;
use crate::widgets::{self, AMBER};

/// For the whole list.
const PATIENCE: Duration = Duration::from_secs(10);

/// It has no task until the pilot asks for the list.
#[derive(Default)]
pub(super) struct Internet(Option<Task<GameList>>);

impl Internet {
    pub(super) fn show(&mut self, ui: &mut Ui, data: &mut MenuData) -> Option<Chosen> {
        widgets::heading(ui, "Internet");
        let name = &mut data.startup.settings.server_list;
        let is_entered =
            widgets::field(ui, "Metaserver", name, "HOST or HOST:PORT", LONGEST_ADDRESS);
        let is_asked =
            widgets::button(ui, "List the games on the internet").clicked() || is_entered;
        if is_asked && self.0.as_ref().is_none_or(|it| it.outcome().is_some()) {
            let (services, name) = (Arc::clone(data.services), name.trim().to_owned());
            self.0 = Some(Task::start(ui.ctx(), move || {
                let failure =
                    |cause| Diagnostic::error("no-list", format!("no list from {name}: {cause}"));
                let list = GameList::fetch(services.look_up(&name, LIST_PORT)?, PATIENCE);
                let mut list = list.map_err(failure)?;
                list.ping().map_err(failure)?;
                Ok(list)
            }));
        }
        match self.0.as_ref()?.outcome() {
            None => widgets::note(ui, "Asking the metaserver, and then each of its games..."),
            Some(Err(error)) => _ = ui.colored_label(AMBER, sentence(error)),
            Some(Ok(list)) => return games(ui, list),
        }
        None
    }
}

fn games(ui: &mut Ui, list: &GameList) -> Option<Chosen> {
    if list.is_cut_off {
        ui.colored_label(AMBER, "The list was cut off, so games may be missing.");
    } else if list.games.is_empty() {
        widgets::note(ui, "The metaserver lists no games.");
    }
    let mut chosen = None;
    for FoundGame { listed, ping, .. } in &list.games {
        let ListedGame { host, address, .. } = listed;
        let name = match address.port() {
            DEFAULT_PORT => host.clone(),
            port => format!("{host}:{port}"),
        };
        let pilots = format!("{}/{}", listed.people, listed.bases);
        let about = with_state(&listed.map, &listed.state);
        let role = game_row(ui, &name, Ok((&about, figures(&pilots, *ping))));
        // By its address, since a name could lead anywhere.
        chosen = role.map(|role| (address.to_string(), role)).or(chosen);
    }
    if list.left_out > 0 {
        let count = list.left_out;
        widgets::note(
            ui,
            format!("Entries left out as unreadable, repeated or unsafe: {count}."),
        );
    }
    chosen
}
