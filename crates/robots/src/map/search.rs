//! Finding a way through the caves, block by block.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec2};
use xpilot_formats::map::centre_of;

use super::cells::{BLOCK_SIDE, Cells, HOPS, cell_at, rounded};
use super::chart::Chart;
use super::costs::{BARRED, Costs};
use super::obstacles::Obstacles;

/// How many goals one route can pass.
pub(crate) const MOST_GOALS: usize = 3;
/// What a straight and a diagonal hop cost in open space.
const STRAIGHT: u32 = 10;
const DIAGONAL: u32 = 14;
/// The most blocks that one hop crosses in open space.
const LONGEST_STRIDE: u8 = 3;

/// Somewhere to get within `radius` of, whatever walls are between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Goal {
    pub(crate) place: Vec2,
    pub(crate) radius: f32,
}

impl Goal {
    pub(crate) fn within(radius: f32, place: Vec2) -> Self {
        Self { place, radius }
    }

    /// Near enough to be on the same side of any wall.
    pub(crate) fn beside(place: Vec2) -> Self {
        Self::within(60.0, place)
    }

    /// The part of the radius that a ship aims for, so as not to miss.
    pub(super) fn sure_radius(&self) -> f32 {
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

    /// Whether any of its cells is in the same cave as `from`.
    fn is_open_to(&self, from: IVec2, chart: &Chart) -> bool {
        let cave = |cell| chart.caves.at(&chart.cells, cell);
        let reach =
            ((self.cell_radius() / BLOCK_SIDE) as i32 + 1).min(chart.cells.size.max_element());
        let around = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| IVec2::new(x, y)));
        let (middle, ours) = (cell_at(self.place), cave(from));
        (around.map(|hop| middle.wrapping_add(hop)))
            .any(|cell| self.holds(cell, chart) && cave(cell) == ours)
    }
}

/// The cells to pass, from start to end, each with the number of goals met before it.
pub(super) type Path = [(IVec2, usize)];

/// A cell that the search can go on from, in one word so that the heap is quick. The most promising
/// sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u64);

impl Candidate {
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

/// The best way found to a cell. From the top: its cost, a bit for "closed", one for an arrival from
/// an earlier leg, two for the blocks of the hop that led there, and three for its direction. 0 is
/// no way. A plain number, so that unused memory stays untouched.
type Mark = u32;
const COST_SHIFT: u32 = 7;
const CLOSED: Mark = 64;
const FROM_EARLIER_LEG: Mark = 32;
const STRIDE_SHIFT: u32 = 3;

/// The working memory of an A* search. No search depends on what the last has left in it.
#[derive(Default)]
struct Search {
    /// For each leg, by the index of the cell.
    marks: Vec<Mark>,
    marked: Vec<u32>,
    frontier: BinaryHeap<Reverse<Candidate>>,
    path: Vec<(IVec2, usize)>,
}

thread_local! {
    /// It is as large as the map, so the robots of all games on a thread use the same one.
    static SEARCH: RefCell<Search> = RefCell::default();
}

/// Looks for a way for a ship of this `thrust` from an open cell of the map past as many of the goals
/// as walls allow. If there is one to the first, it is handed to `take`.
pub(super) fn find(
    obstacles: &Obstacles,
    from: IVec2,
    goals: &[Goal],
    thrust: f32,
    take: impl FnOnce(&Path),
) -> Option<()> {
    let (chart, costs) = (obstacles.chart, Costs::new(obstacles, thrust));
    let open = (goals.iter().take(MOST_GOALS)).take_while(|goal| goal.is_open_to(from, chart));
    SEARCH.with_borrow_mut(|search| {
        search.explore(chart, &costs, from, &goals[..open.count()])?;
        let is_passable = search.path.iter().all(|&(cell, _)| costs.at(cell) < BARRED);
        is_passable.then(|| take(&search.path))
    })
}

impl Search {
    fn explore(&mut self, chart: &Chart, costs: &Costs, from: IVec2, goals: &[Goal]) -> Option<()> {
        let (cells, estimator) = (&chart.cells, Estimator::new(chart, goals)?);
        (self.marked.drain(..)).for_each(|index| self.marks[index as usize] = 0);
        if self.marks.len() < goals.len() * cells.count() {
            self.marks = vec![0; goals.len() * cells.count()];
        }
        self.frontier.clear();
        self.marks[cells.index(from)] = 1 << COST_SHIFT;
        self.marked.push(cells.index(from) as u32);
        self.frontier.push(Reverse(Candidate::new(0, from, 0)));

        while let Some(Reverse(best)) = self.frontier.pop() {
            let (cell, leg) = (best.cell(), best.leg());
            let mark = &mut self.marks[leg * cells.count() + cells.index(cell)];
            if *mark & CLOSED != 0 {
                continue;
            }
            *mark |= CLOSED;
            let so_far = *mark >> COST_SHIFT;
            let met = goals[leg].holds(cell, chart);
            if met && leg + 1 == goals.len() {
                self.retrace(cells, cell, leg);
                return Some(());
            }
            // Where every block costs the same, a hop may cross several, unless the goal is near.
            let (clearance, centre) = (cells.near(cell).clearance(), centre_of(cell));
            let may_stride = clearance > 2 && costs.even.is_some() && goals.len() == 1;
            let is_far = |goal: Goal| chart.distance(centre, goal.place) > goal.radius + 140.0;
            let stride = match may_stride && is_far(goals[0]) {
                true => u32::from(LONGEST_STRIDE.min(clearance - 1)),
                false => 1,
            };
            // A route may also fly on into a goal before it turns for the next.
            for onward in leg..leg + 1 + usize::from(met) {
                let remaining = estimator.remaining(centre, stride as f32, onward);
                for (direction, (&hop, remaining)) in (0..).zip(HOPS.iter().zip(remaining)) {
                    let Some(next) = cells.on_map(cell + hop * stride as i32) else {
                        continue;
                    };
                    let index = onward * cells.count() + cells.index(next);
                    let known = self.marks[index];
                    let length = stride * if direction < 4 { STRAIGHT } else { DIAGONAL };
                    let is_beaten = |cost: u32| known != 0 && known >> COST_SHIFT <= cost;
                    if known & CLOSED != 0
                        || is_beaten(so_far + length)
                        || !(clearance > 1 || cells.can_hop(cell, hop))
                    {
                        continue;
                    }
                    let cost = (so_far + length * costs.at(next)).min(Mark::MAX >> COST_SHIFT);
                    if is_beaten(cost) {
                        continue;
                    }
                    if known == 0 {
                        self.marked.push(index as u32);
                    }
                    let earlier = if onward > leg { FROM_EARLIER_LEG } else { 0 };
                    self.marks[index] =
                        cost << COST_SHIFT | earlier | stride << STRIDE_SHIFT | direction;
                    let estimate = cost.saturating_add(remaining);
                    (self.frontier).push(Reverse(Candidate::new(estimate, next, onward)));
                }
            }
        }
        None
    }

    fn retrace(&mut self, cells: &Cells, end: IVec2, leg: usize) {
        let back = |&(cell, leg): &(IVec2, usize)| {
            let mark = self.marks[leg * cells.count() + cells.index(cell)];
            let stride = (mark % FROM_EARLIER_LEG) >> STRIDE_SHIFT;
            let before = cells.on_map(cell - HOPS[mark as usize % HOPS.len()] * stride as i32)?;
            // No hop led to the first cell.
            (stride > 0).then_some((before, leg - usize::from(mark & FROM_EARLIER_LEG != 0)))
        };
        self.path.clear();
        (self.path).extend(std::iter::successors(Some((end, leg)), back));
        self.path.reverse();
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

    /// After each of the hops from a place, of so many blocks. All at once is quicker.
    #[inline]
    fn remaining(&self, from: Vec2, stride: f32, leg: usize) -> [u32; HOPS.len()] {
        let way = self.chart.offset(from, self.goals[leg].place);
        let mut costs = [0; HOPS.len()];
        for (cost, hop) in costs.iter_mut().zip(HOPS) {
            let pixels = (way - hop.as_vec2() * (stride * BLOCK_SIDE)).length() + self.beyond[leg];
            *cost = rounded(pixels * self.eagerness * (STRAIGHT as f32 / BLOCK_SIDE)) as u32;
        }
        costs
    }
}
