//! The exact state of ships and objects, which no pilot's view has.

use glam::Vec2;
use xpilot_motion::{Body, Craft, FlightControls};
use xpilot_pilot::{Item, Keys, Modifiers, PilotId, Step};

use crate::event::{Weapon, WeaponKind};
use crate::ruleset::Ruleset;
use crate::stage::Stage;
use crate::state::{Ball, ObjectId, Objects, Pilots, SparkKind};

/// The exact state of a flying ship after the last step.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShipState {
    pub craft: Craft,
    /// Its handling is the autopilot's while that flies.
    pub controls: FlightControls,
    /// The keys in force. A tap that fell between two steps is among them for one step.
    pub keys: Keys,
    /// The steps that must pass before the one in which the gun can fire: 0 if it can in the next.
    pub gun_wait: u32,
    /// The part of a step by which the gun is then early, and which lengthens its next wait.
    pub gun_ahead: f32,
    /// The fire key is held, and was pressed while the gun was free to fire.
    pub firing: bool,
    /// From the plain gun, which `maxPlayerShots` limits.
    pub shots_in_flight: u32,
    pub shield: bool,
    /// The autopilot flies it.
    pub autopilot: bool,
    /// The autopilot flies it, and the pilot's keys do nothing.
    pub hovering: bool,
    /// The ticks for which its shield, guns and engine stay off.
    pub stunned: u32,
    /// The round has not begun, so it neither moves nor fires.
    pub held: bool,
    /// The first ball that it tows.
    pub ball: Option<Body>,
}

/// What a pilot's plain gun has done since the pilot joined. The counts wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gunnery {
    pub shots: u32,
    /// Those that met another's ship, shielded or not.
    pub hits: u32,
}

/// Something in flight other than a ship.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ObjectState {
    pub id: ObjectId,
    pub class: ObjectClass,
    pub position: Vec2,
    pub velocity: Vec2,
    /// Who fired or threw it, or last towed it.
    pub owner: Option<PilotId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ObjectClass {
    /// A shot, a fragment, a missile, a mine or a pulse of a laser.
    Weapon(Weapon),
    Ball,
    Pack(Item),
    /// With its size, from 1 to 4.
    Asteroid(u8),
    /// Exhaust or debris.
    Spark,
    Wreckage,
}

/// `steps` is how many have run.
pub(crate) fn ship(
    rules: &Ruleset,
    pilots: &Pilots,
    balls: &[Ball],
    id: PilotId,
    steps: u64,
) -> Option<ShipState> {
    let pilot = pilots.by_id(id).filter(|pilot| pilot.is_flying())?;
    let (ship, ball) = (&pilot.ship, balls.iter().find(|it| it.towed_by == Some(id)));
    Some(ShipState {
        craft: ship.craft,
        controls: ship.controls(pilot.handling_in_force(), rules),
        keys: pilot.keys,
        gun_wait: ship.gun_ready.saturating_sub(steps + 1) as u32,
        gun_ahead: if ship.gun_ready > steps {
            ship.gun_ahead
        } else {
            0.0
        },
        firing: ship.firing,
        shots_in_flight: pilot.shots_in_flight as u32,
        shield: ship.shield,
        autopilot: ship.autopilot.is_some(),
        hovering: ship.is_hovering(),
        stunned: ship.stunned as u32,
        held: pilots.are_held(),
        ball: ball.map(|ball| ball.body),
    })
}

pub(crate) fn objects(
    stage: &Stage,
    all: &Objects,
    step: Step,
) -> impl Iterator<Item = ObjectState> {
    use ObjectClass as Class;
    let Objects {
        last_id: _,
        shots,
        sparks,
        balls,
        warheads,
        pulses,
        packs,
        asteroids,
        effects: _,
    } = all;
    let state = |id, class, body: Body, owner| ObjectState {
        id,
        class,
        position: body.exact(),
        velocity: body.velocity,
        owner,
    };
    let pulses = pulses.iter().map(move |it| {
        let (kind, mut modifiers) = (WeaponKind::Laser, Modifiers::default());
        modifiers.laser = it.mode;
        let body = Body::new(it.shown_tail(stage, step), it.velocity(), 0.0);
        (
            it.id,
            Class::Weapon(Weapon { kind, modifiers }),
            body,
            it.owner.pilot,
        )
    });
    let sparks = sparks.iter().map(|it| {
        let class = match it.kind {
            SparkKind::Wreckage { .. } => Class::Wreckage,
            SparkKind::Exhaust { .. } | SparkKind::Scrape | SparkKind::Debris { .. } => {
                Class::Spark
            }
        };
        (it.id, class, it.body, it.owner.pilot)
    });
    (shots
        .iter()
        .map(|it| (it.id, Class::Weapon(it.weapon()), it.body, it.owner.pilot)))
    .chain(
        warheads
            .iter()
            .map(|it| (it.id, Class::Weapon(it.weapon), it.body, it.owner.pilot)),
    )
    .chain(pulses)
    .chain(
        balls
            .iter()
            .map(|it| (it.id, Class::Ball, it.body, it.owner)),
    )
    .chain(
        packs
            .iter()
            .map(|it| (it.id, Class::Pack(it.item), it.body, None)),
    )
    .chain(
        asteroids
            .iter()
            .map(|it| (it.id, Class::Asteroid(it.size), it.body, None)),
    )
    .chain(sparks)
    .map(move |(id, class, body, owner)| state(id, class, body, owner))
}
