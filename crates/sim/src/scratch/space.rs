//! Where things went in this step, and which of them met.

use xpilot_formats::map::Extent;
use xpilot_motion::{Body, Trails};

use super::neighbours::Neighbours;
use super::square::Square;
use crate::stage::Stage;
use crate::state::{Asteroid, Pilot, Pilots, Seat};

#[derive(Clone, Debug)]
pub(crate) struct Scratch {
    extent: Extent,
    pub(crate) trails: Trails,
    pub(crate) ships: Neighbours,
    pub(crate) asteroids: Neighbours,
    /// The ships' ways by seat, and the sparks that are near one of them.
    pub(crate) squares: Vec<Square>,
    pub(crate) near_sparks: Vec<usize>,
}

impl Scratch {
    pub(crate) fn new(stage: &Stage) -> Self {
        Self {
            extent: stage.extent(),
            trails: Trails::default(),
            ships: Neighbours::new(stage.extent()),
            asteroids: Neighbours::new(stage.extent()),
            squares: Vec::new(),
            near_sparks: Vec::new(),
        }
    }

    /// Whether the two came within `reach` pixels of each other.
    #[inline]
    pub(crate) fn meet(&self, a: &Body, b: &Body, reach: f32) -> bool {
        self.trails.meet(&a.trail, &b.trail, reach, self.extent)
    }

    /// The first ship that `body` came within `reach` of, among those that it `can_hit`.
    #[inline]
    pub(crate) fn ship_met(
        &self,
        pilots: &Pilots,
        body: &Body,
        reach: f32,
        can_hit: impl Fn(&Pilot) -> bool,
    ) -> Option<Seat> {
        self.ships.find(&body.trail, reach, &self.trails, |seat| {
            let pilot = &pilots[seat];
            pilot.is_flying() && can_hit(pilot) && self.meet(pilot.body(), body, reach)
        })
    }

    /// The first asteroid from number `first` on that `body` came within `reach` of.
    pub(crate) fn asteroid_met(
        &self,
        asteroids: &[Asteroid],
        body: &Body,
        reach: f32,
        first: usize,
    ) -> Option<usize> {
        let farthest = reach + Asteroid::REACH * f32::from(Asteroid::LARGEST);
        (self.asteroids).find(&body.trail, farthest, &self.trails, |index| {
            let it = &asteroids[index];
            index >= first && it.life > 0 && self.meet(&it.body, body, it.reach() + reach)
        })
    }
}
