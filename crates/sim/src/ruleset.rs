//! The rules in force, resolved for the map and the pace.

use std::ops::Deref;
use std::sync::Arc;

use xpilot_formats::map::Team;
use xpilot_formats::options::{self, Host, Rules, Seconds};
use xpilot_formats::{Map, Ship};
use xpilot_motion::Physics;
use xpilot_pilot::{Item, Pace};

use crate::edition::Edition;
use crate::fuel::{Fuel, UNIT};
use crate::rejection::RuleError;
use crate::sites::OwnItems;
use crate::supplies::Supplies;

macro_rules! ruleset {
    ($($hot:ident: $type:ty,)+) => {
        /// A server finds its caches cold at each step, so the rules that a steady step reads have
        /// copies here, side by side. Every other rule is read from the [`Rules`] behind it.
        #[derive(Debug)]
        pub(crate) struct Ruleset {
            pub(crate) pace: Pace,
            pub(crate) physics: Physics,
            ticks_per_second: f32,
            /// Whether being on a team means anything. Where everyone must join the same team and
            /// can be hurt, it is each against all.
            pub(crate) has_sides: bool,
            $(pub(crate) $hot: $type,)+
            pub(crate) edition: Edition,
            pub(crate) supplies: Supplies,
            /// See [`World::RULES_VERSION`](crate::World::RULES_VERSION).
            pub(crate) version: u32,
            pub(crate) tank_shape: Arc<Ship>,
            all: Box<Rules>,
        }

        impl Ruleset {
            pub(crate) fn new(version: u32, rules: Rules, map: &Map) -> Self {
                let has_teams = map.bases().windows(2).any(|pair| pair[0].team != pair[1].team);
                let tank = Ship::parse(&rules.tank_ship_shape).map(|(shape, _)| shape);
                Self {
                    pace: Pace::of(&rules),
                    physics: Physics::new(&rules),
                    ticks_per_second: rules.ticks_per_second(),
                    has_sides: rules.team_immunity || has_teams,
                    $($hot: rules.$hot,)+
                    edition: Edition::of(&rules),
                    supplies: Supplies::new(&rules, map.extent()),
                    version,
                    tank_shape: Arc::new(tank.unwrap_or_default()),
                    all: Box::new(rules),
                }
            }
        }
    };
}

ruleset! {
    fire_repeat_rate: f32, max_player_shots: i32, shot_life: i32, shot_speed: f32,
    asteroid_prob: f32, mine_shot_detonate_distance: i32,
    allow_shields: bool, turn_thrust: bool, team_immunity: bool, self_immunity: bool,
    shots_gravity: bool, shots_wall_bounce: bool, sparks_wall_bounce: bool, debris_wall_bounce: bool, balls_wall_bounce: bool,
    items_wall_bounce: bool, ball_collisions: bool, cannons_use_items: bool,
    use_debris: bool, fast_aim: bool, tag_game: bool, survival_score: f32, max_idle_time: Seconds,
}

impl Deref for Ruleset {
    type Target = Rules;

    #[inline]
    fn deref(&self) -> &Rules {
        &self.all
    }
}

impl Ruleset {
    /// The ticks of one of the game's own timers, rounded down.
    #[inline]
    pub(crate) fn timer(&self, seconds: i32) -> i32 {
        (f64::from(seconds) * f64::from(self.edition.timer_second)) as i32
    }

    /// As [`Rules::ticks`], for what goes by the clock.
    #[inline]
    pub(crate) fn ticks(&self, seconds: i32) -> i32 {
        (f64::from(seconds) * f64::from(self.ticks_per_second)) as i32
    }

    pub(crate) fn ticks_in(&self, time: Seconds) -> i32 {
        time.ticks(self.ticks_per_second)
    }

    #[inline]
    pub(crate) fn are_friends(&self, a: Option<Team>, b: Option<Team>) -> bool {
        a.is_some() && a == b && self.has_sides
    }

    pub(crate) fn are_immune(&self, a: Option<Team>, b: Option<Team>) -> bool {
        self.team_immunity && self.are_friends(a, b)
    }

    pub(crate) fn starting_fuel(&self, base: &OwnItems) -> Fuel {
        let units = base.of(Item::Fuel).unwrap_or(self.initial_fuel);
        units.min(self.max_fuel).saturating_mul(UNIT)
    }

    /// The team whose balls count against whoever has the target that they are brought to.
    pub(crate) fn special_team(&self) -> Option<Team> {
        Team::new(self.special_ball_team)
    }

    pub(crate) fn full_lives(&self) -> i16 {
        self.world_lives.min(i16::MAX.into()) as i16
    }
}

/// Makes the rules ones that a game on `map` can have, and tells what was wrong with them.
pub(crate) fn correct(rules: &mut Rules, map: &Map) -> Vec<RuleError> {
    let out_of_range = |(option, given)| RuleError::OutOfRange { option, given };
    let mut errors = Vec::from_iter(rules.hold_to_ranges().into_iter().map(out_of_range));
    let (given, host) = (rules.clone(), Host::default());
    map.fit_rules(rules);
    if *rules != given {
        let all = options::all().iter();
        let changed = all.filter(|spec| spec.get(rules, &host) != spec.get(&given, &host));
        errors.extend(changed.map(RuleError::BuiltIntoMap));
    }
    errors
}
