//! What a moving outline, or a single point, runs into.
//!
//! A point may lie exactly on a surface but never crosses one, and no corner of a wall passes
//! between two points of an outline.

mod contact;
mod open_space;
mod solid;
mod terrain;

use glam::{I64Vec2, IVec2};
use xpilot_formats::map::{Block, Grid};

pub(crate) use contact::{Contact, Part};
use contact::{Crossing, Share};
pub(crate) use solid::{Solid, sides};
pub(crate) use terrain::Terrain;

use crate::body::Body;
use crate::clicks::{self, BLOCK_CLICKS, PIXEL};

/// The outline of a shot, a spark or a ball.
pub(crate) const POINT: &[IVec2] = &[IVec2::ZERO];

/// Pixels per tick. Gravity that points straight down still has a trace of a sideways part.
const ROUNDING_NOISE: f32 = 1e-6;

/// The walls as one mover meets them: `solid` tells what a block at a wrapped cell is to it.
pub(crate) struct Walls<'a, F> {
    pub(crate) grid: &'a Grid,
    pub(crate) solid: F,
}

/// A solid block, at a cell that may lie beyond the seam.
#[derive(Clone, Copy)]
struct Obstacle {
    cell: IVec2,
    solid: Solid,
}

impl Obstacle {
    fn origin(self) -> I64Vec2 {
        (self.cell * BLOCK_CLICKS).as_i64vec2()
    }
}

impl<F: Fn(IVec2, Block) -> Option<Solid>> Walls<'_, F> {
    /// The first surface that `outline`, placed at `centre`, meets on its way along `travel`.
    pub(crate) fn first_contact(
        &self,
        centre: IVec2,
        outline: &[IVec2],
        travel: IVec2,
    ) -> Option<Contact> {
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

    /// What `body` meets first on the rest of its move. That includes a surface that it lies on and
    /// presses into too gently to move a click.
    pub(crate) fn next_contact(
        &self,
        body: &Body,
        outline: &[IVec2],
        travel: IVec2,
    ) -> Option<Contact> {
        let creeping = |v: f32| (ROUNDING_NOISE..1.0 / PIXEL as f32).contains(&v.abs());
        let creep = body
            .velocity
            .map(|v| if creeping(v) { v.signum() } else { 0.0 })
            .as_ivec2();
        let pressed = (creep != IVec2::ZERO)
            .then(|| self.first_contact(body.position, outline, creep))
            .flatten()
            .filter(|contact| contact.when.is_start() && contact.opposes(body.velocity));
        pressed.or_else(|| self.first_contact(body.position, outline, travel))
    }

    /// The part of `travel` up to `contact`, rounded to clicks on the open side.
    pub(crate) fn approach(
        &self,
        centre: IVec2,
        outline: &[IVec2],
        travel: IVec2,
        contact: &Contact,
    ) -> IVec2 {
        let (near, out) = (contact.when.of(travel), contact.normal.signum());
        [
            near,
            near + out * IVec2::X,
            near + out * IVec2::Y,
            near + out,
            near / 2,
        ]
        .into_iter()
        .find(|&step| self.first_contact(centre, outline, step).is_none())
        .unwrap_or(IVec2::ZERO)
    }

    /// The first surface on the straight line between two points.
    pub(crate) fn between(&self, from: IVec2, to: IVec2) -> Option<Contact> {
        self.first_contact(from, POINT, to - from)
    }

    /// The wrapped cell of the solid that `point` is strictly inside.
    pub(crate) fn embedded(&self, point: IVec2) -> Option<IVec2> {
        let obstacle = self
            .obstacle(clicks::cell(point))
            .filter(|o| o.solid != Solid::Mouth)?;
        let inside = obstacle.solid.holds(
            point.as_i64vec2() - obstacle.origin(),
            I64Vec2::ZERO,
            I64Vec2::ZERO,
        );
        inside.then(|| self.wrapped(obstacle.cell))
    }

    #[inline]
    fn wrapped(&self, cell: IVec2) -> IVec2 {
        let size = self.grid.size();
        match cell.as_uvec2().cmplt(size.as_uvec2()).all() {
            true => cell,
            false => cell.rem_euclid(size),
        }
    }

    #[inline]
    fn obstacle(&self, cell: IVec2) -> Option<Obstacle> {
        let solid = match self.grid.get(cell)? {
            Block::Empty => return None,
            block => (self.solid)(self.wrapped(cell), block)?,
        };
        Some(Obstacle { cell, solid })
    }

    /// Those in the blocks that a box of clicks overlaps.
    fn obstacles(&self, low: IVec2, high: IVec2) -> impl Iterator<Item = Obstacle> {
        let (low, high) = (clicks::cell(low), clicks::cell(high));
        (low.x..high.x + 1).flat_map(move |x| {
            (low.y..high.y + 1).filter_map(move |y| self.obstacle(IVec2::new(x, y)))
        })
    }

    fn edge_contact(&self, low: IVec2, high: IVec2, travel: IVec2) -> Option<Contact> {
        if self.grid.wraps() {
            return None;
        }
        let beyond = self.grid.size() * BLOCK_CLICKS - 1 - high;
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
                    cell: None,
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
                let part = if index == 0 { Part::Head } else { Part::Point };
                Contact {
                    when: crossing.when,
                    normal,
                    cell: Some(self.wrapped(obstacle.cell)),
                    part,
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
                let (normal, cell) = (along.perp().as_ivec2(), Some(self.wrapped(obstacle.cell)));
                Contact {
                    when: crossing.when,
                    normal,
                    cell,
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

/// The lower left and upper right corners of the box around an outline.
pub(crate) fn bounds(outline: &[IVec2]) -> (IVec2, IVec2) {
    outline
        .iter()
        .fold((IVec2::MAX, IVec2::MIN), |(low, high), &point| {
            (low.min(point), high.max(point))
        })
}
