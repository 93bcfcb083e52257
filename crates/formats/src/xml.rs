//! Reading XML within limits, and writing it. Polygon maps and drawings are both XML.

use std::fmt::{self, Display, Write};

use roxmltree::{Document, Error, ParsingOptions};

use crate::{Diagnostic, Source};

/// Of one element, and of the namespaces in a file. The parser compares each with all the others.
const MAX_ATTRIBUTES: usize = 64;
/// Elements, comments and the stretches of text between them.
const MAX_NODES: u32 = 2_000_000;

/// `text` is a slice of the source's text, and `root` the name that its outermost element should have.
///
/// # Errors
/// It is not well-formed, declares entities or is past a limit.
pub fn parse<'a>(source: &Source, text: &'a str, root: &str) -> Result<Document<'a>, Diagnostic> {
    check_markup(source, text)?;
    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: MAX_NODES,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(text, options)
        .map_err(|error| malformed(source, text, root, &error))
}

/// Refuses what would cost the parser far more than the size of the file.
fn check_markup(source: &Source, text: &str) -> Result<(), Diagnostic> {
    let refuse = |code, message: String, part| {
        Err(Diagnostic::error(code, message).at(source.place_of(part)))
    };
    if let Some(entity) = text.matches("<!ENTITY").next() {
        let message = "a map may not declare entities, since they can expand without bounds";
        return refuse("xml-entity", message.into(), entity);
    }
    if let Some(surplus) = text.matches("xmlns").nth(MAX_ATTRIBUTES) {
        let message = format!("the file has more than {MAX_ATTRIBUTES} namespaces");
        return refuse("too-large", message, surplus);
    }
    // No value can hold a `<`, so the attributes of an element lie between two of them.
    for tag in text.split('<').filter(|tag| tag.len() > MAX_ATTRIBUTES) {
        let mut values =
            (tag.split('=').skip(1)).filter(|it| it.trim_start().starts_with(['"', '\'']));
        if let Some(surplus) = values.nth(MAX_ATTRIBUTES) {
            let message = format!("an element has more than {MAX_ATTRIBUTES} attributes");
            return refuse("too-large", message, &surplus[..0]);
        }
    }
    Ok(())
}

fn malformed(source: &Source, text: &str, root: &str, error: &Error) -> Diagnostic {
    let position = error.pos();
    let line = text.split('\n').nth(position.row as usize - 1);
    let at = line.map(|line| {
        let column = line.char_indices().nth(position.col as usize - 1);
        &line[column.map_or(line.len(), |(at, _)| at)..]
    });
    let end = &text[text.len()..];
    // The parser's words end in a position, which it counts from where the XML begins.
    let cause = error.to_string().replace(&format!(" at {position}"), "");
    let (cause, at) = match error {
        Error::NodesLimitReached => {
            let message = format!("{}: the file has too many elements", source.name());
            return Diagnostic::error("too-large", message);
        }
        Error::UnclosedRootNode | Error::UnexpectedEndOfStream | Error::NoRootNode => {
            (format!("the file ends before `</{root}>`"), end)
        }
        Error::MalformedEntityReference(_) | Error::UnknownEntityReference(..) => (
            "an `&` that stands for itself must be written `&amp;`".into(),
            at.unwrap_or(end),
        ),
        _ => (cause.chars().take(200).collect(), at.unwrap_or(end)),
    };
    let cause: String = cause;
    let place = source.place_of(&at[..at.ceil_char_boundary(1)]);
    Diagnostic::error("bad-xml", format!("this is not well-formed XML: {cause}")).at(place)
}

/// A text as the value of an attribute, or between tags.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\t' | '\n' | '\r' => write!(f, "&#{};", u32::from(c)),
            // XML has no way to write these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => f.write_char(' '),
            c => f.write_char(c),
        })
    }
}
