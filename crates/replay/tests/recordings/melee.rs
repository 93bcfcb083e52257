//! A game that uses every block, item, key and command, flown by dice.

use std::sync::Arc;

use glam::Vec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_formats::map::{self, Team};
use xpilot_formats::options::{self, Layers};
use xpilot_formats::{Ship, Source};
use xpilot_pilot::{Control, HandlingSet, Heading, Input, Item, Key, Keys, Modifiers, PilotId};
use xpilot_replay::{Recorder, Writer};
use xpilot_sim::{Command, Diplomacy, Entrant, Event, Placement, Thing, World};

const GRID: &str = "\
xxxxxxxxx    xxxxxxxxxxx
xs   c      bhytg  c  ax
x                      x
xf   @     A      (   dx
x        +     -       x
     %      zz     &    
   >    C   zz   B   <  
x        i m j k       x
x    )            @    x
x !                  ! x
xw * 1 1 #  r # 2 2 ^*qx
xxxxxxxxx    xxxxxxxxxxx
";

const ARMS: &str = "edgeWrap=yes allowNukes=yes allowClusters=yes allowModifiers=yes \
    allowLaserModifiers=yes maxAsteroidDensity=0.01 asteroidProb=0.001 blockFriction=0.05 \
    shotsWallBounce=yes cannonsUseItems=yes initialFuel=2000 wormTime=3";

pub(crate) const MODES: [&str; 3] = [
    "FPS=14",
    "teamPlay=yes reserveRobotTeam=no limitedLives=yes worldLives=2 teamCannons=yes FPS=12",
    "timing=yes raceLaps=1 checkpointRadius=4 FPS=50",
];

/// 56, 12.5, 50 and 14 steps a second.
pub(crate) const PACES: [&str; 4] = [
    "stepsPerTick=4",
    "gameSpeed=12.5",
    "gameSpeed=12.5 FPS=50",
    "FPS=14",
];

const SHIP: &str = "(name: Dart)(author: a@example.org)(shape: 15,0 -9,10 -5,0 -9,-10)\
    (engine: -5,0)(leftGun: 0,3 2,2)(rightGun: 0,-3)(missileRack: 5,0 -2,3 -2,-3)\
    (mainGun: 13,0)(leftRearGun: -6,6)(rightRearGun: -6,-6 -4,-3)(leftLight: 1,4)(rightLight: 1,-4)";

pub(crate) fn world(mode: &str, seed: u64) -> World {
    world_on(GRID, mode, seed)
}

/// `mode` has options as `name=value`, with `_` for a space.
pub(crate) fn world_on(grid: &str, mode: &str, seed: u64) -> World {
    let text = format!("mapName: Melee\nmapData: \\multiline: End\n{grid}End\n");
    world_of(&text, mode, seed)
}

/// Any texture that the map names is two pixels wide.
pub(crate) fn world_of(text: &str, mode: &str, seed: u64) -> World {
    let mut layers = Layers::stock();
    for name in options::all().iter().map(|spec| spec.name()) {
        if name.starts_with("initial") {
            layers.set(name, "3").unwrap();
        } else if name.starts_with("item") && name.ends_with("Prob") {
            layers.set(name, "0.0002").unwrap();
        }
    }
    for option in ARMS.split_whitespace().chain(mode.split_whitespace()) {
        let (name, value) = option.split_once('=').unwrap();
        layers.set(name, &value.replace('_', " ")).unwrap();
    }
    let texture = |_: &str| Some(b"P6 2 1 255 abcdef".to_vec());
    let loaded = map::load_with_files(&Source::new("melee", text), &layers, &texture);
    assert!(!loaded.has_errors(), "{:?}", loaded.diagnostics);
    let mut world = World::new(Arc::new(loaded.map.unwrap()), loaded.rules, seed);
    world.share_bases();
    world
}

pub(crate) fn set(name: &str, value: &str) -> Command {
    Command::Set(options::find(name).unwrap().parse(value).unwrap())
}

/// What comes at this step of each hundred, besides the keys.
fn orders(step: u32, [a, b]: [PilotId; 2]) -> Vec<Command> {
    let (position, velocity) = (Vec2::new(400.0, 300.0), Vec2::new(1.5, -0.25));
    let spawn = |thing| Command::Spawn {
        thing,
        position,
        velocity,
    };
    let hundreds = step as usize / 100;
    let diplomacy = |answer| vec![Command::Ally(a, Diplomacy::Invite(b)), answer];
    match (step % 100, hundreds % 6) {
        (5, _) => {
            let text = ["FNCI V2 X4 Z1 B3 LS", "N X2 LB", "C V1 Z2 B1"][hundreds % 3];
            let set = [HandlingSet::Active, HandlingSet::Spare][hundreds % 2];
            let control = Control::ALL[hundreds % 3];
            vec![
                Command::Bank(a, hundreds as u8 % 4, Modifiers::parse(text)),
                Command::Tune(b, set, control, control.range().end() * 0.7),
            ]
        }
        (10, 0) => diplomacy(Command::Ally(b, Diplomacy::Accept(a))),
        (10, 1) => vec![Command::Ally(a, Diplomacy::Leave)],
        (10, 2) => diplomacy(Command::Ally(b, Diplomacy::Refuse(a))),
        (10, 3) => diplomacy(Command::Ally(a, Diplomacy::Cancel)),
        (20, _) => {
            let item = Item::ALL[hundreds * 5 % Item::ALL.len()];
            let things = [Thing::Pack { item, count: 2 }, Thing::Asteroid { size: 3 }];
            things.map(spawn).into()
        }
        (30, _) => {
            let placement = Placement {
                position: position / 2.0,
                velocity,
                heading: Heading::new(step as i32),
                fuel: 900.5,
                shield: hundreds.is_multiple_of(2),
            };
            vec![Command::Place(b, placement)]
        }
        (40, 0) => vec![set("gravity", "-0.0703"), set("shotLife", "45")],
        (40, 1) => vec![set("wormTime", "0"), set("shotsGravity", "no")],
        (40, 2) => vec![Command::ChangeTeam(a, Team::new(2).unwrap())],
        (40, 3) => vec![Command::NewRound, Command::Pause(PilotId(5))],
        (40, 4) => vec![Command::Leave(PilotId(4))],
        (40, 5) => vec![Command::NewGame],
        _ => Vec::new(),
    }
}

/// Now and then a pilot takes another ship, or leaves and comes back under the same id.
pub(crate) fn changes(world: &World) -> Vec<Command> {
    let (pilot, ship) = (PilotId(3), Arc::new(Ship::parse(SHIP).unwrap().0));
    match world.steps() % 100 {
        25 => vec![Command::Reshape(pilot, ship)],
        75 => {
            let mut entrant = Entrant::robot(Arc::default(), world.team(pilot));
            entrant.career = world.career(pilot);
            vec![Command::Leave(pilot), Command::Join(pilot, entrant)]
        }
        _ => Vec::new(),
    }
}

pub(crate) struct Pilots {
    dice: Pcg32,
    held: [Keys; 5],
}

impl Pilots {
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            dice: Pcg32::new(seed, 1),
            held: Default::default(),
        }
    }

    pub(crate) fn commands(&mut self, step: u32) -> Vec<Command> {
        let mut commands = orders(step, [PilotId(1), PilotId(2)]);
        let mut roll = |sides: usize| self.dice.next_u32() as usize % sides;
        for (id, keys) in (1..).map(PilotId).zip(&mut self.held) {
            if step == 0 {
                let mut entrant = Entrant::default();
                entrant.robot = id.0 == 3;
                if id.0 <= 2 {
                    entrant.ship = Arc::new(Ship::parse(SHIP).unwrap().0);
                    entrant.team = Team::new(id.0);
                }
                commands.push(Command::Join(id, entrant));
            } else if roll(3) == 0 {
                if roll(4) > 0 {
                    let usual = [Key::Thrust, Key::FireShot, Key::Shield, Key::Connector];
                    let usual = usual.into_iter().filter(|_| roll(3) == 0);
                    *keys = usual.collect();
                    keys.set(Key::ALL[roll(Key::ALL.len())], true);
                    keys.set(Key::Pause, false);
                }
                let (keys, pointer) = (*keys, roll(41) as i16 - 20);
                commands.push(Command::Input(id, Input { keys, pointer }));
            }
        }
        commands
    }
}

pub(crate) fn written(mut recorder: Recorder) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new()).unwrap();
    while let Some(take) = recorder.poll_take() {
        writer.write(take).unwrap();
    }
    writer.finish().unwrap()
}

pub(crate) struct Melee {
    pub(crate) file: Vec<u8>,
    /// After each step.
    pub(crate) digests: Vec<u64>,
}

/// A world, for how many steps it runs, and what gives each step's commands.
pub(crate) type Bout = (World, u32, Box<dyn FnMut(&World) -> Vec<Command>>);

/// `steps` in each of the modes in turn.
pub(crate) fn bouts(modes: &[&str], steps: u32) -> Vec<Bout> {
    let worlds = (0..).zip(modes).map(|(seed, mode)| world(mode, seed));
    worlds.map(|world| bout(world, steps)).collect()
}

pub(crate) fn bout(world: World, steps: u32) -> Bout {
    let mut pilots = Pilots::new(world.seed());
    let commands =
        move |world: &World| [pilots.commands(world.steps() as u32), changes(world)].concat();
    (world, steps, Box::new(commands))
}

pub(crate) fn record(modes: &[&str], steps: u32) -> Melee {
    record_bouts(bouts(modes, steps))
}

pub(crate) fn record_bouts(bouts: Vec<Bout>) -> Melee {
    let (mut current, mut digests) = (bouts[0].0.clone(), Vec::new());
    let mut recorder = Recorder::new(&current);
    for (number, (world, steps, mut commands)) in bouts.into_iter().enumerate() {
        if number > 0 {
            let old = std::mem::replace(&mut current, world);
            recorder.change_world(&old, &current);
        }
        for _ in 0..steps {
            let commands = commands(&current);
            for event in recorder.step(&mut current, &commands) {
                match *event {
                    Event::Joined(id) => {
                        recorder.name(id, &format!("Øy {id}"));
                        recorder.say(&format!("Øy {id} has come."));
                    }
                    Event::Scored {
                        pilot,
                        points,
                        cell,
                        ..
                    } => recorder.award(pilot, points, cell, "Deed"),
                    _ => {}
                }
            }
            digests.push(current.digest());
        }
    }
    recorder.cut(&current);
    let file = written(recorder);
    Melee { file, digests }
}
