//! A way through the caves, as points to fly past.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};
use xpilot_formats::map::centre_of;

use super::cells::{HALF_BLOCK, HOPS, cell_at};
use super::obstacles::Obstacles;
use super::search::{self, Goal};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Waypoint {
    pub(crate) place: Vec2,
    pub(crate) room: f32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Route {
    pub(crate) waypoints: Vec<Waypoint>,
    /// The waypoint that meets the first goal, or leads to a wormhole instead.
    pub(crate) gate: usize,
    pub(crate) by_wormhole: bool,
}

impl Route {
    /// Becomes the way for a ship of this `thrust` past as many of the goals as walls allow, or else
    /// to a wormhole. It stays as it is if there is neither.
    pub(crate) fn plan(
        &mut self,
        obstacles: &Obstacles,
        position: Vec2,
        goals: &[Goal],
        thrust: f32,
    ) -> Option<()> {
        let from = open_cell_near(obstacles, position)?;
        let mut take = |goals: &[Goal], by_wormhole| {
            search::find(obstacles, from, goals, thrust, |path| {
                self.by_wormhole = by_wormhole;
                self.adopt(obstacles, path, &goals[0]);
            })
        };
        take(goals, false).or_else(|| take(&[wormhole(obstacles, from)?], true))
    }

    fn adopt(&mut self, obstacles: &Obstacles, path: &search::Path, goal: &Goal) {
        self.waypoints.clear();
        (self.waypoints).extend(path.iter().map(|it| roomiest_point(obstacles, it.0)));
        self.gate = path.iter().take_while(|&&(_, leg)| leg == 0).count() - 1;
        let gate = &mut self.waypoints[self.gate];
        let outward = obstacles.chart.offset(goal.place, gate.place);
        if outward.length() > goal.sure_radius() {
            gate.place = goal.place + outward.normalize() * goal.sure_radius();
            gate.room = obstacles.room(gate.place);
        }
    }
}

/// Where a wormhole lets out is partly luck, so any is worth a try, and not always the same.
fn wormhole(obstacles: &Obstacles, from: IVec2) -> Option<Goal> {
    let chart = obstacles.chart;
    let cave = |cell| chart.caves.at(&chart.cells, cell);
    let entrances = (chart.map.wormholes().iter())
        .map(|it| (it.cell(), it.kind))
        .filter(|&(cell, kind)| kind.is_entrance() && cell != from && cave(cell) == cave(from));
    let (_, place) = (obstacles.view.tick % 3..)
        .zip(entrances.map(|(cell, _)| centre_of(cell)))
        .min_by_key(|&(luck, it)| (luck % 3 + 1) * chart.distance(centre_of(from), it) as u32)?;
    Some(Goal { place, radius: 0.0 })
}

/// Beside a wall, the middle of the way is often on the border between two cells.
fn roomiest_point(obstacles: &Obstacles, cell: IVec2) -> Waypoint {
    let at = |place| Waypoint {
        place,
        room: obstacles.room(place),
    };
    let centre = at(centre_of(cell));
    if obstacles.chart.cells.near(cell).clearance() != 1 {
        return centre;
    }
    let open = HOPS.iter().filter(|&hop| !obstacles.blocks(cell + hop));
    let shifted = open.map(|hop| at(centre.place + hop.as_vec2() * (HALF_BLOCK - 0.5)));
    shifted.fold(centre, |best, other| {
        let is_roomier = other.room > best.room + 1.0;
        if is_roomier { other } else { best }
    })
}

/// Routes run between open cells, but a ship may be in a half block.
fn open_cell_near(obstacles: &Obstacles, position: Vec2) -> Option<IVec2> {
    let around = [IVec2::ZERO].iter().chain(&HOPS);
    let open = (around.filter_map(|hop| obstacles.chart.cells.on_map(cell_at(position) + hop)))
        .filter(|&cell| !obstacles.blocks(cell));
    open.min_by_key(|&cell| obstacles.chart.distance(position, centre_of(cell)) as u32)
}
