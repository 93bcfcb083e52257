//! Telling the pilot about the keys, from the bindings in force.

use xpilot_client::controls::{Action, Bindings};
use xpilot_formats::Map;
use xpilot_formats::map::Mode;
use xpilot_pilot::{Control, Key};

use Action::Game as Press;

/// Actions that are told together, and what they do.
type Entry = (&'static [Action], &'static str);

/// What the menu lists: first what every ship can do, then what needs an item, then the rest.
const LISTED: &[Entry] = &[
    (&[Press(Key::TurnLeft)], "Turn left"),
    (&[Press(Key::TurnRight)], "Turn right"),
    (&[Press(Key::Thrust)], "Thrust"),
    (&[Press(Key::FireShot)], "Fire"),
    (&[Press(Key::Shield)], "Shield"),
    (&[Press(Key::Refuel)], "Refuel, near a station"),
    (&[Press(Key::Repair)], "Repair, near a target"),
    (&[Press(Key::Connector)], "Pick up a ball"),
    (&[Press(Key::DropBall)], "Drop the ball"),
    (&[Press(Key::LockClose)], "Lock on the nearest ship"),
    (&[Press(Key::LockNextClose)], "Lock on the next nearest"),
    (
        &[Press(Key::LockPrev), Press(Key::LockNext)],
        "Lock on, or watch, another",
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
    (
        &[Press(Key::SelectItem), Press(Key::LoseItem)],
        "Choose or drop an item",
    ),
    (&[Press(Key::ToggleNuclear)], "Nuclear (N, FN)"),
    (&[Press(Key::ToggleCluster)], "Cluster (C)"),
    (&[Press(Key::ToggleImplosion)], "Implosion (I)"),
    (&[Press(Key::ToggleVelocity)], "Slower fragments (V)"),
    (&[Press(Key::ToggleMini)], "Minis (X)"),
    (&[Press(Key::ToggleSpread)], "Tighter spread (Z)"),
    (&[Press(Key::TogglePower)], "Faster missiles (B)"),
    (&[Press(Key::ToggleLaser)], "Stun or blind (LS, LB)"),
    (&[Press(Key::ClearModifiers)], "Clear these modifiers"),
    (
        &[
            Press(Key::LoadModifiers1),
            Press(Key::LoadModifiers2),
            Press(Key::LoadModifiers3),
            Press(Key::LoadModifiers4),
        ],
        "Recall modifiers",
    ),
    (
        &[
            Press(Key::LoadLock1),
            Press(Key::LoadLock2),
            Press(Key::LoadLock3),
            Press(Key::LoadLock4),
        ],
        "Recall a lock",
    ),
    (&[Press(Key::Reprogram)], "Hold to store instead"),
    (&[Press(Key::ToggleCompass)], "Show or hide the lock"),
    (&[Action::ToggleOwnedItems], "Show or hide the items"),
    (&[Action::ToggleMessages], "Show or hide messages"),
    (&[Action::PrintMessages], "Print the messages"),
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

/// The keys that matter on a map. The most needed come first, since a narrow window drops the last.
pub(crate) fn key_line(bindings: &Bindings, map: &Map) -> Vec<(String, &'static str)> {
    let teams = map.mode() == Mode::Teams;
    let balls = teams && !map.treasures().is_empty();
    let (fuel, targets) = (
        !map.fuel_stations().is_empty(),
        teams && !map.targets().is_empty(),
    );
    let entries: [(bool, Entry); _] = [
        (
            true,
            (&[Press(Key::TurnLeft), Press(Key::TurnRight)], "turn"),
        ),
        (true, (&[Press(Key::Thrust)], "thrust")),
        (true, (&[Press(Key::FireShot)], "fire")),
        (true, (&[Press(Key::Shield)], "shield")),
        (true, (&[Action::Menu], "menu")),
        (balls, (&[Press(Key::Connector)], "take ball")),
        (balls, (&[Press(Key::DropBall)], "drop it")),
        (fuel, (&[Press(Key::Refuel)], "refuel")),
        (targets, (&[Press(Key::Repair)], "repair")),
        (true, (&[Press(Key::LockClose)], "lock")),
        (true, (&[Action::Talk], "chat")),
    ];
    let entries: Vec<_> = entries
        .into_iter()
        .filter_map(|(matters, entry)| matters.then_some(entry))
        .collect();
    describe(&entries, bindings, 1, "/")
}

/// Every action that has a key: the keys, and what they do.
pub fn key_list(bindings: &Bindings) -> Vec<(String, &'static str)> {
    describe(LISTED, bindings, 3, " | ")
}

#[cfg(test)]
mod tests {
    use glam::{IVec2, ivec2};
    use xpilot_formats::map::{Block, GravityField, Grid, Team};

    use super::*;

    fn line(bindings: &Bindings, mode: Mode, blocks: &[Block]) -> String {
        let mut grid = Grid::new(IVec2::splat(9), false).unwrap();
        for (x, &block) in (0..).zip(blocks) {
            grid[ivec2(x, 0)] = block;
        }
        let map = Map::new(
            String::new(),
            String::new(),
            mode,
            grid,
            GravityField::default(),
        );
        let each = key_line(bindings, &map).into_iter();
        let each: Vec<_> = each.map(|(key, does)| format!("{key} {does}")).collect();
        each.join(", ")
    }

    #[test]
    fn the_menu_lists_every_action() {
        for (name, action) in Action::options() {
            assert!(
                LISTED.iter().any(|entry| entry.0.contains(&action)),
                "{name}"
            );
        }
    }

    #[test]
    fn the_key_line_names_what_the_map_has_a_use_for() {
        let (bindings, team) = (Bindings::default(), Some(Team::ZERO));
        let blocks = [
            Block::Treasure {
                team,
                has_ball: true,
            },
            Block::Target { team },
        ];
        let ending = "Esc menu, LeftCtrl take ball, D drop it, F repair, Y lock, M chat";
        assert!(line(&bindings, Mode::Teams, &blocks).ends_with(ending));
        assert!(line(&bindings, Mode::FreeForAll, &blocks).ends_with("Esc menu, Y lock, M chat"));
    }

    #[test]
    fn the_key_line_follows_the_bindings() {
        let line =
            |bindings: &Bindings| line(bindings, Mode::FreeForAll, &[Block::Fuel { team: None }]);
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
