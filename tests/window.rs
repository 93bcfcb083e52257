//! The command line of `xpilot`, and its and `xp-replay`'s real windows under a display of the test's own.
#![cfg(test)]
#![cfg(all(feature = "window", target_os = "linux"))]

#[path = "window/layouts.rs"]
mod layouts;
#[path = "window/pointer.rs"]
mod pointer;

use std::fs;
use std::net::{SocketAddr, UdpSocket};
use std::process::{Child, Command};
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::{NamedTempFile, TempDir};
use xpilot_client::{Connection, Game, Login, State};
use xpilot_formats::{Source, map, options::Layers};
use xpilot_pilot::PilotId;
use xpilot_pilot::view::Ship;
use xpilot_replay::{Recorder, Writer};
use xpilot_sim::{Command as Order, Entrant, World};

fn xpilot(home: &TempDir, words: &str) -> Command {
    program(env!("CARGO_BIN_EXE_xpilot"), home, words)
}

/// With no display, no sound server and no settings file.
fn program(path: &str, home: &TempDir, words: &str) -> Command {
    let mut command = Command::new(path);
    command.args(words.split_whitespace()).current_dir(home);
    command.env("HOME", home.path());
    for name in [
        "DISPLAY",
        "WAYLAND_DISPLAY",
        "WAYLAND_SOCKET",
        "XPILOTRC",
        "XDG_CONFIG_HOME",
        "XDG_RUNTIME_DIR",
        "PULSE_SERVER",
        "PULSE_RUNTIME_PATH",
    ] {
        command.env_remove(name);
    }
    command
}

/// The exit status, and all that was printed. A program that serves instead of ending fails the test.
fn outcome(command: &mut Command) -> (i32, String) {
    let mut program = Running::start(command);
    let status = wait_for(&format!("{command:?} to end"), || {
        program.child.try_wait().unwrap()
    });
    (
        status.code().unwrap(),
        read(&program.output) + &read(&program.errors),
    )
}

fn read(file: &NamedTempFile) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned()
}

#[test]
fn the_command_line_is_answered_without_a_display() {
    let home = TempDir::new().unwrap();
    for (words, status, said) in [
        ("-help", 0, "xpilot HOST[:PORT]"),
        ("--version", 0, env!("CARGO_PKG_VERSION")),
        ("-shipshap x", 2, "did you mean `-shipShape`?"),
        ("--robbots=3", 2, "did you mean `--robots`?"),
        ("-name", 2, "needs a value"),
        ("-power 99", 2, "from 5 to 55"),
        ("-keyThrust Shift", 2, "`Shift`, which is no key"),
        ("-robots 3 127.0.0.1", 2, "`-robots` sets up a game of your"),
        ("127.0.0.1:x", 2, "not a port"),
        ("127.0.0.1:5 -port 6", 2, "two ports"),
        ("-school -robots 3", 2, "`-robots` does not go with it"),
        ("-join", 2, "needs a host"),
        ("cave.xp", 2, "-map cave.xp"),
        ("-map nowhere", 1, "`nowhere` is not found"),
    ] {
        let (code, printed) = outcome(&mut xpilot(&home, words));
        assert!(
            code == status && printed.contains(said),
            "{words}: {code}: {printed}"
        );
    }
}

/// The first line of its output, and what it has said on standard error by then.
fn beginning(command: &mut Command) -> (String, String) {
    let mut program = Running::start(command);
    (program.first_line(), read(&program.errors))
}

#[test]
fn the_game_goes_to_a_browser_when_asked_or_when_there_is_no_display() {
    let home = TempDir::new().unwrap();
    let server = UdpSocket::bind("127.0.0.1:0").unwrap();
    let foreign = format!("-browser {} -webPort 0", server.local_addr().unwrap());
    for (words, is_excused) in [("", true), ("-browser", false), (&foreign, false)] {
        let (line, printed) = beginning(&mut xpilot(&home, words));
        assert!(
            line.contains("http://127.0.0.1:"),
            "{words}: {line}: {printed}"
        );
        assert_eq!(
            printed.contains("no display") && printed.contains("DISPLAY"),
            is_excused
        );
    }
}

#[test]
fn a_doubtful_setting_or_ship_is_reported_with_its_place() {
    let home = TempDir::new().unwrap();
    let settings =
        "xpilot.gameFont: fixed\nxpilot.power: lots\nxpilot*shipShape: (SH: 1,0 0,1 0,0)\n";
    fs::write(home.path().join(".xpilotrc"), settings).unwrap();
    let (_, printed) = beginning(&mut xpilot(&home, ""));
    for said in [
        ".xpilotrc:2:15",
        ".xpilotrc:3:",
        "default one",
        "no display",
    ] {
        assert!(printed.contains(said), "{said}: {printed}");
    }
    assert!(!printed.contains("gameFont"), "{printed}");
}

/// Ends its process when the test ends, however that happens.
struct Running {
    child: Child,
    /// Files, since a pipe can block either end for ever.
    output: NamedTempFile,
    errors: NamedTempFile,
}

impl Running {
    fn start(command: &mut Command) -> Self {
        let [output, errors] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        command.stdout(output.reopen().unwrap());
        let child = command.stderr(errors.reopen().unwrap()).spawn();
        let child = child.unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
        Self {
            child,
            output,
            errors,
        }
    }

    fn first_line(&mut self) -> String {
        wait_for("a first line", || {
            let ending = self.child.try_wait().unwrap();
            assert_eq!(ending, None, "{}", read(&self.errors));
            Some(read(&self.output).split_once('\n')?.0.to_owned())
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn wait_for<T>(what: &str, mut condition: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(found) = condition() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        sleep(Duration::from_millis(20));
    }
}

struct Screen {
    display: String,
    folder: TempDir,
    _server: Running,
}

impl Screen {
    fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let words = "-displayfd 1 -nolisten tcp -noreset -screen 0 800x600x24 -fbdir";
        let mut xvfb = Command::new("Xvfb");
        let mut server = Running::start(xvfb.args(words.split(' ')).arg(folder.path()));
        Self {
            display: format!(":{}", server.first_line()),
            folder,
            _server: server,
        }
    }

    fn set_layout(&self, layout: &str) {
        let mut setxkbmap = Command::new("setxkbmap");
        let (status, said) = outcome(setxkbmap.arg(layout).env("DISPLAY", &self.display));
        assert_eq!(status, 0, "{said}");
    }

    fn try_xdotool(&self, words: &str) -> bool {
        let mut xdotool = Command::new("xdotool");
        outcome(xdotool.args(words.split(' ')).env("DISPLAY", &self.display)).0 == 0
    }

    fn xdotool(&self, words: &str) {
        assert!(self.try_xdotool(words), "xdotool {words}");
    }

    /// The highest row in which a long blue line crosses the view, to the right of the HUD.
    fn floor(&self) -> Option<usize> {
        // An XWD file: a header of big-endian words, a colour table, and pixels as B, G, R, 0.
        let file = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let word = |n: usize| u32::from_be_bytes(file.as_chunks().0[n]) as usize;
        let mut rows = file[word(0) + 12 * word(19)..].chunks(word(12));
        let is_blue = |&[blue, _, red, _]: &[u8; 4]| blue > 150 && red < 100;
        rows.position(|row| row.as_chunks().0[700..780].iter().all(is_blue))
    }
}

/// A second pilot, without a window.
struct Witness(Connection);

impl Witness {
    fn sees<T>(&self, what: &str, find: impl Fn(&Arc<Game>) -> Option<T>) -> T {
        wait_for(what, || match self.0.state() {
            State::Playing(game) => find(&game),
            State::Connecting => None,
            State::Closed(why) => panic!("{why}"),
        })
    }

    /// Waits for a line, and checks how often it has been said.
    fn hears(&self, line: &str, times: usize) {
        let count = |game: &Arc<Game>| game.messages.iter().filter(|it| it.text == line).count();
        let heard = self.sees(line, |game| Some(count(game)).filter(|&count| count > 0));
        assert_eq!(heard, times, "{line}");
    }

    fn sees_ship(&self, what: &str, test: impl Fn(&Ship) -> bool) -> Ship {
        self.sees(what, |game| {
            let pilot = game.players.iter().find(|player| player.nick == "Ace")?.id;
            let ship = game.view.ships.iter().find(|ship| ship.pilot == pilot)?;
            test(ship).then_some(*ship)
        })
    }
}

/// Two bases on a floor, under open and weightless space.
fn hangar() -> String {
    let sky = format!("{}\n", " ".repeat(30)).repeat(12);
    let bases = format!("{:^30}", "_  _");
    let floor = "x".repeat(30);
    format!("gravity: 0\nmapData: \\multiline: END\n{sky}{bases}\n{floor}\nEND\n")
}

/// The pilot Ace in a window that has the focus, and a witness in the same game.
struct Flight {
    witness: Witness,
    program: Running,
    screen: Screen,
    /// The row of the screen that shows the floor at first.
    floor: usize,
    _home: TempDir,
}

const FOCUS: &str = "search --onlyvisible --name XPilot windowfocus --sync";

impl Flight {
    fn start(layout: &str, flags: &str) -> Self {
        let screen = Screen::start();
        screen.set_layout(layout);
        let home = TempDir::new().unwrap();
        fs::write(home.path().join("hangar.xp"), hangar()).unwrap();
        // Friction stops the ship within the witness's sight, and it cannot crash on the way.
        let words = format!(
            "-map hangar -robots 0 -friction 0.3 -edgeBounce -serverHost 127.0.0.1 -port 0 \
             -name Ace -power 20 -geometry 800x600+0+0 {flags}"
        );
        let mut program = Running::start(xpilot(&home, &words).env("DISPLAY", &screen.display));
        let invitation = program.first_line();
        let address = invitation
            .split(['`', ' '])
            .find_map(|word| word.parse().ok());
        let address: SocketAddr = address.expect("the invitation gives the address");

        let floor = wait_for("the floor to be drawn", || screen.floor());
        wait_for("the focus", || screen.try_xdotool(FOCUS).then_some(()));
        let mut login = Login::new("Witness");
        login.viewport.size = glam::IVec2::splat(1024);
        let witness = Witness(Connection::open(address, login, || ()).unwrap());
        witness.sees_ship("a shielded ship", |ship| ship.devices.shield);
        Self {
            witness,
            program,
            screen,
            floor,
            _home: home,
        }
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn keys_pressed_in_the_window_fly_the_ship() {
    let mut flight = Flight::start("us", "");
    let (screen, witness, floor) = (&flight.screen, &flight.witness, flight.floor);
    let start = witness.sees_ship("a shielded ship", |ship| ship.devices.shield);

    screen.xdotool("keydown Up");
    witness.sees_ship("a climb", |ship| ship.position.y > start.position.y + 30.0);
    screen.xdotool("keyup Up");
    wait_for("the floor to sink on the screen", || {
        screen.floor().filter(|&now| now > floor + 25)
    });

    screen.xdotool("keydown Return");
    witness.sees("a shot", |game| game.view.shots.first().copied());
    // Giving the focus to the root window lets go of the key.
    screen.xdotool("search --maxdepth 0 --name ^$ windowfocus --sync");
    witness.sees_ship("the shield to return", |ship| ship.devices.shield);
    screen.xdotool("keyup Return");
    screen.xdotool(FOCUS);
    screen.xdotool("key Down");
    witness.sees_ship("the shield to drop", |ship| !ship.devices.shield);

    screen.xdotool("keydown Left");
    witness.sees_ship("a turn", |ship| ship.heading != start.heading);
    screen.xdotool("keyup Left");

    screen.xdotool("key m h i Return");
    witness.sees("the chat", |game| {
        let mut messages = game.messages.iter();
        messages
            .any(|message| message.text == "hi [Ace]")
            .then_some(())
    });

    // Unlike a series of keys, a click on Quit does no harm if it comes before the menu.
    screen.xdotool("key F10");
    let status = wait_for("the menu to quit", || {
        screen.xdotool("mousemove 746 39 click 1");
        flight.program.child.try_wait().unwrap()
    });
    assert!(status.success());
}

/// Ten minutes without gravity. The second pilot hangs higher, and so does the first at the end.
fn recorded_hangar() -> Vec<u8> {
    let source = Source::new("hangar.xp", format!("FPS: 1\n{}", hangar()));
    let loaded = map::load(&source, &Layers::stock());
    let mut world = World::new(loaded.map.unwrap().into(), loaded.rules, 1);
    let mut recorder = Recorder::new(&world);
    let lift = |world: &World, pilot| {
        let mut placement = world.placement(pilot).unwrap();
        placement.position.y += 60.0;
        Order::Place(pilot, placement)
    };
    let pilots = [PilotId(1), PilotId(2)];
    let join = |pilot| Order::Join(pilot, Entrant::robot(Default::default(), None));
    for tick in 0..600 {
        let commands = match tick {
            0 => pilots.map(join).into(),
            1 => vec![lift(&world, pilots[1])],
            570 => vec![lift(&world, pilots[0])],
            _ => Vec::new(),
        };
        recorder.step(&mut world, &commands);
    }
    recorder.cut(&world);
    let mut writer = Writer::new(Vec::new()).unwrap();
    while let Some(take) = recorder.poll_take() {
        writer.write(take).unwrap();
    }
    writer.finish().unwrap()
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_recording_is_watched_through_either_pilot_s_eyes_and_at_any_time() {
    let screen = Screen::start();
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("game.xpr"), recorded_hangar()).unwrap();
    let mut viewer = program(env!("CARGO_BIN_EXE_xp-replay"), &home, "game.xpr");
    let mut viewer = Running::start(viewer.env("DISPLAY", &screen.display));

    // The window opens larger than this screen, so the floor shows once it has been made to fit.
    let fit =
        "search --onlyvisible --name XPilot windowmove 0 0 windowsize 800 600 windowfocus --sync";
    wait_for("the window", || screen.try_xdotool(fit).then_some(()));
    let floor = wait_for("the floor", || screen.floor().filter(|&row| row < 330));

    for (deed, is_lifted) in [
        ("key n", true),
        ("key p", false),
        ("key End", true),
        ("key Home", false),
        ("key bracketright", true),
        ("key bracketleft", false),
        ("mousemove 780 555 click 1", true),
    ] {
        screen.xdotool(deed);
        wait_for(&format!("`{deed}` to move the floor"), || {
            screen
                .floor()
                .filter(|&row| (row > floor + 25) == is_lifted)
        });
    }
    screen.xdotool("key q");
    let status = wait_for("the viewer to quit", || viewer.child.try_wait().unwrap());
    assert!(status.success(), "{}", read(&viewer.errors));
}
