//! The pilot's records, and noticing what is to be added to them.

use std::cell::OnceCell;
use std::ptr;

use xpilot_client::Game;
use xpilot_formats::map::Mode;
use xpilot_pilot::{Contest, Heading, Results, Tally};
use xpilot_records::{Lap, MapId, MapRecord, Records, Totals};
use xpilot_scene::{GhostShip, Guide};
use xpilot_school::Pass;

use crate::stopwatch::Stopwatch;

#[derive(Default)]
pub(crate) struct Logbook {
    /// With what has been earned.
    pub(crate) records: Records,
    /// What has yet to be handed over for saving.
    pub(crate) earned: Records,
    /// It takes a look at the whole map, so it is worked out only when needed.
    map_id: OnceCell<MapId>,
    /// The tick at which a rule of flight was last changed.
    rules_since: u32,
    stopwatch: Stopwatch,
    pub(crate) counted: Counted,
}

/// How much of a game is in the records already. A server counts from the game's start, also for a
/// pilot who has left and come back.
#[derive(Clone, Debug, Default)]
pub struct Counted(Option<(MapId, Totals)>);

impl Logbook {
    pub(crate) fn change_map(&mut self) {
        let (records, earned) = (
            std::mem::take(&mut self.records),
            std::mem::take(&mut self.earned),
        );
        *self = Self {
            records,
            earned,
            counted: std::mem::take(&mut self.counted),
            ..Self::default()
        };
    }

    /// `last` is the game that came before, on the same map. Gives words about a new best lap.
    pub(crate) fn follow(&mut self, last: &Game, game: &Game) -> Option<String> {
        if game.watching.is_some() || last.watching.is_some() {
            self.stopwatch = Stopwatch::default();
            return None;
        }
        if last.rules().map(ptr::from_ref) != game.rules().map(ptr::from_ref)
            && (self.map_id.take()).is_some_and(|old| old != *self.map_id(game))
        {
            self.rules_since = game.view.tick;
        }
        if let Some(results) = game
            .results
            .as_ref()
            .filter(|_| game.results != last.results)
        {
            self.count(results, game);
        }
        let lap = is_timed(game).then(|| self.stopwatch.follow(last, game))??;
        self.enter_lap(lap, game)
    }

    pub(crate) fn enter_pass(&mut self, lesson: &str, pass: Pass) {
        self.records.add_pass(lesson, pass);
        self.earned.add_pass(lesson, pass);
    }

    /// For a game that is left before its end. The `tally` counts from that game's start.
    pub(crate) fn enter_unfinished(&mut self, tally: &Tally, game: &Game) {
        let counted = self.take_counted(Some(totals(tally)), game);
        let new = totals(tally).minus(counted);
        self.counted.0 = Some((self.map_id(game).clone(), counted.plus(new)));
        self.enter(new, None, game);
    }

    /// The times and the ghost, for a picture that is so many ticks `ahead` of the latest frame.
    pub(crate) fn show(&self, guide: &mut Guide, game: &Game, ahead: f32) {
        if !is_timed(game) || game.watching.is_some() || !game.view.hud.flying {
            return;
        }
        let (best, ticks) = (self.best_lap(game), self.stopwatch.ticks());
        guide.best_lap = best.map(|it| it.seconds);
        guide.lap_time = ticks.map(|it| it / game.tick_rate);
        guide.ghost = best
            .zip(ticks)
            .and_then(|(best, ticks)| ghost_ship(best, ticks + ahead, game));
    }

    fn map_id(&self, game: &Game) -> &MapId {
        (self.map_id).get_or_init(|| MapId::of(&game.map, game.rules()))
    }

    fn best_lap(&self, game: &Game) -> Option<&Lap> {
        self.records.map(self.map_id(game))?.lap.as_ref()
    }

    fn enter_lap(&mut self, lap: Lap, game: &Game) -> Option<String> {
        let (seconds, best) = (lap.seconds, self.best_lap(game).map(|it| it.seconds));
        let under_these_rules = game.view.tick.saturating_sub(self.rules_since) as f32;
        if best.is_some_and(|best| best <= seconds) || under_these_rules < seconds * game.tick_rate
        {
            return None;
        }
        let next = match (best, &lap.ghost) {
            (Some(best), _) => format!(", {:.2} s quicker", best - seconds),
            (None, Some(_)) => ". Now beat its ghost".to_owned(),
            (None, None) => String::new(),
        };
        self.enter(Totals::default(), Some(lap), game);
        Some(format!("Your best lap here: {seconds:.2} s{next}"))
    }

    fn count(&mut self, results: &Results, game: &Game) {
        let Some(me) = game.player(game.me) else {
            return;
        };
        let tally = results.tallies.iter().find(|it| it.pilot == me.id);
        let mut new = tally.map(totals).unwrap_or_default();
        (new.played, new.won) = (1, results.is_won_by(me).into());
        if results.contest == Contest::Game {
            new = new.minus(self.take_counted(Some(new), game));
            new.won = new.won.min(new.played);
        } else {
            let counted = self.take_counted(None, game).plus(new);
            self.counted.0 = Some((self.map_id(game).clone(), counted));
        }
        self.enter(new, None, game);
    }

    /// It is nothing on another map, or if the server's count of the `whole` game has begun anew. That
    /// count may lag by a second, so only one that is far smaller is taken for new.
    fn take_counted(&mut self, whole: Option<Totals>, game: &Game) -> Totals {
        let size = |it: Totals| u64::from(it.kills) + u64::from(it.deaths) + u64::from(it.shots);
        let counted = self.counted.0.take().filter(|(id, counted)| {
            id == self.map_id(game) && whole.is_none_or(|whole| 2 * size(whole) >= size(*counted))
        });
        counted.map(|it| it.1).unwrap_or_default()
    }

    fn enter(&mut self, totals: Totals, lap: Option<Lap>, game: &Game) {
        if totals != Totals::default() || lap.is_some() {
            let mut news = MapRecord::new(self.map_id(game).clone(), game.map.name());
            (news.totals, news.lap) = (totals, lap);
            self.records.add_map(news.clone());
            self.earned.add_map(news);
        }
    }
}

/// An original server does not tell its rules, so no two of its laps are known to be alike.
fn is_timed(game: &Game) -> bool {
    game.map.mode() == Mode::Race && game.rules().is_some()
}

fn totals(tally: &Tally) -> Totals {
    Totals {
        kills: tally.kills,
        deaths: tally.deaths,
        shots: tally.shots,
        hits: tally.hits,
        ..Totals::default()
    }
}

/// `None` once it has finished its lap.
fn ghost_ship(lap: &Lap, ticks: f32, game: &Game) -> Option<GhostShip> {
    let (ghost, extent) = (lap.ghost.as_ref()?, game.map.extent());
    let length = (lap.seconds * game.tick_rate).round().max(1.0);
    let [now, next] = [ticks, ticks + 1.0].map(|it| ghost.at(it / length, extent));
    let half = Heading::STEPS as f32 / 2.0;
    (ticks < length).then(|| GhostShip {
        position: now.position,
        velocity: extent.offset(now.position, next.position),
        heading: now.heading,
        turn: (next.heading - now.heading + half).rem_euclid(2.0 * half) - half,
    })
}
