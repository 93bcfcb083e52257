//! Who the robots are: their names, ships and tempers.

use std::sync::Arc;

use xpilot_formats::Ship;
use xpilot_formats::robots::Record;
use xpilot_wire::names;

const NAMES: [&str; 32] = [
    "Comet", "Sprocket", "Nebula", "Gizmo", "Quasar", "Rivet", "Zenith", "Tinsel", "Pulsar",
    "Widget", "Eclipse", "Flywheel", "Meteor", "Dynamo", "Parsec", "Gasket", "Photon", "Ratchet",
    "Apogee", "Piston", "Vortex", "Gimbal", "Equinox", "Solder", "Neutrino", "Turbine", "Solstice",
    "Magnet", "Parallax", "Toggle", "Stardust", "Cobalt",
];

pub(super) struct Cast {
    /// Never empty.
    records: Vec<Record>,
    /// They take turns, so that the least used comes next.
    turn: usize,
}

impl Cast {
    /// Without `records`, our own names take `ships` in turn.
    pub(super) fn new(mut records: Vec<Record>, ships: &[Arc<Ship>], seed: u64) -> Self {
        if records.is_empty() {
            let mut ships = ships.iter().cycle();
            records.extend(NAMES.map(|name| {
                let mut record = Record::default();
                (record.name, record.ship) = (name.to_owned(), ships.next().cloned());
                record
            }));
        }
        Self {
            turn: (seed % records.len() as u64) as usize,
            records,
        }
    }

    /// The next whose name is free. Once all are taken they come round again with a number.
    pub(super) fn next(&mut self, is_taken: impl Fn(&str) -> bool) -> Record {
        let (count, mut tried) = (self.records.len(), 0);
        loop {
            let mut record = self.records[self.turn].clone();
            record.name = names::nick(&match tried / count {
                0 => record.name,
                round => format!("{:.10} {}", record.name, round + 1),
            });
            (self.turn, tried) = ((self.turn + 1) % count, tried + 1);
            if !is_taken(&record.name) {
                return record;
            }
        }
    }
}
