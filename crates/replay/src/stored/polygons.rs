//! A polygon map, with its textures.

use std::sync::Arc;

use glam::IVec2;
use serde::{Deserialize, Serialize};
use xpilot_formats::Map;
use xpilot_formats::map::{
    self, EdgeStyle, Facing, FillStyle, Gravity, GravityField, Image, InitialItem, Mode, Polygons,
    Styles, Team, ThingKind, Vertex, Wormhole,
};

use super::{StoredTerrain, team};

/// Pictures beyond this are left out, so that any map fits into a block.
const MAX_IMAGE_BYTES: usize = 4 << 20;

/// Each of these goes by its place in its list.
const WORMHOLES: [Wormhole; 4] = [
    Wormhole::BothWays,
    Wormhole::Entrance,
    Wormhole::Exit,
    Wormhole::Fixed,
];
const GRAVITIES: [Gravity; 8] = [
    Gravity::Repel,
    Gravity::Attract,
    Gravity::Clockwise,
    Gravity::Anticlockwise,
    Gravity::Current(Facing::Right),
    Gravity::Current(Facing::Up),
    Gravity::Current(Facing::Left),
    Gravity::Current(Facing::Down),
];

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StoredPolygons {
    /// In pixels. Positions are in clicks.
    size: (i32, i32),
    wraps: bool,
    /// The colour, the texture, the edge style and the flags.
    fills: Vec<(u32, u8, u8, u8)>,
    /// The width, the colour and the dashes.
    edges: Vec<(i8, u32, u8)>,
    textures: Vec<Texture>,
    polygons: Vec<Polygon>,
    things: Vec<((i32, i32), Thing)>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Texture {
    file: String,
    scalable: bool,
    /// The width, the height, and three bytes for each pixel.
    image: Option<(u16, u16, Vec<u8>)>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Polygon {
    /// How far each lies from the one before, or the first from the origin; and its edge's style.
    vertices: Vec<(i32, i32, u8)>,
    style: u8,
    destroyed_style: Option<u8>,
    role: Role,
}

#[derive(Debug, Serialize, Deserialize)]
enum Role {
    Wall,
    Decor,
    BallArea,
    BallTarget(Option<u8>),
    Target(u16),
    Cannon(u16),
    Wormhole(u16),
    FrictionArea(f32),
}

/// An option's name and a count.
type Items = Vec<(String, u16)>;

/// Where a variant begins with an `Option<u8>`, that is the team.
#[derive(Debug, Serialize, Deserialize)]
enum Thing {
    /// With its direction and its order.
    Base(Option<u8>, u8, i32, Items),
    /// With its direction, its smartness and its shots' speed.
    Cannon(Option<u8>, u8, Option<u8>, Option<f32>, Items),
    Fuel(Option<u8>),
    /// With its style.
    Ball(Option<u8>, Option<u8>),
    Target(Option<u8>),
    Wormhole(u8),
    Checkpoint,
    ItemConcentrator,
    AsteroidConcentrator,
    /// With its force.
    Gravity(u8, f32),
}

impl StoredPolygons {
    pub(super) fn store(all: &Polygons) -> Self {
        let (styles, mut room) = (&all.styles, MAX_IMAGE_BYTES);
        let texture = |it: &map::Texture| Texture {
            file: it.file.clone(),
            scalable: it.scalable,
            image: it.image.as_ref().and_then(|image| {
                room = room.checked_sub(image.rgb.len())?;
                Some((image.width, image.height, image.rgb.clone()))
            }),
        };
        let thing = |it: &map::Thing| (it.position.into(), Thing::store(&it.kind));
        Self {
            size: all.size.into(),
            wraps: all.wraps,
            fills: Vec::from_iter(
                styles
                    .fills
                    .iter()
                    .map(|it| (it.colour, it.texture, it.edge, it.flags)),
            ),
            edges: Vec::from_iter(styles.edges.iter().map(|it| (it.width, it.colour, it.dash))),
            textures: styles.textures.iter().map(texture).collect(),
            polygons: all.polygons.iter().map(Polygon::store).collect(),
            things: all.things.iter().map(thing).collect(),
        }
    }

    fn styles(&self) -> Styles {
        let fill = |&(colour, texture, edge, flags): &_| FillStyle {
            colour,
            texture,
            edge,
            flags,
        };
        let edge = |&(width, colour, dash): &_| EdgeStyle {
            width,
            colour,
            dash,
        };
        let texture = |it: &Texture| map::Texture {
            file: it.file.clone(),
            scalable: it.scalable,
            image: (it.image.clone())
                .map(|(width, height, rgb)| Arc::new(Image { width, height, rgb })),
        };
        Styles {
            fills: self.fills.iter().map(fill).collect(),
            edges: self.edges.iter().map(edge).collect(),
            textures: self.textures.iter().map(texture).collect(),
        }
    }
}

impl StoredTerrain for StoredPolygons {
    fn restore(&self, name: String, author: String, mode: Mode) -> Result<Map, String> {
        let thing = |&(position, ref thing): &((i32, i32), Thing)| {
            let position = position.into();
            thing.restore().map(|kind| map::Thing { position, kind })
        };
        let polygons = Polygons {
            size: self.size.into(),
            wraps: self.wraps,
            styles: self.styles(),
            polygons: self
                .polygons
                .iter()
                .map(Polygon::restore)
                .collect::<Result<_, _>>()?,
            things: self.things.iter().map(thing).collect::<Result<_, _>>()?,
        };
        Ok(Map::of_polygons(
            name,
            author,
            mode,
            polygons,
            GravityField::default(),
        )?)
    }
}

impl Polygon {
    fn store(polygon: &map::Polygon) -> Self {
        let mut last = IVec2::ZERO;
        let vertex = |it: &Vertex| {
            let offset = it.position - std::mem::replace(&mut last, it.position);
            (offset.x, offset.y, it.edge)
        };
        Self {
            vertices: polygon.vertices.iter().map(vertex).collect(),
            style: polygon.style,
            destroyed_style: polygon.destroyed_style,
            role: match polygon.role {
                map::Role::Wall => Role::Wall,
                map::Role::Decor => Role::Decor,
                map::Role::BallArea => Role::BallArea,
                map::Role::BallTarget(team) => Role::BallTarget(team.map(Team::number)),
                map::Role::Target(index) => Role::Target(index),
                map::Role::Cannon(index) => Role::Cannon(index),
                map::Role::Wormhole(index) => Role::Wormhole(index),
                map::Role::FrictionArea(friction) => Role::FrictionArea(friction),
            },
        }
    }

    fn restore(&self) -> Result<map::Polygon, String> {
        let mut position = IVec2::ZERO;
        let vertex = |&(x, y, edge): &_| {
            position = position.saturating_add(IVec2::new(x, y));
            Vertex { position, edge }
        };
        Ok(map::Polygon {
            vertices: self.vertices.iter().map(vertex).collect(),
            style: self.style,
            destroyed_style: self.destroyed_style,
            role: match self.role {
                Role::Wall => map::Role::Wall,
                Role::Decor => map::Role::Decor,
                Role::BallArea => map::Role::BallArea,
                Role::BallTarget(number) => map::Role::BallTarget(team(number)?),
                Role::Target(index) => map::Role::Target(index),
                Role::Cannon(index) => map::Role::Cannon(index),
                Role::Wormhole(index) => map::Role::Wormhole(index),
                Role::FrictionArea(friction) => map::Role::FrictionArea(friction),
            },
        })
    }
}

impl Thing {
    fn store(kind: &ThingKind) -> Self {
        let number = |team: Option<Team>| team.map(Team::number);
        let named = |items: &[InitialItem]| {
            Vec::from_iter(items.iter().map(|it| (it.option.clone(), it.count)))
        };
        match *kind {
            ThingKind::Base {
                direction,
                team,
                order,
                ref items,
            } => Self::Base(number(team), direction, order, named(items)),
            ThingKind::Cannon {
                direction,
                team,
                ref items,
                smartness,
                shot_speed,
            } => Self::Cannon(number(team), direction, smartness, shot_speed, named(items)),
            ThingKind::Fuel { team } => Self::Fuel(number(team)),
            ThingKind::Ball { team, style } => Self::Ball(number(team), style),
            ThingKind::Target { team } => Self::Target(number(team)),
            ThingKind::Wormhole(kind) => Self::Wormhole(place_in(&WORMHOLES, kind)),
            ThingKind::Checkpoint => Self::Checkpoint,
            ThingKind::ItemConcentrator => Self::ItemConcentrator,
            ThingKind::AsteroidConcentrator => Self::AsteroidConcentrator,
            ThingKind::Gravity { kind, force } => Self::Gravity(place_in(&GRAVITIES, kind), force),
        }
    }

    fn restore(&self) -> Result<ThingKind, String> {
        let items = |items: &Items| {
            Vec::from_iter(
                items
                    .iter()
                    .cloned()
                    .map(|(option, count)| InitialItem { option, count }),
            )
        };
        Ok(match *self {
            Self::Base(number, direction, order, ref named) => ThingKind::Base {
                direction,
                team: team(number)?,
                order,
                items: items(named),
            },
            Self::Cannon(number, direction, smartness, shot_speed, ref named) => {
                ThingKind::Cannon {
                    direction,
                    team: team(number)?,
                    items: items(named),
                    smartness,
                    shot_speed,
                }
            }
            Self::Fuel(number) => ThingKind::Fuel {
                team: team(number)?,
            },
            Self::Ball(number, style) => ThingKind::Ball {
                team: team(number)?,
                style,
            },
            Self::Target(number) => ThingKind::Target {
                team: team(number)?,
            },
            Self::Wormhole(place) => ThingKind::Wormhole(kind_at(&WORMHOLES, place)?),
            Self::Checkpoint => ThingKind::Checkpoint,
            Self::ItemConcentrator => ThingKind::ItemConcentrator,
            Self::AsteroidConcentrator => ThingKind::AsteroidConcentrator,
            Self::Gravity(place, force) => ThingKind::Gravity {
                kind: kind_at(&GRAVITIES, place)?,
                force,
            },
        })
    }
}

/// A kind that the list lacks gets a place beyond it, so that it is refused when it is read back.
fn place_in<T: PartialEq>(kinds: &[T], kind: T) -> u8 {
    kinds.iter().take_while(|&it| *it != kind).count() as u8
}

fn kind_at<T: Copy>(kinds: &[T], place: u8) -> Result<T, &'static str> {
    (kinds.get(usize::from(place)).copied()).ok_or("the map has a thing of an unknown kind")
}
