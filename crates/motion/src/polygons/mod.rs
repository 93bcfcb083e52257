//! The geometry of polygon maps.

mod contacts;
mod edges;
mod regions;

use glam::IVec2;
use xpilot_formats::map::{EdgeStyle, Polygon, Polygons, Role, ThingKind, split_edge};

use self::edges::{Edge, EdgeGrid};
use self::regions::Regions;
use crate::clicks::{BLOCK_CLICKS, PIXEL};
use crate::contact::Surface;
use crate::geometry::Friction;

/// The polygons of a map, sorted for flight.
///
/// A *group* is all the walls, or the polygons of one other thing. Those of a group may cut holes in
/// each other.
#[derive(Debug)]
pub(crate) struct PolygonWalls {
    /// The edges that things can touch.
    edges: EdgeGrid,
    solids: Regions,
    /// For each group of `edges` and `solids`.
    surfaces: Vec<Surface>,
    friction_areas: Regions,
    /// For each group of `friction_areas`.
    frictions: Vec<f32>,
    /// How often the walls wind round a point in open space: -1 where that lies in a cage, and else 0.
    open_winding: i32,
}

impl PolygonWalls {
    pub(crate) fn new(map: &Polygons) -> Self {
        let size = map.size * PIXEL;
        let (mut surfaces, mut frictions) = (vec![Surface::Wall], Vec::new());
        let (mut solid_edges, mut friction_edges) = (Vec::new(), Vec::new());
        let mut wall_area = 0;
        for polygon in &map.polygons {
            match (Surface::of(polygon.role), polygon.role) {
                (Some(Surface::Wall), _) => {
                    wall_area += doubled_area(polygon);
                    solid_edges.extend(edges_of(polygon, 0));
                }
                (Some(surface), _) => {
                    solid_edges.extend(edges_of(polygon, group_of(surface, &mut surfaces)));
                }
                (None, Role::FrictionArea(friction)) => {
                    friction_edges.extend(edges_of(polygon, group_of(friction, &mut frictions)));
                }
                (None, _) => {}
            }
        }
        let touchable = solid_edges.iter().filter(|it| it.1).map(|it| it.0);
        let solids = Regions::new(size, solid_edges.iter().map(|it| it.0));
        // Obstacles count for their area and cages against it, so a cage outweighs what it holds.
        // Scenery outside can outweigh the cage, and then the bases tell.
        let is_caged = wall_area < 0 || are_most_bases_caged(map, &solids);
        Self {
            edges: EdgeGrid::new(size, touchable),
            solids,
            surfaces,
            friction_areas: Regions::new(size, friction_edges.iter().map(|it| it.0)),
            frictions,
            open_winding: -i32::from(is_caged),
        }
    }

    pub(crate) fn has_friction_areas(&self) -> bool {
        !self.frictions.is_empty()
    }

    /// Whether a solid edge may pass through this block, which may lie beyond the seam.
    pub(crate) fn may_cross(&self, cell: IVec2) -> bool {
        let low = cell * BLOCK_CLICKS;
        self.edges.has_any_near(low, low + (BLOCK_CLICKS - 1))
    }

    pub(crate) fn friction(&self, position: IVec2) -> Friction {
        let mut windings = self.friction_areas.windings(position);
        (windings.find(|&(_, winding)| winding != 0)).map_or(Friction::Usual, |(group, _)| {
            Friction::Area(self.frictions[group])
        })
    }

    pub(crate) fn embedded(
        &self,
        point: IVec2,
        is_there: &dyn Fn(Surface) -> bool,
    ) -> Option<Surface> {
        // The walls' group is the first, and is left out where no wall is level with the point.
        let mut windings = self.solids.windings(point).peekable();
        let walls = windings.next_if(|it| it.0 == 0).map_or(0, |it| it.1);
        std::iter::once((0, walls - self.open_winding))
            .chain(windings)
            .filter(|&(_, winding)| winding > 0)
            .map(|(group, _)| self.surfaces[group])
            .find(|&surface| is_there(surface))
    }
}

fn are_most_bases_caged(map: &Polygons, solids: &Regions) -> bool {
    let bases = (map.things.iter()).filter(|it| matches!(it.kind, ThingKind::Base { .. }));
    let is_caged =
        |at| (solids.windings(at).next()).is_some_and(|(group, it)| group == 0 && it < 0);
    2 * bases.clone().filter(|it| is_caged(it.position)).count() > bases.count()
}

/// The polygons of one thing follow each other in a map.
fn group_of<T: PartialEq>(kind: T, groups: &mut Vec<T>) -> u32 {
    if groups.last() != Some(&kind) {
        groups.push(kind);
    }
    groups.len() as u32 - 1
}

/// Negative for a clockwise outline.
fn doubled_area(polygon: &Polygon) -> i128 {
    let wedges = polygon.edges();
    (wedges.map(|(from, to, _)| i128::from(from.as_i64vec2().perp_dot(to.as_i64vec2())))).sum()
}

/// Each with whether it is solid. Long ones come in pieces, and those of no length not at all.
fn edges_of(polygon: &Polygon, group: u32) -> impl Iterator<Item = (Edge, bool)> {
    polygon.edges().flat_map(move |(mut from, to, style)| {
        split_edge(to - from).map(move |along| {
            let edge = Edge::new(from, along, group);
            from += along;
            (edge, style != EdgeStyle::INTERNAL)
        })
    })
}
