//! The page that lets friends into one's own game.

use eframe::egui::Ui;
use xpilot_formats::printable;
use xpilot_pilot::Status;

use super::data::MenuData;
use crate::Venue;
use crate::choice::Choice;
use crate::widgets::{self, GREEN};

pub(super) fn show(ui: &mut Ui, data: &MenuData) -> Option<Choice> {
    widgets::heading(ui, "Host for friends");
    let Some(Venue::Own(server)) = data.venue else {
        ui.label("This is no game of your own. Start a game under Play, and open it here.");
        return None;
    };
    let Some((port, invitation)) = server.invitation() else {
        ui.label("Only you can reach this game. Once it is open, anyone who can reach this machine may join, and robots make room for them.");
        widgets::note(
            ui,
            "It is announced to no server list, and ends when you quit.",
        );
        return widgets::choices(ui, [("Open this game to friends", Choice::Host)]);
    };
    ui.colored_label(GREEN, invitation);
    if port == xpilot_client::DEFAULT_PORT {
        widgets::note(
            ui,
            "On the same network they can also search for it, under Join.",
        );
    }
    widgets::note(
        ui,
        "From further away, your router must pass these ports on.",
    );
    if widgets::button(ui, "Copy the invitation").clicked() {
        ui.ctx().copy_text(invitation.to_owned());
    }
    widgets::heading(ui, "Here now");
    let players = data
        .flight
        .game()
        .into_iter()
        .flat_map(|game| game.players.iter());
    let people = players.filter(|it| !matches!(it.standing.status, Status::Robot | Status::Tank));
    ui.label(
        people
            .map(|it| printable(&it.nick))
            .collect::<Vec<_>>()
            .join(", "),
    );
    None
}
