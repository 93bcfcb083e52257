//! Fuel stations, cannons and targets: the parts of a map that change.

use glam::Vec2;
use xpilot_formats::Map;
use xpilot_formats::map::{BLOCK, Team, centre_of};
use xpilot_motion::Surface;
use xpilot_pilot::{PilotId, view};

use crate::fuel::{Fuel, UNIT};
use crate::objects::Burst;
use crate::owner::Owner;
use crate::ship::Ship;
use crate::{Event, World};
use xpilot_motion::clicks;

const STATION_START: Fuel = 20 * UNIT;
const STATION_FULL: Fuel = view::Station::FULL as Fuel * UNIT;
/// Each tick, for each ship in the game.
const STATION_GAIN: f32 = 0.06 * UNIT as f32;
const TARGET_INTACT: Fuel = view::Target::INTACT as Fuel;
/// From nothing to full strength.
const TARGET_HEALING_SECONDS: i32 = 600;
const TARGET_REPAIR_SECONDS: i32 = 10;

#[derive(Clone, Copy, Debug, Hash)]
struct Station {
    fuel: Fuel,
    /// [`Fixtures::supplied`] when `fuel` was last written.
    as_of: i64,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Target {
    pub(crate) strength: Fuel,
    /// While it is destroyed, the tick from which it may return.
    pub(crate) down_until: Option<u32>,
}

impl Target {
    pub(crate) fn needs_repair(&self) -> bool {
        self.down_until.is_none() && self.strength < TARGET_INTACT
    }

    const INTACT: Self = Self {
        strength: TARGET_INTACT,
        down_until: None,
    };
}

/// Each list is in the order of the map's own.
#[derive(Clone, Debug, Hash)]
pub(crate) struct Fixtures {
    stations: Vec<Station>,
    /// What every station has been given so far, so that a tick need not visit them.
    supplied: i64,
    /// The ticks from which each cannon stands, and from which it is not phased.
    cannons: Vec<(u32, u32)>,
    pub(crate) targets: Vec<Target>,
    tick: u32,
}

impl Fixtures {
    pub(crate) fn new(map: &Map) -> Self {
        Self {
            stations: vec![
                Station {
                    fuel: STATION_START,
                    as_of: 0
                };
                map.fuel_stations().len()
            ],
            supplied: 0,
            cannons: vec![(0, 0); map.cannons().len()],
            targets: vec![Target::INTACT; map.targets().len()],
            tick: 0,
        }
    }

    pub(crate) fn station_fuel(&self, index: usize) -> Fuel {
        let Station { fuel, as_of } = self.stations[index];
        (i64::from(fuel) + self.supplied - as_of).min(STATION_FULL.into()) as Fuel
    }

    /// Takes as much of `wanted` as the station has.
    pub(crate) fn draw_fuel(&mut self, index: usize, wanted: Fuel) -> Fuel {
        let held = self.station_fuel(index);
        let drawn = wanted.min(held);
        self.stations[index] = Station {
            fuel: held - drawn,
            as_of: self.supplied,
        };
        drawn
    }

    pub(crate) fn cannon_stands(&self, index: usize) -> bool {
        self.cannons[index].0 <= self.tick
    }

    pub(crate) fn cannon_is_solid(&self, index: usize) -> bool {
        self.cannon_stands(index) && self.cannons[index].1 <= self.tick
    }

    pub(crate) fn fell_cannon(&mut self, index: usize, until: u32) {
        self.cannons[index].0 = until;
    }

    pub(crate) fn phase_cannon(&mut self, index: usize, until: u32) {
        self.cannons[index].1 = until;
    }

    /// The cannon that a surface belongs to, if it stands.
    pub(crate) fn standing_cannon(&self, surface: Surface) -> Option<usize> {
        match surface {
            Surface::Cannon(index) => self.cannon_stands(index).then_some(index),
            _ => None,
        }
    }
}

fn team_slot(team: Option<Team>) -> usize {
    team.map_or(0, |team| team.number().into())
}

impl World {
    pub(crate) fn tend_fixtures(&mut self) {
        let healing = TARGET_INTACT / self.arena.ticks(TARGET_HEALING_SECONDS);
        let fixtures = &mut self.arena.fixtures;
        fixtures.tick = self.tick;
        fixtures.supplied += (STATION_GAIN * self.pilots.len() as f32) as i64;

        let map = self.arena.terrain.blocks.map();
        let mut returned = [false; Team::COUNT];
        for (target, site) in fixtures.targets.iter_mut().zip(map.targets()) {
            let in_the_way = |ship: &Ship| {
                let gap = map.grid().offset(
                    centre_of(site.cell),
                    clicks::to_pixels(ship.craft.body.position),
                );
                gap.abs()
                    .cmple(Vec2::splat(BLOCK as f32 / 2.0 + ship.radius()))
                    .all()
            };
            match target.down_until {
                None => target.strength = TARGET_INTACT.min(target.strength + healing),
                // Returning around a ship would kill it, so the target waits.
                Some(due)
                    if due <= self.tick
                        && !self.pilots.flying().any(|pilot| in_the_way(&pilot.ship)) =>
                {
                    *target = Target::INTACT;
                    returned[team_slot(site.team)] |= due > 0;
                }
                Some(_) => {}
            }
        }
        if self.arena.rules.target_sync && returned.contains(&true) {
            self.recall_targets(|team| returned[team_slot(team)]);
        }
    }

    /// Restores the targets of the teams that are `meant`. Destroyed ones return as soon as they can.
    pub(crate) fn recall_targets(&mut self, meant: impl Fn(Option<Team>) -> bool) {
        let targets = self
            .arena
            .fixtures
            .targets
            .iter_mut()
            .zip(self.arena.terrain.blocks.map().targets());
        for (target, _) in targets.filter(|(_, site)| meant(site.team)) {
            match &mut target.down_until {
                Some(due) => *due = 0,
                None => *target = Target::INTACT,
            }
        }
    }

    /// Adds to a standing target's strength, and tells whether it can use more.
    pub(crate) fn mend_target(&mut self, index: usize, tanks: Fuel) -> bool {
        let each = TARGET_INTACT / self.arena.ticks(TARGET_REPAIR_SECONDS);
        let target = &mut self.arena.fixtures.targets[index];
        target.strength = TARGET_INTACT.min(target.strength + self.step.part(each * tanks));
        target.strength < TARGET_INTACT
    }

    /// A weapon has ended on a surface.
    pub(crate) fn strike(&mut self, surface: Surface, damage: Fuel, by: Owner) {
        self.hit_cannon(surface, by);
        self.damage_target(surface, damage, by.pilot);
    }

    /// Only a pilot of another team can harm a target.
    pub(crate) fn damage_target(&mut self, surface: Surface, damage: Fuel, by: Option<PilotId>) {
        let (Surface::Target(index), Some(attacker)) =
            (surface, by.and_then(|id| self.pilots.find(id)))
        else {
            return;
        };
        let (by, team) = (self.pilots[attacker].id, self.pilots[attacker].team);
        let site = self.arena.map().targets()[index];
        if self.arena.fixtures.targets[index].down_until.is_some()
            || team.is_some() && team == site.team
        {
            return;
        }
        let target = &mut self.arena.fixtures.targets[index];
        target.strength = target.strength.saturating_sub(damage.max(0)).max(0);
        if target.strength == 0 {
            let rules = &self.arena.rules;
            target.down_until = Some(
                self.tick
                    .saturating_add_signed(rules.target_dead_time.ticks(rules.ticks_per_second())),
            );
            self.scatter(Burst::target(site.cell));
            self.events.push(Event::TargetDestroyed {
                index: index as u16,
                by,
            });
            self.score_target(attacker, index);
        }
    }
}
