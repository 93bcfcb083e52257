//! One element of the file, whose names may be in any case.

use std::ops::{Range, RangeInclusive};

use roxmltree::{Attribute, Node};

use super::xml::Xml;
use crate::findings::{Findings, quoted};
use crate::options::{Text, read_number};
use crate::{Diagnostic, Place, Source};

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    xml: &'a Xml<'a>,
}

impl<'a> Element<'a> {
    pub(super) fn new(node: Node<'a, 'a>, xml: &'a Xml<'a>) -> Self {
        Self { node, xml }
    }

    pub(super) fn source(self) -> &'a Source {
        self.xml.source
    }

    pub(super) fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub(super) fn is(self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name)
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        self.elements(self.node.children())
    }

    /// With itself.
    pub(super) fn descendants(self) -> impl Iterator<Item = Self> {
        self.elements(self.node.descendants())
    }

    pub(super) fn is_inside(self, name: &str) -> bool {
        (self.elements(self.node.ancestors().skip(1))).any(|it| it.is(name))
    }

    pub(super) fn is_deeper_than(self, depth: usize) -> bool {
        self.elements(self.node.ancestors()).nth(depth).is_some()
    }

    fn elements(self, nodes: impl Iterator<Item = Node<'a, 'a>>) -> impl Iterator<Item = Self> {
        (nodes.filter(Node::is_element)).map(move |node| Self { node, ..self })
    }

    /// Of its opening tag, up to the end of the last attribute.
    pub(super) fn span(self) -> Range<usize> {
        let start = self.node.range().start;
        let last = self.node.attributes().next_back();
        let end = last.map_or(start + 1 + self.name().len(), |it| it.range().end);
        self.xml.start + start..self.xml.start + end
    }

    pub(super) fn place(self) -> Place {
        self.source().place(self.span())
    }

    /// Of two that differ only in case, the last counts.
    fn attribute(self, name: &str) -> Option<Attribute<'a, 'a>> {
        (self.node.attributes()).rfind(|it| it.name().eq_ignore_ascii_case(name))
    }

    pub(super) fn value(self, name: &str) -> Option<&'a str> {
        self.attribute(name).map(|it| it.value())
    }

    /// Of an attribute's value, or else of the element.
    pub(super) fn place_of(self, name: &str) -> Place {
        let Some(Range { start, end }) = self.attribute(name).map(|it| it.range_value()) else {
            return self.place();
        };
        (self.source()).place(self.xml.start + start..self.xml.start + end)
    }

    /// Those of an `Option`. A missing value is an empty one.
    pub(super) fn name_and_value(self) -> Option<(Text, Text)> {
        let text = |attribute, value: &str| Text {
            unescaped: Some(value.to_owned()),
            ..Text::new(self.place_of(attribute))
        };
        let value = text("value", self.value("value").unwrap_or_default());
        Some((text("name", self.value("name")?), value))
    }

    /// An attribute's number, held to a range. `None` if it is missing or unreadable.
    pub(super) fn number<T: Into<f64>>(
        self,
        name: &str,
        range: RangeInclusive<T>,
        findings: &mut Findings,
    ) -> Option<f64> {
        let text = self.value(name)?;
        let (least, most) = range.into_inner();
        let (least, most) = (least.into(), most.into());
        // Nearly every number in a file is a plain whole one.
        let read =
            (text.parse::<i32>().ok().map(|it| (it.into(), true))).or_else(|| read_number(text));
        let held = read.map(|(number, _)| number.clamp(least, most));
        let code = match read {
            Some((number, _)) if Some(number) != held => "out-of-range",
            Some((_, true)) => return held,
            Some((_, false)) => "doubtful-number",
            None => "bad-value",
        };
        findings.push_with(code, || {
            let wanted = match code {
                "out-of-range" => format!("must be from {least} to {most}"),
                _ => "takes a number".into(),
            };
            let outcome = held.map_or("it is ignored".into(), |it| format!("using {it}"));
            let message = format!("{name} {wanted}, not {}; {outcome}", quoted(text));
            Diagnostic::warning(code, message).at(self.place_of(name))
        });
        held
    }

    /// Without its fraction.
    pub(super) fn whole(self, name: &str, findings: &mut Findings) -> Option<i32> {
        (self.number(name, i32::MIN..=i32::MAX, findings)).map(|number| number as i32)
    }
}
