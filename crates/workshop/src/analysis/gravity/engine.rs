//! The most that a ship can do against gravity, with what the map gives it.

use glam::Vec2;
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Role, Terrain, ThingKind};
use xpilot_formats::options::Rules;
use xpilot_motion::{FlightControls, FreeFlight, Friction, MOST_AFTERBURNERS, Movement, Physics};
use xpilot_pilot::{Control, Inventory, Item};

/// Each figure errs in the ship's favour.
pub(super) struct Engine {
    /// The speed that a ship can gain in a tick, at full power and once it has shed all that it can.
    pub(super) best: f32,
    /// What a ship is faster by for as long as it thrusts.
    pub(super) surge: f32,
    /// The least share of its speed that a ship loses in a tick, anywhere on the map.
    pub(super) friction: f32,
    /// The share of a tick that a step covers.
    pub(super) share: f32,
    /// The share of its speed that a ship keeps when a slope turns it.
    pub(super) kept_on_a_slope: f32,
    /// No ship survives a wall at a higher speed.
    pub(super) fastest_bounce: f32,
}

impl Engine {
    /// `None` where friction or walls add speed, or the coriolis effect turns it, so that the engine
    /// is not what limits a ship.
    pub(super) fn new(map: &Map, rules: &Rules) -> Option<Self> {
        let (flight, brake) = (
            FreeFlight::new(rules),
            rules.player_wall_bounce_brake_factor,
        );
        let mut kept = 0f32;
        for friction in frictions(map) {
            let coasted = flight.coasted(Vec2::X, friction);
            if coasted.y != 0.0 || !(0.0..=1.0).contains(&coasted.x) {
                return None;
            }
            kept = kept.max(coasted.x);
        }
        let best = best_gain(rules, 0.0);
        Some(Self {
            best,
            surge: flight.muzzle_velocity(Vec2::ZERO, Vec2::X * best).length(),
            friction: 1.0 - kept,
            share: Physics::new(rules).share(),
            kept_on_a_slope: match Movement::of(rules) {
                Movement::Classic if brake > 1.0 => return None,
                Movement::Classic => brake,
                // NG brakes only the half of the speed that runs into the slope.
                Movement::Ng => (1.0 + brake.min(1.0)) / 2.0,
            },
            fastest_bounce: (rules.max_shielded_wall_bounce_speed)
                .max(rules.max_unshielded_wall_bounce_speed),
        })
    }
}

fn frictions(map: &Map) -> Vec<Friction> {
    let mut all = vec![Friction::Usual];
    match map.terrain() {
        Terrain::Blocks(grid) => {
            let has_areas = grid.cells().any(|(_, block)| block == Block::Friction);
            all.extend(has_areas.then_some(Friction::Block));
        }
        Terrain::Polygons(polygons) => {
            all.extend(polygons.polygons.iter().filter_map(|it| match it.role {
                Role::FrictionArea(friction) => Some(Friction::Area(friction)),
                _ => None,
            }));
        }
    }
    all
}

/// The rules, with the most that any base gives of each item that helps a ship to get about.
pub(super) fn best_outfit(map: &Map, rules: &Rules) -> Rules {
    let mut rules = rules.clone();
    let things = map.polygons().into_iter().flat_map(|all| &all.things);
    let items = things.flat_map(|thing| match &thing.kind {
        ThingKind::Base { items, .. } => &items[..],
        _ => &[],
    });
    for item in items {
        let (count, given) = (i32::from(item.count), item.option.as_str());
        let most = match given {
            "initialAfterburners" => &mut rules.initial_afterburners,
            "initialEmergencyThrusts" => &mut rules.initial_emergency_thrusts,
            "initialRearshots" => &mut rules.initial_rearshots,
            "initialWideangles" => &mut rules.initial_wideangles,
            "initialPhasings" => &mut rules.initial_phasings,
            "initialHyperJumps" => &mut rules.initial_hyper_jumps,
            "initialFuel" => {
                rules.initial_fuel = rules.initial_fuel.min(count);
                continue;
            }
            _ => continue,
        };
        *most = count.max(*most);
    }
    rules
}

/// As [`Engine::best`], for a ship that still has the fuel that it starts with.
pub(super) fn first_gain(rules: &Rules) -> f32 {
    best_gain(rules, rules.initial_fuel.min(rules.max_fuel) as f32)
}

/// The fewest afterburners with which a new ship clearly beats a pull.
pub(super) fn afterburners_against(pull: f32, rules: &Rules) -> Option<i32> {
    let mut rules = rules.clone();
    (1..=rules.max_afterburners.min(MOST_AFTERBURNERS.into())).find(|&count| {
        rules.initial_afterburners = count;
        first_gain(&rules) > 1.1 * pull
    })
}

fn best_gain(rules: &Rules, fuel: f32) -> f32 {
    let physics = Physics::new(rules);
    let thrust = |carried, afterburners| {
        let (mut items, mut controls) = (Inventory::default(), FlightControls::default());
        (items[Item::Afterburner], controls.afterburners) = (carried, afterburners);
        controls.handling.power = *Control::Power.range().end();
        physics.thrust(&controls, physics.mass(&items, fuel))
    };
    let afterburners = rules.initial_afterburners.min(rules.max_afterburners);
    // Heavy ones are better dropped.
    let kept = 0..=afterburners.min(MOST_AFTERBURNERS.into()) as u8;
    let has_emergency = rules
        .initial_emergency_thrusts
        .min(rules.max_emergency_thrusts)
        > 0;
    let thrust = (kept.map(|count| thrust(count, count)))
        .chain(has_emergency.then(|| thrust(0, MOST_AFTERBURNERS)))
        .fold(0.0, f32::max);

    // Heavy shots are an engine too. Those that fly backwards add to the real one.
    let kick = rules.shot_speed * rules.shot_mass / physics.mass(&Inventory::default(), fuel);
    let ahead = kick * (1 + 2 * rules.initial_wideangles.min(rules.max_wideangles)) as f32;
    let astern = kick * rules.initial_rearshots.min(rules.max_rearshots) as f32;
    (thrust + astern.max(-ahead).max(0.0)).max(ahead.max(-astern))
}
