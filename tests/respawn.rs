//! The keyboard against the simulation, across a death. The game forgets the held keys at each new
//! life and hears only of changes, so the two can come to disagree.
#![cfg(test)]

use std::sync::Arc;

use xpilot_client::controls::{Controls, Keysym, Preferences};
use xpilot_formats::options::Layers;
use xpilot_pilot::{Input, PilotId, View, Viewport};
use xpilot_sim::{Command, Entrant, World};

const ME: PilotId = PilotId(1);

struct Flight {
    world: World,
    controls: Controls,
    commands: Vec<Command>,
}

impl Flight {
    /// Just after a death through which `held` stayed down.
    fn reborn(held: &[&str]) -> Self {
        let mut layers = Layers::stock();
        let open_space = format!("{}{:^21}", ".\n".repeat(10), "_");
        for (name, value) in [
            ("mapData", &*open_space),
            ("mapHeight", "21"),
            ("gravity", "0"),
        ] {
            layers.set(name, value).unwrap();
        }
        let loaded = xpilot::maps::load(&layers);
        let mut flight = Self {
            world: World::new(Arc::new(loaded.map.unwrap()), loaded.rules, 1),
            controls: Controls::new(Preferences::default()),
            commands: vec![Command::Join(ME, Entrant::default())],
        };
        flight.until("a first life", |view| view.hud.flying);
        held.iter().for_each(|key| flight.press(key));
        flight.press("End");
        flight.release("End");
        flight.until("a death", |view| !view.hud.flying);
        flight.until("a second life", |view| view.hud.flying);
        flight
    }

    fn send(&mut self, inputs: impl IntoIterator<Item = Input>) {
        let commands = inputs.into_iter().map(|input| Command::Input(ME, input));
        self.commands.extend(commands);
    }

    fn press(&mut self, key: &str) {
        let input = self.controls.press(Keysym::from_name(key).unwrap());
        self.send(input);
    }

    fn release(&mut self, key: &str) {
        let input = self.controls.release(Keysym::from_name(key).unwrap());
        self.send(input);
    }

    fn tick(&mut self) -> View {
        self.world.step(&std::mem::take(&mut self.commands));
        let view = self.world.view(ME, Viewport::default()).unwrap();
        let inputs = self.controls.set_flying(view.hud.flying);
        self.send(inputs);
        view
    }

    fn until(&mut self, what: &str, test: impl Fn(&View) -> bool) {
        assert!((0..200).any(|_| test(&self.tick())), "never saw {what}");
    }

    fn is_shielded(&mut self) -> bool {
        self.tick().ships[0].devices.shield
    }

    fn fires(&mut self) -> bool {
        let at_the_nose = |view: View| {
            let mut shots = view.shots.iter();
            shots.any(|shot| shot.position.distance(view.ships[0].position) < 50.0)
        };
        (0..5).any(|_| at_the_nose(self.tick()))
    }
}

#[test]
fn the_first_press_of_a_new_life_fires() {
    let mut flight = Flight::reborn(&[]);
    assert!(flight.is_shielded());
    flight.press("Return");
    assert!(flight.fires());
}

#[test]
fn the_first_tap_of_a_new_life_lowers_the_shield() {
    for held in [&[][..], &["Down"]] {
        let mut flight = Flight::reborn(held);
        flight.press("Down");
        assert!(flight.is_shielded());
        flight.release("Down");
        assert!(!flight.is_shielded(), "{held:?}");
    }
}

#[test]
fn keys_held_through_a_death_go_on_working() {
    assert!(Flight::reborn(&["Return"]).fires());
    assert!(Flight::reborn(&["Up"]).tick().hud.thrusting);
    let mut flight = Flight::reborn(&["Left"]);
    assert_ne!(flight.tick().hud.heading, flight.tick().hud.heading);
}
