//! Why a recording cannot be played, and where.

use std::fmt;
use std::time::Duration;

use crate::MAX_BYTES;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("this is not a recording that xpilot or xpilots has made")]
    NotARecording,
    #[error("the recording is cut off before its game begins")]
    Empty,
    #[error("the file is larger than {} MiB, which no recording is", MAX_BYTES >> 20)]
    TooLarge,
    #[error(
        "the recording needs a newer XPilot: release {release} made it with {what} version \
         {version}, and this one knows versions up to {known}"
    )]
    #[non_exhaustive]
    TooNew {
        release: String,
        /// `format` or `rules`.
        what: &'static str,
        version: u32,
        known: u32,
    },
    #[error("the recording is damaged {place}: {why}")]
    #[non_exhaustive]
    Damaged { place: BlockStart, why: String },
    /// The bytes are as they were written, but they give another game.
    #[error("the game goes another way than it was recorded, in the second that begins {place}")]
    #[non_exhaustive]
    Diverged { place: BlockStart },
}

/// The start of a block. All before it is sound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockStart {
    /// From the start of the file.
    pub byte: usize,
    pub time: Duration,
}

impl BlockStart {
    pub(crate) fn damaged(self, why: impl Into<String>) -> Error {
        Error::Damaged {
            place: self,
            why: why.into(),
        }
    }
}

impl fmt::Display for BlockStart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "at byte {}, {} into the game",
            self.byte,
            Timestamp(self.time)
        )
    }
}

/// Prints a time as `4:05` or `1:04:05`.
#[derive(Clone, Copy, Debug)]
pub struct Timestamp(pub Duration);

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0.as_secs();
        match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
            (0, minutes, seconds) => write!(f, "{minutes}:{seconds:02}"),
            (hours, minutes, seconds) => write!(f, "{hours}:{minutes:02}:{seconds:02}"),
        }
    }
}
