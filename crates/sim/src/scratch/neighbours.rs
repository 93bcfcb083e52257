//! Which ships or asteroids an object might have met, without asking them all.

use glam::{I64Vec2, IVec2, Vec2};
use wide::f32x4;
use xpilot_formats::map::Extent;
use xpilot_motion::clicks::PIXEL;
use xpilot_motion::quad::{LANES, Lanes, Quad};
use xpilot_motion::{Sweep, Trail, Trails};

/// The least side of a district, in pixels.
const DISTRICT: i32 = 192;
/// Each is listed in every district within this many pixels of its way.
const MARGIN: i32 = 96;
/// So few are sooner all asked than looked up.
const FEW: usize = 4;
/// The end of a district's list.
const END: u32 = u32::MAX;
/// The list that has everything.
const EVERYWHERE: usize = 0;

#[derive(Clone, Copy, Debug)]
struct Listing {
    thing: u32,
    sweep: Sweep,
    district: u32,
    next: u32,
}

/// A coarse grid of numbered things, built anew in each step.
#[derive(Clone, Debug)]
pub(crate) struct Neighbours {
    /// In pixels.
    size: IVec2,
    /// Districts on each axis. They divide the map evenly, so that they wrap as it does.
    count: IVec2,
    /// With 32 bits of fraction.
    per_pixel: I64Vec2,
    /// The first listing of [`EVERYWHERE`], and then of each district once there have been many.
    firsts: Vec<u32>,
    listings: Vec<Listing>,
    are_few: bool,
}

impl Neighbours {
    pub(crate) fn new(extent: Extent) -> Self {
        let size = extent.size();
        let count = (size / DISTRICT).max(IVec2::ONE);
        Self {
            size,
            count,
            per_pixel: (count.as_i64vec2() << 32) / size.as_i64vec2(),
            firsts: vec![END],
            listings: Vec::new(),
            are_few: true,
        }
    }

    pub(crate) fn survey<'a>(
        &mut self,
        things: impl DoubleEndedIterator<Item = (usize, &'a Trail)>,
        trails: &Trails,
    ) {
        for listing in self.listings.drain(..) {
            self.firsts[listing.district as usize] = END;
        }
        self.are_few = things.size_hint().1.is_some_and(|most| most <= FEW);
        if !self.are_few {
            let districts = self.count.element_product() as usize;
            self.firsts.resize(1 + districts, END);
        }
        // Backwards, since each goes to the front of its lists.
        for (thing, trail) in things.rev() {
            let sweep = trails.sweep(trail);
            self.list(thing, sweep, EVERYWHERE);
            if self.are_few {
                continue;
            }
            let low = self.district(sweep.from - sweep.spread - MARGIN);
            let high =
                (self.district(sweep.from + sweep.spread + MARGIN)).min(low + self.count - 1);
            for x in low.x..high.x + 1 {
                for y in low.y..high.y + 1 {
                    self.list(thing, sweep, self.index(IVec2::new(x, y)));
                }
            }
        }
    }

    /// The first of the things that may have come within `reach` of `trail` that `is_met` confirms.
    #[inline]
    pub(crate) fn find(
        &self,
        trail: &Trail,
        reach: f32,
        trails: &Trails,
        mut is_met: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let sweep = trails.sweep(trail).widened(reach);
        let district = match sweep.spread {
            ..MARGIN if !self.are_few => self.index(self.district(sweep.from)),
            _ => EVERYWHERE,
        };
        (self.listed_in(district))
            .filter(|listing| listing.sweep.may_overlap(sweep, self.size))
            .map(|listing| listing.thing as usize)
            .find(|&thing| is_met(thing))
    }

    /// Which of four straight moves may have met a thing, by what `may_meet` says of those that are
    /// near any of them. They end at `to`, and come at most `spread` from it; both are in clicks.
    #[inline]
    pub(crate) fn any_near(
        &self,
        to: Quad,
        spread: Quad,
        may_meet: impl Fn(usize) -> Lanes,
    ) -> Lanes {
        let with = |near: Lanes, listing: &Listing| near | may_meet(listing.thing as usize);
        if self.are_few {
            return self.listings.iter().fold(0, with);
        }
        let too_fast = !spread.at_most(Quad::splat(Vec2::splat((MARGIN * PIXEL) as f32)));
        let per_click = self.per_pixel.as_vec2() / ((PIXEL as u64) << 32) as f32;
        let last = Quad::splat((self.count - 1).as_vec2());
        let district = to
            .zip(Quad::splat(per_click), |to, per_click| to * per_click)
            .trunc()
            .zip(last, f32x4::fast_min);
        let districts = (district.x * self.count.y as f32 + district.y).fast_trunc_int();
        let districts: [i32; LANES] = districts.to_array();
        (districts.into_iter()).fold(too_fast, |near, it| {
            self.listed_in((it as usize).saturating_add(1))
                .fold(near, with)
        })
    }

    #[inline]
    fn listed_in(&self, district: usize) -> impl Iterator<Item = &Listing> {
        let mut next = self.firsts.get(district).copied().unwrap_or(END);
        std::iter::from_fn(move || {
            let listing = self.listings.get(next as usize)?;
            next = listing.next;
            Some(listing)
        })
    }

    fn list(&mut self, thing: usize, sweep: Sweep, district: usize) {
        let next = std::mem::replace(&mut self.firsts[district], self.listings.len() as u32);
        self.listings.push(Listing {
            thing: thing as u32,
            sweep,
            district: district as u32,
            next,
        });
    }

    #[inline]
    fn district(&self, pixel: IVec2) -> IVec2 {
        ((pixel.as_i64vec2() * self.per_pixel) >> 32_i64).as_ivec2()
    }

    #[inline]
    fn index(&self, district: IVec2) -> usize {
        let district = match district.as_uvec2().cmplt(self.count.as_uvec2()).all() {
            true => district,
            false => district.rem_euclid(self.count),
        };
        (district.x * self.count.y + district.y) as usize + 1
    }
}

#[cfg(test)]
mod tests {
    use xpilot_formats::map::Grid;
    use xpilot_pilot::PilotId;

    use super::*;
    use crate::random::Random;
    use crate::scratch::square::Square;

    #[test]
    fn it_finds_the_same_as_asking_everyone() {
        let (mut random, mut meetings) = (Random::new(1), 0);
        let mut pair = |most: IVec2| IVec2::new(random.int(0..=most.x), random.int(0..=most.y));
        for round in 0..200 {
            let grid = Grid::new(pair(IVec2::splat(40)) + 1, round % 2 == 0).unwrap();
            let mut trails = Trails::default();
            let mut any_trail = |number: usize| {
                let fastest = [10, 40, 300][number % 3] * PIXEL;
                let mut tracer = trails.begin();
                for share in [0.4, 1.0].into_iter().skip((number % 5).min(1)) {
                    let from = pair(grid.size_in_pixels() * PIXEL - 1);
                    tracer.leg(
                        from,
                        from + pair(IVec2::splat(2 * fastest)) - fastest,
                        share,
                        &mut trails,
                    );
                }
                tracer.finish(&mut trails)
            };
            let all: Vec<_> = (0..100).map(&mut any_trail).collect();
            let (ships, objects) = all.split_at(if round % 3 == 0 { FEW } else { 10 });
            let mut neighbours = Neighbours::new(grid.extent());
            for _ in 0..2 {
                neighbours.survey(ships.iter().enumerate(), &trails);
            }
            for object in objects {
                let is_met = |ship: usize| trails.meet(&ships[ship], object, 24.5, grid.extent());
                let first = (0..ships.len()).find(|&ship| is_met(ship));
                assert_eq!(neighbours.find(object, 24.5, &trails, is_met), first);
                meetings += usize::from(first.is_some());
            }
            for _ in 0..100 {
                let last = grid.size_in_pixels() * PIXEL - 1;
                let from = pair(last);
                let to =
                    (from + pair(IVec2::splat(200 * PIXEL)) - 100 * PIXEL).clamp(IVec2::ZERO, last);
                let spark = Trail::straight(from, to);
                let meets = ships
                    .iter()
                    .any(|it| trails.meet(it, &spark, 24.5, grid.extent()));
                let [from, to] = [from, to].map(|end| Quad::splat(end.as_vec2()));
                let (spread, size) = (
                    Square::spread(from, to, 24.5),
                    Square::map_size(grid.extent()),
                );
                let may_meet = |ship: usize| {
                    Square::new(trails.sweep(&ships[ship]), PilotId(1)).near(to, spread, size)
                };
                assert!(!meets || neighbours.any_near(to, spread, may_meet) & 15 == 15);
            }
        }
        assert!(meetings > 1000, "{meetings}");
    }
}
