//! `xp-ship show`, `list` and `convert`.

use serde_json::json;

use crate::Desk;

const FLEET: &str = "\
(NM: Dart)(AU: Us)(SH: 15,0 -9,8 -9,-8)
(NM: Broken)(SH: 15,0 -9,8 -9,-8)(LG: 3,5)
(SH: 12,10 -12,10 -12,-10 12,-10)
";

fn desk() -> Desk {
    Desk::with(&[("fleet.shp", FLEET), ("empty", "")])
}

#[test]
fn the_exit_status_tells_faulty_input_from_faulty_usage() {
    for (line, status) in [
        ("show kestrel Manta", 0),
        ("show fleet.shp --name Dart", 0),
        ("show fleet.shp", 1),
        ("show fleet.shp --name Dirt", 1),
        ("show '(SH: 99,0 -99,99 0,-99)(LG: 99,99)'", 1),
        ("show empty -o none.svg", 1),
        ("show Kestrel -o absent/k.svg", 1),
        ("show Kestrel -o fleet.shp", 2),
        ("list fleet.shp", 0),
        ("list empty", 1),
        ("convert --to short fleet.shp", 1),
        ("convert fleet.shp", 2),
    ] {
        assert_eq!(
            desk().run(&format!("xp-ship {line}")).status,
            status,
            "{line}"
        );
    }
}

#[test]
fn a_sheet_labels_every_ship_and_marks_the_refused() {
    let text = desk().run("xp-ship show fleet.shp").out;
    let svg = desk().run("xp-ship show fleet.shp -o -").out;
    for label in ["Dart", "Broken", "(line 3)", "refused"] {
        assert!(text.contains(label) && svg.contains(label), "{label}");
    }
}

#[test]
fn the_ending_chooses_the_format() {
    let desk = desk();
    desk.run("xp-ship show Kestrel -o k.PNG");
    desk.run("xp-ship show Kestrel -o k.svg");
    assert_eq!(desk.png_size("k.PNG"), [800, 500]);
    assert!(desk.read("k.svg").starts_with("<svg "));
}

#[test]
fn list_gives_names_authors_and_places() {
    assert_eq!(
        desk().run("xp-ship list fleet.shp").out,
        "Dart      fleet.shp:1  by Us\nBroken    fleet.shp:2  (refused)\n(line 3)  fleet.shp:3\n"
    );
    let run = desk().run("xp-ship list --json fleet.shp");
    assert_eq!(run.field("name"), json!(["Dart", "Broken", null]));
    assert_eq!(desk().run("xp-ship list").out.lines().count(), 12);
}

#[test]
fn convert_never_costs_an_author_a_ship() {
    let desk = Desk::with(&[("fleet.shp", FLEET), ("copy.shp", FLEET)]);
    for (arguments, code) in [("--name Dart", "file-exists"), ("-f", "cannot-convert")] {
        let run = desk.run(&format!(
            "xp-ship convert --to old fleet.shp -o copy.shp {arguments}"
        ));
        assert!(run.status == 1 && run.err.contains(code), "{}", run.err);
        assert_eq!(desk.read("copy.shp"), FLEET);
    }
    let run = desk.run("xp-ship convert --to old fleet.shp");
    assert_eq!(run.out.lines().count(), 2);
    assert!(
        run.err.contains("Dart: the author `Us` is lost"),
        "{}",
        run.err
    );
}

#[test]
fn converting_a_file_onto_itself_is_refused() {
    let fleet = "Ours\n(NM: One)(SH: 15,0 -9,9 -9,-9)\n(NM: Two)(SH: 14,0 -9,9 -9,-9)\n";
    let desk = Desk::with(&[("fleet", fleet)]);
    let run = desk.run("xp-ship convert --to long --name One -f -o ./fleet fleet");
    assert!(
        run.status == 1 && run.err.contains("being converted"),
        "{}",
        run.err
    );
    assert_eq!(desk.read("fleet"), fleet);
}
