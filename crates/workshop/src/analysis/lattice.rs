//! Points all over a map, and the steps between them that no wall stops.

use glam::{DVec2, IVec2};
use xpilot_formats::map::{Block, CLICKS_IN_A_PIXEL, EdgeStyle, Facing, Grid, Polygons, Role};
use xpilot_motion::clicks::BLOCK_CLICKS;

use super::regions::is_open;

/// Half the width of the default ship, so that each gap which it can pass has points in it.
const SPACING: i32 = 8;
/// On the largest maps the points are further apart, but still by less than that ship's width.
const MOST_ON_A_SIDE: i32 = 2048;
/// So that no point is level with a vertex.
const OFFSET: f64 = 0.37;
/// An edge is a slope if it rises by at least this much against both axes.
const LEAST_SLANT: f64 = 0.2;

pub(super) struct Lattice {
    size: IVec2,
    /// In clicks.
    spacing: DVec2,
    /// Clicks from the map's corner to the first point, on each axis.
    offset: f64,
    /// For each point, a bit for each [`Facing`] in which a wall stops a step, and then one for
    /// each way that a slope there can face.
    walls: Vec<u8>,
}

fn slope_bit(outwards: IVec2) -> u8 {
    0x10 << (u8::from(outwards.x > 0) + 2 * u8::from(outwards.y > 0))
}

impl Lattice {
    /// With a point in the middle of each block.
    pub(super) fn of_blocks(grid: &Grid) -> Self {
        // A fast ship can jump a wormhole.
        let passes = |block, side| matches!(block, Block::Wormhole(_)) || is_open(block, side);
        let mut lattice = Self {
            size: grid.size(),
            spacing: DVec2::splat(BLOCK_CLICKS.into()),
            offset: (BLOCK_CLICKS / 2).into(),
            walls: vec![0; grid.size().element_product() as usize],
        };
        for (cell, block) in grid.cells() {
            let index = lattice.index(cell);
            for facing in Facing::ALL {
                let side = facing.unit();
                let leads_on = grid.get(cell + side).is_some_and(|it| passes(it, -side));
                lattice.walls[index] |= u8::from(!leads_on || !passes(block, side)) << facing as u8;
            }
            if let Block::HalfWall(corner) = block {
                lattice.walls[index] |= slope_bit(-corner.diagonal());
            }
        }
        lattice
    }

    pub(super) fn of_polygons(all: &Polygons) -> Self {
        let size = (all.size / SPACING).min(IVec2::splat(MOST_ON_A_SIDE));
        let mut lattice = Self {
            size,
            spacing: (all.size * CLICKS_IN_A_PIXEL).as_dvec2() / size.as_dvec2(),
            offset: OFFSET,
            walls: vec![0; size.element_product() as usize],
        };
        let walls = all.polygons.iter().filter(|it| it.role == Role::Wall);
        for (from, to, _) in walls
            .flat_map(|it| it.edges())
            .filter(|it| it.2 != EdgeStyle::INTERNAL)
        {
            lattice.add_edge(lattice.measured(from), lattice.measured(to));
        }
        lattice
    }

    /// In steps.
    fn measured(&self, clicks: IVec2) -> DVec2 {
        (clicks.as_dvec2() - self.offset) / self.spacing
    }

    /// An edge stops only what comes from its right.
    fn add_edge(&mut self, from: DVec2, to: DVec2) {
        let outwards = (from - to).perp();
        let slope = match outwards.abs().min_element() > LEAST_SLANT * outwards.length() {
            true => slope_bit(outwards.signum().as_ivec2()),
            false => 0,
        };
        for facing in Facing::ALL {
            let ahead = facing.unit().as_dvec2();
            let (along, across) = (ahead.abs(), ahead.perp().abs());
            if (to - from).perp_dot(ahead) <= 0.0 {
                continue;
            }
            let (start, end) = (from.dot(across), to.dot(across));
            for line in start.min(end).ceil() as i32..start.max(end).ceil() as i32 {
                let line = f64::from(line);
                let crossing = from.lerp(to, (line - start) / (end - start)).dot(ahead);
                let before = crossing.floor() * ahead.dot(along);
                let index = self.index((along * before + across * line).as_ivec2());
                self.walls[index] |= 1 << facing as u8 | slope;
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        self.walls.len()
    }

    /// In points.
    pub(super) fn size(&self) -> IVec2 {
        self.size
    }

    /// The length of a step along each axis, in clicks.
    pub(super) fn spacing(&self) -> DVec2 {
        self.spacing
    }

    pub(super) fn index(&self, point: IVec2) -> usize {
        let point = match point.as_uvec2().cmplt(self.size.as_uvec2()).all() {
            true => point,
            false => point.rem_euclid(self.size),
        };
        (point.y * self.size.x + point.x) as usize
    }

    pub(super) fn point(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    /// In clicks.
    pub(super) fn position(&self, point: IVec2) -> IVec2 {
        (point.as_dvec2() * self.spacing + self.offset)
            .round()
            .as_ivec2()
    }

    /// The points in a rectangle of clicks, and the nearest round it.
    pub(super) fn around(&self, min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        let min = self.measured(min).floor().as_ivec2();
        let max = (self.measured(max).ceil().as_ivec2()).min(min + self.size);
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
    }

    pub(super) fn is_free(&self, index: usize, facing: Facing) -> bool {
        self.walls[index] & 1 << facing as u8 == 0
    }

    /// The points that are a free step away, and which way each lies.
    pub(super) fn steps(&self, index: usize) -> impl Iterator<Item = (Facing, usize)> {
        let point = self.point(index);
        let free = (Facing::ALL.into_iter()).filter(move |&it| self.is_free(index, it));
        free.map(move |facing| (facing, self.index(point + facing.unit())))
    }

    /// The ways in which slopes at a point throw a ship that flies into them.
    pub(super) fn turns(&self, index: usize, facing: Facing) -> impl Iterator<Item = Facing> {
        let walls = self.walls[index];
        let sides = [1, 3].map(|turns| Facing::ALL[(facing as usize + turns) % 4]);
        (sides.into_iter()).filter(move |side| walls & slope_bit(side.unit() - facing.unit()) != 0)
    }
}
