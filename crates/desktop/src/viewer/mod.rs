//! The window of `xp-replay`: the game's own picture, drawn from a recording.

mod bar;
mod hearing;
mod keys;
mod playhead;

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::NativeOptions;
use eframe::egui::{Align2, Context, Key, Rect, Ui, ViewportBuilder, ViewportCommand, Visuals};
use glam::Vec2;
use xpilot_paint as paint;
use xpilot_pilot::{Looks, PilotId, View, Viewport};
use xpilot_replay::{Ending, RecordingKind, Replay};
use xpilot_scene::{KeyHint, Layout, Scene, Situation, Turn};
use xpilot_settings::Settings;

use self::hearing::Hearing;
use self::playhead::Playhead;
use crate::keyboard::Keyboard;
use crate::speaker::Speaker;
use crate::{Error, Stop, stop, widgets};

/// How long one repaint may spend on a seek.
const SEEK_TIME: Duration = Duration::from_millis(30);
/// A longer gap between two repaints, as while the window is hidden, skips none of the game.
const LONGEST_FRAME: Duration = Duration::from_millis(250);
/// The display sets the pace. This only keeps a driver that does not wait for it from taking a core.
const LEAST_FRAME: Duration = Duration::from_millis(6);

/// Shows a recording until its window is closed. Call it on the main thread.
/// Of `settings` it takes the volume and the looks.
///
/// # Errors
/// No window could be opened.
pub fn watch(
    title: &str,
    playback: &mut Replay,
    settings: &Settings,
    stop: Stop,
) -> Result<(), Error> {
    #[cfg(target_os = "linux")]
    crate::error::check_system()?;
    let options = NativeOptions {
        viewport: ViewportBuilder::default()
            .with_app_id("xpilot")
            .with_inner_size([1280.0, 768.0 + bar::HEIGHT])
            .with_min_inner_size([640.0, 400.0]),
        dithering: false,
        ..NativeOptions::default()
    };
    let has_opened = Cell::new(false);
    let outcome = eframe::run_native(
        &format!("{title} - XPilot"),
        options,
        Box::new(|creation| {
            has_opened.set(true);
            stop::close_on(stop, &creation.egui_ctx)?;
            widgets::set_style(&creation.egui_ctx);
            let mut speaker = Speaker::open();
            speaker.set_volume(f32::from(settings.volume) / 100.0);
            speaker.set_muted(settings.mute);
            Ok(Box::new(Viewer {
                keyboard: Keyboard::open(),
                hints: Vec::new(),
                speaker,
                is_muted: settings.mute,
                looks: settings.preferences.looks,
                hearing: Hearing::default(),
                scene: Scene::new(playback.map().clone()),
                playhead: Playhead::new(playback),
                view: View::default(),
                drawn: None,
                painted: Instant::now(),
            }))
        }),
    );
    match outcome {
        Err(eframe::Error::WinitEventLoop(cause)) => Err(Error::from_start(&cause.to_string())),
        _ if !has_opened.get() => Err(Error::OpenGl),
        outcome => outcome.map_err(|cause| Error::Window(cause.to_string())),
    }
}

struct Viewer<'a> {
    playhead: Playhead<'a>,
    scene: Scene,
    view: View,
    hearing: Hearing,
    keyboard: Keyboard,
    /// The keys at the foot of the view.
    hints: Vec<KeyHint>,
    speaker: Speaker,
    is_muted: bool,
    looks: Looks,
    /// What the scene's frame was drawn from.
    drawn: Option<(Duration, [bool; 2], PilotId, Layout)>,
    painted: Instant,
}

impl eframe::App for Viewer<'_> {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let (began, context) = (Instant::now(), &ui.ctx().clone());
        self.obey_window_keys(context);
        let elapsed = began - std::mem::replace(&mut self.painted, began);
        // A playhead that has stood still was not repainted meanwhile.
        let elapsed = elapsed.min(LONGEST_FRAME) * self.playhead.is_playing().into();
        for action in keys::actions(context, &mut self.keyboard) {
            self.playhead.apply(action);
        }
        let mut hints = keys::hints(&mut self.keyboard);
        if self.has_one_pilot() {
            hints.retain(|hint| hint.does != "pilot");
        }
        if hints != self.hints {
            (self.hints, self.drawn) = (hints, None);
        }
        self.playhead.run(elapsed, || began.elapsed() < SEEK_TIME);

        let window = context.content_rect();
        let (canvas, foot) = window.split_top_bottom_at_y(window.bottom() - bar::HEIGHT);
        let players = self.playhead.playback.witnesses();
        let eyes = self.playhead.eyes(&players);
        match eyes {
            Some(eyes) => self.paint(ui, canvas, eyes.id),
            None => {
                let text = self.notice().unwrap_or("Nobody is in the game.".into());
                widgets::write(ui, canvas, Align2::CENTER_CENTER, &text, widgets::SLATE);
            }
        }
        let action = bar::show(ui, foot, &self.playhead, eyes.map_or("", |it| &it.nick));
        if let Some(action) = action {
            self.playhead.apply(action);
            self.painted = Instant::now();
        }
        if action.is_some() || self.playhead.is_playing() || self.playhead.is_seeking {
            // egui takes its guess of a frame's time off.
            let guess = Duration::from_secs_f32(ui.input(|input| input.predicted_dt));
            context.request_repaint_after(guess + LEAST_FRAME.saturating_sub(began.elapsed()));
        }
    }

    fn clear_color(&self, _: &Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, 1.0]
    }
}

impl Viewer<'_> {
    fn has_one_pilot(&self) -> bool {
        self.playhead.playback.recording().header().kind == RecordingKind::Views
    }

    fn obey_window_keys(&mut self, context: &Context) {
        let is_pressed = |key| context.input(|input| input.key_pressed(key));
        if is_pressed(Key::Escape) || is_pressed(Key::Q) {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
        if is_pressed(Key::F8) {
            self.is_muted ^= true;
            self.speaker.set_muted(self.is_muted);
        }
        if is_pressed(Key::F11) {
            let is_full = context.input(|input| input.viewport().fullscreen == Some(true));
            context.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
        }
    }

    fn paint(&mut self, ui: &Ui, canvas: Rect, eyes: PilotId) {
        let mut layout = Layout::new(Vec2::new(canvas.width(), canvas.height()));
        if self.has_one_pilot() {
            // Asking for more than any pilot saw makes what this one saw just fill the view.
            layout = layout.with_scale_factor(f32::MAX);
        }
        let wanted = (
            self.playhead.playback.time(),
            [self.playhead.is_playing(), self.playhead.is_at_end()],
            eyes,
            layout,
        );
        if self.drawn.replace(wanted) != Some(wanted) {
            self.draw(eyes, &layout);
        }
        let painter = ui.painter().with_clip_rect(canvas);
        let ticks = self.playhead.progress() * self.view.step.pace().share();
        paint::scene(&painter, canvas, &self.scene, ticks);
    }

    fn draw(&mut self, eyes: PilotId, layout: &Layout) {
        let viewport = Viewport {
            size: layout.view_size(),
            ..Viewport::default()
        };
        let Some(game_view) = self.playhead.playback.game_view(eyes, viewport) else {
            return;
        };
        if !Arc::ptr_eq(self.scene.map(), &game_view.map) {
            self.scene = Scene::new(game_view.map.clone());
        }
        let (turns, notice) = (Turn::between(&self.view, &game_view.view), self.notice());
        (self.speaker).play(&self.hearing.cues(&self.playhead, &self.view, &game_view));

        let mut situation = Situation::of(&game_view);
        (situation.looks, situation.show_items) = (self.looks, self.looks.items);
        if self.playhead.is_playing() {
            situation.turns = &turns;
        }
        situation.guide.keys = &self.hints;
        situation.guide.warnings = notice.as_slice();
        self.scene.draw(&situation, layout);
        self.view = game_view.view;
    }

    /// A fault is shown from the moment that it is known.
    fn notice(&self) -> Option<String> {
        match self.playhead.playback.recording().ending() {
            Ending::Fault(fault) => Some(format!("Play ends early, since {fault}.")),
            _ if !self.playhead.is_at_end() => None,
            Ending::CutOff(_) => Some("The recording is cut off here.".into()),
            _ => Some("The recording ends here.".into()),
        }
    }
}
