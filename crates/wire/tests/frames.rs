//! Views, as frames and back.

use glam::{IVec2, Vec2};
use proptest::prelude::*;
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Facing, GravityField, Grid, Mode};
use xpilot_pilot::view::{
    Ball, Beam, BeamKind, Blip, Cannon, Devices, MineOwner, Object, ObjectKind, Paused, Ship, Shot,
    ShotKind, Spark, Station, Target,
};
use xpilot_pilot::{Countdown, Heading, Item, Lock, Meter, PilotId, View};
use xpilot_wire::contact::{Reply, Request};
use xpilot_wire::{
    ClientPacket, Dialect, Downlink, Extensions, Fixture, FrameWriter, MAX_DATAGRAM, Segment,
    StreamReceiver, Version,
};

/// Each version at which a frame changes, and the one before it.
const VERSIONS: [u16; 18] = [
    0x3103, 0x3200, 0x3280, 0x3400, 0x3500, 0x3800, 0x4100, 0x4101, 0x4200, 0x4201, 0x4202, 0x4203,
    0x4210, 0x4300, 0x4400, 0x4401, 0x4500, 0x4501,
];

fn plain(version: u16) -> Dialect {
    Dialect::new(Version(version), None)
}

fn ours() -> Dialect {
    Dialect::new(Version::NEWEST, Some(Extensions::all()))
}

/// 3500 pixels square, wrapping, with one of each fixture.
fn map() -> Map {
    let mut grid = Grid::new(IVec2::splat(100), true).expect("a fair size");
    grid[IVec2::new(1, 1)] = Block::Fuel { team: None };
    grid[IVec2::new(2, 1)] = Block::Cannon {
        facing: Facing::Up,
        team: None,
    };
    grid[IVec2::new(3, 1)] = Block::Target { team: None };
    Map::new(
        String::new(),
        String::new(),
        Mode::FreeForAll,
        grid,
        GravityField::default(),
    )
}

fn write(writer: &mut FrameWriter, view: &View, segment: Option<Segment<'_>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    writer.write(&mut bytes, view, 9, segment);
    bytes
}

fn read(bytes: &[u8], dialect: Dialect) -> View {
    match Downlink::read(bytes, dialect, Some(map().extent())) {
        Ok(Downlink::Frame(frame, _)) => frame.view,
        other => panic!("{other:?}"),
    }
}

fn frame(view: &View, dialect: Dialect) -> Vec<u8> {
    let mut writer = FrameWriter::new(dialect, &map());
    writer.set_spark_colours(8);
    write(&mut writer, view, None)
}

fn carried(view: &View, dialect: Dialect) -> View {
    read(&frame(view, dialect), dialect)
}

fn bare_view() -> View {
    let mut view = View::default();
    (view.tick, view.centre, view.size) = (2, Vec2::new(100.0, 200.0), IVec2::new(1024, 768));
    (view.hud.fuel, view.hud.fuel_capacity) = (700, 1000);
    (view.hud.handling.turn_resistance, view.hud.flying) = (0.2, true);
    view
}

/// One of everything. Things lie across the map's edge from the centre, and move by `velocity`.
fn full_view(position: Vec2, velocity: Vec2) -> View {
    let (mut view, pilot, heading) = (bare_view(), PilotId(7), Heading::new(100));
    view.velocity = velocity;
    let hud = &mut view.hud;
    for (count, item) in (1..).zip(&Item::ALL[1..]) {
        hud.items[*item] = count;
    }
    hud.lock = Some(Lock {
        pilot,
        bearing: Some((heading, 321)),
    });
    (hud.selected_item, hud.modifiers, hud.time_left) =
        (Some(Item::Mine), "FN V2".into(), Some(61));
    (hud.heading, hud.selected_tank, hud.next_checkpoint) = (heading, 2, 3);
    (hud.autopilot_lamp, hud.thrusting, hud.game_over) = (true, true, true);
    hud.countdowns = [
        Meter::EmergencyThrust,
        Meter::EmergencyShield,
        Meter::Phasing,
        Meter::SelfDestruct,
        Meter::Shutdown,
        Meter::RoundDelay,
    ]
    .map(|meter| Countdown {
        meter,
        ticks_left: 5,
        full: Meter::SELF_DESTRUCT_TICKS,
    })
    .into();
    let devices = Devices {
        shield: true,
        phasing: true,
        ..Devices::default()
    };
    view.ships = vec![Ship {
        pilot,
        position,
        velocity,
        heading,
        friend: false,
        devices,
    }];
    view.paused = vec![Paused {
        position: position.round(),
        ticks_left: 8,
    }];
    view.balls = vec![Ball {
        position,
        velocity,
        towed_by: Some(pilot),
        style: None,
    }];
    view.shots = [ShotKind::Plain, ShotKind::Harmless, ShotKind::Nuclear]
        .map(|kind| Shot {
            position,
            velocity,
            kind,
        })
        .into();
    view.sparks = vec![Spark {
        position,
        velocity,
        life: 14,
        blue: false,
    }];
    view.beams = [
        BeamKind::Refuel,
        BeamKind::Connector,
        BeamKind::Tractor,
        BeamKind::Transporter,
    ]
    .map(|kind| Beam {
        kind,
        from: position.round(),
        to: Vec2::ONE,
    })
    .into();
    view.objects = [
        ObjectKind::Item(Item::Armor),
        ObjectKind::Mine {
            harmless: true,
            owner: MineOwner::Expired,
        },
        ObjectKind::Missile {
            heading,
            length: 12,
        },
        ObjectKind::Laser {
            heading,
            length: 85,
            harmless: true,
        },
        ObjectKind::Ecm { diameter: 400 },
        ObjectKind::Wreckage {
            shape: 2,
            size: 99,
            heading,
            deadly: true,
        },
        ObjectKind::Asteroid {
            shape: 1,
            size: 4,
            heading,
        },
        ObjectKind::Wormhole,
    ]
    .map(|kind| Object {
        position,
        velocity,
        kind,
    })
    .into();
    view.stations = vec![Station { index: 0, fuel: 20 }];
    view.cannons = vec![Cannon {
        index: 0,
        standing: false,
    }];
    view.targets = vec![Target {
        index: 0,
        standing: true,
        strength: 999,
    }];
    view
}

fn still_view() -> View {
    full_view(Vec2::new(3400.0, 3490.0), Vec2::ZERO)
}

#[test]
fn the_bytes_of_a_small_frame() {
    let mut view = bare_view();
    view.shots = vec![Shot {
        position: Vec2::new(110.5, 200.0),
        velocity: Vec2::new(1.0, -0.25),
        kind: ShotKind::Harmless,
    }];
    #[rustfmt::skip]
    let head = [
        6, 0, 0, 0, 2, 0, 0, 0, 9,       // START, frame, key sequence
        8, 0, 100, 0, 200, 0, 0, 0, 0,   // SELF, position, velocity
        0, 45, 35, 51,                   // heading, handling
        0xFF, 0xFF, 0, 0, 0, 0,          // no lock, checkpoint
        0, 0x02, 0xBC, 0x03, 0xE8,       // tank, fuel, capacity
        4, 0, 3, 0, 8, 1, 0,             // view, spark colours, status, lamp
        68, 0,                           // MODIFIERS
    ];
    let end = [7, 0, 0, 0, 2];
    // Special, and bucket 30: blue, second row, third column.
    let classic = [69, 0x80 | 30, 1, 11, 128];
    assert_eq!(
        frame(&view, plain(0x4501)),
        [&head[..], &classic, &end].concat()
    );
    // x 1045 and y 768 halves; vx 516 and vy 511 quarters from -128; harmless.
    let moving = [113, 0, 1, 0x41, 0x53, 0x00, 0x81, 0x1F, 0xF1];
    assert_eq!(frame(&view, ours()), [&head[..], &moving, &end].concat());
}

#[test]
fn a_whole_view_reaches_a_4_5_5_client() {
    assert_eq!(carried(&still_view(), plain(0x4501)), still_view());
}

#[test]
fn a_wide_moving_view_reaches_our_own_client() {
    let mut view = full_view(Vec2::new(2600.5, 1200.5), Vec2::new(-30.25, 0.75));
    (view.size, view.has_velocities) = (IVec2::splat(2048), true);
    view.centre += Vec2::new(0.4375, -0.5);
    view.sparks[0].blue = true;
    assert_eq!(carried(&view, ours()), view);
}

#[test]
fn each_version_is_shown_what_it_knows() {
    for version in VERSIONS {
        let view = carried(&still_view(), plain(version));
        let since = |first| version >= first;
        let has = |wanted: fn(&ObjectKind) -> bool| {
            view.objects.iter().any(|object| wanted(&object.kind))
        };
        let gates = |firsts: &[u16]| firsts.iter().filter(|&&first| since(first)).count();
        let items = 14 + gates(&[0x3200, 0x3800, 0x3800, 0x3800, 0x4100, 0x4201]);
        assert_eq!(view.hud.items.held().count(), items);
        assert!(
            view.hud
                .items
                .held()
                .all(|(item, count)| count == item as u8)
        );
        assert_eq!(
            view.hud.countdowns.len(),
            3 + gates(&[0x3200, 0x3800, 0x3800])
        );
        assert_eq!(view.hud.selected_item.is_some(), since(0x3400));
        assert_eq!(view.ships[0].devices.cloak, !since(0x4300));
        assert_eq!(
            has(|kind| matches!(kind, ObjectKind::Item(_))),
            since(0x4201)
        );
        assert_eq!(
            has(|kind| matches!(kind, ObjectKind::Wreckage { .. })),
            since(0x3800)
        );
        assert_eq!(
            has(|kind| matches!(kind, ObjectKind::Wreckage { deadly: true, .. })),
            since(0x4202)
        );
        assert_eq!(
            has(|kind| *kind == ObjectKind::Ecm { diameter: 102 }),
            !since(0x4400)
        );
        assert_eq!(
            has(|kind| *kind == ObjectKind::Ecm { diameter: 13 }),
            !since(0x4501)
        );
        assert_eq!(view.shots, still_view().shots);
    }
}

#[test]
fn blips_land_within_a_square_of_the_radar() {
    let (mut view, position) = (bare_view(), Vec2::new(3499.0, 1234.0));
    view.radar = vec![
        Blip {
            position,
            size: Blip::SHIP,
            friend: true
        };
        300
    ];
    for version in VERSIONS {
        let radar = carried(&view, plain(version)).radar;
        assert_eq!((radar.len(), radar[299].size), (300, Blip::SHIP));
        assert!(radar[299].position.abs_diff_eq(position, 7.0));
        assert_eq!(radar[299].friend, version >= 0x4210 || version == 0x4101);
    }
}

#[test]
fn a_blinded_pilot_is_shown_nothing() {
    let mut view = still_view();
    (view.blinded, view.hud.time_left) = (3, None);
    assert_eq!(frame(&view, ours())[9..], [9, 3, 7, 0, 0, 0, 2]);
}

#[test]
fn a_full_frame_loses_sparks_and_keeps_its_shots_and_its_segment() {
    let mut view = bare_view();
    let place = |n: u16| Vec2::new((n % 500).into(), (n / 10).into());
    view.shots = (0..400)
        .map(|n| Shot {
            position: place(n * 9),
            velocity: Vec2::X,
            kind: ShotKind::Plain,
        })
        .collect();
    view.sparks = (0..5000)
        .map(|n| Spark {
            position: place(n),
            velocity: Vec2::X,
            life: n as u8 % 32,
            blue: false,
        })
        .collect();
    let segment = Segment {
        offset: 5,
        stamp: 6,
        data: &[1; 1024],
    };
    for dialect in [plain(0x3103), ours()] {
        let bytes = write(&mut FrameWriter::new(dialect, &map()), &view, Some(segment));
        assert!(
            (MAX_DATAGRAM - 8..=MAX_DATAGRAM).contains(&bytes.len()),
            "{}",
            bytes.len()
        );
        let Ok(Downlink::Frame(frame, tail)) =
            Downlink::read(&bytes, dialect, Some(map().extent()))
        else {
            panic!("no frame")
        };
        assert_eq!((frame.view.shots.len(), tail), (400, Some(segment)));
        assert!((1..5000).contains(&frame.view.sparks.len()));
    }
}

#[test]
fn map_state_is_repeated_until_its_latest_change_is_confirmed() {
    let (mut view, mut writer) = (bare_view(), FrameWriter::new(ours(), &map()));
    let mut told = |writer: &mut FrameWriter, tick, fuel| {
        (view.tick, view.stations) = (tick, vec![Station { index: 0, fuel }]);
        !read(&write(writer, &view, None), ours())
            .stations
            .is_empty()
    };
    assert!(!told(&mut writer, 1, Station::FULL));
    assert!(told(&mut writer, 2, 400));
    assert!(told(&mut writer, 3, 300));
    writer.confirm(Fixture::Station, 0, 2).unwrap();
    assert!(told(&mut writer, 4, 300));
    writer.confirm(Fixture::Station, 0, 3).unwrap();
    assert!(!told(&mut writer, 5, 300));
    assert!(writer.confirm(Fixture::Station, 1, 5).is_err());
}

#[test]
fn an_original_client_hears_of_a_filling_station_by_the_pixel_and_once_it_is_full() {
    let dialect = plain(VERSIONS[VERSIONS.len() - 1]);
    let (mut view, mut writer) = (bare_view(), FrameWriter::new(dialect, &map()));
    let mut told = Vec::new();
    for (tick, fuel) in (1..).zip((470..=Station::FULL).chain([499])) {
        (view.tick, view.stations) = (tick, vec![Station { index: 0, fuel }]);
        let frame = read(&write(&mut writer, &view, None), dialect);
        told.extend(frame.stations.iter().map(|station| station.fuel));
        writer.confirm(Fixture::Station, 0, tick).unwrap();
    }
    assert_eq!(told, [470, 484, 498, 500, 499]);
}

fn any_dialect() -> impl Strategy<Value = Dialect> {
    prop_oneof![
        Just(ours()),
        prop::sample::select(&VERSIONS[..]).prop_map(plain)
    ]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(400))]

    #[test]
    fn any_view_makes_a_frame_that_reads(
        dialect in any_dialect(),
        [x, y, vx, vy] in prop::array::uniform4(prop_oneof![prop::num::f32::ANY, -5000.0..5000.0_f32]),
        size: (i32, i32),
    ) {
        let mut view = full_view(Vec2::new(x, y), Vec2::new(vx, vy));
        (view.centre, view.size) = (Vec2::new(x, vy), size.into());
        view.radar = vec![Blip { position: Vec2::new(y, x), size: 200, friend: true }];
        prop_assert_eq!(carried(&view, dialect).ships.len(), 1);
    }

    /// What a version lacks is lost on the first trip, and nothing more on a second.
    #[test]
    fn a_view_round_trips_in_every_dialect(
        dialect in any_dialect(),
        [x, y] in prop::array::uniform2(-380..380),
        (steps, fuel, tick) in (0..128, 0..30_000_u16, 1..u32::MAX),
    ) {
        let position = (IVec2::new(100 + x, 200 + y)).rem_euclid(IVec2::splat(3500));
        let mut view = full_view(position.as_vec2(), Vec2::ZERO);
        // The classic packets blink a nuclear shot by this bit.
        (view.tick, view.hud.fuel, view.hud.heading) = (tick | 2, fuel, Heading::new(steps));
        view.ships[0].heading = Heading::new(127 - steps);
        prop_assert_eq!(&carried(&view, plain(0x4501)), &view);
        let once = carried(&view, dialect);
        prop_assert_eq!((once.hud.fuel, once.ships[0].position), (fuel, position.as_vec2()));
        prop_assert_eq!((&once.balls, &once.beams), (&view.balls, &view.beams));
        prop_assert_eq!(carried(&once, dialect), once);
    }

    #[test]
    fn a_damaged_frame_is_refused_or_stays_on_the_map(
        dialect in any_dialect(),
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6),
    ) {
        let mut bytes = frame(&full_view(Vec2::splat(99.5), Vec2::ONE), dialect);
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        if let Ok(Downlink::Frame(frame, _)) = Downlink::read(&bytes, dialect, Some(map().extent())) {
            let ships = frame.view.ships.iter().map(|ship| ship.position);
            for position in ships.chain(frame.view.shots.iter().map(|shot| shot.position)) {
                prop_assert!(position.min_element() >= 0.0 && position.max_element() <= 3500.0);
            }
        }
    }

    #[test]
    fn noise_panics_no_decoder(
        dialect in any_dialect(),
        code in 0..82_u8,
        noise in prop::collection::vec(prop_oneof![0..4_u8, any::<u8>()], 0..200),
    ) {
        let contact = [&dialect.version().0.to_be_bytes()[..], &[0xF4, 0xED], &noise].concat();
        let _ = (Request::read(&contact), Reply::read(&contact));
        let data = &[&[code], &noise[..]].concat()[..];
        let mut rest = data;
        if ClientPacket::read(&mut rest, dialect).is_ok() {
            prop_assert!(rest.len() < data.len());
        }
        let mut stream = StreamReceiver::new(dialect);
        stream.accept(Segment { offset: 0, stamp: 0, data });
        let packets = std::iter::from_fn(|| stream.next_packet().ok().flatten());
        prop_assert!(packets.take(1000).count() <= data.len());
    }
}
