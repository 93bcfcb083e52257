//! The map's options, as a form made from the option table.

use egui::{
    Align, Button, CollapsingHeader, Color32, Label, Layout, RichText, ScrollArea, TextEdit, Ui,
};
use xpilot_formats::Severity;
use xpilot_formats::document::MapDocument;
use xpilot_formats::options::{self, Host, Kind, Layers, Rules, Setter, Spec, Value};

use crate::theme;

pub(super) struct Form {
    pub(super) search: String,
    only_set: bool,
    /// What a map gets that sets nothing.
    defaults: (Rules, Host),
    /// The option whose field has the keys, and its text, which may be no value yet.
    typed: Option<(&'static Spec, String)>,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            search: String::new(),
            only_set: false,
            defaults: (Layers::stock().rules(), Host::default()),
            typed: None,
        }
    }
}

impl Form {
    pub(super) fn show(&mut self, ui: &mut Ui, map: &mut MapDocument) {
        ui.horizontal(|ui| {
            ui.add(
                TextEdit::singleline(&mut self.search)
                    .hint_text("Search")
                    .desired_width(150.0),
            )
            .accessible_name("Search");
            ui.checkbox(&mut self.only_set, "Only set");
        });
        let wanted = self.search.trim().to_lowercase();
        let specs: Vec<_> = options::all()
            .iter()
            .filter(|spec| self.is_listed(spec, map, &wanted))
            .collect();
        let is_narrowed = self.only_set || !wanted.is_empty();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().indent = 12.0;
            if specs.is_empty() {
                ui.weak("No option matches.");
            }
            for (number, topic) in specs.chunk_by(|a, b| a.topic() == b.topic()).enumerate() {
                // A header cannot be cut to fit, and would widen the panel.
                let title = topic[0].topic().split(", for ").next().unwrap_or_default();
                let header = CollapsingHeader::new(title).id_salt((title, is_narrowed));
                header
                    .default_open(number == 0 || is_narrowed)
                    .show_unindented(ui, |ui| {
                        topic.iter().for_each(|spec| self.row(ui, spec, map));
                    });
            }
        });
    }

    /// The size has a dialog of its own, since it moves blocks.
    fn is_listed(&self, spec: &Spec, map: &MapDocument, wanted: &str) -> bool {
        let is_set = map.option(spec).is_some()
            || self.typed.as_ref().is_some_and(|(typed, _)| *typed == spec);
        let mut words = [spec.name(), spec.topic(), spec.help()]
            .into_iter()
            .chain(spec.aliases().iter().copied());
        spec.may_be_set_by(Setter::Map)
            && spec.acts_under(&self.defaults.0)
            && !matches!(spec.name(), "mapWidth" | "mapHeight")
            && (is_set || !self.only_set && spec.why_no_effect().is_none())
            && (wanted.is_empty() || words.any(|text| text.to_lowercase().contains(wanted)))
    }

    fn row(&mut self, ui: &mut Ui, spec: &'static Spec, map: &mut MapDocument) {
        let default = spec.get(&self.defaults.0, &self.defaults.1);
        let is_set = map.option(spec).is_some();
        let row = ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add_space(6.0);
                let reset =
                    ui.add_visible(is_set, Button::new("x").small().frame_when_inactive(false));
                if reset
                    .accessible_name(format!("Reset {}", spec.name()))
                    .on_hover_text("Take it out of the map")
                    .clicked()
                {
                    map.set_option(spec, None);
                }
                let complaint = self.field(ui, spec, &default, map);
                let name = RichText::new(spec.name()).small();
                let name = Label::new(if is_set {
                    name.color(Color32::WHITE)
                } else {
                    name.weak()
                });
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    let response = ui.add(name.truncate().show_tooltip_when_elided(false));
                    response.on_hover_ui(|ui| _ = ui.label(explain(spec, &default)));
                });
                complaint
            })
        });
        if let Some(complaint) = row.inner.inner {
            ui.label(
                RichText::new(complaint)
                    .small()
                    .color(theme::of_severity(Severity::Error)),
            );
        } else if self.typed.as_ref().is_some_and(|(typed, _)| *typed == spec) {
            ui.label(RichText::new(spec.help()).small().weak());
        }
    }

    /// Gives what is wrong with its text. Only a sound value reaches the map.
    fn field(
        &mut self,
        ui: &mut Ui,
        spec: &'static Spec,
        default: &Value,
        map: &mut MapDocument,
    ) -> Option<String> {
        let name = format!("Value of {}", spec.name());
        if spec.kind() == Kind::Bool {
            let given = map.option(spec).and_then(|text| spec.parse(text).ok());
            let mut is_on =
                given.as_ref().map_or(default, |given| given.value()) == &Value::Bool(true);
            if ui.checkbox(&mut is_on, "").accessible_name(name).changed() {
                map.set_option(spec, Some(&Value::Bool(is_on).to_string()));
            }
            return None;
        }
        let typed = self
            .typed
            .take_if(|(typed, _)| *typed == spec)
            .map(|(_, text)| text);
        let mut text = typed.unwrap_or_else(|| map.option(spec).unwrap_or_default().to_owned());
        let width = if spec.kind() == Kind::Text {
            130.0
        } else {
            66.0
        };
        let field = TextEdit::singleline(&mut text)
            .id(egui::Id::unique(&name))
            .hint_text(default.to_string());
        let response = ui.add(field.desired_width(width)).accessible_name(name);
        let value = Some(text.trim()).filter(|text| !text.is_empty());
        let complaint = value
            .and_then(|text| spec.parse(text).err())
            .map(|error| error.message);
        if response.changed() && complaint.is_none() {
            map.set_option(spec, value);
        }
        if response.has_focus() {
            self.typed = Some((spec, text));
        }
        complaint
    }
}

fn explain(spec: &Spec, default: &Value) -> String {
    let range = spec
        .range()
        .map(|(least, most)| format!("From {least} to {most}. "));
    format!(
        "{}\n{}\n{}Default: {default}",
        spec.name(),
        spec.help(),
        range.unwrap_or_default()
    )
}
