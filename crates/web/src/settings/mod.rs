//! A browser's settings. Its page stores them as the text of the window's `settings` file, which
//! is laid over the profile's.

mod dials;
mod sheet;

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use xpilot_client::Client;
use xpilot_client::controls::Controls;
use xpilot_cockpit::Cockpit;
use xpilot_formats::{Diagnostic, Severity, Source, printable};
use xpilot_settings::{MOST_KEYS, Settings, TakenKey, store};

use crate::{Profile, keys};
use dials::Dial;
pub(crate) use sheet::Sheet;

/// In characters. That is room for four keys to every action, and fits in one message.
const LONGEST: usize = 10_000;
/// Writing the text is costly, so changes that come faster than this are taken together.
const PERIOD: Duration = Duration::from_millis(200);
const MOST_DOUBTS: usize = 3;

/// What the pilot has done in the menu.
#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(crate) enum Adjustment {
    /// A dial goes by its label.
    Set {
        dial: String,
        value: f32,
    },
    Preset {
        index: usize,
    },
    /// With no key, it removes the one in that slot.
    Bind {
        option: String,
        slot: usize,
        key: Option<String>,
    },
    KeepBoth,
    /// What the browser itself asks for. It is not stored.
    Motion {
        reduced: bool,
    },
}

pub(crate) struct PageSettings {
    profile: Arc<Profile>,
    current: Settings,
    /// What the cockpit and the client have.
    in_play: Settings,
    /// The page's text, and what that says.
    stored: (String, Settings),
    doubts: Vec<String>,
    taken: Option<TakenKey>,
    wants_less_motion: bool,
    /// Whether the page is to get a new sheet, and from when it may.
    has_news: bool,
    due: Instant,
}

impl PageSettings {
    pub(crate) fn new(now: Instant, profile: Arc<Profile>) -> Self {
        let start = &profile.0;
        Self {
            current: start.clone(),
            in_play: start.clone(),
            stored: (String::new(), start.clone()),
            doubts: Vec::new(),
            taken: None,
            wants_less_motion: false,
            has_news: false,
            due: now,
            profile,
        }
    }

    /// What cannot be understood of the text stays in it, whatever is changed later.
    pub(crate) fn read(&mut self, text: String) {
        if text.chars().count() > LONGEST {
            return;
        }
        self.current = self.profile.0.clone();
        let findings = self.current.read(&Source::new("settings", &text));
        let doubts = findings.iter().filter(|it| it.severity > Severity::Note);
        self.doubts = doubts.take(MOST_DOUBTS).map(doubt).collect();
        self.stored = (text, self.current.clone());
        (self.taken, self.has_news) = (None, true);
    }

    pub(crate) fn adjust(&mut self, adjustment: Adjustment, controls: &Controls) {
        let (settings, keymap) = (&mut self.current, controls.keymap());
        let taken = self.taken.take();
        self.has_news = true;
        match adjustment {
            Adjustment::Set { dial, value } => {
                if let Some(dial) = Dial::all().find(|it| it.label() == dial) {
                    dial.set(settings, value);
                }
            }
            Adjustment::Preset { index } => {
                if let Some(&(preset, ..)) = settings.presets().get(index) {
                    settings.choose_preset(preset);
                }
            }
            Adjustment::Bind { option, slot, key } => {
                let Some(action) = keys::action(&option).filter(|_| slot < MOST_KEYS) else {
                    return;
                };
                if let Some(name) = key {
                    let key = keys::keyboard_key(&name);
                    self.taken = key.and_then(|key| settings.rebind(action, slot, key, keymap));
                } else {
                    let bindings = settings.preferences.bindings.on(keymap);
                    if let Some(key) = bindings.keys(action).nth(slot) {
                        settings.unbind(action, key, keymap);
                    }
                }
            }
            Adjustment::Motion { reduced } => self.wants_less_motion = reduced,
            Adjustment::KeepBoth => {
                if let Some(taken) = taken {
                    settings.keep_both(&taken, keymap);
                }
            }
        }
    }

    pub(crate) fn toggle_mute(&mut self) {
        self.current.mute ^= true;
        self.has_news = true;
    }

    /// The keys have other names now.
    pub(crate) fn relabel(&mut self) {
        self.has_news = true;
    }

    /// Puts any changes into play, and then gives the sheet that tells the page of them.
    pub(crate) fn settle(
        &mut self,
        now: Instant,
        cockpit: &mut Cockpit,
        client: &mut Client,
    ) -> Option<Sheet> {
        if !self.has_news || now < self.due {
            return None;
        }
        (self.has_news, self.due) = (false, now + PERIOD);
        let current = &self.current;
        let mut wanted = current.clone();
        wanted.preferences.looks.reduced_motion |= self.wants_less_motion;
        for (set, control, value) in wanted.tunings_since(&self.in_play) {
            client.tune(set, control, value);
        }
        if wanted.preferences != self.in_play.preferences {
            cockpit.set_preferences(keys::preferences(&wanted), client);
        }
        cockpit.options.muted = wanted.mute;
        self.in_play = wanted;

        let (text, before) = &mut self.stored;
        let keep = (current != before).then(|| {
            (*text, *before) = (store(text, before, current), current.clone());
            text.clone()
        });
        Some(Sheet::new(self, keep, cockpit.controls.keymap()))
    }
}

fn doubt(finding: &Diagnostic) -> String {
    let line = finding
        .place
        .as_ref()
        .map(|it| format!(", line {}", it.line()));
    let (line, message) = (line.unwrap_or_default(), printable(&finding.message));
    format!("In the settings that this browser has stored{line}: {message}.")
}
