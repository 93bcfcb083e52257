//! What a server costs with many ships, as network clients and as robots, at one density.
//!
//! `-- 200`, say, runs only the games of that size, and `-- spectators` those that show what
//! watching costs. `-- rankings` shows what 100,000 stored pilots cost.
//! `XPILOT_BENCH_PORT` fixes the port, so that other
//! clients can join.

mod caves;

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_client::{Client, Follow, Login, PilotKey, State};
use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_pilot::{Key, Keys, PilotId};
use xpilot_ranks::{Day, Deed, Rankings};
use xpilot_server::{Config, Handle, Server};
use xpilot_wire::Badge;

const FPS: u32 = 50;
const STORED_PILOTS: u32 = 100_000;
const WARM_UP: Duration = Duration::from_secs(5);
/// As many ticks as the server's percentiles cover.
const MEASURED: Duration = Duration::from_secs(1000 / FPS as u64);
/// Blocks between bases.
const SPACING: i32 = 30;
/// The first byte of a frame.
const START: u8 = 6;
/// The percentage of the time for which each key is down.
const KEYS: [(Key, u32); 5] = [
    (Key::Shield, 20),
    (Key::FireShot, 50),
    (Key::TurnLeft, 30),
    (Key::TurnRight, 30),
    (Key::Thrust, 40),
];

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, but without the flag.
    if !env::args().any(|word| word == "--bench") {
        return Ok(());
    }
    let only = env::args().find_map(|word| word.parse::<u32>().ok());
    if env::args().any(|word| word == "spectators") {
        for (spectators, ships) in [(0, 0), (100, 0), (100, 25)] {
            println!("{spectators} spectators, who have chosen {ships} ships to follow:");
            measure(25, 0, (spectators, ships), None)?;
        }
        return Ok(());
    }
    if env::args().any(|word| word == "rankings") {
        return compare_rankings();
    }
    for (clients, robots) in [(25, 0), (200, 0), (250, 0), (0, 25), (0, 250)] {
        if only.is_none_or(|ships| ships == clients + robots) {
            measure(clients, robots, (0, 0), None)?;
        }
    }
    Ok(())
}

/// The games take turns, so that a busy machine slows each kind alike.
fn compare_rankings() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [empty, full] = ["empty", "full"].map(|name| folder.path().join(name));
    let mut rankings = Rankings::open(&full)?;
    let mut dice = Pcg32::new(1, 0);
    for number in 0..STORED_PILOTS / 2 {
        let [winner, loser] = ["Ace", "Bob"].map(|nick| xpilot_ranks::Pilot {
            badge: Badge(std::array::from_fn(|_| dice.next_u32() as u8)),
            nick: format!("{nick} {number}"),
        });
        rankings.note(&Deed::Duel { winner, loser }, Day::today());
    }
    rankings.save()?;
    drop(rankings);
    let began = Instant::now();
    Rankings::open(&full)?;
    let (time, megabytes) = (began.elapsed(), full.metadata()?.len() as f64 / 1e6);
    println!("{STORED_PILOTS} pilots take {megabytes:.1} MB, and open in {time:.2?}");
    for _ in 0..2 {
        for (name, file) in [("No", None), ("New", Some(&*empty)), ("Full", Some(&*full))] {
            println!("{name} rankings:");
            measure(25, 0, (0, 0), file)?;
        }
    }
    Ok(())
}

/// With no `chosen` ships, the spectators follow the action.
fn measure(
    clients: u32,
    robots: u32,
    (spectators, chosen): (u32, u32),
    rankings: Option<&Path>,
) -> Result<()> {
    let ships = clients + robots;
    let server = serve(((ships - 1).isqrt() + 1) as i32 * SPACING, robots, rankings)?;
    let mut pilots = Vec::new();
    for number in 0..clients + spectators {
        pilots.push(Pilot::new(number, number >= clients, server.local_addr())?);
        while pilots[number as usize].frames == 0 {
            fly(&mut pilots, Duration::ZERO)?;
        }
        if let Some(ship) = number.checked_rem(chosen) {
            (pilots[number as usize].client).follow(Follow::Pilot(PilotId(1 + ship as u16)));
        }
    }
    fly(&mut pilots, WARM_UP)?;

    pilots.iter_mut().for_each(|pilot| pilot.frames = 0);
    let (cpu, start) = (caves::cpu_seconds("server"), Instant::now());
    fly(&mut pilots, MEASURED)?;
    let ticks = start.elapsed().as_secs_f64() * f64::from(FPS);
    let cost = 1e6 * (caves::cpu_seconds("server") - cpu) / ticks;
    let game = server.summary();
    ensure!(game.players.len() >= ships as usize, "some have no seat");
    println!(
        "{clients} clients and {robots} robots, {} ships in all: {cost:.0} µs of CPU a tick, {:.1} for each ship",
        game.players.len(),
        cost / f64::from(ships)
    );
    let times = game.tick_times;
    let (median, slow) = (times.median, times.percentile_99);
    println!("  a tick takes {median:.2?}, and {slow:.2?} at the 99th percentile");
    if let Some(board) = &game.ranking {
        let cpu = caves::cpu_seconds("ranks");
        let deaths: u32 = game.tallies.iter().map(|it| it.deaths).sum();
        println!(
            "  with {} records, {deaths} deaths took {cpu:.3} s of CPU on the rankings' thread",
            board.pilots
        );
    }
    if let Some(fewest) = pilots.iter().map(|pilot| pilot.frames).min() {
        let share = 100.0 * f64::from(fewest) / ticks;
        println!("  the client that got fewest frames got {share:.1}%");
    }
    Ok(())
}

fn serve(side: i32, robots: u32, rankings: Option<&Path>) -> Result<Handle> {
    let mut layers = Layers::stock();
    for (name, value) in [
        ("FPS", FPS),
        ("minRobots", robots),
        ("maxRobots", robots),
        ("robotsLeave", 0),
        ("idleRun", 1),
        ("allowViewing", 1),
        ("maxClientsPerIP", 0),
    ] {
        layers.set(name, &value.to_string())?;
    }
    if let Some(file) = rankings {
        layers.set("rankingsFileName", &file.to_string_lossy())?;
    }
    let loaded = map::load(&Source::new("caves", caves::map(side, SPACING)), &layers);
    let map = Arc::new(loaded.map.context("the map has no grid")?);
    let port = env::var("XPILOT_BENCH_PORT").map_or(Ok(0), |port| port.parse())?;
    let config = Config::new(map, loaded.rules, loaded.host, 1);
    Ok(Server::bind((Ipv4Addr::LOCALHOST, port).into(), config)?.spawn()?)
}

/// Tends each at least once.
fn fly(pilots: &mut [Pilot], time: Duration) -> Result<()> {
    let end = Instant::now() + time;
    loop {
        thread::sleep(Duration::from_millis(2));
        pilots.iter_mut().try_for_each(Pilot::tend)?;
        if Instant::now() >= end {
            return Ok(());
        }
    }
}

/// A real client, which draws new keys in every fifth frame.
struct Pilot {
    client: Client,
    socket: UdpSocket,
    dice: Pcg32,
    frames: u32,
}

impl Pilot {
    fn new(number: u32, watches: bool, server: SocketAddr) -> Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        let mut login = Login::new(format!("P{number}"));
        (login.watches, login.key) = (watches, Some(PilotKey::new(&number.to_be_bytes())));
        Ok(Self {
            client: Client::new(Instant::now(), server, socket.local_addr()?.port(), login),
            socket,
            dice: Pcg32::new(number.into(), 0),
            frames: 0,
        })
    }

    fn tend(&mut self) -> Result<()> {
        let (mut buffer, now) = ([0; xpilot_wire::MAX_DATAGRAM], Instant::now());
        while let Ok((length, from)) = self.socket.recv_from(&mut buffer) {
            self.client.handle_datagram(now, from, &buffer[..length]);
            self.frames += u32::from(buffer[0] == START);
            if buffer[0] == START && self.frames.is_multiple_of(5) {
                let down = KEYS.iter().filter(|it| self.dice.next_u32() % 100 < it.1);
                self.client
                    .input(down.map(|it| it.0).collect::<Keys>().into());
            }
        }
        self.client.handle_timeout(now);
        while let Some(transmit) = self.client.poll_transmit() {
            self.socket.send_to(&transmit.datagram, transmit.to)?;
        }
        match self.client.state() {
            State::Closed(why) => bail!("a client has lost its game: {why}"),
            _ => Ok(()),
        }
    }
}
