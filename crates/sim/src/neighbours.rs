//! Which ships or asteroids an object might have met, without asking them all.

use glam::{IVec2, Vec2};
use xpilot_formats::map::Grid;

use crate::trail::{Trail, Trails};

/// The least side of a district, in pixels.
const DISTRICT: i32 = 256;
/// Each is listed in every district within this many pixels of its way.
const MARGIN: f32 = 96.0;

/// A coarse grid of numbered things, built anew each tick.
#[derive(Clone, Debug, Default)]
pub(crate) struct Neighbours {
    /// Districts on each axis. They divide the map evenly, so that they wrap as it does.
    count: IVec2,
    per_pixel: Vec2,
    districts: Vec<Vec<usize>>,
    occupied: Vec<usize>,
    everyone: Vec<usize>,
}

impl Neighbours {
    pub(crate) fn new(grid: &Grid) -> Self {
        let count = (grid.size_in_pixels() / DISTRICT).max(IVec2::ONE);
        Self {
            count,
            per_pixel: count.as_vec2() / grid.size_in_pixels().as_vec2(),
            districts: vec![Vec::new(); count.element_product() as usize],
            occupied: Vec::new(),
            everyone: Vec::new(),
        }
    }

    pub(crate) fn survey<'a>(
        &mut self,
        things: impl Iterator<Item = (usize, &'a Trail)>,
        trails: &Trails,
    ) {
        for district in self.occupied.drain(..) {
            self.districts[district].clear();
        }
        self.everyone.clear();
        for (thing, trail) in things {
            self.everyone.push(thing);
            for leg in trails.legs(trail) {
                let to = leg.from + leg.travel;
                self.list(thing, leg.from.min(to) - MARGIN, leg.from.max(to) + MARGIN);
            }
        }
    }

    /// In order, everything that may have come within `reach` of `trail`.
    #[inline]
    pub(crate) fn near(&self, trail: &Trail, reach: f32) -> &[usize] {
        match trail {
            Trail::Straight(leg) if leg.travel.abs().max_element() / 2.0 + reach < MARGIN => {
                &self.districts[self.index(self.district(leg.from + leg.travel / 2.0))]
            }
            _ => &self.everyone,
        }
    }

    fn list(&mut self, thing: usize, low: Vec2, high: Vec2) {
        let low = self.district(low);
        let high = self.district(high).min(low + self.count - 1);
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                let index = self.index(IVec2::new(x, y));
                let listed = &mut self.districts[index];
                if listed.is_empty() {
                    self.occupied.push(index);
                }
                if listed.last() != Some(&thing) {
                    listed.push(thing);
                }
            }
        }
    }

    #[inline]
    fn district(&self, pixel: Vec2) -> IVec2 {
        // Truncation floors a positive number; a trail strays at most one move from the map.
        const SHIFT: i32 = 1024;
        (pixel * self.per_pixel + SHIFT as f32).as_ivec2() - SHIFT
    }

    #[inline]
    fn index(&self, district: IVec2) -> usize {
        let inside = district.min_element() >= 0 && district.cmplt(self.count).all();
        let district = if inside {
            district
        } else {
            district.rem_euclid(self.count)
        };
        (district.x * self.count.y + district.y) as usize
    }
}
