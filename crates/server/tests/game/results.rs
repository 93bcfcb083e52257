//! Who has won, what has killed a pilot, and what else a client is told in order to explain.

use xpilot_client::{Contest, Disconnect, Winner};
use xpilot_formats::map::Team;
use xpilot_pilot::Key;

use crate::absence::in_the_line_of_fire;
use crate::link::{Net, config, room};
use crate::returning::{keyed, own_row, wreck};
use crate::seats::join_team;
use crate::spectators::{VIEWING, spectator};

#[test]
fn a_round_and_a_game_end_with_a_winner_and_each_pilot_s_figures() {
    let options = [
        VIEWING,
        ("limitedLives", "yes"),
        ("roundsToPlay", "2"),
        ("resetOnHuman", "2"),
    ];
    let (mut net, ace, bob) = in_the_line_of_fire(&options);
    let eye = net.join_as(spectator());
    assert_eq!(net.game(ace).results, None);
    for (contest, rounds) in [(Contest::Round, 1), (Contest::Game, 2)] {
        net.run(4.0);
        // Bob's goes into the ceiling.
        net.tap(bob, Key::FireShot);
        net.tap(ace, Key::FireShot);
        net.run(8.0);
        for client in [ace, bob, eye] {
            let results = net.game(client).results.clone().unwrap();
            assert_eq!(
                (results.contest, &results.winner),
                (contest, &Winner::Team(Team::new(1).unwrap()))
            );
            let figures = results
                .tallies
                .iter()
                .map(|it| (&*it.nick, it.kills, it.deaths, it.shots, it.accuracy()));
            assert_eq!(
                Vec::from_iter(figures),
                [
                    ("Ace", rounds, 0, rounds, Some(1.0)),
                    ("Bob", 0, rounds, rounds, Some(0.0))
                ]
            );
            assert!(
                results.is_won_by(&own_row(&net, ace)) && !results.is_won_by(&own_row(&net, bob))
            );
        }
    }
    let death = net.game(bob).death.clone().unwrap();
    assert_eq!(
        (death.killer, &*death.cause),
        (Some(net.game(ace).me), "a shot")
    );
    assert_eq!((&net.game(ace).death, &net.game(eye).death), (&None, &None));
    let log = crate::log::written();
    for entry in [
        "ended contest=Game winner=\"team 1\"",
        "kills=2 deaths=0 shots=2 accuracy=\"100%\"",
    ] {
        assert!(log.contains(entry), "no {entry} in {log}");
    }
}

#[test]
fn a_race_has_its_laps_and_its_winner() {
    let air = "     \n".repeat(6);
    let grid = format!("  B  \n{air}  A  \n  _  \n{air}");
    let options = [
        ("timing", "yes"),
        ("raceLaps", "1"),
        ("checkpointRadius", "2"),
        ("edgeWrap", "yes"),
    ];
    let mut net = Net::new(config(&grid, &options));
    let ace = net.join("Ace");
    assert_eq!(net.game(ace).laps, Some(1));
    net.hold(ace, &[Key::Shield, Key::Thrust]);
    net.run(1.0);
    net.hold(ace, &[Key::Shield]);
    net.run_until_heard(ace, "The race is over", 60);
    let results = net.game(ace).results.clone().unwrap();
    let winner = Winner::Pilot(net.game(ace).me, "Ace".into());
    assert_eq!((results.contest, &results.winner), (Contest::Race, &winner));
}

#[test]
fn a_pilot_is_told_of_the_wall_and_of_how_long_a_pause_must_last() {
    let mut net = Net::new(room("   _", &[]));
    let ace = net.join("Ace");
    wreck(&mut net, ace);
    let game = net.game(ace);
    assert_eq!(
        game.death.as_ref().map(|it| (it.killer, &*it.cause)),
        Some((None, "a wall"))
    );
    assert_eq!((game.laps, game.pause_wait()), (None, None));
    net.tap(ace, Key::Pause);
    net.run(3.7);
    assert_eq!(net.game(ace).pause_wait().map(f32::round), Some(6.0));
    net.run(6.2);
    assert_eq!(net.game(ace).pause_wait(), None);
    net.tap(ace, Key::Pause);
    assert!(net.game(ace).view.hud.flying);
}

#[test]
fn a_game_is_won_by_the_team_s_score_which_keeps_what_leavers_lost() {
    let mut net = Net::new(room(
        "3  3   4",
        &[("teamPlay", "yes"), ("gameDuration", "0.7")],
    ));
    let [ace, bob, cat] =
        [("Ace", 3), ("Bob", 3), ("Cat", 4)].map(|(nick, team)| join_team(&mut net, nick, team));
    [cat, bob, bob]
        .into_iter()
        .for_each(|it| wreck(&mut net, it));
    net.clients[bob].close(Disconnect::Left);
    net.run_until_heard(ace, "Game over", 45);
    let results = net.game(ace).results.clone().unwrap();
    assert_eq!(results.winner, Winner::Team(Team::new(4).unwrap()));
}

#[test]
fn a_pilot_who_comes_back_has_their_figures_again() {
    let mut net = Net::new(room("   _", &[]));
    for deaths in [1, 2] {
        let ace = net.join_as(keyed("Ace", "a"));
        net.tap(ace, Key::Shield);
        net.tap(ace, Key::FireShot);
        wreck(&mut net, ace);
        let tally = &net.server.summary().tallies[0];
        assert_eq!((tally.deaths, tally.shots), (deaths, deaths));
        net.clients[ace].close(Disconnect::Left);
        net.run(1.0);
    }
}
