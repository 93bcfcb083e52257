//! Filled areas of any form.

use std::sync::{Arc, OnceLock};

use glam::Vec2;
use i_triangle::float::triangulatable::Triangulatable;
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::float::simplify::SimplifyShape;

use crate::rect::Rect;
use crate::{Colour, Texture};

/// Opaque ground, which takes no tint. Areas may abut, so a back end that softens edges must also
/// draw a hairline round each, or a seam would show.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    /// None crosses itself or another. Those of holes run clockwise.
    pub outlines: Vec<Vec<Vec2>>,
    pub fill: Fill,
    mesh: OnceLock<Mesh>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fill {
    /// It stands in for a texture that cannot be shown.
    pub colour: Colour,
    /// With a place where the top left corner of one copy lies.
    pub texture: Option<(Arc<Texture>, Vec2)>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    pub points: Vec<Vec2>,
    /// Three indices of points for each triangle.
    pub corners: Vec<u32>,
}

impl Area {
    /// What an outline encloses, by the even-odd rule. `None` if it is too tangled to be filled.
    pub(crate) fn within(outline: &[Vec2], fill: Fill) -> Option<Self> {
        if is_tangled(outline) {
            return None;
        }
        let islands = plain(outline).simplify_shape(FillRule::EvenOdd);
        let outlines = islands.into_iter().flatten();
        Some(Self {
            outlines: Vec::from_iter(outlines.map(|it| it.into_iter().map(Vec2::from).collect())),
            fill,
            mesh: OnceLock::new(),
        })
    }

    /// It is made when first asked for, since only a graphics card needs triangles.
    pub fn mesh(&self) -> &Mesh {
        self.mesh.get_or_init(|| {
            let outlines = Vec::from_iter(self.outlines.iter().map(|it| plain(it)));
            let triangles = outlines.triangulate().to_triangulation();
            Mesh {
                points: triangles.points.into_iter().map(Vec2::from).collect(),
                corners: triangles.indices,
            }
        })
    }
}

fn plain(points: &[Vec2]) -> Vec<[f32; 2]> {
    points.iter().map(Vec2::to_array).collect()
}

/// Crossings can grow with the square of the edges, and each takes time and memory to fill. So
/// this counts them, and gives up on an outline with far more than a drawing needs.
fn is_tangled(outline: &[Vec2]) -> bool {
    let mut crossings_left = 2 * outline.len() + 200;
    let mut pairs_left = 500 * outline.len();
    let ends = outline.iter().zip(outline.iter().cycle().skip(1));
    let mut edges = Vec::from_iter(ends.map(|(&a, &b)| (Rect::holding([a, b]), [a, b])));
    edges.sort_by(|one, other| one.0.min.x.total_cmp(&other.0.min.x));
    let straddles = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    for (n, &(bounds, edge)) in edges.iter().enumerate() {
        let beside = edges[n + 1..].iter();
        for &(_, other) in beside.take_while(|it| it.0.min.x < bounds.max.x) {
            pairs_left -= 1;
            crossings_left -= usize::from(straddles(edge, other) && straddles(other, edge));
            if pairs_left == 0 || crossings_left == 0 {
                return true;
            }
        }
    }
    false
}
