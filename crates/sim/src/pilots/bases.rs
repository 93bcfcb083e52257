//! Who gets which base.

use std::collections::BTreeSet;

use glam::IVec2;
use xpilot_formats::Map;
use xpilot_formats::map::{Facing, Team};
use xpilot_motion::Geometry;
use xpilot_motion::clicks::{self, BLOCK_CLICKS};
use xpilot_pilot::Heading;

use crate::event::Event;
use crate::now::Now;
use crate::stage::Stage;
use crate::state::{Home, Pilot, Pilots, Seat};

/// How many blocks around a base are searched for a guest's home.
const NEIGHBOURHOOD: usize = 1500;

/// A home, and the team that comes with it.
type Offer = (Home, Option<Team>);

/// Takes the base that the ship is over, from its owner if need be.
pub(crate) fn change_home(now: &mut Now, pilots: &mut Pilots, seat: Seat) {
    let (pilot, bases, stage) = (&pilots[seat], now.map().bases(), now.stage);
    let (team, old, place) = (pilot.team, pilot.home, pilot.body().position);
    let distance = |&base: &usize| stage.distance(place, bases[base].position);
    let base = (0..bases.len())
        .filter(|&base| bases[base].team == team && stage.is_on_base(place, bases[base].position))
        .min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let Some(base) = base.filter(|&base| bases[base].position != old.position) else {
        return;
    };
    let owner = (pilots.iter()).position(|pilot| pilot.home.base == Some(base as u16));
    move_home(&mut pilots[seat], home_at(now.map(), base).0);
    if let Some(owner) = owner {
        let home = free_base(now, pilots, team).map_or(old, |(home, _)| home);
        move_home(&mut pilots[owner], home);
    }
    let (pilot, from) = (pilots[seat].id, owner.map(|owner| pilots[owner].id));
    now.events.push(Event::ChangedHome { pilot, from });
}

pub(crate) fn move_home(pilot: &mut Pilot, home: Home) {
    pilot.home = home;
    if pilot.is_paused() {
        pilot.body_mut().position = home.position;
    }
}

pub(crate) fn home_at(map: &Map, base: usize) -> Offer {
    let (post, base) = (map.bases()[base], Some(base as u16));
    let (position, facing) = (post.position, Heading::new(post.direction.into()));
    (
        Home {
            position,
            facing,
            base,
        },
        post.team,
    )
}

fn bases_of(map: &Map, team: Option<Team>) -> impl Iterator<Item = usize> + Clone {
    (0..map.bases().len()).filter(move |&base| team.is_none() || map.bases()[base].team == team)
}

/// Orders the bases of a race by how far they are from its start.
pub(crate) fn nearer_the_start(map: &Map, a: usize, b: usize) -> std::cmp::Ordering {
    let start = clicks::to_pixels(map.checkpoints()[0].position);
    let [a, b] = [a, b]
        .map(|base| (map.extent()).offset(start, clicks::to_pixels(map.bases()[base].position)));
    a.length_squared().total_cmp(&b.length_squared())
}

/// Any of the lowest order that is free; in a race, the nearest to the start.
pub(crate) fn free_base(now: &mut Now, pilots: &Pilots, team: Option<Team>) -> Option<Offer> {
    let taken: BTreeSet<_> = pilots.iter().filter_map(|pilot| pilot.home.base).collect();
    let (map, sites) = (now.map(), &now.stage.sites);
    let free = bases_of(map, team).filter(|&base| !taken.contains(&(base as u16)));
    let order = |base: usize| sites.bases[base].order;
    let lowest = free.clone().map(order).min();
    let free = free.filter(|&base| Some(order(base)) == lowest);
    let base = match now.stage.has_checkpoints {
        true => free.min_by(|&a, &b| nearer_the_start(map, a, b)),
        false => now.random.pick(free),
    };
    base.map(|base| home_at(map, base))
}

/// Under `switchBase`, draws a dead pilot's home anew. The old base is among those drawn from, and a
/// guest has none to exchange.
pub(crate) fn switch_base(now: &mut Now, pilots: &mut Pilots, seat: Seat) {
    let chance = now.rules.switch_base;
    // Without the rule the dice stay untouched, as recordings from before it need.
    if chance == 0.0 || pilots[seat].home.base.is_none() || !now.random.chance(chance) {
        return;
    }
    let old = pilots[seat].home;
    pilots[seat].home.base = None;
    let drawn = free_base(now, pilots, pilots[seat].team);
    pilots[seat].home = drawn.map_or(old, |(home, _)| home);
}

/// A free base or else, where bases are shared, a guest's home.
pub(crate) fn find_home(now: &mut Now, pilots: &Pilots, team: Option<Team>) -> Option<Offer> {
    free_base(now, pilots, team)
        .or_else(|| pilots.shares_bases.then(|| guest(now, pilots, team))?)
}

/// Gives a pilot who has no base its old one if that is free, or else another of its team's. Tells
/// whether there was one.
pub(crate) fn rehouse(now: &mut Now, pilots: &mut Pilots, seat: Seat) -> bool {
    let (map, team, place) = (now.map(), pilots[seat].team, pilots[seat].home.position);
    let is_free = |base: usize| pilots.iter().all(|it| it.home.base != Some(base as u16));
    let old =
        bases_of(map, team).find(|&base| map.bases()[base].position == place && is_free(base));
    let offer = (old.map(|base| home_at(map, base))).or_else(|| find_home(now, pilots, team));
    offer
        .inspect(|&(home, _)| move_home(&mut pilots[seat], home))
        .is_some()
}

/// An empty place some way from a base, which can be reached from it and has room around it.
fn guest(now: &mut Now, pilots: &Pilots, team: Option<Team>) -> Option<Offer> {
    let (map, walls) = (now.map(), now.stage.space.walls(|_| true));
    let hosts = team.filter(|_| bases_of(map, team).next().is_some());
    let (host, host_team) = home_at(map, now.random.pick(bases_of(map, hosts))?);
    let stage = now.stage;
    let reached = reachable_from(stage, host.position);
    let vacant = |&place: &IVec2| {
        let is_apart = |it: &Pilot| (it.home.position - place).abs().max_element() > BLOCK_CLICKS;
        pilots.iter().all(is_apart) && stage.takes_a_home(place)
    };
    let roomy = |&place: &IVec2| walls.is_clear(place, IVec2::ZERO, 2 * BLOCK_CLICKS);
    let far = Vec::from_iter(reached[reached.len() / 4..].iter().copied().filter(vacant));
    let position = (now.random.pick(far.iter().copied().filter(roomy)))
        .or_else(|| now.random.pick(far.into_iter()))
        .unwrap_or(host.position);
    let (facing, base) = (host.facing, None);
    Some((
        Home {
            position,
            facing,
            base,
        },
        team.or(host_team),
    ))
}

/// The open places around `start`, a block apart and nearest first.
fn reachable_from(stage: &Stage, start: IVec2) -> Vec<IVec2> {
    let (extent, block) = (stage.extent(), |place| clicks::cell(place).to_array());
    let (mut reached, mut seen) = (vec![start], BTreeSet::from([block(start)]));
    for next in 0..NEIGHBOURHOOD {
        let Some(&from) = reached.get(next) else {
            break;
        };
        for to in Facing::ALL.map(|facing| from + facing.unit() * BLOCK_CLICKS) {
            let wrapped = clicks::confine(extent, to);
            let is_open = (wrapped == to || extent.wraps()) && !stage.is_barred(from, to);
            if is_open && seen.insert(block(wrapped)) {
                reached.push(wrapped);
            }
        }
    }
    reached
}
