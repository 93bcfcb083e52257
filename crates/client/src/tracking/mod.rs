//! Velocities for servers that send none, found by following things from frame to frame.

mod newcomers;

use glam::Vec2;
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Extent, cell_at};
use xpilot_pilot::view::{ObjectKind, ShotKind};
use xpilot_pilot::{Item, PilotId, View};

use newcomers::{Clues, MUZZLE_SPEED};

/// Pixels a tick. Whatever goes farther has jumped, or is another thing.
const TOP_SPEED: f32 = 100.0;
/// Pixels by which rounding and gravity may put a thing off its expected place, in a frame or a tick.
const SLACK: f32 = 3.0;
/// After a longer gap in the frames, in ticks, nothing can be recognised.
const MAX_GAP: f32 = 8.0;
/// Pixels a tick that a usual engine adds in a tick.
const USUAL_THRUST: f32 = 2.0;
/// Matching takes the square of this. Shots come last, so it is they that go without.
const MAX_THINGS: usize = 400;
/// How many frames it takes to overturn what is thought of the velocity in SELF.
const CONVICTION: i8 = 8;

/// A thing can be only what it was before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sort {
    Ship(PilotId),
    Ball,
    Item(Item),
    Mine,
    Missile,
    Rock { shape: u8, size: u8 },
    Shot { harmless: bool },
}

#[derive(Clone, Copy, Debug)]
struct Track {
    sort: Sort,
    position: Vec2,
    /// Unknown in its first frame.
    course: Option<Course>,
    /// What is drawn until then.
    guess: Vec2,
    /// The velocity of the ship that has just fired it.
    gunner: Option<Vec2>,
}

/// A velocity, and the ticks for which it has been seen to hold.
#[derive(Clone, Copy, Debug)]
struct Course {
    velocity: Vec2,
    held: f32,
}

impl Track {
    fn velocity(&self) -> Option<Vec2> {
        self.course.map(|it| it.velocity)
    }
}

/// Estimates velocities. A [`Client`](crate::Client) uses one wherever a view has none.
#[derive(Debug, Default)]
pub struct Tracker {
    /// Of the last view, in ticks.
    time: f64,
    centre: Option<(Vec2, Course)>,
    /// Positive while the velocity in SELF agrees with the way travelled. It does not on an XPilot NG
    /// that has kept its game speed to itself.
    trust: i8,
    tracks: Vec<Track>,
    /// How much faster shots have been seen to leave their guns than on most maps.
    extra_speed: f32,
}

impl Tracker {
    /// Fills in the view's velocities, in pixels a tick. Sparks get none, as each frame shows
    /// another sample of them.
    pub fn follow(&mut self, view: &mut View, map: &Map) {
        let time = f64::from(view.tick) + f64::from(view.step.span()[1]);
        let ticks = (time - std::mem::replace(&mut self.time, time)) as f32;
        if view.blinded > 0 || ticks <= 0.0 || ticks > MAX_GAP {
            self.centre = None;
            self.tracks.clear();
        }
        if view.blinded > 0 {
            return;
        }
        self.follow_centre(view, map.extent(), ticks);

        let mut tracks: Vec<_> = things(view).map(|(track, _)| track).collect();
        self.recognise(&mut tracks, map, ticks);
        for ((_, velocity), track) in things(view).zip(&tracks) {
            *velocity = track.velocity().unwrap_or_default();
        }
        // The ship that the view follows must stand still in it.
        for ship in &mut view.ships {
            if ship.position == view.centre {
                ship.velocity = view.velocity;
            }
        }
        self.guess_at_new_shots(view, &mut tracks, map.extent(), ticks);
        self.tracks = tracks;
        view.has_velocities = true;
    }

    fn guess_at_new_shots(
        &self,
        view: &mut View,
        tracks: &mut [Track],
        extent: Extent,
        ticks: f32,
    ) {
        let first = tracks.partition_point(|it| !matches!(it.sort, Sort::Shot { .. }));
        for (shot, track) in (first..tracks.len()).enumerate() {
            if tracks[track].course.is_none() {
                let muzzle_speed = MUZZLE_SPEED + self.extra_speed;
                let clues = Clues {
                    view,
                    extent,
                    tracks,
                    muzzle_speed,
                    flown: ticks.min(1.0),
                };
                (tracks[track].guess, tracks[track].gunner) = clues.guess(tracks[track].position);
                view.shots[shot].velocity = tracks[track].guess;
            }
        }
    }

    fn recognise(&mut self, new: &mut [Track], map: &Map, ticks: f32) {
        let mut taken = vec![false; self.tracks.len()];
        for (_, before, after, travelled) in pairs(&self.tracks, new, map, ticks) {
            if taken[before] || new[after].course.is_some() {
                continue;
            }
            let was = self.tracks[before];
            taken[before] = true;
            new[after].course = Some(settle(was.course, travelled, ticks));
            if let Some(gunner) = was.gunner {
                // In small steps, since some of these pairs are wrong.
                let surprise = travelled.distance(gunner) - MUZZLE_SPEED - self.extra_speed;
                self.extra_speed += surprise.clamp(-2.0, 2.0) / 2.0;
            }
        }
    }

    /// SELF gives a velocity that is cut to whole pixels; the way travelled gives the rest.
    fn follow_centre(&mut self, view: &mut View, extent: Extent, ticks: f32) {
        let told = view.velocity;
        let mut held = 1.0;
        if let Some((centre, course)) = self.centre {
            let travelled = extent.offset(centre, view.centre) / ticks;
            if view.hud.flying && told.length() > 2.0 * SLACK {
                let vote = if travelled.distance(told) < slack(ticks) {
                    1
                } else {
                    -1
                };
                self.trust = (self.trust + vote).clamp(-CONVICTION, CONVICTION);
            }
            if travelled.length() <= TOP_SPEED {
                Course {
                    velocity: view.velocity,
                    held,
                } = settle(Some(course), travelled, ticks);
            }
            if view.hud.flying && self.trust > 0 {
                let least = Vec2::select(told.cmpgt(Vec2::ZERO), told, told - 1.0);
                let most = Vec2::select(told.cmplt(Vec2::ZERO), told, told + 1.0);
                view.velocity = view.velocity.clamp(least, most);
            }
        }
        let velocity = view.velocity;
        self.centre = Some((view.centre, Course { velocity, held }));
    }
}

/// What can be followed, each with the place for its velocity.
fn things(view: &mut View) -> impl Iterator<Item = (Track, &mut Vec2)> {
    let ships =
        (view.ships.iter_mut()).map(|it| (Sort::Ship(it.pilot), it.position, &mut it.velocity));
    let balls = (view.balls.iter_mut()).map(|it| (Sort::Ball, it.position, &mut it.velocity));
    let objects = view.objects.iter_mut().filter_map(|it| {
        let sort = match it.kind {
            ObjectKind::Item(item) => Sort::Item(item),
            ObjectKind::Mine { .. } => Sort::Mine,
            ObjectKind::Missile { .. } => Sort::Missile,
            ObjectKind::Wreckage { shape, size, .. } | ObjectKind::Asteroid { shape, size, .. } => {
                Sort::Rock { shape, size }
            }
            ObjectKind::Laser { .. } | ObjectKind::Ecm { .. } | ObjectKind::Wormhole => {
                return None;
            }
        };
        Some((sort, it.position, &mut it.velocity))
    });
    let shots = view.shots.iter_mut().map(|it| {
        let harmless = it.kind == ShotKind::Harmless;
        (Sort::Shot { harmless }, it.position, &mut it.velocity)
    });
    let all = ships.chain(balls).chain(objects).chain(shots);
    all.take(MAX_THINGS).map(|(sort, position, velocity)| {
        let track = Track {
            sort,
            position,
            course: None,
            guess: Vec2::ZERO,
            gunner: None,
        };
        (track, velocity)
    })
}

/// Each old and new track that may be one thing, with a rank and the way travelled. First comes what
/// has held its course, and then what is nearest to where it was expected.
fn pairs(old: &[Track], new: &[Track], map: &Map, ticks: f32) -> Vec<(f32, usize, usize, Vec2)> {
    let (mut pairs, slack) = (Vec::new(), slack(ticks));
    for (before, was) in old.iter().enumerate() {
        for (after, is) in new.iter().enumerate().filter(|(_, is)| is.sort == was.sort) {
            let travelled = map.extent().offset(was.position, is.position) / ticks;
            let speed = travelled.length();
            let rank = match was.velocity() {
                Some(velocity) if velocity.distance(travelled) <= slack => {
                    velocity.distance(travelled)
                }
                // Only a wall turns a shot, and it gains no speed by that. So this is a new
                // one beside one that is gone.
                Some(velocity)
                    if matches!(was.sort, Sort::Shot { .. })
                        && (speed > velocity.length() + slack
                            || !meets_a_wall(was.position, velocity * ticks, map)) =>
                {
                    continue;
                }
                _ if speed <= TOP_SPEED => slack + travelled.distance(was.guess),
                _ => continue,
            };
            pairs.push((rank, before, after, travelled));
        }
    }
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    pairs
}

/// In pixels a tick. The shorter the time between two frames, the more the rounding counts.
fn slack(ticks: f32) -> f32 {
    SLACK / ticks.min(1.0)
}

/// Among polygons any place may have one, since XPilot NG does not say which of them stop a shot.
fn meets_a_wall(from: Vec2, way: Vec2, map: &Map) -> bool {
    let Some(grid) = map.blocks() else {
        return true;
    };
    [0.25, 0.5, 0.75, 1.1].into_iter().any(|share| {
        let block = grid.get(cell_at(from + way * share));
        matches!(
            block,
            None | Some(
                Block::Wall | Block::HalfWall(_) | Block::Fuel { .. } | Block::Target { .. }
            )
        )
    })
}

/// Positions are rounded, so a change that rounding can explain is averaged with the last tick's.
/// `travelled` is the velocity over the last so many `ticks`.
fn settle(known: Option<Course>, travelled: Vec2, ticks: f32) -> Course {
    let Some(Course { velocity, held }) = known else {
        return Course {
            velocity: travelled,
            held: ticks,
        };
    };
    // Between frames that are close, the average lags behind a ship that thrusts.
    let span = ticks.min(1.0);
    let noise = span.recip() + USUAL_THRUST * (1.0 - span);
    let is_noise = (travelled - velocity).abs().cmple(Vec2::splat(noise));
    let average = velocity.lerp(travelled, span / (span + held.min(1.0)));
    Course {
        velocity: Vec2::select(is_noise, average, travelled),
        held: if is_noise.all() { held + ticks } else { ticks },
    }
}

#[cfg(test)]
mod tests;
