//! How a ship comes by items, and how it loses them.

use glam::Vec2;
use xpilot_formats::options::Rules;
use xpilot_motion::{Trails, clicks};
use xpilot_pilot::Item;

use crate::arms::strays;
use crate::event::Event;
use crate::fuel::UNIT;
use crate::now::Now;
use crate::objects::packs;
use crate::scratch::Scratch;
use crate::state::{HIT_RADIUS, Objects, Pack, Pilot, Pilots, SPARE_TANK, Seat, Ship};
use crate::supplies::is_cargo;

/// Pixels added to a ship's radius.
const PACK_REACH: f32 = 8.0;
/// The selected item stays marked for this many ticks after its key is let go.
pub(super) const SELECTION_TICKS: i32 = 5;

const OFFENSIVE: &[Item] = &[
    Item::WideAngle,
    Item::RearShot,
    Item::Mine,
    Item::Missile,
    Item::Laser,
];
const DEFENSIVE: &[Item] = &[
    Item::Cloak,
    Item::Transporter,
    Item::Tank,
    Item::Ecm,
    Item::TractorBeam,
    Item::EmergencyShield,
    Item::Deflector,
    Item::Hyperjump,
    Item::Phasing,
    Item::Mirror,
    Item::Armor,
];

/// How many more of this item's class a ship may carry.
fn room_for(rules: &Rules, ship: &Ship, item: Item) -> i32 {
    let total = |class: &[Item]| -> i32 { class.iter().map(|&it| i32::from(ship.items[it])).sum() };
    let begun =
        i32::from(ship.emergency_shield.steps_left > 0) + i32::from(ship.phasing.steps_left > 0);
    if OFFENSIVE.contains(&item) {
        rules.max_offensive_items - total(OFFENSIVE)
    } else if DEFENSIVE.contains(&item) {
        rules.max_defensive_items - total(DEFENSIVE) - begun
    } else {
        i32::MAX
    }
}

pub(crate) fn pick_up(now: &mut Now, pilots: &mut Pilots, packs: &mut [Pack], scratch: &Scratch) {
    for pack in packs.iter_mut().filter(|pack| pack.life > 0) {
        let reach = HIT_RADIUS + PACK_REACH;
        let Some(seat) = scratch.ship_met(pilots, &pack.body, reach, |it| !it.is_tank()) else {
            continue;
        };
        let (pilot, item, ship) = (pilots[seat].id, pack.item, &mut pilots[seat].ship);
        let room = room_for(now.rules, ship, item);
        ship.craft.body.absorb(&pack.body);
        if room <= 0 || (ship.shield && !now.rules.shielded_item_pickup) {
            (pack.body.velocity, pack.falls) = (ship.craft.body.velocity, true);
            continue;
        }
        let count = match item == Item::Armor {
            true => 1,
            false => i32::from(pack.count).min(room) as u8,
        };
        let fuel = match (item == Item::Fuel, item == Item::Tank) {
            (true, _) => now.random.int(500..=1011) * UNIT,
            (_, true) => now.random.int(5..=8) * SPARE_TANK / 32,
            _ => 0,
        };
        ship.gain(item, count, fuel, now.rules);
        pack.life = 0;
        now.events.push(Event::PickedUp { pilot, item });
    }
}

/// With this `chance` for each kind, a blow breaks that same share of it.
pub(super) fn break_items(now: &mut Now, ship: &mut Ship, chance: f32) {
    let may_break = chance > 0.0 && !ship.is_invulnerable();
    for (item, count) in ship.items.held().take_while(|_| may_break) {
        if is_cargo(item) && now.random.chance(chance) {
            let kept = (f32::from(count) * (1.0 - chance) + 0.5) as u8;
            ship.lose(item, count - kept);
        }
    }
}

/// A wreck spills part of what it had gathered. Where the rules spill nothing, its mines and
/// missiles may go off instead, unless it has destroyed itself.
pub(super) fn spill(
    now: &mut Now,
    pilots: &mut Pilots,
    objects: &mut Objects,
    trails: &Trails,
    seat: Seat,
) {
    let (body, ship) = (*pilots[seat].body(), &pilots[seat].ship);
    let (items, may_detonate) = (ship.items, ship.self_destruct != Some(0));
    let share = now.rules.drop_item_on_kill_prob.min(1.0);
    let from = body.start_of_move(trails, now.extent());
    let initial = (now.rules.supplies).initial(now.stage.sites.items_at(pilots[seat].home.base));
    for (item, count) in items.held().filter(|&(item, _)| is_cargo(item)) {
        let surplus = count.saturating_sub(initial[item]);
        if share > 0.0 {
            let velocity = body.velocity + now.random.vector(6.0);
            let count = (f32::from(surplus) * share) as u8;
            packs::spill(now, objects, (item, count), from, velocity);
        } else if may_detonate && matches!(item, Item::Mine | Item::Missile) {
            (0..surplus).for_each(|_| strays::cook_off(now, pilots, objects, seat, item));
        }
    }
}

/// The first press shows the selection; each further one while it shows moves it on.
pub(crate) fn select_item(now: &Now, pilot: &mut Pilot) {
    let onward = usize::from(now.tick <= pilot.selection_shows_until);
    let first = pilot.selected_item.map_or(0, |item| item as usize + onward);
    let mut items = (first..first + Item::ALL.len()).map(|n| Item::ALL[n % Item::ALL.len()]);
    pilot.selected_item = items.find(|&item| is_cargo(item) && pilot.ship.items[item] > 0);
    pilot.selection_shows_until = now.tick_after(SELECTION_TICKS);
}

/// Leaves a pack of the selected item behind the ship.
pub(crate) fn jettison(now: &mut Now, pilot: &mut Pilot, objects: &mut Objects) {
    let (body, ship) = (*pilot.body(), &mut pilot.ship);
    let Some(item) = pilot.selected_item.filter(|&item| ship.items[item] > 0) else {
        return;
    };
    if now.rules.lose_item_destroys || ship.phasing.on {
        return ship.lose(item, 1);
    }
    let count = packs::size(now, item).min(ship.items[item]);
    ship.lose(item, count);
    let astern = -body.velocity.signum();
    let mut pair = || Vec2::new(now.random.int(0..=7) as f32, now.random.int(0..=7) as f32);
    let offset = astern * (pair() + 35.0);
    let velocity = 0.75 * body.velocity + astern * pair();
    if let Some(spot) = clicks::beside(now.extent(), body.position, offset) {
        packs::spill(now, objects, (item, count), spot, velocity);
    }
}
