use std::fs;

use egui::PointerButton::{self, Primary, Secondary};
use egui::{Event, Key};
use glam::{Vec2, ivec2};
use xpilot_formats::options::Layers;

use super::*;
use crate::author::Author;

impl Author<MapEditor> {
    /// With a file of these options and rows, which are parted by `/`.
    fn with_map(options: &str, rows: &str) -> (Self, tempfile::NamedTempFile) {
        let file = tempfile::NamedTempFile::new().unwrap();
        let rows = rows.replace('/', "\n");
        fs::write(
            &file,
            format!("{options}mapData: \\multiline: End\n{rows}\nEnd\n"),
        )
        .unwrap();
        let mut editor = MapEditor::new(Vec::new());
        editor.open(file.path()).unwrap();
        (Self::of(editor), file)
    }

    fn draw(&mut self, button: PointerButton, cells: &[(i32, i32)]) {
        let view = &self.editor().view;
        let places = Vec::from_iter(
            cells
                .iter()
                .map(|&cell| view.on_screen(IVec2::from(cell).as_vec2() + 0.5)),
        );
        self.stroke(button, &places);
    }

    fn rows(&mut self) -> String {
        self.editor()
            .desk
            .document()
            .symbols
            .to_string()
            .trim_end()
            .replace('\n', "/")
    }

    fn wait_for_the_check(&mut self) {
        self.wait();
        while self.sees("Checking") {
            std::thread::yield_now();
            self.wait();
        }
    }
}

#[test]
fn a_map_is_drawn_from_nothing_checked_saved_and_flown() {
    let mut author = Author::of(MapEditor::new(Vec::new()));
    author.click("Resize");
    author.fill_in("Width", "8");
    author.fill_in("Height", "5");
    author.click("Resize it");
    author.wait_for_the_check();
    assert!(author.sees("the map has no base"));

    author.click("Rectangle");
    author.draw(Primary, &[(0, 0), (3, 3), (9, 5)]);
    author.click("Line");
    author.draw(Primary, &[(4, 0), (1, 4), (4, 4)]);
    author.click("Pencil");
    author.click("Base");
    author.draw(Primary, &[(2, 1)]);
    author.draw(Primary, &[(6, 1)]);
    author.wait_for_the_check();
    author.click_text("walled off");
    assert_eq!(author.editor().view.centre, Vec2::new(2.5, 1.5));

    author.write("uz");
    author.draw(Primary, &[(1, 2)]);
    assert_eq!(
        author.rows(),
        "xxxxxxxx/xzzzx..x/xzzzx..x/xz_zx._x/xxxxxxxx"
    );
    author.control(Key::Z);
    author.write("p");
    author.draw(Secondary, &[(4, 1), (4, 3)]);
    author.click("Smooth");
    author.wait_for_the_check();
    assert!(author.sees("Nothing is wrong"));

    author.click("Options");
    author.fill_in("Value of mapName", "Den");
    author.click("Value of edgeWrap");
    author.fill_in("Search", "lives");
    author.fill_in("Value of worldLives", "many");
    author.fill_in("Value of worldLives", "3");
    let folder = tempfile::tempdir().unwrap();
    author.control(Key::S);
    author.name_file(&folder.path().join("den"));
    let text = "mapName: Den\nmapWidth: 8\nmapHeight: 5\nedgeWrap: yes\nworldLives: 3\nmapData: \\multiline: EndOfMapdata\n\
                xxxxxxxx\nxs....ax\nx......x\nx._..._x\nxxxxxxxx\nEndOfMapdata\n";
    assert_eq!(
        fs::read_to_string(folder.path().join("den.xp")).unwrap(),
        text
    );

    author.press(Key::F5);
    let flight = Solo {
        map: Some(Source::new("map", text)),
        ship: None,
        robots: Some(2),
    };
    assert_eq!(author.requests(), [Request::TestFlight(flight)]);
}

#[test]
fn a_selection_is_copied_turned_moved_and_emptied() {
    let (mut author, _file) = Author::with_map("", "....../....../r...../xw....");
    author.click("Select");
    author.draw(Primary, &[(0, 0), (1, 1)]);
    let copied = author.copy();
    assert_eq!(copied, "r.\nxw\n");
    author.send(Event::Paste(copied));
    author.click("Mirror");
    author.draw(Primary, &[(5, 1)]);
    assert_eq!(author.rows(), "....../....../r....r/xw..qx");
    author.control(Key::R);
    author.draw(Primary, &[(4, 0), (4, 1), (3, 3)]);
    assert_eq!(author.rows(), "...w../...xf./r...../xw....");
    author.press(Key::Delete);
    author.control(Key::A);
    author.click("Rotate");
    assert_eq!(author.rows(), "xf../s.../..../..../..../....");
    (0..5).for_each(|_| author.control(Key::Z));
    assert!(!author.editor().has_unsaved_work());
}

#[test]
fn symmetry_draws_both_halves_and_checkpoints_count_themselves() {
    let (mut author, _file) = Author::with_map("", "..../....");
    author.click("Symmetry");
    author.click("Half a turn");
    author.click("Half wall, lower left");
    author.draw(Primary, &[(0, 0)]);
    author.write("A");
    author.draw(Primary, &[(1, 0), (2, 0)]);
    author.draw(Primary, &[(3, 0)]);
    assert_eq!(author.rows(), "...a/wA.B");
}

#[test]
fn a_problem_with_an_option_leads_to_its_field() {
    let (mut author, file) = Author::with_map("# mine\ngravity: lots\n", "_");
    author.wait_for_the_check();
    author.click_text("gravity takes a number");
    author.click("Reset gravity");
    author.control(Key::S);
    assert!(
        fs::read_to_string(file)
            .unwrap()
            .starts_with("# mine\nmapData")
    );
}

#[test]
fn a_name_that_ends_in_gz_is_gzipped_and_an_old_map_is_not_replaced_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let (old, packed) = (
        folder.path().join("old.map"),
        folder.path().join("new.xp.gz"),
    );
    fs::write(&old, "3x1\n0\nOld\nAnon\n*  \n").unwrap();
    let mut editor = MapEditor::new(Vec::new());
    editor.open(&old).unwrap();
    let mut author = Author::of(editor);
    author.draw(Primary, &[(2, 0)]);
    author.click("Save");
    assert!(author.sees("old.map is a map of XPilot 1.x"));
    author.click("Choose another name");
    author.name_file(&packed);
    let bytes = fs::read(packed).unwrap();
    let map = xpilot_formats::map::load(&Source::decode("new", &bytes).unwrap(), &Layers::stock())
        .map
        .unwrap();
    assert_eq!((bytes[0], map.grid()[ivec2(2, 0)].symbol()), (0x1f, 'x'));
    assert!(fs::read_to_string(old).unwrap().starts_with("3x1"));
}

#[test]
fn a_name_is_a_file_with_or_without_its_ending_or_an_example_or_new() {
    let (_, file) = Author::with_map("", "_x");
    let folder = tempfile::tempdir().unwrap();
    for name in ["cave.xp", "den.map.gz"] {
        fs::copy(&file, folder.path().join(name)).unwrap();
    }
    for (name, title, width) in [
        (folder.path().join("cave"), "cave.xp", 2),
        (folder.path().join("den"), "den.map.gz", 2),
        (WILD.into(), "untitled.xp", Plan::new(Kind::Cave, 0).size.x),
        (folder.path().join("new"), "new.xp", NEW_SIZE.x),
        ("Nest".into(), "untitled.xp", 3),
    ] {
        let mut editor = MapEditor::new(vec![Source::new("nest (built in)", "mapData: x_x")]);
        editor.open(&name).unwrap();
        assert_eq!(
            (
                &*editor.desk.title(),
                editor.desk.document().symbols.size().x
            ),
            (title, width)
        );
    }
    let refusal = MapEditor::new(Vec::new()).open(folder.path()).unwrap_err();
    assert!(refusal.message.ends_with("it is a folder"), "{refusal}");
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_the_middle_button_pans() {
    let (mut author, _file) = Author::with_map("mapWidth: 300\nmapHeight: 200\n", "_");
    let pointer = author.rect("Map").center() + egui::vec2(90.0, 40.0);
    author.send(Event::PointerMoved(pointer));
    let (held, scale) = (
        author.editor().view.on_map(pointer),
        author.editor().view.scale,
    );
    author.send(Event::Zoom(8.0));
    let elsewhere = pointer + egui::vec2(-50.0, 70.0);
    author.stroke(PointerButton::Middle, &[pointer, elsewhere]);
    let view = &author.editor().view;
    assert!(view.on_map(elsewhere).distance(held) < 0.01 && view.scale == 8.0 * scale);
    assert!(!author.editor().has_unsaved_work());
}

#[test]
fn a_larger_size_takes_in_what_the_file_has_beyond_the_edges() {
    let (mut author, _file) = Author::with_map("mapWidth: 2\nmapHeight: 1\n", "._#r/xxxx");
    author.draw(Primary, &[(0, 0)]);
    author.click("Resize");
    // The dialog keeps the keys from the map behind it.
    author.control(Key::Z);
    assert_eq!(author.rows(), "x_");
    assert!(author.sees("Nothing is cut off"));
    author.click("top left");
    author.fill_in("Width", "4");
    assert!(author.sees("This cuts off 4 blocks"));
    author.fill_in("Height", "2");
    author.click("Resize it");
    assert_eq!(author.rows(), "x_#r/xxxx");
}
