//! Exhaust, debris and wreckage. They are not for show: they push ships, and the last two can kill.

use serde::{Deserialize, Serialize};
use xpilot_motion::Body;

use super::owner::{ObjectId, Owner};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum SparkKind {
    /// Spares its own ship until it has bounced off a wall.
    Exhaust { blue: bool, bounced: bool },
    /// From a ship's bounce; always spares that ship.
    Scrape,
    /// Drains fuel, shield or not. A mine's counts as a shove.
    Debris { shoves: bool },
    /// Debris that is large enough to see spin, by `spin` heading steps a tick.
    Wreckage { shape: u8, size: u8, spin: u8 },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Spark {
    pub(crate) id: ObjectId,
    pub(crate) body: Body,
    /// Steps left; 0 once something has swallowed it.
    pub(crate) life: i32,
    pub(crate) kind: SparkKind,
    /// Pixels added to a ship's radius.
    pub(crate) reach: u8,
    pub(crate) owner: Owner,
    /// It is shown to pilots who ask for a larger share of sparks than this.
    pub(crate) faintness: u8,
}

impl Spark {
    /// In the whole world; a burst beyond it is cut short.
    pub(crate) const MOST: usize = 16_384;
    /// That of the largest wreckage.
    pub(crate) const LONGEST_REACH: u8 = u8::MAX / 16;

    /// It pushes what it hits, and does no harm.
    pub(crate) fn is_gas(&self) -> bool {
        match self.kind {
            SparkKind::Exhaust { .. } | SparkKind::Scrape => true,
            SparkKind::Debris { .. } | SparkKind::Wreckage { .. } => false,
        }
    }

    pub(crate) fn shuns_owner(&self) -> bool {
        self.is_gas() && !matches!(self.kind, SparkKind::Exhaust { bounced: true, .. })
    }
}
