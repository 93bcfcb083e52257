//! From one game to another, and to the editors and back.

use std::net::{SocketAddr, UdpSocket};

use eframe::egui::ViewportCommand;
use xpilot_client::Login;
use xpilot_cockpit::Class;
use xpilot_editors::{Browse, Editor, MapEditor, Request, ShipEditor, TestFlight};
use xpilot_formats::{Diagnostic, Ship};

use super::{Overlay, Screen, Screens};
use crate::choice::{Choice, Role};
use crate::flight::FlightScreen;
use crate::{OwnServer, Venue};

impl Screens {
    pub(super) fn carry_out(&mut self, choice: Choice) {
        if let Some(tallies) = self.summary_before(&choice) {
            self.let_go();
            self.leaving = Some((tallies, choice));
            self.set_overlay(Some(Overlay::Summary));
        } else if let Err(error) = self.try_to_carry_out(choice) {
            if self.overlay != Some(Overlay::Menu) {
                self.carry_out(Choice::Menu);
            }
            self.menu.complain(&error);
        }
        self.context.request_repaint();
    }

    fn try_to_carry_out(&mut self, choice: Choice) -> Result<(), Diagnostic> {
        match choice {
            Choice::Menu => {
                self.let_go();
                self.menu.open();
                self.set_overlay(Some(Overlay::Menu));
            }
            Choice::Resume => self.resume(),
            Choice::Retry if matches!(self.screen, Screen::TestFlight { .. }) => {
                _ = self.end_test_flight()
            }
            Choice::Retry => {
                let (flight, settings) = (self.screen.flight(), &self.startup.settings);
                self.go_home_as(
                    flight.map_or_else(|| settings.login(), |it| it.login_again(settings)),
                );
            }
            Choice::Learn(lesson) => self.move_to(Venue::School(lesson), Role::Pilot),
            Choice::Again => {
                let class = self.screen.flight_mut().and_then(FlightScreen::class);
                class.into_iter().for_each(Class::restart);
            }
            Choice::Next => {
                let choice = self.way_to_school();
                self.carry_out(choice);
            }
            Choice::Leave => {
                if let Some((_, choice)) = self.leaving.take() {
                    self.set_overlay(Some(Overlay::Menu));
                    self.try_to_carry_out(choice)?;
                }
            }
            Choice::Play(map) => self.play(map)?,
            Choice::Fly(ship) => self.adopt_ship(*ship)?,
            Choice::Host => self.host()?,
            Choice::Join(name, address, role) => {
                if self.own_port() == Some(address.port()) && is_this_machine(address) {
                    return Err(Diagnostic::error(
                        "own-game",
                        "that is the game that you are hosting",
                    ));
                }
                self.move_to(Venue::Remote(name, address), role);
            }
            Choice::ShipEditor => {
                let editor = ShipEditor::new(
                    &self.startup.settings.login.ship,
                    self.services.built_in_ships(),
                );
                self.open_editor(Box::new(editor));
            }
            Choice::MapEditor => {
                let editor = MapEditor::new(self.services.built_in_maps());
                self.open_editor(Box::new(editor));
            }
            Choice::Back => _ = self.end_test_flight(),
            Choice::Quit => self.context.send_viewport_cmd(ViewportCommand::Close),
        }
        Ok(())
    }

    /// The server hears of changes only now, and not of each letter of a name as it is typed.
    fn resume(&mut self) {
        if let (Screen::Game(flight), Some(Overlay::Menu | Overlay::Summary)) =
            (&mut self.screen, self.overlay)
        {
            flight.ask_for_changes(&self.startup.settings);
            // Those about a ship that has been given up must go.
            flight
                .cockpit
                .warnings
                .retain(|it| self.startup.warnings.contains(it));
        }
        self.set_overlay(None);
    }

    /// Of the game that is open to friends.
    fn own_port(&self) -> Option<u16> {
        match &self.venue {
            Some(Venue::Own(server)) => Some(server.invitation()?.0),
            _ => None,
        }
    }

    /// That of the flight, if it is ours.
    fn own_server(&self) -> Option<&dyn OwnServer> {
        match (&self.screen, &self.venue) {
            (Screen::TestFlight { server, .. }, _) | (_, Some(Venue::Own(server))) => {
                Some(&**server)
            }
            _ => None,
        }
    }

    pub(super) fn is_paused(&self) -> bool {
        // A server takes a moment to say so, and one that is closed to friends always pauses.
        let stands = |server: &dyn OwnServer| server.invitation().is_none() || server.is_paused();
        let is_lesson = matches!(self.venue, Some(Venue::School(_)));
        self.is_reading() && self.own_server().map_or(is_lesson, stands)
    }

    /// The pilot has the menu, a summary or the help open.
    fn is_reading(&self) -> bool {
        let has_help = |flight: &FlightScreen| flight.cockpit.options.help.is_some();
        matches!(self.overlay, Some(Overlay::Menu | Overlay::Summary))
            || self.screen.flight().is_some_and(has_help)
    }

    pub(super) fn pause_while_reading(&self) {
        if let Some(server) = self.own_server() {
            server.set_paused(self.is_reading());
        }
    }

    fn set_overlay(&mut self, overlay: Option<Overlay>) {
        self.overlay = overlay;
        self.pause_while_reading();
    }

    fn open_editor(&mut self, mut editor: Box<dyn Editor>) {
        if let Some(config) = self.services.folder() {
            editor.keep_work_in(&config, Browse::OwnFolder);
        }
        self.go(Screen::Editor(editor));
    }

    /// Gives the screen that was shown before.
    fn go(&mut self, screen: Screen) -> Screen {
        self.settle_records();
        if let Some(flight) = self.screen.flight_mut() {
            flight.cockpit.options.help = None;
        }
        self.set_overlay(None);
        self.context.request_repaint();
        std::mem::replace(&mut self.screen, screen)
    }

    /// Joins the game that the pilot is at, if any.
    fn go_home(&mut self) {
        self.go_home_as(self.startup.settings.login());
    }

    fn go_home_as(&mut self, mut login: Login) {
        // The old flight goes first, or the server would find its name taken.
        self.go(Screen::Gone(Ok(())));
        let (server, key) = match &self.venue {
            Some(Venue::Own(server)) => (server.address(), Some(server.owner_key())),
            Some(Venue::Remote(_, address)) => (*address, self.services.owner_key(*address)),
            Some(Venue::School(lesson)) => {
                let mut flight = FlightScreen::in_school(lesson.clone(), &self.startup.settings);
                self.brief(&mut flight);
                return self.screen = Screen::Game(Box::new(flight));
            }
            None => return,
        };
        (login.owner_key, login.watches) = (key, self.role == Role::Spectator);
        login.watches_in_queue = true;
        login.comes_back = matches!(self.venue, Some(Venue::Remote(..)));
        self.screen = match FlightScreen::join(server, login, &self.startup.settings, &self.context)
        {
            Ok(mut flight) => {
                flight.cockpit.warnings.clone_from(&self.startup.warnings);
                self.brief(&mut flight);
                Screen::Game(Box::new(flight))
            }
            Err(error) => Screen::Gone(Err(error)),
        };
    }

    pub(super) fn move_to(&mut self, venue: Venue, role: Role) {
        self.go(Screen::Gone(Ok(())));
        (self.venue, self.role) = (Some(venue), role);
        self.counted = Default::default();
        self.go_home();
    }

    /// The old game goes on if the new one cannot start. An open one's successor is open too.
    fn play(&mut self, map: String) -> Result<(), Diagnostic> {
        let mut solo = self.startup.settings.solo.clone();
        solo.map = Some(map);
        let was_open = self.own_port().is_some();
        let server = self.services.start(&solo, was_open)?;
        self.startup.settings.solo = solo;
        self.move_to(Venue::Own(server), Role::Pilot);
        if was_open {
            self.host().inspect_err(|_| self.carry_out(Choice::Menu))?;
        }
        Ok(())
    }

    fn host(&mut self) -> Result<(), Diagnostic> {
        match &mut self.venue {
            Some(Venue::Own(server)) => server.open_to_friends(),
            _ => Ok(()),
        }
    }

    /// It flies even if it cannot be kept.
    fn adopt_ship(&mut self, ship: Ship) -> Result<(), Diagnostic> {
        self.startup.warnings.clear();
        self.startup.settings.login.ship = ship;
        self.services.keep_ship(&self.startup.settings.login.ship)
    }

    /// Whether there was one.
    pub(super) fn end_test_flight(&mut self) -> bool {
        let is_flying = matches!(self.screen, Screen::TestFlight { .. });
        if is_flying && let Screen::TestFlight { editor, .. } = self.go(Screen::Gone(Ok(()))) {
            self.go(Screen::Editor(editor));
        }
        is_flying
    }

    pub(super) fn grant(&mut self, request: Request) {
        let Screen::Editor(editor) = self.go(Screen::Gone(Ok(()))) else {
            return;
        };
        let back_to = |mut editor: Box<dyn Editor>, outcome| {
            editor.tell(outcome);
            Screen::Editor(editor)
        };
        self.screen = match request {
            Request::TestFlight(test) => match self.test_flight(test) {
                Ok((flight, server)) => Screen::TestFlight {
                    flight,
                    server,
                    editor,
                },
                Err(error) => back_to(editor, Err(error)),
            },
            Request::UseShip(ship) => {
                let kept = self.adopt_ship(*ship);
                back_to(
                    editor,
                    kept.map(|()| "This is your ship from now on.".to_owned()),
                )
            }
            Request::Close => return self.go_home(),
            Request::Quit => Screen::Gone(Ok(())),
        };
    }

    fn test_flight(
        &self,
        test: TestFlight,
    ) -> Result<(Box<FlightScreen>, Box<dyn OwnServer>), Diagnostic> {
        let server = self.services.serve(&test)?;
        let mut settings = self.startup.settings.clone();
        // The lights are part of a ship that is being tried.
        settings.preferences.looks.marking_lights |= test.ship.is_some();
        settings.login.ship = test.ship.map_or(settings.login.ship, |ship| *ship);
        // The pilot's usual team may have no base on this map.
        settings.login.team = None;
        let mut login = settings.login();
        login.owner_key = Some(server.owner_key());
        let mut flight = FlightScreen::join(server.address(), login, &settings, &self.context)
            .map_err(|error| Diagnostic::error("no-game", error.to_string()))?;
        flight.cockpit.warnings = vec!["Test flight. F5 goes back to the editor.".to_owned()];
        Ok((Box::new(flight), server))
    }
}

/// Only an address of this machine can be bound.
fn is_this_machine(address: SocketAddr) -> bool {
    UdpSocket::bind((address.ip(), 0)).is_ok()
}
