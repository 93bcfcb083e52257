use glam::IVec2;
use proptest::prelude::*;
use xpilot_client::controls::{Action, Keysym};
use xpilot_formats::map::Team;
use xpilot_formats::{Diagnostic, Excerpt, Severity, Source};
use xpilot_pilot::Key;

use super::*;
use crate::table::TABLE;

const THRUST: Action = Action::Game(Key::Thrust);

fn resolve(
    flags: &[(&'static str, &str)],
    stored: &str,
    xpilotrc: &str,
) -> Result<(Settings, Vec<Diagnostic>), Diagnostic> {
    let flags = flags
        .iter()
        .map(|&(name, value)| (name, Excerpt::new(name, value)));
    let [stored, xpilotrc] = [stored, xpilotrc].map(|text| Source::new("file", text));
    Sources::new(flags.collect(), Some(&stored), Some(&xpilotrc)).resolve("ace")
}

fn quietly(stored: &str, xpilotrc: &str) -> Settings {
    let (settings, findings) = resolve(&[], stored, xpilotrc).unwrap();
    assert_eq!(findings, []);
    settings
}

fn findings(xpilotrc: &str) -> Vec<Diagnostic> {
    resolve(&[], "", xpilotrc).unwrap().1
}

fn thrust_keys(settings: &Settings) -> Vec<String> {
    settings
        .preferences
        .bindings
        .keys(THRUST)
        .map(Keysym::spelling)
        .collect()
}

fn written(settings: &Settings) -> Vec<(&str, String)> {
    TABLE
        .iter()
        .map(|it| (&*it.name, (it.write)(settings)))
        .collect()
}

#[test]
fn an_unreadable_value_leaves_what_would_hold_without_its_line() {
    for (stored, xpilotrc) in [
        ("", "xpilot.power: 40\nxpilot.power: lots"),
        ("", "xpilot.power: lots\n*power: 40"),
        ("xpilot.power: lots", "xpilot.power: 40"),
    ] {
        let (settings, findings) = resolve(&[], stored, xpilotrc).unwrap();
        assert_eq!((settings.login.handling.power, findings.len()), (40.0, 1));
    }
}

#[test]
fn flags_win_over_the_menu_and_the_menu_over_xpilotrc() {
    let xpilotrc = "xpilot.name: Old\nxpilot.power: 30\n*altTurnSpeed: 9\nxpilot.team: 2";
    let stored = "xpilot.name: Menu\nxpilot.power: 20";
    let login = resolve(&[("name", "New")], stored, xpilotrc)
        .unwrap()
        .0
        .login;
    assert_eq!((&*login.nick, login.team), ("New", Team::new(2)));
    assert_eq!(
        (login.handling.power, login.spare_handling.turn_speed),
        (20.0, 9.0)
    );
}

#[test]
fn a_bad_value_stops_a_flag_but_only_warns_in_a_file() {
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
        ("pointerButton1", "keyFly"),
        ("preset", "emacs"),
        ("msg3", "#f[taunts]"),
    ] {
        assert!(resolve(&[(name, value)], "", "").is_err(), "{name}");
        let warnings = findings(&format!("xpilot.{name}: {value}"));
        assert!(
            matches!(&warnings[..], [it] if it.severity == Severity::Warning && it.place.is_some())
        );
    }
    assert_eq!(quietly("", "xpilot.team: 65535").login.team, None);
    assert!(resolve(&[("team", "10")], "", "").is_err());
}

#[test]
fn a_misspelt_name_is_a_warning_and_a_foreign_one_a_note() {
    for (typo, meant) in [
        ("turnspeed", "turnSpeed"),
        ("keyTrust", "keyThrust"),
        ("nmae", "name"),
    ] {
        let found = &findings(&format!("xpilot.{typo}: 1"))[0];
        assert!(
            found.severity == Severity::Warning && found.message.contains(meant),
            "{found}"
        );
    }
    assert_eq!(findings("xpilot.FancyMsgs: no")[0].severity, Severity::Note);
    quietly(
        "",
        "xpilot.Name: A\nxpilot.gameFont: fixed\nxpilot.color12: red\nxterm.nmae: b",
    );
    assert_eq!(findings("xpilot.name Ace")[0].severity, Severity::Warning);
}

#[test]
fn an_old_xpilotrc_means_classic_keys_and_a_chosen_preset_replaces_them() {
    assert_eq!(
        thrust_keys(&quietly("", "xpilot*shipShape: Manta"))[0],
        "Up"
    );
    assert_eq!(
        thrust_keys(&quietly("", "xpilot.power: 55")),
        ["Shift_R", "Shift_L"]
    );
    let xpilotrc = "xpilot.keyThrust: x Shift_R";
    assert_eq!(thrust_keys(&quietly("", xpilotrc)), ["x", "Shift_R"]);
    let mut settings = quietly("xpilot.preset: wasd", xpilotrc);
    assert_eq!(thrust_keys(&settings)[0], "@w");
    settings.choose_preset(None);
    assert_eq!(thrust_keys(&settings), ["x", "Shift_R"]);
}

#[test]
fn banks_and_buttons_are_read_in_any_case() {
    let xpilotrc = "xpilot.modifierBank2: v2, fnc\nxpilot.pointerButton1: THRUST keyshield\nxpilot.pointerButton2:";
    let settings = quietly("", xpilotrc);
    assert_eq!(settings.login.modifier_banks[1].to_string(), "FNC V2");
    let actions = |n| {
        settings
            .preferences
            .bindings
            .actions(Keysym::from_button(n).unwrap())
    };
    assert!(actions(1).eq([THRUST, Action::Game(Key::Shield)]));
    assert_eq!(actions(2).count(), 0);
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
        let geometry = quietly("", &format!("*geometry: {text}")).display.geometry;
        assert_eq!((geometry.size, geometry.position), expected);
    }
}

#[test]
fn a_name_is_kept_in_any_alphabet_and_a_user_is_spelt_in_ascii() {
    let login = quietly("", "*name: Иван\n*user: Björn").login();
    assert_eq!([login.nick, login.user], ["Иван", "Bjorn"]);
}

#[test]
fn storing_keeps_what_it_does_not_understand_and_leaves_flags_out() {
    let later = "xpilot.settingsVersion: 7\n! mine\nxpilot.volumes: 3\nxpilot.volume: \\\n 5\nxpilot.power: loud\\";
    let (before, found) = resolve(&[("name", "Guest")], later, "").unwrap();
    assert!(matches!(&found[..], [only] if only.code == "bad-value"));
    let mut after = before.clone();
    (after.volume, after.mute) = (9, true);
    let expected = later.replace("\\\n 5", "9") + "\n\nxpilot.mute: yes\n";
    assert_eq!(store(later, &before, &after), expected);
    assert!(store("", &before, &after).contains("settingsVersion: 1"));
}

#[test]
fn a_macro_s_new_key_leaves_help_as_it_was() {
    let before = quietly("", "");
    let mut after = before.clone();
    assert!(
        after
            .preferences
            .bindings
            .bind(Action::Macro(0), "F1 KP_1")
            .is_empty()
    );
    let file = store("", &before, &after);
    let help = |file: &str| {
        quietly(file, "")
            .preferences()
            .bindings
            .keys(Action::Help)
            .next()
    };
    assert_eq!(help(&file), Keysym::from_name("F1"));
    assert_eq!(help(&(file + "xpilot.msg1: hi")), Keysym::from_name("F2"));
}

#[derive(Clone, Debug)]
enum Change {
    Preset(Option<Preset>),
    Keys(usize, Vec<&'static str>),
    Button(u8, usize),
    Macro(String),
    Handling(f32),
}

fn change() -> impl Strategy<Value = Change> {
    let keys = proptest::sample::subsequence(
        vec!["Up", "w", "@w", "Alt+@p", "F1", "Escape", "space"],
        0..3,
    );
    prop_oneof![
        proptest::option::of(proptest::sample::select(&Preset::ALL[..])).prop_map(Change::Preset),
        (0..6_usize, keys).prop_map(|(action, keys)| Change::Keys(action, keys)),
        (1..=5_u8, 0..6_usize).prop_map(|(button, action)| Change::Button(button, action)),
        "(a[å\\\\\n\r :!0n]{0,6}z)?".prop_map(Change::Macro),
        (5.0..55.0_f32).prop_map(Change::Handling),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn whatever_the_menu_changes_is_there_after_a_restart(
        xpilotrc in proptest::sample::select(&["", "xpilot.keyShield: w\nxpilot.msg1: hi"][..]),
        changes in proptest::collection::vec(change(), 1..6),
    ) {
        let (mut file, mut settings) = (String::new(), quietly("", xpilotrc));
        let action = |index| Action::options().nth(index).unwrap().1;
        for change in changes {
            let before = settings.clone();
            let bindings = &mut settings.preferences.bindings;
            match change {
                Change::Preset(preset) => settings.choose_preset(preset),
                Change::Keys(index, keys) => bindings.set_keys(action(index), keys.into_iter().filter_map(Keysym::from_name)),
                Change::Button(n, index) => bindings.set_button(Keysym::from_button(n).unwrap(), [action(index)]),
                Change::Macro(text) => settings.preferences.macros[0] = text,
                Change::Handling(power) => settings.login.handling.power = power,
            }
            file = store(&file, &before, &settings);
            let restarted = quietly(&file, xpilotrc);
            prop_assert_eq!(written(&restarted), written(&settings), "{}", file);
        }
    }
}
