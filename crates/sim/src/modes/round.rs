//! The clock of a round and of the game, and starting afresh.

use xpilot_formats::map::{Mode, Team};

use super::{outcome, race};
use crate::event::{Event, Outcome};
use crate::now::Now;
use crate::objects::damage;
use crate::ships::{leaving, life};
use crate::state::{Bench, Entities, Objects, Pilots, Progress, Round, SparkKind};

/// How long robots may play on once every human is out, since they may never settle it.
const OVERTIME_SECONDS: i32 = 60;

pub(crate) fn start_game_clock(now: &Now, pilots: &Pilots, round: &mut Round) {
    let minutes = now.rules.game_duration;
    if minutes > 0.0 && pilots.humans() > 0 {
        let ticks = (minutes * now.rules.ticks(60) as f32) as u32;
        round.game_ticks_left.get_or_insert(ticks.max(1));
    }
}

pub(super) fn start_clock(now: &mut Now, pilots: &mut Pilots, round: &mut Round) {
    let (seconds, were_held) = (now.rules.round_delay, pilots.are_held());
    pilots.held_for = now.rules.ticks(seconds).min(i16::MAX.into());
    if pilots.are_held() && !were_held {
        now.events.push(Event::RoundDelayed { seconds });
    }
    set_round_clock(now, round);
}

pub(crate) fn set_round_clock(now: &Now, round: &mut Round) {
    let seconds = now.rules.max_round_time;
    round.ticks_left = (seconds > 0).then(|| now.rules.ticks(seconds) as u32);
}

/// The last thing in a tick: runs the clocks and sees whether anyone has won.
pub(crate) fn referee(now: &mut Now, all: &mut Entities, round: &mut Round) {
    if let Some(ticks @ 1..) = &mut round.game_ticks_left {
        *ticks -= 1;
        if *ticks == 0 {
            end_game(now, all, round, true);
        }
    }
    if round.game_over {
        return;
    }
    if all.pilots.are_held() {
        all.pilots.held_for -= 1;
        (now.events).extend((!all.pilots.are_held()).then_some(Event::RoundStarted));
    } else {
        run_clocks(now, &all.pilots, round);
    }
    if let Some(outcome) = outcome::judge(now, &all.pilots, &all.objects.balls, round) {
        end(now, all, round, outcome);
    }
}

fn run_clocks(now: &mut Now, pilots: &Pilots, round: &mut Round) {
    let (was_in_time, run_down) = (!round.is_out_of_time(), |ticks: u32| {
        ticks.saturating_sub(1)
    });
    round.ticks_left = round.ticks_left.map(run_down);
    let overtime = (round.overtime).map_or(now.rules.ticks(OVERTIME_SECONDS) as u32, run_down);
    round.overtime = outcome::are_humans_out(pilots).then_some(overtime);
    if was_in_time && round.is_out_of_time() {
        now.events.push(Event::TimeUp);
    }
}

pub(super) fn end(now: &mut Now, all: &mut Entities, round: &mut Round, outcome: Outcome) {
    let mut deadliest = None;
    match now.stage.mode {
        Mode::Race => race::close(now, &mut all.pilots),
        Mode::FreeForAll | Mode::Teams => {
            deadliest = outcome::reward(now, &mut all.pilots, outcome)
        }
    }
    round.played += i32::from(now.stage.mode != Mode::FreeForAll && outcome != Outcome::Restarted);
    now.events.push(Event::RoundEnded {
        outcome,
        deadliest,
        played: round.played,
    });
    reset(now, all, round);
    match (1..=round.played).contains(&now.rules.rounds_to_play) {
        true => end_game(now, all, round, false),
        false => start_clock(now, &mut all.pilots, round),
    }
}

fn end_game(now: &mut Now, all: &mut Entities, round: &mut Round, time_up: bool) {
    (round.game_over, round.played, all.pilots.held_for) = (true, 0, 0);
    (round.ticks_left, round.overtime) = (None, None);
    (round.cashed, round.finishers) = ([0; Team::COUNT], 0);
    leaving::dismiss_tanks(now, all, |_| true);
    let (pilots, balls) = (&mut all.pilots, &mut all.objects.balls);
    for seat in pilots.seats_where(|pilot| !pilot.is_paused()) {
        life::bench(now, pilots, balls, seat, Bench::Dead);
    }
    now.events.push(Event::GameOver { time_up });
}

pub(crate) fn new_game(now: &mut Now, all: &mut Entities, round: &mut Round) {
    all.pilots.team_scores = [0.0; Team::COUNT];
    all.pilots.iter_mut().for_each(|pilot| pilot.score = 0.0);
    (round.played, round.game_began) = (0, now.tick);
    restart(now, all, round);
}

/// A new round with no winner.
pub(crate) fn restart(now: &mut Now, all: &mut Entities, round: &mut Round) {
    round.game_over = false;
    round.game_ticks_left.take_if(|&mut ticks| ticks == 0);
    start_game_clock(now, &all.pilots, round);
    reset(now, all, round);
    start_clock(now, &mut all.pilots, round);
}

fn reset(now: &mut Now, all: &mut Entities, round: &mut Round) {
    round.began = now.tick;
    (round.cashed, round.finishers, round.overtime) = ([0; Team::COUNT], 0, None);
    let (clears, mode) = (now.rules.reset, now.stage.mode);
    // A race can only start from the grid.
    let regroups = clears || mode == Mode::Race;
    leaving::dismiss_tanks(now, all, |_| regroups);
    if clears {
        clear(&mut all.objects);
    }
    for pilot in all.pilots.iter_mut() {
        (pilot.round_kills, pilot.round_deaths, pilot.progress) = (0, 0, Progress::default());
        (pilot.bench, pilot.ship.ball_in_reach) = (None, None);
        if clears {
            pilot.shots_in_flight = 0;
        }
        if !pilot.is_paused() && !pilot.is_tank() {
            // Waiting for the round was not idling.
            (pilot.lives, pilot.last_active) = (now.rules.full_lives(), now.tick);
            if regroups {
                life::send_home(now, pilot, &mut all.objects.balls);
            }
        }
    }
    if mode != Mode::FreeForAll {
        all.objects.put_balls_at_home(now.stage, now.rules);
    }
    if mode == Mode::Teams && clears {
        damage::recall_targets(now, &mut all.fixtures.targets, |_| true);
    }
}

/// Wreckage and asteroids stay, and the balls follow the mode.
fn clear(objects: &mut Objects) {
    let Objects {
        last_id: _,
        shots,
        sparks,
        balls: _,
        warheads,
        pulses,
        packs,
        asteroids: _,
        effects: _,
    } = objects;
    shots.clear();
    warheads.clear();
    pulses.clear();
    packs.clear();
    sparks.retain(|kind| matches!(kind, SparkKind::Wreckage { .. }));
}
