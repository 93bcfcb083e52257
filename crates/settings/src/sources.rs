//! The places that settings come from, and which of them wins.

use std::collections::BTreeMap;

use xpilot_client::controls::Preset;
use xpilot_formats::resources::Resources;
use xpilot_formats::{Diagnostic, Excerpt, Severity, Source};

use crate::setting::Setting;
use crate::table::TABLE;
use crate::{Settings, names, store};

/// The values on the command line, by the names that [`flags`](crate::flags) gives.
pub type Flags = BTreeMap<&'static str, Excerpt>;

/// Flags win over the menu's file, and that over `.xpilotrc`.
#[derive(Debug, Default)]
pub struct Sources {
    flags: Flags,
    stored: Resources,
    xpilotrc: Resources,
    findings: Vec<Diagnostic>,
}

impl Sources {
    pub fn new(flags: Flags, stored: Option<&Source>, xpilotrc: Option<&Source>) -> Self {
        let mut findings = Vec::new();
        let [xpilotrc, stored] = [xpilotrc, stored].map(|file| {
            let (resources, found) = file.map(read).unwrap_or_default();
            findings.extend(found);
            resources
        });
        Self {
            flags,
            stored,
            xpilotrc,
            findings,
        }
    }

    /// The value that wins, such as that of `shipShape`.
    pub fn get(&self, name: &str) -> Option<&Excerpt> {
        let in_files = || self.stored.get(name).or_else(|| self.xpilotrc.get(name));
        self.flags.get(name).or_else(in_files)
    }

    /// All but the ship, which may need a file. With them come the findings about the two files:
    /// warnings, and notes that are not worth interrupting anyone for.
    ///
    /// # Errors
    /// A flag's value is unusable. A mistake in a file must not keep its pilot grounded.
    pub fn resolve(&self, call_sign: &str) -> Result<(Settings, Vec<Diagnostic>), Diagnostic> {
        let (mut settings, mut findings) = (Settings::new(call_sign), self.findings.clone());
        let mut options = self.xpilotrc.options();
        // README.SHIPS has newcomers put their ship there, and they expect the arrows to go on working.
        let is_old =
            options.any(|name| !names::SHIP.iter().any(|it| it.eq_ignore_ascii_case(name)));
        if is_old {
            settings.choose_preset(Some(Preset::Classic));
        }
        findings.extend(apply(&self.xpilotrc, &mut settings));
        // A saved file names Pause, Insert and the keypad, though its pilot may have a laptop by now.
        settings.preferences.bindings.offer_laptop_keys();
        settings.inherited_keys = is_old.then(|| settings.preferences.bindings.clone());
        settings.preset = None;
        findings.extend(apply(&self.stored, &mut settings));
        for setting in TABLE.iter() {
            if let Some(value) = self.flags.get(&*setting.name) {
                (setting.read)(&mut settings, value.text().trim())?;
            }
        }
        Ok((settings, findings))
    }
}

impl Settings {
    /// Lays a text that [`store`](crate::store()) has made over these settings, and gives the
    /// findings about it.
    pub fn read(&mut self, stored: &Source) -> Vec<Diagnostic> {
        let (resources, mut findings) = read(stored);
        findings.extend(apply(&resources, self));
        findings
    }
}

fn read(file: &Source) -> (Resources, Vec<Diagnostic>) {
    let (resources, mut findings) = Resources::parse(file);
    // The original skips such lines in silence, so its pilots have had them for years.
    if resources
        .options()
        .any(|name| names::retired_flag(name).is_some())
    {
        for finding in findings.iter_mut().filter(|it| it.code == "not-a-setting") {
            finding.severity = Severity::Note;
        }
    }
    if !store::is_from_later_version(&resources) {
        let places = resources.places();
        findings.extend(
            places
                .filter_map(|(name, place)| names::check(name, place))
                .take(100),
        );
    }
    (resources, findings)
}

fn apply(file: &Resources, settings: &mut Settings) -> Vec<Diagnostic> {
    let warning = |setting: &Setting| {
        let mut first = None;
        for value in file.all(&setting.name) {
            let Err(mut finding) = read_value(setting, value, settings) else {
                break;
            };
            // An unreadable value gives way to the line that would count without it.
            let is_unreadable = finding.code == "bad-value";
            finding.severity = Severity::Warning;
            first.get_or_insert_with(|| finding.at(value.place()));
            if !is_unreadable {
                break;
            }
        }
        first
    };
    TABLE.iter().filter_map(warning).collect()
}

fn read_value(
    setting: &Setting,
    value: &Excerpt,
    settings: &mut Settings,
) -> Result<(), Diagnostic> {
    let mut text = value.text().trim();
    // The original saves "no team" as a number out of range.
    if setting.name == "team" && text.parse().is_ok_and(|team: i64| !(0..=9).contains(&team)) {
        text = "auto";
    }
    (setting.read)(settings, text)
}
