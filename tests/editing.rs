//! `xp-map edit` and `xp-ship edit` in a real window, with a witness who joins each test flight.
#![cfg(test)]
#![cfg(all(feature = "window", target_os = "linux"))]

#[expect(dead_code, reason = "other tests use the rest")]
mod rig;

use std::collections::BTreeMap;
use std::fs;
use std::net::{Ipv4Addr, SocketAddr};
use std::process::Command;

use rig::{Running, Witness, wait_for};
use tempfile::TempDir;
use xpilot_client::names::CALL_SIGNS;
use xpilot_client::{Connection, Login, State};

struct EditorWindow {
    program: Running,
    display: String,
    screen: Running,
}

impl EditorWindow {
    fn open(home: &TempDir, program: &str, file: Option<&str>) -> Self {
        let words = "-displayfd 1 -nolisten tcp -noreset -screen 0 1280x768x24";
        let mut screen = Running::start(Command::new("Xvfb").args(words.split(' ')));
        let display = format!(":{}", screen.first_line());
        let mut command = Command::new(program);
        command.arg("edit").args(file).current_dir(home).env_clear();
        command
            .env("HOME", home.path())
            .env("USER", "ace")
            .env("DISPLAY", &display);
        let window = Self {
            program: Running::start(&mut command),
            display,
            screen,
        };
        window.xdotool("search --onlyvisible --name editor windowmove 0 0 windowfocus --sync");
        window
    }

    /// Tries until it works, so a search waits for its window.
    fn xdotool(&self, words: &str) {
        let mut xdotool = Command::new("xdotool");
        xdotool.args(words.split(' ')).env("DISPLAY", &self.display);
        wait_for(words, || {
            xdotool.output().unwrap().status.success().then_some(())
        });
    }

    fn wait_for_title(&self, pattern: &str) {
        self.xdotool(&format!("search --name {pattern}"));
    }

    /// The program's sockets on loopback: its server's, and its client's, which looks the same.
    fn sockets(&self) -> Vec<SocketAddr> {
        let process = format!("/proc/{}", self.program.0.id());
        let files = fs::read_dir(format!("{process}/fd")).unwrap().flatten();
        let files: Vec<_> = files
            .filter_map(|file| fs::read_link(file.path()).ok())
            .collect();
        fs::read_to_string(format!("{process}/net/udp"))
            .unwrap()
            .lines()
            .filter_map(|line| {
                let fields: Vec<_> = line.split_whitespace().collect();
                let port = u16::from_str_radix(fields[1].strip_prefix("0100007F:")?, 16).ok()?;
                let is_ours = files.contains(&format!("socket:[{}]", fields[9]).into());
                (is_ours && fields[2].ends_with(":0000"))
                    .then_some((Ipv4Addr::LOCALHOST, port).into())
            })
            .collect()
    }

    /// Knocks at each socket, and stays with the one that lets it in.
    fn witness(&self) -> Witness {
        let mut knocks = BTreeMap::new();
        wait_for("a server", || {
            for socket in self.sockets() {
                let knock = || Connection::open(socket, Login::new("Witness"), || ()).unwrap();
                knocks.entry(socket).or_insert_with(knock);
            }
            let is_in = |knock: &Connection| matches!(knock.state(), State::Playing(_));
            let (&server, _) = knocks.iter().find(|(_, knock)| is_in(knock))?;
            knocks.remove(&server).map(Witness)
        })
    }

    /// There and back, and meanwhile the witness must come to see what is `expected`.
    fn test_flight(&self, expected: impl Fn(&xpilot_client::Game) -> bool) {
        self.xdotool("key F5");
        let witness = self.witness();
        witness.sees("the author's work", |game| expected(game).then_some(()));
        self.xdotool("key F5");
        wait_for("the server to stop", || {
            self.sockets().is_empty().then_some(())
        });
        self.wait_for_title("editor");
    }

    fn wait_for_its_end(mut self) {
        assert!(wait_for("the end", || self.program.0.try_wait().unwrap()).success());
    }
}

fn names_the_login(file: &str) -> bool {
    let file = file.to_lowercase();
    let mut words = file.split(|c: char| !c.is_alphabetic());
    words.any(|word| word == "ace" || word.ends_with("author"))
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_map_is_drawn_flown_with_robots_and_saved() {
    let home = TempDir::new().unwrap();
    let window = EditorWindow::open(&home, env!("CARGO_BIN_EXE_xp-map"), Some("den.xp"));
    window.xdotool("key underscore mousemove 400 500 mousedown 1 mousemove 800 500 mouseup 1");
    window.wait_for_title(r"^\*den\.xp");
    window.test_flight(|game| game.map.bases().len() > 20 && game.players.len() == 4);

    window.xdotool("key ctrl+s");
    window.wait_for_title(r"^den\.xp");
    let saved = fs::read_to_string(home.path().join("den.xp")).unwrap();
    assert!(saved.contains(&"_".repeat(20)));
    assert!(!names_the_login(&saved), "{saved}");
    window.xdotool("key ctrl+w");
    window.wait_for_its_end();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_ship_is_drawn_flown_and_kept_for_the_next_start() {
    let home = TempDir::new().unwrap();
    let has_five_corners = |game: &xpilot_client::Game| {
        let mut players = game.players.iter();
        let is_call_sign =
            |nick: &str| CALL_SIGNS.contains(&nick.trim_end_matches(char::is_numeric));
        players.any(|player| is_call_sign(&player.nick) && player.ship.outline().len() == 5)
    };
    let window = EditorWindow::open(&home, env!("CARGO_BIN_EXE_xp-ship"), None);
    window.xdotool("mousemove 650 150 click 1");
    window.wait_for_title(r"^\*untitled");
    window.test_flight(has_five_corners);

    // The button "Use as my ship".
    window.xdotool("mousemove 1130 277 click 1");
    let kept = home.path().join(".config/xpilot/ship.shp");
    wait_for("the ship to be kept", || kept.exists().then_some(()));
    assert!(!names_the_login(&fs::read_to_string(kept).unwrap()));
    drop(window);
    // Only the kept ship may bring the drawing back.
    fs::remove_dir_all(home.path().join(".config/xpilot/recovery")).unwrap();
    EditorWindow::open(&home, env!("CARGO_BIN_EXE_xp-ship"), None).test_flight(has_five_corners);
    assert!(!home.path().join(".xpilotrc").exists());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn unsaved_work_outlasts_a_kill_a_signal_and_a_lost_display() {
    let home = TempDir::new().unwrap();
    let recovery = || {
        let files = fs::read_dir(home.path().join(".config/xpilot/recovery"));
        let texts = files
            .into_iter()
            .flatten()
            .flatten()
            .map(|file| file.path());
        let texts = texts.filter(|path| path.extension().is_some_and(|it| it == "xp"));
        let texts = texts.filter_map(|path| fs::read_to_string(path).ok());
        String::from_iter(texts.filter_map(|text| Some(text.split_once("\n\n")?.1.to_owned())))
    };
    let open = |file| EditorWindow::open(&home, env!("CARGO_BIN_EXE_xp-map"), file);
    let recover = || {
        let window = open(None);
        // Enter gives the first answer, once the question has come up.
        window.xdotool(r"key Return search --name ^\*den\.xp");
        window
    };
    let mut window = open(Some("den.xp"));
    for (count, ending) in (1..).zip(["KILL", "TERM", "the display"]) {
        window.xdotool(&format!("key z mousemove {} 400 click 1", 400 + 50 * count));
        wait_for("the block", || {
            (recovery().matches('z').count() >= count).then_some(())
        });
        if ending == "the display" {
            window.screen.0.kill().unwrap();
        } else {
            let script = format!("kill -{ending} {}", window.program.0.id());
            assert!(
                Command::new("sh")
                    .args(["-c", &script])
                    .status()
                    .unwrap()
                    .success()
            );
        }
        wait_for("the end", || window.program.0.try_wait().unwrap());
        window = recover();
    }
    window.xdotool("key ctrl+s");
    window.wait_for_title(r"^den\.xp");
    window.xdotool("key ctrl+w");
    window.wait_for_its_end();
    let saved = fs::read_to_string(home.path().join("den.xp")).unwrap();
    assert_eq!((saved.matches('z').count(), &*recovery()), (3, ""));
}
