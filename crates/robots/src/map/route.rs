//! A way through the caves, as points to fly past.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::obstacles::Obstacles;
use super::search::{self, Goal, Stop};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Waypoint {
    pub(crate) place: Vec2,
    pub(crate) room: f32,
}

impl Waypoint {
    pub(super) fn at(place: Vec2, obstacles: &Obstacles) -> Self {
        let room = obstacles.room(place);
        Self { place, room }
    }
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
        let from = obstacles.chart.walls.first_cell(obstacles, position)?;
        let mut take = |goals: &[Goal], by_wormhole| {
            search::find(obstacles, from, goals, thrust, |path| {
                self.by_wormhole = by_wormhole;
                self.adopt(obstacles, path, &goals[0]);
            })
        };
        take(goals, false).or_else(|| take(&[wormhole(obstacles, from)?], true))
    }

    fn adopt(&mut self, obstacles: &Obstacles, path: &[Stop], goal: &Goal) {
        self.waypoints.clear();
        for &stop in path {
            (obstacles.chart.walls).add_waypoints(obstacles, stop, &mut self.waypoints);
            if stop.leg == 0 {
                self.gate = self.waypoints.len() - 1;
            }
        }
        let gate = &mut self.waypoints[self.gate];
        let outward = obstacles.chart.offset(goal.place, gate.place);
        if outward.length() > goal.sure_radius() {
            *gate = Waypoint::at(
                goal.place + outward.normalize() * goal.sure_radius(),
                obstacles,
            );
        }
    }
}

/// Where a wormhole lets out is partly luck, so any is worth a try, and not always the same.
fn wormhole(obstacles: &Obstacles, from: IVec2) -> Option<Goal> {
    let (chart, cells) = (obstacles.chart, &obstacles.chart.cells);
    let cave = |cell| chart.caves.at(cells, cell);
    let mouths = (chart.places.mouths.iter().copied())
        .filter(|&mouth| cells.at(mouth) != from && cave(cells.at(mouth)) == cave(from));
    let (_, place) = (obstacles.view.tick % 3..)
        .zip(mouths)
        .min_by_key(|&(luck, it)| {
            (luck % 3 + 1) * chart.distance(cells.centre_of(from), it) as u32
        })?;
    Some(Goal::within(0.0, place))
}
