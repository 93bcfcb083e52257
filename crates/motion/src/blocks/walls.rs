//! What a moving outline, or a single point, runs into on a block map.

use glam::{I64Vec2, IVec2, Vec2};
use xpilot_formats::map::{Block, Extent};

use super::Blocks;
use super::solid::Solid;
use crate::clicks::{self, BLOCK_CLICKS, PIXEL};
use crate::contact::{Contact, Crossing, Part, Share, Surface};
use crate::geometry::Geometry;
use crate::outline::{bounds, sides};

/// A block map as one mover meets it.
pub struct Walls<'a, F> {
    blocks: &'a Blocks,
    is_there: F,
    treasure: Solid,
}

impl Blocks {
    /// `is_there` tells whether the mover can touch a surface, or passes through it. The world's edge
    /// is always there.
    #[inline]
    pub fn walls<F: Fn(Surface) -> bool>(&self, is_there: F) -> Walls<'_, F> {
        Walls {
            blocks: self,
            is_there,
            treasure: Solid::Treasure,
        }
    }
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

impl<F: Fn(Surface) -> bool> Geometry for Walls<'_, F> {
    #[inline]
    fn extent(&self) -> Extent {
        self.blocks.extent
    }

    #[inline]
    fn gravity(&self, position: IVec2) -> Vec2 {
        self.blocks.gravity(position)
    }

    #[inline]
    fn is_rough(&self, position: IVec2) -> bool {
        let blocks = self.blocks;
        blocks.has_friction_areas
            && blocks.map.grid().get(clicks::cell(position)) == Some(Block::Friction)
    }

    #[inline]
    fn is_clear(&self, position: IVec2, travel: IVec2, reach: i32) -> bool {
        self.blocks.is_clear(position, travel, reach)
    }

    fn first_contact(&self, centre: IVec2, outline: &[IVec2], travel: IVec2) -> Option<Contact> {
        let (low, high) = bounds(outline);
        let mut first = self.edge_contact(centre + low, centre + high, travel);

        // A block's length at a time, so that a fast mover does not search a large box.
        let slices = travel.abs().max_element() / BLOCK_CLICKS + 1;
        let mut from = centre;
        for slice in 1..=slices {
            let reached = Share::within(slice.into(), slices.into());
            let to = centre + reached.map_or(travel, |share| share.of(travel));
            let obstacles = self.obstacles(from.min(to) + low - 1, from.max(to) + high + 1);
            obstacles.for_each(|obstacle| {
                self.meet_faces(obstacle, centre, outline, travel, &mut first);
                if outline.len() > 1 && obstacle.solid != Solid::Mouth {
                    self.meet_corners(obstacle, centre, outline, travel, &mut first);
                }
            });
            if first
                .zip(reached)
                .is_some_and(|(contact, reached)| contact.when.compare(reached).is_lt())
            {
                break;
            }
            from = to;
        }
        first
    }

    fn embedded(&self, point: IVec2) -> Option<Surface> {
        if self.blocks.open_space.holds(point, point) {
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
}

impl<F: Fn(Surface) -> bool> Walls<'_, F> {
    /// To an object that a wall would end, a treasure fills its whole block.
    #[inline]
    #[must_use]
    pub fn with_square_treasures(self, square: bool) -> Self {
        let treasure = if square {
            Solid::Block
        } else {
            Solid::Treasure
        };
        Self { treasure, ..self }
    }

    #[inline]
    fn obstacle(&self, cell: IVec2) -> Option<Obstacle> {
        let (solid, surface) = match self.blocks.map.grid().get(cell)? {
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
        let map = &self.blocks.map;
        let cell = cell.rem_euclid(map.grid().size());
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
                (self.treasure, Surface::Treasure(index))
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
        let closed = self.blocks.open_space.closed_in(low, high);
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
        if self.extent().wraps() {
            return None;
        }
        let beyond = self.extent().size() * PIXEL - 1 - high;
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
                    self.between(centre + a + travel, centre + b + travel)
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
