//! The menu, the chat line, and what is shown before and after a game.

use std::net::SocketAddr;
use std::time::Duration;

use eframe::egui::{
    self, Align2, Area, Button, Color32, Context, FontId, Frame, Grid, Id, Key, Label, Modal, Rect,
    RichText, ScrollArea, TextEdit, TextStyle, Theme, Ui, vec2,
};
use xpilot_editors::paint::colour;
use xpilot_formats::printable;
use xpilot_scene::Colour;

use crate::game::{Exit, Purpose};

/// In characters. The connection sends a long line as several messages.
const TALK_LIMIT: usize = 400;

pub(crate) fn set_style(context: &Context) {
    context.set_theme(Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        for (text_style, font) in &mut style.text_styles {
            *font = FontId::monospace(match text_style {
                TextStyle::Heading => 22.0,
                _ => 13.0,
            });
        }
        style.spacing.item_spacing = vec2(12.0, 10.0);
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.override_text_color = Some(colour(Colour::SILVER));
        visuals.widgets.noninteractive.bg_stroke.color = colour(Colour::RULE);
        visuals.widgets.inactive.weak_bg_fill = colour(Colour::RULE);
        for widget in [&mut visuals.widgets.hovered, &mut visuals.widgets.active] {
            widget.weak_bg_fill = Color32::from_rgb(0x2f, 0x4d, 0xb0);
        }
    });
}

fn frame(margin: i8) -> Frame {
    Frame::new()
        .fill(colour(Colour::PANEL))
        .stroke((1.0, colour(Colour::RULE)))
        .corner_radius(4)
        .inner_margin(margin)
}

fn modal<T>(context: &Context, title: &str, content: impl FnOnce(&mut Ui) -> T) -> T {
    let room = context.content_rect().width() - 64.0;
    let shown = Modal::new(Id::unique(title))
        .frame(frame(20))
        .show(context, |ui| {
            ui.set_width(room.min(480.0));
            ui.heading(RichText::new(title).color(Color32::WHITE));
            content(ui)
        });
    shown.inner
}

/// The default one has the focus until the pilot moves it, so that Enter presses it.
fn button(ui: &mut Ui, label: &str, is_default: bool) -> bool {
    let response = ui.add(Button::new(label).min_size(vec2(110.0, 30.0)));
    if is_default && ui.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
    }
    response.clicked()
}

fn way_out(purpose: Purpose) -> (&'static str, Exit) {
    match purpose {
        Purpose::Play => ("Quit", Exit::Quit),
        Purpose::TestFlight => ("Back to the editor", Exit::Back),
    }
}

fn exit_button(ui: &mut Ui, (label, exit): (&str, Exit), is_default: bool) -> Option<Exit> {
    button(ui, label, is_default).then_some(exit)
}

pub(crate) fn connecting(
    context: &Context,
    server: SocketAddr,
    queue_place: Option<u32>,
    purpose: Purpose,
) -> Option<Exit> {
    modal(context, "Connecting", |ui| {
        ui.label(match queue_place {
            Some(place) => format!("The game is full. You are number {place} in the queue."),
            None => format!("Waiting for the server at {server}"),
        });
        ui.horizontal(|ui| exit_button(ui, way_out(purpose), false))
            .inner
    })
}

/// Says why the picture stands still. It takes no keys, since the game may yet go on.
pub(crate) fn silence(context: &Context, view: Rect, silence: Duration) {
    let text = format!("No word from the server for {} s", silence.as_secs());
    Area::new(Id::unique("silence"))
        .pivot(Align2::CENTER_CENTER)
        .fixed_pos(egui::pos2(view.center().x, view.height() * 0.25))
        .interactable(false)
        .show(context, |ui| {
            let text = RichText::new(text).color(colour(Colour::AMBER));
            frame(12).show(ui, |ui| ui.add(Label::new(text).extend()))
        });
}

/// Quit is not the default here: a pilot who is firing would press it before reading why.
pub(crate) fn closed(
    context: &Context,
    had_joined: bool,
    why: &str,
    purpose: Purpose,
) -> Option<Exit> {
    let title = if had_joined {
        "The game has ended"
    } else {
        "Could not join"
    };
    let exit = modal(context, title, |ui| {
        ui.label(RichText::new(printable(why)).color(colour(Colour::AMBER)));
        ui.horizontal(|ui| exit_button(ui, way_out(purpose), !had_joined))
            .inner
    });
    let escape = context.input(|input| input.key_pressed(Key::Escape));
    exit.or(escape.then_some(way_out(purpose).1))
}

/// Whether the pilot chose to resume, and where else they chose to go.
pub(crate) fn menu(
    context: &Context,
    keys: &[(String, &str)],
    invitation: Option<&str>,
    warnings: &[String],
    purpose: Purpose,
) -> (bool, Option<Exit>) {
    let height = context.content_rect().height() - 190.0;
    modal(context, "XPilot", |ui| {
        let buttons = ui.horizontal_wrapped(|ui| {
            let resume = button(ui, "Resume", true);
            let mut exit = exit_button(ui, way_out(purpose), false);
            if purpose == Purpose::Play {
                exit = exit.or(exit_button(ui, ("Ship editor", Exit::ShipEditor), false));
                exit = exit.or(exit_button(ui, ("Map editor", Exit::MapEditor), false));
            }
            (resume, exit)
        });
        ui.separator();
        let list = ScrollArea::vertical().auto_shrink([false, true]);
        list.max_height(height)
            .min_scrolled_height(height)
            .show(ui, |ui| {
                if let Some(invitation) = invitation {
                    ui.colored_label(colour(Colour::GREEN), invitation);
                }
                for warning in warnings {
                    ui.colored_label(colour(Colour::AMBER), warning);
                }
                let grid = Grid::new("keys").spacing([24.0, 3.0]).min_row_height(15.0);
                grid.show(ui, |ui| {
                    for (keys, does) in keys {
                        ui.colored_label(colour(Colour::SLATE), *does);
                        ui.colored_label(Color32::WHITE, keys);
                        ui.end_row();
                    }
                });
            });
        buttons.inner
    })
}

/// Whether the line is finished.
pub(crate) fn talk(context: &Context, view: Rect, text: &mut String) -> bool {
    let id = Id::unique("talk");
    // Before the widget is added, so that it gets what was typed since the key that opened it.
    context.memory_mut(|memory| memory.request_focus(id));
    let line = TextEdit::singleline(text)
        .id(id)
        .frame(Frame::NONE)
        .char_limit(TALK_LIMIT)
        .desired_width((view.width() - 100.0).min(640.0))
        .hint_text("Enter sends, Esc cancels");
    Area::new(id.with("area"))
        .pivot(Align2::CENTER_CENTER)
        .fixed_pos(egui::pos2(view.center().x, view.height() * 0.75))
        .show(context, |ui| {
            let frame = frame(8).stroke((1.0, colour(Colour::AMBER)));
            frame.show(ui, |ui| ui.add(line))
        });
    context.input(|input| input.key_pressed(Key::Enter))
}
