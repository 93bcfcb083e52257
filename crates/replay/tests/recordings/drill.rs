//! What takes patience, and so never happens in a melee: cashing a ball, pausing and the like.

use glam::Vec2;
use xpilot_formats::map::{BLOCK, Team};
use xpilot_pilot::{Heading, Input, Item, Key, PilotId};
use xpilot_sim::{Command, Entrant, Event, Placement, Thing, World};

use crate::melee::{self, Bout};

/// Team 2's ball falls into team 1's treasure once it is loose.
const GRID: &str = "\
x            x
x            x
x            x
x            x
x            x
x            x
x  *  2  2   x
x     x  x   x
x            x
x            x
x            x
x  *  1  1  1x
xxxxxxxxxxxxxx
";

/// At this rate the game's long waits take few ticks.
const RULES: &str = "teamPlay=yes reserveRobotTeam=no FPS=4 gravity=-0.14 cannonsUseItems=no \
    maxAsteroidDensity=0 maxItemDensity=0 initialMines=0 initialMissiles=0 \
    dropItemOnKillProb=0 detonateItemOnKillProb=1 initialArmor=0 maxUnshieldedBounceSpeed=15";

pub(crate) fn bouts(steps_per_tick: u32) -> [Bout; 2] {
    [
        "limitedLives=yes worldLives=3 treasureKillTeam=yes captureTheFlag=yes",
        "teamShareScore=yes connectorIsString=yes ballCollisions=yes maxPauseTime=20",
    ]
    .map(|mode| -> Bout {
        let world = melee::world_on(
            GRID,
            &format!("{RULES} {mode} stepsPerTick={steps_per_tick}"),
            0,
        );
        let commands = move |world: &World| match world.steps() % u64::from(steps_per_tick) {
            0 => script(world),
            _ => Vec::new(),
        };
        (world, 420 * steps_per_tick, Box::new(commands))
    })
}

fn script(world: &World) -> Vec<Command> {
    let [thief, idler, guard, sleeper] = [1, 2, 3, 4].map(PilotId);
    let middle = |x: f32, y: f32| (Vec2::new(x, y) + 0.5) * BLOCK as f32;
    let join = |pilot, team| {
        let entrant = Entrant::human(Default::default(), Team::new(team));
        Command::Join(pilot, entrant)
    };
    let hold = |pilot, keys: &[Key]| {
        let keys = keys.iter().copied().collect();
        Command::Input(pilot, Input { keys, pointer: 0 })
    };
    let place = |pilot, position, climb| {
        let placement = Placement {
            position,
            velocity: Vec2::new(0.0, climb),
            heading: Heading::UP,
            fuel: 1000.0,
            shield: false,
        };
        Command::Place(pilot, placement)
    };
    let drop = |item| Command::Spawn {
        thing: Thing::Pack { item, count: 5 },
        position: middle(9.0, 10.0),
        velocity: Vec2::ZERO,
    };
    match world.tick() {
        0 => vec![
            join(thief, 1),
            join(idler, 1),
            join(guard, 2),
            join(sleeper, 2),
        ],
        5 => vec![Command::NewRound],
        10 => vec![
            place(thief, middle(3.0, 8.5), 5.0),
            hold(thief, &[Key::Connector]),
        ],
        20 => vec![hold(thief, &[Key::DropBall])],
        21 => vec![place(thief, middle(11.0, 3.0), 0.0)],
        130 => vec![
            Command::NewGame,
            hold(idler, &[]),
            melee::set("allowAlliances", "no"),
        ],
        140 => vec![
            hold(idler, &[Key::Pause]),
            place(thief, middle(11.0, 10.0), 1.0),
            hold(thief, &[Key::Pause]),
            place(guard, middle(9.0, 10.0), 0.0),
        ],
        143 => vec![hold(guard, &[Key::ToggleAutopilot, Key::SelfDestruct])],
        150 | 250 => vec![hold(idler, &[]), hold(thief, &[])],
        240 => vec![hold(idler, &[Key::Pause]), hold(thief, &[Key::Pause])],
        320 | 330 | 340 => {
            let x = 6.0 + 0.3 * (world.tick() - 320) as f32;
            vec![
                place(thief, middle(x, 1.0), 0.0),
                hold(thief, &[Key::ChangeHome]),
                hold(thief, &[]),
            ]
        }
        350 => vec![Command::ChangeTeam(guard, Team::new(1).unwrap())],
        360 => vec![
            place(sleeper, middle(9.0, 10.3), -25.0),
            drop(Item::Mine),
            drop(Item::Missile),
        ],
        _ => Vec::new(),
    }
}

#[test]
fn the_drill_cashes_a_ball_at_either_pace() {
    for (mut world, steps, mut script) in [1, 4].into_iter().flat_map(bouts) {
        let mut events = Vec::new();
        for _ in 0..steps {
            let commands = script(&world);
            events.extend_from_slice(world.step(&commands));
        }
        let is_cash = |event: &Event| matches!(event, Event::BallCashed { .. });
        assert!(events.iter().any(is_cash), "{events:?}");
    }
}
