//! The game's screen: the scene, and any dialog over it.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use eframe::egui::{Context, CursorGrab, CursorIcon, Rect, Ui, ViewportCommand};
use glam::Vec2;
use xpilot_client::State;
use xpilot_editors::paint;
use xpilot_scene::Layout;

use crate::cockpit::{Cockpit, Dialog};
use crate::{Launch, dialogs};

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
    /// The time between two of the fastest display's frames.
    refresh: Duration,
    grabbed: bool,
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
            refresh,
            grabbed: false,
        }
    }

    pub(crate) fn show(&mut self, ui: &Ui) -> Option<Exit> {
        let context = ui.ctx();
        let canvas = context.content_rect();
        let layout = Layout::new(Vec2::new(canvas.width(), canvas.height()));
        self.cockpit.set_view_size(layout.view_size());
        let exit = match self.cockpit.state.clone() {
            State::Connecting => dialogs::connecting(
                context,
                self.server,
                self.cockpit.queue_place(),
                self.purpose,
            ),
            State::Playing(game) => {
                self.game(ui, canvas, layout);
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
                if let Some(scene) = self.cockpit.seat.scene() {
                    paint::scene(ui.painter(), canvas, scene, 0.0);
                }
                dialogs::closed(
                    context,
                    self.cockpit.seat.scene().is_some(),
                    &why.to_string(),
                    self.purpose,
                )
            }
        };
        self.grab(self.cockpit.is_steering());
        exit
    }

    fn game(&mut self, ui: &Ui, canvas: Rect, layout: Layout) {
        let began = Instant::now();
        self.cockpit.seat.draw(layout);
        let seat = &self.cockpit.seat;
        // A window in the background is repainted only as views arrive.
        let t = seat.progress(began).filter(|_| self.cockpit.is_focused());
        if let Some(scene) = seat.scene() {
            paint::scene(ui.painter(), canvas, scene, t.unwrap_or(0.0));
        }
        if t.is_some_and(|t| t < 1.0) {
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
                let keys = xpilot_cockpit::key_list(cockpit.seat.controls.bindings());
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
