//! The window of `xp-replay`: the game's own picture, drawn from a recording.

mod bar;
mod deck;
mod hearing;
mod keys;

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::NativeOptions;
use eframe::egui::{Align2, Context, Key, Rect, Ui, ViewportBuilder, ViewportCommand, Visuals};
use glam::Vec2;
use xpilot_editors::paint;
use xpilot_formats::map::Team;
use xpilot_pilot::{PilotId, Player, View, Viewport, view};
use xpilot_replay::{Ending, Playback};
use xpilot_scene::{KeyHint, Layout, Scene, Situation, Turn};
use xpilot_settings::Settings;

use self::deck::Deck;
use self::hearing::Hearing;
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
/// Of `settings` it takes the volume.
///
/// # Errors
/// No window could be opened.
pub fn watch(
    title: &str,
    playback: &mut Playback,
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
                hearing: Hearing::default(),
                scene: Scene::new(playback.world().map().clone()),
                deck: Deck::new(playback),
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
    deck: Deck<'a>,
    scene: Scene,
    view: View,
    hearing: Hearing,
    keyboard: Keyboard,
    /// The keys at the foot of the view.
    hints: Vec<KeyHint>,
    speaker: Speaker,
    is_muted: bool,
    /// What the scene's frame was drawn from.
    drawn: Option<(Duration, [bool; 2], PilotId, Layout)>,
    painted: Instant,
}

impl eframe::App for Viewer<'_> {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let (began, context) = (Instant::now(), &ui.ctx().clone());
        self.obey_window_keys(context);
        let elapsed = began - std::mem::replace(&mut self.painted, began);
        // A deck that has stood still was not repainted meanwhile.
        let elapsed = elapsed.min(LONGEST_FRAME) * self.deck.is_playing().into();
        for wish in keys::wishes(context, &mut self.keyboard) {
            self.deck.grant(wish);
        }
        let hints = keys::hints(&mut self.keyboard);
        if hints != self.hints {
            (self.hints, self.drawn) = (hints, None);
        }
        self.deck.run(elapsed, || began.elapsed() < SEEK_TIME);

        let window = context.content_rect();
        let (canvas, foot) = window.split_top_bottom_at_y(window.bottom() - bar::HEIGHT);
        let players = self.deck.playback.players();
        let eyes = self.deck.eyes(&players);
        match eyes {
            Some(eyes) => self.paint(ui, canvas, eyes, &players),
            None => {
                let text = self.notice().unwrap_or("Nobody is in the game.".into());
                widgets::write(ui, canvas, Align2::CENTER_CENTER, &text, widgets::SLATE);
            }
        }
        let wish = bar::show(ui, foot, &self.deck, eyes.map_or("", |it| &it.nick));
        if let Some(wish) = wish {
            self.deck.grant(wish);
            self.painted = Instant::now();
        }
        if wish.is_some() || self.deck.is_playing() || self.deck.is_seeking {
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

    fn paint(&mut self, ui: &Ui, canvas: Rect, eyes: &Player, players: &[Player]) {
        let layout = Layout::new(Vec2::new(canvas.width(), canvas.height()));
        let wanted = (
            self.deck.playback.time(),
            [self.deck.is_playing(), self.deck.is_at_end()],
            eyes.id,
            layout,
        );
        if self.drawn.replace(wanted) != Some(wanted) {
            self.draw(eyes, players, &layout);
        }
        let painter = ui.painter().with_clip_rect(canvas);
        paint::scene(&painter, canvas, &self.scene, self.deck.progress());
    }

    fn draw(&mut self, eyes: &Player, players: &[Player], layout: &Layout) {
        let (playback, notice) = (&*self.deck.playback, self.notice());
        let world = playback.world();
        if !Arc::ptr_eq(self.scene.map(), world.map()) {
            self.scene = Scene::new(world.map().clone());
        }
        let viewport = Viewport {
            size: layout.view_size(),
            ..Viewport::default()
        };
        let before = std::mem::take(&mut self.view);
        world.view_into(eyes.id, viewport, &mut self.view);
        let turns = turns(&before, &self.view);
        let views = [&before, &self.view];
        (self.speaker).play(&self.hearing.cues(&self.deck, eyes.id, views));

        let mut players = players.to_vec();
        for standing in players.iter_mut().map(|player| &mut player.standing) {
            standing.allied =
                standing.alliance.is_some() && standing.alliance == eyes.standing.alliance;
        }
        let teams = Team::all().filter(|&team| players.iter().any(|it| it.team == Some(team)));
        let team_scores: Vec<_> = teams.map(|team| (team, world.team_score(team))).collect();
        let awards: Vec<_> = playback.awards(eyes.id).cloned().collect();

        let mut situation = Situation::new(&self.view, eyes.id, &players);
        situation.team_scores = &team_scores;
        situation.limited_lives = world.rules().limited_lives;
        situation.fps = world.rules().frames_per_second as u32;
        situation.messages = playback.messages();
        situation.awards = &awards;
        if self.deck.is_playing() {
            situation.turns = &turns;
        }
        situation.guide.keys = &self.hints;
        situation.guide.warnings = notice.as_slice();
        self.scene.draw(&situation, layout);
    }

    /// A fault is shown from the moment that it is known.
    fn notice(&self) -> Option<String> {
        match self.deck.playback.recording().ending() {
            Ending::Fault(fault) => Some(format!("Play ends early, since {fault}.")),
            _ if !self.deck.is_at_end() => None,
            Ending::CutOff(_) => Some("The recording is cut off here.".into()),
            _ => Some("The recording ends here.".into()),
        }
    }
}

/// Each ship is drawn turning from its last heading to its new one.
fn turns(before: &View, view: &View) -> Vec<Turn> {
    let turn = |ship: &view::Ship| {
        let was = before.ships.iter().find(|it| it.pilot == ship.pilot)?;
        let rate = was.heading.turn_to(ship.heading) as f32;
        (view.tick.wrapping_sub(before.tick) == 1).then_some(Turn {
            pilot: ship.pilot,
            offset: -rate,
            rate,
        })
    };
    view.ships.iter().filter_map(turn).collect()
}
