//! From a view to a datagram.

use bytes::BufMut;
use glam::Vec2;
use xpilot_formats::Map;
use xpilot_formats::map::Extent;
use xpilot_pilot::{Meter, PilotId, View};

use super::fixtures::Ledger;
use super::particles::{self, MAX_SPARK_COLOURS};
use super::prediction::{self, ExactShip, Omitted, Receipt};
use super::{bodies, hud, motion, radar};
use crate::codec::{Put, Result, SHORT};
use crate::{Dialect, Extensions, Fixture, MAX_DATAGRAM, Segment, code};

const END_SIZE: usize = 5;
/// Clients keep the last round delay that they saw, so its end is sent in this many frames.
const ROUND_DELAY_ECHOES: u8 = 16;
/// So many more sparks than were last sent mean an explosion, which does not wait for the next tick.
const BURST: usize = 24;

/// Writes one connection's frames, and remembers which map state its client has yet to confirm.
#[derive(Debug)]
pub struct FrameWriter {
    dialect: Dialect,
    extent: Extent,
    spark_colours: u8,
    ledger: Ledger,
    round_delay_echoes: u8,
    /// The tick whose radar has been sent, and how many sparks were last sent.
    told: (u32, usize),
    /// Whom a spectator's view follows.
    eyes: Option<PilotId>,
}

impl FrameWriter {
    pub fn new(dialect: Dialect, map: &Map) -> Self {
        Self {
            dialect,
            extent: map.extent(),
            spark_colours: 0,
            ledger: Ledger::new(map, dialect),
            round_delay_echoes: 0,
            told: (0, 0),
            eyes: None,
        }
    }

    /// Appends a frame that any number of spectators can be sent. It depends on no earlier one: it
    /// has all of the map's state in sight that is not as it was at the start.
    pub fn write_shared(
        out: &mut Vec<u8>,
        dialect: Dialect,
        map: &Map,
        view: &View,
        eyes: Option<PilotId>,
    ) {
        let mut writer = Self {
            spark_colours: MAX_SPARK_COLOURS,
            eyes,
            ..Self::new(dialect, map)
        };
        writer.write(out, view, 0, None);
    }

    /// From [`ClientPacket::Display`](crate::ClientPacket::Display).
    pub fn set_spark_colours(&mut self, colours: u8) {
        self.spark_colours = colours.min(MAX_SPARK_COLOURS);
    }

    /// From [`ClientPacket::Seen`](crate::ClientPacket::Seen).
    pub fn confirm(&mut self, fixture: Fixture, index: u16, frame: u32) -> Result<()> {
        self.ledger.confirm(fixture, index, frame)
    }

    /// Appends one datagram. The segment always gets its room; of the view, what matters least to
    /// a pilot is written last and so is the first to be left out.
    pub fn write(
        &mut self,
        out: &mut Vec<u8>,
        view: &View,
        key_sequence: u32,
        segment: Option<Segment<'_>>,
    ) {
        self.write_step(out, view, key_sequence, None, segment);
    }

    /// The same, with what a client that has [`Extensions::PREDICTION`] is told besides. Sparks, the
    /// radar and the map's state then come only in the first of a tick's frames.
    pub fn write_step(
        &mut self,
        out: &mut Vec<u8>,
        view: &View,
        key_sequence: u32,
        prediction: Option<(Receipt, Option<ExactShip>)>,
        segment: Option<Segment<'_>>,
    ) {
        let room = MAX_DATAGRAM.saturating_sub(END_SIZE + segment.map_or(0, |tail| tail.size()));
        let mut page = Page {
            end: out.len() + room,
            out,
            dialect: self.dialect,
            extent: self.extent,
            frame: view.tick,
        };
        page.out.put_u8(code::START);
        page.out.put_u32(view.tick);
        page.out.put_u32(key_sequence);
        if let Some(pilot) = self.eyes {
            page.out.put_u8(code::EYES);
            page.out.put_pilot(pilot);
        }
        let mut omitted = Omitted::default();
        if let Some((receipt, own_ship)) = prediction {
            omitted = self.omit(view);
            prediction::write_step(page.out, view.step, omitted, receipt);
            own_ship.into_iter().for_each(|ship| ship.write(page.out));
        }
        hud::write_time_left(&mut page, &view.hud);
        if view.blinded > 0 {
            page.out.put_slice(&[code::DAMAGED, view.blinded]);
        } else {
            self.write_sight(&mut page, view, omitted);
        }
        out.put_u8(code::END);
        out.put_u32(view.tick);
        if let Some(segment) = segment {
            segment.write(out);
        }
    }

    fn omit(&mut self, view: &View) -> Omitted {
        let (tick, count) = &mut self.told;
        let radar = std::mem::replace(tick, view.tick) == view.tick;
        let sparks = radar && view.sparks.len() < *count + BURST;
        if !sparks {
            *count = view.sparks.len();
        }
        Omitted { sparks, radar }
    }

    fn write_sight(&mut self, page: &mut Page<'_>, view: &View, omitted: Omitted) {
        hud::write(page, view, self.spark_colours);
        if view
            .hud
            .countdowns
            .iter()
            .any(|countdown| countdown.meter == Meter::RoundDelay)
        {
            self.round_delay_echoes = ROUND_DELAY_ECHOES;
        } else if self.round_delay_echoes > 0 {
            self.round_delay_echoes -= 1;
            hud::write_meter(page, Meter::RoundDelay, 0, 1);
        }
        // A client confirms the map's state by the frame's number, so a number must tell only one.
        if !omitted.radar {
            self.ledger.write(page, view);
        }
        bodies::write(page, view);
        radar::write(page, if omitted.radar { &[] } else { &view.radar });
        let sparks = if omitted.sparks { &[] } else { &*view.sparks };
        particles::write(page, view, sparks, self.spark_colours);
    }
}

/// Appends the datagram that ends a connection: `4, s reason`.
pub fn write_quit(out: &mut Vec<u8>, reason: &str, dialect: Dialect) {
    out.put_u8(code::QUIT);
    out.put_text(reason, SHORT, dialect.charset());
}

/// A frame that is being written.
pub(super) struct Page<'a> {
    pub(super) out: &'a mut Vec<u8>,
    pub(super) dialect: Dialect,
    pub(super) extent: Extent,
    /// Its number.
    pub(super) frame: u32,
    /// The length that `out` may reach.
    end: usize,
}

impl Page<'_> {
    pub(super) fn room(&self) -> usize {
        self.end.saturating_sub(self.out.len())
    }

    /// Keeps what `write` appends only if all of it fits.
    pub(super) fn fit(&mut self, write: impl FnOnce(&mut Self)) {
        let before = self.out.len();
        write(self);
        if self.out.len() > self.end {
            self.out.truncate(before);
        }
    }

    /// Starts a packet whose first field is a position.
    pub(super) fn begin(&mut self, code: u8, position: Vec2) {
        self.out.put_u8(code);
        motion::put_position(self.out, position);
    }

    /// Refines the packet just written, for a client that understands it.
    pub(super) fn motion(&mut self, position: Vec2, velocity: Vec2) {
        if self.dialect.uses(Extensions::MOTION) {
            motion::write(self.out, position, velocity);
        }
    }
}

/// `115, u32 change`: a datagram that ends a connection and asks the client to log in again. Only for
/// clients with [`Extensions::REJOIN`](crate::Extensions::REJOIN). It may be repeated freely, since a
/// client obeys each number once; so `change` must differ from that of the change before.
pub fn write_rejoin(out: &mut Vec<u8>, change: u32) {
    out.put_u8(code::REJOIN);
    out.put_u32(change);
}
