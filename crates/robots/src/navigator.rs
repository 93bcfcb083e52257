//! Following a route: where to point the ship's motion now, and how fast.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use xpilot_motion::Friction;

use crate::map::{BLOCK_SIDE, Goal, HALF_BLOCK, Obstacles, Route};
use crate::ship::RobotShip;

/// A route is not given up sooner than this many ticks, however its goal has moved.
const COMMITMENT: u32 = 8;
/// Ticks for which a goal that could not be reached is left alone.
const SHUN_TICKS: u32 = 300;
/// With less room than this a ship has to thread its way.
const TIGHT: f32 = 27.0;
/// The share of the engine that is counted on for braking.
const BRAKING: f32 = 0.6;

/// What following the route takes in this tick.
pub(crate) struct Course {
    pub(crate) velocity: Vec2,
    /// The way is barely wider than the ship.
    pub(crate) tight: bool,
    /// The ticks for which the same will do.
    pub(crate) steady_for: usize,
    /// Where to shoot a cannon or a target that is in the way.
    pub(crate) blocker: Option<Vec2>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Navigator {
    route: Route,
    /// Where the first goal was when the route was made.
    bound_for: Vec2,
    /// The farthest waypoint in plain sight.
    next: usize,
    /// The waypoint that the ship is passing.
    abreast: usize,
    planned_at: u32,
    headway: Headway,
    /// Places that are not worth trying for, each until a tick.
    shunned: Vec<(Vec2, u32)>,
}

/// Notices a gap that is narrower than the waypoints on either side of it suggest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Headway {
    /// Where it last got anywhere, and at which tick.
    mark: (Vec2, u32),
    balked_until: u32,
}

impl Headway {
    const PATIENCE: u32 = 24;

    /// `way` is what it has still to go in a straight line.
    fn watch(&mut self, position: Vec2, way: Vec2, now: u32) {
        if way.length() < HALF_BLOCK || position.distance(self.mark.0) > BLOCK_SIDE {
            self.mark = (position, now);
        } else if now.saturating_sub(self.mark.1) > Self::PATIENCE {
            self.balked_until = now + Self::PATIENCE;
        }
    }

    fn is_balked(&self, now: u32) -> bool {
        now < self.balked_until
    }
}

impl Navigator {
    pub(crate) fn forget(&mut self) {
        self.route.waypoints.clear();
    }

    pub(crate) fn shun(&mut self, place: Vec2, now: u32) {
        self.shunned.retain(|&(_, until)| until > now);
        self.shunned.push((place, now + SHUN_TICKS));
    }

    /// Leaves alone the goal that it was last bound for.
    pub(crate) fn give_up(&mut self, now: u32) {
        self.shun(self.bound_for, now);
    }

    /// What is left of the route to the first goal, or to the last once that is passed.
    pub(crate) fn places_ahead(&self) -> impl Iterator<Item = Vec2> {
        let (route, from) = (&self.route, self.abreast);
        let count = route.gate.checked_sub(from).unwrap_or(usize::MAX);
        (route
            .waypoints
            .iter()
            .skip(from)
            .take(count.saturating_add(1)))
        .map(|it| it.place)
    }

    pub(crate) fn shuns(&self, place: Vec2, now: u32) -> bool {
        self.shunned
            .iter()
            .any(|&(shunned, until)| until > now && shunned.distance(place) < 2.0 * BLOCK_SIDE)
    }

    /// The way past the `goals` at up to `cruise`, to a stop at the last; `None` if there is none.
    pub(crate) fn course(
        &mut self,
        obstacles: &Obstacles,
        ship: &RobotShip,
        goals: &[Goal],
        cruise: f32,
    ) -> Option<Course> {
        let (goal, now) = (goals.first()?, obstacles.view.tick);
        if self.shuns(goal.place, now) {
            return None;
        }
        if !self.still_serves(obstacles, ship, goal) {
            let found = (self.route).plan(obstacles, ship.position, goals, ship.thrust);
            if found.is_none() {
                self.shun(goal.place, now);
                return None;
            }
            (self.bound_for, self.planned_at) = (goal.place, now);
            (self.abreast, self.next) = (0, 0);
        }
        self.look_ahead(obstacles, ship, goal);

        let waypoints = &self.route.waypoints;
        let way = (obstacles.chart).offset(ship.position, waypoints[self.next].place);
        self.headway.watch(ship.position, way, now);
        let mut around = waypoints[self.next.saturating_sub(1)..].iter().take(5);
        let blocker = around.find_map(|waypoint| obstacles.blocker(waypoint.place));
        let mut near = waypoints[self.abreast.saturating_sub(1)..].iter().take(4);
        let tight = near.any(|waypoint| waypoint.room < TIGHT) || self.headway.is_balked(now);
        // No more than half of the way is flown without a look.
        let ticks = 0.5 * way.length() / ship.velocity.length().max(5.0);
        Some(Course {
            velocity: way.normalize_or_zero() * self.safe_speed(obstacles, ship, way, cruise),
            tight,
            steady_for: ticks as usize * usize::from(!tight && blocker.is_none()),
            blocker,
        })
    }

    fn still_serves(&self, obstacles: &Obstacles, ship: &RobotShip, goal: &Goal) -> bool {
        let (chart, Some(next)) = (obstacles.chart, self.route.waypoints.get(self.next)) else {
            return false;
        };
        let age = obstacles.view.tick.saturating_sub(self.planned_at);
        let way = chart.offset(ship.position, next.place);
        let lost = way.length() > 1.5 * lookout(ship) + 200.0
            || (self.next == 0 && !obstacles.is_clear(ship.position, way, 1.0));
        let drift = chart.distance(self.bound_for, goal.place);
        let tolerance = if self.route.by_wormhole {
            1000.0
        } else {
            20.0 + chart.distance(ship.position, goal.place) / 2.0
        };
        age < COMMITMENT || !(lost || drift > tolerance)
    }

    /// Moves `next` to the farthest waypoint that can be flown to in a straight line.
    fn look_ahead(&mut self, obstacles: &Obstacles, ship: &RobotShip, goal: &Goal) {
        let (chart, from) = (obstacles.chart, ship.position);
        let berth = (30.0 + ship.velocity.length()).min(obstacles.room(from) - 2.0);
        let to_goal = chart.offset(from, goal.place);
        let is_open = |index: usize, share: f32| {
            let waypoint = self.route.waypoints[index];
            let way = chart.offset(from, waypoint.place);
            let along = (to_goal.dot(way) / way.length_squared()).clamp(0.0, 1.0);
            let meets_goal = index <= self.route.gate
                || to_goal.distance(way * along) < goal.radius - 10.0 * share;
            let radius = (share * berth.min(waypoint.room - 2.0)).max(8.0);
            meets_goal && obstacles.is_clear(from, way, radius.min(berth.max(0.5)))
        };
        let mut next = self.next;
        while next > 0 && !is_open(next, 0.5) {
            next -= 1;
        }
        while let Some(further) = self.route.waypoints.get(next + 1) {
            let reached = next != self.route.gate
                && chart.distance(from, self.route.waypoints[next].place)
                    < HALF_BLOCK + 0.5 * ship.velocity.length();
            let way = chart.offset(from, further.place);
            if !(reached
                || way.length() < lookout(ship)
                    && is_open(next + 1, 1.0)
                    && obstacles.is_calm(from, way, ship.thrust))
            {
                break;
            }
            next += 1;
        }
        self.next = next;
        let gap = |index: usize| chart.distance(from, self.route.waypoints[index].place);
        self.abreast = (self.abreast.min(next)..next)
            .find(|&index| gap(index) < gap(index + 1))
            .unwrap_or(next);
    }

    /// The most, up to `cruise`, at which every bend and narrows ahead can still be taken.
    fn safe_speed(&self, obstacles: &Obstacles, ship: &RobotShip, way: Vec2, cruise: f32) -> f32 {
        /// Waypoints over which the route's direction is taken, to smooth its stairs.
        const CHORD: usize = 4;
        let chart = obstacles.chart;
        let (heading, mut distance) = way.normalize_and_length();
        let pull = chart.gravity(ship.position).dot(heading).max(0.0);
        let coasted = chart
            .flight
            .coasted(ship.velocity, Friction::Usual)
            .length();
        let drag = 0.5 * (ship.velocity.length() - coasted).max(0.0);
        let braking = 2.0 * (BRAKING * (ship.thrust - pull) + drag).max(0.1 * ship.thrust);
        let turning = ship.velocity.length() * 40.0 / ship.turn_rate as f32;
        let ahead = &self.route.waypoints[self.next..];
        let mut limit = cruise * cruise;
        for (index, waypoint) in ahead.iter().enumerate() {
            let sheddable = braking * (distance - turning).max(0.3 * distance);
            if sheddable > limit {
                break;
            }
            let width = 3.5 + 0.6 * (waypoint.room - HALF_BLOCK).max(0.0);
            limit = limit.min(width * width + sheddable);
            let Some(onward) = ahead[index + 1..].iter().take(CHORD).next_back() else {
                // A wormhole has to be flown into; anything else is stopped at.
                limit = limit.min(sheddable + if self.route.by_wormhole { 9.0 } else { 0.0 });
                break;
            };
            let onward = chart
                .offset(waypoint.place, onward.place)
                .normalize_or_zero();
            let bend = 1.0 - heading.dot(onward).max(0.0).powi(2);
            let overshoot = braking * 0.5 * (waypoint.room - HALF_BLOCK).clamp(4.0, 120.0);
            limit = limit.min((sheddable + overshoot) / bend.max(0.01));
            distance += chart.distance(waypoint.place, ahead[index + 1].place);
        }
        limit.sqrt()
    }
}

/// How many pixels ahead a route is looked along.
fn lookout(ship: &RobotShip) -> f32 {
    220.0 + 8.0 * ship.velocity.length()
}
