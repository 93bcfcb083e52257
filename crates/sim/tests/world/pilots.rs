//! Joining, leaving, dying and coming back.

use std::collections::BTreeSet;

use glam::{Vec2, vec2};
use xpilot_formats::map::Team;
use xpilot_pilot::{Key, PilotId, Viewport};
use xpilot_sim::{Cause, Command, Event, Rejection};

use crate::game::*;
use crate::yard::{team_yard, yard};

fn one_base() -> Plan {
    space(20, 20).floor().put('_', 10, 10)
}

#[test]
fn a_ship_appears_on_its_base_facing_against_gravity_or_at_a_dollar() {
    let ship = one_base().start().join(A).run(1).ship(A);
    assert_eq!(
        (ship.position, ship.heading.steps(), ship.fuel),
        (vec2(367.5, 367.5), 32, 1000.0 - SIP)
    );
    assert_eq!(
        one_base()
            .with("gravity=0.1")
            .start()
            .join(A)
            .run(1)
            .heading(A),
        96
    );
    assert_eq!(
        one_base().put('$', 9, 10).start().join(A).run(1).heading(A),
        64
    );
}

#[test]
fn a_full_map_or_a_taken_id_is_refused_until_someone_leaves() {
    let mut game = one_base().start();
    game.join(A).join(B).send(Command::Leave(A)).join(B).run(1);
    assert_eq!(
        game.events,
        [
            Event::Joined(A),
            Event::Refused(B),
            Event::Rejected {
                command: 1,
                why: Rejection::NoFreeBase
            },
            Event::Left(A),
            Event::Joined(B)
        ]
    );
    assert_eq!(
        (
            game.world.standing(A),
            game.world.view(A, Viewport::default())
        ),
        (None, None)
    );
    assert_eq!(
        space(10, 10).start().join(A).join(A).run(1).events,
        [
            Event::Joined(A),
            Event::Refused(A),
            Event::Rejected {
                command: 1,
                why: Rejection::IdTaken(A)
            }
        ]
    );
}

#[test]
fn a_pilot_gets_a_base_of_the_team_asked_for() {
    let mut game = space(20, 20)
        .put('1', 2, 2)
        .put('2', 10, 10)
        .with("teamPlay=yes")
        .start();
    game.join_team(A, 2).join_team(B, 2).join(C).run(1);
    assert_eq!(
        [A, B, C].map(|pilot| game.world.team(pilot)),
        [Team::new(2), None, Team::new(1)]
    );
    assert_eq!(game.ship(A).position, vec2(367.5, 367.5));
}

#[test]
fn guests_on_a_shared_base_appear_apart_and_on_its_side_of_the_wall() {
    let mut game = one_base().wall(14).start();
    game.world.share_bases();
    let pilots = (0..8).map(PilotId);
    for pilot in pilots.clone() {
        game.join(pilot);
    }
    game.run(5);
    for ship in pilots.map(|pilot| game.ship(pilot)) {
        assert!(ship.position.x < 490.0 && ship.velocity == Vec2::ZERO);
    }
    assert_eq!(
        game.world.standing(B).map(|standing| standing.base),
        Some(None)
    );
}

#[test]
fn taking_a_base_gives_its_owner_another() {
    let mut game = one_base().put('_', 3, 3).start();
    game.join(A).join(B).run(1);
    let bases =
        |game: &Game| [A, B].map(|pilot| game.world.standing(pilot).map(|standing| standing.base));
    let ([mine, theirs], home) = (bases(&game), game.ship(B).position);
    game.place(B, at(600.0, 600.0))
        .place(A, at(home.x, home.y))
        .tap(A, Key::ChangeHome)
        .run(1);
    assert_eq!(bases(&game), [theirs, mine]);
    assert_eq!(
        game.world.events(),
        [Event::ChangedHome {
            pilot: A,
            from: Some(B)
        }]
    );
}

/// Dies in tick 1.
fn wrecked(options: &str, fuel: f32) -> Game {
    let mut game = one_base().with(options).start();
    game.launch(A, at(100.0, 50.0).moving(0.0, -30.0).fuel(fuel))
        .run(1);
    game
}

#[test]
fn a_dead_pilot_glides_home_and_is_back_after_three_seconds() {
    let mut game = wrecked("", 1000.0);
    assert!(game.run(42).view(A).centre.distance(vec2(367.0, 367.0)) < 3.0);
    assert!(!game.is_flying(A));
    let ship = game.run(1).ship(A);
    assert_eq!(
        (ship.position, ship.velocity, ship.shield),
        (vec2(367.5, 367.5), Vec2::ZERO, true)
    );
    assert_eq!(
        game.world.standing(A).map(|standing| standing.lives),
        Some(1)
    );
    assert_eq!(
        wrecked("framesPerSecond=20", 1000.0).run_until(|game| game.is_flying(A)),
        62
    );
}

#[test]
fn a_new_ship_keeps_most_of_the_old_fuel_or_gets_a_fresh_supply() {
    let fuel_after = |before| wrecked("shotLife=20", before).run(43).ship(A).fuel + SIP;
    assert_eq!(fuel_after(2000.0), 1800.0);
    assert!((1000.0..=1200.0).contains(&fuel_after(10.0)));
}

#[test]
fn keys_held_through_a_death_count_as_up() {
    let mut game = wrecked("shotLife=20", 1000.0);
    assert_eq!(
        game.press(A, Key::Thrust).run(50).ship(A).velocity,
        Vec2::ZERO
    );
}

#[test]
fn self_destruction_takes_150_ticks_and_can_be_called_off() {
    let mut game = one_base().start();
    game.join(A).tap(A, Key::SelfDestruct).run(100);
    assert!(
        game.clone()
            .tap(A, Key::SelfDestruct)
            .run(100)
            .death(A)
            .is_none()
    );
    assert_eq!(game.run_until(|game| !game.is_flying(A)), 150);
    assert_eq!(
        (game.death(A), game.score(A)),
        (Some(Cause::SelfDestruct), 0.0)
    );
}

#[test]
fn a_leavers_ball_goes_home() {
    let mut game = space(40, 40).put('*', 10, 10).start();
    let home = game.ball();
    game.launch(A, at(367.0, 460.0).moving(0.0, 2.0))
        .press(A, Key::Connector);
    assert_ne!(game.run(40).ball(), home);
    assert_eq!(game.send(Command::Leave(A)).run(1).ball(), home);
}

/// The bases on which A's next forty ships appear.
fn homes_of_a(game: &mut Game) -> BTreeSet<usize> {
    let next = |_| {
        // A pilot who touches no key is paused in the end.
        game.tap(A, Key::LockNext).run(1);
        game.doom(A).run_until(|game| !game.is_flying(A));
        game.run_until(|game| game.is_flying(A));
        let base = usize::from(game.listing(A).base.expect("a base"));
        let home = game.world.map().bases()[base].position.as_vec2() / 64.0;
        assert!(game.ship(A).position.distance(home) < 1.0);
        base
    };
    (0..40).map(next).collect()
}

#[test]
fn switch_base_draws_from_the_pilot_s_own_base_and_the_free_ones_of_the_team() {
    assert_eq!(homes_of_a(&mut yard("").seat(&[A, B])).len(), 1);

    let mut game = yard("switchBase=1").seat(&[A, B]);
    let homes = homes_of_a(&mut game);
    assert_eq!(homes.len(), 3);
    assert!(!homes.contains(&game.listing(B).base.expect("a base").into()));

    let mut game = team_yard("switchBase=1").seat_teams(&[A], &[]);
    let homes = homes_of_a(&mut game).into_iter();
    let teams = Vec::from_iter(homes.map(|base| game.world.map().bases()[base].team));
    assert_eq!(teams, [Team::new(1); 2]);
}
