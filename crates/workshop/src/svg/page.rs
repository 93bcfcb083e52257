//! From the page, where y is down, to the map's clicks.

use std::cell::Cell;

use glam::{DVec2, IVec2};
use kurbo::{Affine, PathEl, Point};
use usvg::tiny_skia_path::{self, PathSegment};
use xpilot_formats::Diagnostic;
use xpilot_formats::map::{CLICKS_IN_A_PIXEL, MAX_VERTICES};

use super::limits::too_many_vertices;
use super::paint::Paint;
use super::shapes::Shape;
use crate::polygons::areas::{Bounds, Contour};
use crate::polygons::{LONGEST_SIDE, SHORTEST_SIDE};

const PIXEL: f64 = CLICKS_IN_A_PIXEL as f64;
/// How far an edge may stray from its curve. Clients are sent whole pixels.
const TOLERANCE: f64 = 0.4 * PIXEL;
/// In pixels from the page's corner.
const FARTHEST: f64 = 200_000.0;

/// A shape on the map.
pub(super) struct Figure<'a> {
    pub(super) shape: &'a Shape<'a>,
    /// None is empty, and there is at least one.
    pub(super) contours: Vec<Contour>,
    pub(super) bounds: Bounds,
    pub(super) paint: Paint,
}

pub(super) struct Page {
    /// The whole map, which is larger than a page that is too small.
    pub(super) map: Bounds,
    pub(super) drawn: Bounds,
    to_clicks: Affine,
    vertices: usize,
}

impl Page {
    /// With a warning if it had to be enlarged.
    pub(super) fn new(
        size: usvg::Size,
        scale: f64,
    ) -> Result<(Self, Option<Diagnostic>), Diagnostic> {
        let exact = DVec2::new(size.width().into(), size.height().into()) * scale;
        let drawn = exact.round().as_ivec2();
        let sides = format!(
            "the page is {} x {} pixels, and a map's sides are from {SHORTEST_SIDE} to {LONGEST_SIDE}",
            drawn.x, drawn.y
        );
        let help = "set the page's size under File > Document Properties, or put a line such as `scale: 3` \
                    or `scale: 0.5` in a text that is labelled `options`";
        if drawn.max_element() > LONGEST_SIDE || drawn.min_element() < 1 {
            return Err(Diagnostic::error("bad-size", sides).with_help(help));
        }
        let size = drawn.max(IVec2::splat(SHORTEST_SIDE));
        let margin = (size - drawn) / 2 * CLICKS_IN_A_PIXEL;
        let drawn = Bounds::new(margin, margin + drawn * CLICKS_IN_A_PIXEL);
        // To whole pixels, so that a shape which ends at the page's edge leaves no gap there.
        let scale = (drawn.max - drawn.min).as_dvec2() / exact * scale;
        let page = Self {
            map: Bounds::new(IVec2::ZERO, size * CLICKS_IN_A_PIXEL),
            drawn,
            to_clicks: Affine::new([
                scale.x,
                0.0,
                0.0,
                -scale.y,
                drawn.min.x.into(),
                drawn.max.y.into(),
            ]),
            vertices: 0,
        };
        let warning =
            Diagnostic::warning("page-too-small", sides + ", so it gets a margin").with_help(help);
        let is_enlarged = page.map != page.drawn;
        Ok((page, is_enlarged.then_some(warning)))
    }

    /// Flattens a shape's curves. `None` if there is nothing to it.
    pub(super) fn place<'a>(
        &mut self,
        shape: &'a Shape<'a>,
    ) -> Result<Option<Figure<'a>>, Diagnostic> {
        let transform = self.to_clicks * shape.transform;
        let point = |at: tiny_skia_path::Point| transform * Point::new(at.x.into(), at.y.into());
        let is_near = |at: Point| at.x.abs() < FARTHEST * PIXEL && at.y.abs() < FARTHEST * PIXEL;
        if !shape
            .path
            .data()
            .points()
            .iter()
            .all(|&at| is_near(point(at)))
        {
            let fault = format!("reaches more than {FARTHEST} pixels from the page");
            return Err(shape.origin.error("bad-shape", &fault));
        }
        let elements = shape.path.data().segments().map(|segment| match segment {
            PathSegment::MoveTo(to) => PathEl::MoveTo(point(to)),
            PathSegment::LineTo(to) => PathEl::LineTo(point(to)),
            PathSegment::QuadTo(a, to) => PathEl::QuadTo(point(a), point(to)),
            PathSegment::CubicTo(a, b, to) => PathEl::CurveTo(point(a), point(b), point(to)),
            PathSegment::Close => PathEl::ClosePath,
        });
        let (mut contours, count) = (Vec::<Contour>::new(), Cell::new(self.vertices));
        let elements = elements.take_while(|_| count.get() <= MAX_VERTICES);
        kurbo::flatten(elements, TOLERANCE, |element| {
            let (PathEl::MoveTo(to) | PathEl::LineTo(to)) = element else {
                return;
            };
            let to = DVec2::new(to.x, to.y).round().as_ivec2();
            match contours.last_mut() {
                Some(contour) if matches!(element, PathEl::LineTo(_)) => contour.push(to),
                _ => contours.push(vec![to]),
            }
            count.update(|count| count + 1);
        });
        self.vertices = count.get();
        if self.vertices > MAX_VERTICES {
            return Err(too_many_vertices(&shape.origin.name).at(shape.origin.place.clone()));
        }
        for contour in &mut contours {
            contour.dedup();
            let first = contour[0];
            contour.pop_if(|last| *last == first);
        }
        contours.retain(|contour| !contour.is_empty());
        let scale = transform.determinant().abs().sqrt() / PIXEL;
        Ok((!contours.is_empty()).then(|| Figure {
            shape,
            bounds: Bounds::of(contours.iter().flatten()),
            contours,
            paint: Paint::of_path(shape.path, shape.opacity, scale),
        }))
    }
}
