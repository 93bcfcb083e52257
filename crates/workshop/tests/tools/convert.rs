//! Ships in other formats.

use proptest::prelude::*;
use xpilot_formats::Ship;
use xpilot_formats::ship::Part;
use xpilot_workshop::convert::{Format, convert};

fn to_old(text: &str) -> (String, Vec<String>) {
    let (text, losses) = convert(&Ship::parse(text).unwrap().0, Format::Old).unwrap();
    (text, losses.into_iter().map(|loss| loss.message).collect())
}

#[test]
fn the_old_format_keeps_a_gun_and_lights_that_are_on_points() {
    let (text, losses) = to_old("(SH: -9,8 -9,-8 15,0)");
    assert_eq!((&*text, losses), ("(3,1,2)(15,0)(-9,8)(-9,-8)", vec![]));
}

#[test]
fn each_loss_is_named() {
    let (_, losses) = to_old("(NM: Dart)(SH: 15,0 -9,8 -9,-8)(EN: -5,0)(LG: 0,1 0,2)");
    let expected = [
        "the name `Dart` is lost",
        "the engine at (-5,0) is moved to (-9,0)",
        "the left guns at (0,1) and (0,2) are lost",
    ];
    assert_eq!(losses, expected);
}

#[test]
fn a_long_outline_loses_the_points_that_matter_least() {
    let flank: String = (-7..7).map(|x| format!(" {x},9")).collect();
    let (text, losses) = to_old(&format!("(SH: 15,0 -15,-9 -15,9{flank} 8,9)"));
    let old = Ship::parse(&text).unwrap().0;
    assert_eq!(old.outline().len(), 16);
    for corner in [(15, 0), (-15, -9), (-15, 9), (8, 9)] {
        assert!(old.outline().contains(&corner.into()), "{text}");
    }
    assert!(losses[0].starts_with("the outline loses"), "{losses:?}");
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(200))]

    #[test]
    fn what_is_not_said_to_be_lost_is_read_back(
        points in prop::collection::vec((-15..=15, -15..=15), 0..20),
        name in "([a-z]{1,5}( \\(2\\))?)?",
        has_gun: bool,
    ) {
        let points: String = points.iter().map(|(x, y)| format!(" {x},{y}")).collect();
        let gun = if has_gun { "(RR: -9,-9)" } else { "" };
        let text = format!("(NM: {name})(SH: 15,0 -9,9 -9,-9{points}){gun}");
        let Ok((ship, _)) = Ship::parse(&text) else { return Ok(()) };
        for format in [Format::Long, Format::Short, Format::Old] {
            let Ok((text, losses)) = convert(&ship, format) else {
                prop_assert!(format == Format::Old && ship.outline().len() > 16);
                continue;
            };
            let read = Ship::parse(&text).unwrap().0;
            prop_assert!(format == Format::Old || read == ship);
            for part in Part::all() {
                let is_kept = ship.points(part).iter().all(|at| read.points(part).contains(at));
                let noun = part.noun().trim_end_matches(" point");
                prop_assert!(is_kept || losses.iter().any(|loss| loss.message.contains(noun)));
            }
        }
    }
}
