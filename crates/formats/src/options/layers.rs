//! What a host says about the options, above and below the map.

use super::resolver::{EXPAND, MAP_DATA};
use super::{Flag, Host, Kind, Resolved, Resolver, Rules, Setter, Value, find};
use crate::findings::quoted;
use crate::secret::sets_password;
use crate::{Diagnostic, Place, Source};

/// The command line, the password file and the defaults file. The default has none of them.
///
/// From strongest to weakest: the command line, the password file, defaults with `\override:`,
/// the map, other defaults, what [a solo game](Self::set_solo) or the
/// [fine pace](Self::set_fine_pace) implies, the stock defaults, built-in defaults.
#[derive(Clone, Debug, Default)]
pub struct Layers {
    flags: Vec<(&'static str, Place)>,
    defaults: Option<Source>,
    password_file: Option<Source>,
    has_stock: bool,
    has_fine_pace: bool,
    is_solo: bool,
}

impl Layers {
    /// With the stock defaults, which hold unless `stockDefaults` is turned off.
    pub fn stock() -> Self {
        Self {
            has_stock: true,
            ..Self::default()
        }
    }

    /// Whether `stepsPerTick` is 4 on a block map, where no flag or file sets it.
    pub fn set_fine_pace(&mut self, is_fine: bool) {
        self.has_fine_pace = is_fine;
    }

    /// A solo game has the fine pace, and `robotSkill` is 0 in it, where no flag or file sets them.
    pub fn set_solo(&mut self, is_solo: bool) {
        (self.is_solo, self.has_fine_pace) = (is_solo, is_solo);
    }

    /// No diagnostic quotes this file, since it may hold the password.
    pub fn set_defaults(&mut self, file: Source) {
        self.defaults = Some(file.private());
    }

    /// No diagnostic quotes this file either.
    pub fn set_password_file(&mut self, file: Source) {
        self.password_file = Some(file.private());
    }

    /// Sets an option, by name or alias, as the command line would.
    ///
    /// # Errors
    /// There is no such option, or the value is unreadable. A rule that is merely out of range
    /// is held to it, with a warning when the map is loaded.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        let name = match find(name) {
            Some(spec) if !spec.is_secret() && value.starts_with('-') && sets_password(value) => {
                let message = format!("`-{}` needs a value before the password", spec.name());
                return Err(Diagnostic::error("missing-value", message));
            }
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

    /// The rules for a block map that sets none.
    pub fn rules(&self) -> Rules {
        self.resolve(|_| {}).rules
    }

    /// The rules for a polygon map that sets none.
    pub fn polygon_rules(&self) -> Rules {
        self.resolve(|resolver| resolver.read_polygon_map([])).rules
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
        resolver.finish(self.has_stock, self.has_fine_pace, self.is_solo)
    }
}
