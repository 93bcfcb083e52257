//! How a ship comes by items, and how it loses them.

use glam::Vec2;
use xpilot_pilot::{Item, Key};

use super::is_cargo;
use crate::arena::Arena;
use crate::arms::{Launch, MINE_MASS, MISSILE_MASS};
use crate::fuel::{Fuel, UNIT};
use crate::neighbours::Neighbours;
use crate::pilot::Seat;
use crate::ship::{CHARGE_SECONDS, HIT_RADIUS, SPARE_TANK, Ship};
use crate::{Event, WeaponKind, World};
use xpilot_motion::Body;
use xpilot_motion::clicks;

/// Pixels added to a ship's radius.
const PACK_REACH: f32 = 8.0;
/// The selected item stays marked for this many ticks after its key is let go.
const SELECTION_TICKS: u32 = 5;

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

impl Ship {
    /// What is over the limit is lost. `fuel` is what an energy pack or a tank holds.
    pub(crate) fn gain(&mut self, item: Item, count: u8, fuel: Fuel, arena: &Arena) {
        let limit = arena.supplies.of(item).limit;
        let had_emergency_shield =
            self.items[Item::EmergencyShield] > 0 || self.emergency_shield.ticks_left > 0;
        match item {
            Item::Tank if self.items[item] < limit => self.add_tank(fuel),
            Item::Fuel | Item::Tank => self.add_fuel(fuel),
            _ => self.items[item] = self.items[item].saturating_add(count).min(limit),
        }
        // Where it is the only shield to be had, it comes ready for use.
        if item == Item::EmergencyShield && !had_emergency_shield && !arena.rules.allow_shields {
            self.emergency_shield
                .toggle(&mut self.items[item], arena.ticks(CHARGE_SECONDS));
        }
    }

    /// A device switches off when its last item goes.
    pub(crate) fn lose(&mut self, item: Item, count: u8) {
        self.items[item] = self.items[item].saturating_sub(count);
        match (item, self.items[item]) {
            (Item::Cloak, 0) => self.cloak = false,
            (Item::Deflector, 0) => self.deflector = false,
            (Item::Autopilot, 0) if !self.is_hovering() => self.stop_autopilot(),
            _ => {}
        }
    }

    /// Taking the last spare of a charged device switches that off too.
    pub(crate) fn lose_to_thief(&mut self, item: Item, count: u8) {
        self.lose(item, count);
        match (item, self.items[item]) {
            (Item::EmergencyThrust, 0) => self.emergency_thrust.on = false,
            (Item::EmergencyShield, 0) => self.emergency_shield.on = false,
            _ => {}
        }
    }

    /// How many more of this item's class it may carry.
    fn room_for(&self, item: Item, arena: &Arena) -> i32 {
        let total = |class: &[Item]| {
            class
                .iter()
                .map(|&item| i32::from(self.items[item]))
                .sum::<i32>()
        };
        let begun = [self.emergency_shield, self.phasing]
            .iter()
            .filter(|charge| charge.ticks_left > 0)
            .count() as i32;
        if OFFENSIVE.contains(&item) {
            arena.rules.max_offensive_items - total(OFFENSIVE)
        } else if DEFENSIVE.contains(&item) {
            arena.rules.max_defensive_items - total(DEFENSIVE) - begun
        } else {
            i32::MAX
        }
    }
}

impl World {
    pub(crate) fn collide_pack(&mut self, index: usize, ships: &Neighbours) {
        let pack = &self.packs[index];
        let Some(seat) = self.ship_met(&pack.body, HIT_RADIUS + PACK_REACH, ships, |pilot| {
            pack.life > 0 && !pilot.is_tank()
        }) else {
            return;
        };
        let (pack, pilot) = (&mut self.packs[index], &mut self.pilots[seat]);
        let room = pilot.ship.room_for(pack.item, &self.arena);
        if room <= 0 || (pilot.ship.shield && !self.arena.rules.shielded_item_pickup) {
            pilot.ship.craft.body.absorb(&pack.body);
            (pack.body.velocity, pack.falls) = (pilot.ship.craft.body.velocity, true);
            return;
        }
        let count = if pack.item == Item::Armor {
            1
        } else {
            i32::from(pack.count).min(room) as u8
        };
        let fuel = match pack.item {
            Item::Fuel => self.random.int(500..=1011) * UNIT,
            Item::Tank => self.random.int(5..=8) * SPARE_TANK / 32,
            _ => 0,
        };
        pilot.ship.gain(pack.item, count, fuel, &self.arena);
        pilot.ship.craft.body.absorb(&pack.body);
        pack.life = 0;
        self.events.push(Event::PickedUp {
            pilot: pilot.id,
            item: pack.item,
        });
    }

    /// With this `chance` for each kind, a blow breaks that same share of it.
    pub(crate) fn break_items(&mut self, seat: Seat, chance: f32) {
        let ship = &mut self.pilots[seat].ship;
        for (item, count) in ship
            .items
            .held()
            .filter(|&(item, _)| chance > 0.0 && is_cargo(item))
        {
            if self.random.chance(chance) {
                ship.lose(
                    item,
                    count - (f32::from(count) * (1.0 - chance) + 0.5) as u8,
                );
            }
        }
    }

    /// A wreck spills part of what it had gathered. Where the rules spill nothing, its mines and
    /// missiles may go off instead.
    pub(crate) fn spill_cargo(&mut self, seat: Seat, may_detonate: bool) {
        let (body, items) = (
            self.pilots[seat].ship.craft.body,
            self.pilots[seat].ship.items,
        );
        let (share, from) = (
            self.arena.rules.drop_item_on_kill_prob.min(1.0),
            body.start_of_move(&self.trails, self.arena.extent()),
        );
        for (item, count) in items.held().filter(|&(item, _)| is_cargo(item)) {
            let surplus = count.saturating_sub(self.arena.supplies.of(item).initial);
            if share > 0.0 {
                let velocity = body.velocity + self.random.vector(6.0);
                self.drop_pack(item, (f32::from(surplus) * share) as u8, from, velocity);
            } else if may_detonate && matches!(item, Item::Mine | Item::Missile) {
                (0..surplus).for_each(|_| self.cook_off(seat, item));
            }
        }
    }

    fn cook_off(&mut self, seat: Seat, item: Item) {
        if self.pilots[seat].ship.items[item] == 0
            || !self
                .random
                .chance(self.arena.rules.detonate_item_on_kill_prob)
        {
            return;
        }
        let pilot = &self.pilots[seat];
        let mut launch = Launch::new(
            WeaponKind::Bomb,
            pilot.modifiers,
            pilot.as_owner(),
            pilot.ship.craft.body,
            self.random.heading(),
        );
        launch.life = Some(self.random.int(0..=self.arena.ticks(1) - 1));
        if item == Item::Mine {
            launch.body = Body::new(
                launch.body.position,
                launch.body.velocity + self.random.vector(4.0),
                MINE_MASS,
            );
            return self.lay_own_mine(seat, launch);
        }
        let kind = self.random.pick(
            [
                WeaponKind::Torpedo,
                WeaponKind::HeatSeeker,
                WeaponKind::SmartMissile,
            ]
            .into_iter(),
        );
        if let Some(kind) = kind.and_then(|kind| self.permitted_missile(kind)) {
            (launch.weapon.kind, launch.body.mass, launch.target) =
                (kind, MISSILE_MASS, self.random_pilot());
            self.fire_salvo(seat, launch);
        }
    }

    /// The first press shows the selection; each further one while it shows moves it on.
    pub(crate) fn select_item(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        let showing = self.tick <= pilot.selection_shows_until;
        let first = pilot
            .selected_item
            .map_or(0, |item| item as usize + usize::from(showing));
        let mut onward = Item::ALL
            .into_iter()
            .cycle()
            .skip(first)
            .take(Item::ALL.len());
        pilot.selected_item = onward.find(|&item| is_cargo(item) && pilot.ship.items[item] > 0);
        pilot.selection_shows_until = self.tick + SELECTION_TICKS;
    }

    pub(crate) fn keep_selection(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        if pilot.keys.contains(Key::SelectItem) {
            pilot.selection_shows_until = self.tick + SELECTION_TICKS;
        }
    }

    /// Leaves a pack of the selected item behind the ship.
    pub(crate) fn jettison(&mut self, seat: Seat) {
        let pilot = &self.pilots[seat];
        let Some(item) = pilot
            .selected_item
            .filter(|&item| pilot.ship.items[item] > 0)
        else {
            return;
        };
        if self.arena.rules.lose_item_destroys || pilot.ship.phasing.on {
            return self.pilots[seat].ship.lose(item, 1);
        }
        let (body, held) = (pilot.ship.craft.body, pilot.ship.items[item]);
        let count = self.pack_size(item).min(held);
        self.pilots[seat].ship.lose(item, count);
        let astern = -body.velocity.signum();
        let mut pair = |most: i32| {
            Vec2::new(
                self.random.int(0..=most) as f32,
                self.random.int(0..=most) as f32,
            )
        };
        let (offset, velocity) = (
            astern * (pair(7) + 35.0),
            0.75 * body.velocity + astern * pair(7),
        );
        if let Some(spot) = clicks::beside(self.arena.extent(), body.position, offset) {
            self.drop_pack(item, count, spot, velocity);
        }
    }
}
