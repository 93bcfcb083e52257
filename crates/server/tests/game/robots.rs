//! Who the robots are, and how they take the game.

use std::sync::Arc;

use xpilot_formats::options::Layers;
use xpilot_formats::ship::Strictness;
use xpilot_formats::{Source, map, robots};
use xpilot_pilot::{Control, HandlingSet, Input, Key, Keys, Status};
use xpilot_robots::{Character, Chart, Robot};
use xpilot_server::{Config, Opponents};

use crate::link::{Net, config, room};
use crate::seats::line_up;

/// Ships without fuel are sitting ducks, and gravity decides their fate.
const PIT: &str = "x_x_x_x_x\nx x x x x\nx x x x x\nx x x x x\nxxxxxxxxx";

fn named(mut config: Config, file: &str) -> Config {
    config.robots = robots::read(&Source::new("robots", file), Strictness::Lenient).0;
    config
}

fn robot_nicks(net: &Net, client: usize) -> Vec<String> {
    let game = net.game(client);
    let robots = game.players.iter().filter(|player| player.user == "robot");
    let mut nicks: Vec<_> = robots.map(|player| player.nick.clone()).collect();
    nicks.sort();
    nicks
}

fn deadly_pit(grid: &str, options: &[(&str, &str)]) -> Config {
    let deadly = [
        ("gravity", "-5"),
        ("initialFuel", "0"),
        ("playerStartsShielded", "no"),
        ("maxUnshieldedBounceSpeed", "0"),
        ("maxShieldedBounceSpeed", "0"),
    ];
    config(grid, &[&deadly, options].concat())
}

#[test]
fn a_short_robots_file_does_not_cap_the_robots() {
    let file = "name: Hal the Unready\nship: (SH: 15,0 -15,15 -5,0 -15,-15)\n\nname: tin";
    let mut net = Net::new(named(room("_ _ _ _ _ _", &[("maxRobots", "5")]), file));
    let ace = net.join("Ace");
    let nicks = robot_nicks(&net, ace);
    assert_eq!(
        nicks,
        ["Hal the Un 2", "Hal the Unready", "Tin", "Tin 2", "Tin 3"]
    );
    assert!(
        nicks
            .iter()
            .all(|nick| net.row(ace, nick).ship.outline().len() == 4)
    );
}

#[test]
fn a_robot_that_gives_up_is_replaced_on_its_team_at_once() {
    let options = [
        ("teamPlay", "yes"),
        ("robotLeaveLife", "1"),
        ("robotsTalk", "yes"),
    ];
    let mut config = deadly_pit(&PIT.replacen('_', "1", 2).replace('_', "2"), &options);
    config.opponents = Some(Opponents::Exactly(3));
    let mut net = Net::new(config);
    let ace = net.join("Ace");
    let first = robot_nicks(&net, ace);
    for _ in 0..40 {
        assert_eq!(line_up(&net, ace), "P1 R1 R2 R2");
        net.run(1.0 / 14.0);
    }
    assert!(
        robot_nicks(&net, ace)
            .iter()
            .all(|nick| !first.contains(nick))
    );
    assert!(net.has_heard(ace, " has had enough.") && !net.has_heard(ace, "left this world"));
    assert!(
        net.game(ace)
            .messages
            .iter()
            .any(|message| message.is_talk())
    );
}

#[test]
fn robots_stay_and_keep_quiet_unless_asked() {
    let options = [
        ("maxRobots", "2"),
        ("robotLeaveLife", "1"),
        ("robotsLeave", "no"),
    ];
    let mut net = Net::new(deadly_pit(PIT, &options));
    let ace = net.join("Ace");
    let first = robot_nicks(&net, ace);
    net.run(20.0);
    assert!(net.row(ace, &first[0]).standing.lives > 1);
    assert_eq!(robot_nicks(&net, ace), first);
    assert!(
        !net.game(ace)
            .messages
            .iter()
            .any(|message| message.is_talk())
    );
}

#[test]
fn a_robot_that_is_knocked_out_is_replaced_only_when_the_round_ends() {
    let shafts = format!(
        "x_x_x_x\n{}x x xxx\n{}xxx xxx\n{}xxxxxxx",
        "x x x x\n".repeat(3),
        "x x xxx\n".repeat(60),
        "xxx xxx\n".repeat(200)
    );
    for (opponents, stayers) in [(None, 1), (Some(Opponents::Exactly(2)), 2)] {
        let mut replaced = 0;
        for seed in 0..6 {
            let mut config = deadly_pit(
                &shafts,
                &[
                    ("limitedLives", "yes"),
                    ("maxRobots", "2"),
                    ("gravity", "-1"),
                ],
            );
            (config.opponents, config.seed) = (opponents, seed);
            let mut net = Net::new(config);
            let ace = net.join("Ace");
            let first = robot_nicks(&net, ace);
            net.run(2.0);
            let out = first
                .iter()
                .filter(|nick| net.row(ace, nick).standing.status == Status::Dead)
                .count();
            net.run_until_heard(ace, "won the round", 20);
            net.run(0.3);
            let stayed = robot_nicks(&net, ace)
                .iter()
                .filter(|nick| first.contains(nick))
                .count();
            if out == 1 && !net.has_heard(ace, "The robots have won") {
                assert_eq!(stayed, stayers, "{opponents:?} {seed}");
                replaced += 1;
            }
            assert_eq!(line_up(&net, ace), "P R R");
        }
        assert!(replaced > 0, "no robot had the shallow shaft");
    }
}

#[test]
fn a_robot_declares_war_on_a_killer_and_then_refuses_an_alliance() {
    let shaft = "xxx\nx_x\nx x\nx_x\nxxx";
    let options = [
        ("maxRobots", "1"),
        ("robotsLeave", "no"),
        ("robotsTalk", "yes"),
        ("shotKillScoreMult", "10"),
    ];
    let harmless = [
        ("allowShields", "no"),
        ("playerStartsShielded", "no"),
        ("initialRearshots", "1"),
        ("roundDelay", "2"),
    ];
    let wars = (0..12).filter(|&seed| {
        let mut config = named(
            config(
                &format!("{shaft}\nx_x\nxxx"),
                &[&options[..], &harmless].concat(),
            ),
            "name: Tin",
        );
        config.seed = seed;
        let mut net = Net::new(config);
        let ace = net.join("Ace");
        net.run_until_heard(ace, "Go!", 3);
        net.hold(ace, &[Key::FireShot]);
        net.run(0.7);
        net.hold(ace, &[]);
        if !net.has_heard(ace, "Tin was killed by a shot from Ace.")
            || net.row(ace, "Ace").standing.lives > 0
        {
            return false;
        }
        assert!(net.has_heard(ace, "Tin declares war on Ace.") && net.has_heard(ace, " [Tin]"));
        let bob = net.join("Bob");
        assert!(net.has_heard(bob, "Tin declares war on Ace."));
        assert!(net.ask(ace, "/ally invite Tin").contains("Tin has refused"));
        true
    });
    assert!(wars.count() > 0, "the robot was never shot");
}

#[test]
fn a_robot_allies_with_one_person_and_leaves_further_choices_to_them() {
    let mut net = Net::new(named(
        config(
            "xxxxxxx\nx_x_x_x\nxxxxxxx",
            &[("maxRobots", "1"), ("initialFuel", "0")],
        ),
        "name: Tin",
    ));
    let [ace, bob] = ["Ace", "Bob"].map(|nick| net.join(nick));
    assert!(
        net.ask(ace, "/ally invite Tin")
            .contains("Ace and Tin are now together")
    );
    assert!(net.row(ace, "Tin").standing.allied);
    assert!(net.ask(bob, "/ally invite Tin").contains("Tin has refused"));
}

#[test]
fn an_ecm_sends_a_robot_after_the_locked_ship() {
    let options = [
        ("maxRobots", "1"),
        ("initialECMs", "1"),
        ("roundDelay", "2"),
    ];
    let mut net = Net::new(named(
        config("xxxxxxx\nx_x_x_x\nxxxxxxx", &options),
        "name: Tin",
    ));
    let [ace, bob] = ["Ace", "Bob"].map(|nick| net.join(nick));
    let bobs_id = net.game(bob).me;
    for _ in 0..3 {
        if net
            .game(ace)
            .view
            .hud
            .lock
            .is_none_or(|lock| lock.pilot != bobs_id)
        {
            net.tap(ace, Key::LockNext);
        }
    }
    net.run_until_heard(ace, "Go!", 3);
    net.tap(ace, Key::Ecm);
    assert!(
        net.has_heard(bob, "Ace has programmed Tin to seek Bob."),
        "{:?}",
        net.messages(bob)
    );
}

/// The kills and the deaths of a stand-in for a newcomer, in ten minutes against three robots on
/// the default map. It is a robot of skill 1 that only steers and shoots, and lets go of the keys for
/// one second in every three.
fn newcomers_results(skill: &str) -> (usize, usize) {
    let mut layers = Layers::stock();
    layers.set("robotSkill", skill).unwrap();
    let text = include_str!("../../../../assets/maps/citadel.xp");
    let loaded = map::load(&Source::new("citadel.xp", text), &layers);
    let map = Arc::new(loaded.map.unwrap());
    let chart = Chart::new(Arc::clone(&map), &loaded.rules);
    let mut config = Config::new(map, loaded.rules, loaded.host, 1);
    config.opponents = Some(Opponents::Exactly(3));
    let mut net = Net::new(config);
    let client = net.join("Newcomer");
    let mut character = Character::default();
    character.skill = 1;
    let mut robot = Robot::new(net.game(client).me, None, character, 1);
    for control in Control::ALL {
        net.clients[client].tune(HandlingSet::Active, control, robot.handling().get(control));
    }
    let (mut heard, mut kills) = (0, 0);
    for tick in 0..14 * 600 {
        let game = net.game(client);
        let Input { keys, pointer } = robot.fly(&chart, &game.view);
        // The shield that a ship appears with comes down only after its key has been pressed.
        let is_shielded =
            (game.view.ships.iter()).any(|it| it.pilot == game.me && it.devices.shield);
        let is_known = |key: &Key| match key {
            Key::Shield => is_shielded,
            _ => matches!(key, Key::Thrust | Key::FireShot),
        };
        let keys = keys.iter().filter(is_known).collect::<Keys>();
        let input = (tick % 42 < 28).then_some(Input { keys, pointer });
        net.clients[client].input(input.unwrap_or_default());
        net.run(1.0 / 14.0);
        let news = game.new_messages(&mut heard).iter();
        kills += news
            .filter(|it| {
                it.text.contains("a shot from Newcomer") && !it.text.starts_with("Newcomer")
            })
            .count();
    }
    (kills, net.row(client, "Newcomer").standing.lives as usize)
}

#[test]
fn a_newcomer_wins_some_fights_against_robots_that_adjust() {
    let (kills, deaths) = newcomers_results("0");
    println!("against robots that adjust: {kills} kills, {deaths} deaths");
    assert!(kills >= 8 && 3 * kills > deaths);
    let (kills, deaths) = newcomers_results("4");
    println!("against a skill that stays 4: {kills} kills, {deaths} deaths");
    assert!(3 * kills < deaths);
}
