use std::sync::mpsc;

use glam::IVec2;
use xpilot_client::controls::{Action, Keysym};
use xpilot_client::{Connection, Login, State};
use xpilot_formats::map::Team;
use xpilot_formats::resources::Resources;
use xpilot_formats::{Diagnostic, Ship, Source};
use xpilot_pilot::Key;

use super::address;
use super::command::{self, Game, Request};
use super::settings::{self, Settings};

fn read(words: &str, file: &str) -> Result<(Game, Settings), Diagnostic> {
    let Request::Play(game, flags) = command::parse(words.split_whitespace().map(String::from))?
    else {
        panic!("`{words}` asks a question");
    };
    let (file, _) = Resources::parse(&Source::new("rc", file));
    Ok((game, settings::resolve(&flags, &file)?))
}

fn settings(words: &str, file: &str) -> Settings {
    read(words, file).unwrap().1
}

#[test]
fn with_nothing_chosen_the_triangle_flies_in_a_game_of_one_s_own() {
    let (game, settings) = read("", "").unwrap();
    assert!(matches!(game, Game::Own(_)));
    assert_eq!(settings.login.ship, Ship::default());
}

#[test]
fn a_flag_wins_over_the_file_in_every_spelling() {
    let file = "xpilot.name: Old\nxpilot.power: 30\n*altTurnSpeed: 9\nxpilot.team: 2";
    for words in ["-name New", "--name New", "--name=New", "-NAME New"] {
        let login = settings(words, file).login;
        assert_eq!((&*login.nick, login.team), ("New", Team::new(2)));
        assert_eq!(
            (login.handling.power, login.spare_handling.turn_speed),
            (30.0, 9.0)
        );
    }
}

#[test]
fn a_switch_may_have_a_value_and_never_swallows_the_host() {
    for (words, on) in [
        ("-toggleShield", true),
        ("-toggleShield no", false),
        ("+toggleShield", false),
        ("--toggleShield=yes", true),
    ] {
        let (game, settings) = read(&format!("-join {words} there"), "").unwrap();
        assert!(matches!(game, Game::At(host, None) if host == "there"));
        assert_eq!(settings.preferences.toggle_shield, on);
    }
    let (game, _) = read("-teamPlay yes -port 7", "").unwrap();
    let Game::Own(layers) = game else {
        panic!("`yes` was taken for a host");
    };
    assert!(layers.rules().team_play);
    assert_eq!(layers.host().contact_port, 7);
}

#[test]
fn a_bad_value_stops_a_flag_but_only_warns_in_the_file() {
    for (name, value) in [
        ("power", "NaN"),
        ("turnResistance", "2"),
        ("team", "red"),
        ("autoShield", "maybe"),
        ("geometry", "9x9"),
        ("geometry", "800x600+1"),
        ("keyThrust", "Shift"),
        ("modifierBank1", "V4"),
        ("modifierBank4", "nuke"),
    ] {
        assert!(read(&format!("--{name}={value}"), "").is_err(), "{name}");
        let warnings = settings("", &format!("xpilot.{name}: {value}")).warnings;
        assert!(matches!(&warnings[..], [only] if !only.is_error() && only.place.is_some()));
    }
    assert_eq!(settings("", "xpilot.team: 65535").warnings, []);
    assert!(read("-team 10", "").is_err());
}

#[test]
fn modifier_banks_come_from_flags_and_the_file() {
    let file = "xpilot.modifierBank1: z3\nxpilot.modifierBank2: v2, fnc\n\
                xpilot.modifierBank3:\nxpilot.modifierBank4: X2 ?";
    let settings = settings("-modifierBank1 LS", file);
    let banks = settings.login.modifier_banks.map(|bank| bank.to_string());
    assert_eq!(banks, ["LS", "FNC V2", "", "X2"]);
    assert!(matches!(&settings.warnings[..], [only] if only.message.contains("`?`")));
}

#[test]
fn keys_are_rebound_or_unbound() {
    let file = "xpilot.keyThrust: w Shift_R\nxpilot.keyShield:";
    let bindings = settings("", file).preferences.bindings;
    let keys = |key| bindings.keys(Action::Game(key)).collect::<Vec<_>>();
    let expected = ["w", "Shift_R"].map(|name| Keysym::from_name(name).unwrap());
    assert_eq!(keys(Key::Thrust), expected);
    assert_eq!(keys(Key::Shield), []);
}

#[test]
fn geometry_is_as_in_x() {
    let (size, place) = (Some(IVec2::new(800, 600)), Some(IVec2::new(10, 0)));
    for (text, expected) in [
        ("800x600", (size, None)),
        ("=800x600+10+0", (size, place)),
        ("800x600-0+5", (size, None)),
        ("+10+0", (None, place)),
    ] {
        let settings = settings(&format!("-geometry {text}"), "");
        assert_eq!((settings.size, settings.position), expected);
    }
}

#[test]
fn a_host_may_bring_its_port() {
    for (word, expected) in [
        ("there", ("there", None)),
        ("there:7", ("there", Some(7))),
        ("::1", ("::1", None)),
        ("[::1]", ("::1", None)),
        ("[::1]:7", ("::1", Some(7))),
    ] {
        assert_eq!(address::split(word), Ok(expected));
    }
    for word in [":7", "there:", "there:0", "there:70000", "maps/cave"] {
        assert!(address::split(word).is_err(), "{word}");
    }
}

#[test]
fn one_s_own_server_is_joined_by_loopback() {
    for listening in ["0.0.0.0:7", "[::]:7", "127.0.0.1:7"] {
        let reached = address::from_here(listening.parse().unwrap());
        assert!(reached.ip().is_loopback() && reached.port() == 7);
    }
}

#[test]
fn one_s_own_game_has_robots_on_any_map_alone_or_hosted() {
    for hosting in ["", "-port 0", "-serverHost 127.0.0.1 -port 0"] {
        for (map, robots) in [
            ("-mapData _", 1),
            ("-mapData _._._._ -teamPlay", 3),
            ("-mapData 2.2.4.4 -teamPlay -robots 2", 2),
        ] {
            let (Game::Own(layers), _) = read(&format!("{map} {hosting}"), "").unwrap() else {
                panic!("`{map}` names no host");
            };
            let server = super::own_server(layers).unwrap().spawn().unwrap();
            assert!(server.local_addr().ip().is_loopback());
            let (wake, woken) = mpsc::channel();
            let wake = move || _ = wake.send(());
            let pilot = Connection::open(server.local_addr(), Login::new("Ace"), wake).unwrap();
            let all_seated = |()| matches!(pilot.state(), State::Playing(game) if game.players.len() == robots + 1);
            assert!(woken.iter().take(200).any(all_seated), "{map} {hosting}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_settings_files_load_without_a_warning() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/corpus/rc");
    let files: Vec<_> = std::fs::read_dir(folder).unwrap().collect();
    assert!(!files.is_empty());
    for file in files {
        let source = crate::files::read(&file.unwrap().path()).unwrap();
        let settings = settings("", source.text());
        assert_eq!(settings.warnings, [], "{}", source.name());
        assert_ne!(settings.preferences, Default::default());
    }
}
