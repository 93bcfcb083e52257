//! Between a shape's fill and stroke, and a polygon's styles.

use glam::Vec3;
use xpilot_formats::map::{EdgeStyle, FillStyle, Styles};

use crate::polygons::palette::{BLUE, HIDDEN_EDGE, line};

/// A style that a drawing cannot show stands in this.
const GREY: u32 = 0x606060;
/// A colour with no more of red, green or blue is lost against space.
const DARK: u8 = 0x30;

/// Colours are 0xRRGGBB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Paint {
    pub(super) fill: Option<u32>,
    pub(super) stroke: Option<EdgeStyle>,
}

impl Paint {
    /// `scale` is the pixels to a unit of the path's.
    pub(super) fn of_path(path: &usvg::Path, opacity: f32, scale: f64) -> Self {
        let fill = path
            .fill()
            .and_then(|it| colour(it.paint(), opacity * it.opacity().get()));
        let stroke = path.stroke().and_then(|stroke| {
            Some(EdgeStyle {
                width: (f64::from(stroke.width().get()) * scale).round().max(1.0) as i8,
                colour: colour(stroke.paint(), opacity * stroke.opacity().get())?,
                dash: stroke.dasharray().is_some().into(),
            })
        });
        Self { fill, stroke }
    }

    /// How a drawing shows a polygon that has this style, and mostly this style of edge.
    pub(super) fn of_styles(styles: &Styles, style: u8, edge: u8) -> Option<Self> {
        let style = *styles.fills.get(usize::from(style))?;
        let is_seen = !style.has(FillStyle::INVISIBLE);
        let fill = match style.colour {
            0 if style.has(FillStyle::TEXTURED) => GREY,
            colour => colour,
        };
        let fill = (is_seen && style.has(FillStyle::FILLED | FillStyle::TEXTURED)).then_some(fill);
        let found = *styles.edges.get(usize::from(edge))?;
        let stroke = if is_seen && edge != EdgeStyle::INTERNAL && found.width >= 0 {
            Some(EdgeStyle {
                width: found.width.max(1),
                dash: found.dash.min(1),
                ..found
            })
        } else {
            fill.is_none().then_some(EdgeStyle {
                dash: 1,
                ..line(GREY, 1)
            })
        };
        Some(Self { fill, stroke })
    }

    /// Widths do not count, since an editor scales them with their shapes.
    pub(super) fn has_colours_of(self, other: Self) -> bool {
        let colour = |paint: Self| paint.stroke.map(|it| it.colour);
        (self.fill, colour(self)) == (other.fill, colour(other))
    }

    /// Black on white is how most drawings begin, and space is black. So something that a ship can
    /// hit gets an outline if it would not be seen.
    pub(super) fn edge(self, is_solid: bool) -> EdgeStyle {
        let mut colours = self.fill.into_iter().chain(self.stroke.map(|it| it.colour));
        match is_solid && colours.all(|colour| colour.to_be_bytes().iter().all(|&it| it <= DARK)) {
            true => line(BLUE, 2),
            false => self.stroke.unwrap_or(HIDDEN_EDGE),
        }
    }
}

/// As it looks over black, since polygons are opaque. A gradient gives its mean.
fn colour(paint: &usvg::Paint, opacity: f32) -> Option<u32> {
    let rgb = |it: usvg::Color| Vec3::new(it.red.into(), it.green.into(), it.blue.into());
    let mean = |stops: &[usvg::Stop]| {
        let colours = stops.iter().map(|it| rgb(it.color()) * it.opacity().get());
        colours.sum::<Vec3>() / stops.len() as f32
    };
    let colour = match paint {
        usvg::Paint::Color(colour) => rgb(*colour),
        usvg::Paint::LinearGradient(gradient) => mean(gradient.stops()),
        usvg::Paint::RadialGradient(gradient) => mean(gradient.stops()),
        usvg::Paint::Pattern(_) => return Some(GREY),
    };
    let [red, green, blue] = (colour * opacity).round().to_array().map(|it| it as u8);
    (opacity > 0.0).then_some(u32::from_be_bytes([0, red, green, blue]))
}
