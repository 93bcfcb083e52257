//! The styles that a file declares, and the ids by which it names them.

use std::collections::BTreeMap;

use super::element::Element;
use crate::Diagnostic;
use crate::findings::{Findings, quoted};
use crate::map::check::MAX_IN_8_BITS;
use crate::map::{EdgeStyle, FillStyle, Styles};

pub(super) const INTERNAL: &str = "internal";

/// The ids of one kind of style.
pub(super) struct Names<'a> {
    /// The element that declares one.
    kind: &'static str,
    indices: BTreeMap<&'a str, u8>,
    count: usize,
}

impl<'a> Names<'a> {
    fn new(kind: &'static str) -> Self {
        Self {
            kind,
            indices: BTreeMap::new(),
            count: 0,
        }
    }

    /// Of two styles with the same id, the first is the one that it names.
    fn add(&mut self, element: Element<'a>) -> Result<(), Diagnostic> {
        if self.count == MAX_IN_8_BITS {
            let message = format!("the map has more than {MAX_IN_8_BITS} of `{}`", self.kind);
            return Err(Diagnostic::error("too-many-things", message).at(element.place()));
        }
        if let Some(id) = element.value("id") {
            self.indices.entry(id).or_insert(self.count as u8);
        }
        self.count += 1;
        Ok(())
    }

    /// The style that an attribute names, if the element has that attribute.
    pub(super) fn named(
        &self,
        element: Element,
        name: &str,
        findings: &mut Findings,
    ) -> Option<u8> {
        let id = element.value(name)?;
        let index = self.indices.get(id).copied();
        if index.is_none() {
            findings.push_with("undeclared-style", || {
                let message = format!("no `{}` above has the id {}", self.kind, quoted(id));
                let error = Diagnostic::error("undeclared-style", message);
                match self.indices.keys().find(|it| it.eq_ignore_ascii_case(id)) {
                    Some(other) => error.with_help(format!("did you mean {}?", quoted(other))),
                    None => error,
                }
                .at(element.place_of(name))
            });
        }
        index
    }

    pub(super) fn required(
        &self,
        element: Element,
        name: &str,
        findings: &mut Findings,
    ) -> Option<u8> {
        if element.value(name).is_none() {
            findings.push_with("bad-style", || {
                let (whose, kind) = (quoted(element.name()), self.kind);
                let message = format!("{whose} needs `{name}`, with the id of a `{kind}`");
                Diagnostic::error("bad-style", message).at(element.place())
            });
        }
        self.named(element, name, findings)
    }
}

pub(super) struct Ids<'a> {
    pub(super) fills: Names<'a>,
    pub(super) edges: Names<'a>,
    textures: Names<'a>,
}

impl<'a> Ids<'a> {
    /// Adds the built-in edge style to empty `styles`.
    pub(super) fn new(styles: &mut Styles) -> Self {
        styles.edges.push(EdgeStyle::default());
        Self {
            fills: Names::new("Polystyle"),
            edges: Names {
                indices: [(INTERNAL, EdgeStyle::INTERNAL)].into(),
                count: 1,
                ..Names::new("Edgestyle")
            },
            textures: Names::new("Bmpstyle"),
        }
    }

    pub(super) fn add_edge(
        &mut self,
        element: Element<'a>,
        styles: &mut Styles,
        findings: &mut Findings,
    ) -> Result<(), Diagnostic> {
        styles.edges.push(EdgeStyle {
            width: element
                .number("width", -1..=i8::MAX, findings)
                .unwrap_or(0.0) as i8,
            colour: colour(element, findings),
            dash: element.number("style", 0..=2, findings).unwrap_or(0.0) as u8,
        });
        self.edges.add(element)
    }

    pub(super) fn add_fill(
        &mut self,
        element: Element<'a>,
        styles: &mut Styles,
        findings: &mut Findings,
    ) -> Result<(), Diagnostic> {
        let edge = self.edges.required(element, "defedge", findings);
        if edge == Some(EdgeStyle::INTERNAL) {
            let error = Diagnostic::error("bad-style", "`defedge` may not be `internal`")
                .with_help("name that style on the first `Offset` of the polygon");
            findings.push(error.at(element.place_of("defedge")));
        }
        styles.fills.push(FillStyle {
            colour: colour(element, findings),
            texture: self
                .textures
                .named(element, "texture", findings)
                .unwrap_or(0),
            edge: edge.unwrap_or(EdgeStyle::INTERNAL),
            flags: element
                .number("flags", 0..=u8::MAX, findings)
                .unwrap_or(0.0) as u8,
        });
        self.fills.add(element)
    }

    pub(super) fn add_texture(&mut self, element: Element<'a>) -> Result<(), Diagnostic> {
        self.textures.add(element)
    }
}

fn colour(element: Element, findings: &mut Findings) -> u32 {
    let text = element.value("color").unwrap_or("0").trim();
    let digits = text.trim_start_matches("0x").trim_start_matches("0X");
    let colour = u32::from_str_radix(digits, 16).ok();
    colour.filter(|&it| it <= 0xff_ff_ff).unwrap_or_else(|| {
        findings.push_with("bad-value", || {
            let given = quoted(text);
            let message =
                format!("color takes six hex digits, as in 4E7CFF, not {given}; using black");
            Diagnostic::warning("bad-value", message).at(element.place_of("color"))
        });
        0
    })
}
