//! From a place in the `.xp2` text that a drawing gives, back to the shape that it came from.

use std::collections::HashMap;

use roxmltree::{Document, Node};
use xpilot_formats::map::Thing;
use xpilot_formats::{Diagnostic, Place, Source};

use super::options::Line;

/// A shape in the drawing.
#[derive(Clone)]
pub(super) struct Origin {
    /// Such as ``path `moat` (id `path12`)``.
    pub(super) name: String,
    pub(super) place: Place,
}

/// Each `fault` goes on from the shape's name.
impl Origin {
    pub(super) fn note(&self, code: &'static str, fault: &str) -> Diagnostic {
        Diagnostic::note(code, format!("{} {fault}", self.name)).at(self.place.clone())
    }

    pub(super) fn warning(&self, code: &'static str, fault: &str) -> Diagnostic {
        Diagnostic::warning(code, format!("{} {fault}", self.name)).at(self.place.clone())
    }

    pub(super) fn error(&self, code: &'static str, fault: &str) -> Diagnostic {
        Diagnostic::error(code, format!("{} {fault}", self.name)).at(self.place.clone())
    }
}

pub(super) struct Origins {
    root: Origin,
    polygons: Vec<Origin>,
    /// By position.
    things: HashMap<[i32; 2], Origin>,
    options: HashMap<String, Place>,
}

impl Origins {
    pub(super) fn new<'a>(
        root: Origin,
        polygons: Vec<Origin>,
        things: impl Iterator<Item = (&'a Thing, Origin)>,
        options: &[Line],
    ) -> Self {
        Self {
            root,
            polygons,
            things: (things.map(|(thing, origin)| (thing.position.to_array(), origin))).collect(),
            options: (options
                .iter()
                .map(|line| (line.name.clone(), line.place.clone())))
            .collect(),
        }
    }

    /// Makes the diagnostics that point into `text` point into the drawing, and name the shape.
    pub(super) fn trace(&self, text: &Source, diagnostics: &mut [Diagnostic]) {
        let is_in_text =
            |it: &&mut Diagnostic| it.place.as_ref().is_some_and(|at| at.source() == text);
        let mut diagnostics = diagnostics.iter_mut().filter(is_in_text).peekable();
        let xml = diagnostics
            .peek()
            .and_then(|_| Document::parse(text.text()).ok());
        for diagnostic in diagnostics {
            let at = diagnostic
                .place
                .as_ref()
                .map_or(0, |place| place.span().start);
            let elements = xml
                .iter()
                .flat_map(Document::descendants)
                .filter(Node::is_element);
            let element = elements.rev().find(|it| it.range().contains(&at));
            let shape = element.and_then(|it| it.ancestors().find_map(|it| self.shape(it)));
            let option = element.and_then(|it| self.options.get(it.attribute("name")?));
            let place = shape
                .map(|it| &it.place)
                .or(option)
                .unwrap_or(&self.root.place);
            *diagnostic = diagnostic.clone().at(place.clone());
            if let Some(shape) = shape {
                diagnostic.message = format!(
                    "{}: {}",
                    xpilot_formats::printable(&shape.name),
                    diagnostic.message
                );
            }
        }
    }

    fn shape(&self, element: Node) -> Option<&Origin> {
        let is_polygon = |it: &Node| it.has_tag_name("Polygon");
        let number = |name| element.attribute(name)?.parse().ok();
        if !is_polygon(&element) && !element.has_tag_name("Offset") && element.has_attribute("x") {
            return self.things.get(&[number("x")?, number("y")?]);
        }
        // An element that only gives a role stands for the polygon in it.
        let polygon = Some(element).filter(is_polygon).or_else(|| {
            element.parent_element()?;
            element.children().find(is_polygon)
        })?;
        let mut polygons = element.document().descendants().filter(is_polygon);
        self.polygons.get(polygons.position(|it| it == polygon)?)
    }
}
