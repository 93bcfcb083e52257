//! A map that is being edited, read a block at a time.

use glam::IVec2;
use xpilot_formats::Map;
use xpilot_formats::map::{BASE_TURNER, Block, Facing, Mode};

/// A grid of characters, as a map file has them.
#[derive(Clone, Copy)]
pub struct Symbols<'a> {
    pub size: IVec2,
    /// Asked only about cells on the grid; y is up.
    pub at: &'a dyn Fn(IVec2) -> char,
    /// What the map came to when it was last loaded, which may be some edits ago. It gives what
    /// takes a whole map to know: who owns what, and which way gravity turns a base.
    pub resolved: Option<&'a Map>,
}

impl Symbols<'_> {
    fn symbol(&self, cell: IVec2) -> Option<char> {
        let inside = cell.min_element() >= 0 && cell.cmplt(self.size).all();
        inside.then(|| (self.at)(cell))
    }

    /// A character that the game does not draw.
    pub(super) fn unseen(&self, cell: IVec2) -> Option<char> {
        self.symbol(cell).filter(|&symbol| {
            symbol == BASE_TURNER || Block::from_symbol(symbol).is_none() && !symbol.is_control()
        })
    }

    pub(super) fn block(&self, cell: IVec2) -> Option<Block> {
        let drawn = Block::from_symbol(self.symbol(cell)?).unwrap_or_default();
        let owned = || {
            let teams = self.resolved.is_some_and(|map| map.mode() == Mode::Teams);
            let known = self.known(cell).filter(|_| teams);
            known.filter(|known| known.symbol() == drawn.symbol())
        };
        Some(match drawn {
            Block::Base { team, .. } => Block::Base {
                facing: self.facing(cell),
                team,
            },
            Block::Treasure { .. } | Block::Target { .. } | Block::Cannon { .. } => {
                owned().unwrap_or(drawn)
            }
            _ => drawn,
        })
    }

    fn known(&self, cell: IVec2) -> Option<Block> {
        let grid = self.resolved?.blocks()?;
        let has_border = grid.size() == self.size + 2;
        grid.get(cell + i32::from(has_border))
    }

    fn facing(&self, base: IVec2) -> Facing {
        let known = match self.known(base) {
            Some(Block::Base { facing, .. }) => facing,
            _ => Facing::Up,
        };
        let sides = [known, Facing::Up, Facing::Down, Facing::Right, Facing::Left];
        let is_turner = |side: &Facing| self.symbol(base + side.unit()) == Some(BASE_TURNER);
        sides.into_iter().find(is_turner).unwrap_or(known)
    }
}
