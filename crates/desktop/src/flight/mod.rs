//! The screen of a game: the connection to one server, and the cockpit that it feeds.

mod line;
mod picture;

use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use eframe::egui::Context;
use glam::Vec2;
use xpilot_client::controls::{Action, Controls, Keysym, Macro};
use xpilot_client::{Connection, Game, Login, State};
use xpilot_cockpit::{Class, Cockpit, Lesson, Link};
use xpilot_formats::printable;
use xpilot_pilot::{Message, Viewport};
use xpilot_scene::Layout;
use xpilot_settings::Settings;

use crate::recorder::ViewRecorder;
use crate::talk::Said;
use crate::{Error, dialogs};
use line::{Classroom, Line, ask};

/// How often a lesson that stands still is served.
const IDLE_TIME: Duration = Duration::from_millis(250);

pub(crate) struct FlightScreen {
    pub(crate) state: State,
    pub(crate) cockpit: Cockpit,
    pub(crate) mouse_steers: bool,
    /// When the game was last known to be paused, which is no silence of the server's.
    pub(crate) last_paused: Instant,
    /// A paused server's datagrams bring nothing to paint.
    is_paused: Arc<AtomicBool>,
    line: Line,
    /// The settings' login at first, and as the server has last been asked for it.
    joined_as: Login,
    asked: Login,
    viewport: Viewport,
    scale_factors: [f32; 2],
    /// The latest of the server's notices that the terminal has had.
    last_notice: Option<Message>,
}

impl FlightScreen {
    pub(crate) fn join(
        server: SocketAddr,
        mut login: Login,
        settings: &Settings,
        context: &Context,
    ) -> Result<Self, Error> {
        let is_paused = Arc::new(AtomicBool::new(false));
        let (context, is_idle) = (context.clone(), Arc::clone(&is_paused));
        let wake = move || {
            if !is_idle.load(Ordering::Relaxed) {
                // With no delay at all, egui would paint twice.
                context.request_repaint_after(Duration::from_micros(1));
            }
        };
        (login.predicts, login.frames_per_tick) = (true, u8::MAX);
        let connection = Connection::open(server, login, wake).map_err(Error::Socket)?;
        Ok(Self {
            is_paused,
            ..Self::new(Line::Server(connection), settings)
        })
    }

    pub(crate) fn in_school(lesson: Arc<Lesson>, settings: &Settings) -> Self {
        let mut login = settings.login();
        login.frames_per_tick = u8::MAX;
        let seed = getrandom::u64().unwrap_or_default();
        let (class, client) = Class::open(Instant::now(), lesson, login, seed);
        let recorded = None;
        let mut flight = Self::new(
            Line::School(Box::new(Classroom {
                class,
                client,
                recorded,
            })),
            settings,
        );
        flight.cockpit.options.predicts = false;
        flight
    }

    fn new(line: Line, settings: &Settings) -> Self {
        let mut flight = Self {
            state: State::Connecting,
            cockpit: Cockpit::new(Controls::new(settings.preferences())),
            mouse_steers: settings.preferences.pointer_control,
            is_paused: Arc::default(),
            last_paused: Instant::now(),
            line,
            joined_as: settings.login(),
            asked: settings.login(),
            viewport: settings.login.viewport,
            scale_factors: settings.display.scale_factors,
            last_notice: None,
        };
        flight.show_as(settings);
        flight
    }

    pub(crate) fn class(&mut self) -> Option<&mut Class> {
        match &mut self.line {
            Line::Server(_) => None,
            Line::School(room) => Some(&mut room.class),
        }
    }

    /// For joining again. The name and the team are the server's, which commands may have changed,
    /// unless the pilot has chosen others in the menu.
    pub(crate) fn login_again(&self, settings: &Settings) -> Login {
        let mut login = settings.login();
        if let Line::Server(connection) = &self.line {
            let Login { nick, team, .. } = connection.login();
            if login.nick == self.joined_as.nick {
                login.nick = nick;
            }
            if login.team == self.joined_as.team {
                login.team = team;
            }
        }
        login
    }

    pub(crate) fn game(&self) -> Option<&Arc<Game>> {
        match &self.state {
            State::Playing(game) => Some(game),
            _ => None,
        }
    }

    pub(crate) fn outcome(&self) -> Result<(), Error> {
        match &self.state {
            State::Closed(why) => Err(Error::Disconnected(why.clone())),
            _ => Ok(()),
        }
    }

    /// Takes the connection's latest news.
    pub(crate) fn follow(&mut self, is_paused: bool, context: &Context) {
        if self.is_paused.swap(is_paused, Ordering::Relaxed) || is_paused {
            self.last_paused = Instant::now();
        }
        self.cockpit.options.is_paused = is_paused;
        if let Line::School(room) = &mut self.line {
            let (Classroom { class, client, .. }, now) = (&mut **room, Instant::now());
            class.set_paused(is_paused);
            class.serve(now, client, &mut self.cockpit);
            let wait = class.poll_timeout().saturating_duration_since(now);
            context.request_repaint_after(if is_paused { IDLE_TIME } else { wait });
            return self.state = client.state();
        }
        self.state = self.line.state();
        let State::Playing(game) = &self.state else {
            // A server that changes its map counts its ticks anew.
            self.last_notice = None;
            return;
        };
        self.cockpit.follow(game, &mut self.line);
        for notice in new_notices(&game.messages, &mut self.last_notice) {
            // The window shows it too, so a closed terminal loses nothing.
            let _ = writeln!(io::stderr(), "{}", printable(&notice.text));
        }
    }

    /// Carries out as much of a change of settings as can be in mid-flight.
    pub(crate) fn adopt(&mut self, before: &Settings, after: &Settings) {
        if before.preferences != after.preferences {
            (self.cockpit).set_preferences(after.preferences(), &mut self.line);
            if before.preferences.pointer_control != after.preferences.pointer_control {
                self.mouse_steers = after.preferences.pointer_control;
            }
        }
        for (set, control, value) in after.tunings_since(before) {
            self.line.tune(set, control, value);
        }
        self.cockpit.options.muted = after.mute;
        if before.display != after.display {
            self.show_as(after);
        }
        self.look(Viewport {
            sparks: after.login.viewport.sparks,
            ..self.viewport
        });
    }

    fn show_as(&mut self, settings: &Settings) {
        let (options, display) = (&mut self.cockpit.options, settings.display);
        options.muted = settings.mute;
        options.smooth = display.smooth;
        options.hints = display.hints;
        options.messages = display.messages;
        self.scale_factors = display.scale_factors;
    }

    /// Asks for the name, team, ship and modifier banks of the settings, where those have changed.
    /// So what the pilot has set by a command stays.
    pub(crate) fn ask_for_changes(&mut self, settings: &Settings) {
        let mut wanted = settings.login();
        let before = std::mem::replace(&mut self.asked, wanted.clone());
        if wanted != before {
            wanted.team.take_if(|team| Some(*team) == before.team);
            ask!(&mut self.line, change(&wanted));
        }
    }

    /// Also asks the server for a view that fills it.
    pub(crate) fn layout(&mut self, canvas: Vec2) -> Layout {
        let button = dialogs::MENU_BUTTON_ROOM;
        let layout = Layout::new(canvas)
            .with_scale_factor(self.scale_factors[0])
            .keeping_free(Vec2::Y * (canvas.y - button.y), button);
        let size = layout.view_size();
        self.look(Viewport {
            size,
            ..self.viewport
        });
        layout
    }

    fn look(&mut self, viewport: Viewport) {
        if std::mem::replace(&mut self.viewport, viewport) != viewport {
            ask!(&mut self.line, set_viewport(viewport));
        }
    }

    /// Sends the games to the recorder, if there is one, and shows its sign.
    pub(crate) fn record_with(&mut self, recorder: Option<&ViewRecorder>) {
        self.cockpit.options.recording = recorder.is_some();
        match (recorder, &mut self.line, &self.state) {
            (Some(recorder), Line::Server(connection), _) => {
                connection.copy_games_to(recorder.games.clone())
            }
            (Some(recorder), Line::School(room), State::Playing(game)) => {
                let last = room.recorded.replace(Arc::clone(game));
                if last.is_none_or(|last| !Arc::ptr_eq(&last, game)) {
                    // As with a connection, a recorder that lags or has failed loses frames.
                    let _ = recorder.games.try_send(Arc::clone(game));
                }
            }
            _ => {}
        }
    }

    /// For a spectator: asks for a base, as the pilot of the settings.
    pub(crate) fn play(&mut self, settings: &Settings) {
        ask!(&mut self.line, play(&settings.login()));
    }

    pub(crate) fn is_coming_back(&self) -> bool {
        ask!(&self.line, is_coming_back())
    }

    pub(crate) fn queue_place(&self) -> Option<u16> {
        ask!(&self.line, queue_place())
    }

    pub(crate) fn talk(&mut self, said: &Said) {
        match said.is_for_everyone {
            true => ask!(&mut self.line, tell_everyone(&said.text)),
            false => ask!(&mut self.line, talk(&said.text)),
        }
    }

    pub(crate) fn move_pointer(&mut self, pixels: f64) {
        let speed = f64::from(self.cockpit.controls.preferences().pointer_speed);
        self.cockpit.move_pointer(pixels * speed / 100.0);
    }

    /// Gives the key's actions that are the window's affair.
    pub(crate) fn press(&mut self, key: Keysym) -> Vec<Action> {
        let mut actions = self.cockpit.press(key, &mut self.line);
        actions.retain(|&action| !self.act(action));
        actions
    }

    pub(crate) fn release(&mut self, key: Keysym) {
        self.cockpit.release(key, &mut self.line);
    }

    pub(crate) fn release_all(&mut self) {
        self.cockpit.release_all(&mut self.line);
    }

    /// Whether it is done with.
    fn act(&mut self, action: Action) -> bool {
        match (action, self.game().cloned()) {
            (Action::PointerControl, _) => self.mouse_steers ^= true,
            (Action::SwapScale, _) => self.scale_factors.reverse(),
            (Action::Macro(number), Some(game)) => self.send_macro(number.into(), &game),
            (Action::PrintMessages, Some(game)) => {
                let mut lines = game.messages.iter().map(|message| printable(&message.text));
                if let Err(cause) = lines.try_for_each(|line| writeln!(io::stdout(), "{line}")) {
                    tracing::warn!("cannot print the messages: {cause}");
                }
            }
            _ => return false,
        }
        true
    }

    /// A faulty macro has had its warning, at the start or in the menu.
    fn send_macro(&mut self, number: usize, game: &Game) {
        let text = &self.cockpit.controls.preferences().macros[number];
        let (Ok(text), Some(me)) = (text.parse::<Macro>(), game.player(game.me)) else {
            return;
        };
        let locked = game.view.hud.lock.and_then(|lock| game.player(lock.pilot));
        let mut choose = |count| getrandom::u32().unwrap_or(0) as usize % count;
        for line in text.expand(me, locked, &mut choose) {
            ask!(&mut self.line, talk(&line));
        }
    }
}

/// What the server has said in its own name since `last`, such as why it refuses the pilot's ship.
fn new_notices<'a>(messages: &'a [Message], last: &mut Option<Message>) -> Vec<&'a Message> {
    let mut new: Vec<_> = (messages.iter().rev())
        .take_while(|&message| Some(message) != last.as_ref())
        .filter(|message| message.text.ends_with("[*Server notice*]"))
        .collect();
    new.reverse();
    if let Some(&latest) = new.last() {
        *last = Some(latest.clone());
    }
    new
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_notice_is_given_once_and_chat_never() {
        let messages = ["a [*Server notice*]", "hi [Ace]", "b [*Server notice*]"];
        let messages = messages.map(|text| Message {
            text: text.to_owned(),
            tick: 1,
        });
        let mut last = None;
        assert_eq!(new_notices(&messages[..2], &mut last), [&messages[0]]);
        assert_eq!(new_notices(&messages, &mut last), [&messages[2]]);
        assert!(new_notices(&messages, &mut last).is_empty());
    }
}
