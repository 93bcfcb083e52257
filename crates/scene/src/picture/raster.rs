//! A picture as pixels.

use glam::{Affine2, IVec2, Vec2};
use resvg::tiny_skia::{
    self, FillRule, FilterQuality, GradientStop, LineJoin, Paint, PathBuilder, Pattern, Pixmap,
    RadialGradient, SpreadMode, Stroke, Transform,
};
use resvg::usvg;

use super::Picture;
use super::svg::{HAIRLINE, THINNEST};
use crate::{Colour, Figure, Fill, Instance, Layer};

/// A texture that is shrunk further than this would be mere noise.
const LEAST_TEXTURE_ZOOM: f32 = 0.15;
/// Lines that are painted together cost time for every place where they cross.
const LINES_AT_ONCE: usize = 32;

impl Picture {
    /// The most pixels on a side of a [PNG](Self::to_png).
    pub const MAX_SIDE: u32 = 10_000;

    /// A pixel to each unit of the canvas. The font is built in, so it is the same on any machine.
    /// `None` unless each side is from 1 to [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn to_png(&self) -> Option<Vec<u8>> {
        self.rasterise()?.encode_png().ok()
    }

    /// Like [`to_png`](Self::to_png): the size, and opaque RGBA by rows from the top.
    pub fn to_rgba(&self) -> Option<(IVec2, Vec<u8>)> {
        Some((self.pixels(), self.rasterise()?.take()))
    }

    pub(super) fn rasterise(&self) -> Option<Pixmap> {
        let size = self.pixels();
        let fits = size.min_element() >= 1 && size.max_element() <= Self::MAX_SIDE as i32;
        let mut pixels = fits.then(|| Pixmap::new(size.x as u32, size.y as u32))??;
        match &self.patches {
            Some(patches) => patches.paint(&mut pixels, size),
            None => pixels.fill(tiny_skia::Color::BLACK),
        }
        let font = usvg::FontdbResolver::new(|| {
            let mut fonts = usvg::fontdb::Database::new();
            fonts.load_font_data(epaint_default_fonts::HACK_REGULAR.to_vec());
            fonts
        });
        let resolvers = usvg::Resolvers {
            font: &font,
            ..Default::default()
        };
        for layer in [&self.frame.world, &self.frame.hud] {
            for instance in &layer.instances {
                self.paint(layer, instance, &mut pixels);
            }
            let texts = self.texts_as_svg(layer);
            let tree = usvg::Tree::from_str(&texts, &Default::default(), &resolvers).ok()?;
            resvg::render(&tree, Default::default(), &mut pixels.as_mut());
        }
        Some(pixels)
    }

    fn paint(&self, layer: &Layer, instance: &Instance, pixels: &mut Pixmap) {
        let (shape, place) = (
            &self.shapes()[instance.shape.0],
            self.placing(layer, instance),
        );
        let (still, rule) = (Transform::identity(), FillRule::Winding);
        for area in &shape.areas {
            if let Some(path) = trace(area.outlines.iter().map(Vec::as_slice), place, true) {
                let paint = ground(&area.fill, place);
                pixels.fill_path(&path, &paint, rule, still, None);
                pixels.stroke_path(&path, &paint, &line(HAIRLINE), still, None);
            }
        }
        for (figure, colour, pieces) in shape.strokes() {
            let mut paint = flat(colour.tinted(instance.colour));
            paint.anti_alias = figure != Figure::Tiles;
            if let Figure::Line { width, closed } = figure {
                let line = line((width * layer.zoom).max(THINNEST));
                let mut pieces = pieces.peekable();
                while pieces.peek().is_some() {
                    if let Some(path) = trace(pieces.by_ref().take(LINES_AT_ONCE), place, closed) {
                        pixels.stroke_path(&path, &paint, &line, still, None);
                    }
                }
            } else if figure == Figure::Glow {
                for points in pieces {
                    glow(
                        place * Figure::ellipse(points),
                        colour.tinted(instance.colour),
                        pixels,
                    );
                }
            } else if let Some(path) = trace(pieces, place, true) {
                pixels.fill_path(&path, &paint, rule, still, None);
            }
        }
    }
}

/// `place` takes the unit circle to it.
fn glow(place: Affine2, colour: Colour, pixels: &mut Pixmap) -> Option<()> {
    let stops = Figure::GLOW.map(|(share, opacity)| {
        let [red, green, blue, alpha] = colour.faded(opacity).0;
        GradientStop::new(share, tiny_skia::Color::from_rgba8(red, green, blue, alpha))
    });
    let (centre, still) = (tiny_skia::Point::zero(), Transform::identity());
    let paint = Paint {
        shader: RadialGradient::new(
            centre,
            0.0,
            centre,
            1.0,
            stops.into(),
            SpreadMode::Pad,
            still,
        )?,
        anti_alias: false,
        ..Paint::default()
    };
    let circle = PathBuilder::from_circle(0.0, 0.0, 1.0)?;
    pixels.fill_path(&circle, &paint, FillRule::Winding, transform(place), None);
    Some(())
}

fn transform(place: Affine2) -> Transform {
    let [a, b, c, d, e, f] = place.to_cols_array();
    Transform::from_row(a, b, c, d, e, f)
}

fn trace<'a>(
    pieces: impl Iterator<Item = &'a [Vec2]>,
    place: Affine2,
    closed: bool,
) -> Option<tiny_skia::Path> {
    let mut path = PathBuilder::new();
    for points in pieces {
        for (n, &point) in points.iter().enumerate() {
            let (x, y) = place.transform_point2(point).into();
            match n {
                0 => path.move_to(x, y),
                _ => path.line_to(x, y),
            }
        }
        if closed {
            path.close();
        }
    }
    path.finish()
}

fn line(width: f32) -> Stroke {
    Stroke {
        width,
        line_join: LineJoin::Round,
        ..Stroke::default()
    }
}

fn flat(Colour([red, green, blue, alpha]): Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

fn ground(fill: &Fill, place: Affine2) -> Paint<'_> {
    let mut paint = flat(fill.colour);
    // Otherwise rounding would let the hairline show against its own area.
    paint.force_hq_pipeline = true;
    if let Some((texture, corner)) = &fill.texture {
        let place = place * texture.placing(*corner);
        if place.x_axis.length() >= LEAST_TEXTURE_ZOOM {
            let (image, place) = (texture.pixels.as_ref(), transform(place));
            paint.shader = Pattern::new(
                image,
                SpreadMode::Repeat,
                FilterQuality::Bilinear,
                1.0,
                place,
            );
        }
    }
    paint
}
