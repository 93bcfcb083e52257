//! Velocities for servers that send none, found by following things from frame to frame.

use glam::Vec2;
use xpilot_formats::map::Grid;
use xpilot_pilot::view::{ObjectKind, ShotKind};
use xpilot_pilot::{Item, PilotId, View};

/// Pixels a frame. Whatever goes farther has jumped, or is another thing.
const TOP_SPEED: f32 = 100.0;
/// Pixels a frame by which rounding and gravity may put a thing off its expected place.
const SLACK: f32 = 3.0;
/// After a longer gap in the frames nothing can be recognised.
const MAX_GAP: u32 = 8;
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
    velocity: Option<Vec2>,
}

#[derive(Debug, Default)]
pub(crate) struct Tracker {
    tick: u32,
    /// The view's centre and its velocity.
    centre: Option<(Vec2, Vec2)>,
    /// Positive while the velocity in SELF is seen to be per frame. XPilot NG's is not.
    trust: i8,
    tracks: Vec<Track>,
}

impl Tracker {
    /// Fills in the view's velocities, in pixels a frame. Sparks get none, as each frame shows
    /// another sample of them.
    pub(crate) fn follow(&mut self, view: &mut View, grid: &Grid) {
        let gap = view.tick.wrapping_sub(self.tick);
        if view.blinded > 0 || !(1..=MAX_GAP).contains(&gap) {
            self.centre = None;
            self.tracks.clear();
        }
        self.tick = view.tick;
        if view.blinded > 0 {
            return;
        }
        let frames = gap as f32;
        self.follow_centre(view, grid, frames);

        let mut tracks: Vec<_> = things(view).map(|(track, _)| track).collect();
        recognise(&self.tracks, &mut tracks, grid, frames);
        for ((_, velocity), track) in things(view).zip(&tracks) {
            *velocity = track.velocity.unwrap_or_default();
        }
        self.tracks = tracks;
        // The ship that the view follows must stand still in it.
        for ship in &mut view.ships {
            if ship.position == view.centre {
                ship.velocity = view.velocity;
            }
        }
        view.has_velocities = true;
    }

    /// SELF gives a velocity that is cut to whole pixels; the way travelled gives the rest.
    fn follow_centre(&mut self, view: &mut View, grid: &Grid, frames: f32) {
        let told = view.velocity;
        if let Some((centre, velocity)) = self.centre {
            let travelled = grid.offset(centre, view.centre) / frames;
            if view.hud.flying && told.length() > 2.0 * SLACK {
                let vote = if travelled.distance(told) < SLACK {
                    1
                } else {
                    -1
                };
                self.trust = (self.trust + vote).clamp(-CONVICTION, CONVICTION);
            }
            if travelled.length() <= TOP_SPEED {
                view.velocity = settle(Some(velocity), travelled);
            }
            if view.hud.flying && self.trust > 0 {
                let least = Vec2::select(told.cmpgt(Vec2::ZERO), told, told - 1.0);
                let most = Vec2::select(told.cmplt(Vec2::ZERO), told, told + 1.0);
                view.velocity = view.velocity.clamp(least, most);
            }
        }
        self.centre = Some((view.centre, view.velocity));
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
            _ => return None,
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
            velocity: None,
        };
        (track, velocity)
    })
}

/// Pairs off first what has held its course, and then what is left, the nearest first.
fn recognise(old: &[Track], new: &mut [Track], grid: &Grid, frames: f32) {
    let mut pairs = Vec::new();
    for (before, was) in old.iter().enumerate() {
        for (after, is) in new.iter().enumerate().filter(|(_, is)| is.sort == was.sort) {
            let travelled = grid.offset(was.position, is.position) / frames;
            let speed = travelled.length();
            let rank = match was.velocity {
                Some(velocity) if velocity.distance(travelled) <= SLACK => {
                    velocity.distance(travelled)
                }
                // A shot gains no speed in a bounce, so this is a new one beside one that is gone.
                Some(velocity)
                    if matches!(was.sort, Sort::Shot { .. })
                        && speed > velocity.length() + SLACK =>
                {
                    continue;
                }
                _ if speed <= TOP_SPEED => SLACK + speed,
                _ => continue,
            };
            pairs.push((rank, before, after, travelled));
        }
    }
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut taken = vec![false; old.len()];
    for (_, before, after, travelled) in pairs {
        if !taken[before] && new[after].velocity.is_none() {
            taken[before] = true;
            new[after].velocity = Some(settle(old[before].velocity, travelled));
        }
    }
}

/// Positions are rounded, so a change that rounding can explain is only half believed.
fn settle(known: Option<Vec2>, travelled: Vec2) -> Vec2 {
    let known = known.unwrap_or(travelled);
    let is_noise = (travelled - known).abs().cmple(Vec2::ONE);
    Vec2::select(is_noise, known.midpoint(travelled), travelled)
}

#[cfg(test)]
mod tests {
    use glam::{IVec2, vec2};
    use xpilot_pilot::view::Shot;

    use super::*;

    /// The last of the views at these ticks, on a wrapping map of 3500 pixels a side.
    fn watch(ticks: impl IntoIterator<Item = u32>, draw: impl Fn(f32, &mut View)) -> View {
        let grid = Grid::new(IVec2::splat(100), true).unwrap();
        let mut tracker = Tracker::default();
        let views = ticks.into_iter().map(|tick| {
            let mut view = View::default();
            (view.tick, view.hud.flying) = (tick, true);
            draw(tick as f32, &mut view);
            tracker.follow(&mut view, &grid);
            view
        });
        views.fold(View::default(), |_, view| view)
    }

    fn shoot(view: &mut View, position: Vec2) {
        view.shots.push(Shot {
            position: position.round().rem_euclid(Vec2::splat(3500.0)),
            velocity: Vec2::ZERO,
            kind: ShotKind::Plain,
        });
    }

    #[test]
    fn crossing_streams_of_shots_are_told_apart_over_the_seam_and_lost_frames() {
        let guns = [
            (vec2(3400.0, 0.0), vec2(20.3, 1.6)),
            (vec2(50.0, -120.0), vec2(-3.5, 17.2)),
        ];
        let view = watch((1..=20).filter(|&tick| tick != 17), |tick, view| {
            for (muzzle, velocity) in guns {
                for fired in (1..=13)
                    .step_by(2)
                    .map(|fired| fired as f32)
                    .filter(|&fired| fired <= tick)
                {
                    shoot(view, muzzle + velocity * (tick - fired));
                }
            }
        });
        assert_eq!(view.shots.len(), 14);
        for (shots, (_, velocity)) in view.shots.chunks(7).zip(guns) {
            assert!(
                shots
                    .iter()
                    .all(|shot| shot.velocity.distance(velocity) < 0.7),
                "{shots:?}"
            );
        }
    }

    #[test]
    fn a_shot_is_followed_through_a_bounce() {
        let view = watch(1..=7, |tick, view| {
            shoot(view, vec2(20.0 * (tick - 5.0).abs(), 0.0))
        });
        assert_eq!(view.shots[0].velocity, vec2(20.0, 0.0));
    }

    #[test]
    fn one_s_own_velocity_gets_its_fraction_and_survives_a_wormhole() {
        let velocity = vec2(9.6, -0.7);
        for last in [19, 20] {
            let view = watch(1..=last, |tick, view| {
                let jump = if tick < 20.0 { 500.0 } else { 1500.0 };
                (view.centre, view.velocity) = ((velocity * tick + jump).round(), velocity.trunc());
            });
            let tolerance = if last < 20 { 0.4 } else { 1.0 };
            assert!(
                view.has_velocities && view.velocity.distance(velocity) < tolerance,
                "{}",
                view.velocity
            );
        }
    }

    #[test]
    fn a_velocity_that_is_not_per_frame_is_disbelieved() {
        let view = watch(1..=20, |tick, view| {
            (view.centre, view.velocity) = (vec2(3.0 * tick, 0.0), vec2(12.0, 0.0));
        });
        assert!(view.velocity.distance(vec2(3.0, 0.0)) < 0.1);
    }
}
