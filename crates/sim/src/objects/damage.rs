//! What a blow does to a cannon or a target, and how the map's fixtures recover.

use xpilot_formats::map::Team;
use xpilot_motion::Surface;
use xpilot_pilot::{Heading, Inventory, Item, PilotId};

use super::burst::Burst;
use super::{packs, sparks};
use crate::event::{Event, Reason};
use crate::fuel::{Fuel, UNIT};
use crate::now::Now;
use crate::pilots::{score, stakes};
use crate::sites::Footprint;
use crate::state::{Cannon, Entities, Fixtures, Objects, Owner, Pilots, Target};

/// Each tick, for each ship in the game.
const STATION_GAIN: f32 = 0.06 * UNIT as f32;
/// From nothing to full strength.
const TARGET_HEALING_SECONDS: i32 = 600;

/// A weapon has ended on a surface.
pub(crate) fn strike(now: &mut Now, all: &mut Entities, surface: Surface, damage: Fuel, by: Owner) {
    if let Some(index) = all.fixtures.standing_cannon(surface)
        && !all.fixtures.cannon_is_shielded(index)
        && !all.fixtures.cannons[index].spend(Item::Armor)
    {
        destroy_cannon(now, all, index, by.pilot);
    }
    if let Some(by) = by.pilot {
        harm_target(now, all, surface, damage, by);
    }
}

/// Only a pilot of another team can harm a target.
pub(crate) fn harm_target(now: &mut Now, all: &mut Entities, on: Surface, harm: Fuel, by: PilotId) {
    let (Surface::Target(index), Some(attacker)) = (on, all.pilots.find(by)) else {
        return;
    };
    let (site, target) = (now.map().targets()[index], &mut all.fixtures.targets[index]);
    if !target.stands() || site.team.is_some() && site.team == all.pilots[attacker].team {
        return;
    }
    target.strength = target.strength.saturating_sub(harm.max(0)).max(0);
    if target.strength == 0 {
        target.down_until = Some(now.tick_after(now.rules.target_downtime()));
        sparks::scatter(now, &mut all.objects, Burst::target(site.position));
        now.events.push(Event::TargetDestroyed {
            index: index as u16,
            by,
        });
        stakes::score_target(now, &mut all.pilots, &all.fixtures.targets, attacker, index);
    }
}

pub(crate) fn destroy_cannon(now: &mut Now, all: &mut Entities, index: usize, by: Option<PilotId>) {
    let (post, rules, objects) = (now.map().cannons()[index], now.rules, &mut all.objects);
    sparks::scatter(now, objects, Burst::cannon(post));
    let wreck = Burst::cannon(post).at_speed(10.0..25.0);
    sparks::scatter_wreckage(now, objects, wreck, 3.5..23.0, 28.0);
    let old = all.fixtures.cannons[index];
    all.fixtures.cannons[index] = Cannon {
        down_until: now.tick_after(rules.cannon_downtime().max(1)),
        phased_until: old.phased_until,
        ..Cannon::new(&now.stage.sites.cannons[index], rules, now.random)
    };
    spill_stock(now, objects, index, old.items);
    if let Some(seat) = all.pilots.find(by)
        && all.pilots[seat].score <= rules.cannon_max_score
        && !rules.are_friends(all.pilots[seat].team, post.team)
    {
        let (points, deed) = (rules.cannon_points, (Reason::CannonDestroyed, post.cell()));
        score::award_at(now, &mut all.pilots, seat, points, deed);
        score::add_to_team(now, &mut all.pilots, post.team, -points);
    }
}

fn spill_stock(now: &mut Now, objects: &mut Objects, index: usize, stock: Inventory) {
    let (post, own) = (
        now.map().cannons()[index],
        &now.stage.sites.cannons[index].items,
    );
    let (from, facing) = (post.position, Heading::new(post.direction.into()));
    for (item, count) in stock.held() {
        let supplies = &now.rules.supplies;
        let initial = supplies.cannon_s_stock(now.rules, own, item);
        let mut surplus = count.saturating_sub(initial.unwrap_or(supplies.of(item).initial));
        while surplus > 0 {
            let count = packs::size(now, item).min(surplus);
            surplus -= count;
            if now.random.chance(0.7 * now.rules.drop_item_on_kill_prob) {
                let heading = facing + now.random.int(-Cannon::SECTOR..=Cannon::SECTOR);
                let velocity = heading.unit() * now.random.between(0.0..6.0);
                packs::spill(now, objects, (item, count), from, velocity);
            }
        }
    }
}

/// Once a tick, stations fill, targets heal or return, and cannons wait for ships to leave.
pub(crate) fn tend_fixtures(now: &Now, fixtures: &mut Fixtures, pilots: &Pilots) {
    fixtures.tick = now.tick;
    fixtures.supplied += (STATION_GAIN * pilots.len() as f32) as i64;

    for (index, site) in now
        .stage
        .sites
        .cannons
        .iter()
        .enumerate()
        .take_while(|_| now.map().polygons().is_some())
    {
        let due = &mut fixtures.cannons[index].down_until;
        if *due == now.tick && is_occupied(now, &site.footprint, pilots) {
            *due = now.tick_after(1);
        }
    }
    let slot = |team: Option<Team>| usize::from(team.map_or(0, Team::number));
    let mut returned = [false; Team::COUNT];
    for (index, target) in fixtures.targets.iter_mut().enumerate() {
        let site = &now.map().targets()[index];
        let footprint = &now.stage.sites.targets[index];
        match target.down_until {
            None => target.mend(Target::FULL / now.rules.timer(TARGET_HEALING_SECONDS)),
            // Returning around a ship would kill it, so the target waits.
            Some(due) if due <= now.tick && !is_occupied(now, footprint, pilots) => {
                *target = Target::INTACT;
                returned[slot(site.team)] |= due > 0;
            }
            Some(_) => {}
        }
    }
    if returned.contains(&true) && now.rules.target_sync {
        recall_targets(now, &mut fixtures.targets, |team| returned[slot(team)]);
    }
}

/// Whether a ship may be where a destroyed cannon or target would return.
pub(crate) fn is_occupied(now: &Now, footprint: &Footprint, pilots: &Pilots) -> bool {
    (pilots.flying()).any(|it| footprint.is_near(now.extent(), it.body().exact(), it.ship.radius()))
}

/// Restores the targets of the teams that are `meant`. Destroyed ones return as soon as they can.
pub(crate) fn recall_targets(now: &Now, all: &mut [Target], meant: impl Fn(Option<Team>) -> bool) {
    let targets = all.iter_mut().zip(now.map().targets());
    for (target, _) in targets.filter(|(_, site)| meant(site.team)) {
        match &mut target.down_until {
            Some(due) => *due = 0,
            None => *target = Target::INTACT,
        }
    }
}
