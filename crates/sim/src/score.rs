//! Deaths, and the points that change hands.

use glam::IVec2;
use xpilot_formats::map::{Post, Team};
use xpilot_pilot::PilotId;

use crate::pilot::{Pilot, Seat, State};
use crate::{Cause, Crash, Event, Obstacle, Reason, World};

/// The scores that walls and the map's defences are rated as having.
const WALL_SCORE: f32 = 2000.0;
const DEFENCES_SCORE: f32 = -1436.0;

/// What a win is worth: 10 between equals, up to 20 against a far better score, down to 0 against a
/// far worse one.
fn rating(winner: f32, loser: f32) -> f32 {
    let evenness = 10240.0 / ((loser - winner).abs() + 1024.0);
    if loser > winner {
        20.0 - evenness
    } else {
        evenness
    }
}

/// Who last pushed a ship, and when; the newest last.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(crate) struct Shoves([Option<(PilotId, u32)>; 4]);

impl Shoves {
    /// A crash this soon after a shove is credited to the pusher.
    const TICKS: u32 = 20;

    pub(crate) fn record(&mut self, pusher: PilotId, tick: u32) {
        self.0.rotate_left(1);
        self.0[3] = Some((pusher, tick));
    }

    pub(crate) fn forget(&mut self, pusher: PilotId) {
        for shove in &mut self.0 {
            shove.take_if(|&mut (id, _)| id == pusher);
        }
    }

    fn recent(self, tick: u32) -> impl Iterator<Item = PilotId> + Clone {
        self.0
            .into_iter()
            .flatten()
            .filter(move |&(_, when)| tick <= when.saturating_add(Self::TICKS))
            .map(|(id, _)| id)
    }
}

impl World {
    pub(crate) fn kill(&mut self, victim: Seat, cause: Cause) {
        let rules = &self.arena.rules;
        let (by, factor, unowned) = match cause {
            Cause::Shot { by } => (by, rules.shot_kill_score_mult, Reason::StrayShot),
            Cause::Ball { by } => (by, rules.ball_kill_score_mult, Reason::Ball),
            Cause::Explosion { by } => (by, rules.explosion_kill_score_mult, Reason::Explosion),
            Cause::RunOver { by } => (Some(by), rules.runover_kill_score_mult, Reason::Pilot(by)),
            _ => (None, rules.self_destruct_score_mult, Reason::SelfDestruct),
        };
        let blame = match (&cause, by) {
            (Cause::SelfDestruct, _) => 1.0,
            (Cause::Explosion { .. }, _) | (_, Some(_)) => rules.self_kill_score_mult,
            (_, None) => rules.unowned_kill_score_mult,
        };
        self.die(victim, cause);

        let Pilot {
            id, score, team, ..
        } = self.pilots[victim];
        let cell = self.pilots[victim].ship.body.cell();
        match by
            .and_then(|id| self.pilots.find(id))
            .filter(|&killer| killer != victim)
        {
            Some(killer) => {
                let points = rating(self.pilots[killer].score, score) * factor;
                let treachery = self.arena.are_friends(self.pilots[killer].team, team);
                self.award(
                    killer,
                    if treachery { -points } else { points },
                    cell,
                    Reason::Pilot(id),
                );
                self.award(victim, -points, cell, Reason::Pilot(self.pilots[killer].id));
            }
            None => self.award(
                victim,
                -rating(0.0, score) * factor * blame,
                cell,
                by.map_or(unowned, Reason::Pilot),
            ),
        }
    }

    /// Two ships have rammed each other to death.
    pub(crate) fn kill_both(&mut self, a: Seat, b: Seat) {
        let losses = [(a, b), (b, a)].map(|(own, other)| {
            let (pilot, other) = (&self.pilots[own], &self.pilots[other]);
            (
                own,
                other.id,
                rating(other.score, pilot.score) * self.arena.rules.crash_score_mult,
            )
        });
        for (seat, with, points) in losses {
            self.die(seat, Cause::Collision { with });
            self.award(
                seat,
                -points,
                self.pilots[seat].ship.body.cell(),
                Reason::Pilot(with),
            );
        }
    }

    /// A ship has hit the map. Those who shoved it there share a reward.
    pub(crate) fn crash(&mut self, victim: Seat, obstacle: Obstacle, how: Crash, head_first: bool) {
        let Pilot {
            id, score, shoves, ..
        } = self.pilots[victim];
        let cell = self.pilots[victim].ship.body.cell();
        let shoves: Vec<Seat> = shoves
            .recent(self.tick)
            .filter_map(|id| self.pilots.find(id))
            .collect();
        let mut pushers = shoves.clone();
        pushers.sort_unstable();
        pushers.dedup();
        self.die(
            victim,
            Cause::Crash {
                obstacle,
                how,
                head_first,
                pushers: pushers.iter().map(|&seat| self.pilots[seat].id).collect(),
            },
        );
        if pushers.is_empty() {
            return self.award(
                victim,
                -rating(WALL_SCORE, score),
                cell,
                Reason::Crash(obstacle),
            );
        }

        let factor = self.arena.rules.shove_kill_score_mult;
        let mean = pushers
            .iter()
            .map(|&seat| self.pilots[seat].score)
            .sum::<f32>()
            / pushers.len() as f32;
        for pusher in pushers {
            let share =
                shoves.iter().filter(|&&seat| seat == pusher).count() as f32 / shoves.len() as f32;
            self.award(
                pusher,
                rating(self.pilots[pusher].score, score) * factor * share,
                cell,
                Reason::Pilot(id),
            );
        }
        self.award(victim, -rating(mean, score) * factor, cell, Reason::Shove);
    }

    pub(crate) fn score_cannon(&mut self, seat: Seat, cannon: Post) {
        let (pilot, rules) = (&self.pilots[seat], &self.arena.rules);
        if pilot.score <= rules.cannon_max_score && !self.arena.are_friends(pilot.team, cannon.team)
        {
            let points = rules.cannon_points;
            self.award(seat, points, cannon.cell, Reason::CannonDestroyed);
            self.add_to_team(cannon.team, -points);
        }
    }

    /// A target counts only against a team that is there to defend it, and its last counts most.
    pub(crate) fn score_target(&mut self, attacker: Seat, index: usize) {
        let site = self.arena.map().targets()[index];
        let members = |team| -> Vec<Seat> {
            let present =
                |&seat: &Seat| self.pilots[seat].team == team && !self.pilots[seat].is_paused();
            (0..self.pilots.len()).filter(present).collect()
        };
        let (winners, losers) = (members(self.pilots[attacker].team), members(site.team));
        if losers.is_empty() || winners.is_empty() {
            return;
        }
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
        let total = |seats: &[Seat]| seats.iter().map(|&seat| self.pilots[seat].score).sum();
        let stake = rating(total(&winners), total(&losers));
        let prize = stake * losers.len() as f32 / winners.len() as f32;
        for (seats, points) in [(losers, -stake), (winners, prize)] {
            for seat in seats {
                self.award(seat, points, site.cell, Reason::TargetDestroyed);
            }
        }
    }

    fn die(&mut self, victim: Seat, cause: Cause) {
        self.pilots[victim].state = State::Killed;
        self.events.push(Event::Killed {
            victim: self.pilots[victim].id,
            cause,
        });
    }

    fn award(&mut self, seat: Seat, points: f32, cell: IVec2, reason: Reason) {
        if points != 0.0 {
            let pilot = &mut self.pilots[seat];
            pilot.score += points;
            self.events.push(Event::Scored {
                pilot: pilot.id,
                points,
                cell,
                reason,
            });
            self.add_to_team(self.pilots[seat].team, points);
        }
    }

    fn add_to_team(&mut self, team: Option<Team>, points: f32) {
        if let Some(team) = team {
            self.team_scores[usize::from(team.number())] += points;
        }
    }
}
