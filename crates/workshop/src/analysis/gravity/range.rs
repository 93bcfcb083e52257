//! All the places that a ship might fly to. What lies outside them is out of its reach for certain,
//! unless it bounces back and forth to gather speed.
//!
//! Each of the four directions is taken alone, as if the whole engine served it. A ship must come to
//! rest in a direction before it turns back, so its speed that way comes from one run-up. The search
//! therefore sweeps the map line by line, and carries along the most energy that a run can have.
//! Within a line, a run may shift sideways at no cost, to wherever the ship is known to get.

use std::collections::{BTreeMap, VecDeque};

use glam::IVec2;
use xpilot_formats::map::Facing;
use xpilot_motion::{MAX_SPEED, clicks};

use super::field::Field;

/// Slopes, seams and wormholes lead runs round in circles. Each time round adds at least this
/// factor, so that the search ends.
const ROUNDING: f32 = 1.05;
/// When so many rounds have found no new place, a run that still grows is taken to have no limit.
const PATIENCE: usize = 12;
/// Keeping a launch takes as long as looking at so many points.
const LOOKS_IN_A_LAUNCH: usize = 24;
const MOST_ENERGY: f32 = MAX_SPEED * MAX_SPEED / 2.0;

/// The best that a ship can do in one direction.
#[derive(Clone, Copy, Default)]
struct Run {
    /// Half the square of its speed.
    energy: f32,
    /// The [`Field::gain`] of the place that it comes from.
    gain: f32,
}

/// For each direction, half the square of a speed.
pub(super) type Energies = [f32; 4];

/// The strongest pull on a way that a ship cannot take.
#[derive(Clone, Copy)]
pub(super) struct Barrier {
    pub(super) index: usize,
    pub(super) pull: f32,
}

pub(super) struct Range<'a> {
    field: &'a Field<'a>,
    is_reached: Vec<bool>,
    /// In the order of finding.
    reached: Vec<usize>,
    /// How many of those have been followed to where a ship can get from rest.
    followed: usize,
    has_warped: bool,
    /// The box of points round all that is reached.
    low: IVec2,
    high: IVec2,
    /// For each direction, the runs that a sweep does not find by itself, by [`Self::key`].
    launches: [BTreeMap<(i32, i32), Run>; 4],
    into_wormholes: Energies,
    fastest: Energies,
    /// Rounds of sweeps since a place was found.
    idle_rounds: usize,
    has_changed: bool,
}

/// The axis of a direction, and the other one.
fn axes(facing: Facing) -> (usize, usize) {
    (facing as usize % 2, 1 - facing as usize % 2)
}

impl<'a> Range<'a> {
    pub(super) fn new(field: &'a Field) -> Self {
        Self {
            field,
            is_reached: vec![false; field.lattice.len()],
            reached: Vec::new(),
            followed: 0,
            has_warped: false,
            low: IVec2::MAX,
            high: IVec2::MIN,
            launches: Default::default(),
            into_wormholes: Energies::default(),
            fastest: Energies::default(),
            idle_rounds: 0,
            has_changed: false,
        }
    }

    /// Begins again, with a ship that may be at any of the `starts`, and as fast as `energies` say.
    pub(super) fn start(&mut self, starts: &[usize], energies: Energies) {
        self.forget_after(0);
        (self.followed, self.has_warped, self.idle_rounds) = (0, false, 0);
        (self.low, self.high, self.launches) = (IVec2::MAX, IVec2::MIN, Default::default());
        (self.into_wormholes, self.fastest) = Default::default();
        self.field.spend(starts.len());
        self.launch_all(starts, energies);
    }

    fn forget_after(&mut self, count: usize) {
        for index in self.reached.drain(count..) {
            self.is_reached[index] = false;
        }
    }

    pub(super) fn reached(&self) -> &[usize] {
        &self.reached
    }

    /// Anywhere in what has been searched.
    pub(super) fn fastest(&self) -> Energies {
        self.fastest
    }

    /// Searches until it finds a point that is a goal. False is proof, and then the range is complete.
    pub(super) fn may_reach(&mut self, is_goal: impl Fn(usize) -> bool) -> bool {
        let mut tested = 0;
        loop {
            let news = &self.reached[tested..];
            if !self.field.spend(news.len()) || news.iter().any(|&it| is_goal(it)) {
                return true;
            }
            tested = self.reached.len();
            if self.followed < tested {
                self.follow();
            } else if self.has_changed {
                (self.has_changed, self.idle_rounds) = (false, self.idle_rounds + 1);
                Facing::ALL.into_iter().for_each(|it| self.sweep(it));
                self.launch_all(
                    &self.field.exits[..self.exits_in_use()],
                    self.into_wormholes,
                );
            } else {
                return false;
            }
        }
    }

    fn exits_in_use(&self) -> usize {
        self.field.exits.len() * usize::from(self.has_warped)
    }

    /// The barrier on the shortest way from a complete range to a goal. `None` if walls alone shut
    /// the goal off.
    pub(super) fn barrier(&mut self, is_goal: impl Fn(usize) -> bool) -> Option<Barrier> {
        let (field, count, mut has_warped) = (self.field, self.reached.len(), self.has_warped);
        let none = |&index: &usize| (index, Barrier { index, pull: 0.0 });
        let (mut front, mut found) = (VecDeque::from_iter(self.reached.iter().map(none)), None);
        while let Some((index, worst)) = front.pop_front().filter(|_| field.spend(1)) {
            if is_goal(index) {
                found = Some(worst);
                break;
            }
            let point = field.lattice.point(index);
            for next in field.ways_on(index, &mut has_warped) {
                if !std::mem::replace(&mut self.is_reached[next], true) {
                    let step = field.lattice.steps(index).find(|it| it.1 == next);
                    let pull = step.map_or(0.0, |(facing, _)| field.pull_against(point, facing));
                    let here = Some(Barrier { index, pull }).filter(|_| pull > worst.pull);
                    self.reached.push(next);
                    front.push_back((next, here.unwrap_or(worst)));
                }
            }
        }
        self.forget_after(count);
        found
    }

    fn reach(&mut self, index: usize) {
        if !std::mem::replace(&mut self.is_reached[index], true) {
            let point = self.field.lattice.point(index);
            (self.low, self.high) = (self.low.min(point), self.high.max(point));
            (self.has_changed, self.idle_rounds) = (true, 0);
            self.reached.push(index);
        }
    }

    /// Takes the steps from the next point that need no run-up.
    fn follow(&mut self) {
        let (field, index) = (self.field, self.reached[self.followed]);
        let point = field.lattice.point(index);
        self.followed += 1;
        for (facing, next) in field.lattice.steps(index) {
            if !self.is_reached[next] && field.gain(point, facing) > 0.0 {
                self.reach(next);
            }
        }
        if field.is_entrance[index] && !std::mem::replace(&mut self.has_warped, true) {
            field.exits.iter().for_each(|&exit| self.reach(exit));
        }
    }

    /// A point's line and its place in the line.
    fn key(point: IVec2, facing: Facing) -> (i32, i32) {
        let (along, across) = axes(facing);
        (point[along], point[across])
    }

    /// Adds more starts to the search that is under way.
    pub(super) fn launch_all(&mut self, starts: &[usize], energies: Energies) {
        for &index in starts {
            self.reach(index);
            for (facing, energy) in Facing::ALL.into_iter().zip(energies) {
                self.launch(index, facing, Run { energy, gain: 0.0 });
            }
        }
    }

    fn launch(&mut self, index: usize, facing: Facing, run: Run) {
        let key = Self::key(self.field.lattice.point(index), facing);
        let launches = &mut self.launches[facing as usize];
        let known = launches.get(&key).map_or(0.0, |it| it.energy);
        if run.energy.min(MOST_ENERGY) > known {
            let energy = match self.idle_rounds < PATIENCE {
                true => (run.energy * ROUNDING).min(MOST_ENERGY),
                false => MOST_ENERGY,
            };
            launches.insert(key, Run { energy, ..run });
            self.has_changed = true;
        }
        self.field.spend(LOOKS_IN_A_LAUNCH);
    }

    fn sweep(&mut self, facing: Facing) {
        let (along, across) = axes(facing);
        let (lattice, sign) = (self.field.lattice, facing.unit()[along]);
        let places = self.low[across]..self.high[across] + 1;
        // What comes into each place of the line.
        let mut runs = vec![Run::default(); places.len()];
        let mut line = if sign > 0 { self.low } else { self.high }[along];
        while (self.low[along]..=self.high[along]).contains(&line) && self.field.spend(runs.len()) {
            let point = |place: i32| match along {
                0 => IVec2::new(line, place),
                _ => IVec2::new(place, line),
            };
            let slot = |place: i32| (place - places.start) as usize;
            for stretch in self.stretches(places.clone(), point, across) {
                let places = stretch.iter().cloned().flatten();
                let gains = places.clone().map(|it| self.field.gain(point(it), facing));
                let gain = gains.fold(f32::MIN, f32::max);
                let launched = stretch.iter().flat_map(|part| {
                    self.launches[facing as usize].range((line, part.start)..(line, part.end))
                });
                let (before, after) = self.cross(
                    places.clone().map(|it| runs[slot(it)]),
                    launched.map(|(_, &run)| run),
                    (gain, along),
                );
                for place in places {
                    let index = lattice.index(point(place));
                    self.pass(index, facing, before.max(after));
                    runs[slot(place)] = Run::default();
                    if after > 0.0 && lattice.is_free(index, facing) {
                        let next = lattice.index(point(place) + facing.unit());
                        runs[slot(place)] = Run {
                            energy: after,
                            gain,
                        };
                        self.reach(next);
                        if !(0..lattice.size()[along]).contains(&(line + sign)) {
                            self.launch(next, facing, runs[slot(place)]);
                        }
                    }
                }
            }
            line += sign;
        }
    }

    /// The parts of a line that are reached, and that no wall divides. One that lies across the seam
    /// has two pieces.
    fn stretches(
        &self,
        places: std::ops::Range<i32>,
        point: impl Fn(i32) -> IVec2,
        across: usize,
    ) -> Vec<[std::ops::Range<i32>; 2]> {
        let lattice = self.field.lattice;
        let joins_the_last = |place: i32| {
            let [last, this] = [place - 1, place].map(|it| lattice.index(point(it)));
            let [onwards, back] = [across, across + 2].map(|it| Facing::ALL[it]);
            self.is_reached[last] && (lattice.is_free(last, onwards) || lattice.is_free(this, back))
        };
        let mut all: Vec<[std::ops::Range<i32>; 2]> = Vec::new();
        for place in places.filter(|&it| self.is_reached[lattice.index(point(it))]) {
            match all.last_mut() {
                Some([stretch, _]) if joins_the_last(place) => stretch.end += 1,
                _ => all.push([place..place + 1, 0..0]),
            }
        }
        if let [[first, rest], .., [last, _]] = &mut all[..]
            && first.start == 0
            && joins_the_last(0)
        {
            *rest = last.clone();
            all.pop();
        }
        all
    }

    /// The most energy before and after a stretch, for runs that have `come` from the last line or
    /// are `launched` in this one.
    fn cross(
        &self,
        come: impl Iterator<Item = Run>,
        launched: impl Iterator<Item = Run>,
        (gain, along): (f32, usize),
    ) -> (f32, f32) {
        let engine = &self.field.engine;
        let work = gain * self.field.lattice.spacing()[along] as f32 / clicks::PIXEL as f32;
        // Gravity is felt once a step, so a change in it may count half a step early or late.
        let with_luck = |run: Run| {
            run.energy + (gain - run.gain).abs() * (2.0 * run.energy).sqrt() * engine.share / 2.0
        };
        // One that is launched may start half way through.
        let launched = launched.map(|run| with_luck(run) - work.min(0.0) / 2.0);
        let at_rest = engine.surge * engine.surge / 2.0;
        let before = come.map(with_luck).chain(launched).fold(at_rest, f32::max);
        let top_speed = gain / engine.friction + engine.surge;
        let most = before.max(top_speed * top_speed / 2.0).min(MOST_ENERGY);
        (before, (before + work).min(most))
    }

    /// Hands a run on to the slopes and the wormhole at a point.
    fn pass(&mut self, index: usize, facing: Facing, energy: f32) {
        let (field, way) = (self.field, facing as usize);
        self.fastest[way] = self.fastest[way].max(energy);
        if field.is_entrance[index] {
            self.into_wormholes[way] = self.into_wormholes[way].max(energy);
        }
        for side in field.lattice.turns(index, facing) {
            let speed = (2.0 * energy).sqrt().min(field.engine.fastest_bounce);
            let energy = (speed * field.engine.kept_on_a_slope).powi(2) / 2.0;
            self.launch(index, side, Run { energy, gain: 0.0 });
        }
    }
}
