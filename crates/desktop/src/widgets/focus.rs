//! Moving the focus with the arrows, line by line in the order that the widgets were added.
//!
//! egui's own way goes by distance on the screen, and so strays to rows that have scrolled out of sight.

use eframe::egui::{Context, FocusDirection, Id, Key, Rect, Response};

#[derive(Clone, Copy)]
struct TabStop {
    id: Id,
    rect: Rect,
    /// The focus lands here when it comes to this line.
    is_chosen: bool,
}

fn stops_id() -> Id {
    Id::unique("focus stops")
}

/// Enters a widget for this frame's [`follow_keys`], and keeps it in sight as it gains the focus.
pub(crate) fn stop(response: &Response, is_chosen: bool) {
    let (id, rect, context) = (response.id, response.rect, &response.ctx);
    let scrolled_to = Id::unique("scrolled to");
    if response.clicked() {
        response.request_focus();
    }
    if response.has_focus() && context.data(|data| data.get_temp(scrolled_to)) != Some(id) {
        context.data_mut(|data| data.insert_temp(scrolled_to, id));
        // With some room around it, so that a heading shows over the first row.
        response
            .clone()
            .with_new_rect(rect.expand2([0.0, 40.0].into()))
            .scroll_to_me(None);
    }
    context.data_mut(|data| {
        let stops = data.get_temp_mut_or_default::<Vec<TabStop>>(stops_id());
        stops.push(TabStop {
            id,
            rect,
            is_chosen,
        });
    });
}

/// Call it after the last widget.
pub(crate) fn follow_keys(context: &Context) {
    let stops: Vec<TabStop> = context
        .data_mut(|data| data.remove_temp(stops_id()))
        .unwrap_or_default();
    let same_line = |a: &TabStop, b: &TabStop| {
        (a.rect.center().y - b.rect.center().y).abs() < 2.0 && a.rect.left() < b.rect.left()
    };
    let lines: Vec<_> = stops.chunk_by(same_line).collect();
    let is_typing = context.text_edit_focused();
    for key in [
        Key::ArrowUp,
        Key::ArrowDown,
        Key::ArrowLeft,
        Key::ArrowRight,
    ] {
        if is_typing && matches!(key, Key::ArrowLeft | Key::ArrowRight) {
            continue;
        }
        for _ in 0..context.input(|input| input.num_presses(key)) {
            context.memory_mut(|memory| {
                memory.move_focus(FocusDirection::None);
                if let Some(next) = step(&lines, memory.focused(), key) {
                    memory.request_focus(next.id);
                }
            });
            context.request_repaint();
        }
    }
}

fn step(lines: &[&[TabStop]], from: Option<Id>, key: Key) -> Option<TabStop> {
    let place = |(line, stops): (usize, &&[TabStop])| {
        Some((line, stops.iter().position(|it| Some(it.id) == from)?))
    };
    let Some((line, column)) = lines.iter().enumerate().find_map(place) else {
        return lines.first()?.first().copied();
    };
    let next = match key {
        Key::ArrowLeft => return lines[line].get(column.checked_sub(1)?).copied(),
        Key::ArrowRight => return lines[line].get(column + 1).copied(),
        Key::ArrowUp => lines[line.checked_sub(1)?],
        _ => lines.get(line + 1)?,
    };
    let distance =
        |stop: &&TabStop| (stop.rect.left() - lines[line][column].rect.left()).abs() as u32;
    let chosen = next.iter().find(|stop| stop.is_chosen);
    chosen.or_else(|| next.iter().min_by_key(distance)).copied()
}
