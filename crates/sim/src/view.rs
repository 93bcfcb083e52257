//! What one pilot sees. Looking changes nothing, and draws no random numbers.

use std::ops::Range;

use glam::{IVec2, Vec2};
use xpilot_formats::map::{BLOCK, Grid, centre_of};
use xpilot_pilot::view::{self, Beam, BeamKind, Blip, Devices, ShotKind};
use xpilot_pilot::{Countdown, Heading, Hud, Item, Lock, Meter, PilotId, View, Viewport};

use crate::World;
use crate::fuel::{UNIT, in_units};
use crate::objects::SparkKind;
use crate::pilot::{Pilot, State};
use crate::ship::{CHARGE_SECONDS, initial_fuel};

/// The least sensor range in pixels, unless the rules give one.
const SENSOR_RANGE: f32 = 1000.0;

/// The rectangle around a pilot.
struct Sight<'a> {
    grid: &'a Grid,
    centre: Vec2,
    half: Vec2,
}

impl Sight<'_> {
    #[inline]
    fn holds(&self, position: Vec2) -> bool {
        self.grid
            .offset(self.centre, position)
            .abs()
            .cmplt(self.half)
            .all()
    }

    /// The indices of the things that show, of a list in column order.
    fn blocks<'a, T>(
        &'a self,
        list: &'a [T],
        cell: fn(&T) -> IVec2,
    ) -> impl Iterator<Item = usize> {
        let half = self.half + BLOCK as f32;
        let columns = |shift: f32| -> Range<usize> {
            let first_beyond =
                |x: f32| list.partition_point(|thing| centre_of(cell(thing)).x < x + shift);
            first_beyond(self.centre.x - half.x)..first_beyond(self.centre.x + half.x)
        };
        let width = self.grid.size_in_pixels().x as f32;
        let ranges = match self.grid.wraps() {
            false => [columns(0.0), 0..0, 0..0],
            true if 2.0 * half.x >= width => [0..list.len(), 0..0, 0..0],
            true => [-width, 0.0, width].map(columns),
        };
        ranges.into_iter().flatten().filter(move |&index| {
            self.grid
                .offset(self.centre, centre_of(cell(&list[index])))
                .y
                .abs()
                < half.y
        })
    }
}

impl World {
    /// What a pilot sees now; `None` for one who is not in the game.
    pub fn view(&self, pilot: PilotId, viewport: Viewport) -> Option<View> {
        let mut view = View::default();
        self.view_into(pilot, viewport, &mut view).then_some(view)
    }

    /// As [`view`](Self::view), but reuses the memory of an earlier one. Tells whether there is such a pilot.
    pub fn view_into(&self, pilot: PilotId, viewport: Viewport, view: &mut View) -> bool {
        let Some(viewer) = self.pilots.by_id(pilot) else {
            return false;
        };
        let body = &viewer.ship.body;
        let sight = Sight {
            grid: self.arena.grid(),
            centre: body.pixel(),
            half: viewport.size.as_vec2() / 2.0,
        };
        view.clear();
        view.tick = self.tick;
        view.centre = sight.centre;
        view.velocity = body.velocity;
        view.size = viewport.size;
        view.has_velocities = true;
        self.show_instruments(viewer, &sight, &mut view.hud);
        self.show_fixtures(&sight, view);
        self.show_ships(viewer, &sight, view);
        self.show_objects(viewer, &sight, viewport.sparks, view);
        self.show_radar(viewer, &mut view.radar);
        true
    }

    /// In pixels. It grows with fuel and sensors.
    fn sensor_range(&self, pilot: &Pilot) -> f32 {
        let rules = &self.arena.rules;
        let pixels = |blocks: f32, otherwise| {
            if blocks > 0.0 {
                blocks * BLOCK as f32
            } else {
                otherwise
            }
        };
        let least = pixels(rules.min_visibility_distance, SENSOR_RANGE);
        let gain = |sensors: f32| 1.0 + sensors / 4.0;
        let per_unit = match initial_fuel(rules) {
            ..=0 => 2.5,
            fuel => least / in_units(fuel) / gain(rules.initial_sensors as f32),
        };
        let range =
            per_unit * in_units(pilot.ship.fuel) * gain(pilot.ship.items[Item::Sensor].into());
        range
            .max(least)
            .min(pixels(rules.max_visibility_distance, self.arena.diagonal()))
    }

    fn show_instruments(&self, viewer: &Pilot, sight: &Sight, hud: &mut Hud) {
        let ship = &viewer.ship;
        hud.heading = ship.heading;
        hud.handling = viewer.handling_in_force();
        hud.fuel = (ship.fuel / UNIT) as u16;
        hud.fuel_capacity = (ship.fuel_capacity() / UNIT) as u16;
        hud.items = ship.items;
        hud.flying = viewer.is_flying();
        hud.paused = viewer.is_paused();
        hud.thrusting = hud.flying && ship.thrusting;
        hud.autopilot_lamp = hud.flying && ship.autopilot.is_some() && self.tick % 8 < 4;
        hud.lock = viewer
            .lock
            .and_then(|id| self.pilots.by_id(id))
            .filter(|_| ship.compass)
            .map(|other| Lock {
                pilot: other.id,
                bearing: self.bearing(viewer, other, sight),
            });
        if !hud.flying {
            return;
        }
        let full = self.arena.ticks(CHARGE_SECONDS) as u16;
        for (meter, charge) in [
            (Meter::EmergencyThrust, ship.emergency_thrust),
            (Meter::EmergencyShield, ship.emergency_shield),
        ] {
            hud.countdowns.extend(charge.on.then_some(Countdown {
                meter,
                ticks_left: charge.ticks_left as u16,
                full,
            }));
        }
        hud.countdowns
            .extend(ship.self_destruct.map(|ticks_left| Countdown {
                meter: Meter::SelfDestruct,
                ticks_left,
                full: Meter::SELF_DESTRUCT_TICKS,
            }));
    }

    fn bearing(&self, viewer: &Pilot, other: &Pilot, sight: &Sight) -> Option<(Heading, u16)> {
        let rules = &self.arena.rules;
        let offset = viewer.ship.body.offset_to(&other.ship.body, sight.grid);
        let sensed = !rules.limited_visibility || offset.length() <= self.sensor_range(viewer);
        let shown = rules.players_on_radar || sight.holds(other.ship.body.pixel());
        (other.is_flying() && sensed && shown)
            .then(|| (Heading::towards(offset), offset.length() as u16))
    }

    fn show_fixtures(&self, sight: &Sight, view: &mut View) {
        let (map, fixtures) = (self.arena.map(), &self.arena.fixtures);
        view.stations.extend(
            sight
                .blocks(map.fuel_stations(), |site| site.cell)
                .map(|index| view::Station {
                    index: index as u16,
                    fuel: (fixtures.station_fuel(index) / UNIT) as u16,
                }),
        );
        view.cannons
            .extend(
                sight
                    .blocks(map.cannons(), |post| post.cell)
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

    fn show_ships(&self, viewer: &Pilot, sight: &Sight, view: &mut View) {
        for pilot in self
            .pilots
            .iter()
            .filter(|pilot| sight.holds(pilot.ship.body.pixel()))
        {
            let (ship, position) = (&pilot.ship, pilot.ship.body.pixel());
            if let State::Paused { ticks_left } = pilot.state {
                view.paused.push(view::Paused {
                    position,
                    ticks_left: ticks_left as u16,
                });
            }
            if !pilot.is_flying() {
                continue;
            }
            view.ships.push(view::Ship {
                pilot: pilot.id,
                position,
                velocity: ship.body.velocity,
                heading: ship.heading,
                friend: pilot.id != viewer.id && self.arena.are_friends(viewer.team, pilot.team),
                devices: Devices {
                    shield: ship.shield,
                    emergency_shield: ship.is_invulnerable(),
                    ..Devices::default()
                },
            });
            let station = ship
                .refuelling
                .map(|index| centre_of(self.arena.map().fuel_stations()[index].cell));
            let ball = ship
                .ball_in_reach
                .map(|index| self.balls[index].body.pixel());
            for (kind, from) in [(BeamKind::Refuel, station), (BeamKind::Connector, ball)] {
                view.beams.extend(from.map(|from| Beam {
                    kind,
                    from,
                    to: position,
                }));
            }
        }
    }

    fn show_objects(&self, viewer: &Pilot, sight: &Sight, spark_share: u8, view: &mut View) {
        let most = self.arena.rules.max_visible_object.max(0) as usize;
        view.balls.extend(
            self.balls
                .iter()
                .filter(|ball| sight.holds(ball.body.pixel()))
                .map(|ball| view::Ball {
                    position: ball.body.pixel(),
                    velocity: ball.body.velocity,
                    towed_by: ball.towed_by,
                }),
        );
        view.shots.extend(
            self.shots
                .iter()
                .filter(|shot| sight.holds(shot.body.pixel()))
                .take(most)
                .map(|shot| view::Shot {
                    position: shot.body.pixel(),
                    velocity: shot.body.velocity,
                    kind: if self.spares(viewer, shot.owner, shot.team) {
                        ShotKind::Harmless
                    } else {
                        ShotKind::Plain
                    },
                }),
        );
        if spark_share > 0 {
            let shown = self
                .sparks
                .iter()
                .filter(|spark| spark.faintness < spark_share && sight.holds(spark.body.pixel()));
            view.sparks.extend(
                shown
                    .take(most - view.shots.len())
                    .map(|spark| view::Spark {
                        position: spark.body.pixel(),
                        velocity: spark.body.velocity,
                        life: spark.life.min(u8::MAX.into()) as u8,
                        blue: matches!(spark.kind, SparkKind::Exhaust { blue: true, .. }),
                    }),
            );
        }
    }

    fn show_radar(&self, viewer: &Pilot, radar: &mut Vec<Blip>) {
        let (rules, range) = (&self.arena.rules, self.sensor_range(viewer));
        let sensed = |position| {
            self.arena
                .grid()
                .offset(viewer.ship.body.pixel(), position)
                .length_squared()
                <= range * range
        };
        let blinked_off = viewer
            .lock
            .filter(|_| viewer.ship.compass && self.tick % 5 >= 3);
        for pilot in self
            .pilots
            .flying()
            .filter(|pilot| pilot.id != viewer.id && Some(pilot.id) != blinked_off)
        {
            let (position, friend) = (
                pilot.ship.body.pixel(),
                self.arena.are_friends(viewer.team, pilot.team),
            );
            if (friend || rules.players_on_radar) && (!rules.limited_visibility || sensed(position))
            {
                radar.push(Blip {
                    position,
                    size: Blip::SHIP,
                    friend,
                });
            }
        }
        if rules.treasures_on_radar {
            let balls = self
                .balls
                .iter()
                .map(|ball| ball.body.pixel())
                .filter(|&position| sensed(position));
            radar.extend(balls.map(|position| Blip {
                position,
                size: Blip::BALL,
                friend: false,
            }));
        }
    }
}
