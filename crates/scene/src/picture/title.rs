//! The game's name, and a moment of a fight to go with it.

use glam::{IVec2, Vec2, vec2};

use super::Picture;
use crate::Colour;
use crate::art::{Art, inside, scatter, sides};
use crate::pen::Pen;
use crate::shape::{Point, Sketch};

type Points = &'static [(i32, i32)];

/// On a grid 30 wide and 6 high. The first two are the X.
const LETTERS: [Points; 8] = [
    &[(0, 0), (5, 6)],
    &[(5, 0), (0, 6)],
    &[(7, 0), (7, 6), (10, 6), (11, 5), (11, 4), (10, 3), (7, 3)],
    &[(13, 0), (13, 6)],
    &[(15, 6), (15, 0), (19, 0)],
    &[
        (21, 0),
        (23, 0),
        (24, 1),
        (24, 5),
        (23, 6),
        (21, 6),
        (20, 5),
        (20, 1),
        (21, 0),
    ],
    &[(25, 6), (31, 6)],
    &[(28, 6), (28, 0)],
];

/// The widths and opacities of the lines that make one stroke of a letter.
const GLOWING_STROKE: [(f32, f32); 7] = [
    (15.0, 0.04),
    (12.0, 0.06),
    (9.5, 0.09),
    (7.5, 0.14),
    (5.8, 0.25),
    (4.2, 0.6),
    (2.4, 1.0),
];

/// All below is measured in a picture of this height, in which the fight ends at 500.
const HEIGHT: f32 = 110.0;
const ROCKS: [Points; 2] = [
    &[
        (1000, -20),
        (1000, 12),
        (830, 12),
        (818, 24),
        (700, 24),
        (686, 10),
        (520, 10),
        (500, 30),
        (452, 30),
        (434, 12),
        (318, 12),
        (306, 24),
        (252, 24),
        (240, 12),
        (60, 12),
        (52, 20),
        (-20, 20),
        (-20, -20),
        (1000, -20),
    ],
    &[
        (410, 130),
        (410, 112),
        (424, 98),
        (486, 98),
        (520, 130),
        (410, 130),
    ],
];
/// Where fire lights the rocks, and how far to each side.
const LIT: [((i32, i32), f32); 4] = [
    ((274, 24), 28.0),
    ((408, 12), 36.0),
    ((470, 30), 28.0),
    ((450, 98), 36.0),
];
/// Half of each hull, from its nose.
const HUNTER: Points = &[
    (15, 0),
    (10, 2),
    (3, 3),
    (-6, 13),
    (-10, 13),
    (-7, 4),
    (-12, 3),
];
const QUARRY: Points = &[
    (15, 0),
    (9, 3),
    (6, 8),
    (-1, 13),
    (-11, 15),
    (-5, 10),
    (-4, 6),
    (-9, 3),
];

impl Picture {
    /// The game's name alone, as high as the canvas allows. It is five times as wide.
    pub fn logo(size: Vec2) -> Self {
        let mut picture = Self::new(size);
        picture.frame.world.zoom = size.y / 46.0;
        name(&mut picture.world(), vec2(5.0, 5.0));
        picture
    }

    /// A banner that is from 4.5 to 9 times as wide as it is high. Beyond the first 4.5 it is quiet,
    /// and leaves room for buttons.
    pub fn title(size: Vec2) -> Self {
        let mut picture = Self::new(size);
        picture.frame.world.zoom = size.y / HEIGHT;
        let pen = &mut picture.world();
        sky(pen);
        let (hunter, blast) = (vec2(296.0, 52.0), vec2(440.0, 60.0));
        let aim = (blast - hunter).to_angle() + 0.1;
        pen.catalogue.glows = true;
        pen.put(Art::Fireball, blast, Colour::WHITE).scaled(0.85);
        pen.put(Art::ShockWave, blast, Colour::WHITE.faded(0.45))
            .scaled(0.42);
        pen.put(Art::Fireball, blast, Colour::WHITE)
            .turned(2.0)
            .scaled(0.6);
        rocks(pen);
        for n in 0..44 {
            let way = Vec2::from_angle(7.0 * scatter(2 * n));
            let far = scatter(2 * n + 1);
            let at = blast + way * (16.0 + 50.0 * far);
            pen.put(Art::Streak, at, Colour::ember(1.0 - 0.6 * far))
                .turned(way.to_angle())
                .scaled(1.3);
        }
        for far in [42.0, 70.0, 98.0] {
            let at = hunter + Vec2::from_angle(aim - far / 1400.0) * far;
            pen.put(Art::Tracer, at, Colour::WHITE)
                .turned(aim - far / 700.0);
        }
        ship(pen, HUNTER, hunter, aim, 1.35, Colour::WHITE);
        ship(pen, QUARRY, vec2(356.0, 90.0), -0.3, 0.75, Colour::FRIEND);
        name(pen, vec2(20.0, 44.0));
        picture
    }
}

fn name(pen: &mut Pen, at: Vec2) {
    let slanted = |point: Vec2| vec2(point.x + point.y / 4.0, point.y) * 6.0;
    let mut sketch = Sketch::new();
    for (width, opacity) in GLOWING_STROKE {
        for (n, letter) in LETTERS.iter().enumerate() {
            let colour = match (n < 2, opacity < 1.0) {
                (true, true) => Colour::hex(0xff7a2a),
                (true, false) => Colour::hex(0xffe2a0),
                (false, true) => Colour::BLUE,
                (false, false) => Colour::WHITE,
            };
            let mut line = Vec::from_iter(letter.iter().map(|it| slanted(it.vec2())));
            let last = line.len() - 1;
            // The glow goes round the ends too.
            for (end, inner) in [(0, 1), (last, last - 1)] {
                let onwards = (line[end] - line[inner]).normalize() * (width - 2.4) * 0.4;
                line[end] += onwards * f32::from(letter[0] != letter[last]);
            }
            sketch = sketch
                .colour(colour.faded(opacity))
                .width(width)
                .coast(&line);
        }
    }
    let shape = pen.catalogue.define(sketch);
    pen.place(shape, at, Colour::WHITE);
}

fn sky(pen: &mut Pen) {
    let clouds = [
        (0x2443c8, (130, 55), (300, 110)),
        (0x6a2bb8, (370, 95), (240, 100)),
        (0x1c2f8c, (760, 0), (380, 45)),
    ];
    let clouds = clouds
        .into_iter()
        .fold(Sketch::new(), |sketch, (rgb, at, radii)| {
            sketch
                .colour(Colour::hex(rgb).faded(0.55))
                .glow(at, radii.vec2())
        });
    let clouds = pen.catalogue.define(clouds);
    pen.place(clouds, Vec2::ZERO, Colour::WHITE);
    for n in 100..260 {
        let at = vec2(scatter(3 * n) * 1000.0, scatter(3 * n + 1) * HEIGHT);
        let colour = Colour::SILVER.faded(0.2 + 0.6 * scatter(3 * n + 2));
        pen.put(Art::Speck, at, colour).scaled(0.8);
    }
}

/// They are seen closer than the game's walls, so their glow and their light are finer.
fn rocks(pen: &mut Pen) {
    let mut sketch = Sketch::new();
    for rock in ROCKS {
        let coast = Vec::from_iter(rock.iter().map(|it| it.vec2()));
        sketch = (sketch.colour(Colour::BLUE.dimmed(0.18))).tiles(inside(&sides(&coast[1..])));
        for (width, opacity) in GLOWING_STROKE {
            let colour = Colour::BLUE.faded(opacity);
            sketch = sketch.colour(colour).width(0.55 * width).coast(&coast);
        }
    }
    for (centre, length) in LIT {
        sketch = sketch
            .colour(Colour::hex(0xff7a2a).faded(0.8))
            .glow(centre, vec2(1.5 * length, 15.0))
            .colour(Colour::hex(0xffe2a0))
            .glow(centre, vec2(length, 2.2));
    }
    let shape = pen.catalogue.define(sketch);
    pen.place(shape, Vec2::ZERO, Colour::WHITE);
}

fn ship(pen: &mut Pen, half: Points, at: Vec2, angle: f32, scale: f32, colour: Colour) {
    let mirrored = half[1..].iter().rev().map(|&(x, y)| (x, -y));
    let outline = Vec::from_iter(half.iter().copied().chain(mirrored).map(IVec2::from));
    let tail = outline[half.len() - 1].x as f32;
    let engine = at + Vec2::from_angle(angle) * tail * scale;
    pen.put(Art::Flame { is_own: false }, engine, Colour::WHITE)
        .turned(angle)
        .scaled(1.3 * scale);
    let hull = pen.catalogue.hull(&outline).plain;
    pen.place(hull, at, colour).turned(angle).scaled(scale);
}
