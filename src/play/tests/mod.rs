#[cfg(feature = "window")]
mod finding;
#[cfg(feature = "window")]
mod menu;
#[cfg(feature = "window")]
mod own_work;
#[cfg(feature = "window")]
mod progress;

use std::fs;
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use xpilot_client::controls::{Action, Keysym};
use xpilot_client::{Connection, Game, Login, State};
use xpilot_formats::map::Team;
use xpilot_formats::options::Layers;
use xpilot_formats::{Diagnostic, Severity, Ship};
use xpilot_pilot::Key;
use xpilot_settings::{Settings, Solo};

use super::address;
use super::command::{self, GameChoice, Request};
use super::own::OwnGame;
use super::settings::{Flags, Profile, UserFiles};

fn start(words: &str, home: &UserFiles) -> Result<(GameChoice, Profile), Diagnostic> {
    let Request::Play(game, flags) = command::parse(words.split_whitespace().map(String::from))?
    else {
        panic!("`{words}` asks a question");
    };
    Ok((game, home.pilot(flags)?))
}

fn read(words: &str, xpilotrc: &str) -> Result<(GameChoice, Settings), Diagnostic> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("rc");
    fs::write(&path, xpilotrc).unwrap();
    let (game, pilot) = start(
        words,
        &UserFiles {
            folder: None,
            xpilotrc: Some(path),
        },
    )?;
    Ok((game, pilot.settings))
}

fn settings(words: &str, xpilotrc: &str) -> Settings {
    read(words, xpilotrc).unwrap().1
}

#[test]
fn with_nothing_chosen_the_triangle_flies_in_a_game_of_one_s_own() {
    let (game, settings) = read("", "").unwrap();
    assert!(matches!(game, GameChoice::Own(_)));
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
        assert!(matches!(game, GameChoice::At(host, None) if host == "there"));
        assert_eq!(settings.preferences.toggle_shield, on);
    }
    let (game, _) = read("-teamPlay yes -port 7", "").unwrap();
    let GameChoice::Own(layers) = game else {
        panic!("`yes` was taken for a host");
    };
    assert!(layers.rules().team_play);
    assert_eq!(layers.host().contact_port, 7);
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
    for word in [
        ":7",
        "there:",
        "there:0",
        "there:70000",
        "maps/cave",
        "cave.xp2",
    ] {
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
fn a_solo_game_has_the_fine_pace_on_any_map_and_a_hosted_one_that_of_a_server() {
    let steps = |game: Result<OwnGame, _>| game.unwrap().handle.summary().pace.steps();
    for (words, chosen, expected) in [
        ("", None, 4),
        ("-mapData _", None, 4),
        ("-mapData _", Some(2), 2),
        ("-mapData _ -stepsPerTick 1", Some(2), 1),
        ("-port 0", None, 4),
        ("-mapData _ -port 0", None, 1),
        ("-mapData _ -port 0 -stepsPerTick 4", None, 4),
    ] {
        let (GameChoice::Own(layers), _) = read(words, "").unwrap() else {
            panic!("`{words}` names no host");
        };
        let mut solo = Solo::default();
        solo.steps = chosen;
        assert_eq!(
            steps(OwnGame::first(&layers, &mut solo, None)),
            expected,
            "{words}"
        );
    }
    #[cfg(feature = "window")]
    {
        let mut test = xpilot_desktop::editors::TestFlight::default();
        test.map = Some(xpilot_formats::Source::new("old.xp", "mapData: _"));
        assert_eq!(steps(OwnGame::test(&test)), 4);

        let (mut solo, file) = (Solo::default(), tempfile::NamedTempFile::new().unwrap());
        fs::write(&file, "mapData: _").unwrap();
        solo.map = file.path().to_str().map(Into::into);
        let (flags, public_address) = (Default::default(), super::own::USUAL_ADDRESS);
        let next = |will_open| {
            steps(OwnGame::next(
                &flags,
                &solo,
                will_open,
                public_address,
                None,
            ))
        };
        assert_eq!([false, true].map(next), [4, 1]);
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
            let (GameChoice::Own(layers), _) = read(&format!("{map} {hosting}"), "").unwrap()
            else {
                panic!("`{map}` names no host");
            };
            let is_seated = |game: &Game| game.players.len() == robots + 1;
            assert!(comes_to_pass(&layers, is_seated), "{map} {hosting}");
        }
    }
}

/// Whether a pilot who joins the game that these flags start gets to see this.
fn comes_to_pass(flags: &Layers, is_so: impl Fn(&Game) -> bool) -> bool {
    let server = OwnGame::first(flags, &mut Solo::default(), None)
        .unwrap()
        .handle;
    assert!(server.local_addr().ip().is_loopback());
    let (wake, woken) = mpsc::channel();
    let wake = move || _ = wake.send(());
    let pilot = Connection::open(server.local_addr(), Login::new("Ace"), wake).unwrap();
    let deadline = Instant::now() + Duration::from_secs(60);
    let news = || {
        woken
            .recv_timeout(deadline.checked_duration_since(Instant::now())?)
            .ok()
    };
    std::iter::from_fn(news).any(|()| matches!(pilot.state(), State::Playing(game) if is_so(&game)))
}

fn assert_flies_against_an_opponent(map: &Path) {
    let mut flags = Layers::stock();
    flags.set("mapFileName", map.to_str().unwrap()).unwrap();
    let has_opponent = |game: &Game| {
        let team = game.player(game.me).unwrap().team;
        let mut others = game.players.iter().filter(|it| it.id != game.me);
        game.map.polygons().is_some()
            && game.view.hud.flying
            && others.any(|it| team.is_none() || it.team != team)
    };
    assert!(comes_to_pass(&flags, has_opponent), "{}", map.display());
}

#[test]
fn a_polygon_map_for_teams_that_allows_no_robots_has_an_opponent_too() {
    assert_flies_against_an_opponent(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/rig/court.xp2").as_ref(),
    );
}

#[test]
#[ignore = "needs ../shared"]
fn every_real_polygon_map_has_an_opponent() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/corpus/polygon-maps");
    // XPilot NG does not play these either.
    let is_refused = |name: &str| name.starts_with("teamcup-2000") || name.starts_with("pacman");
    let files = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let maps = Vec::from_iter(files.filter(|it| !is_refused(&it.file_name().to_string_lossy())));
    assert_eq!(maps.len(), 15);
    for map in maps {
        assert_flies_against_an_opponent(&map.path());
    }
}

#[test]
fn the_original_s_flags_for_its_looks_are_passed_over() {
    let (game, _) = read("-showHUD no -noLocalMotd -gameFont fixed there", "").unwrap();
    assert!(matches!(game, GameChoice::At(host, None) if host == "there"));
}

#[test]
fn the_last_game_is_played_again_unless_its_map_is_gone_or_another_is_named() {
    for (words, last, played, robots) in [
        ("", "serpent", "Serpent", Some(2)),
        ("-robots 1", "gone.xp", "Citadel", Some(1)),
        ("-map harbours", "serpent", "Harbours", None),
    ] {
        let (GameChoice::Own(flags), mut settings) = read(words, "").unwrap() else {
            panic!("`{words}` names no host");
        };
        (settings.solo.map, settings.solo.robots) = (Some(last.to_owned()), Some(2));
        let game = OwnGame::first(&flags, &mut settings.solo, None).unwrap();
        assert_eq!(
            (game.handle.summary().map.name(), settings.solo.robots),
            (played, robots)
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_settings_files_apply_without_a_warning() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/corpus/rc");
    for (name, turn_speed, has_ship, key, does) in [
        ("GSV", 45.0, true, "Pointer_Button1", Key::Thrust),
        ("Kirsty", 64.0, true, "Alt_R", Key::Cloak),
        ("U", 64.0, false, "d", Key::Thrust),
        ("Viper", 55.0, true, "Up", Key::LockClose),
    ] {
        let home = UserFiles {
            folder: None,
            xpilotrc: Some(format!("{folder}/{name}.xpilotrc").into()),
        };
        let pilot = home.pilot(Flags::default()).unwrap();
        assert!(
            pilot
                .findings
                .iter()
                .all(|it| it.severity == Severity::Note),
            "{pilot:?}"
        );
        assert_eq!(pilot.warnings(), [""; 0]);
        let Settings {
            login, preferences, ..
        } = pilot.settings;
        assert_eq!(
            (login.handling.turn_speed, login.ship != Ship::default()),
            (turn_speed, has_ship)
        );
        let mut actions = preferences
            .bindings
            .actions(Keysym::from_name(key).unwrap());
        assert!(actions.any(|action| action == Action::Game(does)), "{name}");
    }
}

#[test]
fn a_call_sign_is_made_once_and_gives_way_to_any_name() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut home = UserFiles {
        folder: Some(folder.path().join("xpilot")),
        xpilotrc: None,
    };
    let start = |home: &UserFiles| {
        let pilot = super::pilot(home, &Flags::default()).ok().unwrap();
        assert_eq!(pilot.findings, []);
        pilot.settings.login()
    };
    let first = start(&home);
    let word = first.nick.trim_end_matches(char::is_numeric);
    assert!(xpilot_client::names::CALL_SIGNS.contains(&word), "{word}");
    assert_eq!((&*first.user, first.takes_a_number), ("pilot", true));
    assert_eq!(start(&home), first);

    let rc = home.xpilotrc.insert(folder.path().join("rc"));
    std::fs::write(rc, "xpilot.name: Björn\nxpilot.user: bear\n").unwrap();
    let named = start(&home);
    assert_eq!(
        (&*named.nick, &*named.user, named.takes_a_number),
        ("Björn", "bear", false)
    );
}

#[test]
fn a_game_of_ones_own_reads_the_bans_in_the_config_folder() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bans"), "version: 2\n").unwrap();
    let flags = Layers::stock();
    let game = OwnGame::first(&flags, &mut Solo::default(), Some(folder.path()));
    assert!(game.err().unwrap().message.contains("bans: line 1"));
}
