//! Exhaust and debris. They are not for show: they push ships, and debris can kill.

use std::ops::Range;

use glam::{IVec2, Vec2};
use xpilot_formats::map::{Post, Team};
use xpilot_pilot::{Heading, PilotId, Viewport};

use super::Nature;
use crate::body::Body;
use crate::fuel::in_units;
use crate::pilot::Pilot;
use crate::{World, clicks};

/// In the whole world; a burst beyond it is cut short.
const MAX_SPARKS: usize = 16_384;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SparkKind {
    /// Spares its own ship until it has bounced off a wall.
    Exhaust { blue: bool, bounced: bool },
    /// From a ship's bounce; always spares that ship.
    Scrape,
    /// Drains fuel, shield or not.
    Debris,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spark {
    pub(crate) body: Body,
    /// Ticks left; 0 once something has swallowed it.
    pub(crate) life: i32,
    pub(crate) kind: SparkKind,
    /// Pixels added to a ship's radius.
    pub(crate) reach: u8,
    pub(crate) owner: Option<PilotId>,
    pub(crate) team: Option<Team>,
    /// It is shown to pilots who ask for a larger share of sparks than this.
    pub(crate) faintness: u8,
    /// It has met a wall, and is gone after this tick's hits.
    spent: bool,
}

/// A spray of sparks. Each is drawn evenly from the ranges.
pub(crate) struct Burst {
    source: Body,
    kind: SparkKind,
    reach: u8,
    owner: Option<PilotId>,
    team: Option<Team>,
    count: Range<i32>,
    /// In steps.
    direction: Range<f32>,
    /// On top of the source's velocity.
    speed: Range<f32>,
    life: Range<f32>,
}

fn around(heading: Heading, steps: f32) -> Range<f32> {
    f32::from(heading.steps()) - steps..f32::from(heading.steps()) + steps
}

impl Burst {
    fn debris(
        source: Body,
        reach: u8,
        count: Range<i32>,
        speed: Range<f32>,
        life: Range<f32>,
    ) -> Self {
        let direction = 0.0..Heading::STEPS as f32;
        Self {
            source,
            kind: SparkKind::Debris,
            reach,
            owner: None,
            team: None,
            count,
            direction,
            speed,
            life,
        }
    }

    pub(crate) fn exhaust(
        pilot: &Pilot,
        engine: IVec2,
        power: f32,
        count: i32,
        blue: bool,
    ) -> Self {
        Self {
            source: Body::new(
                engine,
                pilot.ship.body.velocity,
                if blue { 2.94 } else { 0.7 },
            ),
            kind: SparkKind::Exhaust {
                blue,
                bounced: false,
            },
            reach: 8,
            owner: Some(pilot.id),
            team: pilot.team,
            count: count..count,
            direction: around(pilot.ship.heading + 64, 26.6),
            speed: 1.0..1.0 + 0.14 * power,
            life: 3.0..3.0 + (0.35 * power).trunc(),
        }
    }

    pub(crate) fn turning_jet(pilot: &Pilot, nose: IVec2, towards: Heading, count: i32) -> Self {
        Self {
            reach: 1,
            direction: around(towards, 13.8),
            speed: 1.0..3.0,
            life: 3.0..8.0,
            ..Self::exhaust(pilot, nose, 0.0, count, false)
        }
    }

    /// Thrown off by a bounce of this `force`.
    pub(crate) fn scrape(pilot: &Pilot, incoming: Vec2, normal: Heading, force: i32) -> Self {
        Self {
            source: Body::new(pilot.ship.body.position, incoming, 3.5),
            kind: SparkKind::Scrape,
            reach: 1,
            owner: Some(pilot.id),
            team: pilot.team,
            count: force / 2..force,
            direction: around(normal, 32.0),
            speed: 20.0..20.0 + (force / 4) as f32,
            life: 10.0..10.0 + (force / 2) as f32,
        }
    }

    /// A fuller, heavier ship makes a bigger explosion.
    pub(crate) fn ship(pilot: &Pilot) -> Self {
        let body = pilot.ship.body;
        let least = (1.0 + in_units(pilot.ship.fuel) / 8.0).trunc();
        let count = (least / 2.0) as i32..(least / 2.0 + body.mass) as i32;
        let source = Body::new(body.position, body.velocity, 3.5);
        let burst = Self::debris(
            source,
            8,
            count,
            20.0..20.0 + (body.mass / 2.0).trunc(),
            5.0..5.0 + 1.5 * body.mass,
        );
        Self {
            owner: Some(pilot.id),
            team: pilot.team,
            ..burst
        }
    }

    pub(crate) fn ball(ball: &Body, ticks_per_second: i32) -> Self {
        let life = 10.0..(2 * ticks_per_second + 30) as f32;
        Self::debris(
            Body::new(ball.position, ball.velocity, 4.5),
            8,
            10..20,
            10.0..50.0,
            life,
        )
    }

    pub(crate) fn cannon(cannon: Post) -> Self {
        let source = Body::new(clicks::centre_of(cannon.cell), Vec2::ZERO, 4.5);
        Self {
            direction: around(cannon.facing.into(), 25.6),
            team: cannon.team,
            ..Self::debris(source, 6, 20..40, 20.0..50.0, 8.0..68.0)
        }
    }

    pub(crate) fn target(cell: IVec2) -> Self {
        Self::debris(
            Body::new(clicks::centre_of(cell), Vec2::ZERO, 4.5),
            6,
            75..150,
            20.0..70.0,
            10.0..100.0,
        )
    }
}

/// The unit vector at a fractional number of steps.
fn direction(steps: f32) -> Vec2 {
    let whole = Heading::new(steps.floor() as i32);
    whole.unit().lerp((whole + 1).unit(), steps - steps.floor())
}

impl World {
    pub(crate) fn scatter(&mut self, burst: Burst) {
        let Burst {
            source,
            kind,
            reach,
            owner,
            team,
            count,
            mut speed,
            mut life,
            ..
        } = burst;
        if count.end <= 0 {
            return;
        }
        // Nothing outlives a shot, or crosses the world more than once.
        let (rules, diagonal) = (&self.arena.rules, self.arena.diagonal());
        if rules.shot_life >= rules.frames_per_second {
            life = life.start.min(rules.shot_life as f32)..life.end.min(rules.shot_life as f32);
        }
        speed.start = speed.start.min(diagonal / life.end);
        speed.end = speed.end.min(diagonal / life.start).max(speed.start);

        let count = count.start.max(0) as usize + self.random.below(count.len());
        for _ in 0..count.min(MAX_SPARKS - self.sparks.len()) {
            let speed = self.random.between(speed.clone());
            let launch = direction(self.random.between(burst.direction.clone())) * speed;
            self.sparks.push(Spark {
                body: Body {
                    velocity: source.velocity + launch,
                    ..source
                },
                life: (self.random.between(life.clone()) + 1.0).min(diagonal / speed) as i32,
                kind,
                reach,
                owner,
                team,
                faintness: self.random.below(Viewport::ALL_SPARKS.into()) as u8,
                spent: false,
            });
        }
    }

    pub(crate) fn move_sparks(&mut self) {
        let rules = &self.arena.rules;
        for spark in &mut self.sparks {
            spark.body.velocity += self.arena.gravity_on(&spark.body);
            let debris = spark.kind == SparkKind::Debris;
            let bounces = if debris {
                rules.debris_wall_bounce
            } else {
                rules.sparks_wall_bounce
            };
            let nature = Nature {
                bounces,
                ends_on_targets: !debris,
                team: spark.team,
                ..Nature::default()
            };
            let flight = nature.fly(
                &mut spark.body,
                Some(&mut spark.life),
                &self.arena,
                self.tick,
                &mut self.trails,
            );
            spark.spent = flight.ended_on.is_some();
            if let SparkKind::Exhaust { bounced, .. } = &mut spark.kind {
                *bounced |= flight.bounced;
            }
        }
    }

    pub(crate) fn age_sparks(&mut self) {
        self.sparks.retain_mut(|spark| {
            spark.life -= 1;
            spark.life > 0 && !spark.spent
        });
    }
}
