//! The kinds of value that settings have, from text and back.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use glam::IVec2;
use xpilot_client::Password;
use xpilot_formats::map::Team;
use xpilot_pilot::{Modifiers, Viewport};

use crate::{Settings, WindowGeometry};

const WINDOW_SIDE: RangeInclusive<i32> = 240..=8192;

type Read<T> = dyn Fn(&str) -> Option<T> + Send + Sync;

/// How one kind of value is written.
pub(crate) struct Form<T> {
    /// What the error message says that the setting takes.
    pub(crate) wanted: String,
    pub(crate) read: Box<Read<T>>,
    pub(crate) write: Box<dyn Fn(&T) -> String + Send + Sync>,
}

fn form<T>(
    wanted: impl Into<String>,
    read: impl Fn(&str) -> Option<T> + Send + Sync + 'static,
    write: impl Fn(&T) -> String + Send + Sync + 'static,
) -> Form<T> {
    Form {
        wanted: wanted.into(),
        read: Box::new(read),
        write: Box::new(write),
    }
}

pub(crate) const YES_OR_NO: &str = "yes or no";

/// Reads yes or no, in any of their spellings.
pub fn switch(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "yes" | "on" | "true" | "1" => Some(true),
        "no" | "off" | "false" | "0" => Some(false),
        _ => None,
    }
}

pub(crate) fn yes_or_no() -> Form<bool> {
    form(YES_OR_NO, switch, |&on| {
        if on { "yes" } else { "no" }.to_owned()
    })
}

pub(crate) fn text() -> Form<String> {
    form("a text", |text| Some(text.to_owned()), String::clone)
}

/// It is written as nothing, so that it is never stored.
pub(crate) fn password() -> Form<Option<Password>> {
    form(
        "a text",
        |text| Some(Password::new(text)),
        |_| String::new(),
    )
}

pub(crate) fn number<T>(range: RangeInclusive<T>) -> Form<T>
where
    T: Display + FromStr + PartialOrd + Send + Sync + 'static,
{
    let wanted = format!("a number from {} to {}", range.start(), range.end());
    let read = move |text: &str| text.parse().ok().filter(|value| range.contains(value));
    form(wanted, read, T::to_string)
}

/// A whole number that may be written with a fraction, as the original client saves `500.000`.
pub(crate) fn rounded<T>(range: RangeInclusive<T>) -> Form<T>
where
    T: Display + FromStr + PartialOrd + Send + Sync + 'static,
{
    let Form {
        wanted,
        read,
        write,
    } = number(range);
    // Adding zero turns -0 into 0.
    let read = move |text: &str| read(&(text.parse::<f64>().ok()?.round() + 0.0).to_string());
    form(wanted, read, write)
}

/// The word `auto` stands for none.
pub(crate) fn or_auto<T: 'static>(
    Form {
        wanted,
        read,
        write,
    }: Form<T>,
) -> Form<Option<T>> {
    form(
        format!("{wanted}, or auto"),
        move |text| {
            if text == "auto" {
                Some(None)
            } else {
                read(text).map(Some)
            }
        },
        move |value| value.as_ref().map_or("auto".to_owned(), &write),
    )
}

pub(crate) fn team() -> Form<Option<Team>> {
    let read = |text: &str| Team::new(text.parse::<i64>().ok()?);
    or_auto(form("a team from 0 to 9", read, Team::to_string))
}

/// A share, which the protocol counts in 128ths.
pub(crate) fn sparks() -> Form<u8> {
    let (all, share) = (f32::from(Viewport::ALL_SPARKS), number(0.0..=1.0_f32));
    let read = move |text: &str| Some(((share.read)(text)? * all).round() as u8);
    form(share.wanted, read, move |&sparks| {
        (f32::from(sparks) / all).to_string()
    })
}

pub(crate) fn servers() -> Form<Vec<String>> {
    let read = |text: &str| {
        Some(
            text.split_whitespace()
                .take(Settings::RECENT)
                .map(str::to_owned)
                .collect(),
        )
    };
    form("hosts", read, |hosts: &Vec<String>| hosts.join(" "))
}

/// Reads a modifier bank. It also gives the first word with something in it that is no modifier.
pub fn bank(text: &str) -> (Modifiers, Option<&str>) {
    const KNOWN: &str = "FN N C I LS LB V0 V1 V2 V3 X1 X2 X3 X4 Z0 Z1 Z2 Z3 B0 B1 B2 B3";
    let stray = text.split([' ', '\t', ',']).find(|word| {
        let word = word.to_ascii_uppercase();
        let mut rest = word.as_str();
        while let Some(more) = KNOWN.split(' ').find_map(|known| rest.strip_prefix(known)) {
            rest = more;
        }
        !rest.is_empty()
    });
    (Modifiers::parse(text), stray)
}

pub(crate) fn geometry() -> Form<WindowGeometry> {
    let write = |geometry: &WindowGeometry| {
        let size = geometry.size.map(|size| format!("{}x{}", size.x, size.y));
        let place = geometry.position.map(|at| format!("+{}+{}", at.x, at.y));
        size.into_iter().chain(place).collect()
    };
    form(
        "a size such as 1280x768, each side from 240 to 8192",
        read_geometry,
        write,
    )
}

/// X's `WxH+X+Y`, in which either half may be missing. A place that is measured from the screen's
/// far edges, by `-`, is left to the desktop.
fn read_geometry(text: &str) -> Option<WindowGeometry> {
    let text = text.trim_start_matches('=');
    let (size, place) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let side = |text: &str| text.parse().ok().filter(|side| WINDOW_SIDE.contains(side));
    let size = match size.split_once(['x', 'X']) {
        Some((width, height)) => Some(IVec2::new(side(width)?, side(height)?)),
        None if size.is_empty() => None,
        None => return None,
    };
    let mut position = None;
    if !place.is_empty() {
        let (x, y) = place[1..].split_once(['+', '-'])?;
        let [x, y] = [x.parse::<u16>().ok()?, y.parse().ok()?].map(i32::from);
        position = (!place.contains('-')).then_some(IVec2::new(x, y));
    }
    Some(WindowGeometry { size, position })
}
