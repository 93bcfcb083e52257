//! A `settings` file in the first release's format, of a pilot with a German keyboard.
#![cfg(test)]

use xpilot_client::controls::{Action, Controls, Keymap, Keysym, Preset};
use xpilot_formats::Source;
use xpilot_pilot::Key;
use xpilot_settings::{Flags, Sources};

#[test]
fn its_keys_still_mean_what_they_type() {
    let file = Source::new("settings", include_str!("settings-1"));
    let sources = Sources::new(Flags::new(), Some(&file), None);
    let (settings, findings) = sources.resolve("ace").unwrap();
    assert_eq!(findings, []);
    assert_eq!((settings.preset, settings.volume), (Some(Preset::Wasd), 40));

    let key = |name| Keysym::from_name(name).unwrap();
    let mut german = Keymap::default();
    for (place, typed) in [("@y", "z"), ("@z", "y"), ("@semicolon", "odiaeresis")] {
        german.learn(key(place), key(typed));
    }
    let mut controls = Controls::new(settings.preferences);
    controls.set_keymap(german);
    for (place, does) in [
        ("@y", Key::Thrust),
        ("@semicolon", Key::FireMissile),
        ("Pointer_Button4", Key::FireMissile),
        ("@d", Key::TurnRight),
    ] {
        assert!(
            controls.actions(key(place)).eq([Action::Game(does)]),
            "{place}"
        );
    }
}
