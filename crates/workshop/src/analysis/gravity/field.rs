//! A map as the search for a ship's range meets it: points, their gravity, and wormholes.

use std::cell::Cell;

use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{Facing, Role};
use xpilot_motion::clicks;

use super::engine::Engine;
use crate::analysis::lattice::Lattice;

/// The search may look at each point so many times, and at so many more in all. Real maps need far less.
const LOOKS_AT_A_POINT: usize = 32;
const SPARE_LOOKS: usize = 20_000_000;
/// Clicks from a ship's centre at which its outline can touch a wormhole.
const HULL: i32 = 22 * clicks::PIXEL;

pub(super) struct Field<'a> {
    pub(super) map: &'a Map,
    pub(super) lattice: &'a Lattice,
    pub(super) engine: Engine,
    /// For each axis and each column or row of points, the blocks half a step before it, at it, and
    /// half a step after it.
    blocks: [Vec<[i32; 3]>; 2],
    /// For each point, whether a wormhole can catch a ship there.
    pub(super) is_entrance: Vec<bool>,
    /// An entrance may lead to any of these.
    pub(super) exits: Vec<usize>,
    looks_left: Cell<usize>,
}

impl<'a> Field<'a> {
    pub(super) fn new(
        map: &'a Map,
        lattice: &'a Lattice,
        engine: Engine,
        points_by: impl Fn(IVec2) -> Vec<usize>,
    ) -> Self {
        let (half, last) = (lattice.spacing().as_ivec2() / 2, map.extent().blocks() - 1);
        let blocks_of = |axis: usize, line: i32| {
            let middle = lattice.position(IVec2::splat(line));
            [middle - half, middle, middle + half - 1]
                .map(|it| clicks::cell(it)[axis].clamp(0, last[axis]))
        };
        let exits = map.wormholes().iter().filter(|it| it.kind.is_exit());
        let mut field = Self {
            map,
            lattice,
            engine,
            blocks: [0, 1].map(|axis| {
                Vec::from_iter((0..lattice.size()[axis]).map(|line| blocks_of(axis, line)))
            }),
            is_entrance: vec![false; lattice.len()],
            exits: exits.flat_map(|it| points_by(it.position)).collect(),
            looks_left: Cell::new(LOOKS_AT_A_POINT * lattice.len() + SPARE_LOOKS),
        };
        field.mark_entrances();
        field
    }

    fn mark_entrances(&mut self) {
        let holes = self.map.wormholes();
        let boxes: Vec<_> = match self.map.polygons() {
            None => (holes.iter().filter(|it| it.kind.is_entrance()))
                .map(|it| (it.position, it.position))
                .collect(),
            Some(all) => (all.polygons.iter())
                .filter(|it| matches!(it.role, Role::Wormhole(at) if holes[usize::from(at)].kind.is_entrance()))
                .map(|it| (it.bounds().0 - HULL, it.bounds().1 + HULL))
                .collect(),
        };
        for (min, max) in boxes {
            for index in self.points_in(min, max) {
                self.is_entrance[index] = true;
            }
        }
    }

    /// Counts work against the limit, and tells whether more may be done. Once it has said no, the
    /// search proves nothing more.
    pub(super) fn spend(&self, looks: usize) -> bool {
        (self.looks_left).set(self.looks_left.get().saturating_sub(looks));
        self.looks_left.get() > 0
    }

    /// Those in a rectangle of clicks, and the nearest round it.
    pub(super) fn points_in(&self, min: IVec2, max: IVec2) -> Vec<usize> {
        let points = self.lattice.around(min, max).take_while(|_| self.spend(1));
        points.map(|it| self.lattice.index(it)).collect()
    }

    /// In pixels, the short way.
    pub(super) fn offset(&self, from: IVec2, index: usize) -> Vec2 {
        let (extent, to) = (self.map.extent(), self.position(index));
        let extent = match extent.has_edges() {
            true => extent,
            false => extent.wrapping(),
        };
        extent.offset(clicks::to_pixels(from), clicks::to_pixels(to))
    }

    /// In clicks.
    pub(super) fn position(&self, index: usize) -> IVec2 {
        self.lattice.position(self.lattice.point(index))
    }

    /// The least that gravity pulls against a ship that flies one way, near a point on the map.
    pub(super) fn pull_against(&self, point: IVec2, facing: Facing) -> f32 {
        let [columns, rows] = [0, 1].map(|axis| self.blocks[axis][point[axis] as usize]);
        let cell = |end: usize| match facing {
            Facing::Left | Facing::Right => IVec2::new(columns[end], rows[1]),
            Facing::Up | Facing::Down => IVec2::new(columns[1], rows[end]),
        };
        let pull = |end| -self.map.gravity_at(cell(end)).dot(facing.unit().as_vec2());
        pull(0).min(pull(2))
    }

    /// The most speed that a ship gains there in a tick. It can set off from rest if that is positive.
    pub(super) fn gain(&self, point: IVec2, facing: Facing) -> f32 {
        self.engine.best - self.pull_against(point, facing)
    }

    /// Where a ship could go from a point if there were no gravity.
    pub(super) fn ways_on(
        &self,
        index: usize,
        has_warped: &mut bool,
    ) -> impl Iterator<Item = usize> {
        let warps = self.is_entrance[index] && !std::mem::replace(has_warped, true);
        let exits = if warps { &self.exits[..] } else { &[] };
        (self.lattice.steps(index).map(|(_, next)| next)).chain(exits.iter().copied())
    }

    /// For each point, whether a ship could get there from the `starts` if there were no gravity.
    pub(super) fn open_space(&self, starts: impl Iterator<Item = usize>) -> Vec<bool> {
        let (mut is_open, mut has_warped) = (vec![false; self.lattice.len()], false);
        mark(&mut is_open, starts, |index, front| {
            front.extend(self.ways_on(index, &mut has_warped));
        });
        is_open
    }

    /// For each point, whether it is in the *arena*. That is the largest part of the open space in
    /// which a ship can hover, and set off in any direction.
    pub(super) fn arena(&self, is_open: &[bool]) -> Vec<bool> {
        let is_calm = |(index, &is_open): (usize, &bool)| {
            let point = self.lattice.point(index);
            is_open && Facing::ALL.iter().all(|&it| self.gain(point, it) > 0.0)
        };
        let is_calm = Vec::from_iter(is_open.iter().enumerate().map(is_calm));
        let stretch = |marks: &mut [bool], start: usize| {
            mark(marks, [start], |index, front| {
                let steps = self.lattice.steps(index).map(|(_, next)| next);
                front.extend(steps.filter(|&next| is_calm[next]));
            })
        };
        let mut marks = vec![false; is_calm.len()];
        let starts = (0..is_calm.len()).filter(|&it| is_calm[it]);
        let largest = starts.max_by_key(|&start| stretch(&mut marks, start));
        marks.fill(false);
        if let Some(start) = largest {
            stretch(&mut marks, start);
        }
        marks
    }
}

/// Marks the `starts`, and all that `follow` adds for each newly marked point. Tells how many that was.
fn mark(
    marks: &mut [bool],
    starts: impl IntoIterator<Item = usize>,
    mut follow: impl FnMut(usize, &mut Vec<usize>),
) -> usize {
    let (mut front, mut found, mut count) = (Vec::new(), Vec::new(), 0);
    let mut is_new = |&index: &usize| !std::mem::replace(&mut marks[index], true);
    front.extend(starts.into_iter().filter(&mut is_new));
    while let Some(index) = front.pop() {
        count += 1;
        follow(index, &mut found);
        front.extend(found.drain(..).filter(&mut is_new));
    }
    count
}
