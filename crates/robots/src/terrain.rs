//! The map as it stands for one ship in one tick.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{BLOCK, Block, Team, centre_of};
use xpilot_pilot::View;

use crate::Chart;
use crate::chart::{STEPS, cell_at};

pub(crate) const BLOCK_SIDE: f32 = BLOCK as f32;
pub(crate) const HALF_BLOCK: f32 = BLOCK_SIDE / 2.0;

#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    pub(crate) chart: &'a Chart,
    pub(crate) view: &'a View,
    pub(crate) team: Option<Team>,
}

impl Terrain<'_> {
    pub(crate) fn is_ours(&self, team: Option<Team>) -> bool {
        team.is_some() && team == self.team
    }

    /// The block in a cell, if it would stop this ship now.
    #[inline]
    pub(crate) fn obstacle(&self, cell: IVec2) -> Option<Block> {
        match self.chart.grid().get(cell).unwrap_or(Block::Wall) {
            block @ (Block::Target { .. } | Block::Cannon { .. }) => {
                (!self.lets_pass(block, cell)).then_some(block)
            }
            block => block.is_solid().then_some(block),
        }
    }

    /// Whether a target or a cannon is down, or friendly enough to fly through.
    fn lets_pass(&self, block: Block, cell: IVec2) -> bool {
        let (map, rules) = (&self.chart.map, &self.chart.rules);
        let is_here = |place: IVec2| place == cell.rem_euclid(map.grid().size());
        match block {
            Block::Target { team } => {
                (self.is_ours(team) && !rules.target_team_collision)
                    || self.view.targets.iter().any(|target| {
                        !target.standing
                            && map
                                .targets()
                                .get(usize::from(target.index))
                                .is_some_and(|site| is_here(site.cell))
                    })
            }
            Block::Cannon { team, .. } => {
                (self.is_ours(team) && rules.team_immunity)
                    || self.view.cannons.iter().any(|cannon| {
                        !cannon.standing
                            && map
                                .cannons()
                                .get(usize::from(cannon.index))
                                .is_some_and(|post| is_here(post.cell))
                    })
            }
            _ => false,
        }
    }

    /// Where to shoot to remove what stands in a cell, if this ship can.
    pub(crate) fn weak_spot(&self, cell: IVec2) -> Option<Vec2> {
        let spot = match self.obstacle(cell)? {
            Block::Target { team } if !self.is_ours(team) => centre_of(cell),
            Block::Cannon { facing, .. } => centre_of(cell) - 12.0 * facing.unit().as_vec2(),
            _ => return None,
        };
        (self.chart.rules.max_player_shots > 0).then_some(spot)
    }

    /// Pixels to the nearest wall or edge: exact up to a block, and never too high beyond that.
    #[inline]
    pub(crate) fn room(&self, position: Vec2) -> f32 {
        let cell = cell_at(position);
        let within = position - centre_of(cell);
        let to_border = HALF_BLOCK - within.abs().max_element();
        let clearance = self.chart.clearance(cell);
        let room = to_border + f32::from(clearance.max(2) - 1) * BLOCK_SIDE;
        if clearance < 2 {
            room.min(self.room_among_neighbours(cell, within, clearance))
        } else {
            room
        }
    }

    /// Out of line, so that the common case is small.
    #[inline(never)]
    fn room_among_neighbours(&self, cell: IVec2, within: Vec2, clearance: u8) -> f32 {
        let mut least = f32::MAX;
        let mut try_block = |step: IVec2| {
            let point = within - (step * BLOCK).as_vec2();
            let to_square = (point.abs() - HALF_BLOCK).max(Vec2::ZERO).length_squared();
            if to_square < least
                && let Some(block) = self.obstacle(cell + step)
            {
                least = least.min(to_square.max(squared_distance_to_slope(block, point)));
            }
        };
        if clearance == 0 {
            try_block(IVec2::ZERO);
        }
        let mut walls = self.chart.walls_around(cell);
        while let Some(&step) = STEPS.get(walls.trailing_zeros() as usize) {
            try_block(step);
            walls &= walls - 1;
        }
        least.sqrt()
    }

    /// Whether something of this `radius` can go straight from `from` along `way`.
    pub(crate) fn is_clear(&self, from: Vec2, way: Vec2, radius: f32) -> bool {
        const LEAST_STRIDE: f32 = 10.0;
        let (direction, length) = way.normalize_and_length();
        let mut gone = 0.0;
        while gone < length {
            let spare = self.room(from + direction * gone) - radius;
            if spare < 0.0 {
                return false;
            }
            gone += spare.max(LEAST_STRIDE);
        }
        true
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
        (1..(length / STRIDE) as i32).all(|stride| {
            let point = from + direction * STRIDE * stride as f32;
            let swallows = |side: f32| matches!(chart.block_at(point + direction.perp() * side), Block::Wormhole(kind) if kind.is_entrance());
            chart.gravity(point).length_squared() <= bearable * bearable && !swallows(-14.0) && !swallows(14.0)
        })
    }
}

/// From a point, given from the block's centre. Cannons and treasures are kept as wide of as walls.
#[inline]
fn squared_distance_to_slope(block: Block, point: Vec2) -> f32 {
    match block {
        Block::HalfWall(corner) => {
            let outward = -point.dot(corner.diagonal().as_vec2());
            0.5 * outward * outward.abs()
        }
        _ => 0.0,
    }
}
