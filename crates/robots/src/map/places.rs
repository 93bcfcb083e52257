//! Where to fly to, shoot at or throw to, for each of the things on a map.

use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{BLOCK, EdgeStyle, Polygon, Polygons, Role, Team};
use xpilot_motion::Surface;
use xpilot_motion::clicks::to_pixels;

use super::cells::{Cells, square};
use super::polygons::PolygonWalls;

/// Where a team cashes and replaces balls. On a block map that is each of its treasures.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BallTarget {
    pub(crate) team: Option<Team>,
    pub(crate) place: Vec2,
    /// Pixels from that place within which a ball's centre is sure to be in.
    pub(crate) radius: f32,
    /// Where to tow a ball to. A ball area may keep ships well away from the target itself.
    pub(crate) approach: Vec2,
}

/// The lists of targets, cannons and checkpoints are in the map's order.
#[derive(Debug)]
pub(crate) struct Places {
    /// Where to shoot each one.
    pub(crate) targets: Vec<Vec2>,
    pub(super) cannons: Vec<Vec2>,
    /// What each one's radius is measured from.
    pub(crate) checkpoints: Vec<Vec2>,
    pub(crate) ball_targets: Vec<BallTarget>,
    /// Places at which a wormhole takes a ship.
    pub(super) mouths: Vec<Vec2>,
}

impl Places {
    pub(super) fn on_blocks(map: &Map) -> Self {
        let entrances = map.wormholes().iter().filter(|it| it.kind.is_entrance());
        Self {
            targets: (map.targets().iter().map(|it| to_pixels(it.position))).collect(),
            // A cannon fills only the back of its block.
            cannons: (map.cannons().iter())
                .map(|it| to_pixels(it.position) - 12.0 * it.facing().unit().as_vec2())
                .collect(),
            // A checkpoint is measured from its block's lower left corner.
            checkpoints: (map.checkpoints().iter())
                .map(|it| (it.cell() * BLOCK).as_vec2())
                .collect(),
            ball_targets: (map.treasures().iter())
                .map(|it| BallTarget {
                    team: it.team,
                    place: to_pixels(it.position),
                    radius: 13.0,
                    approach: to_pixels(it.position),
                })
                .collect(),
            mouths: entrances.map(|it| to_pixels(it.position)).collect(),
        }
    }

    /// A thing's position need not be inside its polygons, so they are what counts.
    pub(super) fn on_polygons(
        map: &Map,
        polygons: &Polygons,
        walls: &PolygonWalls,
        cells: &Cells,
    ) -> Self {
        let mut places = Self {
            targets: (map.targets().iter().map(|it| to_pixels(it.position))).collect(),
            cannons: (map.cannons().iter().map(|it| to_pixels(it.position))).collect(),
            checkpoints: (map.checkpoints().iter().map(|it| to_pixels(it.position))).collect(),
            ball_targets: Vec::new(),
            mouths: Vec::new(),
        };
        let on_map = |place: Vec2| place.rem_euclid(polygons.size.as_vec2());
        let mut nearest_first: Vec<_> = square(12).collect();
        nearest_first.sort_by_key(|hop| hop.length_squared());
        for polygon in &polygons.polygons {
            match polygon.role {
                Role::Target(index) => {
                    places.targets[usize::from(index)] = on_map(middle(polygon).0)
                }
                Role::Cannon(index) => {
                    places.cannons[usize::from(index)] = on_map(middle(polygon).0)
                }
                Role::BallTarget(team) => {
                    let (place, depth) = middle(polygon);
                    let approach = approach(place, &nearest_first, walls, cells);
                    places.ball_targets.push(BallTarget {
                        team,
                        place: on_map(place),
                        radius: depth - 2.0,
                        approach: on_map(approach.unwrap_or(place)),
                    });
                }
                Role::Wormhole(index) if map.wormholes()[usize::from(index)].kind.is_entrance() => {
                    let solid = polygon.edges().filter(|it| it.2 != EdgeStyle::INTERNAL);
                    let middles = solid.map(|(from, to, _)| on_map(to_pixels(from + to) / 2.0));
                    (places.mouths).extend(middles.step_by(polygon.vertices.len().div_ceil(8)));
                }
                _ => {}
            }
        }
        places
    }
}

/// The nearest place that ships can get to, and from which a ball can fly straight to `target`.
fn approach(target: Vec2, around: &[IVec2], walls: &PolygonWalls, cells: &Cells) -> Option<Vec2> {
    let outlines = walls.outlines(cells);
    (around.iter().map(|hop| cells.at(target) + hop))
        .filter(|&cell| cells.is_open(cells.wrapped(cell)))
        .map(|cell| walls.point(cells, cell))
        .find(|&from| (outlines.first_met(from, target - from, |it| it == Surface::Wall)).is_none())
}

/// About the point that is deepest inside a polygon, and how many pixels deep that is.
fn middle(polygon: &Polygon) -> (Vec2, f32) {
    let corners = || polygon.vertices.iter().map(|it| to_pixels(it.position));
    let [low, high] = [
        corners().fold(Vec2::MAX, Vec2::min),
        corners().fold(Vec2::MIN, Vec2::max),
    ];
    let depth = |point: Vec2| {
        let (mut least, mut is_inside) = (f32::MAX, false);
        for (from, to, _) in polygon.edges() {
            let (from, to) = (to_pixels(from) - point, to_pixels(to) - point);
            least = least.min(crate::aim::nearest_pass(from, to - from));
            is_inside ^=
                (from.y > 0.0) != (to.y > 0.0) && (from.perp_dot(to) > 0.0) == (to.y > 0.0);
        }
        (point, if is_inside { least } else { -least })
    };
    let centre = low.midpoint(high);
    let others = square(3).map(|hop| depth(centre + hop.as_vec2() * (high - low) / 8.0));
    others.fold(depth(centre), |best, other| {
        if other.1 > best.1 + 1.0 { other } else { best }
    })
}
