//! Flying over a network, where a view is old by the time that the answer to it takes effect.
//!
//! The robot tells the delay from how long its turns take to show. It then plays the inputs that are
//! still on their way, and acts on the view that they will lead to.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use xpilot_pilot::{Heading, Input, Key, PilotId, View};

use crate::map::Chart;
use crate::plan::Move;
use crate::ship::RobotShip;

/// The most ticks of delay that are made up for.
pub(crate) const MOST: usize = 6;
/// The share of the evidence for a delay that outlasts each new piece.
const MEMORY: f32 = 0.95;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Sighting {
    tick: u32,
    centre: Vec2,
    velocity: Vec2,
    heading: Heading,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Lag {
    /// The latest first.
    sent: [Move; MOST + 1],
    /// How many of them the latest view does not show.
    pending: usize,
    /// For each delay, how many turns have lately shown after just that.
    evidence: [f32; MOST + 1],
    last: Sighting,
    /// Positions come in whole pixels.
    is_coarse: bool,
    /// Only a robot at the end of a slow link needs one.
    #[serde(skip)]
    foreseen: Option<Box<View>>,
}

impl Lag {
    pub(crate) fn ticks(&self) -> usize {
        self.pending
    }

    /// Whether views can be taken as they are.
    pub(crate) fn is_none(&self) -> bool {
        self.pending == 0 && !self.is_coarse
    }

    pub(crate) fn note(&mut self, input: Input) {
        self.sent.copy_within(..MOST, 1);
        self.sent[0] = Move {
            turn: -input.pointer as i8,
            thrust: input.keys.contains(Key::Thrust),
        };
    }

    pub(crate) fn observe(&mut self, id: PilotId, chart: &Chart, view: &View) {
        let turned = self.last.heading.turn_to(view.hud.heading);
        let is_next = view.tick == self.last.tick.wrapping_add(1);
        if is_next && turned != 0 {
            self.weigh(turned);
        }
        self.pending = self.count_pending(turned);
        self.is_coarse = view.centre == view.centre.as_ivec2().as_vec2();
        let steadied = (self.is_coarse && is_next).then(|| self.steady_velocity(id, chart, view));
        self.last = Sighting {
            tick: view.tick,
            centre: view.centre,
            velocity: steadied.flatten().unwrap_or(view.velocity),
            heading: view.hud.heading,
        };
    }

    fn weigh(&mut self, turned: i32) {
        let mut delays = (0..=MOST).filter(|&delay| i32::from(self.sent[delay].turn) == turned);
        if let (Some(delay), None) = (delays.next(), delays.next()) {
            self.evidence = self.evidence.map(|turns| turns * MEMORY);
            self.evidence[delay] += 1.0;
        }
    }

    /// A link's delay varies, so of those that it is known for this takes one that explains the turn.
    fn count_pending(&self, turned: i32) -> usize {
        if self.evidence[1..] == [0.0; MOST] {
            return 0;
        }
        let usual = (1..=MOST).fold(0, |usual, delay| {
            if self.evidence[delay] > self.evidence[usual] {
                delay
            } else {
                usual
            }
        });
        let explains = |delay: usize| {
            let arrived = self.sent.get(delay..=self.pending).unwrap_or_default();
            Heading::new(arrived.iter().map(|it| i32::from(it.turn)).sum()) == Heading::new(turned)
        };
        (0..=self.pending.min(MOST - 1) + 1)
            .filter(|&delay| (delay == usual || self.evidence[delay] > 1.0) && explains(delay))
            .min_by_key(|delay| delay.abs_diff(usual))
            .unwrap_or(usual)
    }

    /// Its own velocity by dead reckoning, corrected by the pixels moved. `None` after a knock.
    fn steady_velocity(&self, id: PilotId, chart: &Chart, view: &View) -> Option<Vec2> {
        /// Rounding can put a move off by up to a pixel each way.
        const ROUNDING: f32 = 1.7;
        const CORRECTION: f32 = 0.3;
        let before = RobotShip {
            position: self.last.centre,
            velocity: self.last.velocity,
            ..RobotShip::seen_in(view, chart, id, 0)
        };
        let (turn, thrust) = (0, view.hud.thrusting);
        let reckoned = before.after(Move { turn, thrust }, chart);
        let error = chart.offset(reckoned.position, view.centre);
        (error.length() < ROUNDING).then(|| reckoned.velocity + error * CORRECTION)
    }

    /// What `view` will have become when the next input takes effect.
    pub(crate) fn foresee<'a>(
        &'a mut self,
        id: PilotId,
        chart: &Chart,
        view: &'a View,
    ) -> &'a View {
        if self.is_none() {
            return view;
        }
        let pending = &self.sent[..self.pending];
        let seen = RobotShip {
            position: view.centre + if self.is_coarse { 0.5 } else { 0.0 },
            velocity: self.last.velocity,
            ..RobotShip::seen_in(view, chart, id, 0)
        };
        let ship = pending
            .iter()
            .rfold(seen, |ship, &manoeuvre| ship.after(manoeuvre, chart));

        let foreseen = &mut **self.foreseen.get_or_insert_default();
        foreseen.clone_from(view);
        (foreseen.centre, foreseen.velocity) = (ship.position, ship.velocity);
        foreseen.hud.heading = ship.heading;
        // An engine that has cut out under a held key stays out.
        foreseen.hud.thrusting = pending.first().is_none_or(|manoeuvre| manoeuvre.thrust)
            && (view.hud.thrusting
                || !pending.is_empty()
                    && self.sent[1..=pending.len()]
                        .iter()
                        .any(|manoeuvre| !manoeuvre.thrust));

        let ticks = pending.len() as f32;
        for ship in &mut foreseen.ships {
            ship.position += ticks * ship.velocity;
        }
        for shot in &mut foreseen.shots {
            if shot.velocity == Vec2::ZERO {
                shot.velocity = muzzle_velocity(shot.position, chart, view);
            }
            shot.position += ticks * shot.velocity;
        }
        for object in &mut foreseen.objects {
            object.position += ticks * object.velocity;
        }
        for ball in &mut foreseen.balls {
            (ball.position, ball.velocity) = match ship.ball.filter(|_| ball.towed_by == Some(id)) {
                Some(load) => (load.position, load.velocity),
                None => (ball.position + ticks * ball.velocity, ball.velocity),
            };
        }
        for end in (foreseen.beams.iter_mut()).flat_map(|it| [&mut it.from, &mut it.to]) {
            if chart.distance(*end, view.centre) < 2.0 {
                *end = ship.position;
            }
        }
        foreseen
    }
}

/// A shot that has been seen only once has no velocity yet, but the ship that it has just left tells.
fn muzzle_velocity(shot: Vec2, chart: &Chart, view: &View) -> Vec2 {
    let speed = chart.rules.shot_speed;
    let ways = (view.ships.iter()).map(|ship| (ship, chart.offset(ship.position, shot)));
    ways.filter(|(_, way)| way.length() < 20.0 + speed.abs())
        .min_by_key(|(_, way)| way.length_squared() as u32)
        .map_or(Vec2::ZERO, |(ship, way)| {
            ship.velocity + way.normalize_or_zero() * speed
        })
}
