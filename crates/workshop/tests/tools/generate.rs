//! New maps.

use std::collections::HashSet;

use glam::{IVec2, ivec2};
use proptest::prelude::*;
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Facing, Mode};
use xpilot_workshop::analysis::check;
use xpilot_workshop::generate::{Error, Kind, Plan};

use crate::load;

/// By whole open blocks alone, and so without help from the analysis, slopes or wormholes.
fn open_space_around(map: &Map, start: IVec2) -> HashSet<IVec2> {
    let (grid, mut seen, mut front) = (map.blocks().unwrap(), HashSet::new(), vec![start]);
    let is_open = |block: Block| !block.is_solid() && !matches!(block, Block::Wormhole(_));
    while let Some(cell) = front.pop() {
        if grid.get(cell).is_some_and(is_open) && seen.insert(cell.rem_euclid(grid.size())) {
            front.extend(Facing::ALL.map(|side| cell + side.unit()));
        }
    }
    seen
}

fn assert_playable(plan: Plan) {
    let loaded = load(
        &plan
            .map_text()
            .unwrap_or_else(|error| panic!("{plan:?}: {error}")),
    );
    assert_eq!(check(&loaded), [], "{plan:?}");
    let map = loaded.map.unwrap();
    let expected = match plan.kind {
        Kind::Ball => (Mode::Teams, plan.bases.next_multiple_of(2)),
        Kind::Race => (Mode::Race, plan.bases),
        _ => (Mode::FreeForAll, plan.bases),
    };
    assert_eq!((map.mode(), map.bases().len()), expected, "{plan:?}");
    assert_eq!(map.blocks().unwrap().size(), plan.size);
    assert!(!map.fuel_stations().is_empty(), "{plan:?}");
    let open = open_space_around(&map, map.bases()[0].cell());
    let bases = map.bases().iter().map(|base| base.cell());
    let mut goals = bases.chain(map.checkpoints().iter().map(|it| it.cell()));
    assert!(goals.all(|cell| open.contains(&cell)), "{plan:?}");
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(30))]

    #[test]
    fn every_new_map_is_flawless_and_its_bases_are_connected(
        kind in prop::sample::select(&Kind::ALL[..]),
        seed: u64,
        size in (60..150, 40..110),
        bases in 2..=16_usize,
    ) {
        let mut plan = Plan::new(kind, seed);
        assert_playable(plan);
        (plan.size, plan.bases) = (size.into(), bases);
        assert_playable(plan);
    }
}

#[test]
fn the_limits_are_kept_and_reached() {
    for kind in Kind::ALL {
        let plan = |size, bases| {
            let mut plan = Plan::new(kind, 1);
            (plan.size, plan.bases) = (size, bases);
            plan
        };
        assert_playable(plan(Plan::LEAST_SIZE, 8));
        assert_playable(plan(ivec2(900, 40), 32));
        assert_playable(plan(ivec2(60, 900), 2));
        for size in [ivec2(59, 40), ivec2(60, 901), IVec2::MIN] {
            assert_eq!(plan(size, 8).map_text(), Err(Error::Size(size)));
        }
        assert_eq!(plan(ivec2(99, 99), 0).map_text(), Err(Error::Bases(0)));
    }
}

#[test]
fn the_seed_alone_decides() {
    for kind in Kind::ALL {
        let grid = |seed| {
            load(&Plan::new(kind, seed).map_text().unwrap())
                .map
                .unwrap()
                .blocks()
                .unwrap()
                .clone()
        };
        assert_eq!(grid(1), grid(1));
        assert_ne!(grid(1), grid(2));
    }
}

#[test]
fn both_teams_get_the_same_ground() {
    for width in [88, 89] {
        let mut plan = Plan::new(Kind::Ball, 3);
        plan.size.x = width;
        let map = load(&plan.map_text().unwrap()).map.unwrap();
        for (cell, block) in map.blocks().unwrap().cells() {
            let opposite = map.blocks().unwrap()[cell.with_x(width - 1 - cell.x)];
            assert_eq!(
                std::mem::discriminant(&block),
                std::mem::discriminant(&opposite),
                "{cell}"
            );
        }
        assert_ne!(map.treasures()[0].team, map.treasures()[1].team);
    }
}
