//! Changing one option in the text of a map.

use std::ops::Range;

use super::original::{end_of_line, finish_line, line_end, splice, start_of_line, whole_lines};
use crate::Source;
use crate::options::{Layers, MAP_DATA, Resolved, Setter, Text};

/// How often one option is looked for again after a line that set it has gone.
const MAX_REPEATS: usize = 100;

pub(super) fn resolve(source: &Source) -> Resolved {
    Layers::default().resolve(|resolver| resolver.read_file(source, Setter::Map))
}

/// Rewrites the value that counts. A new option goes just before the grid.
pub(super) fn set(source: &Source, name: &str, value: &str) -> Source {
    let (text, options) = (source.text(), resolve(source));
    let line_end = line_end(text);
    let needs_lines = value.is_empty() || value.contains(['#', '\\', '\n', '\r']);
    let lines = || {
        let mut lines: String = value.lines().flat_map(|line| [line, line_end]).collect();
        finish_line(&mut lines, line_end);
        lines
    };
    let edit = match options.written(name) {
        Some(old) if is_multiline(old) => (old.place.span(), lines()),
        Some(old) if needs_lines => spread(old, "EndOfText", &lines()),
        Some(old) => {
            let span = old.place.span();
            let gap = if span.is_empty() { " " } else { "" };
            (span, format!("{gap}{value}"))
        }
        None => {
            let at = options
                .text(MAP_DATA)
                .map_or(0, |grid| statement(grid).start);
            let value = if needs_lines {
                multiline("EndOfText", "", &lines(), line_end)
            } else {
                value.to_owned()
            };
            (at..at, format!("{name}: {value}{line_end}"))
        }
    };
    Source::new(source.name(), splice(text, vec![edit]))
}

/// Takes out every line that sets the option, but for a comment at its end.
pub(super) fn unset(source: &Source, name: &str) -> Source {
    let mut source = source.clone();
    for _ in 0..MAX_REPEATS {
        let Some(old) = resolve(&source).written(name).cloned() else {
            break;
        };
        let (text, mut span) = (source.text(), statement(&old));
        let end = old.place.span().end;
        if let Some(comment) = text[end..span.end]
            .find('#')
            .filter(|_| !is_multiline(&old))
        {
            span.end = end + comment;
        }
        source = Source::new(source.name(), splice(text, vec![(span, String::new())]));
    }
    source
}

/// Any other value has its name before it on its line.
pub(super) fn is_multiline(value: &Text) -> bool {
    let before = &value.place.source().text()[..value.place.span().start];
    !value.is_closed || before.ends_with(['\n', '\r'])
}

/// The edit that replaces a plain value by `lines`, each of which has its end.
pub(super) fn spread(old: &Text, delimiter: &str, lines: &str) -> (Range<usize>, String) {
    let (text, span) = (old.place.source().text(), old.place.span());
    let end = end_of_line(text, span.end);
    // A NUL byte ends the file, so it must stay behind the value.
    let end = text[span.end..end]
        .find('\0')
        .map_or(end, |at| span.end + at);
    (
        span.start..end,
        multiline(delimiter, &text[span.end..end], lines, line_end(text)),
    )
}

fn multiline(delimiter: &str, comment: &str, lines: &str, line_end: &str) -> String {
    let mut delimiter = delimiter.to_owned();
    while lines.contains(&delimiter) {
        delimiter.push('_');
    }
    format!("\\multiline: {delimiter}{comment}{line_end}{lines}{delimiter}")
}

/// All the lines that set the value.
fn statement(value: &Text) -> Range<usize> {
    let (text, mut span) = (value.place.source().text(), value.place.span());
    if is_multiline(value) {
        span.start = start_of_line(
            text,
            text[..span.start].trim_end_matches(['\n', '\r']).len(),
        );
    }
    whole_lines(text, span)
}
