//! The CPU time of a frame in a real window, with and without effects. Under Xvfb that includes
//! all the work of a graphics card.

use std::fs;
use std::sync::Arc;

use eframe::NativeOptions;
use eframe::egui::epaint::Primitive;
use eframe::egui::{Context, Mesh, Pos2, RawInput, Rect, Shape, Ui};
use eframe::egui::{ViewportBuilder, ViewportCommand};
use glam::Vec2;
use xpilot_pilot::{GameView, Viewport};
use xpilot_replay::{Recording, Replay};
use xpilot_scene::{Layout, Scene, Situation};

const SIZE: [f32; 2] = [1280.0, 768.0];
/// How many frames a trial has, and how often each trial is run.
const FRAMES: usize = 20;
const ROUNDS: usize = 7;

struct Trial {
    name: String,
    /// The triangles are made beforehand. The cockpit's benchmark has the time for that.
    frames: Vec<Vec<Arc<Mesh>>>,
    least: f64,
}

fn main() -> eframe::Result {
    let file = std::env::var("XPILOT_BENCH_RECORDING");
    let file = file
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/pictures/fight.xpr").into());
    let games = games(fs::read(file).expect("the recording can be read"));
    let mut busiest = Vec::from_iter(0..games.len());
    busiest.sort_by_key(|&n| std::cmp::Reverse(games[n].view.sparks.len()));
    let spread = Vec::from_iter((0..FRAMES).map(|n| n * games.len() / FRAMES));
    let mut trials = Vec::new();
    for (frames, chosen) in [("all", &spread[..]), ("busiest", &busiest[..FRAMES])] {
        for (picture, is_plain) in [("plain", true), ("effects", false)] {
            trials.push(Trial {
                name: format!("{frames}, {picture}"),
                frames: chosen
                    .iter()
                    .map(|&n| triangles(&games[..=n], is_plain))
                    .collect(),
                least: f64::INFINITY,
            });
        }
    }
    let options = NativeOptions {
        viewport: ViewportBuilder::default().with_inner_size(SIZE),
        dithering: false,
        ..NativeOptions::default()
    };
    let (painted, began) = (0, 0.0);
    let app = Trials {
        trials,
        painted,
        began,
    };
    eframe::run_native("Benchmark", options, Box::new(|_| Ok(Box::new(app))))
}

/// What the last pilot to join sees in each tick.
fn games(file: Vec<u8>) -> Vec<GameView> {
    let replay = Recording::new(file).and_then(Replay::new);
    let (mut replay, mut games) = (replay.expect("it is a recording"), Vec::new());
    let viewport = Viewport {
        size: Layout::new(SIZE.into()).view_size(),
        ..Viewport::default()
    };
    while replay.step() == Ok(true) {
        let game = (replay.witnesses().last()).and_then(|it| replay.game_view(it.id, viewport));
        games.extend(game.filter(|it| it.view.step.index() == 0));
    }
    games
}

/// Of the last game. Those of the second before it light the explosions.
fn triangles(games: &[GameView], is_plain: bool) -> Vec<Arc<Mesh>> {
    let mut scene = Scene::new(games[0].map.clone());
    for game in &games[games.len().saturating_sub(14)..] {
        let mut situation = Situation::of(game);
        situation.looks.plain = is_plain;
        scene.draw(&situation, &Layout::new(Vec2::from(SIZE)));
    }
    let (context, canvas) = (
        Context::default(),
        Rect::from_min_size(Pos2::ZERO, SIZE.into()),
    );
    let input = RawInput {
        screen_rect: Some(canvas),
        ..RawInput::default()
    };
    let mut output = context.run_ui(input, |ui| {
        xpilot_paint::scene(ui.painter(), canvas, &scene, 0.0)
    });
    output.textures_delta.clear();
    let parts = context.tessellate(output.shapes, 1.0).into_iter();
    let meshes = parts.filter_map(|it| match it.primitive {
        // The window lacks these textures, but any other costs the same.
        Primitive::Mesh(mesh) => Some(Arc::new(Mesh {
            texture_id: Default::default(),
            ..mesh
        })),
        _ => None,
    });
    meshes.collect()
}

struct Trials {
    trials: Vec<Trial>,
    painted: usize,
    /// The CPU time at which the present trial began.
    began: f64,
}

impl eframe::App for Trials {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let (run, frame, count) = (
            self.painted / FRAMES,
            self.painted % FRAMES,
            self.trials.len(),
        );
        if frame == 0 {
            let now = cpu_milliseconds();
            let spent = now - std::mem::replace(&mut self.began, now);
            if let Some(last) = run.checked_sub(1).map(|it| &mut self.trials[it % count]) {
                last.least = last.least.min(spent / FRAMES as f64);
            }
        }
        if self.painted == ROUNDS * count * FRAMES {
            for Trial { name, least, .. } in &self.trials {
                println!("{name}: {least:.2} ms a frame");
            }
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
        let meshes = &self.trials[run % count].frames[frame];
        ui.painter().extend(meshes.iter().cloned().map(Shape::Mesh));
        self.painted += 1;
        ui.ctx().request_repaint();
    }
}

/// Of all this program's threads.
fn cpu_milliseconds() -> f64 {
    let threads = fs::read_dir("/proc/self/task").expect("this is Linux");
    let nanoseconds = threads.flatten().filter_map(|thread| {
        let counts = fs::read_to_string(thread.path().join("schedstat")).ok()?;
        counts.split(' ').next()?.parse::<f64>().ok()
    });
    nanoseconds.sum::<f64>() / 1e6
}
