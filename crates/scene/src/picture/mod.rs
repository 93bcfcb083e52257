//! Maps and ships drawn with no game on, for authors.

mod flat;
mod map;
#[cfg(test)]
mod polygon_tests;
mod polygons;
mod poster;
mod raster;
mod sheet;
mod ship;
mod svg;
mod symbols;
#[cfg(test)]
mod tests;
mod title;

use std::collections::HashMap;

use glam::{Affine2, IVec2, Vec2, vec2};

pub use map::Camera;
pub use poster::Poster;
pub use sheet::Exhibit;
pub use symbols::Symbols;

use crate::art::Catalogue;
use crate::pen::Pen;
use crate::shape::Sketch;
use crate::{Colour, Frame, Instance, Layer, Shape, ShapeId};

/// A canvas to draw maps and ships on. A map goes in the frame's world layer, and all else over it.
///
/// It may be [cleared](Self::clear) and drawn on again for every repaint: it remembers the parts of
/// a map that have not changed. Unlike a [`Scene`](crate::Scene)'s, its shapes hold for one frame.
#[derive(Default)]
pub struct Picture {
    size: Vec2,
    catalogue: Catalogue,
    frame: Frame,
    /// Only pictures of a whole map have them, and they appear only in SVG and in pixels.
    patches: Option<flat::Patches>,
    /// By their lower left cells.
    chunks: HashMap<IVec2, map::Chunk>,
    /// Shapes that are defined anew in each frame, and how many of them this one has used.
    scraps: Vec<ShapeId>,
    scraps_used: usize,
}

impl Picture {
    /// Black, with its zero at the lower left corner.
    pub fn new(size: Vec2) -> Self {
        let mut picture = Self::default();
        picture.clear(size);
        picture
    }

    pub(crate) fn of_frame(size: Vec2, catalogue: Catalogue, frame: Frame) -> Self {
        Self {
            size,
            catalogue,
            frame,
            ..Self::default()
        }
    }

    /// Marks a place in the world.
    pub fn ring(&mut self, centre: Vec2, radius: f32) {
        let shape = self.scrap(Sketch::new().width(3.0).dashed_ring(radius, 12));
        self.world().place(shape, centre, Colour::GREEN);
    }

    pub fn clear(&mut self, size: Vec2) {
        (self.size, self.scraps_used, self.patches) = (size, 0, None);
        for layer in [&mut self.frame.world, &mut self.frame.hud] {
            layer.restart(Vec2::ZERO, Vec2::ZERO, 1.0);
        }
    }

    pub fn size(&self) -> Vec2 {
        self.size
    }

    pub fn shapes(&self) -> &[Shape] {
        self.catalogue.shapes()
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    fn pixels(&self) -> IVec2 {
        self.size.round().as_ivec2()
    }

    /// From a layer to the pixels of an image, which has y downwards.
    fn image_of(&self, layer: &Layer) -> Affine2 {
        let origin = vec2(layer.origin.x, self.pixels().y as f32 - layer.origin.y);
        Affine2::from_scale_angle_translation(vec2(layer.zoom, -layer.zoom), 0.0, origin)
    }

    /// The same, from an instance's shape.
    fn placing(&self, layer: &Layer, it: &Instance) -> Affine2 {
        self.image_of(layer)
            * Affine2::from_scale_angle_translation(it.scale, it.angle, it.position)
    }

    fn world(&mut self) -> Pen<'_> {
        Pen {
            catalogue: &mut self.catalogue,
            layer: &mut self.frame.world,
        }
    }

    /// In the canvas's own units.
    fn overlay(&mut self) -> Pen<'_> {
        Pen {
            catalogue: &mut self.catalogue,
            layer: &mut self.frame.hud,
        }
    }

    fn scrap(&mut self, sketch: Sketch) -> ShapeId {
        match self.scraps.get(self.scraps_used) {
            Some(&shape) => self.catalogue.redefine(shape, sketch),
            None => self.scraps.push(self.catalogue.define(sketch)),
        }
        self.scraps_used += 1;
        self.scraps[self.scraps_used - 1]
    }
}
