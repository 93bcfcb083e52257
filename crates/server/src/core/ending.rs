//! What follows a game over, and the countdown to a shutdown.

use xpilot_formats::options::Rules;
use xpilot_pilot::{Countdown, Meter};
use xpilot_sim::Command;

use super::Core;
use crate::chat::Audience;
use crate::news;

const SECONDS_TO_SHUTDOWN: u32 = 30;
const SECONDS_TO_NEW_GAME: u32 = 15;

#[derive(Debug)]
enum Sequel {
    Stop(String),
    /// On the rotation's next map, if there is one.
    NextGame,
}

#[derive(Debug)]
pub(super) struct Timer {
    ticks_left: u32,
    full: u32,
    sequel: Sequel,
}

impl Timer {
    fn new(seconds: u32, rules: &Rules, sequel: Sequel) -> Self {
        let full = rules
            .ticks(seconds.try_into().unwrap_or(i32::MAX))
            .cast_unsigned();
        Self {
            ticks_left: full,
            full,
            sequel,
        }
    }

    /// As frames show it, which is only once the ticks fit their field.
    pub(super) fn countdown(&self) -> Option<Countdown> {
        let fit = |ticks| i16::try_from(ticks).ok().map(i16::cast_unsigned);
        Some(Countdown {
            meter: match self.sequel {
                Sequel::Stop(_) => Meter::Shutdown,
                Sequel::NextGame => Meter::RoundDelay,
            },
            ticks_left: fit(self.ticks_left)?,
            full: fit(self.full).unwrap_or(i16::MAX.cast_unsigned()),
        })
    }

    fn run(timer: &mut Option<Self>) -> Option<Sequel> {
        timer.as_mut()?.ticks_left -= 1;
        Some(timer.take_if(|timer| timer.ticks_left == 0)?.sequel)
    }
}

impl Core {
    /// Whether the server goes on when its terminal closes. The log is told either way.
    pub(crate) fn outlives_terminal(&self) -> bool {
        let no_quit = self.host.no_quit;
        tracing::info!(
            no_quit,
            "SIGHUP came, which stops a server only if noQuit is off"
        );
        no_quit
    }

    pub(super) fn is_shutting_down(&self) -> bool {
        let mut timers = self.shutdown.iter().chain(&self.intermission);
        timers.any(|timer| matches!(timer.sequel, Sequel::Stop(_)))
    }

    pub(super) fn begin_intermission(&mut self, time_up: bool) {
        if self.is_shutting_down() {
            return;
        }
        let is_hosts_time = self.hosts_game_duration == Some(self.world.rules().game_duration);
        let is_the_end = time_up && is_hosts_time && !self.host.no_quit && !self.seating.is_solo();
        let (seconds, sequel, what) = match self.travel.next_in_rotation() {
            None if is_the_end => (
                SECONDS_TO_SHUTDOWN,
                Sequel::Stop("the game is over".to_owned()),
                "The server stops".to_owned(),
            ),
            next => (
                SECONDS_TO_NEW_GAME,
                Sequel::NextGame,
                next.map_or("A new game starts".to_owned(), |map| {
                    format!("The next map, {map}, starts")
                }),
            ),
        };
        self.intermission = Some(Timer::new(seconds, self.world.rules(), sequel));
        tracing::info!("Game over. {what} in {seconds} s.");
        self.announce(&format!("{what} in {seconds} seconds."));
    }

    /// No seconds call it off.
    pub(super) fn plan_shutdown(&mut self, seconds: u32, reason: &str) {
        tracing::info!(seconds, reason, "the owner has set the time to a shutdown");
        if seconds == 0 {
            if self.shutdown.take().is_some() {
                self.announce("The shutdown is called off.");
            }
            return;
        }
        let reason = match reason.trim() {
            "" => "the owner has shut the server down",
            reason => reason,
        };
        self.announce(&format!("The server stops in {seconds} seconds: {reason}"));
        let sequel = Sequel::Stop(reason.to_owned());
        self.shutdown = Some(Timer::new(seconds, self.world.rules(), sequel));
    }

    /// They run on while the game waits for people.
    pub(super) fn run_timers(&mut self) {
        let mut sequel = Timer::run(&mut self.shutdown);
        if sequel.is_none() && !self.is_frozen() {
            sequel = Timer::run(&mut self.intermission);
        }
        match sequel {
            None => {}
            Some(Sequel::Stop(reason)) => self.stop_because(&reason),
            Some(Sequel::NextGame) => self.rotate(),
        }
    }

    pub(super) fn start_new_game(&mut self) {
        self.commands.push(Command::NewGame);
        self.say(Audience::Everyone, news::NEW_GAME.to_owned());
    }

    pub(super) fn announce(&mut self, text: &str) {
        self.say(Audience::Everyone, news::notice(text));
    }
}
