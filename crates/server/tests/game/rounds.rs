//! Lives, races, tanks, pauses and the end of a game.

use xpilot_client::{Disconnect, Login};
use xpilot_formats::Ship;
use xpilot_pilot::{Key, Meter, Modifiers, Status};
use xpilot_server::Opponents;

use crate::link::{Net, config, room};
use crate::seats::join_team;

fn meter(net: &Net, client: usize, meter: Meter) -> Option<(u16, u16)> {
    let game = net.game(client);
    let mut running = game.view.hud.countdowns.iter();
    running
        .find(|countdown| countdown.meter == meter)
        .map(|countdown| (countdown.ticks_left, countdown.full))
}

#[test]
fn a_round_has_its_delay_its_clock_and_its_lives() {
    let options = [
        ("limitedLives", "yes"),
        ("lives", "2"),
        ("roundDelay", "3"),
        ("maxRoundTime", "20"),
    ];
    let mut net = Net::new(room("_", &options));
    let ace = net.join("Ace");
    assert!(net.game(ace).limited_lives && net.has_heard(ace, "The round starts in 3 s."));
    assert_eq!(net.row(ace, "Ace").standing.lives, 2);
    assert_eq!(meter(&net, ace, Meter::RoundDelay).unwrap().1, 42);
    net.run_until_heard(ace, "Go!", 3);
    net.run(5.5);
    assert_eq!(meter(&net, ace, Meter::RoundDelay), None);
    assert_eq!(net.game(ace).view.hud.time_left, Some(15));
    net.run_until_heard(ace, "Time is up.", 15);
    assert!(net.has_heard(ace, " < The round is a draw >"));
}

#[test]
fn after_its_last_round_a_game_starts_afresh() {
    let options = [
        ("teamPlay", "yes"),
        ("limitedLives", "yes"),
        ("roundsToPlay", "1"),
        ("selfDestructScoreMult", "1"),
    ];
    let mut net = Net::new(room("1                  2", &options));
    let (ace, bob) = (join_team(&mut net, "Ace", 1), join_team(&mut net, "Bob", 2));
    net.tap(bob, Key::SelfDestruct);
    net.run_until_heard(ace, "Game over", 12);
    for text in [
        "Team 1 has won the round by staying alive",
        "Worst team: team 2 (-10.00)",
        "Best human: Ace",
    ] {
        assert!(net.has_heard(bob, text), "{:#?}", net.messages(bob));
    }
    net.run(14.0);
    assert!(net.game(ace).view.hud.game_over && meter(&net, ace, Meter::RoundDelay).is_some());
    net.run(5.0);
    assert!(net.has_heard(ace, " < Total reset by the server! >") && net.game(ace).view.hud.flying);
    assert_eq!(net.row(ace, "Bob").standing.score, 0.0);
    assert!(
        net.game(ace)
            .team_scores
            .iter()
            .all(|&(_, score)| score == 0.0)
    );
}

#[test]
fn neither_a_maps_time_nor_any_under_no_quit_stops_the_server() {
    for (no_quit, hosts) in [
        ("yes", None),
        ("no", None),
        ("no", Some(9.0)),
        ("yes", Some(0.1)),
    ] {
        let mut config = room("_", &[("gameDuration", "0.1"), ("noQuit", no_quit)]);
        config.hosts_game_duration = hosts;
        let mut net = Net::new(config);
        let ace = net.join("Ace");
        net.run_until_heard(ace, "A new game starts in 15 seconds.", 7);
        net.run(40.0);
        assert!(net.has_heard(ace, "Total reset"), "{no_quit} {hosts:?}");
    }
}

#[test]
fn after_the_hosts_time_a_server_without_no_quit_counts_down_and_stops() {
    let mut config = room("_", &[("gameDuration", "0.1"), ("noQuit", "no")]);
    config.hosts_game_duration = Some(0.1);
    let mut net = Net::new(config);
    let ace = net.join("Ace");
    net.run_until_heard(ace, "Game over: the time is up", 7);
    net.run(29.0);
    assert!(matches!(
        meter(&net, ace, Meter::Shutdown),
        Some((1..=14, 420))
    ));
    net.run(1.1);
    assert_eq!(
        net.farewell(ace),
        Disconnect::Ended("the game is over".into())
    );
    assert_eq!(net.server.poll_timeout(), None);
}

#[test]
fn after_its_time_a_solo_game_starts_again_with_a_new_clock() {
    let mut config = room("_", &[("gameDuration", "0.5")]);
    config.opponents = Some(Opponents::Exactly(0));
    let mut net = Net::new(config);
    let ace = net.join("Ace");
    net.run(50.0);
    let hud = &net.game(ace).view.hud;
    assert!(hud.flying && net.has_heard(ace, "Total reset"));
    assert_eq!(hud.time_left, Some(25));
}

#[test]
fn laps_and_checkpoints_reach_everyone_and_newcomers() {
    let (air, options) = (
        ".\n".repeat(6),
        [
            ("timing", "yes"),
            ("checkpointRadius", "3"),
            ("mapWidth", "5"),
        ],
    );
    let mut net = Net::new(config(
        &format!("{air}..C\n{air}{air}..B\n{air}..A\n.\n._._"),
        &options,
    ));
    let ace = net.join("Ace");
    net.run_until_heard(ace, "Ace starts lap 1 of 3.", 1);
    let progress = |net: &Net, client| {
        let standing = net.row(client, "Ace").standing;
        (standing.lap, standing.checkpoint)
    };
    assert_eq!(progress(&net, ace), (1, 0));
    net.hold(ace, &[Key::Thrust]);
    net.run(0.3);
    net.hold(ace, &[]);
    while net.game(ace).view.centre.y < 10.0 * 35.0 {
        net.run(0.1);
    }
    let bob = net.join("Bob");
    assert_eq!([progress(&net, ace), progress(&net, bob)], [(1, 1); 2]);
}

#[test]
fn a_released_tank_is_listed_and_leaves_quietly() {
    let options = [
        ("initialTanks", "1"),
        ("tankRealName", "drum"),
        ("tankHostName", "depot"),
    ];
    let config = config(&format!("{}_     _     _", ".\n".repeat(200)), &options);
    let shape = Ship::parse(&config.rules.tank_ship_shape).unwrap().0;
    let mut net = Net::new(config);
    let [ace, bob] = ["Ace", "Bob"].map(|nick| net.join(nick));
    let before = net.messages(bob);
    net.tap(ace, Key::TankDetach);
    assert_eq!(net.messages(bob), before);
    let cat = net.join("Cat");
    for client in [ace, cat] {
        let tank = net.row(client, "Ace's tank");
        assert_eq!(
            (&*tank.user, &*tank.host, tank.ship.outline()),
            ("drum", "depot", shape.outline())
        );
        assert_eq!(
            (tank.standing.status, tank.standing.score),
            (Status::Tank, -500.0)
        );
    }
    assert_eq!(
        net.ask(bob, "A: hi"),
        " hi [Bob]:[Ace]",
        "a tank has no ears"
    );
    net.clients[ace].close(Disconnect::Left);
    net.run(1.0);
    assert_eq!(net.game(bob).players.len(), 2);
    assert!(net.has_heard(bob, "Ace left") && !net.has_heard(bob, "tank"));
}

#[test]
fn a_pilot_who_pauses_too_long_is_sent_away() {
    let mut net = Net::new(room("_   _", &[("maxPauseTime", "20")]));
    let [ace, bob] = ["Ace", "Bob"].map(|nick| net.join(nick));
    net.tap(ace, Key::Pause);
    net.run(19.0);
    let standing = net.row(bob, "Ace").standing;
    assert!(standing.status == Status::Paused && standing.score < -1.0);
    net.run(2.0);
    assert!(
        net.farewell(ace)
            .to_string()
            .contains("paused for too long")
    );
    assert_eq!(net.game(bob).players.len(), 1);
}

#[test]
fn the_banks_of_a_login_can_be_loaded_and_a_refusal_is_private() {
    let options = [
        ("allowNukes", "yes"),
        ("allowModifiers", "yes"),
        ("initialMissiles", "1"),
        ("playerStartsShielded", "no"),
    ];
    let mut net = Net::new(room("_   _", &options));
    let mut login = Login::new("Ace");
    login.modifier_banks[2] = Modifiers::parse("n v2");
    let (ace, bob) = (net.join_as(login), net.join("Bob"));
    net.tap(ace, Key::LoadModifiers3);
    assert_eq!(net.game(ace).view.hud.modifiers, "N V2");
    net.tap(ace, Key::FireTorpedo);
    assert!(net.has_heard(ace, "A nuke takes 7 missiles.") && !net.has_heard(bob, "nuke"));
}
