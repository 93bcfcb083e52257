//! Who may have a base, on which team, and how many robots fill the rest.

use xpilot_formats::Map;
use xpilot_formats::map::{Mode, Team};
use xpilot_formats::options::Rules;
use xpilot_pilot::PilotId;

use crate::Opponents;

/// However many bases a map has. It keeps ids clear of the one that marks an expired mine.
const MAX_SHIPS: usize = 1024;
const USUAL_OPPONENTS: usize = 3;

/// A robot, a pilot, or a pilot who is still logging in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sitter {
    pub(crate) team: Option<Team>,
    pub(crate) robot: Option<PilotId>,
    pub(crate) score: f32,
    pub(crate) paused: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Full;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum RobotChange {
    Add(Option<Team>),
    Remove(PilotId),
}

#[derive(Debug)]
pub(crate) struct Seating {
    seats: usize,
    /// The teams that have bases, and how many; empty outside team play.
    teams: Vec<(Team, usize)>,
    robot_team: Option<Team>,
    policy: Policy,
}

#[derive(Debug)]
enum Policy {
    Hosted {
        min_robots: usize,
        max_ships: usize,
        restrict_robots: bool,
        reserve_robot_team: bool,
    },
    /// Bases are shared, so a team can have more ships than bases.
    Solo { opponents: usize },
}

impl Seating {
    pub(crate) fn new(map: &Map, rules: &Rules, opponents: Option<Opponents>) -> Self {
        let bases = map.bases().len().min(MAX_SHIPS);
        let teams: Vec<_> = Team::all()
            .map(|team| {
                (
                    team,
                    map.bases()
                        .iter()
                        .filter(|base| base.team == Some(team))
                        .count(),
                )
            })
            .filter(|&(_, bases)| bases > 0 && map.mode() == Mode::Teams)
            .collect();
        let robot_team = Team::new(rules.robot_team);
        let max_ships = usize::try_from(rules.max_robots).unwrap_or(bases);
        let min_robots = usize::try_from(rules.min_robots).unwrap_or(max_ships);
        let opponents = opponents.map(|wish| match wish {
            Opponents::Exactly(count) => count.min(MAX_SHIPS - 1),
            Opponents::AsTheMapSuggests => {
                let suggested = min_robots.max(max_ships.saturating_sub(1));
                suggested
                    .max(USUAL_OPPONENTS)
                    .min(bases.saturating_sub(1))
                    .max(1)
            }
        });
        let policy = match opponents {
            Some(opponents) => Policy::Solo { opponents },
            None => Policy::Hosted {
                min_robots,
                max_ships,
                restrict_robots: rules.restrict_robots,
                // People must be left a way in.
                reserve_robot_team: rules.reserve_robot_team
                    && teams.iter().any(|&(team, _)| Some(team) != robot_team),
            },
        };
        let seats = bases.max(opponents.map_or(0, |robots| robots + 1));
        Self {
            seats,
            teams,
            robot_team,
            policy,
        }
    }

    pub(crate) fn seats(&self) -> usize {
        self.seats
    }

    pub(crate) fn is_solo(&self) -> bool {
        matches!(self.policy, Policy::Solo { .. })
    }

    pub(crate) fn has_one_team(&self) -> bool {
        self.teams.len() == 1
    }

    /// Whether robots must keep to a team that has no base.
    pub(crate) fn bars_robots(&self) -> bool {
        !self.teams.is_empty() && self.team_for_robot(&[]).is_none()
    }

    /// The team for one more person. Robots do not count against them, since they give way.
    pub(crate) fn place_person(
        &self,
        sitters: &[Sitter],
        asked: Option<Team>,
    ) -> Result<Option<Team>, Full> {
        let people: Vec<_> = sitters
            .iter()
            .copied()
            .filter(|sitter| sitter.robot.is_none())
            .collect();
        if people.len() >= self.seats {
            return Err(Full);
        }
        if self.teams.is_empty() {
            return Ok(None);
        }
        let open: Vec<_> = match self.policy {
            Policy::Solo { .. } => self.teams.iter().map(|&(team, _)| team).collect(),
            Policy::Hosted {
                reserve_robot_team, ..
            } => {
                let reserved = self.robot_team.filter(|_| reserve_robot_team);
                self.with_a_free_base(&people)
                    .filter(|&team| Some(team) != reserved)
                    .collect()
            }
        };
        if asked.is_some_and(|team| open.contains(&team)) {
            return Ok(asked);
        }
        let vacant: Vec<_> = self
            .with_a_free_base(sitters)
            .filter(|team| open.contains(team))
            .collect();
        let team = self
            .choose(&vacant, sitters)
            .or_else(|| self.choose(&open, sitters));
        team.map(Some).ok_or(Full)
    }

    /// One step towards the right robots; `None` once they are.
    pub(crate) fn next_change(&self, sitters: &[Sitter]) -> Option<RobotChange> {
        let robots = sitters
            .iter()
            .filter(|sitter| sitter.robot.is_some())
            .count();
        let people = sitters.len() - robots;
        let wanted = match self.policy {
            // Waiting for the pilot lets the teams form around them.
            Policy::Solo { .. } if people == 0 => robots,
            Policy::Solo { opponents } => opponents,
            Policy::Hosted {
                min_robots,
                max_ships,
                ..
            } => {
                let crowded = self
                    .teams
                    .iter()
                    .find(|&&(team, bases)| members(sitters, team).count() > bases);
                if let Some(&(team, _)) = crowded {
                    return weakest_robot(members(sitters, team)).map(RobotChange::Remove);
                }
                min_robots.max(max_ships.saturating_sub(people))
            }
        };
        match robots.cmp(&wanted.min(self.seats.saturating_sub(people))) {
            std::cmp::Ordering::Equal => None,
            std::cmp::Ordering::Greater => weakest_robot(sitters.iter()).map(RobotChange::Remove),
            std::cmp::Ordering::Less if self.teams.is_empty() => Some(RobotChange::Add(None)),
            std::cmp::Ordering::Less => self
                .team_for_robot(sitters)
                .map(|team| RobotChange::Add(Some(team))),
        }
    }

    /// Who makes way for a person who has just moved to `team`. In a solo game one always does, to
    /// keep the sides even.
    pub(crate) fn robot_in_the_way(&self, sitters: &[Sitter], team: Team) -> Option<PilotId> {
        let is_crowded =
            |&(it, bases): &(Team, usize)| it == team && members(sitters, team).count() > bases;
        weakest_robot(members(sitters, team))
            .filter(|_| self.is_solo() || self.teams.iter().any(is_crowded))
    }

    fn team_for_robot(&self, sitters: &[Sitter]) -> Option<Team> {
        let vacant: Vec<_> = self.with_a_free_base(sitters).collect();
        match self.policy {
            Policy::Hosted {
                restrict_robots: true,
                ..
            } => self.robot_team.filter(|team| vacant.contains(team)),
            Policy::Hosted { .. } => self.choose(&vacant, sitters),
            Policy::Solo { .. } => self
                .teams
                .iter()
                .map(|&(team, _)| team)
                .min_by_key(|&team| {
                    let size = members(sitters, team).count();
                    let has_person = members(sitters, team).any(|sitter| sitter.robot.is_none());
                    let would_outnumber_the_rest = has_person && size + 1 > sitters.len() - size;
                    (
                        would_outnumber_the_rest,
                        !vacant.contains(&team),
                        size,
                        has_person,
                    )
                }),
        }
    }

    fn with_a_free_base(&self, sitters: &[Sitter]) -> impl Iterator<Item = Team> {
        self.teams
            .iter()
            .filter(|&&(team, bases)| members(sitters, team).count() < bases)
            .map(|&(team, _)| team)
    }

    /// Starts a second team if there is only one; otherwise helps the smallest, then the losing one.
    fn choose(&self, candidates: &[Team], sitters: &[Sitter]) -> Option<Team> {
        let active = |team| {
            members(sitters, team)
                .filter(|sitter| !sitter.paused)
                .count()
        };
        let needs_a_rival = Team::all().filter(|&team| active(team) > 0).count() <= 1;
        let rank = |team| {
            (
                (active(team) == 0) != needs_a_rival,
                active(team),
                Some(team) == self.robot_team,
            )
        };
        let score = |team| members(sitters, team).fold(0.0_f32, |sum, sitter| sum + sitter.score);
        candidates
            .iter()
            .copied()
            .min_by(|&a, &b| rank(a).cmp(&rank(b)).then(score(a).total_cmp(&score(b))))
    }
}

fn members(sitters: &[Sitter], team: Team) -> impl Iterator<Item = &Sitter> {
    sitters
        .iter()
        .filter(move |sitter| sitter.team == Some(team))
}

fn weakest_robot<'a>(sitters: impl Iterator<Item = &'a Sitter>) -> Option<PilotId> {
    let robots = sitters.filter_map(|sitter| Some((sitter.robot?, sitter.score)));
    robots.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
}
