//! The six tasks: their maps, rules and rewards.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use xpilot_formats::quoted;
use xpilot_formats::ship::nearest_name;

use xpilot_goals::Verdict;

/// From easy to hard. Saved games name a task by its place in this list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    Land,
    Navigate,
    Race,
    Duel,
    Melee,
    Ball,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no task {}; did you mean `{nearest}`?", quoted(.name))]
pub struct UnknownTask {
    name: String,
    nearest: &'static str,
}

type Options = &'static [(&'static str, &'static str)];

/// An episode has an end of its own, so nothing else may delay it, end it or bench its pilots.
const ONE_ROUND: Options = &[
    ("stepsPerTick", "1"),
    ("limitedLives", "no"),
    ("roundDelay", "0"),
    ("maxRoundTime", "0"),
    ("gameDuration", "0"),
    ("resetOnHuman", "0"),
    ("maxIdleTime", "0"),
    ("keepShots", "yes"),
    ("allowAlliances", "yes"),
    ("reserveRobotTeam", "no"),
];
/// No action uses an item. Sparks are not observed, and would take half of the time.
const BARE: Options = &[
    ("itemProbMult", "0"),
    ("useDebris", "no"),
    ("useWreckage", "no"),
];
const NO_TEAMS_OR_RACE: Options = &[("teamPlay", "no"), ("timing", "no")];
const UNARMED: Options = &[
    ("maxPlayerShots", "0"),
    ("allowShields", "no"),
    ("playerStartsShielded", "no"),
];
const HARD_WALLS: Options = &[("maxUnshieldedWallBounceSpeed", "8")];
const ONE_LAP: Options = &[("timing", "yes"), ("raceLaps", "1")];
const TEAMS: Options = &[("teamPlay", "yes"), ("timing", "no")];

impl Task {
    pub const ALL: [Self; 6] = [
        Self::Land,
        Self::Navigate,
        Self::Race,
        Self::Duel,
        Self::Melee,
        Self::Ball,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Land => "Land",
            Self::Navigate => "Navigate",
            Self::Race => "Race",
            Self::Duel => "Duel",
            Self::Melee => "Melee",
            Self::Ball => "Ball",
        }
    }

    /// The built-in map that it is played on, unless another is asked for.
    pub fn map(self) -> &'static str {
        match self {
            Self::Race => "serpent",
            Self::Ball => "harbours",
            Self::Duel => "arena",
            Self::Land | Self::Navigate | Self::Melee => "citadel",
        }
    }

    /// The server options that it sets, on any map.
    pub fn options(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let own: &[Options] = match self {
            Self::Land | Self::Navigate => &[NO_TEAMS_OR_RACE, UNARMED, HARD_WALLS],
            Self::Race => &[ONE_LAP, UNARMED],
            Self::Duel | Self::Melee => &[NO_TEAMS_OR_RACE],
            Self::Ball => &[TEAMS],
        };
        [ONE_ROUND, BARE]
            .into_iter()
            .chain(own.iter().copied())
            .flatten()
            .copied()
    }

    /// How many ships it has, unless more are asked for. Robots fly those that have no pilot.
    pub fn ships(self) -> usize {
        match self {
            Self::Land | Self::Navigate | Self::Race => 1,
            Self::Duel | Self::Ball => 2,
            Self::Melee => 4,
        }
    }

    /// The usual limit of an episode.
    pub fn max_steps(self) -> usize {
        match self {
            Self::Land => 300,
            Self::Navigate | Self::Duel => 600,
            Self::Melee => 1000,
            Self::Race => 1500,
            Self::Ball => 1800,
        }
    }

    /// Whether the last side that is alive wins.
    pub(crate) fn is_fight(self) -> bool {
        matches!(self, Self::Duel | Self::Melee)
    }

    /// For one step, in which a pilot has come so many pixels nearer to its goal.
    pub(crate) fn reward(self, pixels: f32, kills: u16, verdict: Option<Verdict>) -> f32 {
        /// Over a whole episode it adds up to less than a death costs, so dying is no way out.
        const STEP_COST: f32 = 0.0005;
        let along_the_way = match self {
            Self::Land => pixels / 200.0 - STEP_COST,
            Self::Navigate => pixels / 500.0 - STEP_COST,
            Self::Race | Self::Ball => pixels / 1000.0 - STEP_COST,
            Self::Duel => 0.0,
            Self::Melee => kills.into(),
        };
        match verdict {
            Some(Verdict::Met) => along_the_way + 1.0,
            Some(Verdict::Failed) => along_the_way - 1.0,
            None => along_the_way,
        }
    }
}

impl FromStr for Task {
    type Err = UnknownTask;

    /// In any letter case, and with or without the rest of an environment's id, as in `XPilot/Duel-v0`.
    fn from_str(name: &str) -> Result<Self, UnknownTask> {
        let short = name.rsplit_once("XPilot/").map_or(name, |it| it.1);
        let short = short.strip_suffix("-v0").unwrap_or(short);
        let is_it = |task: &Self| task.name().eq_ignore_ascii_case(short);
        Self::ALL
            .into_iter()
            .find(is_it)
            .ok_or_else(|| UnknownTask {
                name: name.to_owned(),
                nearest: nearest_name(short, Self::ALL.map(Self::name).into_iter())
                    .unwrap_or("Duel"),
            })
    }
}
