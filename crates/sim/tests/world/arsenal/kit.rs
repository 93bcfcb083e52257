//! A firing range, and ways to see all that is on it.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub(super) use glam::{Vec2, vec2};
pub(super) use xpilot_pilot::view::{BeamKind, Object, ObjectKind};
pub(super) use xpilot_pilot::{Heading, Item, Key, Modifiers, PilotId};
use xpilot_pilot::{View, Viewport};
pub(super) use xpilot_sim::{Cause, Command, Denial, Event, Weapon, WeaponKind};
use xpilot_sim::{Thing, World};

pub(super) use crate::game::*;

/// Where `A` starts.
pub(super) const ORIGIN: Vec2 = vec2(700.0, 700.0);
/// Every modifier is allowed, items weigh nothing, and a view leaves nothing out.
pub(super) const OPEN_RULES: &str = "allowModifiers=yes allowNukes=yes allowClusters=yes \
    allowLaserModifiers=yes minItemMass=0 maxVisibleObject=100000";

/// In the order of [`Item::ALL`], as the options `item…Prob` spell them.
pub(super) const PACK_NAMES: &str = "EnergyPack Wideangle Rearshot Afterburner Cloak Sensor \
    Transporter Tank Mine Missile ECM Laser EmergencyThrust TractorBeam Autopilot \
    EmergencyShield Deflector HyperJump Phasing Mirror Armor";
/// The same without fuel, as `initial…` and `max…` do.
pub(super) const STOCK_NAMES: &str = "Wideangles Rearshots Afterburners Cloaks Sensors \
    Transporters Tanks Mines Missiles ECMs Lasers EmergencyThrusts TractorBeams Autopilots \
    EmergencyShields Deflectors HyperJumps Phasings Mirrors Armor";

/// 3500 by 1400 pixels.
pub(super) fn range(options: &str) -> Plan {
    space(100, 40).with(OPEN_RULES).with(options)
}

/// At rest, this far from the origin.
pub(super) fn off(x: f32, y: f32) -> Start {
    at(ORIGIN.x + x, ORIGIN.y + y)
}

pub(super) fn solo_on(plan: Plan) -> Game {
    let mut game = plan.start();
    game.launch(A, off(0.0, 0.0));
    game
}

pub(super) fn solo(options: &str) -> Game {
    solo_on(range(options))
}

pub(super) fn duel(options: &str, other: Start) -> Game {
    let mut game = solo(options);
    game.launch(B, other);
    game
}

/// `A` and `B` on one team, and `C` on another.
pub(super) fn teams(plan: Plan, starts: [Start; 3]) -> Game {
    let plan = plan.put('1', 1, 38).put('1', 3, 38).put('2', 95, 38);
    let mut game = plan.with("teamPlay=yes").start();
    for ((pilot, team), start) in [(A, 1), (B, 1), (C, 2)].into_iter().zip(starts) {
        game.join_team(pilot, team).place(pilot, start);
    }
    game
}

/// Copies of a game that has not begun, each with other luck.
pub(super) fn trials(game: &Game, count: u64) -> impl Iterator<Item = Game> + use<> {
    assert_eq!(game.world.tick(), 0);
    let game = game.clone();
    (0..count).map(move |seed| {
        let mut trial = game.clone();
        trial.world = World::new(
            Arc::clone(game.world.map()),
            game.world.rules().clone(),
            seed,
        );
        trial
    })
}

pub(super) fn weapon(kind: WeaponKind, modifiers: &str) -> Weapon {
    Weapon {
        kind,
        modifiers: Modifiers::parse(modifiers),
    }
}

/// From -64 to 63, to the nearest step.
pub(super) fn bearing(vector: Vec2) -> i32 {
    Heading::new(0).turn_to(Heading::nearest(vector))
}

/// The least and the greatest.
#[track_caller]
pub(super) fn span<T: PartialOrd + Copy>(values: impl IntoIterator<Item = T>) -> (T, T) {
    let each = values.into_iter().map(|value| (value, value));
    each.reduce(|(low, high), (value, _)| {
        (
            if value < low { value } else { low },
            if value > high { value } else { high },
        )
    })
    .expect("some values")
}

#[track_caller]
pub(super) fn assert_in<T: PartialOrd + Debug>(got: T, wanted: RangeInclusive<T>) {
    assert!(wanted.contains(&got), "{got:?} is not in {wanted:?}");
}

/// Within three standard deviations of what `chance` gives.
#[track_caller]
pub(super) fn assert_odds(outcomes: impl IntoIterator<Item = bool>, chance: f32) {
    let outcomes: Vec<_> = outcomes.into_iter().collect();
    assert!(outcomes.len() >= 50, "only {} trials", outcomes.len());
    let expected = outcomes.len() as f32 * chance;
    let slack = 3.0 * (expected * (1.0 - chance)).sqrt();
    let hits = outcomes.iter().filter(|&&hit| hit).count();
    assert_in(hits as f32, expected - slack..=expected + slack);
}

pub(super) trait Armed {
    fn arm(&mut self, pilot: PilotId, modifiers: &str) -> &mut Self;
    fn put_pack(&mut self, item: Item, count: u8, position: Vec2) -> &mut Self;
    fn put_asteroid(&mut self, size: u8, position: Vec2, velocity: Vec2) -> &mut Self;
    /// Takes a tick, in which the ship must be unshielded.
    fn give(&mut self, pilot: PilotId, item: Item, count: u8) -> &mut Self;
    fn held(&self, pilot: PilotId, item: Item) -> u8;
    /// The whole world, as `A` sees it.
    fn all(&self) -> View;
    fn objects(&self, wanted: fn(ObjectKind) -> bool) -> Vec<Object>;
    /// Whether `A` can make out the ship.
    fn shows(&self, pilot: PilotId) -> bool;
    fn denial(&self) -> Option<Denial>;

    fn missiles(&self) -> Vec<Object> {
        self.objects(|kind| matches!(kind, ObjectKind::Missile { .. }))
    }

    fn mines(&self) -> Vec<Object> {
        self.objects(|kind| matches!(kind, ObjectKind::Mine { .. }))
    }

    fn packs(&self) -> Vec<Object> {
        self.objects(|kind| matches!(kind, ObjectKind::Item(_)))
    }

    fn pulses(&self) -> Vec<Object> {
        self.objects(|kind| matches!(kind, ObjectKind::Laser { .. }))
    }

    fn asteroids(&self) -> Vec<Object> {
        self.objects(|kind| matches!(kind, ObjectKind::Asteroid { .. }))
    }

    fn wreckage(&self) -> Vec<Object> {
        self.objects(|kind| matches!(kind, ObjectKind::Wreckage { .. }))
    }

    fn beams(&self, kind: BeamKind) -> usize {
        self.all().beams.iter().filter(|b| b.kind == kind).count()
    }

    /// Of each missile, from -64 to 63.
    fn noses(&self) -> Vec<i32> {
        let nose = |missile: Object| match missile.kind {
            ObjectKind::Missile { heading, .. } => Some(Heading::new(0).turn_to(heading)),
            _ => None,
        };
        self.missiles().into_iter().filter_map(nose).collect()
    }
}

impl Armed for Game {
    fn arm(&mut self, pilot: PilotId, modifiers: &str) -> &mut Self {
        self.send(Command::Bank(pilot, 0, Modifiers::parse(modifiers)))
            .tap(pilot, Key::LoadModifiers1)
    }

    fn put_pack(&mut self, item: Item, count: u8, position: Vec2) -> &mut Self {
        self.send(Command::Spawn {
            thing: Thing::Pack { item, count },
            position,
            velocity: Vec2::ZERO,
        })
    }

    fn put_asteroid(&mut self, size: u8, position: Vec2, velocity: Vec2) -> &mut Self {
        self.send(Command::Spawn {
            thing: Thing::Asteroid { size },
            position,
            velocity,
        })
    }

    fn give(&mut self, pilot: PilotId, item: Item, count: u8) -> &mut Self {
        if self.world.tick() == 0 {
            self.run(1);
        }
        let position = self.ship(pilot).position;
        self.put_pack(item, count, position).run(1)
    }

    fn held(&self, pilot: PilotId, item: Item) -> u8 {
        self.view(pilot).hud.items[item]
    }

    fn all(&self) -> View {
        let viewport = Viewport {
            size: glam::IVec2::splat(100_000),
            sparks: Viewport::ALL_SPARKS,
        };
        self.world.view(A, viewport).expect("a pilot")
    }

    fn objects(&self, wanted: fn(ObjectKind) -> bool) -> Vec<Object> {
        let mut objects = self.all().objects;
        objects.retain(|object| wanted(object.kind));
        objects
    }

    fn shows(&self, pilot: PilotId) -> bool {
        self.all().ships.iter().any(|ship| ship.pilot == pilot)
    }

    fn denial(&self) -> Option<Denial> {
        self.events.iter().find_map(|event| match event {
            Event::Denied { denial, .. } => Some(*denial),
            _ => None,
        })
    }
}
