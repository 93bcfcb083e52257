//! What spoils a game on a polygon map.

mod outlines;
mod reach;

use std::sync::Arc;

use xpilot_formats::map::{Elements, Mode, Polygons, Role, Team, Thing, ThingKind};
use xpilot_formats::options::Rules;
use xpilot_formats::{Diagnostic, Findings, Map};
use xpilot_motion::{Geometry, Space, Surface};

use super::{BASE_IN_WALL, teams};
use crate::polygons::density::too_dense;

pub(super) fn check(
    map: &Map,
    all: &Polygons,
    rules: &Rules,
    elements: &Elements,
) -> Vec<Diagnostic> {
    let space = Space::new(Arc::new(map.clone()));
    let mut survey = Survey {
        map,
        all,
        rules,
        elements,
        space,
        findings: Findings::default(),
    };
    survey.check_crossings();
    // With a wall that is inside out, everything else would seem to be in the wrong place.
    if survey.check_windings() {
        survey.check_footings();
        survey.check_reach();
    }
    survey.check_ball_targets();
    if let Some((index, warning)) = too_dense(all) {
        survey.at_polygon(index, warning);
    }
    survey.findings.finish()
}

struct Survey<'a> {
    map: &'a Map,
    all: &'a Polygons,
    rules: &'a Rules,
    elements: &'a Elements,
    space: Space,
    findings: Findings,
}

impl<'a> Survey<'a> {
    fn at_thing(&mut self, index: usize, finding: Diagnostic) {
        self.findings.push(finding.at(self.elements.thing(index)));
    }

    fn at_polygon(&mut self, index: usize, finding: Diagnostic) {
        self.findings.push(finding.at(self.elements.polygon(index)));
    }

    /// Only those that never go away.
    fn walls(&self) -> impl Geometry + '_ {
        self.space.walls(|surface| surface == Surface::Wall)
    }

    fn is_buried(&self, thing: &Thing) -> bool {
        self.walls().embedded(thing.position).is_some()
    }

    /// With their indexes, but for the bases of those who only watch.
    fn things(&self) -> impl Iterator<Item = (usize, &'a Thing)> + Clone + use<'a> {
        let gallery = teams::gallery(self.map);
        let is_seat = move |thing: &Thing| matches!(thing.kind, ThingKind::Base { team: Some(team), .. } if Some(team) == gallery);
        (self.all.things.iter().enumerate()).filter(move |(_, thing)| !is_seat(thing))
    }

    /// For each cannon, whether a corner of its shape is in the open.
    fn showing_cannons(&self) -> Vec<bool> {
        let mut shows = vec![false; self.map.cannons().len()];
        for polygon in &self.all.polygons {
            if let Role::Cannon(at) = polygon.role {
                let (shows, mut corners) = (&mut shows[usize::from(at)], polygon.vertices.iter());
                *shows = *shows || corners.any(|it| self.walls().embedded(it.position).is_none());
            }
        }
        shows
    }

    fn check_footings(&mut self) {
        let mut cannons_show = self.showing_cannons().into_iter();
        for (index, thing) in self.things() {
            let (code, noun) = match thing.kind {
                ThingKind::Base { .. } => (BASE_IN_WALL, "base"),
                ThingKind::Ball { .. } => ("thing-in-wall", "ball"),
                ThingKind::Cannon { .. } if cannons_show.next() == Some(false) => {
                    ("thing-in-wall", "cannon")
                }
                ThingKind::Wormhole(kind) if kind.is_exit() => ("thing-in-wall", "wormhole's exit"),
                _ => continue,
            };
            if self.is_buried(thing) {
                let message = format!("this {noun} is inside a wall, or outside the cage");
                let help = "move it into the open; an outline that should keep ships in must run clockwise";
                self.at_thing(index, Diagnostic::warning(code, message).with_help(help));
            }
        }
    }

    fn check_ball_targets(&mut self) {
        if self.map.mode() != Mode::Teams || self.map.treasures().is_empty() {
            return;
        }
        let has_target =
            |team| (self.all.polygons.iter()).any(|it| it.role == Role::BallTarget(Some(team)));
        // That team's ball scores in any target, so the others need none.
        if Team::new(self.rules.special_ball_team).is_some() {
            return;
        }
        for team in teams::playing(self.map, self.rules)
            .filter(|&team| !has_target(team))
            .collect::<Vec<_>>()
        {
            let is_home = |it: &Thing| matches!(it.kind, ThingKind::Base { team: owner, .. } if owner == Some(team));
            if let Some(base) = self.all.things.iter().position(is_home) {
                let message =
                    format!("team {team} has no ball target, so it has nowhere to bring a ball");
                let warning = Diagnostic::warning("team-without-ball-target", message).with_help(
                    format!("add a ball target of team {team}, usually round its own ball"),
                );
                self.at_thing(base, warning);
            }
        }
    }
}
