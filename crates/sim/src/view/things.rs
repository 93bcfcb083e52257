//! What is in sight.

use glam::Vec2;
use xpilot_formats::map::centre_of;
use xpilot_pilot::view::{self, Beam, BeamKind, Devices, MineOwner, Object, ObjectKind};
use xpilot_pilot::{Heading, Item, Pace, View};

use super::Sight;
use crate::WeaponKind;
use crate::arms::{ECM_RANGE, Guidance, Warhead};
use crate::fuel::UNIT;
use crate::objects::{Shot, Spark, SparkKind};
use crate::pilot::State;
use xpilot_motion::Body;
use xpilot_motion::clicks;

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

fn wreckage(spark: &Spark, deadly: bool, pace: Pace) -> Option<Object> {
    let SparkKind::Wreckage { shape, size, spin } = spark.kind else {
        return None;
    };
    let kind = ObjectKind::Wreckage {
        shape,
        size,
        heading: Heading::new(spark.life.wrapping_mul(spin.into()) / pace.steps_in(1)),
        deadly,
    };
    Some(object(&spark.body, kind))
}

impl Sight<'_> {
    pub(super) fn show_fixtures(&self, view: &mut View) {
        let (terrain, fixtures) = (&self.world.arena.terrain, &self.world.arena.fixtures);
        let map = terrain.blocks.map();
        view.stations.extend(
            self.blocks(&terrain.stations, map.fuel_stations(), |site| site.cell)
                .map(|index| view::Station {
                    index: index as u16,
                    fuel: (fixtures.station_fuel(index) / UNIT) as u16,
                }),
        );
        view.cannons.extend(
            self.blocks(&terrain.cannons, map.cannons(), |post| post.cell)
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
        for (_, pilot) in self.among(&world.panorama.ships, &world.pilots, |it| {
            &it.ship.craft.body
        }) {
            let (ship, position) = (&pilot.ship, pilot.ship.craft.body.exact());
            match pilot.state {
                State::Paused { ticks_left } => view.paused.push(view::Paused {
                    position,
                    ticks_left: ticks_left as u16,
                }),
                State::Flying if world.sees(eyes, pilot) => view.ships.push(view::Ship {
                    pilot: pilot.id,
                    position,
                    velocity: ship.craft.body.velocity,
                    heading: ship.craft.heading,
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

    pub(super) fn show_beams(&self, view: &mut View) {
        let world = self.world;
        let shows = |beam: &&Beam| self.holds(beam.from) || self.holds(beam.to);
        view.beams.extend(world.panorama.beams.iter().filter(shows));
        for theft in &world.thefts {
            if let Some((victim, (thief, _))) = world
                .pilots
                .by_id(theft.victim)
                .zip(world.whereabouts(theft.thief))
            {
                view.beams.push(Beam {
                    kind: BeamKind::Transporter,
                    from: victim.ship.craft.body.exact(),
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
        self.show_larger_objects(&mut view.objects);
        view.objects.truncate(most);
        let room = most - view.objects.len();
        let shots = self.among(&world.panorama.shots, &world.shots, |it| &it.body);
        (view.shots).extend(shots.take(room).map(|(_, shot)| self.shot(shot)));

        let deadly = world.arena.rules.wreckage_collision_may_kill;
        if spark_share == 0 && !deadly {
            return;
        }
        let shown = (world
            .panorama
            .sparks
            .sift(world.sparks.looks(), self.window))
        .filter(|(_, look)| look.least_share() <= spark_share)
        .map(|(index, look)| (index, look, world.sparks.as_seen(index, world.pace())))
        .filter(|(.., spark)| self.holds(spark.position));
        for (index, look, spark) in shown.take(room - view.shots.len()) {
            match look.is_wreckage {
                true => {
                    view.objects
                        .extend(wreckage(&world.sparks.get(index), deadly, world.pace()))
                }
                false => view.sparks.push(spark),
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

    fn show_larger_objects(&self, objects: &mut Vec<Object>) {
        let (world, plots) = (self.world, &self.world.panorama);
        for ring in &world.rings {
            let diameter = ring.diameter.min(ECM_RANGE as u16);
            objects.push(still(ring.centre, ObjectKind::Ecm { diameter }));
        }
        for rift in world
            .arena
            .wormholes
            .rift_entrances(world.tick)
            .map(centre_of)
        {
            objects.extend(self.holds(rift).then(|| still(rift, ObjectKind::Wormhole)));
        }
        for pulse in &world.pulses {
            let (tail, heading) = (
                clicks::to_pixels(clicks::confine(
                    self.grid.extent(),
                    pulse.tail_in(world.step),
                )),
                pulse.heading,
            );
            if self.holds(tail) || self.holds(tail + heading.unit() * pulse.length) {
                objects.push(Object {
                    position: tail,
                    velocity: pulse.velocity(),
                    kind: ObjectKind::Laser {
                        heading,
                        length: pulse.length as u16,
                        harmless: world.is_safe_from_pulse(self.seat, pulse),
                    },
                });
            }
        }
        for (index, warhead) in self.among(&plots.warheads, &world.warheads, |it| &it.body) {
            objects.push(object(&warhead.body, self.warhead(index, warhead)));
        }
        for (_, asteroid) in self.among(&plots.asteroids, &world.asteroids, |it| &it.body) {
            let kind = ObjectKind::Asteroid {
                shape: asteroid.shape,
                size: asteroid.size,
                heading: Heading::new(
                    ((world.steps() % (1 << 16)) as f32 * world.pace().share() * asteroid.spin)
                        as i32,
                ),
            };
            objects.push(object(&asteroid.body, kind));
        }
        for (index, pack) in self.among(&plots.packs, &world.packs, |it| &it.body) {
            let disguise = || world.arena.supplies.weighted(self.flicker(index));
            let item = pack.disguised.then(disguise).flatten().unwrap_or(pack.item);
            objects.push(object(&pack.body, ObjectKind::Item(item)));
        }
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
