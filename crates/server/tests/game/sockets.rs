//! The threads around both ends, on loopback.

use std::net::Ipv4Addr;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use xpilot_client::{Connection, Disconnect, Login, State};
use xpilot_pilot::{Key, Keys};
use xpilot_server::{Server, StartError};

use crate::link::room;

/// Looks only when woken, as a window does.
fn wait_for(pilot: &(Connection, Receiver<()>), wanted: impl Fn(&State) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(20);
    while !wanted(&pilot.0.state()) {
        assert!(Instant::now() < deadline, "stuck at {:?}", pilot.0.state());
        pilot.1.recv_timeout(Duration::from_secs(20)).unwrap();
    }
}

#[test]
fn two_pilots_play_and_every_goodbye_is_heard() {
    let server = Server::bind((Ipv4Addr::LOCALHOST, 0).into(), room("_     _", &[]))
        .unwrap()
        .spawn()
        .unwrap();
    let [ace, bob] = ["Ace", "Bob"].map(|nick| {
        let (wake, woken) = mpsc::channel();
        let connection = Connection::open(server.local_addr(), Login::new(nick), move || {
            wake.send(()).unwrap_or(())
        });
        (connection.unwrap(), woken)
    });
    wait_for(
        &ace,
        |state| matches!(state, State::Playing(game) if game.players.len() == 2),
    );
    wait_for(&bob, |state| matches!(state, State::Playing(_)));

    ace.0.input(Keys::from_iter([Key::Thrust]).into());
    wait_for(
        &ace,
        |state| matches!(state, State::Playing(game) if game.view.hud.thrusting),
    );
    drop(ace);
    wait_for(
        &bob,
        |state| matches!(state, State::Playing(game) if game.players.len() == 1),
    );
    drop(server);
    wait_for(
        &bob,
        |state| matches!(state, State::Closed(Disconnect::Ended(why)) if why == "server exiting"),
    );
}

#[test]
fn a_port_that_is_taken_is_named() {
    let first = Server::bind((Ipv4Addr::LOCALHOST, 0).into(), room("_", &[])).unwrap();
    let error = Server::bind(first.local_addr(), room("_", &[]))
        .err()
        .unwrap();
    assert!(matches!(error, StartError::PortTaken(_)));
    assert!(
        error
            .to_string()
            .contains(&first.local_addr().port().to_string())
    );
}

#[test]
fn notes_for_the_host_are_filed_up_to_the_limit() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("notes");
    let options = [
        ("adminMessage", file.to_str().unwrap()),
        ("adminMessageLimit", "100"),
    ];
    let server = Server::bind((Ipv4Addr::LOCALHOST, 0).into(), room("_", &options))
        .unwrap()
        .spawn()
        .unwrap();
    let (wake, woken) = mpsc::channel();
    let connection = Connection::open(server.local_addr(), Login::new("Ace"), move || {
        wake.send(()).unwrap_or(())
    });
    let ace = (connection.unwrap(), woken);
    for (line, answer) in [
        ("god: more \u{1b}maps", r" more \u{1b}maps [Ace]:[GOD]"),
        (
            "GOD: and more fuel",
            "Message not sent, the host's file cannot take more!",
        ),
    ] {
        ace.0.talk(line);
        wait_for(
            &ace,
            |state| matches!(state, State::Playing(game) if game.messages.iter().any(|message| message.text == answer)),
        );
    }
    let filed = std::fs::read_to_string(file).unwrap();
    assert_eq!(
        filed.split_once("Z ").unwrap().1,
        "Ace (pilot@127.0.0.1): more \\u{1b}maps\n"
    );
}
