//! Following a route: where to point the ship's motion now, and how fast.

use glam::{IVec2, Vec2};
use xpilot_formats::map::centre_of;

use crate::chart::{STEPS, cell_at};
use crate::craft::Craft;
use crate::helm;
use crate::route::{Goal, Route};
use crate::terrain::{BLOCK_SIDE, HALF_BLOCK, Terrain};

/// A route is not given up sooner than this many ticks, however its goal has moved.
const COMMITMENT: u32 = 8;
/// Ticks for which a goal that could not be reached is left alone.
const GRUDGE: u32 = 300;
/// With less room than this a ship has to thread its way.
const TIGHT: f32 = 27.0;
/// The share of the engine that is counted on for braking.
const BRAKING: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
struct Waypoint {
    place: Vec2,
    room: f32,
}

/// What following the route takes in this tick.
pub(crate) struct Course {
    pub(crate) velocity: Vec2,
    /// The way is barely wider than the ship.
    pub(crate) tight: bool,
    /// The same will do for the next few ticks.
    pub(crate) steady: bool,
    /// Where to shoot a cannon or a target that is in the way.
    pub(crate) blocker: Option<Vec2>,
}

#[derive(Debug, Default)]
pub(crate) struct Navigator {
    waypoints: Vec<Waypoint>,
    /// Where the first goal was when the route was made.
    bound_for: Vec2,
    /// The waypoint that meets the first goal, or leads to a wormhole instead.
    gate: usize,
    by_wormhole: bool,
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
#[derive(Debug, Default)]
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
        } else if now > self.mark.1 + Self::PATIENCE {
            self.balked_until = now + Self::PATIENCE;
        }
    }

    fn is_balked(&self, now: u32) -> bool {
        now < self.balked_until
    }
}

impl Navigator {
    pub(crate) fn forget(&mut self) {
        self.waypoints.clear();
    }

    pub(crate) fn shun(&mut self, place: Vec2, now: u32) {
        self.shunned.retain(|&(_, until)| until > now);
        self.shunned.push((place, now + GRUDGE));
    }

    pub(crate) fn shuns(&self, place: Vec2, now: u32) -> bool {
        self.shunned
            .iter()
            .any(|&(shunned, until)| until > now && shunned.distance(place) < 2.0 * BLOCK_SIDE)
    }

    /// The way past the `goals` at up to `cruise`, to a stop at the last; `None` if there is none.
    pub(crate) fn course(
        &mut self,
        terrain: &Terrain,
        craft: &Craft,
        goals: &[Goal],
        cruise: f32,
    ) -> Option<Course> {
        let (goal, now) = (goals.first()?, terrain.view.tick);
        if self.shuns(goal.place, now) {
            return None;
        }
        if !self.still_serves(terrain, craft, goal) && self.plan(terrain, craft, goals).is_none() {
            self.shun(goal.place, now);
            return None;
        }
        self.look_ahead(terrain, craft, goal);

        let way = terrain
            .chart
            .offset(craft.position, self.waypoints[self.next].place);
        self.headway.watch(craft.position, way, now);
        let around = &self.waypoints[self.next.saturating_sub(1)..];
        let blocker = around
            .iter()
            .take(5)
            .find_map(|waypoint| terrain.weak_spot(cell_at(waypoint.place)));
        let mut near = self.waypoints[self.abreast.saturating_sub(1)..]
            .iter()
            .take(4);
        let tight = near.any(|waypoint| waypoint.room < TIGHT) || self.headway.is_balked(now);
        let leeway = 2.0 * helm::STRETCH as f32 * craft.velocity.length().max(5.0);
        Some(Course {
            velocity: way.normalize_or_zero() * self.safe_speed(terrain, craft, way, cruise),
            tight,
            steady: !tight && blocker.is_none() && way.length() > leeway,
            blocker,
        })
    }

    fn still_serves(&self, terrain: &Terrain, craft: &Craft, goal: &Goal) -> bool {
        let (chart, Some(next)) = (terrain.chart, self.waypoints.get(self.next)) else {
            return false;
        };
        let age = terrain.view.tick.saturating_sub(self.planned_at);
        let way = chart.offset(craft.position, next.place);
        let lost = way.length() > 1.5 * lookout(craft) + 200.0
            || (self.next == 0 && !terrain.is_clear(craft.position, way, 1.0));
        let drift = chart.distance(self.bound_for, goal.place);
        let tolerance = if self.by_wormhole {
            1000.0
        } else {
            20.0 + chart.distance(craft.position, goal.place) / 2.0
        };
        age < COMMITMENT || !(lost || drift > tolerance)
    }

    fn plan(&mut self, terrain: &Terrain, craft: &Craft, goals: &[Goal]) -> Option<()> {
        let (chart, now) = (terrain.chart, terrain.view.tick);
        let from = open_cell_near(terrain, craft.position)?;
        let mut search = chart.search();
        let by_wormhole = !search.find(terrain, from, goals, craft.thrust);
        let goal = (!by_wormhole).then_some(goals[0]).or_else(|| {
            // Where a wormhole lets out is partly luck, so any is worth a try, and not always the same.
            let entrances = chart
                .map
                .wormholes()
                .iter()
                .filter(|(_, kind)| kind.is_entrance());
            let entrance = (now..)
                .zip(entrances)
                .map(|(luck, &(cell, _))| {
                    (
                        luck % 3 + 1,
                        Goal {
                            place: centre_of(cell),
                            radius: 0.0,
                        },
                    )
                })
                .filter(|(_, entrance)| {
                    cell_at(entrance.place) != from && search.may_reach(chart, from, entrance)
                })
                .min_by_key(|&(luck, entrance)| {
                    luck * chart.distance(craft.position, entrance.place) as u32
                })?
                .1;
            search
                .find(terrain, from, &[entrance], craft.thrust)
                .then_some(entrance)
        })?;
        self.adopt(terrain, search.route(), &goal);
        (self.bound_for, self.by_wormhole) = (goals[0].place, by_wormhole);
        (self.abreast, self.next, self.planned_at) = (0, 0, now);
        Some(())
    }

    fn adopt(&mut self, terrain: &Terrain, route: &Route, goal: &Goal) {
        self.waypoints.clear();
        self.waypoints
            .extend(route.iter().map(|&(cell, _)| roomiest_point(terrain, cell)));
        self.gate = route.iter().take_while(|&&(_, leg)| leg == 0).count() - 1;
        let gate = &mut self.waypoints[self.gate];
        let (outward, distance) = terrain
            .chart
            .offset(goal.place, gate.place)
            .normalize_and_length();
        if distance > goal.sure_radius() {
            gate.place = goal.place + outward * goal.sure_radius();
            gate.room = terrain.room(gate.place);
        }
    }

    /// Moves `next` to the farthest waypoint that can be flown to in a straight line.
    fn look_ahead(&mut self, terrain: &Terrain, craft: &Craft, goal: &Goal) {
        let (chart, from) = (terrain.chart, craft.position);
        let berth = (30.0 + craft.velocity.length()).min(terrain.room(from) - 2.0);
        let to_goal = chart.offset(from, goal.place);
        let is_open = |index: usize, share: f32| {
            let waypoint = self.waypoints[index];
            let way = chart.offset(from, waypoint.place);
            let along = (to_goal.dot(way) / way.length_squared()).clamp(0.0, 1.0);
            let meets_goal =
                index <= self.gate || to_goal.distance(way * along) < goal.radius - 10.0 * share;
            meets_goal
                && terrain.is_clear(
                    from,
                    way,
                    (share * berth.min(waypoint.room - 2.0))
                        .max(8.0)
                        .min(berth.max(0.5)),
                )
        };
        let mut next = self.next;
        while next > 0 && !is_open(next, 0.5) {
            next -= 1;
        }
        while let Some(further) = self.waypoints.get(next + 1) {
            let reached = next != self.gate
                && chart.distance(from, self.waypoints[next].place)
                    < HALF_BLOCK + 0.5 * craft.velocity.length();
            let way = chart.offset(from, further.place);
            if !(reached
                || way.length() < lookout(craft)
                    && is_open(next + 1, 1.0)
                    && terrain.is_calm(from, way, craft.thrust))
            {
                break;
            }
            next += 1;
        }
        self.next = next;
        let gap = |index: usize| chart.distance(from, self.waypoints[index].place);
        self.abreast = (self.abreast.min(next)..next)
            .find(|&index| gap(index) < gap(index + 1))
            .unwrap_or(next);
    }

    /// The most, up to `cruise`, at which every bend and narrows ahead can still be taken.
    fn safe_speed(&self, terrain: &Terrain, craft: &Craft, way: Vec2, cruise: f32) -> f32 {
        /// Waypoints over which the route's direction is taken, to smooth its stairs.
        const CHORD: usize = 4;
        let chart = terrain.chart;
        let (heading, mut distance) = way.normalize_and_length();
        let pull = chart.gravity(craft.position).dot(heading).max(0.0);
        let drag = 0.5 * chart.rules.friction.max(0.0) * craft.velocity.length();
        let braking = 2.0 * (BRAKING * (craft.thrust - pull) + drag).max(0.1 * craft.thrust);
        let turning = craft.velocity.length() * 40.0 / craft.turn_rate as f32;
        let ahead = &self.waypoints[self.next..];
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
                limit = limit.min(sheddable + if self.by_wormhole { 9.0 } else { 0.0 });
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
fn lookout(craft: &Craft) -> f32 {
    220.0 + 8.0 * craft.velocity.length()
}

/// Beside a wall, the middle of the way is often on the border between two cells.
fn roomiest_point(terrain: &Terrain, cell: IVec2) -> Waypoint {
    let at = |place| Waypoint {
        place,
        room: terrain.room(place),
    };
    let centre = at(centre_of(cell));
    if terrain.chart.clearance(cell) != 1 {
        return centre;
    }
    let shifted = STEPS.map(|step| at(centre.place + step.as_vec2() * (HALF_BLOCK - 0.5)));
    shifted.into_iter().fold(centre, |best, other| {
        if other.room > best.room + 1.0 {
            other
        } else {
            best
        }
    })
}

/// Routes run between open cells, but a ship may be in a half block.
fn open_cell_near(terrain: &Terrain, position: Vec2) -> Option<IVec2> {
    let around = STEPS
        .into_iter()
        .chain([IVec2::ZERO])
        .map(|step| cell_at(position) + step);
    around
        .filter(|&cell| terrain.obstacle(cell).is_none())
        .min_by_key(|&cell| centre_of(cell).distance_squared(position) as u32)
}
