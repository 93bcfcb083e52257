//! The walls as Xpilot-AI's scripts feel them, to the pixel.

use std::sync::Arc;

use glam::{I64Vec2, IVec2, Vec2};
use pyo3::prelude::*;
use xpilot_formats::map::{BLOCK, Block, Grid};
use xpilot_motion::{Geometry, Space, Surface, clicks};

use crate::arguments::wrong;
use crate::map::Map;

/// In pixels, from the map's corner. The largest map is a tenth of this across.
const FARTHEST: f64 = 320_000.0;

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
        let [from, to] = [pixel(x1, y1)?, pixel(x2, y2)?];
        Ok(match self.0.map().blocks() {
            Some(grid) => first_wall(grid, from, to, edge_is_wall)
                .map(|wall| (wall - from).as_dvec2().length()),
            None => self.among_polygons(from.as_vec2(), to.as_vec2()),
        })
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

fn pixel(x: f64, y: f64) -> PyResult<I64Vec2> {
    match x.abs() <= FARTHEST && y.abs() <= FARTHEST {
        true => Ok(I64Vec2::new(x as i64, y as i64)),
        false => Err(wrong(format!(
            "a feeler must stay within {FARTHEST} pixels of the map's corner, and ({x}, {y}) does not"
        ))),
    }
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
