//! Recording with the real server, and `xp-replay` as its users run it.
#![cfg(test)]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use xpilot_client::{Client, Connection, DEFAULT_PORT, Game, Login, State};
use xpilot_pilot::{GameView, View};
use xpilot_replay::{Playback, Recording, ViewPlayback, ViewWriter};

const FIXTURE: &[u8] = include_bytes!("../crates/replay/fixtures/rules-1.xpr");
const VIEWS: &[u8] = include_bytes!("../crates/replay/fixtures/views-1.xpr");

struct Server(Child);

impl Server {
    /// Through a shell, after `preamble`. Gives a pilot in its game too.
    fn start(folder: &Path, preamble: &str) -> (Self, Connection) {
        let script = format!(
            "{preamble} exec \"$0\" -serverHost 127.0.0.1 -port 0 -robots 4 -recordFile game.xpr"
        );
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_xpilots")]);
        shell.env("XDG_CONFIG_HOME", env!("CARGO_TARGET_TMPDIR"));
        shell.current_dir(folder).env_remove("RUST_LOG");
        let mut server = Self(
            shell
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        );
        let mut lines = BufReader::new(server.0.stdout.as_mut().unwrap()).lines();
        let invitation = lines.next().unwrap().unwrap();
        let address = invitation.split(' ').nth(2).unwrap().parse().unwrap();
        (
            server,
            Connection::open(address, Login::new("Ann"), || ()).unwrap(),
        )
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn wait_for<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        match found() {
            Some(it) => return it,
            None => assert!(Instant::now() < deadline, "it never happened"),
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn tick(pilot: &Connection) -> u32 {
    match pilot.state() {
        State::Playing(game) => game.view.tick,
        _ => 0,
    }
}

/// The status, and all that was printed.
fn run(command: &mut Command) -> (i32, String) {
    let output = command.output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat());
    (output.status.code().unwrap(), printed.unwrap())
}

fn verify(file: &Path) -> (i32, String) {
    run(Command::new(env!("CARGO_BIN_EXE_xp-replay"))
        .arg("--verify")
        .arg(file))
}

fn played(file: &Path) -> Option<Playback> {
    let mut playback = Playback::new(Recording::new(fs::read(file).ok()?).ok()?).ok()?;
    playback.seek(Duration::MAX);
    Some(playback)
}

#[test]
fn a_server_that_is_killed_leaves_a_good_recording_and_the_next_one_takes_another_name() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.xpr");
    let (server, pilot) = Server::start(folder.path(), "");
    let seen = wait_for(|| Some(tick(&pilot)).filter(|&tick| tick > 40));
    wait_for(|| played(&file).filter(|it| it.world().tick() >= seen));
    drop(server);

    let (status, printed) = verify(&file);
    assert_eq!(status, 0, "{printed}");
    assert!(printed.contains("on 1 map with up to") && printed.contains("warning[cut-off]"));
    assert!(
        played(&file)
            .unwrap()
            .players()
            .iter()
            .any(|it| it.nick == "Ann")
    );

    let before = fs::read(&file).unwrap();
    let (mut again, pilot) = Server::start(folder.path(), "");
    let mut log = BufReader::new(again.0.stderr.take().unwrap()).lines();
    let said = "game.xpr exists, so recording to game-2.xpr";
    assert!(log.any(|line| line.unwrap().contains(said)));
    let seen = wait_for(|| Some(tick(&pilot)).filter(|&tick| tick > 5));
    let second = folder.path().join("game-2.xpr");
    wait_for(|| played(&second).filter(|it| it.world().tick() >= seen));
    assert_eq!(fs::read(&file).unwrap(), before);
}

#[test]
fn each_recording_gets_the_next_free_name() {
    let folder = tempfile::tempdir().unwrap();
    for names in [["a.b.xpr", "a.b-2.xpr", "a.b-3.xpr"], ["ø", "ø-2", "ø-3"]] {
        let paths = names.map(|name| folder.path().join(name));
        for name in names {
            let (mut file, _) = xpilot_replay::create_file(&paths[0]).unwrap();
            file.write_all(name.as_bytes()).unwrap();
        }
        assert_eq!(paths.map(|path| fs::read_to_string(path).unwrap()), names);
    }
    assert!(xpilot_replay::create_file(folder.path()).is_err());
}

#[test]
fn a_file_that_cannot_grow_is_reported_and_the_game_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let (mut server, pilot) = Server::start(folder.path(), "trap '' XFSZ; ulimit -f 1;");
    let mut log = BufReader::new(server.0.stderr.take().unwrap()).lines();
    let is_report =
        |line: String| line.contains("the recording has stopped") && line.contains("game.xpr");
    assert!(log.any(|line| is_report(line.unwrap())));
    let seen = tick(&pilot);
    wait_for(|| (tick(&pilot) > seen + 30).then_some(()));
}

#[test]
fn verify_tells_sound_from_damaged_and_from_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.xpr");
    let mut damaged = FIXTURE.to_vec();
    damaged[FIXTURE.len() / 2] ^= 4;
    for (bytes, status, words) in [
        (FIXTURE, 0, "6:52 verified, on 19 maps"),
        (VIEWS, 0, "saw it (XPilot 0.1.0, format 1"),
        (&damaged[..], 1, "the recording is damaged at byte"),
        (&b"mapData: x"[..], 1, "this is not a recording"),
        (&b"XPRC0.1\n"[..], 1, "only the original xp-replay"),
        (&b""[..], 1, "it is empty"),
    ] {
        fs::write(&file, bytes).unwrap();
        let mut piped = Command::new(env!("CARGO_BIN_EXE_xp-replay"));
        piped
            .args(["-verify", "-"])
            .stdin(File::open(&file).unwrap());
        for (found, printed) in [verify(&file), run(&mut piped)] {
            assert!(found == status && printed.contains(words), "{printed}");
            assert!(!printed.contains("warning"), "{printed}");
        }
    }
    assert!(
        verify(&folder.path().join("none"))
            .1
            .contains("cannot read")
    );
    assert_eq!(run(&mut Command::new(env!("CARGO_BIN_EXE_xp-replay"))).0, 2);
}

/// Our client's games, as it hears what an original server has told its first pilot.
fn overheard(capture: &str) -> Vec<Arc<Game>> {
    let (now, mut games, mut game_port) = (Instant::now(), Vec::new(), None);
    let server = |port| SocketAddr::from(([127, 0, 0, 1], port));
    let mut client = Client::new(now, server(DEFAULT_PORT), 1, Login::new("Ann"));
    for line in capture.lines() {
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        let (hex, port) = (
            record["hex"].as_str().unwrap(),
            record["port"].as_u64().unwrap() as u16,
        );
        let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        let is_ours = match port {
            DEFAULT_PORT => game_port.is_none(),
            _ => *game_port.get_or_insert(port) == port,
        };
        if is_ours && record["from"] == "server" {
            let datagram: Vec<_> = (0..hex.len()).step_by(2).map(byte).collect();
            client.handle_datagram(now, server(port), &datagram);
            if let State::Playing(game) = client.state() {
                games.push(game);
            }
        }
    }
    games.dedup_by_key(|game| game.view.tick);
    games
}

#[test]
#[ignore = "needs ../shared"]
fn what_original_servers_show_is_recorded_whole_and_without_logins() {
    for name in ["330-330", "455-455-solo", "455-455-items", "455-455-teams"] {
        let path = format!(
            "{}/../shared/cases/captures/{name}.jsonl",
            env!("CARGO_MANIFEST_DIR")
        );
        let games = overheard(&fs::read_to_string(path).unwrap());
        assert!(
            games.len() > 50 && games[0].players[0].user == "root",
            "{name}"
        );
        let mut writer = ViewWriter::new(Vec::new()).unwrap();
        for game in &games {
            writer.write(game).unwrap();
        }
        let recording = Recording::new(writer.finish().unwrap()).unwrap();
        let mut playback = ViewPlayback::new(recording).unwrap();
        let counts = |it: &View| {
            [
                it.ships.len(),
                it.shots.len(),
                it.objects.len(),
                it.radar.len(),
            ]
        };
        for game in &games {
            let GameView {
                view,
                players,
                messages,
                ..
            } = playback.game_view();
            assert_eq!(
                (view.tick, counts(view)),
                (game.view.tick, counts(&game.view)),
                "{name}"
            );
            assert!(
                !format!("{players:?} {messages:?}").contains("root"),
                "{messages:?}"
            );
            playback.step().unwrap();
        }
    }
}

#[test]
fn the_manual_shows_the_example_as_it_is() {
    let example = include_str!("../examples/pilot.rs").replace('\r', "");
    let manual = include_str!("../docs/library.md").replace('\r', "");
    assert!(example.lines().count() < 40 && manual.contains(&example));
}

#[test]
fn a_server_whose_page_cannot_start_removes_its_own_recording_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.xpr"), FIXTURE).unwrap();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let mut server = Command::new(env!("CARGO_BIN_EXE_xpilots"));
    server.env("XDG_CONFIG_HOME", env!("CARGO_TARGET_TMPDIR"));
    server.args("-serverHost 127.0.0.1 -port 0 -recordFile game.xpr -webPort".split(' '));
    let output = server.arg(&port).current_dir(&folder).output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains(&port));
    assert!(!folder.path().join("game-2.xpr").exists());
    assert_eq!(fs::read(folder.path().join("game.xpr")).unwrap(), FIXTURE);
}

#[test]
fn a_clip_is_an_animated_png_and_replaces_no_other_kind_of_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.xpr"), FIXTURE).unwrap();
    fs::write(folder.path().join("notes.png"), "mine").unwrap();
    let clip = |words: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xp-replay"));
        command
            .current_dir(&folder)
            .args("game.xpr --seconds 1 --clip".split(' '));
        run(command.args(words.split(' ')))
    };
    for (words, status, said) in [
        ("a.gif", 2, "must end in .png"),
        ("a.png --from soon", 2, "looks like 83.5"),
        ("a.png --size 9x9", 2, "from 160 to 1920"),
        ("a.png --from 7:00", 1, "ends at 6:52"),
        ("a.png --from 0:02 --pilot Nobody", 1, "there are Øy 1, "),
        ("notes.png", 1, "left as it is"),
        ("a.png --size 200x160", 0, ""),
    ] {
        let (found, printed) = clip(words);
        assert!(
            found == status && printed.contains(said),
            "{words}: {printed}"
        );
    }
    assert_eq!(fs::read(folder.path().join("notes.png")).unwrap(), b"mine");
    let file = BufReader::new(File::open(folder.path().join("a.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    assert_eq!(reader.info().animation_control.unwrap().num_frames, 20);
    let pictures = (0..20).map(|_| {
        let mut pixels = vec![0; 3 * 200 * 160];
        reader.next_frame(&mut pixels).unwrap();
        pixels
    });
    let pictures = Vec::from_iter(pictures);
    assert_ne!(pictures[0], pictures[19]);
}
