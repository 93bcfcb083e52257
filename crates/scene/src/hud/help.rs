//! The help: every key by purpose, as one sheet over the game or page by page beside it.

use glam::{Vec2, vec2};

use super::notices::wrap;
use super::{MARGIN, legend};
use crate::pen::Pen;
use crate::rect::Rect;
use crate::{Colour, Guide, HelpRow, KeyHint, Layout, Text};

type Group<'a> = (&'a str, Vec<KeyHint>);

/// In ems: the height of a row, and the border round the sheet.
const ROW: f32 = 1.4;
const BORDER: f32 = 1.5;
/// In characters, between keys and their purpose, and between columns.
const GAP: usize = 2;
/// The rows above the columns.
const HEAD: usize = 3;
/// The rows below them.
const FOOT: usize = 2;
/// In the HUD's units: the height of a page's rows, and the size of their letters.
const PAGE_ROW: f32 = 16.0;
const PAGE_LETTERS: f32 = 12.0;

/// Whole groups, one under another.
#[derive(Default)]
struct Column<'a> {
    groups: Vec<&'a Group<'a>>,
    rows: usize,
    /// In characters.
    keys: usize,
    purposes: usize,
}

impl Column<'_> {
    fn width(&self) -> usize {
        self.keys + self.purposes + 2 * GAP
    }
}

fn columns<'a>(groups: &'a [Group<'a>], most_rows: usize) -> Vec<Column<'a>> {
    let mut columns = vec![Column::default()];
    for group in groups {
        let rows = group.1.len() + 2;
        let has_room = |it: &&mut Column| it.rows == 0 || it.rows + rows <= most_rows + 1;
        let column = match columns.iter_mut().find(has_room) {
            Some(column) => column,
            None => columns.push_mut(Column::default()),
        };
        column.groups.push(group);
        column.rows += rows;
        for hint in &group.1 {
            column.keys = column.keys.max(hint.keys.chars().count());
            column.purposes = column.purposes.max(hint.does.len());
        }
    }
    columns
}

/// In ems.
fn extent(columns: &[Column]) -> Vec2 {
    let width = columns.iter().map(Column::width).sum::<usize>() - GAP;
    let rows = columns.iter().map(|it| it.rows).max().unwrap_or(1) - 1 + HEAD + FOOT;
    vec2(width as f32 * Text::ADVANCE, rows as f32 * ROW) + 2.0 * BORDER
}

impl Layout {
    /// How many rows a page of the help has room for.
    pub fn help_rows(&self) -> usize {
        let rows = (page(self).size().y - MARGIN) / PAGE_ROW;
        (rows as usize).saturating_sub(FOOT).max(2)
    }
}

/// The panel, without the radar's square.
fn page(layout: &Layout) -> Rect {
    let mut page = layout.panel;
    let radar = page.size().min_element();
    if layout.is_upright() {
        page.min.x += radar;
    } else {
        page.max.y -= radar;
    }
    // It needs room for a heading, a key and its footer.
    let free = layout.free_part(page);
    match free.size().y < MARGIN + 4.0 * PAGE_ROW {
        true => page,
        false => free,
    }
}

pub(crate) fn draw(pen: Pen, guide: &Guide, layout: &Layout) {
    let canvas = layout.canvas();
    if let Some((title, entries)) = guide.legend {
        legend::draw(pen, title, entries, guide.help_footer, canvas);
    } else if !guide.help.is_empty() {
        draw_sheet(pen, guide, canvas);
    } else if !guide.help_page.is_empty() {
        draw_page(pen, guide, layout);
    }
}

fn draw_page(mut pen: Pen, guide: &Guide, layout: &Layout) {
    let page = page(layout);
    pen.cover(page, Colour::PANEL);
    pen.border(page, Colour::BLUE.faded(0.6));
    let room = page.grown(vec2(-MARGIN, -(MARGIN + PAGE_ROW) / 2.0));
    let length = |row: &HelpRow| match row {
        HelpRow::Heading(heading) => heading.len(),
        HelpRow::Key(hint) => hint.does.len() + GAP + hint.keys.chars().count(),
    };
    let footer = guide.help_footer.chars().count();
    let longest = guide.help_page.iter().map(length).fold(footer, usize::max);
    let size = PAGE_LETTERS.min(room.size().x / (longest as f32 * Text::ADVANCE));
    for (index, row) in guide.help_page.iter().enumerate() {
        let left = vec2(room.min.x, room.max.y - index as f32 * PAGE_ROW);
        match row {
            HelpRow::Heading(heading) => {
                pen.write(Text::new(
                    &heading.to_uppercase(),
                    left,
                    size,
                    Colour::AMBER,
                ));
            }
            HelpRow::Key(hint) => {
                let right = left.with_x(room.max.x);
                pen.write(Text::new(hint.does, left, size, Colour::SLATE));
                pen.write(Text::new(&hint.keys, right, size, Colour::WHITE).right_aligned());
            }
        }
    }
    pen.write(Text::new(guide.help_footer, room.min, size, Colour::GREEN));
}

fn draw_sheet(mut pen: Pen, guide: &Guide, canvas: Rect) {
    // Of all the ways to deal out the groups, the one that allows the largest letters.
    let fit = |columns: &[Column]| (canvas.size() * 0.98 / extent(columns)).min_element();
    let ways = (16..100).map(|rows| columns(guide.help, rows));
    let Some(columns) = ways.max_by(|one, other| fit(one).total_cmp(&fit(other))) else {
        return;
    };
    let size = fit(&columns).min(15.0);
    let sheet = Rect::around(canvas.centre(), extent(&columns) * size);
    pen.cover(sheet, Colour::PANEL.faded(0.96));
    pen.border(sheet, Colour::BLUE.faded(0.6));

    let corner = vec2(sheet.min.x, sheet.max.y) + vec2(BORDER, -BORDER - ROW / 2.0) * size;
    let mut write = |text: &str, column: usize, row: usize, colour| {
        let at = corner + vec2(column as f32 * Text::ADVANCE, -(row as f32) * ROW) * size;
        pen.write(Text::new(text, at, size, colour));
    };
    let width = Text::columns(sheet.size().x - 2.0 * BORDER * size, size);
    for (row, line) in (0..HEAD).zip(wrap(guide.goal.unwrap_or_default(), width)) {
        write(&line, 0, row, Colour::GREEN);
    }
    let rows = columns.iter().map(|it| it.rows).max().unwrap_or(0);
    write(guide.help_footer, 0, HEAD + rows, Colour::GREEN);
    let mut left = 0;
    for column in &columns {
        let mut row = HEAD;
        for (heading, hints) in &column.groups {
            write(&heading.to_uppercase(), left, row, Colour::AMBER);
            for hint in hints {
                row += 1;
                write(&hint.keys, left, row, Colour::WHITE);
                write(hint.does, left + column.keys + GAP, row, Colour::SLATE);
            }
            row += 2;
        }
        left += column.width();
    }
}
