//! The menu's widgets, in the game's colours. All work by keyboard as well as by mouse.

pub(crate) mod focus;
mod rows;
mod table;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Align2, Color32, Context, FontId, Frame, Rect, Response, RichText, Role, Sense, StrokeKind,
    TextStyle, Theme, Ui, Vec2, WidgetInfo, vec2,
};
use xpilot_scene::Colour;

pub(crate) use rows::{field, label_cell, row, secret_field, slider, stepper, switch};

pub(crate) use table::{percent, table};

pub(crate) const fn opaque(Colour([red, green, blue, _]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub(crate) const WHITE: Color32 = Color32::WHITE;
pub(crate) const SILVER: Color32 = opaque(Colour::SILVER);
pub(crate) const SLATE: Color32 = opaque(Colour::SLATE);
pub(crate) const AMBER: Color32 = opaque(Colour::AMBER);
pub(crate) const GREEN: Color32 = opaque(Colour::GREEN);
pub(crate) const BLUE: Color32 = opaque(Colour::BLUE);
pub(crate) const RULE: Color32 = opaque(Colour::RULE);
const PANEL: Color32 = opaque(Colour::PANEL);
/// A widget at rest, under the pointer, and chosen.
const RAISED: Color32 = Color32::from_rgb(0x13, 0x1b, 0x36);
const HOVERED: Color32 = Color32::from_rgb(0x1e, 0x2b, 0x56);
const LIT: Color32 = Color32::from_rgb(0x2f, 0x4d, 0xb0);

const FONT: FontId = FontId::monospace(13.0);
/// Of a button or a row.
pub(crate) const HEIGHT: f32 = 28.0;
pub(crate) const GAP: f32 = 6.0;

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
        visuals.override_text_color = Some(SILVER);
        visuals.widgets.noninteractive.bg_stroke.color = RULE;
        visuals.widgets.inactive.weak_bg_fill = RULE;
        for widget in [&mut visuals.widgets.hovered, &mut visuals.widgets.active] {
            widget.weak_bg_fill = LIT;
        }
    });
}

pub(crate) fn frame(margin: i8) -> Frame {
    Frame::new()
        .fill(PANEL)
        .stroke((1.0, RULE))
        .corner_radius(6)
        .inner_margin(margin)
}

/// The ground of a widget, and its name for screen readers.
pub(crate) fn plate(ui: &Ui, response: &Response, label: &str, is_chosen: bool) {
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, label));
    let fill = match () {
        () if is_chosen => LIT,
        () if response.hovered() || response.has_focus() => HOVERED,
        () => RAISED,
    };
    ui.painter().rect_filled(response.rect, 4, fill);
    if response.has_focus() {
        ring(ui, response.rect);
    }
}

fn ring(ui: &Ui, rect: Rect) {
    ui.painter()
        .rect_stroke(rect, 4, (1.5, AMBER), StrokeKind::Inside);
}

/// One line, cut short if it is too wide for the rectangle.
pub(crate) fn write(ui: &Ui, rect: Rect, align: Align2, text: &str, colour: Color32) {
    if ui.is_rect_visible(rect.expand(HEIGHT)) {
        let mut job = LayoutJob::simple_singleline(text.to_owned(), FONT, colour);
        job.wrap = TextWrapping::truncate_at_width(rect.width());
        let galley = ui.painter().layout_job(job);
        let place = align.anchor_size(align.pos_in_rect(&rect), galley.size());
        ui.painter().galley(place.min, galley, colour);
    }
}

/// A blank thing to press, which the arrows can reach.
pub(crate) fn pad(ui: &mut Ui, size: Vec2, label: &str, is_chosen: bool) -> Response {
    let response = ui.allocate_response(size, Sense::click());
    plate(ui, &response, label, is_chosen);
    focus::stop(&response, is_chosen);
    response
}

/// A button that shows `text`, and that screen readers call `label`.
pub(crate) fn wide_chip(
    ui: &mut Ui,
    width: f32,
    text: &str,
    label: &str,
    is_chosen: bool,
) -> Response {
    let response = pad(ui, vec2(width, HEIGHT), label, is_chosen);
    write(ui, response.rect, Align2::CENTER_CENTER, text, WHITE);
    response
}

pub(crate) fn chip_width(text: &str) -> f32 {
    (text.chars().count() as f32 * FONT.size * xpilot_scene::Text::ADVANCE).ceil() + 26.0
}

/// Likewise, as wide as its text.
pub(crate) fn chip(ui: &mut Ui, text: &str, label: &str, is_chosen: bool) -> Response {
    wide_chip(ui, chip_width(text), text, label, is_chosen)
}

pub(crate) fn button(ui: &mut Ui, label: &str) -> Response {
    chip(ui, label, label, false)
}

/// A button for each, and what the pressed one stands for.
pub(crate) fn choices<'a, T>(
    ui: &mut Ui,
    all: impl IntoIterator<Item = (&'a str, T)>,
) -> Option<T> {
    let pressed = all
        .into_iter()
        .filter(|(label, _)| button(ui, label).clicked());
    pressed.last().map(|(_, choice)| choice)
}

pub(crate) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(GAP * 1.5);
    ui.label(
        RichText::new(text.to_uppercase())
            .color(BLUE)
            .size(12.0)
            .extra_letter_spacing(1.5),
    );
}

pub(crate) fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.colored_label(SLATE, text.into());
}

/// Lays out equal cards, as many abreast as fit at `least` width. `card` gets each index and the width.
pub(crate) fn grid(
    ui: &mut Ui,
    count: usize,
    least: f32,
    mut card: impl FnMut(&mut Ui, usize, f32),
) {
    let room = ui.available_width() + GAP;
    let columns = ((room / (least + GAP)) as usize).max(1);
    let width = (room / columns as f32 - GAP).floor();
    for first in (0..count).step_by(columns) {
        ui.horizontal(|ui| {
            (first..count.min(first + columns)).for_each(|index| card(ui, index, width))
        });
    }
}

/// A picture over one or two lines of text. Gives the black ground for the picture too.
pub(crate) fn card(
    ui: &mut Ui,
    picture: Vec2,
    lines: &[&str],
    is_chosen: bool,
) -> (Response, Rect) {
    const LINE: f32 = 18.0;
    let size = picture + vec2(0.0, lines.len() as f32 * LINE + GAP);
    let response = pad(ui, size, lines[0], is_chosen);
    let ground = Rect::from_min_size(response.rect.min, picture);
    ui.painter()
        .rect_filled(ground.shrink(4.0), 2, Color32::BLACK);
    let mut line =
        Rect::from_min_size(ground.left_bottom(), vec2(picture.x, LINE)).shrink2(vec2(GAP, 0.0));
    for (text, colour) in lines
        .iter()
        .zip([WHITE, if is_chosen { SILVER } else { SLATE }])
    {
        write(ui, line, Align2::CENTER_CENTER, text, colour);
        line = line.translate(vec2(0.0, LINE));
    }
    (response, ground.shrink(4.0))
}
