//! The walls as Xpilot-AI's scripts feel them, to the pixel.

use std::sync::Arc;

use glam::{DVec2, I64Vec2, IVec2, Vec2};
use pyo3::prelude::*;
use xpilot_formats::map::{BLOCK, Block, Grid};
use xpilot_motion::{Geometry, Space, Surface, clicks};

use crate::arguments::wrong;
use crate::map::Map;

/// The most pixels of a line that are followed. The largest map is a tenth of this across.
const LONGEST: f64 = 320_000.0;

#[pyclass(frozen, module = "xpilot._native")]
pub(crate) struct Walls(Space);

#[pymethods]
impl Walls {
    #[new]
    fn new(map: &Map) -> Self {
        Self(Space::new(Arc::clone(&map.0)))
    }

    /// From the first point to the first wall on the way to the second. Slanted blocks count as whole
    /// squares, and cannons, targets and treasures as open space.
    fn distance(
        &self,
        x1: f64,
        y1: f64,
        x2: f64,
        y2: f64,
        edge_is_wall: bool,
    ) -> PyResult<Option<f64>> {
        let (skipped, ends) = self.shortened(finite(x1, y1)?, finite(x2, y2)?, edge_is_wall);
        let [from, to] = ends.map(|it| it.as_i64vec2());
        let distance = match self.0.map().blocks() {
            Some(grid) => first_wall(grid, from, to, edge_is_wall)
                .map(|wall| (wall - from).as_dvec2().length()),
            None => self.among_polygons(from.as_vec2(), to.as_vec2()),
        };
        Ok(distance.map(|it| skipped + it))
    }

    /// The same for a line of this length and direction.
    fn feel(
        &self,
        x: f64,
        y: f64,
        reach: f64,
        radians: f64,
        edge_is_wall: bool,
    ) -> PyResult<Option<f64>> {
        let (sine, cosine) = radians.sin_cos();
        self.distance(x, y, x + reach * cosine, y + reach * sine, edge_is_wall)
    }

    /// The block's number in the protocol. On a polygon map it is a wall if its centre is in one.
    fn code(&self, column: i32, row: i32) -> Option<u8> {
        let cell = IVec2::new(column, row);
        let block = match self.0.map().blocks() {
            Some(grid) => grid.get(cell)?,
            None => {
                let cell = cell.rem_euclid(self.0.extent().blocks());
                let centre = clicks::confine(self.0.extent(), clicks::centre_of(cell));
                let wall = self.0.walls(is_wall).embedded(centre);
                wall.map_or(Block::Empty, |_| Block::Wall)
            }
        };
        Some(xpilot_wire::block_code(block))
    }
}

impl Walls {
    /// The part of a line that is worth following, and the pixels of empty space before it.
    fn shortened(&self, from: DVec2, to: DVec2, edge_is_wall: bool) -> (f64, [DVec2; 2]) {
        if from.abs().max(to.abs()).max_element() <= LONGEST {
            return (0.0, [from, to]);
        }
        // A quarter, since the whole could overflow.
        let quarter = to / 4.0 - from / 4.0;
        let size = quarter.x.hypot(quarter.y).max(f64::MIN_POSITIVE);
        let (along, length) = (quarter / size, (4.0 * size).min(f64::MAX));
        let extent = self.0.extent();
        let skipped = match extent.wraps() || edge_is_wall {
            true => 0.0,
            false => (-from.dot(along) - LONGEST / 2.0).clamp(0.0, length),
        };
        let out_of_reach = DVec2::splat(2.0 * LONGEST);
        let start = match extent.wraps() {
            true => from.rem_euclid(extent.size().as_dvec2()),
            false => (from + skipped * along).clamp(-out_of_reach, out_of_reach),
        };
        let end = start + (length - skipped).min(LONGEST) * along;
        (skipped, [start, end])
    }

    fn among_polygons(&self, from: Vec2, to: Vec2) -> Option<f64> {
        // The geometry is made for moves that are shorter than a map.
        const LEG: f32 = 500.0;
        let (length, direction) = (from.distance(to), (to - from).normalize_or_zero());
        let walls = self.0.walls(is_wall);
        (0..(length / LEG).ceil() as u32).find_map(|leg| {
            let done = leg as f32 * LEG;
            let start = clicks::from_pixels(from + done * direction);
            let (start, ahead) = (
                clicks::confine(self.0.extent(), start),
                LEG.min(length - done),
            );
            let contact = walls.between(start, start + clicks::from_pixels(ahead * direction))?;
            Some((done + contact.when.as_f32() * ahead).into())
        })
    }
}

fn is_wall(surface: Surface) -> bool {
    surface == Surface::Wall
}

fn finite(x: f64, y: f64) -> PyResult<DVec2> {
    let point = Some(DVec2::new(x, y)).filter(|it| it.is_finite());
    point.ok_or_else(|| {
        wrong(format!(
            "a line must have finite ends, and ({x}, {y}) is not"
        ))
    })
}

/// The line has one pixel for each step along its longer axis, and the first is not looked at. Only
/// the steps at which it enters a block need a look.
fn first_wall(grid: &Grid, from: I64Vec2, to: I64Vec2, edge_is_wall: bool) -> Option<I64Vec2> {
    let (span, sign, side) = ((to - from).abs(), (to - from).signum(), i64::from(BLOCK));
    let (steps, mut step) = (span.max_element(), 1);
    while step <= steps {
        let gone = (span * step + steps / 2) / steps;
        let pixel = from + sign * gone;
        let cell = pixel.div_euclid(I64Vec2::splat(side));
        match grid.get(cell.as_ivec2()) {
            Some(Block::Wall | Block::HalfWall(_) | Block::Fuel { .. }) => return Some(pixel),
            None if edge_is_wall => return Some(pixel),
            _ => {}
        }
        let leaves_block = |axis: usize| {
            let inside = pixel[axis] - cell[axis] * side;
            let room = if sign[axis] > 0 {
                side - inside
            } else {
                inside + 1
            };
            ((gone[axis] + room) * steps - steps / 2 + span[axis] - 1).checked_div(span[axis])
        };
        step = [0, 1].into_iter().filter_map(leaves_block).min()?;
    }
    None
}
