//! The walls of a block map, where each cell is one block.

use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{BLOCK, Block, Corner, Grid, Team, centre_of};
use xpilot_motion::{Friction, Surface, Surroundings};

use super::cells::{BLOCK_SIDE, Cell, Cells, HALF_BLOCK, HOPS, Hops};
use super::chart::Chart;
use super::costs::{BARRED, BESIDE_A_WALL, SHOOTING_THROUGH, SQUEEZED};
use super::obstacles::Obstacles;
use super::route::Waypoint;
use super::search::Stop;
use super::walls::Walls;

impl Cell {
    /// A cannon or a target, which may be down. The four kinds of half wall follow it.
    const FIXTURE: Self = Self(Self::FIRST_SHAPE);

    /// Treasures are kept as wide of as walls.
    fn of_solid(block: Block) -> Option<Self> {
        match block {
            Block::Cannon { .. } | Block::Target { .. } => Some(Self::FIXTURE),
            Block::HalfWall(corner) => Some(Self(Self::FIRST_SHAPE * (2 + corner as u8))),
            _ => block.is_solid().then_some(Self::WALL),
        }
    }

    /// Towards the corner that a half wall fills.
    #[inline]
    fn slope(self) -> Option<IVec2> {
        let corner = (self.0 / Self::FIRST_SHAPE).checked_sub(2)?;
        Some(Corner::ALL.get(usize::from(corner))?.diagonal())
    }

    /// Whether any ship could ever be in it.
    fn may_open(self) -> bool {
        self.clearance() > 0 || self == Self::FIXTURE
    }
}

pub(super) fn cells_of(grid: &Grid) -> Cells {
    let mut cells = Cells::new(grid.extent(), false);
    cells.measure(|cell| Cell::of_solid(grid[cell]));
    cells.all().for_each(|cell| match cells.near(cell) {
        here if here.clearance() > 1 => cells.set_hops(cell, Hops::ALL),
        here if here.may_open() => {
            cells.set_hops(cell, Hops::those(|hop| can_hop(&cells, cell, HOPS[hop])));
        }
        _ => {}
    });
    cells
}

/// A diagonal hop passes between two blocks, which must be open or slope away from it.
fn can_hop(cells: &Cells, from: IVec2, hop: IVec2) -> bool {
    let leaves_room = |side: IVec2| {
        let beside = cells.near(from + side);
        beside.clearance() > 0 || beside.slope() == Some(2 * side - hop)
    };
    cells.near(from + hop).may_open()
        && (hop.element_product() == 0
            || leaves_room(hop * IVec2::X) && leaves_room(hop * IVec2::Y))
}

fn block_at(chart: &Chart, position: Vec2) -> Block {
    let cell = chart.cells.at(position);
    (chart.map.blocks().and_then(|grid| grid.get(cell))).unwrap_or(Block::Wall)
}

#[derive(Debug)]
pub(super) struct BlockWalls {
    has_friction_areas: bool,
    /// The targets and cannons, each with the index of its cell, and sorted by that.
    fixtures: Vec<(u32, Surface)>,
}

impl BlockWalls {
    pub(super) fn new(map: &Map, cells: &Cells, has_friction_areas: bool) -> Self {
        let targets = (map.targets().iter().map(|it| it.cell())).zip((0..).map(Surface::Target));
        let cannons = (map.cannons().iter().map(|it| it.cell())).zip((0..).map(Surface::Cannon));
        let indexed = |(cell, fixture)| (cells.index(cell) as u32, fixture);
        let mut fixtures: Vec<_> = targets.chain(cannons).map(indexed).collect();
        fixtures.sort_unstable_by_key(|&(index, _)| index);
        Self {
            has_friction_areas,
            fixtures,
        }
    }

    /// For a cell that has one.
    fn fixture_in(&self, chart: &Chart, cell: IVec2) -> Surface {
        let index = chart.cells.index(chart.cells.wrapped(cell)) as u32;
        self.fixtures[self.fixtures.partition_point(|it| it.0 < index)].1
    }

    /// Whether the block in a cell on the map, or next to one, would stop this ship now.
    #[inline(always)]
    fn blocks(&self, obstacles: &Obstacles, cell: IVec2) -> bool {
        match obstacles.chart.cells.near(cell) {
            Cell::FIXTURE => self.fixture_blocks(obstacles, cell),
            other => other.clearance() == 0,
        }
    }

    #[cold]
    fn fixture_blocks(&self, obstacles: &Obstacles, cell: IVec2) -> bool {
        obstacles.is_solid(self.fixture_in(obstacles.chart, cell))
    }
}

impl Walls for BlockWalls {
    fn room(&self, obstacles: &Obstacles, cell: IVec2, within: Vec2) -> f32 {
        let around = obstacles.chart.cells.around(cell);
        let most = HALF_BLOCK - within.abs().max_element() + BLOCK_SIDE;
        let gaps = |at: f32| [HALF_BLOCK + at, 0.0, HALF_BLOCK - at].map(|gap| gap * gap);
        let (across, up) = (gaps(within.x), gaps(within.y));
        let (mut least, mut kinds) = (most * most, 0);
        // With no branch to guess wrong: any cell but a whole wall counts as too far away to matter.
        for (column, across) in around.iter().zip(across) {
            for (&Cell(kind), up) in column.iter().zip(up) {
                let squared = across + up + f32::from(kind) * 1e4;
                least = if squared < least { squared } else { least };
                kinds |= kind;
            }
        }
        for index in 0..if kinds < Cell::FIRST_SHAPE { 0 } else { 9 } {
            let (x, y) = (index / 3, index % 3);
            let hop = IVec2::new(x as i32, y as i32) - 1;
            if let Some(slope) = around[x][y].slope() {
                let outward = ((hop * BLOCK).as_vec2() - within).dot(slope.as_vec2());
                least = least.min((across[x] + up[y]).max(0.5 * outward * outward.abs()));
            } else if around[x][y] == Cell::FIXTURE && self.fixture_blocks(obstacles, cell + hop) {
                least = least.min(across[x] + up[y]);
            }
        }
        least.sqrt()
    }

    /// A point in a block has no room, which is all there is to tell.
    fn is_crossed(&self, _: &Obstacles, _: Vec2, _: Vec2) -> bool {
        false
    }

    fn is_buried(&self, _: &Obstacles, _: Vec2) -> bool {
        false
    }

    /// The thing is a block itself, so the line ends short of it.
    fn is_in_sight(&self, obstacles: &Obstacles, from: Vec2, way: Vec2) -> bool {
        let (direction, length) = way.normalize_and_length();
        obstacles.is_clear(from, direction * (length - BLOCK_SIDE).max(0.0), 2.0)
    }

    fn swallows(&self, obstacles: &Obstacles, place: Vec2, reach: Vec2) -> bool {
        let is_entrance = |point| matches!(block_at(obstacles.chart, point), Block::Wormhole(kind) if kind.is_entrance());
        is_entrance(place - reach) || reach != Vec2::ZERO && is_entrance(place + reach)
    }

    fn blocker(&self, obstacles: &Obstacles, place: Vec2) -> Option<Vec2> {
        let cells = &obstacles.chart.cells;
        let cell = Some(cells.at(place)).filter(|&cell| cells.get(cell) == Cell::FIXTURE)?;
        obstacles.weak_spot(self.fixture_in(obstacles.chart, cell))
    }

    /// Routes run between open cells, but a ship may be in a half block.
    fn first_cell(&self, obstacles: &Obstacles, position: Vec2) -> Option<IVec2> {
        let (chart, around) = (obstacles.chart, [IVec2::ZERO].iter().chain(&HOPS));
        let open = (around.filter_map(|hop| chart.cells.on_map(chart.cells.at(position) + hop)))
            .filter(|&cell| !self.blocks(obstacles, cell));
        open.min_by_key(|&cell| chart.distance(position, centre_of(cell)) as u32)
    }

    fn point_of(&self, _: &Chart, cell: IVec2) -> Vec2 {
        centre_of(cell)
    }

    fn cost(&self, obstacles: &Obstacles, cell: IVec2, _: usize) -> u32 {
        let squeezed =
            |axis| self.blocks(obstacles, cell + axis) && self.blocks(obstacles, cell - axis);
        match self.blocks(obstacles, cell) {
            true if self.blocker(obstacles, centre_of(cell)).is_some() => SHOOTING_THROUGH,
            true => BARRED,
            false if squeezed(IVec2::X) || squeezed(IVec2::Y) => SQUEEZED,
            false => BESIDE_A_WALL,
        }
    }

    /// Beside a wall, the middle of the way is often on the border between two cells.
    fn add_waypoints(&self, obstacles: &Obstacles, stop: Stop, waypoints: &mut Vec<Waypoint>) {
        let centre = Waypoint::at(centre_of(stop.cell), obstacles);
        if obstacles.chart.cells.near(stop.cell).clearance() != 1 {
            return waypoints.push(centre);
        }
        let open = (HOPS.iter()).filter(|&hop| !self.blocks(obstacles, stop.cell + hop));
        let shifted = open.map(|hop| centre.place + hop.as_vec2() * (HALF_BLOCK - 0.5));
        waypoints.push(shifted.fold(centre, |best, place| {
            let other = Waypoint::at(place, obstacles);
            let is_roomier = other.room > best.room + 1.0;
            if is_roomier { other } else { best }
        }));
    }

    fn surroundings(&self, chart: &Chart, position: Vec2) -> Surroundings {
        let is_rough = self.has_friction_areas && block_at(chart, position) == Block::Friction;
        Surroundings {
            gravity: chart.map.gravity_at(chart.cells.at(position)),
            friction: if is_rough {
                Friction::Block
            } else {
                Friction::Usual
            },
        }
    }

    fn base_team_at(&self, chart: &Chart, position: Vec2) -> Option<Team> {
        match block_at(chart, position) {
            Block::Base { team, .. } => team,
            _ => None,
        }
    }

    fn treasure_at(&self, chart: &Chart, position: Vec2) -> Option<bool> {
        match block_at(chart, position) {
            Block::Treasure { has_ball, .. } => Some(has_ball),
            _ => None,
        }
    }
}
