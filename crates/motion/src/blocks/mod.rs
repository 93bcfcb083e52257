//! What a moving outline, or a single point, runs into on a block map.

mod solid;

use glam::{I64Vec2, IVec2};
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Grid};

use self::solid::Solid;
use crate::clicks::{self, BLOCK_CLICKS, PIXEL};
use crate::contact::{Contact, Crossing, Part, Share, Surface, first_along};
use crate::geometry::POINT;
use crate::open_space::OpenSpace;
use crate::outline::{bounds, sides};

/// Whether a block can stop or swallow something.
#[inline]
pub(crate) fn is_closed(grid: &Grid, cell: IVec2) -> bool {
    (grid.get(cell)).is_none_or(|block| block.is_solid() || matches!(block, Block::Wormhole(_)))
}

/// A block map as one mover meets it.
pub(crate) struct BlockWalls<'a, F> {
    pub(crate) map: &'a Map,
    pub(crate) grid: &'a Grid,
    pub(crate) open_space: &'a OpenSpace,
    pub(crate) is_there: &'a F,
    pub(crate) has_square_treasures: bool,
}

/// A solid block, at a cell that may lie beyond the seam.
#[derive(Clone, Copy)]
struct Obstacle {
    cell: IVec2,
    solid: Solid,
    surface: Surface,
}

impl Obstacle {
    fn origin(self) -> I64Vec2 {
        (self.cell * BLOCK_CLICKS).as_i64vec2()
    }
}

impl<F: Fn(Surface) -> bool> BlockWalls<'_, F> {
    pub(crate) fn first_contact(
        &self,
        centre: IVec2,
        outline: &[IVec2],
        travel: IVec2,
    ) -> Option<Contact> {
        let (low, high) = bounds(outline);
        let edge = self.edge_contact(centre + low, centre + high, travel);
        first_along(centre, (low, high), travel, edge, |low, high, first| {
            self.obstacles(low, high).for_each(|obstacle| {
                self.meet_faces(obstacle, centre, outline, travel, first);
                if outline.len() > 1 && obstacle.solid != Solid::Mouth {
                    self.meet_corners(obstacle, centre, outline, travel, first);
                }
            });
        })
    }

    pub(crate) fn embedded(&self, point: IVec2) -> Option<Surface> {
        if self.open_space.holds(point, point) {
            return None;
        }
        let obstacle = self
            .obstacle(clicks::cell(point))
            .filter(|o| o.solid != Solid::Mouth)?;
        let inside = obstacle.solid.holds(
            point.as_i64vec2() - obstacle.origin(),
            I64Vec2::ZERO,
            I64Vec2::ZERO,
        );
        inside.then_some(obstacle.surface)
    }

    #[inline]
    fn obstacle(&self, cell: IVec2) -> Option<Obstacle> {
        let (solid, surface) = match self.grid.get(cell)? {
            Block::Empty => return None,
            Block::Wall | Block::Fuel { .. } => (Solid::Block, Surface::Wall),
            Block::HalfWall(corner) => (Solid::HalfBlock(corner), Surface::Wall),
            block => self.fixture(cell, block)?,
        };
        (self.is_there)(surface).then_some(Obstacle {
            cell,
            solid,
            surface,
        })
    }

    fn fixture(&self, cell: IVec2, block: Block) -> Option<(Solid, Surface)> {
        let map = self.map;
        let cell = cell.rem_euclid(self.grid.size());
        Some(match block {
            Block::Cannon { facing, .. } => {
                let index = find(map.cannons(), cell, |it| it.cell())?;
                (Solid::Cannon(facing), Surface::Cannon(index))
            }
            Block::Target { .. } => {
                let index = find(map.targets(), cell, |it| it.cell())?;
                (Solid::Block, Surface::Target(index))
            }
            Block::Treasure { .. } => {
                let index = find(map.treasures(), cell, |it| it.cell())?;
                let solid = match self.has_square_treasures {
                    true => Solid::Block,
                    false => Solid::Treasure,
                };
                (solid, Surface::Treasure(index))
            }
            Block::Wormhole(_) => {
                let index = find(map.wormholes(), cell, |it| it.cell())?;
                (Solid::Mouth, Surface::Wormhole(index))
            }
            _ => return None,
        })
    }

    /// Those in the blocks that a box of clicks overlaps.
    fn obstacles(&self, low: IVec2, high: IVec2) -> impl Iterator<Item = Obstacle> {
        // The bits are at hand from the test for open space, whereas the blocks are seldom in the cache.
        let closed = self.open_space.closed_in(low, high);
        let (first, size) = (
            clicks::cell(low),
            clicks::cell(high) - clicks::cell(low) + 1,
        );
        (0..size.x).flat_map(move |x| {
            let rows =
                (0..size.y).filter(move |y| closed.wrapping_shr((8 * x + y) as u32) & 1 == 1);
            rows.filter_map(move |y| self.obstacle(first + IVec2::new(x, y)))
        })
    }

    fn edge_contact(&self, low: IVec2, high: IVec2, travel: IVec2) -> Option<Contact> {
        if !self.map.extent().has_edges() {
            return None;
        }
        let beyond = self.map.extent().size() * PIXEL - 1 - high;
        let mut first = None;
        for (normal, room) in [
            (IVec2::X, low.x),
            (IVec2::Y, low.y),
            (IVec2::NEG_X, beyond.x),
            (IVec2::NEG_Y, beyond.y),
        ] {
            if let Some(when) = Share::within(room.max(0).into(), (-normal.dot(travel)).into()) {
                Contact {
                    when,
                    normal,
                    surface: Surface::Edge,
                    part: Part::Point,
                }
                .keep_if_first(&mut first);
            }
        }
        first
    }

    /// The outline's points against the obstacle's faces.
    fn meet_faces(
        &self,
        obstacle: Obstacle,
        centre: IVec2,
        outline: &[IVec2],
        travel: IVec2,
        first: &mut Option<Contact>,
    ) {
        let (centre, travel) = (centre.as_i64vec2() - obstacle.origin(), travel.as_i64vec2());
        for (from, along) in obstacle
            .solid
            .faces()
            .filter(|(_, along)| along.perp_dot(travel) > 0)
        {
            let normal = -along.perp().as_ivec2();
            for (index, point) in outline.iter().enumerate() {
                let Some(crossing) = Crossing::of(centre + point.as_i64vec2(), travel, from, along)
                else {
                    continue;
                };
                if self.is_buried(obstacle, normal)
                    || crossing
                        .at_end
                        .is_some_and(|end| !self.enters(end + obstacle.origin(), travel))
                {
                    continue;
                }
                Contact {
                    when: crossing.when,
                    normal,
                    surface: obstacle.surface,
                    part: Part::point(index),
                }
                .keep_if_first(first);
            }
        }
    }

    /// The obstacle's corners against the outline's sides. An outline may cross itself and so has no
    /// inside: a side is met from whichever way the corner points at it.
    fn meet_corners(
        &self,
        obstacle: Obstacle,
        centre: IVec2,
        outline: &[IVec2],
        travel: IVec2,
        first: &mut Option<Contact>,
    ) {
        let origin = obstacle.origin() - centre.as_i64vec2();
        let drift = -travel.as_i64vec2();
        let corners = obstacle.solid.corners();
        for (a, b) in sides(outline) {
            let (a, b) = if (b - a).as_i64vec2().perp_dot(drift) > 0 {
                (a, b)
            } else {
                (b, a)
            };
            let along = (b - a).as_i64vec2();
            // Only the corner that leads towards this side can be the first to touch it.
            let lead = corners.iter().map(|&corner| along.perp_dot(corner)).max();
            for &corner in corners
                .iter()
                .filter(|&&corner| Some(along.perp_dot(corner)) == lead)
            {
                let Some(crossing) = Crossing::of(origin + corner, drift, a.as_i64vec2(), along)
                else {
                    continue;
                };
                let grazes = || {
                    self.first_contact(centre + a + travel, POINT, b - a)
                        .is_none()
                };
                if crossing.at_end.is_some() && grazes() {
                    continue;
                }
                Contact {
                    when: crossing.when,
                    normal: along.perp().as_ivec2(),
                    surface: obstacle.surface,
                    part: Part::Side,
                }
                .keep_if_first(first);
            }
        }
    }

    /// Whether a face lies against the wall next door, and so is no surface.
    fn is_buried(&self, obstacle: Obstacle, normal: IVec2) -> bool {
        let side = normal.signum();
        side.element_product() == 0
            && obstacle.solid.seals(side)
            && self
                .obstacle(obstacle.cell + side)
                .is_some_and(|next| next.solid.seals(-side))
    }

    /// Whether going on from a corner leads into solid ground, rather than past or along it.
    fn enters(&self, corner: I64Vec2, travel: I64Vec2) -> bool {
        [travel.perp(), -travel.perp()].into_iter().all(|aside| {
            self.obstacles(corner.as_ivec2() - 1, corner.as_ivec2() + 1)
                .any(|obstacle| {
                    obstacle
                        .solid
                        .holds(corner - obstacle.origin(), travel, aside)
                })
        })
    }
}

/// The index of what stands in `cell`, in one of the map's lists, which are in column order.
fn find<T>(list: &[T], cell: IVec2, cell_of: impl Fn(&T) -> IVec2) -> Option<usize> {
    list.binary_search_by_key(&cell.to_array(), |it| cell_of(it).to_array())
        .ok()
}
