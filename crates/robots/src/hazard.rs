//! Which steps a route may take, and what each block costs it.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{Block, centre_of};

use crate::Chart;
use crate::terrain::Terrain;

/// The hazard of a block that this ship can neither pass nor remove, though others can.
pub(crate) const BARRED: u32 = 5000;

/// Whether any ship could ever be in a cell.
pub(crate) fn may_open(chart: &Chart, cell: IVec2) -> bool {
    chart.grid().get(cell).is_some_and(|block| {
        !block.is_solid() || matches!(block, Block::Target { .. } | Block::Cannon { .. })
    })
}

/// A diagonal step passes between two blocks, which must be open or slope away from it.
pub(crate) fn can_step(chart: &Chart, from: IVec2, step: IVec2) -> bool {
    let leaves_room = |side: IVec2| match chart.grid().get(from + side) {
        Some(Block::HalfWall(corner)) => corner.diagonal() == 2 * side - step,
        block => block.is_some_and(|block| !block.is_solid()),
    };
    may_open(chart, from + step)
        && (step.element_product() == 0
            || [step * IVec2::X, step * IVec2::Y]
                .into_iter()
                .all(leaves_room))
}

/// How many times dearer than open space each block is, to one ship.
pub(crate) struct Hazards<'a> {
    terrain: &'a Terrain<'a>,
    thrust: f32,
    /// What is added for all but walls, on a map where that is the same all over.
    even: Option<u32>,
}

impl<'a> Hazards<'a> {
    pub(crate) fn new(terrain: &'a Terrain<'a>, thrust: f32) -> Self {
        let chart = terrain.chart;
        let is_plain = !chart.has_traps && chart.even_friction.is_some();
        let even = chart.even_gravity.filter(|_| is_plain);
        Self {
            terrain,
            thrust,
            even: even.map(|gravity| pull(gravity, thrust)),
        }
    }

    #[inline]
    pub(crate) fn at(&self, cell: IVec2) -> u32 {
        let walls = match self.terrain.chart.clearance(cell) {
            3.. => 1,
            2 => 2,
            _ => self.by_a_wall(cell),
        };
        walls + self.even.unwrap_or_else(|| self.of_the_space(cell))
    }

    fn by_a_wall(&self, cell: IVec2) -> u32 {
        let terrain = self.terrain;
        let squeezed = |axis: IVec2| {
            terrain.obstacle(cell + axis).is_some() && terrain.obstacle(cell - axis).is_some()
        };
        match terrain.obstacle(cell) {
            Some(_) if terrain.weak_spot(cell).is_some() => 60,
            Some(_) => BARRED,
            None if squeezed(IVec2::X) || squeezed(IVec2::Y) => 14,
            None => 4,
        }
    }

    fn of_the_space(&self, cell: IVec2) -> u32 {
        let chart = self.terrain.chart;
        let block = match chart.grid()[cell] {
            Block::Wormhole(kind) if kind.is_entrance() => 80,
            Block::Friction => {
                (20.0 * (chart.rules.block_friction - chart.rules.friction)).min(20.0) as u32
            }
            _ => 0,
        };
        block + pull(chart.gravity(centre_of(cell)), self.thrust)
    }
}

fn pull(gravity: Vec2, thrust: f32) -> u32 {
    (12.0 * gravity.length_squared() / (thrust * thrust)).min(60.0) as u32
}
