//! Decides which of the files and flags that name an option gets its way.

use std::collections::BTreeMap;

use super::syntax::{Statement, Text, parser, squeezed};
use super::{Host, Rules, Setter, Spec, defaults, find};
use crate::findings::{Findings, quoted};
use crate::secret::sets_password;
use crate::{Diagnostic, MAX_FILE_BYTES, Place, Source};

mod mail;
mod polygon_map;
mod remarks;

/// The two names beside the table's: their values end up in neither `Rules` nor `Host`.
pub(crate) const MAP_DATA: &str = "mapData";
pub(super) const EXPAND: &str = "expand";

/// With macros expanded, and not counting blank lines, comments or rows. Real maps have up to 300.
const MAX_STATEMENTS: usize = 100_000;
const MAX_MACRO_DEPTH: usize = 16;

/// At 14 ticks a second, a key then waits for 18 ms at most, which is about one picture of a display.
const FINE_STEPS: i32 = 4;

/// The value that a name has so far.
struct Entry {
    name: Place,
    value: Text,
    setter: Setter,
    overrides: bool,
    /// Defined or expanded as a macro, so that its name is no mistake.
    is_macro: bool,
    is_from_macro: bool,
}

impl Entry {
    fn new(name: Place, value: Text, setter: Setter) -> Self {
        Self {
            name,
            value,
            setter,
            overrides: false,
            is_macro: false,
            is_from_macro: false,
        }
    }

    fn rank(&self) -> u8 {
        match (self.setter, self.overrides) {
            (Setter::Defaults, false) => 0,
            (Setter::Map, _) => 1,
            (Setter::Defaults, true) => 2,
            (Setter::PasswordFile, _) => 3,
            (Setter::CommandLine, _) => 4,
        }
    }

    /// Within one file the last value wins, but the first `\override:` stands.
    fn yields_to(&self, later: &Self) -> bool {
        if self.setter == later.setter {
            !self.overrides
        } else {
            self.rank() < later.rank()
        }
    }
}

/// Takes files and flags, in any order.
#[derive(Default)]
pub(crate) struct Resolver {
    /// By lower-case name. Options and macros share it.
    entries: BTreeMap<String, Entry>,
    /// Options named in files that may not set them.
    refused: Vec<(Setter, &'static Spec, Place)>,
    /// Lines that are passed over, so that what would hold without them holds.
    unreadable: Vec<(&'static Spec, Text)>,
    /// What the map's own file says, by the option's first name, whether or not it gets its way.
    map_values: BTreeMap<&'static str, Text>,
    /// The names in a block map of options that act only on polygon maps.
    out_of_place: Vec<Place>,
    is_polygon_map: bool,
    expanding: Vec<String>,
    statements: usize,
    expanded_bytes: usize,
    gave_up: bool,
    pub(crate) findings: Findings,
}

pub(crate) struct Resolved {
    pub(crate) rules: Rules,
    pub(crate) host: Host,
    pub(crate) findings: Findings,
    /// Reading stopped at a limit, with an error.
    pub(crate) gave_up: bool,
    pub(crate) map_values: BTreeMap<&'static str, Text>,
    given: BTreeMap<String, Entry>,
    unreadable: Vec<(&'static Spec, Text)>,
}

impl Resolved {
    /// The text that set an option, if any did.
    pub(crate) fn text(&self, name: &str) -> Option<&Text> {
        self.given.get(&key_of(name)).map(|entry| &entry.value)
    }

    /// Likewise, or else the last unreadable text that was meant to set it.
    pub(crate) fn written(&self, name: &str) -> Option<&Text> {
        let spec = find(name);
        let unreadable = self.unreadable.iter().rfind(|(it, _)| Some(*it) == spec);
        self.text(name).or(unreadable.map(|(_, text)| text))
    }

    pub(crate) fn place(&self, name: &str) -> Option<Place> {
        self.text(name).map(|text| text.place.clone())
    }

    pub(crate) fn has_options_from(&self, setter: Setter) -> bool {
        (self.given.iter()).any(|(key, entry)| entry.setter == setter && find(key).is_some())
    }
}

fn key_of(name: &str) -> String {
    let name = squeezed(name);
    find(&name)
        .map_or(name.as_str(), |spec| spec.name())
        .to_ascii_lowercase()
}

fn is_known(key: &str) -> bool {
    find(key).is_some() || key.eq_ignore_ascii_case(MAP_DATA)
}

/// A size that is of no use is an error, which the map's loader reports.
fn is_size(spec: &Spec) -> bool {
    matches!(spec.name(), "mapWidth" | "mapHeight")
}

impl Resolver {
    pub(crate) fn read_file(&mut self, source: &Source, setter: Setter) {
        let text = source.text();
        let end = text.find('\0').unwrap_or(text.len());
        if !text[end..].trim_start_matches('\0').trim().is_empty() {
            let message = "a NUL byte ends the file here; the rest is ignored";
            let warning = Diagnostic::warning("nul-byte", message)
                .with_help("if the file is in UTF-16 without a byte order mark, save it as UTF-8");
            self.findings.push(warning.at(source.place(end..end + 1)));
        }
        self.findings.extend(source.damage());
        self.read(&source.place(0..end), setter);
    }

    fn read(&mut self, text: &Place, setter: Setter) {
        let mut parser = parser(text);
        let mut mail = mail::Filter::default();
        while !self.gave_up
            && let Some(statement) = parser.next(&mut self.findings)
        {
            if mail.takes(&statement, &mut self.findings) {
                continue;
            }
            match statement {
                Statement::Blank => continue,
                Statement::Garbled(line, why) => {
                    let message = format!("this line is ignored: {why}");
                    let warning = Diagnostic::warning("bad-line", message);
                    self.findings.push(warning.at(line));
                }
                Statement::Expand(names) => self.expand_all(&names),
                Statement::Set {
                    name,
                    value,
                    overrides,
                    is_macro,
                } => self.enter(Entry {
                    name,
                    value,
                    setter,
                    overrides,
                    is_macro,
                    is_from_macro: !self.expanding.is_empty(),
                }),
            }
            self.count_statement(text);
        }
    }

    fn count_statement(&mut self, within: &Place) {
        self.statements += 1;
        if self.statements > MAX_STATEMENTS {
            let message = format!("more than {MAX_STATEMENTS} lines of options, macros included");
            let start = within.span().start;
            self.give_up(message, within.source().place(start..start));
        }
    }

    fn give_up(&mut self, message: String, place: Place) {
        if !std::mem::replace(&mut self.gave_up, true) {
            let error = Diagnostic::error("too-many-options", message);
            self.findings.push(error.at(place));
        }
    }

    /// Sets an option that does not come from a line of an option file.
    pub(crate) fn set(&mut self, name: &str, value: Place, setter: Setter) {
        let entry = Entry::new(value.clone(), Text::new(value), setter);
        self.enter_as(key_of(name), entry);
    }

    fn enter(&mut self, entry: Entry) {
        let key = key_of(entry.name.text());
        match find(&key) {
            Some(spec) if !spec.may_be_set_by(entry.setter) => {
                self.refused.push((entry.setter, spec, entry.name));
            }
            Some(spec) if entry.setter == Setter::Map && !spec.acts_on(self.is_polygon_map) => {
                self.out_of_place.push(entry.name);
            }
            None if entry.setter == Setter::PasswordFile && is_known(&key) => {}
            // Other options are shown to pilots, or in messages.
            spec if is_known(&key)
                && !spec.is_some_and(Spec::is_secret)
                && entry.name.source().is_private()
                && sets_password(entry.value.as_str()) =>
            {
                self.findings
                    .push(remarks::swallowed_password(&key, entry.name));
            }
            Some(spec) => self.enter_if_readable(spec, key, entry),
            None => self.enter_as(key, entry),
        }
    }

    fn enter_if_readable(&mut self, spec: &'static Spec, key: String, entry: Entry) {
        if !is_size(spec) && spec.parse_leniently(entry.value.as_str()).is_none() {
            return self.unreadable.push((spec, entry.value));
        }
        let earlier = self.entries.get(&key);
        let stands = earlier.is_some_and(|it| it.setter == Setter::Map && !it.yields_to(&entry));
        if entry.setter == Setter::Map && !stands {
            self.map_values.insert(spec.name(), entry.value.clone());
        }
        self.enter_as(key, entry);
    }

    fn enter_as(&mut self, key: String, entry: Entry) {
        if let Some(earlier) = self.entries.get(&key) {
            remarks::repeated(&key, earlier, &entry, &mut self.findings);
            if !earlier.yields_to(&entry) {
                return;
            }
        }
        self.entries.insert(key, entry);
    }

    /// Expands each macro of a list with commas.
    pub(super) fn expand_all(&mut self, names: &Place) {
        for name in names.text().split(',').map(str::trim) {
            if !name.is_empty() && !self.gave_up {
                self.count_statement(names);
                self.expand(names.source().place_of(name));
            }
        }
    }

    fn expand(&mut self, name: Place) {
        let key = key_of(name.text());
        let Some(entry) = self.entries.get_mut(&key) else {
            let message = format!("no macro {} is defined by now", quoted(name.text()));
            let warning = Diagnostic::warning("undefined-macro", message);
            return self.findings.push(warning.at(name));
        };
        // Otherwise a map could have the password, or any other setting, quoted in a warning.
        if is_known(&key) {
            let message = format!("{} is an option, not a macro", quoted(name.text()));
            let warning = Diagnostic::warning("undefined-macro", message);
            return self.findings.push(warning.at(name));
        }
        entry.is_macro = true;
        let (body, setter) = (entry.value.place.clone(), entry.setter);
        self.expanded_bytes += body.span().len();
        if self.expanding.contains(&key) {
            let message = format!("macro {} expands itself", quoted(name.text()));
            let error = Diagnostic::error("macro-loop", message);
            self.findings.push(error.at(name));
        } else if self.expanding.len() == MAX_MACRO_DEPTH {
            self.give_up(format!("macros nest over {MAX_MACRO_DEPTH} deep"), name);
        } else if self.expanded_bytes > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            self.give_up(format!("macros expand to more than {limit} MiB"), name);
        } else {
            self.expanding.push(key);
            self.read(&body, setter);
            self.expanding.pop();
        }
    }

    pub(crate) fn finish(
        mut self,
        has_stock: bool,
        has_fine_pace: bool,
        is_solo: bool,
    ) -> Resolved {
        let (mut idle, refused): (Vec<_>, Vec<_>) = self
            .refused
            .into_iter()
            .partition(|(_, spec, _)| spec.why_no_effect().is_some());
        remarks::refused(&refused, &mut self.findings);
        remarks::unknown(&self.entries, &self.out_of_place, &mut self.findings);
        let (mut settings, mut host) = (Vec::new(), Host::default());
        for (key, entry) in &self.entries {
            let Some(spec) = find(key) else { continue };
            let Some((setting, doubt)) = spec.parse_leniently(entry.value.as_str()) else {
                continue;
            };
            if spec.why_no_effect().is_some() && *setting.value() != spec.default_value() {
                idle.push((entry.setter, spec, entry.name.clone()));
            }
            if entry.setter == Setter::CommandLine && !spec.acts_on(self.is_polygon_map) {
                (self.findings).push(remarks::other_kind_of_map(spec).at(entry.name.clone()));
            }
            let is_reported = |doubt: &Diagnostic| {
                !is_size(spec) || (doubt.code == "doubtful-number" && !self.is_polygon_map)
            };
            let doubt = doubt.filter(is_reported);
            self.findings
                .extend(doubt.map(|doubt| doubt.at(entry.value.place.clone())));
            host.apply(&setting);
            settings.push(setting);
        }
        let mut rules = match has_stock && host.stock_defaults {
            true => defaults::stock(self.is_polygon_map),
            false => Rules::built_in(self.is_polygon_map),
        };
        if has_fine_pace && !self.is_polygon_map {
            rules.steps_per_tick = FINE_STEPS;
        }
        if is_solo {
            rules.robot_skill = 0;
        }
        settings.iter().for_each(|setting| rules.apply(setting));
        for (spec, text) in &self.unreadable {
            self.findings.push_with("bad-value", || {
                let warning = spec.warning("bad-value", text.as_str(), &spec.get(&rules, &host));
                warning.at(text.place.clone())
            });
        }
        remarks::no_effect(&idle, &mut self.findings);
        Resolved {
            rules,
            host,
            findings: self.findings,
            gave_up: self.gave_up,
            map_values: self.map_values,
            given: self.entries,
            unreadable: self.unreadable,
        }
    }
}
