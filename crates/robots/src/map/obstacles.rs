//! The map as it stands for one ship in one tick.

use glam::Vec2;
use xpilot_formats::map::Team;
use xpilot_motion::Surface;
use xpilot_pilot::{Item, View};

use super::chart::Chart;
use super::edges::ERROR;

/// Pixels beyond which no line is followed. No way across a map is as long.
const LONGEST_LINE: f32 = 50_000.0;

#[derive(Clone, Copy)]
pub(crate) struct Obstacles<'a> {
    pub(crate) chart: &'a Chart,
    pub(crate) view: &'a View,
    pub(crate) team: Option<Team>,
    /// They are those of a ball, which passes through ball areas.
    pub(super) is_ball: bool,
}

impl<'a> Obstacles<'a> {
    pub(crate) fn new(chart: &'a Chart, view: &'a View, team: Option<Team>) -> Self {
        let is_ball = false;
        Self {
            chart,
            view,
            team,
            is_ball,
        }
    }

    pub(crate) fn for_a_ball(self) -> Self {
        let is_ball = true;
        Self { is_ball, ..self }
    }

    pub(crate) fn is_ours(&self, team: Option<Team>) -> bool {
        team.is_some() && team == self.team
    }

    /// Whether it would stop this ship now.
    #[inline]
    pub(super) fn is_solid(&self, surface: Surface) -> bool {
        match surface {
            Surface::Edge | Surface::Wall | Surface::Treasure(_) => true,
            Surface::BallArea => !self.is_ball,
            Surface::BallTarget(_) | Surface::Wormhole(_) => false,
            Surface::Target(index) => self.is_target_solid(index),
            Surface::Cannon(index) => self.is_cannon_solid(index),
        }
    }

    /// It is, unless it is down or friendly enough to fly through.
    fn is_target_solid(&self, index: usize) -> bool {
        let (chart, targets) = (self.chart, &self.view.targets);
        // A view lists them all, so each is usually in its own place.
        let mut seen = targets.get(index).into_iter().chain(targets);
        (chart.rules.target_team_collision || !self.is_ours(chart.map.targets()[index].team))
            && (seen.find(|it| usize::from(it.index) == index)).is_none_or(|it| it.standing)
    }

    fn is_cannon_solid(&self, index: usize) -> bool {
        let (chart, mut seen) = (self.chart, self.view.cannons.iter());
        !(chart.rules.team_immunity && self.is_ours(chart.map.cannons()[index].team))
            && (seen.find(|it| usize::from(it.index) == index)).is_none_or(|it| it.standing)
    }

    /// Whether this ship has a gun or a laser.
    pub(crate) fn can_shoot(&self) -> bool {
        self.chart.rules.max_player_shots > 0 || self.view.hud.items[Item::Laser] > 0
    }

    /// Where to shoot to remove a cannon or a target, if it is in this ship's way and the ship can.
    pub(crate) fn weak_spot(&self, fixture: Surface) -> Option<Vec2> {
        let Chart { map, places, .. } = self.chart;
        let spot = match fixture {
            Surface::Target(it) if !self.is_ours(map.targets()[it].team) => places.targets[it],
            Surface::Cannon(it) => places.cannons[it],
            _ => return None,
        };
        (self.can_shoot() && self.is_solid(fixture)).then_some(spot)
    }

    /// The same for whatever closes the way at a waypoint.
    pub(crate) fn blocker(&self, place: Vec2) -> Option<Vec2> {
        let Chart { places, walls, .. } = self.chart;
        let has_fixtures = !places.targets.is_empty() || !places.cannons.is_empty();
        has_fixtures.then(|| walls.blocker(self, place))?
    }

    /// Pixels to the nearest wall or edge: exact up to a block, and never too high beyond that. Among
    /// polygons it does not tell which side of a wall the position is on.
    #[inline(always)]
    pub(crate) fn room(&self, position: Vec2) -> f32 {
        let cells = &self.chart.cells;
        let cell = cells.at(position);
        let within = position - cells.centre_of(cell);
        let Some(cell) = cells.on_map(cell) else {
            return 0.0;
        };
        match cells.near(cell).clearance() {
            0 | 1 => self.chart.walls.room(self, cell, within),
            clearance => {
                let to_border = 0.5 * cells.least_side - within.abs().max_element();
                to_border + f32::from(clearance - 1) * cells.least_side
            }
        }
    }

    /// The room at the end of a straight move, or none if that leads through a wall.
    #[inline(always)]
    pub(crate) fn room_after(&self, from: Vec2, to: Vec2) -> f32 {
        let room = self.room(to);
        let is_through = self.chart.cells.has_thin_walls
            && room < from.distance(to) + ERROR
            && self.chart.walls.is_crossed(self, from, to - from);
        if is_through { 0.0 } else { room }
    }

    /// Whether a place that may be anywhere is outside the walls, by more than so many pixels.
    pub(crate) fn is_free(&self, place: Vec2, radius: f32) -> bool {
        self.room(place) > radius && !self.chart.walls.is_buried(self, place)
    }

    /// Whether something of this `radius` can go straight from `from` along `way`. Between the
    /// points that are tried, a corner may reach a little into that radius.
    pub(crate) fn is_clear(&self, from: Vec2, way: Vec2, radius: f32) -> bool {
        const LEAST_STRIDE: f32 = 10.0;
        let (direction, length) = way.normalize_and_length();
        let (length, mut gone, mut least) = (length.min(LONGEST_LINE), 0.0_f32, f32::MAX);
        while gone < length + 0.5 * radius {
            let room = self.room(from + direction * gone.min(length));
            if room < radius {
                return false;
            }
            gone += room.max(LEAST_STRIDE);
            least = least.min(room);
        }
        // Only a stride that starts this near to a thin wall can have passed through it.
        !(self.chart.cells.has_thin_walls
            && least < LEAST_STRIDE
            && self.chart.walls.is_crossed(self, from, way))
    }

    /// True only if a line keeps about a block from all walls. It is quick, and may err towards false.
    pub(crate) fn is_wide_open(&self, from: Vec2, way: Vec2) -> bool {
        let (direction, length) = way.normalize_and_length();
        let (cells, mut left) = (&self.chart.cells, length.min(LONGEST_LINE));
        loop {
            let cell = cells.get(cells.at(from + direction * left));
            if cell.clearance() < 2 || left <= 0.0 {
                return cell.clearance() >= 2;
            }
            left = (left - f32::from(cell.clearance() - 2) * cells.least_side - 25.0).max(0.0);
        }
    }

    /// Whether nothing stands between `from` and the ball, cannon or target at the end of `way`.
    pub(crate) fn is_in_sight(&self, from: Vec2, way: Vec2) -> bool {
        self.chart.walls.is_in_sight(self, from, way)
    }

    /// Whether a straight line keeps out of wormholes, short of its end, and out of gravity that
    /// is too much for an engine of this `thrust`.
    pub(crate) fn is_calm(&self, from: Vec2, way: Vec2, thrust: f32) -> bool {
        const STRIDE: f32 = 25.0;
        let chart = self.chart;
        if !chart.has_traps {
            return true;
        }
        let bearable = (0.4 * thrust).max(1.1 * chart.gravity(from).length());
        let (direction, length) = way.normalize_and_length();
        (1..(length.min(LONGEST_LINE) / STRIDE) as i32).all(|stride| {
            let point = from + direction * STRIDE * stride as f32;
            chart.gravity(point).length_squared() <= bearable * bearable
                && !chart.walls.swallows(self, point, 14.0 * direction.perp())
        })
    }
}
