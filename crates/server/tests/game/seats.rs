//! Teams, and robots coming and going.

use xpilot_client::{Disconnect, Login};
use xpilot_formats::map::Team;
use xpilot_pilot::Status;
use xpilot_server::Opponents;

use crate::link::{Net, room};

const TEAMS: (&str, &str) = ("teamPlay", "yes");

pub(crate) fn join_team(net: &mut Net, nick: &str, team: u8) -> usize {
    let mut login = Login::new(nick);
    login.team = Team::new(team);
    net.join_as(login)
}

/// `P` for each person and `R` for each robot, with their teams, sorted.
pub(crate) fn line_up(net: &Net, client: usize) -> String {
    let game = net.game(client);
    let entries = game.players.iter().map(|player| {
        let kind = if player.standing.status == Status::Robot {
            'R'
        } else {
            'P'
        };
        format!(
            "{kind}{}",
            player.team.map(|team| team.to_string()).unwrap_or_default()
        )
    });
    let mut entries: Vec<_> = entries.collect();
    entries.sort();
    entries.join(" ")
}

#[test]
fn robots_follow_the_count_rule() {
    for (min, max, expected) in [
        ("-1", "3", "P P R R R"),
        ("0", "3", "P P R"),
        ("2", "3", "P P R R"),
        ("-1", "-1", "P P R R R R"),
    ] {
        let mut net = Net::new(room(
            "_  _  _  _  _  _",
            &[("minRobots", min), ("maxRobots", max)],
        ));
        let [ace, _] = ["Ace", "Bob"].map(|nick| net.join(nick));
        assert_eq!(line_up(&net, ace), expected, "{min} to {max}");
    }
}

#[test]
fn a_robot_gives_way_to_a_person_and_comes_back() {
    let mut net = Net::new(room("_        _", &[("maxRobots", "9")]));
    let ace = net.join("Ace");
    assert_eq!(line_up(&net, ace), "P R");
    let bob = net.join("Bob");
    assert_eq!(line_up(&net, ace), "P P");
    let bobs_id = net.game(bob).me;
    net.clients[bob].close(Disconnect::Left);
    net.run(1.0);
    assert_eq!(line_up(&net, ace), "P R");
    assert!(net.game(ace).player(bobs_id).is_none(), "an id rests");
}

#[test]
fn a_robot_gives_up_its_name() {
    let mut net = Net::new(room("_   _   _", &[("maxRobots", "1")]));
    let ace = net.join("Ace");
    let name = net.game(ace).players[1].nick.clone();
    let namesake = net.join(&name);
    assert_eq!(line_up(&net, namesake), "P P R");
    assert_eq!(
        net.game(ace)
            .players
            .iter()
            .filter(|player| player.nick == name)
            .count(),
        1
    );
}

#[test]
fn newcomers_start_a_rival_team_and_then_even_the_sides() {
    let mut net = Net::new(room("1 1 1 2 2 2 3 3", &[TEAMS]));
    let [ace, ..] = ["A", "B", "C", "D"].map(|nick| net.join(nick));
    assert_eq!(line_up(&net, ace), "P1 P1 P2 P2");
    let game = net.game(ace);
    assert_eq!(game.view.ships.iter().filter(|ship| ship.friend).count(), 1);
    assert_eq!(
        game.team_scores,
        [1, 2].map(|team| (Team::new(team).unwrap(), 0.0))
    );
}

#[test]
fn a_team_that_cannot_be_had_is_replaced_with_a_word() {
    let mut net = Net::new(room("0 0 0 1   2", &[TEAMS, ("maxRobots", "2")]));
    let (ace, bob) = (join_team(&mut net, "Ace", 2), join_team(&mut net, "Bob", 0));
    assert_eq!(line_up(&net, ace), "P1 P2 R0 R0");
    assert!(net.has_heard(bob, "Team 0 has no base for you, so you are on team 1."));
    let late = net.join("Cat");
    assert_eq!(
        net.clients[late].queue_place(),
        Some(1),
        "the free base is the robots'"
    );
}

#[test]
fn a_robot_leaves_the_team_that_a_person_asks_for() {
    let mut net = Net::new(room(
        "1   2   3",
        &[TEAMS, ("maxRobots", "2"), ("restrictRobots", "no")],
    ));
    let ace = join_team(&mut net, "Ace", 1);
    assert_eq!(line_up(&net, ace), "P1 R2 R3");
}

#[test]
fn people_get_in_where_every_base_is_the_robots() {
    let mut net = Net::new(room("0   0", &[TEAMS, ("maxRobots", "2")]));
    let ace = net.join("Ace");
    assert_eq!(line_up(&net, ace), "P0 R0");
}

#[test]
fn a_solo_game_has_opponents_on_every_map() {
    let (suggested, exactly) = (Opponents::AsTheMapSuggests, Opponents::Exactly);
    for (bases, options, opponents, expected) in [
        ("_ _ _ _ _ _ _", &[][..], suggested, "P R R R"),
        (
            "_ _ _ _ _ _ _",
            &[("maxRobots", "5")],
            suggested,
            "P R R R R R",
        ),
        ("_ _ _", &[], suggested, "P R R"),
        ("_", &[], suggested, "P R"),
        ("_", &[], exactly(4), "P R R R R"),
        ("_ _", &[("maxRobots", "5")], exactly(0), "P"),
        ("1 1 1 2 2 2", &[TEAMS], suggested, "P1 R1 R2 R2"),
        ("1 1 1 1 1 2", &[TEAMS], exactly(4), "P1 R1 R2 R2 R2"),
        ("3 3", &[TEAMS], suggested, "P3 R3"),
    ] {
        let mut config = room(bases, options);
        config.opponents = Some(opponents);
        let mut net = Net::new(config);
        let ace = net.join("Ace");
        assert_eq!(line_up(&net, ace), expected, "{bases}, {opponents:?}");
    }
}

#[test]
fn a_solo_pilot_may_take_the_robots_team_and_is_then_opposed() {
    let mut config = room("0 0 0 4 4", &[TEAMS]);
    config.opponents = Some(Opponents::Exactly(1));
    let mut net = Net::new(config);
    let ace = join_team(&mut net, "Ace", 0);
    assert_eq!(line_up(&net, ace), "P0 R4");
}

#[test]
fn a_solo_robot_attacks_even_from_the_pilots_own_team() {
    let mut config = room("   3           3", &[TEAMS, ("allowShields", "no")]);
    config.opponents = Some(Opponents::Exactly(1));
    let mut net = Net::new(config);
    let ace = net.join("Ace");
    net.run(60.0);
    assert!(
        net.has_heard(ace, "Ace was killed by a shot from"),
        "{:?}",
        net.messages(ace)
    );
}

#[test]
fn the_game_waits_for_people_unless_idle_run_is_on() {
    for (idle_run, ran) in [("no", false), ("yes", true)] {
        let mut net = Net::new(room("_   _", &[("maxRobots", "1"), ("idleRun", idle_run)]));
        net.run(10.0);
        let ace = net.join("Ace");
        assert_eq!(net.game(ace).view.tick > 140, ran);
    }
}

#[test]
fn without_team_assign_a_pilot_must_name_a_team_that_has_room() {
    let mut net = Net::new(room("1   2", &[TEAMS, ("teamAssign", "no")]));
    let (unsure, ace, bob) = (
        net.join("Unsure"),
        join_team(&mut net, "Ace", 2),
        join_team(&mut net, "Bob", 2),
    );
    assert!(net.farewell(unsure).to_string().contains("must choose one"));
    assert!(net.farewell(bob).to_string().contains("team 2 has no base"));
    assert_eq!(line_up(&net, ace), "P2");
}

#[test]
fn without_no_quit_it_waits_five_minutes_for_a_first_pilot() {
    let mut net = Net::new(room("_", &[("noQuit", "no")]));
    net.run(299.0);
    assert!(net.server.poll_timeout().is_some());
    net.run(2.0);
    assert!(net.server.poll_timeout().is_none());
}
