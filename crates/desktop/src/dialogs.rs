//! What is shown before and after a game, and the small things over it.

use eframe::egui::{Align2, Context, Id, Modal, Rect, RichText, Sense, Ui, vec2};
use xpilot_client::controls::{Action, Controls};
use xpilot_formats::printable;
use xpilot_pilot::{PilotId, Tally};

use crate::choice::Choice;
use crate::widgets::{self, AMBER, GREEN, SILVER, SLATE, WHITE, focus};

/// Of a summary. The pilot's own row comes on top of these.
const MOST_ROWS: usize = 8;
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

/// Of a solo game that is being left. `tallies` has the best first.
pub(crate) fn summary(context: &Context, tallies: &[Tally], me: Option<PilotId>) -> Option<Choice> {
    let title = match tallies {
        [first, second, ..] if first.score == second.score => "Nobody leads".to_owned(),
        [first, ..] if Some(first.pilot) != me => format!("{} leads", printable(&first.nick)),
        _ => "You lead".to_owned(),
    };
    modal(context, &title, |ui| {
        let shown = (tallies.iter().enumerate())
            .filter(|(place, it)| *place < MOST_ROWS || Some(it.pilot) == me);
        let rows = shown.map(|(place, it)| {
            let cells = [
                format!("{} {}", place + 1, printable(&it.nick)),
                (it.score.round() as i32).to_string(),
                it.kills.to_string(),
                it.deaths.to_string(),
                widgets::percent(it.accuracy()),
            ];
            (cells, if Some(it.pilot) == me { GREEN } else { SILVER })
        });
        widgets::table(ui, ["Pilot", "Score", "Kills", "Deaths", "Accuracy"], rows);
        let ways = ui.horizontal(|ui| {
            let leave = widgets::button(ui, "Leave");
            if ui.memory(|memory| memory.focused().is_none()) {
                leave.request_focus();
            }
            let stay = widgets::choices(ui, [("Play on", Choice::Resume)]);
            leave.clicked().then_some(Choice::Leave).or(stay)
        });
        ways.inner
    })
}

/// With the classic keys, Escape does not open the menu.
pub(crate) fn menu_button(ui: &Ui, controls: &Controls) -> bool {
    let corner = ui.ctx().content_rect().left_bottom();
    let rect = Rect::from_min_size(corner + vec2(10.0, -34.0), vec2(104.0, 26.0));
    let key = controls
        .labels(Action::Menu)
        .next()
        .filter(|key| key != "Menu");
    key_button(ui, rect, ["Menu", "Open the menu"], key, false)
}

/// At the foot of the `view`, once a lesson is passed.
pub(crate) fn after_lesson(
    ui: &Ui,
    view: Rect,
    has_next: bool,
    controls: &Controls,
) -> Option<Choice> {
    let onward = if has_next { "Next lesson" } else { "Play" };
    let ways = [
        (-1.0, "Again", Action::Again, Choice::Again),
        (1.0, onward, Action::School, Choice::Next),
    ];
    let pressed = ways.into_iter().filter(|&(side, label, action, _)| {
        let centre = view.center_bottom() + vec2(side * 78.0, -58.0);
        let rect = Rect::from_center_size(centre, vec2(148.0, 34.0));
        key_button(
            ui,
            rect,
            [label; 2],
            controls.labels(action).next(),
            action == Action::School,
        )
    });
    pressed.last().map(|way| way.3)
}

/// It shows its `text` and its key, and never takes the focus from the ship.
fn key_button(
    ui: &Ui,
    rect: Rect,
    [text, label]: [&str; 2],
    key: Option<String>,
    is_lit: bool,
) -> bool {
    let response = ui.interact(rect, Id::unique(label), Sense::CLICK);
    widgets::plate(ui, &response, label, is_lit);
    let (room, key) = (rect.shrink(10.0), key.unwrap_or_default());
    widgets::write(ui, room, Align2::LEFT_CENTER, text, WHITE);
    widgets::write(
        ui,
        room,
        Align2::RIGHT_CENTER,
        &key,
        if is_lit { SILVER } else { SLATE },
    );
    response.clicked()
}
