//! Fuel stations, cannons, targets and wormholes: the parts of a map that change.

use serde::{Deserialize, Serialize};
use xpilot_formats::Map;
use xpilot_formats::map::Team;
use xpilot_motion::Surface;
use xpilot_pilot::{Inventory, Item, PilotId, view};

use super::reuse::clone_by_field;
use super::ship::Pull;
use super::wormholes::Wormholes;
use crate::fuel::{Fuel, UNIT};
use crate::random::Random;
use crate::ruleset::Ruleset;
use crate::sites::CannonSite;
use crate::stage::Stage;

const STATION_START: Fuel = 20 * UNIT;
const STATION_FULL: Fuel = view::Station::FULL as Fuel * UNIT;

/// Each list is in the order of the map's own.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Fixtures {
    /// The tick in which they were last tended, which a tick's first commands come before.
    pub(crate) tick: u32,
    /// What every station has been given so far, so that a tick need not visit them.
    pub(crate) supplied: i64,
    /// The fuel that each has, less what was `supplied`. It may be more than it can hold.
    pub(crate) stations: Vec<i64>,
    pub(crate) cannons: Vec<Cannon>,
    pub(crate) targets: Vec<Target>,
    pub(crate) wormholes: Wormholes,
}

clone_by_field! { Fixtures { tick, supplied, stations, cannons, targets, wormholes } }

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Target {
    pub(crate) strength: Fuel,
    /// While it is destroyed, the tick from which it may return.
    pub(crate) down_until: Option<u32>,
}

impl Target {
    pub(crate) const FULL: Fuel = view::Target::INTACT as Fuel;
    pub(crate) const INTACT: Self = Self {
        strength: Self::FULL,
        down_until: None,
    };

    pub(crate) fn stands(&self) -> bool {
        self.down_until.is_none()
    }

    pub(crate) fn needs_repair(&self) -> bool {
        self.stands() && self.strength < Self::FULL
    }

    pub(crate) fn mend(&mut self, strength: Fuel) {
        self.strength = Self::FULL.min(self.strength + strength);
    }
}

/// Its times are the ticks at which each state ends.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cannon {
    pub(crate) down_until: u32,
    pub(crate) phased_until: u32,
    pub(crate) jammed_until: u32,
    pub(crate) shielded_until: u32,
    pub(crate) beam: Option<CannonBeam>,
    /// Fuel is counted in packs.
    pub(crate) items: Inventory,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct CannonBeam {
    pub(crate) target: PilotId,
    pub(crate) pull: Pull,
    pub(crate) until: u32,
}

impl Cannon {
    /// Heading steps to each side of its facing that it covers.
    pub(crate) const SECTOR: i32 = 21;

    pub(crate) fn new(site: &CannonSite, rules: &Ruleset, random: &mut Random) -> Self {
        let mut cannon = Self::default();
        for item in Item::ALL
            .into_iter()
            .filter(|_| rules.edition.cannons.use_items)
        {
            let any = || random.int(0..=rules.supplies.of(item).initial.into()) as u8;
            cannon.items[item] =
                (rules.supplies.cannon_s_stock(rules, &site.items, item)).unwrap_or_else(any);
        }
        cannon
    }

    pub(crate) fn gain(&mut self, item: Item, count: u8, rules: &Ruleset) {
        let limit = rules.supplies.of(item).limit;
        self.items[item] = self.items[item].saturating_add(count).min(limit);
    }

    pub(crate) fn spend(&mut self, item: Item) -> bool {
        let held = self.items[item];
        self.items[item] = held.saturating_sub(1);
        held > 0
    }
}

impl Fixtures {
    pub(crate) fn new(stage: &Stage, rules: &Ruleset, random: &mut Random) -> Self {
        let (map, wormholes) = (stage.map(), Wormholes::new(stage, rules, random));
        let fuel = match rules.edition.has_full_stations {
            true => STATION_FULL,
            false => STATION_START,
        };
        Self {
            tick: 0,
            supplied: 0,
            stations: vec![fuel.into(); map.fuel_stations().len()],
            cannons: Vec::from_iter(
                stage
                    .sites
                    .cannons
                    .iter()
                    .map(|site| Cannon::new(site, rules, random)),
            ),
            targets: vec![Target::INTACT; map.targets().len()],
            wormholes,
        }
    }

    pub(crate) fn station_fuel(&self, index: usize) -> Fuel {
        (self.stations[index] + self.supplied).min(STATION_FULL.into()) as Fuel
    }

    /// Takes as much of `wanted` as the station has.
    pub(crate) fn draw_fuel(&mut self, index: usize, wanted: Fuel) -> Fuel {
        let held = self.station_fuel(index);
        let drawn = wanted.min(held);
        self.stations[index] = i64::from(held - drawn) - self.supplied;
        drawn
    }

    pub(crate) fn cannon_stands(&self, index: usize) -> bool {
        self.cannons[index].down_until <= self.tick
    }

    pub(crate) fn cannon_is_solid(&self, index: usize) -> bool {
        self.cannon_stands(index) && self.cannons[index].phased_until <= self.tick
    }

    pub(crate) fn cannon_is_shielded(&self, index: usize) -> bool {
        self.tick < self.cannons[index].shielded_until
    }

    /// Whether it belongs to a cannon or a target that is destroyed.
    pub(crate) fn is_destroyed(&self, surface: Surface) -> bool {
        matches!(surface, Surface::Cannon(index) if !self.cannon_stands(index))
            || matches!(surface, Surface::Target(index) if !self.targets[index].stands())
    }

    /// The cannon that a surface belongs to, if it stands.
    pub(crate) fn standing_cannon(&self, surface: Surface) -> Option<usize> {
        let Surface::Cannon(index) = surface else {
            return None;
        };
        self.cannon_stands(index).then_some(index)
    }

    /// Whether a surface stops a ship of `team`. Objects see a few things differently.
    #[inline]
    pub(crate) fn stops(
        &self,
        map: &Map,
        rules: &Ruleset,
        it: Surface,
        team: Option<Team>,
    ) -> bool {
        match it {
            Surface::Edge | Surface::Wall | Surface::Treasure(_) | Surface::BallArea => true,
            Surface::Wormhole(_) | Surface::BallTarget(_) => false,
            Surface::Cannon(index) => {
                self.cannon_is_solid(index) && !rules.are_immune(team, map.cannons()[index].team)
            }
            Surface::Target(index) => {
                let is_own = team.is_some() && team == map.targets()[index].team;
                self.targets[index].stands() && (rules.target_team_collision || !is_own)
            }
        }
    }
}
