//! Our client on each original server, and each original client on ours. `docs/originals.md` says
//! how to run these.
#![cfg(test)]
#![cfg(target_os = "linux")]

#[path = "originals/on_ng.rs"]
mod on_ng;
#[path = "originals/on_ours.rs"]
mod on_ours;
mod rig;

use std::net::{SocketAddr, UdpSocket};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use on_ours::{our_server_hosts, our_server_hosts_polygons};
use rig::{Running, Witness, wait_for, xpilot};
use tempfile::TempDir;
use xpilot_client::{Login, inquiry};
use xpilot_formats::Ship;
use xpilot_pilot::{Key, Keys};

/// 18 points, of which XPilot 3.1 has room for 16.
const SHAPE: &str = "(SH: 15,0 10,3 0,3 -3,8 3,8 3,12 -13,12 -13,8 -10,3 -10,-3 -13,-8 -13,-12 \
                     3,-12 3,-8 -3,-8 0,-3 10,-3 13,-2)(EN: -10,0)(MG: 15,0)";
const OLD_SHAPE: &str = "(6,1,5)(15,0)(-5,12)(-13,8)(-5,0)(-13,-8)(-5,-12)";
const COURT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/rig/court.xp2");
const FOUR_STEPS: &str = "-stepsPerTick 4";
const NG_PACE: &str = "-gameSpeed 12.5 -FPS 50";

fn original(name: &str, home: &TempDir) -> Command {
    let interfaces = fs::read_to_string("/proc/net/route").unwrap();
    assert!(
        interfaces.lines().count() <= 1,
        "the originals call out to the internet: use `unshare -n`"
    );
    let folder = env::var_os("XPILOT_ORIGINALS").expect("XPILOT_ORIGINALS names their folder");
    let mut command = Command::new(PathBuf::from(folder).join(name));
    command.env("HOME", home.path()).current_dir(home);
    command
}

fn home_with_map() -> (TempDir, PathBuf) {
    let home = TempDir::new().unwrap();
    let map = home.path().join("yard.xp");
    fs::write(&map, rig::yard()).unwrap();
    (home, map)
}

fn assert_flies(witness: &Witness, nick: &str, shape: &str, points: usize) {
    let shown = witness.sees("the ship's shape", |game| {
        let player = game.players.iter().find(|player| player.nick == nick)?;
        Some(player.ship.outline().to_vec())
    });
    assert_eq!(shown, Ship::parse(shape).unwrap().0.outline()[..points]);
}

/// Waits until it answers.
fn original_server(
    version: &str,
    home: &TempDir,
    map: &Path,
    flags: &str,
) -> (Running, SocketAddr) {
    let free = UdpSocket::bind("127.0.0.1:0").and_then(|socket| socket.local_addr());
    let address: SocketAddr = free.unwrap();
    let mut server = original(&format!("xpilots-{version}"), home);
    server.args([
        "+reportMeta",
        "-idleRun",
        "-noQuit",
        "-contactPort",
        &address.port().to_string(),
    ]);
    if !version.starts_with('3') {
        server.args(["-serverHost", "127.0.0.1"]);
    }
    let server = Running::start(server.arg("-map").arg(map).args(flags.split_whitespace()));
    wait_for("the server", || inquiry::status(address).ok());
    (server, address)
}

fn our_client_plays_on(version: &str, points: usize) {
    let (home, map) = home_with_map();
    let (_server, address) = original_server(version, &home, &map, "");
    let status = inquiry::status(address).unwrap();
    assert!(status.text.contains("Yard"), "{}", status.text);
    assert_eq!(
        inquiry::options(address).unwrap()["gravity"].parse(),
        Ok(0.0)
    );

    let mut login = Login::new("Ace");
    login.ship = Ship::parse(SHAPE).unwrap().0;
    let ace = Witness::join(address, login);
    assert_flies(&ace, "Ace", SHAPE, points);
    ace.0.talk("hello");
    ace.hears("hello [Ace]");
    let hold = |key| ace.0.input(Keys::from_iter([key]).into());
    hold(Key::Thrust);
    ace.sees_ship("Ace", "a climb", |ship| ship.velocity.y > 2.0);
    hold(Key::Shield);
    hold(Key::FireShot);
    ace.sees("a shot in flight", |game| {
        game.view
            .shots
            .iter()
            .any(|shot| shot.velocity.y > 4.0)
            .then_some(())
    });

    let _bot = Running::start(&mut xpilot("-bot", address));
    let start = ace.sees_ship("Bot", "the bot", |_| true);
    ace.sees_ship("Bot", "the bot to steer", |ship| {
        ship.heading != start.heading && ship.velocity.length() > 0.5
    });
}

fn our_client_watches_on(version: &str) {
    let (home, map) = home_with_map();
    let (_server, address) = original_server(version, &home, &map, "-allowViewing");
    let ace = Witness::join(address, Login::new("Ace"));
    let flier = ace.sees("its own ship", |game| Some(game.me));
    let mut login = Login::new("Eye");
    login.watches = true;
    let eye = Witness::join(address, login.clone());
    eye.sees("Ace's view", |game| {
        (game.watching.as_ref()?.followed == Some(flier)).then_some(())
    });
    eye.0.play(&login);
    eye.sees("a ship of its own", |game| {
        (game.watching.is_none() && game.view.hud.flying).then_some(())
    });
}

macro_rules! pairings {
    ($($name:ident: $pairing:expr;)+) => {$(
        #[test]
        #[ignore = "needs the original programs"]
        fn $name() {
            $pairing;
        }
    )+};
}

pairings! {
    original_program_3_1_3_serves_us: our_client_plays_on("313", 16);
    original_program_3_3_0_serves_us: our_client_plays_on("330", 18);
    original_program_4_5_5_serves_us: our_client_plays_on("455", 18);
    original_program_ng_serves_us: our_client_plays_on("ng", 18);
    original_program_4_5_5_lets_us_watch: our_client_watches_on("455");
    original_program_ng_lets_us_watch: our_client_watches_on("ng");
    original_program_ng_serves_us_blocks_at_its_own_pace: on_ng::our_client_keeps_time_on_blocks();
    original_program_ng_serves_us_polygons: on_ng::our_client_plays_on_polygons(50);
    original_program_ng_serves_us_polygons_at_60_frames: on_ng::our_client_plays_on_polygons(60);
    original_program_ng_serves_us_polygons_at_100_frames: on_ng::our_client_plays_on_polygons(100);
    original_program_ng_serves_us_a_race_on_polygons: on_ng::our_client_races_on_polygons();
    original_program_3_1_3_joins_us: our_server_hosts("313", OLD_SHAPE, 6, "");
    original_program_3_3_0_joins_us: our_server_hosts("330", SHAPE, 18, "");
    original_program_4_5_5_joins_us: our_server_hosts("455", SHAPE, 18, "");
    original_program_ng_joins_us: our_server_hosts("ng", SHAPE, 18, "");
    original_program_3_3_0_joins_us_at_four_steps: our_server_hosts("330", SHAPE, 18, FOUR_STEPS);
    original_program_4_5_5_joins_us_at_four_steps: our_server_hosts("455", SHAPE, 18, FOUR_STEPS);
    original_program_ng_joins_us_at_its_own_pace: our_server_hosts("ng", SHAPE, 18, NG_PACE);
    original_program_3_3_0_joins_us_on_polygons: our_server_hosts_polygons("330");
    original_program_4_5_5_joins_us_on_polygons: our_server_hosts_polygons("455");
    original_program_ng_joins_us_on_polygons: our_server_hosts_polygons("ng");
}
