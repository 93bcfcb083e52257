//! What the world shows a pilot is what that pilot's client has.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_client::Login;
use xpilot_formats::map::{BLOCK, centre_of};
use xpilot_formats::{Map, Ship};
use xpilot_pilot::view::ObjectKind;
use xpilot_pilot::{Control, Handling, HandlingSet, Key, Keys, PilotId, View, Viewport};
use xpilot_server::Config;
use xpilot_sim::{Command, Entrant, World};

use crate::link::{Net, config};

const GRID: &str = "\
xxxxxxxxxxxxxxxxxxxx
x                  x
x                  x
x        !         x
x  #               x
x    _   *    _    x
x                  x
x        _      #  x
x                  x
x                  x
x        r         x
xxxxxxxxxxxxxxxxxxxx";
const ITEMS: &str = "Tanks ECMs Armor Mines Missiles Cloaks Sensors Wideangles Rearshots Afterburners Transporters \
    Mirrors Deflectors HyperJumps Phasings Lasers EmergencyThrusts TractorBeams Autopilots EmergencyShields";
/// The protocol carries these without rounding.
const HANDLING: Handling = Handling {
    power: 10.0,
    turn_speed: 20.0,
    turn_resistance: 0.0,
};

fn arsenal(seed: u64) -> Config {
    let initial: Vec<_> = ITEMS
        .split(' ')
        .map(|item| format!("initial{item}"))
        .collect();
    let mut options: Vec<_> = initial.iter().map(|name| (name.as_str(), "3")).collect();
    let switches = [
        "limitedLives",
        "allowModifiers",
        "allowLaserModifiers",
        "allowViewing",
        "minesOnRadar",
    ];
    options.extend(switches.map(|name| (name, "yes")));
    options.extend([
        ("roundDelay", "1"),
        ("maxRoundTime", "90"),
        ("wormTime", "5"),
        ("maxVisibleObject", "150"),
    ]);
    options.extend([
        ("asteroidProb", "1e-3"),
        ("maxAsteroidDensity", "0.04"),
        ("itemProbMult", "1e5"),
        ("maxItemDensity", "0.01"),
    ]);
    let mut config = config(GRID, &options);
    config.seed = seed;
    config
}

/// A server with three clients, and a second world that gets the same commands at the same ticks.
struct Twins {
    net: Net,
    world: World,
    commands: Vec<Command>,
    held: [Keys; 3],
}

impl Twins {
    fn new(config: Config) -> Self {
        let mut world = World::new(Arc::clone(&config.map), config.rules.clone(), config.seed);
        let ship = Arc::new(Ship::parse(&config.rules.default_ship_shape).unwrap().0);
        let (mut net, mut commands) = (Net::new(config), Vec::new());
        for (id, nick) in (1..).map(PilotId).zip(["Ace", "Bob", "Cat"]) {
            let mut login = Login::new(nick);
            (login.handling, login.spare_handling) = (HANDLING, HANDLING);
            net.start(login);
            commands.push(Command::Join(id, Entrant::human(Arc::clone(&ship), None)));
            for set in [HandlingSet::Active, HandlingSet::Spare] {
                commands.extend(
                    Control::ALL
                        .map(|control| Command::Tune(id, set, control, HANDLING.get(control))),
                );
            }
        }
        // Half a tick out of step, so that each later run holds exactly one.
        net.run(14.5 / 14.0);
        while world.tick() < net.game(0).view.tick {
            world.step(&std::mem::take(&mut commands));
        }
        Self {
            net,
            world,
            commands,
            held: [Keys::NONE; 3],
        }
    }

    fn hold(&mut self, client: usize, keys: Keys) {
        if std::mem::replace(&mut self.held[client], keys) == keys {
            return;
        }
        self.net.clients[client].input(keys.into());
        self.commands
            .push(Command::Input(self.net.game(client).me, keys.into()));
    }

    fn step(&mut self) {
        self.net.run(1.0 / 14.0);
        self.world.step(&std::mem::take(&mut self.commands));
    }
}

/// Pairs the lists off in order: the same kinds, with points that lie within `slack` pixels.
fn assert_alike<T, K: PartialEq + std::fmt::Debug>(
    sent: &[T],
    got: &[T],
    slack: f32,
    parts: impl Fn(&T) -> (K, [Vec2; 2]),
) {
    assert_eq!(sent.len(), got.len(), "{}", std::any::type_name::<T>());
    for (sent, got) in sent.iter().map(&parts).zip(got.iter().map(&parts)) {
        let near = sent
            .1
            .iter()
            .zip(got.1)
            .all(|(a, b)| a.abs_diff_eq(b, slack));
        assert!(sent.0 == got.0 && near, "{sent:?} came as {got:?}");
    }
}

fn assert_survived(sent: &View, got: &View, map: &Map) {
    assert_eq!(
        (sent.tick, sent.blinded, sent.hud.time_left),
        (got.tick, got.blinded, got.hud.time_left)
    );
    if sent.blinded > 0 {
        return;
    }
    let mut hud = sent.hud.clone();
    // Settings travel rounded, and a distance of 0 means a hidden ship.
    assert!(
        Control::ALL
            .iter()
            .all(
                |&control| (hud.handling.get(control) - got.hud.handling.get(control)).abs() <= 0.5
            )
    );
    hud.handling = got.hud.handling;
    if let Some((_, distance)) = hud.lock.as_mut().and_then(|lock| lock.bearing.as_mut()) {
        *distance = 1.max(*distance);
    }
    assert_eq!((&hud, sent.size), (&got.hud, got.size));
    assert_alike(&[sent], &[got], 0.1, |view| {
        ((), [view.centre, view.velocity])
    });
    assert_alike(&sent.ships, &got.ships, 0.1, |ship| {
        (
            (ship.pilot, ship.heading, ship.devices),
            [ship.position, ship.velocity],
        )
    });
    assert_alike(&sent.objects, &got.objects, 0.1, |object| {
        (object.kind, [object.position, object.velocity])
    });
    assert_alike(&sent.balls, &got.balls, 0.1, |ball| {
        (ball.towed_by, [ball.position, ball.velocity])
    });
    assert_alike(&sent.beams, &got.beams, 0.6, |beam| {
        (beam.kind, [beam.from, beam.to])
    });
    assert_alike(&sent.paused, &got.paused, 0.6, |paused| {
        (paused.ticks_left, [paused.position; 2])
    });
    assert_alike(&sent.shots, &got.shots, 0.6, |shot| {
        (shot.kind, [shot.position, shot.velocity])
    });
    assert_alike(&sent.sparks, &got.sparks, 0.6, |spark| {
        (spark.blue, [spark.position, spark.velocity])
    });
    assert_alike(&sent.radar, &got.radar, 2.0, |blip| {
        ((blip.size, blip.friend), [blip.position; 2])
    });
    // The client works out what is in sight from the centre, which travels in sixteenths of a pixel.
    // So the two ends may differ on a block at the very limit, which is a block beyond the picture.
    let is_at_the_limit = |cell| {
        let beyond = (centre_of(cell) - sent.centre).abs() - (sent.size / 2 + BLOCK).as_vec2();
        beyond.abs().min_element() <= 1.0 / 32.0
    };
    let fixtures = |view: &View| {
        let (mut stations, mut cannons) = (view.stations.clone(), view.cannons.clone());
        stations.retain(|it| !is_at_the_limit(map.fuel_stations()[usize::from(it.index)].cell()));
        cannons.retain(|it| !is_at_the_limit(map.cannons()[usize::from(it.index)].cell()));
        (stations, cannons, view.targets.clone())
    };
    assert_eq!(fixtures(sent), fixtures(got), "from {}", sent.centre);
}

/// A word for each kind of thing in a view.
fn sights(view: &View) -> Vec<String> {
    let variant = |kind: ObjectKind| {
        format!("{kind:?}")
            .split([' ', '('])
            .next()
            .unwrap()
            .to_owned()
    };
    let hud = &view.hud;
    let states = [
        (view.blinded > 0, "blinded"),
        (
            hud.game_over && view.ships.iter().any(|ship| ship.position == view.centre),
            "spectating",
        ),
        (hud.selected_item.is_some(), "selecting"),
        (!hud.modifiers.is_empty(), "modifiers"),
        (hud.autopilot_lamp, "autopilot"),
        (!view.paused.is_empty(), "paused"),
    ];
    (states
        .iter()
        .filter(|(seen, _)| *seen)
        .map(|(_, word)| (*word).to_owned()))
    .chain(view.objects.iter().map(|object| variant(object.kind)))
    .chain(view.beams.iter().map(|beam| format!("{:?}", beam.kind)))
    .chain(
        hud.countdowns
            .iter()
            .map(|countdown| format!("{:?}", countdown.meter)),
    )
    .collect()
}

#[test]
fn every_kind_of_thing_survives_the_trip() {
    let mut seen = BTreeSet::new();
    for seed in 0..6 {
        let (mut twins, mut dice) = (Twins::new(arsenal(seed)), Pcg32::new(seed, 0));
        for _ in 0..600 {
            for client in 0..3 {
                let is_pressed =
                    |&key: &Key| dice.next_u32() % if key == Key::Pause { 500 } else { 40 } == 0;
                twins.hold(
                    client,
                    Key::ALL.iter().copied().filter(is_pressed).collect(),
                );
            }
            twins.step();
            for game in (0..3).map(|client| twins.net.game(client)) {
                let sent = twins.world.view(game.me, Viewport::default()).unwrap();
                assert_survived(&sent, &game.view, twins.world.map());
                seen.extend(sights(&sent));
            }
        }
    }
    let all = "Item Mine Missile Laser Ecm Wreckage Asteroid Wormhole Refuel Connector Tractor Transporter \
               EmergencyThrust EmergencyShield Phasing SelfDestruct RoundDelay \
               blinded spectating selecting modifiers autopilot paused";
    let missed: Vec<_> = all
        .split(' ')
        .filter(|&sight| !seen.contains(sight))
        .collect();
    assert_eq!(missed, [""; 0], "the pilots never met these");
}
