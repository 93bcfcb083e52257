//! A map file that is being edited.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;

use super::original::{Original, finish_line, line_end, splice};
use super::{Document, SymbolGrid, option_text};
use crate::encoding::Encoding;
use crate::map::{self, MAX_SIDE, OldMap};
use crate::options::{self, Layers, MAP_DATA, Spec, Text};
use crate::{Diagnostic, Place, Source};

const DELIMITER: &str = "EndOfMapdata";

#[derive(Clone, Debug)]
pub struct MapDocument {
    /// As the file has them, so without `extraBorder`. With another size, `mapWidth` and
    /// `mapHeight` are written to match.
    pub symbols: SymbolGrid,
    /// By the options' names; `None` for one that is taken out.
    changes: BTreeMap<&'static str, Option<String>>,
    original: Original,
    read: Arc<AsRead>,
}

#[derive(Debug)]
struct AsRead {
    /// In today's format.
    source: Source,
    symbols: SymbolGrid,
    /// The size that would hold all of the file's rows.
    uncut_size: IVec2,
    rows: Place,
    options: BTreeMap<&'static str, String>,
    blank: char,
}

impl MapDocument {
    /// A map with nothing on it. Each side is held to what a map may have.
    pub fn new(size: IVec2) -> Self {
        let size = size.clamp(IVec2::ONE, IVec2::splat(MAX_SIDE));
        let text = format!(
            "mapName: Untitled\nmapWidth: {}\nmapHeight: {}\n\
             mapData: \\multiline: {DELIMITER}\n{}{DELIMITER}\n",
            size.x,
            size.y,
            SymbolGrid::new(size, '.')
        );
        Self::read("map", text.as_bytes()).expect("it has a grid of a fit size")
    }

    /// Whether the file is of XPilot 1.x. Once changed, it is written in today's format.
    pub fn is_old(&self) -> bool {
        self.read.source != self.original.source
    }

    /// The file's own symbol for an empty block: a space or a dot.
    pub fn blank(&self) -> char {
        self.read.blank
    }

    /// The symbols, and to their right and below them what the file's rows have beyond the map's
    /// size. That is kept only while the size stays, so a change of size should start from these.
    pub fn uncut_symbols(&self) -> SymbolGrid {
        if self.symbols.size() != self.read.symbols.size() {
            return self.symbols.clone();
        }
        let size = self.read.uncut_size;
        let written = SymbolGrid::from_lines(size, self.read.rows.lines().map(|(_, row)| row));
        let corner = (size - self.symbols.size()).with_x(0);
        SymbolGrid::from_fn(size, |cell| {
            let symbol = self.symbols.get(cell - corner).or(written.get(cell));
            symbol.unwrap_or(' ')
        })
    }

    /// The value as it is written, if the map sets the option.
    pub fn option(&self, spec: &Spec) -> Option<&str> {
        let as_read = || self.read.options.get(spec.name());
        let value = self
            .changes
            .get(spec.name())
            .map_or_else(as_read, Option::as_ref);
        value.map(String::as_str)
    }

    /// `None` takes the option out. The size follows [`symbols`](Self::symbols), and is not set here.
    pub fn set_option(&mut self, spec: &Spec, value: Option<&str>) {
        let value = value.map(|value| value.replace('\0', "").trim().to_owned());
        if value.as_ref() == self.read.options.get(spec.name()) {
            self.changes.remove(spec.name());
        } else if !matches!(spec.name(), "mapWidth" | "mapHeight") {
            self.changes.insert(spec.name(), value);
        }
    }

    /// The text of the map as it is now, in today's format.
    pub fn source(&self) -> Source {
        let mut source = self.read.source.clone();
        for (name, value) in &self.changes {
            source = match value {
                Some(value) => option_text::set(&source, name, value),
                None => option_text::unset(&source, name),
            };
        }
        if self.symbols == self.read.symbols {
            return source;
        }
        let Some(grid) = option_text::resolve(&source).text(MAP_DATA).cloned() else {
            return source;
        };
        source = Source::new(source.name(), self.with_grid(&grid));
        let size = self.symbols.size();
        // A grid that never closes ends at its last row that is not blank.
        let last_row = self.symbols.rows().next().into_iter().flatten();
        let would_shrink = !grid.is_closed && last_row.copied().all(char::is_whitespace);
        if size != self.read.symbols.size() || would_shrink {
            source = option_text::set(&source, "mapWidth", &size.x.to_string());
            source = option_text::set(&source, "mapHeight", &size.y.to_string());
        }
        source
    }

    fn with_grid(&self, grid: &Text) -> String {
        let (text, span) = (grid.place.source().text(), grid.place.span());
        let line_end = line_end(text);
        let all_rows = || self.symbols.to_string().replace('\n', line_end);
        let edit = if !option_text::is_multiline(grid) {
            option_text::spread(grid, DELIMITER, &all_rows())
        } else if self.symbols.size() == self.read.symbols.size() {
            (span, self.changed_rows(grid, line_end))
        } else if grid.is_closed {
            (span, all_rows())
        } else {
            // What follows the rows of a grid that never closes may be a signature.
            let height = self.read.symbols.size().y as usize;
            let end = grid
                .place
                .lines()
                .nth(height)
                .map_or(span.end, |(at, _)| at);
            (span.start..end, all_rows())
        };
        let mut before = text[..edit.0.start].to_owned();
        if !grid.is_closed {
            finish_line(&mut before, line_end);
        }
        before + &edit.1 + &text[edit.0.end..]
    }

    /// A short row grows only as far as it must, and a long one keeps what lies beyond the map.
    fn changed_rows(&self, grid: &Text, line_end: &str) -> String {
        let start = grid.place.span().start;
        let mut lines = grid.place.lines().fuse();
        let (mut edits, mut missing, mut added) = (Vec::new(), Vec::new(), 0);
        for (new, old) in self.symbols.rows().zip(self.read.symbols.rows()).rev() {
            let last_change = new.iter().zip(old).rposition(|(new, old)| new != old);
            match (lines.next(), last_change) {
                (Some((at, line)), Some(last)) => {
                    let replaced: usize = line.chars().take(last + 1).map(char::len_utf8).sum();
                    edits.push((
                        at - start..at - start + replaced,
                        new[..=last].iter().collect(),
                    ));
                }
                (Some(_), None) => {}
                (None, change) => {
                    missing.push(new);
                    added = change.map_or(added, |_| missing.len());
                }
            }
        }
        let mut rows = splice(grid.place.text(), edits);
        for &row in &missing[..added] {
            finish_line(&mut rows, line_end);
            rows.extend(row);
            rows += line_end;
        }
        rows
    }
}

impl AsRead {
    fn new(source: Source) -> Result<Self, Diagnostic> {
        let loaded = map::load(&source, &Layers::default());
        if loaded.rules.is_polygon_map {
            let error = Diagnostic::error("polygon-map", "the editor takes only block maps")
                .with_help("to change a polygon map, turn it into a drawing with `xp-map convert`");
            return Err(error.at(source.place(0..0)));
        }
        let resolved = option_text::resolve(&source);
        let Some(grid) = resolved.text(MAP_DATA).filter(|_| loaded.map.is_some()) else {
            let error = loaded.diagnostics.into_iter().find(Diagnostic::is_error);
            return Err(error.unwrap_or_else(|| Diagnostic::error("no-grid", "this is not a map")));
        };
        let size = IVec2::new(loaded.rules.map_width, loaded.rules.map_height);
        let given = |spec: &Spec| {
            Some((
                spec.name(),
                resolved.written(spec.name())?.as_str().trim().to_owned(),
            ))
        };
        let count = |blank| grid.as_str().bytes().filter(|&byte| byte == blank).count();
        // What follows the rows of a grid that never closes may be a signature.
        let most = if grid.is_closed { MAX_SIDE } else { size.y };
        let rows = grid.place.lines().map(|(_, row)| row).take(most as usize);
        let width = |row: &str| row.trim_end().chars().take(MAX_SIDE as usize).count() as i32;
        let ends = (1..)
            .zip(rows.clone())
            .map(|(y, row)| IVec2::new(width(row), y));
        Ok(Self {
            uncut_size: ends.fold(size, IVec2::max),
            rows: grid.place.clone(),
            symbols: SymbolGrid::from_lines(size, rows),
            options: options::all().iter().filter_map(given).collect(),
            blank: if count(b'.') > count(b' ') { '.' } else { ' ' },
            source,
        })
    }
}

impl Document for MapDocument {
    fn read(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let original = Original::read(name, bytes)?;
        let read = AsRead::new(match OldMap::parse(&original.source) {
            Some(old) => Source::new(name, old.convert()?),
            None => original.source.clone(),
        })?;
        Ok(Self {
            symbols: read.symbols.clone(),
            changes: BTreeMap::new(),
            original,
            read: Arc::new(read),
        })
    }

    fn to_bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        if self.changes.is_empty() && self.symbols == self.read.symbols {
            return self.original.write(self.original.source.text());
        }
        let source = self.source();
        let bytes = self.original.write(source.text())?;
        let again = Self::read(source.name(), &bytes)?;
        let words = |value: &str| value.split_whitespace().collect::<String>();
        let is_lost = |name: &&&str| {
            let spec = options::find(name);
            spec.is_some_and(|spec| again.option(spec).map(words) != self.option(spec).map(words))
        };
        let lost = if again.symbols == self.symbols {
            self.changes.keys().find(is_lost)
        } else {
            Some(&MAP_DATA)
        };
        match lost {
            None => Ok(bytes),
            Some(name) => {
                let message =
                    format!("{name} would not read back as it is now, so nothing is saved");
                let help = r"no line of it may spell the word after its `\multiline:`";
                Err(Diagnostic::error("unwritable-value", message).with_help(help))
            }
        }
    }

    fn encoding(&self) -> &'static str {
        self.original.encoding.name()
    }

    fn lacking_character(&self) -> Option<char> {
        self.original
            .encoding
            .lacking_character(self.source().text())
    }

    fn use_utf8(&mut self) {
        self.original.encoding = Encoding::UTF_8;
    }

    fn set_gzip(&mut self, gzip: bool) {
        self.original.gzip = gzip;
    }
}

impl PartialEq for MapDocument {
    fn eq(&self, other: &Self) -> bool {
        self.changes == other.changes
            && self.symbols == other.symbols
            && self.original == other.original
    }
}
