//! Maps, of blocks or of polygons.

mod block;
mod check;
mod extent;
mod gravity;
mod grid;
mod id;
mod intent;
mod load;
mod nearest;
mod old;
mod polygons;
mod rows;
mod settle;
mod symbol;
mod world;
mod written;
mod xp2;

use std::sync::Arc;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

pub use block::{BALL_HEIGHT, Block, Corner, Facing, Gravity, Team, Wormhole};
pub use check::{
    MAX_IMAGE_PIXELS, MAX_IN_8_BITS, MAX_IN_16_BITS, MAX_VERTICES, NG_TEXTURE_NAME,
    POLYGON_MAP_SIDES,
};
pub use extent::{CLICKS_IN_A_PIXEL, Extent};
pub use gravity::{GravityField, SYMBOL_FORCE};
pub use grid::{BLOCK, Grid, MAX_SIDE, cell_at, centre_of};
pub use id::MapId;
pub use load::{Loaded, load, load_with_files};
pub use old::OldMap;
pub use polygons::{
    EdgeStyle, FillStyle, Image, InitialItem, Polygon, Polygons, Role, Styles, Texture, Thing,
    ThingKind, Vertex, split_edge,
};
pub use symbol::BASE_TURNER;
pub use world::MAX_THINGS;
pub use written::Written;
pub use xp2::{Elements, write_xp2};

use crate::options::Rules;

/// How a map is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    FreeForAll,
    Teams,
    Race,
}

/// A base or a cannon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Post {
    /// In clicks. On a block map it is the block's centre.
    pub position: IVec2,
    /// In 128ths of a turn, anticlockwise from the right.
    pub direction: u8,
    pub team: Option<Team>,
}

impl Post {
    fn in_block(cell: IVec2, facing: Facing, team: Option<Team>) -> Self {
        Self {
            position: centre_in_clicks(cell),
            direction: facing.steps(),
            team,
        }
    }

    /// The block that it is in.
    pub fn cell(&self) -> IVec2 {
        cell_of_clicks(self.position)
    }

    /// The nearest quarter turn to its direction.
    pub fn facing(&self) -> Facing {
        Facing::ALL[(usize::from(self.direction) + 16) / 32 % 4]
    }
}

/// A fuel station, a ball's home, a target, a checkpoint or a concentrator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Site {
    /// In clicks. On a block map it is the block's centre.
    pub position: IVec2,
    pub team: Option<Team>,
}

impl Site {
    /// The block that it is in.
    pub fn cell(&self) -> IVec2 {
        cell_of_clicks(self.position)
    }
}

/// A wormhole that is part of the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hole {
    /// In clicks. On a block map it is the block's centre.
    pub position: IVec2,
    pub kind: Wormhole,
}

impl Hole {
    /// The block that it is in.
    pub fn cell(&self) -> IVec2 {
        cell_of_clicks(self.position)
    }
}

fn centre_in_clicks(cell: IVec2) -> IVec2 {
    (2 * cell + 1) * (BLOCK * CLICKS_IN_A_PIXEL / 2)
}

fn cell_of_clicks(position: IVec2) -> IVec2 {
    position.div_euclid(IVec2::splat(BLOCK * CLICKS_IN_A_PIXEL))
}

/// What a map's walls are made of.
#[derive(Clone, Copy, Debug)]
pub enum Terrain<'a> {
    Blocks(&'a Grid),
    Polygons(&'a Polygons),
}

/// A world with nothing left to resolve: every base has its direction and every treasure its team.
///
/// The lists are in [column order](Grid::cells) on a block map and in the file's order on a polygon
/// map, so an index into one is the protocol's number for that thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    name: String,
    author: String,
    mode: Mode,
    extent: Extent,
    terrain: OwnedTerrain,
    gravity: GravityField,
    lists: Lists,
}

#[derive(Clone, Debug, PartialEq)]
enum OwnedTerrain {
    Blocks(Grid),
    Polygons(Arc<Polygons>),
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Lists {
    bases: Vec<Post>,
    cannons: Vec<Post>,
    fuel_stations: Vec<Site>,
    treasures: Vec<Site>,
    targets: Vec<Site>,
    wormholes: Vec<Hole>,
    checkpoints: Vec<Site>,
    item_concentrators: Vec<Site>,
    asteroid_concentrators: Vec<Site>,
}

impl Lists {
    fn on_blocks(grid: &Grid) -> Self {
        let (mut lists, mut course) = (Self::default(), Vec::new());
        let site = |cell, team| Site {
            position: centre_in_clicks(cell),
            team,
        };
        grid.cells().for_each(|(cell, block)| match block {
            Block::Base { facing, team } => lists.bases.push(Post::in_block(cell, facing, team)),
            Block::Cannon { facing, team } => {
                lists.cannons.push(Post::in_block(cell, facing, team))
            }
            Block::Fuel { team } => lists.fuel_stations.push(site(cell, team)),
            Block::Treasure { team, .. } => lists.treasures.push(site(cell, team)),
            Block::Target { team } => lists.targets.push(site(cell, team)),
            Block::Wormhole(kind) => lists.wormholes.push(Hole {
                position: centre_in_clicks(cell),
                kind,
            }),
            Block::Checkpoint(place) => course.push((place, site(cell, None))),
            Block::ItemConcentrator => lists.item_concentrators.push(site(cell, None)),
            Block::AsteroidConcentrator => lists.asteroid_concentrators.push(site(cell, None)),
            _ => {}
        });
        course.sort_by_key(|&(place, _)| place);
        lists.checkpoints = course.into_iter().map(|(_, site)| site).collect();
        lists
    }

    fn of(things: &[Thing], mode: Mode) -> Self {
        let mut lists = Self::default();
        for &Thing { position, ref kind } in things {
            let site = |team| Site { position, team };
            let post = |direction, team| Post {
                position,
                direction,
                team,
            };
            match *kind {
                ThingKind::Base {
                    direction, team, ..
                } => lists
                    .bases
                    .push(post(direction, team.filter(|_| mode == Mode::Teams))),
                ThingKind::Cannon {
                    direction, team, ..
                } => lists.cannons.push(post(direction, team)),
                ThingKind::Fuel { team } => lists.fuel_stations.push(site(team)),
                ThingKind::Ball { team, .. } => lists.treasures.push(site(team)),
                ThingKind::Target { team } => lists.targets.push(site(team)),
                ThingKind::Wormhole(kind) => lists.wormholes.push(Hole { position, kind }),
                ThingKind::Checkpoint if mode == Mode::Race => lists.checkpoints.push(site(None)),
                ThingKind::ItemConcentrator => lists.item_concentrators.push(site(None)),
                ThingKind::AsteroidConcentrator => lists.asteroid_concentrators.push(site(None)),
                ThingKind::Checkpoint | ThingKind::Gravity { .. } => {}
            }
        }
        lists
    }
}

impl Map {
    /// Lists what stands on a finished grid, such as the one a server sends.
    pub fn new(
        name: String,
        author: String,
        mode: Mode,
        grid: Grid,
        gravity: GravityField,
    ) -> Self {
        Self {
            name,
            author,
            mode,
            extent: grid.extent(),
            lists: Lists::on_blocks(&grid),
            terrain: OwnedTerrain::Blocks(grid),
            gravity,
        }
    }

    /// Lists what stands among finished polygons. It fails where they are not fit to be played or drawn.
    pub fn of_polygons(
        name: String,
        author: String,
        mode: Mode,
        polygons: Polygons,
        gravity: GravityField,
    ) -> Result<Self, &'static str> {
        let lists = Lists::of(&polygons.things, mode);
        check::polygons(&polygons, &lists, mode)?;
        Ok(Self {
            name,
            author,
            mode,
            extent: polygons.extent(),
            lists,
            terrain: OwnedTerrain::Polygons(Arc::new(polygons)),
            gravity,
        })
    }

    /// Gives the rules what is built into the map: its kind, its size, its wrapping and its mode.
    pub fn fit_rules(&self, rules: &mut Rules) {
        rules.set_kind_of_map(self.polygons().is_some());
        (rules.map_width, rules.map_height) = match self.terrain() {
            Terrain::Blocks(grid) => grid.size().into(),
            Terrain::Polygons(polygons) => polygons.size.into(),
        };
        rules.edge_wrap = self.extent.wraps();
        (rules.team_play, rules.timing) = (self.mode == Mode::Teams, self.mode == Mode::Race);
    }

    /// The same map under another gravity.
    pub fn with_gravity(&self, gravity: GravityField) -> Self {
        Self {
            gravity,
            ..self.clone()
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn author(&self) -> &str {
        &self.author
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    #[inline]
    pub fn extent(&self) -> Extent {
        self.extent
    }

    #[inline]
    pub fn terrain(&self) -> Terrain<'_> {
        match &self.terrain {
            OwnedTerrain::Blocks(grid) => Terrain::Blocks(grid),
            OwnedTerrain::Polygons(polygons) => Terrain::Polygons(polygons),
        }
    }

    /// `None` on a polygon map.
    #[inline]
    pub fn blocks(&self) -> Option<&Grid> {
        match self.terrain() {
            Terrain::Blocks(grid) => Some(grid),
            Terrain::Polygons(_) => None,
        }
    }

    /// `None` on a block map.
    #[inline]
    pub fn polygons(&self) -> Option<&Polygons> {
        match self.terrain() {
            Terrain::Blocks(_) => None,
            Terrain::Polygons(polygons) => Some(polygons),
        }
    }

    pub fn gravity(&self) -> &GravityField {
        &self.gravity
    }

    /// The pull, on a map with no sources of gravity.
    #[inline]
    pub fn even_gravity(&self) -> Option<Vec2> {
        self.gravity.even()
    }

    /// In pixels per tick squared; zero beyond an edge that does not wrap.
    #[inline]
    pub fn gravity_at(&self, cell: IVec2) -> Vec2 {
        self.extent
            .index_of(cell)
            .map_or(Vec2::ZERO, |index| self.gravity.at(index))
    }

    pub fn bases(&self) -> &[Post] {
        &self.lists.bases
    }

    pub fn cannons(&self) -> &[Post] {
        &self.lists.cannons
    }

    pub fn fuel_stations(&self) -> &[Site] {
        &self.lists.fuel_stations
    }

    /// With and without a ball.
    pub fn treasures(&self) -> &[Site] {
        &self.lists.treasures
    }

    pub fn targets(&self) -> &[Site] {
        &self.lists.targets
    }

    pub fn wormholes(&self) -> &[Hole] {
        &self.lists.wormholes
    }

    /// The course from `A` on; empty outside a race.
    pub fn checkpoints(&self) -> &[Site] {
        &self.lists.checkpoints
    }

    pub fn item_concentrators(&self) -> &[Site] {
        &self.lists.item_concentrators
    }

    pub fn asteroid_concentrators(&self) -> &[Site] {
        &self.lists.asteroid_concentrators
    }
}
