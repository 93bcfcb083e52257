//! Deaths, and who gains by them.

use xpilot_formats::options::Rules;
use xpilot_pilot::PilotId;

use super::score::{self, DEFENCES_SCORE, award, rating};
use super::{bases, survival, tag};
use crate::event::{Cause, Crash, Event, Obstacle, Reason, Weapon, WeaponKind};
use crate::fuel::Fuel;
use crate::now::Now;
use crate::state::{Owner, PilotKind, Pilots, Presence, Seat};

/// The score that walls are rated as having.
const WALL_SCORE: f32 = 2000.0;

/// A lethal hit. Tells whether the ship lives through it, by its shield, by `luck` or by its armor.
pub(crate) fn hit(
    now: &mut Now,
    pilots: &mut Pilots,
    seat: Seat,
    (weapon, owner, damage): (Weapon, Owner, Fuel),
    luck: bool,
) -> bool {
    let (ship, by, team) = (&mut pilots[seat].ship, owner.pilot, owner.team);
    let survives = luck || ship.withstands_hit();
    if survives {
        ship.suffer(damage);
        ship.shield &= ship.fuel > 0;
    } else if owner.cannon {
        kill(now, pilots, seat, Cause::CannonFire { weapon, team });
    } else if weapon.kind == WeaponKind::Shot {
        kill(now, pilots, seat, Cause::Shot { by });
    } else {
        kill(now, pilots, seat, Cause::Weapon { weapon, by });
    }
    survives
}

pub(crate) fn kill(now: &mut Now, pilots: &mut Pilots, victim: Seat, cause: Cause) {
    let rules = now.rules;
    let (own, nobody_s) = (rules.self_kill_score_mult, rules.unowned_kill_score_mult);
    let stray = (nobody_s, Reason::StrayShot);
    die(now, pilots, victim, cause.clone());
    // The last is the further factor, and the reason, if nobody is to blame.
    let (by, factor, unclaimed) = match cause {
        Cause::Shot { by } => (by, rules.shot_kill_score_mult, stray),
        Cause::Weapon { weapon, by } => (by, weapon_factor(weapon, rules), stray),
        Cause::Ball { by } => (by, rules.ball_kill_score_mult, (nobody_s, Reason::Ball)),
        Cause::Explosion { by } => {
            let factor = rules.explosion_kill_score_mult;
            (by, factor, (own, Reason::Explosion))
        }
        Cause::RunOver { by } => match pilots.by_id(by).filter(|other| other.is_tank()) {
            Some(tank) => return score_tank_kill(now, pilots, victim, tank.master()),
            None => (Some(by), rules.runover_kill_score_mult, stray),
        },
        Cause::Asteroid => (None, 1.0, (nobody_s, Reason::Asteroid)),
        Cause::SelfDestruct => {
            let blame = rules.self_destruct_score_mult;
            (None, 1.0, (blame, Reason::SelfDestruct))
        }
        Cause::CannonFire { weapon, team } => {
            let factor = match weapon.kind == WeaponKind::Laser {
                true => 1.0,
                false => weapon_factor(weapon, rules),
            };
            let points = match rules.survival_score == 0.0 {
                true => rating(now.rules, DEFENCES_SCORE, pilots[victim].score) / 4.0 * factor,
                false => survival::CANNON_S_SHARE * pilots[victim].score.max(0.0),
            };
            let foes = team.filter(|_| pilots[victim].team != team);
            award(now, pilots, victim, -points, Reason::CannonFire);
            return score::add_to_team(now, pilots, foes, points);
        }
        Cause::Collision { .. } | Cause::Crash { .. } | Cause::TeamBeaten => return,
    };
    let (blame, reason) = match pilots.find(by) {
        Some(killer) if killer != victim => {
            count_kill(pilots, killer);
            let factor = factor * tag::settle(now, pilots, killer, victim);
            return score::transfer(now, pilots, killer, victim, factor);
        }
        Some(_) => (own, Reason::Pilot(pilots[victim].id)),
        None => unclaimed,
    };
    let points = -rating(now.rules, 0.0, pilots[victim].score) * factor * blame;
    award(now, pilots, victim, points, reason);
}

fn score_tank_kill(now: &mut Now, pilots: &mut Pilots, victim: Seat, master: PilotId) {
    if let Some(master) = pilots.find(master) {
        let factor = now.rules.tank_kill_score_mult * tag::settle(now, pilots, master, victim);
        score::transfer(now, pilots, master, victim, factor);
    }
}

pub(super) fn count_kill(pilots: &mut Pilots, seat: Seat) {
    pilots[seat].round_kills = pilots[seat].round_kills.saturating_add(1);
}

/// Two ships have rammed each other to death.
pub(crate) fn kill_both(now: &mut Now, pilots: &mut Pilots, a: Seat, b: Seat) {
    let sides = [(a, b), (b, a)].map(|(own, other)| {
        let rating = rating(now.rules, pilots[other].score, pilots[own].score);
        (own, other, rating * now.rules.crash_score_mult)
    });
    for (seat, other, points) in sides {
        let with = pilots[other].id;
        die(now, pilots, seat, Cause::Collision { with });
        match pilots[other].kind {
            _ if pilots[seat].is_tank() => {}
            PilotKind::Tank { master } => score_tank_kill(now, pilots, seat, master),
            PilotKind::Human | PilotKind::Robot => {
                award(now, pilots, seat, -points, Reason::Pilot(with))
            }
        }
    }
}

/// A ship has hit the map. Those who shoved it there share a reward.
pub(crate) fn crash(
    now: &mut Now,
    pilots: &mut Pilots,
    victim: Seat,
    (obstacle, how): (Obstacle, Crash),
    head_first: bool,
) {
    let pilot = &pilots[victim];
    let (score, deed) = (pilot.score, (Reason::Pilot(pilot.id), pilot.body().cell()));
    let recent = pilot.shoves.recent(now.tick);
    let shoves: Vec<Seat> = recent.filter_map(|id| pilots.find(id)).collect();
    let mut pushers = Vec::new();
    for &seat in &shoves {
        if !pushers.contains(&seat) {
            pushers.push(seat);
        }
    }
    let cause = Cause::Crash {
        obstacle,
        how,
        head_first,
        pushers: pilots.ids(&pushers),
    };
    die(now, pilots, victim, cause);
    // Its base may be what it cannot get away from.
    if pilots[victim].kind == PilotKind::Robot
        && score < 0.0
        && !now.stage.has_checkpoints
        && let Some((home, _)) = bases::free_base(now, pilots, pilots[victim].team)
    {
        bases::move_home(&mut pilots[victim], home);
    }
    let Some(&last) = pushers.last() else {
        let points = -rating(now.rules, WALL_SCORE, score);
        return award(now, pilots, victim, points, Reason::Crash(obstacle));
    };

    count_kill(pilots, last);
    let (mut factor, count) = (now.rules.shove_kill_score_mult, shoves.len() as f32);
    if pushers.len() == 1 {
        factor *= tag::settle(now, pilots, last, victim);
    }
    let mean = shoves.iter().map(|&seat| pilots[seat].score).sum::<f32>() / count;
    for pusher in pushers {
        let share = shoves.iter().filter(|&&seat| seat == pusher).count() as f32 / count;
        let points = rating(now.rules, pilots[pusher].score, score) * factor * share;
        score::award_at(now, pilots, pusher, points, deed);
    }
    let points = -rating(now.rules, mean, score) * factor;
    award(now, pilots, victim, points, Reason::Shove);
}

fn die(now: &mut Now, pilots: &mut Pilots, seat: Seat, cause: Cause) {
    pilots[seat].presence = Presence::Killed;
    let victim = pilots[seat].id;
    now.events.push(Event::Killed { victim, cause });
    survival::report(now, &pilots[seat]);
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
