//! The rules that flight depends on, resolved for the pace.

use std::f32::consts::TAU;

use glam::Vec2;
use xpilot_formats::Map;
use xpilot_formats::options::Rules;
use xpilot_pilot::{Heading, Inventory, Item, Pace};

use crate::craft::FlightControls;
use crate::geometry::Friction;
use crate::rebound::Rebound;

/// Emergency thrust works like this many.
pub const MOST_AFTERBURNERS: u8 = 15;
const MASS_PER_FUEL_UNIT: f32 = 0.005;

/// Whose way of flying holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Movement {
    /// XPilot 4.5.5's, on block maps.
    Classic,
    /// XPilot NG's, on polygon maps.
    Ng,
}

impl Movement {
    pub fn on(map: &Map) -> Self {
        map.polygons().map_or(Self::Classic, |_| Self::Ng)
    }

    pub fn of(rules: &Rules) -> Self {
        match rules.is_polygon_map {
            true => Self::Ng,
            false => Self::Classic,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Physics {
    pub(crate) movement: Movement,
    pub(crate) pace: Pace,
    /// Half of a ship's acceleration comes before its move, and half after.
    pub(crate) has_half_steps: bool,
    /// The share of a tick that a step covers.
    share: f32,
    /// What a step keeps of a ship's velocity: in the open, and in a friction block.
    kept: [f32; 2],
    /// What a step turns a ship's velocity by.
    coriolis: Vec2,
    pub(crate) edge_bounce: bool,
    pub(crate) ship_brake: f32,
    pub(crate) object_brake: f32,
    pub(crate) object_life_factor: f32,
    pub(crate) fastest_object_bounce: f32,
    pub(crate) shot_speed: f32,
    pub(crate) shot_mass: f32,
    pub(crate) wide_shots_use_main_gun: bool,
    ship_mass: f32,
    item_mass: f32,
    afterburner_power: f32,
    pub(crate) tether: Tether,
    /// While a ship thrusts, it is faster by what its engine adds in so many ticks.
    pub(crate) constant_speed: f32,
    pub(crate) aims_finely: bool,
    pub(crate) rebound: Rebound,
    pub(crate) turn_push: TurnPush,
    pub(crate) ball_areas_kill: bool,
    pub(crate) fastest_spark_bounce: f32,
    ball_radius: f32,
    /// Factors of the exhaust's top speed, and of its cone.
    pub(crate) spark_speed: f32,
    pub(crate) thrust_width: f32,
}

/// How a wall that stops a turn pushes the ship off, under NG's movement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TurnPush {
    /// The share of the push that stays as velocity.
    pub(crate) persistence: f32,
    /// The share that the turn adds along the wall.
    pub(crate) grip: f32,
}

impl Physics {
    /// At the rules' own pace.
    pub fn new(rules: &Rules) -> Self {
        Self::at_pace(rules, Pace::of(rules))
    }

    pub(crate) fn at_pace(rules: &Rules, pace: Pace) -> Self {
        let (movement, share) = (Movement::of(rules), pace.share());
        let swerve = -(rules.coriolis % 360) * Heading::STEPS / 360;
        let rebound = Rebound::of_ships(rules);
        let (fastest_spark_bounce, spark_speed, thrust_width) = match movement {
            Movement::Classic => (rules.max_object_wall_bounce_speed, 1.0, 1.0),
            Movement::Ng => (
                rules.max_spark_wall_bounce_speed,
                rules.spark_speed,
                rules.thrust_width,
            ),
        };
        Self {
            movement,
            pace,
            has_half_steps: movement == Movement::Ng && !rules.legacy_mode,
            share,
            kept: [rules.friction, rules.block_friction].map(|it| kept(it, pace, movement)),
            coriolis: match (movement, pace) {
                (Movement::Ng, _) => {
                    Vec2::from_angle(-(rules.coriolis as f32).to_radians() * share)
                }
                (_, Pace::CLASSIC) => Heading::new(swerve).unit(),
                _ => Vec2::from_angle(swerve as f32 * TAU / Heading::STEPS as f32 * share),
            },
            edge_bounce: rules.edge_bounce,
            ship_brake: rules.player_wall_bounce_brake_factor,
            object_brake: rules.object_wall_bounce_brake_factor,
            object_life_factor: rules.object_wall_bounce_life_factor,
            fastest_object_bounce: rules.max_object_wall_bounce_speed,
            shot_speed: rules.shot_speed,
            shot_mass: rules.shot_mass,
            wide_shots_use_main_gun: rules.wide_shots_use_main_gun,
            ship_mass: rules.ship_mass,
            item_mass: rules.min_item_mass,
            afterburner_power: rules.afterburner_power_mult,
            tether: Tether {
                length: rules.ball_connector_length,
                most_stretch: rules.max_ball_connector_ratio,
                is_string: rules.connector_is_string,
                stiffness: rules.ball_connector_spring_constant,
                damping: rules.ball_connector_damping,
            },
            constant_speed: rules.constant_speed,
            aims_finely: rules.ng_controls,
            rebound,
            turn_push: TurnPush {
                persistence: rules.turn_push_persistence,
                grip: rules.turn_grip * rebound.friction,
            },
            ball_areas_kill: rules.treasure_collision_kills,
            fastest_spark_bounce,
            spark_speed,
            thrust_width,
            ball_radius: rules.ball_radius,
        }
    }

    /// The share of a tick that a step covers.
    #[inline]
    pub fn share(&self) -> f32 {
        self.share
    }

    /// In pixels, against a polygon map's walls.
    pub fn ball_radius(&self) -> f32 {
        self.ball_radius
    }

    /// What afterburners multiply an engine's power by.
    #[inline]
    pub fn boost(&self, afterburners: u8) -> f32 {
        match afterburners {
            0 => 1.0,
            _ => (1.0 + 0.2 * f32::from(afterburners)) * self.afterburner_power,
        }
    }

    /// The speed that a tick of the engine adds to a ship of this mass.
    #[inline]
    pub fn thrust(&self, controls: &FlightControls, mass: f32) -> f32 {
        controls.handling.power * self.boost(controls.afterburners) / mass
    }

    /// What a ship is faster by for the length of a move, when its engine adds `thrust`.
    #[inline]
    pub(crate) fn surge(&self, thrust: Vec2) -> Vec2 {
        match self.has_half_steps {
            true => thrust * self.constant_speed,
            false => Vec2::ZERO,
        }
    }

    /// The `velocity` of what is fired from a ship whose engine adds `thrust`.
    #[inline]
    pub(crate) fn with_constant_speed(&self, velocity: Vec2, thrust: Vec2) -> Vec2 {
        match self.movement {
            Movement::Classic => velocity,
            Movement::Ng => velocity + thrust * self.constant_speed,
        }
    }

    /// A ship's velocity with what a step adds to it before the move.
    #[inline]
    pub(crate) fn before_move(&self, velocity: Vec2, acceleration: Vec2, surge: Vec2) -> Vec2 {
        match self.has_half_steps {
            true => velocity + acceleration * (0.5 * self.share) + surge,
            false => velocity + acceleration * self.share,
        }
    }

    /// A ship's velocity after a step of friction and of the coriolis effect.
    #[inline]
    pub(crate) fn dragged(&self, velocity: Vec2, friction: Friction) -> Vec2 {
        self.coriolis.rotate(velocity)
            * match friction {
                Friction::Usual => self.kept[0],
                Friction::Block => self.kept[1],
                Friction::Area(friction) => kept(friction, self.pace, self.movement),
            }
    }

    /// The velocity that a ship ends a step with, when it has moved at `velocity`.
    #[inline]
    pub(crate) fn after_move(&self, velocity: Vec2, acceleration: Vec2, surge: Vec2) -> Vec2 {
        match self.has_half_steps {
            true => velocity - surge + acceleration * (0.5 * self.share),
            false => velocity,
        }
    }

    /// Of a ship with nothing in it but its spare tanks.
    pub fn dry_mass(&self, items: &Inventory) -> f32 {
        self.ship_mass * (1.0 + f32::from(items[Item::Tank]) / 10.0)
    }

    /// Of a ship with these items and units of fuel.
    #[inline]
    pub fn mass(&self, items: &Inventory, fuel: f32) -> f32 {
        let armor = f32::from(items[Item::Armor]) * self.ship_mass / 14.0;
        let heavy = u16::from(items[Item::Tank]) + u16::from(items[Item::Armor]);
        let cargo = items.total() - heavy;
        self.dry_mass(items) + MASS_PER_FUEL_UNIT * fuel + armor + self.item_mass * f32::from(cargo)
    }
}

/// What a step keeps of a speed, of which `friction` takes its share in a tick.
fn kept(friction: f32, pace: Pace, movement: Movement) -> f32 {
    match movement {
        Movement::Classic => pace.kept_in_a_step(1.0 - friction),
        Movement::Ng => libm::powf(1.0 - friction.clamp(-1.0, 1.0), pace.share()),
    }
}

/// The springy connector by which a ship tows a ball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tether {
    length: f32,
    most_stretch: f32,
    is_string: bool,
    stiffness: f32,
    damping: f32,
}

impl Tether {
    /// The force on a ship that is `offset` pixels from its ball, and moves at `velocity` relative to
    /// it. The ball feels the opposite. `None` if the tether snaps.
    #[inline]
    pub(crate) fn force(&self, offset: Vec2, velocity: Vec2) -> Option<Vec2> {
        let slack = (self.length - offset.length()) / self.length;
        if self.is_string && slack > 0.0 {
            return Some(Vec2::ZERO);
        }
        (slack.abs() <= self.most_stretch).then(|| {
            let towards_ship = offset.normalize_or_zero();
            towards_ship * (self.stiffness * slack - self.damping * velocity.dot(towards_ship))
        })
    }
}
