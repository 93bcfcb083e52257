//! What each cell costs a route.

use glam::{IVec2, Vec2};
use xpilot_motion::Friction;

use super::obstacles::Obstacles;

pub(super) const BESIDE_A_WALL: u32 = 4;
/// Of a passage that is about a block wide.
pub(super) const SQUEEZED: u32 = 14;
pub(super) const SHOOTING_THROUGH: u32 = 60;
pub(super) const THROUGH_A_WORMHOLE: u32 = 80;
/// Of a fixture that this ship can neither pass nor remove, though others can.
pub(super) const BARRED: u32 = 5000;

/// How many times dearer than open space each cell is, to one ship.
pub(super) struct Costs<'a> {
    obstacles: &'a Obstacles<'a>,
    thrust: f32,
    /// What is added for all but walls, on a map where that is the same all over.
    pub(super) even: Option<u32>,
}

impl<'a> Costs<'a> {
    pub(super) fn new(obstacles: &'a Obstacles<'a>, thrust: f32) -> Self {
        let even = obstacles.chart.even.filter(|_| !obstacles.chart.has_traps);
        Self {
            obstacles,
            thrust,
            even: even.map(|even| pull(even.gravity, thrust)),
        }
    }

    /// Of a cell that is entered by this hop.
    #[inline(always)]
    pub(super) fn at(&self, cell: IVec2, hop: usize) -> u32 {
        let chart = self.obstacles.chart;
        let walls = match chart.cells.near(cell).clearance() {
            3.. => 1,
            2 => 2,
            _ => chart.walls.cost(self.obstacles, cell, hop),
        };
        walls + self.even.unwrap_or_else(|| self.of_the_space(cell))
    }

    #[inline(never)]
    fn of_the_space(&self, cell: IVec2) -> u32 {
        let chart = self.obstacles.chart;
        let centre = chart.cells.centre_of(cell);
        let kept = |friction| chart.flight.coasted(Vec2::X, friction).x;
        let around = chart.surroundings(centre);
        let drag = match around.friction {
            Friction::Usual => 0,
            rough => (20.0 * (kept(Friction::Usual) - kept(rough))).min(20.0) as u32,
        };
        let swallows = !chart.places.mouths.is_empty()
            && chart.walls.swallows(self.obstacles, centre, Vec2::ZERO);
        drag + THROUGH_A_WORMHOLE * u32::from(swallows) + pull(around.gravity, self.thrust)
    }
}

fn pull(gravity: Vec2, thrust: f32) -> u32 {
    (12.0 * gravity.length_squared() / (thrust * thrust)).min(60.0) as u32
}
