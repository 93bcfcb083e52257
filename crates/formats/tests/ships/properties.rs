//! What holds for any input.

use proptest::prelude::*;
use xpilot_formats::resources::Resources;
use xpilot_formats::ship::{Collection, Part, REACH, Strictness};
use xpilot_formats::{Ship, Source};

use crate::{assert_survives_writing, diagnostics};

const PIECES: &[&str] = &[
    "(",
    ")",
    ":",
    ",",
    " ",
    "\n",
    "\r",
    "\\",
    "-",
    "=",
    "!",
    "*",
    "ø",
    "\u{a0}",
    "\0",
    "7",
    "370",
    "99999999999",
    " -99999999999,99999999999",
    " 15,0",
    " -9,8",
    " -9,-8",
    "(SH:",
    "(EN:",
    "(LL:",
    "(NM:",
    "(3,1,2)",
    "(15,0)",
    "(-9,8)",
    "(-9,-8)",
    "(SH: 15,0 -9,8 -9,-8)",
    "\n*shipShape:",
    "\nship:",
    "\nname:",
];

fn soup() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        20 => prop::sample::select(PIECES).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

/// Outlines that meet the size rules, so that most of the ships made from them fly.
fn outline() -> impl Strategy<Value = Vec<String>> {
    let (far, any) = (8..=REACH, -REACH..=REACH);
    let corners = prop::array::uniform4((far, any.clone()));
    (corners, prop::collection::vec((any.clone(), any), 0..=20))
        .prop_map(|([a, b, c, d], rest)| {
            let corners = [a, (-b.0, b.1), (c.1, c.0), (d.1, -d.0)];
            let points = corners.into_iter().chain(rest);
            points.map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>()
        })
        .prop_shuffle()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(300))]

    #[test]
    fn any_text_gives_a_ship_or_an_error(text in soup()) {
        match Ship::parse(&text) {
            Ok((ship, warnings)) => {
                prop_assert!(warnings.iter().all(|found| !found.is_error()));
                assert_survives_writing(&ship);
            }
            Err(found) => prop_assert!(found[0].is_error()),
        }
        if let Some(ship) = Ship::parse_unchecked(&text).map(|ship| ship.for_original_server()) {
            let mut points = Part::all().flat_map(|part| ship.points(part));
            prop_assert!(points.all(|point| point.abs().max_element() <= REACH));
        }
    }

    #[test]
    fn findings_in_any_file_point_into_it(text in soup()) {
        let source = Source::new("f", text);
        let (resources, mut found) = Resources::parse(&source);
        if let Some(shape) = resources.get("shipShape") {
            found.extend(diagnostics(Ship::parse_excerpt(shape, Strictness::Strict)));
        }
        for entry in Collection::read(&source).unwrap().entries() {
            found.extend(diagnostics(entry.parse(Strictness::Strict)));
        }
        for finding in found {
            prop_assert_eq!(finding.place.unwrap().source().clone(), source.clone());
        }
    }

    #[test]
    fn an_old_ship_survives_writing(outline in outline(), lights in (0..24_usize, 0..24_usize)) {
        let count = outline.len();
        let header = format!("({count},{},{})", lights.0 % count, lights.1 % count);
        if let Ok((ship, _)) = Ship::parse(&format!("{header}({})", outline.join(")("))) {
            assert_survives_writing(&ship);
        }
    }

    #[test]
    fn a_keyword_ship_survives_writing(
        outline in outline(),
        attachments in prop::collection::vec((1..10_usize, 0..24_usize), 0..30),
        name in soup(),
    ) {
        let mut text = format!("(SH: {})", outline.join(" "));
        for (part, corner) in attachments {
            let keyword = Part::all().nth(part).unwrap().keyword();
            text += &format!("({keyword}: {})", outline[corner % outline.len()]);
        }
        if let Ok((ship, _)) = Ship::parse(&format!("{text}(NM:{name})")) {
            assert_survives_writing(&ship);
        }
    }
}
