//! Where things are drawn: where the latest frame puts them, but with each ship's corrections spread
//! over a moment, so that it does not jump.

use std::time::Instant;

use glam::Vec2;
use xpilot_client::{Forecast, Game};
use xpilot_pilot::view::Ship;
use xpilot_pilot::{Heading, PilotId, View};
use xpilot_scene::Turn;

/// In so many seconds a correction shrinks to about a third.
const EASE_TIME: f32 = 0.07;
/// A correction of more pixels is a real jump, as through a wormhole, and is shown as one.
const MOST_EASED: f32 = 64.0;
/// A beam's end belongs to a ship or a ball that is within so many pixels.
const BEAM_REACH: f32 = 16.0;

/// The scene's `t`: the ticks since the view arrived, at most 1.
pub(crate) fn progress(game: &Game, now: Instant) -> f32 {
    let seconds = now.duration_since(game.view_arrived).as_secs_f32();
    (seconds * game.tick_rate).min(1.0)
}

/// By how much things are drawn off the places that the latest frame gives them.
#[derive(Debug, Default)]
pub(crate) struct Easing {
    /// When the offsets were this large.
    since: Option<Instant>,
    ships: Vec<(PilotId, Vec2)>,
    /// In heading steps.
    own_turn: f32,
}

/// What one game says of one moment.
struct Outlook {
    ships: Vec<(PilotId, Vec2)>,
    own_heading: Option<f32>,
}

impl Outlook {
    fn new(game: &Game, now: Instant) -> Self {
        let forecast = game.forecast(now);
        let (view, t) = match &forecast {
            Some(forecast) => (&forecast.view, 0.0),
            None => (&game.view, progress(game, now)),
        };
        let place = |ship: &Ship| (ship.pilot, ship.position + ship.velocity * t);
        let own_turn = forecast.as_ref().and_then(|it| it.own_turn);
        Self {
            ships: view.ships.iter().map(place).collect(),
            own_heading: own_turn.map(|(offset, _)| f32::from(view.hud.heading.steps()) + offset),
        }
    }
}

fn find(list: &[(PilotId, Vec2)], pilot: PilotId) -> Option<Vec2> {
    list.iter().find(|it| it.0 == pilot).map(|it| it.1)
}

impl Easing {
    /// The share of the offsets that is left.
    fn left(&self, now: Instant) -> f32 {
        let seconds = |since| now.duration_since(since).as_secs_f32();
        (-self.since.map_or(0.0, seconds) / EASE_TIME).exp()
    }

    /// Makes the picture of `game` begin where that of the `last` one had got to.
    pub(crate) fn follow(&mut self, last: &Game, game: &Game) {
        let now = game.view_arrived;
        let (old, new) = (Outlook::new(last, now), Outlook::new(game, now));
        let left = self.left(now);
        let offset = |&(pilot, place): &(PilotId, Vec2)| {
            let earlier = find(&self.ships, pilot).unwrap_or_default() * left;
            let offset = earlier + game.map.extent().offset(place, find(&old.ships, pilot)?);
            (offset.length() <= MOST_EASED).then_some((pilot, offset))
        };
        self.ships = new.ships.iter().filter_map(offset).collect();
        let is_eased = find(&self.ships, game.me).is_some();
        let headings = old.own_heading.zip(new.own_heading).filter(|_| is_eased);
        self.own_turn = headings.map_or(0.0, |(old, new)| {
            let half = Heading::STEPS as f32 / 2.0;
            (self.own_turn * left + old - new + half).rem_euclid(2.0 * half) - half
        });
        self.since = Some(now);
    }

    /// The view to draw, and the turn of the pilot's ship if that is foreseen. A back end paints at
    /// `position + velocity * t`, so they are those for `t` = 0 that come out right at `now`.
    pub(crate) fn view(
        &self,
        game: &Game,
        forecast: Option<Forecast>,
        now: Instant,
    ) -> (View, Option<Turn>) {
        let (t, left) = (progress(game, now), self.left(now));
        // What a tick takes off an offset, for a back end that paints on without drawing again.
        let fading = 1.0 - (-1.0 / (game.tick_rate * EASE_TIME)).exp();
        let own_turn = forecast.as_ref().and_then(|it| it.own_turn);
        let mut view = forecast.map_or_else(|| game.view.clone(), |it| rewound(it.view, t));
        let ease = |pilot, position: &mut Vec2, velocity: &mut Vec2| {
            let offset = find(&self.ships, pilot).unwrap_or_default() * left;
            *position += offset * (1.0 + fading * t);
            *velocity -= offset * fading;
        };
        let centre = view.centre;
        if let Some(ship) = view.ships.iter().find(|it| it.position == centre) {
            ease(ship.pilot, &mut view.centre, &mut view.velocity);
        }
        for ship in &mut view.ships {
            ease(ship.pilot, &mut ship.position, &mut ship.velocity);
        }
        for ball in &mut view.balls {
            if let Some(pilot) = ball.towed_by {
                ease(pilot, &mut ball.position, &mut ball.velocity);
            }
        }
        move_beams(game, &mut view);
        let turn = own_turn.map(|(offset, rate)| Turn {
            pilot: game.me,
            offset: offset + self.own_turn * left - rate * t,
            rate,
        });
        (view, turn)
    }
}

/// Everything so many ticks back along its present velocity.
fn rewound(mut view: View, ticks: f32) -> View {
    let moving = (view
        .ships
        .iter_mut()
        .map(|it| (&mut it.position, it.velocity)))
    .chain((view.shots.iter_mut()).map(|it| (&mut it.position, it.velocity)))
    .chain((view.sparks.iter_mut()).map(|it| (&mut it.position, it.velocity)))
    .chain((view.balls.iter_mut()).map(|it| (&mut it.position, it.velocity)))
    .chain((view.objects.iter_mut()).map(|it| (&mut it.position, it.velocity)))
    .chain([(&mut view.centre, view.velocity)]);
    moving.for_each(|(position, velocity)| *position -= velocity * ticks);
    view
}

/// Each end of a beam goes with the ship or the ball that it touches in the frame.
fn move_beams(game: &Game, drawn: &mut View) {
    let places = |view: &View| {
        let ships = view.ships.iter().map(|ship| ship.position);
        Vec::from_iter(ships.chain(view.balls.iter().map(|ball| ball.position)))
    };
    let (extent, before, after) = (game.map.extent(), places(&game.view), places(drawn));
    for end in drawn
        .beams
        .iter_mut()
        .flat_map(|it| [&mut it.from, &mut it.to])
    {
        let touches = |&place: &Vec2| extent.offset(place, *end).length() < BEAM_REACH;
        if let Some(index) = before.iter().position(touches) {
            *end += extent.offset(before[index], after[index]);
        }
    }
}
