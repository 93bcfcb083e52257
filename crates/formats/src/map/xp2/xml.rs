//! From a file's text to a tree of elements, within limits.

use roxmltree::{Document, Error, ParsingOptions};

use super::element::Element;
use crate::{Diagnostic, Source};

/// Real maps nest five deep.
const MAX_DEPTH: usize = 32;
/// Of one element, and of the namespaces in a file. The parser compares each with all the others.
const MAX_ATTRIBUTES: usize = 64;
/// Elements, comments and the stretches of text between them.
const MAX_NODES: u32 = 2_000_000;

const ROOT: &str = "<XPilotMap";

pub(super) struct Xml<'a> {
    document: Document<'a>,
    pub(super) source: &'a Source,
    /// Where in the source the document begins.
    pub(super) start: usize,
}

impl Xml<'_> {
    pub(super) fn root(&self) -> Element<'_> {
        Element::new(self.document.root_element(), self)
    }
}

fn starts_with(text: &str, start: &str) -> bool {
    (text.get(..start.len())).is_some_and(|it| it.eq_ignore_ascii_case(start))
}

/// Also true of what DOS editors end a file with, and of byte order marks left by joining files.
fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\0' | '\u{1a}' | '\u{feff}')
}

/// Whether the text has the root element, either in XML or first on a line below a title.
pub(in crate::map) fn is_polygon_map(source: &Source) -> bool {
    let text = source.text();
    let is_xml = text.trim_start_matches(is_padding).starts_with('<');
    text.match_indices('<').any(|(at, _)| {
        starts_with(&text[at..], ROOT)
            && (is_xml
                || text[..at]
                    .trim_end_matches([' ', '\t'])
                    .ends_with(['\n', '\r']))
    })
}

pub(super) fn parse(source: &Source) -> Result<Xml<'_>, Diagnostic> {
    // Blank lines, a title or a mail's header may stand above the first line of XML.
    let mut lines = source
        .lines()
        .map(|(_, it)| it.trim_start_matches(is_padding));
    let opens = |line: &&str| ["<?", "<!", ROOT].iter().any(|it| starts_with(line, it));
    let start = lines
        .find(opens)
        .map_or(0, |it| source.place_of(it).span().start);
    let text = source.text()[start..].trim_end_matches(is_padding);
    check_markup(source, text)?;
    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: MAX_NODES,
        ..ParsingOptions::default()
    };
    let document = Document::parse_with_options(text, options)
        .map_err(|error| malformed(source, text, &error))?;
    let xml = Xml {
        document,
        source,
        start,
    };
    check_tree(xml.root())?;
    Ok(xml)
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

fn check_tree(root: Element) -> Result<(), Diagnostic> {
    if !root.is(&ROOT[1..]) {
        let message = "the outermost element of a polygon map must be `XPilotMap`";
        return Err(Diagnostic::error("bad-xml", message).at(root.place()));
    }
    match root.descendants().find(|it| it.is_deeper_than(MAX_DEPTH)) {
        Some(deep) => {
            let message = format!("elements nest more than {MAX_DEPTH} deep");
            Err(Diagnostic::error("too-deep", message).at(deep.place()))
        }
        None => Ok(()),
    }
}

fn malformed(source: &Source, text: &str, error: &Error) -> Diagnostic {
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
            ("the file ends before `</XPilotMap>`".into(), end)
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
