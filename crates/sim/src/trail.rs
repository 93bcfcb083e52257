//! Where things went during this tick, and whether two of them met on the way.

use glam::Vec2;
use xpilot_formats::map::Grid;

/// A straight run between pixel positions. Times are shares of the tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Leg {
    pub(crate) from: Vec2,
    pub(crate) travel: Vec2,
    start: f32,
    end: f32,
}

impl Leg {
    fn at(&self, time: f32) -> Vec2 {
        self.from + self.travel * ((time - self.start) / (self.end - self.start))
    }

    /// Whether the two come closer than `reach`. Being that close only at the start does not count:
    /// the tick before has dealt with it.
    fn meets(&self, other: &Self, reach: f32, grid: &Grid) -> bool {
        let (start, end) = (self.start.max(other.start), self.end.min(other.end));
        if start >= end {
            return false;
        }
        let gap = grid.offset(self.at(end), other.at(end));
        let closed = (other.at(end) - other.at(start)) - (self.at(end) - self.at(start));
        let ago = gap.dot(closed) / closed.length_squared();
        let least = if ago > 0.0 && ago < 1.0 {
            gap - closed * ago
        } else {
            gap
        };
        least.length_squared() < reach * reach
    }
}

/// One thing's way through the tick. Most go straight; bounces and wormholes add legs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Trail {
    Straight(Leg),
    /// A stretch of [`Trails`].
    Bent {
        first: u32,
        count: u32,
    },
}

impl Trail {
    #[inline]
    pub(crate) fn straight(from: Vec2, to: Vec2) -> Self {
        Self::Straight(Leg {
            from,
            travel: to - from,
            start: 0.0,
            end: 1.0,
        })
    }
}

/// The legs of every bent trail of this tick.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trails(Vec<Leg>);

impl Trails {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn begin(&mut self) -> Tracer<'_> {
        Tracer {
            first: self.0.len(),
            time: 0.0,
            trails: self,
        }
    }

    pub(crate) fn legs<'a>(&'a self, trail: &'a Trail) -> &'a [Leg] {
        match trail {
            Trail::Straight(leg) => std::slice::from_ref(leg),
            &Trail::Bent { first, count } => &self.0[first as usize..][..count as usize],
        }
    }

    pub(crate) fn meet(&self, a: &Trail, b: &Trail, reach: f32, grid: &Grid) -> bool {
        self.legs(a)
            .iter()
            .any(|a| self.legs(b).iter().any(|b| a.meets(b, reach, grid)))
    }
}

/// Writes one trail, leg by leg.
pub(crate) struct Tracer<'a> {
    trails: &'a mut Trails,
    first: usize,
    time: f32,
}

impl Tracer<'_> {
    /// Adds a leg that takes this share of what is left of the tick.
    pub(crate) fn leg(&mut self, from: Vec2, to: Vec2, share: f32) {
        let end = if share < 1.0 {
            self.time + (1.0 - self.time) * share
        } else {
            1.0
        };
        if end > self.time {
            self.trails.0.push(Leg {
                from,
                travel: to - from,
                start: self.time,
                end,
            });
        }
        self.time = end;
    }

    pub(crate) fn finish(self) -> Trail {
        match self.trails.0[self.first..] {
            [leg] => {
                self.trails.0.pop();
                Trail::Straight(leg)
            }
            ref legs => Trail::Bent {
                first: self.first as u32,
                count: legs.len() as u32,
            },
        }
    }
}
