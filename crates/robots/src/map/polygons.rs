//! The walls of a polygon map.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{Polygons, Team, cell_at};
use xpilot_motion::{Geometry, Space, Surface, Surroundings, clicks};

use super::cells::{Cells, HALF_BLOCK, HOPS, square};
use super::chart::Chart;
use super::costs::{BARRED, BESIDE_A_WALL, SHOOTING_THROUGH, SQUEEZED, THROUGH_A_WORMHOLE};
use super::edges::{Edge, Edges};
use super::obstacles::Obstacles;
use super::passages::{self, LEAST_ROOM, Outlines, Point};
use super::route::Waypoint;
use super::search::Stop;
use super::walls::Walls;

#[derive(Debug)]
pub(super) struct PolygonWalls {
    /// Its gravity is not kept up to date. The chart's map has that.
    space: Space,
    pub(super) edges: Edges,
    /// By the index of the cell.
    points: Vec<Point>,
}

impl PolygonWalls {
    pub(super) fn new(map: &Arc<Map>, polygons: &Polygons) -> (Self, Cells) {
        let (space, mut cells) = (Space::new(Arc::clone(map)), Cells::new(map.extent(), true));
        let mut edges = Edges::new(polygons, &mut cells);
        let points = passages::explore(&space, &mut edges, &mut cells);
        let walls = Self {
            space,
            edges,
            points,
        };
        (walls, cells)
    }

    pub(super) fn outlines<'a>(&'a self, cells: &'a Cells) -> Outlines<'a> {
        Outlines {
            space: &self.space,
            edges: &self.edges,
            cells,
        }
    }

    /// Of a cell that may be beyond the seam.
    pub(super) fn point(&self, cells: &Cells, cell: IVec2) -> Vec2 {
        cells.centre_of(cell) + self.points[cells.index(cells.wrapped(cell))].shift()
    }

    /// Where the hop into a cell starts, and its way from there.
    fn line_into(&self, cells: &Cells, cell: IVec2, hop: usize) -> (Vec2, Vec2) {
        let from = self.point(cells, cell - HOPS[hop]);
        (from, self.point(cells, cell) - from)
    }

    /// Where the hop into a cell meets a cannon, a target or a wormhole that this ship cannot pass.
    fn fixture_before(
        &self,
        obstacles: &Obstacles,
        cell: IVec2,
        hop: usize,
    ) -> Option<(Vec2, Surface)> {
        let cells = &obstacles.chart.cells;
        (self.points[cells.index(cell)].past_fixtures.has(hop)).then_some(())?;
        let (from, way) = self.line_into(cells, cell, hop);
        let counts = |it| obstacles.is_solid(it) || obstacles.chart.is_entrance(it);
        self.outlines(cells).fixture_on(from, way, counts)
    }
}

impl Walls for PolygonWalls {
    fn room(&self, obstacles: &Obstacles, cell: IVec2, within: Vec2) -> f32 {
        let (cells, edges) = (&obstacles.chart.cells, &self.edges);
        edges.room(cells, cells.centre_of(cell) + within, |edge| {
            obstacles.is_solid(edge.surface)
                && (!edge.is_one_way || edges.faces(edge, obstacles.view.centre))
        })
    }

    fn is_crossed(&self, obstacles: &Obstacles, from: Vec2, way: Vec2) -> bool {
        let outlines = self.outlines(&obstacles.chart.cells);
        (outlines.first_met(from, way, |it| obstacles.is_solid(it))).is_some()
    }

    fn is_buried(&self, obstacles: &Obstacles, place: Vec2) -> bool {
        let place = self.outlines(&obstacles.chart.cells).clicks(place);
        (self
            .space
            .walls(|it| obstacles.is_solid(it))
            .embedded(place))
        .is_some()
    }

    /// A shot that stops at a cannon or a target which it can harm has got far enough.
    fn is_in_sight(&self, obstacles: &Obstacles, from: Vec2, way: Vec2) -> bool {
        let outlines = self.outlines(&obstacles.chart.cells);
        (outlines.first_met(from, way, |it| obstacles.is_solid(it)))
            .is_none_or(|it| !obstacles.is_ball && obstacles.weak_spot(it.surface).is_some())
    }

    fn swallows(&self, obstacles: &Obstacles, place: Vec2, reach: Vec2) -> bool {
        let (chart, reach) = (obstacles.chart, reach.length());
        let counts = |edge: &Edge| chart.is_entrance(edge.surface);
        (self.edges.nearest(&chart.cells, place, reach, counts)).is_some()
    }

    /// A large fixture is shot where the route meets it, since its middle may be out of range.
    fn blocker(&self, obstacles: &Obstacles, place: Vec2) -> Option<Vec2> {
        let counts = |edge: &Edge| obstacles.weak_spot(edge.surface).is_some();
        let (edge, away) =
            (self.edges).nearest(&obstacles.chart.cells, place, LEAST_ROOM, counts)?;
        let inward = (obstacles.chart).offset(place - away, obstacles.weak_spot(edge.surface)?);
        Some(place - away + inward.clamp_length_max(HALF_BLOCK))
    }

    /// The nearest that it can fly straight to. A ball's route may start in a ball area.
    fn first_cell(&self, obstacles: &Obstacles, position: Vec2) -> Option<IVec2> {
        let cells = &obstacles.chart.cells;
        let (middle, obstacles) = (cells.wrapped(cells.at(position)), obstacles.for_a_ball());
        let position = cells.centre_of(middle) + position - cells.centre_of(cells.at(position));
        let (mut least, mut nearest) = (f32::MAX, None);
        for cell in square(2).map(|hop| middle + hop) {
            let way = self.point(cells, cell) - position;
            if way.length() < least
                && cells.is_open(cells.wrapped(cell))
                && !self.is_crossed(&obstacles, position, way)
            {
                (least, nearest) = (way.length(), Some(cells.wrapped(cell)));
            }
        }
        nearest
    }

    fn point_of(&self, chart: &Chart, cell: IVec2) -> Vec2 {
        self.point(&chart.cells, cell)
    }

    fn cost(&self, obstacles: &Obstacles, cell: IVec2, hop: usize) -> u32 {
        let point = self.points[obstacles.chart.cells.index(cell)];
        match self.fixture_before(obstacles, cell, hop) {
            Some((_, Surface::Wormhole(_))) => THROUGH_A_WORMHOLE,
            Some((_, fixture)) if obstacles.weak_spot(fixture).is_some() => SHOOTING_THROUGH,
            Some(_) => BARRED,
            None if point.room < 17 => 2 * SQUEEZED,
            None if point.room < 26 => SQUEEZED,
            None if point.shift() == Vec2::ZERO => BESIDE_A_WALL - 1,
            None => BESIDE_A_WALL,
        }
    }

    /// Between two cells' points there may be a fixture to shoot, or a corner to keep wide of.
    fn add_waypoints(&self, obstacles: &Obstacles, stop: Stop, waypoints: &mut Vec<Waypoint>) {
        let cells = &obstacles.chart.cells;
        let end = Waypoint::at(self.point(cells, stop.cell), obstacles);
        let between = stop.hop.zip(waypoints.last()).and_then(|(hop, last)| {
            cells.near(stop.cell).clearance().lt(&2).then_some(())?;
            if let Some((place, _)) = self.fixture_before(obstacles, stop.cell, hop) {
                return Some(place);
            }
            let (outlines, (from, way)) =
                (self.outlines(cells), self.line_into(cells, stop.cell, hop));
            let corners = outlines.corners_beside(from, way).into_iter().flatten();
            let (_, corner) = (corners.filter(|it| it.0 < last.room.min(end.room) - 2.0))
                .min_by(|a, b| a.0.total_cmp(&b.0))?;
            Some(outlines.widened(from + corner.project_onto(way), |it| obstacles.is_solid(it)))
        });
        waypoints.extend(between.map(|place| Waypoint::at(place, obstacles)));
        waypoints.push(end);
    }

    fn surroundings(&self, chart: &Chart, position: Vec2) -> Surroundings {
        let place = self.outlines(&chart.cells).clicks(position);
        Surroundings {
            gravity: chart.map.gravity_at(cell_at(clicks::to_pixels(place))),
            friction: self.space.surroundings(place).friction,
        }
    }

    fn base_team_at(&self, chart: &Chart, position: Vec2) -> Option<Team> {
        let mut bases = chart.map.bases().iter();
        bases
            .find(|base| is_at(base.position, position, chart))?
            .team
    }

    fn treasure_at(&self, chart: &Chart, position: Vec2) -> Option<bool> {
        let mut homes = chart.map.treasures().iter();
        (homes.any(|home| is_at(home.position, position, chart))).then_some(true)
    }
}

fn is_at(thing: IVec2, position: Vec2, chart: &Chart) -> bool {
    let way = chart.offset(clicks::to_pixels(thing), position);
    way.abs().max_element() < HALF_BLOCK
}
