//! Cannons.

use xpilot_pilot::{Item, Key};
use xpilot_sim::{Command, Crash, ObjectClass, Obstacle, Thing, WeaponKind};

use super::{Cave, cave, own, square};
use crate::game::{A, Game, assert_xy, at};

fn armed(attributes: &str, own_options: &str, options: &str) -> Cave {
    let inside = own(own_options) + &square(1000, 500);
    cave("cannonFlak=no itemProbMult=0").with(options).put_with(
        &format!("Cannon {attributes}"),
        1000,
        500,
        &inside,
    )
}

/// Runs until the cannon fires at a ship that is above it.
fn first_shot(plan: &Cave) -> Game {
    let mut game = plan.start();
    game.launch(A, at(1000.0, 700.0));
    assert!((0..2000).any(|_| !game.run_steps(1).weapons().is_empty()));
    game
}

#[test]
fn a_cannon_fires_from_its_position_in_any_direction_at_its_own_speed() {
    for (own_options, speed) in [("", 9.0), ("shotSpeed=4", 4.0)] {
        let plan = armed(
            "dir='80'",
            own_options,
            "cannonSmartness=0 cannonShotSpeed=9",
        );
        let (shot, part) = (first_shot(&plan).weapons()[0], -speed / 2_f32.sqrt());
        assert_xy(shot.position, 1000.0, 500.0);
        assert_xy(shot.velocity, part, part);
    }
}

#[test]
fn a_cannon_has_its_own_smartness() {
    let plan = armed("dir='20'", "cannonSmartness=3", "cannonSmartness=0");
    assert_xy(first_shot(&plan).weapons()[0].velocity, 0.0, 21.0);
}

#[test]
fn its_shots_live_as_long_as_the_map_says() {
    let mut game = first_shot(&armed(
        "dir='0'",
        "",
        "cannonSmartness=0 minCannonShotLife=40 maxCannonShotLife=40",
    ));
    let id = game.weapons()[0].id;
    let steps = (1..).find(|_| game.run_steps(1).weapons().iter().all(|it| it.id != id));
    assert_eq!(steps, Some(4 * 40 - 1));
}

#[test]
fn it_starts_with_the_cannons_items_or_with_its_own() {
    for (own_options, shots) in [("", 3), ("initialWideangles=2", 5)] {
        let plan = armed(
            "dir='0'",
            own_options,
            "cannonInitialWideangles=1 initialWideangles=9",
        );
        assert_eq!(first_shot(&plan).weapons().len(), shots);
    }
}

#[test]
fn its_armor_takes_hits_and_it_is_back_after_its_dead_ticks() {
    let mut game = armed(
        "dir='0'",
        "",
        "cannonSmartness=0 cannonInitialArmor=2 cannonDeadTicks=20",
    )
    .start();
    game.launch(A, at(900.0, 500.0));
    let stands = |game: &Game| game.view(A).cannons[0].standing;
    assert_eq!(
        [(); 3].map(|()| stands(game.tap(A, Key::FireShot).run(4))),
        [true, true, false]
    );
    assert_eq!(game.view(A).restyled.len(), 1);
    let mut blocked = game.clone();
    assert_eq!(game.run_until(stands), 11 + 20);
    assert!(!stands(blocked.run(15).place(A, at(1000.0, 500.0)).run(20)));
}

#[test]
fn ramming_kills_both_but_a_team_passes_its_own() {
    let plan = armed(
        "team='2' dir='0'",
        "",
        "teamPlay=yes teamImmunity=yes cannonSmartness=0",
    );
    let ram = |team| {
        plan.start()
            .join_team(A, team)
            .place(A, at(900.0, 500.0).moving(20.0, 0.0))
            .run(5)
            .clone()
    };
    assert_eq!(ram(1).crash(A), Some((Crash::Smashed, Obstacle::Cannon)));
    assert!(!ram(1).view(A).cannons[0].standing);
    assert_xy(ram(2).ship(A).position, 1000.0, 500.0);
}

#[test]
fn it_picks_items_up_only_where_the_map_says_so() {
    for (options, shots) in [("", 1), ("cannonsPickupItems=yes", 3)] {
        let mut game = armed("dir='0'", "", "cannonSmartness=0")
            .with(options)
            .start();
        let (item, count) = (Item::WideAngle, 1);
        let (thing, position, velocity) = (
            Thing::Pack { item, count },
            [950.0, 500.0].into(),
            [9.0, 0.0].into(),
        );
        game.send(Command::Spawn {
            thing,
            position,
            velocity,
        })
        .run(30)
        .launch(A, at(1000.0, 700.0));
        assert!((0..2000).any(|_| !game.run_steps(1).weapons().is_empty()));
        assert_eq!(game.weapons().len(), shots);
    }
}

#[test]
fn without_debris_its_flak_does_not_burst() {
    for (options, bursts) in [("useDebris=yes", true), ("useDebris=no", false)] {
        let mut game = first_shot(
            &armed(
                "dir='0'",
                "",
                "cannonSmartness=0 cannonFlak=yes shotMass=0.01",
            )
            .with(options),
        );
        let is_fragment =
            |class| matches!(class, ObjectClass::Weapon(it) if it.kind == WeaponKind::Fragment);
        assert_eq!(
            (0..40).any(|_| !game.run(1).all_of(is_fragment).is_empty()),
            bursts
        );
    }
}
