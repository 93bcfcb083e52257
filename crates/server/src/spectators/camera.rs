//! One frame for all who follow one ship.

use xpilot_formats::map::CLICKS_IN_A_PIXEL;
use xpilot_pilot::{PilotId, View, Viewport};
use xpilot_sim::World;
use xpilot_wire::{Dialect, FrameWriter};

use super::Show;

struct Camera {
    followed: Option<PilotId>,
    dialect: Dialect,
    /// Enough for each of its spectators.
    viewport: Viewport,
}

#[derive(Default)]
pub(super) struct Cameras(Vec<Camera>);

impl Cameras {
    /// Gives the number of the frame that will serve.
    pub(super) fn point(
        &mut self,
        followed: Option<PilotId>,
        dialect: Dialect,
        viewport: Viewport,
    ) -> usize {
        let is_it = |it: &Camera| (it.followed, it.dialect) == (followed, dialect);
        let number = self.0.iter().position(is_it).unwrap_or_else(|| {
            self.0.push(Camera {
                followed,
                dialect,
                viewport,
            });
            self.0.len() - 1
        });
        let shared = &mut self.0[number].viewport;
        shared.size = shared.size.max(viewport.size);
        shared.sparks = shared.sparks.max(viewport.sparks);
        number
    }

    pub(super) fn frames(self, show: Show<'_>, view: &mut View) -> Vec<Vec<u8>> {
        let world = &show.game.world;
        let frame = |Camera {
                         followed,
                         dialect,
                         viewport,
                     }| {
            let eyes = followed.filter(|&id| world.spectators_view_into(id, viewport, view));
            if eyes.is_none() {
                *view = empty_view(world, viewport);
            }
            crate::end_timers::show(show.countdown, &mut view.hud);
            let mut bytes = Vec::new();
            FrameWriter::write_shared(&mut bytes, dialect, world.map(), view, eyes);
            bytes
        };
        self.0.into_iter().map(frame).collect()
    }
}

/// Of the first base, with nothing in flight.
fn empty_view(world: &World, viewport: Viewport) -> View {
    let mut view = View::default();
    (view.tick, view.size) = (world.tick(), viewport.size);
    if let Some(base) = world.map().bases().first() {
        view.centre = base.position.as_vec2() / CLICKS_IN_A_PIXEL as f32;
    }
    view
}
