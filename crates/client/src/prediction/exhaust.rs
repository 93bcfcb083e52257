//! Exhaust for the steps whose sparks the server has yet to send, so that a flame starts at its engine.
//!
//! It is only for show. The server throws its own sparks by chance, and these give way to them.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::{FloatExt, Vec2};
use xpilot_formats::Ship;
use xpilot_motion::{Exhaust, FlightControls};
use xpilot_pilot::view::{self, Spark};
use xpilot_pilot::{Heading, View, Viewport};

use super::Prediction;
use crate::Game;

/// The sparks that one ship's engine throws in one step, as they start.
pub(super) fn thrown(
    ship: &view::Ship,
    shape: &Ship,
    controls: &FlightControls,
    (step, view): (u64, &View),
    prediction: &Prediction,
) -> Option<impl Iterator<Item = Spark> + use<>> {
    let model = prediction.model.as_deref()?;
    let is_hidden = (ship.devices.cloak && !model.rules.cloaked_exhaust) || !model.rules.use_debris;
    let (ship, controls, pace) = (*ship, *controls, view.step.pace());
    let exhaust = Exhaust::at_power(controls.handling.power.min(55.0), &model.physics);
    let shown = f32::from(prediction.sparks) / f32::from(Viewport::ALL_SPARKS);
    let in_a_tick = match controls.thrusting && !controls.phased && !is_hidden {
        true => ((exhaust.count.start + 1) as f32 * shown).ceil() as i32,
        false => 0,
    };
    let count = pace
        .step((step % u64::from(pace.steps())) as u8)
        .part(in_a_tick);
    let position = ship.position + ship.heading.rotate(shape.engine());
    Some((0..count).map(move |index| {
        // A spark must be the same in each picture that shows it.
        let mut hasher = DefaultHasher::new();
        (ship.pilot, step, index).hash(&mut hasher);
        let [side, speed, life, heat, ..] = hasher
            .finish()
            .to_le_bytes()
            .map(|it| f32::from(it) / 256.0);
        let direction =
            ship.heading + Heading::STEPS / 2 + ((2.0 * side - 1.0) * exhaust.cone) as i32;
        Spark {
            position,
            velocity: ship.velocity
                + direction.unit() * FloatExt::lerp(exhaust.speed.start, exhaust.speed.end, speed),
            life: FloatExt::lerp(exhaust.life.start, exhaust.life.end, life).ceil() as u8,
            blue: 16.0 * heat < f32::from(controls.afterburners),
        }
    }))
}

/// The sparks for a `view` that came without any, so many `ticks` after the `last` game's.
pub(super) fn carried_over(last: &Game, view: &View, now: &Prediction, ticks: f32) -> Vec<Spark> {
    let aged = view.tick.saturating_sub(last.view.tick).min(255) as u8;
    let moved = |spark: &Spark| {
        Some(Spark {
            position: spark.position + spark.velocity * ticks,
            life: spark.life.checked_sub(aged)?,
            ..*spark
        })
    };
    let mut sparks: Vec<_> = last.view.sparks.iter().filter_map(moved).collect();
    for ship in &view.ships {
        if let Some(player) = last.player(ship.pilot) {
            let controls = now.controls_of(ship, last.me);
            let new = thrown(ship, &player.ship, &controls, (view.steps(), view), now);
            sparks.extend(new.into_iter().flatten());
        }
    }
    sparks
}

/// Where a spark is `ticks` after the step that threw it. During that step it stays at the engine.
pub(super) fn later(spark: Spark, ship_velocity: Vec2, ticks: f32) -> Spark {
    let velocity = if ticks < 0.0 {
        ship_velocity
    } else {
        spark.velocity
    };
    Spark {
        position: spark.position + velocity * ticks,
        ..spark
    }
}
