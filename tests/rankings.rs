//! A real server's rankings, through a kill.
#![cfg(test)]

#[expect(dead_code, reason = "other tests use the rest")]
mod rig;

use std::fs;
use std::net::SocketAddr;
use std::process::Command;

use tempfile::TempDir;
use xpilot_client::{Login, PilotKey};
use xpilot_formats::map::Team;
use xpilot_pilot::{Key, Keys};

use crate::rig::{Witness, xpilots};

/// A shot from the base of team 1 hits a ship on that of team 2.
const RANGE: &str = "teamPlay: yes\nreserveRobotTeam: no\nallowShields: no\nplayerStartsShielded: no\n\
    gravity: 0\nmaxRobots: 0\nlimitedLives: no\n\
    mapData: \\multiline: End\nxxxxx\nx   x\nx 2 x\nx   x\nx   x\nx   x\nx   x\nx 1 x\nxxxxx\nEnd\n";

fn join(server: SocketAddr, nick: &str, team: u8) -> Witness {
    let mut login = Login::new(nick);
    (login.key, login.team) = (Some(PilotKey::new(&[team])), Team::new(team));
    let pilot = Witness::join(server, login);
    pilot.hears("keeps rankings");
    pilot
}

fn own_record(pilot: &Witness) -> String {
    pilot.0.talk("/rank");
    pilot.sees("a record", |game| {
        let mut texts = game.messages.iter().map(|it| &it.text);
        texts.find(|it| it.contains("place")).cloned()
    })
}

#[test]
fn a_rating_survives_a_kill_and_a_new_address_and_a_damaged_file_stops_the_server() {
    let folder = TempDir::new().unwrap();
    let [map, ranks] = ["range.xp", "ranks"].map(|it| folder.path().join(it));
    fs::write(&map, RANGE).unwrap();
    let words = format!("-rankings {}", ranks.display());

    let (server, address) = xpilots(&map, &words);
    let (ace, bob) = (join(address, "Ace", 1), join(address, "Bob", 2));
    for keys in [Keys::from_iter([Key::FireShot]), Keys::default()] {
        ace.0.input(keys.into());
    }
    bob.sees("a death", |game| game.death.clone());
    let record = own_record(&ace);
    assert!(
        record.contains("rating 1662?, duels 1, kills 1"),
        "{record}"
    );
    // On Unix this is SIGKILL.
    drop(server);

    let (server, address) = xpilots(&map, &words);
    assert_eq!(own_record(&join(address, "Other", 1)), record);
    drop(server);

    let mut damaged = fs::read(&ranks).unwrap();
    let nicks = Vec::from_iter((0..damaged.len()).filter(|&at| damaged[at..].starts_with(b"Ace")));
    nicks.into_iter().for_each(|at| damaged[at] = b'I');
    fs::write(&ranks, &damaged).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_xpilots"));
    command.env("XDG_CONFIG_HOME", folder.path());
    let output = command
        .args(["-serverHost", "127.0.0.1", "-port", "0", "-rankings"])
        .arg(&ranks)
        .output()
        .unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1) && complaint.contains("it is damaged"),
        "{complaint}"
    );
    assert!(fs::read(&ranks).unwrap() == damaged);
}
