//! The help: every key, by purpose, over the whole canvas.

use glam::{Vec2, vec2};

use super::notices::wrap;
use crate::pen::Pen;
use crate::rect::Rect;
use crate::{Colour, Guide, KeyHint, Layout, Text};

type Group<'a> = (&'a str, Vec<KeyHint>);

/// In ems: the height of a row, and the border round the sheet.
const ROW: f32 = 1.4;
const BORDER: f32 = 1.5;
/// In characters, between keys and their purpose, and between columns.
const GAP: usize = 2;
/// The rows above the columns.
const HEAD: usize = 3;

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
    let rows = columns.iter().map(|it| it.rows).max().unwrap_or(1) - 1 + HEAD;
    vec2(width as f32 * Text::ADVANCE, rows as f32 * ROW) + 2.0 * BORDER
}

pub(crate) fn draw(mut pen: Pen, guide: &Guide, layout: &Layout) {
    if guide.help.is_empty() {
        return;
    }
    let canvas = Rect::new(Vec2::ZERO, layout.view.max.max(layout.panel.max));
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
