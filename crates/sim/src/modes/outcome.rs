//! Who has won a round, and the bonuses for it.

use xpilot_formats::map::{Block, Mode, Team};

use crate::pilot::{Kind, Pilot, Seat};
use crate::score::rating;
use crate::{Deadliest, Outcome, Reason, Victory, World};

impl World {
    /// `None` while the round goes on.
    pub(super) fn outcome(&self) -> Option<Outcome> {
        if self.contenders().next().is_none() {
            // Or the next to come would be handed what others have left undecided.
            let begun = self.round.cashed != [0; Team::COUNT] || self.round.finishers > 0;
            return begun.then_some(Outcome::Draw);
        }
        match self.arena.map().mode() {
            Mode::FreeForAll => self.free_for_all_outcome(),
            Mode::Teams if self.arena.has_sides() => self.team_outcome(),
            Mode::Teams => self.free_for_all_outcome(),
            Mode::Race => self.is_race_over().then_some(Outcome::RaceOver),
        }
    }

    fn free_for_all_outcome(&self) -> Option<Outcome> {
        let alive = self.contenders().filter(|pilot| pilot.bench.is_none());
        let out = self.contenders().filter(|pilot| pilot.bench.is_some());
        match (alive.clone().next(), alive.clone().nth(1)) {
            (None, _) => Some(Outcome::EveryoneDied),
            (Some(last), None) if out.clone().next().is_some() => Some(Outcome::Pilot(last.id)),
            _ if self.are_humans_out() => Some(Outcome::Robots),
            _ => self.round.is_out_of_time().then_some(Outcome::Draw),
        }
    }

    fn team_outcome(&self) -> Option<Outcome> {
        let (mut present, mut alive) = ([false; Team::COUNT], [false; Team::COUNT]);
        for (pilot, team) in self
            .contenders()
            .filter_map(|pilot| Some((pilot, usize::from(pilot.team?.number()))))
        {
            present[team] = true;
            alive[team] |= pilot.bench.is_none();
        }
        let standing = Team::all().filter(|team| alive[usize::from(team.number())]);
        let cashed = |team: Team| self.round.cashed[usize::from(team.number())];
        let Some(first) = standing.clone().next() else {
            return Some(Outcome::EveryoneDied);
        };
        if standing.clone().count() == 1 {
            return match (present != alive, Team::all().any(|team| cashed(team) > 0)) {
                (true, _) => Some(Outcome::Team(first, Victory::StayedAlive)),
                (false, true) => Some(Outcome::Team(first, Victory::StayedInTheGame)),
                (false, false) => self.round.is_out_of_time().then_some(Outcome::Draw),
            };
        }

        let balls = |team: Team| {
            self.balls
                .iter()
                .filter(|ball| ball.treasure.team == Some(team))
                .count()
        };
        let never_had_any = |team: Team| {
            !self.arena.map().treasures().iter().any(|site| {
                self.arena.grid()[site.cell]
                    == Block::Treasure {
                        team: Some(team),
                        has_ball: true,
                    }
            })
        };
        let decided = standing.clone().any(|team| cashed(team) > 0)
            && standing
                .clone()
                .filter(|&team| balls(team) > 0 || never_had_any(team))
                .count()
                <= 1;
        if !decided && !self.round.is_out_of_time() {
            return None;
        }
        let total = |team: Team| {
            self.contenders()
                .filter(|pilot| pilot.team == Some(team))
                .map(|pilot| pilot.score)
                .sum()
        };
        let measures: [(Victory, &dyn Fn(Team) -> f32); 3] = [
            (Victory::CashedMost, &|team| cashed(team).into()),
            (Victory::KeptMost, &|team| balls(team) as f32),
            (Victory::ScoredMost, &total),
        ];
        let mut leaders: Vec<Team> = standing.collect();
        for (victory, measure) in measures {
            let best = leaders
                .iter()
                .map(|&team| measure(team))
                .fold(f32::MIN, f32::max);
            leaders.retain(|&team| measure(team) == best);
            if let [winner] = leaders[..] {
                return Some(Outcome::Team(winner, victory));
            }
        }
        Some(Outcome::Draw)
    }

    /// Rewards the best ratio of kills to deaths, and the winners for theirs.
    pub(super) fn award_bonuses(&mut self, outcome: &Outcome) -> Option<Deadliest> {
        let counted: Vec<Seat> = (0..self.pilots.len())
            .filter(|&seat| !self.pilots[seat].is_tank() && !self.pilots[seat].has_settled())
            .collect();
        let average = counted
            .iter()
            .map(|&seat| self.pilots[seat].score)
            .sum::<f32>()
            / self.pilots.len() as f32;
        let ratio =
            |pilot: &Pilot| f32::from(pilot.round_kills) / (f32::from(pilot.round_deaths) + 1.0);
        let best = counted
            .iter()
            .map(|&seat| ratio(&self.pilots[seat]))
            .fold(0.0, f32::max);
        let (holders, rest): (Vec<Seat>, Vec<Seat>) = counted
            .into_iter()
            .partition(|&seat| best > 0.0 && ratio(&self.pilots[seat]) == best);

        for seat in rest {
            let pilot = &self.pilots[seat];
            let won = match *outcome {
                Outcome::Pilot(winner) => pilot.id == winner,
                Outcome::Robots => pilot.kind == Kind::Robot,
                Outcome::Team(team, _) => pilot.team == Some(team) && pilot.shares_in_team_result(),
                _ => false,
            };
            if won {
                self.award(
                    seat,
                    ratio(pilot) * rating(pilot.score, average),
                    pilot.ship.craft.body.cell(),
                    Reason::Winner,
                );
            }
        }
        let sharing = holders.len() as f32;
        for &seat in &holders {
            let pilot = &self.pilots[seat];
            let (points, reason) = match holders.len() {
                1 => (best * rating(pilot.score, average), Reason::Deadliest),
                _ => (
                    (best * (rating(pilot.score, average) + sharing) / sharing).trunc(),
                    Reason::Deadly,
                ),
            };
            self.award(seat, points, pilot.ship.craft.body.cell(), reason);
        }
        let first = &self.pilots[*holders.first()?];
        Some(Deadliest {
            pilots: holders.iter().map(|&seat| self.pilots[seat].id).collect(),
            kills: first.round_kills,
            deaths: first.round_deaths,
        })
    }
}
