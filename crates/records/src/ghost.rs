//! The way that a lap was flown.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use xpilot_formats::map::Extent;
use xpilot_pilot::Heading;

/// A longer lap has less than one pose for each tick.
const MOST_POSES: usize = 1500;
/// Two poses that are more pixels apart have a wormhole or a death between them.
const JUMP: f32 = 400.0;
const TURN: f32 = Heading::STEPS as f32;

/// Where a ship is, and where it points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// In the map's pixels.
    pub position: Vec2,
    /// In a heading's steps, with a fraction.
    pub heading: f32,
}

impl Pose {
    /// The short way round, which may lead over the seam of a map that wraps.
    fn towards(self, other: Self, share: f32, extent: Extent) -> Self {
        let way = extent.offset(self.position, other.position);
        if way.length() > JUMP {
            return self;
        }
        let turn = (other.heading - self.heading + TURN / 2.0).rem_euclid(TURN) - TURN / 2.0;
        Self {
            position: self.position + way * share,
            heading: self.heading + turn * share,
        }
    }

    /// x and y in half pixels, as two bytes each with the low one first, and then the heading.
    fn pack(self, extent: Extent) -> [u8; 5] {
        let halves = (self.position.rem_euclid(extent.size().as_vec2()) * 2.0).round();
        let [[a, b], [c, d]] = [halves.x, halves.y].map(|it| (it as u16).to_le_bytes());
        [a, b, c, d, self.heading.round().rem_euclid(TURN) as u8]
    }

    fn unpack([a, b, c, d, heading]: [u8; 5]) -> Self {
        let halves = [[a, b], [c, d]].map(|it| f32::from(u16::from_le_bytes(it)));
        Self {
            position: Vec2::from(halves) / 2.0,
            heading: heading.into(),
        }
    }
}

/// At least two poses, at even times from a lap's start to its end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Ghost(Vec<[u8; 5]>);

impl Ghost {
    /// Of a lap of so many `ticks`. The `trail` has poses in order, each with its ticks since the
    /// start. `None` if it has fewer than two.
    pub fn new(trail: &[(f32, Pose)], ticks: f32, extent: Extent) -> Option<Self> {
        let last_leg = trail.len().checked_sub(2)?;
        let legs = (ticks as usize).clamp(1, MOST_POSES - 1);
        let pose = |leg: usize| {
            let time = ticks * leg as f32 / legs as f32;
            let index = trail[1..].partition_point(|it| it.0 < time).min(last_leg);
            let [(from, first), (to, second)] = [trail[index], trail[index + 1]];
            let share = (time - from) / (to - from).max(f32::EPSILON);
            first.towards(second, share, extent).pack(extent)
        };
        Some(Self((0..=legs).map(pose).collect()))
    }

    /// When this share of the lap has passed.
    pub fn at(&self, share: f32, extent: Extent) -> Pose {
        let legs = self.0.len() - 1;
        let place = share.clamp(0.0, 1.0) * legs as f32;
        let index = (place as usize).min(legs - 1);
        let [first, second] = [self.0[index], self.0[index + 1]].map(Pose::unpack);
        first.towards(second, place - index as f32, extent)
    }
}

impl From<Ghost> for String {
    fn from(ghost: Ghost) -> Self {
        STANDARD.encode(ghost.0.as_flattened())
    }
}

impl TryFrom<String> for Ghost {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let bytes = STANDARD.decode(text).or(Err("a ghost is not Base64"))?;
        match bytes.as_chunks() {
            (poses, []) if (2..=MOST_POSES).contains(&poses.len()) => Ok(Self(poses.to_vec())),
            _ => Err("a ghost has the wrong length"),
        }
    }
}
