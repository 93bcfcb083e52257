//! `xp-map render`.

use crate::Desk;

fn desk() -> Desk {
    Desk::with(&[("wide.xp", "mapData: _...\n"), ("solid.xp", "mapData: x\n")])
}

#[test]
fn the_size_is_the_longer_side() {
    let desk = desk();
    desk.run("xp-map render citadel --size 400 -o a.png");
    desk.run("xp-map render wide --thumbnail -o b.png");
    assert_eq!(desk.png_size("a.png")[0], 400);
    assert_eq!(desk.png_size("b.png"), [256, 64]);
}

#[test]
fn a_map_with_an_error_is_still_drawn() {
    let desk = desk();
    assert_eq!(desk.run("xp-map render solid -o s.svg").status, 1);
    assert!(desk.read("s.svg").contains("0 bases"));
}

#[test]
fn a_picture_cannot_take_a_maps_place() {
    let desk = desk();
    assert_eq!(desk.run("xp-map render wide -o wide.xp").status, 2);
    assert_eq!(desk.read("wide.xp"), "mapData: _...\n");
}

#[test]
fn a_picture_replaces_a_picture_and_no_other_file_whatever_its_name() {
    let drawn = "<?xml version=\"1.0\"?>\n<!-- a > b -->\n<!DOCTYPE svg>\n<svg/>";
    for command in ["xp-map render citadel --size 64", "xp-ship show Kestrel"] {
        let others = [
            ("map.png", "mapData: _...\n"),
            ("notes.svg", "Put an <svg> here.\n"),
            ("map.svg", "<?xml version=\"1.0\"?>\n<XPilotMap/>\n"),
        ];
        let desk = Desk::with(&[&others[..], &[("drawn.svg", drawn), ("empty.png", "")]].concat());
        for (name, text) in others {
            let run = desk.run(&format!("{command} -o {name}"));
            assert_eq!((run.status, &*desk.read(name)), (1, text));
            assert!(
                run.err.contains("is not a PNG or SVG picture"),
                "{}",
                run.err
            );
        }
        // The second time round, each holds a picture of ours.
        for name in ["drawn.svg", "empty.png"].repeat(2) {
            assert_eq!(desk.run(&format!("{command} -o {name}")).status, 0);
        }
        assert_ne!(desk.read("drawn.svg"), drawn);
    }
}
