//! The labels of a map that is called Tour: each symbol has its name, and the nearest is explained.

use glam::Vec2;
use xpilot_formats::Map;
use xpilot_formats::map::{BLOCK, centre_of};
use xpilot_pilot::View;

use crate::coach::{self, Tip};
use crate::legend;

/// A map cannot send labels of its own, so its name asks for these.
const NAME: &str = "Tour";
/// In blocks: one label stands for all of its kind within the first, and is explained within the second.
const CLUSTER: f32 = 7.5;
const NEAR: f32 = 8.0;
const MOST_LABELS: usize = 200;

pub(crate) const GOAL: &str = "Nothing to win: fly round, and see what each symbol does";

#[derive(Default)]
pub(crate) struct Tour {
    pub(crate) signposts: Vec<(Vec2, &'static str)>,
    /// One for each signpost.
    tips: Vec<Tip>,
}

impl Tour {
    /// It is empty for any other map.
    pub(crate) fn of(map: &Map) -> Self {
        let mut tour = Self::default();
        let grid = map
            .blocks()
            .filter(|_| map.name().trim().eq_ignore_ascii_case(NAME));
        let cells = grid.into_iter().flat_map(|grid| grid.cells());
        for (cell, tip) in cells.filter_map(|(cell, block)| Some((cell, legend::about(block)?))) {
            let (place, name) = (centre_of(cell), coach::subject(tip));
            let covers =
                |it: &(Vec2, _)| it.1 == name && it.0.distance(place) < CLUSTER * BLOCK as f32;
            if tour.tips.len() == MOST_LABELS {
                break;
            } else if !tour.signposts.iter().any(covers) {
                tour.signposts.push((place, name));
                tour.tips.push(tip);
            }
        }
        tour
    }

    pub(crate) fn tip(&self, view: &View, map: &Map) -> Option<Tip> {
        let distance = |it: &(Vec2, _)| map.extent().offset(view.centre, it.0).length();
        let all = self.signposts.iter().map(distance).zip(&self.tips);
        let (distance, &tip) = all.min_by(|one, other| one.0.total_cmp(&other.0))?;
        (view.hud.flying && distance < NEAR * BLOCK as f32).then_some(tip)
    }
}
