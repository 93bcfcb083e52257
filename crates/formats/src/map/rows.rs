//! From the text of `mapData` to a rectangle of symbols.

use glam::IVec2;

use super::symbol::{BASE_TURNER, LATER_SYMBOLS};
use super::{Block, Grid, MAX_SIDE, Written};
use crate::findings::{Findings, counted, listing, quoted};
use crate::options::{self, Resolved, Text};
use crate::{Diagnostic, Place, Source};

const FIT_HEIGHT: &str = "make the number of rows and the height agree";

/// The rows of a map as its file has them, top first.
pub(super) struct Rows<'a> {
    source: &'a Source,
    start: Place,
    /// Those within the map's height.
    rows: Vec<&'a str>,
    /// Without the extra border.
    size: IVec2,
    border: i32,
    pub(super) written: Written,
}

/// The blocks as they are drawn, before the rules have their say.
pub(super) struct Drawing {
    pub(super) grid: Grid,
    /// Where the `$` are, by [`Grid::index_of`].
    pub(super) base_turners: Vec<bool>,
}

impl<'a> Rows<'a> {
    /// Settles the map's size, also in `options`, and reports rows that do not fit it.
    pub(super) fn new(data: &'a Text, options: &mut Resolved) -> Option<Self> {
        let lines = data.place.lines().map(|(_, line)| line);
        let (mut longest, mut count, mut filled) = (0, 0, 0);
        for line in lines.clone() {
            count += 1;
            longest = longest.max(line.chars().count());
            if !is_blank(line) {
                filled = count;
            }
        }
        let count = if data.is_closed { count } else { filled };
        let start = data.place.span().start;
        let start = data.place.source().place(start..start);
        let width = side("mapWidth", longest, &start, options);
        let height = side("mapHeight", count, &start, options);
        let size = IVec2::new(width?, height?);
        (options.rules.map_width, options.rules.map_height) = size.into();

        let (source, border) = (data.place.source(), options.rules.extra_border.into());
        let rows: Vec<_> = lines.clone().take(size.y as usize).collect();
        let written = Written {
            source: source.clone(),
            rows: rows.iter().map(|row| source.place_of(row).span()).collect(),
            size,
            border,
            base_turners: Vec::new(),
        };
        let rows = Self {
            source,
            start,
            rows,
            size,
            border,
            written,
        };
        rows.report_shifted(&mut options.findings);
        rows.report_ragged(&mut options.findings);
        if options.text("mapWidth").is_none() {
            rows.report_blank_edge(&mut options.findings);
        }
        if rows.rows.len() < size.y as usize {
            let (rows, height) = (counted(rows.rows.len(), "row"), size.y);
            let message =
                format!("mapHeight is {height}, but the grid has {rows}; the rest is empty");
            let warning = Diagnostic::warning("missing-rows", message).with_help(FIT_HEIGHT);
            options
                .findings
                .push(warning.at(options.place("mapHeight")));
        } else if data.is_closed
            && let Some(first) = lines.skip(size.y as usize).find(|line| !is_blank(line))
        {
            let (surplus, height) = (counted(filled - size.y as usize, "row"), size.y);
            let message = format!("mapHeight is {height}, which cuts off {surplus}");
            let warning = Diagnostic::warning("surplus-rows", message).with_help(FIT_HEIGHT);
            options
                .findings
                .push(warning.at(rows.source.place_of(first)));
        }
        Some(rows)
    }

    /// Editors add and trim blanks at the end of a line unasked, so a width should not rest on them.
    fn report_blank_edge(&self, findings: &mut Findings) {
        let width = self.size.x as usize;
        let mut widest = (self.rows.iter()).filter(|row| row.chars().count() == width);
        let Some(row) = widest.clone().next() else {
            return;
        };
        if widest.all(|row| row.ends_with([' ', '\t'])) {
            let message = format!("blanks at the end of a row make the map {width} blocks wide");
            let warning = Diagnostic::warning("blank-edge", message)
                .with_help("set mapWidth, or write `.` for empty blocks at the right edge");
            findings.push(warning.at(self.source.place_of(&row[row.trim_end().len()..])));
        }
    }

    fn report_ragged(&self, findings: &mut Findings) {
        let width = self.size.x as usize;
        let (mut short, mut long, mut tabs) = (Vec::new(), Vec::new(), Vec::new());
        for &row in &self.rows {
            let end = row
                .char_indices()
                .nth(width)
                .map_or(row.len(), |(at, _)| at);
            let (kept, cut) = row.split_at(end);
            if let Some(at) = kept.find('\t') {
                tabs.push(&kept[at..=at]);
            } else if kept.chars().count() < width {
                short.push(cut);
            }
            if !is_blank(cut) {
                long.push(cut);
            }
        }
        if let Some(first) = tabs.first() {
            let rows = counted(tabs.len(), "row");
            let message = format!("a tab is one empty block, however wide it looks ({rows})");
            let warning = Diagnostic::warning("tab-in-row", message).with_help("use spaces");
            findings.push(warning.at(self.source.place_of(first)));
        }
        if let Some(first) = long.first().or(short.first()) {
            let faults: Vec<_> = [
                (long.len(), "longer row", "cut to fit"),
                (short.len(), "shorter row", "padded with empty blocks"),
            ]
            .into_iter()
            .filter(|&(count, ..)| count > 0)
            .map(|(count, rows, fate)| format!("{} {fate}", counted(count, rows)))
            .collect();
            let message = format!("the map is {width} blocks wide: {}", faults.join(", "));
            let warning = Diagnostic::warning("ragged-rows", message)
                .with_help(format!("make every row {width} characters long"));
            findings.push(warning.at(self.source.place_of(first)));
        }
    }

    /// `translate` gives today's symbol for each of the file's.
    pub(super) fn draw(&mut self, translate: fn(char) -> char, options: &mut Resolved) -> Drawing {
        let size = self.size + 2 * self.border;
        let mut grid = Grid::new(size, options.rules.edge_wrap).expect("the size is in range");
        if self.border > 0 {
            for x in 0..size.x {
                let column = &mut grid.blocks_mut()[(x * size.y) as usize..][..size.y as usize];
                if x == 0 || x == size.x - 1 {
                    column.fill(Block::Wall);
                }
                (column[0], column[column.len() - 1]) = (Block::Wall, Block::Wall);
            }
        }
        let mut base_turners = vec![false; size.element_product() as usize];
        let mut strays = Strays::default();
        let is_classic = options.rules.classic_symbols;
        let blocks = grid.blocks_mut();
        for (y, row) in (self.border..self.border + self.size.y)
            .rev()
            .zip(&self.rows)
        {
            for (x, symbol) in (self.border..self.border + self.size.x).zip(row.chars()) {
                let (symbol, index) = (translate(symbol), (x * size.y + y) as usize);
                if symbol == BASE_TURNER {
                    base_turners[index] = true;
                    self.written.base_turners.push(IVec2::new(x, y));
                }
                match Block::from_symbol(symbol) {
                    Some(block) if !(is_classic && LATER_SYMBOLS.contains(symbol)) => {
                        blocks[index] = block;
                    }
                    // These two have warnings of their own.
                    _ if matches!(symbol, '\t' | char::REPLACEMENT_CHARACTER) => {}
                    _ => strays.add(symbol, IVec2::new(x, y)),
                }
            }
        }
        strays.report(self, &mut options.findings);
        Drawing { grid, base_turners }
    }

    /// Read in another encoding, one character of UTF-8 is several blocks, and moves its row along.
    fn report_shifted(&self, findings: &mut Findings) {
        let Some(spoiled) = self.source.spoiled().and_then(|warning| warning.place) else {
            return;
        };
        // Where a character may take two bytes, even a lone bad one can swallow a block.
        let longest = usize::from(self.source.encoding().is_single_byte());
        let is_shifted = |row: &&str| {
            (row.split(|c: char| c.is_ascii())).any(|run| run.chars().count() > longest)
        };
        if self.rows.iter().any(is_shifted) {
            let message =
                "this damaged byte would shift the rows that have characters outside ASCII";
            findings.push(Diagnostic::error("shifted-rows", message).at(spoiled));
        }
    }

    pub(super) fn start(&self) -> Place {
        self.start.clone()
    }
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

/// One side of the map: as its option gives it, or else as long as the grid's.
fn side(name: &str, measured: usize, grid: &Place, options: &mut Resolved) -> Option<i32> {
    let fitting = i32::try_from(measured).ok();
    let fitting = fitting.filter(|blocks| (1..=MAX_SIDE).contains(blocks));
    let Some(text) = options.text(name) else {
        if fitting.is_none() {
            let message = format!(
                "{name} is not given and the grid makes it {measured}, \
                 but it must be from 1 to {MAX_SIDE}"
            );
            let error = Diagnostic::error("bad-size", message);
            options.findings.push(error.at(grid.clone()));
        }
        return fitting;
    };
    let read = options::find(name)?.parse_leniently(text.as_str());
    if let Some((setting, doubt)) = read
        && doubt.is_none_or(|doubt| doubt.code == "doubtful-number")
        && let options::Value::Int(blocks) = setting.value()
    {
        return Some(*blocks);
    }
    let given = quoted(text.as_str().trim());
    let message = format!("{name} must be a number from 1 to {MAX_SIDE}, not {given}");
    let error = Diagnostic::error("bad-size", message)
        .with_help(format!("by the grid it would be {measured}"))
        .at(text.place.clone());
    options.findings.push(error);
    fitting
}

/// Characters that are no symbol.
#[derive(Default)]
struct Strays {
    kinds: std::collections::BTreeSet<char>,
    count: usize,
    first: Option<IVec2>,
}

impl Strays {
    fn add(&mut self, symbol: char, cell: IVec2) {
        self.kinds.insert(symbol);
        self.count += 1;
        self.first.get_or_insert(cell);
    }

    fn report(self, rows: &Rows, findings: &mut Findings) {
        let Some(first) = self.first else { return };
        let kinds: Vec<_> = self.kinds.iter().map(|c| quoted(&c.to_string())).collect();
        let (kinds, blocks) = (listing(&kinds), counted(self.count, "block"));
        let message = format!("read as empty space, having no meaning: {kinds} ({blocks})");
        findings.push(Diagnostic::note("unknown-symbol", message).at(rows.written.place(first)));
    }
}
