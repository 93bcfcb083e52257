//! What follows a game over.

use xpilot_pilot::{Countdown, Meter};
use xpilot_sim::Command;

use super::Core;
use crate::chat::Audience;
use crate::news;

const SECONDS_TO_SHUTDOWN: u16 = 30;
const SECONDS_TO_NEW_GAME: u16 = 15;

impl Core {
    pub(super) fn begin_ending(&mut self, time_up: bool) {
        let (meter, seconds, what) = if time_up && !self.seating.is_solo() {
            (Meter::Shutdown, SECONDS_TO_SHUTDOWN, "The server stops")
        } else {
            (Meter::RoundDelay, SECONDS_TO_NEW_GAME, "A new game starts")
        };
        if self
            .ending
            .is_some_and(|running| running.meter == Meter::Shutdown)
        {
            return;
        }
        let full = seconds.saturating_mul(self.setup.fps);
        self.ending = Some(Countdown {
            meter,
            ticks_left: full,
            full,
        });
        tracing::info!("Game over. {what} in {seconds} s.");
        self.say(
            Audience::Everyone,
            news::notice(&format!("{what} in {seconds} seconds.")),
        );
    }

    /// It runs on while the game waits for people.
    pub(super) fn count_down_ending(&mut self) {
        let Some(countdown) = &mut self.ending else {
            return;
        };
        countdown.ticks_left -= 1;
        match self
            .ending
            .take_if(|countdown| countdown.ticks_left == 0)
            .map(|over| over.meter)
        {
            None => {}
            Some(Meter::Shutdown) => self.stop_because("the game is over"),
            Some(_) => {
                self.commands.push(Command::NewGame);
                self.say(Audience::Everyone, news::NEW_GAME.to_owned());
            }
        }
    }
}
