//! What a polygon map is made of. Positions are in clicks, with y up.
//!
//! Our protocol sends these types as serde lays them out, and a snapshot knows its map by those
//! bytes. So a new field, or another order, needs new versions of both.

use std::sync::Arc;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{Extent, Gravity, Team, Wormhole};

/// All that a polygon map holds but its options.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Polygons {
    /// In pixels.
    pub size: IVec2,
    /// Whether distances and views go round the seam. Positions always do.
    pub wraps: bool,
    pub styles: Styles,
    /// In the order of drawing, by which the protocol numbers them.
    pub polygons: Vec<Polygon>,
    /// Those of each kind are numbered in this order.
    pub things: Vec<Thing>,
}

impl Polygons {
    pub fn extent(&self) -> Extent {
        Extent::without_edges(self.size, self.wraps)
    }
}

/// A closed outline. Each edge is solid on its left, so an anticlockwise outline is an obstacle and a
/// clockwise one a cage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Polygon {
    /// At least three. The first is on the map, and the others may run over the seam.
    pub vertices: Vec<Vertex>,
    /// An index into [`Styles::fills`].
    pub style: u8,
    /// Its style while its cannon or target is destroyed.
    pub destroyed_style: Option<u8>,
    pub role: Role,
}

impl Polygon {
    /// The start, the end and the style of each edge.
    pub fn edges(&self) -> impl Iterator<Item = (IVec2, IVec2, u8)> {
        let next = self.vertices.iter().cycle().skip(1);
        (self.vertices.iter().zip(next)).map(|(from, to)| (from.position, to.position, from.edge))
    }

    /// The lower left and the upper right corner of the box round it.
    pub fn bounds(&self) -> (IVec2, IVec2) {
        let points = self.vertices.iter().map(|it| it.position);
        points.fold((IVec2::MAX, IVec2::MIN), |(low, high), it| {
            (low.min(it), high.max(it))
        })
    }

    /// That of its [bounds](Self::bounds).
    pub fn middle(&self) -> IVec2 {
        let (low, high) = self.bounds();
        (low + high) / 2
    }
}

/// In clicks on either axis. XPilot NG splits longer edges, and the products that find a contact
/// with one of this length fit in 64 bits.
const LONGEST_EDGE: i32 = 30_000;

/// The offsets that NG makes of one: several for a long edge, and none for one of no length.
pub fn split_edge(mut offset: IVec2) -> impl ExactSizeIterator<Item = IVec2> {
    let count = (offset.abs().max_element() + LONGEST_EDGE - 1) / LONGEST_EDGE;
    (0..count).map(move |done| {
        let part = offset / (count - done);
        offset -= part;
        part
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vertex {
    pub position: IVec2,
    /// The style of the edge that leaves it, as an index into [`Styles::edges`].
    pub edge: u8,
}

/// What a polygon is to those that touch it. A number is an index into the map's list of such things.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Wall,
    /// It touches nothing.
    Decor,
    /// It touches all but balls.
    BallArea,
    /// It touches only balls.
    BallTarget(Option<Team>),
    Target(u16),
    Cannon(u16),
    Wormhole(u16),
    /// It has this friction for a ship whose centre is inside.
    FrictionArea(f32),
}

impl Role {
    /// Which of the lists of targets, cannons and wormholes has the thing that the polygon is part
    /// of, and its place there.
    pub fn owner(self) -> Option<(usize, usize)> {
        match self {
            Self::Target(at) => Some((0, at.into())),
            Self::Cannon(at) => Some((1, at.into())),
            Self::Wormhole(at) => Some((2, at.into())),
            _ => None,
        }
    }
}

/// Something that stands at a point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thing {
    /// On the map.
    pub position: IVec2,
    pub kind: ThingKind,
}

/// A direction is in 128ths of a turn, anticlockwise from the right.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ThingKind {
    Base {
        direction: u8,
        /// Set in team play.
        team: Option<Team>,
        /// A pilot gets one of the free bases that have the lowest.
        order: i32,
        items: Vec<InitialItem>,
    },
    Cannon {
        direction: u8,
        team: Option<Team>,
        items: Vec<InitialItem>,
        smartness: Option<u8>,
        shot_speed: Option<f32>,
    },
    Fuel {
        team: Option<Team>,
    },
    /// A ball's home.
    Ball {
        team: Option<Team>,
        /// An index into [`Styles::fills`].
        style: Option<u8>,
    },
    Target {
        team: Option<Team>,
    },
    Wormhole(Wormhole),
    Checkpoint,
    ItemConcentrator,
    AsteroidConcentrator,
    /// It acts from the block that it is in. A negative `force` works the other way round.
    Gravity {
        kind: Gravity,
        force: f32,
    },
}

/// What one base or cannon gives in place of the map's own amount.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InitialItem {
    /// The first name of the map-wide option, such as `initialMines`.
    pub option: String,
    pub count: u16,
}

/// How polygons look. Only [`EdgeStyle::INTERNAL`] has any effect on play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Styles {
    pub fills: Vec<FillStyle>,
    /// The first is [`EdgeStyle::INTERNAL`].
    pub edges: Vec<EdgeStyle>,
    pub textures: Vec<Texture>,
}

impl Styles {
    /// One style of polygon, which is filled with dark blue and has the edge style 1, a blue line.
    pub fn plain() -> Self {
        let fill = FillStyle {
            colour: 0x10_1c_3a,
            texture: 0,
            edge: 1,
            flags: FillStyle::FILLED,
        };
        let edge = EdgeStyle {
            width: 2,
            colour: 0x4e_7c_ff,
            dash: 0,
        };
        Self {
            fills: vec![fill],
            edges: vec![EdgeStyle::default(), edge],
            textures: Vec::new(),
        }
    }
}

/// The file's `Polystyle`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FillStyle {
    /// 0xRRGGBB.
    pub colour: u32,
    /// An index into [`Styles::textures`]. It is 0 where there are none.
    pub texture: u8,
    /// The style of edges that name none.
    pub edge: u8,
    pub flags: u8,
}

impl FillStyle {
    pub const FILLED: u8 = 1;
    pub const TEXTURED: u8 = 2;
    pub const INVISIBLE: u8 = 4;
    pub const NOT_ON_RADAR: u8 = 8;

    pub fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EdgeStyle {
    /// In pixels. At -1 an edge is hidden, but still solid.
    pub width: i8,
    /// 0xRRGGBB.
    pub colour: u32,
    /// 0 is a solid line; 1 and 2 are dashed.
    pub dash: u8,
}

impl EdgeStyle {
    /// The index of the built-in style, whose edges are neither drawn nor solid.
    pub const INTERNAL: u8 = 0;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Texture {
    pub file: String,
    pub scalable: bool,
    /// `None` where the file was not found.
    pub image: Option<Arc<Image>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    pub width: u16,
    pub height: u16,
    /// Red, green and blue for each pixel, in rows from the top.
    pub rgb: Vec<u8>,
}
