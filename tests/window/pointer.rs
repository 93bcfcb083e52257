//! The real pointer, as X11 reports it.

use std::io::IoSlice;

use x11rb::connection::{Connection as _, RequestConnection as _};
use x11rb::protocol::xproto::MOTION_NOTIFY_EVENT;

use super::*;

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn each_notch_of_the_wheel_is_one_press() {
    let words = "-pointerControl -pointerButton4 keySendMsg1 -msg1 up -msg2 done";
    let flight = Flight::start("us", words);
    flight.screen.xdotool("click 4 click 4 click 4 key F2");
    flight.witness.hears("done [Ace]", 1);
    flight.witness.hears("up [Ace]", 3);
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_pointer_that_gives_positions_turns_the_ship_by_how_far_it_moves() {
    let flight = Flight::start(
        "us",
        "-pointerControl -turnResistance 0 -turnSpeed 10 -msg2 done",
    );
    let Flight {
        screen, witness, ..
    } = &flight;
    // This is how a remote desktop moves the pointer.
    let (server, number) = x11rb::connect(Some(&screen.display)).unwrap();
    let root = server.setup().roots[number].root;
    let xtest = server.extension_information("XTEST").unwrap().unwrap();
    let move_to = |x: i16, y: i16| {
        // XTEST's FakeInput. xdotool moves the pointer in a way that no device reports.
        let mut request = [0; 36];
        request[..2].copy_from_slice(&[xtest.major_opcode, 2]);
        request[2..4].copy_from_slice(&9_u16.to_ne_bytes());
        request[4] = MOTION_NOTIFY_EVENT;
        request[12..16].copy_from_slice(&root.to_ne_bytes());
        request[24..28].copy_from_slice([x, y].map(i16::to_ne_bytes).as_flattened());
        let sent = server.send_request_without_reply(&[IoSlice::new(&request)], Vec::new());
        sent.unwrap().check().unwrap();
    };
    let start = witness.sees_ship("the ship", |_| true).heading;
    // Straight down from the middle, where the pointer begins.
    (301..306).for_each(|y| move_to(400, y));
    screen.xdotool("key F2");
    witness.hears("done [Ace]", 1);
    screen.xdotool("key Down");
    let ship = witness.sees_ship("the shield to drop", |ship| !ship.devices.shield);
    assert_eq!(ship.heading, start);

    move_to(380, 305);
    let ship = witness.sees_ship("a turn", |ship| ship.heading != start);
    assert!((1..16).contains(&start.turn_to(ship.heading)), "{ship:?}");
}
