use glam::{IVec2, ivec2};
use proptest::prelude::*;
use xpilot_formats::document::Design;
use xpilot_formats::ship::Part;
use xpilot_workshop::edit::ship::{self, RuleState, Spot, TooManyPoints};

#[test]
fn one_side_drawn_from_nose_to_tail_gives_both() {
    let (mut design, mut last) = (Design::default(), 0);
    for at in [(15, 0), (3, 3), (-9, 12), (-5, 0)] {
        last = ship::add_corner(&mut design, last, at.into(), true)
            .unwrap()
            .index;
    }
    let gun = ship::attach(&mut design, Part::LeftGun, ivec2(3, 3), true).unwrap();
    ship::move_point(&mut design, gun, ivec2(-99, 2), true);
    assert_eq!(
        design.to_string(),
        "(shape: 15,0 3,3 -9,12 -5,0 -9,-12 3,-3) (leftGun: -15,2) (rightGun: -15,-2)"
    );
}

#[test]
fn a_point_is_refused_if_its_image_has_no_room() {
    let mut design = Design::parse("(SH: 15,0 -9,9 -9,-9) (MR: 0,0 1,0 2,0)").unwrap();
    let before = design.clone();
    assert_eq!(
        ship::attach(&mut design, Part::MissileRack, IVec2::Y, true),
        Err(TooManyPoints(Part::MissileRack))
    );
    ship::shift(&mut design, IVec2::X);
    assert_eq!(design, before);
}

#[test]
fn each_rule_is_broken_by_its_own_fault_and_names_the_point() {
    use RuleState::{Broken, Doubtful, Met, Waiting};
    for (text, index, standing, point) in [
        ("(SH: )", 0, Broken, None),
        ("(SH: 15,0 -7,12 -6,-12)", 1, Broken, Some((-7, 12))),
        ("(SH: 7,0 -15,12 -15,-12)", 2, Broken, Some((7, 0))),
        ("(SH: 15,0 -9,7 -9,-12)", 3, Broken, Some((-9, 7))),
        ("(SH: 15,0 -9,12 -9,-7)", 4, Broken, Some((-9, -7))),
        ("(SH: 15,15 -15,-15 1,0)", 5, Broken, None),
        ("(SH: 16,0 -9,9 -9,-9)", 6, Broken, Some((16, 0))),
        ("(SH: 9,0 -9,8 -9,-8)", 7, Doubtful, None),
        ("(SH: 15,15 -15,-15 9,8)", 8, Doubtful, None),
        ("(SH: 15,0 -9,9 -9,-9)(LG: 9,9)", 9, Broken, Some((9, 9))),
        ("(SH: 15,0 -9,9 0,0 -9,-9)", 10, Doubtful, Some((-9, 0))),
        ("(SH: 15,0 -9,9)", 7, Waiting, None),
    ] {
        let rule = &ship::rules(&Design::parse(text).unwrap())[index];
        assert_eq!(
            (rule.standing, rule.points.first().copied()),
            (standing, point.map(IVec2::from)),
            "{text}"
        );
    }
    let sound = ship::rules(&Design::from(&xpilot_formats::Ship::default()));
    assert!(sound.iter().all(|rule| rule.standing == Met));
}

proptest! {
    #[test]
    fn with_the_mirror_an_outline_stays_symmetric(edits in prop::collection::vec((0..4, 0..24usize, -16..17, -16..17), 0..30)) {
        let mut design = Design::default();
        for (kind, index, x, y) in edits {
            let spot = Spot { part: Part::Outline, index: index % design.points(Part::Outline).len().max(1) };
            match kind {
                0 => ship::remove(&mut design, spot, true),
                1 => ship::move_point(&mut design, spot, ivec2(x, y), true),
                _ => _ = ship::add_corner(&mut design, spot.index, ivec2(x, y), true),
            }
            prop_assert!(ship::is_symmetric(&design), "{}", design);
            prop_assert!(design.points(Part::Outline).len() <= 24);
        }
    }
}
