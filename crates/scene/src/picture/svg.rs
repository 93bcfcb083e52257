//! A picture as SVG.

use std::collections::HashSet;
use std::fmt::{self, Write};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use glam::{Affine2, Vec2};
use resvg::tiny_skia;

use super::Picture;
use crate::{Area, Colour, Figure, Instance, Layer, Text, Texture};

/// Lines are no thinner than this on the canvas, so that a large map does not fade away.
pub(super) const THINNEST: f32 = 0.7;
/// The width of the line round an [`Area`].
pub(super) const HAIRLINE: f32 = 0.8;
/// Smaller text is left out.
const SMALLEST: f32 = 2.0;

impl Picture {
    /// A whole SVG document, in which names are only ever text.
    pub fn to_svg(&self) -> String {
        self.document(|svg| {
            svg.ground()?;
            for layer in [&self.frame.world, &self.frame.hud] {
                for instance in &layer.instances {
                    svg.instance(layer, instance)?;
                }
                svg.texts(layer)?;
            }
            Ok(())
        })
    }

    pub(super) fn texts_as_svg(&self, layer: &Layer) -> String {
        self.document(|svg| svg.texts(layer))
    }

    fn document(&self, body: impl FnOnce(&mut Svg) -> fmt::Result) -> String {
        let (width, height) = self.pixels().into();
        let mut svg = Svg {
            picture: self,
            out: format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" fill="none" stroke-linejoin="round" font-family="Hack, 'DejaVu Sans Mono', Menlo, Consolas, monospace" xml:space="preserve">"#
            ) + "\n",
            textures: Vec::new(),
            patterns: 0,
            gradients: HashSet::new(),
        };
        body(&mut svg).expect("a string takes all that is written to it");
        svg.out + "</svg>\n"
    }

    fn patches_as_png(&self) -> Option<Vec<u8>> {
        let patches = self.patches.as_ref()?;
        let size = patches.resolution(self.pixels());
        let mut image = tiny_skia::Pixmap::new(size.x as u32, size.y as u32)?;
        patches.paint(&mut image, self.pixels());
        image.encode_png().ok()
    }
}

struct Svg<'a> {
    picture: &'a Picture,
    out: String,
    /// Those that have been written. Each is written once, and a pattern for each area refers to it.
    textures: Vec<Arc<Texture>>,
    patterns: usize,
    /// The colours of the glows so far, which have one each.
    gradients: HashSet<String>,
}

impl Svg<'_> {
    fn ground(&mut self) -> fmt::Result {
        let (width, height) = self.picture.pixels().into();
        let size = format!(r#"width="{width}" height="{height}""#);
        writeln!(self.out, r##"<rect {size} fill="#000"/>"##)?;
        let Some(png) = self.picture.patches_as_png() else {
            return Ok(());
        };
        writeln!(
            self.out,
            r#"<image {size} preserveAspectRatio="none" style="image-rendering:pixelated" href="data:image/png;base64,{}"/>"#,
            BASE64.encode(png)
        )
    }

    fn instance(&mut self, layer: &Layer, instance: &Instance) -> fmt::Result {
        let place = self.picture.placing(layer, instance);
        let shape = &self.picture.shapes()[instance.shape.0];
        for area in &shape.areas {
            self.area(area, place)?;
        }
        for (figure, colour, mut pieces) in shape.strokes() {
            let colour = colour.tinted(instance.colour);
            if figure == Figure::Glow {
                pieces.try_for_each(|it| self.glow(place * Figure::ellipse(it), colour))?;
                continue;
            }
            let f = &mut self.out;
            begin_path(f, pieces, place, figure.is_closed())?;
            match figure {
                Figure::Line { width, .. } => {
                    paint(f, "stroke", colour)?;
                    let width = Tenths((width * layer.zoom).max(THINNEST));
                    write!(f, r#" stroke-width="{width}""#)?;
                }
                Figure::Convex | Figure::Glow => paint(f, "fill", colour)?,
                Figure::Tiles => {
                    paint(f, "fill", colour)?;
                    f.write_str(r#" shape-rendering="crispEdges""#)?;
                }
            }
            f.write_str("/>\n")?;
        }
        Ok(())
    }

    /// `place` takes the unit circle to it.
    fn glow(&mut self, place: Affine2, Colour([red, green, blue, alpha]): Colour) -> fmt::Result {
        let (f, rgb) = (&mut self.out, format!("{red:02x}{green:02x}{blue:02x}"));
        if self.gradients.insert(rgb.clone()) {
            write!(f, r#"<radialGradient id="g{rgb}">"#)?;
            for (share, opacity) in Figure::GLOW {
                write!(
                    f,
                    r##"<stop offset="{share}" stop-color="#{rgb}" stop-opacity="{opacity}"/>"##
                )?;
            }
            f.write_str("</radialGradient>\n")?;
        }
        let matrix = place
            .to_cols_array()
            .map(|it| Tenths(it).to_string())
            .join(" ");
        let opacity = f32::from(alpha) / 255.0;
        writeln!(
            f,
            r#"<circle r="1" transform="matrix({matrix})" fill="url(#g{rgb})" fill-opacity="{opacity:.2}"/>"#
        )
    }

    fn area(&mut self, area: &Area, place: Affine2) -> fmt::Result {
        let [red, green, blue, _] = area.fill.colour.0;
        let mut paint = format!("#{red:02x}{green:02x}{blue:02x}");
        if let Some((texture, corner)) = &area.fill.texture {
            self.pattern(texture, place * texture.placing(*corner))?;
            paint = format!("url(#p{})", self.patterns);
        }
        let outlines = area.outlines.iter().map(Vec::as_slice);
        begin_path(&mut self.out, outlines, place, true)?;
        writeln!(
            self.out,
            r#"fill="{paint}" stroke="{paint}" stroke-width="{HAIRLINE}"/>"#
        )
    }

    fn pattern(&mut self, texture: &Arc<Texture>, place: Affine2) -> fmt::Result {
        let known = self.textures.iter().position(|it| Arc::ptr_eq(it, texture));
        let number = known.unwrap_or(self.textures.len());
        if known.is_none() {
            self.textures.push(Arc::clone(texture));
            let (width, height) = texture.resolution().into();
            let size = format!(r#"width="{width}" height="{height}""#);
            writeln!(
                self.out,
                r#"<pattern id="t{number}" patternUnits="userSpaceOnUse" {size}><image {size} href="data:image/png;base64,{}"/></pattern>"#,
                BASE64.encode(texture.to_png())
            )?;
        }
        self.patterns += 1;
        let matrix = place.to_cols_array().map(|it| it.to_string()).join(" ");
        writeln!(
            self.out,
            r##"<pattern id="p{}" href="#t{number}" patternTransform="matrix({matrix})"/>"##,
            self.patterns
        )
    }

    fn texts(&mut self, layer: &Layer) -> fmt::Result {
        let texts = layer.texts.iter();
        let mut texts = texts.filter(|it| it.size * layer.zoom >= SMALLEST);
        texts.try_for_each(|text| self.text(layer, text))
    }

    fn text(&mut self, layer: &Layer, text: &Text) -> fmt::Result {
        // From the middle of a capital down to its baseline.
        let foot = text.position - Vec2::Y * text.size * 0.36;
        let at = self.picture.image_of(layer).transform_point2(foot);
        let (f, [x, y]) = (&mut self.out, at.to_array().map(Tenths));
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

/// Leaves the element open for its paint.
fn begin_path<'a>(
    f: &mut impl Write,
    pieces: impl Iterator<Item = &'a [Vec2]>,
    place: Affine2,
    closed: bool,
) -> fmt::Result {
    f.write_str(r#"<path d=""#)?;
    for points in pieces {
        for (n, &point) in points.iter().enumerate() {
            let [x, y] = place.transform_point2(point).to_array().map(Tenths);
            write!(f, "{}{x} {y}", if n == 0 { 'M' } else { ' ' })?;
        }
        f.write_str(if closed { "Z" } else { "" })?;
    }
    f.write_str("\" ")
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
