//! Who gets which base.

use std::collections::BTreeSet;

use glam::IVec2;
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Facing, Grid, Team, centre_of};
use xpilot_motion::{Geometry, clicks};

use crate::event::Event;
use crate::now::Now;
use crate::state::{Home, Pilot, Pilots, Seat};

/// How many blocks around a base are searched for a guest's home.
const NEIGHBOURHOOD: usize = 1500;

/// A home, and the team that comes with it.
type Offer = (Home, Option<Team>);

/// Takes the base that the ship is over, from its owner if need be.
pub(crate) fn change_home(now: &mut Now, pilots: &mut Pilots, seat: Seat) {
    let (pilot, mut bases) = (&pilots[seat], now.map().bases().iter());
    let (team, old, cell) = (pilot.team, pilot.home, pilot.body().cell());
    let base = bases.position(|base| base.cell() == cell && base.team == team);
    let Some(base) = base.filter(|_| cell != old.cell) else {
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
        pilot.body_mut().position = clicks::centre_of(home.cell);
    }
}

pub(crate) fn home_at(map: &Map, base: usize) -> Offer {
    let (post, base) = (map.bases()[base], Some(base as u16));
    let (cell, facing) = (post.cell(), post.facing().into());
    (Home { cell, facing, base }, post.team)
}

fn bases_of(map: &Map, team: Option<Team>) -> impl Iterator<Item = usize> + Clone {
    (0..map.bases().len()).filter(move |&base| team.is_none() || map.bases()[base].team == team)
}

/// Orders the bases of a race by how far they are from its start.
pub(crate) fn nearer_the_start(map: &Map, a: usize, b: usize) -> std::cmp::Ordering {
    let [start, a, b] = [
        map.checkpoints()[0].cell(),
        map.bases()[a].cell(),
        map.bases()[b].cell(),
    ];
    let [a, b] = [a, b].map(|base| map.grid().offset(centre_of(start), centre_of(base)));
    a.length_squared().total_cmp(&b.length_squared())
}

/// Any that is free; in a race, the nearest to the start.
pub(crate) fn free_base(now: &mut Now, pilots: &Pilots, team: Option<Team>) -> Option<Offer> {
    let taken: BTreeSet<_> = pilots.iter().filter_map(|pilot| pilot.home.base).collect();
    let map = now.map();
    let free = bases_of(map, team).filter(|&base| !taken.contains(&(base as u16)));
    let base = match now.stage.has_checkpoints {
        true => free.min_by(|&a, &b| nearer_the_start(map, a, b)),
        false => now.random.pick(free),
    };
    base.map(|base| home_at(map, base))
}

/// A free base or else, where bases are shared, a guest's home.
pub(crate) fn find_home(now: &mut Now, pilots: &Pilots, team: Option<Team>) -> Option<Offer> {
    free_base(now, pilots, team)
        .or_else(|| pilots.shares_bases.then(|| guest(now, pilots, team))?)
}

/// An empty block some way from a base, which can be reached from it and has room around it.
fn guest(now: &mut Now, pilots: &Pilots, team: Option<Team>) -> Option<Offer> {
    let (map, walls) = (now.map(), now.stage.blocks.walls(|_| true));
    let hosts = team.filter(|_| bases_of(map, team).next().is_some());
    let (host, host_team) = home_at(map, now.random.pick(bases_of(map, hosts))?);
    let reached = reachable_from(map.grid(), host.cell);

    let vacant = |&cell: &IVec2| {
        let is_apart = |pilot: &Pilot| (pilot.home.cell - cell).abs().max_element() > 1;
        map.grid()[cell] == Block::Empty && pilots.iter().all(is_apart)
    };
    let room = 2 * clicks::BLOCK_CLICKS;
    let roomy = |&cell: &IVec2| walls.is_clear(clicks::centre_of(cell), IVec2::ZERO, room);
    let far = reached[reached.len() / 4..].iter().copied().filter(vacant);
    let cell = now.random.pick(far.clone().filter(roomy));
    let cell = cell.or_else(|| now.random.pick(far)).unwrap_or(host.cell);
    let (facing, base) = (host.facing, None);
    Some((Home { cell, facing, base }, team.or(host_team)))
}

/// The open blocks around `start`, nearest first.
fn reachable_from(grid: &Grid, start: IVec2) -> Vec<IVec2> {
    let (mut reached, mut seen) = (vec![start], BTreeSet::from([start.to_array()]));
    for next in 0..NEIGHBOURHOOD {
        let Some(&from) = reached.get(next) else {
            break;
        };
        for cell in Facing::ALL.map(|facing| from + facing.unit()) {
            let wrapped = cell.rem_euclid(grid.size());
            let is_open = grid.get(cell).is_some_and(|block| !block.is_solid());
            if is_open && seen.insert(wrapped.to_array()) {
                reached.push(wrapped);
            }
        }
    }
    reached
}
