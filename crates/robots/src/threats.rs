//! Seeing what is about to hit, and getting out of its way.

use glam::Vec2;
use xpilot_pilot::PilotId;
use xpilot_pilot::view::{ObjectKind, ShotKind};

use crate::aim::{SHIP_RADIUS, nearest_pass};
use crate::plan::Move;
use crate::senses::Senses;
use crate::ship::{Manoeuvre, RobotShip};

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
pub(crate) enum ThreatKind {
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
    kind: ThreatKind,
    /// From the ship.
    gap: Vec2,
    velocity: Vec2,
    /// The distance at which it touches.
    reach: f32,
}

/// Whatever may touch the ship in the next moments.
#[derive(Clone, Debug, Default)]
pub(crate) struct Threats(Vec<Threat>);

impl Threats {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `prey` is a ship that it means to run into. Ships are too big to overlook, even when not `alert`.
    pub(crate) fn scan(&mut self, prey: Option<PilotId>, alert: bool, senses: &Senses) {
        /// Pixels that its own engine may add to an approach.
        const LEEWAY: f32 = 50.0;
        let (view, rules) = (senses.view, senses.rules);
        let shots = (view.shots.iter())
            .filter(|shot| rules.allow_player_killing && shot.kind != ShotKind::Harmless);
        let ships = view.ships.iter().filter(|ship| {
            ship.pilot != senses.id
                && Some(ship.pilot) != prey
                && !(ship.friend && rules.team_immunity)
                && !ship.devices.phasing
        });
        let balls = (view.balls.iter()).filter(|ball| ball.towed_by != Some(senses.id));
        let objects = view.objects.iter().filter_map(|object| {
            let (kind, reach) = kind_of(object.kind)?;
            Some((kind, object.position, object.velocity, reach))
        });
        let all = shots
            .map(|shot| (ThreatKind::Projectile, shot.position, shot.velocity, 0.0))
            .chain(balls.map(|ball| (ThreatKind::Obstacle, ball.position, ball.velocity, 10.0)))
            .chain(objects)
            .take_while(|_| alert)
            .chain(ships.map(|ship| (ThreatKind::Body, ship.position, ship.velocity, 20.0)));
        self.0.clear();
        self.0
            .extend(all.filter_map(|(kind, position, velocity, reach)| {
                let (gap, drift) = (senses.way_to(position), velocity - senses.ship.velocity);
                let threat = Threat {
                    kind,
                    gap,
                    velocity,
                    reach: SHIP_RADIUS + reach,
                };
                // What it has just fired is near, but leaving.
                let leaving = gap.dot(drift) > 0.0
                    && !matches!(kind, ThreatKind::Body | ThreatKind::Obstacle);
                (!leaving && nearest_pass(gap, drift * FORESIGHT as f32) < threat.reach + LEEWAY)
                    .then_some(threat)
            }));
        self.0
            .sort_unstable_by_key(|threat| threat.gap.length_squared() as u32);
        self.0.truncate(MOST);
    }

    pub(crate) fn any_within(&self, distance: f32, kind: ThreatKind) -> bool {
        self.0
            .iter()
            .any(|threat| threat.kind == kind && threat.gap.length() < distance)
    }

    /// `intent`, unless something would hit and a burst of the engine does better.
    pub(crate) fn dodge(&self, intent: Manoeuvre, senses: &Senses) -> Manoeuvre {
        if self.0.is_empty() {
            return intent;
        }
        let ship = &senses.ship;
        let carry_on = |tick: usize, _: &RobotShip| Manoeuvre {
            turn: if tick == 0 { intent.turn } else { 0 },
            thrust: intent.thrust && tick < 3,
            ..intent
        };
        let mut best = (self.exposure(carry_on, f32::MAX, senses), intent);
        for eighth in [0, 1, -1, 2, -2, 3, -3, 4] {
            if best.0 <= 0.0 {
                break;
            }
            let direction = (ship.heading + intent.turn + 16 * eighth).unit();
            let burst = |tick: usize, ship: &RobotShip| {
                if tick < 5 {
                    ship.push(direction)
                } else {
                    Manoeuvre::default()
                }
            };
            let hits = self.exposure(burst, best.0, senses);
            if hits < best.0 {
                let (mut ship, mut room) = (*ship, WALL_BERTH);
                for tick in 0..FORESIGHT {
                    let from = ship.position;
                    ship = ship.after(burst(tick, &ship), senses.chart);
                    room = room.min(senses.obstacles.room_after(from, ship.position));
                }
                let harm = hits + (WALL_BERTH - room);
                if harm < best.0 {
                    best = (harm, senses.ship.push(direction));
                }
            }
        }
        best.1
    }

    /// How badly a plan runs into threats. It stops counting at `enough`.
    fn exposure(
        &self,
        plan: impl Fn(usize, &RobotShip) -> Manoeuvre,
        enough: f32,
        senses: &Senses,
    ) -> f32 {
        let start = senses.ship.position;
        let gravity = senses.chart.shot_gravity(start);
        let (mut hits, mut ship) = (0.0, senses.ship);
        for tick in 0..FORESIGHT {
            let (ticks, flown) = (tick as f32, ship.position - start);
            ship = ship.after(plan(tick, &ship), senses.chart);
            let fall = gravity * senses.chart.flight.fall(ticks);
            for threat in &self.0 {
                let fall = fall * f32::from(threat.kind == ThreatKind::Projectile);
                let gap = threat.gap + threat.velocity * ticks + fall - flown;
                let (drift, reach) = (threat.velocity - ship.velocity, threat.reach + MARGIN);
                // In most ticks it is too far off along one axis, which is quicker to tell.
                if (gap.abs() - drift.abs()).max_element() < reach {
                    let depth = reach - nearest_pass(gap, drift);
                    hits += depth.clamp(0.0, 2.0 * MARGIN).powi(2) / (4.0 + ticks);
                }
            }
            if hits >= enough {
                break;
            }
        }
        hits
    }

    /// Whether something that a shield would stop hits within two ticks, or misses by under `margin`.
    pub(crate) fn is_imminent(&self, manoeuvre: Move, margin: f32, senses: &Senses) -> bool {
        if self.is_empty() {
            return false;
        }
        let velocity = senses.ship.after(manoeuvre, senses.chart).velocity;
        self.0.iter().any(|threat| {
            threat.kind != ThreatKind::Obstacle
                && nearest_pass(threat.gap, 2.0 * (threat.velocity - velocity))
                    < threat.reach + margin
        })
    }
}

/// With the pixels that it reaches beyond its position.
fn kind_of(kind: ObjectKind) -> Option<(ThreatKind, f32)> {
    Some(match kind {
        ObjectKind::Missile {
            length: TORPEDO, ..
        } => (ThreatKind::Projectile, 45.0),
        // A guided missile closes in faster than its present course shows.
        ObjectKind::Missile {
            length: HEAT_SEEKER,
            ..
        } => (ThreatKind::HeatSeeker, 30.0),
        ObjectKind::Missile { .. } => (ThreatKind::SmartMissile, 20.0),
        ObjectKind::Laser {
            harmless: false, ..
        } => (ThreatKind::Projectile, 4.0),
        ObjectKind::Asteroid { size, .. } => (ThreatKind::Body, 13.0 * f32::from(size)),
        ObjectKind::Wreckage { deadly: true, .. } => (ThreatKind::Projectile, 12.0),
        ObjectKind::Mine {
            harmless: false, ..
        } => (ThreatKind::Obstacle, 100.0),
        ObjectKind::Laser { .. } | ObjectKind::Wreckage { .. } | ObjectKind::Mine { .. } => {
            return None;
        }
        ObjectKind::Item(_) | ObjectKind::Ecm { .. } | ObjectKind::Wormhole => return None,
    })
}
