//! A game that takes a password to join.

use xpilot_client::{Disconnect, Login, OwnerKey, Password, State};
use xpilot_wire::contact::{Answer, Query, Refusal};

use crate::link::{Net, room};
use crate::login::{BAD_LINK, ask_from, enter, stranger};
use crate::maps::with_rooms;
use crate::operators::owner;
use crate::returning::{keyed, own_row};
use crate::secrets::was_on_the_wire;
use crate::spectators::{VIEWING, spectator};

const PASSWORD: &str = "örn #42";

fn club(bases: &str) -> Net {
    Net::new(with_rooms(room(
        bases,
        &[VIEWING, ("joinPassword", PASSWORD)],
    )))
}

fn ask(net: &mut Net, query: Query) -> Answer {
    ask_from(net, stranger(1), 0x4501, query).remove(0).answer
}

fn with(password: &str, mut login: Login) -> Login {
    login.join_password = Password::new(password);
    login
}

#[test]
fn only_the_password_lets_a_pilot_or_a_spectator_in_and_it_is_never_sent_or_logged() {
    let mut net = club("_  _");
    net.overheard = Some(Vec::new());
    for login in [Login::new("Ace"), spectator()] {
        for (password, why) in [
            ("", Disconnect::NeedsPassword),
            ("örn", Disconnect::WrongPassword),
        ] {
            let outsider = net.join_as(with(password, login.clone()));
            assert_eq!(net.farewell(outsider), why);
        }
        let login = with(" örn #42\r\n", login);
        assert!(!format!("{login:?}").contains("#42"));
        let member = net.join_as(login);
        assert_eq!(net.game(member).players.len(), 1);
    }
    let summary = net.server.summary();
    assert_eq!(
        (summary.people, summary.spectators, summary.is_private),
        (1, 1, true)
    );
    assert!(!was_on_the_wire(&net, "#42") && !crate::log::written().contains("rn #42"));
}

#[test]
fn strangers_get_no_names_and_an_original_client_finds_the_game_locked() {
    let mut net = club("_  _");
    let ace = net.join_as(with(PASSWORD, Login::new("Ace")));
    assert_eq!(
        enter(&mut net, "Old").entry_refusal(),
        Some((Refusal::LOCKED, None))
    );
    net.overheard = Some(Vec::new());
    let Answer::Status(status) = ask(&mut net, Query::Status) else {
        panic!("no status");
    };
    assert!(status.contains(": needs a password") && status.contains("( 1/ 2)"));
    assert!(!status.contains("Ace"));
    ask(&mut net, Query::Options);
    assert!(
        net.ask(ace, "/get joinPassword")
            .contains("does not give out")
    );
    assert!(!was_on_the_wire(&net, "#42"));
}

#[test]
fn guesses_are_rationed_for_each_address_but_a_class_gets_in_at_once() {
    let mut net = club("____________________");
    let class =
        Vec::from_iter((0..20).map(|it| net.start(with(PASSWORD, Login::new(format!("P{it}"))))));
    net.run(3.0);
    assert!(
        class
            .iter()
            .all(|&it| matches!(net.clients[it].state(), State::Playing(_)))
    );

    let mut net = club("_  _");
    let guesses = [(); 8].map(|()| net.start(with("eel", Login::new("Eve"))));
    net.run(0.2);
    let is_told = |&&it: &&usize| net.farewell(it) == Disconnect::WrongPassword;
    assert_eq!(guesses.iter().filter(is_told).count(), 5);
    let member = with(PASSWORD, Login::new("Ace"));
    let neighbour = net.join_as(member.clone());
    assert!(
        net.farewell(neighbour)
            .to_string()
            .contains("too many passwords")
    );
    let elsewhere = net.join_from([203, 0, 113, 5], member);
    assert_eq!(own_row(&net, elsewhere).nick, "Ace");
    net.run(10.0);
    let later = net.join_as(with(PASSWORD, Login::new("Bob")));
    assert_eq!(own_row(&net, later).nick, "Bob");
}

#[test]
fn a_member_gets_in_over_a_bad_link_from_a_new_address_and_after_a_long_wait() {
    let mut net = club("_");
    net.link = BAD_LINK;
    let ace = net.join_as(with(PASSWORD, keyed("Ace", "a")));
    net.link = Default::default();
    net.run(2.0);
    net.elsewhere.insert(ace, [203, 0, 113, 5].into());
    net.run(6.0);
    assert!(net.ask(ace, "/version").contains("xpilots"));
    let mut waiter = with(PASSWORD, Login::new("Bob"));
    waiter.watches_in_queue = true;
    let bob = net.join_as(waiter);
    net.run(620.0);
    net.clients[ace].close(Disconnect::Left);
    net.run(2.0);
    assert!(net.game(bob).watching.is_none());
}

#[test]
fn the_owner_needs_no_password_and_a_new_one_shuts_the_old_out_at_the_next_map() {
    let mut net = club("_  _  _");
    let mut login = with(PASSWORD, Login::new("Ace"));
    login.owner_key = Some(OwnerKey::random());
    let (ace, boss) = (net.join_as(login), owner(&mut net, "Boss"));
    let eye = net.join_as(with(PASSWORD, spectator()));
    net.overheard = Some(Vec::new());
    assert!(
        net.ask(boss, "/set joinPassword new-eel")
            .contains("is set")
    );
    assert!(!was_on_the_wire(&net, "-eel"));
    assert_eq!(own_row(&net, ace).nick, "Ace");
    assert!(net.farewell(eye).to_string().contains("a new password"));
    net.clients[boss].talk("/map teams");
    net.run(3.0);
    assert_eq!(net.game(boss).map.name(), "teams");
    assert_eq!(net.farewell(ace), Disconnect::WrongPassword);
}
