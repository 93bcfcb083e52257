//! Flying what a frame shows some steps further, through the movement core.

use glam::Vec2;
use xpilot_formats::map::{Extent, Mode};
use xpilot_motion::{Craft, FlightControls, Touch, Trails, clicks};
use xpilot_pilot::view::{self, Shot, ShotKind};
use xpilot_pilot::{PilotId, Step, View};

use super::OwnEvent;
use super::bodies::{Flyer, Nature, PointMass, USUAL_MASS, body, own_craft};
use super::model::{FlightModel, Solidity};
use super::own::Replayer;
use crate::Game;

/// In pixels a tick squared: less is rounding, and more is a blow.
const THRUSTS: std::ops::Range<f32> = 0.15..8.0;
/// A shot that comes within so many pixels of a ship's centre is shown to hit it. That is less than
/// a ship's radius, so that a shot which in truth just misses does not flicker.
const SURE_HIT: f32 = 12.0;

/// The ships, balls and shots of one frame, on their way.
pub(super) struct Lookahead<'a> {
    pub(super) game: &'a Game,
    pub(super) model: &'a FlightModel,
    pub(super) extent: Extent,
    /// The last one taken.
    pub(super) step: Step,
    pub(super) ships: Vec<Flyer<'a>>,
    /// In the view's order.
    pub(super) balls: Vec<PointMass>,
    pub(super) shots: Vec<(PointMass, ShotKind)>,
    /// The pilot's own place among the ships, while their keys fly it.
    pub(super) own: Option<(usize, Replayer<'a>)>,
    trails: Trails,
}

impl<'a> Lookahead<'a> {
    /// With no shots, and every engine off.
    pub(super) fn coasting(game: &'a Game) -> Option<Self> {
        let (model, extent) = (game.prediction.model.as_deref()?, game.map.extent());
        let flyer = |(index, ship): (usize, &view::Ship)| {
            let player = game.player(ship.pilot)?;
            let body = body(extent, ship.position, ship.velocity, USUAL_MASS);
            let mut craft = Craft::new(&player.ship, body.position, ship.heading, body.mass);
            craft.body = body;
            Some(Flyer {
                index,
                craft,
                controls: FlightControls {
                    phased: ship.devices.phasing,
                    ..FlightControls::default()
                },
                shape: &player.ship,
                shield: ship.devices.shield,
                solidity: match ship.devices.phasing {
                    true => Solidity::PhasedShip,
                    false => Solidity::Ship(player.team),
                },
                hidden_gravity: Vec2::ZERO,
                is_held: ship.velocity == Vec2::ZERO,
                from: body.position,
            })
        };
        let mass = model.rules.ball_mass;
        let ball = |it: &view::Ball| PointMass::new(body(extent, it.position, it.velocity, mass));
        Some(Self {
            game,
            model,
            extent,
            step: game.view.step,
            ships: (game.view.ships.iter().enumerate().filter_map(flyer)).collect(),
            balls: game.view.balls.iter().map(ball).collect(),
            shots: Vec::new(),
            own: None,
            trails: Trails::default(),
        })
    }

    pub(super) fn new(game: &'a Game) -> Option<Self> {
        let mut this = Self::coasting(game)?;
        for (place, ship) in this.ships.iter_mut().enumerate() {
            let seen = &game.view.ships[ship.index];
            ship.controls = game.prediction.controls_of(seen, game.me);
            if let Some(own) = game.prediction.own_ship.filter(|_| seen.pilot == game.me) {
                ship.craft = own_craft(&own, ship.shape, this.extent);
                ship.craft.engine = ship.craft.thrust(&ship.controls, &this.model.physics);
                ship.is_held = false;
                if !own.phased {
                    let shown = this.model.space().gravity(ship.craft.body.position);
                    ship.hidden_gravity = own.gravity - shown;
                }
                this.own = Some((place, Replayer::new(game, this.model, &own)));
            }
        }
        let shot = |it: &Shot| {
            (
                PointMass::new(body(this.extent, it.position, it.velocity, 0.0)),
                it.kind,
            )
        };
        this.shots = game.view.shots.iter().map(shot).collect();
        Some(this)
    }

    /// The engines that explain how the ships in `view`, so many `steps` later, differ from these.
    pub(super) fn thrusts(mut self, view: &View, steps: u64) -> Vec<(PilotId, f32)> {
        (0..steps).for_each(|_| self.take_step(true, |_| {}));
        let ticks = steps as f32 * self.step.pace().share();
        let thrust = |ship: &Flyer<'_>| {
            let pilot = self.game.view.ships[ship.index].pilot;
            let seen = view.ships.iter().find(|it| it.pilot == pilot)?;
            let push = (seen.velocity - ship.craft.body.velocity) / ticks;
            let ahead = push.dot(seen.heading.unit());
            (THRUSTS.contains(&ahead) && ahead > 0.7 * push.length()).then_some((pilot, ahead))
        };
        self.ships.iter().filter_map(thrust).collect()
    }

    /// In the order in which the world takes a step. It `is_settled` once no input can reach it.
    pub(super) fn take_step(&mut self, is_settled: bool, mut report: impl FnMut(OwnEvent)) {
        self.step = self.step.next();
        self.trails.clear();
        self.shots.retain(|shot| !shot.0.has_ended);
        (self.ships.iter_mut()).for_each(|ship| ship.from = ship.craft.body.position);
        if let Some((place, replayer)) = &mut self.own {
            replayer.begin_step(&mut self.ships[*place]);
        }
        if self.model.rules.fast_aim {
            self.turn_own_ship(&mut report);
        }
        if let Some((place, replayer)) = &mut self.own {
            let fired = replayer.work_gun(&mut self.ships[*place], is_settled);
            if !fired.is_empty() {
                report(OwnEvent::Volley);
            }
            let kind = match self.model.rules.self_immunity {
                true => ShotKind::Harmless,
                false => ShotKind::Plain,
            };
            (self.shots).extend(fired.into_iter().map(|body| (PointMass::new(body), kind)));
        }
        self.move_balls();
        self.move_shots();
        if !self.model.rules.fast_aim {
            self.turn_own_ship(&mut report);
        }
        self.move_ships(report);
        self.end_shots_that_hit();
    }

    fn move_balls(&mut self) {
        let (view, physics) = (&self.game.view, &self.model.physics);
        let walls = self.model.walls(view, Solidity::Ball);
        for (ball, seen) in self.balls.iter_mut().zip(&view.balls) {
            let tows = |ship: &&mut Flyer<'_>| Some(view.ships[ship.index].pilot) == seen.towed_by;
            if let Some(ship) = self.ships.iter_mut().find(tows) {
                ball.body.tug(&mut ship.craft.body, physics, self.extent);
            }
            let nature = Nature {
                // A ball has no weight until it is first picked up.
                falls: seen.towed_by.is_some() || seen.velocity != Vec2::ZERO,
                bounces: self.model.rules.balls_wall_bounce,
                radius: physics.ball_radius(),
            };
            ball.fly(nature, self.model, self.step, &walls, &mut self.trails);
        }
    }

    fn move_shots(&mut self) {
        let rules = &self.model.rules;
        let walls = self.model.walls(&self.game.view, Solidity::Shot);
        let nature = Nature {
            falls: rules.shots_gravity,
            bounces: rules.shots_wall_bounce,
            radius: 0.0,
        };
        for (shot, _) in &mut self.shots {
            shot.fly(nature, self.model, self.step, &walls, &mut self.trails);
        }
    }

    /// Others' ships keep their headings, since their keys are not known.
    fn turn_own_ship(&mut self, report: impl FnMut(OwnEvent)) {
        let Some((place, _)) = self.own else { return };
        let (ship, physics) = (&mut self.ships[place], &self.model.physics);
        let walls = self.model.walls(&self.game.view, ship.solidity);
        ship.craft.spin_up(ship.controls.handling, physics);
        let touch = (ship.craft).turn(ship.shape, &ship.controls, physics, &walls);
        bounce(touch.as_slice(), &ship.craft)
            .into_iter()
            .for_each(report);
    }

    fn move_ships(&mut self, mut report: impl FnMut(OwnEvent)) {
        let (physics, own) = (&self.model.physics, self.own.as_ref().map(|own| own.0));
        for (place, ship) in self.ships.iter_mut().enumerate() {
            if ship.is_held {
                continue;
            }
            let (craft, walls) = (
                &mut ship.craft,
                self.model.walls(&self.game.view, ship.solidity),
            );
            craft.body.velocity += ship.hidden_gravity * physics.share();
            let touches = craft.fly_on(
                ship.shape,
                &ship.controls,
                physics,
                self.step,
                &walls,
                &mut self.trails,
            );
            if Some(place) == own {
                bounce(&touches, craft).into_iter().for_each(&mut report);
            }
        }
    }

    /// A frame does not say whose a shot is, so this leaves alone those that may be a team mate's.
    fn end_shots_that_hit(&mut self) {
        let (game, extent) = (self.game, self.extent);
        let offset = |from, to| extent.offset(clicks::to_pixels(from), clicks::to_pixels(to));
        for ship in self.ships.iter().filter(|it| !it.controls.phased) {
            let seen = &game.view.ships[ship.index];
            let can_hit = |kind| match (seen.pilot == game.me, kind == ShotKind::Harmless) {
                (true, is_harmless) => !is_harmless,
                (false, is_harmless) => {
                    !seen.friend && (is_harmless || game.map.mode() != Mode::Teams)
                }
            };
            for (shot, _) in self.shots.iter_mut().filter(|shot| can_hit(shot.1)) {
                let start = offset(ship.from, shot.from);
                let way = offset(ship.craft.body.position, shot.body.position) - start;
                let nearest = (-start.dot(way) / way.length_squared()).clamp(0.0, 1.0);
                // On a map that wraps, a far shot can seem to cross from one side to the other.
                let is_near = (SURE_HIT..20.0 * SURE_HIT).contains(&start.length());
                shot.has_ended |= is_near && (start + way * nearest).length() < SURE_HIT;
            }
        }
    }
}

/// What the pilot hears of the `touches` that have left their ship as it is.
fn bounce(touches: &[Touch], craft: &Craft) -> Option<OwnEvent> {
    let bounce = touches.iter().find_map(|touch| touch.bounce)?;
    Some(OwnEvent::Bounce(
        bounce.incoming.distance(craft.body.velocity),
    ))
}
