//! Seeing what is about to hit, and getting out of its way.

use glam::Vec2;
use xpilot_pilot::PilotId;
use xpilot_pilot::view::{ObjectKind, ShotKind};

use crate::aim::{SHIP_RADIUS, nearest_pass};
use crate::craft::{Action, Craft};
use crate::senses::Senses;

/// Ticks looked ahead.
const FORESIGHT: usize = 10;
/// Pixels by which it likes things to miss.
const MARGIN: f32 = 10.0;
/// Pixels that a dodge should keep from walls.
const WALL_BERTH: f32 = 22.0;
/// More than this many at once cannot be dodged anyway.
const MOST: usize = 12;
/// The lengths by which missiles tell their kind.
const TORPEDO: u8 = 18;
const HEAT_SEEKER: u8 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Menace {
    /// Anything that flies straight and that a shield stops.
    Projectile,
    SmartMissile,
    HeatSeeker,
    /// A ship or an asteroid, which is still there after it has hit.
    Body,
    /// A mine or a ball, which a shield does not help against.
    Obstacle,
}

#[derive(Clone, Copy, Debug)]
struct Threat {
    menace: Menace,
    /// From the ship.
    gap: Vec2,
    velocity: Vec2,
    /// The distance at which it touches.
    reach: f32,
}

/// Whatever may touch the ship in the next moments.
#[derive(Debug, Default)]
pub(crate) struct Threats(Vec<Threat>);

impl Threats {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `prey` is a ship that it means to run into. Ships are too big to overlook, even when not `alert`.
    pub(crate) fn scan(&mut self, prey: Option<PilotId>, alert: bool, senses: &Senses) {
        /// Pixels that its own engine may add to an approach.
        const LEEWAY: f32 = 50.0;
        let (view, rules) = (senses.view, senses.rules);
        let shots = view
            .shots
            .iter()
            .filter(|shot| rules.allow_player_killing && shot.kind != ShotKind::Harmless);
        let ships = view.ships.iter().filter(|ship| {
            ship.pilot != senses.id
                && Some(ship.pilot) != prey
                && !(ship.friend && rules.team_immunity)
                && !ship.devices.phasing
        });
        let balls = view
            .balls
            .iter()
            .filter(|ball| ball.towed_by != Some(senses.id));
        let objects = view.objects.iter().filter_map(|object| {
            let (menace, reach) = menace_of(object.kind)?;
            Some((menace, object.position, object.velocity, reach))
        });
        let all = shots
            .map(|shot| (Menace::Projectile, shot.position, shot.velocity, 0.0))
            .chain(balls.map(|ball| (Menace::Obstacle, ball.position, ball.velocity, 10.0)))
            .chain(objects)
            .take_while(|_| alert)
            .chain(ships.map(|ship| (Menace::Body, ship.position, ship.velocity, 20.0)));
        self.clear();
        self.0
            .extend(all.filter_map(|(menace, position, velocity, reach)| {
                let (gap, drift) = (senses.way_to(position), velocity - senses.craft.velocity);
                let threat = Threat {
                    menace,
                    gap,
                    velocity,
                    reach: SHIP_RADIUS + reach,
                };
                // What it has just fired is near, but leaving.
                let leaving =
                    gap.dot(drift) > 0.0 && !matches!(menace, Menace::Body | Menace::Obstacle);
                (!leaving && nearest_pass(gap, drift * FORESIGHT as f32) < threat.reach + LEEWAY)
                    .then_some(threat)
            }));
        self.0
            .sort_unstable_by_key(|threat| threat.gap.length_squared() as u32);
        self.0.truncate(MOST);
    }

    pub(crate) fn any_within(&self, distance: f32, menace: Menace) -> bool {
        self.0
            .iter()
            .any(|threat| threat.menace == menace && threat.gap.length() < distance)
    }

    /// `wish`, unless something would hit and a burst of the engine does better.
    pub(crate) fn dodge(&self, wish: Action, senses: &Senses) -> Action {
        if self.0.is_empty() {
            return wish;
        }
        let craft = &senses.craft;
        let carry_on = |tick: usize, _: &Craft| Action {
            turn: if tick == 0 { wish.turn } else { 0 },
            thrust: wish.thrust && tick < 3,
            ..wish
        };
        let mut best = (self.peril(carry_on, f32::MAX, senses), wish);
        for eighth in [0, 1, -1, 2, -2, 3, -3, 4] {
            if best.0 <= 0.0 {
                break;
            }
            let direction = (craft.heading + wish.turn + 16 * eighth).unit();
            let burst = |tick: usize, craft: &Craft| {
                if tick < 5 {
                    craft.push(direction)
                } else {
                    Action::default()
                }
            };
            let hits = self.peril(burst, best.0, senses);
            if hits < best.0 {
                let walls =
                    forecast(burst, senses).map(|craft| senses.terrain.room(craft.position));
                let harm = hits + (WALL_BERTH - walls.fold(WALL_BERTH, f32::min));
                if harm < best.0 {
                    best = (harm, craft.push(direction));
                }
            }
        }
        best.1
    }

    /// How badly a plan runs into threats. It stops counting at `enough`.
    fn peril(&self, plan: impl Fn(usize, &Craft) -> Action, enough: f32, senses: &Senses) -> f32 {
        let start = senses.craft.position;
        let gravity = senses.chart.gravity(start);
        let (mut hits, mut flown) = (0.0, Vec2::ZERO);
        for (tick, craft) in forecast(plan, senses).enumerate() {
            let ticks = tick as f32;
            for threat in &self.0 {
                let falls = threat.menace == Menace::Projectile && senses.rules.shots_gravity;
                let fall = if falls {
                    gravity * 0.5 * (ticks + 1.0)
                } else {
                    Vec2::ZERO
                };
                let gap = threat.gap + (threat.velocity + fall) * ticks - flown;
                let depth =
                    threat.reach + MARGIN - nearest_pass(gap, threat.velocity - craft.velocity);
                hits += depth.clamp(0.0, 2.0 * MARGIN).powi(2) / (4.0 + ticks);
            }
            if hits >= enough {
                break;
            }
            flown = craft.position - start;
        }
        hits
    }

    /// Whether something that a shield would stop hits within two ticks, or misses by under `margin`.
    pub(crate) fn is_imminent(&self, action: Action, margin: f32, senses: &Senses) -> bool {
        let velocity = senses.craft.after(action, senses.chart).velocity;
        self.0.iter().any(|threat| {
            threat.menace != Menace::Obstacle
                && nearest_pass(threat.gap, 2.0 * (threat.velocity - velocity))
                    < threat.reach + margin
        })
    }
}

/// The ship after each of the ticks that are looked ahead.
fn forecast(
    plan: impl Fn(usize, &Craft) -> Action,
    senses: &Senses,
) -> impl Iterator<Item = Craft> {
    let mut craft = senses.craft;
    (0..FORESIGHT).map(move |tick| {
        craft = craft.after(plan(tick, &craft), senses.chart);
        craft
    })
}

/// With the pixels that it reaches beyond its position.
fn menace_of(kind: ObjectKind) -> Option<(Menace, f32)> {
    Some(match kind {
        ObjectKind::Missile {
            length: TORPEDO, ..
        } => (Menace::Projectile, 45.0),
        // A guided missile closes in faster than its present course shows.
        ObjectKind::Missile {
            length: HEAT_SEEKER,
            ..
        } => (Menace::HeatSeeker, 30.0),
        ObjectKind::Missile { .. } => (Menace::SmartMissile, 20.0),
        ObjectKind::Laser {
            harmless: false, ..
        } => (Menace::Projectile, 4.0),
        ObjectKind::Asteroid { size, .. } => (Menace::Body, 13.0 * f32::from(size)),
        ObjectKind::Wreckage { deadly: true, .. } => (Menace::Projectile, 12.0),
        ObjectKind::Mine {
            harmless: false, ..
        } => (Menace::Obstacle, 100.0),
        _ => return None,
    })
}
