//! Operators' commands, changing team, and the pilot who starts a solo game.

use std::net::Ipv4Addr;

use xpilot_client::{Disconnect, Login};
use xpilot_formats::options::{self, Kind};
use xpilot_pilot::{Key, Status};
use xpilot_server::{Config, Opponents};

use crate::link::{Net, room};
use crate::seats::{join_team, line_up};

const TEAMS: (&str, &str) = ("teamPlay", "yes");

/// Ace is the operator.
pub(crate) fn ruled(mut config: Config) -> (Net, usize) {
    config.host.password = "sword fish".to_owned();
    let mut net = Net::new(config);
    let ace = net.join("Ace");
    assert!(net.ask(ace, "/pas sword fish").contains("operator now"));
    (net, ace)
}

pub(crate) fn solo(bases: &str, options: &[(&str, &str)], robots: usize) -> (Net, usize) {
    let mut config = room(bases, options);
    config.opponents = Some(Opponents::Exactly(robots));
    let mut net = Net::new(config);
    let ace = owner(&mut net, "Ace");
    (net, ace)
}

/// Joins with the owner's key.
pub(crate) fn owner(net: &mut Net, nick: &str) -> usize {
    let mut login = Login::new(nick);
    login.owner_key = Some(net.server.owner_key().clone());
    net.join_from(Ipv4Addr::LOCALHOST, login)
}

pub(crate) fn is_operator(net: &mut Net, client: usize) -> bool {
    !net.ask(client, "/kick").contains("Only an operator")
}

#[test]
fn only_the_password_gives_the_right_and_a_wrong_one_takes_it_away() {
    let (mut net, ace) = ruled(room("_  _", &[]));
    let bob = net.join("Bob");
    for line in [
        "/ad X",
        "/k Ace",
        "/l 1",
        "/map tour",
        "/pau Ace",
        "/r",
        "/s gravity 1",
    ] {
        assert!(net.ask(bob, line).starts_with("Only an operator"), "{line}");
    }
    assert!(
        net.ask(ace, "/set password eel")
            .starts_with("password is set.")
    );
    assert!(
        net.ask(ace, "/password sword fish")
            .contains("not the password")
    );
    assert!(!is_operator(&mut net, ace));
    assert!(!net.has_heard(bob, "eel") && !net.has_heard(bob, "fish"));
    net.ask(bob, "/password eel");
    net.ask(bob, "/set password \"\"");
    assert!(net.ask(ace, "/password \"\"").contains("has no password"));
    assert!(is_operator(&mut net, bob) && !is_operator(&mut net, ace));
}

#[test]
fn a_kicked_pilot_is_told_by_whom_and_a_kicked_robot_is_replaced() {
    let (mut net, ace) = ruled(room("_   _   _", &[("maxRobots", "1")]));
    let bob = net.join("Bob");
    let id = net.game(bob).me;
    assert!(
        net.ask(ace, &format!("/kick {id}"))
            .contains("Bob was kicked out by Ace.")
    );
    assert_eq!(
        net.farewell(bob),
        Disconnect::Ended("you were kicked out by Ace".into())
    );
    let robot = net.game(ace).players[1].nick.clone();
    net.ask(ace, &format!("/kick {robot}"));
    assert_eq!(line_up(&net, ace), "P R");
    assert_ne!(net.game(ace).players[1].nick, robot);
}

#[test]
fn a_locked_game_turns_newcomers_away() {
    let (mut net, ace) = ruled(room("_  _", &[]));
    assert_eq!(net.ask(ace, "/lock 1"), " < The game was locked by Ace. >");
    let bob = net.join("Bob");
    assert_eq!(
        net.farewell(bob),
        Disconnect::Refused("the game is locked".into())
    );
    net.ask(ace, "/lock 0");
    let bob = net.join("Bob");
    assert!(net.ask(bob, "/lock").starts_with("The game is open."));
}

#[test]
fn an_operators_lock_ends_with_the_last_pilot() {
    let (mut net, ace) = ruled(room("_", &[]));
    net.ask(ace, "/lock 1");
    net.clients[ace].close(Disconnect::Left);
    net.run(0.2);
    let ace = net.join("Ace");
    assert!(net.ask(ace, "/lock").starts_with("The game is open."));
}

#[test]
fn a_pilot_is_paused_in_flight_at_no_cost() {
    let (mut net, ace) = ruled(room("_     _", &[]));
    let bob = net.join("Bob");
    net.tap(bob, Key::Thrust);
    assert!(net.ask(ace, "/pause b").contains("Bob was paused by Ace."));
    let standing = net.row(ace, "Bob").standing;
    assert_eq!(
        (standing.status, standing.score, standing.lives),
        (Status::Paused, 0.0, 0)
    );
    assert!(net.ask(ace, "/pause b").contains("paused already"));
}

#[test]
fn a_total_reset_clears_the_scores_and_calls_off_the_end() {
    let options = [("selfDestructScoreMult", "1"), ("gameDuration", "0.5")];
    let mut config = room("_", &options);
    (config.host.no_quit, config.hosts_game_duration) = (false, Some(0.5));
    let (mut net, ace) = ruled(config);
    net.tap(ace, Key::SelfDestruct);
    net.run_until_heard(ace, "The server stops", 40);
    assert_eq!(net.ask(ace, "/reset"), " < Round reset by Ace! >");
    assert!(net.row(ace, "Ace").standing.score < 0.0);
    assert_eq!(net.ask(ace, "/reset all"), " < Total reset by Ace! >");
    assert_eq!(net.row(ace, "Ace").standing.score, 0.0);
    net.run(35.0);
    assert_eq!(net.game(ace).players.len(), 1);
}

#[test]
fn a_rule_that_is_set_takes_effect_at_once() {
    let (mut net, ace) = ruled(room(
        "_  _  _  _",
        &[("limitedLives", "yes"), ("lives", "1")],
    ));
    let start = net.game(ace).view.centre;
    assert_eq!(
        net.ask(ace, "/set gravity 0.1"),
        " < Option gravity set to 0.1 by Ace. >"
    );
    assert!(net.game(ace).view.centre.y > start.y + 5.0);
    net.ask(ace, "/set lives 7");
    assert_eq!(net.row(ace, "Ace").standing.lives, 7);
    net.ask(ace, "/set initialMines 3");
    net.ask(ace, "/reset");
    net.run(4.0);
    assert_eq!(net.game(ace).view.hud.items[xpilot_pilot::Item::Mine], 3);
    net.ask(ace, "/set robots 2");
    assert_eq!(line_up(&net, ace), "P R R");
    net.ask(ace, "/set gameDuration 0.1");
    net.run_until_heard(ace, "A new game starts", 7);
}

#[test]
fn an_operator_is_told_why_no_robot_comes() {
    let (mut net, ace) = ruled(room("1  2  2", &[TEAMS]));
    let said = net.ask(ace, "/set robots 2");
    assert!(said.contains("/set restrictRobots no"), "{said}");
    net.ask(ace, "/set restrictRobots no");
    assert_eq!(line_up(&net, ace), "P1 R2 R2");
}

#[test]
fn a_setting_that_cannot_be_had_is_explained() {
    let (mut net, ace) = ruled(room("_", &[]));
    for (line, reply) in [
        (
            "/set FPS 20",
            "framesPerSecond cannot change during a game.",
        ),
        ("/set motd /etc/passwd", "motdFileName cannot change"),
        ("/set gravity 1e9", "gravity must be from -100 to 100"),
        ("/set gravity much", "gravity takes a number"),
        (
            "/set gravty 1",
            "There is no option gravty; did you mean gravity?",
        ),
        (
            "/set denyHosts far",
            "`far` in denyHosts is not an IP address",
        ),
        ("/set clientPortEnd 9", "clientPortEnd has no effect"),
        ("/set gravity", "/set OPTION VALUE"),
    ] {
        let said = net.ask(ace, line);
        assert!(said.starts_with(reply), "{said}");
    }
}

#[test]
fn an_address_that_is_denied_in_mid_game_is_sent_away() {
    let (mut net, ace) = ruled(room("_  _", &[]));
    let bob = net.join_from([198, 51, 100, 7], Login::new("Bob"));
    net.ask(ace, "/set denyHosts 198.51.100.0/24");
    assert!(net.farewell(bob).to_string().contains("denyHosts"));
}

#[test]
fn a_long_command_is_obeyed_whole_or_not_at_all() {
    let (mut net, ace) = ruled(room("_  _  _", &[]));
    let bob = net.join_from([203, 0, 113, 7], Login::new("Bob"));
    let cat = net.join_from([198, 18, 0, 7], Login::new("Cat"));
    // Its first 79 characters end in `/2`, a quarter of the internet.
    let line = format!("/set denyHosts {:>65}", "198.51.100.10, 203.0.113.0/24");
    assert!(line[..79].ends_with("/2"));
    net.ask(ace, &line);
    assert!(net.farewell(bob).to_string().contains("welcome"));
    let said = net.ask_as_original(ace, &line[..79]);
    assert!(said.contains("Nothing was done"), "{said}");
    assert_eq!(net.game(cat).players.len(), 2);
}

#[test]
fn no_rule_at_either_end_of_its_range_stops_a_fight() {
    let armed: Vec<_> = (options::all().iter())
        .filter(|spec| spec.name().starts_with("initial") && spec.name() != "initialFuel")
        .map(|spec| (spec.name(), "3"))
        .chain([TEAMS, ("allowModifiers", "yes")])
        .collect();
    let (mut net, ace) = solo("1 * # r ! 2 @ @ * 2", &armed, 2);
    let keys = [
        Key::Thrust,
        Key::FireShot,
        Key::FireMissile,
        Key::DropMine,
        Key::TankDetach,
    ];
    let tunable = options::all()
        .iter()
        .filter(|it| it.is_rule() && it.is_tunable());
    for (spec, &key) in tunable.zip(keys.iter().cycle()) {
        let extremes = match (spec.kind(), spec.range()) {
            (_, Some((least, most))) => [most.to_string(), least.to_string()],
            (Kind::Bool, _) => ["yes", "no"].map(str::to_owned),
            _ => continue,
        };
        if spec.name() == "maxRobots" {
            continue;
        }
        let usual = armed.iter().find(|(name, _)| *name == spec.name());
        let usual = usual.map_or(spec.default_value().to_string(), |it| it.1.to_owned());
        for value in extremes.into_iter().chain([usual]) {
            net.clients[ace].talk(&format!("/set {} {value}", spec.name()));
            net.tap(ace, key);
            net.run(0.3);
        }
    }
    assert!(net.has_heard(ace, "Option maxEmergencyShields set to 10"));
}

#[test]
fn a_pilot_moves_to_a_team_that_has_a_base_to_give() {
    let options = [TEAMS, ("maxRobots", "9"), ("restrictRobots", "no")];
    let mut net = Net::new(room("0   1   2   3", &options));
    let (ace, bob) = (join_team(&mut net, "Ace", 1), join_team(&mut net, "Bob", 2));
    for (line, reply) in [
        ("/team 1", "You are on team 1 already."),
        ("/team 2", "Team 2 has no base for you."),
        ("/team 0", "Team 0 has no base for you."),
        ("/team 7", "Team 7 has no base for you."),
        ("/team x", "/team N moves"),
    ] {
        assert!(net.ask(ace, line).starts_with(reply), "{line}");
    }
    assert!(net.ask(ace, "/team 3").contains("Ace has moved to team 3."));
    assert_eq!(line_up(&net, bob), "P2 P3 R0 R1");
    assert_eq!(net.row(bob, "Ace").standing.base, Some(3));
    net.ask(bob, "3: over here");
    assert!(net.has_heard(ace, "over here"));
}

#[test]
fn changing_team_is_no_way_into_a_round() {
    let mut net = Net::new(room(
        "1   2  2   3",
        &[TEAMS, ("limitedLives", "yes"), ("lives", "3")],
    ));
    let [ace, ..] =
        [("Ace", 1), ("Bob", 2), ("Cat", 3)].map(|(nick, team)| join_team(&mut net, nick, team));
    net.ask(ace, "/team 2");
    assert_eq!(net.row(ace, "Ace").standing.status, Status::Waiting);
}

#[test]
fn whoever_starts_a_solo_game_rules_it_and_friends_do_not() {
    let (mut net, ace) = solo("1  1  1  2  2  2", &[TEAMS], 1);
    let friends = [Ipv4Addr::LOCALHOST, [198, 51, 100, 7].into()];
    for (ip, nick) in friends.into_iter().zip(["Bob", "Cat"]) {
        let friend = net.join_from(ip, Login::new(nick));
        assert!(!is_operator(&mut net, friend));
        net.clients[friend].close(Disconnect::Left);
    }
    net.ask(ace, "/team 2");
    assert_eq!(line_up(&net, ace), "P2 R1");
    net.ask(ace, "/set robots 3");
    assert_eq!(line_up(&net, ace), "P2 R1 R1 R2");
}

#[test]
fn a_word_that_only_starts_like_a_command_does_nothing() {
    let (mut net, ace) = solo("_  _", &[], 0);
    for line in ["/rules", "/kill Ace", "/leave"] {
        assert!(net.ask(ace, line).contains("has no command"), "{line}");
    }
    assert!(net.ask(ace, "/res").contains("Round reset"));
    assert!(net.ask(ace, "/teams").contains("/team N"));
}

#[test]
fn chat_and_commands_go_on_in_a_paused_solo_game() {
    let (mut net, ace) = solo("_  _", &[], 0);
    net.server.set_paused(true);
    net.run(0.5);
    net.clients[ace].talk("hello");
    net.clients[ace].talk("/set shotSpeed 3");
    net.run_until_heard(ace, "shotSpeed set to 3", 5);
    assert!(net.has_heard(ace, "hello [Ace]") && net.server.summary().is_paused);
}

#[test]
fn a_paused_solo_game_stands_still_until_a_friend_comes() {
    let (mut net, ace) = solo("_    _    _", &[], 1);
    net.server.set_paused(true);
    net.run(0.2);
    let tick = net.game(ace).view.tick;
    net.tap(ace, Key::SelfDestruct);
    net.run(120.0);
    assert_eq!(net.game(ace).view.tick, tick);
    assert!(net.server.summary().is_paused);

    net.server.set_paused(false);
    net.run(1.0);
    let view = &net.game(ace).view;
    assert!(
        view.tick > tick && view.hud.countdowns.is_empty(),
        "{view:?}"
    );

    net.server.set_paused(true);
    let bob = net.join("Bob");
    let tick = net.game(bob).view.tick;
    net.run(1.0);
    assert!(net.game(bob).view.tick > tick + 10);
}
