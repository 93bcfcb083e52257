//! From a file's text to a tree of elements, within limits.

use roxmltree::Document;

use super::element::Element;
use crate::{Diagnostic, Source};

/// Real maps nest five deep.
const MAX_DEPTH: usize = 32;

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
    let document = crate::xml::parse(source, text, &ROOT[1..])?;
    let xml = Xml {
        document,
        source,
        start,
    };
    check_tree(xml.root())?;
    Ok(xml)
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
