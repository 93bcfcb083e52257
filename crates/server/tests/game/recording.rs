//! What a server records.

#[path = "../../../replay/tests/recordings/layout.rs"]
pub(crate) mod layout;

use std::time::Duration;

use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_pilot::Key;
use xpilot_replay::{Ending, Playback, Recording, Writer};
use xpilot_server::{Config, Opponents};

use crate::link::{Net, room};
use crate::maps::with_rooms;

pub(crate) fn recorded(mut config: Config) -> Net {
    config.host.record_file = "/home/host/game.xpr".into();
    Net::new(config)
}

/// As the file is if the server is killed now.
pub(crate) fn file(net: &mut Net) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = Writer::new(&mut file).unwrap();
    while let Some(take) = net.server.poll_take() {
        writer.write(take).unwrap();
    }
    file
}

pub(crate) fn open(file: Vec<u8>) -> Playback {
    Playback::new(Recording::new(file).unwrap()).unwrap()
}

#[test]
fn robots_chat_new_rules_and_new_maps_play_again_and_secrets_stay_out() {
    let options = [("maxRobots", "4"), ("password", "sesame")];
    let mut net = recorded(with_rooms(room("_  _  _  _  _", &options)));
    let (ann, bob) = (net.join("Ann"), net.join("Bob"));
    net.hold(bob, &[Key::Thrust, Key::FireShot, Key::TurnLeft]);
    for line in [
        "hello all",
        "Bob: a whisper",
        "/password sesame",
        "/set denyHosts 198.51.100.7",
        "/set password swordfish",
        "/set gravity -0.05",
    ] {
        assert_ne!(net.ask(ann, line), "", "{line}");
    }
    net.run(20.0);
    net.clients[ann].talk("/map duel");
    net.run(15.0);
    net.server.stop();
    let scores = net.server.summary().players;

    let file = file(&mut net);
    let text = String::from_utf8_lossy(&layout::unpack(&file).concat()).into_owned();
    for secret in [
        "sesame",
        "swordfish",
        "whisper",
        "198.51",
        "192.0.2",
        "/home",
    ] {
        assert!(!text.contains(secret), "{secret}");
    }
    let mut playback = open(file);
    playback.seek(Duration::from_secs(10));
    assert_eq!(playback.world().rules().gravity, -0.05);
    assert_eq!(playback.players().len(), 5);
    for line in ["hello all [Ann]", "Option gravity set to -0.05 by Ann."] {
        assert!(
            playback.messages().iter().any(|it| it.text.contains(line)),
            "{line}"
        );
    }
    while playback.step().unwrap() {}
    assert_eq!((playback.world().map().name(), scores.len()), ("duel", 3));
    for row in playback.players() {
        let told = scores.iter().find(|it| it.nick == row.nick).unwrap();
        assert_eq!((row.id, row.standing), (told.id, told.standing));
    }
}

#[test]
fn at_any_moment_all_but_the_last_second_has_been_handed_over() {
    for tenths in 50..62 {
        let mut net = recorded(room("_  _", &[("maxRobots", "2"), ("idleRun", "yes")]));
        net.run(tenths as f32 / 10.0);
        let playback = open(file(&mut net));
        assert!(matches!(playback.recording().ending(), Ending::CutOff(_)));
        assert!(playback.recording().duration() > Duration::from_millis(100 * tenths - 1000));
    }
}

#[test]
fn a_paused_solo_game_records_no_time() {
    let mut config = room("_", &[]);
    config.opponents = Some(Opponents::Exactly(2));
    let mut net = recorded(config);
    let ann = net.join("Ann");
    net.server.set_paused(true);
    net.tap(ann, Key::FireShot);
    net.run(60.0);
    net.server.set_paused(false);
    net.run(5.0);
    let mut playback = open(file(&mut net));
    while playback.step().unwrap() {}
    assert_eq!(playback.players().len(), 3);
    assert!(
        (4..10).contains(&playback.time().as_secs()),
        "{:?}",
        playback.time()
    );
}

#[test]
fn the_game_goes_on_when_the_recording_is_lost() {
    let mut net = recorded(room("_", &[]));
    let ann = net.join("Ann");
    net.server.handle_lost_recording();
    net.run_until_heard(ann, "The recording has stopped", 5);
    let tick = net.game(ann).view.tick;
    net.run(3.0);
    assert!(net.game(ann).view.tick > tick && net.server.poll_take().is_none());
}

#[test]
#[ignore = "plays 50,400 ticks twice"]
fn an_hour_of_eight_robots_takes_under_two_megabytes() {
    record_an_hour(false);
}

#[test]
#[ignore = "plays 201,600 steps twice"]
fn an_hour_at_four_steps_a_tick_takes_under_two_megabytes_too() {
    record_an_hour(true);
}

fn record_an_hour(is_fine: bool) {
    let mut layers = Layers::stock();
    layers.set_fine_pace(is_fine);
    for (name, value) in [
        ("maxRobots", "8"),
        ("idleRun", "yes"),
        ("robotsTalk", "yes"),
    ] {
        layers.set(name, value).unwrap();
    }
    let text = include_str!("../../../../assets/maps/citadel.xp");
    let loaded = map::load(&Source::new("citadel.xp", text), &layers);
    let mut net = recorded(Config::new(
        loaded.map.unwrap().into(),
        loaded.rules,
        loaded.host,
        1,
    ));
    net.run(3601.0);
    let file = file(&mut net);
    let (size, steps) = (file.len(), if is_fine { 4 } else { 1 });
    println!("an hour with {steps} steps in a tick takes {size} bytes");

    let (mut playback, mut ships) = (open(file), 0);
    while playback.step().unwrap() {
        ships += playback.world().pilots().count();
    }
    assert!(playback.time() >= Duration::from_secs(3600) && ships >= 8 * 50_000 * steps);
    assert!(size < 2_000_000);
}
