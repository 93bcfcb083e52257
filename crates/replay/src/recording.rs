//! A file, and how much of it is sound.

use std::time::Duration;

use crate::container::{FileReader, Flaw, HEADER_BYTES, Label, StoredBlock};
use crate::{BlockStart, Error, Header, MAX_BYTES};

/// What follows the part of a recording that can be played.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    Complete,
    /// Its writer was killed, ran out of room, or is still at work.
    CutOff(BlockStart),
    Fault(Error),
}

/// A file whose checksums have been checked. Only a [`Playback`](crate::Playback) can tell whether
/// it gives the game that was recorded.
#[derive(Clone, Debug)]
pub struct Recording {
    header: Header,
    bytes: Vec<u8>,
    /// Of the part that can be played.
    end: BlockStart,
    ending: Ending,
}

impl Recording {
    pub(crate) const START: BlockStart = BlockStart {
        byte: HEADER_BYTES,
        time: Duration::ZERO,
    };

    /// # Errors
    /// It is no recording, or is one of a newer release. For damage after the header, see
    /// [`ending`](Self::ending).
    pub fn new(bytes: Vec<u8>) -> Result<Self, Error> {
        let (header, mut reader) = FileReader::open(&bytes)?;
        if bytes.len() > MAX_BYTES {
            return Err(Error::TooLarge);
        }
        let mut end = Self::START;
        let ending = loop {
            let why = match reader.block(&header) {
                Ok(block) if block.is_end() && reader.rest.is_empty() => break Ending::Complete,
                Ok(block) if block.is_end() => "something follows its end",
                Ok(block) if !Label::RATES.contains(&block.label.rate) => {
                    "a block has an impossible rate"
                }
                Ok(block) => {
                    end.byte += block.size;
                    end.time += block.label.duration();
                    continue;
                }
                Err(Flaw::CutOff) => break Ending::CutOff(end),
                Err(Flaw::WrongCheck) => "a checksum is wrong",
            };
            break Ending::Fault(end.damaged(why));
        };
        Ok(Self {
            header,
            bytes,
            end,
            ending,
        })
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Of the part that can be played. Time in which the game stood still does not count.
    pub fn duration(&self) -> Duration {
        self.end.time
    }

    pub fn ending(&self) -> &Ending {
        &self.ending
    }

    /// `None` at the end of the part that can be played.
    pub(crate) fn block_at(&self, byte: usize) -> Option<StoredBlock<'_>> {
        (FileReader::trusted(self.bytes.get(byte..self.end.byte)?).block(&self.header)).ok()
    }

    /// For a fault that only playing could find.
    pub(crate) fn end_at(&mut self, place: BlockStart, fault: Error) {
        (self.end, self.ending) = (place, Ending::Fault(fault));
    }
}
