//! The examples and pictures in the manuals of ships and maps.
//!
//! A block that opens with `text NAME` is a file. One that opens with `console` holds commands and
//! all that they print. With `XPILOT_REDRAW=1` the pictures that those write replace the old ones.

use std::path::Path;
use std::{env, fs};

use crate::Desk;

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs");

/// Both streams, in the order in which a terminal shows them.
fn printed(desk: &Desk, line: &str) -> String {
    let screen = fs::File::create(desk.path("screen")).unwrap();
    let mut command = desk.command(line);
    command.stdout(screen.try_clone().unwrap()).stderr(screen);
    command.status().unwrap();
    desk.read("screen")
}

fn follow(page: &str, files: &[(&str, &str)]) {
    let text = fs::read_to_string(Path::new(DOCS).join(page))
        .unwrap()
        .replace('\r', "");
    let desk = Desk::with(files);
    let mut commands = 0;
    for block in text.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("console", session) => {
                for step in format!("\n{session}").split("\n$ ").skip(1) {
                    let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
                    assert_eq!(
                        printed(&desk, line).trim_end(),
                        expected.trim_end(),
                        "{line}"
                    );
                    commands += 1;
                }
            }
            (opening, body) => {
                if let Some(name) = opening.strip_prefix("text ") {
                    fs::write(desk.path(name), body).unwrap();
                }
            }
        }
    }

    let links = text.split("](pictures/").skip(1);
    let pictures: Vec<_> = links.map(|link| link.split_once(')').unwrap().0).collect();
    assert!(commands > 0 && !pictures.is_empty());
    for name in pictures {
        let (kept, drawn) = (Path::new(DOCS).join("pictures").join(name), desk.read(name));
        if env::var_os("XPILOT_REDRAW").is_some() {
            fs::write(&kept, &drawn).unwrap();
        }
        assert!(
            fs::read_to_string(kept).unwrap().lines().eq(drawn.lines()),
            "{name} is out of date: XPILOT_REDRAW=1 cargo test --test tools manuals"
        );
    }
}

#[test]
fn the_manual_of_ships_is_true() {
    follow(
        "ships.md",
        &[("ships.shp", include_str!("../../assets/ships.shp"))],
    );
}

#[test]
fn the_manual_of_maps_is_true() {
    follow("maps.md", &[]);
}

#[test]
fn the_manual_of_drawing_is_true() {
    follow("drawing.md", &[]);
}
