//! The blocks that stand for walls and ball targets. A block's diagonals cut it into four quarters,
//! and those that polygons touch decide its shape.

use glam::{DVec2, IVec2};
use xpilot_formats::map::{
    BLOCK, Block, CLICKS_IN_A_PIXEL, Corner, EdgeStyle, Grid, Polygon, Polygons, Post, Role, Team,
};

const RIGHT: u8 = 1;
const UP: u8 = 2;
const LEFT: u8 = 4;
const DOWN: u8 = 8;
const SIDE: f64 = BLOCK as f64;
/// Each quarter, and a point well inside it, in pixels from the block's lower left corner.
const QUARTERS: [(u8, DVec2); 4] = [
    (RIGHT, DVec2::new(29.0, 17.5)),
    (UP, DVec2::new(17.5, 29.0)),
    (LEFT, DVec2::new(6.0, 17.5)),
    (DOWN, DVec2::new(17.5, 6.0)),
];
/// An edge is looked at every so many pixels.
const STRIDE: f64 = 4.0;
/// It is looked at this far to its solid side, so that it touches no block that it only borders on.
const DEPTH: f64 = 0.5;

pub(super) fn draw(all: &Polygons, bases: &[Post]) -> Grid {
    let mut grid = Grid::new(all.extent().blocks(), all.wraps).expect("a map's size is in range");
    let shapes = |role| Shapes {
        polygons: all.polygons.iter().filter(|it| it.role == role).collect(),
        size: all.size.as_dvec2(),
        blocks: all.extent().blocks(),
    };
    let cell = |index| {
        IVec2::new(
            index / all.extent().blocks().y,
            index % all.extent().blocks().y,
        )
    };
    for team in Team::all().map(Some).chain([None]) {
        let (targets, has_ball) = (shapes(Role::BallTarget(team)), false);
        if !targets.polygons.is_empty() {
            for (index, _) in (0..).zip(targets.quarters(0)).filter(|&(_, it)| it != 0) {
                grid[cell(index)] = Block::Treasure { team, has_ball };
            }
        }
    }
    let walls = shapes(Role::Wall);
    // Inside a cage, open space is wound round once the other way. Of a few bases, most are in the open.
    let places = bases.iter().take(3).map(|base| pixels(base.position));
    let mut levels = Vec::from_iter(places.map(|it| walls.windings(it % SIDE)[walls.index(it)]));
    levels.sort_unstable();
    let level = levels
        .get(levels.len().saturating_sub(1) / 2)
        .map_or(0, |&it| it.min(0));
    for (index, quarters) in (0..).zip(walls.quarters(level)) {
        let block = &mut grid[cell(index)];
        let is = |one, other| quarters == one || quarters == one | other;
        *block = match quarters {
            0 => continue,
            _ if *block != Block::Empty && quarters.count_ones() < 4 => continue,
            _ if is(RIGHT, UP) => Block::HalfWall(Corner::UpperRight),
            _ if is(UP, LEFT) => Block::HalfWall(Corner::UpperLeft),
            _ if is(LEFT, DOWN) => Block::HalfWall(Corner::LowerLeft),
            _ if is(DOWN, RIGHT) => Block::HalfWall(Corner::LowerRight),
            _ => Block::Wall,
        };
    }
    grid
}

fn pixels(clicks: IVec2) -> DVec2 {
    clicks.as_dvec2() / f64::from(CLICKS_IN_A_PIXEL)
}

/// Polygons on a map. Each list that it gives has an entry for each block, in column order.
struct Shapes<'a> {
    polygons: Vec<&'a Polygon>,
    /// In pixels.
    size: DVec2,
    blocks: IVec2,
}

impl Shapes<'_> {
    /// In pixels, and whether it is solid.
    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2, bool)> {
        let edges = self.polygons.iter().flat_map(|polygon| polygon.edges());
        edges.map(|(from, to, style)| (pixels(from), pixels(to), style != EdgeStyle::INTERNAL))
    }

    /// Of the block that holds a point on the map.
    fn index(&self, point: DVec2) -> usize {
        let cell = (point / SIDE).as_ivec2().min(self.blocks - 1);
        (cell.x * self.blocks.y + cell.y) as usize
    }

    /// Those that an edge runs through, or that are wound round more than `level` times.
    fn quarters(&self, level: i32) -> Vec<u8> {
        let mut touched = vec![0; self.blocks.element_product() as usize];
        for (quarter, point) in QUARTERS {
            for (touched, winding) in touched.iter_mut().zip(self.windings(point)) {
                *touched |= quarter * u8::from(winding > level);
            }
        }
        for (from, to, _) in self.edges().filter(|&(.., is_solid)| is_solid) {
            let count = (from.distance(to) / STRIDE).ceil();
            let inwards = (to - from).normalize_or_zero().perp() * DEPTH;
            for number in 0..count as u32 {
                let point = from.lerp(to, (f64::from(number) + 0.5) / count) + inwards;
                let point = point.rem_euclid(self.size);
                let DVec2 { x, y } = point % SIDE - SIDE / 2.0;
                touched[self.index(point)] |= match (y > x, y > -x) {
                    (false, true) => RIGHT,
                    (true, true) => UP,
                    (true, false) => LEFT,
                    (false, false) => DOWN,
                };
            }
        }
        touched
    }

    /// How many times the outlines run anticlockwise round this point of each block. That is the
    /// edges that pass downwards on its left, less those that pass upwards.
    fn windings(&self, point: DVec2) -> Vec<i32> {
        let (columns, rows) = (self.blocks.x as usize, self.blocks.y as usize);
        // The first column or row whose point is not before this place.
        let first = |place: f64, offset: f64| ((place - offset) / SIDE).ceil() as usize;
        let mut windings = vec![0; columns * rows];
        for (from, to, _) in self.edges() {
            let (low, high) = (from.y.min(to.y), from.y.max(to.y));
            let sign = if to.y < from.y { 1 } else { -1 };
            // An outline may run over the seam, into the worlds beside this one.
            let [lowest, highest] = [low, high].map(|y| y.div_euclid(self.size.y) as i32);
            for floor in (lowest - 1..=highest).map(|world| f64::from(world) * self.size.y) {
                for row in first(low - floor, point.y)..first(high - floor, point.y).min(rows) {
                    let y = floor + row as f64 * SIDE + point.y;
                    let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
                    windings[row] -= sign * x.div_euclid(self.size.x) as i32;
                    let column = first(x.rem_euclid(self.size.x), point.x);
                    if column < columns {
                        windings[column * rows + row] += sign;
                    }
                }
            }
        }
        for index in rows..windings.len() {
            windings[index] += windings[index - rows];
        }
        windings
    }
}
