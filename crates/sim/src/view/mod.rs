//! What one pilot sees. Looking changes nothing, and draws no random numbers.

mod instruments;
mod panorama;
mod plot;
mod things;

use glam::{IVec2, Vec2};
use xpilot_formats::map::{BLOCK, Grid, centre_of};
use xpilot_pilot::{PilotId, View, Viewport};

pub(crate) use self::panorama::Panorama;
pub(crate) use self::plot::Plot;
use self::plot::Window;
use crate::World;
use crate::pilot::{Bench, Pilot, Seat, State};
use xpilot_motion::Body;

/// The rectangle around the pilot through whose eyes the world is seen.
struct Sight<'a> {
    world: &'a World,
    grid: &'a Grid,
    seat: Seat,
    eyes: &'a Pilot,
    centre: Vec2,
    half: Vec2,
    /// The pixels after which the world repeats.
    period: Vec2,
    window: Window,
    /// With a block to spare, for fixtures that show in part.
    wider_window: Window,
}

impl Sight<'_> {
    #[inline]
    fn holds(&self, position: Vec2) -> bool {
        self.is_within(self.half, position)
    }

    #[inline]
    fn is_within(&self, half: Vec2, position: Vec2) -> bool {
        let gap = (position - self.centre).abs();
        gap.min((self.period - gap).abs()).cmplt(half).all()
    }

    #[inline]
    fn shows(&self, body: &Body) -> bool {
        self.holds(body.exact())
    }

    fn distance_to(&self, body: &Body) -> f32 {
        self.eyes
            .ship
            .craft
            .body
            .offset_to(body, self.grid.extent())
            .length()
    }

    /// A number from 0 up to 1 that changes with each tick and each `thing`, for what flickers.
    fn flicker(&self, thing: usize) -> f32 {
        let mixed =
            (self.world.tick ^ (thing as u32).wrapping_mul(0x85eb_ca6b)).wrapping_mul(0x9e37_79b9);
        ((mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae35) >> 8) as f32 / (1 << 24) as f32
    }

    /// The indices of the fixtures that show.
    fn blocks<'a, T>(
        &'a self,
        plot: &'a Plot,
        list: &'a [T],
        cell: impl Fn(&T) -> IVec2,
    ) -> impl Iterator<Item = usize> {
        let half = self.half + BLOCK as f32;
        (plot.sift(list, self.wider_window)).filter_map(move |(index, it)| {
            self.is_within(half, centre_of(cell(it))).then_some(index)
        })
    }

    /// The things that show, with their indices.
    fn among<'a, T>(
        &'a self,
        plot: &'a Plot,
        list: &'a [T],
        body: impl Fn(&T) -> &Body,
    ) -> impl Iterator<Item = (usize, &'a T)> {
        (plot.sift(list, self.window)).filter(move |(_, it)| self.shows(body(it)))
    }
}

impl World {
    /// What a pilot sees now; `None` for one who is not in the game. One who is out of play sees what
    /// its locked ship sees, where the rules allow that.
    pub fn view(&self, pilot: PilotId, viewport: Viewport) -> Option<View> {
        let mut view = View::default();
        self.view_into(pilot, viewport, &mut view).then_some(view)
    }

    /// As [`view`](Self::view), but reuses the memory of an earlier one. Tells whether there is such a pilot.
    pub fn view_into(&self, pilot: PilotId, viewport: Viewport, view: &mut View) -> bool {
        self.show(pilot, viewport, view, self.arena.rules.allow_viewing)
    }

    /// As [`view_into`](Self::view_into), for a server's owner, who needs no `allowViewing`.
    pub fn owners_view_into(&self, pilot: PilotId, viewport: Viewport, view: &mut View) -> bool {
        self.show(pilot, viewport, view, true)
    }

    fn show(&self, pilot: PilotId, viewport: Viewport, view: &mut View, may_spy: bool) -> bool {
        let Some(own) = self.pilots.find(pilot) else {
            return false;
        };
        let seat = self.watched_by(own, may_spy).unwrap_or(own);
        let (eyes, grid) = (&self.pilots[seat], self.arena.grid());
        let (body, half) = (&eyes.ship.craft.body, viewport.size.as_vec2() / 2.0);
        let window = |half| (self.panorama.ships).window(body.position, half, viewport.sparks);
        let sight = Sight {
            world: self,
            grid,
            seat,
            eyes,
            centre: body.exact(),
            half,
            period: match grid.wraps() {
                true => grid.size_in_pixels().as_vec2(),
                false => Vec2::INFINITY,
            },
            window: window(half),
            wider_window: window(half + BLOCK as f32),
        };
        view.clear();
        (view.tick, view.step) = (self.tick, self.step);
        view.centre = sight.centre;
        view.velocity = body.velocity;
        view.size = viewport.size;
        view.has_velocities = true;
        view.blinded = eyes.ship.blinded as u8;
        sight.show_hud(&self.pilots[own], &mut view.hud);
        if view.blinded == 0 {
            sight.show_fixtures(view);
            sight.show_ships(view);
            sight.show_beams(view);
            sight.show_objects(viewport.sparks, view);
            sight.show_radar(&mut view.radar);
        }
        true
    }

    fn watched_by(&self, seat: Seat, may_spy: bool) -> Option<Seat> {
        let pilot = &self.pilots[seat];
        self.locked(seat)
            .filter(|&other| match (pilot.state, pilot.bench) {
                (State::Paused { .. }, _) => {
                    may_spy || self.arena.are_friends(pilot.team, self.pilots[other].team)
                }
                // A pilot sees its own last ship go.
                (_, None) | (State::Returning { ticks_left: 1.. }, Some(Bench::Dead)) => false,
                _ => self.may_lock(seat, other),
            })
    }
}
