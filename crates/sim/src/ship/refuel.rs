//! Drawing fuel from a station.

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
        .offset(pilot.ship.body.pixel(), centre_of(station.cell))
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
            || distance(&self.arena, pilot, station) > RANGE
            || pilot.ship.fuel == pilot.ship.fuel_capacity()
        {
            return;
        }
        let ship = &mut pilot.ship;
        ship.add_fuel(
            self.arena
                .fixtures
                .draw_fuel(index, RATE * (1 + Fuel::from(ship.items[Item::Tank]))),
        );
        if self.arena.fixtures.station_fuel(index) > 0 && ship.fuel <= ship.fuel_capacity() - RATE {
            ship.refuelling = Some(index);
        }
    }
}
