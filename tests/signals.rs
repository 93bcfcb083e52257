//! Each program, ended by a real signal.
#![cfg(test)]
#![cfg(target_os = "linux")]

#[expect(dead_code, reason = "other tests use the rest")]
mod rig;

use std::fs::{self, File};
use std::net::SocketAddr;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::sync::Arc;

use rig::{Running, Witness, wait_for};
use signal_hook::consts::{SIGHUP, SIGINT};
use tempfile::TempDir;
use xpilot_client::{Disconnect, Login, State};
use xpilot_replay::{Ending, Recording};

const SIGNALS: [&str; 3] = ["INT", "TERM", "HUP"];
const XPILOT: &str = env!("CARGO_BIN_EXE_xpilot");
const XPILOTS: &str = env!("CARGO_BIN_EXE_xpilots");
const RECORDED_GAME: &str = "-map yard.xp -serverHost 127.0.0.1 -port 0 -recordFile game.xpr";

fn home() -> TempDir {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("yard.xp"), rig::yard()).unwrap();
    home
}

/// Each write to its standard error fails, as it does once a terminal is gone.
fn program(path: &str, home: &TempDir, words: &str) -> Command {
    // If the tests run under `nohup`, this keeps their programs from ignoring SIGHUP too.
    signal_hook::flag::register(SIGHUP, Arc::default()).unwrap();
    let mut command = Command::new(path);
    command.args(words.split_whitespace()).current_dir(home);
    command.env_clear().env("HOME", home.path());
    command.stderr(File::create("/dev/full").unwrap());
    command
}

/// The program, and the address in its invitation.
fn serve(command: &mut Command) -> (Running, SocketAddr) {
    let mut server = Running::start(command);
    let invitation = server.first_line();
    let address = invitation.split(' ').find_map(|word| word.parse().ok());
    (server, address.expect("the invitation gives the address"))
}

fn send(signal: &str, program: &Running) {
    let script = format!("kill -{signal} {}", program.0.id());
    let status = Command::new("sh").args(["-c", &script]).status();
    assert!(status.unwrap().success());
}

fn end(signal: &str, program: &mut Running) -> ExitStatus {
    send(signal, program);
    wait_for("the end", || program.0.try_wait().unwrap())
}

fn flies_on(witness: &Witness) {
    let seen = witness.sees("the game", |game| Some(game.view.tick));
    witness.sees("more ticks", |game| {
        (game.view.tick > seen + 14).then_some(())
    });
}

fn assert_game_ends_cleanly(signal: &str, command: &mut Command, home: &TempDir) {
    let (mut server, address) = serve(command);
    let witness = Witness::join(address, Login::new("Ann"));
    assert!(end(signal, &mut server).success(), "{signal}");
    let why = wait_for("the goodbye", || match witness.0.state() {
        State::Closed(why) => Some(why),
        _ => None,
    });
    assert_eq!(why, Disconnect::Ended("server exiting".into()), "{signal}");
    let recording = Recording::new(fs::read(home.path().join("game.xpr")).unwrap()).unwrap();
    assert_eq!(recording.ending(), &Ending::Complete, "{signal}");
    assert!(!recording.duration().is_zero());
}

#[test]
fn a_server_and_a_browser_s_game_say_goodbye_and_finish_their_recordings() {
    for (path, words) in [(XPILOTS, "+noQuit"), (XPILOT, "-browser -webPort 0")] {
        for signal in SIGNALS {
            let (home, words) = (home(), format!("{words} {RECORDED_GAME}"));
            assert_game_ends_cleanly(signal, &mut program(path, &home, &words), &home);
        }
    }
}

#[test]
fn a_server_outlives_its_terminal_while_no_quit_is_on() {
    let home = home();
    let (mut server, address) = serve(&mut program(XPILOTS, &home, RECORDED_GAME));
    for nick in ["Ann", "Bob", "Cy"] {
        send("HUP", &server);
        flies_on(&Witness::join(address, Login::new(nick)));
    }
    assert!(end("TERM", &mut server).success());
}

/// `join` gives the command for a server's address.
fn assert_pilot_says_goodbye(join: impl Fn(&TempDir, SocketAddr) -> Command) {
    let home = home();
    let (_server, address) = serve(&mut program(XPILOTS, &home, RECORDED_GAME));
    let witness = Witness::join(address, Login::new("Ann"));
    for signal in SIGNALS {
        let mut command = join(&home, address);
        let mut pilot = Running::start(command.args(["-name", signal]));
        witness.sees_ship(signal, "the pilot", |_| true);
        assert!(end(signal, &mut pilot).success(), "{signal}");
        // Without a goodbye the server would hold the name for half a minute.
        flies_on(&Witness::join(address, Login::new(signal)));
        witness.hears(&format!("{signal} left this world."));
    }
}

#[test]
fn a_bot_says_goodbye() {
    assert_pilot_says_goodbye(|home, server| program(XPILOT, home, &format!("-bot {server}")));
}

#[test]
fn a_bot_that_was_started_with_nohup_flies_on() {
    let home = home();
    let (_server, address) = serve(&mut program(XPILOTS, &home, RECORDED_GAME));
    let witness = Witness::join(address, Login::new("Ann"));
    let mut nohup = program("/usr/bin/nohup", &home, "");
    let mut bot = Running::start(nohup.args([XPILOT, "-bot", &address.to_string()]));
    witness.sees_ship("Bot", "the bot", |_| true);
    send("HUP", &bot);
    flies_on(&witness);
    assert_eq!(bot.0.try_wait().unwrap(), None);
}

#[test]
fn a_second_signal_ends_a_program_that_is_stuck() {
    // It waits for ever to read its robots from a pipe that nobody writes to.
    let home = home();
    let pipe = home.path().join("pipe");
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let mut command = program(XPILOT, &home, "-browser -webPort 0 -robotFile pipe");
    let mut stuck = Running::start(&mut command);
    let _writer = File::create(&pipe).unwrap();
    let status = wait_for("the end", || {
        let status = stuck.0.try_wait().unwrap();
        status.is_none().then(|| send("INT", &stuck));
        status
    });
    assert_eq!(status.signal(), Some(SIGINT));
}

#[cfg(feature = "window")]
mod windows {
    use std::path::Path;
    use std::process::Stdio;

    use super::*;

    fn display() -> (Running, String) {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -nolisten tcp -noreset -screen 0 800x600x24".split(' '));
        let mut server = Running::start(xvfb.stderr(Stdio::null()));
        let name = format!(":{}", server.first_line());
        (server, name)
    }

    fn on(display: &str, mut command: Command) -> Command {
        command.env("DISPLAY", display);
        command
    }

    #[test]
    #[ignore = "needs Xvfb"]
    fn the_game_s_window_ends_cleanly_alone_or_on_a_server() {
        let (_server, name) = display();
        for signal in SIGNALS {
            let home = home();
            let mut solo = on(&name, program(XPILOT, &home, RECORDED_GAME));
            assert_game_ends_cleanly(signal, &mut solo, &home);
        }
        assert_pilot_says_goodbye(|home, at| on(&name, program(XPILOT, home, &at.to_string())));
    }

    #[test]
    #[ignore = "needs Xvfb and xdotool"]
    fn a_pilot_s_recording_is_completed_by_a_signal_and_survives_a_kill() {
        for (signal, is_complete) in [("HUP", true), ("KILL", false)] {
            let (home, (_display, name)) = (home(), display());
            let (_server, address) = serve(&mut program(XPILOTS, &home, RECORDED_GAME));
            let witness = Witness::join(address, Login::new("Ann"));
            let words = format!("-name Ace {address}");
            let mut pilot = Running::start(&mut on(&name, program(XPILOT, &home, &words)));
            witness.sees_ship("Ace", "the pilot", |_| true);
            let (folder, mut xdotool) = (
                home.path().join(".config/xpilot/recordings"),
                on(&name, Command::new("xdotool")),
            );
            xdotool.args(
                "search --onlyvisible --name XPilot windowfocus --sync key alt+v sleep 3"
                    .split(' '),
            );
            wait_for("the key to start it", || {
                xdotool.output().unwrap();
                folder.exists().then_some(())
            });
            let file = wait_for("a second of it", || {
                let file = fs::read_dir(&folder).ok()?.next()?.ok()?.path();
                let recording = Recording::new(fs::read(&file).ok()?).ok()?;
                (recording.duration().as_secs() > 0).then_some(file)
            });
            assert_eq!(end(signal, &mut pilot).success(), is_complete);

            let mut verify = Command::new(env!("CARGO_BIN_EXE_xp-replay"));
            let output = verify.arg("--verify").arg(file).output().unwrap();
            let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(
                output.status.success() && said.contains("as Ace saw it"),
                "{said}"
            );
            assert_eq!(said.contains("cut-off"), !is_complete, "{said}");
        }
    }

    #[test]
    #[ignore = "needs Xvfb and xdotool"]
    fn the_editors_and_the_viewer_close_without_a_question() {
        let recording = Path::new(env!("CARGO_MANIFEST_DIR"));
        let recording = recording.join("crates/replay/fixtures/rules-1.xpr");
        let programs = [
            (env!("CARGO_BIN_EXE_xp-map"), Path::new("edit")),
            (env!("CARGO_BIN_EXE_xp-ship"), Path::new("edit")),
            (env!("CARGO_BIN_EXE_xp-replay"), &recording),
        ];
        for ((path, word), signal) in programs.into_iter().zip(SIGNALS) {
            let (home, (_server, name)) = (home(), display());
            let mut window = Running::start(on(&name, program(path, &home, "")).arg(word));
            // The click leaves unsaved work in an editor.
            let words =
                "search --onlyvisible --name XPilot sleep 1 mousemove 500 300 click 1 sleep 1";
            let mut xdotool = on(&name, Command::new("xdotool"));
            xdotool.args(words.split(' '));
            wait_for("the window", || {
                xdotool.output().unwrap().status.success().then_some(())
            });
            assert!(end(signal, &mut window).success(), "{path}");
        }
    }
}
