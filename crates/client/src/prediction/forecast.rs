//! From the steps of a lookahead to a view of one moment.

use glam::IVec2;
use xpilot_motion::{Body, Geometry, clicks};
use xpilot_pilot::view::{Shot, ShotKind, Spark};
use xpilot_pilot::{Heading, View};

use super::bodies::{Flyer, PointMass};
use super::lookahead::Lookahead;
use super::model::Solidity;
use super::{Forecast, exhaust};

/// A key's first step may not reach the next heading. The nose then moves by this part of one.
const FIRST_STIR: f32 = 0.25;

impl<'a> Lookahead<'a> {
    /// The moment when so many steps have run. It lies within a step, whose inputs are known.
    pub(super) fn forecast(mut self, steps: f64) -> Forecast {
        let (game, share) = (self.game, self.step.pace().share());
        let mut view = game.view.clone();
        let ticks_since = |step: u64| (steps - step as f64) as f32 * share;
        let (mut events, mut new_sparks) = (Vec::new(), Vec::new());
        events.extend(self.own.as_ref().and_then(|own| own.1.last_volley()));
        // How far the nose is drawn from the last step's heading, when that step begins and ends.
        let mut nose = [0.0, self.nose(game.prediction.turned).1];
        for step in view.steps() + 1..=steps as u64 + 1 {
            let (before, is_settled) = (self.own_heading(), step as f64 <= steps);
            self.take_step(is_settled, |event| events.push((step, event)));
            let (swept, lag) = self.nose(before.turn_to(self.own_heading()) as f32);
            nose = [nose[1] - swept, lag];
            for ship in &self.ships {
                let (craft, mut seen) = (&ship.craft, game.view.ships[ship.index]);
                (seen.position, seen.velocity) = (craft.body.exact(), craft.body.velocity);
                seen.heading = craft.heading;
                let thrown = exhaust::thrown(
                    &seen,
                    ship.shape,
                    &ship.controls,
                    (step, &game.view),
                    &game.prediction,
                );
                let later = |spark| exhaust::later(spark, seen.velocity, ticks_since(step));
                new_sparks.extend(thrown.into_iter().flatten().map(later));
            }
        }
        self.show(&mut view, steps.fract() as f32);
        self.drift(&mut view, ticks_since(game.view.steps()), new_sparks);
        let [from, to] = nose;
        let own_turn = (
            from + (to - from) * steps.fract() as f32,
            (to - from) / share,
        );
        Forecast {
            view,
            steps,
            own_turn: self.own.is_some().then_some(own_turn),
            events,
        }
    }

    fn own_ship(&self) -> Option<&Flyer<'a>> {
        Some(&self.ships[self.own.as_ref()?.0])
    }

    fn own_heading(&self) -> Heading {
        self.own_ship()
            .map_or(Heading::default(), |ship| ship.craft.heading)
    }

    /// For a step in which the pilot's ship makes this `turn`: the part that is swept out, and how
    /// far from its new heading the nose is drawn when the step ends.
    ///
    /// A key may be let go before the step is taken, and a nose that had shown all of that turn would
    /// swing back just as the pilot aims. So it is drawn half a step late. The pointer's turn is
    /// certain, and with no inertia it is shown at once.
    fn nose(&self, turn: f32) -> (f32, f32) {
        let Some(ship) = self.own_ship() else {
            return (0.0, 0.0);
        };
        let by_keys = ship.craft.turn_input * self.step.pace().share();
        let swept = match ship.controls.handling.turn_resistance {
            0.0 => turn.clamp(by_keys.min(0.0), by_keys.max(0.0)),
            _ => turn,
        };
        match turn {
            0.0 => (0.0, by_keys.clamp(-FIRST_STIR, FIRST_STIR)),
            _ => (swept, -swept / 2.0),
        }
    }

    /// Puts each thing where it is when the `fraction` of the last step has passed.
    fn show(&self, view: &mut View, fraction: f32) {
        let share = self.step.pace().share();
        let within_step = |from: IVec2, body: &Body| {
            let way = clicks::to_pixels(clicks::travelled(self.extent, from, body.position));
            (clicks::to_pixels(from) + way * fraction, way / share)
        };
        for ship in &self.ships {
            let seen = &mut view.ships[ship.index];
            (seen.position, seen.velocity) = within_step(ship.from, &ship.craft.body);
            (seen.heading, seen.devices.shield) = (ship.craft.heading, ship.shield);
            if seen.pilot == self.game.me {
                (view.centre, view.velocity) = (seen.position, seen.velocity);
                view.hud.heading = seen.heading;
            }
        }
        if let Some(ship) = self.own_ship() {
            view.hud.thrusting = ship.controls.thrusting;
        }
        for (ball, seen) in self.balls.iter().zip(&mut view.balls) {
            (seen.position, seen.velocity) = within_step(ball.from, &ball.body);
        }
        let shot = |(shot, kind): &(PointMass, ShotKind)| {
            let (position, velocity) = within_step(shot.from, &shot.body);
            Shot {
                position,
                velocity,
                kind: *kind,
            }
        };
        view.shots = self.shots.iter().map(shot).collect();
    }

    /// All else goes straight on for so many `ticks`, but not into a wall.
    fn drift(&self, view: &mut View, ticks: f32, new_sparks: Vec<Spark>) {
        let walls = self.model.walls(&self.game.view, Solidity::Shot);
        let on_map = |position| clicks::confine(self.extent, clicks::from_pixels(position));
        for object in &mut view.objects {
            let (from, way) = (on_map(object.position), object.velocity * ticks);
            let contact = walls.between(from, from + clicks::from_pixels(way));
            object.position += way * contact.map_or(1.0, |it| it.when.as_f32());
        }
        for spark in &mut view.sparks {
            spark.position += spark.velocity * ticks;
        }
        view.sparks.extend(new_sparks);
        (view.sparks).retain(|spark| walls.embedded(on_map(spark.position)).is_none());
    }
}
