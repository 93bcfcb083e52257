//! The instant at which a moving outline meets a surface. All of it is exact, in whole clicks.

use std::cmp::Ordering;

use glam::{I64Vec2, IVec2, Vec2};
use xpilot_formats::map::{Role, Team};
use xpilot_pilot::Pace;

use crate::clicks::BLOCK_CLICKS;

/// A share of a move, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    done: i64,
    whole: i64,
}

impl Share {
    /// `None` unless it falls within the move. A move that just reaches a surface has not hit it.
    #[inline]
    pub(crate) fn within(done: i64, whole: i64) -> Option<Self> {
        (0..whole).contains(&done).then_some(Self { done, whole })
    }

    /// The same where a move that just reaches a surface has hit it.
    #[inline]
    pub(crate) fn up_to(done: i64, whole: i64) -> Option<Self> {
        (whole > 0 && (0..=whole).contains(&done)).then_some(Self { done, whole })
    }

    pub(crate) fn is_start(self) -> bool {
        self.done == 0
    }

    #[inline]
    pub(crate) fn compare(self, other: Self) -> Ordering {
        (i128::from(self.done) * i128::from(other.whole))
            .cmp(&(i128::from(other.done) * i128::from(self.whole)))
    }

    /// This much of `travel`, rounded towards zero.
    #[inline]
    pub fn of(self, travel: IVec2) -> IVec2 {
        (travel.as_i64vec2() * self.done / self.whole).as_ivec2()
    }

    pub fn as_f32(self) -> f32 {
        self.done as f32 / self.whole as f32
    }
}

/// Where a moving point crosses a line segment.
pub(crate) struct Crossing {
    pub(crate) when: Share,
    /// It passed exactly through an end of the segment.
    pub(crate) at_end: Option<I64Vec2>,
}

impl Crossing {
    /// Counts only a crossing from the segment's right, or from on it, to its left.
    #[inline]
    pub(crate) fn of(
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
pub enum Part {
    /// The outline's first point.
    Head,
    Point,
    /// A wall's corner met the line between two points.
    Side,
}

impl Part {
    /// The outline's point with this index.
    pub(crate) fn point(index: usize) -> Self {
        if index == 0 { Self::Head } else { Self::Point }
    }
}

/// Whose surface it is. A number is an index into the map's list of such things.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// Of a block map that does not wrap.
    Edge,
    Wall,
    Cannon(usize),
    Target(usize),
    /// On a block map.
    Treasure(usize),
    /// On a polygon map, it keeps all but balls away from a ball's home.
    BallArea,
    /// On a polygon map, balls are brought to it.
    BallTarget(Option<Team>),
    /// Its mouth, which things may be inside of.
    Wormhole(usize),
}

impl Surface {
    /// That of a polygon, if anything can touch it.
    pub fn of(role: Role) -> Option<Self> {
        Some(match role {
            Role::Decor | Role::FrictionArea(_) => return None,
            Role::Wall => Self::Wall,
            Role::BallArea => Self::BallArea,
            Role::BallTarget(team) => Self::BallTarget(team),
            Role::Target(index) => Self::Target(index.into()),
            Role::Cannon(index) => Self::Cannon(index.into()),
            Role::Wormhole(index) => Self::Wormhole(index.into()),
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub when: Share,
    /// Out of the surface; of any length.
    pub normal: IVec2,
    pub surface: Surface,
    pub part: Part,
}

impl Contact {
    #[inline]
    pub(crate) fn keep_if_first(self, first: &mut Option<Self>) {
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

    /// The share of a bounce that this counts as. At the classic pace, what rests on a wall meets it
    /// with a tick's `acceleration`. At a finer one it does so more gently and more often, and would be
    /// braked and worn faster if each time counted in full.
    pub(crate) fn weight(&self, velocity: Vec2, acceleration: Vec2, pace: Pace) -> f32 {
        let [speed, push] = [velocity, acceleration].map(|it| -it.dot(self.normal.as_vec2()));
        match pace != Pace::CLASSIC && (0.0..push).contains(&speed) {
            true => speed / push,
            false => 1.0,
        }
    }
}

/// The first contact of something that fills the box from `low` to `high` round `centre`, and moves by
/// `travel`. `search` is given the corners of a box, and keeps the first contact with what lies in it.
#[inline]
pub(crate) fn first_along(
    centre: IVec2,
    (low, high): (IVec2, IVec2),
    travel: IVec2,
    mut first: Option<Contact>,
    mut search: impl FnMut(IVec2, IVec2, &mut Option<Contact>),
) -> Option<Contact> {
    // A block's length at a time, so that a fast mover does not search a large box.
    let slices = travel.abs().max_element() / BLOCK_CLICKS + 1;
    let mut from = centre;
    for slice in 1..=slices {
        let reached = Share::within(slice.into(), slices.into());
        let to = centre + reached.map_or(travel, |share| share.of(travel));
        search(from.min(to) + low - 1, from.max(to) + high + 1, &mut first);
        if (first.zip(reached)).is_some_and(|(first, reached)| first.when.compare(reached).is_lt())
        {
            break;
        }
        from = to;
    }
    first
}
