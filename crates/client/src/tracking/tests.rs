use glam::{IVec2, vec2};
use xpilot_formats::map::{GravityField, Grid, Mode};
use xpilot_pilot::view::{Devices, Ship, Shot};
use xpilot_pilot::{Heading, Pace};

use super::*;

/// The last of the views at these ticks, on a wrapping map of 3500 pixels a side with one wall.
fn watch(ticks: impl IntoIterator<Item = u32>, draw: impl Fn(f32, &mut View)) -> View {
    watch_steps(1, ticks, draw)
}

/// The same for a frame after each of these steps, of which a tick has `pace`.
fn watch_steps(
    pace: u8,
    steps: impl IntoIterator<Item = u32>,
    draw: impl Fn(f32, &mut View),
) -> View {
    let mut grid = Grid::new(IVec2::splat(100), true).unwrap();
    grid[IVec2::new(9, 50)] = Block::Wall;
    let (name, gravity) = (String::new, GravityField::default());
    let map = Map::new(name(), name(), Mode::FreeForAll, grid, gravity);
    let mut tracker = Tracker::default();
    let views = steps.into_iter().map(|step| {
        let mut view = View::default();
        (view.tick, view.hud.flying) = (step.div_ceil(pace.into()), true);
        view.step = Pace::new(pace)
            .unwrap()
            .step(((step - 1) % u32::from(pace)) as u8);
        draw(step as f32 / f32::from(pace), &mut view);
        tracker.follow(&mut view, &map);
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
fn many_frames_in_a_tick_give_velocities_by_the_tick_in_spite_of_rounding() {
    let (shot, own) = (vec2(20.3, -1.6), vec2(-6.4, 2.5));
    for (pace, last) in [4, 8, 20]
        .into_iter()
        .flat_map(|pace| (60..70).map(move |it| (pace, it)))
    {
        let view = watch_steps(pace, 1..=last, |tick, view| {
            (view.centre, view.velocity) = ((own * tick + 900.0).round(), own.trunc());
            for fired in [0.0, 2.0].into_iter().filter(|&fired| fired < tick) {
                shoot(view, vec2(2000.0, 500.0) + shot * (tick - fired));
            }
        });
        assert!(
            view.velocity.distance(own) < 1.0,
            "{pace}: {}",
            view.velocity
        );
        assert_eq!(view.shots.len(), 2);
        for seen in view.shots {
            assert!(seen.velocity.distance(shot) < 1.0, "{pace}: {seen:?}");
        }
    }
}

#[test]
fn a_shot_is_followed_through_a_bounce() {
    let view = watch(1..=7, |tick, view| {
        shoot(view, vec2(351.0 + 20.0 * (tick - 5.0).abs(), 1760.0))
    });
    assert_eq!(view.shots[0].velocity, vec2(20.0, 0.0));
}

#[test]
fn a_new_shot_is_not_taken_for_one_that_has_ended_in_open_space() {
    let view = watch(1..=7, |tick, view| match tick {
        ..=5.0 => shoot(view, vec2(20.0 * tick, 100.0)),
        _ => shoot(view, vec2(100.0, 105.0 + 20.0 * (tick - 6.0))),
    });
    assert_eq!(view.shots[0].velocity, vec2(0.0, 20.0));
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

#[test]
fn a_new_shot_leaves_its_ship_at_the_speed_that_earlier_ones_had() {
    let (drift, muzzle) = (vec2(0.0, 5.0), vec2(12.0, 0.0));
    let view = watch(1..=59, |tick, view| {
        let position = vec2(500.0, 500.0) + drift * tick;
        view.ships.push(Ship {
            pilot: PilotId(2),
            position,
            velocity: Vec2::ZERO,
            heading: Heading::new(0),
            friend: false,
            devices: Devices::default(),
        });
        for age in (1..=20).map(|age| age as f32) {
            if age < tick - 2.0 && (tick - age) % 3.0 == 1.0 {
                shoot(view, position + vec2(15.0, 0.0) + muzzle * age);
            }
        }
    });
    assert_eq!(view.shots[0].position.x, 527.0);
    assert!(
        view.shots[0].velocity.distance(drift + muzzle) < 1.0,
        "{:?}",
        view.shots[0]
    );
}
