//! The questions whose answers depend on what a map's walls are made of.

use std::fmt::Debug;

use glam::{IVec2, Vec2};
use xpilot_formats::map::Team;
use xpilot_motion::Surroundings;

use super::chart::Chart;
use super::obstacles::Obstacles;
use super::route::Waypoint;
use super::search::Stop;

/// Every cell that is given is on the map.
pub(super) trait Walls: Debug + Send + Sync {
    /// Pixels to the nearest wall from a point that is `within` a cell by one, measured from its
    /// centre. The answer is exact up to a block.
    fn room(&self, obstacles: &Obstacles, cell: IVec2, within: Vec2) -> f32;

    /// Whether a straight line meets a wall that its ends may tell nothing of.
    fn is_crossed(&self, obstacles: &Obstacles, from: Vec2, way: Vec2) -> bool;

    /// Whether a place is inside a wall, whatever room there seems to be.
    fn is_buried(&self, obstacles: &Obstacles, place: Vec2) -> bool;

    /// Whether nothing stands between `from` and the thing at the end of `way`.
    fn is_in_sight(&self, obstacles: &Obstacles, from: Vec2, way: Vec2) -> bool;

    /// Whether a wormhole's entrance lies within `reach` of a place, to either side.
    fn swallows(&self, obstacles: &Obstacles, place: Vec2, reach: Vec2) -> bool;

    /// Where to shoot to remove what closes the way at a waypoint, if this ship can.
    fn blocker(&self, obstacles: &Obstacles, place: Vec2) -> Option<Vec2>;

    /// The cell that a route from this position starts in.
    fn first_cell(&self, obstacles: &Obstacles, position: Vec2) -> Option<IVec2>;

    /// The point that stands for a cell in a search.
    fn point_of(&self, chart: &Chart, cell: IVec2) -> Vec2;

    /// How many times dearer than open space a cell by a wall is, when it is entered by this hop.
    fn cost(&self, obstacles: &Obstacles, cell: IVec2, hop: usize) -> u32;

    /// Adds the points by which a ship makes a stop of its route.
    fn add_waypoints(&self, obstacles: &Obstacles, stop: Stop, waypoints: &mut Vec<Waypoint>);

    fn surroundings(&self, chart: &Chart, position: Vec2) -> Surroundings;

    /// The team that has a base there.
    fn base_team_at(&self, chart: &Chart, position: Vec2) -> Option<Team>;

    /// If a ball's home is there, whether it starts with a ball.
    fn treasure_at(&self, chart: &Chart, position: Vec2) -> Option<bool>;
}
