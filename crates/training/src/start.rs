//! How an episode begins: where the ships are, and what each is to do.

use std::ops::Range;

use glam::Vec2;
use xpilot_motion::{Geometry, Space, clicks};
use xpilot_pilot::Heading;
use xpilot_sim::Placement;

use crate::dice::Dice;
use crate::setup::{Setup, id_of};
use crate::task::Task;
use xpilot_goals::Goal;

/// Pixels from a base to a ship that is to land on it, and from one ship in a fight to the last.
const APPROACH: Range<f32> = 120.0..350.0;
const FIGHT: Range<f32> = 280.0..460.0;
/// The same from a base to a racer's start.
const GRID: Range<f32> = 0.0..70.0;
/// A destination lies so many straight lines of this length away.
const LEGS: usize = 3;
const LEG: Range<f32> = 250.0..500.0;
/// Pixels round a start that are free of walls.
const ROOM: i32 = 40;
/// In pixels a tick.
const DRIFT: Range<f32> = 0.0..2.0;

/// For each ship its goal, and its place unless that is its base.
pub(crate) fn deal(setup: &Setup, dice: &mut Dice) -> Vec<(Goal, Option<Placement>)> {
    let (settings, bases) = (&setup.settings, setup.map().bases());
    let mut scout = Scout {
        space: &setup.observer.feelers.space,
        taken: Vec::new(),
        dice,
    };
    let start = |ship| {
        let base = bases[scout.dice.below(bases.len())];
        let place = clicks::to_pixels(base.position);
        let (goal, position) = match (settings.task, setup.team(ship)) {
            (_, Some(team)) => (Goal::Cash(team), None),
            (Task::Land, _) => {
                let facing = Heading::new(base.direction.into());
                (Goal::Land { place, facing }, scout.hop(place, APPROACH))
            }
            (Task::Navigate, _) => {
                let start = scout.hop(place, APPROACH);
                let place = scout.wander(start.unwrap_or(place));
                (Goal::Reach { place }, start)
            }
            (Task::Duel | Task::Melee, _) => {
                let foes = (0..settings.ships()).filter(|&it| !settings.are_friends(ship, it));
                let last = scout.taken.last().copied();
                let beside = last.and_then(|last| scout.hop(last, FIGHT));
                let position = beside.or_else(|| scout.hop(place, APPROACH));
                (Goal::Outlive(foes.map(id_of).collect()), position)
            }
            (Task::Race | Task::Ball, _) => (Goal::Finish, scout.hop(place, GRID)),
        };
        scout.taken.extend(position);
        let placement = position.map(|position| Placement {
            position,
            velocity: scout.dice.vector(DRIFT),
            heading: scout.dice.heading(),
            fuel: setup.rules().initial_fuel as f32,
            shield: false,
        });
        (goal, placement)
    };
    (0..settings.ships()).map(start).collect()
}

/// Finds places that can be flown to, by going only in straight lines from a base.
struct Scout<'a> {
    space: &'a Space,
    dice: &'a mut Dice,
    /// Where the ships so far start.
    taken: Vec<Vec2>,
}

impl Scout<'_> {
    /// An open place in sight, and well away from other ships. In a cramped spot it settles for half of the distance and the room.
    fn hop(&mut self, from: Vec2, distance: Range<f32>) -> Option<Vec2> {
        const TRIES: usize = 64;
        let (walls, extent) = (self.space.walls(|_| true), self.space.extent());
        let start = clicks::from_pixels(from);
        let apart = (0.7 * distance.start).max(2.0 * ROOM as f32);
        (0..2 * TRIES).find_map(|tried| {
            let share = if tried < TRIES { 1.0 } else { 0.5 };
            let end = start + clicks::from_pixels(self.dice.vector(distance.clone()) * share);
            let spot = clicks::confine(extent, end);
            let (place, room) = (
                clicks::to_pixels(spot),
                (ROOM * clicks::PIXEL) as f32 * share,
            );
            let is_apart = |&other| extent.offset(other, place).length() > apart * share;
            (self.taken.iter().all(is_apart)
                && walls.is_clear(spot, glam::IVec2::ZERO, room as i32)
                && walls.between(start, end).is_none())
            .then_some(place)
        })
    }

    /// The farthest of a few walks' ends, which is often round a corner.
    fn wander(&mut self, from: Vec2) -> Vec2 {
        const WALKS: usize = 2;
        let extent = self.space.extent();
        let walk = |_| (0..LEGS).fold(from, |at, _| self.hop(at, LEG).unwrap_or(at));
        let farthest = (0..WALKS)
            .map(walk)
            .max_by_key(|&end| extent.offset(from, end).length() as u32);
        farthest.unwrap_or(from)
    }
}
