//! Programs that a test runs, and a pilot without a window who watches them.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use xpilot_client::{Connection, Game, Login, State};
use xpilot_pilot::view::Ship;

/// Ends its process when the test ends, however that happens.
pub(crate) struct Running(pub(crate) Child);

impl Running {
    pub(crate) fn start(command: &mut Command) -> Self {
        let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn();
        Self(child.unwrap_or_else(|cause| panic!("{command:?}: {cause}")))
    }

    pub(crate) fn first_line(&mut self) -> String {
        let mut line = String::new();
        let mut output = BufReader::new(self.0.stdout.as_mut().unwrap());
        output.read_line(&mut line).unwrap();
        line.trim().to_owned()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) fn wait_for<T>(what: &str, mut condition: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        if let Some(found) = condition() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        sleep(Duration::from_millis(20));
    }
}

/// With no display.
pub(crate) fn xpilot(words: &str, server: SocketAddr) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xpilot"));
    command.args(words.split(' ')).arg(server.to_string());
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    // A bot keeps its key there.
    command.env("XDG_CONFIG_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

/// An open square that one view takes in, with four bases in a row and no gravity.
pub(crate) fn yard() -> String {
    let sky = format!("{:32}\n", "").repeat(15);
    let bases = format!("{:^32}\n{:32}", "_   _   _   _", "");
    let options =
        "mapName: Yard\nmapWidth: 32\nmapHeight: 32\nedgeWrap: yes\ngravity: 0\nmaxRobots: 0";
    format!("{options}\nmapData: \\multiline: End\n{sky}{bases}\n{sky}End\n")
}

/// Our server, on a free port.
pub(crate) fn xpilots(map: &std::path::Path, words: &str) -> (Running, SocketAddr) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xpilots"));
    command.env("XDG_CONFIG_HOME", env!("CARGO_TARGET_TMPDIR"));
    command.args(["-serverHost", "127.0.0.1", "-port", "0", "-map"]);
    command.arg(map).args(words.split_whitespace());
    let mut server = Running::start(command.stderr(Stdio::null()));
    let invitation = server.first_line();
    let address = invitation.split(' ').find_map(|word| word.parse().ok());
    (server, address.expect("the invitation gives the address"))
}

pub(crate) struct Witness(pub(crate) Connection);

impl Witness {
    pub(crate) fn join(server: SocketAddr, mut login: Login) -> Self {
        login.viewport.size = glam::IVec2::splat(1024);
        let witness = Self(Connection::open(server, login, || ()).unwrap());
        witness.sees("the game", |_| Some(()));
        witness
    }

    pub(crate) fn sees<T>(&self, what: &str, find: impl Fn(&Game) -> Option<T>) -> T {
        wait_for(what, || match self.0.state() {
            State::Playing(game) => find(&game),
            State::Connecting => None,
            State::Closed(why) => panic!("{why}, while waiting for {what}"),
        })
    }

    pub(crate) fn sees_ship(&self, nick: &str, what: &str, test: impl Fn(&Ship) -> bool) -> Ship {
        self.sees(what, |game| {
            let pilot = game.players.iter().find(|player| player.nick == nick)?.id;
            let ship = game.view.ships.iter().find(|ship| ship.pilot == pilot)?;
            test(ship).then_some(*ship)
        })
    }

    pub(crate) fn hears(&self, text: &str) {
        self.sees(text, |game| {
            let mut messages = game.messages.iter();
            messages
                .any(|message| message.text.contains(text))
                .then_some(())
        });
    }
}
