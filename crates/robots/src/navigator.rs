//! Following a route: where to point the ship's motion now, and how fast.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{cell_at, centre_of};

use crate::Chart;
use crate::helm::Craft;
use crate::route::Route;

/// Pixels kept from walls when cutting across a route's corners.
const BERTH: f32 = 30.0;
/// How many pixels ahead a route is looked along.
const LOOKOUT: f32 = 300.0;
/// A route is not given up sooner than this many ticks, however its end has moved.
const COMMITMENT: u32 = 14;

#[derive(Debug, Default)]
pub(crate) struct Navigator {
    route: Route,
    /// The farthest waypoint in plain sight.
    next: usize,
    age: u32,
}

impl Navigator {
    pub(crate) fn forget(&mut self) {
        self.route.clear();
    }

    /// The velocity that leads to `goal` at up to `cruise`; `None` if there is no way.
    pub(crate) fn course(
        &mut self,
        chart: &Chart,
        craft: &Craft,
        goal: Vec2,
        cruise: f32,
    ) -> Option<Vec2> {
        self.age += 1;
        if !self.still_serves(chart, craft, goal) {
            self.forget();
            self.route = chart.route(
                open_cell_near(chart, craft.position)?,
                open_cell_near(chart, goal)?,
                craft.thrust,
            )?;
            (self.next, self.age) = (0, 0);
        }

        let room = chart.room(craft.position);
        let berth = BERTH.min(room - 1.0);
        let way_to =
            |waypoint: usize| chart.offset(craft.position, centre_of(self.route[waypoint]));
        while self.next > 0
            && !chart.is_clear(craft.position, way_to(self.next), berth.min(BERTH / 2.0))
        {
            self.next -= 1;
        }
        while self.next + 1 < self.route.len() {
            let (reached, further) = (
                way_to(self.next).length() < BERTH / 2.0,
                way_to(self.next + 1),
            );
            if !(reached
                || further.length() < LOOKOUT && chart.is_clear(craft.position, further, berth))
            {
                break;
            }
            self.next += 1;
        }

        let (direction, distance) = way_to(self.next).normalize_and_length();
        let stoppable = (0.5 * craft.thrust * distance).sqrt();
        Some(direction * cruise.min(stoppable).min(room / 5.0))
    }

    /// Whether the ship is suddenly far from its route, as after a wormhole.
    pub(crate) fn has_jumped(&self, chart: &Chart, craft: &Craft) -> bool {
        self.route.get(self.next).is_some_and(|&next| {
            !chart.is_clear(
                craft.position,
                chart.offset(craft.position, centre_of(next)),
                1.0,
            )
        })
    }

    fn still_serves(&self, chart: &Chart, craft: &Craft, goal: Vec2) -> bool {
        let (Some(&next), Some(&end)) = (self.route.get(self.next), self.route.last()) else {
            return false;
        };
        let off_route = chart.offset(craft.position, centre_of(next));
        let lost = off_route.length() > 1.5 * LOOKOUT
            || (self.next == 0 && !chart.is_clear(craft.position, off_route, 1.0));
        let drift = chart.offset(centre_of(end), goal).length();
        let outdated = drift > 70.0 + chart.offset(craft.position, goal).length() / 3.0;
        self.age < COMMITMENT || !(lost || outdated)
    }
}

/// Routes run between open cells, but a ship or a goal may be in a half block or a fuel station.
pub(crate) fn open_cell_near(chart: &Chart, position: Vec2) -> Option<IVec2> {
    let around = (0..9).map(|n| cell_at(position) + IVec2::new(n / 3 - 1, n % 3 - 1));
    around
        .filter(|&cell| chart.is_open(cell))
        .min_by_key(|&cell| centre_of(cell).distance_squared(position) as u32)
}
