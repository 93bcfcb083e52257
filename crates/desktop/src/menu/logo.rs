//! The game's name, in the same strokes as its ships.

use eframe::egui::{Sense, Shape, Ui, vec2};

use crate::widgets::{AMBER, BLUE, HEIGHT, WHITE};

/// On a grid six high, with y down.
const STROKES: &[&[(u8, u8)]] = &[
    &[(0, 0), (5, 6)],
    &[(5, 0), (0, 6)],
    &[(7, 6), (7, 0), (10, 0), (11, 1), (11, 2), (10, 3), (7, 3)],
    &[(13, 0), (13, 6)],
    &[(15, 0), (15, 6), (19, 6)],
    &[
        (22, 0),
        (23, 0),
        (24, 1),
        (24, 5),
        (23, 6),
        (21, 6),
        (20, 5),
        (20, 1),
        (21, 0),
        (22, 0),
    ],
    &[(25, 0), (30, 0)],
];
const UNIT: f32 = 3.6;

pub(super) fn show(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(35.0 * UNIT, HEIGHT), Sense::hover());
    let slanted = |x: f32, y: f32| rect.left_center() + vec2(x + 2.0 - y / 4.0, y - 3.0) * UNIT;
    let place = |&(x, y): &(u8, u8)| slanted(x.into(), y.into());
    let stem = vec![slanted(27.5, 0.0), slanted(27.5, 6.0)];
    let lines = STROKES.iter().map(|line| line.iter().map(place).collect());
    for (index, points) in lines.chain([stem]).enumerate() {
        let points: Vec<_> = points;
        ui.painter()
            .add(Shape::line(points.clone(), (5.0, BLUE.gamma_multiply(0.3))));
        ui.painter().add(Shape::line(
            points,
            (1.8, if index < 2 { AMBER } else { WHITE }),
        ));
    }
}
