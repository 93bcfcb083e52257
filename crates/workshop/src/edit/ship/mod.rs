//! Adding, moving and removing the points of a ship.
//!
//! With `mirror`, each change is also made on the other side of the line from nose to tail.

mod rules;

use glam::IVec2;
use xpilot_formats::document::Design;
use xpilot_formats::ship::{Part, REACH};

pub use rules::{Rule, RuleState, rules};

/// One point of a design.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub part: Part,
    pub index: usize,
}

impl Spot {
    pub fn all(design: &Design) -> impl Iterator<Item = (Self, IVec2)> {
        Part::all().flat_map(|part| {
            let points = design.points(part).iter().enumerate();
            points.map(move |(index, &at)| (Self { part, index }, at))
        })
    }

    pub fn at(self, design: &Design) -> Option<IVec2> {
        design.points(self.part).get(self.index).copied()
    }

    /// The point that is its mirror image, which is itself for one on the centre line.
    pub fn twin(self, design: &Design) -> Option<Self> {
        let (part, image) = (opposite(self.part), mirrored(self.at(design)?));
        let points = design.points(part);
        let index = if part == Part::Outline {
            Some(reflect(self.index, fold(points), points.len()))
        } else {
            points.iter().position(|&at| at == image)
        };
        index
            .filter(|&index| points[index] == image)
            .map(|index| Self { part, index })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a ship has at most {} {}s", .0.capacity(), .0.noun())]
pub struct TooManyPoints(pub Part);

fn mirrored(at: IVec2) -> IVec2 {
    at.with_y(-at.y)
}

fn within_reach(at: IVec2) -> IVec2 {
    at.clamp(IVec2::splat(-REACH), IVec2::splat(REACH))
}

/// The part that has the mirror images of this one's points.
fn opposite(part: Part) -> Part {
    match part {
        Part::LeftGun => Part::RightGun,
        Part::RightGun => Part::LeftGun,
        Part::LeftRearGun => Part::RightRearGun,
        Part::RightRearGun => Part::LeftRearGun,
        Part::LeftLight => Part::RightLight,
        Part::RightLight => Part::LeftLight,
        other => other,
    }
}

fn reflect(index: usize, fold: usize, count: usize) -> usize {
    (fold + count - index % count) % count
}

/// In a symmetric outline, the indices of each point and its image have the same sum, round the
/// outline. This is the sum that pairs off the most points.
fn fold(outline: &[IVec2]) -> usize {
    let count = outline.len();
    let is_paired = |fold, n: usize| outline[reflect(n, fold, count)] == mirrored(outline[n]);
    let pairs = |&fold: &usize| (0..count).filter(|&n| is_paired(fold, n)).count();
    (0..count).rev().max_by_key(pairs).unwrap_or(0)
}

/// Whether the outline is its own mirror image.
pub fn is_symmetric(design: &Design) -> bool {
    let part = Part::Outline;
    (0..design.points(part).len()).all(|index| Spot { part, index }.twin(design).is_some())
}

/// The side of the outline that is nearest to a place, by the index of its first point. Of two
/// equally near, it is the one that a new point there would lengthen least.
pub fn nearest_side(design: &Design, at: IVec2) -> Option<usize> {
    let (outline, at) = (design.points(Part::Outline), at.as_vec2());
    let measure = |n: usize| {
        let [from, to] = [n, (n + 1) % outline.len()].map(|n| outline[n].as_vec2());
        let along = (at - from).dot(to - from) / from.distance_squared(to).max(1.0);
        let detour = at.distance(from) + at.distance(to) - from.distance(to);
        let distance = at.distance(from.lerp(to, along.clamp(0.0, 1.0)));
        [distance, detour].map(|length| (length * 100.0).round() as i64)
    };
    (0..outline.len()).min_by_key(|&n| measure(n))
}

/// Puts a corner in the outline, after the point of that index.
///
/// # Errors
/// There is no room for it, or for its image. Nothing is changed then.
pub fn add_corner(
    design: &mut Design,
    after: usize,
    at: IVec2,
    mirror: bool,
) -> Result<Spot, TooManyPoints> {
    let (part, at) = (Part::Outline, within_reach(at));
    let mut outline = design.points(part).to_vec();
    let count = outline.len().max(1);
    let side = after % count;
    let image_side = reflect(side + 1, fold(&outline), count);
    let mut index = (side + 1).min(outline.len());
    let ends = [side, (side + 1) % count].map(|n| outline.get(n).map_or(0, |end| end.y.signum()));
    // The image of a point across the centre line is the one that belongs on this side.
    let is_across = |ends: i32| mirror && ends * at.y < 0;
    if !mirror || side == image_side && at.y == 0 {
        outline.insert(index, at);
    } else if side == image_side {
        let first = if is_across(ends[0]) { mirrored(at) } else { at };
        outline.splice(index..index, [first, mirrored(first)]);
    } else {
        let here = if is_across(ends[0] + ends[1]) {
            mirrored(at)
        } else {
            at
        };
        outline.insert(index, here);
        outline.insert(
            image_side + 1 + usize::from(image_side > side),
            mirrored(here),
        );
        index += usize::from(image_side < side);
    }
    if outline.len() > part.capacity() {
        return Err(TooManyPoints(part));
    }
    *design.points_mut(part) = outline;
    Ok(Spot { part, index })
}

/// Adds a gun, a light or a rack, or moves the engine or the main gun there.
///
/// # Errors
/// There is no room for it, or for its image. Nothing is changed then.
pub fn attach(
    design: &mut Design,
    part: Part,
    at: IVec2,
    mirror: bool,
) -> Result<Spot, TooManyPoints> {
    let at = within_reach(at);
    if part.capacity() == 1 {
        *design.points_mut(part) = vec![if mirror { at.with_y(0) } else { at }];
        return Ok(Spot { part, index: 0 });
    }
    let mut changed = design.clone();
    changed.points_mut(part).push(at);
    let images = changed.points_mut(opposite(part));
    if mirror && !images.contains(&mirrored(at)) {
        images.push(mirrored(at));
    }
    let is_full = |part: &Part| changed.points(*part).len() > part.capacity();
    if let Some(full) = [part, opposite(part)].into_iter().find(is_full) {
        return Err(TooManyPoints(full));
    }
    let index = design.points(part).len();
    *design = changed;
    Ok(Spot { part, index })
}

/// With `mirror`, a point that is its own image stays on the centre line.
pub fn move_point(design: &mut Design, spot: Spot, to: IVec2, mirror: bool) {
    let twin = spot.twin(design).filter(|_| mirror);
    let to = within_reach(if twin == Some(spot) { to.with_y(0) } else { to });
    for (spot, to) in twin
        .map(|twin| (twin, mirrored(to)))
        .into_iter()
        .chain([(spot, to)])
    {
        if let Some(point) = design.points_mut(spot.part).get_mut(spot.index) {
            *point = to;
        }
    }
}

pub fn remove(design: &mut Design, spot: Spot, mirror: bool) {
    let twin = spot.twin(design).filter(|&twin| mirror && twin != spot);
    let mut spots: Vec<_> = twin
        .into_iter()
        .chain(spot.at(design).map(|_| spot))
        .collect();
    spots.sort_by_key(|spot| std::cmp::Reverse(spot.index));
    for spot in spots {
        design.points_mut(spot.part).remove(spot.index);
    }
}

/// Moves every point, unless that would take one out of reach, or further out.
pub fn shift(design: &mut Design, by: IVec2) {
    let beyond = |at: IVec2| {
        (at.as_i64vec2() - within_reach(at).as_i64vec2())
            .abs()
            .element_sum()
    };
    if Spot::all(design).all(|(_, at)| beyond(at.saturating_add(by)) <= beyond(at)) {
        for part in Part::all() {
            design
                .points_mut(part)
                .iter_mut()
                .for_each(|at| *at = at.saturating_add(by));
        }
    }
}
