//! Finding a way through the caves, block by block.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;
use xpilot_formats::map::{Block, Grid, centre_of};

use crate::Chart;

/// The cells to pass, from start to end.
pub(crate) type Route = Vec<IVec2>;

const STEPS: [IVec2; 8] = [
    IVec2::X,
    IVec2::Y,
    IVec2::NEG_X,
    IVec2::NEG_Y,
    IVec2::new(1, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
];
/// What a straight and a diagonal step cost in open space.
const STRAIGHT: u32 = 10;
const DIAGONAL: u32 = 14;

/// A cell that the search can go on from. The most promising sorts first.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Lead {
    /// Of the whole route by way of this cell.
    estimate: u32,
    cost: u32,
    cell: [i32; 2],
    /// Its entry for [`Search::arrivals`].
    arrival: u8,
}

/// The working memory of an A* search. Each list is in column order.
#[derive(Debug)]
pub(crate) struct Search {
    /// 0 for a cell that this search has not closed; otherwise 1 more than the step that led there.
    arrivals: Vec<u8>,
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
            arrivals: vec![0; cells],
            closed: Vec::new(),
            frontier: BinaryHeap::new(),
            caves: vec![0; cells],
            caves_known: 0,
        }
    }

    pub(crate) fn find(
        &mut self,
        chart: &Chart,
        from: IVec2,
        to: IVec2,
        thrust: f32,
    ) -> Option<Route> {
        let grid = chart.grid();
        let (start, end) = (grid.index_of(from)?, grid.index_of(to)?);
        if self.caves[start] != self.caves[end] || !chart.is_open(from) || !chart.is_open(to) {
            return None;
        }
        for index in self.closed.drain(..) {
            self.arrivals[index as usize] = 0;
        }
        self.frontier.clear();
        self.frontier.push(Reverse(Lead {
            estimate: 0,
            cost: 0,
            cell: from.rem_euclid(grid.size()).into(),
            arrival: u8::MAX,
        }));

        while let Some(Reverse(Lead {
            cost,
            cell,
            arrival,
            ..
        })) = self.frontier.pop()
        {
            let cell = IVec2::from(cell);
            let index = grid.index_of(cell)?;
            if self.arrivals[index] != 0 {
                continue;
            }
            self.arrivals[index] = arrival;
            self.closed.push(index as u32);
            if index == end {
                return Some(self.retrace(grid, cell));
            }
            for (arrival, step) in (1..).zip(STEPS) {
                let next = cell + step;
                if grid
                    .index_of(next)
                    .is_some_and(|index| self.arrivals[index] == 0)
                    && can_step(chart, cell, step)
                {
                    let length = if step.element_product() == 0 {
                        STRAIGHT
                    } else {
                        DIAGONAL
                    };
                    let cost = cost.saturating_add(length * hazard(chart, next, thrust));
                    let estimate = cost.saturating_add(estimate(grid, next, to));
                    self.frontier.push(Reverse(Lead {
                        estimate,
                        cost,
                        cell: next.rem_euclid(grid.size()).into(),
                        arrival,
                    }));
                }
            }
        }

        self.caves_known = self.caves_known.saturating_add(1);
        for &index in &self.closed {
            self.caves[index as usize] = self.caves_known;
        }
        None
    }

    fn retrace(&self, grid: &Grid, end: IVec2) -> Route {
        let back = |&cell: &IVec2| {
            let step = STEPS.get(usize::from(self.arrivals[grid.index_of(cell)?]) - 1)?;
            Some((cell - step).rem_euclid(grid.size()))
        };
        let mut route: Route = std::iter::successors(Some(end), back).collect();
        route.reverse();
        route
    }
}

/// A diagonal step passes between two blocks, which must be open or slope away from it.
fn can_step(chart: &Chart, from: IVec2, step: IVec2) -> bool {
    let leaves_room = |side: IVec2| match chart.grid().get(from + side) {
        Some(Block::HalfWall(corner)) => corner.diagonal() == 2 * side - step,
        block => block.is_some_and(|block| !block.is_solid()),
    };
    chart.is_open(from + step)
        && (step.element_product() == 0
            || [step * IVec2::X, step * IVec2::Y]
                .into_iter()
                .all(leaves_room))
}

/// How many times dearer than open space a block is.
fn hazard(chart: &Chart, cell: IVec2, thrust: f32) -> u32 {
    let walls = match chart.clearance(cell) {
        0 if matches!(chart.grid()[cell], Block::Wormhole(_)) => 40,
        0 | 1 => {
            let squeezed = |axis: IVec2| !chart.is_open(cell + axis) && !chart.is_open(cell - axis);
            if squeezed(IVec2::X) || squeezed(IVec2::Y) {
                12
            } else {
                4
            }
        }
        2 => 2,
        _ => 1,
    };
    let pull = chart.map.gravity_at(cell).length_squared() / (thrust * thrust);
    walls + (12.0 * pull).min(60.0) as u32
}

/// Too high on purpose: a route a little longer than the best is found far sooner.
fn estimate(grid: &Grid, from: IVec2, to: IVec2) -> u32 {
    const EAGERNESS: f32 = 1.6;
    let blocks =
        grid.offset(centre_of(from), centre_of(to)).length() / xpilot_formats::map::BLOCK as f32;
    (blocks * STRAIGHT as f32 * EAGERNESS) as u32
}
