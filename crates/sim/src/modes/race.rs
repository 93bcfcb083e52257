//! Checkpoints, laps and the finish.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{BLOCK, centre_of};
use xpilot_pilot::Heading;

use crate::pilot::{Bench, Pilot, Seat};
use crate::{Event, Reason, World};

/// How far a pilot has come in this race. Times are ticks spent flying.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(crate) struct Progress {
    /// 0 until the start is first passed.
    pub(crate) lap: u16,
    /// An index into the map's checkpoints.
    pub(crate) next: u8,
    /// The last checkpoint passed and the heading there, where a new ship appears.
    pub(crate) last_passed: Option<(IVec2, Heading)>,
    /// It has been out of the start's reach in this lap. Without that, a course that lies within one
    /// circle would be run standing still, race after race.
    left_start: bool,
    clock: u32,
    lap_began: u32,
    best_lap: Option<u32>,
}

impl Pilot {
    fn is_racing(&self) -> bool {
        !self.is_tank() && !self.is_paused() && self.bench != Some(Bench::Waiting)
    }

    fn best_lap(&self) -> Option<u32> {
        self.progress.best_lap.filter(|_| self.is_racing())
    }
}

impl World {
    pub(crate) fn run_race(&mut self) {
        if self.arena.map().checkpoints().is_empty() {
            return;
        }
        let mut finishers = Vec::new();
        for seat in 0..self.pilots.len() {
            let pilot = &self.pilots[seat];
            if !self.can_be_hit(pilot) || pilot.is_tank() {
                continue;
            }
            let [at_start, at_next] =
                [0, pilot.progress.next].map(|index| self.is_at_checkpoint(pilot, index));
            let progress = &mut self.pilots[seat].progress;
            progress.clock += u32::from(progress.lap > 0 && self.step.is_first());
            progress.left_start |= !at_start;
            if at_next && (progress.next > 0 || progress.lap == 0 || progress.left_start) {
                self.pass_checkpoint(seat);
            }
            if i32::from(self.pilots[seat].progress.lap) > self.arena.rules.race_laps.max(1) {
                finishers.push(seat);
            }
        }
        if !finishers.is_empty() {
            self.place_finishers(&finishers);
        }
    }

    /// Measured from the block's lower left corner, and through walls.
    fn is_at_checkpoint(&self, pilot: &Pilot, index: u8) -> bool {
        let rules = &self.arena.rules;
        let corner = (self.arena.map().checkpoints()[usize::from(index)] * BLOCK).as_vec2();
        let is_near = |position: Vec2| {
            self.arena.grid().offset(position, corner).length()
                < rules.checkpoint_radius * BLOCK as f32
        };
        if !rules.ballrace {
            return is_near(pilot.ship.craft.body.pixel());
        }
        self.balls.iter().any(|ball| {
            let attached = ball.towed_by.is_some() || !rules.ballrace_connected;
            ball.owner == Some(pilot.id) && attached && is_near(ball.body.pixel())
        })
    }

    fn pass_checkpoint(&mut self, seat: Seat) {
        let (pilot, course) = (&mut self.pilots[seat], self.arena.map().checkpoints());
        let progress = &mut pilot.progress;
        let passed = usize::from(progress.next);
        progress.last_passed = Some((course[passed], pilot.ship.craft.heading));
        progress.next = ((passed + 1) % course.len()) as u8;
        if passed > 0 {
            return;
        }
        if progress.lap == 0 {
            self.events.push(Event::RaceStarted(pilot.id));
        } else {
            let ticks = progress.clock - std::mem::replace(&mut progress.lap_began, progress.clock);
            let best = *progress
                .best_lap
                .insert(progress.best_lap.map_or(ticks, |best| best.min(ticks)));
            self.events.push(Event::LapCompleted {
                pilot: pilot.id,
                lap: progress.lap,
                ticks,
                best,
            });
        }
        progress.lap = progress.lap.saturating_add(1);
        progress.left_start = false;
    }

    /// Those who finish in the same tick share their places' points.
    fn place_finishers(&mut self, finishers: &[Seat]) {
        let field = self.pilots.iter().filter(|pilot| pilot.is_racing()).count();
        let ahead = usize::from(self.round.finishers);
        self.round.finishers = self.round.finishers.saturating_add(finishers.len() as u16);
        let purse: usize = (ahead..ahead + finishers.len())
            .map(|place| (10 + 2 * field).checked_shr(place as u32).unwrap_or(0))
            .sum();
        let (points, position) = ((purse / finishers.len()) as f32, (ahead + 1) as u16);
        for &seat in finishers {
            let pilot = &self.pilots[seat];
            self.events.push(Event::Finished {
                pilot: pilot.id,
                position,
                ticks: pilot.progress.clock,
                points,
            });
            self.award(
                seat,
                points,
                pilot.ship.craft.body.cell(),
                Reason::Position(position),
            );
            self.bench(seat, Bench::Dead);
        }
    }

    pub(super) fn is_race_over(&self) -> bool {
        let someone_finished = self.round.finishers > 0;
        let mut left = self.contenders().filter(|pilot| pilot.bench.is_none());
        let decided = match (left.next(), left.next()) {
            (None, _) => true,
            (Some(last), None) if last.progress.lap > 0 => someone_finished,
            _ => someone_finished && !self.arena.rules.limited_lives,
        };
        decided || self.round.is_out_of_time()
    }

    /// Rewards the fastest lap, and lines up the next race by lap time.
    pub(super) fn close_race(&mut self) {
        let mut order: Vec<Seat> = (0..self.pilots.len())
            .filter(|&seat| self.pilots[seat].home.base.is_some())
            .collect();
        order.sort_by_key(|&seat| self.pilots[seat].best_lap().unwrap_or(u32::MAX));

        if let Some(ticks) = self.pilots.iter().filter_map(Pilot::best_lap).min() {
            let field = self.pilots.iter().filter(|pilot| pilot.is_racing()).count();
            let holders: Vec<Seat> = (0..self.pilots.len())
                .filter(|&seat| self.pilots[seat].best_lap() == Some(ticks))
                .collect();
            let reason = Reason::FastestLap {
                shared: holders.len() > 1,
            };
            for &seat in &holders {
                self.award(
                    seat,
                    (5 + field) as f32,
                    self.pilots[seat].ship.craft.body.cell(),
                    reason,
                );
            }
            self.events.push(Event::FastestLap {
                pilots: holders.iter().map(|&seat| self.pilots[seat].id).collect(),
                ticks,
            });
        }

        let map = self.arena.map();
        let from_start = |base: usize| {
            map.grid()
                .offset(
                    centre_of(map.checkpoints()[0]),
                    centre_of(map.bases()[base].cell),
                )
                .length_squared()
        };
        let mut grid: Vec<usize> = (0..map.bases().len()).collect();
        grid.sort_by(|&a, &b| from_start(a).total_cmp(&from_start(b)));
        for (seat, base) in order.into_iter().zip(grid) {
            self.move_home(seat, self.home_at(base).0);
        }
    }
}
