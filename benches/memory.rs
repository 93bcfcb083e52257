//! The most memory that `xpilots` holds while robots and a pilot fly. It reads Linux's `/proc`.
//!
//! `XPILOT_BENCH_MAP` names a map. Without it, a large one is generated.

mod subject;

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;

use anyhow::{Context, Result, bail};
use xpilot_client::{Connection, Login, State};
use xpilot_pilot::{Key, Keys};

/// Five minutes of play at the usual 14 ticks a second, run faster.
const TICKS: u32 = 4200;
const FLAGS: &str = "-serverHost 127.0.0.1 -port 0 -seed 1 -FPS 200 +limitedLives \
                     -minRobots 8 -maxRobots 8 +restrictRobots +reserveRobotTeam";

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, but without the flag.
    if !std::env::args().any(|word| word == "--bench") {
        return Ok(());
    }
    let generated = tempfile::NamedTempFile::new()?;
    fs::write(&generated, subject::generated())?;
    let map = subject::chosen();
    let mut server = Server::start(map.as_deref().unwrap_or(generated.path()))?;
    let address = server.address()?;
    println!("peak once listening: {:.1} MiB", server.peak_mib()?);
    let ships = fly(address)?;
    let peak = server.peak_mib()?;
    println!("peak after {TICKS} ticks with {ships} ships: {peak:.1} MiB");
    Ok(())
}

/// Thrusts, turns and fires in bursts. Gives the number of ships in the game at the end.
fn fly(server: SocketAddr) -> Result<usize> {
    let (wake, woken) = mpsc::channel();
    let pilot = Connection::open(server, Login::new("Bench"), move || _ = wake.send(()))?;
    let mut first_tick = None;
    loop {
        woken.recv()?;
        let game = match pilot.state() {
            State::Connecting => continue,
            State::Playing(game) => game,
            State::Closed(why) => bail!(why.to_string()),
        };
        let ticks = game.view.tick - *first_tick.get_or_insert(game.view.tick);
        if ticks >= TICKS {
            return Ok(game.players.len());
        }
        let mut keys = Keys::NONE;
        keys.set(Key::Thrust, ticks % 20 < 10);
        keys.set(Key::TurnLeft, ticks % 30 < 2);
        keys.set(Key::Shield, ticks % 40 < 20);
        keys.set(Key::FireShot, ticks % 40 >= 20);
        pilot.input(keys.into());
    }
}

struct Server(Child);

impl Server {
    fn start(map: &Path) -> Result<Self> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xpilots"));
        command.env("XDG_CONFIG_HOME", env!("CARGO_TARGET_TMPDIR"));
        command.args(FLAGS.split_whitespace()).arg("-map").arg(map);
        command.env("RUST_LOG", "warn").stdout(Stdio::piped());
        Ok(Self(command.spawn()?))
    }

    fn address(&mut self) -> Result<SocketAddr> {
        let mut invitation = String::new();
        let output = self.0.stdout.as_mut().context("no output")?;
        BufReader::new(output).read_line(&mut invitation)?;
        let address = invitation.split(' ').find_map(|word| word.parse().ok());
        address.context("the server did not start")
    }

    fn peak_mib(&self) -> Result<f64> {
        let path = format!("/proc/{}/status", self.0.id());
        let status = fs::read_to_string(&path).context(path)?;
        let mut words = status.split_whitespace();
        let kib = words.find(|&word| word == "VmHWM:").and(words.next());
        Ok(kib.context("no VmHWM in the status")?.parse::<f64>()? / 1024.0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
