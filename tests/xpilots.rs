//! The server program, as a host and an independent client meet it.

use std::io::{BufRead, BufReader, Read};
use std::net::UdpSocket;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use xpilot_client::{Connection, Disconnect, Login, OwnerKey, State};

const PROBE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/tools/probe.py");

fn xpilots(flags: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xpilots"));
    command.env("XDG_CONFIG_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
        .args(["-serverHost", "127.0.0.1", "-port", "0"])
        .args(flags)
        .env_remove("RUST_LOG");
    command
}

fn failure(flags: &[&str]) -> (Option<i32>, String) {
    let Output { status, stderr, .. } = xpilots(flags).output().expect("xpilots runs");
    (status.code(), String::from_utf8_lossy(&stderr).into_owned())
}

struct Running {
    child: Child,
    invitation: String,
}

impl Running {
    fn start(flags: &[&str]) -> Self {
        Self::run(&mut xpilots(flags))
    }

    fn run(command: &mut Command) -> Self {
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("xpilots runs");
        let mut invitation = String::new();
        BufReader::new(child.stdout.as_mut().expect("piped"))
            .read_line(&mut invitation)
            .expect("a line");
        Self { child, invitation }
    }

    fn port(&self) -> &str {
        self.invitation
            .split([' ', ':'])
            .nth(3)
            .expect("the line names the address")
    }

    /// The probe's records; it fails on any byte that it does not expect.
    fn probe(&self, args: &[&str]) -> Vec<Value> {
        let mut probe = Command::new("python3");
        let output = probe
            .args(["-B", PROBE])
            .args(args)
            .args(["--port", self.port()])
            .output()
            .expect("python3 runs");
        let text = String::from_utf8_lossy(&output.stdout);
        assert!(
            output.status.success(),
            "{text}{}",
            String::from_utf8_lossy(&output.stderr)
        );
        text.lines()
            .map(|line| serde_json::from_str(line).expect("JSON"))
            .collect()
    }

    fn join(&self, nick: &str) -> Connection {
        let address = format!("127.0.0.1:{}", self.port())
            .parse()
            .expect("an address");
        Connection::open(address, Login::new(nick), || ()).expect("a socket")
    }

    fn log(mut self) -> String {
        self.child.kill().expect("it can be stopped");
        let mut log = String::new();
        self.child
            .stderr
            .as_mut()
            .expect("piped")
            .read_to_string(&mut log)
            .expect("text");
        log
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn wait_for(pilot: &Connection, wanted: impl Fn(&State) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !wanted(&pilot.state()) {
        assert!(Instant::now() < deadline, "stuck at {:?}", pilot.state());
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn wait_for_map(pilot: &Connection, title: &str) {
    wait_for(
        pilot,
        |state| matches!(state, State::Playing(game) if game.map.name() == title),
    );
}

#[test]
#[cfg(unix)]
fn a_signal_brings_a_goodbye_to_pilots_and_metaserver_and_status_0() {
    for signal in ["-TERM", "-INT"] {
        let metaserver = UdpSocket::bind("127.0.0.1:0").unwrap();
        metaserver
            .set_read_timeout(Some(Duration::from_secs(60)))
            .unwrap();
        let address = metaserver.local_addr().unwrap().to_string();
        let mut server = Running::start(&["-reportMeta", "-metaServer", &address]);
        let ace = server.join("Ace");
        wait_for_map(&ace, "Citadel");
        let kill = format!("kill {signal} {}", server.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(server.child.wait().unwrap().code(), Some(0));
        wait_for(
            &ace,
            |state| matches!(state, State::Closed(Disconnect::Ended(why)) if why == "server exiting"),
        );

        let mut buffer = [0; 4096];
        let mut report = || {
            let length = metaserver.recv(&mut buffer).unwrap();
            String::from_utf8_lossy(&buffer[..length]).into_owned()
        };
        assert!(report().contains(&format!("add port {}\n", server.port())));
        while report() != "server 127.0.0.1\nremove\0" {}
    }
}

#[test]
fn an_operator_changes_the_map_and_the_json_log_tells_all() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("pit.xp"), "mapName: Pit\nmapData: x_x\n").unwrap();
    let path = folder.path().to_str().unwrap();
    let flags = [
        "-mapFolder",
        path,
        "-mapRotation",
        "serpent,pit",
        "-gameDuration",
        "9",
    ];
    let server = Running::start(&[&flags[..], &["-password", "xyzzy", "-logJson"]].concat());
    let ace = server.join("Ace");
    wait_for_map(&ace, "Serpent");
    wait_for(&server.join("ace"), |state| {
        matches!(state, State::Closed(_))
    });
    ace.talk("/password xyzzy");
    ace.talk("/map pit");
    wait_for_map(&ace, "Pit");

    let log = server.log();
    let parse = |line| serde_json::from_str::<Value>(line).unwrap_or_else(|_| panic!("{line}"));
    let entries: Vec<_> = log.lines().map(parse).collect();
    for (message, field, value) in [
        ("joined", "nick", "Ace"),
        ("refused", "reason", "that name is in use"),
        ("became an operator", "address", "127.0.0.1"),
        ("changed the map", "map", "Pit"),
    ] {
        let is_it = |entry: &Value| entry["message"] == message && entry[field] == value;
        assert!(entries.iter().any(is_it), "no {message} in {log}");
    }
    assert!(!log.contains("xyzzy"), "{log}");
}

#[test]
fn a_password_file_that_sets_none_stops_the_start_and_is_not_quoted() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for slip in ["sesame\n", "pasword: sesame\n", "password sesame\n"] {
        std::fs::write(&file, slip).unwrap();
        let (status, said) = failure(&["-passwordFileName", file.path().to_str().unwrap()]);
        assert_eq!(status, Some(1));
        assert!(
            said.contains("no-password") && !said.contains("sesame"),
            "{said}"
        );
    }
}

#[test]
fn the_key_in_the_owners_file_makes_an_operator_and_stays_out_of_the_log() {
    let server = Running::start(&[]);
    let (folder, port) = (env!("CARGO_TARGET_TMPDIR"), server.port());
    let key = std::fs::read_to_string(format!("{folder}/xpilot/owner-key-{port}-127.0.0.1"));
    let key = key.unwrap();
    let mut login = Login::new("Boss");
    login.owner_key = OwnerKey::parse(key.trim());
    let address = format!("127.0.0.1:{port}").parse().unwrap();
    let boss = Connection::open(address, login, || ()).unwrap();
    boss.talk("/map harbours");
    wait_for_map(&boss, "Harbours");
    assert!(!server.log().contains(key.trim()));
}

#[test]
fn a_ban_lasts_through_a_restart_or_the_operator_hears_that_it_will_not() {
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("xpilot/bans");
    let start = || {
        let server =
            Running::run(xpilots(&["-password", "xyzzy"]).env("XDG_CONFIG_HOME", home.path()));
        let ace = server.join("Ace");
        ace.talk("/password xyzzy");
        (server, ace)
    };
    let ask = |pilot: &Connection, line: &str, reply: &str| {
        pilot.talk(line);
        wait_for(
            pilot,
            |state| matches!(state, State::Playing(game) if game.messages.iter().any(|it| it.text.contains(reply))),
        );
    };
    let (server, ace) = start();
    ask(&ace, "/ban 203.0.113.0/24", "is banned.");
    wait_for(&ace, |_| file.exists());
    drop(server);

    let (_server, ace) = start();
    ask(&ace, "/ban", "Banned: 203.0.113.0/24.");
    std::fs::write(&file, "version: 2\n").unwrap();
    ask(&ace, "/ban 192.0.2.7", "holds only until the server stops");
}

#[test]
fn the_host_gets_the_robots_asked_for_or_is_told_why_not() {
    let teams = ["-mapData", "1 1 2 2", "-teamPlay"];
    for (flags, robots, words) in [
        (&["-robots", "3"][..], 3, "the robots join the other teams"),
        (&["-robots", "5"], 4, "room for 4 robots, not 5"),
        (&["-robots", "3", "-robotTeam", "1"], 2, "+restrictRobots"),
        (&["-robots", "3", "-restrictRobots"], 0, "room for 0 robots"),
        (&[], 0, ""),
    ] {
        let server = Running::start(&[&teams[..], flags].concat());
        let address = format!("127.0.0.1:{}", server.port()).parse().unwrap();
        let status = xpilot_client::inquiry::status(address).unwrap().text;
        assert!(status.contains(&format!("PLAYERS ( {robots}/")), "{status}");
        assert!(server.log().contains(words), "{flags:?}");
    }
}

#[test]
fn the_host_is_told_how_to_join_and_the_seed() {
    let server = Running::start(&["-seed", "77"]);
    assert!(
        server
            .invitation
            .contains(&format!("`xpilot 127.0.0.1:{}`", server.port())),
        "{}",
        server.invitation
    );
    assert!(server.log().contains("seed=77"));
}

#[test]
fn what_keeps_it_from_starting_is_named() {
    let squatter = UdpSocket::bind("127.0.0.1:0").unwrap();
    let taken = squatter.local_addr().unwrap().port().to_string();
    for (flags, code, cause) in [
        (["-port", taken.as_str()], 1, "is in use"),
        (["-map", "no such map"], 1, "is not found"),
        (["-mapData", "xxx"], 1, "no base"),
        (["-denyHosts", "10.0.0/8"], 1, "10.0.0/8"),
        (["-robotFile", "no such robots"], 1, "no such robots"),
        (["-motd", "no such greeting"], 1, "no such greeting"),
        (["-adminMessage", "."], 1, "adminMessageFileName"),
        (["-banFileName", "Cargo.toml"], 1, "Cargo.toml: line 1"),
        (["-mapFolder", "no such folder"], 1, "no such folder"),
        (["-mapRotation", "tour, moon"], 1, "no map `moon`"),
        (["-reportMeta", "-idleRun"], 1, "-metaServer"),
        (["-gravty", "1"], 2, "-gravity"),
    ] {
        let (status, said) = failure(&flags);
        assert!(
            status == Some(code) && said.contains(cause),
            "{flags:?}: {status:?} {said}"
        );
    }
}

#[test]
fn the_robots_file_is_read_and_its_slips_are_shown() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("robots");
    std::fs::write(&file, "para: much\nname: Cogwheel\n").unwrap();
    let flags = ["-robotFile", file.to_str().unwrap(), "-robots", "2"];
    let log = Running::start(&flags).log();
    assert!(
        log.contains("robots:1:7") && log.contains("Cogwheel 2"),
        "{log}"
    );
    assert!(
        !Running::start(&[&flags[..], &["+logRobots"]].concat())
            .log()
            .contains("Cogwheel 2")
    );
}

#[test]
#[ignore = "needs ../shared"]
fn the_probe_reads_the_status_and_the_options() {
    let records = Running::start(&["-FPS", "20", "-robots", "2"]).probe(&["status", "--options"]);
    assert!(
        records[0]["text"]
            .as_str()
            .unwrap()
            .contains("PLAYERS ( 2/")
    );
    assert_eq!(records[0]["options"]["framesPerSecond"], "20");
}

#[test]
#[ignore = "needs ../shared"]
fn the_probe_plays_in_old_and_new_versions() {
    let server = Running::start(&["-FPS", "50", "-seed", "1"]);
    for (version, ship) in [
        ("0x3103", "(4,1,3)(15,0)(-2,12)"),
        ("0x3280", "(SH: 15,0 -2,12"),
        ("0x4501", "(SH: 15,0 -2,12"),
    ] {
        let (name, kite) = (format!("P{version}"), "(4,1,3)(15,0)(-2,12)(-12,0)(-2,-12)");
        let script = [
            "--keys",
            "2:THRUST+,3:FIRE_SHOT+",
            "--talk",
            "3:hello",
            "--motd",
            "--frames",
            "60",
        ];
        let records = server.probe(
            &[
                &[
                    "play",
                    "--version",
                    version,
                    "--name",
                    &name,
                    "--ship",
                    kite,
                ],
                &script[..],
            ]
            .concat(),
        );
        let of_type = |kind| records.iter().filter(move |record| record["type"] == kind);
        assert_eq!(records[0]["version"], version);
        assert!(
            of_type("player").next().unwrap()["ship"]
                .as_str()
                .unwrap()
                .starts_with(ship)
        );
        assert!(of_type("message").any(|message| message["text"] == format!("hello [{name}]")));
        assert_eq!(of_type("motd").next().unwrap()["length"], 0);
        let heights: Vec<_> = of_type("frame")
            .map(|frame| frame["packets"][0]["y"].as_i64().unwrap())
            .collect();
        assert!(
            heights.iter().any(|&y| y != heights[0]),
            "the ship never moved"
        );
        assert_eq!(of_type("frame").next_back().unwrap()["key_ack"], 2);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_probe_fills_every_base() {
    let server = Running::start(&[
        "-mapData",
        &"_  ".repeat(30),
        "-edgeWrap",
        "-mapHeight",
        "20",
    ]);
    let report = &server.probe(&["load", "--clients", "30", "--seconds", "2"])[0];
    assert!(
        report["frames_per_client"][0].as_u64().unwrap() > 0,
        "{report}"
    );
    assert_eq!(server.log().matches("INFO joined").count(), 30);
}

#[test]
#[ignore = "needs ../shared"]
fn without_no_quit_it_exits_when_the_probe_has_left() {
    let mut server = Running::start(&["+noQuit"]);
    server.probe(&["play", "--frames", "2"]);
    assert!(server.child.wait().unwrap().success());
}

#[test]
fn slips_in_a_host_s_files_are_placed_in_the_log_without_the_password() {
    let folder = tempfile::tempdir().expect("a folder");
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).expect("it can be written");
        path.display().to_string()
    };
    let slips = b"pasword: xyzzy\npassword xyzzy\npassword: xyzzy\npassword: club#xyzzy\n";
    let (defaults, motd) = (
        write("club", slips),
        write("news", b"Hello \xff Bj\xc3\xb8rn"),
    );
    let log = Running::start(&["-defaults", &defaults, "-motd", &motd]).log();
    for place in ["club:1:1", "club:2:1", "club:4:1", "news:1:7"] {
        assert!(log.contains(place), "{log}");
    }
    assert!(!log.contains("xyzzy"), "{log}");
}
