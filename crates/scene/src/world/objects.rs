//! All that flies and is no ship.

use glam::{Vec2, vec2};
use xpilot_pilot::view::{
    Ball, Beam, BeamKind, MineOwner, Object, ObjectKind, Shot, ShotKind, Spark,
};

use super::WorldLayer;
use super::labels::Rank;
use crate::art::Art;
use crate::pen::{STEP, radians};
use crate::{Colour, Text};

/// From nearly dead to fresh, a colour for every four ticks of life.
const EMBERS: [u32; 6] = [0x6e1c06, 0xa8360a, 0xd9600f, 0xf58f14, 0xffb733, 0xffd98a];
const BLUE_EMBERS: [u32; 6] = [0x1a2a70, 0x2743b0, 0x3a63e8, 0x4e8cff, 0x7db8ff, 0xc4e4ff];

/// In pixels a tick. A faster spark is debris, and is drawn with a tail.
const STREAK_SPEED: f32 = 13.0;

/// The angle of a tail. It is rounded, so that a distant back end is seldom told of a change.
fn course(velocity: Vec2) -> f32 {
    (velocity.to_angle() / (2.0 * STEP)).round() * 2.0 * STEP
}

impl WorldLayer<'_> {
    pub(super) fn objects(&mut self) {
        let view = self.situation.view;
        view.sparks.iter().for_each(|spark| self.spark(spark));
        view.beams.iter().for_each(|beam| self.beam(beam));
        view.objects.iter().for_each(|object| self.object(object));
        view.balls.iter().for_each(|ball| self.ball(ball));
        view.shots.iter().for_each(|shot| self.shot(shot));
    }

    fn spark(&mut self, spark: &Spark) {
        let embers = if spark.blue { BLUE_EMBERS } else { EMBERS };
        let colour = Colour::hex(embers[usize::from(spark.life / 4).min(embers.len() - 1)]);
        let (art, angle) = match spark.velocity.length() > STREAK_SPEED {
            true if !self.situation.looks.plain => (Art::Streak, course(spark.velocity)),
            _ => (Art::Speck, 0.0),
        };
        for at in self.visible.copies(spark.position) {
            self.pen
                .put(art, at, colour)
                .turned(angle)
                .moving(spark.velocity)
                .scaled(self.situation.looks.spark_size.into());
        }
    }

    fn shot(&mut self, shot: &Shot) {
        let has_tail = !self.situation.looks.plain && shot.velocity != Vec2::ZERO;
        let (art, colour) = match shot.kind {
            ShotKind::Harmless => (Art::Cross(3), Colour::FRIEND),
            ShotKind::Nuclear => (Art::Light, Colour::RED),
            ShotKind::Plain if has_tail => (Art::Tracer, Colour::WHITE),
            ShotKind::Plain => (Art::Shot, Colour::WHITE),
        };
        let angle = if art == Art::Tracer {
            course(shot.velocity)
        } else {
            0.0
        };
        // The drawings are of the usual size, which is 3.
        let scale = f32::from(self.situation.looks.shot_size) / 3.0;
        for at in self.visible.copies(shot.position) {
            self.pen
                .put(art, at, colour)
                .moving(shot.velocity)
                .turned(angle)
                .scaled(scale);
        }
    }

    fn ball(&mut self, ball: &Ball) {
        let mut ships = self.situation.view.ships.iter();
        let tow = ships.find(|ship| Some(ship.pilot) == ball.towed_by);
        let rope = tow.map_or(Vec2::ZERO, |ship| {
            self.map.extent().offset(ball.position, ship.position)
        });
        let style = self.map.polygons().zip(ball.style);
        let style = style.and_then(|(map, style)| map.styles.fills.get(usize::from(style)));
        let colour = style.map(|it| Colour::hex(it.colour));
        let colour = colour.filter(|it| !it.is_nearly_black());
        for at in self.visible.copies_within(ball.position, rope.abs()) {
            if let Some(ship) = tow {
                // It swings about the ball so as to keep pointing at the ship.
                let swing = rope.perp_dot(ship.velocity - ball.velocity);
                self.pen
                    .line(at, at + rope, Colour::SILVER)
                    .moving(ball.velocity)
                    .spinning(swing / rope.length_squared().max(1.0));
            }
            self.pen
                .put(Art::Ball, at, colour.unwrap_or(Colour::WHITE))
                .moving(ball.velocity);
        }
    }

    /// Dashes crawl along it, and each end keeps up with the ship or ball that it touches.
    fn beam(&mut self, beam: &Beam) {
        const PERIOD: f32 = 12.0;
        let (dash, colour) = match beam.kind {
            BeamKind::Tractor => (3.0, Colour::FRIEND),
            BeamKind::Transporter => (8.0, Colour::AMBER),
            BeamKind::Refuel | BeamKind::Connector => (8.0, Colour::SILVER),
        };
        let span = self.map.extent().offset(beam.from, beam.to);
        let (direction, length) = span.normalize_and_length();
        let [tail, head] = [beam.from, beam.to].map(|end| self.velocity_at(end));
        let crawl = self.situation.ticks() % PERIOD;
        for at in self.visible.copies_within(beam.from, span.abs()) {
            for n in 0..=(length / PERIOD).ceil() as u16 {
                let start = crawl + (f32::from(n) - 1.0) * PERIOD;
                let [from, to] = [start, start + dash].map(|along| along.clamp(0.0, length));
                if from < to {
                    self.pen
                        .line(at + direction * from, at + direction * to, colour)
                        .moving(tail.lerp(head, from / length) + direction);
                }
            }
        }
    }

    fn velocity_at(&self, position: Vec2) -> Vec2 {
        let view = self.situation.view;
        let ships = view.ships.iter().map(|ship| (ship.position, ship.velocity));
        let balls = view.balls.iter().map(|ball| (ball.position, ball.velocity));
        let mut bodies = ships.chain(balls);
        let touched =
            bodies.find(|&(at, _)| self.map.extent().offset(at, position).length() < 16.0);
        touched.map_or(Vec2::ZERO, |(_, velocity)| velocity)
    }

    fn object(&mut self, object: &Object) {
        let reach = match object.kind {
            ObjectKind::Laser { length, .. } => length,
            ObjectKind::Ecm { diameter } => diameter / 2,
            ObjectKind::Item(_) | ObjectKind::Mine { .. } | ObjectKind::Missile { .. } => 0,
            ObjectKind::Wreckage { .. } | ObjectKind::Asteroid { .. } | ObjectKind::Wormhole => 0,
        };
        let reach = Vec2::splat(reach.into());
        for at in self.visible.copies_within(object.position, reach) {
            let first = self.pen.layer.instances.len();
            self.object_at(object, at);
            for part in &mut self.pen.layer.instances[first..] {
                part.moving(object.velocity);
            }
        }
    }

    fn object_at(&mut self, object: &Object, at: Vec2) {
        let either = |test, yes, no| if test { yes } else { no };
        let pen = &mut self.pen;
        match object.kind {
            ObjectKind::Item(item) => {
                pen.put(Art::Crate, at, Colour::BLUE);
                pen.put(Art::Icon(item), at + vec2(0.0, 2.5), Colour::hex(0xff6a50))
                    .scaled(0.85);
            }
            ObjectKind::Mine { harmless, owner } => {
                pen.put(
                    Art::Mine,
                    at,
                    either(harmless, Colour::FRIEND, Colour::WHITE),
                );
                if !harmless {
                    pen.put(Art::Disc(2), at, Colour::RED);
                }
                self.mine_owner(owner, at, object.velocity);
            }
            ObjectKind::Missile { heading, length } => {
                pen.put(Art::Missile(length), at, Colour::WHITE)
                    .turned(radians(heading));
            }
            ObjectKind::Laser {
                heading,
                length,
                harmless,
            } => {
                let art = if harmless { Art::Line } else { Art::Ray };
                pen.put(art, at, either(harmless, Colour::FRIEND, Colour::RED))
                    .turned(radians(heading))
                    .scaled(length.into());
            }
            ObjectKind::Ecm { diameter } => {
                pen.put(Art::Ring(100), at, Colour::WHITE)
                    .scaled(f32::from(diameter) / 200.0);
            }
            ObjectKind::Wreckage {
                shape,
                size,
                heading,
                deadly,
            } => {
                let colour = either(deadly, Colour::WHITE, Colour::RED);
                pen.put(Art::Shard(shape % 3), at, colour)
                    .turned(radians(heading))
                    .scaled((f32::from(size) * 10.0 / 256.0).max(2.0));
            }
            ObjectKind::Asteroid {
                shape,
                size,
                heading,
            } => {
                pen.put(Art::Rock(shape % 2), at, Colour::WHITE)
                    .turned(radians(heading))
                    .scaled(14.0 * f32::from(size));
            }
            ObjectKind::Wormhole => self.wormhole(at),
        }
    }

    fn mine_owner(&mut self, owner: MineOwner, at: Vec2, velocity: Vec2) {
        let name = match owner {
            MineOwner::Unknown => None,
            MineOwner::Expired => Some("Expired"),
            MineOwner::Pilot(id) => self.situation.player(id).map(|player| &*player.nick),
        };
        if let Some(name) = name.filter(|_| self.situation.looks.mine_names) {
            let text = Text::new(name, at - vec2(0.0, 13.0), 11.0, Colour::SLATE);
            self.labels
                .offer(Rank::Mine, text.centred().moving(velocity), None);
        }
    }
}
