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
