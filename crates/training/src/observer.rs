//! A view as numbers from -1 to 1. docs/environments.md describes each one.

use std::sync::Arc;

use glam::Vec2;
use xpilot_formats::Map;
use xpilot_formats::options::Rules;
use xpilot_motion::clicks;
use xpilot_pilot::View;
use xpilot_pilot::view::{BeamKind, ObjectKind, Ship, ShotKind, Station};

use crate::course::{Course, Courses, nearest};
use crate::feelers::{self, Feelers};
use crate::helm::{Cues, Helm};
use crate::task::Task;

/// The parts of an observation in order, each with how many things it has room for, and the
/// numbers for one of them.
pub const OBSERVATION_PARTS: [(&str, usize, usize); 8] = [
    ("own", 1, 10),
    ("goal", 1, 8),
    ("walls", 1, feelers::COUNT),
    ("foes", 3, 10),
    ("friends", 1, 10),
    ("dangers", 3, 6),
    ("items", 2, 3),
    ("balls", 1, 6),
];
pub const OBSERVATION_LEN: usize = 96;
pub type Observation = [f32; OBSERVATION_LEN];

/// What counts as 1: in pixels, in pixels a tick, and in pixels a tick squared.
const FAR: f32 = 1000.0;
const NEAR: f32 = 200.0;
const SIGHT: f32 = 512.0;
const MISS: f32 = 100.0;
const OWN_SPEED: f32 = 15.0;
const OTHER_SPEED: f32 = 30.0;
const GRAVITY: f32 = 0.5;
/// The same in units of fuel, and in heading steps.
const FUEL: f32 = 1000.0;
const AIM: f32 = 16.0;

/// The fuel below which a ship draws from a station that is in range.
const LOW_FUEL: u16 = 500;

/// Serves any number of pilots who have one task, map and set of rules.
#[derive(Debug)]
pub struct Observer {
    task: Task,
    pub(crate) feelers: Feelers,
    courses: Courses,
    shot_speed: f32,
    gun_repeats: bool,
}

/// Sees things as the ship does: x is ahead of it, and y to its left.
struct Frame<'a> {
    map: &'a Map,
    view: &'a View,
    nose: Vec2,
}

impl Frame<'_> {
    fn turned(&self, vector: Vec2) -> Vec2 {
        Vec2::new(self.nose.dot(vector), self.nose.perp_dot(vector))
    }

    fn place(&self, position: Vec2) -> Vec2 {
        self.turned(self.map.extent().offset(self.view.centre, position))
    }

    fn drift(&self, velocity: Vec2) -> Vec2 {
        self.turned(velocity - self.view.velocity)
    }
}

impl Observer {
    /// `map` has its gravity, which a server does not send.
    pub fn new(task: Task, map: Arc<Map>, rules: &Rules) -> Self {
        Self {
            task,
            courses: Courses::new(task, &map),
            feelers: Feelers::new(map),
            shot_speed: rules.shot_speed,
            gun_repeats: rules.fire_repeat_rate > 0.0,
        }
    }

    /// Fills `out`, and tells the helm what it needs for its next input. All is 0 unless the ship flies.
    pub fn observe(&self, view: &View, helm: &mut Helm, out: &mut Observation) {
        self.survey(view, helm, out);
    }

    /// The same, and gives the course that it has found.
    pub(crate) fn survey(
        &self,
        view: &View,
        helm: &mut Helm,
        out: &mut Observation,
    ) -> Option<Course> {
        *out = [0.0; OBSERVATION_LEN];
        helm.cues = self.cues(view, helm);
        let helm = &*helm;
        if !view.hud.flying {
            return None;
        }
        let (map, nose) = (&**self.feelers.space.map(), view.hud.heading.unit());
        let (frame, course) = (
            Frame { map, view, nose },
            self.courses.find(map, view, helm),
        );
        let mut rest = &mut out[..];
        let [own, goal, walls, foes, friends, dangers, items, balls] = OBSERVATION_PARTS
            .map(|(_, count, len)| rest.split_off_mut(..count * len).unwrap_or_default());

        own.copy_from_slice(&self.own(&frame, helm));
        if let Some(course) = course {
            goal.copy_from_slice(&self::goal(&frame, course));
        }
        walls.copy_from_slice(&self.walls(&frame));
        let ships = |friend: bool| {
            let all = view.ships.iter();
            let others = all.filter(move |it| it.pilot != helm.me && it.friend == friend);
            others.map(|it| (frame.place(it.position), it))
        };
        list(foes, ships(false), |at, it| self.ship(&frame, at, it));
        list(friends, ships(true), |at, it| self.ship(&frame, at, it));
        list(dangers, self::dangers(&frame), danger);
        let objects = view.objects.iter();
        let packs = objects.filter(|it| matches!(it.kind, ObjectKind::Item(_)));
        let packs = packs.map(|it| (frame.place(it.position), ()));
        list(items, packs, |at, ()| [1.0, at.x / SIGHT, at.y / SIGHT]);
        let seen = view.balls.iter().map(|it| (frame.place(it.position), it));
        list(balls, seen, |at, ball| {
            let (at, drift) = (at / SIGHT, frame.drift(ball.velocity) / OTHER_SPEED);
            let is_towed = ball.towed_by == Some(helm.me);
            [1.0, at.x, at.y, drift.x, drift.y, is_towed.into()]
        });

        // Unlike `clamp`, this also bounds what is not a number.
        let bounded = |it: f32| if it < 1.0 { it.max(-1.0) } else { 1.0 };
        out.iter_mut().for_each(|it| *it = bounded(*it));
        course
    }

    fn cues(&self, view: &View, helm: &Helm) -> Cues {
        let map = self.feelers.space.map();
        let is_near =
            |place| map.extent().offset(view.centre, place).length() < Station::SURE_RANGE;
        let is_by_a_station = || {
            let seen = view.stations.iter();
            let sites = seen.filter_map(|it| map.fuel_stations().get(usize::from(it.index)));
            let places = sites.map(|it| clicks::to_pixels(it.position));
            nearest(map, view.centre, places, |&it| it).is_some_and(is_near)
        };
        Cues {
            is_flying: view.hud.flying,
            is_shielded: (view.ships.iter()).any(|it| it.pilot == helm.me && it.devices.shield),
            wants_ball: self.task == Task::Ball,
            wants_fuel: view.hud.fuel < LOW_FUEL && is_by_a_station(),
            is_refuelling: (view.beams.iter())
                .any(|it| it.kind == BeamKind::Refuel && is_near(it.to)),
            gun_repeats: self.gun_repeats,
        }
    }

    fn own(&self, frame: &Frame, helm: &Helm) -> [f32; 10] {
        let (view, space) = (frame.view, &self.feelers.space);
        let spot = clicks::confine(space.extent(), clicks::from_pixels(view.centre));
        let velocity = frame.turned(view.velocity) / OWN_SPEED;
        let gravity = frame.turned(space.gravity(spot)) / GRAVITY;
        [
            1.0,
            velocity.x,
            velocity.y,
            gravity.x,
            gravity.y,
            frame.nose.x,
            frame.nose.y,
            f32::from(view.hud.fuel) / FUEL,
            helm.cues.is_shielded.into(),
            view.hud.thrusting.into(),
        ]
    }

    /// From the nose round to the left, and then the way that the ship moves.
    fn walls(&self, &Frame { view, nose, .. }: &Frame) -> [f32; feelers::COUNT] {
        let mut directions = [view.velocity.normalize_or(nose); feelers::COUNT];
        for (direction, steps) in directions.iter_mut().zip([0, 12, 32, 56, -56, -32, -12]) {
            *direction = (view.hud.heading + steps).unit();
        }
        (self.feelers.feel(view, &directions)).map(|pixels| 1.0 - pixels / feelers::LENGTH)
    }

    fn ship(&self, frame: &Frame, at: Vec2, ship: &Ship) -> [f32; 10] {
        let (towards, distance) = at.normalize_and_length();
        let drift = frame.drift(ship.velocity);
        // Its nose, as it would see us: x is 1 if it points straight here.
        let nose = frame.turned(ship.heading.unit());
        let pace = self.shot_speed.abs().max(1.0).recip();
        let meeting = (0..2).fold(at + drift * distance * pace, |meeting, _| {
            at + drift * meeting.length() * pace
        });
        [
            1.0,
            towards.x,
            towards.y,
            distance / SIGHT,
            drift.x / OTHER_SPEED,
            drift.y / OTHER_SPEED,
            -nose.dot(towards),
            -nose.perp_dot(towards),
            turn_to(meeting) / AIM,
            ship.devices.shield.into(),
        ]
    }
}

/// Heading steps to the left. It is within a tenth of a step up to an eighth of a turn, and only
/// known to be larger beyond.
fn turn_to(place: Vec2) -> f32 {
    let slope = (place.y / place.x.max(1e-3)).clamp(-1.0, 1.0);
    slope * (16.0 + 5.56 * (1.0 - slope.abs()))
}

fn goal(frame: &Frame, course: Course) -> [f32; 8] {
    let way = frame.turned(course.way);
    let (towards, distance) = (way.normalize_or_zero(), way.length());
    let near = way / distance.max(NEAR);
    let onward = frame.turned(course.onward).normalize_or_zero();
    [
        1.0,
        towards.x,
        towards.y,
        distance / FAR,
        near.x,
        near.y,
        onward.x,
        onward.y,
    ]
}

/// The places and drifts of the things that can kill, and are coming nearer.
fn dangers(frame: &Frame) -> impl Iterator<Item = (Vec2, Vec2)> {
    let (view, extent) = (frame.view, frame.map.extent());
    let shots = view.shots.iter().filter(|it| it.kind != ShotKind::Harmless);
    let objects = view.objects.iter().filter(|it| match it.kind {
        ObjectKind::Mine { harmless, .. } | ObjectKind::Laser { harmless, .. } => !harmless,
        ObjectKind::Missile { .. } | ObjectKind::Asteroid { .. } => true,
        ObjectKind::Wreckage { deadly, .. } => deadly,
        ObjectKind::Item(_) | ObjectKind::Ecm { .. } | ObjectKind::Wormhole => false,
    });
    (shots.map(|it| (it.position, it.velocity)))
        .chain(objects.map(|it| (it.position, it.velocity)))
        .map(move |(at, velocity)| (extent.offset(view.centre, at), velocity - view.velocity))
        .filter(|(at, drift)| at.dot(*drift) < 0.0)
        .map(|(at, drift)| (frame.turned(at), frame.turned(drift)))
}

fn danger(at: Vec2, drift: Vec2) -> [f32; 6] {
    let miss = at.perp_dot(drift.normalize_or_zero()).abs();
    let (at, drift) = (at / SIGHT, drift / OTHER_SPEED);
    let aim = (1.0 - miss / MISS).max(0.0);
    [1.0, at.x, at.y, drift.x, drift.y, aim]
}

/// Describes the nearest things, in order, for as many as `out` has room for.
#[inline]
fn list<T: Copy, const LEN: usize>(
    out: &mut [f32],
    things: impl Iterator<Item = (Vec2, T)>,
    describe: impl Fn(Vec2, T) -> [f32; LEN],
) {
    const MOST: usize = 3;
    let mut nearest = [(f32::INFINITY, None); MOST];
    things.for_each(|thing| {
        let mut next = (thing.0.length_squared(), Some(thing));
        for kept in &mut nearest {
            if next.0 < kept.0 {
                std::mem::swap(kept, &mut next);
            }
        }
    });
    let found = nearest.into_iter().map_while(|it| it.1);
    for (numbers, (at, thing)) in out.as_chunks_mut().0.iter_mut().zip(found) {
        *numbers = describe(at, thing);
    }
}
