//! A real server and the gateway's pilots, in virtual time.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use axum::extract::ws::Message;
use serde_json::{Value, json};
use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_pilot::{Control, HandlingSet, Heading};
use xpilot_server::Core;

use super::*;
use crate::Upstream;
use crate::steering::{Applied, ShipStatus};

const CITADEL: &str = include_str!("../../../../assets/maps/citadel.xp");
/// One base, with nothing near it.
const SPACE: &str =
    "gravity: 0\nmaxRobots: 0\nmapWidth: 40\nmapHeight: 40\nedgeWrap: yes\nmapData: _";
const MILLISECOND: Duration = Duration::from_millis(1);

fn address(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

struct Browser {
    pilot: BrowserPilot,
    page: Page,
    /// With the most that a WebSocket's headers take.
    bytes: usize,
    frames: usize,
    told: Vec<Value>,
}

/// The server has port 0, and the browsers' clients count on from there.
struct Trial {
    now: Instant,
    server: Core,
    config: Config,
    browsers: Vec<Browser>,
}

impl Trial {
    fn new(map: &str, options: &str, browsers: u16) -> Self {
        let mut layers = Layers::stock();
        for (name, value) in options.split(' ').filter_map(|it| it.split_once('=')) {
            layers.set(name, value).unwrap();
        }
        let loaded = map::load(&Source::new("test.xp", map), &layers);
        let mut game =
            xpilot_server::Config::new(loaded.map.unwrap().into(), loaded.rules, loaded.host, 1);
        game.secret = 1;
        let (now, config) = (Instant::now(), Config::new(Upstream::Foreign(address(0))));
        let join = |local_port| {
            let name = format!("Web{local_port}");
            let join = json!({ "ticket": name, "key": name, "name": name, "size": [1280, 768] });
            let join = serde_json::from_value(join).unwrap();
            let route = Route {
                server: address(0),
                local_port,
                is_own: true,
            };
            let pilot = BrowserPilot::new(now, &config, Arc::default(), &join, false, Some(route));
            let mut pilot = pilot.unwrap();
            Browser {
                page: pilot.welcome(&join),
                pilot,
                bytes: 0,
                frames: 0,
                told: Vec::new(),
            }
        };
        let mut trial = Self {
            now,
            server: Core::new(now, 0, game).unwrap(),
            browsers: (1..=browsers).map(join).collect(),
            config,
        };
        trial.run(3000);
        trial
    }

    fn run(&mut self, milliseconds: u32) {
        for _ in 0..milliseconds {
            self.now += MILLISECOND;
            let now = self.now;
            for (port, Browser { pilot, .. }) in (1..).zip(&mut self.browsers) {
                pilot.client.handle_timeout(now);
                while let Some(it) = pilot.client.poll_transmit() {
                    (self.server).handle_datagram(now, address(port), &it.datagram);
                }
            }
            self.server.handle_timeout(now);
            while let Some((to, datagram)) = self.server.poll_transmit() {
                let browser = &mut self.browsers[usize::from(to.port()) - 1];
                (browser.pilot.client).handle_datagram(now, address(0), datagram);
                browser.follow(now);
            }
        }
    }

    fn send(&mut self, browser: usize, message: Value) {
        let (browser, message) = (&mut self.browsers[browser], serde_json::from_value(message));
        (browser.pilot).hear(self.now, &self.config, message.unwrap(), &mut browser.page);
        browser.follow(self.now);
    }

    /// Runs until the first browser gets a frame, and gives the ship and the input in it.
    fn next_frame(&mut self) -> (ShipStatus, Applied) {
        let count = self.browsers[0].frames;
        while self.browsers[0].frames == count {
            self.run(1);
        }
        let header = self.browsers[0].page.header();
        (header.ship.unwrap(), header.applied)
    }
}

impl Browser {
    fn follow(&mut self, now: Instant) {
        self.pilot
            .follow(now, Some(&mut self.page), &Counters::default());
        for message in self.page.outbox.drain(..) {
            self.bytes += message.clone().into_data().len() + 4;
            match message {
                Message::Text(json) => self.told.push(serde_json::from_str(&json).unwrap()),
                _ => self.frames += 1,
            }
        }
        self.page.has_seen(self.frames as u64);
    }

    fn told(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.told.iter().filter(move |it| it["type"] == kind)
    }
}

/// For each of four browsers that fight eight robots.
fn bytes_a_second(steps: u8) -> usize {
    const SECONDS: usize = 20;
    let options = format!("maxRobots=8 minRobots=8 stepsPerTick={steps}");
    let mut trial = Trial::new(CITADEL, &options, 4);
    trial.browsers.iter_mut().for_each(|it| it.bytes = 0);
    for round in 0..5 * SECONDS {
        for browser in 0..4 {
            for (key, period) in [("Enter", 1), ("ArrowUp", 3), ("ArrowLeft", 4 + browser)] {
                let kind = ["release", "press"][usize::from(round % period == 0)];
                trial.send(browser, json!({ "type": kind, "key": key }));
            }
        }
        trial.run(200);
    }
    trial.browsers.iter().map(|it| it.bytes).sum::<usize>() / 4 / SECONDS
}

#[test]
fn four_steps_a_tick_take_less_than_twice_the_bytes_of_one() {
    let [one, four] = [1, 4].map(bytes_a_second);
    assert!(four < 2 * one && four < 2 * 13_000, "{one} and {four}");
}

#[test]
fn frames_come_once_or_twice_a_tick_and_sounds_once() {
    for (options, frames, ticks) in [
        ("stepsPerTick=1", 56, 56),
        ("stepsPerTick=4", 112, 56),
        ("FPS=50 gameSpeed=12.5", 100, 50),
    ] {
        let mut trial = Trial::new(SPACE, options, 1);
        trial.send(0, json!({ "type": "press", "key": "ArrowUp" }));
        trial.run(500);
        let count = |it: &Browser| [it.frames, it.told("cues").count()];
        let before = count(&trial.browsers[0]);
        trial.run(4000);
        let after = count(&trial.browsers[0]);
        assert_eq!(
            [0, 1].map(|n| after[n] - before[n]),
            [frames, ticks],
            "{options}"
        );
        let tick_rate = trial.browsers[0].page.header().tick_rate;
        assert_eq!(tick_rate, ticks as f32 / 4.0);
    }
}

/// As `page/steering.js` reads a table, but in heading steps.
fn look_up(table: &Value, steps: u32) -> f64 {
    let table: Vec<f64> = serde_json::from_value(table.clone()).unwrap();
    let index = (steps as usize).min(table.len() - 2);
    let beyond = f64::from(steps) - index as f64;
    f64::from(Heading::STEPS) * (table[index] + (table[index + 1] - table[index]) * beyond)
}

#[test]
fn an_input_is_in_the_next_step_and_turns_the_ship_as_the_tables_say() {
    let key = json!({ "type": "press", "key": "ArrowLeft", "input": 7 });
    let mouse = |by| json!({ "type": "steer", "by": by, "input": 7 });
    for (steps, resistance) in [(1, 0.12), (4, 0.12), (4, 0.0), (4, 0.5), (1, 0.5)] {
        for (input, wait) in [(&key, 3), (&key, 21), (&mouse(-2), 3), (&mouse(-40), 21)] {
            let mut trial = Trial::new(SPACE, &format!("stepsPerTick={steps}"), 1);
            let (set, control) = (HandlingSet::Active, Control::TurnResistance);
            (trial.browsers[0].pilot.client).tune(set, control, resistance);
            trial.run(300);
            let (start, _) = trial.next_frame();
            trial.run(wait);
            trial.send(0, input.clone());

            let turning = trial.browsers[0].told("turning").last().unwrap().clone();
            let number = |name: &str| turning[name].as_f64().unwrap();
            let push = input["by"].as_f64().map(|by| -by * number("perPixel"));
            let push = push.map(|it| it.clamp(number("least"), number("most")));
            for frame in 0..4 {
                let (ship, applied) = trial.next_frame();
                // Two steps of 18 ms lie between frames, and a late input has missed the first.
                let steps_so_far = match steps {
                    1 => frame + 1,
                    _ => 2 * frame + 1 + u32::from(wait < 18),
                };
                assert_eq!((applied.input, applied.steps), (7, steps_so_far));
                let turn = match push {
                    Some(push) => push * look_up(&turning["pushed"], steps_so_far),
                    None => look_up(&turning["held"], steps_so_far),
                };
                let miss =
                    (f64::from(start.heading - ship.heading) + turn + 64.0).rem_euclid(128.0);
                assert!(
                    (miss - 64.0).abs() < 0.01,
                    "{steps} {resistance} {input}: {miss}"
                );
            }
        }
    }
}

#[test]
fn a_ship_that_stands_on_its_base_has_little_room_to_turn() {
    assert_eq!(Trial::new(SPACE, "", 1).next_frame().0.room, [None; 2]);
    let map = "gravity: -0.25\nmaxRobots: 0\nmapData: \\multiline: end\n   \n _ \nxxx\nend\n";
    let mut trial = Trial::new(map, "stepsPerTick=4", 1);
    trial.run(5000);
    let room = trial.next_frame().0.room;
    assert!(
        room.iter().all(|it| it.is_some_and(|it| it < 4)),
        "{room:?}"
    );
}

#[test]
fn the_stored_handling_reaches_the_ship_and_a_run_of_changes_is_stored_whole() {
    let mut trial = Trial::new(SPACE, "", 1);
    let text = "xpilot.settingsVersion: 1\nxpilot.power: 21\n";
    trial.send(0, json!({ "type": "stored", "text": text }));
    let adjust =
        |dial, value| json!({ "type": "adjust", "kind": "set", "dial": dial, "value": value });
    for speed in 10..=20 {
        trial.send(0, adjust("Turn speed", speed));
    }
    trial.send(0, adjust("Volume", 400));
    trial.send(0, adjust("Warp", 9));
    trial.run(1000);

    let browser = &trial.browsers[0];
    let handling = browser.pilot.game.as_ref().unwrap().view.hud.handling;
    assert_eq!((handling.power, handling.turn_speed), (21.0, 20.0));
    let kept: Vec<_> = browser
        .told("settings")
        .map(|it| it["keep"].as_str())
        .collect();
    let changed = format!("{text}xpilot.volume: 100\nxpilot.turnSpeed: 20\n");
    assert_eq!(kept, [None, Some(&*changed)]);
}
