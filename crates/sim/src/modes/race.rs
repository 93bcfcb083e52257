//! Checkpoints, laps and the finish.

use xpilot_formats::map::BLOCK;
use xpilot_motion::Body;

use crate::event::{Event, Reason};
use crate::now::Now;
use crate::pilots::{bases, score};
use crate::ships::life;
use crate::state::{Ball, Bench, Pilot, Pilots, Round, Seat};

fn is_racing(pilot: &Pilot) -> bool {
    !pilot.is_tank() && !pilot.is_paused() && pilot.bench != Some(Bench::Waiting)
}

fn best_lap(pilot: &Pilot) -> Option<u32> {
    pilot.progress.best_lap.filter(|_| is_racing(pilot))
}

pub(crate) fn run(now: &mut Now, pilots: &mut Pilots, balls: &mut [Ball], round: &mut Round) {
    let mut finishers = Vec::new();
    for seat in pilots.seats() {
        if !pilots.can_be_hit(seat) || pilots[seat].is_tank() {
            continue;
        }
        let pilot = &mut pilots[seat];
        let [at_start, at_next] = [0, pilot.progress.next].map(|it| is_at(now, pilot, balls, it));
        let progress = &mut pilot.progress;
        progress.clock += u32::from(progress.lap > 0 && now.step.is_first());
        progress.left_start |= !at_start;
        if at_next && (progress.next > 0 || progress.lap == 0 || progress.left_start) {
            pass_checkpoint(now, pilot);
            let has_lapped = usize::from(pilot.progress.next) == 1 % now.map().checkpoints().len();
            if has_lapped && now.rules.elimination {
                eliminate(now, pilots, balls, seat);
            }
        }
        if i32::from(pilots[seat].progress.lap) > now.rules.race_laps.max(1) {
            finishers.push(seat);
        }
    }
    if finishers.is_empty() {
        return;
    }

    // Those who finish in the same step share their places' points.
    let (field, ahead) = (pilots.count(is_racing), usize::from(round.finishers));
    round.finishers = round.finishers.saturating_add(finishers.len() as u16);
    let prize = |place: usize| (10 + 2 * field).checked_shr(place as u32).unwrap_or(0);
    let purse: usize = (ahead..ahead + finishers.len()).map(prize).sum();
    let (points, position) = ((purse / finishers.len()) as f32, (ahead + 1) as u16);
    for seat in finishers {
        let (pilot, ticks) = (pilots[seat].id, pilots[seat].progress.clock);
        now.events.push(Event::Finished {
            pilot,
            position,
            ticks,
            points,
        });
        score::award(now, pilots, seat, points, Reason::Position(position));
        life::bench(now, pilots, balls, seat, Bench::Dead);
    }
}

/// When a pilot has finished a lap and only one other has yet to, that one is out.
fn eliminate(now: &mut Now, pilots: &mut Pilots, balls: &mut [Ball], leader: Seat) {
    let lap = pilots[leader].progress.lap;
    let behind =
        pilots.seats_where(|it| is_racing(it) && it.bench.is_none() && it.progress.lap < lap);
    if let [last] = behind[..]
        && lap > 1
    {
        now.events.push(Event::Eliminated(pilots[last].id));
        life::bench(now, pilots, balls, last, Bench::Dead);
    }
}

/// Measured through walls.
fn is_at(now: &Now, pilot: &Pilot, balls: &[Ball], checkpoint: u8) -> bool {
    let place = now.stage.sites.checkpoints[usize::from(checkpoint)];
    let radius = now.rules.checkpoint_radius * BLOCK as f32;
    let is_near = |body: &Body| now.extent().offset(body.pixel(), place).length() < radius;
    if !now.rules.ballrace {
        return is_near(pilot.body());
    }
    balls.iter().any(|ball| {
        let attached = ball.towed_by.is_some() || !now.rules.ballrace_connected;
        ball.owner == Some(pilot.id) && attached && is_near(&ball.body)
    })
}

fn pass_checkpoint(now: &mut Now, pilot: &mut Pilot) {
    let (progress, course) = (&mut pilot.progress, now.map().checkpoints());
    let passed = usize::from(progress.next);
    progress.last_passed = Some((course[passed].position, pilot.ship.craft.heading));
    progress.next = ((passed + 1) % course.len()) as u8;
    if passed > 0 {
        return;
    }
    if progress.lap == 0 {
        now.events.push(Event::RaceStarted(pilot.id));
    } else {
        let ticks = progress.clock - std::mem::replace(&mut progress.lap_began, progress.clock);
        let best = progress.best_lap.map_or(ticks, |best| best.min(ticks));
        progress.best_lap = Some(best);
        now.events.push(Event::LapCompleted {
            pilot: pilot.id,
            lap: progress.lap,
            ticks,
            best,
        });
    }
    (progress.lap, progress.left_start) = (progress.lap.saturating_add(1), false);
}

pub(super) fn is_over(now: &Now, pilots: &Pilots, round: &Round) -> bool {
    let someone_finished = round.finishers > 0;
    let mut left = pilots.contenders().filter(|pilot| pilot.bench.is_none());
    let decided = match (left.next(), left.next()) {
        (None, _) => true,
        (Some(last), None) if last.progress.lap > 0 => someone_finished,
        _ => someone_finished && !now.rules.limited_lives,
    };
    decided || round.is_out_of_time()
}

/// Rewards the fastest lap, and lines up the next race by lap time.
pub(super) fn close(now: &mut Now, pilots: &mut Pilots) {
    let mut order = pilots.seats_where(|pilot| pilot.home.base.is_some());
    order.sort_by_key(|&seat| best_lap(&pilots[seat]).unwrap_or(u32::MAX));

    if let Some(ticks) = pilots.iter().filter_map(best_lap).min() {
        let holders = pilots.seats_where(|pilot| best_lap(pilot) == Some(ticks));
        let (points, shared) = ((5 + pilots.count(is_racing)) as f32, holders.len() > 1);
        for &seat in &holders {
            score::award(now, pilots, seat, points, Reason::FastestLap { shared });
        }
        let pilots = pilots.ids(&holders);
        now.events.push(Event::FastestLap { pilots, ticks });
    }

    let mut grid: Vec<usize> = (0..now.map().bases().len()).collect();
    grid.sort_by(|&a, &b| bases::nearer_the_start(now.map(), a, b));
    for (seat, base) in order.into_iter().zip(grid) {
        bases::move_home(&mut pilots[seat], bases::home_at(now.map(), base).0);
    }
}
