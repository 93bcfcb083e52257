//! The pull on each block.

use std::sync::LazyLock;

use glam::{DVec2, IVec2, Vec2};

use super::{Block, Extent, Facing, Gravity, Grid, Map, Polygons, Terrain, ThingKind};
use crate::options::Rules;

/// How many blocks a gravity symbol reaches along each axis.
const REACH: i32 = 10;
const SPAN: usize = 2 * REACH as usize + 1;

/// The pull on the block next to a symbol.
pub const SYMBOL_FORCE: f32 = 2.7;

/// A source of gravity: its block, its kind, and how many times stronger it is than a symbol.
type Source = (IVec2, Gravity, f32);

/// What one symbol adds to the square around it, in column order.
type Stamp = [[Vec2; SPAN]; SPAN];

/// One acceleration per block, in pixels per tick squared. The default is no gravity.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GravityField {
    uniform: Vec2,
    /// In column order; empty where `uniform` holds everywhere.
    per_block: Vec<Vec2>,
}

impl GravityField {
    /// The map-wide pull that `rules` set, plus that of each source of gravity on the map.
    pub fn of(map: &Map, rules: &Rules) -> Self {
        match map.terrain() {
            Terrain::Blocks(grid) => Self::new(grid, rules),
            Terrain::Polygons(polygons) => Self::among(polygons, rules),
        }
    }

    /// As [`of`](Self::of), for a grid that is not yet a map.
    pub fn new(grid: &Grid, rules: &Rules) -> Self {
        let symbols = grid.cells().filter_map(|(cell, block)| match block {
            Block::Gravity(kind) => Some((cell, kind, 1.0)),
            _ => None,
        });
        Self::with_sources(grid.extent(), rules, symbols)
    }

    fn among(polygons: &Polygons, rules: &Rules) -> Self {
        let sources = polygons.things.iter().filter_map(|thing| match thing.kind {
            ThingKind::Gravity { kind, force } => Some((
                super::cell_of_clicks(thing.position),
                kind,
                force / SYMBOL_FORCE,
            )),
            _ => None,
        });
        Self::with_sources(polygons.extent(), rules, sources)
    }

    /// Terms are rounded to `f32` and added in column order, as the original does, since a base
    /// between forces that cancel faces wherever the rounding points.
    fn with_sources(extent: Extent, rules: &Rules, sources: impl Iterator<Item = Source>) -> Self {
        let angle = f64::from(rules.gravity_angle) * std::f64::consts::PI / 180.0;
        let direction = DVec2::new(libm::cos(angle), libm::sin(angle));
        let uniform = (direction * f64::from(rules.gravity)).as_vec2();
        let mut per_block = Vec::new();
        let size = extent.blocks();
        let blocks = size.element_product() as usize;
        if rules.gravity_point_source {
            per_block.reserve_exact(blocks);
            for x in 0..size.x {
                per_block.extend((0..size.y).map(|y| point_pull(extent, rules, IVec2::new(x, y))));
            }
        }
        sources.for_each(|source| {
            per_block.resize(blocks, uniform);
            add_stamp(&mut per_block, extent, source);
        });
        Self { uniform, per_block }
    }

    #[inline]
    pub(super) fn even(&self) -> Option<Vec2> {
        self.per_block.is_empty().then_some(self.uniform)
    }

    #[inline]
    pub(super) fn at(&self, index: usize) -> Vec2 {
        self.per_block.get(index).copied().unwrap_or(self.uniform)
    }
}

fn point_pull(extent: Extent, rules: &Rules, cell: IVec2) -> Vec2 {
    let pixels = |cell: IVec2| cell.as_vec2() * super::BLOCK as f32;
    let point = if extent.wraps() {
        rules.gravity_point.rem_euclid(extent.blocks())
    } else {
        rules.gravity_point
    };
    let away = extent.offset(pixels(point), pixels(cell));
    if away == Vec2::ZERO {
        return Vec2::ZERO;
    }
    let pull = away * (f64::from(rules.gravity) / away.as_dvec2().length()) as f32;
    if rules.gravity_clockwise {
        -pull.perp()
    } else if rules.gravity_anticlockwise {
        pull.perp()
    } else {
        pull
    }
}

fn stamp(kind: Gravity) -> &'static Stamp {
    static STAMPS: LazyLock<Vec<(Gravity, Stamp)>> = LazyLock::new(|| {
        use Gravity::*;
        let offset = |x: usize, y: usize| REACH - IVec2::new(x as i32, y as i32);
        let column = |kind, x| std::array::from_fn(|y| symbol_pull(kind, offset(x, y)));
        ([Repel, Attract, Clockwise, Anticlockwise].into_iter())
            .chain(Facing::ALL.map(Current))
            .map(|kind| (kind, std::array::from_fn(|x| column(kind, x))))
            .collect()
    });
    let found = STAMPS.iter().find(|(stamped, _)| *stamped == kind);
    &found.expect("every kind of gravity has a stamp").1
}

/// `offset` leads from the block to the symbol.
fn symbol_pull(kind: Gravity, offset: IVec2) -> Vec2 {
    let pull = if offset == IVec2::ZERO {
        Vec2::ZERO
    } else {
        let falloff = libm::pow(offset.length_squared().into(), -1.5);
        SYMBOL_FORCE * (offset.as_dvec2() * falloff).as_vec2()
    };
    match kind {
        Gravity::Attract => pull,
        Gravity::Repel => -pull,
        Gravity::Clockwise => pull.perp(),
        Gravity::Anticlockwise => -pull.perp(),
        Gravity::Current(facing) if offset == IVec2::ZERO => SYMBOL_FORCE * facing.unit().as_vec2(),
        Gravity::Current(facing) => pull.perp().abs() * facing.unit().as_vec2(),
    }
}

/// On a world that wraps, the square reaches at most one world beyond each edge.
fn add_stamp(field: &mut [Vec2], extent: Extent, (centre, kind, times): Source) {
    let size = extent.blocks();
    let worlds = if extent.wraps() { -1..=1 } else { 0..=0 };
    for (x, column) in (centre.x - REACH..).zip(stamp(kind)) {
        if !worlds.contains(&x.div_euclid(size.x)) {
            continue;
        }
        let cells = &mut field[(x.rem_euclid(size.x) * size.y) as usize..][..size.y as usize];
        for world in worlds.clone() {
            let bottom = centre.y - REACH - world * size.y;
            let (from, to) = (bottom.max(0), (bottom + SPAN as i32).min(size.y));
            if from < to {
                let pulls = &column[(from - bottom) as usize..];
                for (sum, pull) in cells[from as usize..to as usize].iter_mut().zip(pulls) {
                    sum.x += times * pull.x;
                    sum.y += times * pull.y;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weightless() -> Rules {
        Rules {
            gravity: 0.0,
            ..Rules::default()
        }
    }

    fn pull(grid: &Grid, rules: &Rules, x: i32, y: i32) -> Vec2 {
        GravityField::new(grid, rules).at(grid.index_of(IVec2::new(x, y)).unwrap())
    }

    fn with_symbol(size: i32, wraps: bool, kind: Gravity) -> Grid {
        let mut grid = Grid::new(IVec2::splat(size), wraps).unwrap();
        grid[IVec2::ZERO] = Block::Gravity(kind);
        grid
    }

    #[test]
    fn a_uniform_field_allocates_nothing() {
        let grid = Grid::new(IVec2::splat(50), true).unwrap();
        let field = GravityField::new(&grid, &Rules::default());
        assert_eq!(field.per_block.capacity(), 0);
        assert!(field.at(7).abs_diff_eq(Vec2::new(0.0, -0.14), 1e-9));
    }

    #[test]
    fn a_symbol_reaches_ten_blocks() {
        let grid = with_symbol(30, false, Gravity::Attract);
        assert_eq!(pull(&grid, &weightless(), 0, 0), Vec2::ZERO);
        assert_eq!(pull(&grid, &weightless(), 1, 0), Vec2::new(-2.7, 0.0));
        assert!((pull(&grid, &weightless(), 0, 10).y + 0.027).abs() < 1e-8);
        assert_eq!(pull(&grid, &weightless(), 0, 11), Vec2::ZERO);
        assert_eq!(pull(&grid, &weightless(), 0, 29), Vec2::ZERO);
    }

    #[test]
    fn a_symbol_pulls_across_edges_that_wrap() {
        let grid = with_symbol(30, true, Gravity::Attract);
        assert_eq!(pull(&grid, &weightless(), 0, 29), Vec2::new(0.0, 2.7));
        assert_eq!(pull(&grid, &weightless(), 29, 0), Vec2::new(2.7, 0.0));
    }

    #[test]
    fn a_current_is_felt_in_and_beside_its_block() {
        let grid = with_symbol(30, false, Gravity::Current(Facing::Down));
        assert_eq!(pull(&grid, &weightless(), 0, 0), Vec2::new(0.0, -2.7));
        assert_eq!(pull(&grid, &weightless(), 1, 0), Vec2::new(0.0, -2.7));
        assert_eq!(pull(&grid, &weightless(), 0, 1), Vec2::ZERO);
    }

    #[test]
    fn a_point_source_pulls_the_short_way_on_an_oblong_map() {
        let rules = Rules {
            gravity_point_source: true,
            gravity_point: IVec2::new(20, 1),
            ..Rules::default()
        };
        let grid = Grid::new(IVec2::new(40, 10), true).unwrap();
        assert!(pull(&grid, &rules, 20, 9).abs_diff_eq(Vec2::new(0.0, 0.14), 1e-7));
        assert_eq!(pull(&grid, &rules, 20, 1), Vec2::ZERO);
    }
}
