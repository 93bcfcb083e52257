//! A link that fails, and a server that stops.

use xpilot_client::{Disconnect, Login, State};
use xpilot_formats::map::Team;
use xpilot_pilot::{Key, Status};
use xpilot_server::Core;

use crate::link::{Net, SERVER, config, room};
use crate::maps::with_rooms;
use crate::operators::owner;
use crate::recording;
use crate::returning::{keyed, own_row, wreck};
use crate::seats::join_team;

fn persistent(nick: &str) -> Login {
    let mut login = keyed(nick, nick);
    login.comes_back = true;
    login
}

fn cut(net: &mut Net, client: usize) {
    net.killed.push(client);
    net.deaf.push(client);
}

fn mend(net: &mut Net) {
    net.killed.clear();
    net.deaf.clear();
}

fn standing(net: &Net, nick: &str) -> xpilot_pilot::Standing {
    let players = net.server.summary().players;
    players.iter().find(|it| it.nick == nick).unwrap().standing
}

#[test]
fn a_cut_of_any_length_among_robots_costs_nothing_and_ends_by_itself() {
    for (seconds, by_gateway) in [(10.0, false), (18.5, false), (100.0, false), (60.0, true)] {
        let mut net = recording::recorded(room("_     _     _", &[]));
        let ace = net.join_as(persistent("Ace"));
        wreck(&mut net, ace);
        net.tap(ace, Key::Shield);
        let boss = owner(&mut net, "Boss");
        let before = own_row(&net, ace).standing;
        assert!(before.score < 0.0);
        net.clients[boss].talk("/set maxRobots 3");
        match by_gateway {
            true => net.clients[ace].set_away(true),
            false => cut(&mut net, ace),
        }
        net.run(7.0);
        assert_eq!(standing(&net, "Ace").status, Status::Paused);
        assert_eq!(net.server.summary().players.len(), 3);
        assert_eq!(net.clients[ace].is_coming_back(), !by_gateway);
        net.run(seconds - 7.0);
        mend(&mut net);
        net.clients[ace].set_away(false);
        net.run(1.5);
        let after = own_row(&net, ace).standing;
        assert_eq!(
            (after.score, after.lives, after.status),
            (before.score, before.lives, Status::Playing),
            "{seconds}"
        );
        assert!(net.game(ace).view.hud.flying && !net.clients[ace].is_coming_back());
        net.server.stop();
        let mut playback = recording::open(recording::file(&mut net));
        while playback.step().unwrap() {}
    }
}

/// Bob's base is straight above Ace's, and faces the same way. A shot takes four seconds to get there.
pub(crate) fn in_the_line_of_fire(more: &[(&str, &str)]) -> (Net, usize, usize) {
    let (wall, air) = ("xxxxx", "x   x\n");
    let grid = format!("{wall}\n{air}x 2 x\n{}x 1 x\n{wall}", air.repeat(10));
    let options = [
        ("teamPlay", "yes"),
        ("reserveRobotTeam", "no"),
        ("allowShields", "no"),
        ("playerStartsShielded", "no"),
        ("shotSpeed", "6.5"),
        ("shotLife", "200"),
    ];
    let mut net = Net::new(config(&grid, &[&options, more].concat()));
    let ace = join_team(&mut net, "Ace", 1);
    let bob = net.join_as(persistent("Bob"));
    (net, ace, bob)
}

#[test]
fn a_cut_dodges_no_shot_that_was_on_its_way_but_later_ones_hit_nothing() {
    for (is_fired_first, deaths) in [(true, 1), (false, 0)] {
        let (mut net, ace, bob) = in_the_line_of_fire(&[]);
        if is_fired_first {
            net.tap(ace, Key::FireShot);
        }
        cut(&mut net, bob);
        net.run(1.5);
        net.tap(ace, Key::FireShot);
        net.run(10.0);
        let bob = standing(&net, "Bob");
        assert_eq!((bob.lives, bob.status), (deaths, Status::Paused));
    }
}

#[test]
fn a_short_silence_lets_go_of_the_keys_and_raises_the_shield_until_it_ends() {
    let mut net = Net::new(room("_", &[]));
    let ace = net.join_as(persistent("Ace"));
    net.tap(ace, Key::Shield);
    net.hold(ace, &[Key::TurnLeft]);
    net.run(0.5);
    let shield = |net: &Net| net.game(ace).view.ships[0].devices.shield;
    net.clients[ace].set_away(true);
    net.run(0.7);
    let heading = net.game(ace).view.hud.heading;
    net.run(0.7);
    assert!(shield(&net) && net.game(ace).view.hud.heading == heading);
    net.clients[ace].set_away(false);
    net.run(0.4);
    assert!(!shield(&net) && net.game(ace).view.hud.heading != heading);
}

#[test]
fn a_cut_costs_the_life_that_leaving_would_and_nobody_takes_the_base() {
    let mut net = Net::new(room(
        "   _   _",
        &[
            ("limitedLives", "yes"),
            ("worldLives", "2"),
            ("resetOnHuman", "2"),
        ],
    ));
    let (ace, bob) = (net.join_as(persistent("Ace")), net.join("Bob"));
    net.run(4.0);
    wreck(&mut net, bob);
    cut(&mut net, ace);
    net.run(4.0);
    let late = net.join("Late");
    net.run(4.0);
    mend(&mut net);
    net.run(1.5);
    assert_eq!(net.clients[late].queue_place(), Some(1));
    let standing = own_row(&net, ace).standing;
    assert_eq!((standing.status, standing.lives), (Status::Playing, 1));
}

#[test]
fn a_stalled_login_in_the_queue_gives_its_owner_its_place() {
    let mut net = Net::new(room("_", &[]));
    let ace = net.join("Ace");
    let (stalled, _) = (net.join_as(keyed("Bob", "b")), net.join("Cat"));
    cut(&mut net, stalled);
    let again = net.join_from([203, 0, 113, 5], keyed("Bob", "b"));
    assert_eq!(
        (
            net.clients[again].queue_place(),
            net.server.summary().waiting
        ),
        (Some(1), 2)
    );
    net.clients[ace].close(Disconnect::Left);
    net.run(1.5);
    assert_eq!(own_row(&net, again).nick, "Bob");
}

#[test]
fn a_pilot_returns_as_they_last_were_after_a_new_map_and_after_a_restart() {
    let teams = || with_rooms(room("3      4   4", &[("teamPlay", "yes")]));
    let mut net = Net::new(teams());
    let mut login = persistent("Ace");
    (login.team, login.owner_key) = (Team::new(3), Some(net.server.owner_key().clone()));
    let ace = net.join_as(login);
    net.ask(ace, "/team 4");
    net.ask(ace, "/name Cat");
    net.clients[ace].talk("/map teams");
    net.run(3.0);
    let is_as_it_was = |net: &Net| {
        let row = own_row(net, ace);
        assert_eq!((&*row.nick, row.team), ("Cat", Team::new(4)));
    };
    assert_eq!(net.game(ace).map.name(), "teams");
    is_as_it_was(&net);

    let plain = net.join_as({
        let mut login = Login::new("Bob");
        login.team = Team::new(3);
        login
    });
    net.server.stop();
    net.run(40.0);
    assert!(net.farewell(plain).is_stopping() && net.clients[ace].is_coming_back());
    net.server = Core::new(net.now, SERVER.port(), teams()).unwrap();
    net.run(1.5);
    is_as_it_was(&net);

    net.server.stop();
    net.run(290.0);
    assert!(matches!(net.clients[ace].state(), State::Connecting));
    net.run(30.0);
    assert_eq!(net.farewell(ace), Disconnect::Silent);
}

#[test]
fn a_team_that_was_still_to_come_outlasts_a_reload() {
    let mut net = Net::new(room("3      4", &[("teamPlay", "yes")]));
    let mut login = keyed("Ace", "a");
    login.team = Team::new(3);
    let ace = net.join_as(login.clone());
    login.team = Team::new(4);
    net.clients[ace].change(&login);
    net.run(1.0);
    cut(&mut net, ace);
    let again = net.join_as(net.clients[ace].login().clone());
    wreck(&mut net, again);
    assert_eq!(own_row(&net, again).team, Team::new(4));
}

#[test]
fn a_pilot_whom_the_server_has_not_heard_for_long_comes_back_too() {
    let mut net = Net::new(room("   _", &[]));
    let ace = net.join_as(persistent("Ace"));
    wreck(&mut net, ace);
    let score = own_row(&net, ace).standing.score;
    net.killed.push(ace);
    net.run(35.0);
    assert!(net.server.summary().players.is_empty());
    mend(&mut net);
    net.run(1.5);
    assert_eq!(own_row(&net, ace).standing.score, score);
}

#[test]
fn a_cut_is_no_way_to_change_sides_within_a_round() {
    let options = [
        ("teamPlay", "yes"),
        ("limitedLives", "yes"),
        ("worldLives", "3"),
        ("resetOnHuman", "3"),
    ];
    let mut net = Net::new(room("3  3   4  4", &options));
    let mut login = persistent("Ace");
    login.team = Team::new(3);
    let ace = net.join_as(login.clone());
    join_team(&mut net, "Bob", 3);
    let cat = join_team(&mut net, "Cat", 4);
    net.run(4.0);
    wreck(&mut net, cat);
    assert_eq!(standing(&net, "Ace").status, Status::Playing);
    login.team = Team::new(4);
    net.clients[ace].change(&login);
    net.run(1.0);
    cut(&mut net, ace);
    net.run(4.0);
    mend(&mut net);
    net.run(3.0);
    let row = own_row(&net, ace);
    assert_eq!(
        (row.team, row.standing.status),
        (Team::new(4), Status::Waiting)
    );
}

#[test]
fn a_short_cut_counts_down_to_the_ship_s_return_and_costs_nothing() {
    let mut net = Net::new(room("_", &[]));
    let ace = net.join_as(persistent("Ace"));
    cut(&mut net, ace);
    net.run(2.5);
    mend(&mut net);
    net.run(1.0);
    let wait = net.game(ace).pause_wait().unwrap();
    assert!((1.0..2.5).contains(&wait), "{wait}");
    net.run(wait - 0.6);
    assert!(!net.game(ace).view.hud.flying);
    net.run(0.7);
    assert!(net.game(ace).view.hud.flying && standing(&net, "Ace").score == 0.0);
}

#[test]
fn a_team_mate_s_harmless_shot_holds_no_shelter_up() {
    let grid = format!("xxxxx\nx   x\nx 1 x\n{}x 1 x\nxxxxx", "x   x\n".repeat(10));
    let options = [
        ("teamPlay", "yes"),
        ("teamImmunity", "yes"),
        ("shotSpeed", "6.5"),
        ("shotLife", "200"),
    ];
    let mut net = Net::new(config(&grid, &options));
    let both = ["Ace", "Bob"].map(|nick| net.join_as(persistent(nick)));
    both.into_iter().for_each(|it| net.tap(it, Key::Shield));
    both.into_iter().for_each(|it| net.tap(it, Key::FireShot));
    both.into_iter().for_each(|it| cut(&mut net, it));
    net.run(2.4);
    assert_eq!(
        ["Ace", "Bob"].map(|it| standing(&net, it).status),
        [Status::Paused; 2]
    );
}

#[test]
fn the_login_has_the_team_that_the_server_gave_and_not_one_that_it_refused() {
    let mut net = Net::new(room("3      4", &[("teamPlay", "yes")]));
    join_team(&mut net, "Bob", 3);
    let ace = net.join("Ace");
    let mut wanted = net.clients[ace].login().clone();
    assert_eq!(wanted.team, Team::new(4));
    wanted.team = Team::new(3);
    net.clients[ace].change(&wanted);
    wreck(&mut net, ace);
    assert!(net.has_heard(ace, "no base for you"));
    assert_eq!(net.clients[ace].login().team, Team::new(4));
}

#[test]
fn one_who_comes_back_to_a_full_game_is_told_of_the_queue() {
    let mut net = Net::new(room("_", &[("allowViewing", "no")]));
    let ace = net.join_as(persistent("Ace"));
    cut(&mut net, ace);
    net.run(35.0);
    net.join("Bob");
    mend(&mut net);
    net.run(3.0);
    let ace = &net.clients[ace];
    assert_eq!((ace.queue_place(), ace.is_coming_back()), (Some(1), false));
}
