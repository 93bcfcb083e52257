//! Every packet outside a frame, with any values, on both sides of every version gate.

use std::sync::Arc;

use glam::IVec2;
use proptest::prelude::*;
use proptest::sample::select;
use xpilot_formats::Ship;
use xpilot_formats::map::Team;
use xpilot_pilot::{Control, HandlingSet, Keys, PilotId, Player, Status, Viewport};
use xpilot_wire::contact::{
    Answer, Application, Introduction, Order, Purpose, Query, Refusal, Reply, Request,
};
use xpilot_wire::secret::{Secret, Share};
use xpilot_wire::talk::Addressee;
use xpilot_wire::{
    AllianceMark, Change, ClientPacket, Dialect, Downlink, Extensions, Fixture, LoginStep,
    PilotKey, Segment, ShipText, Speech, StreamPacket, Version, write_quit, write_rejoin,
};

use crate::{TINY, plain, read_stream, setup_bytes, written};

const GATES: [u16; 21] = [
    0x3200, 0x3201, 0x3202, 0x3250, 0x3261, 0x3280, 0x3310, 0x3400, 0x3430, 0x3800, 0x4100, 0x4101,
    0x4200, 0x4201, 0x4202, 0x4203, 0x4210, 0x4300, 0x4400, 0x4401, 0x4500,
];
const SHORT: &str = "[ -~¡-ÿ]{1,79}";
const LONG: &str = "[ -~¡-ÿ]{1,255}";

/// Each gate and the version before it, the two ends of the range, and our own.
fn dialects() -> impl Iterator<Item = Dialect> {
    let versions = GATES.into_iter().flat_map(|gate| [gate - 1, gate]);
    let ours = Dialect::new(Version::NEWEST, Some(Extensions::all()));
    versions.chain([0x3103, 0x4501]).map(plain).chain([ours])
}

/// What every kind of packet is filled from.
#[derive(Clone, Debug)]
struct Fields {
    number: u32,
    small: i16,
    byte: u8,
    pilot: PilotId,
    team: Team,
    short: String,
    long: String,
}

fn fields() -> impl Strategy<Value = Fields> {
    let team = select(Team::all().collect::<Vec<_>>());
    let all = (any::<(u32, i16, u8)>(), 0..0x8000_u16, team, SHORT, LONG);
    all.prop_map(|((number, small, byte), id, team, short, long)| Fields {
        number,
        small,
        byte,
        pilot: PilotId(id),
        team,
        short,
        long,
    })
}

fn client_packets(fields: &Fields, dialect: Dialect) -> Vec<(u16, ClientPacket)> {
    use ClientPacket::*;
    let &Fields {
        number,
        small,
        byte,
        ..
    } = fields;
    let text = || fields.short.clone();
    let ninth_byte = if dialect.version().0 >= 0x3800 {
        1 << 64
    } else {
        0
    };
    let keys = Keys::from_bits(u128::from(number) * 0x1_0000_0001 + ninth_byte);
    let viewport = dialect.fit(Viewport {
        size: IVec2::new(small.into(), 3 * i32::from(byte)),
        sparks: byte,
    });
    let always = [
        Verify {
            user: text(),
            nick: text().to_ascii_uppercase(),
            display: String::new(),
        },
        Shape(ShipText::new(&Ship::default(), dialect)),
        Play,
        Quit,
        Ack {
            offset: number,
            stamp: !number,
        },
        Keyboard {
            sequence: number,
            keys,
        },
        Talk {
            sequence: number,
            text: text(),
        },
        Display {
            viewport,
            spark_colours: byte,
        },
        Motd {
            offset: number,
            length: !number,
        },
        ModifierBank {
            bank: byte,
            modifiers: text(),
        },
    ];
    let tunes = [HandlingSet::Active, HandlingSet::Spare]
        .map(|set| Control::ALL.map(|control| Tune(set, control, f32::from(small) / 256.0)));
    let index = small.cast_unsigned();
    let seen = [Fixture::Cannon, Fixture::Station, Fixture::Target].map(|fixture| Seen {
        fixture,
        frame: number,
        index,
    });
    let always = always.into_iter().chain(tunes.concat()).chain(seen);
    let gated = [
        (0x3202, Pointer(small)),
        (0x3250, Audio(small < 0)),
        (0x3280, FrameRate(byte)),
    ];
    always.map(|packet| (0, packet)).chain(gated).collect()
}

fn stream_packets(fields: &Fields, dialect: Dialect) -> Vec<(u16, StreamPacket)> {
    use StreamPacket::*;
    let &Fields {
        number,
        small,
        byte,
        pilot,
        team,
        ..
    } = fields;
    let (points, alliance) = match dialect.version().0 {
        0x4500.. => (
            f32::from(small) / 4.0,
            AllianceMark::Announced(team.number()),
        ),
        _ => (small.into(), AllianceMark::Blank),
    };
    let other = PilotId(byte.into());
    let cell = IVec2::new(pilot.0.into(), byte.into());
    let always = [
        Reply {
            step: LoginStep::Verify,
            accepted: small < 0,
        },
        Reply {
            step: LoginStep::Play,
            accepted: small >= 0,
        },
        Message(fields.long.clone()),
        Score {
            pilot,
            score: points,
            lives: !small,
            status: Status::Waiting,
            alliance,
        },
        Base(pilot, small.cast_unsigned()),
        Leave(pilot),
        War {
            robot: pilot,
            enemy: (small < 0).then_some(other),
        },
        Seek {
            programmer: other,
            robot: pilot,
            sought: PilotId(0),
        },
        Award {
            points,
            cell,
            label: fields.short.clone(),
        },
        TalkAck(number),
        Motd {
            offset: number,
            total: !number,
            bytes: fields.long.clone().into(),
        },
        Reserved,
        Magic(number),
    ];
    let timing = Timing {
        pilot,
        lap: byte.into(),
        checkpoint: byte % 26,
    };
    let gated = [(0x3261, timing), (0x4500, TeamScore(team, points))];
    always
        .into_iter()
        .map(|packet| (0, packet))
        .chain(gated)
        .collect()
}

fn queries(fields: &Fields, version: Version) -> Vec<Query> {
    let (text, amount) = (|| fields.short.clone(), fields.number.cast_signed());
    let application = Application {
        nick: text(),
        display: String::new(),
        host: text().to_ascii_lowercase(),
        team: (fields.small < 0).then_some(fields.team),
        introduction: None,
    };
    let keyed = version.0 >= 0x3310;
    let key = if keyed { !fields.number } else { 0 };
    let orders = [
        Order::ToggleLock,
        Order::Message(text()),
        Order::Shutdown {
            seconds: amount,
            reason: text(),
        },
        Order::Kick(text()),
        Order::MaxRobots(amount),
        Order::SetOption(fields.long.clone()),
    ];
    [
        Query::Contact,
        Query::Status,
        Query::Options,
        Query::Enter(application),
    ]
    .into_iter()
    .chain(keyed.then_some(Query::Credentials))
    .chain(orders.map(|order| Query::Owner { key, order }))
    .collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn client_packets_return_from_their_version_on(fields in fields()) {
        for dialect in dialects() {
            for (since, packet) in client_packets(&fields, dialect) {
                let bytes = written(|out| packet.write(out, dialect));
                let mut rest = &bytes[..];
                let read = ClientPacket::read(&mut rest, dialect).ok();
                prop_assert_eq!(read, (dialect.version().0 >= since).then_some(packet));
                prop_assert!(rest.is_empty());
            }
        }
    }

    #[test]
    fn speech_returns_between_our_own_ends_alone(fields in fields(), share: [u8; 33]) {
        let (text, share) = (|| fields.short.clone(), Share(share));
        for speech in [
            Speech::Chat(Addressee::Everyone, text()),
            Speech::Chat(Addressee::Team(fields.team), text()),
            Speech::Chat(Addressee::Pilot(fields.pilot), text()),
            Speech::Chat(Addressee::Host, text()),
            Speech::Command(fields.long.repeat(3)),
            Speech::Claim(Secret::Password, share),
            Speech::Claim(Secret::OwnerKey, share),
            Speech::Proof(share.0.to_vec()),
        ] {
            let packet = ClientPacket::Speak(fields.number, speech);
            for dialect in dialects() {
                let bytes = written(|out| packet.write(out, dialect));
                let read = ClientPacket::read(&mut bytes.as_slice(), dialect).ok();
                prop_assert_eq!(read.as_ref(), dialect.extensions().map(|_| &packet));
            }
        }
    }

    #[test]
    fn changes_introductions_and_wide_statuses_return(fields in fields(), has: [bool; 4]) {
        let ours = Dialect::new(Version::NEWEST, Some(Extensions::all()));
        let nick = format!("{:.70}星", fields.short);
        let change = ClientPacket::Change(fields.number, Change {
            nick: has[0].then(|| nick.clone()),
            team: has[1].then_some(fields.team),
            ship: has[2].then(|| ShipText::new(&Ship::default(), ours)),
        });
        let ack = StreamPacket::ChangeAck(fields.number, nick.clone());
        for dialect in dialects() {
            let is_spoken = dialect.uses(Extensions::PILOT);
            let bytes = written(|out| change.write(out, dialect));
            let read = ClientPacket::read(&mut bytes.as_slice(), dialect).ok();
            prop_assert_eq!(read.as_ref(), is_spoken.then_some(&change));
            let read = read_stream(&written(|out| ack.write(out, dialect)), dialect)?;
            prop_assert_eq!(read.first(), is_spoken.then_some(&ack));
        }

        let token = PilotKey::new(nick.as_bytes()).token_for(([192, 0, 2, 1], 1).into());
        let (token, is_resuming) = (has[0].then_some(token), has[3]);
        let query = Query::Enter(Application {
            nick: fields.short.clone(),
            display: String::new(),
            host: String::new(),
            team: None,
            introduction: Some(Introduction { nick: nick.clone(), token, is_resuming, knock: has[1].then_some(xpilot_wire::contact::Knock::Pass(7)), purpose: [Purpose::Play, Purpose::Watch, Purpose::LeaveTheQueue][nick.len() % 3] }),
        });
        let (version, greeting) = (ours.version(), ours.extensions());
        let request = Request { version, user: String::new(), port: 1, query, greeting };
        prop_assert_eq!(Request::read(&written(|out| request.write(out))), Ok(request));

        let status = |text| Reply { version, answer: Answer::Utf8Status(text) };
        let bytes = written(|out| status(nick.clone()).write(out));
        prop_assert_eq!(Reply::read(&bytes), Ok(status(nick.clone())));
        let bytes = written(|out| status(nick.repeat(2000)).write(out));
        prop_assert!(bytes.len() <= xpilot_wire::MAX_DATAGRAM && Reply::read(&bytes).is_ok());
    }

    #[test]
    fn stream_packets_return_from_their_version_on(fields in fields()) {
        for dialect in dialects() {
            for (since, packet) in stream_packets(&fields, dialect) {
                let bytes = written(|out| packet.write(out, dialect));
                let expected = Vec::from_iter((dialect.version().0 >= since).then_some(packet));
                prop_assert_eq!(read_stream(&bytes, dialect), Ok(expected));
            }
        }
    }

    #[test]
    fn a_player_returns_with_as_much_of_the_ship_as_the_version_has(
        fields in fields(),
        points in prop::collection::vec((-15..=15, -15..=15), 3..=24),
    ) {
        let points: Vec<_> = points.iter().map(|(x, y)| format!("{x},{y}")).collect();
        let ship = Ship::parse_unchecked(&format!("(SH: {})", points.join(" "))).expect("a shape");
        let mut player = Player::new(fields.pilot, &fields.short, Some(fields.team), Arc::new(ship));
        (player.user, player.standing.status) = (fields.short.to_ascii_uppercase(), Status::Tank);
        for dialect in dialects() {
            let bytes = written(|out| StreamPacket::Player(player.clone()).write(out, dialect));
            let Some(StreamPacket::Player(mut read)) = read_stream(&bytes, dialect)?.pop() else {
                panic!("no player");
            };
            let kept = points.len().min(if dialect.version().0 < 0x3200 { 16 } else { 24 });
            prop_assert_eq!(read.ship.outline(), &player.ship.outline()[..kept]);
            read.ship = Arc::clone(&player.ship);
            prop_assert_eq!(&read, &player);
        }
    }

    #[test]
    fn a_setup_returns(row in "[ x#asqw+<>rfcd%&bhygtimjk-]{1,300}") {
        let map = TINY.replace("x+ ", &row);
        let packets = read_stream(&setup_bytes(&map), plain(0x4501))?;
        prop_assert_eq!(packets.len(), 2);
        for dialect in dialects() {
            let bytes = written(|out| packets.iter().for_each(|packet| packet.write(out, dialect)));
            prop_assert_eq!(&read_stream(&bytes, dialect)?, &packets);
        }
    }

    #[test]
    fn datagrams_without_a_frame_return(Fields { number, short, long, .. } in fields()) {
        let segment = Segment { offset: number, stamp: !number, data: long.as_bytes() };
        for dialect in dialects() {
            let quit = written(|out| write_quit(out, &short, dialect));
            prop_assert_eq!(Downlink::read(&quit, dialect, None), Ok(Downlink::Quit(short.clone())));
            let stream = written(|out| segment.write(out));
            prop_assert_eq!(Downlink::read(&stream, dialect, None), Ok(Downlink::Stream(segment)));
            let rejoin = written(|out| write_rejoin(out, number));
            let expected = dialect.extensions().map(|_| Downlink::Rejoin(number));
            prop_assert_eq!(Downlink::read(&rejoin, dialect, None).ok(), expected);
        }
    }

    #[test]
    fn requests_and_their_refusals_return(fields in fields()) {
        for (version, greeting) in dialects().map(|dialect| (dialect.version(), dialect.extensions())) {
            for query in queries(&fields, version) {
                let (user, port) = (fields.short.clone(), fields.pilot.0);
                let detail = matches!(query, Query::Enter(_)).then(|| fields.long.clone());
                let request = Request { version, user, port, query, greeting };
                let reply = Reply { version, answer: Answer::refuse(&request, Refusal::LOCKED, detail) };
                prop_assert_eq!(Request::read(&written(|out| request.write(out))), Ok(request));
                prop_assert_eq!(Reply::read(&written(|out| reply.write(out))), Ok(reply));
            }
        }
    }

    #[test]
    fn answers_return(fields in fields()) {
        for dialect in dialects() {
            for answer in [
                Answer::Contact(dialect.extensions()),
                Answer::Status(fields.long.repeat(9)),
                Answer::Options(vec![fields.long.clone(), fields.short.clone()]),
                Answer::Queued(fields.pilot.0),
                Answer::Admitted { port: fields.pilot.0 },
                Answer::Key(fields.number),
                Answer::Done { code: 0x62 },
            ] {
                let reply = Reply { version: dialect.version(), answer };
                prop_assert_eq!(Reply::read(&written(|out| reply.write(out))), Ok(reply));
            }
        }
    }
}
