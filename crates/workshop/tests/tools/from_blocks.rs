//! Block maps as polygon maps.

use std::fmt::Write;

use glam::IVec2;
use xpilot_formats::map::{Block, Loaded, Role, Site};
use xpilot_formats::{Diagnostic, Source, options::Layers};
use xpilot_motion::Surface;
use xpilot_pilot::Pace;
use xpilot_workshop::polygons::Draft;

use crate::{corpus, load, solids};

fn converted(text: &str) -> (Loaded, Vec<Diagnostic>) {
    let (draft, notes) = Draft::read(&Source::new("test.xp", text), &Layers::stock());
    let loaded = load(&draft.unwrap_or_else(|| panic!("{notes:?}")).to_xp2());
    (loaded, notes)
}

fn with_rows(options: &str, rows: &str) -> String {
    format!("{options}\nmapData: \\multiline: End\n{rows}End\n")
}

/// For a map that keeps its size.
fn assert_plays_alike(name: &str, blocks: &Loaded, polygons: &Loaded) {
    let (old, new) = (blocks.map.as_ref().unwrap(), polygons.map.as_ref().unwrap());
    assert_eq!(
        (old.mode(), old.name(), old.author()),
        (new.mode(), new.name(), new.author()),
        "{name}"
    );
    let mut vertices = new
        .polygons()
        .unwrap()
        .polygons
        .iter()
        .flat_map(|it| &it.vertices);
    let corner = new.extent().size() * 64;
    // A piece in the upper right corner has to begin beyond the seam.
    assert!(
        new.extent().wraps()
            || vertices.all(|it| it.position.clamp(IVec2::ZERO, corner) == it.position),
        "{name}"
    );
    let (solid, grid) = (solids(polygons), old.blocks().unwrap());
    let stride = (grid.size().element_product() as usize / 5000) | 1;
    for (cell, block) in grid.cells().step_by(stride) {
        for offset in [
            IVec2::new(8, 9),
            IVec2::new(-9, 8),
            IVec2::new(-8, -9),
            IVec2::new(12, -4),
        ] {
            let is_wall = match block {
                Block::HalfWall(corner) => corner.diagonal().dot(offset) > 0,
                _ => matches!(block, Block::Wall | Block::Fuel { .. }),
            };
            let at = cell * 35 + 17 + offset;
            let is_clear_cut = !matches!(block, Block::HalfWall(corner) if corner.diagonal().dot(offset).abs() < 3);
            assert!(
                !is_clear_cut || (solid(at.x, at.y) == Some(Surface::Wall)) == is_wall,
                "{name} {cell} {block:?}"
            );
        }
        assert_eq!(old.gravity_at(cell), new.gravity_at(cell), "{name} {cell}");
    }
    assert!(
        old.bases() == new.bases() || old.bases().len() > 255,
        "{name}"
    );
    let lists = |map: &xpilot_formats::Map| -> [Vec<Site>; 5] {
        [
            map.fuel_stations(),
            map.targets(),
            map.checkpoints(),
            map.item_concentrators(),
            map.asteroid_concentrators(),
        ]
        .map(Vec::from)
    };
    assert_eq!(
        (lists(old), old.wormholes()),
        (lists(new), new.wormholes()),
        "{name}"
    );
    assert!(
        old.cannons()
            .iter()
            .map(|it| (it.cell(), it.direction, it.team))
            .eq(new
                .cannons()
                .iter()
                .map(|it| (it.cell(), it.direction, it.team)))
    );
    // A life of 0 is the usual one, which a polygon map has by default.
    let mut before = blocks.rules.clone();
    before.mine_life = if before.mine_life == 0 {
        7200
    } else {
        before.mine_life
    };
    before.missile_life = if before.missile_life == 0 {
        2400
    } else {
        before.missile_life
    };
    let (before, after) = (&before, &polygons.rules);
    let pace = |rules| {
        (
            Pace::of(rules),
            xpilot_formats::options::Rules::ticks_per_second(rules),
        )
    };
    assert_eq!(pace(before), pace(after), "{name}");
    for spec in xpilot_formats::options::all()
        .iter()
        .filter(|it| it.is_rule() && it.only_on().is_none())
    {
        if ![
            "mapWidth",
            "mapHeight",
            "gameSpeed",
            "framesPerSecond",
            "stepsPerTick",
        ]
        .contains(&spec.name())
        {
            assert_eq!(
                spec.get(before, &blocks.host),
                spec.get(after, &blocks.host),
                "{name} {}",
                spec.name()
            );
        }
    }
    assert_eq!(
        (before.target_downtime(), before.cannon_downtime()),
        (after.target_downtime(), after.cannon_downtime())
    );
    assert!(after.legacy_mode && after.constant_speed == 0.0 && after.player_wall_bounce_type == 0);
}

#[test]
fn the_built_in_maps_keep_their_walls_things_and_rules() {
    for text in [
        include_str!("../../../../assets/maps/tour.xp"),
        include_str!("../../../../assets/maps/citadel.xp"),
        include_str!("../../../../assets/maps/serpent.xp"),
        include_str!("../../../../assets/maps/harbours.xp"),
    ] {
        let text = format!("stepsPerTick: 4\n{text}");
        let (polygons, _) = converted(&text);
        assert_eq!(polygons.diagnostics, []);
        assert_plays_alike(&text[..60], &load(&text), &polygons);
    }
}

#[test]
fn blocks_that_touch_are_one_outline_and_the_rarer_blocks_have_roles() {
    let options = "edgeWrap: yes\nmapWidth: 32\nmapHeight: 32\nblockFriction: 0.25";
    let (loaded, _) = converted(&with_rows(
        options,
        "\n qxxw bb zz\n xx#x bh zz\n axxs * ^ _\n",
    ));
    let map = loaded.map.unwrap();
    let shapes = map
        .polygons()
        .unwrap()
        .polygons
        .iter()
        .map(|it| (it.role, it.vertices.len()));
    let (area, target) = (
        (Role::BallArea, 9),
        (Role::BallTarget(xpilot_formats::map::Team::new(0)), 9),
    );
    assert_eq!(
        Vec::from_iter(shapes),
        [
            (Role::Decor, 5),
            (Role::FrictionArea(0.25), 4),
            (Role::Wall, 8),
            area,
            target,
            area,
            target
        ]
    );
    assert_eq!(
        Vec::from_iter(map.treasures().iter().map(|it| it.position / 32)),
        [IVec2::new(455, 1980)]
    );
}

#[test]
fn a_small_closed_map_is_set_in_rock_and_its_gravity_moves_with_it() {
    let text = with_rows("gravityPointSource: yes\ngravityPoint: 1,0", "....\n._..\n");
    let (loaded, notes) = converted(&text);
    assert_eq!(notes[0].code, "resized");
    let (map, solid) = (loaded.map.as_ref().unwrap(), solids(&loaded));
    assert_eq!(
        (map.extent().size(), map.bases()[0].cell()),
        (IVec2::splat(1120), IVec2::new(15, 15))
    );
    assert_eq!(loaded.rules.gravity_point, IVec2::new(15, 15));
    assert_eq!(
        [489, 491, 629, 631].map(|x| solid(x, 540).is_some()),
        [true, false, false, true]
    );
}

#[test]
fn a_closed_edge_becomes_a_wall_and_a_seam_stays_open() {
    let (closed, _) = converted(&with_rows("mapWidth: 40\nmapHeight: 40", "_\n"));
    assert_eq!(
        [(0, 500), (2, 500), (500, 1399)].map(|(x, y)| solids(&closed)(x, y).is_some()),
        [true, false, true]
    );
    let (small, _) = converted(&with_rows("edgeWrap: yes", "xxx\n._.\nxxx\n"));
    let level = small.map.as_ref().unwrap().bases()[0].position.y / 64;
    assert_eq!(
        [level, level + 35].map(|y| solids(&small)(0, y).is_some()),
        [false, true]
    );
}

#[test]
fn what_cannot_be_kept_gets_a_note() {
    let mut rows = String::new();
    (0..40)
        .for_each(|row| writeln!(rows, "{}", if row == 0 { "2" } else { "1" }.repeat(8)).unwrap());
    let (loaded, notes) = converted(&with_rows(
        "teamPlay: yes\nmapWidth: 40\nwormTime: 9",
        &rows,
    ));
    let said = |words| {
        notes
            .iter()
            .any(|it| it.code == "not-kept" && it.message.contains(words))
    };
    assert!(said("wormTime") && said("65 bases"), "{notes:#?}");
    let map = loaded.map.unwrap();
    assert_eq!(
        map.bases()
            .iter()
            .filter(|it| it.team.unwrap().number() == 2)
            .count(),
        8
    );
}

#[test]
#[ignore = "needs the reference folder"]
fn every_real_block_map_plays_alike() {
    let mut count = 0;
    for source in corpus("maps") {
        let blocks = load(source.text());
        if !blocks.has_errors() {
            let (polygons, notes) = converted(source.text());
            assert!(!polygons.has_errors());
            if notes.iter().all(|it| it.code != "resized") {
                assert_plays_alike(source.name(), &blocks, &polygons);
                count += 1;
            }
        }
    }
    assert!(count > 200, "{count}");
}

#[test]
fn a_wall_with_too_many_holes_is_refused_before_they_are_cut() {
    let rows = format!("{}\n{}\n", "x".repeat(400), "x ".repeat(200)).repeat(200);
    let text = with_rows("", &rows.replacen(' ', "_", 1));
    let (draft, notes) = Draft::read(&Source::new("sieve.xp", text), &Layers::stock());
    let error = notes.iter().find(|it| it.is_error()).unwrap();
    assert!(draft.is_none() && error.message.contains("65535 corners in one piece"));
}
