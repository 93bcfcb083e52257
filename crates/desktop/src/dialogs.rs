//! What is shown before and after a game, and the small things over it.

use eframe::egui::{Align2, Context, Id, Modal, Rect, RichText, Sense, Ui, vec2};
use xpilot_formats::printable;

use crate::choice::Choice;
use crate::widgets::{self, AMBER, SLATE, WHITE, focus};

/// What the menu's button takes of the window's lower left corner.
pub(crate) const MENU_BUTTON_ROOM: glam::Vec2 = glam::vec2(118.0, 38.0);

fn modal(
    context: &Context,
    title: &str,
    content: impl FnOnce(&mut Ui) -> Option<Choice>,
) -> Option<Choice> {
    let room = context.content_rect().width() - 64.0;
    let shown = Modal::new(Id::unique(title))
        .frame(widgets::frame(20))
        .show(context, |ui| {
            ui.set_width(room.min(480.0));
            ui.heading(RichText::new(title).color(WHITE));
            let choice = content(ui);
            focus::follow_keys(context);
            choice
        });
    shown.inner
}

fn ways_out(ui: &mut Ui, is_test: bool, can_retry: bool) -> Option<Choice> {
    let mut ways = Vec::from_iter(can_retry.then_some(("Try again", Choice::Retry)));
    if is_test {
        ways.push(("Back to the editor", Choice::Back));
    } else {
        ways.extend([("Menu", Choice::Menu), ("Quit", Choice::Quit)]);
    }
    ui.horizontal(|ui| widgets::choices(ui, ways)).inner
}

pub(crate) fn connecting(
    context: &Context,
    server: &str,
    queue_place: Option<u16>,
    is_test: bool,
) -> Option<Choice> {
    modal(context, "Connecting", |ui| {
        ui.label(match queue_place {
            Some(place) => format!("The game is full. You are number {place} in the queue."),
            None => format!("Waiting for the server at {server}"),
        });
        ways_out(ui, is_test, false)
    })
}

/// The client tries again by itself.
pub(crate) fn coming_back(context: &Context, server: &str) -> Option<Choice> {
    modal(context, "Link lost", |ui| {
        ui.label(format!(
            "Trying to reach {server} again. You rejoin as soon as it answers."
        ));
        ways_out(ui, false, false)
    })
}

/// No button has the focus at first: a pilot who is firing would press it before reading why.
pub(crate) fn closed(
    context: &Context,
    had_joined: bool,
    why: &str,
    is_test: bool,
) -> Option<Choice> {
    let title = if had_joined {
        "The game has ended"
    } else {
        "Could not join"
    };
    modal(context, title, |ui| {
        ui.colored_label(AMBER, printable(why));
        ways_out(ui, is_test, true)
    })
}

/// With the classic keys, Escape does not open the menu. This never takes the focus.
pub(crate) fn menu_button(ui: &Ui, key: Option<String>) -> bool {
    let corner = ui.ctx().content_rect().left_bottom();
    let rect = Rect::from_min_size(corner + vec2(10.0, -34.0), vec2(104.0, 26.0));
    let response = ui.interact(rect, Id::unique("menu button"), Sense::CLICK);
    widgets::plate(ui, &response, "Open the menu", false);
    widgets::write(ui, rect.shrink(10.0), Align2::LEFT_CENTER, "Menu", WHITE);
    let key = key.filter(|key| key != "Menu").unwrap_or_default();
    widgets::write(ui, rect.shrink(10.0), Align2::RIGHT_CENTER, &key, SLATE);
    response.clicked()
}
