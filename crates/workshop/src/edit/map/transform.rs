//! Mirroring and rotating, with every symbol that has a direction turned to match.

use glam::IVec2;
use xpilot_formats::document::SymbolGrid;
use xpilot_formats::map::{Block, Corner, Facing, Gravity};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transform {
    /// Left and right change places.
    MirrorSideways,
    /// Top and bottom change places.
    MirrorUpsideDown,
    /// By a quarter.
    Clockwise,
    Half,
}

impl Transform {
    fn direction(self, IVec2 { x, y }: IVec2) -> IVec2 {
        match self {
            Self::MirrorSideways => IVec2::new(-x, y),
            Self::MirrorUpsideDown => IVec2::new(x, -y),
            Self::Clockwise => IVec2::new(y, -x),
            Self::Half => IVec2::new(-x, -y),
        }
    }

    /// Where a cell of a grid of this size goes.
    pub(super) fn cell(self, cell: IVec2, size: IVec2) -> IVec2 {
        self.direction(cell) - self.direction(size - 1).min(IVec2::ZERO)
    }

    pub fn symbol(self, symbol: char) -> char {
        let corner = |old: Corner| {
            let mut all = Corner::ALL.into_iter();
            all.find(|new| new.diagonal() == self.direction(old.diagonal()))
                .unwrap_or(old)
        };
        let facing = |old: Facing| {
            let mut all = Facing::ALL.into_iter();
            all.find(|new| new.unit() == self.direction(old.unit()))
                .unwrap_or(old)
        };
        let is_mirror = matches!(self, Self::MirrorSideways | Self::MirrorUpsideDown);
        let turned = match Block::from_symbol(symbol) {
            Some(Block::HalfWall(old)) => Block::HalfWall(corner(old)),
            Some(Block::HalfDecor(old)) => Block::HalfDecor(corner(old)),
            Some(Block::Cannon { facing: old, team }) => Block::Cannon {
                facing: facing(old),
                team,
            },
            Some(Block::Gravity(gravity)) => Block::Gravity(match gravity {
                Gravity::Current(old) => Gravity::Current(facing(old)),
                Gravity::Clockwise if is_mirror => Gravity::Anticlockwise,
                Gravity::Anticlockwise if is_mirror => Gravity::Clockwise,
                other => other,
            }),
            _ => return symbol,
        };
        turned.symbol()
    }

    pub fn grid(self, grid: &SymbolGrid) -> SymbolGrid {
        let mut turned = SymbolGrid::new(self.direction(grid.size()).abs(), ' ');
        for (y, row) in (0..).zip(grid.rows()) {
            for (x, &symbol) in (0..).zip(row) {
                turned.set(
                    self.cell(IVec2::new(x, y), grid.size()),
                    self.symbol(symbol),
                );
            }
        }
        turned
    }
}
