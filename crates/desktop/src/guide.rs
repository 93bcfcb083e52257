//! Telling the pilot about the keys, from the bindings in force.

use xpilot_client::controls::{Action, Bindings, Controls};
use xpilot_pilot::{Control, Key, Meter, PilotId, View};

use Action::Game as Press;

/// Where the gauge turns red.
const LOW_FUEL: u16 = 100;

/// Actions that are told together, and what they do.
type Entry = (&'static [Action], &'static str);

/// The most needed first, since a narrow window drops the last.
const BASICS: [Entry; 8] = [
    (&[Press(Key::TurnLeft), Press(Key::TurnRight)], "turn"),
    (&[Press(Key::Thrust)], "thrust"),
    (&[Press(Key::FireShot)], "fire"),
    (&[Press(Key::Shield)], "shield"),
    (&[Action::Menu], "menu"),
    (&[Press(Key::Refuel)], "refuel"),
    (&[Press(Key::LockClose)], "lock"),
    (&[Action::Talk], "chat"),
];

/// What the menu lists: first what every ship can do, then what needs an item.
const LISTED: &[Entry] = &[
    (&[Press(Key::TurnLeft)], "Turn left"),
    (&[Press(Key::TurnRight)], "Turn right"),
    (&[Press(Key::Thrust)], "Thrust"),
    (&[Press(Key::FireShot)], "Fire"),
    (&[Press(Key::Shield)], "Shield"),
    (&[Press(Key::Refuel)], "Refuel, near a station"),
    (&[Press(Key::Connector)], "Pick up a ball"),
    (&[Press(Key::DropBall)], "Drop the ball"),
    (&[Press(Key::LockClose)], "Lock on the nearest ship"),
    (&[Press(Key::LockNextClose)], "Lock on the next nearest"),
    (
        &[Press(Key::LockPrev), Press(Key::LockNext)],
        "Lock on another ship",
    ),
    (&[Press(Key::ChangeHome)], "Make this base home"),
    (&[Press(Key::Pause)], "Pause"),
    (&[Press(Key::SelfDestruct)], "Self-destruct"),
    (
        &[
            Action::Increase(Control::Power),
            Action::Decrease(Control::Power),
        ],
        "More or less power",
    ),
    (
        &[
            Action::Increase(Control::TurnSpeed),
            Action::Decrease(Control::TurnSpeed),
        ],
        "Faster or slower turns",
    ),
    (&[Press(Key::SwapSettings)], "Swap to the spare handling"),
    (&[Action::PointerControl], "Steer with the mouse"),
    (&[Action::Talk], "Chat"),
    (&[Action::IdMode], "Who is who"),
    (&[Action::Menu], "Menu"),
    (&[Press(Key::FireMissile)], "Smart missile"),
    (&[Press(Key::FireHeat)], "Heat seeker"),
    (&[Press(Key::FireTorpedo)], "Torpedo"),
    (&[Press(Key::FireLaser)], "Laser"),
    (
        &[Press(Key::DropMine), Press(Key::DetachMine)],
        "Drop or throw a mine",
    ),
    (&[Press(Key::DetonateMines)], "Set off a mine"),
    (&[Press(Key::Ecm)], "ECM"),
    (&[Press(Key::Transporter)], "Transporter"),
    (
        &[Press(Key::TractorBeam), Press(Key::PressorBeam)],
        "Tractor or pressor beam",
    ),
    (&[Press(Key::Cloak)], "Cloak"),
    (&[Press(Key::Deflector)], "Deflector"),
    (&[Press(Key::Phasing)], "Phasing"),
    (&[Press(Key::Hyperjump)], "Hyperjump"),
    (&[Press(Key::EmergencyThrust)], "Emergency thrust"),
    (&[Press(Key::EmergencyShield)], "Emergency shield"),
    (&[Press(Key::ToggleAutopilot)], "Autopilot"),
    (
        &[Press(Key::TankPrev), Press(Key::TankNext)],
        "Choose a tank",
    ),
    (&[Press(Key::TankDetach)], "Drop the tank"),
];

/// Up to `most` keys for each action of each entry. What has no key is left out.
fn describe(
    entries: &[Entry],
    bindings: &Bindings,
    most: usize,
    between: &str,
) -> Vec<(String, &'static str)> {
    let keys = |&action: &Action| {
        let names = bindings.keys(action).take(most).map(|key| key.to_string());
        Some(names.collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty())
    };
    let entry = |&(actions, does): &Entry| {
        let keys: Vec<_> = actions.iter().filter_map(keys).collect();
        (!keys.is_empty()).then(|| (keys.join(between), does))
    };
    entries.iter().filter_map(entry).collect()
}

pub(crate) fn key_line(bindings: &Bindings) -> Vec<(String, &'static str)> {
    describe(&BASICS, bindings, 1, "/")
}

pub(crate) fn key_list(bindings: &Bindings) -> Vec<(String, &'static str)> {
    describe(LISTED, bindings, 3, " | ")
}

/// The key that gets a pilot out of a state that may be puzzling.
pub(crate) fn advice(view: &View, me: PilotId, controls: &Controls) -> Option<String> {
    let key = |key| controls.bindings().keys(Press(key)).next();
    if view.hud.paused {
        return Some(format!("Press {} to fly again", key(Key::Pause)?));
    }
    let ship = view.ships.iter().find(|ship| ship.pilot == me)?;
    match view.hud.fuel {
        // Once begun, the countdown speaks for itself, and a second press would stop it.
        _ if (view.hud.countdowns.iter()).any(|it| it.meter == Meter::SelfDestruct) => None,
        0 => Some(format!(
            "No fuel: hold {} near a station, or {} to self-destruct",
            key(Key::Refuel)?,
            key(Key::SelfDestruct)?
        )),
        1..LOW_FUEL => Some(format!(
            "Low on fuel: hold {} near a red station",
            key(Key::Refuel)?
        )),
        // The gun needs a moment once the shield is down, so a mere tap would fire nothing.
        _ if ship.devices.shield && controls.shield_is_untouched() => Some(format!(
            "Hold {} to fire. Tap {} to lower the shield and save fuel",
            key(Key::FireShot)?,
            key(Key::Shield)?
        )),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use xpilot_client::controls::Preferences;
    use xpilot_pilot::{Heading, view};

    use super::*;

    #[test]
    fn the_advice_names_the_key_that_is_needed_most() {
        let (me, controls) = (PilotId(1), Controls::new(Preferences::default()));
        let mut view = View::default();
        assert_eq!(advice(&view, me, &controls), None, "there is no ship");
        view.ships.push(view::Ship {
            pilot: me,
            position: Vec2::ZERO,
            velocity: Vec2::ZERO,
            heading: Heading::UP,
            friend: false,
            devices: view::Devices::default(),
        });
        view.ships[0].devices.shield = true;
        for (fuel, keys) in [(900, "Hold Enter"), (99, "hold F"), (0, "or End")] {
            view.hud.fuel = fuel;
            assert!(advice(&view, me, &controls).unwrap().contains(keys));
        }
    }

    #[test]
    fn the_key_line_follows_the_bindings() {
        let line = |bindings: &Bindings| {
            let each = key_line(bindings).into_iter();
            let each: Vec<_> = each.map(|(key, does)| format!("{key} {does}")).collect();
            each.join(", ")
        };
        let mut bindings = Bindings::default();
        assert_eq!(
            line(&bindings),
            "Left/Right turn, Up thrust, Enter fire, Down shield, Esc menu, F refuel, \
             Y lock, M chat"
        );
        assert!(bindings.bind(Press(Key::Thrust), "w Up").is_empty());
        assert!(bindings.bind(Press(Key::FireShot), "").is_empty());
        assert!(line(&bindings).contains("turn, W thrust, Down shield"));
    }
}
