//! A rectangle of map symbols.

use std::fmt;
use std::sync::Arc;

use glam::IVec2;

/// Symbols by cell: x to the right and y **up**. A clone shares each row until that changes, so
/// it costs little to keep many versions, or to compare two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SymbolGrid {
    width: i32,
    /// Bottom first.
    rows: Vec<Arc<Vec<char>>>,
}

impl SymbolGrid {
    /// A side below 1 counts as 1.
    pub fn new(size: IVec2, symbol: char) -> Self {
        Self::from_fn(size, |_| symbol)
    }

    pub fn from_fn(size: IVec2, symbol: impl Fn(IVec2) -> char) -> Self {
        let size = size.max(IVec2::ONE);
        let row = |y| Arc::new((0..size.x).map(|x| symbol(IVec2::new(x, y))).collect());
        Self {
            width: size.x,
            rows: (0..size.y).map(row).collect(),
        }
    }

    /// From lines, top first, that are cut to the size or padded with spaces.
    pub fn from_lines<'a>(size: IVec2, lines: impl Iterator<Item = &'a str>) -> Self {
        let size = size.max(IVec2::ONE);
        let row = |line: &str| {
            let symbols = line.chars().chain(std::iter::repeat(' '));
            Arc::new(symbols.take(size.x as usize).collect())
        };
        let lines = lines.chain(std::iter::repeat("")).take(size.y as usize);
        let mut rows: Vec<_> = lines.map(row).collect();
        rows.reverse();
        Self {
            width: size.x,
            rows,
        }
    }

    pub fn size(&self) -> IVec2 {
        IVec2::new(self.width, self.rows.len() as i32)
    }

    #[inline]
    pub fn get(&self, cell: IVec2) -> Option<char> {
        self.rows
            .get(cell.y as usize)?
            .get(cell.x as usize)
            .copied()
    }

    /// Beyond the edges it does nothing. A control character, which could end a row, is a space.
    pub fn set(&mut self, cell: IVec2, symbol: char) {
        let symbol = if symbol.is_control() { ' ' } else { symbol };
        if self.get(cell).is_some_and(|old| old != symbol) {
            Arc::make_mut(&mut self.rows[cell.y as usize])[cell.x as usize] = symbol;
        }
    }

    /// Bottom first.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &[char]> + ExactSizeIterator {
        self.rows.iter().map(|row| &row[..])
    }

    /// The y of each row that `other` lacks or has otherwise.
    pub fn rows_unlike<'a>(&'a self, other: &'a Self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.rows.len()).filter(|&y| self.rows.get(y) != other.rows.get(y))
    }
}

/// As in a file: a line for each row, top first.
impl fmt::Display for SymbolGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows()
            .rev()
            .try_for_each(|row| writeln!(f, "{}", String::from_iter(row)))
    }
}
