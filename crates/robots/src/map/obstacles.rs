//! The map as it stands for one ship in one tick.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{BLOCK, Block, Team, centre_of};
use xpilot_pilot::View;

use super::cells::{BLOCK_SIDE, Cell, HALF_BLOCK, cell_at};
use super::chart::Chart;

/// Pixels beyond which no line is followed. No way across a map is as long.
const LONGEST_LINE: f32 = 50_000.0;

#[derive(Clone, Copy)]
pub(crate) struct Obstacles<'a> {
    pub(crate) chart: &'a Chart,
    pub(crate) view: &'a View,
    pub(crate) team: Option<Team>,
}

impl Obstacles<'_> {
    pub(crate) fn is_ours(&self, team: Option<Team>) -> bool {
        team.is_some() && team == self.team
    }

    /// Whether the block in a cell on the map, or next to one, would stop this ship now.
    #[inline(always)]
    pub(super) fn blocks(&self, cell: IVec2) -> bool {
        match self.chart.cells.near(cell) {
            Cell::FIXTURE => !self.lets_pass(cell),
            other => other.clearance() == 0,
        }
    }

    /// Whether the target or the cannon in a cell is down, or friendly enough to fly through.
    #[cold]
    fn lets_pass(&self, cell: IVec2) -> bool {
        let (map, rules, view) = (&self.chart.map, &self.chart.rules, self.view);
        let here = self.chart.cells.on_map(cell);
        match map.grid()[cell] {
            Block::Target { team } => {
                let cell_of = |index: u16| Some(map.targets().get(usize::from(index))?.cell());
                (self.is_ours(team) && !rules.target_team_collision)
                    || (view.targets.iter()).any(|it| !it.standing && cell_of(it.index) == here)
            }
            Block::Cannon { team, .. } => {
                let cell_of = |index: u16| Some(map.cannons().get(usize::from(index))?.cell());
                (self.is_ours(team) && rules.team_immunity)
                    || (view.cannons.iter()).any(|it| !it.standing && cell_of(it.index) == here)
            }
            _ => false,
        }
    }

    /// Where to shoot to remove what stands at a place, if this ship can.
    #[inline]
    pub(crate) fn weak_spot(&self, place: Vec2) -> Option<Vec2> {
        let cell = cell_at(place);
        if self.chart.cells.get(cell) != Cell::FIXTURE || self.lets_pass(cell) {
            return None;
        }
        let spot = match self.chart.block_at(place) {
            Block::Target { team } if !self.is_ours(team) => centre_of(cell),
            Block::Cannon { facing, .. } => centre_of(cell) - 12.0 * facing.unit().as_vec2(),
            _ => return None,
        };
        (self.chart.rules.max_player_shots > 0).then_some(spot)
    }

    /// Pixels to the nearest wall or edge: exact up to a block, and never too high beyond that.
    #[inline(always)]
    pub(crate) fn room(&self, position: Vec2) -> f32 {
        let cell = cell_at(position);
        let within = position - centre_of(cell);
        let Some(cell) = self.chart.cells.on_map(cell) else {
            return 0.0;
        };
        let to_border = HALF_BLOCK - within.abs().max_element();
        match self.chart.cells.near(cell).clearance() {
            0 | 1 => self.room_among_neighbours(cell, within, to_border + BLOCK_SIDE),
            clearance => to_border + f32::from(clearance - 1) * BLOCK_SIDE,
        }
    }

    /// Out of line, so that the common case is small.
    #[inline(never)]
    fn room_among_neighbours(&self, cell: IVec2, within: Vec2, most: f32) -> f32 {
        let around = self.chart.cells.around(cell);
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
        for index in 0..if kinds < Cell::FIXTURE.0 { 0 } else { 9 } {
            let (x, y) = (index / 3, index % 3);
            let hop = IVec2::new(x as i32, y as i32) - 1;
            if let Some(slope) = around[x][y].slope() {
                let outward = ((hop * BLOCK).as_vec2() - within).dot(slope.as_vec2());
                least = least.min((across[x] + up[y]).max(0.5 * outward * outward.abs()));
            } else if around[x][y] == Cell::FIXTURE && !self.lets_pass(cell + hop) {
                least = least.min(across[x] + up[y]);
            }
        }
        least.sqrt()
    }

    /// Whether something of this `radius` can go straight from `from` along `way`. Between the
    /// points that are tried, a corner may reach a little into that radius.
    pub(crate) fn is_clear(&self, from: Vec2, way: Vec2, radius: f32) -> bool {
        const LEAST_STRIDE: f32 = 10.0;
        let (direction, length) = way.normalize_and_length();
        let (length, mut gone) = (length.min(LONGEST_LINE), 0.0_f32);
        while gone < length + 0.5 * radius {
            let room = self.room(from + direction * gone.min(length));
            if room < radius {
                return false;
            }
            gone += room.max(LEAST_STRIDE);
        }
        true
    }

    /// True only if a line keeps about a block from all walls. It is quick, and may err towards false.
    pub(crate) fn is_wide_open(&self, from: Vec2, way: Vec2) -> bool {
        let (direction, length) = way.normalize_and_length();
        let mut left = length.min(LONGEST_LINE);
        loop {
            let cell = self.chart.cells.get(cell_at(from + direction * left));
            if cell.clearance() < 2 || left <= 0.0 {
                return cell.clearance() >= 2;
            }
            left = (left - f32::from(cell.clearance() - 2) * BLOCK_SIDE - 25.0).max(0.0);
        }
    }

    /// Whether nothing stands between `from` and the block at the end of `way`.
    pub(crate) fn is_in_sight(&self, from: Vec2, way: Vec2) -> bool {
        let (direction, length) = way.normalize_and_length();
        self.is_clear(from, direction * (length - BLOCK_SIDE).max(0.0), 2.0)
    }

    /// Whether a straight line keeps out of wormholes, short of its end, and out of gravity that
    /// is too much for an engine of this `thrust`.
    pub(crate) fn is_calm(&self, from: Vec2, way: Vec2, thrust: f32) -> bool {
        const STRIDE: f32 = 25.0;
        let chart = self.chart;
        if !chart.has_traps {
            return true;
        }
        let bearable = (0.4 * thrust).max(1.1 * chart.gravity(from).length());
        let (direction, length) = way.normalize_and_length();
        (1..(length.min(LONGEST_LINE) / STRIDE) as i32).all(|stride| {
            let point = from + direction * STRIDE * stride as f32;
            let swallows = |side: f32| matches!(chart.block_at(point + direction.perp() * side), Block::Wormhole(kind) if kind.is_entrance());
            chart.gravity(point).length_squared() <= bearable * bearable && !swallows(-14.0) && !swallows(14.0)
        })
    }
}
