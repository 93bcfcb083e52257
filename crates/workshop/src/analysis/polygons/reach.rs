//! What pilots cannot get to on a polygon map. Cannons and targets count as open, since they can be
//! shot away.

use std::collections::BTreeMap;

use glam::IVec2;
use xpilot_formats::map::{BLOCK, CLICKS_IN_A_PIXEL, Role, Thing, ThingKind, Wormhole};
use xpilot_motion::Geometry;
use xpilot_pilot::view::Station;

use super::Survey;
use crate::analysis::gravity::{self, Subject};
use crate::analysis::lattice::Lattice;
use crate::analysis::reach::{these_are, walled_off};
use crate::polygons::areas::Bounds;

/// Things are looked for among this many points, which is far more than real maps need.
const MOST_POINTS: usize = 50_000_000;

/// For each point of the lattice, the first base from which a ship can get there.
struct Ways {
    lattice: Lattice,
    first: Vec<Option<u8>>,
    /// For each base, the number that it shares with those whose pilots it can meet.
    arenas: Vec<u8>,
    points_left: usize,
}

impl Ways {
    fn flood(&mut self, mut front: Vec<usize>, base: u8) {
        while let Some(point) = front.pop() {
            match self.first[point] {
                Some(other) if other == base => {}
                Some(other) => self.join(base, other),
                None => {
                    self.first[point] = Some(base);
                    front.extend(
                        self.lattice
                            .steps(point)
                            .map(|(_, next)| next)
                            .filter(|&it| self.first[it] != Some(base)),
                    );
                }
            }
        }
    }

    fn join(&mut self, one: u8, other: u8) {
        let [from, to] = [one, other].map(|base| self.arenas[usize::from(base)]);
        if from != to {
            (self.arenas.iter_mut().filter(|it| **it == from)).for_each(|it| *it = to);
        }
    }

    /// The bases from which a ship gets into a rectangle. `None` if too many points have been asked about.
    fn visitors(&mut self, area: Bounds) -> Option<impl Iterator<Item = u8>> {
        let points = self.lattice.around(area.min, area.max);
        let cost = ((area.max - area.min) / (8 * CLICKS_IN_A_PIXEL) + 2)
            .as_i64vec2()
            .element_product();
        self.points_left = self.points_left.checked_sub(cost as usize)?;
        Some(points.filter_map(|point| self.first[self.lattice.index(point)]))
    }

    fn is_out_of_reach(&mut self, area: Bounds) -> bool {
        self.visitors(area)
            .is_some_and(|mut bases| bases.next().is_none())
    }
}

impl Survey<'_> {
    pub(super) fn check_reach(&mut self) {
        let is_base = |(_, it): &(usize, &Thing)| {
            matches!(it.kind, ThingKind::Base { .. }) && !self.is_buried(it)
        };
        let bases: Vec<_> = self.things().filter(is_base).collect();
        if bases.is_empty() {
            return;
        }
        let lattice = Lattice::of_polygons(self.all);
        let mut ways = Ways {
            first: vec![None; lattice.len()],
            arenas: (0..bases.len() as u8).collect(),
            lattice,
            points_left: MOST_POINTS,
        };
        for (number, (_, base)) in bases.iter().enumerate() {
            ways.flood(self.points_by(&ways.lattice, base.position), number as u8);
        }
        self.follow_wormholes(&mut ways);

        let mut arenas = BTreeMap::<_, Vec<_>>::new();
        for (arena, &(index, _)) in ways.arenas.iter().zip(&bases) {
            arenas.entry(arena).or_default().push(index);
        }
        let mut arenas: Vec<_> = arenas.into_values().collect();
        arenas.sort_by_key(Vec::len);
        arenas.pop();
        for bases in arenas {
            let message = format!("{} walled off from the others", these_are(bases.len()));
            let help = "open a gap of 40 pixels or more, or join the two parts with wormholes";
            self.at_thing(
                bases[0],
                walled_off(self.rules, "base-walled-off", message).with_help(help),
            );
        }
        self.check_things(&mut ways);
        if gravity::matters(self.map, self.rules) {
            self.check_gravity(&ways.lattice);
        }
    }

    fn check_gravity(&mut self, lattice: &Lattice) {
        let points_by = |place| match self.walls().embedded(place) {
            Some(_) => Vec::new(),
            None => self.points_by(lattice, place),
        };
        for fault in gravity::check(self.map, self.rules, lattice, points_by) {
            let is_meant = |(_, thing): &(usize, &Thing)| {
                let subject = match thing.kind {
                    ThingKind::Base { .. } => Subject::Base,
                    ThingKind::Checkpoint => Subject::Checkpoint,
                    ThingKind::Ball { .. } => Subject::Treasure,
                    _ => return false,
                };
                (subject, thing.position) == (fault.subject, fault.position)
            };
            if let Some((index, _)) = self.things().find(is_meant) {
                self.at_thing(index, fault.diagnostic);
            }
        }
    }

    /// The lattice's points that can be seen from a place in the open.
    fn points_by(&self, lattice: &Lattice, place: IVec2) -> Vec<usize> {
        let is_seen = |&point: &IVec2| {
            self.walls()
                .between(place, lattice.position(point))
                .is_none()
        };
        lattice
            .around(place, place)
            .filter(is_seen)
            .map(|it| lattice.index(it))
            .collect()
    }

    /// An entrance may lead to any exit.
    fn follow_wormholes(&self, ways: &mut Ways) {
        let holes = self.map.wormholes();
        let entrances = self.all.polygons.iter().filter(|polygon| {
            matches!(polygon.role, Role::Wormhole(at) if matches!(holes[usize::from(at)].kind, Wormhole::BothWays | Wormhole::Entrance))
        });
        let mut travellers = std::collections::BTreeSet::new();
        for entrance in entrances {
            let area = Bounds::from(entrance);
            travellers.extend(ways.visitors(area).into_iter().flatten());
        }
        let Some(&first) = travellers.first() else {
            return;
        };
        travellers.iter().for_each(|&other| ways.join(first, other));
        let exits = holes.iter().filter(|it| it.kind.is_exit());
        let exits = exits.flat_map(|it| self.points_by(&ways.lattice, it.position));
        ways.flood(exits.collect(), first);
    }

    fn check_things(&mut self, ways: &mut Ways) {
        for (index, thing) in self.things() {
            let (code, range, message) = match thing.kind {
                ThingKind::Checkpoint => (
                    "checkpoint-walled-off",
                    self.rules.checkpoint_radius * BLOCK as f32,
                    "no ship can get to this checkpoint, so nobody finishes a lap",
                ),
                ThingKind::Ball { .. } if !self.is_buried(thing) => (
                    "ball-walled-off",
                    0.0,
                    "this ball is walled in, so it cannot be towed away",
                ),
                ThingKind::Fuel { .. } => (
                    "fuel-walled-off",
                    Station::RANGE,
                    "no ship can get near enough to this fuel station",
                ),
                _ => continue,
            };
            let range = range.min(1e5) as i32 * CLICKS_IN_A_PIXEL;
            if ways.is_out_of_reach(Bounds::of(&[thing.position]).inset(-range)) {
                let mut finding = walled_off(self.rules, code, message.into());
                // Many maps have some only as ornaments.
                if matches!(thing.kind, ThingKind::Fuel { .. }) {
                    finding.severity = xpilot_formats::Severity::Note;
                }
                self.at_thing(index, finding.with_help("open a way to it, or move it"));
            }
        }
        for (index, polygon) in self.all.polygons.iter().enumerate() {
            let area = || Bounds::from(polygon);
            if matches!(polygon.role, Role::BallTarget(_)) && ways.is_out_of_reach(area()) {
                let message = "this ball target is walled in, so no ball can be brought to it";
                let finding = walled_off(self.rules, "ball-target-walled-off", message.into());
                self.at_polygon(index, finding.with_help("open a way to it, or move it"));
            }
        }
    }
}
