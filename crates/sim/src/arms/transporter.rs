//! Stealing from the nearest ship, through walls and shields.

use glam::Vec2;
use xpilot_formats::Map;
use xpilot_motion::clicks;
use xpilot_pilot::Item;

use crate::event::Event;
use crate::fuel::{Fuel, UNIT};
use crate::now::Now;
use crate::state::{Entities, Owner, Pilots, Seat, Ship, Theft, Thief};

/// In pixels.
pub(crate) const RANGE: f32 = 200.0;
const COST: Fuel = 60 * UNIT;
const MISSILES_AT_ONCE: u8 = 3;
const BEAM_TICKS: i32 = 5;

/// It costs the same if nobody is near.
pub(crate) fn fire(now: &mut Now, all: &mut Entities, seat: Seat) {
    let ship = &mut all.pilots[seat].ship;
    if !ship.phasing.on && ship.fuel >= COST && ship.spend(Item::Transporter) {
        ship.burn(COST);
        steal(now, all, Thief::Pilot(all.pilots[seat].id));
    }
}

/// Where a thief is, and whose side it is on.
pub(crate) fn whereabouts(map: &Map, pilots: &Pilots, thief: Thief) -> Option<(Vec2, Owner)> {
    match thief {
        Thief::Pilot(id) => (pilots.by_id(id)).map(|it| (it.body().pixel(), it.as_owner())),
        Thief::Cannon(index) => {
            let post = map.cannons().get(index)?;
            Some((clicks::to_pixels(post.position), Owner::cannon(post.team)))
        }
    }
}

/// `None` if there is nobody or nothing to rob.
pub(crate) fn steal(now: &mut Now, all: &mut Entities, thief: Thief) -> Option<()> {
    let (pilots, extent) = (&mut all.pilots, now.extent());
    let (from, owner) = whereabouts(now.map(), pilots, thief)?;
    let distance = |seat: Seat| extent.offset(from, pilots[seat].body().pixel()).length();
    let exposed = pilots.seats().filter(|&seat| {
        pilots.can_be_hit(seat)
            && !pilots[seat].is_tank()
            && owner.pilot != Some(pilots[seat].id)
            && !pilots.spares(now.rules, &pilots[seat], owner)
            && distance(seat) < RANGE
    });
    let seat = exposed.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?;
    let (victim, until) = (pilots[seat].id, now.tick_after(BEAM_TICKS));
    let theft = Theft {
        victim,
        thief,
        until,
    };
    all.objects.effects.thefts.push(theft);

    let (item, count, fuel) = take_something(now, &mut pilots[seat].ship)?;
    match thief {
        Thief::Pilot(id) => {
            let seat = pilots.find(id)?;
            pilots[seat].ship.gain(item, count, fuel, now.rules);
        }
        Thief::Cannon(index) => all.fixtures.cannons[index].gain(item, count, now.rules),
    }
    let is_fuel = item == Item::Fuel;
    let amount = if is_fuel { fuel / UNIT } else { count.into() };
    now.events.push(Event::Robbed {
        victim,
        by: owner.pilot,
        item,
        amount,
    });
    Some(())
}

/// Gives the kind, the count, and the fuel that comes with it.
fn take_something(now: &mut Now, ship: &mut Ship) -> Option<(Item, u8, Fuel)> {
    let is_held = |&item: &Item| ship.items[item] > 0 || (item == Item::Fuel && ship.fuel > 0);
    let item = now.random.pick(Item::ALL.into_iter().filter(is_held))?;
    let (mut count, mut fuel) = (1, 0);
    if item == Item::Tank {
        fuel = ship.remove_tank(1 + now.random.below(ship.spares()));
    } else if item == Item::Fuel {
        fuel = (ship.fuel as f32 * now.random.between(0.1..0.5)) as Fuel;
        ship.burn(fuel);
    } else {
        if item == Item::Missile {
            count = ship.items[item].min(MISSILES_AT_ONCE);
        }
        ship.lose(item, count);
        // Taking the last spare of a charged device switches that off too.
        let is_last_of = |device| item == device && ship.items[item] == 0;
        ship.emergency_thrust.on &= !is_last_of(Item::EmergencyThrust);
        ship.emergency_shield.on &= !is_last_of(Item::EmergencyShield);
    }
    Some((item, count, fuel))
}
