//! What one square of a map can hold.

use std::fmt;

use glam::IVec2;
use serde::{Deserialize, Serialize};

/// How far above the floor of its treasure's block a ball lies, in clicks.
pub const BALL_HEIGHT: i32 = 10 * super::CLICKS_IN_A_PIXEL;

/// A team's number, 0 to 9.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub struct Team(u8);

impl Team {
    pub const ZERO: Self = Self(0);
    pub const COUNT: usize = 10;

    pub fn new(number: impl TryInto<u8>) -> Option<Self> {
        number
            .try_into()
            .ok()
            .filter(|&n| usize::from(n) < Self::COUNT)
            .map(Self)
    }

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    pub fn number(self) -> u8 {
        self.0
    }
}

impl From<Team> for u8 {
    fn from(team: Team) -> Self {
        team.0
    }
}

impl TryFrom<u8> for Team {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        Self::new(number).ok_or("a team's number is from 0 to 9")
    }
}

impl fmt::Display for Team {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Where a base, a cannon or a current points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Facing {
    Right,
    Up,
    Left,
    Down,
}

impl Facing {
    pub const ALL: [Self; 4] = [Self::Right, Self::Up, Self::Left, Self::Down];

    /// In 128ths of a turn, anticlockwise from the right.
    pub fn steps(self) -> u8 {
        32 * self as u8
    }

    pub fn unit(self) -> IVec2 {
        match self {
            Self::Right => IVec2::X,
            Self::Up => IVec2::Y,
            Self::Left => IVec2::NEG_X,
            Self::Down => IVec2::NEG_Y,
        }
    }
}

/// The corner that a half block fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Corner {
    UpperLeft,
    UpperRight,
    LowerLeft,
    LowerRight,
}

impl Corner {
    pub const ALL: [Self; 4] = [
        Self::UpperLeft,
        Self::UpperRight,
        Self::LowerLeft,
        Self::LowerRight,
    ];

    /// From the block's centre towards this corner: 1 or -1 on each axis.
    pub fn diagonal(self) -> IVec2 {
        match self {
            Self::UpperLeft => IVec2::new(-1, 1),
            Self::UpperRight => IVec2::new(1, 1),
            Self::LowerLeft => IVec2::new(-1, -1),
            Self::LowerRight => IVec2::new(1, -1),
        }
    }
}

/// What a gravity symbol does to the space around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Gravity {
    Repel,
    Attract,
    Clockwise,
    Anticlockwise,
    Current(Facing),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wormhole {
    BothWays,
    Entrance,
    Exit,
    /// It leads to its own position. Only polygon maps have these.
    Fixed,
}

impl Wormhole {
    pub fn is_entrance(self) -> bool {
        self != Self::Exit
    }

    pub fn is_exit(self) -> bool {
        matches!(self, Self::BothWays | Self::Exit)
    }
}

/// One square of a finished map, with its owner and direction worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Block {
    #[default]
    Empty,
    Wall,
    HalfWall(Corner),
    /// The team is set in team play, and matters under `teamFuel`.
    Fuel {
        team: Option<Team>,
    },
    /// The team is set in team play with `teamCannons`.
    Cannon {
        facing: Facing,
        team: Option<Team>,
    },
    /// The team is set in team play.
    Base {
        facing: Facing,
        team: Option<Team>,
    },
    /// Outside team play, team 0.
    Treasure {
        team: Option<Team>,
        has_ball: bool,
    },
    /// Outside team play, team 0.
    Target {
        team: Option<Team>,
    },
    Gravity(Gravity),
    Wormhole(Wormhole),
    /// Its place in the course, from 0.
    Checkpoint(u8),
    ItemConcentrator,
    AsteroidConcentrator,
    Decor,
    HalfDecor(Corner),
    Friction,
}

impl Block {
    /// Whether any part of it can stop a ship.
    #[inline]
    pub fn is_solid(self) -> bool {
        matches!(
            self,
            Self::Wall
                | Self::HalfWall(_)
                | Self::Fuel { .. }
                | Self::Cannon { .. }
                | Self::Treasure { .. }
                | Self::Target { .. }
        )
    }
}
