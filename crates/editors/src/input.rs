//! The pointer and the keys, as a canvas needs them.

use egui::{
    Event, Key, Modifiers, PointerButton, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo,
};
use glam::IVec2;

pub(crate) enum Gesture {
    Press(PointerButton, Modifiers),
    Move,
    Release,
}

/// Takes the rectangle for a canvas that has this name for tests and screen readers.
pub(crate) fn canvas(ui: &mut Ui, rect: Rect, name: &str) -> Response {
    let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
    response
}

/// All that the pointer did since the last frame, so that a slow frame loses no part of a stroke.
/// A press counts only on the canvas, and takes the keys away from any text field.
pub(crate) fn touches(ui: &Ui, canvas: Rect) -> Vec<(Gesture, Pos2)> {
    let is_on = |at| {
        canvas.contains(at)
            && ui
                .ctx()
                .layer_id_at(at)
                .is_none_or(|top| top == ui.layer_id())
    };
    let touch = |event| match event {
        Event::PointerMoved(at) => Some((Gesture::Move, at)),
        Event::PointerButton {
            pos,
            pressed: false,
            ..
        } => Some((Gesture::Release, pos)),
        Event::PointerButton {
            pos,
            button,
            modifiers,
            ..
        } if is_on(pos) => {
            ui.memory_mut(|memory| memory.stop_text_input());
            Some((Gesture::Press(button, modifiers), pos))
        }
        _ => None,
    };
    events(ui).into_iter().filter_map(touch).collect()
}

pub(crate) fn events(ui: &Ui) -> Vec<Event> {
    ui.input(|input| input.events.clone())
}

/// Shift may be held too, so ask about a shortcut with Shift before the one without.
pub(crate) fn shortcut(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    ui.input_mut(|input| input.consume_key(modifiers, key))
}

/// Where an arrow key points, with y up.
pub(crate) fn arrow(key: Key) -> Option<IVec2> {
    match key {
        Key::ArrowLeft => Some(IVec2::NEG_X),
        Key::ArrowRight => Some(IVec2::X),
        Key::ArrowUp => Some(IVec2::Y),
        Key::ArrowDown => Some(IVec2::NEG_Y),
        _ => None,
    }
}
