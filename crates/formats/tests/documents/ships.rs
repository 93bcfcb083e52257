use std::cell::Cell;

use glam::{IVec2, ivec2};
use proptest::prelude::*;
use xpilot_formats::Ship;
use xpilot_formats::document::{Design, Document, ShipsDocument};
use xpilot_formats::ship::Part;

use crate::edited;

const FLEET: &str = "\
Our fleet, with remarks.\r
(NM: Dart)(a remark)(SH: 15,0 -9,9)(SH: -9,-9)(colour: red)\r
# (LG: 0,0)\r
  (LG: 1,1)\r
\r
Old = (3,1,2)(15,0)(-9,8)(-9,-8)\r
ship: (SH: 12,10 -12,10 -12,-10 12,-10)";

fn changed(index: usize, change: impl FnOnce(&mut Design)) -> String {
    edited(FLEET, |ships: &mut ShipsDocument| {
        let mut design = ships.get(index).unwrap().clone();
        change(&mut design);
        ships.set(index, design);
    })
}

#[test]
fn only_the_groups_that_change_are_rewritten() {
    let moved = |part| move |design: &mut Design| design.points_mut(part)[0].x = 14;
    for (saved, from, to) in [
        (changed(0, |_| ()), "", ""),
        (
            changed(0, |it| it.name = "Arrow :-)".into()),
            "Dart",
            "Arrow :-]",
        ),
        (changed(0, moved(Part::LeftGun)), "1,1)", "14,1)"),
        (
            changed(0, moved(Part::Outline)),
            "15,0 -9,9)(SH:",
            "14,0 -9,9",
        ),
        (
            changed(0, |it| it.points_mut(Part::Engine).push(IVec2::ZERO)),
            "1,1)",
            "1,1) (engine: 0,0)",
        ),
        (
            changed(2, |it| it.author = "Ace".into()),
            "ship: ",
            "ship: (author: Ace) ",
        ),
        (
            changed(1, moved(Part::Outline)),
            "(3,1,2)(15,0)(-9,8)(-9,-8)",
            "(shape: 14,0 -9,8 -9,-8) (engine: -9,0) (mainGun: 15,0) (leftLight: -9,8) (rightLight: -9,-8)",
        ),
    ] {
        assert_eq!(saved, FLEET.replace(from, to));
    }
}

#[test]
fn ships_come_and_go_by_whole_lines() {
    let saved = edited(FLEET, |ships: &mut ShipsDocument| {
        ships.remove(1);
        ships.push(Design::parse("(name: New) (shape: 1,2)").unwrap());
    });
    let kept = FLEET.replace("Old = (3,1,2)(15,0)(-9,8)(-9,-8)\r\n", "");
    assert_eq!(saved, kept + "\r\n(name: New) (shape: 1,2)\r\n");
}

#[test]
fn a_ship_quoted_in_mail_is_changed_inside_its_quotation() {
    let mail = "Ann wrote:\n> (name: Dart)\n> (shape: 15,0 -9,8\n> -9,-8)\n> (engine: -9,0)\n";
    let saved = edited(mail, |ships: &mut ShipsDocument| {
        let mut design = ships.get(0).unwrap().clone();
        design.points_mut(Part::Engine)[0].x = -8;
        ships.set(0, design);
    });
    assert_eq!(saved, mail.replace("-9,0", "-8,0"));
}

#[test]
fn a_design_leaves_its_defaults_unsaid() {
    assert_eq!(
        Design::from(&Ship::default()).to_string(),
        "(shape: 15,0 -9,8 -9,-8)"
    );
}

#[test]
fn an_old_ship_that_lacks_a_parenthesis_can_be_redrawn() {
    let saved = edited(
        "(3,1,2)(15,0 (-9,8) (-9,-8)\n",
        |ships: &mut ShipsDocument| {
            ships.set(0, Design::parse("(SH: 14,0 -9,8 -9,-8)").unwrap());
        },
    );
    assert_eq!(saved, "(shape: 14,0 -9,8 -9,-8)\n");
}

/// What damaged ships are made of.
const SCRAPS: [&str; 20] = [
    "(3,1,2)",
    "(15,0)",
    "(-9,8",
    "(-9,-8)",
    "(SH: 15,0 -9,9 -9,-9)",
    "(SH: 1,1",
    "(LG: 1,1)",
    "(EN:",
    "(NM: Bjørn)",
    "(NM: (",
    "(AU: x",
    "(fine",
    "(colour: red)",
    "Name = ",
    ")",
    " ",
    "\n",
    "\\\n",
    "\n  ",
    "\n# ",
];

fn design() -> impl Strategy<Value = Design> {
    let points = |part: Part| prop::collection::vec((-15..=15, -15..=15), 0..=part.capacity());
    let parts: Vec<_> = Part::all().map(points).collect();
    (parts, "([A-Z][a-zø:,]{0,5}( \\(2\\))?)?").prop_map(|(parts, name)| {
        let mut design = Design::default();
        design.name = name;
        for (part, points) in Part::all().zip(parts) {
            design
                .points_mut(part)
                .extend(points.into_iter().map(|(x, y)| ivec2(x, y)));
        }
        design
    })
}

proptest! {
    #[test]
    fn what_is_written_reads_as_what_was_drawn(first in design(), more in prop::collection::vec(design(), 0..3)) {
        let mut ships = ShipsDocument::read("fleet", FLEET.as_bytes())?;
        ships.set(0, first);
        for design in more {
            ships.push(design);
        }
        let again = ShipsDocument::read("fleet", &ships.to_bytes()?)?;
        prop_assert_eq!(Vec::from_iter(again.designs()), Vec::from_iter(ships.designs()));
    }
}

#[test]
fn a_change_among_damaged_ships_spares_the_others_or_is_refused() {
    let (saved, refused) = (Cell::new(0), Cell::new(0));
    let scraps = prop::collection::vec(prop::sample::select(&SCRAPS[..]), 1..14);
    proptest!(|(files in prop::collection::vec(scraps, 12), new in design())| {
        for text in files.iter().map(|scraps| scraps.concat()) {
            let ships = ShipsDocument::read("fleet", text.as_bytes())?;
            for index in 0..ships.designs().len() {
                let mut changed = ships.clone();
                changed.set(index, new.clone());
                let bytes = match changed.to_bytes() {
                    Ok(bytes) => bytes,
                    Err(error) => {
                        prop_assert_eq!(error.code, "unwritable-ship");
                        refused.update(|count| count + 1);
                        continue;
                    }
                };
                saved.update(|count| count + 1);
                let again = ShipsDocument::read("fleet", &bytes)?;
                for other in (0..ships.designs().len()).filter(|&other| other != index) {
                    prop_assert_eq!(again.get(other), ships.get(other), "{:?}", text);
                }
            }
        }
    });
    let (saved, refused) = (saved.get(), refused.get());
    assert!(
        saved >= 2800 && refused * 20 <= saved,
        "{saved} saved, {refused} refused"
    );
}

#[test]
fn a_ship_is_the_same_by_way_of_its_design() {
    proptest!(|(mut design in design())| {
        let ship = Ship::parse_unchecked(&design.to_string());
        prop_assert_eq!(ship.is_some(), design.points_mut(Part::Outline).len() >= 3);
        let again = ship.as_ref().map(|ship| Design::from(ship).to_string());
        prop_assert_eq!(again.and_then(|text| Ship::parse_unchecked(&text)), ship);
    });
}
