//! The styles of a map that is being made.

use glam::IVec2;
use xpilot_formats::map::{EdgeStyle, FillStyle, MAX_IN_8_BITS, Polygon, Role, Styles};

use super::areas::{Contour, is_clockwise};
use super::holes;

/// The colour of a block map's walls.
pub(crate) const BLUE: u32 = 0x4e7cff;

pub(crate) const HIDDEN_EDGE: EdgeStyle = line(0, -1);

pub(crate) const fn line(colour: u32, width: i8) -> EdgeStyle {
    EdgeStyle {
        width,
        colour,
        dash: 0,
    }
}

/// How a polygon looks, as indexes into the [`Styles`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Look {
    pub(crate) style: u8,
    pub(crate) destroyed_style: Option<u8>,
    pub(crate) edge: u8,
    /// For edges on the map's border, where the polygon may go on across the seam.
    pub(crate) border: u8,
}

impl Look {
    /// The polygon for a piece, on a map whose upper right corner is `corner`.
    pub(crate) fn polygon(self, piece: &[Contour], role: Role, corner: IVec2) -> Polygon {
        let is_cage = is_clockwise(&piece[0]);
        // Otherwise the whole polygon would have to move across the seam.
        let is_on_map = |at: &IVec2| at.rem_euclid(corner) == *at;
        let (first, mut piece) = (piece[0].iter().position(is_on_map), piece.to_vec());
        piece[0].rotate_left(first.unwrap_or(0));
        let vertices = holes::with_slits(&piece, |[from, to]| {
            let is_border = from.cmpeq(to) & (from.cmpeq(IVec2::ZERO) | from.cmpeq(corner));
            match is_border.any() && !is_cage {
                true => self.border,
                false => self.edge,
            }
        });
        let mut polygon = Polygon {
            vertices,
            style: self.style,
            destroyed_style: self.destroyed_style,
            role,
        };
        start_on_the_map(&mut polygon, corner);
        polygon
    }
}

/// A file must have a polygon's first vertex on the map.
pub(crate) fn start_on_the_map(polygon: &mut Polygon, corner: IVec2) {
    let first = polygon.vertices[0].position;
    let shift = first.rem_euclid(corner) - first;
    for vertex in &mut polygon.vertices {
        vertex.position += shift;
    }
}

/// Adds styles as they are needed. Each method gives `None` when there is no room for another.
pub(crate) struct Palette(pub(crate) Styles);

impl Default for Palette {
    fn default() -> Self {
        Self(Styles {
            edges: vec![EdgeStyle::default()],
            ..Styles::default()
        })
    }
}

impl Palette {
    /// For a polygon with this filling, if any, and this edge.
    pub(crate) fn look(&mut self, fill: Option<u32>, edge: EdgeStyle, role: Role) -> Option<Look> {
        let mut style = FillStyle {
            colour: fill.unwrap_or(edge.colour),
            edge: self.edge(edge)?,
            flags: fill.map_or(0, |_| FillStyle::FILLED),
            ..FillStyle::default()
        };
        if matches!(role, Role::Decor | Role::FrictionArea(_)) {
            style.flags |= FillStyle::NOT_ON_RADAR;
        }
        let gone = FillStyle {
            flags: FillStyle::INVISIBLE | FillStyle::NOT_ON_RADAR,
            ..style
        };
        Some(Look {
            style: self.fill(style)?,
            destroyed_style: match role {
                Role::Cannon(_) | Role::Target(_) => Some(self.fill(gone)?),
                _ => None,
            },
            edge: style.edge,
            border: self.edge(fill.map_or(edge, |_| HIDDEN_EDGE))?,
        })
    }

    pub(crate) fn edge(&mut self, edge: EdgeStyle) -> Option<u8> {
        // The first is the internal style, whatever its numbers.
        index(&mut self.0.edges, 1, edge)
    }

    fn fill(&mut self, fill: FillStyle) -> Option<u8> {
        index(&mut self.0.fills, 0, fill)
    }
}

fn index<T: PartialEq>(styles: &mut Vec<T>, first: usize, style: T) -> Option<u8> {
    let found = (first..styles.len()).find(|&at| styles[at] == style);
    let at = found.unwrap_or(styles.len());
    if at == styles.len() && at < MAX_IN_8_BITS {
        styles.push(style);
    }
    (at < MAX_IN_8_BITS).then_some(at as u8)
}
