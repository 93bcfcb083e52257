//! From figures to what stands at a point.

use std::collections::{HashMap, HashSet};

use glam::{DVec2, IVec2};
use xpilot_formats::map::{
    Facing, Gravity, Role, SYMBOL_FORCE, Styles, Team, Thing, ThingKind, Wormhole,
};

use super::kept;
use super::label::{self, Kind};
use super::page::Figure;
use super::shapes::Shape;
use crate::polygons::areas::{Bounds, Contour};
use crate::polygons::from_blocks::next;

/// Outlines under one label that overlap, and so are one thing.
struct Mark<'a> {
    shape: &'a Shape<'a>,
    bounds: Bounds,
    /// The first of them.
    contour: &'a Contour,
    /// That of a shape which is labelled `position`.
    position: Option<&'a Contour>,
    /// What its polygons are.
    role: Option<Role>,
}

#[derive(Default)]
pub(super) struct Things<'a> {
    marks: Vec<Mark<'a>>,
    /// Each group's latest mark.
    latest: HashMap<usize, usize>,
    /// The groups that have a position, and are one thing however far apart their shapes are.
    whole: HashSet<usize>,
    targets: u16,
    cannons: u16,
    wormholes: u16,
}

impl<'a> Things<'a> {
    pub(super) fn new(figures: &[Figure]) -> Self {
        let positions = figures.iter().filter(|it| it.shape.is_position);
        Self {
            whole: positions.map(|it| it.shape.group).collect(),
            ..Self::default()
        }
    }

    /// For a figure of which only the place counts. Each of its outlines may be a thing.
    pub(super) fn add_marker(&mut self, figure: &'a Figure) {
        for contour in &figure.contours {
            self.mark(figure.shape, contour, Bounds::of(contour));
        }
    }

    /// For a figure that is part of a thing. Gives the role of its polygons, if it has any.
    pub(super) fn add_body(&mut self, figure: &'a Figure) -> Option<Role> {
        let mark = self.mark(figure.shape, &figure.contours[0], figure.bounds);
        if figure.shape.is_position {
            mark.position = Some(&figure.contours[0]);
        }
        mark.role.filter(|_| !figure.shape.is_position)
    }

    fn mark(&mut self, shape: &'a Shape, contour: &'a Contour, bounds: Bounds) -> &mut Mark<'a> {
        let is_part = |&at: &usize| {
            self.whole.contains(&shape.group) || self.marks[at].bounds.overlaps(bounds)
        };
        let at = self
            .latest
            .get(&shape.group)
            .copied()
            .filter(is_part)
            .unwrap_or_else(|| {
                let role = match shape.kind() {
                    Kind::Target => Some(Role::Target(next(&mut self.targets))),
                    Kind::Cannon => Some(Role::Cannon(next(&mut self.cannons))),
                    Kind::Wormhole => Some(Role::Wormhole(next(&mut self.wormholes))),
                    _ => None,
                };
                self.marks.push(Mark {
                    shape,
                    bounds,
                    contour,
                    position: None,
                    role,
                });
                self.marks.len() - 1
            });
        self.latest.insert(shape.group, at);
        let mark = &mut self.marks[at];
        mark.bounds = mark.bounds.with(bounds);
        mark
    }

    /// In the order of drawing, but for numbered checkpoints. `corner` is the map's upper right one.
    pub(super) fn finish(mut self, styles: &Styles, corner: IVec2) -> Vec<(Thing, &'a Shape<'a>)> {
        let place = |mark: &Mark| match mark.shape.kind() {
            Kind::Checkpoint => mark.shape.label.amount.unwrap_or(f32::INFINITY),
            _ => f32::NEG_INFINITY,
        };
        self.marks.sort_by(|a, b| place(a).total_cmp(&place(b)));
        let things = self.marks.iter().map(|mark| {
            let (position, direction) = mark.stance();
            let kind = kind(mark.shape, direction, styles);
            (
                Thing {
                    position: position.rem_euclid(corner),
                    kind,
                },
                mark.shape,
            )
        });
        things.collect()
    }
}

impl Mark<'_> {
    /// Where it stands, and where it points if it is a triangle with a tip.
    fn stance(&self) -> (IVec2, Option<u8>) {
        let contour = self.position.unwrap_or(self.contour);
        let &[a, b, c] = &contour[..] else {
            return (self.position.map_or(self.bounds, Bounds::of).middle(), None);
        };
        let corners = [a, b, c].map(|it| it.as_dvec2());
        let middle = corners.iter().sum::<DVec2>() / 3.0;
        let tip = tip(corners);
        let is_muzzle = self.shape.kind() == Kind::Cannon && self.position.is_none();
        let position = tip.filter(|_| is_muzzle).unwrap_or(middle);
        (
            position.round().as_ivec2(),
            tip.map(|tip| label::direction((tip - middle).to_angle())),
        )
    }
}

/// The corner between the two sides that are most alike. `None` if all three are.
fn tip(corners: [DVec2; 3]) -> Option<DVec2> {
    let mut tips = [0, 1, 2].map(|at| {
        let [one, two] = [1, 2].map(|other| corners[at].distance(corners[(at + other) % 3]));
        ((one - two).abs() / one.max(two), corners[at])
    });
    tips.sort_by(|a, b| a.0.total_cmp(&b.0));
    (tips[2].0 > 0.05).then_some(tips[0].1)
}

fn kind(shape: &Shape, pointing: Option<u8>, styles: &Styles) -> ThingKind {
    let label = &*shape.label;
    let direction = label.direction.or(pointing).unwrap_or(Facing::Up.steps());
    let (team, items) = (label.team, label.items.clone());
    match shape.kind() {
        Kind::Base => ThingKind::Base {
            direction,
            team,
            order: label.amount.unwrap_or(0.0) as i32,
            items,
        },
        Kind::Cannon => ThingKind::Cannon {
            direction,
            team,
            items,
            smartness: label.smartness,
            shot_speed: label.shot_speed,
        },
        Kind::Ball => ThingKind::Ball {
            team,
            style: kept::style(shape.element, "style", styles),
        },
        Kind::Treasure => ThingKind::Ball { team, style: None },
        Kind::Target => ThingKind::Target { team },
        Kind::Wormhole => ThingKind::Wormhole(label.wormhole.unwrap_or(Wormhole::BothWays)),
        Kind::Checkpoint => ThingKind::Checkpoint,
        Kind::ItemConcentrator => ThingKind::ItemConcentrator,
        Kind::AsteroidConcentrator => ThingKind::AsteroidConcentrator,
        Kind::Gravity => ThingKind::Gravity {
            kind: label.gravity.unwrap_or(Gravity::Attract),
            force: label.amount.unwrap_or(SYMBOL_FORCE),
        },
        _ => ThingKind::Fuel { team },
    }
}

/// Where each base is that has a team.
pub(super) fn team_bases<'a>(things: impl Iterator<Item = &'a Thing>) -> Vec<(IVec2, Team)> {
    let bases = things.filter_map(|thing| match thing.kind {
        ThingKind::Base { team, .. } => Some((thing.position, team?)),
        _ => None,
    });
    bases.collect()
}
