use xpilot_pilot::Key::*;
use xpilot_pilot::{Control, Handling};

use super::*;

fn key(name: &str) -> Keysym {
    Keysym::from_name(name).unwrap()
}

fn held<const N: usize>(keys: [Key; N]) -> Option<Input> {
    Some(Keys::from_iter(keys).into())
}

fn joined(change: impl FnOnce(&mut Preferences)) -> Controls {
    let mut preferences = Preferences::default();
    change(&mut preferences);
    let mut controls = Controls::new(preferences);
    assert_eq!(controls.set_flying(true), held([Shield]).as_slice());
    controls
}

fn unshielded() -> Controls {
    let mut controls = joined(|_| ());
    assert_eq!(controls.press(key("space")), None);
    assert_eq!(controls.release(key("space")), held([]));
    controls
}

fn actions(bindings: &Bindings, name: &str) -> Vec<Action> {
    let in_flight = |action: &Action| !matches!(action, Action::TalkCursor(_));
    let us = Keymap::default();
    let (bindings, key) = (bindings.on(&us), us.place(key(name)));
    bindings.actions(key).filter(in_flight).collect()
}

/// The characters are in the order of the places: the four rows, each from the left.
fn keymap(characters: &str) -> Keymap {
    let mut keymap = Keymap::default();
    for (place, character) in keymap::PLACES.iter().zip(characters.chars()) {
        keymap.learn(Keysym::at_place(place.1), Keysym::from_char(character));
    }
    keymap
}

const GERMAN: &str = "^1234567890ß´qwertzuiopü+#asdfghjklöäyxcvbnm,.-<";
const FRENCH: &str = "²&é\"'(-è_çà)=azertyuiop^$*qsdfghjklmùwxcvbn,;:!<";
const RUSSIAN: &str = "ё1234567890-=йцукенгшщзхъ\\фывапролджэячсмитьбю./";

fn on(characters: &str, bound: &[(Key, &str)]) -> Controls {
    let mut controls = joined(|preferences| {
        for &(action, names) in bound {
            assert!(
                preferences
                    .bindings
                    .bind(Action::Game(action), names)
                    .is_empty()
            );
        }
    });
    controls.set_keymap(keymap(characters));
    controls
}

fn does(controls: &Controls, name: &str) -> Vec<Key> {
    let in_game = |action| match action {
        Action::Game(key) => Some(key),
        _ => None,
    };
    controls.actions(key(name)).filter_map(in_game).collect()
}

#[test]
fn every_key_of_the_game_can_be_pressed() {
    for (_, _, classic, _) in table::rows() {
        for name in classic.split_whitespace() {
            assert!(Keysym::from_name(name).is_some(), "{name}");
        }
    }
    let the_client_s_own = [
        IncreasePower,
        DecreasePower,
        IncreaseTurnSpeed,
        DecreaseTurnSpeed,
        Talk,
    ];
    for preset in Preset::ALL {
        let bindings = Bindings::from(preset);
        let unbound = |&&key: &&Key| bindings.keys(Action::Game(key)).next().is_none();
        let unbound: Vec<_> = Key::ALL.iter().filter(unbound).copied().collect();
        assert_eq!(unbound, the_client_s_own, "{preset:?}");
    }
}

#[test]
fn each_preset_gives_a_flying_key_one_job() {
    for (preset, names) in [
        (Preset::Classic, ["a", "s", "Shift_L", "space", "Return"]),
        (Preset::Default, ["a", "s", "Shift_L", "space", "Return"]),
        (Preset::Wasd, ["a", "d", "w", "s", "space"]),
    ] {
        let expected = [TurnLeft, TurnRight, Thrust, Shield, FireShot];
        for (name, expected) in names.into_iter().zip(expected) {
            assert_eq!(actions(&preset.into(), name), [Action::Game(expected)]);
        }
    }
}

#[test]
fn the_classic_arrows_lock_and_escape_swaps() {
    let bindings = Preset::Classic.into();
    for (name, expected) in [
        ("Left", LockPrev),
        ("Right", LockNext),
        ("Up", LockClose),
        ("Down", LockNextClose),
        ("Escape", SwapSettings),
    ] {
        assert_eq!(actions(&bindings, name), [Action::Game(expected)]);
    }
    assert_eq!(actions(&bindings, "y"), []);
}

#[test]
fn help_gives_way_to_a_macro_with_a_text() {
    let mut preferences = Preferences::default();
    preferences.make_room_for_macros();
    assert!(actions(&preferences.bindings, "F1").contains(&Action::Help));
    preferences.macros[0] = "BALL".to_owned();
    preferences.make_room_for_macros();
    assert_eq!(actions(&preferences.bindings, "F1"), [Action::Macro(0)]);
}

#[test]
fn help_and_the_menu_move_to_spare_keys_when_macros_take_theirs() {
    for (preset, menu) in [(Preset::Classic, "F4"), (Preset::Default, "Escape")] {
        let mut preferences = Preferences {
            bindings: preset.into(),
            ..Preferences::default()
        };
        for number in [0, 1, 9] {
            preferences.macros[number] = "BALL".to_owned();
        }
        preferences.make_room_for_macros();
        let best = [Action::Help, Action::Menu].map(|it| preferences.bindings.keys(it).next());
        assert_eq!(best, [Some(key("F3")), Some(key(menu))]);
    }
}

#[test]
fn an_empty_macro_takes_no_key_and_the_classic_menu_key_is_one_that_laptops_have() {
    let mut bindings = Bindings::from(Preset::Classic);
    assert!(bindings.bind(Action::Macro(9), "F10").is_empty());
    assert_eq!(bindings.keys(Action::Menu).next(), Some(key("F10")));
}

#[test]
fn the_arrows_fly_and_what_they_did_has_moved() {
    let bindings = Bindings::default();
    for (name, expected) in [
        ("Left", TurnLeft),
        ("Right", TurnRight),
        ("Up", Thrust),
        ("Down", Shield),
        ("y", LockClose),
        ("Insert", LockNextClose),
        ("0", SwapSettings),
    ] {
        assert_eq!(actions(&bindings, name), [Action::Game(expected)]);
    }
    assert_eq!(actions(&bindings, "Escape"), [Action::Menu]);
}

#[test]
fn an_action_lasts_until_its_last_key_is_up() {
    let mut controls = unshielded();
    assert_eq!(controls.press(key("Up")), held([Thrust]));
    assert_eq!(controls.press(key("Shift_L")), None);
    assert_eq!(controls.release(key("Up")), None);
    assert_eq!(controls.release(key("Shift_L")), held([]));
    assert_eq!(controls.press(key("Control_L")), held([Refuel, Connector]));
}

#[test]
fn a_newcomer_can_simply_fire() {
    let mut controls = joined(|_| ());
    assert_eq!(controls.press(key("Return")), held([FireShot]));
    assert_eq!(controls.release(key("Return")), held([Shield]));
    assert!(controls.shield_is_untouched());
    assert!(!unshielded().shield_is_untouched());
}

#[test]
fn without_auto_shield_firing_leaves_the_shield_up() {
    let mut controls = joined(|preferences| preferences.auto_shield = false);
    assert_eq!(controls.press(key("Return")), held([Shield, FireShot]));
}

#[test]
fn each_life_begins_shielded_whatever_was_pressed_while_dead() {
    let mut controls = unshielded();
    assert_eq!(controls.set_flying(true), []);
    assert_eq!(controls.set_flying(false), []);
    assert_eq!(controls.press(key("Down")), None);
    assert_eq!(controls.release(key("Down")), None);
    assert_eq!(controls.set_flying(true), held([Shield]).as_slice());
}

#[test]
fn a_toggled_shield_flips_at_each_press() {
    let mut controls = joined(|preferences| preferences.toggle_shield = true);
    for expected in [held([]), held([Shield])] {
        assert_eq!(controls.press(key("space")), expected);
        assert_eq!(controls.press(key("space")), None);
        assert_eq!(controls.release(key("space")), None);
    }
}

#[test]
fn losing_the_focus_lifts_every_finger() {
    assert_eq!(joined(|_| ()).release_all(), None);
    let mut controls = unshielded();
    for name in ["Up", "a", "space"] {
        controls.press(key(name));
    }
    assert_eq!(controls.release_all(), held([]));
    assert_eq!(controls.release(key("Up")), None);
}

#[test]
fn a_binding_replaces_the_default_and_skips_unknown_names() {
    let mut bindings = Bindings::default();
    let thrust = Action::Game(Thrust);
    assert_eq!(bindings.bind(thrust, " f\tShift Right f"), ["Shift"]);
    assert!(bindings.keys(thrust).eq([key("f"), key("Right")]));
    assert_eq!(actions(&bindings, "Shift_L"), []);
    assert_eq!(actions(&bindings, "Pointer_Button2"), [thrust]);
    // A classic key keeps its other work; one of our additions gives way.
    let both = [Action::Game(Refuel), Action::Game(Repair), thrust];
    assert_eq!(actions(&bindings, "f"), both);
    assert_eq!(actions(&bindings, "Right"), [thrust]);
}

#[test]
fn tuning_stays_in_range() {
    let mut handling = Handling::default();
    let more = Action::Increase(Control::Power);
    assert_eq!(more.tuning(handling), Some((Control::Power, 49.5)));
    handling.power = 54.0;
    assert_eq!(more.tuning(handling), Some((Control::Power, 55.0)));
    assert_eq!(Action::Talk.tuning(handling), None);
}

#[test]
fn a_preset_s_keys_keep_their_places_and_get_local_names() {
    let keys = [
        (TurnLeft, "@a"),
        (FireHeat, "@semicolon"),
        (Ecm, "@bracketleft"),
        (DetonateMines, "@equal"),
        (LoadModifiers2, "@2"),
        (Pause, "Alt+@p"),
    ];
    for (layout, labels) in [
        (GERMAN, "Left A Ö Ü ´ 2 Alt+P Pause"),
        (FRENCH, "Left Q M ^ = É Alt+P Pause"),
        (RUSSIAN, "Left Ф Ж Х = 2 Alt+З Pause"),
    ] {
        let controls = on(layout, &[]);
        for (action, place) in keys {
            assert_eq!(does(&controls, place), [action]);
        }
        let local = keys
            .iter()
            .flat_map(|it| controls.labels(Action::Game(it.0)));
        assert_eq!(local.collect::<Vec<_>>().join(" "), labels);
    }
    assert_eq!(keymap(GERMAN).label(key("@minus")), "ß");
    assert_eq!(keymap("ذ").label(key("@grave")), "`");
}

#[test]
fn a_name_without_a_place_means_what_the_key_types() {
    let bound = [(Thrust, "z"), (Shield, "minus"), (Cloak, "dead_acute f")];
    let german = on(GERMAN, &bound);
    assert_eq!(does(&german, "@y"), [Thrust]);
    assert_eq!(does(&german, "@z"), [ToggleSpread]);
    // The laser's place and the mine's meet these names only on this layout.
    assert_eq!(does(&german, "@slash"), [Shield]);
    assert_eq!(does(&german, "@equal"), [Cloak]);
    assert_eq!(does(&german, "@f"), [Refuel, Repair, Cloak]);
    let us = on("", &bound);
    assert_eq!(does(&us, "@y"), [LockClose]);
    assert_eq!(does(&us, "@z"), [ToggleSpread, Thrust]);
    assert_eq!(does(&us, "@slash"), [FireLaser]);
    assert_eq!(
        does(&on(RUSSIAN, &[(Thrust, "Cyrillic_tse")]), "@w"),
        [Thrust]
    );
}

#[test]
fn a_change_of_layout_leaves_no_key_stuck() {
    let mut controls = on("", &[(Thrust, "y"), (Shield, "9")]);
    assert_eq!(controls.press(key("@9")), None);
    assert_eq!(controls.press(key("@y")), held([Shield, Thrust]));
    controls.set_keymap(keymap(FRENCH));
    controls.set_keymap(keymap(RUSSIAN));
    assert_eq!(controls.release(key("@y")), held([Shield]));
    controls.set_keymap(keymap(FRENCH));
    assert_eq!(controls.release(key("@9")), held([]));
}

#[test]
fn no_action_of_any_preset_needs_a_key_that_laptops_lack() {
    let lacking = [
        "Pad", "Pause", "Insert", "Print", "Home", "End", "Page", "Delete", "Menu",
    ];
    for preset in Preset::ALL {
        let controls = Controls::new(Preferences {
            bindings: preset.into(),
            ..Preferences::default()
        });
        for (option, action) in Action::options() {
            let labels: Vec<_> = controls.labels(action).collect();
            let is_common = |label: &String| lacking.iter().all(|it| !label.starts_with(it));
            assert!(labels.first().is_none_or(is_common), "{preset:?} {option}");
        }
    }
}

#[test]
fn alt_changes_only_the_keys_that_have_a_use_with_it() {
    let mut controls = unshielded();
    assert_eq!(controls.press(key("Alt_L")), None);
    assert_eq!(controls.press(key("Alt+@p")), held([Pause]));
    assert_eq!(controls.press(key("Alt+Up")), held([Pause, Thrust]));
    assert_eq!(controls.release(key("Alt_L")), None);
    assert_eq!(controls.release(key("@p")), held([Thrust]));
    assert_eq!(controls.release(key("Up")), held([]));

    let mut controls = on("", &[(Thrust, "Alt_L")]);
    controls.press(key("Alt_L"));
    assert_eq!(does(&controls, "Alt+@x"), [ToggleMini]);
}
