//! Names and numbers that give way to each other, to ships and to the HUD.

use glam::Vec2;

use crate::Text;
use crate::pen::Pen;
use crate::rect::Rect;

/// Who gets a disputed place: the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Ship,
    Award,
    Base,
    Mine,
}

#[derive(Default)]
pub(crate) struct Labels {
    taken: Vec<Rect>,
    offers: Vec<(Rank, Text, Option<Vec2>)>,
}

impl Labels {
    pub(crate) fn keep_clear(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    /// If its place is taken, the label tries another `away` from it, and then stays away.
    pub(super) fn offer(&mut self, rank: Rank, text: Text, away: Option<Vec2>) {
        self.offers.push((rank, text, away));
    }

    pub(super) fn write(mut self, pen: &mut Pen) {
        self.offers.sort_by_key(|&(rank, ..)| rank);
        for (_, mut text, away) in self.offers {
            for shift in [Vec2::ZERO].into_iter().chain(away) {
                text.position += shift;
                let bounds = text.bounds();
                if !self.taken.iter().any(|taken| taken.overlaps(bounds)) {
                    self.taken.push(bounds.grown(Vec2::new(4.0, 1.0)));
                    pen.write(text);
                    break;
                }
            }
        }
    }
}
