//! Ratings, totals and lap records.

use tempfile::TempDir;
use xpilot_client::{Disconnect, Login};
use xpilot_formats::map::Team;
use xpilot_pilot::Key;
use xpilot_server::{Config, RankKeeper};

use crate::link::{Net, config, room};
use crate::operators::owner;
use crate::returning::{keyed, wreck};

const FAR: [u8; 4] = [203, 0, 113, 5];

fn ranked(folder: &TempDir, config: Config) -> Net {
    let keeper = RankKeeper::open(&folder.path().join("ranks")).unwrap();
    let mut net = Net::new(config);
    net.server.keep_rankings(&keeper);
    net.keeper = Some(keeper);
    net
}

/// A shot from the base of team 1 hits a ship on that of team 2.
fn range(more: &[(&str, &str)]) -> Config {
    let options = [
        ("teamPlay", "yes"),
        ("reserveRobotTeam", "no"),
        ("allowShields", "no"),
        ("playerStartsShielded", "no"),
    ];
    config(
        "xxxxx\nx   x\nx 2 x\nx   x\nx   x\nx   x\nx   x\nx 1 x\nxxxxx",
        &[&options, more].concat(),
    )
}

fn on_team(number: u8, mut login: Login) -> Login {
    login.team = Team::new(number);
    login
}

fn shoot(net: &mut Net, client: usize) {
    net.run(4.0);
    net.tap(client, Key::FireShot);
    net.run(1.5);
}

/// Each record's nick, rating, duels, kills and deaths.
fn board(net: &Net) -> Vec<String> {
    let board = net.server.summary().ranking.unwrap();
    let rows = board.best.iter();
    rows.map(|it| {
        format!(
            "{} {} {} {} {}",
            it.nick, it.rating, it.duels, it.kills, it.deaths
        )
    })
    .collect()
}

#[test]
fn a_record_outlasts_the_server_and_belongs_to_the_key_and_not_the_name() {
    let folder = TempDir::new().unwrap();
    let mut net = ranked(&folder, range(&[]));
    let ace = net.join_as(on_team(1, keyed("Ace", "a")));
    net.join_from(FAR, on_team(2, keyed("Bob", "b")));
    assert!(net.ask(ace, "/rank").contains("Ace has no record yet"));
    shoot(&mut net, ace);
    drop(net);

    let mut net = ranked(&folder, room("   _     _      _", &[]));
    let (cat, thief) = (
        net.join_as(keyed("Cat", "a")),
        net.join_as(keyed("Ace", "t")),
    );
    assert_eq!(
        net.ask(cat, "/rank"),
        "Ace (#2): place 1, rating 1662?, duels 1, kills 1, deaths 0, wins 0. [*Server reply*]|\
         The best of 2: 1. Ace 1662?, 2. Bob 1338?. [*Server reply*]"
    );
    assert!(net.ask(thief, "/rank").contains("Ace has no record yet"));
    net.clients[cat].close(Disconnect::Left);
    let boss = owner(&mut net, "Boss");
    assert!(net.ask(boss, "/unrank ace").contains("Nothing is removed"));
    wreck(&mut net, thief);
    assert_eq!(
        board(&net),
        ["Ace 1662 1 1 0", "Bob 1338 1 0 1", "Ace 1500 0 0 1"]
    );
    assert!(net.ask(thief, "/ra bob").starts_with("Bob (#1): place 2"));

    assert!(net.ask(thief, "/unrank Bob").contains("Only an operator"));
    assert!(net.ask(boss, "/unrank ace").starts_with("Ace (#3)"));
    assert!(net.ask(boss, "/unrank #1").contains("is removed, with"));
    assert!(
        net.ask(boss, "/rank Bob")
            .contains("Nobody in the rankings")
    );
    drop(net);
    assert_eq!(board(&ranked(&folder, range(&[]))), ["Ace 1662 1 1 0"]);
    let stored = std::fs::read(folder.path().join("ranks")).unwrap();
    for address in [&FAR[..], b"203.0.113"] {
        assert!(!stored.windows(address.len()).any(|it| it == address));
    }
}

#[test]
fn only_a_ranked_pilot_at_another_address_moves_a_rating() {
    let mut second_tab = keyed("Bob", "b");
    second_tab.is_ranked = false;
    for (victim, address, is_original, records) in [
        (keyed("Bob", "b"), [192, 0, 2, 2], false, 2),
        (keyed("Bob", "b"), FAR, true, 1),
        (second_tab, FAR, false, 1),
    ] {
        let folder = TempDir::new().unwrap();
        let mut net = ranked(&folder, range(&[]));
        let ace = net.join_as(on_team(1, keyed("Ace", "a")));
        net.hides_extensions = is_original;
        net.join_from(address, on_team(2, victim));
        shoot(&mut net, ace);
        assert_eq!(board(&net), ["Ace 1500 0 1 0", "Bob 1500 0 0 1"][..records]);
        assert_eq!(
            net.ask(ace, "/rank Bob").contains("plays unranked"),
            records == 1
        );
    }
}

#[test]
fn two_addresses_have_only_so_many_rated_duels_however_many_keys_they_use() {
    let folder = TempDir::new().unwrap();
    let mut net = ranked(&folder, range(&[]));
    for number in 0..56 {
        let ace = net.join_as(on_team(1, keyed("Ace", "a")));
        let prey = net.join_from(FAR, on_team(2, keyed("Bob", &number.to_string())));
        net.tap(ace, Key::FireShot);
        net.run(4.0);
        // The blast has moved the ship, so each duel has new ones.
        for client in [ace, prey] {
            net.clients[client].close(Disconnect::Left);
        }
        net.run(0.2);
    }
    let cat = net.join("Cat");
    let board = net.server.summary().ranking.unwrap();
    // The rating has settled after ten, and the new keys then no longer move it.
    assert_eq!((board.pilots, board.best[0].duels), (57, 10));
    // The allowance has grown by two meanwhile.
    assert!(board.best[0].kills > 52);
    assert!(net.ask(cat, "/rank #1").contains("duels 1,"));
    assert!(net.ask(cat, "/rank #57").contains("duels 0,"));
}

#[test]
fn a_race_gives_a_lap_record_and_a_duel_with_each_who_is_behind() {
    let air = "     \n".repeat(6);
    let grid = format!("  B  \n{air}  A  \n _ _ \n{air}");
    let race = |mass| {
        let options = [
            ("timing", "yes"),
            ("raceLaps", "1"),
            ("checkpointRadius", "3"),
            ("edgeWrap", "yes"),
            ("resetOnHuman", "2"),
            ("shipMass", mass),
        ];
        config(&grid, &options)
    };
    let folder = TempDir::new().unwrap();
    let mut net = ranked(&folder, race("20"));
    let ace = net.join_as(keyed("Ace", "a"));
    net.join_from(FAR, keyed("Bob", "b"));
    net.run(5.0);
    net.hold(ace, &[Key::Shield, Key::Thrust]);
    net.run(1.0);
    net.hold(ace, &[Key::Shield]);
    net.run_until_heard(ace, "Ace has set this server's lap record", 60);
    assert_eq!(board(&net), ["Ace 1662 1 0 0", "Bob 1338 1 0 0"]);
    let lap = net.server.summary().ranking.unwrap().laps[0].millis;
    let time = format!("{:.2} s", f64::from(lap) / 1000.0);
    assert!(
        net.has_heard(ace, &format!("in {time}")),
        "{:?}",
        net.messages(ace)
    );
    drop(net);
    for (mass, is_the_same_course) in [("20", true), ("10", false)] {
        let mut net = ranked(&folder, race(mass));
        let ace = net.join_as(keyed("Ace", "a"));
        let reply = net.ask(ace, "/rank");
        assert_eq!(
            reply.matches(&time).count(),
            2 * usize::from(is_the_same_course),
            "{reply}"
        );
    }
}

#[test]
fn a_round_s_winner_has_a_win_and_a_server_without_rankings_says_so() {
    let folder = TempDir::new().unwrap();
    let mut net = ranked(
        &folder,
        range(&[("limitedLives", "yes"), ("resetOnHuman", "2")]),
    );
    let ace = net.join_as(on_team(1, keyed("Ace", "a")));
    net.join_from(FAR, on_team(2, keyed("Bob", "b")));
    shoot(&mut net, ace);
    net.run(6.0);
    let board = net.server.summary().ranking.unwrap();
    assert_eq!(Vec::from_iter(board.best.iter().map(|it| it.wins)), [1, 0]);

    let mut net = Net::new(range(&[]));
    let ace = net.join_as(keyed("Ace", "a"));
    assert!(net.ask(ace, "/rank").contains("keeps no rankings"));
}
