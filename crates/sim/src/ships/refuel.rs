//! Drawing fuel from a station, and spending it to repair a target.

use xpilot_formats::map::Site;
use xpilot_motion::clicks;
use xpilot_pilot::Item;

use crate::fuel::{Fuel, UNIT};
use crate::now::Now;
use crate::state::{Fixtures, Pilot, Ship, Target};

/// Pixels from the station's centre. Walls do not matter.
const RANGE: f32 = xpilot_pilot::view::Station::RANGE;
/// Each tick, for each tank.
const RATE: Fuel = 5 * UNIT;
/// From nothing to full strength, with one tank.
const REPAIR_SECONDS: i32 = 10;

fn distance(now: &Now, ship: &Ship, site: &Site) -> f32 {
    let (from, to) = (ship.craft.body.pixel(), clicks::to_pixels(site.position));
    now.extent().offset(from, to).length()
}

fn nearest(now: &Now, ship: &Ship, sites: &[Site], fits: impl Fn(&usize) -> bool) -> Option<usize> {
    let distance = |index: &usize| distance(now, ship, &sites[*index]);
    ((0..sites.len()).filter(fits)).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

pub(crate) fn link_to_station(now: &Now, ship: &mut Ship) {
    ship.refuelling = nearest(now, ship, now.map().fuel_stations(), |_| true);
}

/// A link that breaks needs a new key press.
pub(super) fn refuel(now: &Now, pilot: &mut Pilot, fixtures: &mut Fixtures) {
    let Some(index) = pilot.ship.refuelling.take() else {
        return;
    };
    let (ship, station) = (&mut pilot.ship, &now.map().fuel_stations()[index]);
    let foreign = now.rules.team_fuel && pilot.team.is_some() && station.team != pilot.team;
    let is_full = ship.fuel == ship.fuel_capacity();
    if foreign || is_full || ship.phasing.on || distance(now, ship, station) > RANGE {
        return;
    }
    let wanted = RATE * (1 + Fuel::from(ship.items[Item::Tank]));
    ship.add_fuel(fixtures.draw_fuel(index, now.step.part(wanted)));
    let has_room = ship.fuel <= ship.fuel_capacity() - now.step.part(RATE);
    ship.refuelling = (has_room && fixtures.station_fuel(index) > 0).then_some(index);
}

pub(crate) fn link_to_target(now: &Now, pilot: &mut Pilot, targets: &[Target]) {
    let sites = now.map().targets();
    let is_own = |&index: &usize| sites[index].team == pilot.team && targets[index].stands();
    pilot.ship.repairing = nearest(now, &pilot.ship, sites, is_own);
}

/// Each tank that can pay does its share.
pub(super) fn repair(now: &Now, ship: &mut Ship, targets: &mut [Target]) {
    let Some(index) = ship.repairing.take() else {
        return;
    };
    let in_reach = distance(now, ship, &now.map().targets()[index]) <= RANGE && !ship.phasing.on;
    let (tanks, target) = (ship.settled_tanks().holding_over(RATE), &mut targets[index]);
    if in_reach && tanks > 0 && target.needs_repair() {
        ship.burn(now.step.part(RATE * tanks));
        let each = Target::FULL / now.rules.timer(REPAIR_SECONDS);
        target.mend(now.step.part(each * tanks));
        ship.repairing = target.needs_repair().then_some(index);
    }
}
