//! The packets of the extension PREDICTION, byte by byte.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{Block, GravityField, Grid, Mode};
use xpilot_formats::options::Rules;
use xpilot_pilot::view::{Blip, Spark, Station};
use xpilot_pilot::{Handling, Heading, Key, Keys, Pace, View};
use xpilot_wire::{
    ClientPacket, Dialect, Downlink, ExactShip, Extensions, Frame, FrameWriter, Malformed, Pong,
    Receipt, Setup, StampedInput, StreamPacket, Version,
};

use crate::{read_stream, written};

fn ours() -> Dialect {
    Dialect::new(Version::NEWEST, Some(Extensions::all()))
}

/// That of the first release, which has all but this extension.
fn released() -> Dialect {
    Dialect::new(Version::NEWEST, Some(Extensions::from_bits_retain(0x3f)))
}

fn map() -> Map {
    let mut grid = Grid::new(IVec2::splat(40), true).expect("a fair size");
    grid[IVec2::ZERO] = Block::Friction;
    grid[IVec2::ONE] = Block::Fuel { team: None };
    let (name, gravity) = (String::new, GravityField::default());
    Map::new(name(), name(), Mode::FreeForAll, grid, gravity)
}

/// After the step with this index in a tick of four.
fn view(tick: u32, index: u8) -> View {
    let mut view = View::default();
    (view.tick, view.size) = (tick, IVec2::splat(768));
    view.step = Pace::new(4).expect("a pace").step(index);
    view
}

fn read(bytes: &[u8], dialect: Dialect) -> Result<Frame, Malformed> {
    match Downlink::read(bytes, dialect, Some(map().extent()))? {
        Downlink::Frame(frame, _) => Ok(*frame),
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_input_and_a_ping_have_these_bytes_and_go_to_no_other_server() {
    let input = ClientPacket::Input(StampedInput {
        sequence: 5,
        step: 0x1234,
        keys: Keys::from_iter([Key::Shield, Key::Thrust]),
        pointer_total: -2,
    });
    let ping = ClientPacket::Ping {
        number: 0x0102,
        frames_per_tick: 2,
    };
    #[rustfmt::skip]
    let cases: [(_, &[u8]); 2] = [
        (input, &[
            123,
            0, 0, 0, 5,                      // sequence
            0, 0, 0x12, 0x34,                // step
            0x20, 0, 0, 0x40, 0, 0, 0, 0, 0, // keys 5 and 30
            0xff, 0xfe,                      // pointer total
        ]),
        (ping, &[124, 1, 2, 2]),
    ];
    for (packet, mut bytes) in cases {
        assert_eq!(written(|out| packet.write(out, ours())), bytes);
        assert_eq!(written(|out| packet.write(out, released())), []);
        assert!(ClientPacket::read(&mut { bytes }, released()).is_err());
        assert_eq!(ClientPacket::read(&mut bytes, ours()), Ok(packet));
    }
}

#[test]
fn a_frame_begins_with_its_step_and_the_exact_ship() {
    let receipt = Receipt {
        frame: 0x0708,
        applied: 3,
        pong: Some(Pong {
            ping: 0x0102,
            steps_ago: 1,
        }),
    };
    let ship = ExactShip {
        position: IVec2::new(0x100, 0x200),
        velocity: Vec2::new(1.0, -2.0),
        mass: 32.0,
        gravity: Vec2::new(0.0, -0.25),
        heading: Heading::UP,
        fine_heading: 32.0,
        turn_rate: 2.0,
        turn_input: 16.0,
        handling: Handling {
            power: 32.0,
            turn_speed: 16.0,
            turn_resistance: 0.5,
        },
        keys: Keys::from_iter([Key::Thrust]),
        thrusting: true,
        phased: false,
        firing: true,
        afterburners: 2,
        gun_wait: 7,
        gun_ahead: 0.25,
        shots_in_flight: 9,
    };
    #[rustfmt::skip]
    let expected = [
        6, 0, 0, 0, 10, 0, 0, 0, 4,            // START: tick 10, inputs up to 4 received
        121, 4, 2, 0,                          // STEP: the third of four, nothing left out
        7, 8, 0, 0, 0, 3,                      // the frame's number, inputs up to 3 applied
        1, 2, 1,                               // the ping, one step ago
        122, 0, 0, 1, 0, 0, 0, 2, 0, 32,       // OWN_SHIP: x, y, heading
        0x3f, 0x80, 0, 0, 0xc0, 0, 0, 0,       // velocity
        0x42, 0, 0, 0,                         // mass
        0, 0, 0, 0, 0xbe, 0x80, 0, 0,          // gravity
        0x42, 0, 0, 0,                         // fine heading
        0x40, 0, 0, 0, 0x41, 0x80, 0, 0,       // turn rate, turn input
        0x42, 0, 0, 0, 0x41, 0x80, 0, 0,       // power, turn speed
        0x3f, 0, 0, 0, 0x3e, 0x80, 0, 0,       // turn resistance, gun ahead
        0x40, 0, 0, 0,                         // keys
        5, 2, 0, 7, 0, 9,                      // thrusting and firing, afterburners, gun wait, shots
        8,                                     // SELF
    ];
    let (map, view) = (map(), view(10, 2));
    let mut writer = FrameWriter::new(ours(), &map);
    let extras = Some((receipt, Some(ship)));
    let bytes = written(|out| writer.write_step(out, &view, 4, extras, None));
    assert_eq!(bytes[..expected.len()], expected);

    let frame = read(&bytes, ours()).unwrap();
    assert_eq!((frame.receipt, frame.own_ship), (Some(receipt), Some(ship)));
    assert_eq!((frame.view.steps(), frame.applied()), (39, 3));
    assert_eq!(read(&bytes, released()), Err(Malformed::UnknownPacket(121)));

    let altered = |at: usize, with: &[u8]| {
        let mut bytes = bytes.clone();
        bytes[at..][..with.len()].copy_from_slice(with);
        read(&bytes, ours()).map(|frame| frame.own_ship)
    };
    assert_eq!(altered(11, &[4]), Err(Malformed::Invalid("step")));
    for (at, real) in [(32, f32::NAN), (40, 0.0), (40, f32::INFINITY), (64, 1e6)] {
        assert_eq!(altered(at, &real.to_be_bytes()), Ok(None), "{real} at {at}");
    }
}

#[test]
fn sparks_the_radar_and_the_map_s_state_come_once_a_tick_but_an_explosion_at_once() {
    let (position, velocity, map) = (Vec2::splat(9.0), Vec2::ZERO, map());
    let mut writer = FrameWriter::new(ours(), &map);
    let mut carried = |tick, index, sparks| {
        let (mut view, life, blue) = (view(tick, index), 9, false);
        view.sparks = vec![
            Spark {
                position,
                velocity,
                life,
                blue
            };
            sparks
        ];
        view.radar.push(Blip {
            position,
            size: 3,
            friend: false,
        });
        view.stations.push(Station { index: 0, fuel: 7 });
        let extras = Some((Receipt::default(), None));
        let bytes = written(|out| writer.write_step(out, &view, 0, extras, None));
        let Frame { view, omitted, .. } = read(&bytes, ours()).unwrap();
        assert_eq!(omitted.sparks, view.sparks.is_empty());
        assert_eq!(omitted.radar, view.radar.is_empty());
        [view.sparks.len(), view.radar.len(), view.stations.len()]
    };
    assert_eq!(carried(1, 0, 10), [10, 1, 1]);
    assert_eq!(carried(1, 1, 12), [0, 0, 0]);
    assert_eq!(carried(1, 2, 90), [90, 0, 0]);
    assert_eq!(carried(1, 3, 92), [0, 0, 0]);
    assert_eq!(carried(2, 0, 92), [92, 1, 1]);
}

#[test]
fn rules_travel_by_name_and_those_that_cannot_be_used_keep_their_defaults() {
    let mut rules = Rules::default();
    (rules.game_speed, rules.gravity) = (12.5, -0.123_456_79);
    rules.gravity_point = IVec2::new(3, 4);
    let packet = StreamPacket::Rules(Arc::new(rules));
    let bytes = written(|out| packet.write(out, ours()));
    assert!(bytes.starts_with(b"\x78\x34framesPerSecond\x0014\0gameSpeed\x0012.5\0"));
    assert_eq!(written(|out| packet.write(out, released())), []);
    assert_eq!(read_stream(&bytes, ours()), Ok(vec![packet]));

    let odd = b"\x78\x03warp\x009\0shipMass\0-1\0shotSpeed\x0030\0";
    let mut expected = Rules::default();
    expected.shot_speed = 30.0;
    let expected = StreamPacket::Rules(Arc::new(expected));
    assert_eq!(read_stream(odd, ours()), Ok(vec![expected]));
}

#[test]
fn only_a_client_that_predicts_can_tell_a_friction_area_from_decoration() {
    let setup = Setup::new(Arc::new(map()), &Rules::default());
    let packets = [StreamPacket::Magic(0), StreamPacket::Setup(setup)];
    for (dialect, block) in [(ours(), Block::Friction), (released(), Block::Decor)] {
        let bytes = written(|out| packets.iter().for_each(|it| it.write(out, dialect)));
        let [_, StreamPacket::Setup(setup)] = &read_stream(&bytes, dialect).unwrap()[..] else {
            panic!("no setup");
        };
        assert_eq!(setup.map.blocks().unwrap()[IVec2::ZERO], block);
    }
}
