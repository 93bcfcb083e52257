//! Worlds that no map file gives, but that a forged recording can ask for.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Facing, GravityField, Grid, Mode, Team};
use xpilot_formats::options::Value;
use xpilot_pilot::{Heading, Item, PilotId, Viewport};
use xpilot_sim::{Command, Placement, Thing, World};

use crate::medley::{self, Dice};
use crate::{melee, open};

/// Owners, wormholes and rules take no notice of each other, or of the mode.
fn world(dice: &mut Dice, seed: u64) -> World {
    let size = IVec2::new(dice.pick(&[1, 2, 5, 12]), dice.pick(&[1, 3, 9]));
    let mut grid = Grid::new(size, dice.roll(2) == 0).unwrap();
    let symbols = b"xswqa#rdfc___*^!+-><imjk@()%&z";
    let emptiness = dice.pick(&[1, 3, 10]);
    for cell in grid.cells().map(|(cell, _)| cell).collect::<Vec<_>>() {
        if dice.roll(emptiness) == 0 {
            grid[cell] = Block::from_symbol(dice.pick(symbols).into()).unwrap();
        }
        if let Block::Base { facing, .. } = &mut grid[cell] {
            *facing = dice.pick(&Facing::ALL);
        }
        if let Block::Fuel { team }
        | Block::Target { team }
        | Block::Base { team, .. }
        | Block::Cannon { team, .. }
        | Block::Treasure { team, .. } = &mut grid[cell]
        {
            *team = Team::new(dice.pick(&[0, 1, 2, 9, 10]));
        }
    }
    let mode = dice.pick(&[Mode::FreeForAll, Mode::Teams, Mode::Race]);
    if mode == Mode::Race {
        grid[IVec2::ZERO] = Block::Checkpoint(0);
    }

    let mut rules = melee::world("", 0).rules().clone();
    let rarity = dice.pick(&[3, 20, 60]);
    for spec in medley::rules() {
        let value = match (spec.default_value(), spec.range()) {
            (Value::Bool(_), _) => Value::Bool(dice.roll(2) == 0),
            (_, Some(ends)) if dice.roll(rarity) == 0 => dice.pick(&[ends.0, ends.1]),
            _ => continue,
        };
        rules.apply(&spec.parse(&value.to_string()).unwrap());
    }
    let gravity = GravityField::new(&grid, &rules);
    let map = Map::new(String::new(), String::new(), mode, grid, gravity);
    let mut world = World::new(Arc::new(map), rules, seed);
    if dice.roll(2) == 0 {
        world.share_bases();
    }
    world
}

fn outrage(dice: &mut Dice) -> Command {
    let mut number = || dice.pick(&[-1e6, -1.0, 0.0, 1e-40, 50.0, 1e6]);
    let [position, velocity] = [(); 2].map(|()| Vec2::new(number(), number()));
    let amount = dice.pick(&[0, 1, 5, 255]);
    let item = dice.pick(&Item::ALL);
    let thing = match dice.roll(3) {
        0 => Thing::Asteroid { size: amount },
        1 => Thing::Pack {
            item,
            count: amount,
        },
        _ => {
            let placement = Placement {
                position,
                velocity,
                heading: Heading::UP,
                fuel: dice.pick(&[0.0, 1e6]),
                shield: amount > 1,
            };
            return Command::Place(PilotId(1), placement);
        }
    };
    Command::Spawn {
        thing,
        position,
        velocity,
    }
}

#[test]
fn any_world_that_the_format_can_hold_plays_without_a_panic() {
    for seed in 0..80 {
        let mut dice = Dice::new(seed);
        let (world, ticks, mut commands) = medley::thrown(world(&mut dice, seed), 60);
        let commands = move |world: &World| {
            let mut commands = commands(world);
            commands.extend((dice.roll(8) == 0).then(|| outrage(&mut dice)));
            commands
        };
        let game = melee::record_bouts(vec![(world, ticks, Box::new(commands))]);
        let mut playback = open(&game.file).unwrap();
        while playback.step().unwrap() {
            for player in playback.players() {
                playback.world().view(player.id, Viewport::default());
            }
        }
        assert_eq!(Some(&playback.world().digest()), game.digests.last());
    }
}
