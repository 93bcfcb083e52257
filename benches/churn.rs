//! Whether `xpilots` gives back the memory of pilots who have left. It reads Linux's `/proc`.
//!
//! A thousand pilots join, fly and leave, ten at a time. One in ten vanishes without a goodbye.

use std::io::{BufRead, BufReader};
use std::net::{SocketAddr, UdpSocket};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use xpilot_client::{Client, Disconnect, Login, State};
use xpilot_pilot::{Key, Keys};

const AT_ONCE: usize = 10;
const FLAGS: &str = "-serverHost 127.0.0.1 -port 0 -seed 1 -FPS 100 -maxClientsPerIP 0 -edgeWrap";
/// The server gives a silent pilot 30 s.
const TIME_OUT: Duration = Duration::from_secs(32);

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, but without the flag.
    if !std::env::args().any(|word| word == "--bench") {
        return Ok(());
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_xpilots"));
    command.env("XDG_CONFIG_HOME", env!("CARGO_TARGET_TMPDIR"));
    command.args(FLAGS.split_whitespace());
    let sky = format!("\n{}", ".".repeat(150)).repeat(59);
    command.args(["-mapData", &("_....".repeat(30) + &sky)]);
    let mut server = command
        .env("RUST_LOG", "warn")
        .stdout(Stdio::piped())
        .spawn()?;
    let mut invitation = String::new();
    BufReader::new(server.stdout.as_mut().context("no output")?).read_line(&mut invitation)?;
    let address = invitation.split(' ').find_map(|word| word.parse().ok());
    let outcome = measure(address.context("the server did not start")?, server.id());
    server.kill()?;
    server.wait()?;
    outcome
}

fn measure(server: SocketAddr, process: u32) -> Result<()> {
    let mut sizes = Vec::new();
    for hundred in 0..10 {
        for first in (100 * hundred..).step_by(AT_ONCE).take(100 / AT_ONCE) {
            thread::scope(|scope| {
                let visit = |number| scope.spawn(move || visit(server, number));
                let visits: Vec<_> = (first..first + AT_ONCE).map(visit).collect();
                (visits.into_iter()).try_for_each(|it| it.join().ok().context("a panic")?)
            })?;
        }
        thread::sleep(TIME_OUT);
        let kib = resident_kib(process)?;
        println!("after {:4} pilots: {kib} KiB", 100 * (hundred + 1));
        sizes.push(kib);
    }
    let growth = 100.0 * (sizes[9] / sizes[0] - 1.0);
    println!("growth from 100 to 1000: {growth:+.1}%");
    ensure!(growth <= 5.0, "that is more than 5%");
    Ok(())
}

/// Flies and fires for ten ticks.
fn visit(server: SocketAddr, number: usize) -> Result<()> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    socket.set_read_timeout(Some(Duration::from_millis(50)))?;
    let (port, login) = (
        socket.local_addr()?.port(),
        Login::new(format!("P{number}")),
    );
    let mut client = Client::new(Instant::now(), server, port, login);
    client.talk("hello");
    let (mut buffer, mut first_tick) = ([0; 4096], None);
    loop {
        while let Some(transmit) = client.poll_transmit() {
            socket.send_to(&transmit.datagram, transmit.to)?;
        }
        if let Ok((length, from)) = socket.recv_from(&mut buffer) {
            client.handle_datagram(Instant::now(), from, &buffer[..length]);
        }
        client.handle_timeout(Instant::now());
        match client.state() {
            State::Playing(game)
                if game.view.tick < *first_tick.get_or_insert(game.view.tick) + 10 =>
            {
                client.input(Keys::from_iter([Key::Thrust, Key::FireShot]).into());
            }
            State::Playing(_) if number.is_multiple_of(10) => return Ok(()),
            State::Playing(_) => break,
            State::Closed(why) => bail!("pilot {number}: {why}"),
            _ => {}
        }
    }
    client.close(Disconnect::Left);
    while let Some(transmit) = client.poll_transmit() {
        socket.send_to(&transmit.datagram, transmit.to)?;
    }
    Ok(())
}

fn resident_kib(process: u32) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status"))?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    Ok(line
        .context("no VmRSS in the status")?
        .trim_end_matches("kB")
        .trim()
        .parse()?)
}
