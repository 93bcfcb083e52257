//! The window's title, its hold on the pointer, and the size of its widgets.

use eframe::egui::{Context, CursorGrab, CursorIcon, Vec2, ViewportCommand, vec2};

const TITLE: &str = "XPilot";
/// Widgets shrink in a window that is smaller than the first, and grow in one beyond the second.
const CRAMPED: Vec2 = vec2(640.0, 480.0);
const ROOMY: Vec2 = vec2(1600.0, 900.0);

#[derive(Default)]
pub(super) struct WindowFrame {
    editor: Option<String>,
    grabbed: bool,
}

impl WindowFrame {
    /// `editor` is the title of the one that is shown.
    pub(super) fn update(&mut self, context: &Context, editor: Option<String>, is_steering: bool) {
        let size = context.content_rect().size() * context.zoom_factor();
        let zoom = zoom(size.round(), editor.is_some());
        // Rounding may make the size waver by a pixel.
        if (zoom / context.zoom_factor() - 1.0).abs() > 0.02 {
            context.set_zoom_factor(zoom);
        }
        if editor != self.editor {
            let title = editor
                .as_ref()
                .map_or(TITLE.to_owned(), |it| format!("{it} - {TITLE}"));
            context.send_viewport_cmd(ViewportCommand::Title(title));
            self.editor = editor;
        }
        if is_steering {
            context.set_cursor_icon(CursorIcon::None);
        }
        if std::mem::replace(&mut self.grabbed, is_steering) != is_steering {
            // X11 can only confine the pointer, and macOS can only lock it.
            context.send_viewport_cmd(ViewportCommand::CursorGrab(match is_steering {
                false => CursorGrab::None,
                true if cfg!(target_os = "macos") => CursorGrab::Locked,
                true => CursorGrab::Confined,
            }));
        }
    }
}

/// The size is in the desktop's own points, so this is on top of any scaling that it does.
fn zoom(size: Vec2, is_editor: bool) -> f32 {
    let growth = (size / ROOMY).min_elem().max(1.0);
    if is_editor {
        // An author enlarges the window to get room.
        return growth.floor();
    }
    // In steps, since each size has its own glyphs.
    let zoom = (size / CRAMPED).min_elem().min(1.0) * growth;
    ((zoom * 8.0).floor() / 8.0).max(0.25)
}
