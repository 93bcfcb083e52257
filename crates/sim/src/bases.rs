//! Joining, leaving, dying and coming back.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use xpilot_formats::map::{Block, Facing, Mode, Team, centre_of};
use xpilot_pilot::{Handling, Key, Keys, PilotId};

use crate::objects::Burst;
use crate::pilot::{Pilot, Seat, State};
use crate::score::Shoves;
use crate::ship::{Ship, initial_fuel};
use crate::{Entrant, Event, Placement, World, clicks, fuel};

const RETURN_SECONDS: i32 = 3;
/// How many blocks around a base are searched for a guest's home.
const NEIGHBOURHOOD: usize = 1500;

/// Where a pilot appears.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Home {
    pub(crate) cell: IVec2,
    facing: Facing,
    /// `None` for a guest, who appears in open space near somebody's base.
    pub(crate) base: Option<u16>,
}

impl World {
    pub(crate) fn join(&mut self, id: PilotId, entrant: &Entrant) {
        let wanted = entrant
            .team
            .filter(|_| self.arena.map().mode() == Mode::Teams);
        let home = self
            .pilots
            .find(id)
            .is_none()
            .then(|| self.free_base(wanted).or_else(|| self.guest_home(wanted)));
        let Some((home, team)) = home.flatten() else {
            return self.events.push(Event::Refused(id));
        };
        let (shape, rules) = (Arc::clone(&entrant.ship), &self.arena.rules);
        self.pilots.add(Pilot {
            id,
            robot: entrant.robot,
            team,
            home,
            state: State::Flying,
            ship: Ship::new(
                shape,
                clicks::centre_of(home.cell),
                home.facing.into(),
                initial_fuel(rules),
                rules,
            ),
            keys: Keys::NONE,
            handling: Handling::default(),
            spare_handling: Handling::SPARE,
            lock: None,
            shots_in_flight: 0,
            shoves: Shoves::default(),
            score: 0.0,
            deaths: 0,
        });
        self.events.push(Event::Joined(id));
    }

    /// Nothing keeps the id, since the next pilot may be given it.
    pub(crate) fn leave(&mut self, seat: Seat) {
        let id = self.pilots[seat].id;
        let is_theirs = |owner: &mut PilotId| *owner == id;
        let keep_shots = self.arena.rules.keep_shots;
        self.shots
            .retain_mut(|shot| shot.owner.take_if(is_theirs).is_none() || keep_shots);
        for spark in &mut self.sparks {
            spark.owner.take_if(is_theirs);
        }
        for ball in &mut self.balls {
            ball.destroyed |= ball.towed_by.take_if(is_theirs).is_some();
            ball.owner.take_if(is_theirs);
        }
        self.pilots.remove(seat);
        for pilot in self.pilots.iter_mut() {
            pilot.lock.take_if(is_theirs);
            pilot.shoves.forget(id);
        }
        self.events.push(Event::Left(id));
    }

    pub(crate) fn place(&mut self, seat: Seat, placement: &Placement) {
        self.respawn(seat);
        let pilot = &mut self.pilots[seat];
        let position = clicks::confine(self.arena.grid(), clicks::from_pixels(placement.position));
        let shape = Arc::clone(&pilot.ship.shape);
        pilot.ship = Ship::new(
            shape,
            position,
            placement.heading,
            fuel::units(placement.fuel),
            &self.arena.rules,
        );
        pilot.ship.body.velocity = placement.velocity;
        pilot.ship.body.limit_speed();
        pilot.ship.shield = placement.shield;
        pilot.keys.set(Key::Shield, placement.shield);
    }

    /// Takes the base that the ship is over, from its owner if need be.
    pub(crate) fn change_home(&mut self, seat: Seat) {
        let Pilot {
            id,
            team,
            home: old,
            ..
        } = self.pilots[seat];
        let cell = self.pilots[seat].ship.body.cell();
        let base = self
            .arena
            .map()
            .bases()
            .iter()
            .position(|base| base.cell == cell && base.team == team);
        let Some(base) = base.filter(|_| cell != old.cell) else {
            return;
        };
        let owner = self.pilots.iter().position(|pilot| pilot.home.cell == cell);
        self.pilots[seat].home = self.home_at(base).0;
        if let Some(owner) = owner {
            self.pilots[owner].home = self.free_base(team).map_or(old, |(home, _)| home);
            if self.pilots[owner].is_paused() {
                self.pilots[owner].ship.body.position =
                    clicks::centre_of(self.pilots[owner].home.cell);
            }
        }
        self.events.push(Event::ChangedHome {
            pilot: id,
            from: owner.map(|owner| self.pilots[owner].id),
        });
    }

    pub(crate) fn explode_the_killed(&mut self) {
        for seat in 0..self.pilots.len() {
            if self.pilots[seat].state == State::Killed {
                self.scatter(Burst::ship(&self.pilots[seat]));
                self.drop_balls(seat);
                let (pilot, rules) = (&mut self.pilots[seat], &self.arena.rules);
                let allowance = initial_fuel(rules) as f32 * self.random.between(1.0..1.2);
                let fuel = (0.9 * f64::from(pilot.ship.fuel)).max(allowance.into()) as fuel::Fuel;
                pilot.ship = Ship::new(
                    Arc::clone(&pilot.ship.shape),
                    pilot.ship.body.position,
                    pilot.ship.heading,
                    fuel,
                    rules,
                );
                pilot.state = State::Returning {
                    ticks_left: self.arena.ticks(RETURN_SECONDS),
                };
                pilot.shoves = Shoves::default();
                pilot.deaths = pilot.deaths.saturating_add(1);
            }
        }
    }

    /// The view speeds up for the first half of the way home and slows for the second.
    pub(crate) fn glide_home(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        let State::Returning { ticks_left } = &mut pilot.state else {
            return;
        };
        *ticks_left -= 1;
        let (whole, left) = (
            self.arena.ticks(RETURN_SECONDS) as f32,
            *ticks_left as f32 + 0.5,
        );
        let gone = whole - left;
        let pace = if left <= gone {
            2.0 / left
        } else {
            4.0 * gone / (whole * whole - 2.0 * gone * gone)
        };
        let (body, grid) = (&mut pilot.ship.body, self.arena.grid());
        body.velocity = grid.offset(body.pixel(), centre_of(pilot.home.cell)) * pace.min(1.0);
        body.position = clicks::confine(grid, body.position + clicks::from_pixels(body.velocity));
    }

    /// At rest at home, with every key counted as up.
    pub(crate) fn respawn(&mut self, seat: Seat) {
        self.drop_balls(seat);
        let pilot = &mut self.pilots[seat];
        let (position, heading) = (clicks::centre_of(pilot.home.cell), pilot.home.facing.into());
        pilot.ship = pilot.ship.relaunched(position, heading, &self.arena.rules);
        pilot.keys = pilot.keys.iter().filter(|&key| key == Key::Pause).collect();
        pilot.state = State::Flying;
    }

    fn home_at(&self, base: usize) -> (Home, Option<Team>) {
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
    fn free_base(&mut self, team: Option<Team>) -> Option<(Home, Option<Team>)> {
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
    fn guest_home(&mut self, team: Option<Team>) -> Option<(Home, Option<Team>)> {
        if !self.shares_bases {
            return None;
        }
        let bases = Some(self.bases_of(team))
            .filter(|bases| !bases.is_empty())
            .unwrap_or_else(|| self.bases_of(None));
        let base = self.random.pick(bases.into_iter())?;
        let (host, host_team) = self.home_at(base);
        let reached = self.reachable_from(host.cell);

        let (grid, terrain) = (self.arena.grid(), &self.arena.terrain);
        let vacant = |cell: &IVec2| {
            grid[*cell] == Block::Empty
                && self
                    .pilots
                    .iter()
                    .all(|pilot| (pilot.home.cell - *cell).abs().max_element() > 1)
        };
        let roomy = |cell: &IVec2| terrain.is_clear(clicks::centre_of(*cell), clicks::BLOCK_CLICKS);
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
