//! Stars at three depths. The further they are, the slower they pass.

use glam::Vec2;

use crate::art::{Art, STAR_FIELD};
use crate::world::WorldLayer;
use crate::{Colour, tiles};

/// For each depth, its speed as a share of the map's.
const SPEEDS: [f32; 3] = [0.1, 0.25, 0.5];
/// A wider view has its stars further apart, so that they cost no more.
const WIDEST: f32 = 1.5 * STAR_FIELD;

impl WorldLayer<'_> {
    pub(super) fn stars(&mut self, travelled: Vec2) {
        let (view, looks) = (self.situation.view, self.situation.looks);
        // Whoever has switched the dots off wants empty space.
        if looks.dot_size == 0 || looks.dot_spacing == 0 {
            return;
        }
        let area = self.visible.area;
        let scale = (area.size().max_element() / WIDEST)
            .log2()
            .ceil()
            .max(0.0)
            .exp2();
        let side = STAR_FIELD * scale;
        for (depth, speed) in (0..).zip(SPEEDS) {
            let speed = if looks.reduced_motion { 1.0 } else { speed };
            let zero = view.centre - travelled * speed;
            let first = zero + ((area.min - zero) / side).floor() * side;
            for copy in tiles::cells(((area.max - first) / side).ceil().as_ivec2()) {
                let corner = first + copy.as_vec2() * side;
                self.pen
                    .put(Art::Stars(depth), corner, Colour::WHITE)
                    .moving(view.velocity * (1.0 - speed))
                    .scaled(scale);
            }
        }
    }
}
