//! Finding a way through the caves, cell by cell.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec2};

use super::cells::{BLOCK_SIDE, Cells, HOPS, rounded, square};
use super::chart::Chart;
use super::costs::{BARRED, Costs};
use super::obstacles::Obstacles;

/// How many goals one route can pass.
pub(crate) const MOST_GOALS: usize = 3;
/// What a straight and a diagonal hop cost in open space.
const STRAIGHT: u32 = 10;
const DIAGONAL: u32 = 14;
/// Every point is within this many pixels of the centre of some cell.
const CELL_REACH: f32 = 25.0;
/// The most cells that one hop crosses in open space.
const LONGEST_STRIDE: u8 = 3;

/// Somewhere to get within `radius` of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Goal {
    pub(crate) place: Vec2,
    pub(crate) radius: f32,
    /// Pixels by which a ship aims inside the radius, so as not to miss.
    margin: f32,
    /// Otherwise it does not matter what walls are between.
    is_to_be_seen: bool,
}

impl Goal {
    /// Nearer than this, only a thin wall can be between.
    const BESIDE: f32 = 60.0;

    pub(crate) fn within(radius: f32, place: Vec2) -> Self {
        Self {
            place,
            radius,
            margin: 15.0,
            is_to_be_seen: radius <= Self::BESIDE,
        }
    }

    /// For a ship that stays there, and so needs less of a margin than one that flies past.
    pub(crate) fn resting_within(radius: f32, place: Vec2) -> Self {
        Self {
            margin: 5.0,
            ..Self::within(radius, place)
        }
    }

    /// Near, and on the same side of any wall.
    pub(crate) fn beside(place: Vec2) -> Self {
        Self::within(Self::BESIDE, place)
    }

    /// Where a ball can be picked up. A ball area may keep a ship from getting beside it.
    pub(crate) fn by_ball(ball: Vec2, chart: &Chart) -> Self {
        let reach =
            (chart.map.polygons()).map_or(0.0, |_| chart.rules.ball_connector_length - 15.0);
        Self {
            radius: reach.max(Self::BESIDE),
            ..Self::beside(ball)
        }
    }

    /// The part of the radius that a ship aims for.
    pub(super) fn sure_radius(&self) -> f32 {
        (self.radius - self.margin).max(0.0)
    }

    fn cell_radius(&self) -> f32 {
        self.sure_radius().max(CELL_REACH)
    }

    /// For a cell on the map. It measures as the rules do, which may not be over the seam.
    #[inline]
    fn holds(&self, cell: IVec2, obstacles: &Obstacles) -> bool {
        let (chart, radius) = (obstacles.chart, self.cell_radius());
        let is_within = |radius: f32, point| {
            (chart.map.extent().offset(point, self.place)).length_squared() <= radius * radius
        };
        let centre = chart.cells.centre_of(cell);
        if !is_within(radius + 2.0 * BLOCK_SIDE, centre) {
            return false;
        }
        let point = chart.walls.point_of(chart, cell);
        // Seen from the goal, since that may be inside the target or the ball area that it is of.
        let way = chart.offset(self.place, point);
        (is_within(radius, point) || is_within(CELL_REACH, centre))
            && !(self.is_to_be_seen
                && chart
                    .walls
                    .is_crossed(&obstacles.for_a_ball(), self.place, way))
    }

    /// Whether any of its cells is in the same cave as `from`.
    fn is_open_to(&self, from: IVec2, obstacles: &Obstacles) -> bool {
        let Chart { cells, caves, .. } = obstacles.chart;
        let reach = ((self.cell_radius() / BLOCK_SIDE) as i32 + 1).min(cells.size.max_element());
        let (middle, ours) = (cells.at(self.place), caves.at(cells, from));
        (square(reach).filter_map(|hop| cells.on_map(middle.wrapping_add(hop))))
            .any(|cell| self.holds(cell, obstacles) && caves.at(cells, cell) == ours)
    }
}

/// A cell that a route passes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    pub(super) cell: IVec2,
    /// The number of goals met before it.
    pub(super) leg: usize,
    /// Which of the [`HOPS`] leads to it. None leads to the first.
    pub(super) hop: Option<usize>,
}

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
/// an earlier leg, two for the cells of the hop that led there, and three for its direction. 0 is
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
    path: Vec<Stop>,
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
    take: impl FnOnce(&[Stop]),
) -> Option<()> {
    let costs = Costs::new(obstacles, thrust);
    let open = (goals.iter().take(MOST_GOALS)).take_while(|goal| goal.is_open_to(from, obstacles));
    SEARCH.with_borrow_mut(|search| {
        search.explore(obstacles, &costs, from, &goals[..open.count()])?;
        let is_passable = |it: &Stop| it.hop.is_none_or(|hop| costs.at(it.cell, hop) < BARRED);
        let passable = search.path.iter().take_while(|it| is_passable(it)).count();
        let (path, barred) = search.path.split_at(passable);
        let meets_a_goal = barred.first().is_none_or(|stop| stop.leg > 0);
        meets_a_goal.then(|| take(path))
    })
}

impl Search {
    fn explore(
        &mut self,
        obstacles: &Obstacles,
        costs: &Costs,
        from: IVec2,
        goals: &[Goal],
    ) -> Option<()> {
        let chart = obstacles.chart;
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
            let met = goals[leg].holds(cell, obstacles);
            if met && leg + 1 == goals.len() {
                self.retrace(cells, cell, leg);
                return Some(());
            }
            // Where every cell costs the same, a hop may cross several, unless the goal is near.
            let (clearance, centre) = (cells.near(cell).clearance(), cells.centre_of(cell));
            let hops = cells.hops(cell);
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
                        || !hops.has(direction as usize)
                    {
                        continue;
                    }
                    let cost = (so_far + length * costs.at(next, direction as usize))
                        .min(Mark::MAX >> COST_SHIFT);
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
        let (mut cell, mut leg) = (end, leg);
        self.path.clear();
        loop {
            let mark = self.marks[leg * cells.count() + cells.index(cell)];
            let stride = (mark % FROM_EARLIER_LEG) >> STRIDE_SHIFT;
            let hop = (stride > 0).then_some(mark as usize % HOPS.len());
            self.path.push(Stop { cell, leg, hop });
            let Some(before) = hop.and_then(|hop| cells.on_map(cell - HOPS[hop] * stride as i32))
            else {
                break;
            };
            (cell, leg) = (before, leg - usize::from(mark & FROM_EARLIER_LEG != 0));
        }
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

    /// After each of the hops from a place, of so many cells. All at once is quicker.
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
