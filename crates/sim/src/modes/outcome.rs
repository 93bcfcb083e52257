//! Who has won a round, and the bonuses for it.

use xpilot_formats::map::{Mode, Team};

use super::race;
use crate::event::{Deadliest, Outcome, Reason, Victory};
use crate::now::Now;
use crate::pilots::score::{award, rating};
use crate::state::{Ball, Pilot, PilotKind, Pilots, Round, Seat};

/// `None` while the round goes on.
pub(super) fn judge(now: &Now, pilots: &Pilots, balls: &[Ball], round: &Round) -> Option<Outcome> {
    if pilots.contenders().next().is_none() {
        // Or the next to come would be handed what others have left undecided.
        let begun = round.cashed != [0; Team::COUNT] || round.finishers > 0;
        return begun.then_some(Outcome::Draw);
    }
    match now.stage.mode {
        Mode::Teams if now.rules.has_sides => of_teams(now, pilots, balls, round),
        Mode::Teams | Mode::FreeForAll => of_free_for_all(pilots, round),
        Mode::Race => race::is_over(now, pilots, round).then_some(Outcome::RaceOver),
    }
}

/// Whether some human is out of the round, and none is left in it.
pub(super) fn are_humans_out(pilots: &Pilots) -> bool {
    let mut humans = pilots.contenders().filter(|it| it.kind == PilotKind::Human);
    humans.clone().next().is_some() && humans.all(|pilot| pilot.bench.is_some())
}

fn of_free_for_all(pilots: &Pilots, round: &Round) -> Option<Outcome> {
    let mut alive = pilots.contenders().filter(|pilot| pilot.bench.is_none());
    let is_anyone_out = || pilots.contenders().any(|pilot| pilot.bench.is_some());
    match (alive.next(), alive.next()) {
        (None, _) => Some(Outcome::EveryoneDied),
        (Some(last), None) if is_anyone_out() => Some(Outcome::Pilot(last.id)),
        _ if are_humans_out(pilots) => Some(Outcome::Robots),
        _ => round.is_out_of_time().then_some(Outcome::Draw),
    }
}

fn of_teams(now: &Now, pilots: &Pilots, balls: &[Ball], round: &Round) -> Option<Outcome> {
    let slot = |team: Team| usize::from(team.number());
    let (mut present, mut alive) = ([false; Team::COUNT], [false; Team::COUNT]);
    for (pilot, team) in pilots.contenders().filter_map(|it| Some((it, it.team?))) {
        present[slot(team)] = true;
        alive[slot(team)] |= pilot.bench.is_none();
    }
    let standing = || Team::all().filter(|&team| alive[slot(team)]);
    let cashed = |team: Team| round.cashed[slot(team)];
    let Some(first) = standing().next() else {
        return Some(Outcome::EveryoneDied);
    };
    if standing().count() == 1 {
        return match (present != alive, Team::all().any(|team| cashed(team) > 0)) {
            (true, _) => Some(Outcome::Team(first, Victory::StayedAlive)),
            (false, true) => Some(Outcome::Team(first, Victory::StayedInTheGame)),
            (false, false) => round.is_out_of_time().then_some(Outcome::Draw),
        };
    }

    let kept = |team| {
        (balls
            .iter()
            .filter(|it| it.home(now.map()).team == Some(team)))
        .count()
    };
    let had_a_ball = |team: Team| {
        let mut treasures = now.map().treasures().iter().zip(&now.stage.sites.treasures);
        treasures.any(|(site, it)| site.team == Some(team) && it.ball.is_some())
    };
    // The special team's balls are everyone's to cash, so then having none protects nobody.
    let special = now.rules.special_team().filter(|&team| had_a_ball(team));
    let is_unbeaten = |&team: &Team| kept(team) > 0 || (!had_a_ball(team) && special.is_none());
    let in_play = Team::all().filter(|&team| alive[slot(team)] || Some(team) == special);
    let unbeaten = in_play.filter(is_unbeaten);
    let decided = standing().any(|team| cashed(team) > 0) && unbeaten.count() <= 1;
    if !decided && !round.is_out_of_time() {
        return None;
    }
    let total = |team: Team| {
        let members = pilots.contenders().filter(|pilot| pilot.team == Some(team));
        members.map(|pilot| pilot.score).sum()
    };
    let measures: [(Victory, &dyn Fn(Team) -> f32); 3] = [
        (Victory::CashedMost, &|team| cashed(team).into()),
        (Victory::KeptMost, &|team| kept(team) as f32),
        (Victory::ScoredMost, &total),
    ];
    let mut leaders: Vec<Team> = standing().collect();
    for (victory, measure) in measures {
        let best = (leaders.iter().map(|&team| measure(team))).fold(f32::MIN, f32::max);
        leaders.retain(|&team| measure(team) == best);
        if let [winner] = leaders[..] {
            return Some(Outcome::Team(winner, victory));
        }
    }
    Some(Outcome::Draw)
}

/// Rewards the best ratio of kills to deaths, and the winners for theirs.
pub(super) fn reward(now: &mut Now, pilots: &mut Pilots, outcome: Outcome) -> Option<Deadliest> {
    let counted = pilots.seats_where(|pilot| !pilot.is_tank() && !pilot.has_settled());
    let total: f32 = counted.iter().map(|&seat| pilots[seat].score).sum();
    let average = total / pilots.len() as f32;
    let ratio = |it: &Pilot| f32::from(it.round_kills) / (f32::from(it.round_deaths) + 1.0);
    let best = (counted.iter().map(|&seat| ratio(&pilots[seat]))).fold(0.0, f32::max);
    let (holders, rest): (Vec<Seat>, Vec<Seat>) =
        (counted.into_iter()).partition(|&seat| best > 0.0 && ratio(&pilots[seat]) == best);

    for seat in rest {
        let pilot = &pilots[seat];
        let won = match outcome {
            Outcome::Pilot(winner) => pilot.id == winner,
            Outcome::Robots => pilot.kind == PilotKind::Robot,
            Outcome::Team(team, _) => pilot.team == Some(team) && pilot.shares_in_team_result(),
            Outcome::RaceOver | Outcome::EveryoneDied | Outcome::Draw | Outcome::Restarted => false,
        };
        if won {
            let points = ratio(pilot) * rating(now.rules, pilot.score, average);
            award(now, pilots, seat, points, Reason::Winner);
        }
    }
    let sharing = holders.len() as f32;
    for &seat in &holders {
        let rating = rating(now.rules, pilots[seat].score, average);
        let share = (best * (rating + sharing) / sharing).trunc();
        match holders.len() {
            1 => award(now, pilots, seat, best * rating, Reason::Deadliest),
            _ => award(now, pilots, seat, share, Reason::Deadly),
        }
    }
    let first = &pilots[*holders.first()?];
    Some(Deadliest {
        pilots: pilots.ids(&holders),
        kills: first.round_kills,
        deaths: first.round_deaths,
    })
}
