//! What a ball is worth when it enters a treasure, and what a team's last target is.

use glam::IVec2;
use xpilot_formats::map::{Block, Team};

use crate::objects::Ball;
use crate::pilot::{Bench, Pilot, Seat};
use crate::score::{DEFENCES_SCORE, rating};
use crate::{Cause, Denial, Event, Reason, World};

const REPLACING_POINTS: f32 = 5.0;

impl Pilot {
    pub(super) fn shares_in_team_result(&self) -> bool {
        let newcomer = self.bench == Some(Bench::Waiting) && self.score == 0.0;
        !(self.is_tank() || self.has_settled() || newcomer)
    }
}

/// Two teams with something at stake between them.
struct Contest {
    winners: Vec<Seat>,
    losers: Vec<Seat>,
    /// By their total scores.
    rating: f32,
}

impl World {
    /// `None` if the losing team has nobody left in the round.
    fn contest(&self, winners: Option<Team>, losers: Option<Team>) -> Option<Contest> {
        let members = |team: Team| -> Vec<Seat> {
            (0..self.pilots.len())
                .filter(|&seat| {
                    self.pilots[seat].team == Some(team)
                        && self.pilots[seat].shares_in_team_result()
                })
                .collect()
        };
        let (winners, losers) = (members(winners?), members(losers?));
        let total = |seats: &[Seat]| seats.iter().map(|&seat| self.pilots[seat].score).sum();
        let defended = losers.iter().any(|&seat| self.pilots[seat].bench.is_none());
        (defended && !winners.is_empty()).then(|| Contest {
            rating: rating(total(&winners), total(&losers)),
            winners,
            losers,
        })
    }

    fn punish(
        &mut self,
        losers: &[Seat],
        points: f32,
        cell: IVec2,
        reason: Reason,
        executioner: Option<Seat>,
    ) {
        for &seat in losers {
            self.award(seat, -points, cell, reason);
            if executioner.is_some() && self.pilots[seat].is_flying() {
                self.kill(seat, Cause::TeamBeaten);
            }
        }
        if let Some(seat) = executioner {
            self.count_kill(seat);
        }
    }

    /// Deals with a ball that has run into the block in `cell`, and tells whether it is gone for the round.
    pub(crate) fn land_ball(&mut self, index: usize, on: xpilot_motion::Surface) -> bool {
        let ball = self.balls[index];
        self.balls[index].destroyed = true;
        let Some(seat) = ball.owner.and_then(|id| self.pilots.find(id)) else {
            return false;
        };
        let (pilot, Some(team)) = (self.pilots[seat].id, self.pilots[seat].team) else {
            return false;
        };
        let xpilot_motion::Surface::Treasure(treasure) = on else {
            return false;
        };
        let cell = self.arena.map().treasures()[treasure].cell;
        let Block::Treasure {
            team: keeper,
            has_ball,
        } = self.arena.grid()[cell]
        else {
            return false;
        };

        if cell == ball.treasure.cell {
            self.balls[index] = Ball::at_home(ball.treasure, &self.arena.rules);
            self.events.push(Event::BallReplaced { pilot, team });
            self.award(seat, REPLACING_POINTS, cell, Reason::Treasure);
            return false;
        }
        let Some(loser) = ball
            .treasure
            .team
            .filter(|&loser| keeper == Some(team) && loser != team)
        else {
            return false;
        };
        if self.arena.rules.capture_the_flag
            && has_ball
            && !self
                .balls
                .iter()
                .any(|own| own.treasure.cell == cell && !own.is_loose())
        {
            self.events.push(Event::Denied {
                pilot,
                denial: Denial::TreasureNotSafe,
            });
            return false;
        }

        self.events.push(Event::BallCashed {
            pilot,
            team,
            loser,
            ticks_loose: ball.ticks_loose(self.tick),
        });
        let Some(Contest {
            winners,
            losers,
            rating,
        }) = self.contest(Some(team), Some(loser))
        else {
            self.award(
                seat,
                self::rating(self.pilots[seat].score, DEFENCES_SCORE) / 2.0,
                cell,
                Reason::Treasure,
            );
            return false;
        };
        let stake = 3.0 * rating;
        let share = stake * losers.len() as f32 / (2 * winners.len() + 1) as f32;
        self.punish(
            &losers,
            stake,
            cell,
            Reason::Treasure,
            self.arena.rules.treasure_kill_team.then_some(seat),
        );
        for winner in winners {
            self.award(
                winner,
                share * if winner == seat { 3.0 } else { 2.0 },
                cell,
                Reason::Treasure,
            );
        }
        self.round.cashed[usize::from(team.number())] += 1;
        true
    }

    /// A target counts only against a team that is there to defend it, and its last counts most.
    pub(crate) fn score_target(&mut self, attacker: Seat, index: usize) {
        let site = self.arena.map().targets()[index];
        let Some(Contest {
            winners,
            losers,
            rating: stake,
        }) = self.contest(self.pilots[attacker].team, site.team)
        else {
            return;
        };
        let targets = self
            .arena
            .map()
            .targets()
            .iter()
            .zip(&self.arena.fixtures.targets);
        let theirs = targets.filter(|(other, _)| other.team == site.team);
        let (all, down) = (
            theirs.clone().count(),
            theirs
                .filter(|(_, target)| target.down_until.is_some())
                .count(),
        );
        if down < all {
            let points = rating(self.pilots[attacker].score, DEFENCES_SCORE) / 4.0 * down as f32
                / (all + 1) as f32;
            return self.award(attacker, points, site.cell, Reason::TargetDestroyed);
        }
        self.punish(
            &losers,
            stake,
            site.cell,
            Reason::TargetDestroyed,
            self.arena.rules.target_kill_team.then_some(attacker),
        );
        for &seat in &winners {
            self.award(
                seat,
                stake * losers.len() as f32 / winners.len() as f32,
                site.cell,
                Reason::TargetDestroyed,
            );
        }
    }
}
