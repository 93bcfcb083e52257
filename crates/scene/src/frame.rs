//! What is to be drawn in one tick.

use std::ops::Range;

use glam::Vec2;

use crate::rect::Rect;
use crate::{Colour, ShapeId};

/// One tick's picture, on black.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// In the map's pixels. Where the map wraps, they run on past its edges.
    pub world: Layer,
    /// Instruments, messages, radar and scores, drawn over the world.
    pub hud: Layer,
    /// While the pilot's ship is in the picture.
    pub own_ship: Option<OwnShip>,
}

/// What a distant back end needs to answer the pilot's keys before the next frame can.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OwnShip {
    /// The world's instances that turn with the ship. The first is its hull.
    pub parts: Range<usize>,
    /// It begins at its zero and points to the left. A back end that draws it leaves out
    /// the world's instance of it.
    pub flame: ShapeId,
    /// From the ship's centre, while the ship faces right.
    pub engine: Vec2,
}

/// Instances in painting order, and then texts.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// Where the layer's zero lies on the canvas, from its lower left corner.
    pub origin: Vec2,
    /// How far the origin moves in a tick.
    pub drift: Vec2,
    /// Canvas units to one of the layer's. Line widths and text sizes grow by it too.
    pub zoom: f32,
    pub instances: Vec<Instance>,
    pub texts: Vec<Text>,
}

impl Layer {
    /// Where a moving point is on the canvas, `t` ticks after the frame's own moment.
    pub fn locate(&self, position: Vec2, velocity: Vec2, t: f32) -> Vec2 {
        self.origin + self.drift * t + (position + velocity * t) * self.zoom
    }

    /// Puts all things where they are `t` ticks later.
    pub(crate) fn carry_on(&mut self, t: f32) {
        // On whole pixels the walls look the same in each picture of a clip, which packs better.
        self.origin = (self.origin + self.drift * t).round();
        for it in &mut self.instances {
            it.position += it.velocity * t;
            it.angle += it.spin * t;
        }
        for it in &mut self.texts {
            it.position += it.velocity * t;
        }
    }

    pub(crate) fn restart(&mut self, origin: Vec2, drift: Vec2, zoom: f32) {
        (self.origin, self.drift, self.zoom) = (origin, drift, zoom);
        self.instances.clear();
        self.texts.clear();
    }
}

/// A shape: scaled, then turned, then put in its place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    pub shape: ShapeId,
    pub position: Vec2,
    pub velocity: Vec2,
    pub angle: f32,
    /// How much the angle grows in a tick.
    pub spin: f32,
    /// It leaves the width of lines alone.
    pub scale: Vec2,
    /// Each path's colour is [tinted](Colour::tinted) by this.
    pub colour: Colour,
}

impl Instance {
    pub(crate) fn moving(&mut self, velocity: Vec2) -> &mut Self {
        self.velocity = velocity;
        self
    }

    pub(crate) fn turned(&mut self, angle: f32) -> &mut Self {
        self.angle = angle;
        self
    }

    pub(crate) fn spinning(&mut self, spin: f32) -> &mut Self {
        self.spin = spin;
        self
    }

    pub(crate) fn stretched(&mut self, scale: Vec2) -> &mut Self {
        self.scale = scale;
        self
    }

    pub(crate) fn scaled(&mut self, scale: f32) -> &mut Self {
        self.stretched(Vec2::splat(scale))
    }
}

/// One line in a fixed-width font, free of control characters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Text {
    pub text: String,
    /// The middle of its left end.
    pub position: Vec2,
    pub velocity: Vec2,
    /// The font's em.
    pub size: f32,
    pub colour: Colour,
}

impl Text {
    /// A character's width in ems, which the layout counts on. It is that of the font Hack.
    pub const ADVANCE: f32 = 0.602;

    pub(crate) fn new(text: &str, position: Vec2, size: f32, colour: Colour) -> Self {
        Self {
            text: xpilot_formats::printable(text),
            position,
            velocity: Vec2::ZERO,
            size,
            colour,
        }
    }

    pub(crate) fn centred(mut self) -> Self {
        self.position.x -= self.width() / 2.0;
        self
    }

    pub(crate) fn right_aligned(mut self) -> Self {
        self.position.x -= self.width();
        self
    }

    pub(crate) fn moving(mut self, velocity: Vec2) -> Self {
        self.velocity = velocity;
        self
    }

    /// Cut to fit a width, ending in an ellipsis if anything was lost.
    pub(crate) fn within(mut self, width: f32) -> Self {
        let room = Self::columns(width, self.size);
        if self.text.chars().count() > room {
            self.text = self.text.chars().take(room - 1).chain(['…']).collect();
        }
        self
    }

    /// How many characters fit a width; at least one.
    pub(crate) fn columns(width: f32, size: f32) -> usize {
        ((width / (size * Self::ADVANCE)) as usize).max(1)
    }

    pub fn width(&self) -> f32 {
        self.text.chars().count() as f32 * self.size * Self::ADVANCE
    }

    pub(crate) fn bounds(&self) -> Rect {
        let size = Vec2::new(self.width(), self.size);
        Rect::new(self.position - Vec2::Y * self.size / 2.0, size)
    }
}
