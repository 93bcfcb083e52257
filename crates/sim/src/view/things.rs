//! What is in sight.

use glam::Vec2;
use xpilot_formats::map::centre_of;
use xpilot_pilot::view::{self, Beam, BeamKind, Devices, MineOwner, Object, ObjectKind};
use xpilot_pilot::{Heading, Item, View};

use super::Sight;
use crate::arms::{Guidance, Warhead};
use crate::body::Body;
use crate::fuel::UNIT;
use crate::objects::{Shot, SparkKind};
use crate::pilot::{Pilot, State};
use crate::{WeaponKind, clicks};

/// Pixels within which a mine's controller is known, and how many more each sensor gives.
const MINE_SIGHT: f32 = 146.0;
const MINE_SIGHT_PER_SENSOR: f32 = 30.0;

fn object(body: &Body, kind: ObjectKind) -> Object {
    Object {
        position: body.exact(),
        velocity: body.velocity,
        kind,
    }
}

fn still(position: Vec2, kind: ObjectKind) -> Object {
    Object {
        position,
        velocity: Vec2::ZERO,
        kind,
    }
}

impl Sight<'_> {
    pub(super) fn show_fixtures(&self, view: &mut View) {
        let (map, fixtures) = (self.world.arena.map(), &self.world.arena.fixtures);
        view.stations.extend(
            self.blocks(map.fuel_stations(), |site| site.cell)
                .map(|index| view::Station {
                    index: index as u16,
                    fuel: (fixtures.station_fuel(index) / UNIT) as u16,
                }),
        );
        view.cannons
            .extend(
                self.blocks(map.cannons(), |post| post.cell)
                    .map(|index| view::Cannon {
                        index: index as u16,
                        standing: fixtures.cannon_stands(index),
                    }),
            );
        view.targets
            .extend(
                fixtures
                    .targets
                    .iter()
                    .enumerate()
                    .map(|(index, target)| view::Target {
                        index: index as u16,
                        standing: target.down_until.is_none(),
                        strength: target.strength as u16,
                    }),
            );
    }

    pub(super) fn show_ships(&self, view: &mut View) {
        let (world, eyes) = (self.world, self.eyes);
        for pilot in world
            .pilots
            .iter()
            .filter(|pilot| self.shows(&pilot.ship.body))
        {
            let (ship, position) = (&pilot.ship, pilot.ship.body.exact());
            match pilot.state {
                State::Paused { ticks_left } => view.paused.push(view::Paused {
                    position,
                    ticks_left: ticks_left as u16,
                }),
                State::Flying if world.sees(eyes, pilot) => view.ships.push(view::Ship {
                    pilot: pilot.id,
                    position,
                    velocity: ship.body.velocity,
                    heading: ship.heading,
                    friend: pilot.id != eyes.id && world.are_friends(eyes, pilot),
                    devices: Devices {
                        shield: ship.shield,
                        cloak: ship.cloak,
                        emergency_shield: ship.is_invulnerable(),
                        phasing: ship.phasing.on,
                        deflector: ship.deflector,
                    },
                }),
                _ => {}
            }
        }
    }

    /// A cloak does not hide these.
    pub(super) fn show_beams(&self, view: &mut View) {
        let (world, map) = (self.world, self.world.arena.map());
        let mut show = |kind, from: Vec2, to: Vec2| {
            view.beams
                .extend((self.holds(from) || self.holds(to)).then_some(Beam { kind, from, to }))
        };
        let mut tractor = |victim: &Pilot, source: Vec2| {
            for &point in victim.ship.shape.outline().iter().take(3) {
                let hold = clicks::from_pixels(
                    victim.ship.body.exact() + victim.ship.heading.rotate(point),
                );
                show(
                    BeamKind::Tractor,
                    clicks::to_pixels(clicks::confine(self.grid, hold)),
                    source,
                );
            }
        };
        for (seat, pilot) in world
            .pilots
            .iter()
            .enumerate()
            .filter(|(_, pilot)| pilot.is_flying() && pilot.ship.tractor.is_some())
        {
            if let Some(victim) = world.locked(seat) {
                tractor(&world.pilots[victim], pilot.ship.body.exact());
            }
        }
        for (cannon, post) in world
            .cannons
            .iter()
            .zip(map.cannons())
            .filter(|_| world.arena.rules.cannons_use_items)
        {
            if let Some(victim) = cannon.beam.and_then(|beam| world.pilots.by_id(beam.target)) {
                tractor(victim, centre_of(post.cell));
            }
        }
        for ship in world.pilots.flying().map(|pilot| &pilot.ship) {
            let position = ship.body.exact();
            if let Some(station) = ship.refuelling {
                show(
                    BeamKind::Refuel,
                    centre_of(map.fuel_stations()[station].cell),
                    position,
                );
            }
            if let Some(target) = ship.repairing {
                show(
                    BeamKind::Refuel,
                    position,
                    centre_of(map.targets()[target].cell),
                );
            }
            if let Some(ball) = ship.ball_in_reach {
                show(
                    BeamKind::Connector,
                    world.balls[ball].body.exact(),
                    position,
                );
            }
        }
        for theft in &world.thefts {
            if let Some((victim, (thief, _))) = world
                .pilots
                .by_id(theft.victim)
                .zip(world.whereabouts(theft.thief))
            {
                view.beams.push(Beam {
                    kind: BeamKind::Transporter,
                    from: victim.ship.body.exact(),
                    to: thief,
                });
            }
        }
    }

    /// Within `maxVisibleObject`, sparks give way to everything else.
    pub(super) fn show_objects(&self, spark_share: u8, view: &mut View) {
        let world = self.world;
        let most = world.arena.rules.max_visible_object.max(0) as usize;
        view.balls.extend(
            world
                .balls
                .iter()
                .filter(|ball| self.shows(&ball.body))
                .map(|ball| view::Ball {
                    position: ball.body.exact(),
                    velocity: ball.body.velocity,
                    towed_by: ball.towed_by,
                }),
        );
        view.objects.extend(self.larger_objects().take(most));
        let room = most - view.objects.len();
        view.shots.extend(
            world
                .shots
                .iter()
                .filter(|shot| self.shows(&shot.body))
                .take(room)
                .map(|shot| self.shot(shot)),
        );

        let deadly = world.arena.rules.wreckage_collision_may_kill;
        if spark_share == 0 && !deadly {
            return;
        }
        let shown = world.sparks.iter().filter(|spark| {
            (spark.faintness < spark_share || matches!(spark.kind, SparkKind::Wreckage { .. }))
                && self.shows(&spark.body)
        });
        for spark in shown.take(room - view.shots.len()) {
            match spark.kind {
                SparkKind::Wreckage { shape, size, spin } => {
                    let heading = Heading::new(spark.life.wrapping_mul(spin.into()));
                    view.objects.push(object(
                        &spark.body,
                        ObjectKind::Wreckage {
                            shape,
                            size,
                            heading,
                            deadly,
                        },
                    ));
                }
                kind => view.sparks.push(view::Spark {
                    position: spark.body.exact(),
                    velocity: spark.body.velocity,
                    life: spark.life.min(u8::MAX.into()) as u8,
                    blue: matches!(kind, SparkKind::Exhaust { blue: true, .. }),
                }),
            }
        }
    }

    fn shot(&self, shot: &Shot) -> view::Shot {
        let kind = match self.world.spares(self.eyes, shot.owner) {
            true => view::ShotKind::Harmless,
            false if shot.weapon().modifiers.is_nuclear() => view::ShotKind::Nuclear,
            false => view::ShotKind::Plain,
        };
        view::Shot {
            position: shot.body.exact(),
            velocity: shot.body.velocity,
            kind,
        }
    }

    fn larger_objects(&self) -> impl Iterator<Item = Object> {
        let world = self.world;
        let rings = world.rings.iter().map(|ring| {
            still(
                ring.centre,
                ObjectKind::Ecm {
                    diameter: ring.diameter,
                },
            )
        });
        let rifts = world
            .arena
            .wormholes
            .rift_entrances(world.tick)
            .map(centre_of)
            .filter(|&centre| self.holds(centre));
        let pulses = world.pulses.iter().filter_map(|pulse| {
            let (tail, heading) = (clicks::to_pixels(pulse.tail), pulse.heading);
            let kind = ObjectKind::Laser {
                heading,
                length: pulse.length as u16,
                harmless: world.is_safe_from_pulse(self.seat, pulse),
            };
            let shown = self.holds(tail) || self.holds(tail + heading.unit() * pulse.length);
            shown.then(|| Object {
                position: tail,
                velocity: pulse.velocity(),
                kind,
            })
        });
        let warheads = world
            .warheads
            .iter()
            .enumerate()
            .filter(|(_, warhead)| self.shows(&warhead.body));
        let asteroids = world
            .asteroids
            .iter()
            .filter(|asteroid| self.shows(&asteroid.body))
            .map(|asteroid| {
                let heading =
                    Heading::new(((world.tick % (1 << 16)) as f32 * asteroid.spin) as i32);
                object(
                    &asteroid.body,
                    ObjectKind::Asteroid {
                        shape: asteroid.shape,
                        size: asteroid.size,
                        heading,
                    },
                )
            });
        let packs = world
            .packs
            .iter()
            .enumerate()
            .filter(|(_, pack)| self.shows(&pack.body))
            .map(|(index, pack)| {
                let disguise = pack
                    .disguised
                    .then(|| world.arena.supplies.weighted(self.flicker(index)))
                    .flatten();
                object(&pack.body, ObjectKind::Item(disguise.unwrap_or(pack.item)))
            });
        rings
            .chain(rifts.map(|centre| still(centre, ObjectKind::Wormhole)))
            .chain(pulses)
            .chain(
                warheads
                    .map(|(index, warhead)| object(&warhead.body, self.warhead(index, warhead))),
            )
            .chain(asteroids)
            .chain(packs)
    }

    fn warhead(&self, index: usize, warhead: &Warhead) -> ObjectKind {
        let rules = &self.world.arena.rules;
        let Guidance::Mine { confused, .. } = warhead.guidance else {
            let length = match warhead.weapon.kind {
                WeaponKind::Torpedo if rules.distinguish_missiles => 18,
                WeaponKind::SmartMissile if rules.distinguish_missiles => 12,
                _ => 15,
            };
            return ObjectKind::Missile {
                heading: warhead.heading,
                length,
            };
        };
        let sight =
            MINE_SIGHT + MINE_SIGHT_PER_SENSOR * f32::from(self.eyes.ship.items[Item::Sensor]);
        let (near, harmless) = (
            rules.identify_mines && self.distance_to(&warhead.body) < sight,
            self.world.is_safe_from(self.eyes, warhead),
        );
        match (near, confused) {
            (true, 1..) => ObjectKind::Mine {
                harmless: self.flicker(index) < 0.5,
                owner: MineOwner::Unknown,
            },
            (true, _) => ObjectKind::Mine {
                harmless,
                owner: warhead
                    .owner
                    .pilot
                    .map_or(MineOwner::Expired, MineOwner::Pilot),
            },
            (false, _) => ObjectKind::Mine {
                harmless,
                owner: MineOwner::Unknown,
            },
        }
    }
}
