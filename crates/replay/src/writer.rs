//! From takes to bytes.

use std::io::{self, Write};

use xpilot_sim::Command;

use crate::container::{FileWriter, RecordingKind};
use crate::recorder::{Happening, Take};
use crate::stored::{Entry, HeldKeys, Order, StepBudget, changes_a_world};

/// Writes each take as it comes, so that what is there can be played even if it never finishes.
#[derive(Debug)]
pub struct Writer<W> {
    /// `None` after a failure, since nothing after a gap can be played.
    file: Option<FileWriter<W>>,
}

impl<W: Write> Writer<W> {
    /// Writes the header. `out` needs no buffer.
    pub fn new(out: W) -> io::Result<Self> {
        FileWriter::new(out, RecordingKind::Game).map(|file| Self { file: Some(file) })
    }

    /// # Errors
    /// `out` fails, the recording would pass [`MAX_BYTES`](crate::MAX_BYTES), or the take holds
    /// something that could not be read back. What was written stays good, and nothing more is.
    pub fn write(&mut self, take: Take) -> io::Result<()> {
        let mut file = self.file.take().ok_or_else(stopped)?;
        let entries = encode(take.happenings)
            .map_err(|why| io::Error::new(io::ErrorKind::InvalidInput, why))?;
        file.block(take.label, &entries)?;
        self.file = Some(file);
        Ok(())
    }

    /// Marks the recording as complete.
    pub fn finish(self) -> io::Result<W> {
        self.file.ok_or_else(stopped)?.finish()
    }
}

fn stopped() -> io::Error {
    io::Error::other("the recording has stopped at an earlier failure")
}

fn encode(happenings: Vec<Happening>) -> Result<Vec<u8>, String> {
    let (mut bytes, mut held_keys, mut budget) =
        (Vec::new(), HeldKeys::default(), StepBudget::default());
    for happening in happenings {
        let entry = match happening {
            Happening::Begin(world) => Entry::begin(&world)?,
            Happening::Budget(fresh) => {
                budget = fresh;
                continue;
            }
            Happening::Command(command) => {
                budget.spend(&command)?;
                match command {
                    Command::Input(pilot, input) => held_keys.store(pilot, input),
                    // A world rejects these, but a later one might not. The host's options
                    // may also be secret.
                    Command::Set(setting) if !changes_a_world(&setting) => continue,
                    _ => Entry::Order(order(&command)?),
                }
            }
            Happening::Ready(entry) => *entry,
            Happening::Step => Entry::Step,
            Happening::Gap => return Err("the world has changed without its recorder".into()),
        };
        bytes = postcard::to_extend(&entry, bytes).map_err(|cause| cause.to_string())?;
    }
    Ok(bytes)
}

fn order(command: &Command) -> Result<Order, String> {
    let order = Order::store(command).ok_or_else(|| format!("cannot record {command:?}"))?;
    order.restore().map(|_| order)
}
