//! Files of ships, as they were passed around: in mail, among prose, as settings or as robots.

use super::part::{Keyword, Part};
use super::syntax::{Group, ends_open, groups, tidy, unquoted};
use super::{MAX_SHIP_BYTES, Ship, Strictness, Verdict};
use crate::{Diagnostic, Excerpt, Place, Source};

/// The most ships that a file may hold. The largest known collection has about 300.
pub const MAX_SHIPS: usize = 100_000;

/// The ships of a file, found but not yet checked.
#[derive(Clone, Debug)]
pub struct Collection {
    entries: Vec<Entry>,
}

/// One ship of a [`Collection`].
#[derive(Clone, Debug)]
pub struct Entry {
    name: Option<String>,
    pub(super) shape: Excerpt,
}

impl Entry {
    /// The name in the shape, or else the one that the file lists it under.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Where the ship is written.
    pub fn place(&self) -> Place {
        self.shape.place()
    }

    /// What there is to draw of a ship that may be refused. See [`Ship::parse_unchecked`].
    pub fn parse_unchecked(&self) -> Option<Ship> {
        Ship::parse_unchecked(self.shape.text())
    }

    /// Checks the ship, and gives it this entry's name.
    pub fn parse(&self, strictness: Strictness) -> Verdict {
        let (mut ship, warnings) = Ship::parse_excerpt(&self.shape, strictness)?;
        ship.name.clone_from(&self.name);
        Ok((ship, warnings))
    }
}

/// A shape that stands alone.
impl From<Excerpt> for Entry {
    fn from(shape: Excerpt) -> Self {
        let name = groups(shape.text())
            .filter(|group| group.keyword == Some(Keyword::Name))
            .map(|group| tidy(group.body().text()))
            .find(|name| !name.is_empty());
        Self { name, shape }
    }
}

impl Collection {
    /// Finds the ships, each of which starts on a line of its own and may run over several.
    ///
    /// # Errors
    /// There are more than [`MAX_SHIPS`].
    pub fn read(source: &Source) -> Result<Self, Diagnostic> {
        let mut reader = Reader::default();
        for (offset, line) in source.lines() {
            let text = unquoted(line);
            reader.read(source, &Line::new(offset + line.len() - text.len(), text));
            if reader.entries.len() > MAX_SHIPS {
                break;
            }
        }
        reader.end_ship();
        reader.end_record();
        if reader.entries.len() > MAX_SHIPS {
            let message = format!(
                "{}: more than the limit of {MAX_SHIPS} ships",
                source.name()
            );
            return Err(Diagnostic::error("too-large", message));
        }
        Ok(Self {
            entries: reader.entries,
        })
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The first ship of exactly that name, white space apart.
    pub fn find(&self, name: &str) -> Option<&Entry> {
        let wanted = tidy(name);
        let first = |is_it: &dyn Fn(&str) -> bool| {
            let mut entries = self.entries.iter();
            entries.find(|entry| entry.name().is_some_and(is_it))
        };
        // The originals cut a name at its first `)`, so old settings may hold it that way.
        first(&|name| name == wanted)
            .or_else(|| first(&|name| name.split(')').next() == Some(&wanted)))
    }
}

/// One line of a file, and what it has of a ship.
struct Line<'a> {
    offset: usize,
    text: &'a str,
    /// What stands before the ship, if the line has any part of one.
    prefix: Option<&'a str>,
    has_name: bool,
    has_outline: bool,
}

impl<'a> Line<'a> {
    fn new(offset: usize, text: &'a str) -> Self {
        let has = |keyword| groups(text).any(|group| group.keyword == Some(keyword));
        let prefix = groups(text).find(|group| is_of_a_ship(group, text));
        let prefix = prefix.map(|group| &text[..group.span.start]).map(|before| {
            // In `Name (old) = (3,1,2)...` the parentheses belong to the name.
            match before.find('(') {
                Some(open) if !before.trim_end().ends_with(['=', ':']) => &before[..open],
                _ => before,
            }
        });
        Self {
            offset,
            text,
            prefix,
            has_name: has(Keyword::Name),
            has_outline: has(Keyword::Points(Part::Outline)) || groups(text).any(|g| g.is_header()),
        }
    }

    /// The originals have no comments here, so a named ship counts even behind `#` or `!`.
    fn is_comment(&self) -> bool {
        self.text.trim_start().starts_with(['#', '!']) && !(self.has_name && self.has_outline)
    }

    fn label(&self) -> Option<&'a str> {
        self.prefix.map(str::trim).filter(|label| !label.is_empty())
    }

    /// `shape:` may be repeated within a ship, so a second one starts another ship unless something
    /// shows that it belongs with the `known` text.
    fn adds_to_outline(&self, known: &str, is_indented: bool) -> bool {
        // Any ship in need of more outline is short, and this bounds the work for each line.
        if known.len() + self.text.len() > MAX_SHIP_BYTES / 16
            || self.has_name
            || self.label().is_some()
            || groups(self.text).any(|group| group.is_header())
        {
            return false;
        }
        let is_whole = |text: &str| Ship::parse(text).is_ok();
        known.ends_with('\\')
            || (!is_whole(self.text)
                && (is_indented || !is_whole(known))
                && is_whole(&format!("{known}\n{}", self.text)))
    }

    fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }
}

/// Whether `line` holds a ship of its own, and not more of the `known` one.
pub(crate) fn starts_another(known: &str, line: &str) -> bool {
    let line = Line::new(0, line);
    // Line by line first: an unclosed group hides every outline after it from the whole text, which
    // would then grow, and be searched again, for each line.
    let has_outline = |text| Line::new(0, text).has_outline;
    line.has_outline
        && (known.lines().any(has_outline) || has_outline(known))
        && !line.adds_to_outline(known, line.indent() > 0)
}

/// Tells a ship, even a damaged one, from a remark in parentheses.
fn is_of_a_ship(group: &Group, line: &str) -> bool {
    let is_followed = line[group.span.end..].trim_start().starts_with('(');
    let has_point = || group.body().point().is_some();
    group.keyword.is_some()
        || group.is_header()
        || ((group.word.is_some() || is_followed) && has_point())
}

fn has_pair(text: &str) -> bool {
    let mut triples = text.as_bytes().windows(3);
    triples.any(|bytes| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9' | b'-']))
}

/// The ship whose lines are being gathered.
struct Pending {
    shape: Excerpt,
    label: Option<String>,
    indent: usize,
    has_name: bool,
    has_outline: bool,
    /// It stops inside parentheses.
    is_open: bool,
    after_gap: bool,
}

impl Pending {
    fn is_continued_by(&self, line: &Line) -> bool {
        let text = line.text.trim();
        if line.has_name && (self.has_name || (self.after_gap && self.has_outline)) {
            false
        } else if line.has_outline && self.has_outline {
            let is_indented = line.indent() > self.indent && !self.after_gap;
            line.adds_to_outline(self.shape.text(), is_indented)
        } else if self.is_open {
            !text.starts_with("name:") && (!self.after_gap || line.prefix.is_none())
        } else if text.starts_with('(') {
            line.prefix.is_some() || text.ends_with([')', '\\']) || ends_open(text) == Some(true)
        } else {
            // Points that lost their parentheses are kept with the ship, which will warn of them.
            line.prefix.is_none() && !self.after_gap && has_pair(text)
        }
    }

    fn take_in(&mut self, line: &Line) {
        self.has_name |= line.has_name;
        self.has_outline |= line.has_outline;
        self.is_open = ends_open(line.text).unwrap_or(self.is_open);
        self.after_gap = false;
    }
}

#[derive(Default)]
struct Reader {
    entries: Vec<Entry>,
    pending: Option<Pending>,
    /// A robots file has records between empty lines, with `ship:` and `name:` in either order.
    robot_ship: Option<usize>,
    robot_name: Option<String>,
}

impl Reader {
    fn read(&mut self, source: &Source, line: &Line) {
        if line.is_comment() {
            return;
        }
        if line.text.trim().is_empty() {
            if let Some(pending) = &mut self.pending {
                pending.after_gap = true;
            }
            return self.end_record();
        }
        if let Some(pending) = &mut self.pending
            && pending.is_continued_by(line)
        {
            pending.shape.push_line(line.offset, line.text);
            return pending.take_in(line);
        }
        self.end_ship();
        if let Some(prefix) = line.prefix {
            self.start_ship(source, line, prefix);
        } else if let Some(name) = line.text.strip_prefix("name:") {
            self.robot_name = Some(tidy(name));
        }
    }

    fn start_ship(&mut self, source: &Source, line: &Line, prefix: &str) {
        if line.label() == Some("ship:") {
            self.robot_ship = Some(self.entries.len());
        }
        let span = line.offset + prefix.len()..line.offset + line.text.len();
        let label = line.label().and_then(|label| label.strip_suffix('='));
        let pending = self.pending.insert(Pending {
            shape: source.place(span).into(),
            label: label.map(tidy),
            indent: line.indent(),
            has_name: false,
            has_outline: false,
            is_open: false,
            after_gap: false,
        });
        pending.take_in(line);
    }

    fn end_ship(&mut self) {
        if let Some(Pending { shape, label, .. }) = self.pending.take() {
            let mut entry = Entry::from(shape);
            entry.name = entry.name.or(label.filter(|label| !label.is_empty()));
            self.entries.push(entry);
        }
    }

    fn end_record(&mut self) {
        let name = self.robot_name.take().filter(|name| !name.is_empty());
        if let Some(index) = self.robot_ship.take() {
            self.end_ship();
            let entry = &mut self.entries[index];
            entry.name = entry.name.take().or(name);
        }
    }
}
