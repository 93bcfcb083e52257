//! What a drawing may cost. Past each limit it is refused before the work is done.

use roxmltree::Node;
use svgtypes::{Length, LengthUnit, PathParser, PathSegment, SimplifyingPathParser};
use xpilot_formats::Diagnostic;
use xpilot_formats::map::MAX_VERTICES;

use crate::polygons::areas::{Contour, edges};
use crate::polygons::crossings::{Meeting, neighbours};

/// Groups and clones inside each other.
pub(super) const MAX_DEPTH: usize = 64;
/// With each clone counted in full, as are the bytes.
pub(super) const MAX_ELEMENTS: usize = 150_000;
pub(super) const MAX_BYTES: usize = 32 << 20;
pub(super) const MAX_GRADIENTS: usize = 5000;
/// Of an attribute that is no path. Each shape may inherit it.
const MAX_ATTRIBUTE: usize = 4096;
/// Of a radius or an arc's end. The number of curves that make up an arc grows with it.
const MAX_NUMBER: f64 = 1e7;
/// In steps of about the same length: comparing two edges is one.
const MAX_WORK: usize = 400_000_000;

pub(super) fn too_much(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("drawing-too-complex", message)
}

pub(super) fn too_many_vertices(name: &str) -> Diagnostic {
    too_much(format!(
        "with {name}, the drawing has more than {MAX_VERTICES} vertices"
    ))
    .with_help("use Path > Simplify on the shapes that have the most nodes")
}

/// Refuses a style sheet that would take long to match against so many elements, at such a depth.
pub(super) fn check_style_sheet(
    text: &str,
    elements: usize,
    depth: usize,
) -> Result<(), Diagnostic> {
    let refusal = || too_much("the drawing's style sheet is too large or too involved");
    // Each selector of a list gets its own copy of the declarations.
    if text.len().saturating_mul(text.matches(',').count()) > MAX_WORK {
        return Err(refusal());
    }
    let rules = simplecss::StyleSheet::parse(text).rules;
    let work = rules.iter().map(|rule| {
        let selector = rule.selector.to_string();
        let matching = (depth as f64).powi(selector.matches(' ').count().min(99) as i32);
        let values: usize = rule.declarations.iter().map(|it| it.value.len() + 1).sum();
        matching * selector.len() as f64 + values as f64
    });
    match work.sum::<f64>() * elements as f64 > MAX_WORK as f64 {
        true => Err(refusal()),
        false => Ok(()),
    }
}

/// How many nodes an element's path has, counting no further than the limit.
///
/// # Errors
/// What is wrong with the element.
pub(super) fn count_nodes(element: Node) -> Result<usize, String> {
    let is_huge = |number: f64| number.abs() > MAX_NUMBER;
    let huge = || format!("has a number above {MAX_NUMBER}");
    for attribute in element.attributes().filter(|it| it.namespace().is_none()) {
        let (name, value) = (attribute.name(), attribute.value());
        match (name, value.parse::<Length>()) {
            ("r" | "rx" | "ry", Ok(radius)) if is_huge(radius.number) => return Err(huge()),
            ("r" | "rx" | "ry", Ok(radius)) if radius.unit == LengthUnit::Percent => {
                return Err("has a radius in percent; give it in pixels".into());
            }
            ("d" | "points" | "href", _) => {}
            _ if value.len() > MAX_ATTRIBUTE && !name.starts_with("data-") => {
                return Err(format!(
                    "has an attribute of more than {MAX_ATTRIBUTE} bytes"
                ));
            }
            _ => {}
        }
    }
    let path = element.attribute("d").unwrap_or("");
    for segment in PathParser::from(path) {
        use PathSegment::*;
        // An editor would show the path up to the fault, and the rest of the wall would be missing.
        let numbers = match segment.map_err(|fault| format!("has damaged path data: {fault}"))? {
            EllipticalArc { rx, ry, x, y, .. } => [rx, ry, x, y],
            HorizontalLineTo { x: one, .. } | VerticalLineTo { y: one, .. } => [one; 4],
            MoveTo { x, y, .. }
            | LineTo { x, y, .. }
            | CurveTo { x, y, .. }
            | SmoothCurveTo { x, y, .. }
            | Quadratic { x, y, .. }
            | SmoothQuadratic { x, y, .. } => [x, y, x, y],
            ClosePath { .. } => [0.0; 4],
        };
        if numbers.into_iter().any(is_huge) {
            return Err(huge());
        }
    }
    Ok(SimplifyingPathParser::from(path)
        .take(2 * MAX_VERTICES + 1)
        .count())
}

/// What has been spent on joining and cutting. A scribble that crosses itself at every stroke
/// would come to far more vertices than it has.
#[derive(Default)]
pub(super) struct Work(usize);

impl Work {
    /// Tells whether there was so much left.
    pub(super) fn spend(&mut self, steps: usize) -> bool {
        self.0 = self.0.saturating_add(steps);
        self.0 <= MAX_WORK
    }

    /// Tells whether there is enough left to combine these.
    pub(super) fn spend_on<'a>(&mut self, contours: impl Iterator<Item = &'a Contour>) -> bool {
        let mut edges: Vec<_> = contours.flat_map(|contour| edges(contour)).collect();
        self.spend(50 * edges.len())
            && neighbours(&mut edges).all(|meeting| match meeting {
                Meeting::None => self.spend(1),
                Meeting::Along | Meeting::Cross(_) => self.spend(1000),
            })
    }
}
