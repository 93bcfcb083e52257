//! Which screen the window shows, and the ways from one to another.

mod frame;
mod keeper;
mod keys;
mod progress;
mod recording;
mod saver;
mod ways;

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Context, Ui, ViewportCommand};
use xpilot_client::controls::Keysym;
use xpilot_client::{Game, State};
use xpilot_cockpit::Counted;
use xpilot_editors::Editor;
use xpilot_pilot::Tally;
use xpilot_scene::Scene;
use xpilot_settings::Settings;

use crate::choice::{Choice, Role};
use crate::flight::FlightScreen;
use crate::menu::{self, Menu};
use crate::recorder::ViewRecorder;
use crate::speaker::Speaker;
use crate::talk::Talk;
use crate::{Error, Opening, OwnServer, Services, Startup, Venue, dialogs, widgets};
use frame::WindowFrame;
use keeper::RecordKeeper;
use saver::SettingsSaver;

enum Screen {
    Game(Box<FlightScreen>),
    Editor(Box<dyn Editor>),
    /// The flight comes first, so that it is left before its server stops.
    TestFlight {
        flight: Box<FlightScreen>,
        server: Box<dyn OwnServer>,
        editor: Box<dyn Editor>,
    },
    /// The window is closing.
    Gone(Result<(), Error>),
}

impl Screen {
    fn flight(&self) -> Option<&FlightScreen> {
        match self {
            Self::Game(flight) | Self::TestFlight { flight, .. } => Some(flight),
            Self::Editor(_) | Self::Gone(_) => None,
        }
    }

    fn flight_mut(&mut self) -> Option<&mut FlightScreen> {
        match self {
            Self::Game(flight) | Self::TestFlight { flight, .. } => Some(flight),
            Self::Editor(_) | Self::Gone(_) => None,
        }
    }
}

/// What takes the keys in place of the ship.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Overlay {
    Menu,
    Talk,
    /// Of a solo game that is being left.
    Summary,
}

/// All that is in the window, apart from the window itself, so that a test can drive it.
pub struct Screens {
    context: Context,
    services: Arc<dyn Services>,
    startup: Startup,
    /// The settings as the flight and the window have them.
    adopted: Settings,
    saver: SettingsSaver,
    keeper: RecordKeeper,
    /// Of the game at the venue, while the pilot is away from it.
    counted: Counted,
    /// Of the pilot's own game, as they were when it was last seen.
    tallies: Vec<Tally>,
    screen: Screen,
    /// The game that closing an editor leads back to. It is dropped after the flight.
    venue: Option<Venue>,
    /// As what the pilot was last at that game.
    role: Role,
    recorder: Option<ViewRecorder>,
    overlay: Option<Overlay>,
    /// What the summary shows, and what is done after it.
    leaving: Option<(Vec<Tally>, Choice)>,
    menu: Menu,
    talk: Talk,
    frame: WindowFrame,
    focused: bool,
    /// Keys that are down, and whose press no widget has seen.
    taken: Vec<Keysym>,
    /// The time between two of the display's frames.
    pub(crate) refresh: Duration,
    /// Only a real window makes a sound.
    pub(crate) speaker: Option<Speaker>,
}

impl Screens {
    pub fn new(
        opening: Opening,
        startup: Startup,
        services: Arc<dyn Services>,
        context: &Context,
    ) -> Self {
        widgets::set_style(context);
        let mut screens = Self {
            context: context.clone(),
            saver: SettingsSaver::new(&startup.settings),
            adopted: startup.settings.clone(),
            keeper: RecordKeeper::new(&services),
            startup,
            services,
            screen: Screen::Gone(Ok(())),
            venue: None,
            role: Role::Pilot,
            recorder: None,
            overlay: None,
            counted: Counted::default(),
            tallies: Vec::new(),
            leaving: None,
            menu: Menu::default(),
            talk: Talk::default(),
            frame: WindowFrame::default(),
            focused: true,
            taken: Vec::new(),
            refresh: Duration::from_secs(1) / 60,
            speaker: None,
        };
        match opening {
            Opening::Game(venue) => screens.move_to(venue, Role::Pilot),
            Opening::Watch(venue) => screens.move_to(venue, Role::Spectator),
            Opening::Editor(editor) => screens.screen = Screen::Editor(editor),
        }
        screens
    }

    /// The game on the screen, once it has begun.
    pub fn game(&self) -> Option<&Game> {
        self.screen.flight()?.game().map(|game| &**game)
    }

    /// What was last drawn of that game.
    pub fn scene(&self) -> Option<&Scene> {
        self.screen.flight()?.cockpit.scene()
    }

    /// Stores what is yet to be, and says how the program ends.
    ///
    /// # Errors
    /// The game ended by no wish of the pilot's.
    pub fn leave(mut self) -> Result<(), Error> {
        self.keep_settings(true);
        self.settle_records();
        match self.screen {
            Screen::Game(flight) => flight.outcome(),
            Screen::Gone(outcome) => outcome,
            Screen::Editor(_) | Screen::TestFlight { .. } => Ok(()),
        }
    }

    /// All that must go on while the window is hidden.
    pub fn follow(&mut self) {
        let is_paused = self.is_paused();
        if let Some(flight) = self.screen.flight_mut() {
            let had_begun = flight.game().is_some();
            flight.follow(is_paused, &self.context);
            let (cues, settings) = (flight.cockpit.take_cues(), &self.startup.settings);
            if let Some(speaker) = &mut self.speaker {
                speaker.set_muted(settings.mute);
                speaker.set_volume(f32::from(settings.volume) / 100.0);
                speaker.play(&cues);
            }
            let has_begun = flight.game().is_some();
            match flight.game().map(|game| &game.watching) {
                Some(Some(watching)) if !watching.wants_to_play => self.role = Role::Spectator,
                Some(_) => self.role = Role::Pilot,
                None => {}
            }
            if let (Some(Venue::Remote(name, _)), Screen::Game(_)) = (&self.venue, &self.screen)
                && has_begun
                && !had_begun
            {
                self.startup.settings.remember_server(name);
            }
            if !has_begun && self.overlay.take_if(|it| *it == Overlay::Talk).is_some() {
                self.talk.interrupt();
            }
        }
        self.follow_recording();
        self.keep_records();
        self.adopt_settings();
        self.keep_settings(self.overlay != Some(Overlay::Menu));
        if self
            .context
            .input(|input| input.viewport().close_requested())
        {
            self.end_test_flight();
            if let Screen::Editor(editor) = &mut self.screen
                && editor.has_unsaved_work()
            {
                editor.ask_to_quit();
                self.context.send_viewport_cmd(ViewportCommand::CancelClose);
                self.context
                    .send_viewport_cmd(ViewportCommand::Minimized(false));
            }
        } else if matches!(self.screen, Screen::Gone(_)) {
            self.context.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        if let Screen::Editor(editor) = &mut self.screen {
            if let Some(request) = editor.show(ui) {
                self.grant(request);
            }
        } else if let Some(choice) = self.show_flight(ui) {
            self.carry_out(choice);
        }
        let editor = match &self.screen {
            Screen::Editor(editor) => Some(editor.title()),
            _ => None,
        };
        let is_steering = self.is_steering();
        self.frame.update(&self.context, editor, is_steering);
    }

    fn show_flight(&mut self, ui: &Ui) -> Option<Choice> {
        let (context, is_steering) = (ui.ctx(), self.is_steering());
        let is_test = matches!(self.screen, Screen::TestFlight { .. });
        let is_paused = self.is_paused();
        let flight = self.screen.flight_mut()?;
        // A window in the background is repainted only as views arrive.
        let is_smooth = self.focused && !is_paused;
        let view = flight.show(ui, is_smooth.then_some(self.refresh));
        match (self.overlay, &flight.state) {
            (Some(Overlay::Menu), _) => {
                let data = menu::MenuData {
                    services: &self.services,
                    startup: &mut self.startup,
                    flight,
                    records: &self.keeper.records,
                    records_fault: self.keeper.fault.as_ref(),
                    is_paused,
                    sound_fault: self.speaker.as_ref().and_then(Speaker::fault),
                    venue: self.venue.as_ref().filter(|_| !is_test),
                };
                self.menu.show(context, data)
            }
            (Some(Overlay::Talk), _) => {
                let said = self.talk.show(context, view, flight.game()?)?;
                flight.talk(&said);
                Some(Choice::Resume)
            }
            (Some(Overlay::Summary), _) => {
                let me = flight.game().map(|game| game.me);
                dialogs::summary(context, &self.leaving.as_ref()?.0, me)
            }
            (None, State::Playing(_)) if is_steering || flight.cockpit.options.help.is_some() => {
                None
            }
            (None, State::Playing(_)) => {
                let passed = flight.class().filter(|class| class.pass().is_some());
                let has_next = passed.map(|class| class.next().is_some());
                let controls = &flight.cockpit.controls;
                let onward = has_next.and_then(|it| dialogs::after_lesson(ui, view, it, controls));
                dialogs::menu_button(ui, controls)
                    .then_some(Choice::Menu)
                    .or(onward)
            }
            (None, State::Connecting) => match &self.venue {
                Some(Venue::Remote(name, _)) if flight.is_coming_back() => {
                    dialogs::coming_back(context, name)
                }
                Some(Venue::Remote(name, _)) if !is_test => {
                    dialogs::connecting(context, name, flight.queue_place(), false)
                }
                // One's own server answers at once, and a dialog would only flash.
                _ => flight.queue_place().and_then(|place| {
                    dialogs::connecting(context, "this machine", Some(place), is_test)
                }),
            },
            (None, State::Closed(why)) => {
                let had_joined = flight.cockpit.scene().is_some();
                dialogs::closed(context, had_joined, &why.to_string(), is_test)
            }
        }
    }

    fn adopt_settings(&mut self) {
        let (before, after) = (&self.adopted, &self.startup.settings);
        if before == after {
            return;
        }
        if let Some(flight) = self.screen.flight_mut() {
            flight.adopt(before, after);
        }
        if before.display.full_screen != after.display.full_screen {
            self.context
                .send_viewport_cmd(ViewportCommand::Fullscreen(after.display.full_screen));
        }
        self.adopted = after.clone();
    }

    fn keep_settings(&mut self, at_once: bool) {
        if let Err(error) = self
            .saver
            .save(&self.startup.settings, &*self.services, at_once)
        {
            tracing::warn!("{}", error.message);
            self.menu.complain(&error);
        }
    }
}
