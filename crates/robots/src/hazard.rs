//! Which steps a route may take, and what each block costs it.

use glam::IVec2;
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

/// How many times dearer than open space a block is.
pub(crate) fn hazard(terrain: &Terrain, cell: IVec2, thrust: f32) -> u32 {
    let chart = terrain.chart;
    let squeezed = |axis: IVec2| {
        terrain.obstacle(cell + axis).is_some() && terrain.obstacle(cell - axis).is_some()
    };
    let walls = match chart.clearance(cell) {
        0 if terrain.weak_spot(cell).is_some() => 60,
        0 if terrain.obstacle(cell).is_some() => BARRED,
        0 | 1 if squeezed(IVec2::X) || squeezed(IVec2::Y) => 14,
        0 | 1 => 4,
        2 => 2,
        _ => 1,
    };
    let block = match chart.grid()[cell] {
        Block::Wormhole(kind) if kind.is_entrance() => 80,
        Block::Friction => {
            (20.0 * (chart.rules.block_friction - chart.rules.friction)).min(20.0) as u32
        }
        _ => 0,
    };
    let pull = chart.gravity(centre_of(cell)).length_squared() / (thrust * thrust);
    walls + block + (12.0 * pull).min(60.0) as u32
}
