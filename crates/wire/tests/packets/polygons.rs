//! Protocol 0x4F15, and the whole polygon map that our own client gets.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{
    EdgeStyle, FillStyle, Gravity, GravityField, Image, Mode, Polygon, Polygons, Role, Styles,
    Team, Texture, Thing, ThingKind, Vertex, Wormhole,
};
use xpilot_formats::options::Rules;
use xpilot_pilot::view::{Appearing, Ball, Cannon, Restyled};
use xpilot_pilot::{PilotId, Player, View};
use xpilot_wire::contact::{self, Query, Reply, Request};
use xpilot_wire::{
    ClientPacket, Dialect, Downlink, Extensions, Fixture, FrameWriter, Malformed, Segment, Setup,
    StreamPacket, StreamReceiver, StreamSender, Version,
};

use crate::{plain, read_stream, written};

fn ng() -> Dialect {
    plain(0x4F15)
}

fn ours() -> Dialect {
    Dialect::new(Version::POLYGONS, Some(Extensions::all()))
}

fn thing(x: i32, y: i32, kind: ThingKind) -> Thing {
    let position = IVec2::new(x, y);
    Thing { position, kind }
}

/// A triangle that runs over the seam and has an internal edge, a base, fuel and two checkpoints.
fn small() -> Polygons {
    let vertex = |x, y, edge| Vertex {
        position: IVec2::new(x, y),
        edge,
    };
    let fill = FillStyle {
        colour: 0x11_2233,
        texture: 0,
        edge: 1,
        flags: FillStyle::TEXTURED,
    };
    let edge = EdgeStyle {
        width: -1,
        colour: 0x44_5566,
        dash: 2,
    };
    let texture = Texture {
        file: "t".into(),
        scalable: true,
        image: None,
    };
    let base = ThingKind::Base {
        direction: 33,
        team: None,
        order: 0,
        items: Vec::new(),
    };
    Polygons {
        size: IVec2::new(1280, 1536),
        wraps: true,
        styles: Styles {
            fills: vec![fill],
            edges: vec![EdgeStyle::default(), edge],
            textures: vec![texture],
        },
        polygons: vec![Polygon {
            vertices: vec![vertex(127, 64, 1), vertex(640, 640, 0), vertex(-1, 640, 0)],
            style: 0,
            destroyed_style: None,
            role: Role::Wall,
        }],
        things: vec![
            thing(6400, 12_800, base),
            thing(64, 128, ThingKind::Fuel { team: None }),
            thing(192, 256, ThingKind::Checkpoint),
            thing(320, 384, ThingKind::Checkpoint),
        ],
    }
}

/// The same, with all that NG's setup leaves out.
fn furnished() -> Polygons {
    let mut all = small();
    all.styles.fills.push(FillStyle::default());
    let cannon = ThingKind::Cannon {
        direction: 5,
        team: None,
        items: Vec::new(),
        smartness: Some(2),
        shot_speed: None,
    };
    let (kind, force) = (Gravity::Attract, 1.5);
    let hole = ThingKind::Wormhole(Wormhole::BothWays);
    let kinds = [
        cannon,
        hole.clone(),
        hole,
        ThingKind::Gravity { kind, force },
    ];
    all.things.extend(kinds.map(|kind| thing(1001, 999, kind)));
    for (role, destroyed_style) in [(Role::Cannon(0), Some(1)), (Role::Wormhole(1), None)] {
        all.polygons.push(Polygon {
            role,
            destroyed_style,
            ..all.polygons[0].clone()
        });
    }
    all.styles.textures[0].image = Some(noise(16));
    all
}

/// It does not compress.
fn noise(side: u16) -> Arc<Image> {
    let mut state = 1_u64;
    let byte = |_| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 56) as u8
    };
    Arc::new(Image {
        width: side,
        height: side,
        rgb: (0..3 * usize::from(side).pow(2)).map(byte).collect(),
    })
}

fn map(polygons: Polygons) -> Arc<Map> {
    let (name, author, gravity) = ("M".into(), "A".into(), GravityField::default());
    Arc::new(Map::of_polygons(name, author, Mode::Race, polygons, gravity).expect("a fit map"))
}

fn setup_bytes(setup: Setup, dialect: Dialect) -> Vec<u8> {
    let packets = [StreamPacket::Magic(0), StreamPacket::Setup(setup)];
    written(|out| packets.iter().for_each(|it| it.write(out, dialect)))
}

fn carried(polygons: Polygons, rules: &Rules, dialect: Dialect) -> Setup {
    let bytes = setup_bytes(Setup::new(map(polygons), rules), dialect);
    match read_stream(&bytes, dialect).map(|mut packets| packets.pop()) {
        Ok(Some(StreamPacket::Setup(setup))) => setup,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_map_decides_the_version() {
    let (blocks, polygons) = (Version::NEWEST, Version::POLYGONS);
    for (claim, query, newest, expected) in [
        (0x4F15, Query::Contact, blocks, (0x4501, true)),
        (0x4F15, Query::Status, blocks, (0x4501, false)),
        (0x4F15, Query::Status, polygons, (0x4F15, true)),
        (0x5000, Query::Contact, polygons, (0x4F15, true)),
        (0x4F13, Query::Contact, polygons, (0x4F13, true)),
        (0x4F09, Query::Contact, polygons, (0x4501, true)),
        (0x3103, Query::Status, polygons, (0x3103, true)),
        (0x3000, Query::Contact, polygons, (0x4501, false)),
    ] {
        let request = Request {
            version: Version(claim),
            user: String::new(),
            port: 0,
            query,
            greeting: None,
        };
        let (version, is_served) = Reply::version_for(&request, newest);
        assert_eq!((version.0, is_served), expected, "{request:?}");
    }
}

#[test]
fn ng_s_setup_has_whole_pixels_and_changes_of_style() {
    let mut setup = Setup::new(map(small()), &Rules::for_polygons());
    (setup.fps, setup.data_url) = (50, "U".into());
    #[rustfmt::skip]
    assert_eq!(setup_bytes(setup, ng())[13..], [
        0, 0, 5, 0, 6, 0, 0, 50, b'M', 0, b'A', 0, b'U', 0, // lives, width, height, fps, texts
        1, 2, 1,                                            // how many styles
        0, 0x11, 0x22, 0x33, 0, 1, 2,                       // the fill
        0, 0, 0, 0, 0, 0, 255, 0, 0x44, 0x55, 0x66, 2,      // the edges
        b't', 0, 1,                                         // the texture
        0, 1, 0, 0, 2, 0, 1, 0, 0,                          // one polygon, internal from edge 1
        0, 3, 0, 1, 0, 1, 0, 9, 0, 9, 255, 245, 0, 0,       // its vertices, rounded down
        1, 0, 0, 100, 0, 200, 33,                           // the base
        0, 1, 0, 1, 0, 2,                                   // fuel
        2, 0, 3, 0, 4, 0, 5, 0, 6,                          // checkpoints
    ]);
}

#[test]
fn a_map_from_ng_has_only_walls() {
    let setup = carried(furnished(), &Rules::for_polygons(), ng());
    let got = setup.map.polygons().unwrap();
    assert_eq!(got.things, small().things);
    assert!(got.polygons.iter().all(|it| it.role == Role::Wall));
    let vertices = got.polygons[2].vertices.iter();
    let vertices: Vec<_> = vertices.map(|it| (it.position.x, it.edge)).collect();
    assert_eq!(vertices, [(64, 1), (640, 0), (-64, 0)]);
}

#[test]
fn our_client_gets_the_whole_map_but_for_what_is_hidden() {
    let setup = carried(furnished(), &Rules::for_polygons(), ours());
    assert_eq!((setup.fps, &setup.map), (13, &map(furnished())));

    let mut rules = Rules::for_polygons();
    (rules.gravity_visible, rules.wormhole_visible) = (false, false);
    let mut expected = furnished();
    expected.things.truncate(5);
    expected.polygons[2].role = Role::Decor;
    assert_eq!(carried(furnished(), &rules, ours()).map, map(expected));
}

#[test]
fn an_image_that_there_is_no_room_for_is_left_out() {
    let mut all = furnished();
    all.styles.textures.push(all.styles.textures[0].clone());
    all.styles.textures[0].image = Some(noise(1500));
    (all.styles.fills[1].texture, all.styles.fills[1].flags) = (1, FillStyle::TEXTURED);
    let map = carried(all, &Rules::for_polygons(), ours()).map;
    let textures = &map.polygons().unwrap().styles.textures;
    assert_eq!(
        (&textures[0].image, &textures[1].image),
        (&None, &Some(noise(16)))
    );
}

#[test]
fn a_damaged_setup_is_refused_or_read_and_a_vast_one_is_not_waited_for() {
    for dialect in [ng(), ours()] {
        let bytes = setup_bytes(
            Setup::new(map(furnished()), &Rules::for_polygons()),
            dialect,
        );
        let changed = |at: usize, byte| {
            let mut bytes = bytes.clone();
            bytes[at] = byte;
            read_stream(&bytes, dialect).map(|packets| packets.len())
        };
        assert_eq!(changed(5, 1), Err(Malformed::Invalid("map size")));
        // Once the map's bytes are all there, nothing in them makes a client wait for more.
        for (at, byte) in bytes.iter().enumerate().skip(26) {
            assert_ne!(changed(at, !byte), Ok(1), "byte {at}");
        }
    }
}

#[test]
fn the_stream_names_the_pilot_s_own_entry_a_new_team_and_laps_by_the_course() {
    let player = Player::new(PilotId(1), "A", None, Arc::default());
    let timing = StreamPacket::Timing {
        pilot: PilotId(1),
        lap: 3,
        checkpoint: 1,
    };
    let packets = [
        StreamPacket::Magic(0),
        StreamPacket::Setup(Setup::new(map(small()), &Rules::for_polygons())),
        StreamPacket::Player(player.clone()),
        StreamPacket::OwnPlayer(player),
        StreamPacket::Team(PilotId(1), Team::new(4)),
        timing,
    ];
    let mut sender = StreamSender::new(ng(), 13);
    packets.iter().for_each(|packet| sender.queue(packet));
    let bytes = sender.poll_segment(0).unwrap().data;
    assert!(bytes.ends_with(&[1, 61, 0, 1, 4, 76, 0, 1, 0, 7]));
    let read = read_stream(bytes, ng()).unwrap();
    assert!(matches!(
        read[2..4],
        [StreamPacket::Player(_), StreamPacket::OwnPlayer(_)]
    ));
    assert_eq!(read[4..], packets[4..]);
}

fn through(writer: &mut FrameWriter, dialect: Dialect, view: &View) -> View {
    let bytes = written(|out| writer.write(out, view, 0, None));
    match Downlink::read(&bytes, dialect, Some(map(small()).extent())) {
        Ok(Downlink::Frame(frame, None)) => frame.view,
        other => panic!("{other:?}"),
    }
}

#[test]
fn frames_tell_of_balls_styles_and_ships_to_come_and_only_ours_of_cannons() {
    let (mut view, position) = (View::default(), Vec2::new(10.0, 20.0));
    view.balls.push(Ball {
        position,
        velocity: Vec2::ZERO,
        towed_by: None,
        style: Some(1),
    });
    view.appearing.push(Appearing {
        pilot: PilotId(2),
        position,
        ticks_left: 35.5,
    });
    let (index, standing) = (0, false);
    view.cannons.push(Cannon { index, standing });
    for (dialect, cannons) in [(ng(), 0), (ours(), 1)] {
        let mut writer = FrameWriter::new(dialect, &map(furnished()));
        let got = through(&mut writer, dialect, &view);
        assert_eq!(got.cannons.len(), cannons);
        assert_eq!((&got.balls, &got.appearing), (&view.balls, &view.appearing));
    }
}

#[test]
fn a_polygon_s_style_is_repeated_until_it_is_confirmed() {
    let (mut view, mut writer) = (View::default(), FrameWriter::new(ng(), &map(furnished())));
    let mut told = |writer: &mut FrameWriter, tick, style: Option<u8>| {
        view.restyled = Vec::from_iter(style.map(|style| Restyled { polygon: 1, style }));
        view.tick = tick;
        through(writer, ng(), &view)
            .restyled
            .pop()
            .map(|it| it.style)
    };
    assert_eq!(told(&mut writer, 1, None), None);
    assert_eq!(told(&mut writer, 2, Some(1)), Some(1));
    assert_eq!(told(&mut writer, 3, None), Some(0));
    writer.confirm(Fixture::Polygon, 1, 2).unwrap();
    assert_eq!(told(&mut writer, 4, None), Some(0));
    writer.confirm(Fixture::Polygon, 1, 3).unwrap();
    assert_eq!(told(&mut writer, 5, None), None);
    assert!(writer.confirm(Fixture::Polygon, 0, 5).is_err());
}

#[test]
fn a_style_s_confirmation_is_no_request_whatever_its_frame() {
    let seen = ClientPacket::Seen {
        fixture: Fixture::Polygon,
        frame: 0x00F4_ED00,
        index: 2,
    };
    let bytes = written(|out| seen.write(out, ng()));
    assert_eq!(bytes, [63, 0, 0xF4, 0xED, 0, 0, 2]);
    assert!(!contact::is_request(&bytes));
    assert_eq!(ClientPacket::read(&mut &bytes[..], ng()), Ok(seen));
}

/// The round trips, of a tick each, in which 3 MB arrive when every `period`th segment is lost.
fn round_trips_for_a_large_map(period: usize) -> u32 {
    let mut all = furnished();
    all.styles.textures[0].image = Some(noise(1000));
    let (sent, mut count) = (map(all), 0);
    let (mut sender, mut receiver) = (StreamSender::new(ours(), 13), StreamReceiver::new(ours()));
    sender.queue(&StreamPacket::Magic(0));
    sender.queue(&StreamPacket::Setup(Setup::new(
        Arc::clone(&sent),
        &Rules::for_polygons(),
    )));
    let mut on_the_way = VecDeque::new();
    for tick in 0..1000 {
        let mut send = |sender: &mut StreamSender, link: &mut VecDeque<_>| {
            while let Some(it) = sender.poll_segment(tick) {
                count += 1;
                link.extend((count % period != 0).then(|| (it.offset, tick, it.data.to_vec())));
            }
        };
        let arriving = std::mem::take(&mut on_the_way);
        send(&mut sender, &mut on_the_way);
        for (offset, stamp, ref data) in arriving {
            let answer = receiver.accept(Segment {
                offset,
                stamp,
                data,
            });
            while let Some(packet) = receiver.next_packet().expect("a sound stream") {
                if let StreamPacket::Setup(setup) = packet {
                    assert!(setup.map == sent);
                    return tick;
                }
            }
            if let ClientPacket::Ack { offset, stamp } = answer {
                sender
                    .acknowledge(offset, stamp, tick)
                    .expect("a true answer");
                send(&mut sender, &mut on_the_way);
            }
        }
    }
    panic!("the map has not arrived");
}

#[test]
fn large_textures_arrive_in_few_round_trips_even_under_loss() {
    // An original's window would take 733 without any loss.
    let trips = [usize::MAX, 101, 21].map(round_trips_for_a_large_map);
    assert!(
        trips[0] <= 55 && trips[1] <= 100 && trips[2] <= 300,
        "{trips:?}"
    );
}
