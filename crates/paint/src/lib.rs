//! The scene's back end for egui, which the window and the editors share. It knows nothing of the game.

mod areas;
mod batch;

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, pos2};
use glam::{Affine2, Vec2};
use xpilot_scene::{Colour, Figure, Frame, Layer, Picture, Scene, Shape};

use batch::Batch;

/// A thinner line would fade away, as on a map that is seen from afar.
const THINNEST: f32 = 1.0;

pub fn colour(Colour([red, green, blue, alpha]): Colour) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

/// Paints the scene's frame as it is `t` ticks later.
pub fn scene(painter: &Painter, canvas: Rect, scene: &Scene, t: f32) {
    frame(painter, canvas, scene.frame(), scene.shapes(), t);
}

/// Paints a frame as it is `t` ticks later.
fn frame(painter: &Painter, canvas: Rect, frame: &Frame, shapes: &[Shape], t: f32) {
    for layer in [&frame.world, &frame.hud] {
        instances(painter, canvas, layer, shapes, t);
        for text in &layer.texts {
            painter.text(
                on_screen(canvas, layer.locate(text.position, text.velocity, t)),
                Align2::LEFT_CENTER,
                &text.text,
                FontId::monospace(text.size * layer.zoom),
                colour(text.colour),
            );
        }
    }
}

/// Paints a picture, in which nothing moves.
pub fn picture(painter: &Painter, canvas: Rect, picture: &Picture) {
    frame(painter, canvas, picture.frame(), picture.shapes(), 0.0);
}

fn on_screen(canvas: Rect, point: Vec2) -> Pos2 {
    pos2(canvas.left() + point.x, canvas.bottom() - point.y)
}

fn instances(painter: &Painter, canvas: Rect, layer: &Layer, shapes: &[Shape], t: f32) {
    let mut batch = Batch::new(painter);
    for instance in &layer.instances {
        let transform = Affine2::from_scale_angle_translation(
            instance.scale * layer.zoom,
            instance.angle + instance.spin * t,
            layer.locate(instance.position, instance.velocity, t),
        );
        let place = |&point: &Vec2| on_screen(canvas, transform.transform_point2(point));
        let shape = &shapes[instance.shape.0];
        for area in &shape.areas {
            areas::paint(painter.ctx(), area, place, &mut batch);
        }
        for path in &shape.paths {
            let points = || path.points.iter().map(place).collect();
            let colour = colour(path.colour.tinted(instance.colour));
            match path.figure {
                Figure::Line { width, closed } => {
                    let line = [egui::Shape::line, egui::Shape::closed_line][usize::from(closed)];
                    batch.add(line(points(), ((width * layer.zoom).max(THINNEST), colour)));
                }
                Figure::Convex => {
                    batch.add(egui::Shape::convex_polygon(
                        points(),
                        colour,
                        egui::Stroke::NONE,
                    ));
                }
                Figure::Tiles => {
                    for corners in path.points.as_chunks().0 {
                        batch.tile(corners.each_ref().map(place), colour);
                    }
                }
                Figure::Glow => {
                    let ellipse = Figure::ellipse(&path.points);
                    batch.glow(|it| place(&ellipse.transform_point2(it)), colour);
                }
            }
        }
    }
    batch.flush();
}
