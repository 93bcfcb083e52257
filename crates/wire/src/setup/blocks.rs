//! A block map: one code for each block, in column order. Under order 1, `0x80 | code, count` is a run.

use bytes::BufMut;
use glam::IVec2;
use xpilot_formats::map::{Block, Corner, Facing, Gravity, Grid, Mode, Team, Wormhole};

use super::{BAD_SIZE, Hidden};
use crate::codec::{Malformed, Result};
use crate::{Dialect, Extensions, Version};

pub(super) const RUN_LENGTH_ORDER: i16 = 1;
const RAW_ORDER: i16 = 3;
const RUN: u8 = 0x80;

/// The orders in which codes count through these.
const CORNERS: [Corner; 4] = [
    Corner::UpperRight,
    Corner::LowerRight,
    Corner::UpperLeft,
    Corner::LowerLeft,
];
const FACINGS: [Facing; 4] = [Facing::Up, Facing::Right, Facing::Down, Facing::Left];
const CURRENTS: [Facing; 4] = [Facing::Up, Facing::Down, Facing::Right, Facing::Left];
const POINT_GRAVITIES: [Gravity; 4] = [
    Gravity::Anticlockwise,
    Gravity::Clockwise,
    Gravity::Repel,
    Gravity::Attract,
];
const WORMHOLES: [Wormhole; 3] = [Wormhole::BothWays, Wormhole::Entrance, Wormhole::Exit];

pub(super) fn write(grid: &Grid, hidden: Hidden, dialect: Dialect) -> Vec<u8> {
    let codes = grid
        .cells()
        .map(|(_, block)| code_of(block, hidden, dialect));
    pack(&codes.collect::<Vec<_>>())
}

pub(super) fn read(
    body: &[u8],
    order: i16,
    size: IVec2,
    wraps: bool,
    mode: Mode,
    dialect: Dialect,
) -> Result<Grid> {
    let codes = unpack(body, order, size.element_product() as usize)?;
    let mut grid = Grid::new(size, wraps).ok_or(BAD_SIZE)?;
    for (index, code) in (0..).zip(codes) {
        grid[IVec2::new(index / size.y, index % size.y)] = block_of(code, mode, dialect);
    }
    Ok(grid)
}

/// The number by which the original programs know a block.
pub fn block_code(block: Block) -> u8 {
    let original = Dialect::new(Version::NEWEST, None);
    code_of(block, Hidden::default(), original)
}

fn code_of(block: Block, hidden: Hidden, dialect: Dialect) -> u8 {
    let number = |team: Option<Team>| team.map_or(0, Team::number);
    match block {
        Block::Gravity(_) if hidden.gravity => 0,
        Block::Wormhole(_) if hidden.wormholes => 0,
        Block::ItemConcentrator if hidden.item_concentrators => 0,
        Block::AsteroidConcentrator if hidden.asteroid_concentrators => 0,
        Block::Friction if hidden.friction => 0,
        Block::Empty => 0,
        Block::Wall => 1,
        Block::Fuel { .. } => 3,
        Block::HalfWall(corner) => 4 + place(CORNERS, corner),
        Block::Gravity(Gravity::Current(facing)) => 121 + place(CURRENTS, facing),
        Block::Gravity(point) => 8 + place(POINT_GRAVITIES, point),
        Block::Wormhole(kind) => 12 + place(WORMHOLES, kind),
        Block::Cannon { facing, .. } => 15 + place(FACINGS, facing),
        Block::Treasure { team, .. } => 20 + number(team),
        Block::Base { facing, team } => 30 + 10 * place(FACINGS, facing) + number(team),
        Block::Target { team } => 70 + number(team),
        Block::Checkpoint(place) => 80 + place.min(25),
        Block::ItemConcentrator => 110,
        Block::Friction if dialect.uses(Extensions::PREDICTION) => 126,
        Block::Decor | Block::Friction => 111,
        Block::HalfDecor(corner) => 112 + place(CORNERS, corner),
        Block::AsteroidConcentrator => 125,
    }
}

fn place<T: PartialEq, const N: usize>(order: [T; N], wanted: T) -> u8 {
    order.iter().take_while(|&other| *other != wanted).count() as u8
}

/// A code that we do not know is empty space, as it is to the originals.
fn block_of(code: u8, mode: Mode, dialect: Dialect) -> Block {
    let from = |first: u8| usize::from(code - first);
    let team = Team::new(code % 10);
    match code {
        1 => Block::Wall,
        3 => Block::Fuel { team: None },
        4..=7 => Block::HalfWall(CORNERS[from(4)]),
        8..=11 => Block::Gravity(POINT_GRAVITIES[from(8)]),
        12..=14 => Block::Wormhole(WORMHOLES[from(12)]),
        15..=18 => Block::Cannon {
            facing: FACINGS[from(15)],
            team: None,
        },
        20..=29 => Block::Treasure {
            team,
            has_ball: true,
        },
        30..=69 => Block::Base {
            facing: FACINGS[from(30) / 10],
            team: team.filter(|_| mode == Mode::Teams),
        },
        70..=79 => Block::Target { team },
        80..=105 => Block::Checkpoint(code - 80),
        110 => Block::ItemConcentrator,
        111 => Block::Decor,
        112..=115 => Block::HalfDecor(CORNERS[from(112)]),
        121..=124 => Block::Gravity(Gravity::Current(CURRENTS[from(121)])),
        125 => Block::AsteroidConcentrator,
        126 if dialect.uses(Extensions::PREDICTION) => Block::Friction,
        _ => Block::Empty,
    }
}

fn pack(codes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    for run in codes.chunk_by(u8::eq).flat_map(|run| run.chunks(255)) {
        match run.len() {
            1 => packed.push(run[0]),
            count => packed.extend([RUN | run[0], count as u8]),
        }
    }
    packed
}

fn unpack(mut packed: &[u8], order: i16, blocks: usize) -> Result<Vec<u8>> {
    let mut codes = Vec::with_capacity(blocks);
    while codes.len() <= blocks {
        packed = match (order, packed) {
            (_, []) => break,
            (RUN_LENGTH_ORDER, [code @ RUN..=u8::MAX, count, rest @ ..]) => {
                codes.put_bytes(code & !RUN, (*count).into());
                rest
            }
            (RUN_LENGTH_ORDER | RAW_ORDER, [code, rest @ ..]) => {
                codes.push(*code);
                rest
            }
            _ => return Err(Malformed::Invalid("map order")),
        };
    }
    if codes.len() != blocks {
        return Err(Malformed::Invalid("map data"));
    }
    Ok(codes)
}
