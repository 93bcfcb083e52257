//! Dropping out and coming back.

use xpilot_client::{Client, Disconnect, Login, PilotKey};
use xpilot_pilot::{Key, Player, Status};
use xpilot_wire::contact::{Query, Request};
use xpilot_wire::{ClientPacket, Dialect, Version};

use crate::link::{Net, SERVER, room};
use crate::operators::{is_operator, owner};
use crate::original::Original;

pub(crate) fn keyed(nick: &str, secret: &str) -> Login {
    let mut login = Login::new(nick);
    login.key = Some(PilotKey::new(secret.as_bytes()));
    login
}

pub(crate) fn own_row(net: &Net, client: usize) -> Player {
    let game = net.game(client);
    game.player(game.me).unwrap().clone()
}

/// Flies into the ceiling, which costs a life and some points.
pub(crate) fn wreck(net: &mut Net, client: usize) {
    net.hold(client, &[Key::Shield]);
    net.hold(client, &[Key::Thrust]);
    net.run(0.2);
    let mut has_crashed = || {
        net.run(0.2);
        !net.game(client).view.hud.flying
    };
    assert!((0..100).any(|_| has_crashed()));
    net.hold(client, &[]);
    net.run(4.0);
}

fn score(net: &Net, client: usize) -> f32 {
    own_row(net, client).standing.score
}

/// With a pilot who has lost some points.
fn started(bases: &str, options: &[(&str, &str)]) -> (Net, usize, f32) {
    let mut net = Net::new(room(bases, options));
    let ace = net.join_as(keyed("Ace", "a"));
    wreck(&mut net, ace);
    let lost = score(&net, ace);
    assert!(lost < 0.0);
    (net, ace, lost)
}

#[test]
fn a_killed_client_has_its_name_base_and_score_at_once_from_anywhere() {
    let (mut net, ace, lost) = started("   _", &[("noQuit", "no")]);
    net.killed.push(ace);
    let asked = net.now;
    let again = net.join_from([203, 0, 113, 5], keyed("Ace", "a"));
    assert!((net.now - asked).as_secs_f32() < 1.0);
    assert_eq!(
        (score(&net, again), net.game(again).players.len()),
        (lost, 1)
    );
}

#[test]
fn a_running_client_follows_its_new_address_by_itself() {
    let (mut net, ace, lost) = started("   _", &[]);
    net.elsewhere.insert(ace, [203, 0, 113, 5].into());
    net.run(4.5);
    let tick = net.game(ace).view.tick;
    net.run(20.0);
    assert!(net.game(ace).view.tick > tick);
    assert_eq!(score(&net, ace), lost);
}

#[test]
fn a_short_outage_leaves_the_ship_as_it_is() {
    let (mut net, ace, _) = started("   _", &[]);
    let me = net.game(ace).me;
    net.link.loss = 100;
    net.run(8.0);
    net.link.loss = 0;
    net.run(2.0);
    assert_eq!(net.game(ace).me, me);
}

#[test]
fn a_name_alone_gives_neither_a_seat_nor_a_score() {
    let (mut net, ace, lost) = started("_   _   _", &[]);
    net.killed.push(ace);
    for wait in [0.0, 10.0, 60.0] {
        net.run(wait);
        for login in [Login::new("Ace"), keyed("Ace", "b")] {
            let thief = net.join_from([203, 0, 113, 5], login);
            assert_eq!(net.farewell(thief), Disconnect::NameInUse("Ace".into()));
        }
    }
    // At the owner's own address it may be the owner, who has lost the key.
    let neighbour = net.join("Ace");
    assert_eq!(score(&net, neighbour), 0.0);
    net.clients[neighbour].close(Disconnect::Left);
    let again = net.join_as(keyed("Ace", "a"));
    assert_eq!(score(&net, again), lost);
}

#[test]
fn a_score_is_kept_for_five_minutes() {
    let (mut net, mut ace, lost) = started("   _", &[]);
    for (away, kept) in [(295.0, lost), (301.0, 0.0)] {
        net.clients[ace].close(Disconnect::Left);
        net.run(away);
        ace = net.join_as(keyed("Ace", "a"));
        assert_eq!(score(&net, ace), kept);
    }
}

#[test]
fn coming_back_gives_no_lives() {
    let mut net = Net::new(room(
        "_   _   _",
        &[("limitedLives", "yes"), ("worldLives", "2")],
    ));
    let (mut ace, _, _) = (
        net.join_as(keyed("Ace", "a")),
        net.join("Bob"),
        net.join("Cat"),
    );
    wreck(&mut net, ace);
    assert_eq!(own_row(&net, ace).standing.lives, 1);
    for status in [Status::Playing, Status::Waiting] {
        net.killed.push(ace);
        ace = net.join_as(keyed("Ace", "a"));
        let standing = own_row(&net, ace).standing;
        assert_eq!((standing.status, standing.lives), (status, 0));
    }
}

#[test]
fn one_who_drops_passes_a_lock_but_is_no_operator_and_one_who_is_kicked_stays_out() {
    let (mut net, ace, lost) = started("_   _   _", &[("password", "eel")]);
    let boss = owner(&mut net, "Boss");
    net.ask(ace, "/password eel");
    assert!(is_operator(&mut net, ace));
    net.ask(boss, "/lock 1");
    net.killed.push(ace);
    net.run(40.0);
    let ace = net.join_as(keyed("Ace", "a"));
    assert_eq!(score(&net, ace), lost);
    assert!(!is_operator(&mut net, ace));

    // Its goodbye goes to an address that it no longer has.
    net.elsewhere.insert(ace, [203, 0, 113, 5].into());
    net.ask(boss, "/kick Ace");
    let again = net.join_as(keyed("Ace", "a"));
    assert!(matches!(net.farewell(again), Disconnect::Refused(_)));
    net.ask(boss, "/lock 0");
    net.run(15.0);
    assert_eq!(net.farewell(ace), Disconnect::Silent);
    let again = net.join_as(keyed("Ace", "a"));
    assert_eq!(score(&net, again), 0.0);
}

#[test]
fn an_original_takes_its_own_place_only_once_that_has_stopped_answering() {
    let mut net = Net::new(room("_   _   _", &[]));
    let ace = net.join("Ace");
    let mut first = Original::join(&mut net, 11, "Jsmith", "jsmith").unwrap();
    for (sequence, keys) in [(1, &[Key::Shield][..]), (2, &[Key::Thrust])] {
        let keys = keys.iter().copied().collect();
        first.send(&mut net, &ClientPacket::Keyboard { sequence, keys });
    }
    first.run(&mut net, 25.0);
    assert!(Original::join(&mut net, 12, "Jsmith", "jsmith").is_err());

    net.run(3.5);
    let before = net.row(ace, &first.players()[1].nick);
    assert!(before.standing.score < 0.0);
    assert!(Original::join(&mut net, 13, &before.nick, "eve").is_err());
    Original::join(&mut net, 14, "Jsmith", "jsmith").unwrap();
    let after = net.row(ace, &before.nick);
    assert_ne!(after.id, before.id);
    assert_eq!(after.standing.score, before.standing.score);
}

#[test]
fn a_banned_pilot_has_no_place_or_score_at_another_address() {
    let (mut net, ace, _) = started("_   _", &[]);
    let boss = owner(&mut net, "Boss");
    net.killed.push(ace);
    net.run(5.0);
    net.ask(boss, "/ban Ace");
    let again = net.join_from([203, 0, 113, 5], keyed("Ace", "a"));
    assert_eq!(score(&net, again), 0.0);
}

#[test]
fn a_pilot_who_was_renamed_by_a_command_comes_back_with_their_score() {
    for is_restarted in [false, true] {
        let (mut net, mut ace, _) = started("_   _", &[]);
        net.ask(ace, "/name Cat");
        wreck(&mut net, ace);
        let lost = score(&net, ace);
        if is_restarted {
            net.killed.push(ace);
            ace = net.join_as(keyed("Ace", "a"));
        } else {
            net.elsewhere.insert(ace, [203, 0, 113, 5].into());
            net.run(20.0);
            assert_eq!(own_row(&net, ace).nick, "Cat");
        }
        assert_eq!((score(&net, ace), net.game(ace).players.len()), (lost, 1));
    }
}

#[test]
fn late_copies_of_a_login_do_not_end_its_connection() {
    let mut net = Net::new(room("_   _", &[]));
    net.overheard = Some(Vec::new());
    let ace = net.join_as(keyed("Ace", "a"));
    let me = net.game(ace).me;
    let is_login = |datagram: &&Vec<u8>| {
        let first = ClientPacket::read(&mut &datagram[..], Dialect::new(Version::NEWEST, None));
        Request::read(datagram).is_ok_and(|it| matches!(it.query, Query::Enter(_)))
            || matches!(first, Ok(ClientPacket::Verify { .. }))
    };
    for datagram in net.overheard.take().unwrap().iter().filter(is_login) {
        (net.server).handle_datagram(net.now, Net::address(ace), datagram);
    }
    net.run(20.0);
    assert_eq!(net.game(ace).me, me);
}

#[test]
fn a_restarted_client_that_is_given_its_old_port_gets_in() {
    let (mut net, ace, lost) = started("_   _", &[]);
    let port = Net::address(ace).port();
    net.clients[ace] = Client::new(net.now, SERVER, port, keyed("Ace", "a"));
    net.run(5.0);
    assert_eq!(score(&net, ace), lost);
}

#[test]
fn a_score_of_an_earlier_game_is_not_brought_back() {
    let (mut net, ace, _) = started("_   _", &[]);
    let boss = owner(&mut net, "Boss");
    net.clients[ace].close(Disconnect::Left);
    net.run(1.0);
    net.ask(boss, "/reset all");
    let again = net.join_as(keyed("Ace", "a"));
    assert_eq!(score(&net, again), 0.0);
}
