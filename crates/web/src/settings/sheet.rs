//! The settings as the page's menu shows them.

use serde::Serialize;
use xpilot_client::controls::{Action, Keymap};
use xpilot_settings::MOST_KEYS;

use super::PageSettings;
use super::dials::{Dial, DialRow};
use crate::keys;

#[derive(Debug, Serialize)]
pub(crate) struct Sheet {
    /// The new text to store, if there is one.
    keep: Option<String>,
    /// About the stored text.
    doubts: Vec<String>,
    /// Each one's label, and whether it is in use.
    presets: Vec<(&'static str, bool)>,
    groups: Vec<(&'static str, Vec<KeyRow>)>,
    dials: Vec<DialRow>,
    /// In percent, and 0 while muted.
    volume: u8,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct KeyRow {
    option: &'static str,
    label: &'static str,
    keys: Vec<String>,
    /// For another key.
    has_room: bool,
    note: Option<String>,
    /// Whether the note is of a key that both actions could keep.
    can_share: bool,
}

impl Sheet {
    pub(super) fn new(of: &mut PageSettings, keep: Option<String>, keymap: &Keymap) -> Self {
        let settings = &mut of.current;
        let dials = Dial::all().map(|dial| dial.row(settings)).collect();
        let bindings = settings.preferences.bindings.on(keymap);
        let displaced = settings.displaced_keys(keymap);
        let row = |action: Action| {
            let keys: Vec<_> = bindings.keys(action).map(|key| keymap.label(key)).collect();
            let taken = of.taken.as_ref().filter(|it| it.by == action);
            let displaced = || Some(displaced.iter().find(|it| it.0 == action)?.1.clone());
            KeyRow {
                option: keys::option(action),
                label: action.label(),
                has_room: keys.len() < MOST_KEYS,
                keys,
                note: taken.map(|it| it.words(keymap)).or_else(displaced),
                can_share: taken.is_some(),
            }
        };
        let is_listed = |&action: &Action| keys::is_of_use(action, &settings.preferences);
        let groups = Action::groups()
            .map(|(heading, actions)| (heading, actions.filter(is_listed).map(row).collect()));
        let presets = settings.presets().into_iter();
        Self {
            keep,
            doubts: of.doubts.clone(),
            presets: presets
                .map(|(_, label, is_used)| (label, is_used))
                .collect(),
            groups: groups.collect(),
            dials,
            volume: if settings.mute { 0 } else { settings.volume },
        }
    }
}
