//! An arena for two teams, whose halves mirror each other.

use glam::{IVec2, Vec2, vec2};
use xpilot_formats::map::{Block, Facing, Team};

use super::Plan;
use super::dice::Dice;
use super::ground::Ground;
use super::rock::Rock;

pub(super) const NOUNS: [&str; 6] = ["Arena", "Bastions", "Court", "Feud", "Rivals", "Vaults"];

pub(super) const RULES: &str = "\
teamPlay: yes
restrictRobots: no
reserveRobotTeam: no

# No weight to fight, and a little drag to tame the ball's swing.
gravity: 0
friction: 0.005
maxUnshieldedWallBounceSpeed: 30
treasuresOnRadar: yes
treasureCollisionDestroys: no
shotLife: 35
maxPlayerShots: 10

# Items appear in midfield. None takes a ship through a wall.
itemProbMult: 3
maxItemDensity: 0.0003
itemConcentratorRadius: 6
itemHyperJumpProb: 0
itemPhasingProb: 0
rogueHeatProb: 0
";

/// Blocks between any two walls, which is room for a ship and a ball in tow.
const LANE: f32 = 6.0;
/// Blocks kept clear around a treasure, to swing a ball in.
const YARD: f32 = 8.0;

pub(super) fn make(plan: &Plan, dice: &mut Dice) -> Option<Ground> {
    let size = plan.size.as_vec2();
    let home = vec2(13.0, size.y * dice.between(0.42..0.58)).floor();
    let midfield = vec2(size.x / 2.0 - 3.0, size.y * dice.between(0.25..0.75)).floor();
    let mut ground = Ground::new(&carve(plan.size, home, midfield, dice));

    let opposite = |cell: IVec2| cell.with_x(plan.size.x - 1 - cell.x);
    for (cell, block) in [
        (midfield.as_ivec2(), Block::ItemConcentrator),
        (home.as_ivec2(), Block::from_symbol('*')?),
    ] {
        ground.is_roomy(cell, 1).then_some(())?;
        (ground.grid[cell], ground.grid[opposite(cell)]) = (block, block);
    }
    // Above and below the treasure by turns, so that nobody starts by flying into it.
    for seat in 0..plan.bases.div_ceil(2) as i32 {
        let (side, rank, file) = (1 - seat % 2 * 2, seat / 2 % 2, seat / 4);
        let cell = home.as_ivec2() + IVec2::new(3 * (rank + file) - 6, side * (4 + 3 * rank));
        ground.base(cell, Facing::Right, Team::new(2))?;
        ground.base(opposite(cell), Facing::Left, Team::new(4))?;
    }
    let mut ledges = ground.ledges(&Facing::ALL);
    ledges.retain(|(cell, _)| cell.x < plan.size.x / 2 - 4);
    let stations = (plan.size.element_product() / 900) as usize;
    for (cell, facing) in ground.spread(&ledges, stations, 10, dice) {
        ground.fuel((cell, facing));
        let station = cell - facing.unit();
        ground.grid[opposite(station)] = ground.grid[station];
    }
    Some(ground)
}

fn carve(blocks: IVec2, home: Vec2, midfield: Vec2, dice: &mut Dice) -> Rock {
    let (mut rock, size) = (Rock::new(blocks, false), blocks.as_vec2());
    let round = dice.between(9.0..15.0).floor();
    for y in round as i32..=blocks.y - round as i32 {
        rock.carve([vec2(round, y as f32), vec2(size.x, y as f32)], round - 1.5);
    }
    let in_the_way = |[from, to]: [Vec2; 2], radius: f32| {
        let spots = [from, from.midpoint(to), to];
        spots.iter().any(|spot| {
            spot.distance(home) < YARD + radius + 2.0 || spot.distance(midfield) < radius + 4.0
        })
    };
    // Headlands pinch the middle, and a bulwark keeps a treasure from being shot at from afar.
    for (y, inward) in [(0.0, 1.0), (size.y, -1.0)] {
        let (x, radius) = (
            size.x * dice.pick(&[0.5, 0.5, 0.33]),
            dice.between(3.0..6.0),
        );
        let headland = [0.0, dice.between(0.0..size.y / 9.0)].map(|far| vec2(x, y + inward * far));
        if !in_the_way(headland, radius) {
            rock.raise(headland, radius);
        }
    }
    let bulwark = vec2(0.0, dice.between(2.0..5.0).floor());
    let front = home + vec2(YARD + 3.0, 0.5);
    rock.raise([front - bulwark, front + bulwark], 1.6);
    for _ in 0..blocks.element_product() / 12 {
        let mut at = (size * vec2(0.5, 1.0) * (dice.offset(0.5) + 0.5)).round();
        let mut half = dice.pick(&[Vec2::X, Vec2::Y, Vec2::ONE, vec2(1.0, -1.0)]);
        half *= dice.between(0.0..4.0).floor();
        let radius = dice.pick(&[1.6, 2.3, 2.3, 3.2]);
        // Too near the middle for a lane between it and its reflection, so the two become one.
        if size.x / 2.0 - at.x < half.x + radius + LANE / 2.0 {
            (at.x, half.x) = (size.x / 2.0, 0.0);
        }
        let island = [at - half, at + half];
        if !in_the_way(island, radius) && rock.is_clear(island, radius + LANE) {
            rock.raise(island, radius);
        }
    }
    rock.mirror();
    rock
}
