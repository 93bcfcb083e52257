//! The game is the same at one step a tick and at four, within 2%.

use glam::Vec2;
use xpilot_formats::Ship;
use xpilot_motion::{Craft, FlightControls, Physics, Space, Trails, clicks};
use xpilot_pilot::view::ObjectKind;
use xpilot_pilot::{Control, Heading, Item, Key};
use xpilot_sim::{Command, Event, ObjectClass, ObjectState, Thing};

use crate::game::*;

#[track_caller]
fn assert_alike(plan: &Plan, measure: impl Fn(&mut Game) -> f32) {
    let [classic, fine] = [1, 4].map(|steps| {
        let plan = plan.clone().with(&format!("stepsPerTick={steps}"));
        measure(&mut plan.start())
    });
    assert!(classic > 0.0, "nothing was measured");
    assert!(
        (fine / classic - 1.0).abs() <= 0.02,
        "{classic} at one step, and {fine} at four"
    );
}

fn open() -> Plan {
    space(200, 200).with("edgeWrap=yes asteroidProb=0 itemProbMult=0")
}

fn hold(game: &mut Game, key: Key, ticks: u32) {
    game.press(A, key).run(ticks).release(A, key);
}

/// The sum over so many ticks.
fn total(game: &mut Game, ticks: u32, mut each: impl FnMut(&Game) -> f32) -> f32 {
    (0..ticks).map(|_| each(game.run(1))).sum()
}

#[test]
fn a_jump_is_as_high() {
    for (gravity, ticks) in [(-0.14, 2), (-0.14, 10), (-0.5, 6)] {
        assert_alike(&open().with(&format!("gravity={gravity}")), |game| {
            hold(
                game.launch(A, at(3000.0, 3000.0).facing(32)),
                Key::Thrust,
                ticks,
            );
            let heights = (0..150).map(|_| game.run(1).ship(A).position.y - 3000.0);
            heights.fold(0.0, f32::max)
        });
    }
}

#[test]
fn a_slow_drift_goes_as_far() {
    assert_alike(&open(), |game| {
        let game = game.launch(A, at(3000.0, 3000.0).moving(0.05, 0.0));
        game.run(100).ship(A).position.x - 3000.0
    });
}

#[test]
fn friction_allows_the_same_speed_and_coriolis_bends_as_much() {
    assert_alike(&open().with("friction=0.2"), |game| {
        let game = game.launch(A, at(3000.0, 3000.0)).press(A, Key::Thrust);
        game.run(50).ship(A).velocity.x
    });
    assert_alike(&open().with("coriolis=-6"), |game| {
        let game = game.launch(A, at(3000.0, 3000.0).moving(5.0, 0.0));
        game.run(5).ship(A).velocity.y
    });
}

#[test]
fn keys_and_the_pointer_turn_as_far() {
    let turned = |game: &mut Game, ticks| {
        let mut last = Heading::new(0);
        total(game, ticks, |game| {
            let now = game.ship(A).heading;
            std::mem::replace(&mut last, now).turn_to(now) as f32
        })
    };
    for (speed, resistance) in [(35.0, 0.12), (16.0, 0.0), (10.0, 0.7)] {
        let launch = |game: &mut Game| {
            (game.launch(A, at(3000.0, 3000.0)))
                .tune(A, Control::TurnSpeed, speed)
                .tune(A, Control::TurnResistance, resistance);
        };
        assert_alike(&open(), |game| {
            launch(game);
            turned(game.press(A, Key::TurnLeft), 14)
        });
        assert_alike(&open(), |game| {
            launch(game);
            turned(game.point(A, -100), 30)
        });
    }
}

#[test]
fn a_shot_goes_as_far_in_whichever_step_it_is_fired() {
    for late in 0..4 {
        assert_alike(&open().with("shotLife=12 shotMass=0"), |game| {
            game.launch(A, at(3000.0, 3000.0)).run(1).run_steps(late);
            game.tap(A, Key::FireShot);
            let reached = (0..60).filter_map(|_| game.run_steps(1).shots().pop());
            let last = reached.last().expect("a shot");
            // It is gone after its last move.
            last.x - 3000.0 + game.world.rules().shot_speed * game.world.pace().share()
        });
    }
}

#[test]
fn guns_and_lasers_fire_as_often() {
    let plan = open().with("maxPlayerShots=1000 initialLasers=5");
    for (key, repeat) in [(Key::FireShot, 1), (Key::FireShot, 3), (Key::FireLaser, 2)] {
        assert_alike(
            &plan.clone().with(&format!("fireRepeatRate={repeat}")),
            |game| {
                hold(game.launch(A, at(3000.0, 3000.0)), key, 60);
                1000.0 - game.ship(A).fuel
            },
        );
    }
}

#[test]
fn the_engine_and_the_shield_burn_as_much_and_a_station_gives_as_much() {
    for key in [Key::Thrust, Key::Shield] {
        assert_alike(&open(), |game| {
            hold(game.launch(A, at(3000.0, 3000.0)), key, 100);
            1000.0 - game.ship(A).fuel
        });
    }
    assert_alike(&open().put('#', 50, 50), |game| {
        game.launch(A, at(1700.0, 1760.0)).run(2000);
        hold(game, Key::Refuel, 10);
        game.ship(A).fuel - 1000.0
    });
}

#[test]
fn items_appear_as_often() {
    let plan = space(60, 60)
        .with("itemCloakProb=0.00001 maxItemDensity=1 movingItemProb=0 asteroidProb=0");
    assert_alike(&plan, |game| game.run(1400).world.object_count() as f32);
}

#[test]
fn cannons_fire_as_often() {
    let plan = (0..20).fold(space(20, 20), |plan, x| plan.put('r', x, 4));
    let plan = plan.with("allowPlayerKilling=no shipMass=1000000");
    assert_alike(&plan, |game| {
        game.launch(A, at(350.0, 400.0));
        total(game, 15_000, |game| game.shots().len() as f32)
    });
}

#[test]
fn a_flame_has_as_many_sparks() {
    assert_alike(&open(), |game| {
        game.launch(A, at(3000.0, 3000.0));
        let puff = |_| {
            hold(game.run(30), Key::Thrust, 2);
            game.world.object_count() as f32
        };
        (0..300).map(puff).sum()
    });
}

#[test]
fn a_missile_homes_as_fast() {
    for late in 0..4 {
        assert_alike(&open().with("initialMissiles=1"), |game| {
            game.launch(A, at(3000.0, 3000.0).facing(16));
            game.launch(B, at(4500.0, 3000.0)).run(1).run_steps(late);
            game.tap(A, Key::LockClose).tap(A, Key::FireMissile).run(15);
            let objects = game.view(A).objects;
            let missile = objects
                .iter()
                .find(|it| matches!(it.kind, ObjectKind::Missile { .. }));
            missile.expect("a missile").position.x - 3000.0
        });
    }
}

/// Friction along a floor comes in whole bounces at the classic pace, so this is less exact.
#[test]
fn a_ship_slides_along_the_floor_as_far_within_a_tenth() {
    for (gravity, brake) in [(-0.14, 0.5), (-0.14, 0.89), (-0.6, 0.5), (-0.6, 0.89)] {
        let [classic, fine] = [1, 4].map(|steps| {
            let rules = format!("gravity={gravity} playerWallBrake={brake} stepsPerTick={steps}");
            let mut game = space(200, 20).floor().with(SOFT_WALLS).with(&rules).start();
            game.join_in(A, SQUARE)
                .place(A, at(100.0, 50.0).moving(5.0, 0.0));
            game.run(400).ship(A).position.x - 100.0
        });
        assert!((fine / classic - 1.0).abs() < 0.1, "{classic} and {fine}");
    }
}

#[test]
fn ships_that_bump_pay_as_much() {
    assert_alike(&open().with("allowPlayerCrashes=no"), |game| {
        game.launch(A, at(3000.0, 3000.0).moving(1.0, 0.0));
        game.launch(B, at(3100.0, 3000.0)).run(100);
        1000.0 - game.ship(B).fuel
    });
}

#[test]
fn a_death_and_a_round_take_as_long() {
    assert_alike(&open(), |game| {
        game.launch(A, at(3000.0, 3000.0)).tap(A, Key::SelfDestruct);
        game.run_until(|game| !game.is_flying(A));
        game.run_until(|game| game.is_flying(A)) as f32
    });
    assert_alike(&open().with("maxRoundTime=5"), |game| {
        game.join(A).join(B);
        game.run_until(|game| game.events.contains(&Event::TimeUp)) as f32
    });
}

#[test]
fn a_ball_is_towed_as_far() {
    assert_alike(&open().put('*', 80, 80).with("gravity=-0.05"), |game| {
        let home = game.ball();
        game.launch(A, at(home.x, home.y + 100.0).moving(0.0, 2.0).facing(32));
        game.tune(A, Control::Power, 10.0).press(A, Key::Connector);
        game.press(A, Key::Thrust).run(80);
        assert!(game.world.ship_state(A).is_some_and(|it| it.ball.is_some()));
        game.ball().y - home.y
    });
}

#[test]
fn a_tractor_beam_pulls_as_hard_and_costs_as_much() {
    let pull = |game: &mut Game| {
        (game.launch(A, at(3000.0, 3000.0))).launch(B, at(3240.0, 3000.0));
        hold(game.tap(A, Key::LockClose), Key::TractorBeam, 4);
    };
    let plan = open().with("initialTractorBeams=1 shipMass=100");
    assert_alike(&plan, |game| {
        pull(game);
        -game.ship(B).velocity.x
    });
    assert_alike(&plan, |game| {
        pull(game);
        1000.0 - game.ship(A).fuel
    });
}

#[test]
fn a_deflector_turns_a_slow_pack_back_as_fast() {
    assert_alike(&open().with("initialDeflectors=9"), |game| {
        game.launch(A, at(3000.0, 3000.0)).send(Command::Spawn {
            thing: Thing::Pack {
                item: Item::Cloak,
                count: 1,
            },
            position: Vec2::new(3250.0, 3000.0),
            velocity: Vec2::new(-3.0, 0.0),
        });
        game.run(70)
            .world
            .objects()
            .next()
            .expect("a pack")
            .position
            .x
            - 3000.0
    });
}

#[test]
fn the_autopilot_holds_a_ship_as_still_on_as_much_fuel() {
    assert_alike(&open().with("gravity=-0.3 initialAutopilots=1"), |game| {
        game.launch(A, at(3000.0, 3000.0).moving(4.0, -2.0));
        let start = game.tap(A, Key::ToggleAutopilot).run(100).ship(A);
        let end = game.run(1000).ship(A);
        assert!(
            start.position.distance(end.position) < 35.0,
            "{start:?} {end:?}"
        );
        start.fuel - end.fuel
    });
}

#[test]
fn a_laser_reaches_as_far() {
    assert_alike(&open().with("initialLasers=1"), |game| {
        let kills = |gap: &i32| {
            let mut game = game.clone();
            game.launch(A, at(3000.0, 3000.0));
            game.launch(B, at(3000.0 + *gap as f32, 3000.0));
            !game.tap(A, Key::FireLaser).run(10).is_flying(B)
        };
        (100..600).step_by(4).rfind(kills).expect("a hit") as f32
    });
}

#[test]
fn a_mine_lasts_as_long_and_minis_spread_as_far() {
    let plan = open().with("initialMines=1 mineLife=200 allowModifiers=yes");
    let mines = |game: &Game| {
        let is_mine = |it: &ObjectState| matches!(it.class, ObjectClass::Weapon(_));
        game.world.objects().filter(is_mine).collect::<Vec<_>>()
    };
    assert_alike(&plan, |game| {
        game.launch(A, at(3000.0, 3000.0)).tap(A, Key::DropMine);
        game.run_until(|game| mines(game).is_empty()) as f32
    });
    assert_alike(&plan, |game| {
        game.launch(A, at(3000.0, 3000.0)).tap(A, Key::ToggleMini);
        let mine = mines(game.tap(A, Key::DropMine).run(40))[0];
        mine.position.distance(Vec2::splat(3000.0))
    });
}

#[test]
fn a_lap_takes_as_many_ticks() {
    let plan = open().put('A', 20, 80).put('B', 120, 80).with("timing=yes");
    assert_alike(&plan, |game| {
        game.launch(A, at(100.0, 2800.0).moving(30.0, 0.0)).run(300);
        let lap = game.events.iter().find_map(|event| match event {
            Event::LapCompleted { ticks, .. } => Some(*ticks),
            _ => None,
        });
        lap.expect("a lap") as f32
    });
}

#[test]
fn turning_jets_burn_as_much() {
    assert_alike(&open().with("turnThrust=yes"), |game| {
        game.launch(A, at(3000.0, 3000.0));
        (0..50).for_each(|_| hold(game.run(4), Key::TurnLeft, 4));
        1000.0 - game.ship(A).fuel
    });
}

#[test]
fn game_speed_gives_the_seconds_and_the_frame_rate_only_the_steps() {
    let mut game = open().with("gameSpeed=12.5 FPS=50 maxRoundTime=4").start();
    game.join(A).join(B);
    assert_eq!(
        game.run_until(|game| game.events.contains(&Event::TimeUp)),
        50
    );
    assert_eq!(game.world.steps(), 200);
}

#[test]
fn the_movement_core_alone_flies_as_the_world_does() {
    let rules =
        "gravity=-0.3 friction=0.01 coriolis=5 wallBounceFuelDrainMult=0 sparksWallBounce=no";
    for steps in [1, 4] {
        let plan = space(12, 12)
            .floor()
            .wall(8)
            .put('w', 7, 1)
            .with(SOFT_WALLS);
        let mut game = plan
            .with(rules)
            .with(&format!("stepsPerTick={steps}"))
            .start();
        game.launch(A, at(100.0, 100.0));
        let (blocks, physics) = (
            Space::new(game.world.map().clone()),
            Physics::new(game.world.rules()),
        );
        let (shape, mut controls) = (Ship::default(), FlightControls::default());
        let mut craft = Craft::new(
            &shape,
            clicks::from_pixels(Vec2::splat(100.0)),
            Heading::new(0),
            25.0,
        );
        let (mut fuel, mut touches) = (1000.0, 0);
        for number in 0..600 {
            let step = game.world.pace().step((number % steps) as u8);
            controls.thrusting = number / steps % 9 < 3;
            craft.steer_by_pointer(-20, controls.handling);
            craft.body.mass = physics.mass(&Default::default(), fuel);
            let walls = blocks.walls(|_| true);
            touches += craft
                .fly(
                    &shape,
                    &controls,
                    &physics,
                    step,
                    &walls,
                    &mut Trails::default(),
                )
                .len();

            match controls.thrusting {
                true => game.press(A, Key::Thrust),
                false => game.release(A, Key::Thrust),
            };
            let ship = game.point(A, -20).run_steps(1).ship(A);
            let flown = (craft.body.exact(), craft.body.velocity, craft.heading);
            assert_eq!(
                (ship.position, ship.velocity, ship.heading),
                flown,
                "step {number}"
            );
            fuel = ship.fuel;
        }
        assert!(touches > 3, "{touches}");
    }
}

#[test]
fn a_second_may_have_a_fraction_of_a_tick() {
    let plan = open().with("gameSpeed=12.5 maxRoundTime=600 initialMissiles=1");
    let mut game = plan.start();
    game.launch(A, at(3000.0, 3000.0)).tap(A, Key::FireTorpedo);
    assert_eq!(game.run(10).view(A).hud.time_left, Some(600));
    let speed = |game: &Game| game.world.objects().next().expect("a torpedo").velocity.x;
    let before = speed(&game);
    assert_near(speed(game.run(1)) - before, 198.0 / (12.5 * 12.5));
}
