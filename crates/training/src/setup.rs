//! All that the games of a batch share.

use std::mem;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xpilot_formats::map::{Mode, Team};
use xpilot_formats::options::Rules;
use xpilot_formats::{Map, Ship};
use xpilot_pilot::PilotId;
use xpilot_robots::Chart;
use xpilot_sim::World;

use crate::observer::Observer;
use crate::task::Task;

/// Who plays, and for how long. The ships are numbered from 0: first the pilots', then the robots'.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub task: Task,
    /// Those who get observations and rewards.
    pub pilots: usize,
    /// Their skill is the rule `robotSkill`.
    pub robots: usize,
    /// A number for each ship. Without any, Ball deals the ships into two teams, and in the other
    /// tasks each is alone.
    pub teams: Vec<usize>,
    /// For each of the first pilots, the skill of a robot that flies in its place, if one does.
    pub stand_ins: Vec<Option<usize>>,
    /// The ticks for which an action holds.
    pub frame_skip: usize,
    pub max_steps: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error("{name} must be from {} to {}, not {found}", range.start(), range.end())]
    OutOfRange {
        name: &'static str,
        found: usize,
        range: RangeInclusive<usize>,
    },
    #[error("teams has {found} numbers, but needs one for each of the {ships} pilots and robots")]
    TeamCount { found: usize, ships: usize },
    #[error("a fight needs two sides: add robots or pilots, or change the teams")]
    OneSide,
    #[error("the task {} needs {need}, and the map `{map}` with these options has none", task.name())]
    Unsuited {
        task: Task,
        map: String,
        need: &'static str,
    },
}

pub(crate) fn within(
    name: &'static str,
    found: usize,
    range: RangeInclusive<usize>,
) -> Result<(), SetupError> {
    match range.contains(&found) {
        true => Ok(()),
        false => Err(SetupError::OutOfRange { name, found, range }),
    }
}

impl Settings {
    pub const MOST_SHIPS: usize = 64;
    pub const MOST_FRAME_SKIP: usize = 100;

    pub(crate) fn ships(&self) -> usize {
        self.pilots + self.robots
    }

    pub(crate) fn are_friends(&self, a: usize, b: usize) -> bool {
        a == b || (!self.teams.is_empty() && self.teams[a] == self.teams[b])
    }

    /// Makes the rules' time limits a limit of steps. The world's own clocks would take the ships
    /// away before their last observation, which a learner needs from a truncated episode.
    fn take_over_clocks(&mut self, rules: &mut Rules) {
        let round = f64::from(mem::take(&mut rules.max_round_time));
        let game = 60.0 * f64::from(mem::take(&mut rules.game_duration));
        let limits = [round, game].into_iter().filter(|&it| it > 0.0);
        let limits = limits.map(|seconds| {
            let ticks = (seconds * f64::from(rules.ticks_per_second())).round() as u32;
            (ticks.max(1) as usize).div_ceil(self.frame_skip)
        });
        self.max_steps = limits.chain(self.max_steps).min();
    }

    fn check(&self) -> Result<(), SetupError> {
        within("pilots", self.pilots, 1..=Self::MOST_SHIPS)?;
        within("robots", self.robots, 0..=Self::MOST_SHIPS - self.pilots)?;
        within("frame_skip", self.frame_skip, 1..=Self::MOST_FRAME_SKIP)?;
        let steps = self.max_steps.unwrap_or(1);
        within("max_episode_steps", steps, 1..=u32::MAX as usize)?;
        let count = self.stand_ins.len();
        within("the length of stand_ins", count, 0..=self.pilots)?;
        for &skill in self.stand_ins.iter().flatten() {
            within("a stand-in's skill", skill, 1..=9)?;
        }
        let (found, ships) = (self.teams.len(), self.ships());
        if found != 0 && found != ships {
            return Err(SetupError::TeamCount { found, ships });
        }
        for &team in &self.teams {
            within("a team", team, 0..=Team::COUNT - 1)?;
        }
        match self.task.is_fight() && (0..ships).all(|ship| self.are_friends(0, ship)) {
            true => Err(SetupError::OneSide),
            false => Ok(()),
        }
    }
}

pub(crate) fn id_of(ship: usize) -> PilotId {
    PilotId(ship as u16 + 1)
}

/// A task on a map.
#[derive(Debug)]
pub struct Setup {
    pub(crate) settings: Settings,
    /// The pilots'. Robots fly the default one.
    pub(crate) ship: Arc<Ship>,
    pub(crate) robot_ship: Arc<Ship>,
    /// Empty, and never stepped.
    pub(crate) world: World,
    pub(crate) observer: Observer,
    /// Only if a robot flies.
    pub(crate) chart: Option<Chart>,
    /// For the task Ball, the map's team for each number in the settings.
    ball_teams: Vec<Team>,
}

impl Setup {
    /// The map has been loaded with the [task's options](Task::options), and any others after those.
    ///
    /// # Errors
    /// A setting is out of its range, or the map does not suit the task.
    pub fn new(
        mut settings: Settings,
        map: Arc<Map>,
        mut rules: Rules,
        ship: Ship,
    ) -> Result<Self, SetupError> {
        settings.check()?;
        let task = settings.task;
        let can_play = |&team: &Team| {
            map.bases().iter().any(|it| it.team == Some(team))
                && map.treasures().iter().any(|it| it.team == Some(team))
        };
        let ball_teams = Vec::from_iter(Team::all().filter(can_play));
        let has_teams = !settings.teams.is_empty();
        let (is_suited, need) = match task {
            _ if map.bases().is_empty() => (false, "a base"),
            Task::Ball => (
                map.mode() == Mode::Teams && ball_teams.len() >= 2,
                "a pair of teams with bases and treasures",
            ),
            Task::Race if map.mode() != Mode::Race => (false, "a race course"),
            _ if has_teams && !rules.allow_alliances => (false, "alliances for its teams"),
            Task::Race => (true, ""),
            _ => (
                map.mode() == Mode::FreeForAll,
                "a game without teamPlay or timing",
            ),
        };
        if !is_suited {
            let map = map.name().to_owned();
            return Err(SetupError::Unsuited { task, map, need });
        }
        if task == Task::Ball {
            for &team in &settings.teams {
                within("a team on this map", team, 0..=ball_teams.len() - 1)?;
            }
            if settings.teams.is_empty() {
                settings.teams = (0..settings.ships()).map(|ship| ship % 2).collect();
            }
        }

        settings.take_over_clocks(&mut rules);
        let mut world = World::new(map, rules, 0);
        world.share_bases();
        let (map, rules) = (world.map(), world.rules());
        let has_robots = settings.robots > 0 || settings.stand_ins.iter().any(Option::is_some);
        Ok(Self {
            settings,
            ship: Arc::new(ship),
            robot_ship: Arc::default(),
            observer: Observer::new(task, Arc::clone(map), rules),
            chart: has_robots.then(|| Chart::new(Arc::clone(map), rules)),
            ball_teams,
            world,
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn map(&self) -> &Arc<Map> {
        self.world.map()
    }

    pub fn rules(&self) -> &Rules {
        self.world.rules()
    }

    /// What a ship is called in pictures and recordings.
    pub fn nick(&self, PilotId(id): PilotId) -> String {
        let ship = usize::from(id.saturating_sub(1));
        match ship.checked_sub(self.settings.pilots) {
            None => format!("pilot_{ship}"),
            Some(robot) => format!("robot_{robot}"),
        }
    }

    /// Only a ball game has the map's own teams. Elsewhere, team mates are allies.
    pub(crate) fn team(&self, ship: usize) -> Option<Team> {
        (self.settings.task == Task::Ball).then(|| self.ball_teams[self.settings.teams[ship]])
    }

    /// Of the robot that flies this ship, if one does.
    pub(crate) fn skill(&self, ship: usize) -> Option<u8> {
        match ship < self.settings.pilots {
            true => Some((*self.settings.stand_ins.get(ship)?)? as u8),
            false => Some(self.rules().robot_skill as u8),
        }
    }
}
