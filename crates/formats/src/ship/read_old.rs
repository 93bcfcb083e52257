//! From text to a draft: the format of XPilot 3.1, `(n,a,b)(x,y)...`.

use super::OLD_POINTS;
use super::draft::{Draft, midway};
use super::findings::Findings;
use super::part::{Keyword, Part};
use super::read_common::{describe, warn_if_unclosed, warn_of_junk};
use super::syntax::{Group, Point, groups};
use crate::Diagnostic;

pub(super) fn draft(header: &Group, findings: &mut Findings) -> Option<Draft> {
    let mut draft = Draft::default();
    let mut listed = Vec::new();
    for group in groups(findings.text()) {
        let is_numbers = group.word.is_none() && group.body().numbers::<1>().is_some();
        warn_if_unclosed(&group, findings);
        if is_numbers && group.span.start > header.span.start {
            listed.push(group);
        } else if group.span != header.span {
            other_group(&mut draft, &group, findings);
        }
    }

    let (count, left, right) = read_header(header, findings)?;
    let surplus = listed.split_off(count.min(listed.len()));
    if let (Some(first), Some(last)) = (surplus.first(), surplus.last()) {
        let span = first.span.start..last.span.end;
        let dropped = findings.quote(&span);
        let message = format!("the header counts {count} points, so {dropped} is dropped");
        findings.slip(span, Diagnostic::warning("too-many-points", message));
    }
    if listed.len() < count {
        let found = listed.len();
        let message = format!("the header counts {count} points, but the ship lists {found}");
        let error = Diagnostic::error("missing-points", message);
        findings.add(header.span.clone(), error);
    }
    let outline: Vec<_> = listed
        .iter()
        .filter_map(|group| read_point(group, findings))
        .collect();
    if outline.len() < count {
        return None;
    }

    let engine = Point {
        at: midway(outline[left].at, outline[right].at),
        span: header.span.clone(),
    };
    draft.points_mut(Part::Engine).push(engine);
    for (part, index) in [
        (Part::MainGun, 0),
        (Part::LeftLight, left),
        (Part::RightLight, right),
    ] {
        draft.points_mut(part).push(outline[index].clone());
    }
    draft.outline_span = Some(header.span.start..listed.last()?.span.end);
    *draft.points_mut(Part::Outline) = outline;
    Some(draft)
}

fn other_group(draft: &mut Draft, group: &Group, findings: &mut Findings) {
    let quoted = findings.quote(&group.span);
    match group.keyword {
        Some(Keyword::Points(_)) => {
            let message = format!("the old format has no keywords, so {quoted} is skipped");
            let warning = Diagnostic::warning("mixed-formats", message)
                .with_help("to use keywords, write the outline as (shape: x,y x,y ...)");
            return findings.slip(group.span.clone(), warning);
        }
        Some(Keyword::Name | Keyword::Author) => {
            let message = format!("{quoted} is used, though it is no part of the old format");
            let note = Diagnostic::note("mixed-formats", message);
            findings.slip(group.span.clone(), note);
        }
        None => {}
    }
    describe(draft, group, findings);
}

/// The number of points, and the indices of those with the left and the right light.
fn read_header(header: &Group, findings: &mut Findings) -> Option<(usize, usize, usize)> {
    let mut body = header.body();
    let whole = body.remainder()?;
    let [count, left, right] = body.numbers()?;
    if let Some(junk) = body.remainder() {
        warn_of_junk(&(whole.start..junk.start), junk, findings);
    }

    let most = Part::Outline.capacity();
    let Some(count) = usize::try_from(count)
        .ok()
        .filter(|count| (3..=most).contains(count))
    else {
        let message = format!("the header counts {count} points, but a ship has 3 to {most}");
        let error = Diagnostic::error("bad-header", message);
        findings.add(header.span.clone(), error);
        return None;
    };
    if count > OLD_POINTS {
        let message = format!("XPilot 3.1 refuses {count} points: its limit is {OLD_POINTS}");
        let warning = Diagnostic::warning("old-over-16", message)
            .with_help("write the outline as (shape: x,y x,y ...), which takes 24");
        findings.incompatible(header.span.clone(), warning);
    }
    let [left, right] = [("left", left), ("right", right)].map(|(side, number)| {
        let index = usize::try_from(number).ok().filter(|&index| index < count);
        if index.is_none() {
            let message = format!(
                "the header puts the {side} light on point {number}, \
                 but the points are numbered 0 to {}",
                count - 1
            );
            let error = Diagnostic::error("bad-header", message);
            findings.add(header.span.clone(), error);
        }
        index
    });
    Some((count, left?, right?))
}

fn read_point(group: &Group, findings: &mut Findings) -> Option<Point> {
    let mut body = group.body();
    let Some(point) = body.point() else {
        let message = format!("{} is not a point", findings.quote(&group.span));
        let error = Diagnostic::error("bad-point", message)
            .with_help("a point is two whole numbers and a comma, such as (-9,8)");
        findings.add(group.span.clone(), error);
        return None;
    };
    if let Some(junk) = body.remainder() {
        warn_of_junk(&point.span, junk, findings);
    }
    Some(point)
}
