//! Drawing on a grid of map symbols. Whatever falls beyond its edges is left out.

mod smooth;
mod teams;
mod transform;

use glam::IVec2;
use xpilot_formats::document::SymbolGrid;
use xpilot_formats::map::MAX_SIDE;

pub use smooth::smooth;
pub use teams::give_to_other_teams;
pub use transform::Transform;

/// A rectangle of cells, from its lower left one to its upper right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub min: IVec2,
    pub max: IVec2,
}

impl Area {
    pub fn between(a: IVec2, b: IVec2) -> Self {
        Self {
            min: a.min(b),
            max: a.max(b),
        }
    }

    pub fn new(min: IVec2, size: IVec2) -> Self {
        Self {
            min,
            max: min + size - 1,
        }
    }

    pub fn of(grid: &SymbolGrid) -> Self {
        Self::new(IVec2::ZERO, grid.size())
    }

    pub fn size(self) -> IVec2 {
        self.max - self.min + 1
    }

    pub fn contains(self, cell: IVec2) -> bool {
        cell.cmpge(self.min).all() && cell.cmple(self.max).all()
    }

    /// The part that lies in both, if any.
    pub fn within(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmple(max).all().then_some(Self { min, max })
    }

    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..=self.max.y)
            .flat_map(move |y| (self.min.x..=self.max.x).map(move |x| IVec2::new(x, y)))
    }

    /// The cells along its edges. A corner comes twice.
    pub fn rim(self) -> impl Iterator<Item = IVec2> {
        let Self { min, max } = self;
        let corners = [min, min.with_x(max.x), max, min.with_y(max.y)];
        (0..4).flat_map(move |n| line(corners[n], corners[(n + 1) % 4]))
    }
}

/// The cells from one to the other, both included. Each touches the last, at least by a corner.
pub fn line(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let steps = (to - from).abs().max_element();
    let along = move |step: i32| (to - from).as_dvec2() * f64::from(step) / f64::from(steps.max(1));
    (0..=steps).map(move |step| from + along(step).round().as_ivec2())
}

/// A space and a dot are the same block.
pub fn is_blank(symbol: char) -> bool {
    matches!(symbol, ' ' | '.')
}

/// Puts the symbol on each cell, and with a `symmetry` its image on the cell's image.
/// The image of a team's base belongs to another team.
pub fn draw(
    grid: &mut SymbolGrid,
    cells: impl IntoIterator<Item = IVec2>,
    symbol: char,
    symmetry: Option<Transform>,
) {
    let size = grid.size();
    let image = symmetry.map(|transform| match symbol {
        '0'..='9' => (transform, teams::opposite(symbol, grid, transform)),
        _ => (transform, transform.symbol(symbol)),
    });
    let mut put = |cell, symbol| {
        // Rubbing out what is empty already must not change the file.
        if !(is_blank(symbol) && grid.get(cell).is_some_and(is_blank)) {
            grid.set(cell, symbol);
        }
    };
    for cell in cells {
        if let Some((transform, image)) = image {
            put(transform.cell(cell, size), image);
        }
        put(cell, symbol);
    }
}

/// The cells that have the same symbol as `start`, and are joined to it by their sides.
pub fn region(grid: &SymbolGrid, start: IVec2) -> Vec<IVec2> {
    let kind = |cell| grid.get(cell).map(|it| if is_blank(it) { ' ' } else { it });
    let Some(wanted) = kind(start) else {
        return Vec::new();
    };
    let size = grid.size();
    let mut seen = vec![false; size.element_product() as usize];
    let (mut front, mut cells) = (vec![start], Vec::new());
    while let Some(cell) = front.pop() {
        if kind(cell) == Some(wanted)
            && !std::mem::replace(&mut seen[(cell.y * size.x + cell.x) as usize], true)
        {
            cells.push(cell);
            front.extend([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| cell + side));
        }
    }
    cells
}

/// What lies in the area, with `blank` where that is beyond the grid. It also resizes a map.
pub fn copy(grid: &SymbolGrid, area: Area, blank: char) -> SymbolGrid {
    SymbolGrid::from_fn(area.size(), |cell| {
        grid.get(area.min + cell).unwrap_or(blank)
    })
}

/// Lays a piece on the grid with its lower left cell at `corner`. Its empty blocks become `blank`.
pub fn paste(grid: &mut SymbolGrid, piece: &SymbolGrid, corner: IVec2, blank: char) {
    for (y, row) in (0..).zip(piece.rows()) {
        for (x, &symbol) in (0..).zip(row) {
            let symbol = if is_blank(symbol) { blank } else { symbol };
            draw(grid, [corner + IVec2::new(x, y)], symbol, None);
        }
    }
}

/// Rows of symbols, as from a clipboard. `None` if there are none, or more than any map holds.
pub fn piece_from_text(text: &str) -> Option<SymbolGrid> {
    let width = text.lines().map(|line| line.chars().count()).max()?;
    let side = |n: usize| i32::try_from(n).ok().filter(|n| (1..=MAX_SIDE).contains(n));
    let size = IVec2::new(side(width)?, side(text.lines().count())?);
    Some(SymbolGrid::from_lines(size, text.lines()))
}
