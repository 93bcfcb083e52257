//! Reads recordings of the original programs, to the last byte.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs;

use glam::Vec2;
use xpilot_formats::map::Extent;
use xpilot_pilot::view::{BeamKind, ObjectKind};
use xpilot_pilot::{HandlingSet, Meter, View};
use xpilot_wire::contact::{Answer, DEFAULT_PORT, Reply, Request};
use xpilot_wire::{
    ClientPacket, Dialect, Downlink, Fixture, Setup, StreamPacket, StreamReceiver, Version,
};

const CAPTURES: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../../shared/cases/captures"
);

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

struct Connection {
    dialect: Dialect,
    stream: StreamReceiver,
    setup: Option<Setup>,
}

/// Packets are counted under the headings and names that the recordings' README gives them.
#[derive(Default)]
struct Reader {
    connections: BTreeMap<u16, Connection>,
    counts: Counts,
}

#[derive(Default)]
struct Counts(BTreeMap<(&'static str, String), usize>);

impl Counts {
    fn add(&mut self, heading: &'static str, name: &str, more: usize) {
        *self.0.entry((heading, name.to_owned())).or_default() += more;
    }
}

impl Reader {
    fn line(&mut self, line: &str) -> Outcome {
        let record: serde_json::Value = serde_json::from_str(line)?;
        let hex = record["hex"].as_str().ok_or("no payload")?;
        let bytes = (0..hex.len())
            .step_by(2)
            .map(|at| u8::from_str_radix(&hex[at..at + 2], 16));
        let bytes = bytes.collect::<Result<Vec<_>, _>>()?;
        let port = record["port"].as_u64().ok_or("no port")? as u16;
        match (port, record["from"] == "server") {
            (DEFAULT_PORT, false) => {
                let mut again = Vec::new();
                let request = Request::read(&bytes)?;
                request.write(&mut again);
                self.counts
                    .add("Contact requests", contact_name(request.code()), 1);
                assert_eq!(again, bytes);
                Ok(())
            }
            (DEFAULT_PORT, true) => self.reply(&bytes),
            (_, false) => self.uplink(port, &bytes),
            (_, true) => self.downlink(port, &bytes),
        }
    }

    fn reply(&mut self, bytes: &[u8]) -> Outcome {
        let (reply, mut again) = (Reply::read(bytes)?, Vec::new());
        reply.write(&mut again);
        self.counts
            .add("Contact replies", contact_name(again[4]), 1);
        let (written, cut_entry) = bytes.split_at(again.len());
        assert_eq!(again, written);
        assert!(
            cut_entry.is_empty()
                || matches!(reply.answer, Answer::Options(_)) && !cut_entry.contains(&0)
        );
        if let Answer::Admitted { port } = reply.answer {
            let dialect = Dialect::new(reply.version, None);
            let stream = StreamReceiver::new(dialect);
            self.connections.entry(port).or_insert(Connection {
                dialect,
                stream,
                setup: None,
            });
        }
        Ok(())
    }

    fn uplink(&mut self, port: u16, bytes: &[u8]) -> Outcome {
        let dialect = self.connections[&port].dialect;
        let (mut rest, mut again) = (bytes, Vec::new());
        while !rest.is_empty() {
            let packet = ClientPacket::read(&mut rest, dialect)?;
            packet.write(&mut again, dialect);
            self.counts.add("Client packets", &client_name(&packet), 1);
        }
        assert_eq!(again, bytes);
        Ok(())
    }

    fn downlink(&mut self, port: u16, bytes: &[u8]) -> Outcome {
        let connection = self.connections.get_mut(&port).ok_or("unknown port")?;
        let mut count = |name, more| self.counts.add("Server packets", name, more);
        let extent = connection.setup.as_ref().map(|setup| setup.map.extent());
        let segment = match Downlink::read(bytes, connection.dialect, extent)? {
            Downlink::Quit(_) => {
                count("quit", 1);
                None
            }
            Downlink::Rejoin(_) => return Err("a packet of ours".into()),
            Downlink::Stream(segment) => Some(segment),
            Downlink::Frame(frame, segment) => {
                count_frame(&frame.view, &mut count);
                count_hud(&frame.view, connection.dialect.version(), &mut count);
                count_spent_meters(bytes, &frame.view, connection.dialect, extent, &mut count);
                count_buckets(&frame.view, extent.ok_or("no map")?, &mut count);
                segment
            }
        };
        if let Some(segment) = segment {
            count("reliable", 1);
            connection.stream.accept(segment);
        }
        while let Some(packet) = connection.stream.next_packet()? {
            self.counts.add("Stream packets", stream_name(&packet), 1);
            if let StreamPacket::Setup(setup) = packet {
                connection.setup = Some(setup);
            }
        }
        Ok(())
    }
}

fn count_frame(view: &View, count: &mut impl FnMut(&'static str, usize)) {
    count("start", 1);
    count("end", 1);
    count("ship", view.ships.len());
    count("paused", view.paused.len());
    count("ball", view.balls.len());
    count("fuel", view.stations.len());
    count("cannon", view.cannons.len());
    count("target", view.targets.len());
    for beam in &view.beams {
        let name = match beam.kind {
            BeamKind::Refuel => "refuel",
            BeamKind::Transporter => "trans",
            _ => "connector",
        };
        count(name, 1);
    }
    for object in &view.objects {
        let name = match object.kind {
            ObjectKind::Item(_) => "item",
            ObjectKind::Mine { .. } => "mine",
            ObjectKind::Missile { .. } => "missile",
            ObjectKind::Laser { .. } => "laser",
            ObjectKind::Ecm { .. } => "ecm",
            ObjectKind::Wreckage { .. } => "wreckage",
            ObjectKind::Asteroid { .. } => "asteroid",
            ObjectKind::Wormhole => "wormhole",
        };
        count(name, 1);
    }
}

fn count_hud(view: &View, version: Version, count: &mut impl FnMut(&'static str, usize)) {
    let hud = &view.hud;
    count("time_left", hud.time_left.is_some().into());
    if view.blinded > 0 {
        return count("damaged", 1);
    }
    count("self", 1);
    count("modifiers", 1);
    count(
        "self_items",
        (version.0 >= 0x4203 && hud.items.held().count() > 0).into(),
    );
    count("loseitem", hud.selected_item.is_some().into());
    match version.0 {
        0x4401.. => count("fastradar", view.radar.len().div_ceil(255)),
        _ => count("radar", view.radar.len()),
    }
    for countdown in &hud.countdowns {
        let name = match countdown.meter {
            Meter::EmergencyThrust => "thrusttime",
            Meter::EmergencyShield => "shieldtime",
            Meter::Phasing => "phasingtime",
            Meter::SelfDestruct => "destruct",
            Meter::Shutdown => "shutdown",
            Meter::RoundDelay => "rounddelay",
            other => panic!("no original sends {other:?}"),
        };
        count(name, 1);
    }
}

/// A view leaves out a meter that has no frames left, so this finds one by giving it a frame.
fn count_spent_meters(
    bytes: &[u8],
    view: &View,
    dialect: Dialect,
    extent: Option<Extent>,
    count: &mut impl FnMut(&'static str, usize),
) {
    for (at, window) in bytes.windows(3).enumerate() {
        let name = match window {
            [70, 0, 0] => "thrusttime",
            [78, 0, 0] => "rounddelay",
            _ => continue,
        };
        let mut revived = bytes.to_vec();
        revived[at + 2] = 1;
        if let Ok(Downlink::Frame(frame, _)) = Downlink::read(&revived, dialect, extent) {
            count(
                name,
                frame.view.hud.countdowns.len() - view.hud.countdowns.len(),
            );
        }
    }
}

/// There is a packet for each colour in each tile of the view, so this checks where particles land.
fn count_buckets(view: &View, extent: Extent, count: &mut impl FnMut(&'static str, usize)) {
    let tile = |position: Vec2| {
        let offset = extent.offset(view.centre, position).as_ivec2() + view.size / 2;
        (offset / 256).to_array()
    };
    let shots = view
        .shots
        .iter()
        .map(|shot| (tile(shot.position), shot.kind as u8));
    count("fastshot", shots.collect::<BTreeSet<_>>().len());
    let sparks = view
        .sparks
        .iter()
        .map(|spark| (tile(spark.position), spark.life, spark.blue));
    count("debris", sparks.collect::<BTreeSet<_>>().len());
}

fn contact_name(code: u8) -> &'static str {
    match code {
        0x00 => "enter_game",
        0x01 => "enter_queue",
        0x21 => "status",
        0x28 => "option_list",
        0x31 => "contact",
        0x62 => "lock",
        0x63 => "message",
        0x64 => "shutdown",
        0x65 => "kick",
        0x66 => "max_robots",
        0x67 => "tune",
        0x69 => "credentials",
        _ => "unknown",
    }
}

fn client_name(packet: &ClientPacket) -> String {
    let name = match packet {
        ClientPacket::Tune(HandlingSet::Active, control, _) => format!("{control:?}"),
        ClientPacket::Tune(HandlingSet::Spare, control, _) => format!("{control:?}_s"),
        ClientPacket::Seen {
            fixture: Fixture::Station,
            ..
        } => "ack_fuel".to_owned(),
        ClientPacket::Seen { fixture, .. } => format!("ack_{fixture:?}"),
        ClientPacket::Pointer(_) => "pointer_move".to_owned(),
        ClientPacket::FrameRate(_) => "async_fps".to_owned(),
        _ => format!("{packet:?}")
            .chars()
            .take_while(char::is_ascii_alphabetic)
            .collect(),
    };
    name.to_ascii_lowercase()
}

fn stream_name(packet: &StreamPacket) -> &'static str {
    match packet {
        StreamPacket::Reply { .. } => "reply",
        StreamPacket::Magic(_) => "magic",
        StreamPacket::Setup(_) => "setup",
        StreamPacket::Message(_) => "message",
        StreamPacket::Player(_) | StreamPacket::OwnPlayer(_) => "player",
        StreamPacket::Team(..) => "team",
        StreamPacket::Score { .. } => "score",
        StreamPacket::TeamScore(..) => "team_score",
        StreamPacket::Base(..) => "base",
        StreamPacket::Leave(_) => "leave",
        StreamPacket::War { .. } => "war",
        StreamPacket::Seek { .. } => "seek",
        StreamPacket::Award { .. } => "score_object",
        StreamPacket::Timing { .. } => "timing",
        StreamPacket::TalkAck(_) => "talk_ack",
        StreamPacket::Motd { .. } => "motd",
        StreamPacket::Share(_) | StreamPacket::ChangeAck(..) | StreamPacket::Rules(_) => "ours",
        StreamPacket::Reserved => "string",
        StreamPacket::Spectator
        | StreamPacket::Results(_)
        | StreamPacket::Death(..)
        | StreamPacket::BadgeRequest(_) => "ours",
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_byte_of_the_captures_is_read() -> Outcome {
    let readme = fs::read_to_string(format!("{CAPTURES}/README.md"))?;
    let table = readme.split("## Packet counts").nth(1).ok_or("no table")?;
    let rows = table
        .lines()
        .filter_map(|row| row.strip_prefix('|')?.strip_suffix('|'));
    let rows: Vec<Vec<_>> = rows
        .map(|row| row.split('|').map(str::trim).collect())
        .collect();
    assert_eq!(rows[0].len(), 10, "the names, and nine files");

    for (column, file) in rows[0].iter().enumerate().skip(1) {
        let mut reader = Reader::default();
        for (number, line) in
            (1..).zip(fs::read_to_string(format!("{CAPTURES}/{file}.jsonl"))?.lines())
        {
            reader
                .line(line)
                .map_err(|error| format!("{file}:{number}: {error}"))?;
        }
        assert!(
            !reader
                .connections
                .values()
                .any(|connection| connection.stream.has_unread())
        );
        let (mut heading, mut listed) = (None, BTreeMap::new());
        for row in &rows {
            if row[0].starts_with("**") {
                heading = Some(row[0].trim_matches('*'));
            } else if let (Some(heading), Ok(count)) = (heading, row[column].parse()) {
                listed.insert((heading, row[0].to_owned()), count);
            }
        }
        reader.counts.0.retain(|_, &mut count| count > 0);
        assert_eq!(reader.counts.0, listed, "{file}");
    }
    Ok(())
}

#[test]
#[ignore = "needs ../shared"]
fn our_setup_block_has_the_blocks_that_the_original_sends() -> Outcome {
    use xpilot_formats::{Source, map, options::Layers};

    for (file, map) in [
        ("455-455-teams", "teams.xp"),
        ("455-455-solo", "range.xp"),
        ("455-455-items", "arena.xp"),
    ] {
        let mut reader = Reader::default();
        fs::read_to_string(format!("{CAPTURES}/{file}.jsonl"))?
            .lines()
            .try_for_each(|line| reader.line(line))?;
        let connection = reader
            .connections
            .into_values()
            .next()
            .ok_or("no connection")?;
        let theirs = connection.setup.ok_or("no setup")?.map;

        let loaded = map::load(
            &Source::decode(map, &fs::read(format!("{CAPTURES}/{map}"))?)?,
            &Layers::stock(),
        );
        let mut data = Vec::new();
        StreamPacket::Magic(0).write(&mut data, connection.dialect);
        StreamPacket::Setup(Setup::new(
            loaded.map.ok_or("no map")?.into(),
            &loaded.rules,
        ))
        .write(&mut data, connection.dialect);
        let mut stream = StreamReceiver::new(connection.dialect);
        stream.accept(xpilot_wire::Segment {
            offset: 0,
            stamp: 0,
            data: &data,
        });
        stream.next_packet()?;
        let Some(StreamPacket::Setup(ours)) = stream.next_packet()? else {
            panic!("no setup")
        };
        assert_eq!(ours.map, theirs, "{map}");
    }
    Ok(())
}
