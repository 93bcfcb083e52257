//! The game as it will be when an input that is sent now takes effect.
//!
//! The server judges each step by where things are in that step. So everything is shown at that one
//! time: the pilot's own ship by its unconfirmed inputs, and the rest as it is now moving.

mod bodies;
mod clock;
mod exhaust;
mod forecast;
mod lookahead;
mod model;
mod own;

use std::sync::Arc;
use std::time::{Duration, Instant};

use xpilot_formats::Map;
use xpilot_formats::options::Rules;
use xpilot_motion::{Craft, FlightControls, Physics, Space};
use xpilot_pilot::{PilotId, View};
use xpilot_wire::{ExactShip, Frame};

use self::clock::{StepClock, Timekeeper};
use self::lookahead::Lookahead;
use self::model::FlightModel;
use crate::Game;
use crate::input_log::LoggedInput;

/// Nothing is shown further beyond the latest frame than so many seconds.
const HORIZON: f64 = 0.6;
/// Across a longer gap in the frames, in ticks, a change of speed could have any cause.
const LONGEST_GAP: f32 = 2.0;

/// The game at a moment beyond its latest frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Forecast {
    /// Its tick, its step and most of its instruments are those of the frame.
    pub view: View,
    /// The steps that will have run by then, with a fraction.
    pub steps: f64,
    /// How far to the left of its heading the pilot's ship is to be drawn, in heading steps, and how
    /// much that grows in a tick. `None` while the pilot's keys do not fly it.
    pub own_turn: Option<(f32, f32)>,
    /// What the pilot's ship does about then, each with the number of its step.
    pub events: Vec<(u64, OwnEvent)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OwnEvent {
    Volley,
    /// It changes the ship's velocity by so many pixels a tick.
    Bounce(f32),
}

/// What a [`Game`] needs beside its view to be worked out further.
#[derive(Clone, Debug, Default)]
pub(crate) struct Prediction {
    model: Option<Arc<FlightModel>>,
    clock: Option<StepClock>,
    own_ship: Option<ExactShip>,
    /// The heading steps that it turned by in the frame's step.
    turned: f32,
    /// The ships whose engines seem to run, with the speed that those add in a tick.
    thrusts: Vec<(PilotId, f32)>,
    /// The share of sparks that the pilot has asked for.
    pub(crate) sparks: u8,
    pub(crate) inputs: Vec<LoggedInput>,
}

/// Keeps a [`Prediction`] up to date.
#[derive(Debug, Default)]
pub(crate) struct Predictor {
    pub(crate) prediction: Prediction,
    timekeeper: Timekeeper,
}

impl Predictor {
    pub(crate) fn note_rules(&mut self, map: &Arc<Map>, rules: Arc<Rules>) {
        self.prediction.model = Some(Arc::new(FlightModel::new(Arc::clone(map), rules)));
    }

    pub(crate) fn note_pong(&mut self, now: Instant, sent: Instant, step: u64) {
        self.timekeeper.note_pong(now, sent, step);
    }

    /// Inputs are to come `spare` sooner than the link alone demands.
    pub(crate) fn keep_time(&mut self, now: Instant, view: &View, spare: Duration) {
        if let Some(model) = &self.prediction.model {
            (self.timekeeper).note_frame(now, view.steps(), model.steps_a_second(), spare);
            self.prediction.clock = self.timekeeper.clock;
        }
    }

    pub(crate) fn stop_time(&mut self) {
        self.timekeeper.stop();
        self.prediction.clock = None;
    }

    /// Also fills in the radar and the sparks from the `last` game, if the frame has left them out.
    pub(crate) fn note_frame(&mut self, last: Option<&Game>, frame: &mut Frame) {
        let (prediction, view) = (&mut self.prediction, &mut frame.view);
        prediction.own_ship = frame.own_ship;
        let Some(last) = last else { return };
        let steps = view.steps().saturating_sub(last.view.steps()).max(1);
        let ticks = steps as f32 * view.step.pace().share();
        prediction.turned = last.view.hud.heading.turn_to(view.hud.heading) as f32 / steps as f32;
        let lookahead = (prediction.clock).and_then(|_| Lookahead::coasting(last));
        prediction.thrusts = (lookahead.filter(|_| ticks <= LONGEST_GAP))
            .map_or_else(Vec::new, |coasting| coasting.thrusts(view, steps));
        if frame.omitted.radar && view.blinded == 0 {
            view.radar.clone_from(&last.view.radar);
        }
        if frame.omitted.sparks && view.blinded == 0 {
            view.sparks = exhaust::carried_over(last, view, prediction, ticks);
        }
    }
}

impl Prediction {
    pub(crate) fn rules(&self) -> Option<&Rules> {
        Some(&self.model.as_ref()?.rules)
    }
}

impl Game {
    /// From our own server: the options that flight depends on. The others have their defaults.
    pub fn rules(&self) -> Option<&Rules> {
        self.prediction.rules()
    }

    /// From our own server: the map with its gravity, as far as the server shows it, and how things fly there.
    pub fn flight_model(&self) -> Option<(&Space, &Physics)> {
        let model = self.prediction.model.as_ref()?;
        Some((model.space(), &model.physics))
    }

    /// From our own server: the pilot's ship in the latest frame, while the pilot's keys fly it.
    pub fn own_craft(&self) -> Option<(Craft, FlightControls)> {
        let (ship, me) = (self.prediction.own_ship?, self.player(self.me)?);
        Some((
            bodies::own_craft(&ship, &me.ship, self.map.extent()),
            bodies::own_controls(&ship),
        ))
    }

    /// The steps that will have run when an input that is sent `now` reaches the server.
    pub(crate) fn steps_at(&self, now: Instant) -> Option<f64> {
        let (frame, model) = (self.view.steps() as f64, self.prediction.model.as_ref()?);
        let steps = self.prediction.clock?.read(now);
        Some(steps.clamp(frame, frame + HORIZON * model.steps_a_second()))
    }

    /// `None` unless the login [predicts](crate::Login::predicts), the server is ours, the game
    /// runs, and the pilot has a ship and can see.
    pub fn forecast(&self, now: Instant) -> Option<Forecast> {
        let can_see = self.view.hud.flying && self.view.blinded == 0;
        let steps = self.steps_at(now).filter(|_| can_see)?;
        Some(Lookahead::new(self)?.forecast(steps))
    }
}
