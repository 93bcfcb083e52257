//! The list of what can be placed on a ship.

use egui::{Button, Rect, RichText, Ui, vec2};
use glam::Vec2;
use xpilot_formats::document::Design;
use xpilot_formats::ship::Part;
use xpilot_paint as paint;
use xpilot_scene::Picture;

use crate::theme;

/// What a click on the grid does.
pub(super) struct Tool {
    pub(super) part: Part,
    pub(super) mirror: bool,
}

impl Default for Tool {
    fn default() -> Self {
        Self {
            part: Part::Outline,
            mirror: true,
        }
    }
}

/// The digit that chooses each part.
pub(super) fn keys() -> impl Iterator<Item = (Part, char)> {
    Part::all().zip("1234567890".chars())
}

pub(super) fn name(part: Part) -> String {
    let noun = if part == Part::Outline {
        "outline"
    } else {
        part.noun()
    };
    noun[..1].to_uppercase() + &noun[1..]
}

pub(super) fn show(ui: &mut Ui, design: &Design, tool: &mut Tool) {
    theme::caption(ui, "Place");
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (part, key) in keys() {
            let count = format!("{}/{}", design.points(part).len(), part.capacity());
            let button = Button::selectable(tool.part == part, format!("{key}     {}", name(part)))
                .right_text(RichText::new(count).weak())
                .min_size(vec2(ui.available_width(), 22.0));
            let response = ui.add(button).accessible_name(name(part));
            if response.clicked() {
                tool.part = part;
            }
            let icon = Rect::from_center_size(
                response.rect.left_center() + vec2(33.0, 0.0),
                vec2(30.0, 22.0),
            );
            let mut picture = Picture::new(Vec2::new(icon.width(), icon.height()));
            picture.mark(part, picture.size() / 2.0, 6.0);
            paint::picture(ui.painter(), icon, &picture);
        }
    });
    ui.checkbox(&mut tool.mirror, "Mirror (M)")
        .on_hover_text("Each change is also made on the other side");
}
