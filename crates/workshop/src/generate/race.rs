//! A circuit that runs around a random patch of large squares, which gives straights and hairpins.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{Block, Facing};

use super::Plan;
use super::dice::Dice;
use super::ground::Ground;
use super::rock::{Rock, lattice};

pub(super) const NOUNS: [&str; 6] = ["Circuit", "Coil", "Loop", "Ring", "Run", "Speedway"];

pub(super) const RULES: &str = "\
timing: yes
raceLaps: 3
checkpointRadius: 6
roundDelay: 6
limitedLives: yes
worldLives: 9

# Drag sets a top speed, and walls cost time rather than lives.
gravity: 0
friction: 0.03
playerWallBounceBrakeFactor: 0.6
maxUnshieldedWallBounceSpeed: 60
wallBounceFuelDrainMult: 0.2
initialFuel: 2000

# Shots and ships can shove, and no more.
allowPlayerKilling: no
allowPlayerCrashes: no
allowShields: no
playerStartsShielded: no
maxPlayerShots: 4
itemProbMult: 0
";

/// The least side of a square, in blocks: the road's width, and a wall that a checkpoint's radius
/// does not reach through.
const PITCH: i32 = 15;
const LETTERS: i32 = 26;
/// The squares along the starting straight.
const STRAIGHT: i32 = 3;

pub(super) fn make(plan: &Plan, dice: &mut Dice) -> Option<Ground> {
    // A checkpoint stands at each corner of a square, and the alphabet limits those.
    let columns = (plan.size.x / PITCH).min(6);
    let corners = IVec2::new(columns, (plan.size.y / PITCH).min(LETTERS / columns));
    let pitch = plan.size.as_vec2() / corners.as_vec2();
    let slack = (pitch.min_element() - PITCH as f32) / 4.0 + 1.5;
    // Whole columns and rows are shifted, so that the walls of a straight are smooth.
    let shifts: Vec<_> = (0..corners.max_element())
        .map(|_| dice.offset(slack))
        .collect();
    let mut turns: Vec<_> = (rim(&patch(corners - 1, dice)).into_iter())
        .map(|corner| {
            let shift = Vec2::new(shifts[corner.x as usize].x, shifts[corner.y as usize].y);
            ((corner.as_vec2() + 0.5) * pitch + shift).floor() + 0.5
        })
        .collect();
    turns.rotate_left(STRAIGHT as usize - 1);

    let mut rock = Rock::new(plan.size, false);
    let turn = |n: usize| turns[n % turns.len()];
    let (mut checkpoints, mut radius) = (Vec::new(), 3.7);
    for n in turns.len()..2 * turns.len() {
        let (from, to) = (turn(n - 1).midpoint(turn(n)), turn(n).midpoint(turn(n + 1)));
        let curve = |t: f32| from.lerp(turn(n), t).lerp(turn(n).lerp(to, t), t);
        if from.x != to.x && from.y != to.y {
            radius = dice.pick(&[2.7, 3.2, 3.7]);
        }
        for step in 0..8_u8 {
            rock.carve([step, step + 1].map(|n| curve(f32::from(n) / 8.0)), radius);
        }
        checkpoints.push(curve(0.5).floor().as_ivec2());
    }
    let start = turns[0];
    rock.carve([start - Vec2::X * pitch.x * 1.7, start], 4.2);
    rock.weather();

    let mut ground = Ground::new(&rock);
    line_up(&mut ground, checkpoints[0], plan.bases as i32)?;
    for (place, &cell) in (0..).zip(&checkpoints) {
        ground.is_empty(cell).then_some(())?;
        ground.grid[cell] = Block::Checkpoint(place);
    }
    let stations = (plan.size.element_sum() / 40) as usize;
    for ledge in ground.spread(&ground.ledges(&Facing::ALL), stations, 20, dice) {
        ground.fuel(ledge);
    }
    Some(ground)
}

/// A chequered line before the first checkpoint, and the bases behind it.
fn line_up(ground: &mut Ground, first: IVec2, bases: i32) -> Option<()> {
    let line = first - IVec2::new(3, 0);
    let lanes: &[i32] = if bases > 8 { &[1, -1, 3, -3] } else { &[2, -2] };
    for (seat, &lane) in (0..bases).zip(lanes.iter().cycle()) {
        let back = 3 + seat / lanes.len() as i32 * 3;
        ground.base(line + IVec2::new(-back, lane), Facing::Right, None)?;
    }
    for y in -5..=5_i32 {
        let cell = line + IVec2::new(y.rem_euclid(2), y);
        if ground.is_empty(cell) {
            ground.grid[cell] = Block::Decor;
        }
    }
    Some(())
}

/// Squares that each touch just one of those before them, so that the road around them is long and
/// never meets itself.
fn patch(size: IVec2, dice: &mut Dice) -> Vec<IVec2> {
    let mut patch: Vec<_> = (0..STRAIGHT).map(|x| IVec2::new(x, 0)).collect();
    loop {
        let can_join = |&square: &IVec2| {
            let has = |step| patch.contains(&(square + step));
            let sides = Facing::ALL.map(Facing::unit);
            let is_pinched =
                |&side: &IVec2| has(side + side.perp()) && !has(side) && !has(side.perp());
            !has(IVec2::ZERO)
                && sides.iter().filter(|&&side| has(side)).count() == 1
                && !sides.iter().any(is_pinched)
        };
        let free: Vec<_> = lattice(size).filter(can_join).collect();
        if free.is_empty() {
            return patch;
        }
        patch.push(dice.pick(&free));
    }
}

/// The corners around a patch, anticlockwise from zero.
fn rim(patch: &[IVec2]) -> Vec<IVec2> {
    let next = |corner: IVec2| {
        let ways = Facing::ALL.map(Facing::unit);
        let square = |diagonal: IVec2| patch.contains(&(corner + (diagonal - 1) / 2));
        let way = ways
            .into_iter()
            .find(|&way| square(way + way.perp()) && !square(way - way.perp()));
        way.map(|way| corner + way)
            .filter(|&next| next != IVec2::ZERO)
    };
    std::iter::successors(Some(IVec2::ZERO), |&corner| next(corner)).collect()
}
