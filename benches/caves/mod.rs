//! Cave maps of any size and the same density, and the CPU clock that games on them are timed by.

use std::fs;

use glam::{IVec2, Vec2};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// No gravity and soft walls, so that a pilot who presses keys at random stays alive.
const OPTIONS: &str = "edgeWrap: yes\ngravity: 0\ninitialFuel: 1000\nselfImmunity: yes\n\
    sparksWallBounce: no\nwallBounceFuelDrainMult: 0\nplayerWallBounceBrakeFactor: 0.5\n\
    maxShieldedWallBounceSpeed: 180\nmaxUnshieldedWallBounceSpeed: 180\n\
    maxShieldedPlayerWallBounceAngle: 180\nmaxUnshieldedPlayerWallBounceAngle: 180\n";

/// A square of `side` blocks that is a fifth boulders, with a base and a fuel station every
/// `spacing` blocks.
pub(crate) fn map(side: i32, spacing: i32) -> String {
    let mut dice = Pcg32::new(1991, 0);
    let mut roll = |sides: i32| (dice.next_u32() % sides as u32) as i32;
    let index = |cell: IVec2| (cell.y.rem_euclid(side) * side + cell.x.rem_euclid(side)) as usize;
    let from_base = |cell: IVec2| cell.rem_euclid(IVec2::splat(spacing)) - spacing / 2;

    let mut rock = vec![false; (side * side) as usize];
    let mut wanted = side * side / 5;
    while wanted > 0 {
        let (centre, radius) = (IVec2::new(roll(side), roll(side)), 2 + roll(5));
        let square = (-radius..=radius).flat_map(|x| (-radius..=radius).map(move |y| [x, y]));
        for step in square.map(IVec2::from) {
            let is_inside = Vec2::length(step.as_vec2()) <= radius as f32 + 0.5;
            if is_inside && from_base(centre + step).abs().max_element() > 3 {
                wanted -= i32::from(!std::mem::replace(&mut rock[index(centre + step)], true));
            }
        }
    }

    let symbol = |cell: IVec2| {
        let around = [IVec2::NEG_Y, IVec2::Y, IVec2::NEG_X, IVec2::X];
        match (
            from_base(cell).to_array(),
            around.map(|step| rock[index(cell + step)]),
        ) {
            ([0, 0], _) => '_',
            ([1, 1], _) => '#',
            ([-1 | 0, 1], _) => 'x',
            _ if rock[index(cell)] => 'x',
            (_, [true, false, true, false]) => 's',
            (_, [true, false, false, true]) => 'a',
            (_, [false, true, true, false]) => 'w',
            (_, [false, true, false, true]) => 'q',
            _ => ' ',
        }
    };
    let row = |y| {
        (0..side)
            .map(move |x| symbol(IVec2::new(x, y)))
            .chain(['\n'])
    };
    let grid: String = (0..side).flat_map(row).collect();
    format!("mapWidth: {side}\nmapHeight: {side}\n{OPTIONS}mapData: \\multiline: End\n{grid}End\n")
}

/// What the threads whose names begin so have had, in user and system mode. It reads Linux's `/proc`.
pub(crate) fn cpu_seconds(name: &str) -> f64 {
    let threads = fs::read_dir("/proc/self/task").expect("this is Linux");
    let nanoseconds = |thread: fs::DirEntry| {
        let read = |file| fs::read_to_string(thread.path().join(file)).ok();
        read("comm").filter(|found| found.starts_with(name))?;
        read("schedstat")?.split(' ').next()?.parse::<f64>().ok()
    };
    let times = threads.flatten().filter_map(nanoseconds);
    let total = times.reduce(|sum, time| sum + time);
    total.unwrap_or_else(|| panic!("no thread's name begins with {name}")) / 1e9
}
