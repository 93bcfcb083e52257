//! Adding things to a layer.

use std::f32::consts::TAU;

use glam::Vec2;
use xpilot_pilot::Heading;

use crate::art::{Art, Catalogue};
use crate::rect::Rect;
use crate::{Colour, Instance, Layer, ShapeId, Text};

/// One of a heading's steps, in radians.
pub(crate) const STEP: f32 = TAU / Heading::STEPS as f32;

pub(crate) fn radians(heading: Heading) -> f32 {
    f32::from(heading.steps()) * STEP
}

/// The angle of something that turns so many steps a tick.
pub(crate) fn turned_by(ticks: f32, steps: i32) -> f32 {
    (ticks * steps as f32).rem_euclid(Heading::STEPS as f32) * STEP
}

pub(crate) struct Pen<'a> {
    pub(crate) catalogue: &'a mut Catalogue,
    pub(crate) layer: &'a mut Layer,
}

impl Pen<'_> {
    pub(crate) fn place(&mut self, shape: ShapeId, at: Vec2, colour: Colour) -> &mut Instance {
        self.layer.instances.push_mut(Instance {
            shape,
            position: at,
            velocity: Vec2::ZERO,
            angle: 0.0,
            spin: 0.0,
            scale: Vec2::ONE,
            colour,
        })
    }

    pub(crate) fn put(&mut self, art: Art, at: Vec2, colour: Colour) -> &mut Instance {
        let shape = self.catalogue.art(art);
        self.place(shape, at, colour)
    }

    pub(crate) fn fill(&mut self, rect: Rect, colour: Colour) {
        self.put(Art::Slab, rect.centre(), colour)
            .stretched(rect.size());
    }

    /// A layer's texts are painted last, so those that it should hide are taken away.
    pub(crate) fn cover(&mut self, rect: Rect, colour: Colour) {
        self.layer
            .texts
            .retain(|text| !text.bounds().overlaps(rect));
        self.fill(rect, colour);
    }

    /// A line just inside the rectangle.
    pub(crate) fn border(&mut self, rect: Rect, colour: Colour) {
        self.put(Art::Border, rect.centre(), colour)
            .stretched(rect.size() - 1.0);
    }

    pub(crate) fn line(&mut self, from: Vec2, to: Vec2, colour: Colour) -> &mut Instance {
        self.put(Art::Line, from, colour)
            .turned((to - from).to_angle())
            .scaled(from.distance(to))
    }

    pub(crate) fn write(&mut self, text: Text) {
        self.layer.texts.push(text);
    }
}
