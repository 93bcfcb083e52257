//! Where a ship fits between the edges of a polygon map.
//!
//! A cell's *point* is its centre, moved away from the walls until it has room or is in the middle of
//! a passage. A hop is open if the line between two points meets no wall and passes no gap that is too
//! narrow. A passage that is a block wide holds a chain of centres at any angle, so none is missed.
//!
//! Edges are solid on one side only, so the open cells are just those that hops lead to from where
//! ships appear. That also leaves out the insides of walls and the outsides of cages.

use std::collections::VecDeque;

use glam::{IVec2, Vec2};
use xpilot_formats::map::Wormhole;
use xpilot_motion::{Contact, Geometry, Space, Surface, clicks};

use super::cells::{Cells, HOPS, Hops, square};
use super::edges::{Edge, Edges, RANGE};

/// Pixels that a ship needs to each side of its centre.
pub(super) const LEAST_ROOM: f32 = 14.0;
/// A point with this much room is not moved.
const AMPLE_ROOM: f32 = RANGE - 1.0;

/// Whether it stops ships whatever happens in the game.
pub(super) fn is_permanent(surface: Surface) -> bool {
    matches!(surface, Surface::Wall | Surface::BallArea)
}

/// What is known of one cell.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    /// Whole pixels from the centre.
    shift: [i8; 2],
    /// Pixels to the nearest permanent wall. It is 0 until it is measured.
    pub(super) room: u8,
    /// The hops into the cell that pass a cannon, a target or a wormhole.
    pub(super) past_fixtures: Hops,
}

impl Point {
    pub(super) fn shift(self) -> Vec2 {
        self.shift.map(f32::from).into()
    }

    fn has_room(self) -> bool {
        f32::from(self.room) >= LEAST_ROOM
    }
}

/// The walls of a polygon map, for asking about points and lines in pixels.
#[derive(Clone, Copy)]
pub(super) struct Outlines<'a> {
    pub(super) space: &'a Space,
    pub(super) edges: &'a Edges,
    pub(super) cells: &'a Cells,
}

impl Outlines<'_> {
    /// The same place on the map, in clicks.
    pub(super) fn clicks(&self, place: Vec2) -> IVec2 {
        clicks::confine(self.space.extent(), clicks::from_pixels(place))
    }

    /// The first of the surfaces that count which a straight line meets from its open side.
    pub(super) fn first_met(
        &self,
        from: Vec2,
        way: Vec2,
        counts: impl Fn(Surface) -> bool,
    ) -> Option<Contact> {
        let (from, size) = (
            self.clicks(from),
            self.space.extent().size() * clicks::PIXEL,
        );
        let way = clicks::from_pixels(way).clamp(-size, size);
        self.space.walls(counts).between(from, from + way)
    }

    /// A point moved away from the edges that face it, for as long as that gains it room.
    pub(super) fn widened(&self, mut point: Vec2, counts: impl Fn(Surface) -> bool) -> Vec2 {
        let nearest = |point| {
            let counts = |edge: &Edge| counts(edge.surface) && self.edges.faces(edge, point);
            let found = self.edges.nearest(self.cells, point, RANGE, counts);
            found.map_or((Vec2::ZERO, RANGE), |(edge, away)| {
                (away.normalize_or(edge.normal()), away.length())
            })
        };
        let ((mut outward, mut room), mut stride) = (nearest(point), AMPLE_ROOM);
        for _ in 0..8 {
            stride = stride.min(AMPLE_ROOM - room);
            if stride < 1.0 {
                break;
            }
            let way = outward * stride;
            let there = nearest(point + way);
            let is_gain = there.1 > room + 0.5 * stride;
            if is_gain && (stride < room || self.first_met(point, way, &counts).is_none()) {
                (point, (outward, room)) = (point + way, there);
            } else {
                stride /= 2.0;
            }
        }
        point
    }

    fn measure(&self, cell: IVec2) -> Point {
        /// A centre that is no deeper in a wall still serves a narrow passage beside it.
        const SHALLOW: f32 = 6.0;
        let (cells, edges, centre) = (self.cells, self.edges, self.cells.centre_of(cell));
        let mut start = centre;
        if let Some((edge, away)) =
            edges.nearest(cells, centre, SHALLOW, |it| is_permanent(it.surface))
            && away.dot(edge.normal()) < 0.5
        {
            start += edge.normal() - away;
        }
        let moved_to = |place: Vec2| {
            let shift = (place - centre).round();
            let counts = |it: &Edge| is_permanent(it.surface) && edges.faces(it, centre + shift);
            Point {
                shift: shift.to_array().map(|pixels| pixels as i8),
                room: (edges.room(cells, centre + shift, counts).round() as u8).max(1),
                past_fixtures: Hops::NONE,
            }
        };
        // A fixture that fills a passage must not close it for good.
        Some(moved_to(self.widened(start, |_| true)))
            .filter(|point| point.has_room())
            .unwrap_or_else(|| moved_to(self.widened(start, is_permanent)))
    }

    /// The nearest corner to each side of a line, of the edges that face its start. Each is given
    /// from that start, after its distance from the line.
    pub(super) fn corners_beside(&self, from: Vec2, way: Vec2) -> [Option<(f32, Vec2)>; 2] {
        let (direction, length) = way.normalize_and_length();
        let mut corners = [None; 2];
        let near = points_on(from, way, RANGE).flat_map(|it| self.edges.near(self.cells, it));
        for edge in near.filter(|it| is_permanent(it.surface) && self.edges.faces(it, from)) {
            let start = self.edges.torus.offset(from, edge.from);
            for corner in [start, start + edge.along] {
                let aside = direction.perp_dot(corner);
                let nearest = &mut corners[usize::from(aside < 0.0)];
                if (0.0..length).contains(&direction.dot(corner))
                    && aside.abs() < nearest.map_or(2.0 * LEAST_ROOM, |(least, _)| least)
                {
                    *nearest = Some((aside.abs(), corner));
                }
            }
        }
        corners
    }

    /// Whether a line passes between a corner and an edge that are too close for a ship.
    fn is_pinched(&self, from: Vec2, way: Vec2) -> bool {
        (self.corners_beside(from, way).into_iter().flatten()).any(|(_, corner)| {
            self.edges.near(self.cells, from + corner).any(|edge| {
                let gap = -self.edges.away(edge, from + corner);
                gap.length() < 2.0 * LEAST_ROOM
                    && way.perp_dot(corner) * way.perp_dot(corner + gap) <= 0.0
                    && gap.perp_dot(corner) * gap.perp_dot(corner - way) < 0.0
                    && is_permanent(edge.surface)
                    && self.edges.faces(edge, from)
            })
        })
    }

    /// The first point of a line at which a ship would touch a fixture that counts, and that fixture.
    pub(super) fn fixture_on(
        &self,
        from: Vec2,
        way: Vec2,
        counts: impl Fn(Surface) -> bool,
    ) -> Option<(Vec2, Surface)> {
        let counts = |edge: &Edge| !is_permanent(edge.surface) && counts(edge.surface);
        points_on(from, way, LEAST_ROOM).find_map(|point| {
            let (edge, _) = self.edges.nearest(self.cells, point, LEAST_ROOM, counts)?;
            Some((point, edge.surface))
        })
    }
}

/// Both ends of a line, and enough points between them that none is over `spacing` from the next.
fn points_on(from: Vec2, way: Vec2, spacing: f32) -> impl Iterator<Item = Vec2> {
    let parts = (way.length() / spacing) as u32 + 1;
    (0..=parts).map(move |part| from + way * (part as f32 / parts as f32))
}

/// Opens the hops that ships can get to and make, and gives each cell's point by the cell's index.
pub(super) fn explore(space: &Space, edges: &mut Edges, cells: &mut Cells) -> Vec<Point> {
    let map = space.map();
    let mut search = Exploration {
        points: vec![Point::default(); cells.count()],
        is_reached: vec![false; cells.count()],
        frontier: VecDeque::new(),
        has_fixtures: map.targets().len() + map.cannons().len() + map.wormholes().len() > 0,
    };
    let exits = (map.wormholes().iter()).filter(|hole| hole.kind != Wormhole::Entrance);
    let bases = map.bases().iter().map(|base| base.position);
    for start in bases.chain(exits.map(|hole| hole.position)) {
        let outlines = Outlines {
            space,
            edges,
            cells,
        };
        search.start_at(clicks::to_pixels(start), outlines);
    }
    let mut one_way = Vec::new();
    while let Some(cell) = search.frontier.pop_front() {
        let outlines = Outlines {
            space,
            edges,
            cells,
        };
        let hops = Hops::those(|hop| search.try_hop(cell, hop, outlines, &mut one_way));
        cells.set_hops(cell, hops);
    }
    for (point, behind) in one_way {
        edges.mark_one_way(cells, point, behind);
    }
    search.points
}

struct Exploration {
    points: Vec<Point>,
    is_reached: Vec<bool>,
    frontier: VecDeque<IVec2>,
    has_fixtures: bool,
}

impl Exploration {
    /// Of a cell that may be beyond the seam: what is known of it, and where its point is.
    fn point(&mut self, cell: IVec2, outlines: Outlines) -> (Point, Vec2) {
        let (cells, on_map) = (outlines.cells, outlines.cells.wrapped(cell));
        let point = &mut self.points[cells.index(on_map)];
        if point.room == 0 {
            *point = outlines.measure(on_map);
        }
        (*point, cells.centre_of(cell) + point.shift())
    }

    fn reach(&mut self, cell: IVec2, cells: &Cells) {
        let cell = cells.wrapped(cell);
        if !std::mem::replace(&mut self.is_reached[cells.index(cell)], true) {
            self.frontier.push_back(cell);
        }
    }

    fn start_at(&mut self, place: Vec2, outlines: Outlines) {
        for cell in square(1).map(|hop| outlines.cells.at(place) + hop) {
            let (point, to) = self.point(cell, outlines);
            if point.has_room() && (outlines.first_met(place, to - place, is_permanent)).is_none() {
                self.reach(cell, outlines.cells);
            }
        }
    }

    /// Tells whether the hop is open. Where it leads out through an edge, `one_way` gets that place
    /// and the hop's start.
    fn try_hop(
        &mut self,
        cell: IVec2,
        hop: usize,
        outlines: Outlines,
        one_way: &mut Vec<(Vec2, Vec2)>,
    ) -> bool {
        let (cells, next) = (outlines.cells, cell + HOPS[hop]);
        let clearances = [cell, next].map(|it| cells.near(it).clearance());
        if clearances[0].min(clearances[1]) < 2 {
            let [(start, from), (end, to)] = [cell, next].map(|it| self.point(it, outlines));
            let way = to - from;
            if clearances[0].max(clearances[1]) < 2 {
                // So far along the line, the room at an end shows that there is enough beside it.
                let sure = |it: Point| (f32::from(it.room).powi(2) - LEAST_ROOM.powi(2)).sqrt();
                if !end.has_room()
                    || outlines.first_met(from, way, is_permanent).is_some()
                    || sure(start) + sure(end) < way.length() && outlines.is_pinched(from, way)
                {
                    return false;
                }
                let back = outlines.first_met(to, -way, is_permanent);
                one_way.extend(back.map(|contact| (to - way * contact.when.as_f32(), from)));
            }
            if self.has_fixtures && outlines.fixture_on(from, way, |_| true).is_some() {
                (self.points[cells.index(cells.wrapped(next))].past_fixtures).add(hop);
            }
        }
        self.reach(next, cells);
        true
    }
}

#[cfg(test)]
mod tests {
    use rand_pcg::Pcg32;
    use rand_pcg::rand_core::Rng;
    use xpilot_formats::Map;
    use xpilot_formats::map::{Mode, Polygon, Polygons, Role, Styles, Thing, ThingKind, Vertex};
    use xpilot_formats::options::Rules;

    use super::*;
    use crate::Chart;

    fn chart(side: i32, outlines: &[Vec<Vec2>], base: Vec2) -> Chart {
        let vertex = |place| Vertex {
            position: clicks::from_pixels(place),
            edge: 1,
        };
        let wall = |outline: &Vec<Vec2>| Polygon {
            vertices: outline.iter().copied().map(vertex).collect(),
            style: 0,
            destroyed_style: None,
            role: Role::Wall,
        };
        let polygons = Polygons {
            size: IVec2::new(side, side + 13),
            wraps: false,
            styles: Styles::plain(),
            polygons: outlines.iter().map(wall).collect(),
            things: vec![Thing {
                position: clicks::from_pixels(base),
                kind: ThingKind::Base {
                    direction: 0,
                    team: None,
                    order: 0,
                    items: Vec::new(),
                },
            }],
        };
        let name = String::new;
        let map = Map::of_polygons(name(), name(), Mode::FreeForAll, polygons, <_>::default());
        Chart::new(map.unwrap().into(), &Rules::for_polygons())
    }

    fn cave(chart: &Chart, place: Vec2) -> Option<u32> {
        chart.caves.at(&chart.cells, chart.cells.at(place))
    }

    /// How many of 150 rooms, turned and shifted by chance, can be crossed by a door in a wall.
    fn rooms_crossed(door: f32, thickness: f32) -> usize {
        let mut dice = Pcg32::new(1, 1);
        let mut roll = move || dice.next_u32() as f32 / u32::MAX as f32;
        let is_crossed = |_: &u32| {
            let turn = Vec2::from_angle(7.0 * roll());
            let middle = Vec2::new(roll(), roll()) * 35.0 + 500.0;
            let at = |x, y| middle + turn.rotate(Vec2::new(x, y));
            let block = |[l, b, r, t]: [f32; 4]| vec![at(l, b), at(r, b), at(r, t), at(l, t)];
            let outlines = [
                block([250.0, -100.0, -250.0, 100.0]),
                block([0.0, -120.0, thickness, -door / 2.0]),
                block([0.0, door / 2.0, thickness, 120.0]),
            ];
            let chart = chart(1111, &outlines, at(-150.0, 0.0));
            assert_eq!(cave(&chart, at(0.0, 200.0)), None, "it is outside the cage");
            assert!(cave(&chart, at(-150.0, 0.0)).is_some());
            cave(&chart, at(-150.0, 0.0)) == cave(&chart, at(190.0, 0.0))
        };
        (0..150).filter(is_crossed).count()
    }

    #[test]
    fn a_passage_a_block_wide_is_found_at_any_angle_and_one_too_narrow_never_is() {
        let crossed = |door| [0.1, 12.0, 120.0].map(|thickness| rooms_crossed(door, thickness));
        assert_eq!([35.0, 42.0, 55.0].map(crossed), [[150; 3]; 3]);
        assert_eq!([0.0, 3.0, 15.0, 24.0].map(crossed), [[0; 3]; 4]);
    }

    #[test]
    fn a_finely_drawn_ring_round_the_largest_map_is_measured_by_few_edges() {
        let on_ring = |n| 15_750.0 + 15_000.0 * Vec2::from_angle(n as f32 * -1.0472e-4);
        let ring = [Vec::from_iter((0..60_000).map(on_ring))];
        let chart = chart(31_487, &ring, Vec2::splat(15_750.0));
        assert!(cave(&chart, Vec2::new(800.0, 15_750.0)).is_some());
        assert_eq!(cave(&chart, Vec2::new(680.0, 15_750.0)), None);
        let mut cells = Cells::new(chart.map.extent(), true);
        let edges = Edges::new(chart.map.polygons().unwrap(), &mut cells);
        for place in (0..60_000).step_by(97).map(on_ring) {
            assert!(edges.near(&cells, place).count() < 6);
            assert!(edges.room(&cells, place, |_| true) < 1.0);
        }
    }
}
