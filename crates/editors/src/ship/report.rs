//! The rules, each ticked off or explained.

use egui::{RichText, Role, Sense, Ui, WidgetInfo, vec2};
use xpilot_formats::Severity;
use xpilot_formats::document::Damage;
use xpilot_paint::colour;
use xpilot_scene::Colour;
use xpilot_workshop::edit::ship::{Rule, RuleState};

use crate::theme;

pub(super) fn colour_of(standing: RuleState) -> egui::Color32 {
    match standing {
        RuleState::Met => colour(Colour::GREEN),
        RuleState::Waiting => colour(Colour::SLATE),
        RuleState::Doubtful => theme::of_severity(Severity::Warning),
        RuleState::Broken => theme::of_severity(Severity::Error),
    }
}

pub(super) fn show(ui: &mut Ui, damage: Option<&Damage>, rules: &[Rule]) {
    if let Some(Damage { cause, .. }) = damage {
        let warning = "The file has points that are not shown, and drawing would drop them. Mend the text below the grid first.";
        ui.colored_label(colour_of(RuleState::Doubtful), warning);
        ui.label(RichText::new(theme::sentence(cause)).small().weak());
    }
    let any = |standing| rules.iter().any(|rule| rule.standing == standing);
    let (standing, verdict) = match () {
        () if any(RuleState::Broken) => (RuleState::Broken, "It cannot fly yet"),
        () if any(RuleState::Doubtful) => (
            RuleState::Doubtful,
            "It flies here. For original servers, see below",
        ),
        () => (RuleState::Met, "It flies on every server"),
    };
    ui.add_space(4.0);
    ui.colored_label(colour_of(standing), verdict);
    ui.spacing_mut().item_spacing.y = 1.0;
    for rule in rules {
        let tint = colour_of(rule.standing);
        ui.horizontal(|ui| {
            tick(ui, rule);
            let text = RichText::new(rule.demand);
            ui.label(if rule.standing == RuleState::Met {
                text
            } else {
                text.color(tint)
            });
        });
        // The first says enough; the grid marks every point.
        if let Some(finding) = rule.findings.first() {
            ui.indent(rule.demand, |ui| {
                ui.label(RichText::new(theme::sentence(finding)).small().weak())
            });
        }
    }
}

/// They differ in shape as well as in colour.
fn tick(
    ui: &mut Ui,
    &Rule {
        demand, standing, ..
    }: &Rule,
) {
    let lines: &[&[(f32, f32)]] = match standing {
        RuleState::Met => &[&[(-4.5, 0.0), (-1.5, 3.5), (4.5, -4.0)]],
        RuleState::Waiting => &[&[(-3.0, 0.0), (3.0, 0.0)]],
        RuleState::Doubtful => &[&[(0.0, -5.0), (0.0, 1.5)], &[(0.0, 3.0), (0.0, 5.0)]],
        RuleState::Broken => &[&[(-4.0, -4.0), (4.0, 4.0)], &[(-4.0, 4.0), (4.0, -4.0)]],
    };
    let (rect, response) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
    response
        .widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("{demand}: {standing:?}")));
    for line in lines {
        let points = line.iter().map(|&(x, y)| rect.center() + vec2(x, y));
        ui.painter()
            .line(points.collect(), (1.8, colour_of(standing)));
    }
}
