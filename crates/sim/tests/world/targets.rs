//! Damaging, mending and destroying targets.

use xpilot_pilot::{Key, PilotId};
use xpilot_sim::{Cause, Command, Crash, Event, Obstacle, Reason};

use crate::game::*;
use crate::yard::*;

const INTACT: u16 = 250 * 256;
const ARMED: &str =
    "initialLasers=1 initialMissiles=10 initialMines=1 allowModifiers=yes allowNukes=yes";

/// Team 2's target is at (10, 10).
fn range(options: &str) -> Plan {
    team_yard(ARMED).with(options).put('!', 10, 10)
}

fn before_target() -> Start {
    at(200.0, 367.0)
}

impl Game {
    fn strength(&self, index: usize) -> u16 {
        self.view(A).targets[index].strength
    }

    fn stands(&self, index: usize) -> bool {
        self.view(A).targets[index].standing
    }

    /// What the first target has lost, when it first loses anything.
    fn first_damage(&mut self) -> f32 {
        self.run_until(|game| game.strength(0) < INTACT);
        f32::from(INTACT - self.strength(0)) / 256.0
    }

    /// Shoots down the target in block (10, `row`) with one fast shot, and gives the tick.
    fn fell(&mut self, pilot: PilotId, row: u8) -> u32 {
        let is_down = |event: &Event| matches!(event, Event::TargetDestroyed { .. });
        self.place(
            pilot,
            at(200.0, 35.0 * f32::from(row) + 17.0).moving(50.0, 0.0),
        )
        .tap(pilot, Key::FireShot)
        .park(pilot);
        self.run_until(|game| game.world.events().iter().any(is_down))
    }
}

fn damage_by(start: Start, keys: &[Key]) -> f32 {
    let mut game = range("").seat_teams(&[A], &[]);
    game.place(A, start);
    for &key in keys {
        game.tap(A, key);
    }
    game.run(1).park(A).first_damage()
}

#[test]
fn each_weapon_does_its_own_damage() {
    assert_eq!(damage_by(before_target(), &[Key::FireShot]), 25.0);
    assert_eq!(
        damage_by(before_target().moving(21.0, 0.0), &[Key::FireShot]),
        100.0
    );
    assert_eq!(damage_by(before_target(), &[Key::FireLaser]), 100.0);
    assert_eq!(damage_by(before_target(), &[Key::FireTorpedo]), 120.0);
    assert_eq!(
        damage_by(before_target(), &[Key::ToggleNuclear, Key::FireTorpedo]),
        250.0
    );
    assert_eq!(
        damage_by(before_target().moving(5.0, 0.0), &[Key::DetachMine]),
        250.0
    );
}

#[test]
fn minis_share_the_damage() {
    let pair = [
        Key::ToggleMini,
        Key::ToggleSpread,
        Key::ToggleSpread,
        Key::ToggleSpread,
        Key::FireTorpedo,
    ];
    assert_eq!(damage_by(at(300.0, 367.0), &pair), 2.0 * 60.0);
}

#[test]
fn a_crash_takes_a_quarter_and_a_bounce_a_quarter_of_its_cost() {
    let mut game = range("").seat_teams(&[A], &[]);
    assert_eq!(
        game.place(A, before_target().moving(30.0, 0.0))
            .first_damage(),
        62.5
    );
    assert_eq!(game.crash(A), Some((Crash::Smashed, Obstacle::Target)));

    game = range(SOFT_WALLS).seat_teams(&[A], &[]);
    let damage = game
        .place(A, before_target().moving(20.0, 0.0))
        .first_damage();
    assert_eq!(damage, (1000.0 - game.ship(A).fuel) / 4.0);
}

#[test]
fn neither_its_own_team_nor_a_stray_shot_harms_it() {
    let mut game = range("keepShots=yes").seat_teams(&[A, B], &[C]);
    game.place(C, before_target())
        .tap(C, Key::FireShot)
        .run(1)
        .park(C)
        .run(15);
    game.place(B, before_target())
        .tap(B, Key::FireShot)
        .run(1)
        .leave(B)
        .run(15);
    assert_eq!((game.strength(0), game.shots().len()), (INTACT, 0));
}

#[test]
fn outside_team_play_anyone_can_destroy_it_for_nothing() {
    let mut game = yard("").put('!', 10, 10).seat(&[A, B]);
    game.fell(A, 10);
    assert_eq!((game.stands(0), game.score(A)), (false, 0.0));
}

#[test]
fn without_team_collision_its_own_team_passes_through() {
    let mut game = range("targetTeamCollision=no").seat_teams(&[A], &[C]);
    game.place(C, before_target().moving(30.0, 0.0))
        .tap(C, Key::FireShot)
        .run(10);
    assert!(game.ship(C).position.x > 400.0 && game.shots().len() == 1);
    assert_eq!(
        game.place(A, before_target().moving(30.0, 0.0))
            .first_damage(),
        62.5
    );
}

/// Down to 150 units.
fn scorched(options: &str) -> Game {
    let mut game = range(options).seat_teams(&[A], &[C]);
    game.place(A, before_target())
        .tap(A, Key::FireLaser)
        .first_damage();
    game.park(A);
    game
}

#[test]
fn it_heals_by_seven_256ths_a_tick() {
    assert_eq!(scorched("").run(100).strength(0), 150 * 256 + 700);
}

#[test]
fn each_tank_spends_five_units_a_tick_on_repairs_within_90_pixels() {
    let repair = |options, pilot, x| {
        let mut game = scorched(options);
        game.place(pilot, at(x, 367.0))
            .run(20)
            .press(pilot, Key::Repair)
            .run(2);
        (
            game.strength(0) - 150 * 256 - 22 * 7,
            1000.0 - game.ship(pilot).fuel,
        )
    };
    assert_eq!(repair("", C, 280.0), (2 * 457, 10.0));
    assert_eq!(repair("initialTanks=1", C, 280.0), (4 * 457, 20.0));
    assert_eq!(repair("", C, 270.0), (0, 0.0));
    assert_eq!(repair("", A, 280.0), (0, 0.0));
}

#[test]
fn a_destroyed_target_leaves_a_gap_for_a_minute() {
    let mut game = range("").seat_teams(&[A], &[]);
    game.fell(A, 10);
    assert!(game.has_told(Event::TargetDestroyed { index: 0, by: A }));
    assert_eq!(game.score(A), 0.0, "nobody defends it");
    assert!(
        game.run(200)
            .place(A, before_target().moving(30.0, 0.0))
            .run(10)
            .is_flying(A)
    );
    assert!(!game.park(A).run(629).stands(0));
    assert_eq!((game.run(1).stands(0), game.strength(0)), (true, INTACT));
}

#[test]
fn target_sync_brings_them_all_back_together() {
    let second_returns_with_first = |options| {
        let mut game = range("targetDeadTime=10")
            .with(options)
            .put('!', 10, 12)
            .seat_teams(&[A], &[]);
        game.fell(A, 10);
        game.run(50).fell(A, 12);
        game.run_until(|game| game.stands(0));
        game.run(1).stands(1)
    };
    assert!(second_returns_with_first("targetSync=yes") && !second_returns_with_first(""));
}

#[test]
fn a_reset_restores_it_but_not_around_a_ship() {
    let mut game = range("").seat_teams(&[A], &[]);
    game.fell(A, 10);
    assert!(!game.clone().run(100).stands(0));
    assert!(game.clone().send(Command::NewRound).run(1).stands(0));
    game.send(Command::NewRound)
        .place(A, at(367.0, 367.0))
        .run(20);
    assert!(game.is_flying(A) && !game.stands(0));
    assert!(game.park(A).run(1).stands(0));

    game = range("reset=no").seat_teams(&[A], &[]);
    game.fell(A, 10);
    assert!(!game.send(Command::NewRound).run(9).stands(0));
}

#[test]
fn the_last_target_counts_most() {
    let mut game = range("").put('!', 10, 12).seat_teams(&[A], &[C, D]);
    game.fell(A, 10);
    let first = rate(0.0, -1436.0) / 4.0 / 3.0;
    assert_near(game.score(A), first);
    game.run(100).fell(A, 12);
    assert_near(game.score(A), first + 2.0 * rate(first, 0.0));
    assert_near(game.won(D, Reason::TargetDestroyed), -rate(first, 0.0));
    assert_eq!((game.death(C), game.outcomes()), (None, vec![]));
}

#[test]
fn target_kill_team_kills_the_losers_for_one_kill() {
    let mut game = range(ONE_LIFE)
        .with("targetKillTeam=yes")
        .seat_teams(&[A, B], &[C]);
    game.fell(A, 10);
    assert_eq!(
        (game.death(C), game.deadliest()),
        (Some(Cause::TeamBeaten), Some((vec![A], 1)))
    );
    assert_eq!(
        [A, B, C].map(|pilot| game.won(pilot, Reason::TargetDestroyed)),
        [5.0, 5.0, -10.0]
    );
}
