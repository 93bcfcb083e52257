//! The file's outer layer. Numbers are little-endian.
//!
//! ```text
//! header   magic[8]  format:u32  rules:u32  release[16]  check:u32
//! block    length:u32  steps:u8  rate:f32  digest:u64  check:u32  entries[length]  check:u32
//! end      a block of length 0
//! ```
//!
//! Each `check` is the CRC-32 of the whole file before it, less the other checks, so blocks cannot
//! be dropped or swapped. A block's length has a check to itself, which tells a damaged length from
//! a file that is cut off. Each block's entries are deflated on their own. In format 1 of a whole
//! game, `rate` is a `u8`.

use std::io::{self, Read, Write};
use std::ops::RangeInclusive;
use std::time::Duration;

use crc32fast::Hasher;
use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use xpilot_formats::printable;
use xpilot_sim::World;

use crate::{BlockStart, Error};

/// Rises when the bytes of a recording change their meaning, or gain a new one.
const FORMAT_VERSION: u32 = 2;
/// The same for a pilot's recording, which has its own count.
const VIEWS_VERSION: u32 = 1;

/// The largest recording that is written or read.
pub const MAX_BYTES: usize = 1 << 30;

/// Of one block, inflated. A map of the largest size with no two blocks alike takes under half.
const MAX_ENTRY_BYTES: usize = 8 << 20;

const MAGIC_BYTES: usize = 8;
const RELEASE_BYTES: usize = 16;
const CHECK_BYTES: usize = 4;
const BLOCK_OVERHEAD: usize = 17 + 2 * CHECK_BYTES;
pub(crate) const HEADER_BYTES: usize = MAGIC_BYTES + 8 + RELEASE_BYTES + CHECK_BYTES;

/// What a recording holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordingKind {
    /// A whole game, as its server ran it.
    Game,
    /// What one pilot saw.
    Views,
}

impl RecordingKind {
    /// As in PNG, a transfer that mangles line ends or the eighth bit spoils it.
    fn magic(self) -> &'static [u8; MAGIC_BYTES] {
        match self {
            Self::Game => b"\x89XPR\r\n\x1a\n",
            Self::Views => b"\x89XPV\r\n\x1a\n",
        }
    }

    /// The newest versions of its format and its rules. Views need no rules, so theirs stay at 1.
    fn versions(self) -> [u32; 2] {
        match self {
            Self::Game => [FORMAT_VERSION, World::RULES_VERSION],
            Self::Views => [VIEWS_VERSION, 1],
        }
    }
}

/// What made a recording. Every later format begins the same way.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    pub kind: RecordingKind,
    pub format_version: u32,
    pub rules_version: u32,
    /// Such as `0.1.0`. It is for people; nothing depends on it.
    pub release: String,
}

/// What a block says of itself.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Label {
    /// A pilot's recording has one for each tick.
    pub(crate) steps: u8,
    /// Steps a second.
    pub(crate) rate: f32,
    /// Of the world after the last of those steps.
    pub(crate) digest: u64,
}

impl Label {
    pub(crate) const RATES: RangeInclusive<f32> = 1.0..=255.0;

    /// Of a step. It is rounded up, so that a second's steps make a whole second.
    pub(crate) fn period(self) -> Duration {
        Duration::from_nanos((1e9 / f64::from(self.rate)).ceil() as u64)
    }

    pub(crate) fn duration(self) -> Duration {
        self.period() * self.steps.into()
    }

    /// Whether it has a second's steps.
    pub(crate) fn is_full(self) -> bool {
        f32::from(self.steps) >= self.rate
    }

    /// The nearest of the [`RATES`](Self::RATES).
    pub(crate) fn nearest_rate(rate: f32) -> f32 {
        rate.max(*Self::RATES.start()).min(*Self::RATES.end())
    }
}

pub(crate) struct StoredBlock<'a> {
    pub(crate) label: Label,
    /// In the file.
    pub(crate) size: usize,
    deflated: &'a [u8],
}

impl StoredBlock<'_> {
    pub(crate) fn is_end(&self) -> bool {
        self.deflated.is_empty()
    }

    pub(crate) fn inflate(&self) -> Result<Vec<u8>, &'static str> {
        let mut entries = Vec::new();
        let mut reader = DeflateDecoder::new(self.deflated).take(MAX_ENTRY_BYTES as u64 + 1);
        match reader.read_to_end(&mut entries) {
            Ok(..=MAX_ENTRY_BYTES) => Ok(entries),
            Ok(_) => Err("a block is too large"),
            Err(_) => Err("a block cannot be unpacked"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    CutOff,
    WrongCheck,
}

/// Takes a file apart.
pub(crate) struct FileReader<'a> {
    pub(crate) rest: &'a [u8],
    /// `None` for bytes that have been checked before.
    check: Option<Hasher>,
}

impl<'a> FileReader<'a> {
    pub(crate) fn open(file: &'a [u8]) -> Result<(Header, Self), Error> {
        let mut kinds = [RecordingKind::Game, RecordingKind::Views].into_iter();
        let kind = kinds.find(|kind| file.starts_with(kind.magic()));
        let kind = kind.ok_or(Error::NotARecording)?;
        let mut reader = Self {
            rest: file,
            check: Some(Hasher::new()),
        };
        let header = reader.header(kind).map_err(|flaw| match flaw {
            Flaw::CutOff => Error::Empty,
            Flaw::WrongCheck => BlockStart::default().damaged("the header's checksum is wrong"),
        })?;
        let [format, rules] = kind.versions();
        for (what, version, known) in [
            ("format", header.format_version, format),
            ("rules", header.rules_version, rules),
        ] {
            if version == 0 {
                return Err(BlockStart::default().damaged(format!("there is no {what} version 0")));
            } else if version > known {
                return Err(Error::TooNew {
                    release: header.release,
                    what,
                    version,
                    known,
                });
            }
        }
        Ok((header, reader))
    }

    pub(crate) fn trusted(blocks: &'a [u8]) -> Self {
        Self {
            rest: blocks,
            check: None,
        }
    }

    fn header(&mut self, kind: RecordingKind) -> Result<Header, Flaw> {
        self.take(MAGIC_BYTES)?;
        let header = Header {
            kind,
            format_version: u32::from_le_bytes(self.array()?),
            rules_version: u32::from_le_bytes(self.array()?),
            release: printable(
                String::from_utf8_lossy(self.take(RELEASE_BYTES)?).trim_end_matches('\0'),
            ),
        };
        self.check().map(|()| header)
    }

    pub(crate) fn block(&mut self, header: &Header) -> Result<StoredBlock<'a>, Flaw> {
        let before = self.rest.len();
        let length = u32::from_le_bytes(self.array()?);
        let [steps] = self.array()?;
        let rate = match (header.kind, header.format_version) {
            (RecordingKind::Game, 1) => u8::from_le_bytes(self.array()?).into(),
            _ => f32::from_le_bytes(self.array()?),
        };
        let digest = u64::from_le_bytes(self.array()?);
        self.check()?;
        let deflated = self.take(length as usize)?;
        self.check()?;
        let label = Label {
            steps,
            rate,
            digest,
        };
        let size = before - self.rest.len();
        Ok(StoredBlock {
            label,
            size,
            deflated,
        })
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8], Flaw> {
        let taken = self.rest.split_off(..count).ok_or(Flaw::CutOff)?;
        if let Some(check) = &mut self.check {
            check.update(taken);
        }
        Ok(taken)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Flaw> {
        self.take(N)?.try_into().map_err(|_| Flaw::CutOff)
    }

    fn check(&mut self) -> Result<(), Flaw> {
        let written = self.rest.split_off(..CHECK_BYTES).ok_or(Flaw::CutOff)?;
        match &self.check {
            Some(check) if check.clone().finalize().to_le_bytes() != written => {
                Err(Flaw::WrongCheck)
            }
            _ => Ok(()),
        }
    }
}

/// Puts a file together. Each block goes out whole, in one write.
#[derive(Debug)]
pub(crate) struct FileWriter<W> {
    out: W,
    check: Hasher,
    written: usize,
}

impl<W: Write> FileWriter<W> {
    pub(crate) fn new(out: W, kind: RecordingKind) -> io::Result<Self> {
        let mut release = env!("CARGO_PKG_VERSION").as_bytes().to_vec();
        release.resize(RELEASE_BYTES, 0);
        let versions = kind.versions().map(u32::to_le_bytes);
        let mut file = Self {
            out,
            check: Hasher::new(),
            written: 0,
        };
        file.write(&[&[kind.magic(), versions.as_flattened(), &release].concat()])?;
        Ok(file)
    }

    pub(crate) fn block(&mut self, label: Label, entries: &[u8]) -> io::Result<()> {
        if entries.len() > MAX_ENTRY_BYTES {
            return Err(io::Error::other("one take is too large to record"));
        }
        let mut deflater = DeflateEncoder::new(Vec::new(), Compression::default());
        deflater.write_all(entries)?;
        let deflated = deflater.finish()?;
        if self.written + deflated.len() + 2 * BLOCK_OVERHEAD > MAX_BYTES {
            let message = format!("a recording holds at most {} MiB", MAX_BYTES >> 20);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        self.labelled(label, &deflated)
    }

    pub(crate) fn finish(mut self) -> io::Result<W> {
        self.labelled(Label::default(), &[]).map(|()| self.out)
    }

    fn labelled(&mut self, label: Label, deflated: &[u8]) -> io::Result<()> {
        let mut bytes = (deflated.len() as u32).to_le_bytes().to_vec();
        bytes.push(label.steps);
        bytes.extend(label.rate.to_le_bytes());
        bytes.extend(label.digest.to_le_bytes());
        self.write(&[&bytes, deflated])
    }

    /// Each part is followed by its check.
    fn write(&mut self, parts: &[&[u8]]) -> io::Result<()> {
        let mut bytes = Vec::new();
        for &part in parts {
            self.check.update(part);
            bytes.extend(part);
            bytes.extend(self.check.clone().finalize().to_le_bytes());
        }
        self.written += bytes.len();
        self.out.write_all(&bytes)?;
        self.out.flush()
    }
}
