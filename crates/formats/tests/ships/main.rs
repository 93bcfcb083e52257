//! Ships, collections and `.xpilotrc`, through the public interface.
#![cfg(test)]

mod collections;
mod corpus;
mod formats;
mod properties;
mod resources;
mod robots;
mod rules;

use xpilot_formats::ship::{Part, Verdict};
use xpilot_formats::{Diagnostic, Ship};

const TRIANGLE: &str = "(SH: 15,0 -9,8 -9,-8)";

fn accepted(text: &str) -> Ship {
    Ship::parse(text).unwrap().0
}

fn diagnostics(verdict: Verdict) -> Vec<Diagnostic> {
    let (Ok((_, diagnostics)) | Err(diagnostics)) = verdict;
    diagnostics
}

/// Each finding's code and the text that it points at.
fn marks(diagnostics: &[Diagnostic]) -> Vec<String> {
    let mark = |found: &Diagnostic| {
        let place = found.place.as_ref().unwrap();
        format!("{} {}", found.code, &place.source().text()[place.span()])
    };
    diagnostics.iter().map(mark).collect()
}

fn points(ship: &Ship, part: Part) -> Vec<(i32, i32)> {
    ship.points(part).iter().map(|&p| p.into()).collect()
}

fn geometry(ship: &Ship) -> Vec<Vec<(i32, i32)>> {
    Part::all().map(|part| points(ship, part)).collect()
}

/// What must hold for any ship that flies.
fn assert_survives_writing(ship: &Ship) {
    assert_eq!(&accepted(&ship.to_long()), ship);

    let wire = ship.to_wire();
    assert!(wire.iter().all(|string| string.len() <= 255));
    assert_eq!(geometry(&accepted(&wire.concat())), geometry(ship));
    let received = Ship::parse_unchecked(&wire.concat()).unwrap();
    assert_eq!(geometry(&received), geometry(ship));

    let moved = Ship::parse(&ship.for_original_server().to_wire().concat()).unwrap();
    assert!(moved.1.iter().all(|found| found.code != "engine-outside"));

    let old = Ship::parse_unchecked(&ship.to_old()).unwrap();
    assert_eq!(
        old.outline(),
        &ship.outline()[..ship.outline().len().min(16)]
    );
}
