//! The example of the first release's library manual, as a user would have copied it. It must compile
//! and hover with every later release, so nothing between the two marks may change.
#![cfg(test)]

thread_local!(static LAST_LINE: std::cell::RefCell<String> = Default::default());

macro_rules! println {
    ($($words:tt)*) => { LAST_LINE.set(format!($($words)*)) };
}

#[test]
fn the_released_example_hovers_fifty_pixels_up() {
    main();
    let line = LAST_LINE.take();
    let height: f32 = line.split_once(" pixels up").unwrap().0.parse().unwrap();
    assert!((40.0..=60.0).contains(&height), "{line}");
}

// The example begins.

use xpilot_formats::{Source, map, options::Layers};
use xpilot_pilot::{Key, Keys, PilotId, View, Viewport};
use xpilot_sim::{Command, Entrant, World};

const MAP: &str = include_str!("../assets/maps/citadel.xp");
const ME: PilotId = PilotId(1);

/// A pilot knows only its view, and answers with the keys that it holds.
fn fly(view: &View, height: f32) -> Keys {
    let mut keys = Keys::NONE;
    let soon = view.centre + 8.0 * view.velocity;
    keys.set(Key::Thrust, soon.y < height);
    keys.set(Key::FireShot, view.tick.is_multiple_of(10));
    keys
}

fn main() {
    let loaded = map::load(&Source::new("citadel.xp", MAP), &Layers::stock());
    let map = loaded.map.expect("the map has a grid");
    let mut world = World::new(map.into(), loaded.rules, 1991);
    let look = |world: &World| world.view(ME, Viewport::default()).expect("in the game");

    world.step(&[Command::Join(ME, Entrant::default())]);
    let ground = look(&world).centre.y;
    for _ in 0..1000 {
        let keys = fly(&look(&world), ground + 50.0);
        for event in world.step(&[Command::Input(ME, keys.into())]) {
            println!("{event:?}");
        }
    }
    let height = look(&world).centre.y - ground;
    println!("{height:.0} pixels up; digest {:016x}", world.digest());
}

// The example ends.
