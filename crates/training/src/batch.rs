//! Many games of one setup, stepped together.

use std::io;
use std::sync::Arc;

use xpilot_pilot::{PilotId, View};
use xpilot_sim::World;

use crate::dice::Dice;
use crate::game::{self, Game, Report, Turn};
use crate::helm::Action;
use crate::observer::Observation;
use crate::setup::{Setup, SetupError, id_of, within};
use crate::workers::Workers;
use xpilot_goals::Goal;

/// A thread takes games with about so many ships at a time.
const HANDFUL: usize = 16;

/// Its lists have a *row* for each pilot of each game: first all those of game 0, and so on.
/// The games share nothing that changes, so the number of threads makes no difference to them.
#[derive(Clone)]
pub struct Batch {
    pub(crate) setup: Arc<Setup>,
    pub(crate) games: Vec<Game>,
    pub(crate) workers: Workers,
    reports: Vec<Report>,
    have_all_begun: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BatchError {
    #[error("there are {found} {what}, and there must be {needed}")]
    Length {
        what: &'static str,
        found: usize,
        needed: usize,
    },
    #[error("game {0} has not begun: call reset first")]
    NotBegun(usize),
    #[error("the episode of game {0} is over: call reset first")]
    Over(usize),
    #[error("there is no row {0}")]
    NoSuchRow(usize),
}

fn expect(what: &'static str, found: usize, needed: usize) -> Result<(), BatchError> {
    match found == needed {
        true => Ok(()),
        false => Err(BatchError::Length {
            what,
            found,
            needed,
        }),
    }
}

impl Batch {
    /// Of all the games together.
    pub const MOST_SHIPS: usize = 1 << 18;
    pub const MOST_THREADS: usize = 1024;

    /// No game has begun yet. Until it is given another, game n has the seed `seed + n`.
    ///
    /// # Errors
    /// There are too few or too many games or threads.
    pub fn new(setup: Setup, games: usize, threads: usize, seed: u64) -> Result<Self, SetupError> {
        let most = Self::MOST_SHIPS / setup.settings.ships();
        within("the number of games", games, 1..=most)?;
        within("threads", threads, 1..=Self::MOST_THREADS)?;
        let game = |number| Game::new(&setup, seed.wrapping_add(number));
        Ok(Self {
            games: (0..games as u64).map(game).collect(),
            reports: vec![Report::default(); games * setup.settings.pilots],
            have_all_begun: false,
            workers: Workers::new(threads),
            setup: Arc::new(setup),
        })
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn games(&self) -> usize {
        self.games.len()
    }

    pub fn rows(&self) -> usize {
        self.reports.len()
    }

    /// Begins a new episode in each game that is `chosen`, and writes the observations of those
    /// alone. A game that is given no seed goes on from its last.
    ///
    /// # Errors
    /// A list has the wrong length.
    pub fn reset(
        &mut self,
        chosen: &[bool],
        seeds: &[Option<u64>],
        out: &mut [Observation],
    ) -> Result<(), BatchError> {
        expect("games to choose from", chosen.len(), self.games())?;
        expect("seeds", seeds.len(), self.games())?;
        expect("observations", out.len(), self.rows())?;
        let setup = &*self.setup;
        let games = (self.games.iter_mut()).zip(out.chunks_mut(setup.settings.pilots));
        let jobs = games.zip(seeds).zip(chosen).filter(|it| *it.1);
        let mut jobs = Vec::from_iter(jobs.map(|it| it.0));
        self.workers.run(&mut jobs, |scratch, ((game, out), seed)| {
            if let Some(seed) = **seed {
                game.play.seeds = Dice::new(seed);
            }
            game.reset(setup, scratch, out);
        });
        Ok(())
    }

    /// Writes the observations of the games that have begun once more.
    pub fn observe(&mut self, out: &mut [Observation]) {
        let (setup, mut view) = (&self.setup, View::default());
        for (game, out) in (self.games.iter_mut()).zip(out.chunks_mut(setup.settings.pilots)) {
            game.observe(setup, &mut view, out);
        }
    }

    /// Steps every game. If it `restarts`, one whose episode is over begins the next instead.
    ///
    /// # Errors
    /// A list has the wrong length, or a game needs a reset. Then no game has been stepped.
    pub fn step(
        &mut self,
        actions: &[Action],
        restarts: bool,
        out: &mut [Observation],
    ) -> Result<&[Report], BatchError> {
        expect("actions", actions.len(), self.rows())?;
        expect("observations", out.len(), self.rows())?;
        let (setup, pilots) = (&*self.setup, self.setup.settings.pilots);
        // Looking at every game would take them out of the other cores' caches.
        let may_need_a_reset = !restarts || !self.have_all_begun;
        for (number, game) in self
            .games
            .iter()
            .enumerate()
            .take_while(|_| may_need_a_reset)
        {
            if !game.has_begun() {
                return Err(BatchError::NotBegun(number));
            } else if !restarts && game.is_over(setup) {
                return Err(BatchError::Over(number));
            }
        }
        self.have_all_begun = true;
        let handful = HANDFUL.div_ceil(setup.settings.ships());
        let rows = handful * pilots;
        let jobs = (self.games.chunks_mut(handful).zip(actions.chunks(rows)))
            .zip(out.chunks_mut(rows).zip(self.reports.chunks_mut(rows)));
        let mut jobs = Vec::from_iter(jobs);
        (self.workers).run(&mut jobs, |scratch, ((games, actions), (out, reports))| {
            let results = out.chunks_mut(pilots).zip(reports.chunks_mut(pilots));
            let games = games.iter_mut().zip(actions.chunks(pilots));
            let mut turns = Vec::with_capacity(handful);
            for ((game, actions), (out, reports)) in games.zip(results) {
                if game.is_over(setup) {
                    game.reset(setup, scratch, out);
                    reports.fill(Report::default());
                } else {
                    turns.push(Turn {
                        game,
                        actions,
                        out,
                        reports,
                    });
                }
            }
            game::step(setup, scratch, turns);
        });
        Ok(&self.reports)
    }

    /// The world of a row's game, and the row's pilot and goal in it.
    ///
    /// # Errors
    /// There is no such row, or its game has not begun.
    pub fn pilot(&self, row: usize) -> Result<(&World, PilotId, &Goal), BatchError> {
        let (game, ship) = (self.game_of(row)?, row % self.setup.settings.pilots);
        let goal = game.play.seats[ship].goal();
        Ok((&game.world, id_of(ship), goal))
    }

    /// The episode of a row's game, as a file for `xp-replay`. Where a new episode has had no step
    /// yet, it is the one before. Only the seed and the actions are kept, so this plays it again.
    ///
    /// # Errors
    /// As for [`pilot`](Self::pilot). The inner one is for a game that cannot be recorded.
    pub fn recording(&self, row: usize) -> Result<io::Result<Vec<u8>>, BatchError> {
        Ok(self.game_of(row)?.record(&self.setup))
    }

    fn game_of(&self, row: usize) -> Result<&Game, BatchError> {
        let number = row / self.setup.settings.pilots;
        match self.games.get(number) {
            None => Err(BatchError::NoSuchRow(row)),
            Some(game) if !game.has_begun() => Err(BatchError::NotBegun(number)),
            Some(game) => Ok(game),
        }
    }
}
