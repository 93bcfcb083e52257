//! From text to a draft: telling the formats apart, and the keyword format.

use std::ops::Range;

use super::draft::Draft;
use super::findings::Findings;
use super::part::{Keyword, Part};
use super::read_common::{describe, warn_if_unclosed, warn_of_junk};
use super::syntax::{Group, Point, groups, skip_space, unquoted};
use super::{MAX_SHIP_BYTES, read_old};
use crate::Diagnostic;
use crate::spelling::TYPOGRAPHIC_MINUS;

/// `None` if the text is too damaged for the size rules to be worth applying.
pub(super) fn draft(findings: &mut Findings) -> Option<Draft> {
    let text = findings.text();
    if text.len() > MAX_SHIP_BYTES {
        let message = format!("a ship is limited to {} KiB of text", MAX_SHIP_BYTES >> 10);
        findings.add(0..1, Diagnostic::error("too-large", message));
        return None;
    }
    warn_of_stray_text(findings);
    warn_of_typographic_minus(findings);
    let is_outline = |group: &Group| group.keyword == Some(Keyword::Points(Part::Outline));
    match groups(text).find(|group| is_outline(group) || group.is_header()) {
        Some(header) if header.is_header() => read_old::draft(&header, findings),
        Some(_) => Some(keywords(findings)),
        None => {
            refuse_without_outline(findings);
            None
        }
    }
}

fn refuse_without_outline(findings: &mut Findings) {
    let text = findings.text();
    match groups(text).next() {
        Some(first) if first.word.is_none() && first.body().numbers::<1>().is_some() => {
            let message = "an old-format ship starts with three numbers: \
                           how many points follow, and which two carry the lights";
            let error = Diagnostic::error("bad-header", message)
                .with_help("the default ship is (3,1,2)(15,0)(-9,8)(-9,-8)");
            findings.add(first.span, error);
        }
        _ => {
            keywords(findings);
            let error = Diagnostic::error("no-outline", "the ship has no outline")
                .with_help("list its corners, as in (shape: 15,0 -9,8 -9,-8)");
            findings.add(0..text.len(), error);
        }
    }
}

fn warn_of_stray_text(findings: &mut Findings) {
    let text = findings.text();
    let mut from = text.len() - unquoted(text).len();
    let first = from;
    let spans = groups(text).map(|group| group.span);
    for next in spans.chain(std::iter::once(text.len()..text.len())) {
        let gap = skip_space(&text[from..next.start]);
        let start = next.start - gap.len();
        let gap = gap.trim_end_matches(|c: char| c.is_whitespace() || c == '\\');
        // Ships are passed around with `xpilot.shipShape:` or `Name =` in front.
        let is_label = from == first && gap.ends_with([':', '=']);
        if !gap.is_empty() && !is_label {
            let span = start..start + gap.len();
            let message = format!(
                "{} is outside the parentheses, and is skipped",
                findings.quote(&span)
            );
            findings.slip(span, Diagnostic::warning("stray-text", message));
        }
        from = next.end;
    }
}

fn warn_of_typographic_minus(findings: &mut Findings) {
    let text = findings.text();
    let is_free_text =
        |group: &Group| matches!(group.keyword, Some(Keyword::Name | Keyword::Author));
    let first = groups(text)
        .filter(|group| !is_free_text(group))
        .find_map(|group| {
            let signs = text[group.span.clone()].match_indices(TYPOGRAPHIC_MINUS);
            let mut spans =
                signs.map(|(at, sign)| group.span.start + at..group.span.start + at + sign.len());
            spans.find(|sign| text[sign.end..].starts_with(|c: char| c.is_ascii_digit()))
        });
    if let Some(sign) = first {
        let message = "this typographic dash is read as a minus, which original programs do not do";
        let warning = Diagnostic::warning("typographic-minus", message)
            .with_help("type a plain `-` for each one");
        findings.slip(sign, warning);
    }
}

fn keywords(findings: &mut Findings) -> Draft {
    let mut draft = Draft::default();
    for group in groups(findings.text()) {
        match group.keyword {
            Some(Keyword::Points(part)) => store(&mut draft, part, &group, findings),
            _ => describe(&mut draft, &group, findings),
        }
        warn_if_unclosed(&group, findings);
    }
    draft
}

fn store(draft: &mut Draft, part: Part, group: &Group, findings: &mut Findings) {
    if part == Part::Outline {
        let span = draft.outline_span.get_or_insert(group.span.clone());
        span.end = group.span.end;
    }
    let (mut points, lost_points) = point_list(group, findings);
    if part == Part::Outline && draft.lost_points.is_none() {
        draft.lost_points = lost_points;
    }
    let stored = draft.points_mut(part);
    if !points.is_empty() && part == Part::Engine {
        if let Some(earlier) = stored.pop() {
            let warning = Diagnostic::warning("repeated", "a later engine replaces this one")
                .with_help("original clients use the first engine; keep only one");
            findings.slip(earlier.span, warning);
        }
    } else if let ([first, ..], Part::MainGun, [_]) = (&points[..], part, &stored[..]) {
        let message = "the ship already has a main gun, so this one is skipped";
        findings.slip(first.span.clone(), Diagnostic::warning("repeated", message));
        return;
    }
    let room = (part.capacity() - stored.len()).min(points.len());
    if let Some(span) = span_of(&points.split_off(room)) {
        let (dropped, noun) = (findings.quote(&span), part.noun());
        let message = match part.capacity() {
            1 => format!("a ship has one {noun}, so {dropped} is dropped"),
            most => format!("a ship has at most {most} {noun}s, so {dropped} is dropped"),
        };
        findings.slip(span, Diagnostic::warning("too-many-points", message));
    }
    stored.append(&mut points);
}

fn span_of(points: &[Point]) -> Option<Range<usize>> {
    Some(points.first()?.span.start..points.last()?.span.end)
}

/// Damage is passed over as the originals pass over it, since real ships owe their looks to that.
/// With the points comes the error to give if the ship cannot fly without those that were lost.
fn point_list(group: &Group, findings: &mut Findings) -> (Vec<Point>, Option<Diagnostic>) {
    let mut body = group.body();
    let (mut points, mut lost) = (Vec::new(), None);
    while let Some(point) = body.point() {
        if let Some(junk) = body.junk() {
            let text = &findings.text()[junk.clone()];
            if text.contains(',') && text.contains(|c: char| c.is_ascii_digit()) {
                let help = "put a blank between one point and the next";
                lost.get_or_insert_with(|| not_a_point(point.span.start, group, help, findings));
            }
            warn_of_junk(&point.span, junk, findings);
        }
        points.push(point);
    }
    if let Some(rest) = body.remainder() {
        let message = format!(
            "{} does not start with a point, so the list ends here",
            findings.quote(&rest)
        );
        let help = if findings.text()[rest.clone()].starts_with('(') {
            "close the list with `)` before the next keyword"
        } else {
            "a point is two whole numbers and a comma, such as -9,8"
        };
        lost.get_or_insert_with(|| not_a_point(rest.start, group, help, findings));
        let warning = Diagnostic::warning("bad-point", message).with_help(help);
        findings.slip(rest, warning);
    } else if points.is_empty() {
        let message = format!("{} lists no point", findings.quote(&group.span));
        findings.slip(
            group.span.clone(),
            Diagnostic::warning("no-points", message),
        );
    }
    (points, lost)
}

/// The error for the word that begins at `start`.
fn not_a_point(start: usize, group: &Group, help: &str, findings: &Findings) -> Diagnostic {
    let rest = &findings.text()[start..group.span.end];
    let length = rest.find(|c: char| c.is_whitespace() || c == ')');
    let word = start..start + length.unwrap_or(rest.len());
    let message = format!("{} is not a point", findings.quote(&word));
    let error = Diagnostic::error("bad-point", message).with_help(help);
    error.at(findings.place(word))
}
