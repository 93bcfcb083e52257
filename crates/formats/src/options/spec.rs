//! What the table knows about one option.

use std::fmt;
use std::ops::RangeInclusive;

use super::value::{self, Doubt, Field, Kind, Value};
use super::{Host, Rules};
use crate::Diagnostic;
use crate::findings::quoted;

/// Who sets an option. See [`Spec::may_be_set_by`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setter {
    Map,
    PasswordFile,
    Defaults,
    CommandLine,
}

impl Setter {
    /// The options that the password file may set are the secrets.
    pub(super) fn marks_a_secret(self) -> bool {
        self == Self::PasswordFile
    }
}

/// What must follow when an option changes, besides that its new value is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It is built into the map as that is loaded, so it cannot change afterwards.
    Loading,
    Gravity,
    Wormholes,
    Lives,
    Laps,
    RoundClock,
    GameClock,
    Alliances,
    MostRobots,
    FewestRobots,
    Password,
    DeniedHosts,
}

/// The kind of map that an option acts on, if not on both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapKind {
    Blocks,
    Polygons,
}

/// Where an option's value is kept.
pub(super) enum Slot {
    Rules(fn(&Rules) -> &dyn Field, fn(&mut Rules) -> &mut dyn Field),
    Host(fn(&Host) -> &dyn Field, fn(&mut Host) -> &mut dyn Field),
}

/// One row of the option table.
pub struct Spec {
    /// The name, then its aliases.
    pub(super) names: &'static [&'static str],
    pub(super) topic: &'static str,
    pub(super) help: &'static str,
    pub(super) kind: Kind,
    pub(super) range: Option<(f64, f64)>,
    pub(super) setter: Setter,
    pub(super) tunable: bool,
    pub(super) listed: bool,
    pub(super) why_no_effect: Option<&'static str>,
    pub(super) effect: Option<Effect>,
    pub(super) only_on: Option<MapKind>,
    pub(super) slot: Slot,
}

/// Declares each struct of options with its defaults, and `rows()` for all of them.
macro_rules! declare_options {
    (@only Blocks) => { " Only on block maps." };
    (@only Polygons) => { " Only on polygon maps." };
    ($(
        $(#[$about:meta])*
        $group:ident {$(#[$derived_about:meta] $derived:ident: $derived_type:ty = $derived_default:expr;)? $(
            $topic:literal {$(
                $(#[doc = $help:literal])+
                $($name:literal)|+ => $field:ident: $type:ty = $default:expr $(, in $range:expr)?;
                $setter:ident $($flag:ident)* $(, only on $map_kind:ident)? $(, no effect: $reason:literal)? $(, affects $effect:ident)?;
            )+}
        )+}
    )+) => {
        $(
            $(#[$about])*
            #[derive(Clone, PartialEq)]
            #[non_exhaustive]
            pub struct $group {
                $(#[$derived_about] pub $derived: $derived_type,)?
                $($($(#[doc = $help])+ pub $field: $type,)+)+
            }

            /// Without the value of a secret.
            impl std::fmt::Debug for $group {
                fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    let mut fields = f.debug_struct(stringify!($group));
                    $(fields.field(stringify!($derived), &self.$derived);)?
                    $($(if !Setter::$setter.marks_a_secret() {
                        fields.field(stringify!($field), &self.$field);
                    })+)+
                    fields.finish_non_exhaustive()
                }
            }

            impl Default for $group {
                /// The built-in defaults, without the stock layer.
                fn default() -> Self {
                    Self { $($derived: $derived_default,)? $($($field: $default,)+)+ }
                }
            }
        )+

        pub(super) fn rows() -> Vec<Spec> {
            vec![$($($(
                Spec {
                    $($flag: true,)*
                    $(only_on: Some(MapKind::$map_kind),)?
                    $(why_no_effect: Some($reason),)?
                    $(effect: Some(Effect::$effect),)?
                    ..Spec::new(
                        &[$($name),+],
                        $topic,
                        concat!($($help),+ $(, declare_options!(@only $map_kind))? $(, " It has no effect: ", $reason, ".")?),
                        <$type>::kind(),
                        Setter::$setter,
                        Slot::$group(|all| &all.$field, |all| &mut all.$field),
                    )
                }$(.within($range))?,
            )+)+)+]
        }
    };
}
pub(super) use declare_options;

impl Spec {
    pub(super) fn new(
        names: &'static [&'static str],
        topic: &'static str,
        help: &'static str,
        kind: Kind,
        setter: Setter,
        slot: Slot,
    ) -> Self {
        Self {
            names,
            topic,
            help: help.trim_start(),
            kind,
            range: None,
            setter,
            tunable: false,
            listed: false,
            why_no_effect: None,
            effect: None,
            only_on: None,
            slot,
        }
    }

    pub(super) fn within<T: Into<f64>>(mut self, range: RangeInclusive<T>) -> Self {
        let (least, most) = range.into_inner();
        self.range = Some((least.into(), most.into()));
        self
    }

    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    pub fn aliases(&self) -> &'static [&'static str] {
        &self.names[1..]
    }

    /// The heading that it stands under in help texts.
    pub fn topic(&self) -> &'static str {
        self.topic
    }

    pub fn help(&self) -> &'static str {
        self.help
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The least and the greatest value of a number.
    pub fn range(&self) -> Option<(Value, Value)> {
        let bound = |bound: f64| match self.kind {
            Kind::Int => Value::Int(bound as i32),
            _ => Value::Real(bound as f32),
        };
        self.range.map(|(least, most)| (bound(least), bound(most)))
    }

    pub fn may_be_set_by(&self, setter: Setter) -> bool {
        match setter {
            Setter::CommandLine => true,
            Setter::Defaults => self.setter != Setter::CommandLine,
            Setter::Map | Setter::PasswordFile => self.setter == setter,
        }
    }

    /// Whether it may change while a game runs.
    pub fn is_tunable(&self) -> bool {
        self.tunable
    }

    /// Whether its value must never be shown to anyone, nor be cut at a `#`.
    pub fn is_secret(&self) -> bool {
        self.setter.marks_a_secret()
    }

    /// Whether anyone who asks may see its value.
    pub fn is_listed(&self) -> bool {
        self.listed
    }

    /// For the few options that are accepted and do nothing. The help text says so too.
    pub fn why_no_effect(&self) -> Option<&'static str> {
        self.why_no_effect
    }

    /// `None` for an option whose new value need only be read.
    pub fn effect(&self) -> Option<Effect> {
        self.effect
    }

    /// `None` for an option that acts on both kinds of map.
    pub fn only_on(&self) -> Option<MapKind> {
        self.only_on
    }

    /// Whether it acts on the kind of map that these rules are for. Otherwise it keeps its default.
    pub fn acts_under(&self, rules: &Rules) -> bool {
        self.acts_on(rules.is_polygon_map)
    }

    pub(super) fn acts_on(&self, is_polygon_map: bool) -> bool {
        (self.only_on).is_none_or(|kind| (kind == MapKind::Polygons) == is_polygon_map)
    }

    /// Whether it belongs to [`Rules`], and not to [`Host`].
    pub fn is_rule(&self) -> bool {
        matches!(self.slot, Slot::Rules(..))
    }

    pub fn get(&self, rules: &Rules, host: &Host) -> Value {
        match self.slot {
            Slot::Rules(field, _) => field(rules).value(),
            Slot::Host(field, _) => field(host).value(),
        }
    }

    /// The built-in default.
    pub fn default_value(&self) -> Value {
        self.get(&Rules::default(), &Host::default())
    }

    /// Reads a value for this option, for someone who can be asked to try again.
    ///
    /// # Errors
    /// The text is unreadable or out of range, or holds more than the value.
    pub fn parse(&'static self, text: &str) -> Result<Setting, Diagnostic> {
        let code = match self.read(text) {
            Some((setting, None)) => return Ok(setting),
            Some((_, Some(Doubt::OutOfRange))) => "out-of-range",
            _ => "bad-value",
        };
        Err(Diagnostic::error(code, self.complaint(text)))
    }

    /// Reads a value from a file, and holds a number to its range. `None` if it is unreadable.
    pub(crate) fn parse_leniently(
        &'static self,
        text: &str,
    ) -> Option<(Setting, Option<Diagnostic>)> {
        let (setting, doubt) = self.read(text)?;
        let warning = doubt.map(|doubt| match doubt {
            Doubt::OutOfRange => self.warning("out-of-range", text, &setting.value),
            _ => self.warning("doubtful-number", text, &setting.value),
        });
        Some((setting, warning))
    }

    /// Says what is wrong with `text`, and which value holds in its place.
    pub(super) fn warning(
        &'static self,
        code: &'static str,
        text: &str,
        used: &Value,
    ) -> Diagnostic {
        let outcome = match used.to_string() {
            used if used.is_empty() => "it stays unset".to_owned(),
            used => format!("using {used}"),
        };
        Diagnostic::warning(code, format!("{}; {outcome}", self.complaint(text)))
    }

    fn setting(&'static self, value: Value) -> Setting {
        Setting { spec: self, value }
    }

    fn read(&'static self, text: &str) -> Option<(Setting, Option<Doubt>)> {
        value::read(self.kind, text, self.range.unwrap_or_default())
            .map(|(value, doubt)| (self.setting(value), doubt))
    }

    fn complaint(&'static self, text: &str) -> String {
        let (name, wanted, given) = (self.name(), self.kind.wanted(), quoted(text.trim()));
        match (self.read(text), self.range()) {
            (Some((_, Some(Doubt::OutOfRange))), Some((least, most))) => {
                format!("{name} must be from {least} to {most}, not {given}")
            }
            (Some((_, Some(Doubt::OutOfRange))), None) => {
                format!("{name} {given} is far beyond any map")
            }
            (Some((_, Some(Doubt::Comma))), _) => {
                format!("the comma in {name} {given} may stand for a point or for thousands")
            }
            _ if text.trim().is_empty() => format!("{name} takes {wanted}, but has no value"),
            _ => format!("{name} takes {wanted}, not {given}"),
        }
    }
}

impl PartialEq for Spec {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl fmt::Debug for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// An option with a value that suits it. See [`Spec::parse`].
#[derive(Clone, PartialEq)]
pub struct Setting {
    spec: &'static Spec,
    value: Value,
}

impl fmt::Debug for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.spec.is_secret() {
            true => write!(f, "{:?}: ...", self.spec),
            false => write!(f, "{:?}: {:?}", self.spec, self.value),
        }
    }
}

impl Setting {
    pub fn spec(&self) -> &'static Spec {
        self.spec
    }

    pub fn value(&self) -> &Value {
        &self.value
    }
}

impl Rules {
    /// Takes the setting, if it [is a rule](Spec::is_rule) that [acts](Spec::acts_under) on this kind
    /// of map.
    pub fn apply(&mut self, setting: &Setting) {
        if let Slot::Rules(_, field) = setting.spec.slot
            && setting.spec.acts_under(self)
        {
            field(self).assign(&setting.value);
            self.drop_fractions();
        }
    }

    /// Makes them rules for one kind of map. Those that act only on the other get their defaults.
    pub(crate) fn set_kind_of_map(&mut self, is_polygon_map: bool) {
        let defaults = Self::built_in(is_polygon_map);
        self.is_polygon_map = is_polygon_map;
        for spec in super::all() {
            if let Slot::Rules(field, field_mut) = spec.slot
                && !spec.acts_on(is_polygon_map)
            {
                field_mut(self).assign(&field(&defaults).value());
            }
        }
        self.drop_fractions();
    }

    /// XPilot 4.5.5 has whole numbers where NG has fractions.
    fn drop_fractions(&mut self) {
        if !self.is_polygon_map {
            self.fire_repeat_rate = self.fire_repeat_rate.trunc();
        }
    }

    /// Holds each number to its option's range, as the reader of a file does, and puts the default in
    /// place of a NaN. Gives the options that it has changed, with the values that they had. The map's
    /// size is left alone, since a border can take it past its range.
    pub fn hold_to_ranges(&mut self) -> Vec<(&'static Spec, Value)> {
        let mut changed = Vec::new();
        for spec in super::all() {
            if let Slot::Rules(field, field_mut) = spec.slot
                && spec.effect != Some(Effect::Loading)
                && let value = field(self).value()
                && !value.lies_in(spec.range.unwrap_or_default())
            {
                let nearest = spec.read(&value.to_string());
                field_mut(self)
                    .assign(&nearest.map_or_else(|| spec.default_value(), |it| it.0.value));
                changed.push((spec, value));
            }
        }
        changed
    }
}

impl Host {
    /// Takes the setting, unless it [is a rule](Spec::is_rule).
    pub fn apply(&mut self, setting: &Setting) {
        if let Slot::Host(_, field) = setting.spec.slot {
            field(self).assign(&setting.value);
        }
    }
}
