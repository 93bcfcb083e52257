//! The time to build, paint and tessellate the busiest frames of a crowded fight.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use glam::Vec2;
use xpilot_paint as paint;
use xpilot_pilot::{Message, Player, View};
use xpilot_scene::{Layout, Scene, Situation};

use crate::dogfight::{Dogfight, ME};

const ROBOTS: u16 = 16;
const TICKS: u32 = 3000;
/// How many of the busiest ticks are drawn, and how often each.
const FRAMES: usize = 30;
const REPEATS: usize = 15;

fn things(view: &View) -> usize {
    view.ships.len() + view.shots.len() + view.sparks.len() + view.objects.len()
}

pub(crate) fn run() {
    println!(
        "frame: milliseconds for each of the {FRAMES} busiest of {TICKS} ticks, at best of {REPEATS}"
    );
    for (canvas, density) in [
        (Vec2::new(1280.0, 768.0), 1.0),
        (Vec2::new(1920.0, 1080.0), 2.0),
    ] {
        measure(canvas, density);
    }
}

fn measure(canvas: Vec2, density: f32) {
    let layout = Layout::new(canvas);
    let mut fight = Dogfight::new(ROBOTS, 1);
    let mut views = Vec::from_iter((0..TICKS).map(|_| {
        fight.step();
        fight.view(layout.view_size())
    }));
    views.sort_by_key(|view| std::cmp::Reverse(things(view)));
    views.truncate(FRAMES);
    let player = |id| Player::new(id, format!("Robot {id}"), None, Arc::default());
    let players: Vec<_> = fight.world.pilots().map(player).collect();

    let mut scene = Scene::new(fight.world.map().clone());
    let context = egui::Context::default();
    context.set_pixels_per_point(density);
    let rect = egui::Rect::from_min_size(egui::Pos2::ZERO, canvas.to_array().into());
    let (mut builds, mut totals) = (Vec::new(), Vec::new());
    for view in &views {
        let messages = Vec::from_iter(players.iter().map(|player| Message {
            text: format!("{} was killed by a shot from Robot 1.", player.nick),
            tick: view.tick,
        }));
        let mut situation = Situation::new(view, ME, &players);
        situation.messages = &messages;
        // The least of several, since other programs can only add to a time.
        let mut least = Vec2::INFINITY;
        for _ in 0..REPEATS {
            let start = Instant::now();
            scene.draw(&situation, &layout);
            let built = start.elapsed();
            let input = egui::RawInput {
                screen_rect: Some(rect),
                ..Default::default()
            };
            let mut output =
                context.run_ui(input, |ui| paint::scene(ui.painter(), rect, &scene, 0.5));
            output.textures_delta.clear();
            black_box(context.tessellate(output.shapes, output.pixels_per_point));
            least = least.min(
                [built, start.elapsed()]
                    .map(|time| time.as_secs_f32() * 1e3)
                    .into(),
            );
        }
        builds.push(least.x);
        totals.push(least.y);
    }
    let ([build, ..], [median, _, worst]) = (crate::spread(builds), crate::spread(totals));
    let (pixels, counts) = (
        canvas * density,
        [&views[FRAMES - 1], &views[0]].map(things),
    );
    println!(
        "  {} x {}, {} to {} things: median {median:.2} (building {build:.2}), worst {worst:.2}",
        pixels.x, pixels.y, counts[0], counts[1]
    );
}
