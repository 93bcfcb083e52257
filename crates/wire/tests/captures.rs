//! Reads recordings of the original programs, to the last byte.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;

use xpilot_pilot::View;
use xpilot_pilot::view::{BeamKind, ObjectKind};
use xpilot_wire::contact::{Answer, DEFAULT_PORT, Reply, Request};
use xpilot_wire::{ClientPacket, Dialect, Downlink, Setup, StreamPacket, StreamReceiver};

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

/// Packets are counted under the names that the recordings' README gives them.
#[derive(Default)]
struct Reader {
    connections: BTreeMap<u16, Connection>,
    counts: BTreeMap<&'static str, usize>,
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
                Request::read(&bytes)?.write(&mut again);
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
            ClientPacket::read(&mut rest, dialect)?.write(&mut again, dialect);
        }
        assert_eq!(again, bytes);
        Ok(())
    }

    fn downlink(&mut self, port: u16, bytes: &[u8]) -> Outcome {
        let connection = self.connections.get_mut(&port).ok_or("unknown port")?;
        let mut count = |name, more| *self.counts.entry(name).or_default() += more;
        let grid = connection.setup.as_ref().map(|setup| setup.map.grid());
        let segment = match Downlink::read(bytes, connection.dialect, grid)? {
            Downlink::Quit(_) | Downlink::Rejoin(_) => None,
            Downlink::Stream(segment) => Some(segment),
            Downlink::Frame(frame, segment) => {
                count_frame(&frame.view, &mut count);
                segment
            }
        };
        if let Some(segment) = segment {
            count("reliable", 1);
            connection.stream.accept(segment);
        }
        while let Some(packet) = connection.stream.next_packet()? {
            count(stream_name(&packet), 1);
            if let StreamPacket::Setup(setup) = packet {
                connection.setup = Some(setup);
            }
        }
        Ok(())
    }
}

fn count_frame(view: &View, count: &mut impl FnMut(&'static str, usize)) {
    count("start", 1);
    count(if view.blinded > 0 { "damaged" } else { "self" }, 1);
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
            BeamKind::Connector | BeamKind::Tractor => "connector",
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

fn stream_name(packet: &StreamPacket) -> &'static str {
    match packet {
        StreamPacket::Reply { .. } => "reply",
        StreamPacket::Magic(_) => "magic",
        StreamPacket::Setup(_) => "setup",
        StreamPacket::Message(_) => "message",
        StreamPacket::Player(_) => "player",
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
        StreamPacket::Reserved => "string",
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_byte_of_the_captures_is_read() -> Outcome {
    let readme = fs::read_to_string(format!("{CAPTURES}/README.md"))?;
    let cells = |row: &str| {
        row.split('|')
            .skip(2)
            .map(|cell| cell.trim().to_owned())
            .collect()
    };
    // The last row of a name is that of the server's packet, where a client has one too.
    let row = |name: &str| {
        readme
            .lines()
            .rfind(|row| row.starts_with(&format!("| {name}|")))
            .map(cells)
    };
    let files: Vec<String> = row("").ok_or("no table")?;
    assert_eq!(files.len(), 10, "nine files and the row's end");

    for (column, file) in files[..9].iter().enumerate() {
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
        assert_eq!(reader.counts.is_empty(), file.ends_with("contact"));
        for (name, count) in reader.counts {
            let listed = row(&format!("{name} ")).ok_or(name)?[column]
                .parse()
                .unwrap_or(0);
            assert_eq!(count, listed, "{name} in {file}");
        }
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
