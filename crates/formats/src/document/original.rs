//! A file as it was read, and the writing of another text in its manner.

use std::ops::Range;
use std::sync::Arc;

use flate2::GzBuilder;
use flate2::read::GzDecoder;

use crate::encoding::Encoding;
use crate::source::{gzip_under, is_gzip};
use crate::{Diagnostic, MAX_FILE_BYTES, Source};

#[derive(Clone, Debug)]
pub(super) struct Original {
    pub(super) source: Source,
    pub(super) gzip: bool,
    /// The one that it is to be written in.
    pub(super) encoding: Encoding,
    bytes: Arc<[u8]>,
}

impl Original {
    pub(super) fn read(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let source = Source::decode(name, bytes)?;
        Ok(Self {
            encoding: source.encoding(),
            source,
            gzip: is_gzip(bytes),
            bytes: bytes.into(),
        })
    }

    pub(super) fn write(&self, text: &str) -> Result<Vec<u8>, Diagnostic> {
        let is_stored_alike =
            self.gzip == is_gzip(&self.bytes) && self.encoding == self.source.encoding();
        if text == self.source.text() && is_stored_alike {
            return Ok(self.bytes.to_vec());
        }
        let bytes = self.encoding.encode(text).map_err(|lacking| {
            let encoding = self.encoding.name();
            let message = format!("the file is in {encoding}, which has no `{lacking}`");
            Diagnostic::error("bad-encoding", message)
                .with_help("take that character out, or save the file as UTF-8")
        })?;
        if bytes.len() > MAX_FILE_BYTES {
            let message = format!(
                "the file would be over the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            );
            return Err(Diagnostic::error("too-large", message));
        }
        Ok(if self.gzip {
            self.compress(&bytes)
        } else {
            bytes
        })
    }

    /// Under the name and comment that the old header had.
    fn compress(&self, bytes: &[u8]) -> Vec<u8> {
        let mut builder = GzBuilder::new();
        if let Some(header) = GzDecoder::new(&*self.bytes).header() {
            builder = header
                .filename()
                .into_iter()
                .fold(builder, GzBuilder::filename);
            builder = header
                .comment()
                .into_iter()
                .fold(builder, GzBuilder::comment);
        }
        gzip_under(builder, bytes)
    }
}

impl PartialEq for Original {
    fn eq(&self, other: &Self) -> bool {
        self.encoding == other.encoding
            && (Arc::ptr_eq(&self.bytes, &other.bytes) || self.bytes == other.bytes)
    }
}

const LINE_ENDS: [&str; 4] = ["\r\r\n", "\r\n", "\n", "\r"];

/// The first that the text has.
pub(super) fn line_end(text: &str) -> &'static str {
    let rest = &text[end_of_line(text, 0)..];
    LINE_ENDS
        .into_iter()
        .find(|end| rest.starts_with(end))
        .unwrap_or("\n")
}

pub(super) fn start_of_line(text: &str, at: usize) -> usize {
    text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

pub(super) fn end_of_line(text: &str, at: usize) -> usize {
    text[at..].find(['\n', '\r']).map_or(text.len(), |n| at + n)
}

/// From the start of the first line to the start of the one after the last.
pub(super) fn whole_lines(text: &str, span: Range<usize>) -> Range<usize> {
    let end = end_of_line(text, span.end);
    let line_end = LINE_ENDS.into_iter().find(|it| text[end..].starts_with(it));
    start_of_line(text, span.start)..end + line_end.map_or(0, str::len)
}

/// Gives a last line its end, so that another can follow.
pub(super) fn finish_line(text: &mut String, line_end: &str) {
    if !text.is_empty() && !text.ends_with(['\n', '\r']) {
        text.push_str(line_end);
    }
}

/// The text with each stretch replaced. They must not overlap.
pub(super) fn splice(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for (span, replacement) in edits {
        result += &text[done..span.start];
        result += &replacement;
        done = span.end;
    }
    result + &text[done..]
}
