//! Where a map's walls are, worked out in floating point and with none of the game's geometry.

use glam::{DVec2, dvec2};
use xpilot_formats::Map;
use xpilot_formats::map::{
    BLOCK, Block, CLICKS_IN_A_PIXEL, Corner, EdgeStyle, Grid, Polygons, Role, Terrain,
};

pub(crate) enum Rock {
    Blocks(Grid),
    Polygons {
        /// With a copy of each that runs over the seam.
        walls: Vec<Wall>,
        /// How often they wind round the first base, and so round all open space.
        open: i32,
    },
}

/// In pixels.
pub(crate) struct Wall {
    low: DVec2,
    high: DVec2,
    /// The ends of each edge, and whether it is solid.
    edges: Vec<(DVec2, DVec2, bool)>,
}

impl Rock {
    pub(crate) fn of(map: &Map) -> Self {
        match map.terrain() {
            Terrain::Blocks(grid) => Self::Blocks(grid.clone()),
            Terrain::Polygons(polygons) => {
                let walls = walls_of(polygons);
                let open = winding(&walls, pixels(map.bases()[0].position));
                Self::Polygons { walls, open }
            }
        }
    }

    /// A point of a ship that is in a wall or outside a cage.
    pub(crate) fn fault(&self, centre: DVec2, outline: &[DVec2]) -> Option<DVec2> {
        let mut sides = outline.iter().zip(outline.iter().cycle().skip(1));
        match self {
            Self::Blocks(grid) => sides
                .flat_map(|(&a, &b)| [centre + a, centre + a.midpoint(b)])
                .find(|&point| is_buried(grid, point)),
            Self::Polygons { walls, open } if winding(walls, centre) > *open => Some(centre),
            Self::Polygons { walls, .. } => {
                let near = walls
                    .iter()
                    .filter(|it| it.is_within(centre, FARTHEST_POINT));
                let edges = Vec::from_iter(near.flat_map(|it| &it.edges).filter(|it| it.2));
                sides.find_map(|(&a, &b)| {
                    let [a, b] = [a, b].map(|point| centre + point);
                    edges
                        .iter()
                        .any(|it| cross([a, b], [it.0, it.1]))
                        .then_some(a)
                })
            }
        }
    }
}

/// Pixels from a ship's centre.
const FARTHEST_POINT: f64 = 22.0;

/// The world rounds an outline to a 64th of a pixel.
const ROUNDING: f64 = 1.0 / 32.0;

impl Wall {
    fn is_within(&self, point: DVec2, reach: f64) -> bool {
        point.clamp(self.low, self.high).distance(point) <= reach
    }
}

fn pixels(clicks: glam::IVec2) -> DVec2 {
    clicks.as_dvec2() / f64::from(CLICKS_IN_A_PIXEL)
}

fn walls_of(map: &Polygons) -> Vec<Wall> {
    let (size, mut walls) = (map.size.as_dvec2(), Vec::new());
    let shifts = (-3..=3).flat_map(|x| (-3..=3).map(move |y| dvec2(x.into(), y.into()) * size));
    for polygon in map.polygons.iter().filter(|it| it.role == Role::Wall) {
        for shift in shifts.clone() {
            let points = polygon
                .vertices
                .iter()
                .map(|it| pixels(it.position) + shift);
            let low = points.clone().fold(DVec2::MAX, DVec2::min);
            let high = points.fold(DVec2::MIN, DVec2::max);
            if low.cmple(size + FARTHEST_POINT).all() && high.min_element() >= -FARTHEST_POINT {
                let edges = polygon.edges().map(|(from, to, style)| {
                    (
                        pixels(from) + shift,
                        pixels(to) + shift,
                        style != EdgeStyle::INTERNAL,
                    )
                });
                walls.push(Wall {
                    low,
                    high,
                    edges: edges.collect(),
                });
            }
        }
    }
    walls
}

/// By the angles that the edges take up, as seen from the point. An obstacle counts 1 and a cage -1.
fn winding(walls: &[Wall], point: DVec2) -> i32 {
    // Off the lattice of clicks, since a ship may be right on an edge that is not solid.
    let point = point + dvec2(0.001, 0.000_37);
    let edges = walls
        .iter()
        .filter(|it| it.is_within(point, 0.0))
        .flat_map(|it| &it.edges);
    let angle: f64 = edges.map(|it| (it.0 - point).angle_to(it.1 - point)).sum();
    (angle / std::f64::consts::TAU).round() as i32
}

/// Whether each line has its ends on both sides of the other, by more than rounding.
fn cross(a: [DVec2; 2], b: [DVec2; 2]) -> bool {
    let parts = |[from, to]: [DVec2; 2], ends: [DVec2; 2]| {
        let [one, other] = ends.map(|end| (to - from).normalize_or_zero().perp_dot(end - from));
        one.min(other) < -ROUNDING && one.max(other) > ROUNDING
    };
    parts(a, b) && parts(b, a)
}

/// With rock in all eight wedges that walls can make around it. The world rounds to a 64th of a pixel,
/// so a point that rests on a wall, or in a corner, may be that far in.
fn is_buried(grid: &Grid, point: DVec2) -> bool {
    [dvec2(2.0, 1.0), dvec2(1.0, 2.0)]
        .into_iter()
        .flat_map(|probe| [probe, probe.perp(), -probe, -probe.perp()])
        .all(|probe| is_rock(grid, point + probe / 16.0))
}

fn is_rock(grid: &Grid, point: DVec2) -> bool {
    let blocks = point / f64::from(BLOCK);
    let DVec2 { x, y } = blocks - blocks.floor();
    match grid.get(blocks.floor().as_ivec2()) {
        Some(Block::Wall | Block::Fuel { .. }) => true,
        Some(Block::HalfWall(Corner::LowerLeft)) => x + y < 1.0,
        Some(Block::HalfWall(Corner::UpperRight)) => x + y > 1.0,
        Some(Block::HalfWall(Corner::LowerRight)) => x > y,
        Some(Block::HalfWall(Corner::UpperLeft)) => x < y,
        _ => false,
    }
}

#[test]
fn it_finds_a_ship_in_a_wall_across_an_edge_or_outside_the_cage() {
    // A cage from 100 to 1300, and a rock from 500 to 700.
    let text = "<XPilotMap><GeneralOptions><Option name='mapWidth' value='1400'/><Option name='mapHeight' value='1400'/></GeneralOptions>
        <Edgestyle id='e'/><Polystyle id='p' defedge='e'/><Scale value='64'/><Base team='1' x='300' y='300'/>
        <Polygon x='100' y='100' style='p'>
        <Offset x='0' y='1200'/><Offset x='1200' y='0'/><Offset x='0' y='-1200'/><Offset x='-1200' y='0'/></Polygon>
        <Polygon x='500' y='500' style='p'>
        <Offset x='200' y='0'/><Offset x='0' y='200'/><Offset x='-200' y='0'/><Offset x='0' y='-200'/></Polygon></XPilotMap>";
    let source = xpilot_formats::Source::new("room.xp2", text);
    let rock = Rock::of(
        &xpilot_formats::map::load(&source, &Default::default())
            .map
            .unwrap(),
    );
    let outline = [dvec2(15.0, 0.0), dvec2(-9.0, 8.0), dvec2(-9.0, -8.0)];
    let is_at_fault = |x| rock.fault(dvec2(x, 600.0), &outline).is_some();
    assert_eq!([50.0, 108.0, 485.1, 600.0].map(is_at_fault), [true; 4]);
    assert_eq!([109.0, 300.0, 485.0, 900.0].map(is_at_fault), [false; 4]);
}
