//! The options of a polygon map, which are taken as XPilot NG takes them.

use std::collections::BTreeMap;

use super::{Entry, Resolver, remarks};
use crate::findings::{listing, quoted};
use crate::options::ng::{self, Idle};
use crate::options::{Host, Setter, Spec, Text, all, defaults};
use crate::{Diagnostic, Place};

/// The names that do nothing, under each reason, with where the first of them all is.
#[derive(Default)]
struct WithoutEffect {
    names: BTreeMap<&'static str, Vec<String>>,
    first: Option<Place>,
}

impl WithoutEffect {
    fn add(&mut self, reason: &'static str, name: &str, place: Place) {
        let names = self.names.entry(reason).or_default();
        if !names.iter().any(|it| it.eq_ignore_ascii_case(name)) {
            names.push(name.to_owned());
        }
        self.first.get_or_insert(place);
    }

    fn note(self) -> Option<Diagnostic> {
        let groups = self.names.iter();
        let groups = groups.map(|(reason, names)| format!("{} ({reason})", names.join(", ")));
        let message = format!("without effect: {}", Vec::from_iter(groups).join("; "));
        Some(Diagnostic::note("no-effect", message).at(self.first?))
    }
}

impl Resolver {
    /// Takes each name and its value, and makes the rules those of a polygon map.
    pub(crate) fn read_polygon_map(&mut self, options: impl IntoIterator<Item = (Text, Text)>) {
        self.is_polygon_map = true;
        let mut idle = WithoutEffect::default();
        for (name, value) in options {
            self.count_statement(&name.place);
            if self.gave_up {
                break;
            }
            let written = name.as_str().trim();
            let Some(spec) = ng::option(written) else {
                match ng::idle(written, value.as_str()) {
                    Idle::Harmless => {}
                    Idle::Because(reason) => idle.add(reason, written, name.place.clone()),
                    Idle::Unknown => (self.findings)
                        .push_with("unknown-option", || remarks::misspelt(written, &name.place)),
                }
                continue;
            };
            let reason = if !spec.may_be_set_by(Setter::Map) && spec.name() != ng::SHOT_DRAIN {
                "only the host can set them"
            } else if !spec.acts_on(true) {
                ng::FOR_BLOCKS
            } else {
                self.take_first(spec, name.place, value);
                continue;
            };
            let read = spec.parse_leniently(value.as_str());
            if read.is_none_or(|(setting, _)| *setting.value() != spec.default_value()) {
                idle.add(reason, spec.name(), name.place);
            }
        }
        self.findings.extend(idle.note());
        self.findings.extend(self.defaults_of_block_maps());
    }

    /// A defaults file that spells out the defaults of block maps would spoil a polygon map unasked.
    fn defaults_of_block_maps(&self) -> Option<Diagnostic> {
        let [on_blocks, on_polygons] = [false, true].map(defaults::stock);
        let host = Host::default();
        let spelt_out = |spec: &'static Spec| {
            let entry = self.entries.get(&spec.name().to_ascii_lowercase())?;
            let (setting, _) = spec.parse_leniently(entry.value.as_str())?;
            let is_spelt_out = entry.setter == Setter::Defaults
                && !entry.overrides
                && spec.acts_on(true)
                && *setting.value() == spec.get(&on_blocks, &host)
                && *setting.value() != spec.get(&on_polygons, &host);
            is_spelt_out.then(|| (spec.name().to_owned(), entry.name.clone()))
        };
        let (names, places): (Vec<_>, Vec<_>) = all().iter().filter_map(spelt_out).unzip();
        let message = format!(
            "the defaults file gives this polygon map the defaults of block maps for {}",
            listing(&names)
        );
        let warning = Diagnostic::warning("block-defaults", message)
            .with_help("take out those lines; block maps have the same values without them");
        Some(warning.at(places.into_iter().next()?))
    }

    fn take_first(&mut self, spec: &'static Spec, name: Place, value: Text) {
        let key = spec.name().to_ascii_lowercase();
        let read = |text: &Text| spec.parse_leniently(text.as_str()).map(|it| it.0);
        match self.map_values.get(spec.name()) {
            // Reading a long value again for each repeat would take quadratic time.
            Some(first) if first.as_str().len() < 100 && read(first) == read(&value) => {}
            Some(first) => self.findings.push_with("repeated-option", || {
                let (option, line) = (quoted(spec.name()), first.place.line());
                let message = format!("{option} is set on line {line} already; that one counts");
                let warning = Diagnostic::warning("repeated-option", message);
                warning.with_help("remove one of the two").at(name)
            }),
            None => self.enter_if_readable(spec, key, Entry::new(name, value, Setter::Map)),
        }
    }
}
