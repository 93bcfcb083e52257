//! What all the views of a step have in common, gathered once.

use std::sync::{Mutex, OnceLock};

use glam::Vec2;

use xpilot_motion::clicks;
use xpilot_pilot::PilotId;
use xpilot_pilot::view::{Beam, BeamKind, Blip, Restyled};

use crate::plot::Plot;
use crate::ruleset::Ruleset;
use crate::stage::Stage;
use crate::state::{Allegiance, Entities, Pilot, Seat};

/// With fewer pilots, drawing the plots takes longer than they save.
const CROWD: usize = 6;

/// A flying ship, as much of it as a radar needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct RadarShip {
    pub(super) position: Vec2,
    pub(super) id: PilotId,
    pub(super) seat: Seat,
    pub(super) allegiance: Allegiance,
    pub(super) cloaked: bool,
    /// Not cloaked, and a friend to none but its own tanks.
    pub(super) is_plain: bool,
}

impl RadarShip {
    #[inline]
    pub(super) fn blip(&self, friend: bool) -> Blip {
        Blip {
            position: self.position,
            size: Blip::SHIP,
            friend,
        }
    }
}

#[derive(Debug)]
pub(super) struct Index {
    pub(super) radar: Vec<RadarShip>,
    /// All but the transporters'. A cloak does not hide them.
    pub(super) beams: Vec<Beam>,
    pub(super) restyled: Vec<Restyled>,
    pub(super) ships: Plot,
    pub(super) shots: Plot,
    pub(super) sparks: Plot,
    pub(super) warheads: Plot,
    pub(super) asteroids: Plot,
    pub(super) packs: Plot,
}

/// The first view after a step gathers the index, so a step that nobody looks at pays nothing.
#[derive(Debug, Default)]
pub(crate) struct LazyIndex {
    gathered: OnceLock<Box<Index>>,
    /// An earlier one, for its memory.
    spare: Mutex<Option<Box<Index>>>,
}

impl LazyIndex {
    /// For when the state changes.
    pub(crate) fn expire(&mut self) {
        if let Some(index) = self.gathered.take() {
            self.spare = Mutex::new(Some(index));
        }
    }

    #[inline]
    pub(super) fn get(&self, stage: &Stage, rules: &Ruleset, all: &Entities) -> &Index {
        self.gathered.get_or_init(|| {
            let spare = self.spare.lock().ok().and_then(|mut spare| spare.take());
            let mut index = spare.unwrap_or_else(|| Box::new(Index::new(stage)));
            index.gather(stage, rules, all);
            index
        })
    }
}

impl Index {
    fn new(stage: &Stage) -> Self {
        let blank = || Plot::new(stage.extent());
        Self {
            radar: Vec::new(),
            beams: Vec::new(),
            restyled: Vec::new(),
            ships: blank(),
            shots: blank(),
            sparks: blank(),
            warheads: blank(),
            asteroids: blank(),
            packs: blank(),
        }
    }

    fn gather(&mut self, stage: &Stage, rules: &Ruleset, all: &Entities) {
        let (pilots, objects) = (&all.pilots, &all.objects);
        self.beams.clear();
        gather_beams(stage, rules, all, &mut self.beams);
        self.restyled.clear();
        let ruins = (stage.sites.ruins.iter()).filter(|it| all.fixtures.is_destroyed(it.0));
        self.restyled.extend(ruins.map(|it| it.1));
        self.radar.clear();
        let flying = pilots.iter().enumerate().filter(|(_, it)| it.is_flying());
        self.radar.extend(flying.map(|(seat, pilot)| RadarShip {
            position: pilot.body().pixel(),
            id: pilot.id,
            seat,
            allegiance: pilot.allegiance(),
            cloaked: pilot.ship.cloak,
            is_plain: !pilot.ship.cloak && pilot.is_on_its_own(),
        }));

        if pilots.len() < CROWD {
            let others = [&mut self.warheads, &mut self.asteroids, &mut self.packs];
            let plots = [&mut self.ships, &mut self.shots, &mut self.sparks];
            return plots.into_iter().chain(others).for_each(Plot::erase);
        }
        self.ships.draw(pilots, |it| it.body().position);
        self.shots.draw(&objects.shots, |it| it.body.position);
        self.sparks.draw_quads(objects.sparks.positions());
        (self.sparks).grade(objects.sparks.looks(), |it| it.least_share());
        self.warheads.draw(&objects.warheads, |it| it.body.position);
        (self.asteroids).draw(&objects.asteroids, |it| it.body.position);
        self.packs.draw(&objects.packs, |it| it.body.position);
    }
}

fn gather_beams(stage: &Stage, rules: &Ruleset, all: &Entities, beams: &mut Vec<Beam>) {
    let (map, pilots) = (stage.map(), &all.pilots);
    let mut add = |kind, from, to| beams.push(Beam { kind, from, to });
    let mut tractor = |victim: &Pilot, source: Vec2| {
        for &point in victim.ship.shape.outline().iter().take(3) {
            let hold = victim.body().exact() + victim.ship.craft.heading.rotate(point);
            let hold = clicks::confine(stage.extent(), clicks::from_pixels(hold));
            add(BeamKind::Tractor, clicks::to_pixels(hold), source);
        }
    };
    for pilot in pilots.flying().filter(|it| it.ship.tractor.is_some()) {
        if let Some(victim) = pilots.by_id(pilot.lock) {
            tractor(victim, pilot.body().exact());
        }
    }
    if rules.edition.cannons.use_items {
        for (cannon, post) in all.fixtures.cannons.iter().zip(map.cannons()) {
            if let Some(victim) = pilots.by_id(cannon.beam.map(|beam| beam.target)) {
                tractor(victim, clicks::to_pixels(post.position));
            }
        }
    }
    for ship in pilots.flying().map(|pilot| &pilot.ship) {
        let position = ship.craft.body.exact();
        if let Some(station) = ship.refuelling {
            let station = clicks::to_pixels(map.fuel_stations()[station].position);
            add(BeamKind::Refuel, station, position);
        }
        if let Some(target) = ship.repairing {
            let target = clicks::to_pixels(map.targets()[target].position);
            add(BeamKind::Refuel, position, target);
        }
        if let Some(ball) = ship.ball_in_reach {
            let ball = all.objects.balls[ball].body.exact();
            add(BeamKind::Connector, ball, position);
        }
    }
}
