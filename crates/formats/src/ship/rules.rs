//! What a ship must be like to fly. Rules are numbered as in the original's README.SHIPS.

use std::ops::Range;

use glam::IVec2;

use super::draft::{Draft, midway, tail};
use super::findings::{Findings, pair};
use super::hull::HullRaster;
use super::{Part, REACH, Ship};
use crate::Diagnostic;

/// How far a ship must stretch from its centre.
const LEAST_REACH: i32 = 8;
const LEAST_WIDTH_PLUS_HEIGHT: i32 = 38;
const LEAST_WIDTH: i32 = 12;

/// Reports every rule that is broken. `ship` is what the draft resolves to, if anything.
pub(super) fn check(draft: &Draft, ship: Option<&Ship>, findings: &mut Findings) {
    let span = draft.outline_span.clone().unwrap_or_default();
    let outline: Vec<_> = draft.points(Part::Outline).iter().map(|p| p.at).collect();
    let has_area = check_count(&outline, &span, findings);
    check_sides(draft, findings);
    let fits = check_range(draft, Part::Outline, findings);
    if has_area {
        check_far_points(&outline, &span, findings);
    }
    // A hull that has yet to be redrawn says nothing about its attachments.
    let Some(ship) = ship.filter(|_| has_area && fits) else {
        for part in attachments() {
            check_range(draft, part, findings);
        }
        return;
    };
    check_size(&outline, &span, findings);
    check_width(&outline, &span, findings);
    check_attachments(draft, ship, &span, findings);
}

fn attachments() -> impl Iterator<Item = Part> {
    Part::all().filter(|&part| part != Part::Outline)
}

fn check_count(outline: &[IVec2], span: &Range<usize>, findings: &mut Findings) -> bool {
    let different = (0..outline.len())
        .filter(|&index| !outline[..index].contains(&outline[index]))
        .count();
    if different < 3 {
        let message =
            format!("the outline needs three different points, and has {different} (rule 1)");
        findings.add(span.clone(), Diagnostic::error("too-few-points", message));
    }
    different >= 3
}

fn check_sides(draft: &Draft, findings: &mut Findings) {
    for (rule, direction, side, condition) in [
        (2, IVec2::NEG_X, "behind", "x of -8 or less"),
        (3, IVec2::X, "ahead of", "x of 8 or more"),
        (4, IVec2::Y, "to the left of", "y of 8 or more"),
        (5, IVec2::NEG_Y, "to the right of", "y of -8 or less"),
    ] {
        let outline = draft.points(Part::Outline).iter();
        if let Some(farthest) = outline.min_by_key(|point| -point.at.dot(direction))
            && farthest.at.dot(direction) < LEAST_REACH
        {
            let message = format!(
                "no point is {LEAST_REACH} pixels {side} the centre; {} comes closest (rule {rule})",
                pair(farthest.at)
            );
            let error = Diagnostic::error("too-small", message)
                .with_help(format!("give one point of the outline {condition}"));
            findings.add(farthest.span.clone(), error);
        }
    }
}

fn check_far_points(outline: &[IVec2], span: &Range<usize>, findings: &mut Findings) {
    let count = |is_far: fn(&&IVec2) -> bool| outline.iter().filter(is_far).count();
    let far = count(|p| p.as_i64vec2().length_squared() >= i64::from(LEAST_REACH).pow(2));
    let far_on_an_axis = count(|p| p.abs().max_element() >= LEAST_REACH);
    let help = "move another point out until its x or y is 8 or more, or -8 or less";
    if far < 3 {
        let message = format!(
            "three points must be {LEAST_REACH} pixels or more from the centre, \
             and the outline has {far} (rule 6)"
        );
        let error = Diagnostic::error("too-small", message).with_help(help);
        findings.add(span.clone(), error);
    } else if far_on_an_axis < 3 {
        let message = format!(
            "original servers want three points {LEAST_REACH} pixels or more from the centre \
             along an axis, and the outline has {far_on_an_axis}"
        );
        let warning = Diagnostic::warning("rule-6", message).with_help(help);
        findings.incompatible(span.clone(), warning);
    }
}

/// Whether every point written for this part is within reach.
fn check_range(draft: &Draft, part: Part, findings: &mut Findings) -> bool {
    let outline = draft.points(Part::Outline);
    let mut fits = true;
    for point in draft.points(part) {
        // The old format's attachments are outline points, and one report of each will do.
        let is_reported = part != Part::Outline && outline.iter().any(|p| p.span == point.span);
        if point.at.abs().max_element() > REACH && !is_reported {
            fits = false;
            let (noun, at) = (part.noun(), findings.quote(&point.span));
            let message =
                format!("the {noun} {at} is more than {REACH} pixels from an axis (rule 7)");
            let error = Diagnostic::error("too-big", message)
                .with_help(format!("keep x and y from -{REACH} to {REACH}"));
            findings.add(point.span.clone(), error);
        }
    }
    fits
}

/// How far the outline stretches along `direction`, times that vector's length.
fn extent(outline: &[IVec2], direction: IVec2) -> i32 {
    let along = outline.iter().map(|point| point.dot(direction));
    along.clone().max().unwrap_or(0) - along.min().unwrap_or(0)
}

fn check_size(outline: &[IVec2], span: &Range<usize>, findings: &mut Findings) {
    let (width, height) = (extent(outline, IVec2::X), extent(outline, IVec2::Y));
    let size = width + height;
    if size < LEAST_WIDTH_PLUS_HEIGHT {
        let message = format!(
            "width + height is {width} + {height} = {size}, \
             and original servers want {LEAST_WIDTH_PLUS_HEIGHT}"
        );
        let help = format!(
            "stretch the outline by {} in either direction",
            LEAST_WIDTH_PLUS_HEIGHT - size
        );
        let warning = Diagnostic::warning("size-38", message).with_help(help);
        findings.incompatible(span.clone(), warning);
    }
}

fn check_width(outline: &[IVec2], span: &Range<usize>, findings: &mut Findings) {
    let pairs = (0..outline.len()).flat_map(|first| {
        outline[first + 1..]
            .iter()
            .map(move |&to| (outline[first], to))
    });
    let Some((from, to)) = pairs.min_by_key(|&(from, to)| -from.distance_squared(to)) else {
        return;
    };
    let axis = to - from;
    let width = (extent(outline, axis.perp()).pow(2) / axis.length_squared()).isqrt();
    if width < LEAST_WIDTH {
        let message = format!(
            "the ship is {width} pixels wide across the line from {} to {}, \
             and original servers want {LEAST_WIDTH}",
            pair(from),
            pair(to)
        );
        let warning = Diagnostic::warning("width-12", message)
            .with_help("move a point farther from that line");
        findings.incompatible(span.clone(), warning);
    }
}

fn check_attachments(draft: &Draft, ship: &Ship, span: &Range<usize>, findings: &mut Findings) {
    let hull = HullRaster::new(&ship.outline);
    let usual_engines = [
        tail(&ship.outline),
        midway(ship.left_lights[0], ship.right_lights[0]),
    ];
    // Defaults lie on the outline or follow the main gun, except for the engine's.
    if draft.points(Part::Engine).is_empty() && !hull.contains(ship.engine) {
        warn_of_engine(ship.engine, span, &hull, findings);
    }
    for part in attachments() {
        check_range(draft, part, findings);
        for point in draft.points(part) {
            if hull.contains(point.at) || point.at.abs().max_element() > REACH {
                continue;
            }
            if part == Part::Engine && usual_engines.contains(&point.at) {
                warn_of_engine(point.at, &point.span, &hull, findings);
                continue;
            }
            let message = format!(
                "the {} at {} is outside the hull",
                part.noun(),
                pair(point.at)
            );
            let mut error = Diagnostic::error("outside-hull", message);
            if let Some(inside) = hull.nearest(point.at) {
                error = error.with_help(format!("the nearest place inside is {}", pair(inside)));
            }
            findings.add(point.span.clone(), error);
        }
    }
}

fn warn_of_engine(engine: IVec2, span: &Range<usize>, hull: &HullRaster, findings: &mut Findings) {
    let message = format!(
        "the engine at {} is outside the hull, which original servers do not allow",
        pair(engine)
    );
    let mut warning = Diagnostic::warning("engine-outside", message);
    if let Some(stern) = hull.stern().map(pair) {
        warning = warning.with_help(format!(
            "it is moved to {stern} for them; (engine: {stern}) in the keyword format puts it there"
        ));
    }
    findings.incompatible(span.clone(), warning);
}
