//! How the editors look: the game's colours, set close enough for a workbench.

use egui::{
    Color32, Context, FontId, Frame, Id, Margin, Modal, RichText, Stroke, Style, TextStyle, Ui,
    vec2,
};
use xpilot_formats::{Diagnostic, Severity};
use xpilot_paint::colour;
use xpilot_scene::Colour;

const CHOSEN: Color32 = Color32::from_rgb(0x2f, 0x4d, 0xb0);
pub(crate) const GRID: Color32 = Color32::from_rgb(0x15, 0x1a, 0x2b);
pub(crate) const SMALL: FontId = FontId::monospace(10.0);

pub(crate) fn apply(style: &mut Style) {
    for (text_style, font) in &mut style.text_styles {
        *font = FontId::monospace(match text_style {
            TextStyle::Heading => 17.0,
            TextStyle::Small => 11.0,
            _ => 12.0,
        });
    }
    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.button_padding = vec2(7.0, 3.0);
    style.spacing.interact_size.y = 20.0;
    style.interaction.selectable_labels = false;
    let visuals = &mut style.visuals;
    visuals.override_text_color = Some(colour(Colour::SILVER));
    visuals.weak_text_color = Some(colour(Colour::SLATE));
    visuals.extreme_bg_color = Color32::BLACK;
    visuals.window_fill = colour(Colour::PANEL);
    visuals.window_stroke = stroke(1.0, Colour::RULE);
    visuals.selection.bg_fill = CHOSEN;
    visuals.widgets.noninteractive.bg_stroke.color = colour(Colour::RULE);
    let resting = Color32::from_rgb(0x1b, 0x25, 0x45);
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.inactive, resting),
        (&mut widgets.open, colour(Colour::RULE)),
        (&mut widgets.hovered, colour(Colour::RULE)),
        (&mut widgets.active, CHOSEN),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
    }
}

pub(crate) fn panel() -> Frame {
    Frame::new()
        .fill(colour(Colour::PANEL))
        .inner_margin(Margin::symmetric(10, 6))
}

pub(crate) fn stroke(width: f32, of: Colour) -> Stroke {
    Stroke::new(width, colour(of))
}

pub(crate) fn caption(ui: &mut Ui, text: &str) {
    ui.add_space(3.0);
    ui.label(RichText::new(text).small().color(colour(Colour::SLATE)));
}

pub(crate) fn of_severity(severity: Severity) -> Color32 {
    colour(match severity {
        Severity::Error => Colour([0xff, 0x6b, 0x57, 0xff]),
        Severity::Warning => Colour::AMBER,
        Severity::Note => Colour::SILVER,
    })
}

/// The message, and how to mend it.
pub(crate) fn sentence(finding: &Diagnostic) -> String {
    match &finding.help {
        Some(help) => format!("{}; {help}", finding.message),
        None => finding.message.clone(),
    }
}

/// Also gives whether the author dismissed it with Escape.
pub(crate) fn modal<T>(
    context: &Context,
    title: &str,
    content: impl FnOnce(&mut Ui) -> T,
) -> (T, bool) {
    let frame = panel()
        .stroke(stroke(1.0, Colour::RULE))
        .corner_radius(4)
        .inner_margin(18);
    let shown = Modal::new(Id::unique(title))
        .frame(frame)
        .show(context, |ui| {
            apply(ui.style_mut());
            ui.spacing_mut().item_spacing = vec2(8.0, 8.0);
            ui.set_width((context.content_rect().width() - 64.0).min(440.0));
            ui.heading(RichText::new(title).color(Color32::WHITE));
            content(ui)
        });
    (
        shown.inner,
        context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape)),
    )
}
