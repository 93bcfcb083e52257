//! Where wormholes lead.

use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_formats::map::centre_of;
use xpilot_formats::options::Rules;

use crate::random::Random;

/// How long an entrance keeps its exit for the next ship, unless `wormTime` says otherwise.
const MEMORY_TICKS: u32 = 64;
const STRAY_CHANCE: f32 = 0.1;

#[derive(Clone, Copy, Debug, Hash)]
struct Route {
    exit: IVec2,
    /// Ships follow it up to this tick.
    kept_until: u32,
}

/// A one-way wormhole that a hyperjump has left behind.
#[derive(Clone, Copy, Debug, Hash)]
struct Rift {
    entrance: IVec2,
    route: Route,
}

#[derive(Clone, Debug, Hash)]
pub(crate) struct Wormholes {
    rifts: Vec<Rift>,
    /// In the order of [`Map::wormholes`].
    routes: Vec<Option<Route>>,
    exits: Vec<IVec2>,
    /// `wormTime` in ticks; 0 lets objects follow a route for ever.
    lifetime: u32,
}

impl Wormholes {
    pub(crate) fn new(map: &Map, rules: &Rules, random: &mut Random) -> Self {
        let exits = map.wormholes().iter().filter(|(_, kind)| kind.is_exit());
        let mut wormholes = Self {
            rifts: Vec::new(),
            routes: Vec::new(),
            exits: exits.map(|&(cell, _)| cell).collect(),
            lifetime: rules.worm_time.ticks(rules.ticks_per_second()).max(0) as u32,
        };
        for &(cell, kind) in map.wormholes() {
            let open = kind.is_entrance() && wormholes.lifetime == 0;
            let exit = open.then(|| wormholes.any_exit(cell, random)).flatten();
            wormholes.routes.push(exit.map(|exit| Route {
                exit,
                kept_until: 0,
            }));
        }
        wormholes
    }

    /// It stays open for `wormTime`, and so not at all by default.
    pub(crate) fn open_rift(&mut self, entrance: IVec2, exit: IVec2, tick: u32) {
        self.rifts
            .retain(|rift| tick <= rift.route.kept_until && rift.entrance != entrance);
        if self.lifetime > 0 && entrance != exit {
            self.rifts.push(Rift {
                entrance,
                route: Route {
                    exit,
                    kept_until: tick.saturating_add(self.lifetime - 1),
                },
            });
        }
    }

    pub(crate) fn rift_entrances(&self, tick: u32) -> impl Iterator<Item = IVec2> {
        self.rifts
            .iter()
            .filter(move |rift| tick <= rift.route.kept_until)
            .map(|rift| rift.entrance)
    }

    /// Open or not.
    #[inline]
    pub(crate) fn has_rifts(&self) -> bool {
        !self.rifts.is_empty()
    }

    pub(crate) fn rift_exit(&self, entrance: IVec2, tick: u32) -> Option<IVec2> {
        self.rifts
            .iter()
            .find(|rift| rift.entrance == entrance && tick <= rift.route.kept_until)
            .map(|rift| rift.route.exit)
    }

    /// Objects choose nothing: they follow the last ship.
    pub(crate) fn exit_for_object(&self, index: usize, tick: u32) -> Option<IVec2> {
        let route = self.routes[index]?;
        (self.lifetime == 0 || tick <= route.kept_until).then_some(route.exit)
    }

    pub(crate) fn exit_for_ship(
        &mut self,
        map: &Map,
        entrance: IVec2,
        velocity: Vec2,
        tick: u32,
        random: &mut Random,
    ) -> Option<IVec2> {
        let Some(index) = index_of(map, entrance) else {
            return self.rift_exit(entrance, tick - 1);
        };
        let exit = match self.routes[index] {
            Some(route) if tick <= route.kept_until => route.exit,
            _ if random.chance(STRAY_CHANCE) => self.any_exit(entrance, random)?,
            _ => self
                .exit_ahead(map, entrance, velocity)
                .or_else(|| self.any_exit(entrance, random))?,
        };
        let memory = if self.lifetime == 0 {
            MEMORY_TICKS
        } else {
            self.lifetime
        };
        self.routes[index] = Some(Route {
            exit,
            kept_until: tick.saturating_add(memory - 1),
        });
        Some(exit)
    }

    /// The exit nearest to the line of flight.
    fn exit_ahead(&self, map: &Map, entrance: IVec2, velocity: Vec2) -> Option<IVec2> {
        let way_to = |exit| map.grid().offset(centre_of(entrance), centre_of(exit));
        self.exits
            .iter()
            .copied()
            .filter(|&exit| exit != entrance && velocity.dot(way_to(exit)) >= 0.0)
            .min_by_key(|&exit| velocity.perp_dot(way_to(exit)).abs() as u32)
    }

    fn any_exit(&self, entrance: IVec2, random: &mut Random) -> Option<IVec2> {
        let own = self
            .exits
            .binary_search_by_key(&entrance.to_array(), IVec2::to_array)
            .ok();
        let choice = random.below(self.exits.len() - usize::from(own.is_some()));
        self.exits
            .get(choice + usize::from(own.is_some_and(|own| choice >= own)))
            .copied()
    }
}

fn index_of(map: &Map, cell: IVec2) -> Option<usize> {
    map.wormholes()
        .binary_search_by_key(&cell.to_array(), |(cell, _)| cell.to_array())
        .ok()
}
