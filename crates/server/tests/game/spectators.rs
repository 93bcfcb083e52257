//! Watching without playing.

use std::sync::Arc;

use xpilot_client::{Disconnect, Follow, Login, Prospect, Watching};
use xpilot_formats::map::Team;
use xpilot_formats::options::Rules;
use xpilot_formats::{Map, Ship};
use xpilot_pilot::{Key, PilotId, Status};
use xpilot_server::{Config, Library};

use crate::link::{Net, config, room};
use crate::login::BAD_LINK;
use crate::operators::{owner, ruled};
use crate::returning::{keyed, own_row};
use crate::seats::join_team;

pub(crate) const VIEWING: (&str, &str) = ("allowViewing", "yes");

pub(crate) fn spectator() -> Login {
    let mut login = Login::new("");
    login.watches = true;
    login
}

fn watching(net: &Net, client: usize) -> Watching {
    net.game(client).watching.clone().unwrap()
}

fn followed(net: &Net, client: usize) -> String {
    let game = net.game(client);
    assert_eq!(
        watching(net, client).followed.unwrap_or(PilotId::NOBODY),
        game.me
    );
    game.player(game.me)
        .map_or(String::new(), |it| it.nick.clone())
}

fn follow(net: &mut Net, client: usize, whom: Follow) -> String {
    net.clients[client].follow(whom);
    net.run(1.5);
    followed(net, client)
}

fn refusal(net: &Net, client: usize) -> String {
    match net.farewell(client) {
        Disconnect::Refused(why) | Disconnect::Ended(why) => why,
        other => panic!("{other}"),
    }
}

#[test]
fn a_full_game_is_watched_and_nobody_is_displaced_or_told() {
    let mut net = Net::new(room("_     _", &[VIEWING]));
    let (ace, bob) = (net.join("Ace"), net.join("Bob"));
    net.tap(bob, Key::Pause);
    let heard = net.messages(ace);
    let eyes = [net.join_as(spectator()), net.join_as(spectator())];
    net.hold(eyes[0], &[Key::Thrust]);
    net.run(40.0);
    for eye in eyes {
        let (game, flown) = (net.game(eye), net.game(ace));
        assert_eq!(
            (followed(&net, eye).as_str(), game.players.len()),
            ("Ace", 2)
        );
        assert_eq!(
            (game.view.centre, game.view.hud.fuel),
            (flown.view.centre, flown.view.hud.fuel)
        );
        assert!(game.view.hud.flying && game.view.tick.abs_diff(flown.view.tick) <= 1);
        assert_eq!(net.row(eye, "Bob").standing, own_row(&net, bob).standing);
    }
    assert_eq!(net.messages(ace), heard);
    let summary = net.server.summary();
    assert_eq!(
        (summary.spectators, summary.people, summary.waiting),
        (2, 2, 0)
    );
    net.clients[eyes[0]].close(Disconnect::Left);
    net.killed.push(eyes[1]);
    for (seconds, left) in [(0.1, 1), (31.0, 0)] {
        net.run(seconds);
        assert_eq!(net.server.summary().spectators, left);
    }
}

#[test]
fn robots_fly_for_a_spectator_and_an_empty_game_shows_its_first_base() {
    let mut net = Net::new(room("_     _", &[VIEWING, ("maxRobots", "2")]));
    let eye = net.join_as(spectator());
    let tick = net.game(eye).view.tick;
    net.run(5.0);
    assert_eq!(net.game(eye).view.tick, tick + 70);
    assert_eq!(net.game(eye).players.len(), 2);
    assert_ne!(followed(&net, eye), "");

    let mut net = Net::new(room("  _", &[VIEWING]));
    let eye = net.join_as(spectator());
    assert_eq!(followed(&net, eye), "");
    let centre = net.game(eye).view.centre;
    let ace = net.join("Ace");
    assert_eq!(followed(&net, eye), "Ace");
    assert!(centre.distance(net.game(ace).view.centre) < 1.0);
}

#[test]
fn a_spectator_chooses_whom_to_follow_here_and_on_a_server_without_spectators() {
    for is_original in [false, true] {
        let mut net = Net::new(room("_    _    _    _", &[VIEWING]));
        let pilots = ["Ace", "Bob", "Cat"].map(|nick| net.join(nick));
        net.hides_extensions = is_original;
        let eye = net.join_as(spectator());
        net.run(3.0);
        assert_eq!(net.server.summary().people, 3 + usize::from(is_original));
        let bob = Follow::Pilot(net.game(pilots[1]).me);
        follow(&mut net, eye, bob);
        net.run(3.0);
        assert_eq!(followed(&net, eye), "Bob");
        assert!(!net.game(eye).view.hud.paused && !watching(&net, eye).follows_action);
        for (whom, nick) in [
            (Follow::Next, "Cat"),
            (Follow::Next, "Ace"),
            (Follow::Previous, "Cat"),
        ] {
            assert_eq!(follow(&mut net, eye, whom), nick, "{is_original}");
        }
        net.clients[pilots[2]].close(Disconnect::Left);
        net.run(3.0);
        assert!(watching(&net, eye).follows_action && !followed(&net, eye).is_empty());

        net.clients[eye].play(&Login::new("Dan"));
        net.run(3.0);
        assert!(net.game(eye).watching.is_none() && net.game(eye).view.hud.flying);
        assert!(!net.clients[eye].login().watches);
    }
}

#[test]
fn the_action_is_where_the_fight_is_and_the_camera_does_not_flit() {
    let (wall, air) = ("x".repeat(62), format!("x{:60}x\n", ""));
    let grid = format!("{wall}\n{}x 1{:50}2  3    x\n{wall}", air.repeat(8), "");
    let options = [VIEWING, ("teamPlay", "yes"), ("reserveRobotTeam", "no")];
    let mut net = Net::new(config(&grid, &options));
    join_team(&mut net, "Far", 1);
    let eye = net.join_as(spectator());
    let rivals = [join_team(&mut net, "Ace", 2), join_team(&mut net, "Bob", 3)];
    net.run(3.0);
    assert_eq!(followed(&net, eye), "Far");
    net.run(6.0);
    let chosen = followed(&net, eye);
    assert_ne!(chosen, "Far");
    // Each fires in turn, which makes the one a little more interesting than the other.
    for turn in 0..8 {
        net.tap(rivals[turn % 2], Key::Shield);
        net.tap(rivals[turn % 2], Key::FireShot);
        net.run(3.0);
        assert_eq!(followed(&net, eye), chosen);
    }
}

#[test]
fn a_spectator_waits_in_the_one_queue_and_joins_as_asked() {
    let mut net = Net::over(BAD_LINK, 3, room("_", &[VIEWING]));
    let (ace, eye) = (net.join("Ace"), net.join_as(spectator()));
    net.link = Default::default();
    let first = net.join("First");
    net.clients[eye].play(&Login::new("Ace"));
    net.run(2.0);
    let told = watching(&net, eye);
    assert_eq!(
        (told.refusal.as_deref(), told.wants_to_play),
        (Some("the name Ace is in use"), false)
    );

    let mut wanted = Login::new("Eve");
    wanted.ship = Ship::parse("(shape: 15,0 -9,10 -5,0 -9,-10)").unwrap().0;
    net.clients[eye].play(&wanted);
    net.run(1.0);
    let mut late = Login::new("Late");
    late.watches_in_queue = true;
    let late = net.join_as(late);
    net.run(1.0);
    let places = |net: &Net| [eye, late].map(|it| watching(net, it).queue_place);
    assert_eq!(
        (places(&net), followed(&net, late).as_str()),
        ([Some(2), Some(3)], "Ace")
    );
    net.clients[first].close(Disconnect::Left);
    net.run(0.6);
    assert_eq!(places(&net), [Some(1), Some(2)]);
    net.clients[late].stop_waiting();
    net.run(0.6);
    assert_eq!(
        (places(&net), net.server.summary().waiting),
        ([Some(1), None], 1)
    );

    net.clients[ace].close(Disconnect::Left);
    net.run(1.5);
    let row = own_row(&net, eye);
    assert_eq!(
        (&*row.nick, row.ship.outline()),
        ("Eve", wanted.ship.outline())
    );
    assert!(net.game(eye).watching.is_none() && net.game(eye).view.hud.flying);
    assert_eq!(
        (
            followed(&net, late).as_str(),
            net.server.summary().spectators
        ),
        ("Eve", 1)
    );
}

#[test]
fn a_spectator_hears_only_what_everyone_does_and_says_nothing() {
    let options = [VIEWING, ("teamPlay", "yes")];
    let mut net = Net::new(room("1   1", &options));
    let (ace, _) = (join_team(&mut net, "Ace", 1), join_team(&mut net, "Bob", 1));
    let eye = net.join_as(spectator());
    for line in ["hello all", "1: secret plan", "Bob: secret word"] {
        net.ask(ace, line);
    }
    assert!(net.has_heard(eye, "hello all [Ace]") && !net.has_heard(eye, "secret"));
    assert_eq!(net.game(eye).preview("boo").verdict, Prospect::Refused);
    assert!(net.ask(eye, "boo").contains("must join to talk"));
    net.ask_as_original(eye, "boo");
    assert!(!net.has_heard(ace, "boo"));
}

#[test]
fn a_cloak_hides_a_ship_from_spectators_even_through_a_team_mate() {
    let options = [VIEWING, ("teamPlay", "yes"), ("initialCloaks", "1")];
    let mut net = Net::new(room("1   1", &options));
    let (ace, bob) = (join_team(&mut net, "Ace", 1), join_team(&mut net, "Bob", 1));
    let (eye, hidden) = (net.join_as(spectator()), net.game(bob).me);
    assert_eq!(follow(&mut net, eye, Follow::Pilot(hidden)), "Bob");
    net.tap(bob, Key::Cloak);
    assert_eq!(followed(&net, eye), "Ace");
    let seen = |client| {
        (
            net.game(client).view.ships.len(),
            net.game(client).view.radar.len(),
        )
    };
    assert_eq!((seen(ace), seen(eye)), ((2, 1), (1, 0)));
    net.tap(bob, Key::Cloak);
    assert_eq!(followed(&net, eye), "Bob");
}

#[test]
fn the_map_the_lock_and_the_limits_decide_who_may_watch() {
    let (mut net, ace) = ruled(room("_", &[("maxSpectators", "2")]));
    let refused = |net: &mut Net, last: u8, why: &str| {
        let eye = net.join_from([203, 0, 113, last], spectator());
        assert!(refusal(net, eye).contains(why), "{}", refusal(net, eye));
    };
    refused(&mut net, 1, "allowViewing");
    assert!(!net.server.summary().can_watch);
    let mut waiter = Login::new("Bob");
    waiter.watches_in_queue = true;
    let waiter = net.join_as(waiter);
    net.run(2.0);
    assert_eq!(net.clients[waiter].queue_place(), Some(1));

    net.ask(ace, "/set allowViewing yes");
    let eye = net.join_from([203, 0, 113, 1], spectator());
    assert!(net.server.summary().can_watch);
    refused(&mut net, 1, "from your address");
    net.ask(ace, "/lock 1");
    refused(&mut net, 2, "locked");
    net.ask(ace, "/lock 0");
    net.join_from([203, 0, 113, 2], spectator());
    refused(&mut net, 3, "maxSpectators");
    net.ask(ace, "/set allowViewing no");
    assert!(refusal(&net, eye).contains("allowViewing"));
}

#[derive(Debug)]
struct Rooms;

impl Library for Rooms {
    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    fn load(&self, name: &str) -> Result<(Arc<Map>, Rules), String> {
        let Config { map, rules, .. } = match name {
            "cave" => crate::polygons::field("<Base x='9000' y='9000'/>", &[VIEWING]),
            _ => room("_", &[VIEWING, ("mapName", name)]),
        };
        Ok((map, rules))
    }
}

#[test]
fn a_spectator_follows_a_change_of_map_and_keeps_a_place_behind_those_who_had_a_base() {
    let mut config = room("_", &[VIEWING]);
    config.library = Some(Arc::new(Rooms));
    let mut net = Net::new(config);
    let (ace, eye) = (owner(&mut net, "Ace"), net.join_as(spectator()));
    net.clients[eye].play(&keyed("Eve", "e"));
    net.run(1.0);
    net.ask(ace, "/lock 1");
    for (name, shown, misses_the_news) in [("cave", "Cave", false), ("cell", "cell", true)] {
        net.deaf.extend(misses_the_news.then_some(eye));
        net.clients[ace].talk(&format!("/map {name}"));
        net.run(1.0);
        net.deaf.clear();
        net.run(5.0);
        assert_eq!(
            (net.game(eye).map.name(), followed(&net, eye).as_str()),
            (shown, "Ace")
        );
        assert_eq!(watching(&net, eye).queue_place, Some(1));
    }
}

#[test]
fn a_spectator_sees_a_station_drained_and_full_again() {
    let mut net = Net::new(room("_#", &[VIEWING, ("initialFuel", "300")]));
    let (ace, eye) = (net.join("Ace"), net.join_as(spectator()));
    let fuel = |net: &Net| net.game(eye).view.stations[0].fuel;
    net.hold(ace, &[Key::Refuel]);
    net.run(1.0);
    net.hold(ace, &[]);
    assert!(fuel(&net) < 450);
    net.run(620.0);
    assert_eq!(fuel(&net), 500);
}

#[test]
fn the_summary_says_what_a_newcomer_would_meet() {
    let options = [
        ("teamPlay", "yes"),
        ("maxRobots", "2"),
        ("restrictRobots", "no"),
        ("reserveRobotTeam", "no"),
        ("allowShipShapes", "no"),
    ];
    let mut net = Net::new(room("1      2", &options));
    let state = |net: &Net| {
        let summary = net.server.summary();
        (
            summary.is_full,
            Vec::from_iter(summary.open_teams.into_iter().map(Team::number)),
        )
    };
    assert_eq!(state(&net), (false, vec![1, 2]));
    let ace = join_team(&mut net, "Ace", 1);
    assert_eq!(state(&net), (false, vec![2]));
    join_team(&mut net, "Bob", 2);
    assert_eq!(state(&net), (true, vec![]));
    net.tap(ace, Key::Pause);
    assert_eq!(own_row(&net, ace).standing.status, Status::Paused);
    assert_eq!(state(&net), (false, vec![1]));

    let dart = Ship::parse("(shape: 15,0 -9,10 -5,0 -9,-10)").unwrap().0;
    assert!(
        net.server
            .summary()
            .objection_to(&dart)
            .unwrap()
            .contains("turned off")
    );
    assert_eq!(net.server.summary().objection_to(&Ship::default()), None);
    assert_eq!(
        Net::new(room("_", &[]))
            .server
            .summary()
            .objection_to(&dart),
        None
    );
}

#[test]
fn a_solo_game_does_not_stand_still_while_it_is_watched() {
    let mut config = room("_  _", &[VIEWING]);
    config.opponents = Some(xpilot_server::Opponents::Exactly(0));
    let mut net = Net::new(config);
    net.join("Ace");
    net.server.set_paused(true);
    assert!(net.server.summary().is_paused);
    net.join_as(spectator());
    assert!(!net.server.summary().is_paused);
}

#[test]
fn a_spectator_is_blinded_with_the_pilot_and_shown_no_secret_ally() {
    let options = [VIEWING, ("playersOnRadar", "no"), ("initialECMs", "1")];
    let mut net = Net::new(room("_  _  _", &options));
    let [ace, bob, cat] = ["Ace", "Bob", "Cat"].map(|nick| net.join(nick));
    let (eye, id) = (net.join_as(spectator()), net.game(ace).me);
    follow(&mut net, eye, Follow::Pilot(id));
    net.ask(ace, "/ally invite Bob");
    net.ask(bob, "/ally accept");
    let seen = |client| {
        let view = &net.game(client).view;
        let friends = view.ships.iter().filter(|it| it.friend);
        (friends.count(), view.radar.len())
    };
    assert_eq!((seen(ace), seen(eye)), ((1, 1), (0, 0)));
    net.tap(cat, Key::Ecm);
    let view = &net.game(eye).view;
    assert!(view.blinded > 0 && view.ships.is_empty());
}

#[test]
fn a_spectator_s_new_name_is_the_one_that_they_later_play_under() {
    let mut net = Net::new(room("_", &[VIEWING]));
    let eye = net.join_as(spectator());
    net.clients[eye].change(&Login::new("Cat"));
    net.run(1.0);
    assert!(!watching(&net, eye).wants_to_play);
    let login = net.clients[eye].login().clone();
    net.clients[eye].play(&login);
    net.run(2.0);
    assert_eq!(own_row(&net, eye).nick, "Cat");
}
