//! The grid, and all that follows from it.

use glam::IVec2;
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Facing, MAX_THINGS, Mode, Site, Team};

use crate::{findings, load, map_text, rows};

fn world(options: &str, grid: &[&str]) -> (Map, Vec<String>) {
    let loaded = load(&map_text(options, grid));
    let found = findings(&loaded);
    let map = loaded.map.expect("there is a grid");
    assert_eq!(loaded.rules.team_play, map.mode() == Mode::Teams);
    assert_eq!(loaded.rules.timing, map.mode() == Mode::Race);
    (map, found)
}

fn owners(sites: &[Site]) -> Vec<Option<u8>> {
    sites
        .iter()
        .map(|site| site.team.map(Team::number))
        .collect()
}

#[test]
fn the_first_row_is_the_top_and_a_border_goes_around() {
    let (map, found) = world("extraBorder: yes", &["_.", ".#"]);
    assert_eq!(found, [""; 0]);
    assert_eq!(rows(&map), ["xxxx", "x_ x", "x #x", "xxxx"]);
    assert_eq!(map.bases()[0].cell(), IVec2::new(1, 2));
}

#[test]
fn rows_that_do_not_fit_are_made_to() {
    for (grid, read, finding) in [
        (&["_x", "xxx"][..], ["_x ", "xxx"], "ragged-rows 4:3"),
        (&["_x", "xxx#"], ["_x ", "xxx"], "ragged-rows 5:4"),
        (&["_\t", "xxx  "], ["_  ", "xxx"], "tab-in-row 4:2"),
        (&["_xx"], ["_xx", "   "], "missing-rows 2:12"),
        (&["_xx", "xxx", "", "#"], ["_xx", "xxx"], "surplus-rows 7:1"),
        (&["_xx", "█ÿx"], ["_xx", "  x"], "unknown-symbol 5:1"),
    ] {
        let (map, found) = world("mapWidth: 3\nmapHeight: 2", grid);
        assert_eq!(rows(&map), read);
        assert_eq!(found, [finding]);
    }
}

#[test]
fn a_width_that_rests_on_trailing_blanks_is_doubted() {
    let (map, found) = world("", &["_x ", "x  "]);
    assert_eq!(map.blocks().unwrap().size(), IVec2::new(3, 2));
    assert_eq!(found, ["blank-edge 3:3"]);
    assert_eq!(world("", &["_x ", "x.."]).1, [""; 0]);
    assert_eq!(world("mapWidth: 3", &["_x "]).1, [""; 0]);
}

#[test]
fn a_bad_size_is_an_error_and_the_grid_is_still_shown() {
    for size in ["0", "-3", "901", "wide", ""] {
        let (map, found) = world(&format!("mapWidth:{size}"), &["_x"]);
        assert_eq!(found, ["bad-size 1:10"]);
        assert_eq!(rows(&map), ["_x"]);
    }
    let loaded = load(&map_text("", &[&"_".repeat(901)]));
    assert_eq!(findings(&loaded), ["bad-size 3:1"]);
    assert!(loaded.map.is_none());
}

#[test]
fn classic_symbols_leave_the_later_ones_empty() {
    let grid = ["_bhytgimjk^&z%"];
    assert_eq!(rows(&world("", &grid).0), grid);
    assert_eq!(
        rows(&world("classicSymbols: yes", &grid).0),
        ["_            %"]
    );
}

#[test]
fn a_base_faces_a_dollar_or_else_away_from_gravity() {
    for (options, grid, facing) in [
        ("", &["_"][..], Facing::Up),
        ("gravity: 0", &["_"], Facing::Up),
        ("gravity: 1", &["_"], Facing::Down),
        ("", &["_-"], Facing::Left),
        ("", &["$_$"], Facing::Right),
        ("", &["$_$", ".$."], Facing::Down),
        ("gravityAngle: 180", &["$_$", ".$."], Facing::Left),
        ("", &["_..$"], Facing::Up),
        ("edgeWrap: yes", &["_..$"], Facing::Left),
    ] {
        assert_eq!(
            world(options, grid).0.bases()[0].facing(),
            facing,
            "{options} {grid:?}"
        );
    }
}

#[test]
fn things_belong_to_the_nearest_base_in_team_play() {
    let grid = ["*..2.!.1#r3"];
    let (map, _) = world("teamPlay: yes", &grid);
    assert_eq!(owners(map.treasures()), [Some(2)]);
    assert_eq!(owners(map.targets()), [Some(2)], "a tie goes to the left");
    assert_eq!(owners(map.fuel_stations()), [Some(1)]);
    assert_eq!(map.cannons()[0].team, None);

    let (map, _) = world("teamPlay: yes\nedgeWrap: yes\nteamCannons: yes", &grid);
    assert_eq!(owners(map.treasures()), [Some(3)]);
    assert_eq!(map.cannons()[0].team, Team::new(3));

    let (map, _) = world("", &grid);
    assert_eq!(owners(map.treasures()), [Some(0)]);
    assert_eq!(owners(map.fuel_stations()), [None]);
    assert!(map.bases().iter().all(|base| base.team.is_none()));
}

#[test]
fn a_map_that_nobody_can_join_is_an_error() {
    assert_eq!(world("", &["x"]).1, ["no-base 3:1"]);
    assert_eq!(world("teams: yes", &["_0"]).1, ["no-team-to-join 1:8"]);
    assert_eq!(world("teams: yes", &["_1"]).1, [""; 0]);
    assert_eq!(world("teams: yes\nreserveRobotTeam: no", &["_"]).1, [""; 0]);
}

#[test]
fn a_race_needs_each_letter_once() {
    let (map, found) = world("timing: yes", &["_D_B.A"]);
    assert_eq!(found, ["checkpoint-gap 3:2"]);
    assert_eq!(
        Vec::from_iter(map.checkpoints().iter().map(|it| it.cell())),
        [5, 3, 1].map(|x| IVec2::new(x, 0))
    );
    assert_eq!(map.blocks().unwrap()[IVec2::X], Block::Checkpoint(2));
    assert_eq!(
        world("timing: yes", &["_ABB"]).1,
        ["repeated-checkpoint 3:4"]
    );
}

#[test]
fn letters_are_empty_outside_a_race() {
    let (map, found) = world("", &["_AB"]);
    assert_eq!(rows(&map), ["_  "]);
    assert_eq!(found, ["no-race 3:2"]);
    assert_eq!(world("", &["_HELLO"]).1, [""; 0]);
}

#[test]
fn team_play_gives_way_to_a_race_even_if_that_is_called_off() {
    let (map, found) = world("timing: yes\nteamPlay: yes", &["1"]);
    assert_eq!(map.mode(), Mode::FreeForAll);
    assert_eq!(found, ["race-off 1:9", "team-play-off 2:11"]);
}

#[test]
fn wormholes_that_cannot_work_are_removed() {
    for row in ["_@", "_@((", "_((", "_))"] {
        let (map, found) = world("", &[row]);
        assert_eq!(found, ["wormholes-removed 3:2"]);
        assert_eq!(map.wormholes(), []);
    }
    for row in ["_@@", "_@)", "_()"] {
        assert_eq!(world("", &[row]).0.wormholes().len(), 2);
    }
}

#[test]
fn the_rules_learn_what_the_map_settles() {
    let options = format!("robots: -1\nmapName: {}", "ø".repeat(80));
    let loaded = load(&map_text(&options, &["___"]));
    assert_eq!(findings(&loaded), ["long-credit 2:10"]);
    let rules = loaded.rules;
    assert_eq!(
        (rules.max_robots, rules.map_width, rules.map_height),
        (3, 3, 1)
    );
    assert_eq!(rules.map_name, "ø".repeat(79));
}

#[test]
fn more_things_than_the_protocol_can_number_are_an_error() {
    let stations = |count: usize| {
        let symbols = format!("_{:.<33299}", "#".repeat(count));
        let grid: Vec<_> = (0..37).map(|row| &symbols[row * 900..][..900]).collect();
        load(&map_text("", &grid)).diagnostics
    };
    assert_eq!(stations(MAX_THINGS), []);
    assert_eq!(stations(MAX_THINGS + 1)[0].code, "too-many-things");
}
