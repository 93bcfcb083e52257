//! Images that fill areas.

use glam::{Affine2, UVec2, Vec2, vec2};
use resvg::tiny_skia::{IntSize, Pixmap};
use xpilot_formats::map::Image;

use crate::Colour;

/// An opaque image that repeats without end.
#[derive(Debug, PartialEq)]
pub struct Texture {
    pub(crate) pixels: Pixmap,
    pub(crate) size: Vec2,
}

impl Texture {
    /// A larger image loses detail. Every graphics card takes this, and a page need not wait long for it.
    const MOST_PIXELS: usize = 1024;

    /// A map's image, made as dark as [a flat fill](Colour::as_ground) would be.
    pub(crate) fn of_ground(image: &Image) -> Option<Self> {
        let (width, height) = (usize::from(image.width), usize::from(image.height));
        let rgb = image.rgb.as_chunks().0.get(..width * height)?;
        let [across, down] = [width, height].map(|side| side.min(Self::MOST_PIXELS));
        let size = IntSize::from_wh(across as u32, down as u32)?;
        let colours = Vec::from_iter((0..across * down).map(|n| {
            let (x, y) = (n % across * width / across, n / across * height / down);
            let [red, green, blue] = rgb[y * width + x];
            Colour([red, green, blue, u8::MAX])
        }));
        // One share for all keeps the contrast. A few bright specks hide no ship, and are passed over.
        let mut shares = Vec::from_iter(colours.iter().step_by(7).map(|it| it.ground_share()));
        let specks = shares.len() / 20;
        let share = *shares.select_nth_unstable_by(specks, f32::total_cmp).1;
        let rgba = colours.iter().flat_map(|colour| colour.dimmed(share).0);
        Some(Self {
            pixels: Pixmap::from_vec(rgba.collect(), size)?,
            size: Vec2::new(width as f32, height as f32),
        })
    }

    /// What one copy covers, in a shape's units.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// In pixels.
    pub fn resolution(&self) -> UVec2 {
        UVec2::new(self.pixels.width(), self.pixels.height())
    }

    /// By rows from the top.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.data()
    }

    pub fn to_png(&self) -> Vec<u8> {
        // It fails only for an image with no pixels.
        self.pixels.encode_png().unwrap_or_default()
    }

    /// From its pixels to a shape's units, for the copy whose top left is at `corner`.
    pub(crate) fn placing(&self, corner: Vec2) -> Affine2 {
        let pixel = self.size / self.resolution().as_vec2();
        Affine2::from_scale_angle_translation(pixel * vec2(1.0, -1.0), 0.0, corner)
    }

    pub(crate) fn average(&self) -> Colour {
        let pixels = self.rgba().as_chunks::<4>().0;
        let sum = |channel: usize| {
            pixels
                .iter()
                .map(|it| usize::from(it[channel]))
                .sum::<usize>()
        };
        Colour(std::array::from_fn(|n| (sum(n) / pixels.len()) as u8))
    }
}
