//! Changing the map, by command and by rotation.

use std::sync::Arc;

use xpilot_client::{Login, State};
use xpilot_formats::Map;
use xpilot_formats::options::Rules;
use xpilot_server::{Config, Library};
use xpilot_wire::contact::Answer;
use xpilot_wire::{Dialect, Downlink, Version};

use crate::link::{Link, Net, room};
use crate::login::{BAD_LINK, enter, prove};
use crate::operators::{is_operator, ruled};
use crate::seats::line_up;

#[derive(Debug)]
pub(crate) struct Rooms;

impl Library for Rooms {
    fn names(&self) -> Vec<String> {
        ["duel", "teams", "cell"].map(str::to_owned).into()
    }

    fn load(&self, name: &str) -> Result<(Arc<Map>, Rules), String> {
        let (bases, option) = match name {
            "duel" => ("_    _    _", ("maxRobots", "1")),
            "teams" => ("3     4", ("teamPlay", "yes")),
            "cell" => ("_", ("FPS", "20")),
            _ => return Err(format!("No {name} here.")),
        };
        let common = [
            ("mapName", name),
            ("gameDuration", "0.5"),
            ("teamAssign", "no"),
        ];
        let config = room(bases, &[&common[..], &[option]].concat());
        Ok((config.map, config.rules))
    }
}

pub(crate) fn with_rooms(mut config: Config) -> Config {
    config.library = Some(Arc::new(Rooms));
    config
}

pub(crate) fn run_until_on(net: &mut Net, map: &str, clients: &[usize]) {
    for _ in 0..600 {
        let is_there = |&client: &usize| matches!(net.clients[client].state(), State::Playing(game) if game.map.name() == map);
        if clients.iter().all(is_there) {
            return;
        }
        net.run(0.1);
    }
    panic!("not on {map}: {:?}", net.clients[clients[0]].state());
}

#[test]
fn our_clients_follow_over_a_bad_link_and_an_operator_stays_one() {
    let options = [("maxRobots", "1"), ("noQuit", "no")];
    let (mut net, ace) = ruled(with_rooms(room("_  _  _", &options)));
    let bob = net.join("Bob");
    net.ask(ace, "/lock 1");
    for (map, ships) in [("teams", "P3 P4"), ("duel", "P P R"), ("teams", "P3 P4")] {
        net.link = BAD_LINK;
        net.clients[ace].talk(&format!("/map {map}"));
        run_until_on(&mut net, map, &[ace, bob]);
        net.link = Link::default();
        net.run(3.0);
        assert_eq!(line_up(&net, bob), ships);
        assert!(is_operator(&mut net, ace) && !is_operator(&mut net, bob));
    }
}

#[test]
fn the_news_is_repeated_to_a_client_that_missed_it() {
    let (mut net, ace) = ruled(with_rooms(room("_", &[])));
    net.runs_map_jobs = false;
    net.ask(ace, "/map cell");
    assert!(net.ask(ace, "/map duel").contains("still busy"));
    (net.link.loss, net.runs_map_jobs) = (100, true);
    net.run(3.0);
    net.link.loss = 0;
    run_until_on(&mut net, "cell", &[ace]);
    assert_eq!(net.game(ace).fps, 20);
}

#[test]
fn nobody_passes_for_an_operator_who_is_on_the_way_back() {
    let (mut net, ace) = ruled(with_rooms(room("_", &[])));
    net.runs_map_jobs = false;
    net.ask(ace, "/map duel");
    (net.link.loss, net.runs_map_jobs) = (100, true);
    net.run(20.0);
    net.link.loss = 0;
    let namesake = net.join_as(Login::new("Ace"));
    assert!(!is_operator(&mut net, namesake));
}

#[test]
fn an_original_client_is_told_why_it_must_join_again() {
    let (mut net, ace) = ruled(with_rooms(room("_  _", &[])));
    prove(&mut net, "Ghost");
    net.ask(ace, "/lock 1");
    net.clients[ace].talk("/map duel");
    net.run(2.0);
    let dialect = Dialect::new(Version::OLDEST, None);
    assert_eq!(
        Downlink::read(net.strays.last().unwrap(), dialect, None).unwrap(),
        Downlink::Quit("the map has changed to duel; please join again".into())
    );
    assert!(matches!(enter(&mut net, "Ghost"), Answer::Admitted { .. }));
}

#[test]
fn those_who_do_not_fit_on_the_new_map_wait_in_the_queue() {
    let (mut net, ace) = ruled(with_rooms(room("_  _", &[])));
    let bob = net.join("Bob");
    net.clients[ace].talk("/map cell");
    net.run(2.0);
    assert_eq!(net.clients[bob].queue_place(), Some(1));
}

#[test]
fn the_maps_are_listed_and_a_wrong_name_changes_nothing() {
    let (mut net, ace) = ruled(with_rooms(room("_", &[])));
    assert!(net.ask(ace, "/map").starts_with("Maps: duel, teams, cell."));
    assert!(net.ask(ace, "/map moon").starts_with("No moon here."));
    assert_eq!(net.game(ace).map.name(), "Øya 星");
}

#[test]
fn the_rotation_moves_on_after_each_game_and_past_a_broken_map() {
    let mut config = with_rooms(room("_", &[("gameDuration", "0.5")]));
    config.rotation = ["cell", "moon", "teams"].map(str::to_owned).into();
    let mut net = Net::new(config);
    let ace = net.join("Ace");
    net.run_until_heard(ace, "The next map, cell, starts in 15 seconds.", 31);
    run_until_on(&mut net, "cell", &[ace]);
    net.run_until_heard(ace, "Total reset", 50);
    run_until_on(&mut net, "teams", &[ace]);
    run_until_on(&mut net, "cell", &[ace]);
}
