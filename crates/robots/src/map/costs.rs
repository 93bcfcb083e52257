//! What each block costs a route.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{Block, centre_of};

use super::obstacles::Obstacles;

/// The cost of a block that this ship can neither pass nor remove, though others can.
pub(super) const BARRED: u32 = 5000;

/// How many times dearer than open space each block is, to one ship.
pub(super) struct Costs<'a> {
    obstacles: &'a Obstacles<'a>,
    thrust: f32,
    /// What is added for all but walls, on a map where that is the same all over.
    pub(super) even: Option<u32>,
}

impl<'a> Costs<'a> {
    pub(super) fn new(obstacles: &'a Obstacles<'a>, thrust: f32) -> Self {
        let even = obstacles.chart.even.filter(|_| !obstacles.chart.has_traps);
        Self {
            obstacles,
            thrust,
            even: even.map(|even| pull(even.gravity, thrust)),
        }
    }

    #[inline(always)]
    pub(super) fn at(&self, cell: IVec2) -> u32 {
        let walls = match self.obstacles.chart.cells.near(cell).clearance() {
            3.. => 1,
            2 => 2,
            _ => self.by_a_wall(cell),
        };
        walls + self.even.unwrap_or_else(|| self.of_the_space(cell))
    }

    #[inline(never)]
    fn by_a_wall(&self, cell: IVec2) -> u32 {
        let obstacles = self.obstacles;
        let squeezed = |axis: IVec2| obstacles.blocks(cell + axis) && obstacles.blocks(cell - axis);
        match obstacles.blocks(cell) {
            true if obstacles.weak_spot(centre_of(cell)).is_some() => 60,
            true => BARRED,
            false if squeezed(IVec2::X) || squeezed(IVec2::Y) => 14,
            false => 4,
        }
    }

    #[inline(never)]
    fn of_the_space(&self, cell: IVec2) -> u32 {
        let chart = self.obstacles.chart;
        let kept = |friction| chart.flight.coasted(Vec2::X, friction).x;
        let block = match chart.map.grid()[cell] {
            Block::Wormhole(kind) if kind.is_entrance() => 80,
            Block::Friction => (20.0
                * (kept(xpilot_motion::Friction::Usual) - kept(xpilot_motion::Friction::Block)))
            .min(20.0) as u32,
            _ => 0,
        };
        block + pull(chart.gravity(centre_of(cell)), self.thrust)
    }
}

fn pull(gravity: Vec2, thrust: f32) -> u32 {
    (12.0 * gravity.length_squared() / (thrust * thrust)).min(60.0) as u32
}
