//! `xpilot -bot` and `xpilot -list`, which need no display.
#![cfg(test)]

mod rig;

use std::fs;
use std::net::{SocketAddr, UdpSocket};
use std::process::{Command, Output};
use std::time::Duration;

use rig::{Running, Witness, wait_for, xpilot};
use tempfile::{NamedTempFile, TempDir};
use xpilot_client::Login;
use xpilot_formats::map::Team;

fn serve(words: &str) -> (Running, SocketAddr) {
    let map = NamedTempFile::new().unwrap();
    fs::write(&map, rig::yard()).unwrap();
    rig::xpilots(map.path(), words)
}

#[test]
fn a_bot_hunts_a_pilot_down_at_either_pace() {
    for pace in ["-FPS 50", "-FPS 150 -gameSpeed 37.5"] {
        let (_server, address) = serve(&format!("+allowShields +playerStartsShielded {pace}"));
        let witness = Witness::join(address, Login::new("Prey"));
        let _bot = Running::start(&mut xpilot("-robotSkill 9 -name Hunter -bot", address));
        witness.sees_ship("Hunter", "a flight", |ship| ship.velocity.length() > 1.0);
        witness.hears("Prey was killed by a shot from Hunter.");
    }
}

#[test]
fn a_bot_hunts_a_pilot_round_a_polygon() {
    let court = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/rig/court.xp2");
    let (_server, address) = rig::xpilots(court.as_ref(), "");
    let mut login = Login::new("Prey");
    login.team = Team::new(2);
    let witness = Witness::join(address, login);
    let _bot = Running::start(&mut xpilot("-robotSkill 9 -name Hunter -bot", address));
    witness.hears("Prey was killed by a shot from Hunter");
}

#[test]
#[cfg(unix)]
fn bots_number_themselves_and_say_goodbye() {
    let (_server, address) = serve("");
    let witness = Witness::join(address, Login::new("Bot"));
    let mut bot = Running::start(&mut xpilot("-bot", address));
    witness.hears("Bot2 (");
    assert!(bot.first_line().contains("Yard"));
    let kill = Command::new("kill").arg(bot.0.id().to_string()).status();
    assert!(kill.unwrap().success());
    assert!(wait_for("the bot's end", || bot.0.try_wait().unwrap()).success());
    witness.hears("Bot2 left this world.");
}

#[test]
fn list_prints_the_map_and_the_players() {
    let (_server, address) = serve("");
    let _witness = Witness::join(address, Login::new("Ace"));
    let Output { status, stdout, .. } = xpilot("-list", address).output().unwrap();
    let text = String::from_utf8(stdout).unwrap();
    assert!(
        status.success() && text.contains("Yard") && text.contains(" Ace "),
        "{text}"
    );
}

#[test]
fn mistakes_and_silence_are_explained() {
    let mute = UdpSocket::bind("127.0.0.1:0").unwrap();
    for (words, code, said) in [
        ("-list", 1, "no answer from 127.0.0.1"),
        ("-list -bot", 2, "do not go together"),
        (
            "-bot -gravity 0",
            2,
            "`-gravity` sets up a game of your own",
        ),
        ("-list -robotSkill 3", 2, "`-robotSkill` sets up"),
        ("-bot -robotSkill 10", 2, "from 0 to 9"),
        ("-bot -name", 2, "`-bot` needs a host"),
    ] {
        let Output { status, stderr, .. } =
            xpilot(words, mute.local_addr().unwrap()).output().unwrap();
        let text = String::from_utf8(stderr).unwrap();
        assert!(
            status.code() == Some(code) && text.contains(said),
            "{words}: {text}"
        );
    }
}

#[test]
fn two_bots_of_one_account_get_in_and_one_that_is_killed_has_its_name_again() {
    let (_server, address) = serve("");
    let (witness, home) = (
        Witness::join(address, Login::new("Ace")),
        TempDir::new().unwrap(),
    );
    let start = |words| Running::start(xpilot(words, address).env("XDG_CONFIG_HOME", home.path()));
    let first = start("-bot");
    witness.hears("Bot (");
    let _second = start("-bot");
    witness.hears("Bot2 (");
    drop(first);
    let mut again = start("-name Bot -bot");
    assert!(again.first_line().contains("Yard"));
    witness.hears("Bot left this world.");
}

#[test]
fn neither_the_login_nor_the_machine_s_name_is_sent() {
    use xpilot_wire::contact::{Answer, Query, Reply, Request};
    let home = TempDir::new().unwrap();
    for words in ["-list", "-bot"] {
        let server = UdpSocket::bind("127.0.0.1:0").unwrap();
        server
            .set_read_timeout(Some(Duration::from_secs(60)))
            .unwrap();
        let mut command = xpilot(words, server.local_addr().unwrap());
        command.envs(["USER", "LOGNAME", "USERNAME", "HOSTNAME"].map(|name| (name, "jsmith")));
        let _client = Running::start(command.env("XDG_CONFIG_HOME", home.path()));
        loop {
            let mut datagram = vec![0; 4096];
            let (length, from) = server.recv_from(&mut datagram).unwrap();
            let Request {
                version,
                user,
                query,
                ..
            } = Request::read(&datagram[..length]).unwrap();
            assert_eq!(user, "pilot", "{words}");
            match query {
                Query::Contact => datagram.clear(),
                Query::Enter(it) => break assert_eq!([it.nick, it.host], ["Bot", "127.0.0.1"]),
                _ => break,
            }
            let answer = Answer::Contact(None);
            Reply { version, answer }.write(&mut datagram);
            server.send_to(&datagram, from).unwrap();
        }
    }
}
