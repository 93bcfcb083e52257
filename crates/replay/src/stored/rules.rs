//! Rules, by name and with their exact values.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xpilot_formats::options::{self, Host, Rules, Seconds, Setting, Spec};
use xpilot_formats::{Map, printable};

/// Rules that came after the first release, each with the value that plays as the game did before
/// it. A recording never takes a default, since those may change.
const LATER_RULES: &[(&str, &str)] = &[
    ("gameSpeed", "0"),
    ("stepsPerTick", "1"),
    ("greeting", ""),
    ("maxIdleTime", "0"),
    ("useDebris", "yes"),
    ("survivalScore", "0"),
    ("tagGame", "no"),
    ("tagItKillScoreMult", "2"),
    ("tagKillItScoreMult", "10"),
    ("switchBase", "0"),
];

/// The map has these, and they can exceed their range: with a border, or in pixels.
const SIZE: [&str; 2] = ["mapWidth", "mapHeight"];

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Value {
    Bool(bool),
    Int(i32),
    Real(f32),
    Point(i32, i32),
    Text(String),
}

impl Value {
    /// `None` for a kind that no rule has.
    pub(super) fn store(value: &options::Value) -> Option<Self> {
        use options::Value::*;
        Some(match *value {
            Bool(on) => Self::Bool(on),
            Int(number) => Self::Int(number),
            Real(number) | Seconds(self::Seconds(number)) => Self::Real(number),
            Point(point) => Self::Point(point.x, point.y),
            Text(ref text) => Self::Text(text.clone()),
            _ => return None,
        })
    }

    /// By way of text, so that the option's range is checked.
    pub(super) fn restore(&self, name: &str) -> Result<Setting, String> {
        let unknown = || format!("this release has no rule `{:.60}`", printable(name));
        let spec = options::find(name).filter(|spec| spec.is_rule());
        let text = match self {
            Self::Bool(on) => on.to_string(),
            Self::Int(number) => number.to_string(),
            // The reader rounds twice, which only the digits of an `f64` survive for certain.
            Self::Real(number) => f64::from(*number).to_string(),
            Self::Point(x, y) => format!("{x},{y}"),
            Self::Text(text) => text.clone(),
        };
        parse(spec.ok_or_else(unknown)?, &text)
    }
}

/// Whether [`Command::Set`](xpilot_sim::Command::Set) does anything with it.
pub(crate) fn changes_a_world(setting: &Setting) -> bool {
    setting.spec().is_rule() && setting.spec().is_tunable()
}

fn parse(spec: &'static Spec, text: &str) -> Result<Setting, String> {
    spec.parse(text).map_err(|error| error.message)
}

fn recorded(rules: &Rules) -> Vec<&'static Spec> {
    let all = options::all().iter().filter(|spec| spec.is_rule());
    (all.filter(|spec| spec.acts_under(rules) && !SIZE.contains(&spec.name()))).collect()
}

pub(super) fn store(rules: &Rules) -> BTreeMap<String, Value> {
    let host = Host::default();
    let named = |spec: &Spec| Some((spec.name().into(), Value::store(&spec.get(rules, &host))?));
    recorded(rules).into_iter().filter_map(named).collect()
}

pub(super) fn restore(stored: &BTreeMap<String, Value>, map: &Map) -> Result<Rules, String> {
    let mut rules = Rules::default();
    map.fit_rules(&mut rules);
    for spec in recorded(&rules) {
        let mut names = std::iter::once(spec.name()).chain(spec.aliases().iter().copied());
        if !names.any(|name| stored.contains_key(name)) {
            let later = LATER_RULES.iter().find(|(name, _)| *name == spec.name());
            let (_, value) = later.ok_or_else(|| format!("the rule {} is missing", spec.name()))?;
            rules.apply(&parse(spec, value)?);
        }
    }
    for (name, value) in stored {
        rules.apply(&value.restore(name)?);
    }
    Ok(rules)
}
