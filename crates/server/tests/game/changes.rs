//! Another name, team, ship or modifier bank in the middle of a game.

use std::time::Duration;

use xpilot_client::{Disconnect, Login};
use xpilot_formats::Ship;
use xpilot_formats::map::Team;
use xpilot_pilot::{Key, Modifiers};

use crate::link::{Net, room};
use crate::login::BAD_LINK;
use crate::original::Original;
use crate::recording;
use crate::returning::{own_row, wreck};

fn dart() -> Ship {
    Ship::parse("(shape: 15,0 -9,10 -5,0 -9,-10)").unwrap().0
}

#[test]
fn a_new_name_team_and_ship_come_with_the_next_life_for_everyone_and_in_the_recording() {
    let options = [("teamPlay", "yes"), ("reserveRobotTeam", "no")];
    let mut net = recording::recorded(room("1   1   2   2", &options));
    let mut login = Login::new("Ace");
    login.team = Team::new(1);
    let ace = net.join_as(login.clone());
    wreck(&mut net, ace);
    let before = own_row(&net, ace);
    let mut old = Original::join(&mut net, 11, "Old", "x").unwrap();

    (login.nick, login.team, login.ship) = ("Åsa".into(), Team::new(2), dart());
    net.link = BAD_LINK;
    net.clients[ace].change(&login);
    net.run_until_heard(ace, "your new name, team and ship with your next life", 10);
    net.link = Default::default();
    old.run(&mut net, 1.0);
    assert_eq!(own_row(&net, ace), before);
    // The name is kept for its owner meanwhile.
    assert!(Original::join(&mut net, 12, "Asa", "y").is_err());

    wreck(&mut net, ace);
    old.run(&mut net, 2.0);
    let now = own_row(&net, ace);
    assert_eq!(
        (now.id, &*now.nick, now.team),
        (before.id, "Åsa", login.team)
    );
    assert_eq!(now.ship.outline(), dart().outline());
    assert!(now.standing.score < before.standing.score && before.standing.score < 0.0);
    let seen = *old.players().iter().rfind(|it| it.id == now.id).unwrap();
    assert_eq!((&*seen.nick, seen.team), ("Asa", login.team));
    assert_eq!(seen.ship.outline(), dart().outline());
    assert!(old.has_heard("Ace is now called Asa."));

    let mut playback = recording::open(recording::file(&mut net));
    playback.seek(Duration::from_secs(1));
    assert_eq!(playback.players()[0].nick, "Ace");
    while playback.step().unwrap() {}
    let replayed = playback.players().remove(0);
    assert_eq!((replayed.nick, replayed.team), (now.nick, now.team));
    assert_eq!(replayed.ship.outline(), dart().outline());
}

#[test]
fn a_new_modifier_bank_holds_at_once() {
    let mut net = Net::new(room("   _", &[("allowModifiers", "yes")]));
    let (ace, mut login) = (net.join("Ace"), Login::new("Ace"));
    login.modifier_banks[0] = Modifiers::parse("V2");
    net.clients[ace].change(&login);
    net.tap(ace, Key::LoadModifiers1);
    assert_eq!(net.game(ace).view.hud.modifiers, "V2");
}

#[test]
fn a_name_in_use_is_refused_and_one_given_up_may_be_taken() {
    let mut net = Net::new(room("_   _   _", &[]));
    let (ace, _) = (net.join("Ace"), net.join("Bob"));
    let me = net.game(ace).me;
    net.tap(ace, Key::Pause);
    net.clients[ace].change(&Login::new("Böb"));
    net.run_until_heard(ace, "The name Böb is in use", 2);
    net.clients[ace].change(&Login::new("Cat"));
    net.run_until_heard(ace, "Ace is now called Cat.", 2);
    net.join("Ace");
    assert_eq!([net.game(ace).me, net.row(ace, "Cat").id], [me; 2]);
}

#[test]
fn a_pilot_who_keeps_changing_is_slowed_down_and_ends_with_the_last() {
    let mut net = Net::new(room("_   _", &[]));
    let (ace, bob) = (net.join("Ace"), net.join("Bob"));
    net.tap(ace, Key::Pause);
    for number in 0..=90 {
        net.clients[ace].change(&Login::new(format!("Ace{number}")));
        net.run(0.1);
    }
    let news = net.messages(bob).concat();
    assert_eq!(news.matches("is now called").count(), 4);
    net.run(8.0);
    net.row(bob, "Ace90");
}

#[test]
fn a_name_that_was_in_use_can_be_asked_for_again() {
    let mut net = Net::new(room("_   _", &[]));
    let (ace, bob) = (net.join("Ace"), net.join("Bob"));
    net.tap(ace, Key::Pause);
    net.clients[ace].change(&Login::new("Bob"));
    net.run_until_heard(ace, "The name Bob is in use", 2);
    net.clients[bob].close(Disconnect::Left);
    net.run(1.0);
    net.clients[ace].change(&Login::new("Bob"));
    net.run_until_heard(ace, "Ace is now called Bob.", 2);
}
