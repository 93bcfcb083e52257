//! What a pilot makes is kept, and shows in the menu.

use std::fs;

use egui_kittest::kittest::Queryable;
use tempfile::TempDir;
use xpilot_formats::Ship;
use xpilot_pilot::Item;

use super::menu::Window;
use crate::play::own_ships::OwnShips;
use crate::play::settings::UserFiles;

/// It has every kind of gun, and differs from [`BARE`] in nothing else.
const ARMED: &str = "(name: Dart) (shape: 15,0 -12,12 -12,-12) (leftGun: 0,3 -2,4) (rightGun: 0,-3) \
                     (leftRearGun: -9,2 -9,4 -9,6)";
const BARE: &str = "(name: Dart) (shape: 15,0 -12,12 -12,-12)";

fn with_ship_file(bytes: &[u8]) -> TempDir {
    let home = TempDir::new().unwrap();
    fs::create_dir(home.path().join("xpilot")).unwrap();
    fs::write(home.path().join("xpilot/ship.shp"), bytes).unwrap();
    home
}

#[test]
fn drawn_ships_and_a_saved_map_are_in_the_menu_after_other_choices_and_a_restart() {
    let home = with_ship_file(include_bytes!("../../../tests/fixtures/ship-1.shp"));
    let mut window = Window::open(&home, "-robots 0");
    window.tap("Escape");
    window.click("Ship editor");
    for shape in [BARE, ARMED] {
        window.paste(shape);
        window.click("Use as my ship");
    }
    window.click("Close");
    window.click("Discard them");
    window.sees("the game", |_| true);
    window.tap("Escape");
    window.click("Ship");
    for name in ["Classic", "Manta", "Kestrel"] {
        window.click(name);
    }
    window.click("Map editor");
    window.click("Save");
    window.paste(home.path().join("elsewhere").to_str().unwrap());
    window.click("Save it");
    window.quit();

    let mut window = Window::open(&home, "-robots 0");
    window.tap("Escape");
    window.reads("elsewhere.xp");
    window.click("Ship");
    let cards = ["Heirloom", "Dart", "Kestrel", "Classic", "Unnamed"];
    assert_eq!(
        cards.map(|name| window.0.query_all_by_label(name).count()),
        [1, 2, 1, 1, 0]
    );
    assert_eq!(
        home.path().join("xpilot/ships").read_dir().unwrap().count(),
        3
    );
}

#[test]
fn a_ship_file_that_was_edited_by_hand_or_is_damaged_is_kept_whole() {
    let notes = format!("# My notes\n{BARE}\n(name: Speck) (shape: 1,0 0,1)\n");
    for (old, name) in [
        (notes.as_bytes(), "Dart-1"),
        (&[0x1f, 0x8b, 1], "unnamed-1"),
    ] {
        let folder = with_ship_file(old);
        let config = folder.path().join("xpilot");
        let home = &UserFiles {
            folder: Some(config.clone()),
            xpilotrc: None,
        };
        let collection = None;
        OwnShips { home, collection }
            .choose(&Ship::default())
            .unwrap();
        assert_eq!(
            fs::read(config.join(format!("ships/{name}.shp"))).unwrap(),
            old
        );
    }
}

#[test]
fn a_test_flight_has_the_items_for_every_gun_and_rack() {
    let home = with_ship_file(ARMED.as_bytes());
    let mut window = Window::open(&home, "-robots 0");
    window.tap("Escape");
    window.click("Ship editor");
    window.click("Test flight (F5)");
    window.sees("the items", |game| {
        [Item::WideAngle, Item::RearShot, Item::Missile].map(|it| game.view.hud.items[it])
            == [2, 6, 10]
    });
}

#[test]
fn an_editor_of_the_menu_offers_the_work_of_a_window_that_closed() {
    let home = TempDir::new().unwrap();
    let editor = || {
        let mut window = Window::open(&home, "-robots 0");
        window.tap("Escape");
        window.click("Ship editor");
        window
    };
    let mut window = editor();
    window.paste(BARE);
    window.quit();
    let mut window = editor();
    window.click("Recover it");
    window.reads("Dart");
}
