//! The file in which the menu keeps its choices. It has the syntax of `.xpilotrc`.

use xpilot_client::controls::Action;
use xpilot_formats::resources::{Resources, edit};

use crate::Settings;
use crate::names::VERSION;
use crate::setting::Kind;
use crate::table::{PRESET, TABLE};

/// A later version may add settings, but never changes what one of these means.
const OURS: u32 = 1;
const HEADING: &str =
    "! What was chosen in XPilot's menu. It wins over .xpilotrc; delete a line to undo it.\n";

pub(crate) fn is_from_later_version(file: &Resources) -> bool {
    let version = file
        .get(VERSION)
        .and_then(|it| it.text().trim().parse::<u32>().ok());
    version.is_some_and(|version| version > OURS)
}

/// The file's text once the change from `before` to `after` is in it. Only what has changed is
/// written, so flags do not leak into it, and lines that we do not understand stay.
pub fn store(file: &str, before: &Settings, after: &Settings) -> String {
    let mut file = match file {
        "" => edit(HEADING, VERSION, Some(&OURS.to_string())),
        _ => file.to_owned(),
    };
    let (mut before, mut fresh) = (before.clone(), after.clone());
    fresh.choose_preset(after.preset);
    let [old, new] = [&before, after].map(|it| it.preferences.bindings.clone());
    let is_reset = before.preset != after.preset || old != new && new == fresh.preferences.bindings;
    if is_reset {
        before.choose_preset(after.preset);
        file = edit(&file, PRESET, after.preset.map(|preset| preset.name()));
    }

    let old = &before.preferences.bindings;
    let has_changed = |action| old.keys(action).ne(new.keys(action));
    // A preset's own use of a key gives way to a line that names it, unless it has a line too.
    let shares_a_changed_key = |action: Action| {
        let mut sharers = new.keys(action).flat_map(|key| new.actions(key));
        let takes_it =
            |other: Action| other.competes_with(action) && !matches!(other, Action::Macro(_));
        sharers.any(|other| takes_it(other) && has_changed(other))
    };
    for setting in TABLE.iter() {
        let value = (setting.write)(after);
        let is_shared = matches!(setting.kind, Kind::Keys(action) if shares_a_changed_key(action));
        if value != (setting.write)(&before) || is_shared {
            file = edit(&file, &setting.name, Some(&value));
        } else if is_reset && matches!(setting.kind, Kind::Keys(_) | Kind::Button) {
            file = edit(&file, &setting.name, None);
        }
    }
    file
}
