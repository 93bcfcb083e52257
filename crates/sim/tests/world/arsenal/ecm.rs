//! What an ECM does to ships, mines and missiles.

use xpilot_pilot::view::MineOwner;
use xpilot_sim::Entrant;

use super::kit::*;

const ECM: &str = "initialECMs=1";

fn jammed(options: &str, x: f32) -> Game {
    let mut game = duel(&format!("{ECM} {options}"), off(x, 0.0).shielded());
    game.run(1).tap(A, Key::Ecm).run(1);
    game
}

#[test]
fn it_costs_an_item_and_sixty_units_and_its_ring_halves() {
    let mut game = solo(ECM);
    game.tap(A, Key::Ecm);
    for diameter in [400, 200, 100] {
        assert_eq!(
            game.run(1).all().objects[0].kind,
            ObjectKind::Ecm { diameter }
        );
    }
    assert_eq!((game.ship(A).fuel, game.held(A, Item::Ecm)), (940.0, 0));
    game.place(A, off(0.0, 0.0).fuel(60.0)).tap(A, Key::Ecm);
    assert_eq!(game.run(1).held(A, Item::Ecm), 1);
}

#[test]
fn a_pilot_has_at_most_eight_rings() {
    let mut game = solo("initialECMs=10");
    for _ in 0..10 {
        game.tap(A, Key::Ecm);
    }
    assert_eq!(game.run(1).held(A, Item::Ecm), 2);
}

#[test]
fn the_next_owner_of_an_id_inherits_no_rings() {
    let mut game = solo("initialECMs=10");
    for _ in 0..8 {
        game.tap(A, Key::Ecm);
    }
    game.leave(A).join(A).tap(A, Key::Ecm);
    assert_eq!(game.run(1).held(A, Item::Ecm), 9);
}

/// One tick of the blindness has passed by the time that it is seen.
#[test]
fn it_blinds_by_nearness_and_sensors_soften_that() {
    let blinded = |options, x| jammed(options, x).view(B).blinded;
    assert_eq!([100.0, 200.0, 400.0].map(|x| blinded("", x)), [17, 11, 0]);
    assert_eq!(blinded("initialSensors=2", 100.0), 9);
    assert_eq!(jammed("", 100.0).view(A).blinded, 0);
}

#[test]
fn it_burns_out_lasers() {
    let left = |x| jammed("initialLasers=4", x).held(B, Item::Laser);
    assert_eq!([100.0, 200.0, 390.0].map(left), [1, 2, 4]);
}

#[test]
fn it_shows_a_cloaked_ship() {
    let mut game = duel("initialECMs=1 initialCloaks=2", off(100.0, 0.0));
    game.tap(B, Key::Cloak).run_until(|game| !game.shows(B));
    game.tap(A, Key::Ecm);
    assert!((0..12).all(|_| game.run(1).shows(B)));
}

#[test]
fn it_spares_team_mates_whatever_the_immunity() {
    let starts = [off(0.0, 0.0), off(100.0, 0.0), off(-100.0, 0.0)];
    let mut game = teams(range(ECM).with("teamImmunity=no"), starts);
    game.tap(A, Key::Ecm).run(1);
    assert_eq!((game.view(B).blinded, game.view(C).blinded), (0, 17));
}

#[test]
fn it_turns_a_robot_on_the_user_s_lock() {
    for (options, reprogrammed) in [("", true), ("ecmsReprogramRobots=no", false)] {
        let mut game = duel(&format!("{ECM} {options}"), off(600.0, 0.0));
        game.tap(A, Key::LockClose)
            .send(Command::Join(C, Entrant::robot(Default::default(), None)))
            .place(C, off(100.0, 0.0))
            .tap(A, Key::Ecm)
            .run(1);
        let (robot, by, quarry) = (C, A, B);
        let event = Event::Reprogrammed { robot, by, quarry };
        assert_eq!(game.events.contains(&event), reprogrammed);
        assert_eq!(game.view(C).blinded == 0, reprogrammed);
    }
}

#[test]
fn it_may_cut_a_tow() {
    let plan = range(ECM).put('*', 20, 18);
    let mut game = plan.start();
    game.launch(A, off(100.0, 60.0))
        .launch(B, off(17.0, 50.0).moving(0.0, 2.0))
        .press(B, Key::Connector);
    let is_towed = |game: &Game| game.all().balls[0].towed_by.is_some();
    let cut = trials(&game, 100).map(|mut game| {
        game.run_until(is_towed);
        !is_towed(game.tap(A, Key::Ecm).run(1))
    });
    assert_odds(cut, 0.2);
}

/// `B` leaves a mine this far from `A`, who uses an ECM.
fn against_a_mine(options: &str, x: f32) -> Game {
    let mut game = duel(&format!("{ECM} initialMines=1 {options}"), off(x, 0.0));
    game.tap(B, Key::DropMine)
        .place(B, off(2000.0, 0.0))
        .tap(A, Key::Ecm);
    game
}

#[test]
fn a_mine_may_go_off_or_change_hands() {
    assert!(against_a_mine("", 100.0).run(1).mines().is_empty());
    let mut games: Vec<_> = trials(&against_a_mine("", 250.0), 200).collect();
    assert_odds(games.iter_mut().map(|g| g.run(1).mines().is_empty()), 0.1);
    games.retain(|game| !game.mines().is_empty());
    let taken = |mut game: Game| game.tap(A, Key::DetonateMines).run(1).mines().is_empty();
    assert_odds(games.into_iter().map(taken), 0.75);
}

#[test]
fn a_confused_mine_has_no_name_and_cannot_be_tripped() {
    let mut game = against_a_mine("ecmsReprogramMines=no", 250.0);
    let mine = game.run(1).place(A, off(200.0, 0.0)).run(1).mines()[0];
    assert!(matches!(
        mine.kind,
        ObjectKind::Mine {
            owner: MineOwner::Unknown,
            ..
        }
    ));
    assert_eq!(game.run_until(|game| game.mines().is_empty()), 6 * 14);
}

#[test]
fn one_s_own_mines_are_left_alone() {
    let mut game = solo("initialECMs=1 initialMines=1");
    game.tap(A, Key::DropMine).tap(A, Key::Ecm);
    assert_eq!(game.run(1).mines().len(), 1);
}

#[test]
fn a_smart_missile_mostly_settles_on_the_user_s_lock() {
    let options = "initialECMs=1 initialMissiles=1 shipMass=1000000 edgeWrap=yes";
    let mut game = space(100, 100).with(options).start();
    // It is confused 200 pixels from `A`, who then leaves.
    game.launch(A, at(1000.0, 1200.0))
        .launch(B, at(985.0, 1000.0))
        .tap(A, Key::LockClose)
        .tap(B, Key::LockClose)
        .tap(B, Key::FireMissile)
        .tap(A, Key::Ecm)
        .place(A, at(2500.0, 2500.0))
        .place(B, at(2500.0, 100.0));
    let turned = trials(&game, 60).map(|mut game| {
        game.run_until(|game| !game.is_flying(A) || !game.is_flying(B));
        game.is_flying(A)
    });
    // It is won over 76 times in 100, and otherwise either is its target.
    assert_odds(turned, 0.88);
}
