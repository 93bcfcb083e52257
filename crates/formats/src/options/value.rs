//! The values that options hold, and how they are read from text.

use std::fmt;

use glam::IVec2;

use crate::spelling::TYPOGRAPHIC_MINUS;

/// Further from the origin than any block of any map.
const MAX_COORDINATE: f64 = 100_000.0;

/// A time that does not depend on the tick rate.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Seconds(pub f32);

impl Seconds {
    /// Rounded down.
    pub fn ticks(self, ticks_per_second: f32) -> i32 {
        (self.0 * ticks_per_second) as i32
    }
}

/// The type of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    Bool,
    Int,
    Real,
    Seconds,
    Point,
    Text,
    Seed,
}

impl Kind {
    /// What to write, for messages.
    pub(super) fn wanted(self) -> &'static str {
        match self {
            Self::Bool => "yes or no",
            Self::Int => "a whole number",
            Self::Real => "a number",
            Self::Seconds => "a number of seconds",
            Self::Point => "two whole numbers, as in 10,20",
            Self::Text => "text",
            Self::Seed => "a whole number from 0 to 18446744073709551615",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bool => "yes/no",
            Self::Int | Self::Seed => "integer",
            Self::Real => "number",
            Self::Seconds => "seconds",
            Self::Point => "x,y",
            Self::Text => "text",
        })
    }
}

/// The value of an option. It prints as an option file would give it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    Bool(bool),
    Int(i32),
    Real(f32),
    Seconds(Seconds),
    Point(IVec2),
    Text(String),
    Seed(Option<u64>),
}

impl Value {
    /// True of whatever is not a number.
    pub(super) fn lies_in(&self, (least, most): (f64, f64)) -> bool {
        match *self {
            Self::Int(n) => (least..=most).contains(&n.into()),
            Self::Real(x) | Self::Seconds(Seconds(x)) => (least as f32..=most as f32).contains(&x),
            Self::Point(point) => point.as_dvec2().abs().max_element() <= MAX_COORDINATE,
            Self::Bool(_) | Self::Text(_) | Self::Seed(_) => true,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(on) => f.write_str(if *on { "yes" } else { "no" }),
            Self::Int(n) => write!(f, "{n}"),
            Self::Real(x) | Self::Seconds(Seconds(x)) => {
                if *x == 0.0 || (1e-4..1e9).contains(&x.abs()) {
                    write!(f, "{x}")
                } else {
                    write!(f, "{x:e}")
                }
            }
            Self::Point(point) => write!(f, "{},{}", point.x, point.y),
            Self::Text(text) => f.write_str(text),
            Self::Seed(seed) => seed.map_or(Ok(()), |seed| write!(f, "{seed}")),
        }
    }
}

/// A field of `Rules` or `Host`.
pub(super) trait Field {
    fn kind() -> Kind
    where
        Self: Sized;
    fn value(&self) -> Value;
    fn assign(&mut self, value: &Value);
}

macro_rules! fields {
    ($($type:ty => $kind:ident),*) => {$(
        impl Field for $type {
            fn kind() -> Kind {
                Kind::$kind
            }

            fn value(&self) -> Value {
                Value::$kind(self.to_owned())
            }

            fn assign(&mut self, value: &Value) {
                if let Value::$kind(value) = value {
                    self.clone_from(value);
                }
            }
        }
    )*};
}

fields! {
    bool => Bool, i32 => Int, f32 => Real, Seconds => Seconds, IVec2 => Point, String => Text,
    Option<u64> => Seed
}

/// Why a value may not be what its author meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doubt {
    TrailingJunk,
    /// `1,000` could be one or a thousand.
    Comma,
    OutOfRange,
}

/// Reads as much as makes sense, and holds numbers to `range`. `None` if nothing does.
pub(super) fn read(kind: Kind, text: &str, range: (f64, f64)) -> Option<(Value, Option<Doubt>)> {
    let text = match kind {
        Kind::Text => text.trim(),
        // People put quotes round a value out of habit. Only in a text can they be meant.
        _ => text.trim().trim_matches(['"', '\'']),
    };
    match kind {
        Kind::Text => Some((Value::Text(text.into()), None)),
        Kind::Bool => switch(text).map(|on| (Value::Bool(on), None)),
        Kind::Int => whole(text, range).map(|(n, doubt)| (Value::Int(n), doubt)),
        Kind::Real => real(text, range).map(|(x, doubt)| (Value::Real(x), doubt)),
        Kind::Seconds => real(text, range).map(|(x, doubt)| (Value::Seconds(Seconds(x)), doubt)),
        Kind::Point => {
            let (x, y) = text.split_once(',')?;
            let coordinate = |text: &str| whole(text.trim(), (-MAX_COORDINATE, MAX_COORDINATE));
            let ((x, x_doubt), (y, y_doubt)) = (coordinate(x)?, coordinate(y)?);
            Some((Value::Point(IVec2::new(x, y)), x_doubt.or(y_doubt)))
        }
        Kind::Seed if text.is_empty() => Some((Value::Seed(None), None)),
        Kind::Seed => strip_hex_prefix(text)
            .map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16))
            .ok()
            .map(|seed| (Value::Seed(Some(seed)), None)),
    }
}

/// The number that a text begins with, and whether it is the whole text.
pub(crate) fn read_number(text: &str) -> Option<(f64, bool)> {
    signed(text.trim(), unsigned_real).map(|(number, rest)| (number, rest.is_empty()))
}

pub(super) fn switch(text: &str) -> Option<bool> {
    let among = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    let on = among(["yes", "on", "true", "1"]);
    (on || among(["no", "off", "false", "0"])).then_some(on)
}

fn whole(text: &str, (least, most): (f64, f64)) -> Option<(i32, Option<Doubt>)> {
    let (n, rest) = signed(text, |digits| {
        let (number, rest) = split_digits(digits, 10);
        Some((number.parse().ok()?, rest))
    })?;
    // `60.0` leaves nothing in doubt.
    let rest = rest
        .strip_prefix('.')
        .map_or(rest, |fraction| fraction.trim_start_matches('0'));
    let held = n.clamp(least, most);
    let doubt = (held != n)
        .then_some(Doubt::OutOfRange)
        .or((!rest.is_empty()).then_some(Doubt::TrailingJunk));
    Some((held as i32, doubt))
}

fn real(text: &str, (least, most): (f64, f64)) -> Option<(f32, Option<Doubt>)> {
    let (x, rest) = signed(text, unsigned_real)?;
    let x = x as f32;
    let held = x.clamp(least as f32, most as f32);
    let doubt = (held != x)
        .then_some(Doubt::OutOfRange)
        .or((!rest.is_empty()).then_some(Doubt::TrailingJunk))
        .or(may_be_thousands(text).then_some(Doubt::Comma));
    Some((held, doubt))
}

fn may_be_thousands(text: &str) -> bool {
    let (before, rest) = split_digits(text.trim_start_matches(['+', '-']), 10);
    (1..=3).contains(&before.len())
        && !before.starts_with('0')
        && rest
            .strip_prefix(',')
            .is_some_and(|after| after.len() == 3 && split_digits(after, 10).1.is_empty())
}

/// A sign, then hexadecimal digits, infinity or what `decimal` reads; and the text left over.
fn signed(text: &str, decimal: fn(&str) -> Option<(f64, &str)>) -> Option<(f64, &str)> {
    let (sign, text) = match text
        .strip_prefix('-')
        .or(text.strip_prefix(TYPOGRAPHIC_MINUS))
    {
        Some(rest) => (-1.0, rest),
        None => (1.0, text.strip_prefix('+').unwrap_or(text)),
    };
    let hex = strip_hex_prefix(text)
        .map(|digits| split_digits(digits, 16))
        .filter(|(digits, _)| !digits.is_empty());
    let (size, rest) = if let Some((digits, rest)) = hex {
        let size = u64::from_str_radix(digits, 16).map_or(f64::INFINITY, |n| n as f64);
        (size, rest)
    } else if text.eq_ignore_ascii_case("inf") || text.eq_ignore_ascii_case("infinity") {
        (f64::INFINITY, "")
    } else {
        decimal(text)?
    };
    Some((sign * size, rest))
}

fn unsigned_real(text: &str) -> Option<(f64, &str)> {
    let (before, rest) = split_digits(text, 10);
    let (after, rest) = match rest.strip_prefix(['.', ',']).map(|r| split_digits(r, 10)) {
        Some(("", _)) if rest.starts_with(',') => ("", rest),
        Some(fraction) => fraction,
        None => ("", rest),
    };
    let (exponent, rest) = rest
        .strip_prefix(['e', 'E'])
        .map(|power| split_digits(power.strip_prefix(['+', '-']).unwrap_or(power), 10))
        .filter(|(digits, _)| !digits.is_empty())
        .map_or(("", rest), |(_, left)| {
            rest.split_at(rest.len() - left.len())
        });
    Some((format!("{before}.{after}{exponent}").parse().ok()?, rest))
}

fn strip_hex_prefix(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(
        text.find(|c: char| !c.is_digit(radix))
            .unwrap_or(text.len()),
    )
}

#[cfg(test)]
mod tests {
    use super::Doubt::*;
    use super::*;

    fn reading(kind: Kind, text: &str) -> Option<(String, Option<Doubt>)> {
        read(kind, text, (-500.0, 500.0)).map(|(value, doubt)| (value.to_string(), doubt))
    }

    #[test]
    fn values_are_read_as_people_write_them() {
        for (kind, text, value, doubt) in [
            (Kind::Bool, "True", "yes", None),
            (Kind::Bool, "0", "no", None),
            (Kind::Int, "010", "10", None),
            (Kind::Int, "-0x10", "-16", None),
            (Kind::Int, "60.0", "60", None),
            (Kind::Int, "3.9x", "3", Some(TrailingJunk)),
            (Kind::Int, "2O", "2", Some(TrailingJunk)),
            (Kind::Int, "0xg", "0", Some(TrailingJunk)),
            (
                Kind::Int,
                "90000000000000000000000",
                "500",
                Some(OutOfRange),
            ),
            (Kind::Real, "12,5", "12.5", None),
            (Kind::Real, "0,125", "0.125", None),
            (Kind::Real, "1,000", "1", Some(Comma)),
            (Kind::Real, "\u{2212}.5", "-0.5", None),
            (Kind::Real, "\u{2013}2", "-2", None),
            (Kind::Real, "\"-0.5\"", "-0.5", None),
            (Kind::Bool, "'yes'", "yes", None),
            (Kind::Text, "'Ours'", "'Ours'", None),
            (Kind::Real, "3.E-9", "3e-9", None),
            (Kind::Real, "1e1kg", "10", Some(TrailingJunk)),
            (Kind::Real, "2e", "2", Some(TrailingJunk)),
            (Kind::Real, "400;", "400", Some(TrailingJunk)),
            (Kind::Real, "-Inf", "-500", Some(OutOfRange)),
            (Kind::Real, "1e999", "500", Some(OutOfRange)),
            (Kind::Point, "1 , -2", "1,-2", None),
            (
                Kind::Seed,
                "0xffffffffffffffff",
                "18446744073709551615",
                None,
            ),
        ] {
            assert_eq!(reading(kind, text), Some((value.into(), doubt)), "{text}");
        }
    }

    #[test]
    fn nonsense_is_not_read() {
        for (kind, text) in [
            (Kind::Bool, "yess"),
            (Kind::Bool, ""),
            (Kind::Int, ".5"),
            (Kind::Int, "--1"),
            (Kind::Real, "NaN"),
            (Kind::Real, "."),
            (Kind::Real, "e5"),
            (Kind::Point, "5"),
            (Kind::Seed, "-1"),
        ] {
            assert_eq!(reading(kind, text), None, "{text}");
        }
    }

    #[test]
    fn seconds_round_down_to_ticks() {
        assert_eq!(Seconds(2.55).ticks(14.0), 35);
    }
}
