//! Text as people save it, and places in that text.

use std::fmt;
use std::io::{Read, Write};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use flate2::read::MultiGzDecoder;
use flate2::{Compression, GzBuilder};

use crate::bundle;
use crate::encoding::Encoding;
use crate::{Diagnostic, counted, printable};

/// The most that a file may hold, after gunzip. A 900 x 900 map takes under 1 MiB.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// A named text. Cloning is cheap.
#[derive(Clone)]
pub struct Source(Arc<Text>);

struct Text {
    name: String,
    text: String,
    encoding: Encoding,
    /// See [`Encoding::spoiler`].
    spoiler: Option<usize>,
    /// It may have a password on any line, so no diagnostic quotes it.
    is_private: bool,
    line_starts: OnceLock<Vec<usize>>,
    /// The other files of the `.xpd` that it came from.
    enclosed: Vec<bundle::File>,
}

impl Text {
    fn new(name: &str, text: String) -> Self {
        Self {
            name: printable(name),
            text,
            encoding: Encoding::UTF_8,
            spoiler: None,
            is_private: false,
            line_starts: OnceLock::new(),
            enclosed: Vec::new(),
        }
    }
}

impl Source {
    pub fn new(name: impl AsRef<str>, text: impl Into<String>) -> Self {
        Self(Arc::new(Text::new(name.as_ref(), text.into())))
    }

    /// Reads a file's bytes, gzipped or not, in whichever encoding they are. A byte order mark is
    /// dropped. [`damage`](Self::damage) tells of a damaged byte. The text of an `.xpd` is its map.
    ///
    /// # Errors
    /// The bytes are damaged gzip, a damaged `.xpd`, or more than [`MAX_FILE_BYTES`].
    pub fn decode(name: impl AsRef<str>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let name = name.as_ref();
        let refuse = |code, why: String| Diagnostic::error(code, format!("{name}: {why}"));

        let mut unpacked = Vec::new();
        let bytes = if is_gzip(bytes) {
            MultiGzDecoder::new(bytes)
                .take(MAX_FILE_BYTES as u64 + 1)
                .read_to_end(&mut unpacked)
                .map_err(|cause| refuse("bad-gzip", format!("damaged gzip data: {cause}")))?;
            &unpacked
        } else {
            bytes
        };
        if bytes.len() > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(refuse(
                "too-large",
                format!("larger than the limit of {limit} MiB"),
            ));
        }

        let (bytes, enclosed) = bundle::open(bytes).map_err(|why| refuse("bad-xpd", why))?;
        let (encoding, text) = Encoding::decode(bytes);
        let spoiler = (encoding.spoiler(bytes)).map(|at| text.floor_char_boundary(at));
        Ok(Self(Arc::new(Text {
            encoding,
            spoiler,
            enclosed,
            ..Text::new(name, text)
        })))
    }

    /// A file that came with the text in an `.xpd`.
    pub fn enclosed(&self, name: &str) -> Option<&[u8]> {
        let file = self.0.enclosed.iter().find(|file| file.name == name)?;
        Some(&file.bytes)
    }

    /// The same text, which no diagnostic will quote.
    pub(crate) fn private(&self) -> Self {
        Self(Arc::new(Text {
            encoding: self.0.encoding,
            spoiler: self.0.spoiler,
            is_private: true,
            ..Text::new(self.name(), self.text().to_owned())
        }))
    }

    pub(crate) fn is_private(&self) -> bool {
        self.0.is_private
    }

    /// A warning that points at the first damaged byte, if there is one.
    pub fn damage(&self) -> Option<Diagnostic> {
        self.place(0..self.text().len()).damage()
    }

    /// A warning that a damaged byte has made the whole file be read in another encoding than UTF-8.
    pub(crate) fn spoiled(&self) -> Option<Diagnostic> {
        let at = self.0.spoiler?;
        let message = format!(
            "a byte here is no character in UTF-8, so the whole file is read as {}, \
             and its other accented letters come out wrong",
            self.encoding().name()
        );
        let place = self.place(at..self.text().ceil_char_boundary(at + 1));
        let help = "open the file as UTF-8, and type that character again";
        Some(
            Diagnostic::warning("damaged-byte", message)
                .with_help(help)
                .at(place),
        )
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub(crate) fn encoding(&self) -> Encoding {
        self.0.encoding
    }

    /// Another text, for the original programs to read. They show a text byte by byte, so Latin-1
    /// stays Latin-1. Unicode, and a text that the old encoding cannot hold, is written as UTF-8.
    pub fn encode_for_originals(&self, text: &str) -> Vec<u8> {
        let bytes = self.0.encoding.for_originals().encode(text);
        bytes.unwrap_or_else(|_| text.into())
    }

    /// Each line's first byte offset and its text, without the LF, CRLF or CR that ends it.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.lines_in(0..self.text().len())
    }

    fn lines_in(&self, span: Range<usize>) -> impl Iterator<Item = (usize, &str)> + Clone {
        let text = &self.text()[..span.end];
        let mut start = span.start;
        std::iter::from_fn(move || {
            let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
            let length = rest
                .bytes()
                .position(|b| b == b'\n' || b == b'\r')
                .unwrap_or(rest.len());
            let line = (start, &rest[..length]);
            // CR CR LF is a CRLF file that was converted once too often.
            start += length
                + match &rest.as_bytes()[length..] {
                    [b'\r', b'\r', b'\n', ..] => 3,
                    [b'\r', b'\n', ..] => 2,
                    _ => 1,
                };
            Some(line)
        })
    }

    /// The place of a range of bytes, widened to whole characters and cut to the text.
    pub fn place(&self, span: Range<usize>) -> Place {
        let start = self.text().floor_char_boundary(span.start);
        let end = self.text().ceil_char_boundary(span.end).max(start);
        Place {
            source: self.clone(),
            span: start..end,
        }
    }

    /// The place of a slice of this source's own text.
    pub(crate) fn place_of(&self, part: &str) -> Place {
        let start = part.as_ptr().addr() - self.text().as_ptr().addr();
        self.place(start..start + part.len())
    }

    /// The number, from 1, and the first byte of the line that holds `offset`.
    fn line_at(&self, offset: usize) -> (usize, usize) {
        let starts = self
            .0
            .line_starts
            .get_or_init(|| self.lines().map(|(start, _)| start).collect());
        match starts.partition_point(|&start| start <= offset) {
            0 => (1, 0),
            line => (line, starts[line - 1]),
        }
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.name(), self.text()) == (other.name(), other.text())
    }
}

impl Eq for Source {}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name()).finish()
    }
}

pub(crate) fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// Packs a file in the way that [`Source::decode`] unpacks.
pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    gzip_under(GzBuilder::new(), bytes)
}

pub(crate) fn gzip_under(header: GzBuilder, bytes: &[u8]) -> Vec<u8> {
    let mut encoder = header.write(Vec::new(), Compression::best());
    let written = encoder.write_all(bytes).and_then(|()| encoder.finish());
    written.expect("a vector takes all that is written to it")
}

/// A stretch of a [`Source`]. It prints as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    source: Source,
    span: Range<usize>,
}

impl Place {
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Byte offsets into [`Source::text`].
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    pub(crate) fn text(&self) -> &str {
        &self.source.text()[self.span()]
    }

    /// As [`Source::lines`], for this stretch alone.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.source.lines_in(self.span())
    }

    /// As [`Source::damage`], for this stretch alone.
    pub(crate) fn damage(&self) -> Option<Diagnostic> {
        if self
            .source
            .0
            .spoiler
            .is_some_and(|at| self.span.contains(&at))
        {
            return self.source.spoiled();
        }
        let mut damaged = self.text().matches(char::REPLACEMENT_CHARACTER);
        let first = self.source.place_of(damaged.next()?);
        let mut message = format!(
            "a byte here is damaged: it is no character in {}",
            self.source.encoding().name()
        );
        if let more @ 1.. = damaged.count() {
            message += &format!(" (and {} like this)", counted(more, "other"));
        }
        let warning = Diagnostic::warning("damaged-byte", message);
        Some(warning.with_help("type that character again").at(first))
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.source.line_at(self.span.start).0
    }

    /// Counted in characters, from 1.
    pub fn column(&self) -> usize {
        let (_, start) = self.source.line_at(self.span.start);
        self.source.text()[start..self.span.start].chars().count() + 1
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}:{}:{}",
            self.source.name(),
            self.line(),
            self.column()
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "mapAuthor: Bjørn\nx\n";

    #[test]
    fn every_encoding_gives_the_same_text() {
        let marked = format!("\u{feff}{TEXT}");
        let mut files = vec![
            TEXT.as_bytes().to_vec(),
            marked.as_bytes().to_vec(),
            TEXT.chars().map(|c| c as u8).collect(),
        ];
        files.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
        files.push(marked.encode_utf16().flat_map(u16::to_be_bytes).collect());
        for file in files {
            assert_eq!(Source::decode("f", &file).unwrap().text(), TEXT);
            assert_eq!(Source::decode("f", &gzip(&file)).unwrap().text(), TEXT);
        }
    }

    #[test]
    fn damage_and_excess_are_refused() {
        let code = |bytes: &[u8]| Source::decode("f", bytes).unwrap_err().code;
        assert_eq!(code(&gzip(TEXT.as_bytes())[..20]), "bad-gzip");
        assert_eq!(code(&gzip(&vec![b'x'; MAX_FILE_BYTES + 1])), "too-large");
    }

    #[test]
    fn a_damaged_byte_has_a_place() {
        let damage = |bytes: &[u8]| Source::decode("f", bytes).unwrap().damage();
        for (bytes, place) in [
            (&b"Bj\xc3\xb8rn\nx\xffx"[..], "f:2:2"),
            (b"Bj\xc3\xb8\xffrn", "f:1:5"),
            (b"\xef\xbb\xbfBj\xf8rn", "f:1:3"),
            (b"\xff\xfea\0b", "f:1:2"),
            (b"\xff\xfe\x00\xd8a\0", "f:1:1"),
        ] {
            assert_eq!(damage(bytes).unwrap().place.unwrap().to_string(), place);
        }
        assert_eq!(damage(b"Bj\xf8rn"), None);
    }

    #[test]
    fn lines_end_in_any_system_s_way() {
        let source = Source::new("f", "a\nb\r\nc\r\rd\r\r\nø e");
        let lines: Vec<_> = source.lines().map(|(_, line)| line).collect();
        assert_eq!(lines, ["a", "b", "c", "", "d", "ø e"]);
        let e = source.text().find('e').unwrap();
        assert_eq!(source.place(e..e + 1).to_string(), "f:6:3");
    }
}
