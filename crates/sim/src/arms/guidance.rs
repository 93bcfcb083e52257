//! How missiles steer.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{cell_at, centre_of};
use xpilot_pilot::{Heading, Item, PilotId};

use super::Warhead;
use crate::arena::Arena;
use crate::pilot::Pilot;
use crate::{Weapon, WeaponKind, World};

/// Of a plain smart missile; a heat seeker's are greater by [`HEAT_FACTOR`].
const ACCELERATION: f32 = 0.6;
const TOP_SPEED: f32 = 22.0;
const TURN_STEPS: f32 = 2.6;
const HEAT_FACTOR: f32 = 1.7;
/// The pixels that a heat seeker's patience and range are measured in.
const HEAT_RANGE: f32 = 500.0;

/// The eight neighbouring blocks, anticlockwise from the right.
const AROUND: [[i32; 2]; 8] = [
    [1, 0],
    [1, 1],
    [0, 1],
    [-1, 1],
    [-1, 0],
    [-1, -1],
    [0, -1],
    [1, -1],
];

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) enum Guidance {
    /// Ticks of engine left.
    Torpedo { burn: i32 },
    /// Staleness grows while the target's engine is cold.
    Heat {
        target: Option<PilotId>,
        staleness: i32,
    },
    Smart {
        target: Option<PilotId>,
        confusion: Option<Confusion>,
    },
    /// It cannot be tripped while it is confused.
    Mine {
        falls: bool,
        confused: i32,
        laid_by: Option<PilotId>,
    },
}

/// What an ECM does to a smart missile: it tries random targets, then settles.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Confusion {
    pub(super) changes_left: u8,
    pub(super) fresh: bool,
    /// Whom it settles on, if the ECM has won it over.
    pub(super) outcome: Option<PilotId>,
}

impl Guidance {
    /// Every pilot that it has in mind.
    pub(crate) fn pilots_mut(&mut self) -> impl Iterator<Item = &mut Option<PilotId>> {
        let (first, second) = match self {
            Self::Torpedo { .. } => (None, None),
            Self::Heat { target, .. }
            | Self::Mine {
                laid_by: target, ..
            } => (Some(target), None),
            Self::Smart { target, confusion } => (
                Some(target),
                confusion.as_mut().map(|confusion| &mut confusion.outcome),
            ),
        };
        first.into_iter().chain(second)
    }
}

impl Weapon {
    /// What a missile's speeds are multiplied by.
    pub(super) fn haste(self) -> f32 {
        self.heat_factor() * (1.0 + f32::from(self.modifiers.power) / 4.0)
    }

    fn heat_factor(self) -> f32 {
        if self.kind == WeaponKind::HeatSeeker {
            HEAT_FACTOR
        } else {
            1.0
        }
    }
}

impl World {
    pub(super) fn guide(&mut self, index: usize) {
        let mut missile = self.warheads[index];
        let quarry = match &mut missile.guidance {
            Guidance::Mine { confused, .. } => {
                *confused = (*confused - 1).max(0);
                None
            }
            Guidance::Torpedo { burn: 0 } => None,
            Guidance::Torpedo { burn } => {
                *burn -= 1;
                let second = self.arena.ticks(1) as f32;
                let engine = if missile.weapon.modifiers.is_nuclear() {
                    990.0
                } else {
                    198.0
                };
                missile.body.velocity +=
                    missile.heading.unit() * (engine / (second * second) * missile.weapon.haste());
                None
            }
            Guidance::Smart { target, confusion } => {
                self.recover(target, confusion);
                target.map(|target| (target, Vec2::ZERO))
            }
            Guidance::Heat { target, staleness } => {
                self.seek_heat(missile.body.pixel(), target, staleness);
                let mut error = || self.random.between(0.0..4.0 * *staleness as f32).trunc();
                target.map(|target| (target, Vec2::new(error(), error())))
            }
        };
        if let Some((pilot, error)) =
            quarry.and_then(|(id, error)| Some((self.pilots.by_id(id)?, error)))
        {
            missile.pursue(pilot, error, &self.arena);
        }
        self.warheads[index] = missile;
    }

    fn recover(&mut self, target: &mut Option<PilotId>, confusion: &mut Option<Confusion>) {
        let Some(state) = confusion
            .as_mut()
            .filter(|state| state.fresh || self.tick.is_multiple_of(10))
        else {
            return;
        };
        state.fresh = false;
        if state.changes_left == 0 {
            *target = state.outcome.or(*target);
            *confusion = None;
        } else {
            state.changes_left -= 1;
            *target = self.random_pilot();
        }
    }

    pub(crate) fn random_pilot(&mut self) -> Option<PilotId> {
        self.pilots
            .get(self.random.below(self.pilots.len()))
            .map(|pilot| pilot.id)
    }

    /// Follows an engine while it burns, and looks ever wider for another once it has gone cold.
    fn seek_heat(&self, from: Vec2, target: &mut Option<PilotId>, staleness: &mut i32) {
        let grid = self.arena.grid();
        let distance = |pilot: &Pilot| {
            grid.offset(
                from,
                pilot.ship.craft.body.pixel()
                    + pilot.ship.craft.heading.rotate(pilot.ship.shape.engine()),
            )
            .length()
        };
        let band = |distance: f32| ((distance / HEAT_RANGE) as i32).min(2);
        let patience = |band: i32| (self.arena.ticks(2) << band) + 8 * band;
        let is_hot = |pilot: &Pilot| pilot.is_solid() && pilot.ship.thrusting;

        match target.and_then(|id| self.pilots.by_id(id)) {
            Some(pilot) if is_hot(pilot) => return *staleness = 8 * band(distance(pilot)),
            Some(pilot) => {
                *staleness += 1;
                if *staleness <= patience(band(distance(pilot))) {
                    return;
                }
            }
            None => *staleness = patience(2) + 1,
        }
        let range = HEAT_RANGE * (*staleness / self.arena.ticks(2)) as f32;
        let apparent = |pilot: &Pilot| {
            distance(pilot) * f32::from(16 - pilot.ship.items[Item::Afterburner].min(15)) / 16.0
        };
        let found = self
            .pilots
            .iter()
            .filter(|pilot| is_hot(pilot) && apparent(pilot) < range)
            .min_by(|a, b| apparent(a).total_cmp(&apparent(b)));
        if let Some(pilot) = found {
            (*target, *staleness) = (Some(pilot.id), 8 * band(apparent(pilot)));
        }
    }
}

impl Warhead {
    fn pursue(&mut self, quarry: &Pilot, error: Vec2, arena: &Arena) {
        let acceleration = ACCELERATION * self.weapon.haste();
        let gap = self.body.offset_to(&quarry.ship.craft.body, arena.extent());
        let mut speed = self.body.velocity.length();
        let aim = gap + quarry.ship.craft.body.velocity * (gap.length() / speed.max(1.0)) + error;

        let is_solid = |cell: IVec2| arena.grid().get(cell).is_some_and(|block| block.is_solid());
        let course = self.body.velocity.normalize_or_zero();
        let wall_ahead = (0..4_u8)
            .map(f32::from)
            .find(|probe| is_solid(cell_at(self.body.pixel() + course * 70.0 * (probe + 1.0))));
        if wall_ahead.is_some_and(|probe| speed > 4.8 && gap.length() > 17.0 * probe) {
            speed -= 4.0 * acceleration;
        }

        // It never flies quite straight.
        let rate = (TURN_STEPS
            * self.weapon.heat_factor()
            * (1.0 + 0.75 * f32::from(self.weapon.modifiers.power))) as i32;
        let wanted = Heading::towards(self.way_round(is_solid).unwrap_or(aim));
        let from_astern = i32::from((wanted - i32::from(self.heading.steps())).steps()) - 64;
        self.heading = self.heading - from_astern.clamp(-rate, rate);

        if speed < TOP_SPEED * self.weapon.haste() {
            speed += acceleration;
        }
        self.body.velocity = self.heading.unit() * speed;
    }

    /// With a wall just ahead, the way to the most open block nearby.
    fn way_round(&self, is_solid: impl Fn(IVec2) -> bool) -> Option<Vec2> {
        let (cell, ahead) = (self.body.cell(), i32::from(self.heading.steps()) / 16);
        let block = |turn: i32| cell + IVec2::from(AROUND[(ahead + turn).rem_euclid(8) as usize]);
        let openness = |turn: i32| {
            (turn - 1..=turn + 1)
                .filter(|&turn| !is_solid(block(turn)))
                .count()
        };
        if openness(0) == 3 {
            return None;
        }
        let best = [-2, 2, -1, 1, 0]
            .into_iter()
            .filter(|&turn| !is_solid(block(turn)))
            .max_by_key(|&turn| openness(turn))?;
        Some(centre_of(block(best)) - self.body.pixel())
    }
}
