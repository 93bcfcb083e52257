//! Finding a club's game on a metaserver, with a stand-in on loopback.

use std::fs;
use std::io::Write;
use std::net::{TcpListener, UdpSocket};

use egui_kittest::kittest::Queryable;
use tempfile::TempDir;
use xpilot_settings::Solo;

use super::menu::Window;
use crate::play::command::GameChoice;
use crate::play::own::OwnGame;

#[test]
fn a_private_game_is_found_on_a_metaserver_joined_with_its_password_and_its_message_read() {
    let home = TempDir::new().unwrap();
    let motd = home.path().join("motd");
    fs::write(
        &motd,
        String::from_iter((1..=40).map(|it| format!("Rule {it}\n"))),
    )
    .unwrap();
    let Ok((GameChoice::Own(mut layers), _)) =
        super::read("-map harbours -robots 0 -joinPassword xyzzy", "")
    else {
        panic!("those flags name no host");
    };
    layers.set("motd", motd.to_str().unwrap()).unwrap();
    let club = OwnGame::first(&layers, &mut Solo::default(), None).unwrap();
    let port = club.address().port();

    let (metaserver, recent) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        UdpSocket::bind("127.0.0.1:0").unwrap(),
    );
    let [list, old] = [metaserver.local_addr(), recent.local_addr()].map(Result::unwrap);
    let rc = format!("*preset: default\n*serverList: {list}\n*recentServers: {old}");
    fs::write(home.path().join("rc"), rc).unwrap();
    let mut window = Window::open(&home, "-map serpent -robots 0");
    window.tap("Escape");
    window.click("Join");
    window.reads(&old.to_string());
    metaserver.set_nonblocking(true).unwrap();
    recent.set_nonblocking(true).unwrap();
    assert!(metaserver.accept().is_err() && recent.recv(&mut [0; 64]).is_err());

    metaserver.set_nonblocking(false).unwrap();
    std::thread::spawn(move || {
        let line = format!(
            "1:club:{port}:0:Harbours:1x1:A:needs a password:8:14::no:1:0:0:127.0.0.1:=8:0\n"
        );
        metaserver.accept()?.0.write_all(line.as_bytes())
    });
    window.click("List the games on the internet");
    window.reads(&format!("Watch club:{port}"));
    window.activate(&format!("club:{port}"));
    window.reads("this game is private");

    window.click("Menu");
    window.click("Password");
    window.paste("xyzzy");
    window.tap("Return");
    window.sees("the club", |game| {
        game.map.name() == "Harbours" && game.motd.is_some()
    });
    window.tap("Escape");
    window.click("Read the whole message");
    window.reads("Rule 40");
    window.quit();
    let stored = fs::read_to_string(home.path().join("xpilot/settings")).unwrap();
    assert!(stored.contains(&port.to_string()) && !stored.contains("xyzzy"));
}

#[test]
fn a_password_that_was_set_in_the_game_outlasts_another_map_from_the_menu() {
    let home = TempDir::new().unwrap();
    let mut window = Window::open(&home, "-map serpent -robots 0");
    window.tap("m");
    window.paste("/set joinPassword xyzzy");
    window.tap("Return");
    window.reads("joinPassword is set");
    window.tap("Escape");
    window.click("Host");
    window.click("Open this game to friends");
    let is_private = |window: &Window| {
        let invitation = window
            .0
            .get_by_label_contains("Listening on")
            .value()
            .unwrap();
        let address = invitation
            .split(' ')
            .find_map(|word| word.parse().ok())
            .unwrap();
        xpilot_client::inquiry::status(address)
            .unwrap()
            .text
            .contains("needs a password")
    };
    assert!(is_private(&window));
    // The server renews its summary four times a second.
    window.reads("Paused.");
    window.click("Play");
    window.click("Harbours");
    window.sees("the next map", |game| game.map.name() == "Harbours");
    window.tap("Escape");
    window.click("Host");
    assert!(is_private(&window));
}

#[test]
fn a_password_file_with_a_slip_in_its_password_to_join_stops_the_server() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (text, is_refused) in [
        ("password: joiner\n# joinPassword: b", false),
        ("joinPassword: b", false),
        ("password: a\njoinPasword: b", true),
        ("password: ajoinPassword: b", true),
    ] {
        fs::write(&file, text).unwrap();
        let mut layers = xpilot_formats::options::Layers::stock();
        layers
            .set("passwordFileName", file.path().to_str().unwrap())
            .unwrap();
        assert_eq!(
            crate::host::load(&layers).has_errors(),
            is_refused,
            "{text}"
        );
    }
}
