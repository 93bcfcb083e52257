//! Who gets which base.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2};
use xpilot_formats::map::{Block, Facing, Team, centre_of};

use crate::pilot::{Pilot, Seat};
use crate::{Event, World};
use xpilot_motion::{Geometry, clicks};

/// How many blocks around a base are searched for a guest's home.
const NEIGHBOURHOOD: usize = 1500;

/// Where a pilot appears.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Home {
    pub(crate) cell: IVec2,
    pub(crate) facing: Facing,
    /// `None` for a tank, and for a guest, who appears in open space near somebody's base.
    pub(crate) base: Option<u16>,
}

impl Home {
    pub(crate) fn without_base(self) -> Self {
        Self { base: None, ..self }
    }
}

impl World {
    /// Takes the base that the ship is over, from its owner if need be.
    pub(crate) fn change_home(&mut self, seat: Seat) {
        let Pilot {
            id,
            team,
            home: old,
            ..
        } = self.pilots[seat];
        let cell = self.pilots[seat].ship.craft.body.cell();
        let base = self
            .arena
            .map()
            .bases()
            .iter()
            .position(|base| base.cell == cell && base.team == team);
        let Some(base) = base.filter(|_| cell != old.cell) else {
            return;
        };
        let owner = self
            .pilots
            .iter()
            .position(|pilot| pilot.home.base == Some(base as u16));
        self.move_home(seat, self.home_at(base).0);
        if let Some(owner) = owner {
            let home = self.free_base(team).map_or(old, |(home, _)| home);
            self.move_home(owner, home);
        }
        self.events.push(Event::ChangedHome {
            pilot: id,
            from: owner.map(|owner| self.pilots[owner].id),
        });
    }

    pub(crate) fn move_home(&mut self, seat: Seat, home: Home) {
        let pilot = &mut self.pilots[seat];
        pilot.home = home;
        if pilot.is_paused() {
            pilot.ship.craft.body.position = clicks::centre_of(home.cell);
        }
    }

    pub(crate) fn home_at(&self, base: usize) -> (Home, Option<Team>) {
        let post = self.arena.map().bases()[base];
        (
            Home {
                cell: post.cell,
                facing: post.facing,
                base: Some(base as u16),
            },
            post.team,
        )
    }

    fn bases_of(&self, team: Option<Team>) -> Vec<usize> {
        let bases = self.arena.map().bases();
        (0..bases.len())
            .filter(|&base| team.is_none() || bases[base].team == team)
            .collect()
    }

    /// Any that is free; in a race, the nearest to the start.
    pub(crate) fn free_base(&mut self, team: Option<Team>) -> Option<(Home, Option<Team>)> {
        let taken: BTreeSet<_> = self
            .pilots
            .iter()
            .filter_map(|pilot| pilot.home.base)
            .collect();
        let free = self
            .bases_of(team)
            .into_iter()
            .filter(|&base| !taken.contains(&(base as u16)));
        let map = self.arena.map();
        let distance = |from: Vec2, base: usize| {
            map.grid()
                .offset(from, centre_of(map.bases()[base].cell))
                .length_squared()
        };
        let base = match map.checkpoints().first().copied().map(centre_of) {
            Some(start) => free.min_by(|&a, &b| distance(start, a).total_cmp(&distance(start, b))),
            None => self.random.pick(free),
        };
        base.map(|base| self.home_at(base))
    }

    /// An empty block some way from a base, which can be reached from it and has room around it.
    pub(crate) fn guest_home(&mut self, team: Option<Team>) -> Option<(Home, Option<Team>)> {
        if !self.shares_bases {
            return None;
        }
        let bases = Some(self.bases_of(team))
            .filter(|bases| !bases.is_empty())
            .unwrap_or_else(|| self.bases_of(None));
        let base = self.random.pick(bases.into_iter())?;
        let (host, host_team) = self.home_at(base);
        let reached = self.reachable_from(host.cell);

        let (grid, walls) = (self.arena.grid(), self.arena.terrain.blocks.walls(|_| true));
        let vacant = |cell: &IVec2| {
            grid[*cell] == Block::Empty
                && self
                    .pilots
                    .iter()
                    .all(|pilot| (pilot.home.cell - *cell).abs().max_element() > 1)
        };
        let roomy = |cell: &IVec2| {
            walls.is_clear(
                clicks::centre_of(*cell),
                IVec2::ZERO,
                2 * clicks::BLOCK_CLICKS,
            )
        };
        let far = reached[reached.len() / 4..].iter().copied().filter(vacant);
        let cell = self
            .random
            .pick(far.clone().filter(roomy))
            .or_else(|| self.random.pick(far))
            .unwrap_or(host.cell);
        Some((
            Home {
                cell,
                facing: host.facing,
                base: None,
            },
            team.or(host_team),
        ))
    }

    /// The open blocks around `start`, nearest first.
    fn reachable_from(&self, start: IVec2) -> Vec<IVec2> {
        let grid = self.arena.grid();
        let (mut reached, mut seen) = (vec![start], BTreeSet::from([start.to_array()]));
        for next in 0..NEIGHBOURHOOD {
            let Some(&from) = reached.get(next) else {
                break;
            };
            for cell in Facing::ALL.map(|facing| from + facing.unit()) {
                let wrapped = cell.rem_euclid(grid.size());
                if grid.get(cell).is_some_and(|block| !block.is_solid())
                    && seen.insert(wrapped.to_array())
                {
                    reached.push(wrapped);
                }
            }
        }
        reached
    }
}
