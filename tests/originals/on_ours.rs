//! Each original client on our server, with our own client as a witness.

use std::net::SocketAddr;
use std::process::Command;

use tempfile::TempDir;
use xpilot_client::Login;
use xpilot_formats::Ship;
use xpilot_formats::map::Team;

use crate::rig::{self, Running, Witness};
use crate::{COURT, SHAPE, assert_flies, home_with_map, original};

/// It is called Old, and has a display of its own.
struct OldClient {
    program: Running,
    display: String,
    _xvfb: Running,
}

impl OldClient {
    fn join(version: &str, home: &TempDir, server: SocketAddr, flags: &[&str]) -> Self {
        let depth = if version.starts_with('3') { 8 } else { 24 };
        let words = format!("-displayfd 1 -nolisten tcp -screen 0 1100x850x{depth}");
        let mut xvfb = Running::start(Command::new("Xvfb").args(words.split(' ')));
        let display = format!(":{}", xvfb.first_line());
        let mut client = original(&format!("xpilot-{version}"), home);
        client.args(["-join", "-name", "Old"]).args(flags);
        client.args(["-port", &server.port().to_string(), "127.0.0.1"]);
        Self {
            program: Running::start(client.env("DISPLAY", &display)),
            display,
            _xvfb: xvfb,
        }
    }

    /// With no window manager, the keys go to the window under the pointer.
    fn xdotool(&self, words: &str) {
        let mut command = Command::new("xdotool");
        command.args(words.split(' ')).env("DISPLAY", &self.display);
        assert!(command.status().unwrap().success());
    }

    fn opens_fire(&self, witness: &Witness) {
        // A 3.x client keeps the first shield up until its key has been tapped.
        self.xdotool("mousemove 600 500 key --delay 500 space keydown Return");
        witness.sees("a shot", |game| game.view.shots.first().copied());
    }

    fn thrusts_and_turns(&self, witness: &Witness) {
        self.xdotool("mousemove 600 500 keydown Shift_R");
        let start = witness.sees_ship("Old", "its thrust", |ship| {
            ship.velocity.dot(ship.heading.unit()) > 2.0
        });
        self.xdotool("keyup Shift_R keydown a");
        witness.sees_ship("Old", "a turn", |ship| ship.heading != start.heading);
        self.xdotool("keyup a");
    }

    fn talks_and_is_still_there(mut self, witness: &Witness) {
        self.xdotool("keyup Return key --delay 500 m h i Return");
        witness.hears("hi [Old]");
        assert_eq!(self.program.0.try_wait().unwrap(), None);
    }
}

pub(crate) fn our_server_hosts(version: &str, shape: &str, points: usize, flags: &str) {
    let (home, map) = home_with_map();
    let (_server, address) = rig::xpilots(&map, flags);
    let mut login = Login::new("Witness");
    login.ship = Ship::parse(SHAPE).unwrap().0;
    let witness = Witness::join(address, login);

    let old = OldClient::join(version, &home, address, &["-shipShape", shape]);
    witness.sees_ship("Old", "the old client", |_| true);
    assert_flies(&witness, "Old", shape, points);
    old.thrusts_and_turns(&witness);
    old.opens_fire(&witness);
    old.talks_and_is_still_there(&witness);
}

/// The client starts under the court's cannon, and has to take the news of its end and its return.
pub(crate) fn our_server_hosts_polygons(version: &str) {
    let home = TempDir::new().unwrap();
    let (_server, address) = rig::xpilots(COURT.as_ref(), "-cannonDeadTicks 25");
    let mut login = Login::new("Witness");
    login.team = Team::new(4);
    let witness = Witness::join(address, login);

    let old = OldClient::join(version, &home, address, &["-team", "2"]);
    witness.sees_ship("Old", "the old client", |_| true);
    old.opens_fire(&witness);
    witness.sees("the cannon's end", |game| {
        game.view.restyled.first().copied()
    });
    old.xdotool("keyup Return");
    witness.sees("its return", |game| {
        game.view.restyled.is_empty().then_some(())
    });
    if version == "ng" {
        steers_by_mouse(&old, &witness);
    }
    old.thrusts_and_turns(&witness);
    old.talks_and_is_still_there(&witness);
}

/// A move and its opposite cancel only if the server takes each packet for a running total.
fn steers_by_mouse(old: &OldClient, witness: &Witness) {
    // As it takes the mouse, the client moves it to the middle, which turns the ship.
    old.xdotool("key KP_Enter sleep 0.5 mousemove_relative 1 0 sleep 1");
    let start = witness.sees_ship("Old", "the ship", |_| true).heading;
    old.xdotool("mousemove_relative 40 0");
    witness.sees_ship("Old", "the mouse's turn", |ship| ship.heading != start);
    old.xdotool("mousemove_relative -- -40 0");
    witness.sees_ship("Old", "the turn back", |ship| ship.heading == start);
    old.xdotool("key KP_Enter");
}
