//! One ship, large, with its attachments marked.

use glam::{IVec2, Vec2};
use xpilot_formats::Ship;
use xpilot_formats::ship::Part;

use super::Picture;
use crate::Colour;
use crate::art::{inside, sides};
use crate::shape::Sketch;

impl Picture {
    /// Draws a ship with its centre at a place on the canvas, its nose to the right, and `zoom`
    /// canvas units to each of its pixels.
    pub fn ship(&mut self, ship: &Ship, centre: Vec2, zoom: f32) {
        self.hull(ship.outline(), centre, zoom);
        for part in Part::all().filter(|&part| part != Part::Outline) {
            for point in ship.points(part) {
                self.mark(part, centre + point.as_vec2() * zoom, zoom);
            }
        }
    }

    /// An outline alone. It may have any number of points, and break any rule.
    pub fn hull(&mut self, outline: &[IVec2], centre: Vec2, zoom: f32) {
        let points: Vec<_> = outline.iter().map(|at| at.as_vec2() * zoom).collect();
        let sides = sides(&points);
        let width = (0.6 * zoom.sqrt()).max(1.4);
        let body = Sketch::new().opacity(0.12).tiles(inside(&sides));
        // Side by side, since shapes often retrace a line, and a join cannot turn right back.
        let strokes = sides.into_iter().filter(|[from, to]| from != to);
        let sketch = strokes.fold(body.opacity(1.0).width(width), Sketch::line);
        let shape = self.scrap(sketch.dots(points, width / 2.0));
        self.overlay().place(shape, centre, Colour::WHITE);
    }

    /// The mark for one point of a ship that is drawn at `zoom`. Marks that share a place all show.
    pub fn mark(&mut self, part: Part, at: Vec2, zoom: f32) {
        let sketch = Sketch::new().width(1.6);
        let gun = |sketch: Sketch, way: i32| {
            let head = [(9 * way, 4), (16 * way, 0), (9 * way, -4)];
            let barrel = sketch.dots([(0, 0)], 2.5).line([(0, 0), (9 * way, 0)]);
            barrel.convex(head)
        };
        let sketch = match part {
            Part::Engine => sketch.pane([(0, 6), (-18, 0), (0, -6)]),
            Part::MainGun | Part::LeftGun | Part::RightGun => gun(sketch, 1),
            Part::LeftRearGun | Part::RightRearGun => gun(sketch, -1),
            Part::LeftLight | Part::RightLight => {
                let glow = sketch.opacity(0.3).dots([(0, 0)], 9.0);
                glow.opacity(1.0).dots([(0, 0)], 4.5)
            }
            Part::MissileRack => sketch.outline([(-6, -6), (6, -6), (6, 6), (-6, 6)]),
            _ => sketch.dots([(0, 0)], 3.0),
        };
        let shape = self.scrap(sketch);
        self.overlay()
            .place(shape, at, Colour::of_part(part))
            .scaled((zoom / 12.0).sqrt().min(1.3));
    }
}
