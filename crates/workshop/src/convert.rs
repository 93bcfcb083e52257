//! Writing a ship in another format, and what that costs it.

use glam::IVec2;
use xpilot_formats::ship::{OLD_POINTS, Part};
use xpilot_formats::{Diagnostic, Ship, listing};

/// A way to write a ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `(shape: ...)`
    Long,
    /// `(SH: ...)`
    Short,
    /// That of XPilot 3.1: up to 16 points, with a gun on the first and a light on two of them.
    Old,
}

/// The ship on one line, and a warning for each thing that the format cannot hold.
///
/// # Errors
/// What would be left of the ship breaks a rule.
pub fn convert(ship: &Ship, format: Format) -> Result<(String, Vec<Diagnostic>), Diagnostic> {
    match format {
        Format::Long => Ok((ship.to_long(), Vec::new())),
        Format::Short => Ok((ship.to_short(), Vec::new())),
        Format::Old => to_old(ship),
    }
}

fn to_old(ship: &Ship) -> Result<(String, Vec<Diagnostic>), Diagnostic> {
    let (mut outline, dropped) = simplified(ship.outline());
    let nearest = |outline: &[IVec2], to: IVec2| {
        let closest = (0..outline.len()).min_by_key(|&n| outline[n].distance_squared(to));
        closest.unwrap_or_default()
    };
    let gun = nearest(&outline, ship.main_gun());
    outline.rotate_left(gun);
    let [left, right] =
        [ship.left_lights(), ship.right_lights()].map(|it| nearest(&outline, it[0]));
    let mut text = format!("({},{left},{right})", outline.len());
    text.extend(outline.iter().map(|at| format!("({},{})", at.x, at.y)));

    let (old, warnings) = Ship::parse(&text).map_err(|errors| {
        let message = format!(
            "the old format would spoil this ship: {}",
            errors[0].message
        );
        Diagnostic::error("cannot-convert", message)
            .with_help(format!("redraw it with {OLD_POINTS} points or fewer"))
    })?;
    let mut losses = Vec::new();
    for (what, text) in [("name", ship.name()), ("author", ship.author())] {
        losses.extend(text.map(|text| format!("the {what} `{text}` is lost")));
    }
    if !dropped.is_empty() {
        let dropped = pairs(&dropped);
        losses.push(format!(
            "the outline loses {dropped}, since {OLD_POINTS} points is the most"
        ));
    }
    for part in Part::all().filter(|&part| part != Part::Outline) {
        let (before, after, noun) = (ship.points(part), old.points(part), part.noun());
        let mut gone = before.to_vec();
        gone.retain(|point| !after.contains(point));
        let these = match gone.len() {
            0 => continue,
            1 => format!("the {noun} at {} is", pairs(&gone)),
            _ => format!("the {noun}s at {} are", pairs(&gone)),
        };
        losses.push(match after {
            [moved] if !before.contains(moved) => format!("{these} moved to {}", pairs(after)),
            _ => format!("{these} lost"),
        });
    }
    let losses = losses
        .into_iter()
        .map(|loss| Diagnostic::warning("lost", loss));
    let warnings = warnings.into_iter().map(|warning| warning.at(None));
    Ok((text, losses.chain(warnings).collect()))
}

/// An outline short enough for the old format, and the points that it did best without.
fn simplified(outline: &[IVec2]) -> (Vec<IVec2>, Vec<IVec2>) {
    let (mut kept, mut dropped) = (outline.to_vec(), Vec::new());
    let reflection = |point: IVec2| point.with_y(-point.y);
    let is_symmetric = outline
        .iter()
        .all(|&point| outline.contains(&reflection(point)));
    while kept.len() > OLD_POINTS {
        // By length and not by area, which the tip of a line that is retraced does not have.
        let detour = |n: usize| {
            let [from, by, to] =
                [n + kept.len() - 1, n, n + 1].map(|n| kept[n % kept.len()].as_vec2());
            from.distance(by) + by.distance(to) - from.distance(to)
        };
        let least = (0..kept.len()).min_by(|&a, &b| detour(a).total_cmp(&detour(b)));
        let point = kept.remove(least.unwrap_or_default());
        dropped.push(point);
        let twin = kept.iter().position(|&other| other == reflection(point));
        if let Some(twin) = twin.filter(|_| is_symmetric && point.y != 0) {
            dropped.push(kept.remove(twin));
        }
    }
    (kept, dropped)
}

fn pairs(points: &[IVec2]) -> String {
    let pairs: Vec<_> = points
        .iter()
        .map(|at| format!("({},{})", at.x, at.y))
        .collect();
    listing(&pairs)
}
