//! The instant at which a moving outline meets a surface. All of it is exact, in whole clicks.

use std::cmp::Ordering;

use glam::{I64Vec2, IVec2, Vec2};

/// A share of a move, from 0 up to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    done: i64,
    whole: i64,
}

impl Share {
    /// `None` unless it falls within the move. A move that just reaches a surface has not hit it.
    pub(super) fn within(done: i64, whole: i64) -> Option<Self> {
        (0..whole).contains(&done).then_some(Self { done, whole })
    }

    pub(super) fn is_start(self) -> bool {
        self.done == 0
    }

    pub(super) fn compare(self, other: Self) -> Ordering {
        (i128::from(self.done) * i128::from(other.whole))
            .cmp(&(i128::from(other.done) * i128::from(self.whole)))
    }

    /// This much of `travel`, rounded towards zero.
    pub(crate) fn of(self, travel: IVec2) -> IVec2 {
        (travel.as_i64vec2() * self.done / self.whole).as_ivec2()
    }

    pub(crate) fn as_f32(self) -> f32 {
        self.done as f32 / self.whole as f32
    }
}

/// Where a moving point crosses a line segment.
pub(super) struct Crossing {
    pub(super) when: Share,
    /// It passed exactly through an end of the segment.
    pub(super) at_end: Option<I64Vec2>,
}

impl Crossing {
    /// Counts only a crossing from the segment's right, or from on it, to its left.
    #[inline]
    pub(super) fn of(
        point: I64Vec2,
        travel: I64Vec2,
        from: I64Vec2,
        along: I64Vec2,
    ) -> Option<Self> {
        let closing = along.perp_dot(travel);
        let when = Share::within(along.perp_dot(from - point), closing)?;
        let reached = (point - from).perp_dot(travel);
        let at_end = match reached {
            0 => Some(from),
            _ if reached == closing => Some(from + along),
            _ => None,
        };
        (0..=closing)
            .contains(&reached)
            .then_some(Self { when, at_end })
    }
}

/// What met the surface. Of those that touch at one instant, the first listed counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    /// The outline's first point.
    Head,
    Point,
    /// A wall's corner met the line between two points.
    Side,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub(crate) when: Share,
    /// Out of the surface; of any length.
    pub(crate) normal: IVec2,
    /// The block, wrapped; `None` is the world's edge.
    pub(crate) cell: Option<IVec2>,
    pub(crate) part: Part,
}

impl Contact {
    pub(super) fn keep_if_first(self, first: &mut Option<Self>) {
        if first.is_none_or(|other| {
            self.when
                .compare(other.when)
                .then(self.part.cmp(&other.part))
                .is_lt()
        }) {
            *first = Some(self);
        }
    }

    /// Rounding to clicks can make a move graze a surface that the velocity is already leaving.
    pub(crate) fn opposes(&self, velocity: Vec2) -> bool {
        velocity.as_dvec2().dot(self.normal.as_dvec2()) < 0.0
    }

    /// Mirrors the rest of a move in the surface, and the velocity too if it points inwards.
    pub(crate) fn rebound(&self, velocity: &mut Vec2, rest: &mut IVec2) {
        self.deflect(velocity, rest, 2);
    }

    /// Takes away what points into the surface.
    pub(crate) fn slide(&self, velocity: &mut Vec2, rest: &mut IVec2) {
        self.deflect(velocity, rest, 1);
    }

    fn deflect(&self, velocity: &mut Vec2, rest: &mut IVec2, times: u8) {
        if self.opposes(*velocity) {
            let (v, n) = (velocity.as_dvec2(), self.normal.as_dvec2());
            *velocity = (v - n * (f64::from(times) * v.dot(n)) / n.length_squared()).as_vec2();
        }
        let (d, n) = (rest.as_i64vec2(), self.normal.as_i64vec2());
        *rest = (d - n * (i64::from(times) * d.dot(n).min(0)) / n.length_squared()).as_ivec2();
    }
}
