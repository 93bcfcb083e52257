//! A seed and the commands decide the game.

use xpilot_pilot::{Key, Keys};
use xpilot_sim::{Command, Event, World};

use crate::game::*;

fn brawl(seed: u64) -> Game {
    let plan = space(14, 14)
        .floor()
        .put('*', 7, 1)
        .put('@', 2, 5)
        .put('@', 11, 9)
        .put('r', 4, 1);
    let mut game = plan
        .with("gravity=-0.14 edgeWrap=yes initialWideangles=1")
        .start_with_seed(seed);
    game.join(A).join(B).join(C);
    game
}

/// Plays on by a fixed script, and gives each tick's digest.
fn play(game: &mut Game, ticks: u32, look: impl Fn(&Game)) -> Vec<u64> {
    let keys = [
        Key::Thrust,
        Key::FireShot,
        Key::TurnLeft,
        Key::Shield,
        Key::Connector,
        Key::LockClose,
    ];
    let mut step = || {
        for pilot in [A, B, C] {
            let bits = (game.world.tick() / 5 + 1) * (37 + 12 * u32::from(pilot.0));
            let held: Keys = (0..)
                .zip(keys)
                .filter(|(n, _)| bits >> n & 1 == 1)
                .map(|(_, key)| key)
                .collect();
            game.send(Command::Input(pilot, held.into()));
        }
        look(game.run(1));
        game.world.digest()
    };
    (0..ticks).map(|_| step()).collect()
}

#[test]
fn the_same_seed_gives_the_same_game() {
    let (mut first, mut second) = (brawl(7), brawl(7));
    assert_eq!(
        play(&mut first, 400, |_| {}),
        play(&mut second, 400, |_| {})
    );
    assert_eq!(first.events, second.events);
    assert!(
        first
            .events
            .iter()
            .any(|event| matches!(event, Event::Killed { .. }))
    );
}

#[test]
fn another_seed_gives_another_game() {
    let events = |seed| {
        let mut game = brawl(seed);
        play(&mut game, 400, |_| {});
        game.events
    };
    assert_ne!(events(7), events(8));
}

#[test]
fn a_clone_plays_on_alike_on_another_thread() {
    fn is_portable<T: Clone + Send>() {}
    is_portable::<World>();

    let mut game = brawl(7);
    play(&mut game, 150, |_| {});
    let mut clone = game.clone();
    let elsewhere = std::thread::spawn(move || play(&mut clone, 200, |_| {}));
    assert_eq!(play(&mut game, 200, |_| {}), elsewhere.join().unwrap());
}

#[test]
fn watching_does_not_change_the_game() {
    let watched = play(&mut brawl(7), 400, |game| {
        drop([A, B, C].map(|pilot| game.view(pilot)))
    });
    assert_eq!(watched, play(&mut brawl(7), 400, |_| {}));
}
