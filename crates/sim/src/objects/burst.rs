//! The sprays of sparks and debris that each kind of event throws.

use std::ops::Range;

use glam::{IVec2, Vec2};
use xpilot_formats::map::Post;
use xpilot_motion::{Body, Exhaust, clicks};
use xpilot_pilot::Heading;

use crate::fuel::in_units;
use crate::now::Now;
use crate::random::Random;
use crate::ruleset::Ruleset;
use crate::state::{Owner, Pilot, SparkKind};

/// The ranges that particles are drawn evenly from.
#[derive(Clone)]
pub(crate) struct Spray {
    count: Range<i32>,
    /// In heading steps.
    direction: Range<f32>,
    /// On top of the source's velocity.
    speed: Range<f32>,
    life: Range<f32>,
}

impl Spray {
    pub(crate) fn all_round(count: Range<i32>, speed: Range<f32>, life: Range<f32>) -> Self {
        Self {
            count,
            direction: 0.0..Heading::STEPS as f32,
            speed,
            life,
        }
    }

    fn towards(self, heading: Heading, steps: f32) -> Self {
        let middle = f32::from(heading.steps());
        Self {
            direction: middle - steps..middle + steps,
            ..self
        }
    }

    /// So that nothing outlives a shot.
    pub(crate) fn limited(mut self, now: &Now) -> Self {
        let (rules, diagonal) = (now.rules, now.stage.diagonal);
        let longest = if rules.shot_life >= rules.timer(1) {
            rules.shot_life as f32
        } else {
            f32::MAX
        };
        self.life = self.life.start.min(longest)
            ..self.life.end.min(longest).max(self.life.start.min(longest));
        self.speed.start = self.speed.start.min(diagonal / self.life.end);
        self.speed.end = self
            .speed
            .end
            .min(diagonal / self.life.start)
            .max(self.speed.start);
        self
    }

    pub(crate) fn count(&self, random: &mut Random) -> usize {
        self.count.start.max(0) as usize
            + if self.count.is_empty() {
                0
            } else {
                random.below(self.count.len())
            }
    }

    /// One particle's velocity and life. None crosses the world more than once.
    #[inline(always)]
    pub(crate) fn draw(&self, random: &mut Random, diagonal: f32) -> (Vec2, i32) {
        let speed = random.between(self.speed.clone());
        let steps = random.between(self.direction.clone());
        let below = clicks::floor(steps);
        let whole = Heading::new(below);
        let direction = whole.unit().lerp((whole + 1).unit(), steps - below as f32);
        let life = (random.between(self.life.clone()) + 1.0).min(diagonal / speed.abs());
        (direction * speed, life as i32)
    }
}

pub(crate) struct Burst {
    /// Its mass is each particle's.
    pub(super) source: Body,
    pub(super) kind: SparkKind,
    pub(super) reach: u8,
    pub(super) owner: Owner,
    pub(super) spray: Spray,
}

impl Burst {
    fn debris(source: Body, reach: u8, spray: Spray) -> Self {
        Self {
            source,
            kind: SparkKind::Debris { shoves: false },
            reach,
            owner: Owner::default(),
            spray,
        }
    }

    fn gas(source: Body, owner: Owner, spray: Spray, blue: bool) -> Self {
        Self {
            source,
            kind: SparkKind::Exhaust {
                blue,
                bounced: false,
            },
            reach: 8,
            owner,
            spray,
        }
    }

    pub(crate) fn at_speed(mut self, speed: Range<f32>) -> Self {
        self.spray.speed = speed;
        self
    }

    pub(crate) fn exhaust(
        pilot: &Pilot,
        (engine, rules): (IVec2, &Ruleset),
        power: f32,
        count: i32,
        blue: bool,
    ) -> Self {
        let Exhaust {
            speed, life, cone, ..
        } = Exhaust::at_power(power, &rules.physics);
        let spray = Spray::all_round(count..count, speed, life);
        let source = Body::new(
            engine,
            pilot.body().velocity,
            rules.edition.exhaust_masses[usize::from(blue)],
        );
        Self::gas(
            source,
            pilot.as_owner(),
            spray.towards(pilot.ship.craft.heading + 64, cone),
            blue,
        )
    }

    pub(crate) fn turning_jet(pilot: &Pilot, nose: IVec2, towards: Heading, count: i32) -> Self {
        let spray = Spray::all_round(count..count, 1.0..3.0, 3.0..8.0).towards(towards, 13.8);
        Self {
            reach: 1,
            ..Self::gas(
                Body::new(nose, pilot.body().velocity, 0.7),
                pilot.as_owner(),
                spray,
                false,
            )
        }
    }

    pub(crate) fn gas_jet(
        source: Body,
        owner: Owner,
        heading: Heading,
        steps: i32,
        count: Range<i32>,
        fastest: f32,
    ) -> Self {
        Self::gas(
            source,
            owner,
            Spray::all_round(count, 0.1..fastest, 3.0..20.0).towards(heading, steps as f32),
            false,
        )
    }

    /// Thrown off by a bounce of this `force`.
    pub(crate) fn scrape(pilot: &Pilot, incoming: Vec2, normal: Heading, force: i32) -> Self {
        let spray = Spray::all_round(
            force / 2..force,
            20.0..20.0 + (force / 4) as f32,
            10.0..10.0 + (force / 2) as f32,
        );
        let source = Body::new(pilot.body().position, incoming, 3.5);
        Self {
            source,
            kind: SparkKind::Scrape,
            reach: 1,
            owner: pilot.as_owner(),
            spray: spray.towards(normal, 32.0),
        }
    }

    /// A fuller, heavier ship makes a bigger explosion.
    pub(crate) fn ship(pilot: &Pilot) -> Self {
        let body = pilot.ship.craft.body;
        let least = (1.0 + in_units(pilot.ship.fuel) / 8.0).trunc();
        let count = (least / 2.0) as i32..(least / 2.0 + body.mass) as i32;
        let spray = Spray::all_round(
            count,
            20.0..20.0 + (body.mass / 2.0).trunc(),
            5.0..5.0 + 1.5 * body.mass,
        );
        Self {
            owner: pilot.as_owner(),
            ..Self::debris(Body::new(body.position, body.velocity, 3.5), 8, spray)
        }
    }

    /// Of a mine or a missile. The sign of the source's mass tells whether it pushes or pulls.
    pub(crate) fn blast(source: Body, spray: Spray, owner: Owner, shoves: bool) -> Self {
        Self {
            source: Body {
                mass: 4.5 * source.mass,
                ..source
            },
            kind: SparkKind::Debris { shoves },
            reach: 6,
            owner,
            spray,
        }
    }

    pub(crate) fn ball(ball: &Body, ticks_per_second: i32) -> Self {
        let spray = Spray::all_round(10..20, 10.0..50.0, 10.0..(2 * ticks_per_second + 30) as f32);
        Self::debris(Body::new(ball.position, ball.velocity, 4.5), 8, spray)
    }

    pub(crate) fn cannon(cannon: Post) -> Self {
        let spray = Spray::all_round(20..40, 20.0..50.0, 8.0..68.0)
            .towards(Heading::new(cannon.direction.into()), 25.6);
        Self {
            owner: Owner::cannon(cannon.team),
            ..Self::debris(Body::new(cannon.position, Vec2::ZERO, 4.5), 6, spray)
        }
    }

    pub(crate) fn target(position: IVec2) -> Self {
        Self::debris(
            Body::new(position, Vec2::ZERO, 4.5),
            6,
            Spray::all_round(75..150, 20.0..70.0, 10.0..100.0),
        )
    }

    /// Of an asteroid, with this much `mass` in each grain.
    pub(crate) fn dust(asteroid: &Body, mass: f32) -> Self {
        Self::debris(
            Body::new(asteroid.position, asteroid.velocity, mass),
            8,
            Spray::all_round(20..50, 5.0..10.0, 3.0..10.0),
        )
    }
}
