//! The pilot's own settings, from flags and from `.xpilotrc`.

use std::collections::BTreeMap;
use std::env;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use glam::IVec2;
use xpilot_client::controls::{Action, Preferences};
use xpilot_client::{DEFAULT_PORT, Login};
use xpilot_formats::map::Team;
use xpilot_formats::resources::Resources;
use xpilot_formats::{Diagnostic, Excerpt, Severity};
use xpilot_pilot::{Control, Modifiers};

use crate::{files, ships};

/// The values on the command line, by the names that [`names`] gives.
pub(super) type Flags = BTreeMap<&'static str, Excerpt>;

pub(super) const SWITCHES: [&str; 2] = ["autoShield", "toggleShield"];

/// Each control's setting, and its twin in the spare set.
const HANDLING: [(Control, [&str; 2]); 3] = [
    (Control::Power, ["power", "altPower"]),
    (Control::TurnSpeed, ["turnSpeed", "altTurnSpeed"]),
    (
        Control::TurnResistance,
        ["turnResistance", "altTurnResistance"],
    ),
];

const BANKS: [&str; Modifiers::BANKS] = [
    "modifierBank1",
    "modifierBank2",
    "modifierBank3",
    "modifierBank4",
];

const WINDOW_SIDE: RangeInclusive<i32> = 240..=8192;

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    let plain = ["name", "user", "team", "port", "geometry"];
    (plain.into_iter().chain(["shipShape", "shipShapeFile"]))
        .chain(SWITCHES)
        .chain(BANKS)
        .chain(HANDLING.into_iter().flat_map(|(_, names)| names))
        .chain(Action::options().map(|(name, _)| name))
}

#[derive(Debug)]
pub(super) struct Settings {
    pub(super) login: Login,
    pub(super) preferences: Preferences,
    /// Of a server to join.
    pub(super) port: u16,
    pub(super) size: Option<IVec2>,
    pub(super) position: Option<IVec2>,
    /// What is doubtful about the ship. An error here means that the default one flies.
    pub(super) ship_findings: Vec<Diagnostic>,
    /// The file's settings that were unusable, and took their defaults.
    pub(super) warnings: Vec<Diagnostic>,
}

impl Settings {
    pub(super) fn ship_is_refused(&self) -> bool {
        self.ship_findings.iter().any(Diagnostic::is_error)
    }
}

/// `$XPILOTRC` or `~/.xpilotrc`. It is no error to have none, and no more than a warning to have a
/// bad one.
pub(super) fn read_file() -> (Resources, Vec<Diagnostic>) {
    let named = env::var_os("XPILOTRC").filter(|path| !path.is_empty());
    let at_home = || Some(env::home_dir()?.join(".xpilotrc")).filter(|path| path.exists());
    let path = named.map(PathBuf::from).or_else(at_home);
    match path.as_deref().map(files::read) {
        None => Default::default(),
        Some(Ok(source)) => Resources::parse(&source),
        Some(Err(mut unreadable)) => {
            unreadable.severity = Severity::Warning;
            (Resources::default(), vec![unreadable])
        }
    }
}

/// # Errors
/// A flag's value is unusable.
pub(super) fn resolve(flags: &Flags, file: &Resources) -> Result<Settings, Diagnostic> {
    let mut reader = Reader {
        flags,
        file,
        warnings: Vec::new(),
    };
    let mut login = reader.login()?;
    let collection = reader.text("shipShapeFile").map(Path::new);
    let (ship, ship_findings) = ships::choose(reader.get("shipShape"), collection);
    login.ship = ship;
    let wanted = "a size such as 1280x768, each side from 240 to 8192";
    let (size, position) = reader
        .read("geometry", wanted, geometry)?
        .unwrap_or_default();
    let port = |text: &str| text.parse().ok().filter(|&port| port > 0);
    Ok(Settings {
        login,
        preferences: reader.preferences()?,
        port: (reader.read("port", "a port from 1 to 65535", port)?).unwrap_or(DEFAULT_PORT),
        size,
        position,
        ship_findings,
        warnings: reader.warnings,
    })
}

struct Reader<'a> {
    flags: &'a Flags,
    file: &'a Resources,
    warnings: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn get(&self, name: &str) -> Option<&'a Excerpt> {
        self.flags.get(name).or_else(|| self.file.get(name))
    }

    /// An empty value counts as none.
    fn text(&self, name: &str) -> Option<&'a str> {
        Some(self.get(name)?.text().trim()).filter(|text| !text.is_empty())
    }

    fn read<T>(
        &mut self,
        name: &str,
        wanted: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Diagnostic> {
        let Some(text) = self.text(name) else {
            return Ok(None);
        };
        let value = parse(text);
        if value.is_none() {
            let message = format!("{name} takes {wanted}, not `{text}`");
            self.object(name, Diagnostic::error("bad-value", message))?;
        }
        Ok(value)
    }

    /// A mistake in a flag stops the program. One in an old file must not keep its pilot grounded.
    fn object(&mut self, name: &str, mut finding: Diagnostic) -> Result<(), Diagnostic> {
        if self.flags.contains_key(name) {
            return Err(finding);
        }
        finding.severity = Severity::Warning;
        self.warnings
            .push(finding.at(self.get(name).map(Excerpt::place)));
        Ok(())
    }

    fn login(&mut self) -> Result<Login, Diagnostic> {
        let account = ["USER", "LOGNAME", "USERNAME"]
            .into_iter()
            .find_map(|name| env::var(name).ok().filter(|value| !value.is_empty()));
        let account = account.as_deref().unwrap_or("pilot");
        let mut login = Login::new(self.text("name").unwrap_or(account));
        login.user = self.text("user").unwrap_or(account).to_owned();

        // Saved files say "no team" by a number out of range.
        let is_flag = self.flags.contains_key("team");
        let team = |text: &str| {
            let team = Team::new(text.parse::<i64>().ok()?);
            (team.is_some() || !is_flag).then_some(team)
        };
        login.team = self.read("team", "a team from 0 to 9", team)?.flatten();

        for (control, names) in HANDLING {
            let range = control.range();
            let wanted = format!("a number from {} to {}", range.start(), range.end());
            let number = |text: &str| text.parse().ok().filter(|value| range.contains(value));
            let sets = [&mut login.handling, &mut login.spare_handling];
            for (name, handling) in names.into_iter().zip(sets) {
                if let Some(value) = self.read(name, &wanted, number)? {
                    handling.set(control, value);
                }
            }
        }

        for (name, bank) in BANKS.into_iter().zip(&mut login.modifier_banks) {
            let text = self.text(name).unwrap_or_default();
            *bank = Modifiers::parse(text);
            if let Some(word) = stray_modifier(text) {
                let message = format!("{name} has `{word}`, which is no modifier");
                let help =
                    "there are N, FN, C, I, V1 to V3, X2 to X4, Z1 to Z3, B1 to B3, LS and LB";
                self.object(
                    name,
                    Diagnostic::error("bad-value", message).with_help(help),
                )?;
            }
        }
        Ok(login)
    }

    fn preferences(&mut self) -> Result<Preferences, Diagnostic> {
        let mut preferences = Preferences::default();
        let switches = [&mut preferences.auto_shield, &mut preferences.toggle_shield];
        for (name, setting) in SWITCHES.into_iter().zip(switches) {
            *setting = self.read(name, "yes or no", switch)?.unwrap_or(*setting);
        }
        for (name, action) in Action::options() {
            // Here an empty value does count: it leaves the action without a key.
            let Some(keys) = self.get(name) else {
                continue;
            };
            for unknown in preferences.bindings.bind(action, keys.text()) {
                let message = format!("{name} names `{unknown}`, which is no key");
                let help = "keys have X keysym names, such as a, space, Return, Shift_L or KP_Add";
                self.object(
                    name,
                    Diagnostic::error("unknown-key", message).with_help(help),
                )?;
            }
        }
        Ok(preferences)
    }
}

pub(super) fn switch(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "yes" | "on" | "true" | "1" => Some(true),
        "no" | "off" | "false" | "0" => Some(false),
        _ => None,
    }
}

/// The first word with something in it that [`Modifiers::parse`] would pass over.
fn stray_modifier(text: &str) -> Option<&str> {
    const KNOWN: &str = "FN N C I LS LB V0 V1 V2 V3 X1 X2 X3 X4 Z0 Z1 Z2 Z3 B0 B1 B2 B3";
    text.split([' ', '\t', ',']).find(|word| {
        let word = word.to_ascii_uppercase();
        let mut rest = word.as_str();
        while let Some(more) = KNOWN.split(' ').find_map(|known| rest.strip_prefix(known)) {
            rest = more;
        }
        !rest.is_empty()
    })
}

/// X's `WxH+X+Y`, in which either half may be missing. A place that is measured from the screen's
/// far edges, by `-`, is left to the desktop.
fn geometry(text: &str) -> Option<(Option<IVec2>, Option<IVec2>)> {
    let text = text.trim_start_matches('=');
    let (size, place) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let side = |text: &str| text.parse().ok().filter(|side| WINDOW_SIDE.contains(side));
    let size = match size.split_once(['x', 'X']) {
        Some((width, height)) => Some(IVec2::new(side(width)?, side(height)?)),
        None if size.is_empty() => None,
        None => return None,
    };
    if place.is_empty() {
        return Some((size, None));
    }
    let (x, y) = place[1..].split_once(['+', '-'])?;
    let [x, y] = [x.parse::<u16>().ok()?, y.parse().ok()?].map(i32::from);
    Some((size, (!place.contains('-')).then_some(IVec2::new(x, y))))
}
