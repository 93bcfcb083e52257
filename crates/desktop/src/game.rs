//! The game's screen: the scene, and any dialog over it.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Context, CursorGrab, CursorIcon, Rect, Ui, ViewportCommand};
use glam::Vec2;
use xpilot_client::{Game, State};
use xpilot_editors::paint;
use xpilot_scene::{Layout, Scene, Situation};

use crate::coach::Coach;
use crate::cockpit::{Cockpit, Dialog};
use crate::{Launch, dialogs, guide};

/// How long the warnings stay over the game.
const WARNING_TIME: Duration = Duration::from_secs(20);
/// How long the server may be silent before the pilot is told.
const LONG_SILENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Play,
    TestFlight,
}

/// Where the pilot chooses to go from a game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    ShipEditor,
    MapEditor,
    /// From a test flight to its editor.
    Back,
    Quit,
}

pub(crate) struct GameScreen {
    pub(crate) cockpit: Cockpit,
    context: Context,
    purpose: Purpose,
    server: SocketAddr,
    warnings: Vec<String>,
    invitation: Option<String>,
    coach: Coach,
    /// The time between two of the fastest display's frames.
    refresh: Duration,
    picture: Option<Picture>,
    grabbed: bool,
}

struct Picture {
    scene: Scene,
    key_line: Vec<(String, &'static str)>,
    since: Instant,
    /// What the scene's frame was drawn from.
    drawn: Option<(Arc<Game>, Layout)>,
}

impl GameScreen {
    pub(crate) fn new(
        cockpit: Cockpit,
        context: &Context,
        server: SocketAddr,
        launch: &Launch,
        purpose: Purpose,
        refresh: Duration,
    ) -> Self {
        Self {
            cockpit,
            context: context.clone(),
            purpose,
            server,
            warnings: launch.warnings.clone(),
            invitation: launch.invitation.clone(),
            coach: Coach::default(),
            refresh,
            picture: None,
            grabbed: false,
        }
    }

    pub(crate) fn show(&mut self, ui: &Ui) -> Option<Exit> {
        let context = ui.ctx();
        let canvas = context.content_rect();
        let layout = Layout::new(Vec2::new(canvas.width(), canvas.height()));
        self.cockpit.set_view_size(layout.view_size());
        let exit = match self.cockpit.state.clone() {
            State::Connecting => {
                self.coach = Coach::default();
                dialogs::connecting(
                    context,
                    self.server,
                    self.cockpit.queue_place(),
                    self.purpose,
                )
            }
            State::Playing(game) => {
                self.game(ui, canvas, layout, &game);
                let view = canvas.with_min_x(layout.view_left());
                let exit = self.dialog(context, view);
                let silence = game.view_arrived.elapsed();
                if silence >= LONG_SILENCE {
                    dialogs::silence(context, view, silence);
                }
                // A silent server wakes nobody.
                context.request_repaint_after(Duration::from_secs(1));
                exit
            }
            State::Closed(why) => {
                self.cockpit.dialog = None;
                if let Some(picture) = &self.picture {
                    paint::scene(ui.painter(), canvas, &picture.scene, 0.0);
                }
                dialogs::closed(
                    context,
                    self.picture.is_some(),
                    &why.to_string(),
                    self.purpose,
                )
            }
        };
        self.grab(self.cockpit.is_steering());
        exit
    }

    fn game(&mut self, ui: &Ui, canvas: Rect, layout: Layout, game: &Arc<Game>) {
        let cockpit = &self.cockpit;
        let began = Instant::now();
        self.picture
            .take_if(|picture| !Arc::ptr_eq(picture.scene.map(), &game.map));
        let picture = self.picture.get_or_insert_with(|| Picture {
            scene: Scene::new(game.map.clone()),
            key_line: guide::key_line(cockpit.controls.bindings(), &game.map),
            since: began,
            drawn: None,
        });
        let last = picture.drawn.replace((game.clone(), layout));
        if !last.is_some_and(|last| Arc::ptr_eq(&last.0, game) && last.1 == layout) {
            let mut situation = situation(game, cockpit);
            let advice = self.coach.advise(&situation, &game.map, &cockpit.controls);
            situation.guide.keys = &picture.key_line;
            situation.guide.advice = advice.as_deref();
            if picture.since.elapsed() < WARNING_TIME {
                situation.guide.warnings = &self.warnings;
            }
            picture.scene.draw(&situation, &layout);
        }

        // A window in the background is repainted only as views arrive.
        let smooth = game.view.has_velocities && cockpit.is_focused();
        let ticks = game.view_arrived.elapsed().as_secs_f32() * f32::from(game.fps);
        let t = if smooth { ticks.min(1.0) } else { 0.0 };
        paint::scene(ui.painter(), canvas, &picture.scene, t);
        if smooth && t < 1.0 {
            // The display sets the pace. This delay, a little under its period, only keeps a driver
            // that does not wait for it from taking a whole core. egui takes its own guess off.
            let guess = Duration::from_secs_f32(ui.input(|input| input.predicted_dt));
            let rest = (self.refresh * 3 / 4).saturating_sub(began.elapsed());
            ui.ctx().request_repaint_after(guess + rest);
        }
    }

    fn dialog(&mut self, context: &Context, view: Rect) -> Option<Exit> {
        let cockpit = &mut self.cockpit;
        let mut exit = None;
        let done = match &mut cockpit.dialog {
            None => false,
            Some(Dialog::Menu) => {
                let keys = guide::key_list(cockpit.controls.bindings());
                let invitation = self.invitation.as_deref();
                let resume;
                (resume, exit) =
                    dialogs::menu(context, &keys, invitation, &self.warnings, self.purpose);
                resume
            }
            Some(Dialog::Talk(text)) => dialogs::talk(context, view, text),
        };
        if let Some(Dialog::Talk(text)) = cockpit.dialog.take_if(|_| done)
            && !text.trim().is_empty()
        {
            cockpit.talk(&text);
        }
        exit
    }

    fn grab(&mut self, steering: bool) {
        let context = &self.context;
        if steering {
            context.set_cursor_icon(CursorIcon::None);
        }
        if std::mem::replace(&mut self.grabbed, steering) != steering {
            // X11 can only confine the pointer, and macOS can only lock it.
            context.send_viewport_cmd(ViewportCommand::CursorGrab(match steering {
                false => CursorGrab::None,
                true if cfg!(target_os = "macos") => CursorGrab::Locked,
                true => CursorGrab::Confined,
            }));
        }
    }
}

impl Drop for GameScreen {
    fn drop(&mut self) {
        self.grab(false);
    }
}

fn situation<'a>(game: &'a Game, cockpit: &Cockpit) -> Situation<'a> {
    let mut situation = Situation::new(&game.view, game.me, &game.players);
    situation.team_scores = &game.team_scores;
    situation.limited_lives = game.limited_lives;
    situation.fps = game.fps.into();
    situation.awards = &game.awards;
    if cockpit.shown.messages {
        situation.messages = &game.messages;
    }
    situation.show_items = cockpit.shown.items;
    situation.show_logins = cockpit.shown.logins;
    situation
}
