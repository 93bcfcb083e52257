//! A picture as SVG, and through that as pixels.

use std::fmt::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use glam::{IVec2, Vec2};
use resvg::{tiny_skia, usvg};

use super::Picture;
use crate::{Colour, Figure, Instance, Layer, Text};

/// Lines are no thinner than this on the canvas, so that a large map does not fade away.
const THINNEST: f32 = 0.7;
/// Smaller text is left out.
const SMALLEST: f32 = 2.0;

impl Picture {
    /// The most pixels on a side of a [PNG](Self::to_png).
    pub const MAX_SIDE: u32 = 10_000;

    /// A whole SVG document, in which names are only ever text.
    pub fn to_svg(&self) -> String {
        let (width, height) = self.pixels().into();
        let size = format!(r#"width="{width}" height="{height}""#);
        let mut ground = format!("<rect {size} fill=\"#000\"/>\n");
        if let Some(png) = self.patches_as_png() {
            ground += &format!(
                r#"<image {size} preserveAspectRatio="none" style="image-rendering:pixelated" href="data:image/png;base64,{}"/>"#,
                BASE64.encode(png)
            );
            ground.push('\n');
        }
        Svg(self, &ground).to_string()
    }

    fn patches_as_png(&self) -> Option<Vec<u8>> {
        let patches = self.patches.as_ref()?;
        let size = patches.resolution(self.pixels());
        let mut image = tiny_skia::Pixmap::new(size.x as u32, size.y as u32)?;
        patches.paint(&mut image, self.pixels());
        image.encode_png().ok()
    }

    /// A pixel to each unit of the canvas. The font is built in, so it is the same on any machine.
    /// `None` unless each side is from 1 to [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn to_png(&self) -> Option<Vec<u8>> {
        self.rasterise()?.encode_png().ok()
    }

    /// Like [`to_png`](Self::to_png): the size, and opaque RGBA by rows from the top.
    pub fn to_rgba(&self) -> Option<(IVec2, Vec<u8>)> {
        Some((self.pixels(), self.rasterise()?.take()))
    }

    fn pixels(&self) -> IVec2 {
        self.size.round().as_ivec2()
    }

    fn rasterise(&self) -> Option<tiny_skia::Pixmap> {
        let size = self.pixels();
        let fits = size.min_element() >= 1 && size.max_element() <= Self::MAX_SIDE as i32;
        let mut pixels = fits.then(|| tiny_skia::Pixmap::new(size.x as u32, size.y as u32))??;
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
        let svg = Svg(self, "").to_string();
        let tree = usvg::Tree::from_str(&svg, &Default::default(), &resolvers).ok()?;
        resvg::render(&tree, Default::default(), &mut pixels.as_mut());
        Some(pixels)
    }
}

/// A picture, and the elements that go under it.
struct Svg<'a>(&'a Picture, &'a str);

impl fmt::Display for Svg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = self.0.pixels().into();
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" fill="none" stroke-linejoin="round" font-family="Hack, 'DejaVu Sans Mono', Menlo, Consolas, monospace" xml:space="preserve">"#
        )?;
        f.write_str(self.1)?;
        for layer in [&self.0.frame.world, &self.0.frame.hud] {
            for instance in &layer.instances {
                self.instance(f, layer, instance)?;
            }
            for text in layer
                .texts
                .iter()
                .filter(|it| it.size * layer.zoom >= SMALLEST)
            {
                self.text(f, layer, text)?;
            }
        }
        writeln!(f, "</svg>")
    }
}

impl Svg<'_> {
    /// SVG has y downwards.
    fn locate(&self, layer: &Layer, position: Vec2) -> [Tenths; 2] {
        let at = layer.locate(position, Vec2::ZERO, 0.0);
        [Tenths(at.x), Tenths(self.0.pixels().y as f32 - at.y)]
    }

    fn instance(&self, f: &mut impl Write, layer: &Layer, instance: &Instance) -> fmt::Result {
        let turn = Vec2::from_angle(instance.angle);
        let paths = &self.0.shapes()[instance.shape.0].paths;
        for alike in paths.chunk_by(|a, b| (a.figure, a.colour) == (b.figure, b.colour)) {
            let (figure, colour) = (alike[0].figure, alike[0].colour.tinted(instance.colour));
            let end = match figure {
                Figure::Line { closed: false, .. } => "",
                _ => "Z",
            };
            f.write_str(r#"<path d=""#)?;
            for path in alike {
                let piece = if figure == Figure::Tiles {
                    4
                } else {
                    path.points.len()
                };
                for points in path.points.chunks(piece) {
                    for (n, &point) in points.iter().enumerate() {
                        let point = instance.position + turn.rotate(point * instance.scale);
                        let [x, y] = self.locate(layer, point);
                        write!(f, "{}{x} {y}", if n == 0 { 'M' } else { ' ' })?;
                    }
                    f.write_str(end)?;
                }
            }
            f.write_str("\" ")?;
            match figure {
                Figure::Line { width, .. } => {
                    paint(f, "stroke", colour)?;
                    let width = Tenths((width * layer.zoom).max(THINNEST));
                    write!(f, r#" stroke-width="{width}""#)?;
                }
                Figure::Convex => paint(f, "fill", colour)?,
                Figure::Tiles => {
                    paint(f, "fill", colour)?;
                    f.write_str(r#" shape-rendering="crispEdges""#)?;
                }
            }
            f.write_str("/>\n")?;
        }
        Ok(())
    }

    fn text(&self, f: &mut impl Write, layer: &Layer, text: &Text) -> fmt::Result {
        // From the middle of a capital down to its baseline.
        let [x, y] = self.locate(layer, text.position - Vec2::Y * text.size * 0.36);
        let size = Tenths(text.size * layer.zoom);
        write!(f, r#"<text x="{x}" y="{y}" font-size="{size}" "#)?;
        paint(f, "fill", text.colour)?;
        f.write_char('>')?;
        for c in text.text.chars() {
            match c {
                '&' => f.write_str("&amp;"),
                '<' => f.write_str("&lt;"),
                '>' => f.write_str("&gt;"),
                // XML allows neither.
                '\u{fffe}' | '\u{ffff}' => f.write_char(char::REPLACEMENT_CHARACTER),
                _ => f.write_char(c),
            }?;
        }
        f.write_str("</text>\n")
    }
}

fn paint(f: &mut impl Write, what: &str, Colour([red, green, blue, alpha]): Colour) -> fmt::Result {
    write!(f, r##"{what}="#{red:02x}{green:02x}{blue:02x}""##)?;
    if alpha < u8::MAX {
        write!(f, r#" {what}-opacity="{:.2}""#, f32::from(alpha) / 255.0)?;
    }
    Ok(())
}

/// Prints with one decimal at most.
struct Tenths(f32);

impl fmt::Display for Tenths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero drops the sign of a negative one.
        ((self.0 * 10.0).round() / 10.0 + 0.0).fmt(f)
    }
}
