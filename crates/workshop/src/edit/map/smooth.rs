//! Taking the corners off walls.

use glam::IVec2;
use xpilot_formats::document::SymbolGrid;
use xpilot_formats::map::{Block, Corner};

use super::{Area, is_blank};

/// Fills each inner corner with half a wall, and then cuts each outer corner that is left to one.
/// A staircase thus becomes one slope. Ground that something stands on, or beside, is spared.
pub fn smooth(grid: &mut SymbolGrid, area: Area) {
    let is_wall = |symbol| symbol == Block::Wall.symbol();
    let is_ground = |symbol| {
        matches!(
            Block::from_symbol(symbol),
            Some(Block::Wall | Block::Fuel { .. })
        )
    };
    halve(grid, area, is_blank, |symbol, _| is_ground(symbol));
    halve(
        grid,
        area,
        is_wall,
        |symbol, side| match Block::from_symbol(symbol) {
            Some(Block::HalfWall(corner)) => corner.diagonal().dot(side) < 0,
            _ => is_ground(symbol),
        },
    );
}

/// Makes half a wall of each `wanted` cell that has backing on two sides and nothing on the others.
fn halve(
    grid: &mut SymbolGrid,
    area: Area,
    wanted: impl Fn(char) -> bool,
    backs: impl Fn(char, IVec2) -> bool,
) {
    let before = grid.clone();
    for cell in area
        .cells()
        .filter(|&cell| before.get(cell).is_some_and(&wanted))
    {
        let fits = |corner: &Corner| {
            let sides = [corner.diagonal().with_x(0), corner.diagonal().with_y(0)];
            sides.into_iter().all(|side| {
                before
                    .get(cell + side)
                    .is_some_and(|symbol| backs(symbol, side))
                    && before.get(cell - side).is_some_and(is_blank)
            })
        };
        if let Some(corner) = Corner::ALL.into_iter().find(fits) {
            grid.set(cell, Block::HalfWall(corner).symbol());
        }
    }
}
