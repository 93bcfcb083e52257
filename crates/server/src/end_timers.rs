//! What follows a game over, and the countdown to a shutdown.

use xpilot_formats::options::Rules;
use xpilot_pilot::{Countdown, Hud, Meter};

use crate::game::HostedGame;
use crate::listeners::Listeners;

const SECONDS_TO_SHUTDOWN: u32 = 30;
const SECONDS_TO_NEW_GAME: u32 = 15;

#[derive(Debug)]
pub(crate) enum Sequel {
    Stop(String),
    /// On the rotation's next map, if there is one.
    NextGame,
}

#[derive(Debug)]
struct Timer {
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
    fn countdown(&self) -> Option<Countdown> {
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

pub(crate) struct EndTimers {
    /// From a game over until the server stops or a new game starts.
    intermission: Option<Timer>,
    shutdown: Option<Timer>,
    hosts_game_duration: Option<f32>,
}

impl EndTimers {
    pub(crate) fn new(hosts_game_duration: Option<f32>) -> Self {
        Self {
            intermission: None,
            shutdown: None,
            hosts_game_duration,
        }
    }

    pub(crate) fn countdown(&self) -> Option<Countdown> {
        (self.shutdown.as_ref().or(self.intermission.as_ref()))?.countdown()
    }

    pub(crate) fn end_intermission(&mut self) {
        self.intermission = None;
    }

    /// A shutdown keeps its time, though the new map may have another rate of ticks.
    pub(crate) fn change_map(&mut self, old: &Rules, new: &Rules) {
        self.end_intermission();
        let factor = f64::from(new.ticks_per_second()) / f64::from(old.ticks_per_second());
        if let Some(Timer {
            ticks_left, full, ..
        }) = &mut self.shutdown
        {
            [*ticks_left, *full] =
                [*ticks_left, *full].map(|it| (f64::from(it) * factor).ceil() as u32);
        }
    }

    pub(crate) fn is_shutting_down(&self) -> bool {
        let mut timers = self.shutdown.iter().chain(&self.intermission);
        timers.any(|timer| matches!(timer.sequel, Sequel::Stop(_)))
    }

    pub(crate) fn begin_intermission(
        &mut self,
        time_up: bool,
        next_map: Option<&String>,
        game: &HostedGame,
        listeners: &mut Listeners,
    ) {
        if self.is_shutting_down() {
            return;
        }
        let is_hosts_time = self.hosts_game_duration == Some(game.world.rules().game_duration);
        let is_the_end = time_up && is_hosts_time && !game.host.no_quit && !game.seating.is_solo();
        let (seconds, sequel, what) = match next_map {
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
        self.intermission = Some(Timer::new(seconds, game.world.rules(), sequel));
        tracing::info!("Game over. {what} in {seconds} s.");
        listeners.announce(&format!("{what} in {seconds} seconds."));
    }

    /// With 0 seconds, it calls a shutdown off.
    pub(crate) fn plan_shutdown(
        &mut self,
        seconds: u32,
        reason: &str,
        game: &HostedGame,
        listeners: &mut Listeners,
    ) {
        tracing::info!(seconds, reason, "the owner has set the time to a shutdown");
        if seconds == 0 {
            if self.shutdown.take().is_some() {
                listeners.announce("The shutdown is called off.");
            }
            return;
        }
        let reason = match reason.trim() {
            "" => "the owner has shut the server down",
            reason => reason,
        };
        listeners.announce(&format!("The server stops in {seconds} seconds: {reason}"));
        let sequel = Sequel::Stop(reason.to_owned());
        self.shutdown = Some(Timer::new(seconds, game.world.rules(), sequel));
    }

    /// Once a tick. The timers run on while the game waits for people.
    pub(crate) fn run(&mut self, is_frozen: bool) -> Option<Sequel> {
        match Timer::run(&mut self.shutdown) {
            None if !is_frozen => Timer::run(&mut self.intermission),
            sequel => sequel,
        }
    }
}

/// It takes the place of the world's own countdown on that meter.
pub(crate) fn show(countdown: Option<Countdown>, hud: &mut Hud) {
    if let Some(countdown) = countdown {
        hud.countdowns.retain(|it| it.meter != countdown.meter);
        hud.countdowns.push(countdown);
    }
}
