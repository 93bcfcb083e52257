//! Whose shape flies.

use xpilot_client::Login;
use xpilot_formats::Ship;

use crate::link::{Net, room};

const KITE: &str = "(SH: 15,0 -2,12 -12,0 -2,-12)(EN: -12,0)(MG: 15,0)(LL: -2,12)(RL: -2,-12)";
const DART: &str = "(SH: 14,0 -12,9 -12,-9)";
/// Allowed, but under the 38 pixels of width and height that the originals demand.
const SMALL: &str = "(SH: 9,0 -9,8 -9,-8)";
const SPECK: &str = "(SH: 1,0 -1,1 -1,-1)";

fn ship(text: &str) -> Ship {
    Ship::parse_unchecked(text).unwrap()
}

/// The ship that a second pilot sees, and what its own pilot is told after the welcome.
fn flown(shape: Option<&str>, options: &[(&str, &str)]) -> ([String; 2], String) {
    let mut net = Net::new(room("_  _", options));
    let (watcher, mut login) = (net.join("Watcher"), Login::new("Ace"));
    login.ship = shape.map(ship).unwrap_or_default();
    let ace = net.join_as(login);
    assert!(!net.has_heard(watcher, "default ship"));
    let seen = net
        .game(watcher)
        .player(net.game(ace).me)
        .unwrap()
        .ship
        .to_wire();
    (seen, net.messages(ace)[1..].concat())
}

#[test]
fn a_shape_reaches_a_second_player() {
    assert_eq!(
        flown(Some(KITE), &[]),
        (ship(KITE).to_wire(), String::new())
    );
}

#[test]
fn without_allow_ship_shapes_the_default_ship_flies() {
    let (seen, told) = flown(Some(KITE), &[("allowShipShapes", "no")]);
    assert_eq!(seen, flown(None, &[]).0);
    assert_eq!(ship(&seen.concat()).outline(), Ship::default().outline());
    assert!(told.contains("ship shapes turned off"), "{told}");
}

#[test]
fn a_pilot_without_a_shape_gets_the_servers_default_and_no_excuse() {
    for allowed in ["yes", "no"] {
        let options = [("defaultShipShape", DART), ("allowShipShapes", allowed)];
        assert_eq!(flown(None, &options), (ship(DART).to_wire(), String::new()));
    }
}

#[test]
fn a_refused_ship_flies_as_the_default_and_its_pilot_learns_why() {
    let (seen, told) = flown(Some(SPECK), &[("defaultShipShape", DART)]);
    assert_eq!(seen, ship(DART).to_wire());
    let rule = &Ship::parse(SPECK).unwrap_err()[0].message;
    assert!(
        told.contains(rule) && told.ends_with("[*Server notice*]"),
        "{told}"
    );
}

#[test]
fn a_strict_server_refuses_what_the_originals_would() {
    assert_eq!(flown(Some(SMALL), &[]).0, ship(SMALL).to_wire());
    let (seen, told) = flown(
        Some(SMALL),
        &[("strictShipShapes", "yes"), ("defaultShipShape", DART)],
    );
    assert_eq!(seen, ship(DART).to_wire());
    assert!(told.contains("38"), "{told}");
}
