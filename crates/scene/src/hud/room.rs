//! Finding room over the view. Things are drawn in order of importance, each where nothing is yet,
//! and one that finds no room is left out.

use glam::{Vec2, vec2};

use super::HudLayer;
use crate::rect::Rect;

/// The ship and the instruments round it. It stays clear even while they are not drawn, so that
/// nothing jumps at a death.
pub(super) const SURROUNDINGS: Vec2 = vec2(188.0, 180.0);
/// Between two things, of which one has made way for the other.
const GAP: f32 = 3.0;

impl HudLayer<'_> {
    fn obstacles(&self) -> impl Iterator<Item = Rect> {
        let ship = Rect::around(self.centre, SURROUNDINGS);
        self.taken.iter().copied().chain([ship])
    }

    pub(super) fn is_clear(&self, rect: Rect) -> bool {
        self.view.within(rect) == rect && !self.obstacles().any(|it| it.overlaps(rect))
    }

    /// Likewise, but it may be right beside the ship.
    pub(super) fn is_untaken(&self, rect: Rect) -> bool {
        let ship = Rect::around(self.centre, Vec2::splat(40.0));
        let mut obstacles = self.taken.iter().chain([&ship]);
        self.view.within(rect) == rect && !obstacles.any(|it| it.overlaps(rect))
    }

    /// The nearest clear place straight above or below the one that is wanted.
    pub(super) fn find_room(&self, wanted: Rect) -> Option<Rect> {
        if self.is_clear(wanted) {
            return Some(wanted);
        }
        let past = |it: Rect| {
            let (up, down) = (it.max.y - wanted.min.y, it.min.y - wanted.max.y);
            [(up + GAP).ceil(), (down - GAP).floor()]
        };
        let mut shifts: Vec<_> = self.obstacles().flat_map(past).collect();
        shifts.sort_by(|one, other| one.abs().total_cmp(&other.abs()));
        let mut places = shifts.iter().map(|&shift| wanted.moved(Vec2::Y * shift));
        places.find(|&place| self.is_clear(place))
    }

    /// Finds room, and keeps it.
    pub(super) fn take_room(&mut self, wanted: Rect) -> Option<Rect> {
        let place = self.find_room(wanted)?;
        self.taken.push(place);
        Some(place)
    }
}
