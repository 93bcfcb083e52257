//! Which screen the window shows, and the ways from one to another.

use std::net::SocketAddr;
use std::time::Duration;

use eframe::CreationContext;
use eframe::egui::{Context, Ui, ViewportCommand};
use xpilot_editors::{Editor, MapEditor, Request, ShipEditor, Solo};
use xpilot_formats::Diagnostic;

use crate::cockpit::Cockpit;
use crate::game::{Exit, GameScreen, Purpose};
use crate::{Error, Launch, Opening, Served, Studio, dialogs};

const TITLE: &str = "XPilot";

enum Screen {
    Game(Box<GameScreen>),
    Editor(Box<dyn Editor>),
    /// The game comes first, so that it is left before its server stops.
    TestFlight {
        game: Box<GameScreen>,
        _server: Served,
        editor: Box<dyn Editor>,
    },
    /// The window is closing.
    Gone(Result<(), Error>),
}

pub(crate) struct Screens {
    context: Context,
    launch: Launch,
    studio: Box<dyn Studio>,
    /// The game that closing an editor leads back to.
    server: Option<SocketAddr>,
    /// The time between two of the fastest display's frames.
    refresh: Duration,
    screen: Screen,
    title: String,
}

impl Screens {
    pub(crate) fn new(
        opening: Opening,
        launch: Launch,
        studio: Box<dyn Studio>,
        creation: &CreationContext,
    ) -> Self {
        dialogs::set_style(&creation.egui_ctx);
        let window = creation.winit_window().into_iter();
        let millihertz = window
            .flat_map(|window| window.available_monitors())
            .filter_map(|monitor| monitor.refresh_rate_millihertz())
            .fold(60_000, u32::max);
        let mut screens = Self {
            context: creation.egui_ctx.clone(),
            launch,
            studio,
            server: None,
            refresh: Duration::from_secs(1000) / millihertz,
            screen: Screen::Gone(Ok(())),
            title: TITLE.to_owned(),
        };
        screens.screen = match opening {
            Opening::Game(server) => {
                screens.server = Some(server);
                screens.home()
            }
            Opening::Editor(editor) => Screen::Editor(editor),
        };
        screens
    }

    /// How the program ends.
    pub(crate) fn leave(self) -> Result<(), Error> {
        match self.screen {
            Screen::Game(game) => game.cockpit.outcome(),
            Screen::Gone(outcome) => outcome,
            Screen::Editor(_) | Screen::TestFlight { .. } => Ok(()),
        }
    }

    pub(crate) fn cockpit(&mut self) -> Option<&mut Cockpit> {
        match &mut self.screen {
            Screen::Game(game) | Screen::TestFlight { game, .. } => Some(&mut game.cockpit),
            Screen::Editor(_) | Screen::Gone(_) => None,
        }
    }

    /// All that must go on while the window is hidden.
    pub(crate) fn follow(&mut self) {
        if let Some(cockpit) = self.cockpit() {
            cockpit.follow_game();
        }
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

    pub(crate) fn show(&mut self, ui: &mut Ui) {
        match &mut self.screen {
            Screen::Game(game) | Screen::TestFlight { game, .. } => {
                if let Some(exit) = game.show(ui) {
                    self.take(exit);
                }
            }
            Screen::Editor(editor) => {
                if let Some(request) = editor.show(ui) {
                    self.grant(request);
                }
            }
            Screen::Gone(_) => {}
        }
        let title = match &self.screen {
            Screen::Editor(editor) => format!("{} - {TITLE}", editor.title()),
            _ => TITLE.to_owned(),
        };
        if title != self.title {
            self.title.clone_from(&title);
            self.context
                .send_viewport_cmd(ViewportCommand::Title(title));
        }
    }

    /// Whether there was one.
    pub(crate) fn end_test_flight(&mut self) -> bool {
        let is_flying = matches!(self.screen, Screen::TestFlight { .. });
        if is_flying && let Screen::TestFlight { editor, .. } = self.go(Screen::Gone(Ok(()))) {
            self.go(Screen::Editor(editor));
        }
        is_flying
    }

    /// Gives the screen that was shown before.
    fn go(&mut self, screen: Screen) -> Screen {
        self.context.request_repaint();
        std::mem::replace(&mut self.screen, screen)
    }

    fn take(&mut self, exit: Exit) {
        let editor: Box<dyn Editor> = match exit {
            Exit::ShipEditor => {
                let examples = self.studio.built_in_ships();
                Box::new(ShipEditor::new(&self.launch.login.ship, examples))
            }
            Exit::MapEditor => Box::new(MapEditor::new(self.studio.built_in_maps())),
            Exit::Back => {
                self.end_test_flight();
                return;
            }
            Exit::Quit => return self.context.send_viewport_cmd(ViewportCommand::Close),
        };
        self.go(Screen::Editor(editor));
    }

    fn grant(&mut self, request: Request) {
        let Screen::Editor(mut editor) = self.go(Screen::Gone(Ok(()))) else {
            return;
        };
        self.screen = match request {
            Request::TestFlight(solo) => match self.test_flight(solo) {
                Ok((game, _server)) => Screen::TestFlight {
                    game,
                    _server,
                    editor,
                },
                Err(error) => {
                    editor.tell(Err(error));
                    Screen::Editor(editor)
                }
            },
            Request::UseShip(ship) => {
                let kept = self.studio.keep_ship(&ship);
                editor.tell(kept.map(|()| "This is your ship from now on.".to_owned()));
                self.launch.login.ship = *ship;
                self.launch.warnings.clear();
                Screen::Editor(editor)
            }
            Request::Close => self.home(),
            Request::Quit => Screen::Gone(Ok(())),
        };
    }

    /// The game that the program was started for, if any.
    fn home(&self) -> Screen {
        let Some(server) = self.server else {
            return Screen::Gone(Ok(()));
        };
        match self.join(server, &self.launch, Purpose::Play) {
            Ok(game) => Screen::Game(game),
            Err(error) => Screen::Gone(Err(error)),
        }
    }

    fn test_flight(&self, solo: Solo) -> Result<(Box<GameScreen>, Served), Diagnostic> {
        let server = self.studio.serve(&solo)?;
        let mut launch = self.launch.clone();
        launch.login.ship = solo.ship.map_or(launch.login.ship, |ship| *ship);
        // The pilot's usual team may have no base on this map.
        launch.login.team = None;
        launch.invitation = None;
        launch.warnings = vec!["Test flight. F5 goes back to the editor.".to_owned()];
        match self.join(server.address, &launch, Purpose::TestFlight) {
            Ok(game) => Ok((game, server)),
            Err(error) => Err(Diagnostic::error("no-game", error.to_string())),
        }
    }

    fn join(
        &self,
        server: SocketAddr,
        launch: &Launch,
        purpose: Purpose,
    ) -> Result<Box<GameScreen>, Error> {
        let cockpit = Cockpit::join(server, launch, &self.context).map_err(Error::Socket)?;
        Ok(Box::new(GameScreen::new(
            cockpit,
            &self.context,
            server,
            launch,
            purpose,
            self.refresh,
        )))
    }
}
