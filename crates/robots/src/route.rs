//! Finding a way through the caves, block by block.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec2};
use xpilot_formats::map::{Grid, centre_of};

use crate::Chart;
use crate::chart::{STEPS, cell_at, rounded};
use crate::hazard::{BARRED, Hazards, can_step, may_open};
use crate::terrain::{BLOCK_SIDE, Terrain};

/// How many goals one route can pass.
pub(crate) const MOST_GOALS: usize = 3;
/// What a straight and a diagonal step cost in open space.
const STRAIGHT: u32 = 10;
const DIAGONAL: u32 = 14;
/// The arrival of a route's first cell.
const START: Mark = 9;
/// Added to an arrival from a cell at which one goal fewer had been met.
const FROM_EARLIER_LEG: Mark = 16;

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

    fn holds(&self, cell: IVec2, chart: &Chart) -> bool {
        chart.offset(centre_of(cell), self.place).length_squared()
            <= self.cell_radius() * self.cell_radius()
    }
}

/// The cells to pass, from start to end, each with the number of goals met before it.
pub(crate) type Route = [(IVec2, usize)];

/// A cell that the search can go on from, in one word so that the heap is quick. The most promising
/// sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Lead(u64);

impl Lead {
    /// `estimate` is of the whole route by way of `cell`, which is on the grid.
    fn new(estimate: u32, cell: IVec2, leg: usize) -> Self {
        Self(u64::from(estimate) << 32 | (cell.x as u64) << 20 | (cell.y as u64) << 8 | leg as u64)
    }

    fn cell(self) -> IVec2 {
        IVec2::new((self.0 >> 20 & 0xfff) as i32, (self.0 >> 8 & 0xfff) as i32)
    }

    fn leg(self) -> usize {
        (self.0 & 0xff) as usize
    }
}

/// The best way found to a cell: its cost, above a bit for "closed" and 5 for the arrival, which is
/// 1 more than the step that led there. 0 is no way. A plain number, so that unused memory stays
/// untouched.
type Mark = u32;
const COST_SHIFT: u32 = 6;
const CLOSED: Mark = 32;

/// The working memory of an A* search.
#[derive(Debug)]
pub(crate) struct Search {
    /// For each leg, in column order. Most routes have one leg, and leave the rest untouched.
    marks: Vec<Mark>,
    marked: Vec<u32>,
    frontier: BinaryHeap<Reverse<Lead>>,
    route: Vec<(IVec2, usize)>,
    /// A failed search has seen the whole of its cave, and numbers it so that none need fail again.
    /// 0 is a cave that no search has exhausted.
    caves: Vec<u16>,
    caves_known: u16,
}

impl Search {
    pub(crate) fn new(grid: &Grid) -> Self {
        let cells = grid.size().element_product() as usize;
        Self {
            marks: vec![0; MOST_GOALS * cells],
            marked: Vec::new(),
            frontier: BinaryHeap::new(),
            route: Vec::new(),
            caves: vec![0; cells],
            caves_known: 0,
        }
    }

    /// The last that was found.
    pub(crate) fn route(&self) -> &Route {
        &self.route
    }

    /// Looks for a way for a ship of this `thrust` past as many of the goals as walls allow, and tells
    /// whether there is one to the first.
    pub(crate) fn find(
        &mut self,
        terrain: &Terrain,
        from: IVec2,
        goals: &[Goal],
        thrust: f32,
    ) -> bool {
        let hazards = Hazards::new(terrain, thrust);
        // A first failure maps the cave, which tells the second try what to leave out.
        let found = (0..2).any(|_| {
            let within_cave = goals
                .iter()
                .take(MOST_GOALS)
                .take_while(|goal| self.may_reach(terrain.chart, from, goal))
                .count();
            self.explore(terrain.chart, &hazards, from, &goals[..within_cave])
                .is_some()
        });
        found
            && self
                .route
                .iter()
                .all(|&(cell, _)| hazards.at(cell) < BARRED)
    }

    /// False only where it is known that walls part them.
    pub(crate) fn may_reach(&self, chart: &Chart, from: IVec2, goal: &Goal) -> bool {
        let cave = |cell| chart.grid().index_of(cell).map(|index| self.caves[index]);
        let reach =
            ((goal.cell_radius() / BLOCK_SIDE) as i32 + 1).min(chart.grid().size().max_element());
        let around = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| IVec2::new(x, y)));
        around.map(|step| cell_at(goal.place) + step).any(|cell| {
            cave(cell) == cave(from) && may_open(chart, cell) && goal.holds(cell, chart)
        })
    }

    fn explore(
        &mut self,
        chart: &Chart,
        hazards: &Hazards,
        from: IVec2,
        goals: &[Goal],
    ) -> Option<()> {
        let (grid, cells) = (chart.grid(), self.caves.len());
        let estimator = Estimator::new(chart, goals)?;
        for index in self.marked.drain(..) {
            self.marks[index as usize] = 0;
        }
        self.frontier.clear();
        let start = grid.index_of(from)?;
        self.marks[start] = START;
        self.marked.push(start as u32);
        self.frontier
            .push(Reverse(Lead::new(0, on_grid(from, grid), 0)));

        while let Some(Reverse(lead)) = self.frontier.pop() {
            let (cell, leg) = (lead.cell(), lead.leg());
            let mark = &mut self.marks[leg * cells + grid.index_of(cell)?];
            if *mark & CLOSED != 0 {
                continue;
            }
            *mark |= CLOSED;
            let so_far = *mark >> COST_SHIFT;
            let met = goals[leg].holds(cell, chart);
            if met && leg + 1 == goals.len() {
                self.retrace(grid, cell, leg);
                return Some(());
            }
            let is_open = chart.clearance(cell) > 1;
            // A route may also fly on into a goal before it turns for the next.
            for onward in leg..leg + 1 + usize::from(met) {
                for (arrival, step) in (1..).zip(STEPS) {
                    let Some(index) = grid.index_of(cell + step) else {
                        continue;
                    };
                    let index = onward * cells + index;
                    let known = self.marks[index];
                    let length = if arrival <= 4 { STRAIGHT } else { DIAGONAL };
                    let is_beaten = |cost: u32| known != 0 && known >> COST_SHIFT <= cost;
                    if known & CLOSED != 0
                        || is_beaten(so_far + length)
                        || !(is_open || can_step(chart, cell, step))
                    {
                        continue;
                    }
                    let next = on_grid(cell + step, grid);
                    let cost = (so_far + length * hazards.at(next)).min(Mark::MAX >> COST_SHIFT);
                    if is_beaten(cost) {
                        continue;
                    }
                    if known == 0 {
                        self.marked.push(index as u32);
                    }
                    let earlier = if onward > leg { FROM_EARLIER_LEG } else { 0 };
                    self.marks[index] = cost << COST_SHIFT | earlier | arrival;
                    let estimate = cost.saturating_add(estimator.remaining(next, onward));
                    self.frontier
                        .push(Reverse(Lead::new(estimate, next, onward)));
                }
            }
        }

        self.caves_known = self.caves_known.saturating_add(1);
        for &index in &self.marked {
            self.caves[index as usize % cells] = self.caves_known;
        }
        None
    }

    fn retrace(&mut self, grid: &Grid, end: IVec2, leg: usize) {
        let back = |&(cell, leg): &(IVec2, usize)| {
            let arrival = self.marks[leg * self.caves.len() + grid.index_of(cell)?] % CLOSED;
            let step = STEPS.get((arrival % FROM_EARLIER_LEG) as usize - 1)?;
            Some((
                on_grid(cell - step, grid),
                leg - (arrival / FROM_EARLIER_LEG) as usize,
            ))
        };
        self.route.clear();
        self.route
            .extend(std::iter::successors(Some((end, leg)), back));
        self.route.reverse();
    }
}

/// The same cell, brought back over the seam if it is beyond.
fn on_grid(cell: IVec2, grid: &Grid) -> IVec2 {
    if cell.min_element() >= 0 && cell.cmplt(grid.size()).all() {
        cell
    } else {
        cell.rem_euclid(grid.size())
    }
}

/// Guesses the cost that is still to come.
struct Estimator<'a> {
    chart: &'a Chart,
    goals: &'a [Goal],
    /// Pixels from each goal to the last.
    beyond: [f32; MOST_GOALS],
    /// Guessing too high finds a route a little longer than the best far sooner.
    eagerness: f32,
}

impl<'a> Estimator<'a> {
    fn new(chart: &'a Chart, goals: &'a [Goal]) -> Option<Self> {
        let mut beyond = [0.0; MOST_GOALS];
        for leg in (0..goals.len().checked_sub(1)?).rev() {
            beyond[leg] = beyond[leg + 1] + chart.distance(goals[leg].place, goals[leg + 1].place);
        }
        let eagerness = if goals.len() > 1 { 1.25 } else { 2.4 };
        Some(Self {
            chart,
            goals,
            beyond,
            eagerness,
        })
    }

    fn remaining(&self, cell: IVec2, leg: usize) -> u32 {
        let pixels = self.chart.distance(centre_of(cell), self.goals[leg].place) + self.beyond[leg];
        rounded(pixels * self.eagerness * (STRAIGHT as f32 / BLOCK_SIDE)) as u32
    }
}
