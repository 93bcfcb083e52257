//! Games under unusual rules, in which ships are thrown at things, so that a fixture reaches the
//! corners of the simulation.

use glam::Vec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_formats::map::{BLOCK, Block};
use xpilot_formats::options::{self, Host, Rules, Spec, Value};
use xpilot_pilot::{Control, HandlingSet, Heading, Input, Item, Key, Modifiers, PilotId};
use xpilot_sim::{Command, Placement, Thing, World};

use crate::melee::{self, Bout, Pilots};

const TICKS: u32 = 400;

const MODES: [&str; 3] = [
    "timing=no teamPlay=no",
    "timing=no teamPlay=yes",
    "timing=yes teamPlay=no raceLaps=1",
];

/// What the map or the game would not survive.
const FIXED: &str = "classicSymbols=no extraBorder=no reserveRobotTeam=no FPS=50";

/// Numbers that are usually 0, or too large to be reached in a short game.
const UNUSUAL: &str = "gravityAngle=37 gravityPoint=9,5 friction=0.01 coriolis=2 wormTime=1 \
    wallBounceDestroyItemProb=0.3 maxPlayerShots=6 missileLife=40 mineLife=60 mineFuseTime=0.3 \
    minMineSpeed=2 baseMineRange=3 mineShotDetonateDistance=30 cannonSmartness=0 \
    cannonSmartness=2 cannonSmartness=3 cannonDeadTime=1 asteroidItemProb=0.8 asteroidMaxItems=3 \
    worldLives=1 resetOnHuman=9 roundDelay=1 maxRoundTime=4 roundsToPlay=3 gameDuration=0.12 \
    maxPauseTime=2 targetDeadTime=1 selfDestructScoreMult=0.3 randomItemProb=0.3 \
    maxItemDensity=0.03 destroyItemInCollisionProb=0.3 maxOffensiveItems=9 maxDefensiveItems=5 \
    nukeMinSmarts=2 nukeMinMines=2 initialFuel=90 maxShieldedBounceAngle=60 \
    maxUnshieldedBounceAngle=40 tankShipShape=(SH:_14,0_-12,13_-3,0_-12,-13)";

const ARMS: [Key; 12] = [
    Key::FireMissile,
    Key::FireHeat,
    Key::FireTorpedo,
    Key::DropMine,
    Key::DetachMine,
    Key::FireLaser,
    Key::Ecm,
    Key::Transporter,
    Key::TractorBeam,
    Key::Refuel,
    Key::Repair,
    Key::LockClose,
];

pub(crate) struct Dice(Pcg32);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 2))
    }

    pub(crate) fn roll(&mut self, sides: usize) -> usize {
        self.0.next_u32() as usize % sides
    }

    pub(crate) fn pick<T: Clone>(&mut self, things: &[T]) -> T {
        things[self.roll(things.len())].clone()
    }

    fn vector(&mut self, most: usize) -> Vec2 {
        let mut side = || self.roll(2 * most + 1) as f32 - most as f32;
        Vec2::new(side(), side())
    }
}

pub(crate) fn rules() -> impl Iterator<Item = &'static Spec> {
    options::all().iter().filter(|spec| spec.is_rule())
}

pub(crate) fn bout(seed: u64, steps_per_tick: u32) -> Bout {
    let (mut dice, mut words) = (Dice::new(seed), Vec::new());
    for spec in rules() {
        let (name, factor) = (spec.name(), dice.pick(&[0.6, 0.9, 1.1]));
        match spec.default_value() {
            Value::Bool(_) if dice.roll(2) == 0 => {
                words.push(format!("{name}={}", dice.roll(2)));
            }
            // No two score factors are alike, so that none can stand in for another.
            Value::Real(usual) if usual > 0.01 && dice.roll(4) == 0 => {
                words.push(format!("{name}={}", usual * factor));
            }
            _ => {}
        }
    }
    let unusual = UNUSUAL.split_whitespace().filter(|_| dice.roll(3) == 0);
    words.extend(unusual.map(str::to_owned));
    words.extend([MODES[seed as usize % 3], FIXED].map(str::to_owned));
    words.push(format!("stepsPerTick={steps_per_tick}"));
    thrown(melee::world(&words.join(" "), seed), TICKS * steps_per_tick)
}

/// The pilots of a melee, who are put in harm's way.
pub(crate) fn thrown(world: World, steps: u32) -> Bout {
    let (mut dice, mut pilots) = (Dice::new(!world.seed()), Pilots::new(world.seed()));
    let commands = move |world: &World| {
        // Each world begins at another part of the melee's orders.
        let skipped = (world.seed() % 5) as u32 * 100;
        let step = world.steps() as u32;
        let mut commands = pilots.commands(step + skipped * step.min(1));
        if dice.roll(4) == 0 {
            commands.extend(mishap(&mut dice, world));
        }
        commands
    };
    (world, steps, Box::new(commands))
}

fn mishap(dice: &mut Dice, world: &World) -> Vec<Command> {
    let pilot = PilotId(1 + dice.roll(5) as u16);
    let blocks = world.map().blocks().unwrap().cells();
    let sights = blocks.filter(|(_, block)| !matches!(block, Block::Empty | Block::Wall));
    let mut sights: Vec<_> = (sights.map(|(cell, _)| cell.as_vec2() + 0.5))
        .map(|middle| middle * BLOCK as f32)
        .collect();
    let ships = world.pilots().filter_map(|id| world.placement(id));
    let things: Vec<_> = ships.map(|it| it.position).chain(world.balls()).collect();
    if !things.is_empty() && dice.roll(2) == 0 {
        sights = things;
    }
    sights.push(Vec2::ZERO);
    let (sight, way) = (dice.pick(&sights), dice.vector(60));
    let (position, velocity) = (sight - way, way * dice.pick(&[0.0, 0.1, 0.4]));
    let spawn = |thing| Command::Spawn {
        thing,
        position,
        velocity,
    };
    let press = |keys: &[Key]| {
        let keys = keys.iter().copied().collect();
        Command::Input(pilot, Input { keys, pointer: 0 })
    };
    match dice.roll(10) {
        0 => vec![spawn(Thing::Pack {
            item: dice.pick(&Item::ALL),
            count: 1 + dice.roll(3) as u8,
        })],
        1 => {
            let size = 1 + dice.roll(4) as u8;
            let value = dice.pick(&[-1.0, 0.5, 30.0, 1000.0]);
            let control = dice.pick(&Control::ALL);
            let tune = Command::Tune(pilot, HandlingSet::Active, control, value);
            vec![spawn(Thing::Asteroid { size }), tune]
        }
        2 => vec![press(&[dice.pick(Key::ALL)])],
        _ => {
            let placement = Placement {
                position,
                velocity,
                heading: Heading::nearest(way),
                fuel: dice.pick(&[20.0, 400.0, 1500.0]),
                shield: dice.roll(3) == 0,
            };
            let text = dice.pick(&["", "", "N", "FN C", "C I", "X3 Z1", "V2 B1", "LS", "LB"]);
            vec![
                Command::Place(pilot, placement),
                Command::Bank(pilot, 0, Modifiers::parse(text)),
                press(&[Key::LoadModifiers1, Key::LockClose]),
                press(&[
                    dice.pick(&ARMS),
                    dice.pick(&[Key::FireShot, Key::Connector]),
                ]),
            ]
        }
    }
}

/// Each rule at its least and at its greatest, from the start and by a command, so that no later
/// release can narrow a range or make a tunable rule fixed.
pub(crate) fn extremes() -> [Bout; 2] {
    [false, true].map(|is_greatest| -> Bout {
        let usual = melee::world("", 0);
        let mut rules: Rules = usual.rules().clone();
        let mut commands = Vec::new();
        for spec in self::rules() {
            let ends = spec
                .range()
                .map(|ends| if is_greatest { ends.1 } else { ends.0 });
            let value = ends.unwrap_or_else(|| spec.get(&rules, &Host::default()));
            let setting = spec.parse(&value.to_string()).unwrap();
            // The map's gravity is made already.
            if !spec.name().starts_with("gravity") {
                rules.apply(&setting);
            }
            if spec.is_tunable() {
                commands.push(Command::Set(setting));
            }
        }
        let commands = move |_: &World| commands.drain(..commands.len().min(200)).collect();
        (
            World::new(usual.map().clone(), rules, 0),
            2,
            Box::new(commands),
        )
    })
}
