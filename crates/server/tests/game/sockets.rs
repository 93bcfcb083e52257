//! The threads around both ends, on loopback.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use xpilot_client::{Connection, Disconnect, Login, State};
use xpilot_pilot::{Key, Keys};
use xpilot_server::{Opponents, Server, StartError};
use xpilot_wire::Version;
use xpilot_wire::contact::{Query, Refusal, Reply, Request};

use crate::link::room;
use crate::login::refusal;
use crate::maps::with_rooms;

fn connect(server: SocketAddr, nick: &str) -> (Connection, Receiver<()>) {
    connect_as(server, Login::new(nick))
}

fn connect_as(server: SocketAddr, login: Login) -> (Connection, Receiver<()>) {
    let (wake, woken) = mpsc::channel();
    let connection = Connection::open(server, login, move || _ = wake.send(()));
    (connection.unwrap(), woken)
}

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
    let [ace, bob] = ["Ace", "Bob"].map(|nick| connect(server.local_addr(), nick));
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
    let ace = connect(server.local_addr(), "Ace");
    for (line, answer) in [
        ("god: more \u{202e}maps", r" more \u{202e}maps [Ace]:[GOD]"),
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
        "Ace (pilot@127.0.0.1): more \\u{202e}maps\n"
    );
}

#[test]
fn a_solo_game_is_paused_opened_to_a_friend_and_moved_to_another_map() {
    let (mut config, any_port) = (
        with_rooms(room("_   _   _", &[])),
        (Ipv4Addr::LOCALHOST, 0).into(),
    );
    config.opponents = Some(Opponents::Exactly(1));
    let server = Server::bind(any_port, config).unwrap().spawn().unwrap();
    let await_summary = |wanted: fn(&xpilot_server::Summary) -> bool| {
        let deadline = Instant::now() + Duration::from_secs(20);
        while !wanted(&server.summary()) {
            assert!(Instant::now() < deadline, "{:?}", server.summary());
            std::thread::sleep(Duration::from_millis(20));
        }
    };
    server.set_paused(true);
    let mut login = Login::new("Ace");
    login.owner_key = Some(server.owner_key().clone());
    let ace = connect_as(server.local_addr(), login);
    wait_for(&ace, |state| matches!(state, State::Playing(_)));
    await_summary(|it| it.is_paused && it.players.len() == 2);

    let public = server.open(any_port).unwrap();
    assert!(matches!(server.open(any_port), Err(StartError::AlreadyOpen(at)) if at == public));
    let bob = connect(public, "Bob");
    wait_for(&bob, |state| matches!(state, State::Playing(_)));
    ace.0.talk("/map duel");
    for pilot in [&ace, &bob] {
        wait_for(
            pilot,
            |state| matches!(state, State::Playing(game) if game.map.name() == "duel"),
        );
    }
    await_summary(|it| it.map.name() == "duel" && it.people == 2 && !it.is_paused);
    let summary = server.summary();
    assert!(summary.counts.joins == 4 && summary.tick_times.total > Duration::ZERO);
}

#[test]
fn a_gateways_word_holds_from_its_very_first_datagram() {
    let server = Server::bind((Ipv4Addr::LOCALHOST, 0).into(), room("_", &[]));
    let server = server.unwrap().spawn().unwrap();
    let (mut request, mut reply) = (Vec::new(), [0; 64]);
    Request {
        version: Version::NEWEST,
        user: server.owner_key().reveal().into(),
        port: 1,
        query: Query::Credentials,
        greeting: None,
    }
    .write(&mut request);
    for _ in 0..20 {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        socket
            .set_read_timeout(Some(Duration::from_secs(20)))
            .unwrap();
        let _word = server.stand_in(socket.local_addr().unwrap(), [203, 0, 113, 1].into());
        socket.send_to(&request, server.local_addr()).unwrap();
        let length = socket.recv(&mut reply).unwrap();
        let answer = Reply::read(&reply[..length]).unwrap().answer;
        assert_eq!(refusal(&answer), Some(Refusal::NOT_OWNER));
    }
}
