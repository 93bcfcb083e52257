//! `xp-map convert`, and the other commands on polygon maps and drawings.

use serde_json::json;

use crate::Desk;

const MOON: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="1400" height="1200">
<rect id="moon" x="500" y="700" width="400" height="300" fill="teal"/>
<circle id="base_left" cx="700" cy="680" r="15"/>
</svg>"#;

#[test]
fn the_endings_decide_and_no_file_is_replaced_unasked() {
    let desk = Desk::with(&[]);
    for line in [
        "citadel -o a.svg",
        "a.svg -o b.XP2",
        "citadel -o c.xp2",
        "c.xp2 -o d.xp2.gz",
    ] {
        assert_eq!(
            desk.run(&format!("xp-map convert {line}")).status,
            0,
            "{line}"
        );
    }
    assert!(desk.read("a.svg").contains("<svg ") && desk.read("b.XP2").starts_with("<XPilotMap"));
    let info = |map| {
        let mut info = desk
            .run(&format!("xp-map info --json {map}"))
            .json()
            .remove(0);
        info["file"].take();
        info
    };
    assert_eq!(info("b.XP2"), info("d.xp2.gz"));
    assert_eq!(info("b.XP2")["steps_per_tick"], 4);

    let before = desk.read("a.svg");
    let refused = desk.run("xp-map convert grotto -o a.svg");
    assert!(refused.status == 1 && refused.err.contains("-f") && desk.read("a.svg") == before);
    assert_eq!(desk.run("xp-map convert grotto -o a.svg -f").status, 0);
    assert_eq!(desk.run("xp-map convert grotto -o e.xp").status, 2);
    assert_eq!(
        desk.run("xp-map convert grotto --to svg").out,
        desk.read("a.svg")
    );
}

#[test]
fn a_drawing_is_checked_described_and_drawn() {
    let desk = Desk::with(&[("moon.svg", MOON)]);
    assert_eq!(
        desk.run("xp-map check moon.svg").out,
        "moon.svg: accepted\n"
    );
    let info = desk.run("xp-map info moon.svg").out;
    assert!(
        info.contains("1400 x 1200 pixels") && info.contains("Polygons  2, with"),
        "{info}"
    );
    let info = desk
        .run_reading("xp-map info --json -", MOON)
        .json()
        .remove(0);
    assert_eq!(
        (&info["unit"], &info["bases"]),
        (&json!("pixels"), &json!([[700, 520, null, 64]]))
    );
    assert_eq!(
        desk.run("xp-map render moon.svg --size 140 --thumbnail -o moon.png")
            .status,
        0
    );
    assert_eq!(desk.png_size("moon.png"), [140, 120]);
}

#[test]
fn a_picture_does_not_replace_a_drawing() {
    let desk = Desk::with(&[("moon.svg", MOON)]);
    for map in ["moon.svg", "citadel"] {
        let run = desk.run(&format!("xp-map render {map} -o moon.svg"));
        assert_eq!((run.status, &*desk.read("moon.svg")), (1, MOON));
    }
    for _ in 0..2 {
        assert_eq!(desk.run("xp-map render moon.svg -o picture.svg").status, 0);
    }
}

#[test]
fn a_drawing_with_an_error_names_the_shape_and_gives_no_file() {
    let desk = Desk::with(&[("moon.svg", &MOON.replace("680", "780"))]);
    let run = desk.run("xp-map convert moon.svg -o moon.xp2");
    assert!(
        run.err.contains("circle `base_left`") && run.err.contains("moon.svg:3:1"),
        "{}",
        run.err
    );
    assert!(run.status == 1 && !desk.path("moon.xp2").exists());
}
