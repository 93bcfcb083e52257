//! Where things went during this step, and whether two of them met on the way.

use glam::{I16Vec2, IVec2, Vec2};
use xpilot_formats::map::Extent;

use crate::clicks;

/// A straight run between pixel positions. Times are shares of the step.
#[derive(Clone, Copy, Debug, Default)]
struct Leg {
    from: Vec2,
    travel: Vec2,
    start: f32,
    end: f32,
}

impl Leg {
    fn at(&self, time: f32) -> Vec2 {
        self.from + self.travel * ((time - self.start) / (self.end - self.start))
    }

    /// Whether the two come closer than `reach`. Being that close only at the start does not count:
    /// the step before has dealt with it.
    fn meets(&self, other: &Self, reach: f32, extent: Extent) -> bool {
        let (start, end) = (self.start.max(other.start), self.end.min(other.end));
        if start >= end {
            return false;
        }
        let gap = extent.offset(self.at(end), other.at(end));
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

/// One thing's way through the step. Most go straight; walls and wormholes cut it into legs.
#[derive(Clone, Copy, Debug)]
pub enum Trail {
    /// In whole pixels, for the whole step.
    Straight { from: I16Vec2, travel: I16Vec2 },
    /// A stretch of [`Trails`].
    Bent { first: u32, count: u16 },
}

impl Default for Trail {
    fn default() -> Self {
        Self::straight(IVec2::ZERO, IVec2::ZERO)
    }
}

impl Trail {
    /// The ends are in clicks, and the first is on the map.
    #[inline]
    pub fn straight(from: IVec2, to: IVec2) -> Self {
        let [from, to] = [clicks::whole_pixel(from), clicks::whole_pixel(to)];
        Self::Straight {
            from: from.as_i16vec2(),
            travel: (to - from).as_i16vec2(),
        }
    }
}

/// A square that holds a trail, in pixels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sweep {
    /// Its centre, on the map.
    pub from: IVec2,
    pub spread: i32,
}

impl Sweep {
    /// By at least `reach`, and a pixel for rounding.
    #[inline]
    pub fn widened(self, reach: f32) -> Self {
        Self {
            spread: self.spread + i32::from(reach as i16) + 2,
            ..self
        }
    }

    /// On a map of `size` pixels, whether it wraps or not.
    #[inline]
    pub fn may_overlap(self, other: Self, size: IVec2) -> bool {
        let gap = (self.from - other.from).abs();
        gap.min(size - gap).max_element() <= self.spread + other.spread
    }
}

/// The legs of every bent trail of this step.
#[derive(Clone, Debug, Default)]
pub struct Trails(Vec<Leg>);

impl Trails {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn begin(&self) -> Tracer {
        Tracer {
            first: self.0.len(),
            time: 0.0,
        }
    }

    /// The pixel that it begins in, unless it is empty.
    pub(crate) fn start(&self, trail: &Trail) -> Option<Vec2> {
        self.with_legs(trail, |legs| Some(legs.first()?.from))
    }

    #[inline]
    pub fn sweep(&self, trail: &Trail) -> Sweep {
        match *trail {
            Trail::Straight { from, travel } => Sweep {
                from: from.as_ivec2(),
                spread: travel.as_ivec2().abs().max_element(),
            },
            Trail::Bent { .. } => self.sweep_of_legs(trail),
        }
    }

    fn sweep_of_legs(&self, trail: &Trail) -> Sweep {
        self.with_legs(trail, |legs| {
            let from = legs.first().map_or(Vec2::ZERO, |leg| leg.from);
            let ends = legs
                .iter()
                .map(|leg| (leg.from - from).abs() + leg.travel.abs());
            Sweep {
                from: from.as_ivec2(),
                spread: ends.fold(Vec2::ZERO, Vec2::max).max_element() as i32,
            }
        })
    }

    pub fn meet(&self, a: &Trail, b: &Trail, reach: f32, extent: Extent) -> bool {
        let meet = |ours: &[Leg], theirs: &[Leg]| {
            (ours.iter()).any(|a| theirs.iter().any(|b| a.meets(b, reach, extent)))
        };
        self.with_legs(a, |a| self.with_legs(b, |b| meet(a, b)))
    }

    #[inline]
    fn with_legs<T>(&self, trail: &Trail, look: impl FnOnce(&[Leg]) -> T) -> T {
        let whole;
        look(match *trail {
            Trail::Straight { from, travel } => {
                whole = [Leg {
                    from: from.as_vec2(),
                    travel: travel.as_vec2(),
                    start: 0.0,
                    end: 1.0,
                }];
                &whole
            }
            Trail::Bent { first, count } => &self.0[first as usize..][..count.into()],
        })
    }
}

/// Writes one trail, leg by leg.
pub struct Tracer {
    first: usize,
    time: f32,
}

impl Tracer {
    /// Adds a leg, with its ends in clicks, that takes this share of what is left of the step.
    pub fn leg(&mut self, from: IVec2, to: IVec2, share: f32, trails: &mut Trails) {
        let (from, to) = (clicks::pixel(from), clicks::pixel(to));
        let end = if share < 1.0 {
            self.time + (1.0 - self.time) * share
        } else {
            1.0
        };
        if end > self.time {
            trails.0.push(Leg {
                from,
                travel: to - from,
                start: self.time,
                end,
            });
        }
        self.time = end;
    }

    pub fn finish(self, trails: &mut Trails) -> Trail {
        match trails.0[self.first..] {
            [leg] if leg.end == 1.0 => {
                trails.0.pop();
                Trail::Straight {
                    from: leg.from.as_i16vec2(),
                    travel: leg.travel.as_i16vec2(),
                }
            }
            ref legs => Trail::Bent {
                first: self.first as u32,
                count: legs.len() as u16,
            },
        }
    }
}
