//! The polygons in sight, each in the style that it has now.

use glam::Vec2;
use xpilot_formats::map::{Polygons, Role};
use xpilot_pilot::View;

use super::{Light, Rim};
use crate::art::Catalogue;
use crate::art::polygons::{Look, Piece, PolygonArt};
use crate::pen::Pen;
use crate::rect::Rect;
use crate::{Colour, ShapeId};

/// One for each look that a piece has had, unless that shows nothing.
type Shapes = Vec<(Look, Option<(ShapeId, Rim)>)>;

pub(super) struct PolygonPieces {
    art: PolygonArt,
    /// Those of every chunk that has been seen.
    pieces: Vec<(Piece, Shapes)>,
}

impl PolygonPieces {
    pub(super) fn new(map: &Polygons) -> Self {
        Self {
            art: PolygonArt::new(map),
            pieces: Vec::new(),
        }
    }

    /// Gives the numbers of the pieces in a chunk.
    pub(super) fn cut(&mut self, map: &Polygons, chunk: Rect) -> std::ops::Range<usize> {
        let first = self.pieces.len();
        let pieces = self.art.pieces(map, chunk).into_iter();
        self.pieces.extend(pieces.map(|it| (it, Vec::new())));
        first..self.pieces.len()
    }

    /// Each piece comes with the place of its chunk's corner.
    pub(super) fn draw(
        &mut self,
        map: &Polygons,
        view: &View,
        in_sight: &[(usize, Vec2)],
        lights: &[Light],
        pen: &mut Pen,
    ) {
        // Chunks overlap a little, so all of one polygon must be drawn before any of the next.
        let mut in_sight = Vec::from_iter(
            in_sight
                .iter()
                .map(|&(piece, at)| (self.pieces[piece].0.polygon, piece, at)),
        );
        in_sight.sort_by_key(|it| it.0);
        for pieces in in_sight.chunk_by(|one, other| one.0 == other.0) {
            let look = look(map, pieces[0].0, view);
            for &(_, piece, at) in pieces {
                if let Some(&(shape, _)) = self.drawing(map, piece, look, pen.catalogue) {
                    pen.place(shape, at, Colour::WHITE);
                }
            }
            // What covers a polygon covers its light too.
            for &(_, piece, at) in pieces {
                if let Some((_, rim)) = self.drawing(map, piece, look, pen.catalogue) {
                    rim.draw(at, lights, pen);
                }
            }
        }
    }

    fn drawing(
        &mut self,
        map: &Polygons,
        piece: usize,
        look: Look,
        catalogue: &mut Catalogue,
    ) -> Option<&(ShapeId, Rim)> {
        let (piece, shapes) = &mut self.pieces[piece];
        if !shapes.iter().any(|it| it.0 == look) {
            let mut edges = Vec::new();
            let keep = |edge| edges.extend(catalogue.glows.then_some(edge));
            let sketch = self.art.sketch_with_rim(map, *piece, look, keep);
            let drawing = (!sketch.is_blank())
                .then(|| (catalogue.define(sketch), Rim::new(&edges, catalogue)));
            shapes.push((look, drawing));
        }
        shapes.iter().find(|it| it.0 == look)?.1.as_ref()
    }
}

fn look(map: &Polygons, index: usize, view: &View) -> Look {
    let polygon = &map.polygons[index];
    let found = (view.restyled).binary_search_by_key(&index, |it| it.polygon.into());
    let restyled = found.ok().map(|n| view.restyled[n].style);
    let is_new =
        |&style: &u8| style != polygon.style && usize::from(style) < map.styles.fills.len();
    let is_destroyed = match polygon.role {
        Role::Cannon(n) => view.cannons.iter().any(|it| it.index == n && !it.standing),
        Role::Target(n) => view.targets.iter().any(|it| it.index == n && !it.standing),
        _ => false,
    };
    match restyled.filter(is_new) {
        Some(style) => Look::Styled(style),
        None if is_destroyed => Look::Gone,
        None => Look::Styled(polygon.style),
    }
}
