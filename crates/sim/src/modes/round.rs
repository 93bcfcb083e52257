//! The clock of a round and of the game, and starting afresh.

use xpilot_formats::map::{Mode, Team};

use super::Progress;
use crate::objects::{Ball, SparkKind};
use crate::pilot::{Bench, Kind, Pilot, Seat};
use crate::{Event, Outcome, World};

/// How long robots may play on once every human is out, since they may never settle it.
const OVERTIME_SECONDS: i32 = 60;

#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct Round {
    /// Ticks until ships can move.
    pub(crate) delay: i32,
    /// Under `maxRoundTime`.
    ticks_left: Option<u32>,
    /// While every human is out.
    overtime: Option<u32>,
    /// Under `gameDuration`, from the first human's arrival.
    game_ticks_left: Option<u32>,
    /// Team rounds and races.
    played: i32,
    /// Balls, by team.
    pub(super) cashed: [u16; Team::COUNT],
    /// How many have finished this race, even if they have left since.
    pub(super) finishers: u16,
    game_over: bool,
}

impl Round {
    pub(crate) fn is_delayed(&self) -> bool {
        self.delay > 0
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        [self.ticks_left, self.overtime].contains(&Some(0))
    }

    /// In ticks, by whichever clock will run out first.
    pub(crate) fn time_left(&self) -> Option<u32> {
        let clocks = [self.ticks_left, self.overtime, self.game_ticks_left];
        clocks.into_iter().flatten().min()
    }
}

impl World {
    /// Brings a pilot who has just joined into the round, or benches it until the next.
    pub(crate) fn admit(&mut self, seat: Seat) {
        let rules = &self.arena.rules;
        let has_rounds = rules.limited_lives || self.arena.map().mode() != Mode::FreeForAll;
        let restarts = has_rounds
            && self.pilots[seat].kind == Kind::Human
            && self.humans() as i32 <= rules.reset_on_human;
        self.pilots[seat].lives = self.full_lives();
        self.start_game_clock();
        if self.round.game_over || self.is_under_way(|_| true) {
            self.bench(seat, Bench::Waiting);
        }
        if self.round.game_over {
            return;
        }
        if self.contenders().count() == 1 || self.round.is_delayed() {
            self.start_clock();
        } else if restarts {
            self.end_round(Outcome::Restarted);
        }
    }

    pub(super) fn humans(&self) -> usize {
        let is_human = |pilot: &&Pilot| pilot.kind == Kind::Human;
        self.pilots.iter().filter(is_human).count()
    }

    /// Whether lives are limited and one of those who `count` has lost one.
    pub(crate) fn is_under_way(&self, counts: impl Fn(&Pilot) -> bool) -> bool {
        self.arena.rules.limited_lives
            && self
                .contenders()
                .any(|pilot| counts(pilot) && pilot.round_deaths > 0)
    }

    pub(super) fn full_lives(&self) -> i16 {
        self.arena.rules.world_lives.min(i16::MAX.into()) as i16
    }

    /// Those who count towards the round's end, in or out of it.
    pub(super) fn contenders(&self) -> impl Iterator<Item = &Pilot> + Clone {
        self.pilots
            .iter()
            .filter(|pilot| !pilot.is_tank() && !pilot.is_paused())
    }

    /// Takes a pilot out of play until the next round.
    pub(crate) fn bench(&mut self, seat: Seat, why: Bench) {
        if self.pilots[seat].is_flying() {
            self.send_home(seat);
        }
        self.pilots[seat].bench = Some(why);
        if why == Bench::Waiting && self.arena.rules.limited_lives {
            self.pilots[seat].lives = 0;
        }
        if self.pilots[seat].lock.is_none() || why == Bench::Dead {
            self.lock_closest(seat);
        }
    }

    fn start_game_clock(&mut self) {
        let minutes = self.arena.rules.game_duration;
        if minutes > 0.0 && self.humans() > 0 {
            let ticks = (minutes * self.arena.ticks(60) as f32) as u32;
            self.round.game_ticks_left.get_or_insert(ticks.max(1));
        }
    }

    fn start_clock(&mut self) {
        let rules = &self.arena.rules;
        let was_delayed = self.round.is_delayed();
        self.round.delay = self.arena.ticks(rules.round_delay).min(i16::MAX.into());
        if self.round.is_delayed() && !was_delayed {
            self.events.push(Event::RoundDelayed {
                seconds: rules.round_delay,
            });
        }
        self.set_round_clock();
    }

    pub(super) fn set_round_clock(&mut self) {
        let seconds = self.arena.rules.max_round_time;
        self.round.ticks_left = (seconds > 0).then(|| self.arena.ticks(seconds) as u32);
    }

    pub(super) fn set_game_clock(&mut self) {
        self.round.game_ticks_left = None;
        self.start_game_clock();
    }

    /// The last thing in a tick: runs the clocks and sees whether anyone has won.
    pub(crate) fn referee(&mut self) {
        if let Some(ticks @ 1..) = &mut self.round.game_ticks_left {
            *ticks -= 1;
            if *ticks == 0 {
                self.end_game(true);
            }
        }
        if self.round.game_over {
            return;
        }
        if self.round.is_delayed() {
            self.round.delay -= 1;
            self.events
                .extend((self.round.delay == 0).then_some(Event::RoundStarted));
        } else {
            self.run_clocks();
        }
        if let Some(outcome) = self.outcome() {
            self.end_round(outcome);
        }
    }

    fn run_clocks(&mut self) {
        let (in_time, humans_are_out) = (!self.round.is_out_of_time(), self.are_humans_out());
        let (round, overtime) = (&mut self.round, self.arena.ticks(OVERTIME_SECONDS) as u32);
        round.ticks_left = round.ticks_left.map(|ticks| ticks.saturating_sub(1));
        round.overtime = humans_are_out.then(|| {
            round
                .overtime
                .map_or(overtime, |ticks| ticks.saturating_sub(1))
        });
        if in_time && round.is_out_of_time() {
            self.events.push(Event::TimeUp);
        }
    }

    /// Whether some human is out of the round, and none is left in it.
    pub(super) fn are_humans_out(&self) -> bool {
        let mut humans = self.contenders().filter(|pilot| pilot.kind == Kind::Human);
        humans.clone().next().is_some() && humans.all(|pilot| pilot.bench.is_some())
    }

    fn end_round(&mut self, outcome: Outcome) {
        let mode = self.arena.map().mode();
        let deadliest = match mode {
            Mode::Race => None,
            _ => self.award_bonuses(&outcome),
        };
        if mode == Mode::Race {
            self.close_race();
        }
        self.round.played += i32::from(mode != Mode::FreeForAll && outcome != Outcome::Restarted);
        self.events.push(Event::RoundEnded {
            outcome,
            deadliest,
            played: self.round.played,
        });
        self.reset_round();
        if (1..=self.round.played).contains(&self.arena.rules.rounds_to_play) {
            self.end_game(false);
        } else {
            self.start_clock();
        }
    }

    fn end_game(&mut self, time_up: bool) {
        self.round = Round {
            game_over: true,
            game_ticks_left: self.round.game_ticks_left,
            ..Round::default()
        };
        self.dismiss_tanks(|_| true);
        for seat in 0..self.pilots.len() {
            if !self.pilots[seat].is_paused() {
                self.bench(seat, Bench::Dead);
            }
        }
        self.events.push(Event::GameOver { time_up });
    }

    /// A new round with no winner. With `everything`, a new game.
    pub(crate) fn restart(&mut self, everything: bool) {
        if everything {
            self.team_scores = [0.0; Team::COUNT];
            self.pilots.iter_mut().for_each(|pilot| pilot.score = 0.0);
            (self.round.played, self.game_began) = (0, self.tick);
        }
        self.round.game_over = false;
        self.round.game_ticks_left.take_if(|&mut ticks| ticks == 0);
        self.start_game_clock();
        self.reset_round();
        self.start_clock();
    }

    pub(crate) fn is_game_over(&self) -> bool {
        self.round.game_over
    }

    fn reset_round(&mut self) {
        self.round_began = self.tick;
        let (clears, mode) = (self.arena.rules.reset, self.arena.map().mode());
        // A race can only start from the grid.
        let regroups = clears || mode == Mode::Race;
        if regroups {
            self.dismiss_tanks(|_| true);
        }
        if clears {
            self.shots.clear();
            self.warheads.clear();
            self.pulses.clear();
            self.packs.clear();
            self.sparks
                .retain(|kind| matches!(kind, SparkKind::Wreckage { .. }));
        }
        let lives = self.full_lives();
        for seat in 0..self.pilots.len() {
            let pilot = &mut self.pilots[seat];
            (pilot.round_kills, pilot.round_deaths, pilot.progress) = (0, 0, Progress::default());
            (pilot.bench, pilot.ship.ball_in_reach) = (None, None);
            if clears {
                pilot.shots_in_flight = 0;
            }
            if !pilot.is_paused() && !pilot.is_tank() {
                // Waiting for the round was not idling.
                (pilot.lives, pilot.last_active) = (lives, self.tick);
                if regroups {
                    self.send_home(seat);
                }
            }
        }
        if mode != Mode::FreeForAll {
            self.balls = Ball::all_at_home(&self.arena);
        }
        if mode == Mode::Teams && clears {
            self.recall_targets(|_| true);
        }
        let round = &mut self.round;
        (round.cashed, round.finishers, round.overtime) = ([0; Team::COUNT], 0, None);
    }
}
