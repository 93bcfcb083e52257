//! A ship that is being drawn.

use std::fmt;

use glam::IVec2;

use crate::ship::{self, Entry, Part, Verdict};
use crate::{Excerpt, Ship};

/// A ship as its author gives it: it may break any rule, and a part without points takes its
/// default. It prints in the keyword format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Design {
    /// Empty for none, as is the author.
    pub name: String,
    pub author: String,
    /// For each of [`Part::all`].
    points: Vec<Vec<IVec2>>,
}

impl Design {
    /// Reads either format. `None` if the text has no outline to be made out.
    pub fn parse(text: &str) -> Option<Self> {
        Self::of_entry(&Excerpt::new("ship", text).into())
    }

    pub(super) fn of_entry(entry: &Entry) -> Option<Self> {
        let (author, points) = entry.as_written()?;
        Some(Self {
            name: entry.name().unwrap_or_default().to_owned(),
            author: author.unwrap_or_default(),
            points,
        })
    }

    pub fn points(&self, part: Part) -> &[IVec2] {
        &self.points[part as usize]
    }

    /// Points beyond the part's [capacity](Part::capacity) would be dropped on reading.
    pub fn points_mut(&mut self, part: Part) -> &mut Vec<IVec2> {
        &mut self.points[part as usize]
    }

    /// Applies every rule. Diagnostics point into the printed text.
    pub fn check(&self) -> Verdict {
        Ship::parse(&self.to_string())
    }

    pub(super) fn has_points_of(&self, other: &Self) -> bool {
        self.points == other.points
    }

    /// Each long keyword and what follows it, which is empty where there is nothing to write.
    pub(super) fn groups(&self) -> impl Iterator<Item = (&'static str, String)> {
        let points = |part| {
            let pairs = self
                .points(part)
                .iter()
                .map(|at| format!("{},{}", at.x, at.y));
            pairs.collect::<Vec<_>>().join(" ")
        };
        [
            ("name", free_text(&self.name)),
            ("author", free_text(&self.author)),
        ]
        .into_iter()
        .chain(Part::all().map(move |part| (part.keyword(), points(part))))
    }
}

/// Without its outline, even an empty one, a text is no ship.
pub(super) fn is_written(keyword: &str, body: &str) -> bool {
    !body.is_empty() || keyword == Part::Outline.keyword()
}

/// On one line, and with brackets for parentheses that would cut it short.
pub(super) fn free_text(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let text = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    let group = format!("(name: {text})");
    let spans = ship::spans(&group);
    if spans.len() == 1
        && spans[0].0.len() == group.len()
        && text.matches('(').count() == text.matches(')').count()
    {
        text
    } else {
        text.replace('(', "[").replace(')', "]")
    }
}

impl Default for Design {
    fn default() -> Self {
        Self {
            name: String::new(),
            author: String::new(),
            points: Part::all().map(|_| Vec::new()).collect(),
        }
    }
}

/// Parts that are where their defaults would be are left out, so that they follow the outline.
impl From<&Ship> for Design {
    fn from(ship: &Ship) -> Self {
        let mut design = Self {
            name: ship.name().unwrap_or_default().to_owned(),
            author: ship.author().unwrap_or_default().to_owned(),
            ..Self::default()
        };
        for part in Part::all() {
            let so_far = Ship::parse_unchecked(&design.to_string());
            if so_far.is_none_or(|so_far| so_far.points(part) != ship.points(part)) {
                *design.points_mut(part) = ship.points(part).to_vec();
            }
        }
        design
    }
}

impl fmt::Display for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups = self
            .groups()
            .filter(|(keyword, body)| is_written(keyword, body));
        let groups: Vec<_> = groups
            .map(|(keyword, body)| format!("({keyword}: {body})"))
            .collect();
        f.write_str(&groups.join(" "))
    }
}
