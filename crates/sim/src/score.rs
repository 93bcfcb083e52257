//! Deaths, and the points that change hands.

use std::sync::Arc;

use glam::IVec2;
use xpilot_formats::map::{Post, Team};
use xpilot_formats::options::Rules;
use xpilot_pilot::PilotId;

use crate::fuel::Fuel;
use crate::owner::Owner;
use crate::pilot::{Kind, Pilot, Seat, State};
use crate::{Cause, Crash, Event, Obstacle, Reason, Weapon, WeaponKind, World};

/// The scores that walls and the map's defences are rated as having.
const WALL_SCORE: f32 = 2000.0;
pub(crate) const DEFENCES_SCORE: f32 = -1436.0;

/// What a win is worth: 10 between equals, up to 20 against a far better score, down to 0 against a
/// far worse one.
pub(crate) fn rating(winner: f32, loser: f32) -> f32 {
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
    /// A lethal hit. Tells whether the ship lives through it, by its shield, by `luck` or by its armor.
    pub(crate) fn hit(
        &mut self,
        seat: Seat,
        weapon: Weapon,
        owner: Owner,
        damage: Fuel,
        luck: bool,
    ) -> bool {
        let ship = &mut self.pilots[seat].ship;
        let survives = luck || ship.withstands_hit();
        if survives {
            ship.suffer(damage);
            ship.shield &= ship.fuel > 0;
        } else if owner.cannon {
            self.kill(
                seat,
                Cause::CannonFire {
                    weapon,
                    team: owner.team,
                },
            );
        } else if weapon.kind == WeaponKind::Shot {
            self.kill(seat, Cause::Shot { by: owner.pilot });
        } else {
            self.kill(
                seat,
                Cause::Weapon {
                    weapon,
                    by: owner.pilot,
                },
            );
        }
        survives
    }

    pub(crate) fn kill(&mut self, victim: Seat, cause: Cause) {
        let rules = Arc::clone(&self.arena.rules);
        let (own, nobody_s) = (rules.self_kill_score_mult, rules.unowned_kill_score_mult);
        self.die(victim, cause.clone());
        match cause {
            Cause::Shot { by } => self.score_kill(
                victim,
                by,
                rules.shot_kill_score_mult,
                (nobody_s, Reason::StrayShot),
            ),
            Cause::Weapon { weapon, by } => self.score_kill(
                victim,
                by,
                weapon_factor(weapon, &rules),
                (nobody_s, Reason::StrayShot),
            ),
            Cause::Ball { by } => self.score_kill(
                victim,
                by,
                rules.ball_kill_score_mult,
                (nobody_s, Reason::Ball),
            ),
            Cause::Explosion { by } => self.score_kill(
                victim,
                by,
                rules.explosion_kill_score_mult,
                (own, Reason::Explosion),
            ),
            Cause::RunOver { by } => match self.pilots.by_id(by).filter(|other| other.is_tank()) {
                Some(tank) => self.score_tank_kill(victim, tank.master()),
                None => self.score_kill(
                    victim,
                    Some(by),
                    rules.runover_kill_score_mult,
                    (nobody_s, Reason::StrayShot),
                ),
            },
            Cause::Asteroid => self.score_kill(victim, None, 1.0, (nobody_s, Reason::Asteroid)),
            Cause::SelfDestruct => self.score_kill(
                victim,
                None,
                1.0,
                (rules.self_destruct_score_mult, Reason::SelfDestruct),
            ),
            Cause::CannonFire { weapon, team } => {
                let factor = if weapon.kind == WeaponKind::Laser {
                    1.0
                } else {
                    weapon_factor(weapon, &rules)
                };
                let pilot = &self.pilots[victim];
                let (points, friendly) = (
                    rating(DEFENCES_SCORE, pilot.score) / 4.0 * factor,
                    pilot.team == team,
                );
                self.award(
                    victim,
                    -points,
                    pilot.ship.craft.body.cell(),
                    Reason::CannonFire,
                );
                self.add_to_team(team.filter(|_| !friendly), points);
            }
            Cause::Collision { .. } | Cause::Crash { .. } | Cause::TeamBeaten => {}
        }
    }

    /// `unclaimed` is the further factor, and the reason, if nobody is to blame.
    fn score_kill(
        &mut self,
        victim: Seat,
        by: Option<PilotId>,
        factor: f32,
        unclaimed: (f32, Reason),
    ) {
        let (blame, reason) = match by.and_then(|id| self.pilots.find(id)) {
            Some(killer) if killer != victim => {
                self.count_kill(killer);
                return self.transfer(killer, victim, factor);
            }
            Some(_) => (
                self.arena.rules.self_kill_score_mult,
                Reason::Pilot(self.pilots[victim].id),
            ),
            None => unclaimed,
        };
        let pilot = &self.pilots[victim];
        self.award(
            victim,
            -rating(0.0, pilot.score) * factor * blame,
            pilot.ship.craft.body.cell(),
            reason,
        );
    }

    fn score_tank_kill(&mut self, victim: Seat, master: PilotId) {
        if let Some(master) = self.pilots.find(master) {
            self.transfer(master, victim, self.arena.rules.tank_kill_score_mult);
        }
    }

    pub(crate) fn count_kill(&mut self, seat: Seat) {
        self.pilots[seat].round_kills = self.pilots[seat].round_kills.saturating_add(1);
    }

    /// Moves points from the loser to the winner. Between friends, both lose them.
    fn transfer(&mut self, winner: Seat, loser: Seat, factor: f32) {
        let (won, lost) = (&self.pilots[winner], &self.pilots[loser]);
        let (points, cell, ids) = (
            rating(won.score, lost.score) * factor,
            lost.ship.craft.body.cell(),
            [won.id, lost.id],
        );
        let treachery = self.are_friends(won, lost);
        self.award(
            winner,
            if treachery { -points } else { points },
            cell,
            Reason::Pilot(ids[1]),
        );
        self.award(loser, -points, cell, Reason::Pilot(ids[0]));
    }

    /// Two ships have rammed each other to death.
    pub(crate) fn kill_both(&mut self, a: Seat, b: Seat) {
        let sides = [(a, b), (b, a)].map(|(own, other)| {
            let (pilot, other) = (&self.pilots[own], &self.pilots[other]);
            let points = rating(other.score, pilot.score) * self.arena.rules.crash_score_mult;
            (
                own,
                other.id,
                other.is_tank().then(|| other.master()),
                points,
            )
        });
        for (seat, with, tank_s_master, points) in sides {
            self.die(seat, Cause::Collision { with });
            match tank_s_master {
                _ if self.pilots[seat].is_tank() => {}
                Some(master) => self.score_tank_kill(seat, master),
                None => self.award(
                    seat,
                    -points,
                    self.pilots[seat].ship.craft.body.cell(),
                    Reason::Pilot(with),
                ),
            }
        }
    }

    /// A ship has hit the map. Those who shoved it there share a reward.
    pub(crate) fn crash(&mut self, victim: Seat, obstacle: Obstacle, how: Crash, head_first: bool) {
        let Pilot {
            id,
            score,
            shoves,
            kind,
            team,
            ..
        } = self.pilots[victim];
        let cell = self.pilots[victim].ship.craft.body.cell();
        let shoves: Vec<Seat> = shoves
            .recent(self.tick)
            .filter_map(|id| self.pilots.find(id))
            .collect();
        let mut pushers = Vec::new();
        for &seat in &shoves {
            if !pushers.contains(&seat) {
                pushers.push(seat);
            }
        }
        self.die(
            victim,
            Cause::Crash {
                obstacle,
                how,
                head_first,
                pushers: pushers.iter().map(|&seat| self.pilots[seat].id).collect(),
            },
        );
        // Its base may be what it cannot get away from.
        if kind == Kind::Robot
            && score < 0.0
            && self.arena.map().checkpoints().is_empty()
            && let Some((home, _)) = self.free_base(team)
        {
            self.move_home(victim, home);
        }
        let Some(&last) = pushers.last() else {
            return self.award(
                victim,
                -rating(WALL_SCORE, score),
                cell,
                Reason::Crash(obstacle),
            );
        };

        self.count_kill(last);
        let factor = self.arena.rules.shove_kill_score_mult;
        let mean = shoves
            .iter()
            .map(|&seat| self.pilots[seat].score)
            .sum::<f32>()
            / shoves.len() as f32;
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

    /// Tripping a mine costs points, even if it does no harm.
    pub(crate) fn score_mine(&mut self, victim: Seat, owner: Owner) {
        if let Some(controller) = owner
            .pilot
            .and_then(|id| self.pilots.find(id))
            .filter(|&seat| seat != victim)
        {
            self.transfer(controller, victim, self.arena.rules.mine_score_mult);
        }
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

    pub(crate) fn score_asteroid(&mut self, seat: Seat, cell: IVec2) {
        if self.pilots[seat].score <= self.arena.rules.asteroid_max_score {
            self.award(
                seat,
                self.arena.rules.asteroid_points,
                cell,
                Reason::Asteroid,
            );
        }
    }

    fn die(&mut self, victim: Seat, cause: Cause) {
        self.pilots[victim].state = State::Killed;
        self.events.push(Event::Killed {
            victim: self.pilots[victim].id,
            cause,
        });
    }

    pub(crate) fn award(&mut self, seat: Seat, points: f32, cell: IVec2, reason: Reason) {
        if points != 0.0 && !self.pilots[seat].is_tank() {
            self.events.push(Event::Scored {
                pilot: self.pilots[seat].id,
                points,
                cell,
                reason,
            });
            self.add_to_score(seat, points);
        }
    }

    pub(crate) fn add_to_score(&mut self, seat: Seat, points: f32) {
        let Pilot {
            id, team, alliance, ..
        } = self.pilots[seat];
        let shared = alliance.filter(|_| self.arena.rules.team_share_score);
        let shares = |pilot: &Pilot| {
            pilot.id == id || (shared.is_some() && pilot.alliance == shared && !pilot.is_tank())
        };
        let each = points / self.pilots.iter().filter(|pilot| shares(pilot)).count() as f32;
        self.pilots
            .iter_mut()
            .filter(|pilot| shares(pilot))
            .for_each(|pilot| pilot.score += each);
        self.add_to_team(team, points);
    }

    pub(crate) fn add_to_team(&mut self, team: Option<Team>, points: f32) {
        if let Some(team) = team {
            self.team_scores[usize::from(team.number())] += points;
        }
        self.share_team_score(team);
    }

    /// Under `teamShareScore`, each member's score is an even part of the team's.
    pub(crate) fn share_team_score(&mut self, team: Option<Team>) {
        let Some(total) = team
            .filter(|_| self.arena.rules.team_share_score)
            .map(|team| self.team_score(team))
        else {
            return;
        };
        let is_member = |pilot: &Pilot| pilot.team == team && !pilot.is_tank();
        let each = total / self.pilots.iter().filter(|pilot| is_member(pilot)).count() as f32;
        self.pilots
            .iter_mut()
            .filter(|pilot| is_member(pilot))
            .for_each(|pilot| pilot.score = each);
    }
}

fn weapon_factor(weapon: Weapon, rules: &Rules) -> f32 {
    match weapon.kind {
        WeaponKind::Shot => rules.shot_kill_score_mult,
        WeaponKind::Fragment => rules.cluster_kill_score_mult,
        WeaponKind::Mine | WeaponKind::Bomb => rules.mine_score_mult,
        WeaponKind::Torpedo => rules.torpedo_kill_score_mult,
        WeaponKind::HeatSeeker => rules.heat_kill_score_mult,
        WeaponKind::SmartMissile => rules.smart_kill_score_mult,
        WeaponKind::Laser => rules.laser_kill_score_mult,
    }
}
