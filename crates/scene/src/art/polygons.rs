//! A map's polygons, filled and edged in their styles, a rectangle of the map at a time.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, vec2};
use xpilot_formats::map::{EdgeStyle, FillStyle, Polygon, Polygons, Styles};

use super::RimEdge;
use super::edges::{Edges, Stroke};
use crate::places::{bounds, in_pixels};
use crate::rect::Rect;
use crate::shape::Sketch;
use crate::{Area, Colour, Fill, Texture, clip, tiles};

/// In pixels: how far a fill reaches past its rectangle, so that no seam shows beside the next one.
const OVERLAP: f32 = 2.0;
/// How far the widest edge can reach into a rectangle from outside.
const REACH: f32 = i8::MAX as f32 / 2.0 + 2.0 * OVERLAP;
/// Fills may lie this deep in a rectangle. Those further down are left as outlines.
const MOST_LAYERS: f32 = 100.0;
/// In pixels. A map with more dashed edges than this has them all drawn whole.
const MOST_DASHED: f32 = 2_000_000.0;
/// A wider edge can hide a ship, and so is as dark as a fill.
const WIDEST_BRIGHT: i8 = 6;
/// In place of a missing texture, where the style's own colour would not show.
const STAND_IN: Colour = Colour::hex(0x3a4256);

/// How to draw a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    /// In the fill style of this number.
    Styled(u8),
    /// As a faint outline: it is destroyed, and its map has no style for that.
    Gone,
    Radar,
}

/// What one polygon may have in a rectangle of the map.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub(crate) polygon: usize,
    /// What brings an outline that runs over the seam back to the rectangle.
    shift: Vec2,
    rect: Rect,
    is_buried: bool,
}

/// What is worked out once for a map.
pub(crate) struct PolygonArt {
    bounds: Vec<Rect>,
    has_dashes: bool,
    /// Those that have been needed, by their numbers, each with its average colour.
    textures: HashMap<u8, Option<(Arc<Texture>, Colour)>>,
}

impl PolygonArt {
    pub(crate) fn new(map: &Polygons) -> Self {
        let edges = map.polygons.iter().flat_map(Polygon::edges);
        let dashed = edges.filter(|&(.., style)| edge_style(&map.styles, style).dash != 0);
        let lengths = dashed.map(|(from, to, _)| in_pixels(from).distance(in_pixels(to)));
        Self {
            bounds: map.polygons.iter().map(bounds).collect(),
            has_dashes: lengths.sum::<f32>() <= MOST_DASHED,
            textures: HashMap::new(),
        }
    }

    /// In the order of drawing.
    pub(crate) fn pieces(&self, map: &Polygons, rect: Rect) -> Vec<Piece> {
        let (size, near) = (map.size.as_vec2(), rect.grown(Vec2::splat(REACH)));
        let mut room = MOST_LAYERS * rect.size().element_product();
        let mut pieces = Vec::new();
        for (polygon, bounds) in self.bounds.iter().enumerate().rev() {
            let first = ((near.min - bounds.max) / size).ceil().as_ivec2();
            let last = ((near.max - bounds.min) / size).floor().as_ivec2();
            for lap in tiles::cells(last - first + 1) {
                let shift = (first + lap).as_vec2() * size;
                let covered = bounds.moved(shift).within(rect).size().max(Vec2::ZERO);
                room -= covered.element_product();
                pieces.push(Piece {
                    polygon,
                    shift,
                    rect,
                    is_buried: room < 0.0,
                });
            }
        }
        pieces.reverse();
        pieces
    }

    /// It is measured from the lower left corner of the piece's rectangle.
    pub(crate) fn sketch(&mut self, map: &Polygons, piece: Piece, look: Look) -> Sketch {
        self.sketch_with_rim(map, piece, look, |_| ())
    }

    /// Also tells of each edge that may glow or be lit. One that cannot be seen is not among them.
    pub(crate) fn sketch_with_rim(
        &mut self,
        map: &Polygons,
        piece: Piece,
        look: Look,
        mut rim: impl FnMut(RimEdge),
    ) -> Sketch {
        let (styles, polygon) = (&map.styles, &map.polygons[piece.polygon]);
        let own = fill_style(styles, polygon.style);
        let style = match look {
            Look::Styled(number) => fill_style(styles, number),
            Look::Gone | Look::Radar => own,
        };
        let (hidden_by, filled_by) = match look {
            Look::Styled(_) => (
                FillStyle::INVISIBLE,
                FillStyle::FILLED | FillStyle::TEXTURED,
            ),
            Look::Gone => (FillStyle::INVISIBLE, 0),
            // NG's radar shows walls that cannot be seen otherwise.
            Look::Radar => (FillStyle::NOT_ON_RADAR, !FillStyle::NOT_ON_RADAR),
        };
        let mut sketch = Sketch::new();
        if style.has(hidden_by) {
            return sketch;
        }

        let shift = piece.shift - piece.rect.min;
        let rect = piece
            .rect
            .moved(-piece.rect.min)
            .grown(Vec2::splat(OVERLAP));
        let points =
            Vec::from_iter((polygon.vertices.iter()).map(|it| in_pixels(it.position) + shift));
        // Where NG would fill, a hidden edge may have any colour. So it takes the fill's if it must show.
        let (mut is_filled, mut hidden_colour) = (false, None);
        if style.has(filled_by) {
            let Rect { min, max } = self.bounds[piece.polygon];
            let top_left = vec2(min.x, max.y).floor() + shift;
            let fill = self.fill(styles, style, top_left, look != Look::Radar);
            hidden_colour = Some(fill.colour);
            if !piece.is_buried
                && let Some(area) = Area::within(&clip::outline(points.clone(), rect), fill)
            {
                (sketch, is_filled) = (sketch.area(area), true);
            }
        } else if look == Look::Gone {
            hidden_colour = Some(Colour::SLATE);
        }

        // Edges follow a change of style only where none has a style of its own, as in NG.
        let has_own_edges = polygon.vertices.iter().any(|it| it.edge != own.edge);
        let mut edges = Edges::new(sketch, rect);
        let ends = points.iter().zip(points.iter().cycle().skip(1));
        for (vertex, (&from, &to)) in polygon.vertices.iter().zip(ends) {
            let number = if has_own_edges {
                vertex.edge
            } else {
                style.edge
            };
            let edge = edge_style(styles, number);
            if number == EdgeStyle::INTERNAL {
                continue;
            }
            let line = Some(Colour::hex(edge.colour)).filter(|_| edge.width >= 0);
            if matches!(look, Look::Styled(_))
                && !piece.is_buried
                && line
                    .or(hidden_colour)
                    .is_some_and(|it| !it.is_nearly_black())
                && let Some([from, to]) = clip::edge(from, to, piece.rect.size())
            {
                let is_thin = edge.width <= WIDEST_BRIGHT && edge.dash == 0;
                rim(([from, to], line.filter(|_| is_thin)));
            }
            let colour = match edge.width {
                ..0 if is_filled => continue,
                ..0 => hidden_colour.unwrap_or(Colour::hex(edge.colour)),
                0..=WIDEST_BRIGHT => Colour::hex(edge.colour),
                _ => Colour::hex(edge.colour).as_ground(),
            };
            let stroke = Stroke {
                colour: match look {
                    Look::Styled(_) => colour,
                    Look::Gone => colour.dimmed(0.4),
                    Look::Radar => colour.dimmed(0.75),
                },
                width: edge.width.max(1).into(),
            };
            if edge.dash != 0 && self.has_dashes && look != Look::Radar {
                edges.dashed(from, to, stroke);
            } else {
                edges.solid(from, to, stroke);
            }
        }
        edges.finish()
    }

    fn fill(&mut self, styles: &Styles, style: FillStyle, top_left: Vec2, tiles: bool) -> Fill {
        let (colour, is_textured) = (Colour::hex(style.colour), style.has(FillStyle::TEXTURED));
        if is_textured && tiles {
            let texture = self.textures.entry(style.texture).or_insert_with(|| {
                let image = styles
                    .textures
                    .get(usize::from(style.texture))?
                    .image
                    .as_ref()?;
                let texture = Texture::of_ground(image)?;
                let average = texture.average();
                Some((Arc::new(texture), average))
            });
            if let Some((texture, colour)) = texture.clone() {
                let texture = Some((texture, top_left));
                return Fill { colour, texture };
            }
        }
        Fill {
            // NG's pilots fetch the texture, so its author need not have chosen a colour.
            colour: match is_textured && colour.is_nearly_black() {
                true => STAND_IN,
                false => colour.as_ground(),
            },
            texture: None,
        }
    }
}

fn fill_style(styles: &Styles, number: u8) -> FillStyle {
    let style = styles.fills.get(usize::from(number));
    style.copied().unwrap_or_default()
}

fn edge_style(styles: &Styles, number: u8) -> EdgeStyle {
    let style = styles.edges.get(usize::from(number));
    style.copied().unwrap_or_default()
}
