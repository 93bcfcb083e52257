//! How a canvas is shared between the panel and the view.

use glam::{IVec2, Vec2};

use crate::rect::Rect;

/// The arrangement of a canvas of some size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// Canvas units to one of the HUD's, in which the rectangles are measured.
    pub(crate) scale: f32,
    pub(crate) panel: Rect,
    pub(crate) view: Rect,
    /// Pixels of the world to one of the HUD's units, where the server gives enough.
    factor: f32,
    /// What a back end lays over the picture.
    kept_free: [Option<Rect>; Self::MOST_KEPT_FREE],
}

impl Layout {
    /// A smaller canvas shrinks everything, and one beyond [`Self::ROOMY`] enlarges it.
    const CRAMPED: Vec2 = Vec2::new(640.0, 480.0);
    const ROOMY: Vec2 = Vec2::new(1600.0, 900.0);
    /// On a phone that is held upright, the panel is a strip of this size above the view.
    const STRIP: Vec2 = Vec2::new(480.0, 156.0);
    const MOST_KEPT_FREE: usize = 6;

    pub fn new(canvas: Vec2) -> Self {
        let canvas = canvas.max(Vec2::ONE);
        if canvas.x < Self::CRAMPED.x.min(canvas.y) {
            return Self::upright(canvas);
        }
        let scale = (canvas / Self::CRAMPED).min_element().min(1.0)
            * (canvas / Self::ROOMY).min_element().max(1.0);
        let size = canvas / scale;
        let panel = if size.x < 1000.0 { 208.0 } else { 256.0 };
        Self {
            scale,
            panel: Rect::new(Vec2::ZERO, size.with_x(panel)),
            view: Rect::new(Vec2::X * panel, size.with_x(size.x - panel)),
            factor: 1.0,
            kept_free: Default::default(),
        }
    }

    fn upright(canvas: Vec2) -> Self {
        let scale = (canvas.x / Self::STRIP.x).min(1.0);
        let size = canvas / scale;
        let view = Rect::new(Vec2::ZERO, size.with_y(size.y - Self::STRIP.y));
        Self {
            scale,
            panel: Rect::new(view.max.with_x(0.0), size.with_y(Self::STRIP.y)),
            view,
            factor: 1.0,
            kept_free: Default::default(),
        }
    }

    pub(crate) fn canvas(&self) -> Rect {
        Rect::new(Vec2::ZERO, self.view.max.max(self.panel.max))
    }

    pub(crate) fn is_upright(&self) -> bool {
        self.view.min.x == 0.0
    }

    /// Shows more of the world, smaller, or less of it, larger: the setting `scaleFactor`, which is
    /// held within 0.2 and 8.
    #[must_use]
    pub fn with_scale_factor(mut self, factor: f32) -> Self {
        if !factor.is_nan() {
            self.factor = factor.clamp(0.2, 8.0);
        }
        self
    }

    /// Keeps a part of the canvas for a back end's buttons. Its `corner` is counted from the canvas's
    /// upper left. Only the radar and the instruments round the ship cannot make way.
    ///
    /// # Panics
    /// Six parts are kept free already.
    #[must_use]
    pub fn keeping_free(mut self, corner: Vec2, size: Vec2) -> Self {
        let (corner, size) = (corner / self.scale, size / self.scale);
        let part = Rect::new(corner.with_y(self.panel.max.y - corner.y - size.y), size);
        let slot = self.kept_free.iter_mut().find(|slot| slot.is_none());
        *slot.expect("a back end has few groups of buttons") = Some(part);
        self
    }

    pub(crate) fn kept_free(&self) -> impl Iterator<Item = Rect> {
        self.kept_free.into_iter().flatten()
    }

    /// The part of `room` that is above or below all that is kept free.
    pub(crate) fn free_part(&self, mut room: Rect) -> Rect {
        for part in self.kept_free() {
            if part.overlaps(room) && room.max.y - part.max.y > part.min.y - room.min.y {
                room.min.y = part.max.y;
            } else if part.overlaps(room) {
                room.max.y = part.min.y;
            }
        }
        room
    }

    /// How much of the world to ask a server for, in its pixels.
    pub fn view_size(&self) -> IVec2 {
        (self.view.size() * self.factor).ceil().as_ivec2()
    }

    /// Where the view begins, in canvas units from the left.
    pub fn view_left(&self) -> f32 {
        self.view.min.x * self.scale
    }

    /// How much larger than the HUD the world must be drawn, for what a server gives to fill the view.
    pub(crate) fn magnification(&self, given: IVec2) -> f32 {
        if given.min_element() <= 0 {
            return self.factor.recip();
        }
        let filling = (self.view.size() / given.as_vec2()).max_element();
        filling.max(self.factor.recip())
    }
}
