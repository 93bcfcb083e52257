//! Fuel stations, cannons and targets: the parts of a map that change.

use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{BLOCK, Block, centre_of};
use xpilot_pilot::{PilotId, view};

use crate::fuel::{Fuel, UNIT};
use crate::objects::Burst;
use crate::ship::Ship;
use crate::{Event, World, clicks};

const STATION_START: Fuel = 20 * UNIT;
const STATION_FULL: Fuel = view::Station::FULL as Fuel * UNIT;
/// Each tick, for each ship in the game.
const STATION_GAIN: f32 = 0.06 * UNIT as f32;
const TARGET_INTACT: Fuel = view::Target::INTACT as Fuel;
/// From nothing to full strength.
const TARGET_HEALING_SECONDS: i32 = 600;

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
    /// The tick from which each cannon stands.
    cannons: Vec<u32>,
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
            cannons: vec![0; map.cannons().len()],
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
        self.cannons[index] <= self.tick
    }

    /// The cannon that stands in a cell.
    pub(crate) fn cannon_at(&self, map: &Map, cell: IVec2) -> Option<usize> {
        let index = map
            .cannons()
            .binary_search_by_key(&cell.to_array(), |c| c.cell.to_array())
            .ok()?;
        self.cannon_stands(index).then_some(index)
    }

    /// The target that stands in a cell.
    pub(crate) fn target_at(&self, map: &Map, cell: IVec2) -> Option<usize> {
        let index = map
            .targets()
            .binary_search_by_key(&cell.to_array(), |t| t.cell.to_array())
            .ok()?;
        self.targets[index].down_until.is_none().then_some(index)
    }
}

impl World {
    pub(crate) fn tend_fixtures(&mut self) {
        let healing = TARGET_INTACT / self.arena.ticks(TARGET_HEALING_SECONDS);
        let fixtures = &mut self.arena.fixtures;
        fixtures.tick = self.tick;
        fixtures.supplied += (STATION_GAIN * self.pilots.len() as f32) as i64;

        let map = &self.arena.terrain.map;
        for (target, site) in fixtures.targets.iter_mut().zip(map.targets()) {
            let in_the_way = |ship: &Ship| {
                let gap = map
                    .grid()
                    .offset(centre_of(site.cell), clicks::to_pixels(ship.body.position));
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
                    *target = Target::INTACT
                }
                Some(_) => {}
            }
        }
    }

    /// Destroys the cannon in `cell`, if one stands there.
    pub(crate) fn destroy_cannon(&mut self, cell: IVec2, by: Option<PilotId>) {
        let Some(index) = self.arena.fixtures.cannon_at(self.arena.map(), cell) else {
            return;
        };
        let (cannon, rules) = (self.arena.map().cannons()[index], &self.arena.rules);
        let dead_time = rules.cannon_dead_time.ticks(rules.frames_per_second).max(1);
        self.arena.fixtures.cannons[index] = self.tick.saturating_add_signed(dead_time);
        self.scatter(Burst::cannon(cannon));
        if let Some(pilot) = by.and_then(|id| self.pilots.find(id)) {
            self.score_cannon(pilot, cannon);
        }
    }

    /// Only a pilot of another team can harm the target in `cell`.
    pub(crate) fn damage_target(&mut self, cell: IVec2, damage: Fuel, by: Option<PilotId>) {
        let standing = self.arena.fixtures.target_at(self.arena.map(), cell);
        let (Some(index), Some(attacker)) = (standing, by.and_then(|id| self.pilots.find(id)))
        else {
            return;
        };
        let (by, team) = (self.pilots[attacker].id, self.pilots[attacker].team);
        if self.arena.grid()[cell] == (Block::Target { team }) {
            return;
        }
        let target = &mut self.arena.fixtures.targets[index];
        target.strength = target.strength.saturating_sub(damage.max(0)).max(0);
        if target.strength == 0 {
            let rules = &self.arena.rules;
            target.down_until = Some(
                self.tick
                    .saturating_add_signed(rules.target_dead_time.ticks(rules.frames_per_second)),
            );
            self.scatter(Burst::target(cell));
            self.events.push(Event::TargetDestroyed {
                index: index as u16,
                by,
            });
            self.score_target(attacker, index);
        }
    }
}
