//! What a host says about the options, above and below the map.

use super::resolver::{EXPAND, MAP_DATA};
use super::{Flag, Host, Kind, Resolved, Resolver, Rules, Setter, Value, find};
use crate::findings::quoted;
use crate::{Diagnostic, Place, Source};

/// What XPilot 4.5.5 plays like as installed, which is what most maps were tuned on.
const STOCK: &str = "\
gravity: -0.25
allowModifiers: yes
movingItemProb: 0.3
maxItemDensity: 3.46021e-4
maxShieldedWallBounceSpeed: 180
maxUnshieldedWallBounceSpeed: 180
maxShieldedPlayerWallBounceAngle: 180
maxUnshieldedPlayerWallBounceAngle: 180
itemEnergyPackProb: 4.01323e-9
itemTankProb: 2.40292e-9
itemECMProb: 1.92426e-9
itemMissileProb: 1.92426e-9
itemMineProb: 6.40779e-9
itemWideangleProb: 2.70371e-9
itemRearshotProb: 2.94386e-9
itemAfterburnerProb: 2.74620e-9
itemTractorBeamProb: 2.74620e-9
itemCloakProb: 1.60596e-9
itemSensorProb: 1.60596e-9
itemTransporterProb: 1.60596e-9
itemLaserProb: 1.60596e-9
itemEmergencyThrustProb: 1.60596e-9
itemEmergencyShieldProb: 1.60596e-9
itemAutopilotProb: 1.60596e-9
";

/// The command line, the password file and the defaults file. The default has none of them.
///
/// From strongest to weakest: the command line, the password file, defaults with `\override:`,
/// the map, other defaults, built-in defaults.
#[derive(Clone, Debug, Default)]
pub struct Layers {
    flags: Vec<(&'static str, Place)>,
    defaults: Option<Source>,
    password_file: Option<Source>,
}

impl Layers {
    /// With the stock defaults in the place of a defaults file.
    pub fn stock() -> Self {
        Self {
            defaults: Some(Source::new("stock defaults", STOCK)),
            ..Self::default()
        }
    }

    /// Replaces the defaults file, or the stock defaults.
    pub fn set_defaults(&mut self, file: Source) {
        self.defaults = Some(file);
    }

    pub fn set_password_file(&mut self, file: Source) {
        self.password_file = Some(file);
    }

    /// Sets an option, by name or alias, as the command line would.
    ///
    /// # Errors
    /// There is no such option, or the value is unreadable. A rule that is merely out of range
    /// is held to it, with a warning when the map is loaded.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        let name = match find(name) {
            Some(spec) => match spec.parse(value) {
                Err(error) if !spec.is_rule() || error.code != "out-of-range" => return Err(error),
                _ => spec.name(),
            },
            None => [MAP_DATA, EXPAND]
                .into_iter()
                .find(|known| known.eq_ignore_ascii_case(name))
                .ok_or_else(|| {
                    Diagnostic::error("unknown-option", format!("no option {}", quoted(name)))
                })?,
        };
        let words = Source::new("command line", format!("-{name} {value}"));
        let end = words.text().len();
        self.flags.push((name, words.place(end - value.len()..end)));
        Ok(())
    }

    /// Takes a server option, and its value from `rest` unless it is a switch.
    ///
    /// # Errors
    /// The flag [is unknown](Flag::is_server_option), or its value is missing or unreadable.
    pub fn take_flag(
        &mut self,
        flag: Flag,
        rest: &mut impl Iterator<Item = String>,
    ) -> Result<(), Diagnostic> {
        if !flag.is_server_option() {
            return Err(flag.unknown(&[]));
        }
        let value = match find(flag.name()) {
            Some(spec) if spec.kind() == Kind::Bool => Value::Bool(flag.switch()?).to_string(),
            _ => flag.value(rest)?,
        };
        self.set(flag.name(), &value)
    }

    /// Whether the command line sets this option, given by name or alias.
    pub fn has_flag(&self, name: &str) -> bool {
        let name = find(name).map_or(name, |spec| spec.name());
        (self.flags.iter()).any(|(given, _)| given.eq_ignore_ascii_case(name))
    }

    /// The host's settings so far, which name the files that are still to be read.
    pub fn host(&self) -> Host {
        self.resolve(|_| {}).host
    }

    /// The rules for a map that sets none.
    pub fn rules(&self) -> Rules {
        self.resolve(|_| {}).rules
    }

    /// Whether the layers hold a grid themselves, so that no map file is needed.
    pub fn has_map_data(&self) -> bool {
        self.resolve(|_| {}).text(MAP_DATA).is_some()
    }

    pub(crate) fn resolve(&self, read_map: impl FnOnce(&mut Resolver)) -> Resolved {
        let mut resolver = Resolver::default();
        let (macros, settings): (Vec<_>, Vec<_>) =
            self.flags.iter().partition(|(name, _)| *name == EXPAND);
        for (name, value) in settings {
            resolver.set(name, value.clone(), Setter::CommandLine);
        }
        if let Some(file) = &self.defaults {
            resolver.read_file(file, Setter::Defaults);
        }
        if let Some(file) = &self.password_file {
            resolver.read_file(file, Setter::PasswordFile);
        }
        read_map(&mut resolver);
        for (_, names) in macros {
            resolver.expand_all(names);
        }
        resolver.finish()
    }

    /// Keeps the lines of the password file out of terminals and logs.
    pub(crate) fn hide_secrets(&self, finding: Diagnostic) -> Diagnostic {
        match &finding.place {
            Some(place) if Some(place.source()) == self.password_file.as_ref() => {
                let problem = match finding.code {
                    "cut-value" | "repeated-option" | "option-not-allowed" => &finding.message,
                    _ => "expected `password: SECRET`",
                };
                let message = format!("{place}: {problem}");
                Diagnostic::new(finding.severity, finding.code, message)
            }
            _ => finding,
        }
    }
}
