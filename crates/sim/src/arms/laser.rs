//! Laser pulses. They have no mass, feel no gravity and are tested along their whole length.

use glam::{IVec2, Vec2};
use std::cell::Cell;
use xpilot_motion::{Geometry, Surface};
use xpilot_pilot::{Heading, Item, LaserMode, Modifiers, Step};

use crate::fuel::{Fuel, UNIT};
use crate::objects::Nature;
use crate::owner::Owner;
use crate::pilot::Seat;
use crate::ship::HIT_RADIUS;
use crate::{Event, Weapon, WeaponKind, World};
use xpilot_motion::clicks;

/// In pixels.
const LENGTH: f32 = 85.0;
const SPEED: f32 = 90.0;
const COST: Fuel = 10 * UNIT;
const DAMAGE: Fuel = 100 * UNIT;
/// In the whole world.
const MAX_PULSES: usize = 320;
const STUN_TICKS: i32 = 5;

fn life(lasers: u8) -> i32 {
    4 + i32::from(lasers) / 4
}

/// In pixels, for a single laser.
pub(crate) fn laser_range() -> f32 {
    SPEED * (life(1) as f32 + 0.5)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pulse {
    /// In clicks.
    pub(crate) tail: IVec2,
    pub(crate) heading: Heading,
    /// In pixels; cut short where it ends on something.
    pub(crate) length: f32,
    /// Ticks in which it is still to be tested.
    pub(crate) life: i32,
    pub(crate) owner: Owner,
    mode: LaserMode,
    /// It has been tested where it is, and moves on before the next test.
    lit: bool,
    pub(crate) reflected: bool,
    /// The step of each tick in which it moves. Being tested more often would make it hit more.
    step: u8,
}

impl Pulse {
    /// Where its tail is shown between its moves, in clicks.
    pub(crate) fn tail_in(&self, step: Step) -> IVec2 {
        let pace = step.pace();
        let since = (step.index() + pace.steps() - self.step) % pace.steps();
        self.tail + clicks::from_pixels(self.velocity() * f32::from(since) * pace.share())
    }

    pub(crate) fn velocity(&self) -> Vec2 {
        if self.life > 0 {
            self.heading.unit() * SPEED
        } else {
            Vec2::ZERO
        }
    }
}

/// What a pulse meets first.
enum Struck {
    Surface(Surface),
    Ship(Seat),
    Asteroid(usize),
}

/// How far along a ray it first comes within `radius` of a point that is `gap` from its start.
fn entry(direction: Vec2, gap: Vec2, radius: f32) -> Option<f32> {
    let (along, aside) = (direction.dot(gap), direction.perp_dot(gap));
    let half_chord = (radius * radius - aside * aside).sqrt();
    (half_chord > 0.0 && along + half_chord > 0.0).then(|| (along - half_chord).max(0.0))
}

impl World {
    pub(crate) fn work_laser(&mut self, seat: Seat) {
        let pilot = &self.pilots[seat];
        let (ship, owner) = (&pilot.ship, pilot.as_owner());
        let lasers = ship.items[Item::Laser];
        let in_flight = || {
            self.pulses
                .iter()
                .filter(|pulse| pulse.life > 0 && pulse.owner.pilot == Some(pilot.id))
                .count()
        };
        let able = ship.lasing
            && self.steps() >= ship.laser_ready
            && !ship.shield
            && !ship.phasing.on
            && ship.fuel > COST
            && ship.craft.body.velocity.length() < LENGTH;
        if !able || in_flight() >= lasers.into() {
            return;
        }
        let muzzle = ship.craft.body.position
            + clicks::from_pixels(
                ship.craft.heading.rotate(ship.shape.main_gun())
                    + ship.craft.body.velocity * self.arena.pace.share(),
            );
        // That may be in a wall, or past a thin one. The pulse then starts on this side.
        let exit = Cell::default();
        let walls = Nature::laser(owner).walls(&self.arena, self.tick, &exit);
        let blocked = walls.between(ship.craft.body.position, muzzle);
        let tail = blocked.map_or(muzzle, |contact| {
            ship.craft.body.position + contact.when.of(muzzle - ship.craft.body.position)
        });
        let (heading, mode) = (ship.craft.heading, pilot.modifiers.laser);
        drop(walls);
        if self.fire_pulse(tail, heading, lasers, mode, owner) {
            self.pilots[seat].ship.burn(COST);
            self.pilots[seat].ship.laser_ready = self.after(1);
        }
    }

    pub(crate) fn fire_pulse(
        &mut self,
        tail: IVec2,
        heading: Heading,
        lasers: u8,
        mode: LaserMode,
        owner: Owner,
    ) -> bool {
        let room = self.pulses.len() < MAX_PULSES;
        let tail = clicks::confine(self.arena.extent(), tail);
        self.pulses.extend(room.then_some(Pulse {
            tail,
            heading,
            length: LENGTH,
            life: life(lasers),
            owner,
            mode,
            lit: false,
            reflected: false,
            step: self.step.index(),
        }));
        room
    }

    pub(crate) fn move_pulses(&mut self) {
        let now = self.step.index();
        let is_due = |pulse: &Pulse| pulse.step == now;
        self.pulses.retain(|pulse| pulse.life > 0 || !is_due(pulse));
        for index in 0..self.pulses.len() {
            let mut pulse = self.pulses[index];
            if !is_due(&pulse) {
                continue;
            }
            if pulse.lit {
                pulse.tail = clicks::confine(
                    self.arena.extent(),
                    pulse.tail + clicks::from_pixels(pulse.heading.unit() * SPEED),
                );
            }
            (pulse.lit, pulse.life) = (true, pulse.life - 1);
            if let Some((distance, struck)) = self.first_struck(&pulse) {
                pulse.length = distance.min(LENGTH);
                self.scorch(&pulse, struck);
                pulse.life = 0;
            }
            self.pulses[index] = pulse;
        }
    }

    fn first_struck(&self, pulse: &Pulse) -> Option<(f32, Struck)> {
        let (grid, direction) = (self.arena.grid(), pulse.heading.unit());
        let exit = Cell::default();
        let walls = Nature::laser(pulse.owner).walls(&self.arena, self.tick, &exit);
        // Walls are tested up to where the next tick starts, so that none falls in the gap.
        let wall = match walls.embedded(pulse.tail) {
            Some(surface) => Some((0.0, Struck::Surface(surface))),
            None => walls
                .between(
                    pulse.tail,
                    pulse.tail + clicks::from_pixels(direction * SPEED),
                )
                .map(|contact| {
                    (
                        contact.when.as_f32() * SPEED,
                        Struck::Surface(contact.surface),
                    )
                }),
        };
        let reaches = |centre: Vec2, radius| {
            entry(
                direction,
                grid.offset(clicks::pixel(pulse.tail), centre),
                radius,
            )
            .filter(|&distance| distance < LENGTH)
        };
        let ships = self.pilots.iter().enumerate().filter_map(|(seat, pilot)| {
            let distance = reaches(pilot.ship.craft.body.pixel(), HIT_RADIUS)?;
            // One that a mirror has just sent back starts on that ship's hull.
            let leaving = pulse.reflected
                && direction
                    .dot(grid.offset(clicks::pixel(pulse.tail), pilot.ship.craft.body.pixel()))
                    <= 0.0;
            (self.can_be_hit(pilot) && !leaving && !self.is_safe_from_pulse(seat, pulse))
                .then_some((distance, Struck::Ship(seat)))
        });
        let asteroids = self
            .asteroids
            .iter()
            .enumerate()
            .filter_map(|(index, asteroid)| {
                Some((
                    reaches(asteroid.body.pixel(), asteroid.reach())?,
                    Struck::Asteroid(index),
                ))
            });
        wall.into_iter()
            .chain(ships)
            .chain(asteroids)
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }

    pub(crate) fn is_safe_from_pulse(&self, seat: Seat, pulse: &Pulse) -> bool {
        let pilot = &self.pilots[seat];
        (pulse.owner.pilot == Some(pilot.id) && !pulse.reflected) || self.spares(pilot, pulse.owner)
    }

    fn scorch(&mut self, pulse: &Pulse, struck: Struck) {
        match struck {
            Struck::Surface(surface) => self.strike(surface, DAMAGE, pulse.owner),
            Struck::Asteroid(index) => self.damage_asteroid(index, DAMAGE, pulse.owner),
            Struck::Ship(seat) => {
                let ship = &mut self.pilots[seat].ship;
                ship.exposed += 1;
                let mirrors = ship.items[Item::Mirror];
                if mirrors > 0 && !self.random.chance(0.5 / f32::from(mirrors)) {
                    self.reflect(pulse, seat, mirrors);
                } else if !ship.is_invulnerable() && self.arena.rules.allow_player_killing {
                    self.scorch_ship(pulse, seat);
                }
            }
        }
    }

    fn reflect(&mut self, pulse: &Pulse, seat: Seat, mirrors: u8) {
        let grid = self.arena.extent();
        let tail = clicks::confine(
            grid,
            pulse.tail + clicks::from_pixels(pulse.heading.unit() * pulse.length),
        );
        let inwards = Heading::towards(grid.offset(
            clicks::pixel(tail),
            self.pilots[seat].ship.craft.body.pixel(),
        ));
        let heading =
            inwards + (i32::from(inwards.steps()) - 64 - i32::from(pulse.heading.steps()));
        if self.pulses.len() < MAX_PULSES {
            self.pulses.push(Pulse {
                tail,
                heading,
                length: LENGTH,
                life: pulse.life + i32::from(mirrors),
                lit: false,
                reflected: true,
                ..*pulse
            });
        }
    }

    fn scorch_ship(&mut self, pulse: &Pulse, seat: Seat) {
        let (pilot, rules) = (&mut self.pilots[seat], &self.arena.rules);
        let ship = &mut pilot.ship;
        let mode = if rules.laser_is_stun_gun && !rules.allow_laser_modifiers {
            LaserMode::Stun
        } else {
            pulse.mode
        };
        match mode {
            LaserMode::Stun if ship.stun(STUN_TICKS) => self.events.push(Event::Stunned {
                pilot: pilot.id,
                by: pulse.owner.pilot,
            }),
            LaserMode::Stun => {}
            LaserMode::Blind => {
                let ticks = rules.ticks(1) + 6;
                ship.exposed += ticks;
                self.blind(seat, ticks, pulse.owner);
            }
            LaserMode::Plain => {
                self.hit(
                    seat,
                    Weapon {
                        kind: WeaponKind::Laser,
                        modifiers: Modifiers::default(),
                    },
                    pulse.owner,
                    DAMAGE,
                    false,
                );
            }
        }
    }
}
