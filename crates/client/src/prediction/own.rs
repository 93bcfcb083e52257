//! What the pilot's unconfirmed inputs do to their own ship: turning, thrust, the shield and the gun.

use xpilot_motion::{Body, Movement};
use xpilot_pilot::{Input, Key, Keys, Modifiers, Pace};
use xpilot_wire::ExactShip;

use super::OwnEvent;
use super::bodies::Flyer;
use super::model::FlightModel;
use crate::Game;
use crate::input_log::LoggedInput;

/// Plays the pilot's keys as the server will.
pub(super) struct Replayer<'a> {
    game: &'a Game,
    model: &'a FlightModel,
    /// The inputs that have yet to take effect.
    inputs: &'a [LoggedInput],
    /// The keys in force, those of them that only a tap holds, and those pressed in this step.
    keys: Keys,
    tapped: Keys,
    just_pressed: Keys,
    firing: bool,
    /// The step that is being taken, and the first in which the gun can fire.
    step: u64,
    gun_ready: u64,
    /// The part of a step by which it is then early.
    gun_ahead: f32,
    shots_in_flight: i32,
    fired: Vec<Body>,
}

impl<'a> Replayer<'a> {
    pub(super) fn new(game: &'a Game, model: &'a FlightModel, ship: &ExactShip) -> Self {
        let inputs = &game.prediction.inputs;
        let done = inputs.partition_point(|it| it.sequence <= game.applied_input);
        let (applied, inputs) = inputs.split_at(done);
        let held = applied.last().map_or(ship.keys, |it| it.input.keys);
        let step = game.view.steps();
        Self {
            game,
            model,
            inputs,
            keys: ship.keys,
            tapped: ship.keys.taps(held),
            just_pressed: Keys::NONE,
            firing: ship.firing,
            step,
            gun_ready: step + 1 + u64::from(ship.gun_wait),
            gun_ahead: ship.gun_ahead,
            shots_in_flight: ship.shots_in_flight.into(),
            fired: Vec::new(),
        }
    }

    /// The latest volley of a gun that is firing in the frame. It came one reload before the next.
    pub(super) fn last_volley(&self) -> Option<(u64, OwnEvent)> {
        let rules = &self.model.rules;
        // The last wait, with what was carried into it, came to its whole steps and `gun_ahead`.
        let (wait, _) = xpilot_motion::reload(
            rules.fire_repeat_rate,
            Pace::of(rules),
            0.99 - self.gun_ahead,
        );
        let step = self.gun_ready.checked_sub(wait.into())?;
        let has_room = (1..rules.max_player_shots).contains(&self.shots_in_flight);
        (self.firing && has_room && step <= self.step).then_some((step, OwnEvent::Volley))
    }

    /// Obeys the inputs of the next step.
    pub(super) fn begin_step(&mut self, ship: &mut Flyer<'_>) {
        (self.step, self.just_pressed) = (self.step + 1, Keys::NONE);
        self.obey(self.keys.changes(self.tapped).into(), ship);
        while let [next, later @ ..] = self.inputs
            && next.step <= self.step
        {
            self.inputs = later;
            self.obey(next.input, ship);
        }
    }

    /// Fires as the keys now ask, and gives all the shots of this step.
    pub(super) fn work_gun(&mut self, ship: &mut Flyer<'_>, is_settled: bool) -> Vec<Body> {
        let repeats = self.model.rules.fire_repeat_rate > 0.0 || self.is_ng();
        let is_pressed = self.is_ng() && self.just_pressed.contains(Key::FireShot);
        // Until the step is settled the key may yet be let go, and the shot would have to be taken back.
        if is_pressed || (is_settled && self.firing && repeats) {
            self.fire(ship);
        }
        std::mem::take(&mut self.fired)
    }

    /// On a polygon map the gun fires only when all keys have been read, and an empty ship still thrusts.
    fn is_ng(&self) -> bool {
        Movement::of(&self.model.rules) == Movement::Ng
    }

    fn obey(&mut self, Input { mut keys, pointer }: Input, ship: &mut Flyer<'_>) {
        self.tapped = self.just_pressed.taps(keys);
        self.tapped.iter().for_each(|key| keys.set(key, true));
        let (rules, handling) = (&*self.model.rules, ship.controls.handling);
        for key in std::mem::replace(&mut self.keys, keys).changes(keys).iter() {
            let is_down = keys.contains(key);
            self.just_pressed.set(key, is_down);
            match key {
                Key::TurnLeft | Key::TurnRight => ship.craft.steer_by_keys(keys, handling),
                Key::Thrust => {
                    ship.controls.thrusting =
                        is_down && (self.game.view.hud.fuel > 0 || self.is_ng())
                }
                Key::Shield if is_down => {
                    ship.shield |= rules.allow_shields && self.game.view.hud.fuel > 0;
                }
                Key::Shield if ship.shield => {
                    ship.shield = false;
                    self.reload(0.0);
                }
                Key::FireShot if !is_down => self.firing = false,
                Key::FireShot if !ship.shield => {
                    self.firing = true;
                    if !self.is_ng() {
                        self.fire(ship);
                    }
                }
                _ => {}
            }
        }
        if pointer != 0 {
            ship.craft.steer_by_pointer(pointer, handling);
        }
    }

    fn fire(&mut self, ship: &mut Flyer<'_>) {
        let (rules, hud) = (&*self.model.rules, &self.game.view.hud);
        if self.step < self.gun_ready {
            return;
        }
        let is_on_time = self.step == self.gun_ready;
        self.reload(if is_on_time { self.gun_ahead } else { 0.0 });
        if ship.shield || ship.controls.phased || hud.fuel == 0 {
            return;
        }
        let (spread, physics) = (Modifiers::parse(&hud.modifiers).spread, &self.model.physics);
        let extent = self.game.map.extent();
        let allowed = (rules.max_player_shots - self.shots_in_flight).max(0) as usize;
        for shot in (ship
            .craft
            .volley(ship.shape, &hud.items, spread, physics, extent))
        .take(allowed)
        {
            self.fired.push(shot);
            self.shots_in_flight += 1;
        }
    }

    fn reload(&mut self, ahead: f32) {
        let rules = &self.model.rules;
        let (wait, ahead) = xpilot_motion::reload(rules.fire_repeat_rate, Pace::of(rules), ahead);
        (self.gun_ready, self.gun_ahead) = (self.step + u64::from(wait), ahead);
    }
}
