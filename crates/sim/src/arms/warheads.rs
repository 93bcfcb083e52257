//! What missiles and mines have in common: they fly, strike, and always explode.

use xpilot_motion::Trails;
use xpilot_pilot::Heading;

use super::{blast, guidance};
use crate::event::{Event, WeaponKind};
use crate::now::Now;
use crate::objects::damage;
use crate::objects::walls::{WallRules, fall};
use crate::pilots::{kills, score};
use crate::ruleset::Ruleset;
use crate::scratch::Scratch;
use crate::state::{Entities, Guidance, HIT_RADIUS, Objects, Pilot, Pilots, Seat, Warhead};

pub(crate) fn fly(now: &mut Now, all: &mut Entities, trails: &mut Trails) {
    for warhead in &mut all.objects.warheads {
        // Its ticks count from its launch.
        if warhead.life % now.rules.pace.steps_in(1) == 0 {
            guidance::steer(now, &all.pilots, warhead);
            if warhead.kick.ticks > 0 {
                let part = warhead.kick.velocity / f32::from(warhead.kick.ticks);
                warhead.body.velocity -= part;
                warhead.kick.velocity -= part;
                warhead.kick.ticks -= 1;
            }
        }
        let bounces = match warhead.is_mine() {
            true => now.rules.mines_wall_bounce,
            false => now.rules.missiles_wall_bounce,
        };
        let Warhead { body, life, .. } = warhead;
        if !matches!(warhead.guidance, Guidance::Mine { falls: false, .. }) {
            fall(now, body);
        }
        let kind = WallRules::weapon(bounces, warhead.owner);
        let journey = kind.fly(now, &all.fixtures, trails, body, Some(life));
        if let Some(normal) = journey.bounced_off {
            let nose = warhead.heading.unit();
            warhead.heading = Heading::nearest(nose - 2.0 * nose.project_onto(normal.as_vec2()));
        }
        (warhead.ends_on, warhead.life) = (journey.ended_on, warhead.life.max(1));
    }
}

pub(crate) fn collide(now: &mut Now, pilots: &mut Pilots, all: &mut [Warhead], scratch: &Scratch) {
    for warhead in all.iter_mut().filter(|warhead| warhead.life > 0) {
        let can_hit = |pilot: &Pilot| !spares(now.rules, pilots, pilot, warhead);
        let reach = HIT_RADIUS + warhead.reach();
        if !matches!(warhead.guidance, Guidance::Mine { confused: 1.., .. })
            && let Some(seat) = scratch.ship_met(pilots, &warhead.body, reach, can_hit)
        {
            warhead.life = 0;
            pilots[seat].body_mut().absorb(&warhead.body);
            if now.rules.allow_player_killing {
                hit(now, pilots, seat, warhead);
            }
        }
    }
}

fn hit(now: &mut Now, pilots: &mut Pilots, seat: Seat, warhead: &Warhead) {
    let (pilot, weapon, by) = (pilots[seat].id, warhead.weapon, warhead.owner.pilot);
    if let Guidance::Mine { laid_by, .. } = warhead.guidance {
        now.events.push(Event::MineTripped {
            pilot,
            weapon,
            laid_by,
            controlled_by: by,
        });
        // Tripping a mine costs points, even if it does no harm.
        if let Some(controller) = pilots.find(by).filter(|&other| other != seat) {
            score::transfer(now, pilots, controller, seat, now.rules.mine_score_mult);
        }
        return;
    }
    // A nuclear torpedo goes off so far away that the blast is the greater danger.
    let is_nuclear_torpedo = weapon.kind == WeaponKind::Torpedo && weapon.modifiers.is_nuclear();
    let is_distant = is_nuclear_torpedo && now.random.chance(0.75);
    let blow = (weapon, warhead.owner, warhead.damage());
    if kills::hit(now, pilots, seat, blow, is_distant) {
        pilots[seat].ship.exposed += 2;
        now.events.push(Event::Absorbed { pilot, weapon, by });
    }
}

pub(crate) fn spares(rules: &Ruleset, pilots: &Pilots, pilot: &Pilot, warhead: &Warhead) -> bool {
    (warhead.fuse > 0 && warhead.owner.pilot == Some(pilot.id))
        || pilots.spares(rules, pilot, warhead.owner)
}

/// One that has met nothing on its way strikes what it reached.
pub(crate) fn land(now: &mut Now, all: &mut Entities) {
    for index in 0..all.objects.warheads.len() {
        let warhead = &mut all.objects.warheads[index];
        if let Some(surface) = warhead.ends_on.filter(|_| warhead.life > 0) {
            warhead.life = 0;
            let (harm, owner) = (warhead.damage_to_target(), warhead.owner);
            damage::strike(now, all, surface, harm, owner);
        }
    }
}

pub(crate) fn age(now: &mut Now, objects: &mut Objects, trails: &Trails) {
    let mut warheads = std::mem::take(&mut objects.warheads);
    warheads.retain_mut(|it| {
        (it.life, it.fuse) = (it.life - 1, (it.fuse - 1).max(0));
        if it.life <= 0 {
            let charge = (it.weapon, it.used, it.owner);
            blast::burst(now, objects, trails, &it.body, charge);
        }
        it.life > 0
    });
    objects.warheads = warheads;
}
