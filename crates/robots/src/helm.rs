//! Never giving up the way out.
//!
//! Before each action the helm plays it forward, followed by a full stop. If that would come too
//! near a wall, it takes the safest way out instead.

use glam::Vec2;

use crate::craft::{Action, Craft};
use crate::terrain::Terrain;

/// Ticks for which an open course is flown on one look.
pub(crate) const STRETCH: usize = 4;
/// Ticks played forward, at most.
const HORIZON: usize = 48;
/// A swinging ball never quite stops, and is soon past foretelling.
const TOWING_HORIZON: usize = 14;
/// On a base there is less room than one would like, and that is no emergency.
const TOLERANCE: f32 = 7.0;
/// Pixels from a ship's centre to the corners of its tail, and to its nose.
const TAIL: f32 = 12.0;
const NOSE: f32 = 15.0;

/// An action, and what will come in spite of it.
pub(crate) struct Verdict {
    pub(crate) action: Action,
    /// A wall is a tick or two away.
    pub(crate) brace: bool,
    /// The engine is too weak to stop short of a wall.
    pub(crate) doomed: bool,
}

impl Verdict {
    pub(crate) fn safe(action: Action) -> Self {
        Self {
            action,
            brace: false,
            doomed: false,
        }
    }
}

struct Helm<'a> {
    terrain: &'a Terrain<'a>,
    /// The pixels to keep from walls: at rest, for each unit of speed, and at most.
    margin: (f32, f32, f32),
    /// Walls may be touched at any angle.
    forgiving: bool,
}

/// `wish` if it leaves a way to stop, and otherwise the safest thing to do.
pub(crate) fn vet(wish: Action, craft: &Craft, terrain: &Terrain) -> Verdict {
    let (room, speed) = (hull_room(craft, terrain), craft.velocity.length());
    let wish = fit(wish, craft, room, terrain);
    if is_far_from_walls(craft, room) {
        return Verdict::safe(wish);
    }
    let helm = Helm::new(terrain, wish.tight);
    let risk = helm.danger(*craft, 1, |_| wish, f32::MAX);
    if risk <= helm.intrusion(room, speed).min(TOLERANCE) {
        return Verdict::safe(wish);
    }

    let (risk, action) = helm.way_out(craft, (risk - 1.0, wish));
    let nearest = [1.0, 2.0].map(|ticks| terrain.room(craft.position + ticks * craft.velocity));
    Verdict {
        action: fit(action, craft, room, terrain),
        brace: nearest[0].min(nearest[1]) < NOSE + speed && risk > TOLERANCE,
        doomed: risk > helm.margin.2 && speed > 10.0,
    }
}

/// What follows `wish` in the next tick, if both leave a way to stop.
pub(crate) fn vet_two(wish: Action, craft: &Craft, terrain: &Terrain) -> Option<Action> {
    let (room, next) = (terrain.room(craft.position), craft.follow_up(wish));
    let helm = Helm::new(terrain, false);
    let is_safe = || {
        let then = craft.after(wish, terrain.chart);
        terrain.room(then.position) >= helm.margin.2 && helm.danger(then, 1, |_| next, 0.0) == 0.0
    };
    let is_open = !wish.tight && craft.ball.is_none() && room >= helm.margin.2;
    (is_open && (is_far_from_walls(craft, room) || is_safe())).then_some(next)
}

/// The next actions towards a velocity, the first one last, if all can be flown without a look.
pub(crate) fn stretch(wanted: Vec2, craft: &Craft, terrain: &Terrain) -> Option<[Action; STRETCH]> {
    let helm = Helm::new(terrain, false);
    let (mut craft, mut actions) = (*craft, [Action::default(); STRETCH]);
    for action in actions.iter_mut().rev() {
        *action = craft.make_good(wanted, terrain.chart);
        craft = craft.after(*action, terrain.chart);
        if terrain.room(craft.position) < helm.margin.2 {
            return None;
        }
    }
    let is_safe = is_far_from_walls(&craft, terrain.room(craft.position))
        || helm.danger(craft, 0, |_| Action::default(), 0.0) == 0.0;
    is_safe.then_some(actions)
}

/// Whether it could stop in the `room` that it has, whichever way it is going.
fn is_far_from_walls(craft: &Craft, room: f32) -> bool {
    let speed = craft.velocity.length();
    let stopping = speed * speed / craft.thrust
        + (4.0 + 64.0 / craft.turn_rate as f32) * (speed + craft.thrust);
    room > stopping + 40.0 && craft.ball.is_none()
}

/// The room at a ship's centre, less what its nose takes of it beside a wall.
#[inline]
fn hull_room(craft: &Craft, terrain: &Terrain) -> f32 {
    let room = terrain.room(craft.position);
    if room > NOSE + 5.0 {
        return room;
    }
    room.min(TAIL + terrain.room(craft.position + NOSE * craft.heading.unit()))
}

/// A wall stops a turn, and the engine would then push the wrong way. So a ship with this little
/// `room` turns the other way round, or as far as it can.
#[inline]
fn fit(action: Action, craft: &Craft, room: f32, terrain: &Terrain) -> Action {
    if room > NOSE + 1.0 {
        action
    } else {
        squeeze(action, craft, terrain)
    }
}

fn squeeze(action: Action, craft: &Craft, terrain: &Terrain) -> Action {
    let at_nose = |turn: i32| terrain.room(craft.position + NOSE * (craft.heading + turn).unit());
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
    let turn = free(action.turn);
    if turn == action.turn {
        return action;
    }
    let about = action.turn.abs() == craft.turn_rate && free(-action.turn) == -action.turn;
    Action {
        turn: if about { -action.turn } else { turn },
        thrust: false,
        ..action
    }
}

impl<'a> Helm<'a> {
    fn new(terrain: &'a Terrain<'a>, tight: bool) -> Self {
        let forgiving = terrain.chart.rules.max_unshielded_player_wall_bounce_angle >= 180.0;
        let margin = match (tight, forgiving) {
            (true, true) => (7.0, 0.8, 30.0),
            (true, false) => (13.0, 0.5, 30.0),
            (false, _) => (20.0, 1.2, 30.0),
        };
        Self {
            terrain,
            margin,
            forgiving,
        }
    }

    /// The plan with the least risk, if any beats `best`, and its first action.
    fn way_out(&self, craft: &Craft, mut best: (f32, Action)) -> (f32, Action) {
        let mut consider = |ticks: usize, plan: &dyn Fn(&Craft) -> Action| {
            if best.0 > 0.0 {
                let risk = self.danger(*craft, ticks, plan, best.0);
                if risk < best.0 {
                    best = (risk, plan(craft));
                }
            }
        };
        consider(1, &|craft| craft.brake(self.terrain.chart));
        for ticks in [2, 7] {
            for eighth in [0, 1, -1, 2, -2, 3, -3, 4] {
                let direction = (craft.heading + 16 * eighth).unit();
                consider(ticks, &|craft| craft.push(direction));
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
        let graze = if self.forgiving {
            0.0
        } else {
            (TAIL + 2.0 - room).clamp(0.0, 4.0)
        };
        (self.intrusion(room, speed) + 3.0 * graze).min(self.margin.2)
    }

    /// The intrusion on the way to a stop, if the first ticks go as `plan` says. Mostly the worst
    /// counts, but so does the last, or a ship beside a wall would find it safest to stay there.
    /// It stops at the first figure that shows the danger to be over `enough`.
    fn danger(
        &self,
        mut craft: Craft,
        ticks: usize,
        plan: impl Fn(&Craft) -> Action,
        enough: f32,
    ) -> f32 {
        let chart = self.terrain.chart;
        let horizon = if craft.ball.is_some() {
            TOWING_HORIZON
        } else {
            HORIZON
        };
        let (mut worst, mut last) = (0.0_f32, 0.0);
        let mut room = hull_room(&craft, self.terrain);
        for tick in 0..horizon {
            let action = if tick < ticks {
                plan(&craft)
            } else {
                craft.brake(chart)
            };
            craft = craft.after(fit(action, &craft, room, self.terrain), chart);
            room = hull_room(&craft, self.terrain);
            let speed = craft.velocity.length();
            last = self.risk(room, speed);
            worst = worst.max(last);
            if room <= 0.0 {
                // Of the ways that end in the wall, the slowest and latest is best.
                return self.margin.2 + 2.0 * speed + 0.5 * (horizon - tick) as f32;
            }
            if worst * (2.0 / 3.0) > enough {
                return worst;
            }
            if tick + 1 >= ticks && speed < 0.7 * craft.thrust && craft.ball.is_none() {
                // What speed is left is too little for the engine to take away.
                craft.position += 2.0 * craft.velocity;
                last = self.risk(hull_room(&craft, self.terrain), speed);
                break;
            }
        }
        worst + (last - worst) / 3.0
    }
}
