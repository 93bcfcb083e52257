//! The byte stream from server to client, carried in segments and acknowledged by offset.

use std::collections::BTreeMap;

use bytes::{Buf, BufMut, Bytes, BytesMut};

use crate::codec::{Get, Malformed, Result};
use crate::{ClientPacket, Dialect, Setup, StreamPacket, code};

const MAX_SEGMENT: usize = 1024;
/// As much as an original client can hold unread.
const WINDOW: usize = 4096;
/// For a whole polygon map, whose textures may be large. A socket's usual buffer holds this much.
const WIDE_WINDOW: usize = 64 * MAX_SEGMENT;
/// So many acknowledgements of nothing new mean that a segment is lost, and not just late.
const REPEATS_AFTER_A_LOSS: u8 = 3;

/// `42, i16 length, i32 offset, i32 stamp, data`: a datagram of its own, or the tail of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment<'a> {
    pub offset: u32,
    /// Counts the server's ticks, from any start. The acknowledgement echoes it.
    pub stamp: u32,
    pub data: &'a [u8],
}

impl<'a> Segment<'a> {
    pub fn write(&self, out: &mut Vec<u8>) {
        out.put_u8(code::RELIABLE);
        out.put_u16(self.data.len() as u16);
        out.put_u32(self.offset);
        out.put_u32(self.stamp);
        out.put_slice(self.data);
    }

    /// In bytes, as it is written.
    pub fn size(&self) -> usize {
        11 + self.data.len()
    }

    /// What follows the type byte.
    pub(crate) fn read(input: &mut &'a [u8]) -> Result<Self> {
        let length = input.try_get_u16()?;
        Ok(Self {
            offset: input.try_get_u32()?,
            stamp: input.try_get_u32()?,
            data: input.get_slice(length.into())?,
        })
    }
}

/// The server's half. Clients drop what follows a gap, so after a loss it starts again from the
/// first unacknowledged byte. Time is counted in the server's ticks.
///
/// While our own client takes a whole polygon map, it keeps what follows a gap. Then the window
/// widens with each acknowledgement, and a lost segment is sent again by itself.
#[derive(Debug)]
pub struct StreamSender {
    dialect: Dialect,
    fps: u32,
    unacknowledged: BytesMut,
    /// What follows those bytes. Connections share a map's images, and copy them only as they go.
    waiting: Bytes,
    /// The offset of the first of those bytes.
    offset: u32,
    /// How many of them are on their way.
    in_flight: usize,
    window: usize,
    /// Acknowledgements in a row that covered nothing new.
    repeats: u8,
    /// How many of the bytes on their way were sent before a loss was noticed.
    suspect: usize,
    is_first_lost: bool,
    round_trip: f32,
    patience: u32,
    waiting_since: u32,
}

impl StreamSender {
    pub fn new(dialect: Dialect, fps: u16) -> Self {
        let fps = u32::from(fps);
        Self {
            dialect,
            fps,
            unacknowledged: BytesMut::new(),
            offset: 0,
            waiting: Bytes::new(),
            in_flight: 0,
            window: WINDOW,
            repeats: 0,
            suspect: 0,
            is_first_lost: false,
            round_trip: fps as f32 / 4.0,
            patience: fps / 2 + 1,
            waiting_since: 0,
        }
    }

    pub fn queue(&mut self, packet: &StreamPacket) {
        (self.unacknowledged).extend_from_slice(&std::mem::take(&mut self.waiting));
        let mut bytes = Vec::new();
        if let StreamPacket::Setup(setup) = packet {
            self.waiting = setup.write(&mut bytes, self.dialect);
            self.dialect = self.dialect.on(&setup.map);
        } else {
            packet.write(&mut bytes, self.dialect);
        }
        self.unacknowledged.extend_from_slice(&bytes);
    }

    /// The packets as this stream would carry them, for [`queue_encoded`](Self::queue_encoded).
    pub fn encode(&self, packets: &[StreamPacket]) -> Vec<u8> {
        let mut bytes = Vec::new();
        packets
            .iter()
            .for_each(|it| it.write(&mut bytes, self.dialect));
        bytes
    }

    /// Takes what a stream of the same dialect and map has encoded, so that many can share that work.
    pub fn queue_encoded(&mut self, bytes: &[u8]) {
        (self.unacknowledged).extend_from_slice(&std::mem::take(&mut self.waiting));
        self.unacknowledged.extend_from_slice(bytes);
    }

    /// The bytes that are queued or on their way. It is for the caller to set a limit.
    pub fn backlog(&self) -> usize {
        self.unacknowledged.len() + self.waiting.len()
    }

    /// The next segment that is due, new or repeated.
    pub fn poll_segment(&mut self, tick: u32) -> Option<Segment<'_>> {
        if self.in_flight > 0 && tick.wrapping_sub(self.waiting_since) >= self.patience {
            (self.in_flight, self.window, self.suspect) = (0, WINDOW, 0);
            self.patience = (2 * self.patience).min(self.fps + 1);
        }
        let limit = self.backlog().min(self.window);
        if let Some(more @ 1..) = limit.checked_sub(self.unacknowledged.len()) {
            (self.unacknowledged).extend_from_slice(&self.waiting.split_to(more));
        }
        if std::mem::take(&mut self.is_first_lost) && self.in_flight > 0 {
            return Some(Segment {
                offset: self.offset,
                stamp: tick,
                data: &self.unacknowledged[..self.in_flight.min(MAX_SEGMENT)],
            });
        }
        if self.in_flight >= limit {
            return None;
        }
        if self.in_flight == 0 {
            self.waiting_since = tick;
        }
        // While it all fits, the old bytes ride along, which mends a loss without waiting.
        let start = if limit <= MAX_SEGMENT {
            0
        } else {
            self.in_flight
        };
        self.in_flight = limit.min(start + MAX_SEGMENT);
        Some(Segment {
            offset: self.offset.wrapping_add(start as u32),
            stamp: tick,
            data: &self.unacknowledged[start..self.in_flight],
        })
    }

    /// Takes a [`ClientPacket::Ack`], and returns how many bytes it newly covers.
    pub fn acknowledge(&mut self, offset: u32, stamp: u32, tick: u32) -> Result<usize> {
        let covered = match usize::try_from(offset.wrapping_sub(self.offset).cast_signed()) {
            Ok(0) if self.window > WINDOW && self.suspect == 0 => {
                self.repeats = self.repeats.saturating_add(1);
                if self.repeats == REPEATS_AFTER_A_LOSS {
                    (self.is_first_lost, self.suspect) = (true, self.in_flight);
                }
                return Ok(0);
            }
            Ok(0) | Err(_) => return Ok(0),
            Ok(covered) if covered <= self.unacknowledged.len() => covered,
            Ok(_) => return Err(Malformed::Invalid("ack")),
        };
        self.unacknowledged.advance(covered);
        if self.unacknowledged.is_empty() {
            // Lets go of the memory that a large map took.
            self.unacknowledged = BytesMut::new();
        }
        self.window = match self.dialect.has_whole_map() && self.backlog() > 0 {
            true => WIDE_WINDOW.min(self.window + covered),
            false => WINDOW,
        };
        // An answer that stops short of what was sent before the loss shows the next gap.
        self.suspect = self.suspect.saturating_sub(covered);
        (self.is_first_lost, self.repeats) = (self.suspect > 0, 0);
        self.offset = offset;
        self.in_flight = self.in_flight.saturating_sub(covered);
        self.waiting_since = tick;
        let sample = tick.wrapping_sub(stamp).min(self.fps) as f32;
        self.round_trip += (sample - self.round_trip) / 4.0;
        self.patience = ((1.5 * self.round_trip) as u32 + 2).clamp(self.fps / 8 + 1, self.fps + 1);
        Ok(covered)
    }
}

/// The client's half. Call [`next_packet`](Self::next_packet) until it has none after each segment;
/// it then never holds more than one packet and one window.
#[derive(Debug)]
pub struct StreamReceiver {
    dialect: Dialect,
    unread: BytesMut,
    /// The offset of the next byte wanted.
    offset: u32,
    /// The segments of a whole map that have come after a gap, by their offset.
    early: BTreeMap<u32, Vec<u8>>,
    setup_is_next: bool,
}

impl StreamReceiver {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            unread: BytesMut::new(),
            offset: 0,
            early: BTreeMap::new(),
            setup_is_next: false,
        }
    }

    /// Keeps what is new in a segment, and returns the answer to it.
    pub fn accept(&mut self, segment: Segment<'_>) -> ClientPacket {
        self.append(segment.offset, segment.data);
        if segment.offset > self.offset
            && (self.setup_is_next && self.dialect.has_whole_map())
            && segment.data.len() <= MAX_SEGMENT
            && self.early.len() < WIDE_WINDOW / MAX_SEGMENT
        {
            self.early.insert(segment.offset, segment.data.to_vec());
        }
        while let Some(next) = self.early.first_entry()
            && *next.key() <= self.offset
        {
            let (offset, data) = next.remove_entry();
            self.append(offset, &data);
        }
        ClientPacket::Ack {
            offset: self.offset,
            stamp: segment.stamp,
        }
    }

    fn append(&mut self, offset: u32, data: &[u8]) {
        let known = self.offset.wrapping_sub(offset) as usize;
        let fresh = data.get(known..).unwrap_or_default();
        self.unread.extend_from_slice(fresh);
        self.offset = self.offset.wrapping_add(fresh.len() as u32);
    }

    /// After an error the stream cannot go on.
    pub fn next_packet(&mut self) -> Result<Option<StreamPacket>> {
        let mut input = &self.unread[..];
        let packet = if self.setup_is_next {
            Setup::read(&mut input, self.dialect).map(StreamPacket::Setup)
        } else {
            StreamPacket::read(&mut input, self.dialect)
        };
        let packet = match packet {
            Err(Malformed::Truncated) => return Ok(None),
            packet => packet?,
        };
        self.unread.advance(self.unread.len() - input.len());
        if let StreamPacket::Setup(setup) = &packet {
            self.dialect = self.dialect.on(&setup.map);
            // Lets go of the memory that a large map took.
            self.unread = self.unread[..].into();
        }
        self.setup_is_next = matches!(packet, StreamPacket::Magic(_));
        Ok(Some(packet))
    }

    /// Whether the stream has stopped in the middle of a packet.
    pub fn has_unread(&self) -> bool {
        !self.unread.is_empty()
    }
}
