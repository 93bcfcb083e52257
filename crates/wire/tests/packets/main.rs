//! Contact, client and stream packets, as bytes and back.

mod polygons;
mod prediction;
mod presence;
mod round_trips;

use std::sync::Arc;

use glam::IVec2;
use xpilot_formats::map::{self, Block, Team};
use xpilot_formats::options::Layers;
use xpilot_formats::{Ship, Source};
use xpilot_pilot::{Control, HandlingSet, Key, PilotId, Player, Status, Viewport};
use xpilot_wire::contact::{self, Answer, Query, Reply, Request};
use xpilot_wire::{
    ClientPacket, Dialect, Extensions, Malformed, Segment, Setup, StreamPacket, StreamReceiver,
    StreamSender, Version,
};

fn plain(version: u16) -> Dialect {
    Dialect::new(Version(version), None)
}

fn written(write: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes);
    bytes
}

fn read_stream(data: &[u8], dialect: Dialect) -> Result<Vec<StreamPacket>, Malformed> {
    let mut stream = StreamReceiver::new(dialect);
    stream.accept(Segment {
        offset: 0,
        stamp: 0,
        data,
    });
    std::iter::from_fn(|| stream.next_packet().transpose()).collect()
}

#[test]
fn a_greeting_follows_a_contact_request() {
    let request = Request {
        version: Version::NEWEST,
        user: "me".into(),
        port: 0x1234,
        query: Query::Contact,
        greeting: Some(Extensions::all()),
    };
    #[rustfmt::skip]
    let bytes = [
        0x45, 0x01, 0xF4, 0xED,             // version, magic word
        b'm', b'e', 0, 0x12, 0x34, 0x31,    // user, port, CONTACT
        b'X', b'P', b'r', b's', 0, 0, 15, 0xff, // tag, extensions
    ];
    assert_eq!(written(|out| request.write(out)), bytes);
    assert_eq!(Request::read(&bytes), Ok(request));
    assert_eq!(Request::read(&bytes[..10]).unwrap().greeting, None);
    assert!(contact::is_request(&bytes));
}

#[test]
fn an_acknowledgement_that_spells_the_magic_word_is_no_request() {
    let ack = ClientPacket::Ack {
        offset: 0x00F4_ED00,
        stamp: 0,
    };
    assert!(!contact::is_request(&written(
        |out| ack.write(out, plain(0x4501))
    )));
}

#[test]
fn a_long_option_list_loses_no_entry() {
    let entries: Vec<_> = (0..600).map(|n| format!("option{n}:value")).collect();
    let mut read = Vec::new();
    for answer in Answer::option_pages(entries.clone()) {
        let bytes = written(|out| {
            Reply {
                version: Version::NEWEST,
                answer,
            }
            .write(out)
        });
        assert!(bytes.len() <= xpilot_wire::MAX_DATAGRAM);
        let Answer::Options(page) = Reply::read(&bytes).unwrap().answer else {
            panic!("no options")
        };
        read.extend(page);
    }
    assert_eq!(read, entries);
}

#[test]
fn the_key_bitmap_grows_a_byte() {
    let keys = [Key::Shield, Key::Thrust, Key::Deflector]
        .into_iter()
        .collect();
    let packet = ClientPacket::Keyboard { sequence: 2, keys };
    #[rustfmt::skip]
    let bytes = [
        24, 0, 0, 0, 2,               // KEYBOARD, sequence
        0x20, 0, 0, 0x40, 0, 0, 0, 0, // keys 5 and 30
        0x01,                         // key 64
    ];
    assert_eq!(written(|out| packet.write(out, plain(0x3800))), bytes);
    assert_eq!(written(|out| packet.write(out, plain(0x3500))), bytes[..13]);
    assert_eq!(
        ClientPacket::read(&mut &bytes[..], plain(0x3800)),
        Ok(packet)
    );
}

#[test]
fn a_packet_is_neither_sent_nor_taken_before_its_version() {
    let pointer = ClientPacket::Pointer(-2);
    assert_eq!(
        written(|out| pointer.write(out, plain(0x3202))),
        [73, 0xFF, 0xFE]
    );
    assert!(written(|out| pointer.write(out, plain(0x3201))).is_empty());
    assert_eq!(
        ClientPacket::read(&mut &[73, 0, 0][..], plain(0x3201)),
        Err(Malformed::UnknownPacket(73))
    );
    assert!(
        written(|out| StreamPacket::TeamScore(Team::ZERO, 1.0).write(out, plain(0x4401)))
            .is_empty()
    );
}

#[test]
fn handling_travels_in_256ths() {
    let tune = ClientPacket::Tune(HandlingSet::Spare, Control::TurnSpeed, 25.5);
    assert_eq!(written(|out| tune.write(out, plain(0x3103))), [37, 25, 128]);
}

#[test]
fn only_our_own_ends_may_ask_for_a_wide_view() {
    let bytes = [55, 0x0B, 0xB8, 0, 10, 8, 200]; // 3000 x 10, 8 colours, too many sparks
    let asked = |dialect| match ClientPacket::read(&mut &bytes[..], dialect) {
        Ok(ClientPacket::Display {
            viewport: Viewport { size, sparks },
            ..
        }) => (size, sparks),
        other => panic!("{other:?}"),
    };
    assert_eq!(asked(plain(0x4501)), (IVec2::new(1024, 384), 128));
    assert_eq!(
        asked(Dialect::new(Version::NEWEST, Some(Extensions::all()))).0,
        IVec2::new(2048, 384)
    );
}

#[test]
fn scores_are_rounded_for_old_clients() {
    let score = StreamPacket::Score {
        pilot: PilotId(3),
        score: -2.5,
        lives: 1,
        status: Status::Robot,
        alliance: xpilot_wire::AllianceMark::Blank,
    };
    // SCORE, id, points, lives, mark, and then the alliance
    assert_eq!(
        written(|out| score.write(out, plain(0x4401))),
        [29, 0, 3, 0xFF, 0xFD, 0, 1, b'R']
    );
    let fine = [29, 0, 3, 0xFF, 0xFF, 0xFF, 0x06, 0, 1, b'R', b' '];
    assert_eq!(written(|out| score.write(out, plain(0x4500))), fine);
    assert_eq!(read_stream(&fine, plain(0x4500)), Ok(vec![score]));
}

#[test]
fn each_version_gets_the_ship_format_that_it_knows() {
    let player = StreamPacket::Player(Player::new(PilotId(1), "A", None, Arc::default()));
    let keywords = "(SH: 15,0 -9,8 -9,-8)(EN: -9,0)(MG: 15,0)(LL: -9,8)(RL: -9,-8)(MR: 15,0)";
    for (version, ship) in [
        (0x3103, "(3,1,2)(15,0)(-9,8)(-9,-8)\0".to_owned()),
        (0x3200, format!("{keywords}\0")),
        (0x3201, format!("{keywords}\0\0")),
    ] {
        let bytes = written(|out| player.write(out, plain(version)));
        // PLAYER, id, no team, mark, nick, user, host
        assert_eq!(bytes, [b"\x1c\0\x01\xff A\0\0\0", ship.as_bytes()].concat());
        let Some(StreamPacket::Player(read)) = read_stream(&bytes, plain(version)).unwrap().pop()
        else {
            panic!("no player");
        };
        assert_eq!(read.ship.outline(), Ship::default().outline());
    }
}

fn setup_bytes(map_text: &str) -> Vec<u8> {
    let loaded = map::load(&Source::new("test.xp", map_text), &Layers::default());
    let setup = Setup::new(Arc::new(loaded.map.expect("a map")), &loaded.rules);
    written(|out| {
        StreamPacket::Magic(0).write(out, plain(0x4501));
        StreamPacket::Setup(setup).write(out, plain(0x4501));
    })
}

const TINY: &str =
    "mapName: M\nmapAuthor: A\nedgeWrap: yes\nmapData: \\multiline: E\nx+ \nx_#\nE\n";

#[test]
fn the_setup_block_runs_up_each_column() {
    let bytes = setup_bytes(TINY);
    #[rustfmt::skip]
    assert_eq!(bytes[5..], [
        0, 0, 0, 6, 0, 0, 0x42, 0x47, // map bytes, mode
        0, 0, 0, 3, 0, 2, 0, 14, 0, 1, // lives, width, height, fps, order
        b'M', 0, b'A', 0,
        0x81, 2, 30, 10, 3, 0, // two walls; a base, a repeller; fuel, space
    ]);
}

#[test]
fn invisible_blocks_are_sent_as_space() {
    let block = |map_text: &str| match read_stream(&setup_bytes(map_text), plain(0x4501))
        .unwrap()
        .pop()
    {
        Some(StreamPacket::Setup(setup)) => setup.map.blocks().unwrap()[IVec2::ONE],
        other => panic!("{other:?}"),
    };
    assert!(matches!(block(TINY), Block::Gravity(_)));
    assert_eq!(block(&format!("gravityVisible: no\n{TINY}")), Block::Empty);
}

#[test]
fn a_map_too_large_to_be_true_is_not_waited_for() {
    let mut bytes = setup_bytes(TINY);
    bytes[5] = 0x7F;
    assert_eq!(
        read_stream(&bytes, plain(0x4501)),
        Err(Malformed::Invalid("map size"))
    );
}

#[test]
fn the_stream_survives_loss_and_duplication() {
    let dialect = plain(0x4501);
    let (mut sender, mut receiver) = (StreamSender::new(dialect, 14), StreamReceiver::new(dialect));
    let sent: Vec<_> = (0..500)
        .map(|n| StreamPacket::Message(format!("line {n:100}")))
        .collect();
    sent.iter().for_each(|packet| sender.queue(packet));
    let (mut received, mut segments) = (Vec::new(), 0);
    for tick in 1..500 {
        while let Some(segment) = sender.poll_segment(tick) {
            segments += 1;
            if segments % 5 == 0 {
                continue;
            }
            receiver.accept(segment);
            let ClientPacket::Ack { offset, stamp } = receiver.accept(segment) else {
                panic!("no ack")
            };
            received.extend(std::iter::from_fn(|| receiver.next_packet().unwrap()));
            if segments % 3 != 0 {
                sender.acknowledge(offset, stamp, tick).unwrap();
            }
        }
    }
    assert_eq!(received, sent);
    assert_eq!(sender.backlog(), 0);
}

#[test]
fn acknowledging_what_was_never_queued_is_an_error() {
    let mut sender = StreamSender::new(plain(0x4501), 14);
    sender.queue(&StreamPacket::TalkAck(1));
    assert_eq!(sender.acknowledge(6, 0, 0), Err(Malformed::Invalid("ack")));
    assert_eq!(sender.acknowledge(5, 0, 0), Ok(5));
    assert_eq!(sender.acknowledge(2, 0, 0), Ok(0));
}

#[test]
fn a_change_and_its_answer_have_the_documented_bytes() {
    let dialect = Dialect::new(Version::NEWEST, Extensions::from_bits(1 << 5));
    let (nick, team, ship) = (Some("Å".to_owned()), Team::new(2), None);
    let change = ClientPacket::Change(1, xpilot_wire::Change { nick, team, ship });
    let bytes = written(|out| change.write(out, dialect));
    assert_eq!(bytes, [118, 0, 0, 0, 1, 0b11, 0xc3, 0x85, 0, 2]);
    let answer = read_stream(&[119, 0, 0, 0, 1, b'A', 0], dialect).unwrap();
    assert!(matches!(&answer[..], [StreamPacket::ChangeAck(1, nick)] if nick == "A"));
}
