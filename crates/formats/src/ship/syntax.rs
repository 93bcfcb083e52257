//! The pieces that both formats are made of: groups in parentheses, and numbers joined by commas.

use std::ops::Range;

use glam::IVec2;

use super::part::Keyword;
use crate::spelling::TYPOGRAPHIC_MINUS;

/// Larger numbers are read as this one, so that sums of them cannot overflow.
const HUGE: i32 = 999_999_999;

/// `(keyword: body)` or `(body)`. Ranges are bytes of the whole text.
#[derive(Clone, Debug)]
pub(super) struct Group<'a> {
    text: &'a str,
    pub(super) span: Range<usize>,
    /// What stands before the colon, if there is one.
    pub(super) word: Option<&'a str>,
    pub(super) keyword: Option<Keyword>,
    body: Range<usize>,
}

impl<'a> Group<'a> {
    fn at(text: &'a str, open: usize) -> Self {
        let find =
            |from: usize, stops: &[char]| text[from..].find(stops).map_or(text.len(), |n| from + n);
        let stop = find(open + 1, &[':', '(', ')']);
        let word = text[stop..]
            .starts_with(':')
            .then(|| skip_space(&text[open + 1..stop]).trim_end());
        let keyword = word.and_then(Keyword::find);
        let body = match (word, keyword) {
            (None, _) => open + 1..stop,
            (_, Some(Keyword::Name | Keyword::Author)) => {
                stop + 1..stop + 1 + free_text_length(&text[stop + 1..])
            }
            _ => stop + 1..find(stop + 1, &[')']),
        };
        let end = body.end + usize::from(text[body.end..].starts_with(')'));
        Self {
            text,
            span: open..end,
            word,
            keyword,
            body,
        }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.body.end < self.span.end
    }

    pub(super) fn body(&self) -> Cursor<'a> {
        Cursor {
            rest: &self.text[self.body.clone()],
            end: self.body.end,
        }
    }

    /// Whether this is the `(n,a,b)` that opens the old format.
    pub(super) fn is_header(&self) -> bool {
        self.word.is_none() && self.body().numbers::<3>().is_some()
    }
}

pub(super) fn groups(text: &str) -> impl Iterator<Item = Group<'_>> + Clone {
    let mut from = 0;
    std::iter::from_fn(move || {
        let group = Group::at(text, from + text[from..].find('(')?);
        from = group.span.end;
        Some(group)
    })
}

/// Where a name ends: at the first `)`, or at a later one if the name has a parenthesis of its own
/// to close and no group can be lost that way.
pub(super) fn free_text_length(text: &str) -> usize {
    let mut end = text.find(')').unwrap_or(text.len());
    for _ in 0..text[..end].matches('(').count() {
        let after = text.get(end + 1..).unwrap_or_default();
        match after.find(['(', ')']) {
            Some(n) if after[n..].starts_with(')') => end += 1 + n,
            _ => break,
        }
    }
    end
}

/// Whether the last parenthesis, if there is any, is an opening one.
pub(crate) fn ends_open(text: &str) -> Option<bool> {
    let last = text.rfind(['(', ')'])?;
    Some(text[last..].starts_with('('))
}

/// A name on one line, with single spaces.
pub(super) fn tidy(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A line without the `>` marks with which mail quotes it, and the one blank after them.
pub(super) fn unquoted(line: &str) -> &str {
    let marks = &line[..line.len() - line.trim_start_matches(['>', ' ']).len()];
    match marks.rfind('>') {
        Some(last) => line[last + 1..]
            .strip_prefix(' ')
            .unwrap_or(&line[last + 1..]),
        None => line,
    }
}

/// Shapes get pasted out of `.xpilotrc` and out of mail, so a backslash that ends a line and a `>`
/// that begins one count as white space.
pub(super) fn skip_space(mut text: &str) -> &str {
    const LINE_ENDS: [char; 2] = ['\n', '\r'];
    loop {
        let rest = text.trim_start();
        let starts_line = text[..text.len() - rest.len()].contains(LINE_ENDS);
        text = match rest.strip_prefix('\\') {
            Some(after) if after.starts_with(LINE_ENDS) => after,
            _ if starts_line && rest.starts_with('>') => unquoted(rest),
            _ => return rest,
        };
    }
}

/// A point and where it was written.
#[derive(Clone, Debug)]
pub(super) struct Point {
    pub(super) at: IVec2,
    pub(super) span: Range<usize>,
}

/// What is left to read of a group's body.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    rest: &'a str,
    end: usize,
}

impl<'a> Cursor<'a> {
    fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    pub(super) fn text(&self) -> &'a str {
        self.rest
    }

    /// The span of what is left, unless that is only white space.
    pub(super) fn remainder(mut self) -> Option<Range<usize>> {
        self.rest = skip_space(self.rest);
        let length = self.rest.trim_end().len();
        (length > 0).then(|| self.offset()..self.offset() + length)
    }

    /// Reads `N` integers joined by commas, or nothing at all.
    pub(super) fn numbers<const N: usize>(&mut self) -> Option<[i32; N]> {
        let mut rest = self.rest;
        let mut numbers = [0; N];
        for (index, number) in numbers.iter_mut().enumerate() {
            if index > 0 {
                rest = skip_space(rest).strip_prefix(',')?;
            }
            (*number, rest) = integer(skip_space(rest))?;
        }
        self.rest = rest;
        Some(numbers)
    }

    pub(super) fn point(&mut self) -> Option<Point> {
        let start = self.remainder()?.start;
        let at = self.numbers()?.into();
        let span = start..self.offset();
        Some(Point { at, span })
    }

    /// Passes over what clings to the last pair, or a spare comma after it.
    pub(super) fn junk(&mut self) -> Option<Range<usize>> {
        let next_word = skip_space(self.rest);
        let length = if next_word.len() == self.rest.len() {
            next_word
                .find(char::is_whitespace)
                .unwrap_or(next_word.len())
        } else {
            usize::from(next_word.starts_with(','))
        };
        self.rest = &next_word[length..];
        (length > 0).then(|| self.offset() - length..self.offset())
    }
}

fn integer(text: &str) -> Option<(i32, &str)> {
    let negative = text
        .strip_prefix('-')
        .or(text.strip_prefix(TYPOGRAPHIC_MINUS));
    let unsigned = negative.or(text.strip_prefix('+')).unwrap_or(text);
    let length = unsigned.bytes().take_while(u8::is_ascii_digit).count();
    let (digits, rest) = unsigned.split_at(length);
    let size = digits.parse().map_or(HUGE, |size: i32| size.min(HUGE));
    (length > 0).then_some((if negative.is_some() { -size } else { size }, rest))
}
