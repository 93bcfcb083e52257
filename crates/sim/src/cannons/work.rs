//! A cannon's tick: it defends itself, holds its beam, and fires or restocks.

use xpilot_formats::map::BLOCK;
use xpilot_motion::{Body, clicks};
use xpilot_pilot::Item;

use super::fire::fire;
use crate::arms::tractor;
use crate::now::Now;
use crate::state::{CHARGE_SECONDS, Cannon, Entities, Objects, Owner, Pilots};

/// It tries to fire once in this many ticks, on average.
const RELOAD: usize = 16;
/// The density of items at which cannons gain them at the usual rate.
const USUAL_DENSITY: f32 = 0.00012;
/// It never makes these for itself.
const NOT_MADE: [Item; 6] = [
    Item::Cloak,
    Item::Autopilot,
    Item::EmergencyShield,
    Item::Deflector,
    Item::Hyperjump,
    Item::Mirror,
];

pub(crate) fn work(now: &mut Now, all: &mut Entities) {
    let cannons = &now.rules.edition.cannons;
    for index in 0..all.fixtures.cannons.len() {
        let cannon = &mut all.fixtures.cannons[index];
        if now.tick < cannon.down_until {
            continue;
        }
        if cannons.use_items {
            defend(now, cannon, index, &all.objects);
            hold_beam(now, cannon, index, &mut all.pilots);
        }
        let busy_until = (cannon.jammed_until.max(cannon.shielded_until)).max(cannon.phased_until);
        if busy_until <= now.tick && cannon.beam.is_none() && now.random.below(RELOAD) == 0 {
            fire(now, all, index);
        } else if cannons.make_items {
            restock(now, cannon);
        }
    }
}

fn restock(now: &mut Now, cannon: &mut Cannon) {
    let (rules, item) = (now.rules, Item::ALL[now.random.below(Item::ALL.len())]);
    let (luck, chance) = (now.random.fraction(), |item| rules.supplies.of(item).chance);
    let is_made = |item: &Item| !NOT_MADE.contains(item) && chance(*item) > 0.0;
    if !is_made(&item) {
        return;
    }
    let made = Item::ALL.into_iter().filter(is_made);
    let mean = made.clone().map(chance).sum::<f32>() / made.count() as f32;
    let share = rules.cannon_item_prob_mult * chance(item) / mean;
    let each_minute = (share * rules.max_item_density / USUAL_DENSITY).ceil();
    if luck * (rules.timer(60) as f32) < each_minute {
        cannon.gain(item, 1, rules);
    }
}

/// With a weapon closing in, it spends an emergency shield or else a phasing.
fn defend(now: &mut Now, cannon: &mut Cannon, index: usize, objects: &Objects) {
    let (rules, post) = (now.rules, now.map().cannons()[index]);
    let equipped = cannon.items[Item::EmergencyShield] > 0 || cannon.items[Item::Phasing] > 0;
    let exposed = cannon.shielded_until.max(cannon.phased_until) <= now.tick;
    let smartness = now.stage.sites.cannons[index].smartness(rules);
    let able = equipped && exposed && rules.cannons_defend && smartness > 0;
    if !(able && now.random.chance(0.65)) {
        return;
    }
    let range = (4.5 - smartness as f32) * BLOCK as f32;
    let foresight = f32::from(smartness >= 2);
    let threatens = |body: &Body, owner: Owner| {
        let hostile = match owner.cannon {
            true => owner.team != post.team,
            false => !rules.are_immune(owner.team, post.team),
        };
        let soon = body.pixel() + body.velocity * foresight;
        hostile
            && now
                .extent()
                .offset(clicks::to_pixels(post.position), soon)
                .length()
                < range
    };
    if objects.shots.iter().any(|it| threatens(&it.body, it.owner))
        || (objects.warheads.iter()).any(|it| threatens(&it.body, it.owner))
        || (objects.asteroids.iter()).any(|it| threatens(&it.body, Owner::default()))
    {
        let until = now.tick_after(rules.timer(CHARGE_SECONDS));
        if cannon.spend(Item::EmergencyShield) {
            cannon.shielded_until = until;
        } else if cannon.spend(Item::Phasing) {
            cannon.phased_until = until;
        }
    }
}

fn hold_beam(now: &Now, cannon: &mut Cannon, index: usize, pilots: &mut Pilots) {
    if let Some(beam) = cannon.beam.take().filter(|beam| now.tick < beam.until)
        && let Some(seat) = pilots.find(beam.target).filter(|&it| pilots.can_be_hit(it))
    {
        let (body, post) = (pilots[seat].body_mut(), now.map().cannons()[index]);
        let gap = now
            .extent()
            .offset(clicks::to_pixels(post.position), body.pixel());
        if let Some((force, _)) = tractor::force(beam.pull, cannon.items[Item::TractorBeam], gap) {
            body.velocity += force / body.mass;
            cannon.beam = Some(beam);
        }
    }
}
