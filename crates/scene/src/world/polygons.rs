//! The polygons in sight, each in the style that it has now.

use glam::Vec2;
use xpilot_formats::map::{Polygons, Role};
use xpilot_pilot::View;

use crate::art::Catalogue;
use crate::art::polygons::{Look, Piece, PolygonArt};
use crate::pen::Pen;
use crate::rect::Rect;
use crate::{Colour, ShapeId};

/// One for each look that a piece has had, unless that shows nothing.
type Shapes = Vec<(Look, Option<ShapeId>)>;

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
        mut in_sight: Vec<(usize, Vec2)>,
        pen: &mut Pen,
    ) {
        // Chunks overlap a little, so all of one polygon must be drawn before any of the next.
        in_sight.sort_by_key(|&(piece, _)| self.pieces[piece].0.polygon);
        for (piece, at) in in_sight {
            let look = look(map, self.pieces[piece].0.polygon, view);
            if let Some(shape) = self.shape(map, piece, look, pen.catalogue) {
                pen.place(shape, at, Colour::WHITE);
            }
        }
    }

    fn shape(
        &mut self,
        map: &Polygons,
        piece: usize,
        look: Look,
        catalogue: &mut Catalogue,
    ) -> Option<ShapeId> {
        let (piece, shapes) = &mut self.pieces[piece];
        if let Some(&(_, shape)) = shapes.iter().find(|it| it.0 == look) {
            return shape;
        }
        let sketch = self.art.sketch(map, *piece, look);
        let shape = (!sketch.is_blank()).then(|| catalogue.define(sketch));
        shapes.push((look, shape));
        shape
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
