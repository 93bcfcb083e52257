//! What the systems rely on, and so what must hold of a state that has been read from bytes.

use glam::{IVec2, Vec2};
use xpilot_motion::{Body, Craft, clicks};
use xpilot_pilot::{Handling, Inventory, Item};

use crate::orders::is_in_range;
use crate::pilots::alliance::MOST_ALLIANCES;
use crate::ruleset::Ruleset;
use crate::stage::Stage;
use crate::state::{
    Asteroid, Effects, Entrance, Fixtures, Guidance, MAIN_TANK, Objects, Pilot, Pilots, Presence,
    Pulse, Ship, Shot, Spark, Target, WorldState,
};
use crate::supplies::{MOST_OF_A_KIND, MOST_TANKS};

/// Far above any count in a game, and far enough below the largest number to be added to.
const MOST: i32 = 1 << 30;

/// Gives the name of the first part that is wrong.
pub(super) fn check(
    stage: &Stage,
    rules: &Ruleset,
    state: &WorldState,
) -> Result<(), &'static str> {
    let require = |holds: bool, part| holds.then_some(()).ok_or(part);
    let (all, round) = (&state.entities, &state.round);
    require(rules.version > 0, "version")?;
    require(state.steps <= u64::from(rules.pace.steps()) << 31, "time")?;
    let bounds = Bounds {
        stage,
        tick: state.time(rules.pace).0,
        steps: rules.pace.steps(),
    };
    let has_cashed_few = round.cashed.iter().all(|&balls| balls < u16::MAX / 2);
    require(are_counts([round.played]) && has_cashed_few, "round")?;
    require(bounds.fit_pilots(&all.pilots), "pilots")?;
    let fits = |pilot: &Pilot| bounds.fit_ship(&pilot.ship, all.objects.balls.len());
    require(all.pilots.iter().all(fits), "ships")?;
    require(bounds.fit_objects(&all.objects), "objects")?;
    require(bounds.fit_fixtures(&all.fixtures), "fixtures")
}

fn are_counts(numbers: impl IntoIterator<Item = i32>) -> bool {
    numbers.into_iter().all(|it| (0..=MOST).contains(&it))
}

fn are_finite(numbers: impl IntoIterator<Item = f32>) -> bool {
    numbers.into_iter().all(f32::is_finite)
}

fn is_handling(it: Handling) -> bool {
    let settings = [it.power, it.turn_speed, it.turn_resistance];
    settings.iter().all(|it| (0.0..1000.0).contains(it))
}

fn is_stock(items: Inventory) -> bool {
    usize::from(items[Item::Tank]) <= MOST_TANKS
        && (items.held()).all(|(_, count)| i32::from(count) <= MOST_OF_A_KIND)
}

fn is_index(index: Option<usize>, length: usize) -> bool {
    index.is_none_or(|index| index < length)
}

struct Bounds<'a> {
    stage: &'a Stage,
    tick: u32,
    /// Of a tick.
    steps: u8,
}

impl Bounds<'_> {
    /// In clicks.
    fn fit_positions(&self, positions: impl IntoIterator<Item = IVec2>) -> bool {
        (positions.into_iter()).all(|it| clicks::on_map(self.stage.extent(), it))
    }

    /// Only a block map has rifts.
    fn fit_rift(&self, cell: IVec2) -> bool {
        let size = (self.stage.map().blocks()).map_or(IVec2::ZERO, |grid| grid.size());
        cell.cmpge(IVec2::ZERO).all() && cell.cmplt(size).all()
    }

    fn fit_place(&self, pixels: Vec2) -> bool {
        pixels.is_finite() && clicks::on_map(self.stage.extent(), clicks::from_pixels(pixels))
    }

    fn fit_body(&self, body: &Body) -> bool {
        self.fit_place(body.exact()) && body.velocity.is_finite() && body.mass.is_finite()
    }

    fn fit_pilots(&self, pilots: &Pilots) -> bool {
        let (map, mut glimpses) = (self.stage.map(), pilots.glimpses.iter().flatten());
        let fits = |(seat, it): (usize, &Pilot)| {
            let (progress, checkpoints) = (&it.progress, map.checkpoints().len());
            let is_present = match it.presence {
                Presence::Flying => true,
                Presence::Killed => false,
                Presence::Returning { ticks_left } | Presence::Paused { ticks_left } => {
                    are_counts([ticks_left]) && it.body().velocity.length() < 1e6
                }
            };
            is_present
                && pilots.find(it.id) == Some(seat)
                && is_index(it.alliance.map(usize::from), MOST_ALLIANCES.into())
                && is_index(it.home.base.map(usize::from), map.bases().len())
                && self.fit_positions(
                    progress
                        .last_passed
                        .map(|it| it.0)
                        .into_iter()
                        .chain([it.home.position]),
                )
                && (usize::from(progress.next) < checkpoints
                    || (progress.next, progress.lap) == (0, 0))
                && [progress.lap_began, progress.clock, self.tick].is_sorted()
                && it.last_active <= self.tick
                && is_handling(it.handling)
                && is_handling(it.spare_handling)
                && is_in_range(it.modifiers)
                && are_counts([it.shots_in_flight])
        };
        pilots.iter().enumerate().all(fits)
            && are_finite(pilots.iter().map(|it| it.score).chain(pilots.team_scores))
            && are_counts([pilots.held_for])
            && pilots.glimpses.len() == pilots.len()
            && glimpses.all(|glimpse| glimpse.drawn_at <= self.tick)
    }

    fn fit_ship(&self, it: &Ship, balls: usize) -> bool {
        let (map, craft) = (self.stage.map(), &it.craft);
        let charges = [it.emergency_thrust, it.emergency_shield, it.phasing];
        let turning = [
            craft.fine_heading,
            craft.turn_rate,
            craft.turn_input,
            it.last_turn_rate,
        ];
        self.fit_body(&craft.body)
            && craft.reach() == Craft::new(&it.shape, IVec2::ZERO, craft.heading, 0.0).reach()
            && are_finite(turning.into_iter().chain(craft.acceleration.to_array()))
            && craft.engine.is_finite()
            && self.fit_place(it.came_from)
            && self.fit_positions(it.delivered_to)
            && it.caught_by.is_none_or(|entrance| match entrance {
                Entrance::Hole(index) => index < map.wormholes().len(),
                Entrance::Rift(cell) => self.fit_rift(cell),
            })
            && (-1.0..=1.0).contains(&it.gun_ahead)
            && it.bare_ticks <= self.tick
            && is_stock(it.items)
            && (0..=it.fuel_capacity()).contains(&it.fuel)
            && (it.tanks.levels.iter()).all(|level| (0..=MAIN_TANK).contains(level))
            && usize::from(it.tanks.selected) <= it.spares()
            && are_counts([it.spawn_shield_ticks, it.exposed, it.blinded, it.stunned])
            && are_counts(charges.map(|it| it.steps_left).into_iter().chain(it.hover))
            && it.autopilot.is_none_or(is_handling)
            && it.next_rack < it.shape.missile_racks().len()
            && is_index(it.refuelling, map.fuel_stations().len())
            && is_index(it.repairing, map.targets().len())
            && is_index(it.ball_in_reach, balls)
    }

    fn fit_objects(&self, objects: &Objects) -> bool {
        let Objects {
            last_id,
            shots,
            sparks,
            balls,
            warheads,
            pulses,
            packs,
            asteroids,
            effects: Effects { rings, thefts: _ },
        } = objects;
        let fits = |id, body: &Body, life: i32| id <= *last_id && self.fit_body(body) && life >= 0;
        let treasures = &self.stage.sites.treasures;
        last_id.0 < u64::MAX / 2
            && shots.len() <= Shot::MOST
            && shots
                .iter()
                .all(|it| fits(it.id, &it.body, it.life) && it.fuse >= 0)
            && sparks.len() <= Spark::MOST
            && sparks
                .iter()
                .all(|it| fits(it.id, &it.body, it.life) && it.reach <= Spark::LONGEST_REACH)
            && balls.len() <= treasures.len()
            && balls.iter().all(|it| {
                let is_past = it.loose_since <= Some(self.tick);
                let has_a_home = (treasures.get(it.treasure)).is_some_and(|it| it.ball.is_some());
                fits(it.id, &it.body, 0) && is_past && has_a_home
            })
            && warheads.iter().all(|it| {
                let count = match it.guidance {
                    Guidance::Torpedo { burn } => burn,
                    Guidance::Heat { staleness, .. } => staleness,
                    Guidance::Smart { .. } => 0,
                    Guidance::Mine { confused, .. } => confused,
                };
                fits(it.id, &it.body, it.life.min(it.fuse))
                    && are_counts([count, it.used])
                    && is_in_range(it.weapon.modifiers)
                    && it.kick.velocity.is_finite()
            })
            && pulses.iter().all(|it| {
                fits(it.id, &Body::new(it.tail, Vec2::ZERO, 0.0), 0)
                    && are_counts([it.life])
                    && (0.0..=Pulse::LENGTH).contains(&it.length)
                    && it.step < self.steps
            })
            && packs.iter().all(|it| fits(it.id, &it.body, it.life))
            && asteroids.iter().all(|it| {
                fits(it.id, &it.body, it.life) && (1..=Asteroid::LARGEST).contains(&it.size)
            })
            && rings.iter().all(|it| self.fit_place(it.centre))
    }

    fn fit_fixtures(&self, it: &Fixtures) -> bool {
        let (map, wormholes) = (self.stage.map(), &it.wormholes);
        let is_held = |fuel: &i64| (-it.supplied..MOST.into()).contains(fuel);
        it.tick <= self.tick
            && (0..i64::MAX / 2).contains(&it.supplied)
            && it.stations.len() == map.fuel_stations().len()
            && it.stations.iter().all(is_held)
            && it.cannons.len() == map.cannons().len()
            && it.cannons.iter().all(|cannon| is_stock(cannon.items))
            && it.targets.len() == map.targets().len()
            && (it.targets.iter()).all(|it| (0..=Target::FULL).contains(&it.strength))
            && wormholes.routes.len() == map.wormholes().len()
            && self.fit_positions(wormholes.routes.iter().flatten().map(|route| route.exit))
            && self.fit_positions(wormholes.rifts.iter().map(|(_, route)| route.exit))
            && wormholes.rifts.iter().all(|&(cell, _)| self.fit_rift(cell))
    }
}
