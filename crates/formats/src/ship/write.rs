//! From a ship to text.

use super::draft::{leftmost, rightmost};
use super::findings::pair;
use super::hull::HullRaster;
use super::syntax::free_text_length;
use super::{OLD_POINTS, Part, Ship};

/// The most that one string of a packet holds.
const WIRE_BYTES: usize = 255;

impl Ship {
    /// Short keywords in the two strings that the protocol carries, without name and author.
    /// The receiver joins them; the second may be empty.
    pub fn to_wire(&self) -> [String; 2] {
        let mut strings = [String::new(), String::new()];
        for group in self.groups(Part::alias) {
            let overflows = strings[0].len() + group.len() > WIRE_BYTES;
            strings[usize::from(overflows)].push_str(&group);
        }
        strings
    }

    /// The format of XPilot 3.1: the first 16 points and no attachments.
    pub fn to_old(&self) -> String {
        let outline = &self.outline[..self.outline.len().min(OLD_POINTS)];
        let (left, right) = (leftmost(outline), rightmost(outline));
        let points = outline.iter().map(|&point| format!("({})", pair(point)));
        std::iter::once(format!("({},{left},{right})", outline.len()))
            .chain(points)
            .collect()
    }

    /// Long keywords on one line, with name and author.
    pub fn to_long(&self) -> String {
        self.line(["name", "author"], Part::keyword).join(" ")
    }

    /// Short keywords on one line, with name and author.
    pub fn to_short(&self) -> String {
        self.line(["NM", "AU"], Part::alias).concat()
    }

    fn line(&self, [name, author]: [&str; 2], spell: fn(Part) -> &'static str) -> Vec<String> {
        [(name, self.name()), (author, self.author())]
            .into_iter()
            .filter_map(|(keyword, text)| Some(free_text_group(keyword, text?)))
            .chain(self.groups(spell))
            .collect()
    }

    /// The same ship with its engine inside the hull, without which an original server refuses it.
    #[must_use]
    pub fn for_original_server(&self) -> Self {
        let hull = HullRaster::new(&self.outline);
        let mut ship = self.clone();
        if !hull.contains(ship.engine) {
            ship.engine = hull.stern().unwrap_or(ship.engine);
        }
        ship
    }

    fn groups(&self, spell: fn(Part) -> &'static str) -> impl Iterator<Item = String> {
        let present = Part::all().filter(|&part| !self.points(part).is_empty());
        present.map(move |part| {
            let points: Vec<_> = self.points(part).iter().copied().map(pair).collect();
            format!("({}: {})", spell(part), points.join(" "))
        })
    }
}

/// A name from outside the shape, such as a robot's, may have parentheses that would cut it short.
fn free_text_group(keyword: &str, text: &str) -> String {
    if free_text_length(&format!("{text})")) == text.len() {
        format!("({keyword}: {text})")
    } else {
        format!("({keyword}: {})", text.replace('(', "[").replace(')', "]"))
    }
}
