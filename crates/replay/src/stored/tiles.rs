//! A map's blocks, with their owners and directions worked out.

use glam::IVec2;
use serde::{Deserialize, Serialize};
use xpilot_formats::Map;
use xpilot_formats::map::{
    Block, Corner, Facing, Gravity, GravityField, Grid, Mode, Team, Wormhole,
};

use super::StoredTerrain;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Tiles {
    size: (u16, u16),
    wraps: bool,
    runs: Vec<Run>,
}

impl Tiles {
    pub(super) fn store(grid: &Grid) -> Result<Self, String> {
        Ok(Self {
            size: (grid.size().x as u16, grid.size().y as u16),
            wraps: grid.wraps(),
            runs: runs_of(grid)?,
        })
    }
}

impl StoredTerrain for Tiles {
    fn restore(&self, name: String, author: String, mode: Mode) -> Result<Map, String> {
        let size = IVec2::new(self.size.0.into(), self.size.1.into());
        let grid = grid_of(&self.runs, size, self.wraps)?;
        Ok(Map::new(name, author, mode, grid, GravityField::default()))
    }
}

/// Blocks that are alike and follow each other, up each column from the left.
#[derive(Debug, Serialize, Deserialize)]
struct Run {
    count: u32,
    /// An index into [`kinds`].
    kind: u8,
    team: Option<u8>,
}

/// Every block, as it is with `team`. The order is part of the format.
fn kinds(team: Option<Team>) -> impl Iterator<Item = Block> {
    use Corner::*;
    use Gravity::*;
    let facings = [Facing::Right, Facing::Up, Facing::Left, Facing::Down];
    let corners = [UpperLeft, UpperRight, LowerLeft, LowerRight];
    let plain = [
        Block::Empty,
        Block::Wall,
        Block::Fuel { team },
        Block::Target { team },
        Block::ItemConcentrator,
        Block::AsteroidConcentrator,
        Block::Decor,
        Block::Friction,
    ];
    (plain.into_iter())
        .chain(corners.map(Block::HalfWall))
        .chain(corners.map(Block::HalfDecor))
        .chain(facings.map(|facing| Block::Base { facing, team }))
        .chain(facings.map(|facing| Block::Cannon { facing, team }))
        .chain([true, false].map(|has_ball| Block::Treasure { team, has_ball }))
        .chain([Repel, Attract, Clockwise, Anticlockwise].map(Block::Gravity))
        .chain(facings.map(Current).map(Block::Gravity))
        .chain([Wormhole::BothWays, Wormhole::Entrance, Wormhole::Exit].map(Block::Wormhole))
        .chain((0..26).map(Block::Checkpoint))
}

fn runs_of(grid: &Grid) -> Result<Vec<Run>, String> {
    let blocks: Vec<_> = grid.cells().map(|(_, block)| block).collect();
    let run = |alike: &[Block]| {
        let team = match alike[0] {
            Block::Fuel { team }
            | Block::Target { team }
            | Block::Base { team, .. }
            | Block::Cannon { team, .. }
            | Block::Treasure { team, .. } => team,
            _ => None,
        };
        let kind = kinds(team).position(|kind| kind == alike[0]);
        Ok(Run {
            count: alike.len() as u32,
            kind: kind.ok_or_else(|| format!("the map has a {:?}", alike[0]))? as u8,
            team: team.map(Team::number),
        })
    };
    blocks.chunk_by(|a, b| a == b).map(run).collect()
}

fn grid_of(runs: &[Run], size: IVec2, wraps: bool) -> Result<Grid, String> {
    let mut grid = Grid::new(size, wraps).ok_or("no map has that size")?;
    if runs.iter().map(|run| i64::from(run.count)).sum::<i64>() != size.element_product().into() {
        return Err("the map's blocks do not match its size".into());
    }
    let mut cells = (0..size.x).flat_map(|x| (0..size.y).map(move |y| IVec2::new(x, y)));
    for run in runs {
        let block = kinds(super::team(run.team)?).nth(run.kind.into());
        let block = block.ok_or_else(|| format!("there is no block {}", run.kind))?;
        for cell in cells.by_ref().take(run.count as usize) {
            grid[cell] = block;
        }
    }
    Ok(grid)
}
