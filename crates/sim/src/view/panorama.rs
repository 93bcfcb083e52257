//! What all the views of a tick have in common, gathered once.

use glam::Vec2;
use xpilot_formats::map::{Grid, centre_of};
use xpilot_pilot::PilotId;
use xpilot_pilot::view::{Beam, BeamKind, Blip};

use super::Plot;
use crate::World;
use crate::owner::Allegiance;
use crate::pilot::{Pilot, Seat};
use xpilot_motion::clicks;

/// With fewer pilots, drawing the plots takes longer than they save.
const CROWD: usize = 6;

/// A flying ship, as much of it as a radar needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Echo {
    pub(super) position: Vec2,
    pub(super) id: PilotId,
    pub(super) seat: Seat,
    pub(super) allegiance: Allegiance,
    pub(super) cloaked: bool,
    /// Not cloaked, and a friend to none but its own tanks.
    pub(super) is_plain: bool,
}

impl Echo {
    #[inline]
    pub(super) fn blip(&self, friend: bool) -> Blip {
        Blip {
            position: self.position,
            size: Blip::SHIP,
            friend,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Panorama {
    pub(super) echoes: Vec<Echo>,
    /// All but the transporters'. A cloak does not hide them.
    pub(super) beams: Vec<Beam>,
    pub(super) ships: Plot,
    pub(super) shots: Plot,
    pub(super) sparks: Plot,
    pub(super) warheads: Plot,
    pub(super) asteroids: Plot,
    pub(super) packs: Plot,
}

impl Panorama {
    pub(crate) fn new(grid: &Grid) -> Self {
        let blank = || Plot::new(grid);
        Self {
            echoes: Vec::new(),
            beams: Vec::new(),
            ships: blank(),
            shots: blank(),
            sparks: blank(),
            warheads: blank(),
            asteroids: blank(),
            packs: blank(),
        }
    }
}

impl World {
    /// After all else in a tick.
    pub(crate) fn take_panorama(&mut self) {
        let mut beams = std::mem::take(&mut self.panorama.beams);
        beams.clear();
        self.gather_beams(&mut beams);

        let all = &mut self.panorama;
        all.beams = beams;
        all.echoes.clear();
        let flying = self
            .pilots
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_flying());
        all.echoes.extend(flying.map(|(seat, pilot)| Echo {
            position: pilot.ship.craft.body.pixel(),
            id: pilot.id,
            seat,
            allegiance: pilot.allegiance(),
            cloaked: pilot.ship.cloak,
            is_plain: !pilot.ship.cloak && pilot.is_on_its_own(),
        }));

        if self.pilots.len() < CROWD {
            let others = [&mut all.warheads, &mut all.asteroids, &mut all.packs];
            let plots = [&mut all.ships, &mut all.shots, &mut all.sparks];
            return plots.into_iter().chain(others).for_each(Plot::erase);
        }
        all.ships
            .draw(&self.pilots, |it| it.ship.craft.body.position);
        all.shots.draw(&self.shots, |it| it.body.position);
        all.sparks.draw_quads(self.sparks.positions());
        all.sparks.grade(self.sparks.looks(), |it| it.least_share());
        all.warheads.draw(&self.warheads, |it| it.body.position);
        all.asteroids.draw(&self.asteroids, |it| it.body.position);
        all.packs.draw(&self.packs, |it| it.body.position);
    }

    fn gather_beams(&self, beams: &mut Vec<Beam>) {
        let map = self.arena.map();
        let mut add = |kind, from, to| beams.push(Beam { kind, from, to });
        let mut tractor = |victim: &Pilot, source: Vec2| {
            let ship = &victim.ship;
            for &point in ship.shape.outline().iter().take(3) {
                let hold =
                    clicks::from_pixels(ship.craft.body.exact() + ship.craft.heading.rotate(point));
                let hold = clicks::to_pixels(clicks::confine(map.grid().extent(), hold));
                add(BeamKind::Tractor, hold, source);
            }
        };
        for (seat, pilot) in self.pilots.iter().enumerate() {
            if pilot.is_flying()
                && pilot.ship.tractor.is_some()
                && let Some(victim) = self.locked(seat)
            {
                tractor(&self.pilots[victim], pilot.ship.craft.body.exact());
            }
        }
        if self.arena.rules.cannons_use_items {
            for (cannon, post) in self.cannons.iter().zip(map.cannons()) {
                if let Some(victim) = cannon.beam.and_then(|beam| self.pilots.by_id(beam.target)) {
                    tractor(victim, centre_of(post.cell));
                }
            }
        }
        for ship in self.pilots.flying().map(|pilot| &pilot.ship) {
            let position = ship.craft.body.exact();
            if let Some(station) = ship.refuelling {
                let station = centre_of(map.fuel_stations()[station].cell);
                add(BeamKind::Refuel, station, position);
            }
            if let Some(target) = ship.repairing {
                let target = centre_of(map.targets()[target].cell);
                add(BeamKind::Refuel, position, target);
            }
            if let Some(ball) = ship.ball_in_reach {
                add(BeamKind::Connector, self.balls[ball].body.exact(), position);
            }
        }
    }
}
