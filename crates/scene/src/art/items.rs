//! An icon for each item, within 7 pixels of its centre.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, vec2};
use xpilot_pilot::Item;

use crate::shape::{Sketch, arc, polygon};

pub(super) fn icon(item: Item) -> Sketch {
    let icon = Sketch::new().width(1.2);
    match item {
        // A drop.
        Item::Fuel => icon.convex(arc(vec2(0.0, -2.0), 4.5, 2.6, 4.2).chain([vec2(0.0, 7.0)])),
        Item::WideAngle => icon
            .convex([(-3, -7), (3, -7), (0, -1)])
            .dots([(-6, 2), (0, 6), (6, 2)], 1.6),
        Item::RearShot => icon
            .convex([(-4, 0), (4, 0), (0, 7)])
            .dots([(0, -3), (0, -7)], 1.5),
        Item::Afterburner => icon.convex([(-5, 3), (5, 3), (3, 7), (-3, 7)]).line([
            (-5, 1),
            (-4, -4),
            (-2, -1),
            (0, -7),
            (2, -1),
            (4, -4),
            (5, 1),
        ]),
        // A shut eye.
        Item::Cloak => icon
            .line(arc(vec2(0.0, 6.0), 7.5, PI + 0.4, PI - 0.8))
            .line([(-4, 0), (-6, -4)])
            .line([(0, -1), (0, -6)])
            .line([(4, 0), (6, -4)]),
        // An open one.
        Item::Sensor => icon
            .outline([(-7, 0), (-3, -4), (3, -4), (7, 0), (3, 4), (-3, 4)])
            .dots([(0, 0)], 2.0),
        Item::Transporter => {
            icon.line([(-6, 3), (6, 3), (2, 7)])
                .line([(6, -2), (-6, -2), (-2, -6)])
        }
        Item::Tank => icon
            .outline([(-4, -7), (4, -7), (4, 3), (2, 5), (-2, 5), (-4, 3)])
            .convex([(-4, -7), (4, -7), (4, -1), (-4, -1)])
            .line([(-2, 7), (2, 7)]),
        Item::Mine => spokes(icon.dots([(0, 0)], 4.0), 6, 3.0),
        Item::Missile => icon
            .convex([(-2, -4), (2, -4), (2, 4), (0, 8), (-2, 4)])
            .convex([(-5, -7), (5, -7), (0, 0)]),
        Item::Ecm => [(4.0, 0.0), (4.0, PI), (7.0, 0.0), (7.0, PI)]
            .into_iter()
            .fold(icon.dots([(0, 0)], 1.6), |icon, (radius, side)| {
                icon.line(arc(Vec2::ZERO, radius, side - 0.8, 1.6))
            }),
        // A bolt.
        Item::Laser => icon
            .convex([(3, 8), (-5, -1), (1, -1)])
            .convex([(-3, -8), (5, 2), (-1, 2)]),
        Item::EmergencyThrust => [-7, -3, 1].into_iter().fold(icon.width(1.6), |icon, y| {
            icon.line([(-5, y), (0, y + 5), (5, y)])
        }),
        // A magnet.
        Item::TractorBeam => icon
            .width(2.6)
            .line(arc(vec2(0.0, -1.0), 4.5, PI, PI))
            .line([vec2(-4.5, -1.0), vec2(-4.5, 3.0)])
            .line([vec2(4.5, -1.0), vec2(4.5, 3.0)])
            .dots([vec2(-4.5, 6.0), vec2(4.5, 6.0)], 1.4),
        // A steering wheel.
        Item::Autopilot => icon
            .ring((0, 0), 6.5)
            .line([(-6, 2), (0, 0), (6, 2)])
            .line([(0, 0), (0, -6)]),
        Item::EmergencyShield => icon
            .dashed_ring(6.5, 6)
            .line([(-3, 0), (3, 0)])
            .line([(0, -3), (0, 3)]),
        // A shot that glances off.
        Item::Deflector => icon
            .line([(-6, 7), (0, -1), (6, 7)])
            .line([(2, 6), (6, 7), (6, 3)])
            .width(2.0)
            .line(arc(vec2(0.0, -12.0), 9.0, FRAC_PI_2 - 0.8, 1.6)),
        Item::Hyperjump => spokes(icon, 8, 3.0),
        // A path through a wall.
        Item::Phasing => icon
            .line([(-7, 0), (6, 0)])
            .line([(3, 3), (7, 0), (3, -3)])
            .width(2.4)
            .line([(-1, 2), (-1, 7)])
            .line([(-1, -2), (-1, -7)]),
        Item::Mirror => icon
            .outline([(-5, -7), (5, -7), (5, 7), (-5, 7)])
            .line([(-3, 0), (1, 4)])
            .line([(-2, -4), (3, 1)]),
        Item::Armor => icon.convex([(0, -7), (5, -2), (6, 5), (0, 7), (-6, 5), (-5, -2)]),
    }
}

fn spokes(icon: Sketch, count: u16, from: f32) -> Sketch {
    polygon(count, 1.0).fold(icon, |icon, unit| icon.line([unit * from, unit * 7.0]))
}
