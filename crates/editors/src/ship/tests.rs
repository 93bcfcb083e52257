use std::fs;

use egui::PointerButton::{self, Primary, Secondary};
use egui::{Event, Key, vec2};

use super::*;
use crate::author::Author;

fn author() -> Author<ShipEditor> {
    Author::of(ShipEditor::new(&Ship::default(), Vec::new()))
}

impl Author<ShipEditor> {
    fn draw(&mut self, button: PointerButton, points: &[(i32, i32)]) {
        let grid = self.rect("Ship grid");
        let place = |&(x, y): &(i32, i32)| {
            grid.center() + vec2(x as f32, -y as f32) * grid.width() / (2.0 * board::EXTENT)
        };
        self.stroke(button, &Vec::from_iter(points.iter().map(place)));
    }
}

#[test]
fn a_ship_is_drawn_from_nothing_mended_saved_and_flown() {
    let mut author = author();
    author.click("New");
    author.click("An empty grid");
    author.press(Key::F5);
    assert!(author.sees("The ship cannot fly") && author.requests().is_empty());

    for corner in [(15, 0), (-7, 12), (-4, 0)] {
        author.draw(Primary, &[corner]);
    }
    assert!(author.sees("A point 8 behind the centre: Broken"));
    author.draw(Primary, &[(-7, 12), (-8, 12), (-11, 11)]);
    assert!(author.sees("A point 8 behind the centre: Met") && author.sees("For original servers"));
    author.click("Engine");
    author.draw(Primary, &[(-4, 1)]);
    author.write("4");
    author.draw(Primary, &[(9, 9)]);
    assert!(author.sees("the left gun at 9,9 is outside the hull"));
    author.control(Key::Z);
    assert!(author.sees("It flies on every server"));
    author.draw(Primary, &[(0, 5)]);
    author.press(Key::ArrowLeft);
    author.draw(Secondary, &[(-1, 5)]);
    author.click("Undo");
    author.click("Undo");
    author.click("Redo");
    author.fill_in("Name", "Dart");

    let shape = "(name: Dart) (shape: 15,0 -11,11 -4,0 -11,-11) (engine: -4,0) (leftGun: -1,5) (rightGun: -1,-5)";
    assert_eq!(author.copy(), shape);
    let folder = tempfile::tempdir().unwrap();
    author.control(Key::S);
    author.name_file(&folder.path().join("dart"));
    assert_eq!(
        fs::read_to_string(folder.path().join("dart.shp")).unwrap(),
        format!("{shape}\n")
    );
    assert_eq!(author.editor().title(), "dart.shp - Ship editor");

    author.press(Key::F5);
    author.click("Use as my ship");
    author.click("Close");
    let ship = Box::new(Ship::parse_strict(shape).unwrap().0);
    let flight = TestFlight {
        map: None,
        ship: Some(ship.clone()),
        robots: Some(2),
    };
    assert_eq!(
        author.requests(),
        [
            Request::TestFlight(flight),
            Request::UseShip(ship),
            Request::Close
        ]
    );
}

#[test]
fn a_collection_keeps_all_but_what_is_changed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fleet.shp");
    let file = b"By Bj\xf8rn\r\n(NM: One)(SH: 15,0 -9,9 -9,-9)\r\n(NM: Two)(fine)(SH: 14,0 -9,9 -9,-8)\r\n";
    fs::write(&path, file).unwrap();
    let mut author = author();
    author.click("Open");
    author.name_file(&folder.path().join("absent"));
    assert!(author.sees("cannot read"));
    author.name_file(&path);

    author.click("Two");
    author.draw(Primary, &[(-9, 9), (-9, 10)]);
    author.send(Event::Paste("no ship".into()));
    assert!(author.sees("holds no ship"));
    author.send(Event::Paste(
        "xpilot.shipShape: (NM: Three)(SH: 15,0 -9,8 -9,-8)".into(),
    ));
    author.click("One");
    author.click("Delete");
    assert!(author.sees("This deletes One"));
    author.click("Delete it");
    author.click("Save");
    let saved = b"By Bj\xf8rn\r\n(NM: Two)(fine)(SH: 14,0 -9,10 -9,-8)\r\n(name: Three) (shape: 15,0 -9,8 -9,-8)\r\n";
    assert_eq!(fs::read(&path).unwrap(), saved);

    (0..3).for_each(|_| author.control(Key::Z));
    author.control(Key::S);
    assert_eq!(fs::read(&path).unwrap(), file);
}

#[test]
fn the_shape_can_be_typed_and_a_full_part_says_so() {
    let mut author = author();
    author.fill_in("Shape", "(SH: 15,0 -9,9 -9,-9) (MR: 0,0 1,0 2,0 3,0)");
    author.click("Missile rack");
    author.draw(Primary, &[(4, 0)]);
    assert!(author.sees("a ship has at most 4 missile racks"));
    assert_eq!(
        author.copy(),
        "(shape: 15,0 -9,9 -9,-9) (missileRack: 0,0 1,0 2,0 3,0)"
    );
}

#[test]
fn unsaved_work_and_other_files_are_not_lost_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("taken.shp");
    fs::write(&path, "theirs").unwrap();
    let mut author = author();
    author.draw(Primary, &[(0, 12)]);
    author.click("Close");
    author.press(Key::Escape);
    author.editor().ask_to_quit();
    author.wait();
    author.click("Save them");
    author.name_file(&path);
    assert!(author.sees("exists already"));
    author.click("Cancel");
    assert_eq!(
        (author.requests(), fs::read(&path).unwrap()),
        (vec![], b"theirs".into())
    );

    author.click("Save as");
    author.name_file(&folder.path().join("no/folder"));
    assert!(author.sees("cannot save") && author.editor().has_unsaved_work());
    author.click("Choose another name");
    author.name_file(&path);
    author.click("Replace it");
    assert!(!author.editor().has_unsaved_work());

    fs::write(&path, "theirs again").unwrap();
    author.control(Key::Z);
    author.click("Save");
    assert!(author.sees("was changed by another program"));
    author.click("Cancel");
    author.editor().ask_to_quit();
    author.wait();
    author.click("Discard them");
    assert_eq!(
        (author.requests(), fs::read(&path).unwrap()),
        (vec![Request::Quit], b"theirs again".into())
    );
}

#[test]
fn a_damaged_ship_says_so_is_not_pasted_over_and_can_be_mended() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let wreck = "(5,1,2)(15,0)(-9,8)(-9,-8)\n";
    let typo = "Typo = (SH: 15,0 -9,9 -5,O -9,-9)\n";
    fs::write(&file, [wreck, typo].concat()).unwrap();
    let mut author = author();
    author.click("Open");
    author.name_file(file.path());
    assert!(author.sees("the header counts 5 points"));
    let pasted = "(name: New) (shape: 15,0 -9,8 -9,-8)\n";
    author.send(Event::Paste(pasted.into()));
    assert!(!author.sees("points that are not shown"));

    author.click("Typo");
    assert!(author.sees("points that are not shown"));
    author.draw(Primary, &[(0, 12)]);
    author.press(Key::Enter);
    assert!(author.sees("points that are not shown"));
    author.draw(Primary, &[(0, 12)]);
    author.click("Drop them");
    assert!(!author.sees("points that are not shown"));
    author.control(Key::Z);
    let mended = author.copy().replace('O', "0");
    author.fill_in("Shape", &mended);
    assert!(!author.sees("points that are not shown"));
    author.click("Save");
    assert_eq!(author.editor().design().name, "Typo");
    assert_eq!(
        fs::read_to_string(file).unwrap(),
        [wreck, &typo.replace('O', "0"), pasted].concat()
    );
}

#[test]
fn ships_that_are_unfinished_and_have_no_file_are_recovered() {
    let config = tempfile::tempdir().unwrap();
    let open = || {
        let mut author = author();
        author
            .editor()
            .keep_work_in(config.path(), Browse::OwnFolder);
        author.wait();
        author
    };
    let mut first = open();
    first.click("Add");
    first.click("Add");
    first.draw(Primary, &[(9, 0)]);
    let drawn = Vec::from_iter(first.editor().workspace.document().designs().cloned());
    drop(first);

    let mut second = open();
    assert!(second.sees("a file with no name yet"));
    second.click("Recover it");
    assert_eq!(
        Vec::from_iter(second.editor().workspace.document().designs().cloned()),
        drawn
    );
    second.control(Key::S);
    second.name_file("fleet".as_ref());
    assert!(config.path().join("ships/fleet.shp").exists());
}
