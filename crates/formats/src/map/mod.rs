//! Block maps.

mod block;
mod extent;
mod gravity;
mod grid;
mod intent;
mod load;
mod nearest;
mod old;
mod rows;
mod symbol;
mod world;
mod written;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

pub use block::{Block, Corner, Facing, Gravity, Team, Wormhole};
pub use extent::Extent;
pub use gravity::GravityField;
pub use grid::{BLOCK, Grid, MAX_SIDE, cell_at, centre_of};
pub use load::{Loaded, load};
pub use old::OldMap;
pub use symbol::BASE_TURNER;
pub use world::MAX_THINGS;
pub use written::Written;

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
    pub cell: IVec2,
    pub facing: Facing,
    pub team: Option<Team>,
}

/// A fuel station, a treasure or a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Site {
    pub cell: IVec2,
    pub team: Option<Team>,
}

/// A world with nothing left to resolve: every base has its direction and every treasure its team.
///
/// The lists are in [column order](Grid::cells), so an index into one is the protocol's number for
/// that thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    name: String,
    author: String,
    mode: Mode,
    grid: Grid,
    gravity: GravityField,
    bases: Vec<Post>,
    cannons: Vec<Post>,
    fuel_stations: Vec<Site>,
    treasures: Vec<Site>,
    targets: Vec<Site>,
    wormholes: Vec<(IVec2, Wormhole)>,
    checkpoints: Vec<IVec2>,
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
        let (mut bases, mut cannons, mut fuel_stations) = (Vec::new(), Vec::new(), Vec::new());
        let (mut treasures, mut targets) = (Vec::new(), Vec::new());
        let (mut wormholes, mut course) = (Vec::new(), Vec::new());
        grid.cells().for_each(|(cell, block)| match block {
            Block::Base { facing, team } => bases.push(Post { cell, facing, team }),
            Block::Cannon { facing, team } => cannons.push(Post { cell, facing, team }),
            Block::Fuel { team } => fuel_stations.push(Site { cell, team }),
            Block::Treasure { team, .. } => treasures.push(Site { cell, team }),
            Block::Target { team } => targets.push(Site { cell, team }),
            Block::Wormhole(kind) => wormholes.push((cell, kind)),
            Block::Checkpoint(place) => course.push((place, cell)),
            _ => {}
        });
        course.sort_by_key(|&(place, _)| place);
        let checkpoints = course.into_iter().map(|(_, cell)| cell).collect();
        Self {
            name,
            author,
            mode,
            grid,
            gravity,
            bases,
            cannons,
            fuel_stations,
            treasures,
            targets,
            wormholes,
            checkpoints,
        }
    }

    /// The same map under another gravity.
    pub fn with_gravity(&self, gravity: GravityField) -> Self {
        let (name, author) = (self.name.clone(), self.author.clone());
        Self::new(name, author, self.mode, self.grid.clone(), gravity)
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
    pub fn grid(&self) -> &Grid {
        &self.grid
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
        self.grid
            .index_of(cell)
            .map_or(Vec2::ZERO, |index| self.gravity.at(index))
    }

    pub fn bases(&self) -> &[Post] {
        &self.bases
    }

    pub fn cannons(&self) -> &[Post] {
        &self.cannons
    }

    pub fn fuel_stations(&self) -> &[Site] {
        &self.fuel_stations
    }

    /// With and without a ball.
    pub fn treasures(&self) -> &[Site] {
        &self.treasures
    }

    pub fn targets(&self) -> &[Site] {
        &self.targets
    }

    pub fn wormholes(&self) -> &[(IVec2, Wormhole)] {
        &self.wormholes
    }

    /// The course from `A` on; empty outside a race.
    pub fn checkpoints(&self) -> &[IVec2] {
        &self.checkpoints
    }
}
