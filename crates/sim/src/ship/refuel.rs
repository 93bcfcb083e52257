//! Drawing fuel from a station, and spending it to repair a target.

use xpilot_formats::map::{Site, centre_of};
use xpilot_pilot::Item;

use crate::World;
use crate::arena::Arena;
use crate::fuel::{Fuel, UNIT};
use crate::pilot::{Pilot, Seat};

/// Pixels from the station's centre. Walls do not matter.
const RANGE: f32 = 90.0;
/// Each tick, for each tank.
const RATE: Fuel = 5 * UNIT;

fn distance(arena: &Arena, pilot: &Pilot, station: &Site) -> f32 {
    arena
        .grid()
        .offset(pilot.ship.craft.body.pixel(), centre_of(station.cell))
        .length()
}

impl World {
    pub(super) fn link_to_station(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        let stations = self.arena.map().fuel_stations().iter();
        let distances = stations
            .map(|station| distance(&self.arena, pilot, station))
            .enumerate();
        pilot.ship.refuelling = distances
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| index);
    }

    /// A link that breaks needs a new key press.
    pub(super) fn refuel(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        let Some(index) = pilot.ship.refuelling.take() else {
            return;
        };
        let station = &self.arena.map().fuel_stations()[index];
        let foreign = self.arena.rules.team_fuel && station.team != pilot.team;
        if foreign
            || pilot.ship.phasing.on
            || distance(&self.arena, pilot, station) > RANGE
            || pilot.ship.fuel == pilot.ship.fuel_capacity()
        {
            return;
        }
        let ship = &mut pilot.ship;
        ship.add_fuel(
            self.arena.fixtures.draw_fuel(
                index,
                self.step
                    .part(RATE * (1 + Fuel::from(ship.items[Item::Tank]))),
            ),
        );
        if self.arena.fixtures.station_fuel(index) > 0
            && ship.fuel <= ship.fuel_capacity() - self.step.part(RATE)
        {
            ship.refuelling = Some(index);
        }
    }

    pub(super) fn link_to_target(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        let targets = self
            .arena
            .map()
            .targets()
            .iter()
            .zip(&self.arena.fixtures.targets)
            .enumerate();
        let own = targets
            .filter(|(_, (site, target))| site.team == pilot.team && target.down_until.is_none());
        let distances = own.map(|(index, (site, _))| (index, distance(&self.arena, pilot, site)));
        pilot.ship.repairing = distances
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| index);
    }

    /// Each tank that can pay does its share.
    pub(super) fn repair(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        let Some(index) = pilot.ship.repairing.take() else {
            return;
        };
        let in_reach = distance(&self.arena, pilot, &self.arena.map().targets()[index]) <= RANGE
            && !pilot.ship.phasing.on;
        let tanks = pilot.ship.tanks_holding_over(RATE);
        if in_reach && tanks > 0 && self.arena.fixtures.targets[index].needs_repair() {
            pilot.ship.burn(self.step.part(RATE * tanks));
            self.pilots[seat].ship.repairing = self.mend_target(index, tanks).then_some(index);
        }
    }
}
