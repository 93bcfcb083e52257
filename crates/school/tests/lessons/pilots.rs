//! Two pilots who do as a lesson says.

use std::collections::VecDeque;

use glam::Vec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_goals::Goal;
use xpilot_pilot::view::BeamKind;
use xpilot_pilot::{Control, HandlingSet, Heading, Input, Key, Keys, View};
use xpilot_robots::{Character, Chart, Robot};
use xpilot_school::{Exercise, Mark, MarkKind};

use crate::rig::{Rig, keys};

fn exercise(rig: &Rig) -> &Exercise {
    let all = &rig.school.lesson().exercises;
    &all[rig.report().done.min(all.len() - 1)]
}

/// The game's own robot. It races, tows and fights by itself, and is sent to the other marks. It has
/// no wish to point at a place, to cut its engine on a pad, to torpedo a target or to raise its shield
/// on request, so that is done for it.
pub(crate) struct Ace {
    robot: Robot,
    chart: Chart,
}

impl Ace {
    pub(crate) fn new(rig: &mut Rig) -> Self {
        let (world, me) = (rig.school.world(), rig.game().me);
        let mut character = Character::default();
        character.skill = 9;
        let robot = Robot::new(me, world.team(me), character, world.seed());
        let chart = Chart::new(world.map().clone(), world.rules());
        // It keeps the engine that a newcomer has, so that their times compare.
        for control in [Control::TurnSpeed, Control::TurnResistance] {
            (rig.client).tune(HandlingSet::Active, control, robot.handling().get(control));
        }
        Self { robot, chart }
    }

    pub(crate) fn fly(&mut self, rig: &Rig) -> Input {
        let (view, exercise, mark) = (rig.view(), exercise(rig), rig.report().mark);
        let point_at = |place| Input {
            keys: Keys::NONE,
            pointer: -view
                .hud
                .heading
                .turn_to(Heading::nearest(place - view.centre))
                .clamp(-5, 5) as i16,
        };
        let mut input = match (&exercise.goal, mark) {
            (&Goal::Face { place }, _) => point_at(place),
            (&Goal::Land { place, .. }, _) if place.distance(view.centre) < 25.0 => {
                point_at(view.centre + Vec2::Y)
            }
            (Goal::Destroy(_), Some(mark))
                if mark.kind == MarkKind::Cross && exercise.with == Some(Key::FireTorpedo) =>
            {
                let mut input = point_at(mark.place);
                (input.keys).set(
                    Key::FireTorpedo,
                    input.pointer == 0 && view.tick.is_multiple_of(4),
                );
                input
            }
            (Goal::Tow | Goal::Cash(_) | Goal::Finish | Goal::ShootDown(_), _) => {
                return self.robot.fly(&self.chart, &view);
            }
            (Goal::Destroy(_), Some(mark)) if mark.kind == MarkKind::Cross => {
                self.robot.fly(&self.chart, &view)
            }
            (Goal::Refuel(_), Some(mark)) => {
                let above = mark.place + Vec2::Y * 40.0;
                self.robot.fly_to(&self.chart, &view, Some(above))
            }
            (_, mark) => {
                let place = mark.map_or(view.centre, |it| it.place);
                self.robot.fly_to(&self.chart, &view, Some(place))
            }
        };
        input.keys.set(Key::Shield, wants_shield(exercise, &view));
        input
    }
}

/// The shield that a ship starts with comes down only after its key has been pressed.
fn wants_shield(exercise: &Exercise, view: &View) -> bool {
    let is_up = (view.ships.iter()).any(|it| it.position == view.centre && it.devices.shield);
    exercise.goal == Goal::Shield(true)
        || exercise.with == Some(Key::Shield)
        || is_up && view.tick.is_multiple_of(4)
}

/// A model of a newcomer with two thumbs on a phone. It knows no route and never dodges. It does one
/// thing at a time, by a look that is 0.2 s old, misjudges each press by up to a third, and rests
/// for 0.2 to 0.5 s between presses.
pub(crate) struct Novice {
    dice: Pcg32,
    looks: VecDeque<View>,
    plan: VecDeque<Option<Key>>,
}

impl Novice {
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            dice: Pcg32::new(seed, 0),
            looks: VecDeque::new(),
            plan: VecDeque::new(),
        }
    }

    pub(crate) fn fly(&mut self, rig: &Rig) -> Input {
        self.looks.push_back(rig.view());
        self.looks.drain(..self.looks.len().saturating_sub(4));
        let (view, exercise) = (self.looks[0].clone(), exercise(rig));
        let mark = rig.report().mark;
        if self.plan.is_empty() {
            let (key, ticks) = mark.map_or((None, 0.0), |it| choose(rig, &view, it));
            let error = 0.67 + (self.dice.next_u32() % 67) as f32 / 100.0;
            let presses = (ticks * error).round().max(1.0) as usize;
            self.plan.extend(std::iter::repeat_n(key, presses));
            self.plan
                .extend((0..3 + self.dice.next_u32() % 5).map(|_| None));
        }
        let mut held = Vec::from_iter(self.plan.pop_front().flatten());
        held.extend(wants_shield(exercise, &rig.view()).then_some(Key::Shield));
        if let Some(mark) = mark {
            let way = mark.place - view.centre;
            let is_aimed = view.hud.heading.turn_to(Heading::nearest(way)).abs() <= 5;
            let has_hose = view.beams.iter().any(|it| it.kind == BeamKind::Refuel);
            held.extend(match exercise.goal {
                Goal::Refuel(_)
                    if way.length() < mark.radius && (has_hose || view.tick % 14 > 1) =>
                {
                    Some(Key::Refuel)
                }
                Goal::Tow | Goal::Cash(_) => Some(Key::Connector),
                _ if mark.kind != MarkKind::Cross || !is_aimed => None,
                Goal::Destroy(_) if exercise.with == Some(Key::FireTorpedo) => {
                    (view.tick.is_multiple_of(14)).then_some(Key::FireTorpedo)
                }
                Goal::Destroy(_) | Goal::ShootDown(_) => Some(Key::FireShot),
                _ => None,
            });
        }
        keys(&held)
    }
}

/// The next key to press, and for how many ticks.
fn choose(rig: &Rig, view: &View, mark: Mark) -> (Option<Key>, f32) {
    /// Heading steps a tick, with the default handling.
    const TURN_RATE: f32 = 4.8;
    let (lesson, goal) = (rig.school.lesson(), &exercise(rig).goal);
    let turn = |way: Vec2, slack| {
        let steps = view.hud.heading.turn_to(Heading::nearest(way));
        let key = if steps > 0 {
            Key::TurnLeft
        } else {
            Key::TurnRight
        };
        (steps.abs() > slack).then(|| (Some(key), steps.abs() as f32 / TURN_RATE))
    };
    let gravity = lesson.map.even_gravity().unwrap_or_default();
    let mut way = mark.place - view.centre;
    let is_near = way.length() < 330.0;
    if matches!(goal, Goal::Face { .. }) || mark.kind == MarkKind::Cross && is_near {
        return turn(way, 3).unwrap_or((None, 0.0));
    }
    if view.beams.iter().any(|it| it.kind == BeamKind::Connector) {
        way = -way.normalize_or_zero() * 200.0;
    }
    let is_low = mark.kind == MarkKind::Pad || gravity != Vec2::ZERO && mark.radius <= 80.0;
    if is_low && way.x.abs() > 0.6 * mark.radius {
        way.y += 150.0;
    } else if is_low && (-30.0..10.0).contains(&way.y) {
        return turn(Vec2::Y, 8).unwrap_or((None, 0.0));
    }
    let wanted = match goal {
        Goal::Stop { .. } if way.length() < mark.radius => Vec2::ZERO,
        _ if gravity != Vec2::ZERO => (way / 50.0).clamp_length_max(3.5),
        _ => (way / 30.0).clamp_length(2.0, 4.5),
    };
    let change = wanted - view.velocity - 12.0 * gravity;
    // Gravity is the only way down that it trusts.
    let change = match gravity == Vec2::ZERO {
        true => change,
        false if change.y < 0.0 && change.x.abs() < 1.5 => return (None, 0.0),
        false => change.with_y(change.y.max(change.x.abs())),
    };
    if change.length() < 1.0 {
        return (None, 0.0);
    }
    let push = view.hud.handling.power / (lesson.rules.ship_mass + 5.0);
    turn(change, 8).unwrap_or((Some(Key::Thrust), (change.length() / push).min(7.0)))
}
