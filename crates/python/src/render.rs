//! A pilot's screen as pixels, with no display.

use glam::Vec2;
use xpilot_pilot::{PilotId, Player, Viewport};
use xpilot_scene::{Layout, Scene, Situation};
use xpilot_sim::World;
use xpilot_training::{Goal, Setup};

pub(crate) const WIDTH: usize = 800;
pub(crate) const HEIGHT: usize = 608;

/// RGB by rows from the top. Once `me` has left the game, it shows what another ship sees.
pub(crate) fn picture(setup: &Setup, world: &World, me: PilotId, goal: &Goal) -> Option<Vec<u8>> {
    let canvas = Vec2::new(WIDTH as f32, HEIGHT as f32);
    let layout = Layout::new(canvas).with_scale_factor(1.5);
    let viewport = Viewport {
        size: layout.view_size(),
        ..Viewport::default()
    };
    let mut watchers = std::iter::once(me).chain(world.pilots());
    let (watcher, view) = watchers.find_map(|it| Some((it, world.view(it, viewport)?)))?;
    let player = |id| {
        let mut player = Player::new(id, setup.nick(id), world.team(id), world.shape(id)?.clone());
        player.standing = world.standing(id)?;
        Some(player)
    };
    let players = Vec::from_iter(world.pilots().filter_map(player));
    let mut scene = Scene::new(world.map().clone());
    scene.draw(&Situation::new(&view, watcher, &players), &layout);
    let mut picture = scene.into_picture(canvas);
    if let Some(place) = goal.place().filter(|_| watcher == me) {
        let seen_at = view.centre + world.map().extent().offset(view.centre, place);
        picture.ring(seen_at, goal.radius());
    }
    let (_, rgba) = picture.to_rgba()?;
    let pixels = rgba.as_chunks::<4>().0.iter();
    Some(pixels.flat_map(|&[r, g, b, _]| [r, g, b]).collect())
}
