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

    fn with_config(config: &Path, file: &Path) -> Self {
        let mut editor = MapEditor::new(Vec::new());
        editor.open(file).unwrap();
        editor.keep_work_in(config, Browse::CurrentFolder);
        let mut author = Self::of(editor);
        author.wait();
        author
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
            .workspace
            .document()
            .symbols
            .to_string()
            .trim_end()
            .replace('\n', "/")
    }

    fn wait_for_the_check(&mut self) {
        self.wait_until(|author| !author.sees("Checking"));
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
    let flight = TestFlight {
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
    assert_eq!(
        (bytes[0], map.blocks().unwrap()[ivec2(2, 0)].symbol()),
        (0x1f, 'x')
    );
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
                &*editor.workspace.title(),
                editor.workspace.document().symbols.size().x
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
    let zoomed = view.scale;
    author.control(Key::Plus);
    assert!(author.editor().view.scale > zoomed);
    author.control(Key::Num0);
    assert_eq!(author.editor().view.scale, scale);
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

#[test]
fn an_edit_that_drops_blocks_asks_first_and_can_be_undone() {
    let (mut author, file) = Author::with_map("mapWidth: 3\nmapHeight: 1\n", "x_#r");
    let bytes = fs::read(&file).unwrap();
    for (answer, rows) in [("Cancel", "x_#"), ("Cut them off", "_")] {
        author.click("Resize");
        author.fill_in("Width", "1");
        author.click("Resize it");
        assert!(author.sees("cuts off 3 blocks") && author.rows() == "x_#");
        author.click(answer);
        assert_eq!(author.rows(), rows);
    }
    author.control(Key::S);
    author.control(Key::Z);

    author.control(Key::A);
    author.click("Rotate");
    assert!(author.sees("drops 1 block") && author.rows() == "x_#");
    author.click("Rotate it");
    assert_eq!(author.rows(), "x/_/#");
    author.control(Key::Z);
    author.control(Key::S);
    assert_eq!(fs::read(&file).unwrap(), bytes);
}

#[test]
fn a_mirrored_copy_goes_to_another_team_but_a_mirrored_selection_does_not() {
    let (mut author, _file) = Author::with_map("", "1...../1w....");
    author.send(Event::Paste("1w".into()));
    author.click("Mirror");
    assert!(author.sees("go to team 2"));
    author.draw(Primary, &[(5, 0)]);
    author.send(Event::Paste("1.".into()));
    author.draw(Primary, &[(5, 1)]);
    author.click("Mirror");
    author.click("Flip");
    assert_eq!(author.rows(), "1....2/1w..q2");
    author.draw(Primary, &[(0, 1), (1, 1)]);
    author.click("Mirror");
    assert_eq!(author.rows(), ".1...2/1w..q2");
}

/// A config folder, and in it a map that holds `._.`.
fn config_and_map() -> (tempfile::TempDir, std::path::PathBuf) {
    let config = tempfile::tempdir().unwrap();
    let file = config.path().join("den.xp");
    fs::write(&file, "mapData: \\multiline: End\n._.\nEnd\n").unwrap();
    (config, file)
}

#[test]
fn work_is_offered_once_its_editor_is_gone_until_it_is_saved_for_the_menu() {
    let (config, file) = config_and_map();
    let open = || Author::with_config(config.path(), &file);
    let mut first = open();
    first.draw(Primary, &[(0, 0)]);
    let is_work = |file: fs::DirEntry| file.path().extension().is_some_and(|it| it == "xp");
    let files = || {
        config
            .path()
            .join("recovery")
            .read_dir()
            .into_iter()
            .flatten()
    };
    first.wait_until(|_| files().flatten().any(is_work));
    assert!(!open().sees("Recover your work?"));
    first.draw(Primary, &[(2, 0)]);
    drop(first);

    open().click("Ask next time");
    // An editor that ends again before it saves loses nothing.
    open().click("Recover it");
    let mut last = open();
    assert!(last.sees("den.xp. The last was made"));
    last.click("Recover it");
    assert_eq!(
        (&*last.rows(), &*last.editor().workspace.title()),
        ("x_x", "*den.xp")
    );
    last.control(Key::Z);
    assert_eq!(last.rows(), "._.");
    last.control(Key::Y);
    last.control(Key::S);
    drop(last);
    assert!(fs::read_to_string(&file).unwrap().contains("x_x"));
    assert_eq!(
        config.path().join("recovery").read_dir().unwrap().count(),
        0
    );
    assert_eq!(
        OwnFiles::maps(config.path()).paths(),
        [file.canonicalize().unwrap()]
    );
}

#[test]
fn recovered_work_does_not_replace_a_newer_file_unasked_and_can_be_given_up() {
    let (config, file) = config_and_map();
    let open = || Author::with_config(config.path(), &file);
    let mut editors = [open(), open()];
    for author in &mut editors {
        author.draw(Primary, &[(0, 0)]);
    }
    drop(editors);
    fs::write(&file, "mapData: _#\n").unwrap();

    let mut author = open();
    author.click("Discard it");
    author.click("Recover it");
    author.draw(Primary, &[(1, 0)]);
    drop(author);
    let mut author = open();
    author.click("Recover it");
    author.control(Key::S);
    assert!(author.sees("was changed by another program"));
    author.click("Cancel");
    author.click("Close");
    author.click("Discard them");
    drop(author);
    assert!(!open().sees("Recover your work?"));
    assert_eq!(fs::read(&file).unwrap(), b"mapData: _#\n");
}

#[test]
fn a_recovery_file_that_cannot_be_written_is_told_of() {
    let (_config, file) = config_and_map();
    let mut author = Author::with_config(&file.join("no folder"), &file);
    author.draw(Primary, &[(0, 0)]);
    author.wait_until(|author| author.sees("There is no recovery file"));
    assert_eq!(author.rows(), "x_.");
}

#[test]
fn a_character_that_the_encoding_lacks_asks_first_and_can_be_undone() {
    let (config, file) = config_and_map();
    let latin_1 = b"mapAuthor: Bj\xf8rn\nmapName: Den\nmapData: _\n";
    fs::write(&file, latin_1).unwrap();
    let mut author = Author::with_config(config.path(), &file);
    author.click("Options");
    let mut answer = |answer| {
        author.type_in("Value of mapName", "Łódź");
        assert!(author.sees("which has no `Ł`"));
        author.click(answer);
        author.click("Save");
        fs::read(&file).unwrap()
    };
    assert_eq!(answer("Take the edit back"), latin_1);
    assert_eq!(
        answer("Use UTF-8"),
        "mapAuthor: Bjørn\nmapName: Łódź\nmapData: _\n".as_bytes()
    );
    author.click("Undo");
    author.click("Save");
    assert_eq!(fs::read(&file).unwrap(), latin_1);
}

#[test]
fn a_russian_keyboard_chooses_tools_and_symbols_by_their_places() {
    let (mut author, _file) = Author::with_map("", "x_x/x.x/x.x");
    for (key, typed) in [(Key::U, "г"), (Key::Z, "я")] {
        let press = Event::Key {
            key,
            physical_key: Some(key),
            pressed: true,
            repeat: false,
            modifiers: egui::Modifiers::NONE,
        };
        author.send_together([press, Event::Text(typed.into())]);
    }
    author.draw(Primary, &[(1, 0)]);
    assert_eq!(author.rows(), "x_x/xzx/xzx");
}

#[test]
fn a_polygon_map_or_a_drawing_is_neither_opened_nor_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let polygons = include_str!("../../../../assets/maps/grotto.xp2");
    let [map, misnamed, new] = ["a.XP2", "b.xp", "new.svg"].map(|name| folder.path().join(name));
    let mut editor = MapEditor::new(vec![Source::new("grotto (built in)", polygons)]);
    for path in [&map, &misnamed] {
        fs::write(path, polygons).unwrap();
    }
    for path in [&*map, &misnamed, &new, "grotto".as_ref()] {
        assert_eq!(editor.open(path).unwrap_err().code, "polygon-map");
    }
    let mut author = Author::of(editor);
    author.draw(Primary, &[(2, 0)]);
    author.click("Save");
    author.name_file(&map);
    assert!(author.sees("xp-map convert a.XP2 -o drawing.svg"));
    assert_eq!(fs::read_to_string(map).unwrap(), polygons);
}
