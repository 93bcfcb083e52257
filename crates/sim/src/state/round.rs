//! The clocks and tallies of a round and of the game.

use serde::{Deserialize, Serialize};
use xpilot_formats::map::Team;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Round {
    /// Under `maxRoundTime`.
    pub(crate) ticks_left: Option<u32>,
    /// While every human is out.
    pub(crate) overtime: Option<u32>,
    /// Under `gameDuration`, from the first human's arrival.
    pub(crate) game_ticks_left: Option<u32>,
    /// Team rounds and races.
    pub(crate) played: i32,
    /// Balls, by team.
    pub(crate) cashed: [u16; Team::COUNT],
    /// How many have finished this race, even if they have left since.
    pub(crate) finishers: u16,
    pub(crate) game_over: bool,
    /// The ticks in which the lives, and the scores, were last reset.
    pub(crate) began: u32,
    pub(crate) game_began: u32,
}

impl Round {
    pub(crate) fn is_out_of_time(&self) -> bool {
        [self.ticks_left, self.overtime].contains(&Some(0))
    }

    /// In ticks, by whichever clock will run out first.
    pub(crate) fn time_left(&self) -> Option<u32> {
        let clocks = [self.ticks_left, self.overtime, self.game_ticks_left];
        clocks.into_iter().flatten().min()
    }
}
