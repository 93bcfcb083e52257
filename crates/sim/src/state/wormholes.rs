//! Where wormholes lead.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};
use xpilot_formats::Map;
use xpilot_formats::map::Wormhole;
use xpilot_motion::clicks;

use super::reuse::clone_by_field;
use crate::now::Now;
use crate::random::Random;
use crate::ruleset::Ruleset;
use crate::stage::Stage;

/// How long an entrance keeps its exit for the next ship, unless `wormTime` says otherwise.
const MEMORY_TICKS: u32 = 64;
const STRAY_CHANCE: f32 = 0.1;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Entrance {
    /// An index into the map's wormholes.
    Hole(usize),
    /// The block where a hyperjump began.
    Rift(IVec2),
}

impl Entrance {
    /// The one in this cell of a block map.
    pub(crate) fn in_block(map: &Map, cell: IVec2) -> Self {
        (map.wormholes()
            .binary_search_by_key(&cell.to_array(), |it| it.cell().to_array()))
        .map_or(Self::Rift(cell), Self::Hole)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Route {
    /// In clicks.
    pub(crate) exit: IVec2,
    /// Ships follow it up to this tick.
    kept_until: u32,
}

impl Route {
    fn new(exit: IVec2, kept_until: u32) -> Self {
        Self { exit, kept_until }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Wormholes {
    /// The one-way wormholes that hyperjumps have left behind, each with its entrance's block.
    pub(crate) rifts: Vec<(IVec2, Route)>,
    /// In the order of the map's wormholes.
    pub(crate) routes: Vec<Option<Route>>,
    /// `wormTime` in ticks; 0 lets objects follow a route for ever.
    lifetime: u32,
}

clone_by_field! { Wormholes { rifts, routes, lifetime } }

impl Wormholes {
    pub(crate) fn new(stage: &Stage, rules: &Ruleset, random: &mut Random) -> Self {
        let lifetime = rules.ticks_in(rules.worm_time) as u32;
        let routes = (stage.map().wormholes().iter().enumerate()).map(|(index, hole)| {
            let exit = match hole.kind {
                Wormhole::BothWays | Wormhole::Entrance if lifetime == 0 => {
                    any_exit(stage, index, random)?
                }
                Wormhole::BothWays | Wormhole::Entrance | Wormhole::Exit => return None,
                Wormhole::Fixed => hole.position,
            };
            Some(Route::new(exit, 0))
        });
        Self {
            rifts: Vec::new(),
            routes: routes.collect(),
            lifetime,
        }
    }

    /// Once a tick, where wormholes lead anywhere: each that has kept its exit for long enough gets another.
    pub(crate) fn shuffle(&mut self, now: &mut Now) {
        let holes = now.map().wormholes().iter().zip(&mut self.routes);
        for (index, (hole, route)) in holes.enumerate() {
            if let Some(route) = route
                && route.kept_until < now.tick
                && hole.kind != Wormhole::Fixed
                && let Some(exit) = any_exit(now.stage, index, now.random)
            {
                *route = Route::new(exit, stable_until(now));
            }
        }
    }

    /// Between two blocks. It stays open for `wormTime`, and so not at all by default.
    pub(crate) fn open_rift(&mut self, entrance: IVec2, exit: IVec2, tick: u32) {
        (self.rifts).retain(|&(cell, route)| tick <= route.kept_until && cell != entrance);
        if self.lifetime > 0 && entrance != exit {
            let route = Route::new(
                clicks::centre_of(exit),
                tick.saturating_add(self.lifetime - 1),
            );
            self.rifts.push((entrance, route));
        }
    }

    /// Their entrances' blocks, and their exits.
    #[inline]
    pub(crate) fn open_rifts(&self, tick: u32) -> impl Iterator<Item = (IVec2, IVec2)> {
        let open = self.rifts.iter().filter(move |it| tick <= it.1.kept_until);
        open.map(|&(entrance, route)| (entrance, route.exit))
    }

    #[inline]
    pub(crate) fn rift_exit(&self, entrance: IVec2, tick: u32) -> Option<IVec2> {
        (self.open_rifts(tick)).find_map(|(cell, exit)| (cell == entrance).then_some(exit))
    }

    /// Objects choose nothing: they follow the last ship.
    pub(crate) fn exit_for_object(&self, index: usize, tick: u32) -> Option<IVec2> {
        let route = self.routes[index]?;
        (self.lifetime == 0 || tick <= route.kept_until).then_some(route.exit)
    }

    /// Where a ship comes out. With nowhere to go, that is where it went in.
    pub(crate) fn ship_exit(&mut self, now: &mut Now, from: Entrance, course: Vec2) -> IVec2 {
        match from {
            Entrance::Hole(index) => (self.follow_route(now, index, course))
                .unwrap_or(now.map().wormholes()[index].position),
            Entrance::Rift(cell) => {
                (self.rift_exit(cell, now.tick - 1)).unwrap_or(clicks::centre_of(cell))
            }
        }
    }

    fn follow_route(&mut self, now: &mut Now, index: usize, course: Vec2) -> Option<IVec2> {
        let (stage, tick) = (now.stage, now.tick);
        if now.rules.edition.has_random_wormholes {
            let route = self.routes[index].as_mut()?;
            route.kept_until = stable_until(now);
            return Some(route.exit);
        }
        let exit = match self.routes[index] {
            Some(route) if tick <= route.kept_until => route.exit,
            _ if now.random.chance(STRAY_CHANCE) => any_exit(stage, index, now.random)?,
            _ => exit_ahead(stage, index, course).or_else(|| any_exit(stage, index, now.random))?,
        };
        let memory = match self.lifetime {
            0 => MEMORY_TICKS,
            ticks => ticks,
        };
        self.routes[index] = Some(Route::new(exit, tick.saturating_add(memory - 1)));
        Some(exit)
    }
}

fn stable_until(now: &Now) -> u32 {
    now.tick_after((now.rules.wormhole_stable_ticks.ceil() as i32).max(1) - 1)
}

/// The exit nearest to the line of flight.
fn exit_ahead(stage: &Stage, entrance: usize, velocity: Vec2) -> Option<IVec2> {
    let holes = stage.map().wormholes();
    let place = |hole: usize| clicks::to_pixels(holes[hole].position);
    let way_to = |exit| stage.extent().offset(place(entrance), place(exit));
    (stage.wormhole_exits.iter().copied())
        .filter(|&exit| exit != entrance && velocity.dot(way_to(exit)) >= 0.0)
        .min_by_key(|&exit| velocity.perp_dot(way_to(exit)).abs() as u32)
        .map(|exit| holes[exit].position)
}

fn any_exit(stage: &Stage, entrance: usize, random: &mut Random) -> Option<IVec2> {
    let exits = &stage.wormhole_exits;
    let own = exits.binary_search(&entrance);
    let choice = random.below(exits.len() - usize::from(own.is_ok()));
    let skipped = usize::from(own.is_ok_and(|own| choice >= own));
    Some(stage.map().wormholes()[*exits.get(choice + skipped)?].position)
}
