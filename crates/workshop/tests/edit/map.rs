use glam::{IVec2, ivec2};
use proptest::prelude::*;
use xpilot_formats::document::SymbolGrid;
use xpilot_workshop::edit::map::{self, Area, Transform};

fn grid(rows: &str) -> SymbolGrid {
    map::piece_from_text(&rows.replace('/', "\n")).unwrap()
}

#[test]
fn shapes_are_drawn_as_far_as_the_grid_goes() {
    let mut drawn = SymbolGrid::new(ivec2(6, 4), '.');
    map::draw(
        &mut drawn,
        Area::between(ivec2(3, 3), ivec2(0, 1)).rim(),
        'x',
        None,
    );
    map::draw(&mut drawn, map::line(ivec2(3, 0), ivec2(9, 6)), 'q', None);
    let inside = map::region(&drawn, ivec2(1, 2));
    map::draw(&mut drawn, inside, 'z', None);
    map::draw(&mut drawn, [IVec2::ZERO], ' ', None);
    assert_eq!(drawn, grid("xxxx../xzzx.q/xxxxq./...q.."));
}

#[test]
fn half_blocks_cannons_currents_and_whirls_turn_with_their_grid() {
    let start = grid("sr>/hk_");
    for (turn, expected) in [
        (Transform::MirrorSideways, "<ra/_jg"),
        (Transform::MirrorUpsideDown, "yk_/wc<"),
        (Transform::Clockwise, "ga/mf/_>"),
        (Transform::Half, "_jt/>cq"),
    ] {
        assert_eq!(turn.grid(&start), grid(expected), "{turn:?}");
    }
    let mut both = grid("....");
    map::draw(
        &mut both,
        [IVec2::ZERO],
        'w',
        Some(Transform::MirrorSideways),
    );
    assert_eq!(both, grid("w..q"));
}

#[test]
fn the_image_of_a_base_goes_to_another_team() {
    for (before, team, after) in [
        ("..../....", '1', "..../1..2"),
        ("..../....", '2', "..../2..1"),
        ("..../....", '_', "..../_.._"),
        ("2.4./....", '2', "2.4./2..4"),
        ("1342/....", '4', "1342/4..3"),
        ("1..2/....", '3', "1..2/3..4"),
    ] {
        let mut drawn = grid(before);
        map::draw(
            &mut drawn,
            [IVec2::ZERO],
            team,
            Some(Transform::MirrorSideways),
        );
        assert_eq!(drawn, grid(after));
    }
    for (on_map, before, after) in [("1.", "1x1", "2x2"), ("12", "2.1", "4.3"), ("..", "1", "1")] {
        let mut piece = grid(before);
        map::give_to_other_teams(&mut piece, &grid(on_map), None);
        assert_eq!(piece, grid(after));
    }
}

#[test]
fn smoothing_makes_slopes_and_spares_what_stands_on_the_ground() {
    for (rough, smooth) in [
        ("xxxxx/x...x/x...x/xxxxx", "xxxxx/xs.ax/xw.qx/xxxxx"),
        ("..../x.../xx../xxx.", "..../xw../xxw./xxx."),
        (
            "...../._.../.xxx./.xxx./.....",
            "...../._.../.xxw./.axs./.....",
        ),
    ] {
        let mut drawn = grid(rough);
        let all = Area::of(&drawn);
        map::smooth(&mut drawn, all);
        assert_eq!(drawn, grid(smooth));
    }
}

#[test]
fn a_copy_may_reach_beyond_the_grid_and_a_paste_takes_the_file_s_blank() {
    let piece = map::copy(&grid("x#"), Area::new(ivec2(1, 0), ivec2(2, 1)), ' ');
    let mut target = grid("xxx");
    map::paste(&mut target, &piece, IVec2::X, '.');
    assert_eq!(target, grid("x#."));
    assert_eq!(
        [
            map::piece_from_text("\n"),
            map::piece_from_text(&"x".repeat(901))
        ],
        [None, None]
    );
}

proptest! {
    #[test]
    fn turns_compose_as_in_geometry(rows in "[ -.0-~]{4}(/[ -.0-~]{4}){0,3}") {
        let after = |turns: &[Transform]| turns.iter().fold(grid(&rows), |grid, turn| turn.grid(&grid));
        prop_assert_eq!(after(&[Transform::Clockwise; 4]), after(&[]));
        prop_assert_eq!(after(&[Transform::Clockwise; 2]), after(&[Transform::Half]));
        prop_assert_eq!(after(&[Transform::MirrorSideways, Transform::MirrorUpsideDown]), after(&[Transform::Half]));
    }
}
