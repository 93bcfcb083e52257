//! Joining a game, coming back to it, and changing teams.

use xpilot_formats::map::{Mode, Team};

use xpilot_pilot::PilotId;

use super::round;
use crate::command::Entrant;
use crate::event::{Event, Outcome};
use crate::now::Now;
use crate::objects::balls;
use crate::pilots::{bases, score};
use crate::rejection::Rejection;
use crate::ships::life;
use crate::state::{
    Ball, Bench, Entities, Pilot, PilotKind, Pilots, Round, Seat, Shape, Ship, TANK_IDS,
};

pub(crate) fn join(
    now: &mut Now,
    all: &mut Entities,
    round: &mut Round,
    id: PilotId,
    entrant: &Entrant,
) -> Result<(), Rejection> {
    let (pilots, rules) = (&mut all.pilots, now.rules);
    if pilots.find(id).is_some() || TANK_IDS.contains(&id.0) {
        return Err(Rejection::IdTaken(id));
    }
    let wanted = entrant.team.filter(|_| now.stage.mode == Mode::Teams);
    let (home, team) = bases::find_home(now, pilots, wanted).ok_or(Rejection::NoFreeBase)?;
    let (shape, base) = (
        Shape(entrant.ship.clone()),
        now.stage.sites.items_at(home.base),
    );
    let load = (rules.starting_fuel(base), base);
    let ship = Ship::new(shape, home.position, home.facing, load, rules);
    let kind = match entrant.robot {
        true => PilotKind::Robot,
        false => PilotKind::Human,
    };
    let seat = pilots.add(Pilot::new(id, kind, team, home, ship));
    pilots[seat].last_active = now.tick;
    now.events.push(Event::Joined(id));
    score::add_to_team(now, pilots, team, 0.0);

    if let Some(career) = entrant.career.filter(|it| it.tick >= round.game_began) {
        pilots[seat].score = career.score;
        // A shared score has left the team with its pilot.
        if rules.team_share_score {
            score::add_to_team(now, pilots, team, career.score);
        }
    }
    match (entrant.career).filter(|it| it.tick >= round.began && !round.game_over) {
        Some(career) => {
            (pilots[seat].lives, pilots[seat].round_deaths) = (career.lives, career.deaths);
            if career.is_out {
                life::bench(now, pilots, &mut all.objects.balls, seat, Bench::Waiting);
            }
        }
        None => admit(now, all, round, seat),
    }
    Ok(())
}

/// Brings a pilot who has just joined into the round, or benches it until the next.
fn admit(now: &mut Now, all: &mut Entities, round: &mut Round, seat: Seat) {
    let (pilots, rules) = (&mut all.pilots, now.rules);
    let restarts = (rules.limited_lives || now.stage.mode != Mode::FreeForAll)
        && pilots[seat].kind == PilotKind::Human
        && pilots.humans() as i32 <= rules.reset_on_human;
    pilots[seat].lives = rules.full_lives();
    round::start_game_clock(now, pilots, round);
    if round.game_over || pilots.are_under_way(rules, |_| true) {
        life::bench(now, pilots, &mut all.objects.balls, seat, Bench::Waiting);
    }
    if round.game_over {
        return;
    }
    if pilots.contenders().count() == 1 || pilots.are_held() {
        round::start_clock(now, pilots, round);
    } else if restarts {
        round::end(now, all, round, Outcome::Restarted);
    }
}

pub(crate) fn change_team(
    now: &mut Now,
    pilots: &mut Pilots,
    balls: &mut [Ball],
    seat: Seat,
    team: Team,
) -> Result<(), Rejection> {
    let (old, team) = (pilots[seat].team, Some(team));
    let has_bases = now.map().bases().iter().any(|base| base.team == team);
    if now.stage.mode != Mode::Teams || old == team || !has_bases {
        return Err(Rejection::NoSuchTeam);
    }
    let (home, _) = bases::find_home(now, pilots, team).ok_or(Rejection::NoFreeBase)?;
    balls::let_go(&mut pilots[seat], balls);
    bases::move_home(&mut pilots[seat], home);
    pilots[seat].team = team;
    if now.rules.team_share_score {
        score::add_to_team(now, pilots, old, -pilots[seat].score);
        score::add_to_team(now, pilots, team, 0.0);
    }
    now.events.push(Event::ChangedTeam(pilots[seat].id));
    let is_contested = pilots.contenders().any(|other| other.team != team);
    let is_in_round = !pilots[seat].is_paused() && pilots[seat].bench.is_none();
    if now.rules.limited_lives && is_contested && is_in_round {
        life::bench(now, pilots, balls, seat, Bench::Waiting);
    }
    Ok(())
}
