//! The rules that flight depends on, resolved for the pace.

use std::f32::consts::TAU;

use glam::Vec2;
use xpilot_formats::options::Rules;
use xpilot_pilot::{Heading, Inventory, Item, Pace};

/// Emergency thrust works like this many.
pub const MOST_AFTERBURNERS: u8 = 15;
const MASS_PER_FUEL_UNIT: f32 = 0.005;

/// What afterburners multiply an engine's power by.
#[inline]
pub fn boost(afterburners: u8) -> f32 {
    1.0 + 0.2 * f32::from(afterburners)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Physics {
    /// The share of a tick that a step covers.
    share: f32,
    /// What a step keeps of a ship's velocity: in the open, and in a friction area.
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
    pub(crate) tether: Tether,
}

impl Physics {
    /// At the rules' own pace.
    pub fn new(rules: &Rules) -> Self {
        Self::at_pace(rules, Pace::of(rules))
    }

    pub(crate) fn at_pace(rules: &Rules, pace: Pace) -> Self {
        let swerve = -(rules.coriolis % 360) * Heading::STEPS / 360;
        Self {
            share: pace.share(),
            kept: [rules.friction, rules.block_friction].map(|it| pace.kept_in_a_step(1.0 - it)),
            coriolis: match pace {
                Pace::CLASSIC => Heading::new(swerve).unit(),
                _ => Vec2::from_angle(swerve as f32 * TAU / Heading::STEPS as f32 * pace.share()),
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
            tether: Tether {
                length: rules.ball_connector_length,
                most_stretch: rules.max_ball_connector_ratio,
                is_string: rules.connector_is_string,
                stiffness: rules.ball_connector_spring_constant,
                damping: rules.ball_connector_damping,
            },
        }
    }

    /// The share of a tick that a step covers.
    #[inline]
    pub fn share(&self) -> f32 {
        self.share
    }

    /// A ship's velocity after a step of `acceleration` and friction.
    #[inline]
    pub(crate) fn accelerated(&self, velocity: Vec2, acceleration: Vec2, is_rough: bool) -> Vec2 {
        let velocity = velocity + acceleration * self.share;
        self.coriolis.rotate(velocity) * self.kept[usize::from(is_rough)]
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
