//! The buttons and the timeline under the picture.

use std::time::Duration;

use eframe::egui::{Align, Align2, Button, Layout, Rect, Sense, Ui, UiBuilder, pos2, vec2};
use xpilot_replay::Timestamp;

use super::playhead::{Playhead, ViewerAction};
use crate::widgets::{self, BLUE, RULE, SILVER, WHITE};

pub(super) const HEIGHT: f32 = 56.0;
const TIMELINE: f32 = 22.0;

/// `eyes` is the nick of the pilot who is followed.
pub(super) fn show(
    ui: &mut Ui,
    rect: Rect,
    playhead: &Playhead,
    eyes: &str,
) -> Option<ViewerAction> {
    ui.painter().rect_filled(rect, 0, widgets::frame(0).fill);
    let rect = rect.shrink2(vec2(14.0, 0.0));
    let (line, row) = rect.split_top_bottom_at_y(rect.top() + TIMELINE);
    let mut action = timeline(ui, line, playhead);

    let layout = Layout::left_to_right(Align::Center);
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(row).layout(layout));
    ui.spacing_mut().item_spacing.x = widgets::GAP;
    // The keys have their own meanings, so no button may take the focus.
    let mut button = |ui: &mut Ui, text: &str, width: f32, then: ViewerAction| {
        if (ui.add_sized([width, 24.0], Button::new(text).sense(Sense::CLICK))).clicked() {
            action = Some(then);
        }
    };
    let label = |ui: &mut Ui, text: &str, width: f32| {
        let (_, room) = ui.allocate_space(vec2(width, 24.0));
        widgets::write(ui, room, Align2::CENTER_CENTER, text, WHITE);
    };
    let play = match () {
        () if playhead.is_at_end() => "Again",
        () if playhead.is_playing() => "Pause",
        () => "Play",
    };
    button(ui, play, 64.0, ViewerAction::TogglePause);
    label(
        ui,
        &format!(
            "{} / {}",
            Timestamp(playhead.clock),
            Timestamp(playhead.duration())
        ),
        150.0,
    );
    button(ui, "-", 28.0, ViewerAction::Slower);
    label(ui, &format!("{}x", playhead.speed()), 56.0);
    button(ui, "+", 28.0, ViewerAction::Faster);
    ui.add_space(20.0);
    button(ui, "<", 28.0, ViewerAction::PreviousPilot);
    label(ui, eyes, 140.0);
    button(ui, ">", 28.0, ViewerAction::NextPilot);
    action
}

fn timeline(ui: &Ui, rect: Rect, playhead: &Playhead) -> Option<ViewerAction> {
    let whole = playhead.duration().max(Duration::from_nanos(1));
    let x = |time: Duration| rect.left() + rect.width() * time.div_duration_f32(whole).min(1.0);
    let track = rect.shrink2(vec2(0.0, rect.height() / 2.0 - 2.0));
    let painter = ui.painter();
    painter.rect_filled(track, 2, RULE);
    // In a long seek the line can be seen to catch up with the knob.
    painter.rect_filled(track.with_max_x(x(playhead.playback.time())), 2, BLUE);
    painter.circle_filled(pos2(x(playhead.clock), track.center().y), 6.0, SILVER);

    let response = ui.interact(
        rect,
        ui.scope_id().with("timeline"),
        Sense::CLICK | Sense::DRAG,
    );
    let share = (response.interact_pointer_pos()?.x - rect.left()) / rect.width().max(1.0);
    Some(ViewerAction::GoTo(whole.mul_f32(share.clamp(0.0, 1.0))))
}
