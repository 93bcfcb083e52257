//! Counting what each pilot does, and telling how each round, race and game has ended.

use std::collections::BTreeMap;

use xpilot_formats::map::{Mode, Team};
use xpilot_pilot::{Contest, PilotId, Results, Tally, Winner};
use xpilot_sim::{Cause, Command, Event, Outcome, World};
use xpilot_wire::StreamPacket;

use crate::listeners::Listeners;
use crate::message::Audience;
use crate::news;
use crate::roster::Roster;

/// Kills, deaths, shots and hits.
type Counts = [u32; 4];

#[derive(Clone, Copy, Default)]
struct Account {
    /// These two count from the pilot's arrival, as the world's count of shots does.
    kills: u32,
    deaths: u32,
    before_round: Counts,
    before_game: Counts,
}

impl Account {
    fn totals(&self, id: PilotId, world: &World) -> Counts {
        let gunnery = world.gunnery(id).unwrap_or_default();
        [self.kills, self.deaths, gunnery.shots, gunnery.hits]
    }
}

#[derive(Default)]
pub(crate) struct Scorer {
    accounts: BTreeMap<PilotId, Account>,
    first_to_finish: Option<Winner>,
}

impl Scorer {
    /// Call it before the world has carried the command out.
    pub(crate) fn foresee(&mut self, command: &Command, world: &World) {
        if matches!(command, Command::NewRound | Command::NewGame) {
            self.begin(*command == Command::NewGame, world);
        }
    }

    fn begin(&mut self, is_new_game: bool, world: &World) {
        self.first_to_finish = None;
        for (&id, account) in &mut self.accounts {
            account.before_round = account.totals(id, world);
            if is_new_game {
                account.before_game = account.before_round;
            }
        }
    }

    pub(crate) fn follow(&mut self, event: &Event, listeners: &mut Listeners, world: &World) {
        let named = |id| Winner::Pilot(id, listeners.roster.nick(id).to_owned());
        match *event {
            Event::Joined(id) => _ = self.accounts.insert(id, Account::default()),
            Event::Left(id) => _ = self.accounts.remove(&id),
            Event::Killed { victim, ref cause } => self.note_death(victim, cause, listeners),
            Event::Finished { pilot, .. } => _ = self.first_to_finish.get_or_insert(named(pilot)),
            Event::RoundEnded { outcome, .. } => {
                let winner = match outcome {
                    Outcome::Pilot(id) => named(id),
                    Outcome::Team(team, _) => Winner::Team(team),
                    Outcome::Robots => Winner::Robots,
                    _ => self.first_to_finish.take().unwrap_or(Winner::Nobody),
                };
                let contest = match world.map().mode() {
                    Mode::Race => Contest::Race,
                    Mode::FreeForAll | Mode::Teams => Contest::Round,
                };
                if outcome != Outcome::Restarted {
                    let tallies = self.tallies(|it| it.before_round, &listeners.roster, world);
                    publish(contest, winner, tallies, listeners);
                }
                self.begin(false, world);
            }
            Event::GameOver { .. } => {
                let tallies = self.tallies(|it| it.before_game, &listeners.roster, world);
                publish(Contest::Game, on_points(&tallies), tallies, listeners);
            }
            _ => {}
        }
    }

    fn note_death(&mut self, victim: PilotId, cause: &Cause, listeners: &mut Listeners) {
        // A released tank has no account, and is no kill.
        let Some(account) = self.accounts.get_mut(&victim) else {
            return;
        };
        account.deaths += 1;
        let (killer, words) = news::blame(cause);
        let is_kill = killer != Some(victim) && !matches!(cause, Cause::Collision { .. });
        if let Some(account) = killer
            .filter(|_| is_kill)
            .and_then(|id| self.accounts.get_mut(&id))
        {
            account.kills += 1;
        }
        listeners.tell(Audience::Pilot(victim), &StreamPacket::Death(killer, words));
    }

    fn tallies(&self, start: fn(&Account) -> Counts, roster: &Roster, world: &World) -> Vec<Tally> {
        let all = self.accounts.iter().filter_map(|(&pilot, account)| {
            let (player, totals, before) = (
                roster.get(pilot)?,
                account.totals(pilot, world),
                start(account),
            );
            let [kills, deaths, shots, hits] =
                std::array::from_fn(|at| totals[at].wrapping_sub(before[at]));
            Some(Tally {
                pilot,
                nick: player.nick.clone(),
                team: player.team,
                score: player.standing.score,
                kills,
                deaths,
                shots,
                hits,
            })
        });
        let mut tallies: Vec<_> = all.collect();
        tallies.sort_by(|a, b| b.score.total_cmp(&a.score));
        tallies
    }
}

/// The team with the most points, or the pilot where there are no teams. A tie has no winner.
fn on_points(tallies: &[Tally]) -> Winner {
    let teams = Team::all().filter_map(|team| {
        let members = tallies.iter().filter(|it| it.team == Some(team));
        Some((
            Winner::Team(team),
            members.map(|it| it.score).reduce(|a, b| a + b)?,
        ))
    });
    let loners = tallies.iter().filter(|it| it.team.is_none());
    let loners = loners.map(|it| (Winner::Pilot(it.pilot, it.nick.clone()), it.score));
    let mut sides: Vec<_> = teams.chain(loners).collect();
    sides.sort_by(|a, b| b.1.total_cmp(&a.1));
    match &sides[..] {
        [(_, best), (_, second), ..] if best == second => Winner::Nobody,
        [(winner, _), ..] => winner.clone(),
        [] => Winner::Nobody,
    }
}

fn publish(contest: Contest, winner: Winner, tallies: Vec<Tally>, listeners: &mut Listeners) {
    // Robots that play by themselves would fill the log.
    if listeners.roster.people().next().is_some() {
        log(contest, &winner, &tallies);
    }
    let results = Results {
        contest,
        winner,
        tallies,
        tick: 0,
    };
    listeners.tell(Audience::Everyone, &StreamPacket::Results(results));
}

fn log(contest: Contest, winner: &Winner, tallies: &[Tally]) {
    let winner = match winner {
        Winner::Nobody => "nobody".to_owned(),
        Winner::Pilot(_, nick) => nick.clone(),
        Winner::Team(team) => format!("team {team}"),
        Winner::Robots => "the robots".to_owned(),
    };
    tracing::info!(?contest, winner, "ended");
    for it in tallies {
        let (score, team) = (format!("{:.2}", it.score), it.team.map(Team::number));
        let accuracy = it.accuracy().map(|share| format!("{:.0}%", 100.0 * share));
        let Tally {
            nick,
            kills,
            deaths,
            shots,
            ..
        } = it;
        tracing::info!(nick, team, %score, kills, deaths, shots, accuracy, "result");
    }
}
