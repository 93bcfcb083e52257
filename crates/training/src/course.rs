//! Where a task leads next, worked out from the map and a view.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use xpilot_formats::Map;
use xpilot_formats::map::{BLOCK, Role, Team, Terrain};
use xpilot_motion::clicks::to_pixels;
use xpilot_pilot::view::Blip;
use xpilot_pilot::{Heading, View};

use crate::helm::Helm;
use crate::task::Task;

/// In a landing, the pixels that count as much as a pixel a tick of speed, and as pointing the wrong way.
const SPEED_WEIGHT: f32 = 8.0;
const TILT_WEIGHT: f32 = 60.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Course {
    /// From the ship to the next place.
    pub(crate) way: Vec2,
    /// The direction to take from there, of any length.
    pub(crate) onward: Vec2,
    /// Pixels still to go in this leg.
    left: f32,
    leg: u8,
}

impl Course {
    /// The pixels by which a ship has come nearer to where its earlier course led.
    pub(crate) fn progress_since(&self, earlier: &Self) -> f32 {
        match self.leg == earlier.leg {
            true => earlier.left - self.left,
            false => earlier.left - (self.way - earlier.onward).length(),
        }
    }
}

/// A task's places on one map.
#[derive(Debug)]
pub(crate) struct Courses {
    task: Task,
    /// What each checkpoint's radius is measured from.
    checkpoints: Vec<Vec2>,
    /// Where each team brings balls to.
    ball_targets: Vec<(Option<Team>, Vec2)>,
}

impl Courses {
    pub(crate) fn new(task: Task, map: &Map) -> Self {
        let (checkpoints, treasures) = (map.checkpoints().iter(), map.treasures().iter());
        let (checkpoints, ball_targets) = match map.terrain() {
            Terrain::Blocks(_) => (
                (checkpoints.map(|it| (it.cell() * BLOCK).as_vec2())).collect(),
                (treasures.map(|it| (it.team, to_pixels(it.position)))).collect(),
            ),
            Terrain::Polygons(polygons) => {
                let targets = polygons.polygons.iter().filter_map(|it| {
                    let Role::BallTarget(team) = it.role else {
                        return None;
                    };
                    let corners = it.vertices.iter().map(|it| to_pixels(it.position));
                    let middle = corners.sum::<Vec2>() / it.vertices.len() as f32;
                    Some((team, middle.rem_euclid(polygons.size.as_vec2())))
                });
                let checkpoints = checkpoints.map(|it| to_pixels(it.position));
                (checkpoints.collect(), targets.collect())
            }
        };
        Self {
            task,
            checkpoints,
            ball_targets,
        }
    }

    pub(crate) fn find(&self, map: &Map, view: &View, helm: &Helm) -> Option<Course> {
        let way_to = |place| map.extent().offset(view.centre, place);
        let straight = |place| Course {
            way: way_to(place),
            left: way_to(place).length(),
            ..Course::default()
        };
        match self.task {
            Task::Land => {
                let near = helm.destination.unwrap_or(view.centre);
                let base = nearest(map, near, map.bases(), |it| to_pixels(it.position))?;
                let course = straight(helm.destination.unwrap_or(to_pixels(base.position)));
                let onward = Heading::new(base.direction.into()).unit();
                let tilt = 0.5 * (1.0 - onward.dot(view.hud.heading.unit()));
                let left = course.left + SPEED_WEIGHT * view.velocity.length() + TILT_WEIGHT * tilt;
                Some(Course {
                    onward,
                    left,
                    ..course
                })
            }
            Task::Navigate => helm.destination.map(straight),
            Task::Race => {
                let leg = view.hud.next_checkpoint;
                let next = *self.checkpoints.get(usize::from(leg))?;
                let after = self.checkpoints[(usize::from(leg) + 1) % self.checkpoints.len()];
                Some(Course {
                    onward: map.extent().offset(next, after),
                    leg,
                    ..straight(next)
                })
            }
            Task::Duel | Task::Melee => nearest_foe(map, view, helm).map(straight),
            Task::Ball => self.for_a_ball(map, view, helm),
        }
    }

    /// To the nearest ball of another team, and with it to the nearest target of its own.
    fn for_a_ball(&self, map: &Map, view: &View, helm: &Helm) -> Option<Course> {
        let extent = map.extent();
        let treasures = |own: bool| {
            let all = map.treasures().iter();
            (all.filter(move |it| (it.team == helm.team) == own)).map(|it| to_pixels(it.position))
        };
        let is_at_home = |ball| treasures(true).any(|it| extent.offset(it, ball).length() < 25.0);
        let towed = (view.balls.iter()).find(|it| it.towed_by == Some(helm.me));
        let free = view.balls.iter().filter(|it| it.towed_by.is_none());
        let free = free.map(|it| it.position).filter(|&it| !is_at_home(it));
        let ball = (towed.map(|it| it.position))
            .or_else(|| nearest(map, view.centre, free.chain(treasures(false)), |&it| it))?;
        let targets = self.ball_targets.iter().filter(|it| it.0 == helm.team);
        let (_, target) = *nearest(map, ball, targets, |it| it.1)?;
        let (to_ball, onward) = (
            extent.offset(view.centre, ball),
            extent.offset(ball, target),
        );
        let (way, to_fetch) = match towed {
            Some(_) => (extent.offset(view.centre, target), 0.0),
            None => (to_ball, to_ball.length()),
        };
        Some(Course {
            way,
            onward,
            left: to_fetch + onward.length(),
            leg: 0,
        })
    }
}

/// In view, or else on the radar, or else on the compass, since a locked ship blinks on the radar.
fn nearest_foe(map: &Map, view: &View, helm: &Helm) -> Option<Vec2> {
    let ships = view.ships.iter();
    let seen = ships.filter(|it| it.pilot != helm.me && !it.friend);
    let blips = view.radar.iter();
    let blips = blips.filter(|it| it.size == Blip::SHIP && !it.friend);
    let locked = || {
        let (bearing, distance) = view.hud.lock?.bearing?;
        Some(view.centre + bearing.unit() * f32::from(distance))
    };
    (nearest(map, view.centre, seen, |it| it.position).map(|it| it.position))
        .or_else(|| nearest(map, view.centre, blips, |it| it.position).map(|it| it.position))
        .or_else(locked)
}

pub(crate) fn nearest<T>(
    map: &Map,
    to: Vec2,
    things: impl IntoIterator<Item = T>,
    place: impl Fn(&T) -> Vec2,
) -> Option<T> {
    let extent = map.extent();
    (things.into_iter()).min_by_key(|it| extent.offset(to, place(it)).length_squared().to_bits())
}
