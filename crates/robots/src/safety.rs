//! Keeping a ship off the walls.
//!
//! Each manoeuvre is first played forward, followed by a full stop. If that would come too near a wall,
//! the ship takes the safest way out instead.

use glam::Vec2;

use crate::map::Obstacles;
use crate::plan::{Move, Plan, SHORT_PLAN};
use crate::ship::{Manoeuvre, RobotShip};

/// Ticks played forward, at most.
const HORIZON: usize = 48;
/// A swinging ball never quite stops, and is soon past foretelling.
const TOWING_HORIZON: usize = 14;
/// On a base there is less room than one would like, and that is no emergency.
const TOLERANCE: f32 = 7.0;
/// Pixels from a ship's centre to the corners of its tail, and to its nose.
const TAIL: f32 = 12.0;
const NOSE: f32 = 15.0;

/// A manoeuvre, and what will come in spite of it.
pub(crate) struct SafeAction {
    pub(crate) manoeuvre: Move,
    /// A wall is a tick or two away.
    pub(crate) brace: bool,
    /// The engine is too weak to stop short of a wall.
    pub(crate) doomed: bool,
}

impl SafeAction {
    pub(crate) fn plain(manoeuvre: impl Into<Move>) -> Self {
        Self {
            manoeuvre: manoeuvre.into(),
            brace: false,
            doomed: false,
        }
    }
}

struct WallCheck<'a> {
    obstacles: &'a Obstacles<'a>,
    /// The pixels to keep from walls: at rest, for each unit of speed, and at most.
    margin: (f32, f32, f32),
    /// Walls may be touched at any angle.
    forgiving: bool,
}

/// `intent` if it leaves a way to stop, and otherwise the safest thing to do.
pub(crate) fn check(intent: Manoeuvre, ship: &RobotShip, obstacles: &Obstacles) -> SafeAction {
    let (room, speed) = (
        hull_room(ship, ship.position, obstacles),
        ship.velocity.length(),
    );
    let intent = fit(intent, ship, room, obstacles);
    let walls = WallCheck::new(obstacles, intent.tight);
    let risk = walls.risk_of(*ship, 1, |_| intent, f32::MAX);
    if risk <= walls.intrusion(room, speed).min(TOLERANCE) {
        return SafeAction::plain(intent);
    }

    let (risk, manoeuvre) = walls.way_out(ship, (risk - 1.0, intent));
    let ahead = [1.0, 2.0].map(|ticks| ship.position + ticks * ship.velocity);
    let nearest = ahead.map(|place| obstacles.room_after(ship.position, place));
    SafeAction {
        manoeuvre: fit(manoeuvre, ship, room, obstacles).into(),
        brace: nearest[0].min(nearest[1]) < NOSE + speed && risk > TOLERANCE,
        doomed: risk > walls.margin.2 && speed > 10.0,
    }
}

/// `intent` and what follows it in the next tick, if both leave a way to stop.
pub(crate) fn plan_two(intent: Manoeuvre, ship: &RobotShip, obstacles: &Obstacles) -> Option<Plan> {
    let walls = WallCheck::new(obstacles, false);
    if intent.tight || ship.ball.is_some() || obstacles.room(ship.position) < walls.margin.2 {
        return None;
    }
    let (then, next) = (ship.after(intent, obstacles.chart), ship.follow_up(intent));
    let has_room = obstacles.room_after(ship.position, then.position) >= walls.margin.2;
    (has_room && walls.risk_of(then, 1, |_| next, 0.0) == 0.0).then(|| Plan::of([intent, next]))
}

/// The `most` ticks of working towards a velocity, or else a short plan's, if they can be flown without
/// a look.
pub(crate) fn plan_cruise(
    wanted: Vec2,
    most: usize,
    ship: &RobotShip,
    obstacles: &Obstacles,
) -> Option<Plan> {
    let walls = WallCheck::new(obstacles, false);
    let (mut ship, mut plan, mut short) = (*ship, Plan::default(), None);
    let can_stop = |&(ship, _): &(RobotShip, Plan)| {
        walls.risk_of(ship, 0, |_| Manoeuvre::default(), 0.0) == 0.0
    };
    for ticks in 1..most + 1 {
        let (from, manoeuvre) = (ship.position, ship.make_good(wanted, obstacles.chart));
        plan.push(manoeuvre.into());
        ship = ship.after(manoeuvre, obstacles.chart);
        if obstacles.room_after(from, ship.position) < walls.margin.2 {
            break;
        } else if ticks == most && can_stop(&(ship, plan)) {
            return Some(plan);
        } else if ticks == SHORT_PLAN && ticks < most {
            short = Some((ship, plan));
        }
    }
    Some(short.filter(can_stop)?.1)
}

/// Whether the way to a stop is so plainly open that it need not be played forward.
#[inline]
fn has_room_to_stop(ship: &RobotShip, obstacles: &Obstacles) -> bool {
    /// The share of the engine that is counted on.
    const BRAKING: f32 = 0.85;
    let (chart, rules) = (obstacles.chart, &obstacles.chart.rules);
    let is_plain = rules.coriolis == 0 && rules.friction >= 0.0;
    let is_weak = |it: &Vec2| is_plain && ship.ball.is_none() && it.length() < 0.25 * ship.thrust;
    let gravity = chart.even.map(|even| even.gravity);
    gravity.filter(is_weak).is_some_and(|gravity| {
        let turning = ship.ticks_to_turn_about();
        let turned = ship.velocity + gravity * turning;
        let braking = turned.length() / (BRAKING * ship.thrust - gravity.length());
        let way = ship.velocity * turning + gravity * chart.flight.fall(turning);
        obstacles.is_wide_open(ship.position, way + turned * (0.5 * braking + 0.5))
    })
}

/// The room at the centre of a ship that has come `from` somewhere, less what its nose takes of it
/// beside a wall.
#[inline]
fn hull_room(ship: &RobotShip, from: Vec2, obstacles: &Obstacles) -> f32 {
    let room = obstacles.room_after(from, ship.position);
    if room > NOSE + 5.0 {
        return room;
    }
    room.min(TAIL + nose_room(ship, 0, obstacles))
}

/// The room at its nose after a turn by so many steps.
fn nose_room(ship: &RobotShip, turn: i32, obstacles: &Obstacles) -> f32 {
    obstacles.room_after(
        ship.position,
        ship.position + NOSE * (ship.heading + turn).unit(),
    )
}

/// A wall stops a turn, and the engine would then push the wrong way. So a ship with this little
/// `room` turns the other way round, or as far as it can.
#[inline]
fn fit(manoeuvre: Manoeuvre, ship: &RobotShip, room: f32, obstacles: &Obstacles) -> Manoeuvre {
    if room > NOSE + 1.0 {
        return manoeuvre;
    }
    squeeze(manoeuvre, ship, obstacles)
}

fn squeeze(manoeuvre: Manoeuvre, ship: &RobotShip, obstacles: &Obstacles) -> Manoeuvre {
    let at_nose = |turn: i32| nose_room(ship, turn, obstacles);
    let least = at_nose(0).min(1.0);
    let free = |turn: i32| {
        let steps = (0..turn.abs())
            .step_by(4)
            .map(|gone| (gone + 4).min(turn.abs()) * turn.signum());
        steps
            .take_while(|&turn| at_nose(turn) >= least)
            .last()
            .unwrap_or(0)
    };
    let turn = free(manoeuvre.turn);
    if turn == manoeuvre.turn {
        return manoeuvre;
    }
    let about = manoeuvre.turn.abs() == ship.turn_rate && free(-manoeuvre.turn) == -manoeuvre.turn;
    Manoeuvre {
        turn: if about { -manoeuvre.turn } else { turn },
        thrust: false,
        ..manoeuvre
    }
}

impl<'a> WallCheck<'a> {
    fn new(obstacles: &'a Obstacles<'a>, tight: bool) -> Self {
        let rules = &obstacles.chart.rules;
        let forgiving = rules.max_unshielded_player_wall_bounce_angle >= 180.0;
        let margin = match (tight, forgiving) {
            (true, true) => (7.0, 0.8, 30.0),
            (true, false) => (13.0, 0.5, 30.0),
            (false, _) => (20.0, 1.2, 30.0),
        };
        Self {
            obstacles,
            margin,
            forgiving,
        }
    }

    /// The plan with the least risk, if any beats `best`, and its first manoeuvre.
    fn way_out(&self, ship: &RobotShip, mut best: (f32, Manoeuvre)) -> (f32, Manoeuvre) {
        let mut consider = |ticks: usize, plan: &dyn Fn(&RobotShip) -> Manoeuvre| {
            if best.0 > 0.0 {
                let risk = self.risk_of(*ship, ticks, plan, best.0);
                if risk < best.0 {
                    best = (risk, plan(ship));
                }
            }
        };
        consider(1, &|ship| ship.brake(self.obstacles.chart));
        for ticks in [2, 7] {
            for eighth in [0, 1, -1, 2, -2, 3, -3, 4] {
                let direction = (ship.heading + 16 * eighth).unit();
                consider(ticks, &|ship| ship.push(direction));
            }
        }
        best
    }

    /// Pixels by which a ship is nearer to a wall than it should be at its speed.
    fn intrusion(&self, room: f32, speed: f32) -> f32 {
        let (at_rest, per_speed, most) = self.margin;
        ((at_rest + per_speed * speed).min(most) - room).max(0.0)
    }

    /// The same, with far more for a touch that would be fatal.
    fn risk(&self, room: f32, speed: f32) -> f32 {
        let graze = (TAIL + 2.0 - room).clamp(0.0, 4.0) * f32::from(!self.forgiving);
        (self.intrusion(room, speed) + 3.0 * graze).min(self.margin.2)
    }

    /// The intrusion on the way to a stop, if the first ticks go as `plan` says. Mostly the worst
    /// counts, but so does the last, or a ship beside a wall would find it safest to stay there.
    /// It stops at the first figure that shows the risk to be over `enough`.
    fn risk_of(
        &self,
        mut ship: RobotShip,
        ticks: usize,
        plan: impl Fn(&RobotShip) -> Manoeuvre,
        enough: f32,
    ) -> f32 {
        let chart = self.obstacles.chart;
        let horizon = ship.ball.map_or(HORIZON, |_| TOWING_HORIZON);
        let (mut worst, mut last) = (0.0_f32, 0.0);
        let mut room = hull_room(&ship, ship.position, self.obstacles);
        for tick in 0..horizon {
            if tick == ticks && has_room_to_stop(&ship, self.obstacles) {
                last = 0.0;
                break;
            }
            let manoeuvre = if tick < ticks {
                plan(&ship)
            } else {
                ship.brake(chart)
            };
            let from = ship.position;
            ship = ship.after(fit(manoeuvre, &ship, room, self.obstacles), chart);
            room = hull_room(&ship, from, self.obstacles);
            let speed = ship.velocity.length();
            last = self.risk(room, speed);
            worst = worst.max(last);
            if room <= 0.0 {
                // Of the ways that end in the wall, the slowest and latest is best.
                return self.margin.2 + 2.0 * speed + 0.5 * (horizon - tick) as f32;
            }
            if worst * (2.0 / 3.0) > enough {
                return worst;
            }
            if tick + 1 >= ticks && speed < 0.7 * ship.thrust && ship.ball.is_none() {
                // What speed is left is too little for the engine to take away.
                ship.position += 2.0 * ship.velocity;
                last = self.risk(hull_room(&ship, from, self.obstacles), speed);
                break;
            }
        }
        worst + (last - worst) / 3.0
    }
}
