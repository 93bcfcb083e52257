//! The block that tells a client the map.
//!
//! ```text
//! i32 map bytes, i32 mode, i16 lives, i16 width, i16 height, i16 fps, i16 order, s name, s author,
//! then one code per block in column order; under order 1, `0x80 | code, count` is a run
//! ```

use std::sync::Arc;

use bytes::{Buf, BufMut};
use glam::IVec2;
use xpilot_formats::map::{
    Block, Corner, Facing, Gravity, GravityField, Grid, MAX_SIDE, Mode, Team, Wormhole,
};
use xpilot_formats::options::Rules;
use xpilot_formats::{Map, printable};

use crate::codec::{Get, Malformed, Put, Result, SHORT};
use crate::{Dialect, Extensions};

const RUN_LENGTH_ORDER: i16 = 1;
const RAW_ORDER: i16 = 3;
const RUN: u8 = 0x80;

const LIMITED_LIVES: u32 = 1 << 3;
const RACE: u32 = 1 << 4;
const TEAMS: u32 = 1 << 8;
const WRAP: u32 = 1 << 9;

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

#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// As received it has no gravity field, and its fuel stations and cannons have no team.
    pub map: Arc<Map>,
    /// The ticks in a second, rounded. An original client gets a frame for each.
    pub fps: u16,
    /// Set where lives are limited.
    pub lives: Option<u16>,
    /// Mode bits that report rules, which our client does not act on.
    rule_bits: u32,
    hidden: Hidden,
}

/// The blocks that are sent as empty space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Hidden {
    gravity: bool,
    wormholes: bool,
    item_concentrators: bool,
    asteroid_concentrators: bool,
    friction: bool,
}

impl Setup {
    pub fn new(map: Arc<Map>, rules: &Rules) -> Self {
        let rule_bits = [
            (0, rules.allow_player_crashes),
            (1, rules.allow_player_bounces),
            (2, rules.allow_player_killing),
            (6, rules.allow_shields),
            (7, rules.limited_visibility),
            (10, rules.allow_nukes),
            (11, rules.allow_clusters),
            (12, rules.allow_modifiers),
            (13, rules.allow_laser_modifiers),
            (14, rules.allow_alliances && map.mode() != Mode::Teams),
        ];
        Self {
            map,
            fps: rules.ticks_per_second().round() as u16,
            lives: rules
                .limited_lives
                .then(|| rules.world_lives.clamp(0, i16::MAX.into()) as u16),
            rule_bits: rule_bits
                .iter()
                .map(|&(bit, on)| u32::from(on) << bit)
                .sum(),
            hidden: Hidden {
                gravity: !rules.gravity_visible,
                wormholes: !rules.wormhole_visible,
                item_concentrators: !rules.item_concentrator_visible,
                asteroid_concentrators: !rules.asteroid_concentrator_visible,
                friction: !rules.block_friction_visible,
            },
        }
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>, dialect: Dialect) {
        let grid = self.map.grid();
        let codes: Vec<u8> = grid
            .cells()
            .map(|(_, block)| self.code_of(block, dialect))
            .collect();
        let packed = pack(&codes);
        let mode = match self.map.mode() {
            Mode::FreeForAll => 0,
            Mode::Teams => TEAMS,
            Mode::Race => RACE,
        };
        let wrap = if grid.wraps() { WRAP } else { 0 };
        out.put_u32(packed.len() as u32);
        out.put_u32(self.rule_bits | mode | wrap | self.lives.map_or(0, |_| LIMITED_LIVES));
        out.put_amount(self.lives.unwrap_or(0));
        out.put_i16(grid.size().x as i16);
        out.put_i16(grid.size().y as i16);
        out.put_amount(self.fps);
        out.put_i16(RUN_LENGTH_ORDER);
        // The original clients print these to a terminal.
        for text in [self.map.name(), self.map.author()] {
            out.put_text(&printable(text), SHORT, dialect.charset());
        }
        out.put_slice(&packed);
    }

    pub(crate) fn read(input: &mut &[u8], dialect: Dialect) -> Result<Self> {
        let (length, bits) = (input.try_get_u32()? as usize, input.try_get_u32()?);
        let lives = input.get_amount()?;
        let size = IVec2::new(input.get_amount()?.into(), input.get_amount()?.into());
        let (fps, order) = (input.get_amount()?, input.try_get_i16()?);
        let name = input.get_text(SHORT, dialect.charset())?;
        let author = input.get_text(SHORT, dialect.charset())?;
        // Checked before the blocks are waited for, which bounds what a server can make us hold.
        let blocks = size.element_product() as usize;
        if size.max_element() > MAX_SIDE + 2 || length > blocks {
            return Err(Malformed::Invalid("map size"));
        }
        let codes = unpack(input.get_slice(length)?, order, blocks)?;

        let mode = match (bits & TEAMS, bits & RACE) {
            (0, 0) => Mode::FreeForAll,
            (0, _) => Mode::Race,
            _ => Mode::Teams,
        };
        let mut grid = Grid::new(size, bits & WRAP != 0).ok_or(Malformed::Invalid("map size"))?;
        for (index, code) in (0..).zip(codes) {
            grid[IVec2::new(index / size.y, index % size.y)] = block_of(code, mode, dialect);
        }
        let (name, author) = (printable(&name), printable(&author));
        Ok(Self {
            map: Arc::new(Map::new(name, author, mode, grid, GravityField::default())),
            fps: fps.max(1),
            lives: (bits & LIMITED_LIVES != 0).then_some(lives),
            rule_bits: bits & !(LIMITED_LIVES | RACE | TEAMS | WRAP),
            hidden: Hidden::default(),
        })
    }

    fn code_of(&self, block: Block, dialect: Dialect) -> u8 {
        let number = |team: Option<Team>| team.map_or(0, Team::number);
        match block {
            Block::Gravity(_) if self.hidden.gravity => 0,
            Block::Wormhole(_) if self.hidden.wormholes => 0,
            Block::ItemConcentrator if self.hidden.item_concentrators => 0,
            Block::AsteroidConcentrator if self.hidden.asteroid_concentrators => 0,
            Block::Friction if self.hidden.friction => 0,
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
