//! Text as people save it, and places in that text.

use std::fmt;
use std::io::{Read, Write};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use flate2::read::MultiGzDecoder;
use flate2::{Compression, GzBuilder};

use crate::{Diagnostic, printable};

/// The most that a file may hold, after gunzip. A 900 x 900 map takes under 1 MiB.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// A named text. Cloning is cheap.
#[derive(Clone)]
pub struct Source(Arc<Text>);

struct Text {
    name: String,
    text: String,
    encoding: Encoding,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl AsRef<str>, text: impl Into<String>) -> Self {
        let encoding = Encoding {
            mark: b"",
            form: Form::Utf8,
        };
        Self::stored_as(encoding, name.as_ref(), text.into())
    }

    fn stored_as(encoding: Encoding, name: &str, text: String) -> Self {
        Self(Arc::new(Text {
            name: printable(name),
            text,
            encoding,
            line_starts: OnceLock::new(),
        }))
    }

    /// Reads gzip, UTF-16, UTF-8 and Latin-1, told apart by content. A byte order mark is dropped.
    ///
    /// # Errors
    /// The bytes are damaged gzip or UTF-16, or more than [`MAX_FILE_BYTES`].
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

        let (encoding, text) = Encoding::decode(bytes);
        text.map(|text| Self::stored_as(encoding, name, text))
            .map_err(|why| refuse("bad-encoding", format!("damaged UTF-16 text: {why}")))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// Whether it was read as Latin-1. Text that is all ASCII counts as UTF-8.
    pub fn is_latin_1(&self) -> bool {
        matches!(self.0.encoding.form, Form::Latin1)
    }

    /// Another text in this one's encoding. The error is a character which that lacks.
    pub(crate) fn encode(&self, text: &str) -> Result<Vec<u8>, char> {
        self.0.encoding.encode(text)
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

/// How a text was stored.
#[derive(Clone, Copy, Debug)]
struct Encoding {
    /// The byte order mark, or nothing.
    mark: &'static [u8],
    form: Form,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Utf8,
    Latin1,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    fn decode(bytes: &[u8]) -> (Self, Result<String, String>) {
        let (mark, form): (&[u8], _) = match bytes {
            [0xff, 0xfe, ..] => (b"\xff\xfe", Form::Utf16Le),
            [0xfe, 0xff, ..] => (b"\xfe\xff", Form::Utf16Be),
            // Without a mark, UTF-16 shows by the zero half of its first two characters.
            [1..=255, 0, 1..=255, 0, ..] => (b"", Form::Utf16Le),
            [0, 1..=255, 0, 1..=255, ..] => (b"", Form::Utf16Be),
            [0xef, 0xbb, 0xbf, ..] => (b"\xef\xbb\xbf", Form::Utf8),
            _ => (b"", Form::Utf8),
        };
        let body = &bytes[mark.len()..];
        let (form, text) = match form {
            Form::Utf16Le => (form, utf16(body, u16::from_le_bytes)),
            Form::Utf16Be => (form, utf16(body, u16::from_be_bytes)),
            Form::Utf8 | Form::Latin1 => match std::str::from_utf8(body) {
                Ok(text) => (Form::Utf8, Ok(text.to_owned())),
                Err(_) => (
                    Form::Latin1,
                    Ok(body.iter().copied().map(char::from).collect()),
                ),
            },
        };
        (Self { mark, form }, text)
    }

    fn encode(self, text: &str) -> Result<Vec<u8>, char> {
        let mut bytes = self.mark.to_vec();
        match self.form {
            Form::Utf8 => bytes.extend(text.as_bytes()),
            Form::Latin1 => {
                for c in text.chars() {
                    bytes.push(u8::try_from(c).map_err(|_| c)?);
                }
            }
            Form::Utf16Le => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            Form::Utf16Be => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        }
        Ok(bytes)
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, []) = bytes.as_chunks::<2>() else {
        return Err("it ends in the middle of a character".into());
    };
    char::decode_utf16(pairs.iter().copied().map(unit))
        .enumerate()
        .map(|(n, c)| c.map_err(|_| format!("character {} is half of a pair", n + 1)))
        .collect()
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
        for text in [TEXT, &marked] {
            files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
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
        assert_eq!(code(b"\xff\xfea\0b"), "bad-encoding");
        assert_eq!(code(b"\xff\xfe\x00\xd8a\0"), "bad-encoding");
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
