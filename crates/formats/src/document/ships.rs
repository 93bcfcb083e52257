//! A file of ships that is being edited.

use std::ops::Range;
use std::sync::Arc;

use super::design::{free_text, is_written};
use super::original::{Original, finish_line, line_end, splice, start_of_line, whole_lines};
use super::{Design, Document};
use crate::encoding::Encoding;
use crate::ship::{self, Collection, Entry};
use crate::{Diagnostic, Excerpt, Source};

/// The text between the ships stays as it is, and so does each group of a ship that is not changed.
#[derive(Clone, Debug)]
pub struct ShipsDocument {
    /// Those of the file in its order, and then the new ones.
    ships: Vec<Slot>,
    original: Original,
    read: Arc<[AsRead]>,
}

/// A ship that is too damaged to make out has its name and no points.
#[derive(Debug)]
struct AsRead {
    span: Range<usize>,
    design: Arc<Design>,
    damage: Option<Damage>,
}

/// A ship's text holds points that its [`Design`] lacks. A change to the design may drop them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Damage {
    /// As the file has it, and with the name that it is listed under, to mend and parse anew.
    pub text: String,
    pub cause: Diagnostic,
}

#[derive(Clone, Debug, PartialEq)]
struct Slot {
    /// Which of the file's ships it began as.
    origin: Option<usize>,
    design: Arc<Design>,
}

impl ShipsDocument {
    /// A file without a ship.
    pub fn new() -> Self {
        Self::read("ships", b"").expect("an empty file is a collection")
    }

    pub fn designs(&self) -> impl ExactSizeIterator<Item = &Design> + Clone {
        self.ships.iter().map(|slot| &*slot.design)
    }

    pub fn get(&self, index: usize) -> Option<&Design> {
        Some(&self.ships.get(index)?.design)
    }

    /// `None` for a sound ship, and once a ship's points are changed.
    pub fn damage(&self, index: usize) -> Option<&Damage> {
        let slot = self.ships.get(index)?;
        let read = &self.read[slot.origin?];
        read.damage
            .as_ref()
            .filter(|_| slot.design.has_points_of(&read.design))
    }

    /// # Panics
    /// There is no such ship, as for [`remove`](Self::remove).
    pub fn set(&mut self, index: usize, design: Design) {
        self.ships[index].design = Arc::new(design);
    }

    /// Adds a ship at the end of the file, and gives its index.
    pub fn push(&mut self, design: Design) -> usize {
        self.ships.push(Slot {
            origin: None,
            design: Arc::new(design),
        });
        self.ships.len() - 1
    }

    pub fn remove(&mut self, index: usize) {
        self.ships.remove(index);
    }

    /// Only if every ship reads back as it is.
    fn checked_bytes(&self, gap: &str) -> Result<Vec<u8>, Diagnostic> {
        let bytes = self.original.write(&self.text(gap))?;
        let again = Self::read(self.original.source.name(), &bytes)?;
        let is_lost = |&n: &usize| {
            let (Some(slot), Some(found)) = (self.ships.get(n), again.get(n)) else {
                return true;
            };
            match slot
                .origin
                .is_some_and(|it| self.read[it].design == slot.design)
            {
                true => *slot.design != *found,
                false => !slot.design.has_points_of(found),
            }
        };
        match (0..self.ships.len().max(again.ships.len())).find(is_lost) {
            None => Ok(bytes),
            Some(index) => {
                let message = format!(
                    "ship {} would not read back as it is now, so nothing is saved",
                    index + 1
                );
                Err(Diagnostic::error("unwritable-ship", message)
                    .with_help("give it and the ship after it a name and an outline"))
            }
        }
    }

    /// `gap` goes before and after each changed ship.
    fn text(&self, gap: &str) -> String {
        let text = self.original.source.text();
        let mut slots = self.ships.iter().peekable();
        let mut edits = Vec::new();
        for (
            index,
            AsRead {
                span, design: old, ..
            },
        ) in self.read.iter().enumerate()
        {
            match slots.next_if(|slot| slot.origin == Some(index)) {
                None => edits.push((whole_lines(text, span.clone()), String::new())),
                Some(slot) if slot.design == *old => {}
                Some(slot) => edits.push((
                    span.clone(),
                    [gap, &rewrite(&text[span.clone()], old, &slot.design), gap].concat(),
                )),
            }
        }
        let (line_end, mut text) = (line_end(text), splice(text, edits));
        for slot in slots {
            finish_line(&mut text, line_end);
            // An empty line keeps a ship that is unfinished from being read as more of the last.
            if !text.is_empty()
                && (slot.design.name.trim().is_empty() || text.trim_end().ends_with('\\'))
            {
                text += line_end;
            }
            text += &format!("{}{line_end}", slot.design);
        }
        text
    }
}

/// One ship's text with the groups that differ replaced. If it is too damaged for that, all of it is.
fn rewrite(text: &str, old: &Design, new: &Design) -> String {
    let is_comment = |at| {
        let line = start_of_line(text, at);
        line > 0 && text[line..].trim_start().starts_with(['#', '!'])
    };
    let mut groups = ship::spans(text);
    groups.retain(|(span, _)| !is_comment(span.start));
    let first_of = |wanted| {
        groups
            .iter()
            .position(|(_, keyword)| *keyword == Some(wanted))
    };
    let is_old_format = first_of("numbers")
        .is_some_and(|numbers| first_of("shape").is_none_or(|shape| numbers < shape));
    // Not every change can be said in the old format.
    let converts = is_old_format && !new.has_points_of(old);
    let end = groups.last().map_or(0, |(span, _)| span.end);

    let mut edits = Vec::new();
    for ((keyword, body), (_, old_body)) in new.groups().zip(old.groups()) {
        let is_credit = matches!(keyword, "name" | "author");
        if body == old_body && (is_credit || !converts) {
            continue;
        }
        let is_it = |found| {
            found == Some(keyword) || converts && (keyword, found) == ("shape", Some("numbers"))
        };
        let mut spans = groups
            .iter()
            .filter(|(_, found)| is_it(*found))
            .map(|(span, _)| span.clone());
        if is_written(keyword, &body) {
            edits.push(match spans.next() {
                Some(span) => {
                    let spelling = text[span.clone()]
                        .split_once(':')
                        .map(|(start, _)| start[1..].trim());
                    (span, format!("({}: {body})", spelling.unwrap_or(keyword)))
                }
                None if is_credit && !is_old_format => (0..0, format!("({keyword}: {body}) ")),
                None => (end..end, format!(" ({keyword}: {body})")),
            });
        }
        edits.extend(spans.map(|span| {
            // The blanks before it go too, unless they are the end of a group that never closes.
            let ends = groups.iter().map(|(other, _)| other.end);
            let floor = ends
                .take_while(|&end| end <= span.start)
                .last()
                .unwrap_or(0);
            let start = text[..span.start].trim_end_matches(' ').len().max(floor);
            (start..span.end, String::new())
        }));
    }
    let edited = splice(text, edits);
    match &read_ships(&Source::new("ship", &*edited)).unwrap_or_default()[..] {
        [again] if again.design.has_points_of(new) => edited,
        _ => new.to_string(),
    }
}

fn read_ships(source: &Source) -> Result<Vec<AsRead>, Diagnostic> {
    let read = |entry: &Entry| {
        let mut design = Design::of_entry(entry).unwrap_or_default();
        design.name = entry.name().unwrap_or_default().to_owned();
        let damage = entry.damage().map(|(text, cause)| {
            let is_listed = Entry::from(Excerpt::new("ship", text)).name() != entry.name();
            let text = match is_listed {
                true => format!("(name: {}) {text}", free_text(&design.name)),
                false => text.to_owned(),
            };
            Damage { text, cause }
        });
        AsRead {
            span: entry.place().span(),
            design: Arc::new(design),
            damage,
        }
    };
    Ok(Collection::read(source)?
        .entries()
        .iter()
        .map(read)
        .collect())
}

impl Document for ShipsDocument {
    fn read(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let original = Original::read(name, bytes)?;
        let read = read_ships(&original.source)?;
        let slot = |(index, ship): (usize, &AsRead)| Slot {
            origin: Some(index),
            design: ship.design.clone(),
        };
        Ok(Self {
            ships: read.iter().enumerate().map(slot).collect(),
            original,
            read: read.into(),
        })
    }

    fn to_bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        // Empty lines keep a changed ship from running together with a damaged one beside it.
        let gap = line_end(self.original.source.text()).repeat(2);
        self.checked_bytes("").or_else(|_| self.checked_bytes(&gap))
    }

    fn encoding(&self) -> &'static str {
        self.original.encoding.name()
    }

    fn lacking_character(&self) -> Option<char> {
        self.original.encoding.lacking_character(&self.text(""))
    }

    fn use_utf8(&mut self) {
        self.original.encoding = Encoding::UTF_8;
    }

    fn set_gzip(&mut self, gzip: bool) {
        self.original.gzip = gzip;
    }
}

impl Default for ShipsDocument {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for ShipsDocument {
    fn eq(&self, other: &Self) -> bool {
        self.ships == other.ships && self.original == other.original
    }
}
