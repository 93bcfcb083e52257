//! Mines and missiles that go off with nobody firing them: out of a wreck, or a stale pack.

use glam::Vec2;
use xpilot_motion::Body;
use xpilot_pilot::Item;

use super::launch::Launch;
use super::{guidance, mine, missile, modifiers};
use crate::event::WeaponKind;
use crate::now::Now;
use crate::state::{Objects, Owner, Pack, Pilots, Seat};

/// One of a wreck's mines or missiles may go off.
pub(crate) fn cook_off(
    now: &mut Now,
    pilots: &mut Pilots,
    objects: &mut Objects,
    seat: Seat,
    item: Item,
) {
    let pilot = &mut pilots[seat];
    if pilot.ship.items[item] == 0 || !now.random.chance(now.rules.detonate_item_on_kill_prob) {
        return;
    }
    let mut launch = Launch::by(pilot, WeaponKind::Bomb, *pilot.body());
    launch.heading = now.random.heading();
    launch.life = Some(now.random.int(0..=now.rules.timer(1) - 1));
    if item == Item::Mine {
        launch.body.velocity += now.random.vector(4.0);
        launch.body.mass = mine::MASS;
        return mine::lay_own(now, pilot, objects, launch);
    }
    let kinds = [
        WeaponKind::Torpedo,
        WeaponKind::HeatSeeker,
        WeaponKind::SmartMissile,
    ];
    if let Some(kind) = missile::permitted(now.rules, kinds[now.random.below(kinds.len())]) {
        (launch.weapon.kind, launch.body.mass) = (kind, missile::MASS);
        launch.target = guidance::random_pilot(now, pilots);
        missile::launch_own(now, &mut pilots[seat], objects, launch);
    }
}

pub(crate) fn age_packs(now: &mut Now, objects: &mut Objects) {
    let mut packs = std::mem::take(&mut objects.packs);
    packs.retain_mut(|pack| {
        pack.life -= 1;
        if pack.life == 0 && matches!(pack.item, Item::Mine | Item::Missile) {
            turn_rogue(now, objects, pack);
        }
        pack.life > 0
    });
    objects.packs = packs;
}

/// Mines and missiles that nobody came for arm themselves.
fn turn_rogue(now: &mut Now, objects: &mut Objects, pack: &Pack) {
    let (rules, is_mine) = (now.rules, pack.item == Item::Mine);
    let seeker = missile::permitted(rules, WeaponKind::HeatSeeker);
    let (kind, chance, mass) = match is_mine {
        true => (Some(WeaponKind::Mine), rules.rogue_mine_prob, mine::MASS),
        false => (seeker, rules.rogue_heat_prob, missile::MASS),
    };
    let Some(kind) = kind.filter(|_| now.random.chance(chance)) else {
        return;
    };
    let drawn = modifiers::allowed(modifiers::random(now.random, 1.0 / 3.0, 1.0 / 3.0), rules);
    let body = Body::new(pack.body.position, Vec2::ZERO, mass);
    let launch = Launch::new(kind, drawn, Owner::default(), body, now.random.heading());
    if is_mine {
        let falls = now.random.chance(0.5);
        mine::place(now, objects, &launch, falls);
    } else {
        missile::launch_alone(now, objects, &launch);
    }
}
