//! Finding a way through the caves, block by block.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec2};
use xpilot_formats::map::{Block, Grid, cell_at, centre_of};

use crate::Chart;
use crate::chart::STEPS;
use crate::terrain::{BLOCK_SIDE, Terrain};

/// How many goals one route can pass.
pub(crate) const MOST_GOALS: usize = 3;
/// What a straight and a diagonal step cost in open space.
const STRAIGHT: u32 = 10;
const DIAGONAL: u32 = 14;
/// The hazard of a block that this ship can neither pass nor remove, though others can.
const BARRED: u32 = 5000;
/// The arrival of a route's first cell.
const START: u8 = 9;
/// Added to an arrival from a cell at which one goal fewer had been met.
const FROM_EARLIER_LEG: u8 = 16;

/// Somewhere to get within `radius` of, whatever walls are between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Goal {
    pub(crate) place: Vec2,
    pub(crate) radius: f32,
}

impl Goal {
    /// Near enough to be on the same side of any wall.
    pub(crate) fn beside(place: Vec2) -> Self {
        Self {
            place,
            radius: 60.0,
        }
    }

    /// The part of the radius that a ship aims for, so as not to miss.
    pub(crate) fn sure_radius(&self) -> f32 {
        (self.radius - 15.0).max(0.0)
    }

    /// Every point is this near to the centre of some cell.
    fn cell_radius(&self) -> f32 {
        self.sure_radius().max(25.0)
    }

    fn blocks_from(&self, cell: IVec2, chart: &Chart) -> f32 {
        (chart.distance(centre_of(cell), self.place) - self.cell_radius()) / BLOCK_SIDE
    }
}

/// The cells to pass, from start to end, each with the number of goals met before it.
pub(crate) type Route = Vec<(IVec2, usize)>;

/// A cell that the search can go on from. The most promising sorts first.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Lead {
    /// Of the whole route by way of this cell.
    estimate: u32,
    cost: u32,
    cell: [i16; 2],
    leg: u8,
    /// Its entry for [`Search::arrivals`].
    arrival: u8,
}

/// The working memory of an A* search. Each list is in column order.
#[derive(Debug)]
pub(crate) struct Search {
    /// For each leg, 0 if this search has not closed the cell; otherwise 1 more than the step that
    /// led there.
    arrivals: Vec<[u8; MOST_GOALS]>,
    closed: Vec<u32>,
    frontier: BinaryHeap<Reverse<Lead>>,
    /// A failed search has seen the whole of its cave, and numbers it so that none need fail again.
    /// 0 is a cave that no search has exhausted.
    caves: Vec<u16>,
    caves_known: u16,
}

impl Search {
    pub(crate) fn new(grid: &Grid) -> Self {
        let cells = grid.size().element_product() as usize;
        Self {
            arrivals: vec![[0; MOST_GOALS]; cells],
            closed: Vec::new(),
            frontier: BinaryHeap::new(),
            caves: vec![0; cells],
            caves_known: 0,
        }
    }

    /// A way for a ship of this `thrust` past as many of the goals as walls allow, if the first.
    pub(crate) fn find(
        &mut self,
        terrain: &Terrain,
        from: IVec2,
        goals: &[Goal],
        thrust: f32,
    ) -> Option<Route> {
        // A first failure maps the cave, which tells the second try what to leave out.
        let route = (0..2).find_map(|_| {
            let within_cave = goals
                .iter()
                .take(MOST_GOALS)
                .take_while(|goal| self.may_reach(terrain.chart, from, goal))
                .count();
            self.explore(terrain, from, &goals[..within_cave], thrust)
        })?;
        route
            .iter()
            .all(|&(cell, _)| hazard(terrain, cell, thrust) < BARRED)
            .then_some(route)
    }

    /// False only where it is known that walls part them.
    pub(crate) fn may_reach(&self, chart: &Chart, from: IVec2, goal: &Goal) -> bool {
        let cave = |cell| chart.grid().index_of(cell).map(|index| self.caves[index]);
        let reach =
            ((goal.cell_radius() / BLOCK_SIDE) as i32 + 1).min(chart.grid().size().max_element());
        let around = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| IVec2::new(x, y)));
        around.map(|step| cell_at(goal.place) + step).any(|cell| {
            cave(cell) == cave(from)
                && may_open(chart, cell)
                && goal.blocks_from(cell, chart) <= 0.0
        })
    }

    fn explore(
        &mut self,
        terrain: &Terrain,
        from: IVec2,
        goals: &[Goal],
        thrust: f32,
    ) -> Option<Route> {
        let (chart, grid) = (terrain.chart, terrain.chart.grid());
        let estimator = Estimator::new(chart, goals)?;
        for index in self.closed.drain(..) {
            self.arrivals[index as usize] = [0; MOST_GOALS];
        }
        self.frontier.clear();
        let packed = |cell: IVec2| cell.rem_euclid(grid.size()).to_array().map(|n| n as i16);
        self.frontier.push(Reverse(Lead {
            estimate: 0,
            cost: 0,
            cell: packed(from),
            leg: 0,
            arrival: START,
        }));

        while let Some(Reverse(lead)) = self.frontier.pop() {
            let (cell, leg) = (IVec2::from(lead.cell.map(i32::from)), usize::from(lead.leg));
            let index = grid.index_of(cell)?;
            if self.arrivals[index][leg] != 0 {
                continue;
            }
            self.arrivals[index][leg] = lead.arrival;
            self.closed.push(index as u32);
            let met = goals[leg].blocks_from(cell, chart) <= 0.0;
            if met && leg + 1 == goals.len() {
                return Some(self.retrace(grid, cell, leg));
            }
            // A route may also fly on into a goal before it turns for the next.
            for onward in leg..=leg + usize::from(met) {
                for (arrival, step) in (1..).zip(STEPS) {
                    let next = cell + step;
                    if grid
                        .index_of(next)
                        .is_some_and(|index| self.arrivals[index][onward] == 0)
                        && can_step(chart, cell, step)
                    {
                        let length = if arrival <= 4 { STRAIGHT } else { DIAGONAL };
                        let cost = lead
                            .cost
                            .saturating_add(length * hazard(terrain, next, thrust));
                        self.frontier.push(Reverse(Lead {
                            estimate: cost.saturating_add(estimator.remaining(next, onward)),
                            cost,
                            cell: packed(next),
                            leg: onward as u8,
                            arrival: arrival + if onward > leg { FROM_EARLIER_LEG } else { 0 },
                        }));
                    }
                }
            }
        }

        self.caves_known = self.caves_known.saturating_add(1);
        for &index in &self.closed {
            self.caves[index as usize] = self.caves_known;
        }
        None
    }

    fn retrace(&self, grid: &Grid, end: IVec2, leg: usize) -> Route {
        let back = |&(cell, leg): &(IVec2, usize)| {
            let arrival = self.arrivals[grid.index_of(cell)?][leg];
            let step = STEPS.get(usize::from(arrival % FROM_EARLIER_LEG) - 1)?;
            Some((
                (cell - step).rem_euclid(grid.size()),
                leg - usize::from(arrival / FROM_EARLIER_LEG),
            ))
        };
        let mut route: Route = std::iter::successors(Some((end, leg)), back).collect();
        route.reverse();
        route
    }
}

/// Guesses the cost that is still to come.
struct Estimator<'a> {
    chart: &'a Chart,
    goals: &'a [Goal],
    /// Blocks from each goal to the last.
    beyond: [f32; MOST_GOALS],
    /// Guessing too high finds a route a little longer than the best far sooner.
    eagerness: f32,
}

impl<'a> Estimator<'a> {
    fn new(chart: &'a Chart, goals: &'a [Goal]) -> Option<Self> {
        let mut beyond = [0.0; MOST_GOALS];
        for leg in (0..goals.len().checked_sub(1)?).rev() {
            beyond[leg] = beyond[leg + 1]
                + chart.distance(goals[leg].place, goals[leg + 1].place) / BLOCK_SIDE;
        }
        let eagerness = if goals.len() > 1 { 1.25 } else { 1.8 };
        Some(Self {
            chart,
            goals,
            beyond,
            eagerness,
        })
    }

    fn remaining(&self, cell: IVec2, leg: usize) -> u32 {
        let blocks = self.chart.distance(centre_of(cell), self.goals[leg].place) / BLOCK_SIDE
            + self.beyond[leg];
        (blocks * STRAIGHT as f32 * self.eagerness) as u32
    }
}

/// Whether any ship could ever be in a cell.
fn may_open(chart: &Chart, cell: IVec2) -> bool {
    chart.grid().get(cell).is_some_and(|block| {
        !block.is_solid() || matches!(block, Block::Target { .. } | Block::Cannon { .. })
    })
}

/// A diagonal step passes between two blocks, which must be open or slope away from it.
fn can_step(chart: &Chart, from: IVec2, step: IVec2) -> bool {
    let leaves_room = |side: IVec2| match chart.grid().get(from + side) {
        Some(Block::HalfWall(corner)) => corner.diagonal() == 2 * side - step,
        block => block.is_some_and(|block| !block.is_solid()),
    };
    chart.clearance(from) > 1
        || may_open(chart, from + step)
            && (step.element_product() == 0
                || [step * IVec2::X, step * IVec2::Y]
                    .into_iter()
                    .all(leaves_room))
}

/// How many times dearer than open space a block is.
fn hazard(terrain: &Terrain, cell: IVec2, thrust: f32) -> u32 {
    let chart = terrain.chart;
    let squeezed = |axis: IVec2| {
        terrain.obstacle(cell + axis).is_some() && terrain.obstacle(cell - axis).is_some()
    };
    let walls = match chart.clearance(cell) {
        0 if terrain.weak_spot(cell).is_some() => 60,
        0 if terrain.obstacle(cell).is_some() => BARRED,
        0 | 1 if squeezed(IVec2::X) || squeezed(IVec2::Y) => 14,
        0 | 1 => 4,
        2 => 2,
        _ => 1,
    };
    let block = match chart.grid()[cell] {
        Block::Wormhole(kind) if kind.is_entrance() => 80,
        Block::Friction => {
            (20.0 * (chart.rules.block_friction - chart.rules.friction)).min(20.0) as u32
        }
        _ => 0,
    };
    let pull = chart.map.gravity_at(cell).length_squared() / (thrust * thrust);
    walls + block + (12.0 * pull).min(60.0) as u32
}
