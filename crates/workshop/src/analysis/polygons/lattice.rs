//! Points all over a polygon map, and the steps between them that no wall stops.

use glam::{DVec2, IVec2};
use xpilot_formats::map::{CLICKS_IN_A_PIXEL, EdgeStyle, Facing, Polygons, Role};

/// Half the width of the default ship, so that each gap which it can pass has points in it.
const SPACING: i32 = 8;
/// On the largest maps the points are further apart, but still by less than that ship's width.
const MOST_ON_A_SIDE: i32 = 2048;
/// So that no point is level with a vertex.
const OFFSET: f64 = 0.37;

pub(super) struct Lattice {
    size: IVec2,
    /// In clicks.
    spacing: DVec2,
    /// For each point, a bit for each [`Facing`] in which a wall stops a step.
    stops: Vec<u8>,
}

impl Lattice {
    pub(super) fn new(all: &Polygons) -> Self {
        let size = (all.size / SPACING).min(IVec2::splat(MOST_ON_A_SIDE));
        let mut lattice = Self {
            size,
            spacing: (all.size * CLICKS_IN_A_PIXEL).as_dvec2() / size.as_dvec2(),
            stops: vec![0; size.element_product() as usize],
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
        (clicks.as_dvec2() - OFFSET) / self.spacing
    }

    /// An edge stops only what comes from its right.
    fn add_edge(&mut self, from: DVec2, to: DVec2) {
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
                self.stops[index] |= 1 << facing as u8;
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        self.stops.len()
    }

    pub(super) fn index(&self, point: IVec2) -> usize {
        let point = point.rem_euclid(self.size);
        (point.y * self.size.x + point.x) as usize
    }

    /// In clicks.
    pub(super) fn position(&self, point: IVec2) -> IVec2 {
        (point.as_dvec2() * self.spacing + OFFSET)
            .round()
            .as_ivec2()
    }

    /// The points in a rectangle of clicks, and the nearest round it.
    pub(super) fn around(&self, min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        let min = self.measured(min).floor().as_ivec2();
        let max = (self.measured(max).ceil().as_ivec2()).min(min + self.size);
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
    }

    /// The points that are a free step away.
    pub(super) fn steps(&self, index: usize) -> impl Iterator<Item = usize> {
        let point = IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x);
        let free = Facing::ALL
            .into_iter()
            .filter(move |&it| self.stops[index] & 1 << it as u8 == 0);
        free.map(move |facing| self.index(point + facing.unit()))
    }
}
