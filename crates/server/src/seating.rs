//! Who may have a base, on which team, and how many robots fill the rest.

use std::cmp::Ordering;

use xpilot_formats::Map;
use xpilot_formats::map::{Mode, Team};
use xpilot_formats::options::Rules;
use xpilot_pilot::PilotId;

/// However many bases a map has. It keeps ids clear of the one that marks an expired mine.
const MAX_SHIPS: usize = 1024;
const USUAL_OPPONENTS: usize = 3;

/// How many robots a solo game has. They arrive with the first pilot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opponents {
    /// The map's own number, but at least three if it has the bases, and always one.
    AsTheMapSuggests,
    /// However few bases there are, up to the server's limit of ships.
    Exactly(usize),
}

/// A robot, a pilot, or a pilot who is still logging in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Occupant {
    pub(crate) team: Option<Team>,
    pub(crate) robot: Option<PilotId>,
    pub(crate) score: f32,
    pub(crate) paused: bool,
    /// Under `baselessPausing`. A person may have the base, but no robot does.
    pub(crate) is_baseless: bool,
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
    pub(crate) seats: usize,
    /// The teams that have bases, and how many; empty outside team play.
    teams: Vec<(Team, usize)>,
    robot_team: Option<Team>,
    /// Of a solo game, which ignores the options below. Its bases are shared, so a team can have more
    /// ships than bases.
    opponents: Option<usize>,
    min_robots: usize,
    max_ships: usize,
    restrict_robots: bool,
    reserved_team: Option<Team>,
}

impl Seating {
    pub(crate) fn new(map: &Map, rules: &Rules, opponents: Option<Opponents>) -> Self {
        let bases = map.bases().len().min(MAX_SHIPS);
        let bases_of = |team| map.bases().iter().filter(|it| it.team == team).count();
        let teams: Vec<_> = Team::all()
            .map(|team| (team, bases_of(Some(team))))
            .filter(|&(_, bases)| bases > 0 && map.mode() == Mode::Teams)
            .collect();
        let robot_team = Team::new(rules.robot_team);
        let max_ships = usize::try_from(rules.max_robots).unwrap_or(bases);
        let min_robots = usize::try_from(rules.min_robots).unwrap_or(max_ships);
        let suggested = USUAL_OPPONENTS.max(min_robots.max(max_ships.saturating_sub(1)));
        let opponents = opponents.map(|asked| match asked {
            Opponents::Exactly(count) => count.min(MAX_SHIPS - 1),
            Opponents::AsTheMapSuggests => suggested.min(bases.saturating_sub(1)).max(1),
        });
        // People must be left a way in.
        let has_other_team = teams.iter().any(|&(team, _)| Some(team) != robot_team);
        let is_reserved = rules.reserve_robot_team && has_other_team;
        Self {
            seats: bases.max(opponents.map_or(0, |robots| robots + 1)),
            teams,
            robot_team,
            opponents,
            min_robots,
            max_ships,
            restrict_robots: rules.restrict_robots,
            reserved_team: robot_team.filter(|_| is_reserved),
        }
    }

    pub(crate) fn is_solo(&self) -> bool {
        self.opponents.is_some()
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
        all: &[Occupant],
        asked: Option<Team>,
    ) -> Result<Option<Team>, Full> {
        let mut people = Vec::from_iter(all.iter().copied().filter(|it| it.robot.is_none()));
        let is_packed = people.len() >= MAX_SHIPS;
        people.retain(|it| !it.is_baseless);
        if people.len() >= self.seats || is_packed {
            return Err(Full);
        }
        if self.teams.is_empty() {
            return Ok(None);
        }
        let mut open = self.with_a_free_base(if self.is_solo() { &[] } else { &people });
        open.retain(|&team| self.is_solo() || Some(team) != self.reserved_team);
        if asked.is_some_and(|team| open.contains(&team)) {
            return Ok(asked);
        }
        let mut vacant = self.with_a_free_base(all);
        vacant.retain(|team| open.contains(team));
        let team = (self.choose(&vacant, all)).or_else(|| self.choose(&open, all));
        team.map(Some).ok_or(Full)
    }

    /// One change towards the right robots; `None` once they are.
    pub(crate) fn next_change(&self, all: &[Occupant]) -> Option<RobotChange> {
        let robots = all.iter().filter(|it| it.robot.is_some()).count();
        let people = all.len() - robots;
        let in_the_way = self
            .crowded(all)
            .find_map(|team| weakest_robot(members(all, team)));
        let wanted = match (self.opponents, in_the_way) {
            // Waiting for the pilot lets the teams form around them.
            (Some(_), _) if people == 0 => robots,
            (Some(opponents), _) => opponents,
            (None, Some(robot)) => return Some(RobotChange::Remove(robot)),
            (None, None) => self.min_robots.max(self.max_ships.saturating_sub(people)),
        };
        match robots.cmp(&wanted.min(self.seats.saturating_sub(people))) {
            Ordering::Equal => None,
            Ordering::Greater => weakest_robot(all.iter()).map(RobotChange::Remove),
            Ordering::Less if self.teams.is_empty() => Some(RobotChange::Add(None)),
            Ordering::Less => Some(RobotChange::Add(Some(self.team_for_robot(all)?))),
        }
    }

    /// Who makes way for a person who has just moved to `team`. In a solo game one always does, to
    /// keep the sides even.
    pub(crate) fn robot_in_the_way(&self, all: &[Occupant], team: Team) -> Option<PilotId> {
        weakest_robot(members(all, team))
            .filter(|_| self.is_solo() || self.crowded(all).any(|it| it == team))
    }

    fn team_for_robot(&self, all: &[Occupant]) -> Option<Team> {
        let vacant = self.with_a_free_base(all);
        let rank = |&team: &Team| {
            let size = members(all, team).count();
            let has_person = members(all, team).any(|it| it.robot.is_none());
            let would_outnumber = has_person && size + 1 > all.len() - size;
            (would_outnumber, !vacant.contains(&team), size, has_person)
        };
        match self.is_solo() {
            true => self.teams.iter().map(|&(team, _)| team).min_by_key(rank),
            false if self.restrict_robots => self.robot_team.filter(|team| vacant.contains(team)),
            false => self.choose(&vacant, all),
        }
    }

    fn with_a_free_base(&self, all: &[Occupant]) -> Vec<Team> {
        let has_one = |&(team, bases)| (members(all, team).count() < bases).then_some(team);
        self.teams.iter().filter_map(has_one).collect()
    }

    /// The teams that have more ships than bases.
    fn crowded(&self, all: &[Occupant]) -> impl Iterator<Item = Team> {
        let is_crowded = |&(team, bases)| (members(all, team).count() > bases).then_some(team);
        self.teams.iter().filter_map(is_crowded)
    }

    /// Starts a second team if there is only one; otherwise helps the smallest, then the losing one.
    fn choose(&self, candidates: &[Team], all: &[Occupant]) -> Option<Team> {
        let active = |team| members(all, team).filter(|it| !it.paused).count();
        let needs_a_rival = Team::all().filter(|&team| active(team) > 0).count() <= 1;
        let rank = |team| {
            let (size, is_for_robots) = (active(team), Some(team) == self.robot_team);
            ((size == 0) != needs_a_rival, size, is_for_robots)
        };
        let score = |team| members(all, team).fold(0.0_f32, |sum, it| sum + it.score);
        (candidates.iter().copied())
            .min_by(|&a, &b| rank(a).cmp(&rank(b)).then(score(a).total_cmp(&score(b))))
    }
}

fn members(all: &[Occupant], team: Team) -> impl Iterator<Item = &Occupant> {
    all.iter().filter(move |it| it.team == Some(team))
}

fn weakest_robot<'a>(some: impl Iterator<Item = &'a Occupant>) -> Option<PilotId> {
    let robots = some.filter_map(|it| Some((it.robot?, it.score)));
    robots.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
}
