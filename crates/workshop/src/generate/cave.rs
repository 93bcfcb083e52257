//! Chambers joined by tunnels, on a world that wraps around.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{Block, Facing, Wormhole};

use super::Plan;
use super::dice::Dice;
use super::ground::Ground;
use super::rock::{Rock, lattice};

pub(super) const NOUNS: [&str; 6] = ["Caverns", "Deeps", "Grotto", "Hollows", "Mines", "Warren"];

pub(super) const RULES: &str = "\
edgeWrap: yes
gravity: -0.14
maxUnshieldedWallBounceSpeed: 30
shotLife: 40
robotsLeave: no

# Half of the items appear by a concentrator, which gives pilots a place to meet.
itemProbMult: 4
maxItemDensity: 0.0002
itemConcentratorRadius: 5
itemConcentratorProb: 0.5
rogueMineProb: 0.2
rogueHeatProb: 0.2
";

/// About how many blocks lie between one chamber and the next.
const PITCH: i32 = 24;

pub(super) fn make(plan: &Plan, dice: &mut Dice) -> Option<Ground> {
    let count = (plan.size + PITCH / 2) / PITCH;
    let mut ground = Ground::new(&carve(plan.size, count, dice));
    let chambers = count.element_product() as usize;

    let bases = ground.spread(&ground.ledges(&[Facing::Up]), plan.bases, 3, dice);
    if bases.len() < plan.bases {
        return None;
    }
    for &(cell, facing) in &bases {
        ground.grid[cell] = Block::Base { facing, team: None };
        // In the floor beside it, so that a pilot can fill up at home.
        ground.fuel((cell + IVec2::X, facing));
    }
    let grid = ground.grid.clone();
    let is_lonely = |cell, blocks: i32| {
        let mut bases = bases.iter();
        bases.all(|&(base, _)| grid.distance_squared(base, cell) >= blocks * blocks)
    };

    let mut ledges = ground.ledges(&Facing::ALL);
    ledges.retain(|&(cell, _)| is_lonely(cell, 12));
    let posts = ground.spread(&ledges, chambers, 8, dice);
    for (n, (cell, facing)) in posts.into_iter().enumerate() {
        match n % 2 {
            0 => ground.fuel((cell, facing)),
            _ => ground.grid[cell] = Block::Cannon { facing, team: None },
        }
    }

    let open = lattice(plan.size).filter(|&cell| is_lonely(cell, 7) && ground.is_roomy(cell, 3));
    let open: Vec<_> = open.map(|cell| (cell, ())).collect();
    let sights = ground.spread(&open, (chambers / 4).max(3), 12, dice);
    let has_pair = sights.len() >= 2;
    for (n, (cell, ())) in sights.into_iter().enumerate() {
        ground.grid[cell] = match n % 3 {
            0 | 1 if has_pair => Block::Wormhole(Wormhole::BothWays),
            _ => Block::ItemConcentrator,
        };
    }
    Some(ground)
}

fn carve(size: IVec2, count: IVec2, dice: &mut Dice) -> Rock {
    let mut rock = Rock::new(size, true);
    let pitch = size.as_vec2() / count.as_vec2();
    let shifts: Vec<_> = lattice(count).map(|_| dice.offset(6.0)).collect();
    let centre = |chamber: IVec2| {
        let wrapped = chamber.rem_euclid(count);
        (chamber.as_vec2() + 0.5) * pitch + shifts[(wrapped.y * count.x + wrapped.x) as usize]
    };
    for chamber in lattice(count) {
        let here = centre(chamber);
        let reach = dice.between(3.0..7.5);
        for _ in 0..5 {
            // Longer than high, which leaves floors to land on.
            let (lobe, half) = (here + dice.offset(reach), Vec2::X * dice.between(1.0..3.5));
            rock.carve([lobe - half, lobe + half], dice.between(3.0..5.5));
            rock.carve([lobe, here], 3.0);
        }
        // Every chamber leads up or right, and the last row and column are whole, so all are joined.
        let sure = dice.pick(&[IVec2::X, IVec2::Y]);
        for way in [IVec2::X, IVec2::Y] {
            let on_rim = (count - 1 - chamber).dot(1 - way) == 0;
            if way == sure || on_rim || dice.chance(0.55) {
                tunnel(&mut rock, [here, centre(chamber + way)], dice);
            }
        }
    }
    rock.weather();
    // Islands to duel around, wherever they leave room to pass.
    for _ in 0..size.element_product() / 30 {
        let at = size.as_vec2() * (dice.offset(0.5) + 0.5);
        let (half, radius) = (
            dice.offset(2.0) * Vec2::new(1.0, 0.4),
            dice.between(1.8..3.0),
        );
        if rock.is_clear([at - half, at + half], radius + 4.0) {
            rock.raise([at - half, at + half], radius);
        }
    }
    rock.weather();
    rock
}

fn tunnel(rock: &mut Rock, [from, to]: [Vec2; 2], dice: &mut Dice) {
    let bends = [1.0, 2.0].map(|third| from.lerp(to, third / 3.0) + dice.offset(3.5));
    for &leg in [from, bends[0], bends[1], to].array_windows() {
        rock.carve(leg, dice.between(2.0..3.2));
    }
}
