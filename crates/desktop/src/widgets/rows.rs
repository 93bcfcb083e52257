//! Widgets that fill a line: a label, and a value beside it.

use std::ops::RangeInclusive;

use eframe::egui::emath::Numeric;
use eframe::egui::{
    Align2, Frame, Key, Margin, Rect, Response, Sense, Shape, Stroke, TextEdit, Ui, WidgetInfo,
    lerp, pos2, remap_clamp, vec2,
};

use super::{
    BLUE, Color32, GREEN, HEIGHT, RULE, SILVER, SLATE, WHITE, focus, pad, plate, ring, write,
};

const MARGIN: f32 = 10.0;
/// For the text of a slider's value.
const READING: f32 = 110.0;

fn label_width(room: f32) -> f32 {
    (room * 0.4).min(260.0)
}

/// Gives the room for the value too.
pub(crate) fn row(ui: &mut Ui, label: &str) -> (Response, Rect) {
    let response = pad(ui, vec2(ui.available_width(), HEIGHT), label, false);
    let room = write_label(ui, response.rect, label);
    (response, room)
}

fn write_label(ui: &Ui, row: Rect, label: &str) -> Rect {
    let (left, right) = row.split_left_right_at_x(row.left() + label_width(row.width()));
    write(
        ui,
        left.shrink2(vec2(MARGIN, 0.0)),
        Align2::LEFT_CENTER,
        label,
        SILVER,
    );
    right.with_max_x(right.right() - MARGIN)
}

/// Begins a line whose other widgets follow.
pub(crate) fn label_cell(ui: &mut Ui, label: &str) {
    let width = label_width(ui.available_width()) - super::GAP;
    let (rect, _) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::hover());
    write(
        ui,
        rect.with_min_x(rect.left() + MARGIN),
        Align2::LEFT_CENTER,
        label,
        SILVER,
    );
}

/// Presses of Right, less those of Left.
fn arrows(ui: &Ui, response: &Response) -> i32 {
    let presses = |key| ui.input(|input| input.num_presses(key)) as i32;
    i32::from(response.has_focus()) * (presses(Key::ArrowRight) - presses(Key::ArrowLeft))
}

pub(crate) fn switch(ui: &mut Ui, label: &str, on: &mut bool) {
    let (response, room) = row(ui, label);
    *on = match arrows(ui, &response) {
        0 => *on ^ response.clicked(),
        way => way > 0,
    };
    let track = Rect::from_min_size(room.left_center() - vec2(0.0, 7.0), vec2(30.0, 14.0));
    let (x, fill, word) = match on {
        true => (track.right() - 7.0, GREEN, "On"),
        false => (track.left() + 7.0, RULE, "Off"),
    };
    ui.painter().rect_filled(track, 7, fill);
    ui.painter()
        .circle_filled(pos2(x, track.center().y), 5.0, WHITE);
    write(
        ui,
        room.with_min_x(track.right() + MARGIN),
        Align2::LEFT_CENTER,
        word,
        WHITE,
    );
}

/// The value changes only when the pilot moves it, and then to a multiple of `step`.
pub(crate) fn slider<T: Numeric>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    (range, step): (RangeInclusive<T>, f64),
    reading: impl Fn(T) -> String,
) {
    let response =
        ui.allocate_response(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
    plate(ui, &response, label, false);
    focus::stop(&response, false);
    let room = write_label(ui, response.rect, label);
    let (track, text) = room.split_left_right_at_x(room.right() - READING);
    let track = track.shrink2(vec2(6.0, HEIGHT / 2.0 - 2.0));
    let (least, most) = (range.start().to_f64(), range.end().to_f64());

    let began_on_track = ui
        .input(|input| input.pointer.press_origin())
        .is_some_and(|at| track.expand(HEIGHT / 2.0).contains(at));
    let pointer = response
        .interact_pointer_pos()
        .filter(|_| began_on_track || response.clicked());
    let pointer = pointer.filter(|at| began_on_track || track.expand(HEIGHT / 2.0).contains(*at));
    let wanted = match (pointer, arrows(ui, &response)) {
        (Some(at), _) => Some(lerp(
            least..=most,
            f64::from(remap_clamp(at.x, track.x_range(), 0.0..=1.0)),
        )),
        (None, 0) => None,
        (None, steps) => Some(value.to_f64() + f64::from(steps) * step),
    };
    if let Some(wanted) = wanted {
        *value = T::from_f64(((wanted / step).round() * step).clamp(least, most));
    }
    response.widget_info(|| WidgetInfo::slider(true, value.to_f64(), label));

    let x = lerp(
        track.x_range(),
        remap_clamp(value.to_f64(), least..=most, 0.0..=1.0) as f32,
    );
    ui.painter().rect_filled(track, 2, RULE);
    ui.painter().rect_filled(track.with_max_x(x), 2, BLUE);
    ui.painter()
        .circle_filled(pos2(x, track.center().y), 6.0, WHITE);
    write(ui, text, Align2::RIGHT_CENTER, &reading(*value), WHITE);
}

/// Shows one of `count` values, and gives the index of another if the pilot steps to it.
pub(crate) fn stepper(
    ui: &mut Ui,
    label: &str,
    text: &str,
    index: usize,
    count: usize,
) -> Option<usize> {
    let (response, room) = row(ui, label);
    let room = room.with_max_x(room.right().min(room.left() + 280.0));
    for (tip, way) in [(room.left_center(), 1.0), (room.right_center(), -1.0)] {
        let points = vec![tip, tip + vec2(8.0, -5.0) * way, tip + vec2(8.0, 5.0) * way];
        ui.painter()
            .add(Shape::convex_polygon(points, BLUE, Stroke::NONE));
    }
    write(
        ui,
        room.shrink2(vec2(14.0, 0.0)),
        Align2::CENTER_CENTER,
        text,
        WHITE,
    );
    let is_back = response
        .interact_pointer_pos()
        .is_some_and(|at| at.x < room.center().x);
    let steps =
        arrows(ui, &response) + i32::from(response.clicked()) * if is_back { -1 } else { 1 };
    (steps != 0).then(|| (index as i32 + steps).rem_euclid(count as i32) as usize)
}

/// A line of text of up to `limit` characters. Says whether Enter was pressed in it.
pub(crate) fn field(ui: &mut Ui, label: &str, text: &mut String, hint: &str, limit: usize) -> bool {
    text_row(ui, label, TextEdit::singleline(text), hint, limit)
}

/// The same, with dots for its letters.
pub(crate) fn secret_field(
    ui: &mut Ui,
    label: &str,
    text: &mut String,
    hint: &str,
    limit: usize,
) -> bool {
    text_row(
        ui,
        label,
        TextEdit::singleline(text).password(true),
        hint,
        limit,
    )
}

fn text_row(ui: &mut Ui, label: &str, edit: TextEdit, hint: &str, limit: usize) -> bool {
    let shown = ui.horizontal(|ui| {
        label_cell(ui, label);
        let frame = Frame::new()
            .fill(Color32::BLACK)
            .stroke((1.0, RULE))
            .corner_radius(4);
        let edit = edit
            .frame(frame.inner_margin(Margin::symmetric(MARGIN as i8, 5)))
            .text_color(WHITE)
            .char_limit(limit)
            .desired_width(f32::INFINITY)
            .hint_text(eframe::egui::RichText::new(hint).color(SLATE.gamma_multiply(0.7)));
        ui.add(edit)
    });
    let response = shown.inner;
    response
        .ctx
        .accesskit_node_builder(response.id, |node| node.set_label(label));
    focus::stop(&response, false);
    if response.has_focus() {
        ring(ui, response.rect);
    }
    let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if is_entered {
        response.request_focus();
    }
    is_entered
}
