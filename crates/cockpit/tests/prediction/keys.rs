//! What keys and buttons do, and what the pilot is told when they can do nothing.

use xpilot_cockpit::{Button, Offer};

use super::*;

const BASE: [&str; 1] = ["          _"];

/// All the words on the screen.
fn screen(rig: &Rig) -> String {
    let texts = &rig.cockpit.scene().unwrap().frame().hud.texts;
    Vec::from_iter(texts.iter().map(|text| text.text.as_str())).join(" ")
}

#[track_caller]
fn assert_says(rig: &Rig, words: &str) {
    assert!(
        screen(rig).contains(words),
        "no `{words}` in: {}",
        screen(rig)
    );
}

fn offer(rig: &Rig, button: Button) -> Option<Offer> {
    rig.cockpit
        .buttons()
        .into_iter()
        .find(|it| it.button == button)
}

fn tap_button(rig: &mut Rig, button: Button) {
    assert!(offer(rig, button).is_some(), "{button:?} is not offered");
    assert_eq!(rig.cockpit.press_action(button.action(), &mut rig.link), []);
    rig.cockpit.release_action(button.action(), &mut rig.link);
}

#[test]
fn the_shortest_tap_on_fire_shoots_from_behind_the_shield() {
    for steps in PACES {
        for (network, most) in [(LOOPBACK, 1), (Network::POOR, 4)] {
            let options = [
                ("stepsPerTick", steps),
                ("shotLife", "14"),
                ("shotSpeed", "5"),
            ];
            let mut rig = room(&BASE, &options);
            rig.network = network;
            rig.run(3.0);
            rig.set_key(Key::Shield, true);
            for _ in 0..8 {
                rig.run(1.53);
                assert!(rig.game().view.ships[0].devices.shield);
                assert_eq!(rig.game().view.shots.len(), 0);
                tap_button(&mut rig, Button::Fire);
                rig.run(0.8);
                let shots = rig.game().view.shots.len();
                assert!(
                    (1..=most).contains(&shots),
                    "{shots} at {steps} steps, {network:?}"
                );
            }
        }
    }
}

#[test]
fn a_key_that_can_do_nothing_says_why_and_one_that_works_says_nothing() {
    let options = [
        ("initialMissiles", "2"),
        ("initialEcms", "1"),
        ("initialFuel", "50"),
        ("allowShields", "no"),
        ("allowNukes", "no"),
        ("allowModifiers", "yes"),
    ];
    let mut rig = room(&BASE, &options);
    let quiet = |rig: &Rig| screen(rig).split(' ').filter(|it| it.len() > 4).count();
    rig.run(80.0);
    let before = quiet(&rig);
    for (key, words) in [
        (Key::FireMissile, "No lock: Y locks on"),
        (Key::LockClose, "no ship to lock on"),
        (Key::DropMine, "Mine: you have none aboard"),
        (Key::Ecm, "takes 60 fuel"),
        (Key::Shield, "allows no shields"),
        (Key::ToggleNuclear, "allows no nuclear"),
        (Key::Refuel, "no fuel stations"),
        (Key::DropBall, "towing no ball"),
    ] {
        rig.tap(key, 0.1);
        rig.run(1.0);
        assert_says(&rig, words);
    }
    rig.run(3.0);
    for key in [Key::ToggleMini, Key::FireTorpedo, Key::FireShot] {
        rig.tap(key, 0.1);
        rig.run(1.0);
        assert_eq!(quiet(&rig), before, "{key:?}: {}", screen(&rig));
    }
}

#[test]
fn a_pause_counts_down_until_it_may_end_and_is_refused_at_speed() {
    let mut rig = room(&BASE, &[]);
    (rig.cockpit.options.hints, rig.cockpit.options.touch) = (true, true);
    tap_button(&mut rig, Button::Pause);
    rig.run(3.5);
    assert_says(&rig, "You can fly again in 7 s");
    assert_eq!(offer(&rig, Button::Fire), None);
    rig.run(7.5);
    assert_says(&rig, "Press \"Resume\" to fly again");
    tap_button(&mut rig, Button::Resume);
    rig.run(4.0);
    rig.tap(Key::Thrust, 0.4);
    tap_button(&mut rig, Button::Pause);
    rig.run(1.3);
    assert_says(&rig, "To pause, stop on your base");
}

#[test]
fn a_pilot_with_no_fuel_has_the_buttons_that_the_advice_names() {
    let mut rig = room(
        &BASE,
        &[
            ("gravity", "0"),
            ("initialFuel", "1"),
            ("initialPhasings", "1"),
        ],
    );
    (rig.cockpit.options.hints, rig.cockpit.options.touch) = (true, true);
    rig.tap(Key::Shield, 1.0);
    assert_says(&rig, "\"Self-destruct\"");
    for button in [Button::Refuel, Button::SelfDestruct] {
        assert!(offer(&rig, button).unwrap().is_advised);
    }
    assert_eq!(offer(&rig, Button::Missile), None);
    assert_eq!(offer(&rig, Button::Phasing).unwrap().count, Some(1));
    for _ in ["on", "off"] {
        tap_button(&mut rig, Button::Phasing);
        rig.run(0.5);
    }
    assert_eq!(
        offer(&rig, Button::Phasing).unwrap().count,
        None,
        "some of its charge is left"
    );
    tap_button(&mut rig, Button::SelfDestruct);
    rig.run(11.5);
    assert_says(&rig, "DESTROYED");
}
