//! Nothing ever ends in a wall or outside a cage, by a slow check that shares no code with flight.

use std::f32::consts::TAU;

use glam::{I64Vec2, IVec2, Vec2};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_formats::Ship;
use xpilot_formats::map::{Polygon, Role};
use xpilot_formats::options::Rules;
use xpilot_motion::{Body, Craft, Geometry, Outline, Reaction, Trails, clicks};
use xpilot_pilot::Heading;

use crate::{Flight, SIZE, at, polygon, reversed};

const SHAPES: [&str; 3] = [
    "(SH: 15,0 -9,8 -9,-8)",
    "(SH: 15,15 -15,15 -15,-15 15,-15 15,-11 -5,0 15,11)",
    "(SH: 15,1 2,2 0,15 -2,2 -15,0 -2,-2 0,-15 2,-2 15,-1)",
];

struct Dice(Pcg32);

impl Dice {
    fn below(&mut self, limit: i32) -> i32 {
        (self.0.next_u32() % limit as u32) as i32
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 20) as f32 / (1 << 20) as f32
    }

    fn way(&mut self) -> Vec2 {
        match self.below(3) {
            0 => Heading::new(16 * self.below(8)).unit(),
            _ => Vec2::from_angle(self.between(0.0, TAU)),
        }
    }

    /// Within so many pixels on each axis.
    fn near(&mut self, centre: IVec2, pixels: i32) -> IVec2 {
        centre + at(pixels, pixels).map(|most| self.below(2 * most) - most)
    }

    fn velocity(&mut self) -> Vec2 {
        let fastest = [2.0, 30.0, 30.0, 200.0, 4000.0][self.below(5) as usize];
        self.way() * self.between(0.0, fastest)
    }

    /// Its points lie between two distances from the centre, so it has both spikes and wedges.
    fn star(&mut self, centre: IVec2, least: f32, most: f32) -> Vec<IVec2> {
        let count = 5 + self.below(30);
        let point = |index| {
            let angle = (index as f32 + self.between(0.0, 0.9)) * TAU / count as f32;
            centre + clicks::from_pixels(Vec2::from_angle(angle) * self.between(least, most))
        };
        (0..count).map(point).collect()
    }

    /// It is a few clicks wide at its base.
    fn needle(&mut self, tip: IVec2) -> Vec<IVec2> {
        let way = self.way();
        let base = tip + clicks::from_pixels(way * self.between(5.0, 465.0));
        let width = (way.perp() * self.between(2.0, 40.0)).as_ivec2();
        vec![tip, base, base + width]
    }
}

/// Obstacles, which may overlap, around a place that is often on the seam. No edge is so long that
/// it is split, which would move it by part of a click.
struct Cave {
    centre: IVec2,
    polygons: Vec<Polygon>,
    has_cage: bool,
}

impl Cave {
    fn new(dice: &mut Dice) -> Self {
        let size = SIZE * clicks::PIXEL;
        let centre = size.map(|side| dice.below(2) * dice.below(side));
        let wall = |points: Vec<IVec2>| {
            let shift = points[0].rem_euclid(size) - points[0];
            polygon(Role::Wall, points.into_iter().map(|it| it + shift))
        };
        let has_cage = dice.below(2) == 0;
        let mut polygons = Vec::new();
        if has_cage {
            polygons.push(reversed(wall(dice.star(centre, 120.0, 250.0))));
        }
        for _ in 0..if has_cage { 3 } else { 12 } {
            let (star, needle) = (dice.near(centre, 200), dice.near(centre, 200));
            polygons.extend([dice.star(star, 3.0, 50.0), dice.needle(needle)].map(wall));
        }
        Self {
            centre,
            polygons,
            has_cage,
        }
    }

    /// Whether a closed line touches no edge, and lies in open space.
    fn is_open(&self, centre: IVec2, outline: &[IVec2]) -> bool {
        let size = (SIZE * clicks::PIXEL).as_i64vec2();
        self.polygons.iter().enumerate().all(|(index, polygon)| {
            let mut is_inside = false;
            for lap in (0..9).map(|it| I64Vec2::new(it % 3 - 1, it / 3 - 1) * size) {
                let point =
                    |index: usize| (centre + outline[index % outline.len()]).as_i64vec2() + lap;
                for (from, to, _) in polygon.edges() {
                    let edge = [from, to].map(|it| it.as_i64vec2());
                    let is_near = !are_apart(edge, [point(0) - 3000, point(0) + 3000]);
                    if is_near
                        && (0..outline.len()).any(|it| touch(edge, [point(it), point(it + 1)]))
                    {
                        return false;
                    }
                    is_inside ^= passes_to_the_right(edge, point(0));
                }
            }
            is_inside == (self.has_cage && index == 0)
        })
    }

    fn open_place(&self, dice: &mut Dice, outline: &[IVec2]) -> IVec2 {
        let size = SIZE * clicks::PIXEL;
        let places = std::iter::repeat_with(|| dice.near(self.centre, 200).rem_euclid(size));
        (places.take(1000).find(|&it| self.is_open(it, outline))).unwrap()
    }
}

type Line = [I64Vec2; 2];

fn are_apart([a, b]: Line, [c, d]: Line) -> bool {
    a.max(b).cmplt(c.min(d)).any() || c.max(d).cmplt(a.min(b)).any()
}

fn touch(one: Line, other: Line) -> bool {
    let parts = |[a, b]: Line, ends: Line| ends.map(|it| (b - a).perp_dot(it - a).signum());
    let straddles = |[first, second]: [i64; 2]| first * second <= 0;
    !are_apart(one, other) && straddles(parts(one, other)) && straddles(parts(other, one))
}

fn passes_to_the_right([a, b]: Line, point: I64Vec2) -> bool {
    (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0) == (b.y > a.y)
}

fn random_rules(dice: &mut Dice) -> Rules {
    let mut rules = Rules::for_polygons();
    rules.gravity = dice.between(-2.0, 0.0);
    rules.game_speed = [12.5, 50.0][dice.below(2) as usize];
    rules.player_wall_bounce_type = dice.below(4);
    rules.player_wall_bounce_brake_factor = dice.below(3) as f32 / 2.0;
    rules.player_wall_friction = dice.between(0.0, 1.0);
    rules.turn_grip = dice.between(0.0, 2.0);
    rules.max_object_wall_bounce_speed = 10_000.0;
    rules
}

#[test]
fn a_ship_stays_in_open_space() {
    let mut touches = 0;
    for seed in 0..60 {
        let dice = &mut Dice(Pcg32::new(seed, 1));
        let cave = Cave::new(dice);
        let mut flight = Flight::new(&random_rules(dice), cave.polygons.clone(), IVec2::ZERO);
        flight.shape = Ship::parse(SHAPES[seed as usize % SHAPES.len()]).unwrap().0;
        let outline = |it: &Flight| it.craft.outline(&it.shape, &it.physics);
        let start = cave.open_place(dice, &outline(&flight));
        flight.craft = Craft::new(&flight.shape, start, Heading::new(0), 20.0);
        for step in 0..300 {
            match dice.below(20) {
                0 => flight.craft.body.velocity = dice.velocity(),
                1 => flight.controls.thrusting ^= true,
                2..6 => flight.craft.turn_rate = dice.between(-60.0, 60.0),
                _ => {}
            }
            touches += flight.step().len();
            let is_open = cave.is_open(flight.craft.body.position, &outline(&flight));
            assert_eq!(
                [is_open, flight.fits()],
                [true; 2],
                "step {step} of seed {seed}"
            );
        }
    }
    assert!(touches > 3000, "{touches}");
}

#[test]
fn points_and_balls_stay_in_open_space() {
    let mut bounces = 0;
    for seed in 0..60 {
        let dice = &mut Dice(Pcg32::new(seed, 2));
        let cave = Cave::new(dice);
        let flight = Flight::new(&random_rules(dice), cave.polygons.clone(), IVec2::ZERO);
        let (physics, walls) = (&flight.physics, flight.space.walls(|_| true));
        let radius = [0.0, 0.0, 10.0][seed as usize % 3];
        let outline = Outline::round(radius);
        let mut body = Body::new(cave.open_place(dice, &outline), Vec2::ZERO, 1.0);
        for step in 0..300 {
            match dice.below(12) {
                0 => body.velocity = dice.velocity(),
                // Straight at a vertex, which is where two edges could let it through.
                1 => {
                    let polygon = &cave.polygons[dice.below(6) as usize];
                    let vertex = polygon.vertices[dice.below(3) as usize].position;
                    let way = clicks::travelled(flight.space.extent(), body.position, vertex);
                    body.velocity = clicks::to_pixels(way * (1 + dice.below(2))) / physics.share();
                }
                _ => body.fall(physics, &walls),
            }
            let (trails, react) = (&mut Trails::default(), |_, _| Reaction::Bounce);
            let journey = body.fly_round(
                radius,
                None,
                physics,
                flight.pace.step(0),
                &walls,
                trails,
                react,
            );
            bounces += usize::from(journey.bounced_off.is_some());
            assert!(
                cave.is_open(body.position, &outline),
                "step {step} of seed {seed}"
            );
        }
    }
    assert!(bounces > 3000, "{bounces}");
}

#[test]
fn a_point_is_embedded_just_where_it_is_not_open() {
    for seed in 0..40 {
        let dice = &mut Dice(Pcg32::new(seed, 3));
        let cave = Cave::new(dice);
        let space = crate::space(cave.polygons.clone());
        for _ in 0..200 {
            let point = dice.near(cave.centre, 300).rem_euclid(SIZE * clicks::PIXEL);
            let is_open = space.walls(|_| true).embedded(point).is_none();
            assert_eq!(
                is_open,
                cave.is_open(point, &[IVec2::ZERO]),
                "{point} of seed {seed}"
            );
        }
    }
}
