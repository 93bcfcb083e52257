//! Where the game on polygon maps, which is XPilot NG's, differs from XPilot 4.5.5's on block maps.
//! Flight and bounces are the movement core's, and what an option can say is in the rules.

use std::ops::Range;

use xpilot_formats::options::Rules;

#[derive(Clone, Debug)]
pub(crate) struct Edition {
    /// The ticks in a second of the game's own timers, such as the way home.
    pub(crate) timer_second: f32,
    /// Running costs are paid to the fraction, in the step that ends a tick. Otherwise each is
    /// rounded down, and shared among the steps.
    pub(crate) pays_as_a_tick_ends: bool,
    /// The power that an empty ship still thrusts with.
    pub(crate) reserve_power: Option<f32>,
    /// The fire key only holds the trigger, and the gun fires when all keys have been read.
    pub(crate) fires_after_the_keys: bool,
    /// Of a plain spark of exhaust, and of an afterburner's.
    pub(crate) exhaust_masses: [f32; 2],
    /// A bounce harms a target by its force alone, and not by what it costs the ship.
    pub(crate) rams_by_force: bool,
    /// A new ship has most of the last one's fuel, or else a little over the usual.
    pub(crate) carries_fuel_over: bool,
    /// Otherwise they begin nearly empty.
    pub(crate) has_full_stations: bool,
    /// A wormhole leads anywhere, and not to the exit that lies ahead.
    pub(crate) has_random_wormholes: bool,
    /// A ship knocks a ball loose, and the two part with this share of the speed that they met
    /// with. Otherwise they are sprung apart.
    pub(crate) ball_bounce: Option<f32>,
    /// For bringing a team's own ball back.
    pub(crate) replacing_points: f32,
    pub(crate) cannons: Cannonry,
    pub(crate) pausing: Pausing,
    /// Views tell where ships are about to appear.
    pub(crate) shows_appearing: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Cannonry {
    pub(crate) use_items: bool,
    pub(crate) make_items: bool,
    pub(crate) shot_speed: f32,
    /// In ticks, for their mines and missiles too.
    pub(crate) shot_life: Range<i32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pausing {
    /// Points a tick, once the shortest pause is over.
    pub(crate) cost: f32,
    /// The key works all the way home after a death.
    pub(crate) on_the_way_home: bool,
    /// An idle pilot is paused by dying, whatever `maxIdleTime` is.
    pub(crate) after_an_idle_death: bool,
}

impl Edition {
    pub(crate) fn of(rules: &Rules) -> Self {
        match rules.is_polygon_map {
            true => Self::ng(rules),
            false => Self::classic(rules),
        }
    }

    fn classic(rules: &Rules) -> Self {
        Self {
            timer_second: rules.ticks_per_second(),
            pays_as_a_tick_ends: false,
            reserve_power: None,
            fires_after_the_keys: false,
            exhaust_masses: [0.7, 2.94],
            rams_by_force: false,
            carries_fuel_over: true,
            has_full_stations: false,
            has_random_wormholes: false,
            ball_bounce: None,
            replacing_points: 5.0,
            cannons: Cannonry {
                use_items: rules.cannons_use_items,
                make_items: rules.cannons_use_items,
                shot_speed: rules.shot_speed,
                shot_life: 8..32,
            },
            pausing: Pausing {
                cost: 0.01,
                on_the_way_home: false,
                after_an_idle_death: true,
            },
            shows_appearing: false,
        }
    }

    fn ng(rules: &Rules) -> Self {
        let shortest = rules.min_cannon_shot_life as i32;
        Self {
            timer_second: 12.0,
            pays_as_a_tick_ends: true,
            reserve_power: Some(3.0),
            fires_after_the_keys: true,
            exhaust_masses: [rules.thrust_mass, 4.2 * rules.thrust_mass],
            rams_by_force: true,
            carries_fuel_over: false,
            has_full_stations: true,
            has_random_wormholes: true,
            ball_bounce: Some(rules.player_ball_bounce_brake_factor),
            replacing_points: 2.0,
            cannons: Cannonry {
                use_items: true,
                make_items: rules.item_prob_mult > 0.0,
                shot_speed: rules.cannon_shot_speed,
                shot_life: shortest..shortest.max(rules.max_cannon_shot_life as i32),
            },
            pausing: Pausing {
                cost: rules.pause_tax / rules.ticks_per_second(),
                on_the_way_home: true,
                after_an_idle_death: false,
            },
            shows_appearing: true,
        }
    }
}
