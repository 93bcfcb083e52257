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

fn less(counts: Counts, before: Counts) -> Counts {
    std::array::from_fn(|at| counts[at].wrapping_sub(before[at]))
}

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

/// What a pilot who leaves has done, for when they come back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Figures {
    /// Each with the number of that round or game.
    round: (u32, Counts),
    game: (u32, Counts),
}

#[derive(Default)]
pub(crate) struct Scorer {
    /// How many have begun.
    rounds: u32,
    games: u32,
    /// Of those who are about to join.
    brought_back: BTreeMap<PilotId, Figures>,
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

    pub(crate) fn figures(&self, id: PilotId, world: &World) -> Option<Figures> {
        let Some(account) = self.accounts.get(&id) else {
            return self.brought_back.get(&id).copied();
        };
        let since = |before| less(account.totals(id, world), before);
        Some(Figures {
            round: (self.rounds, since(account.before_round)),
            game: (self.games, since(account.before_game)),
        })
    }

    pub(crate) fn expect(&mut self, id: PilotId, figures: Option<Figures>) {
        self.brought_back.extend(figures.map(|it| (id, it)));
    }

    /// One who has come back counts from before their arrival.
    fn open_account(&mut self, id: PilotId) {
        let mut account = Account::default();
        if let Some(Figures { round, game }) = self.brought_back.remove(&id) {
            let start = |(number, counts), present| match number == present {
                true => less(Counts::default(), counts),
                false => Counts::default(),
            };
            account.before_round = start(round, self.rounds);
            account.before_game = start(game, self.games);
        }
        self.accounts.insert(id, account);
    }

    pub(crate) fn so_far(&self, roster: &Roster, world: &World) -> Vec<Tally> {
        self.tallies(|it| it.before_game, roster, world)
    }

    fn begin(&mut self, is_new_game: bool, world: &World) {
        self.first_to_finish = None;
        self.rounds += 1;
        self.games += u32::from(is_new_game);
        for (&id, account) in &mut self.accounts {
            account.before_round = account.totals(id, world);
            if is_new_game {
                account.before_game = account.before_round;
            }
        }
    }

    /// Gives the results, if the event ends a contest.
    pub(crate) fn follow(
        &mut self,
        event: &Event,
        listeners: &mut Listeners,
        world: &World,
    ) -> Option<Results> {
        let named = |id| Winner::Pilot(id, listeners.roster.nick(id).to_owned());
        match *event {
            Event::Joined(id) => self.open_account(id),
            Event::Refused(id) => _ = self.brought_back.remove(&id),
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
                let tallies = self.tallies(|it| it.before_round, &listeners.roster, world);
                self.begin(false, world);
                return (outcome != Outcome::Restarted)
                    .then(|| publish(contest, winner, tallies, listeners));
            }
            Event::GameOver { .. } => {
                let tallies = self.so_far(&listeners.roster, world);
                return Some(publish(
                    Contest::Game,
                    on_points(&tallies, world),
                    tallies,
                    listeners,
                ));
            }
            _ => {}
        }
        None
    }

    fn note_death(&mut self, victim: PilotId, cause: &Cause, listeners: &mut Listeners) {
        // A released tank has no account, and is no kill.
        let Some(account) = self.accounts.get_mut(&victim) else {
            return;
        };
        account.deaths += 1;
        if let Some(account) = killer_of(victim, cause).and_then(|id| self.accounts.get_mut(&id)) {
            account.kills += 1;
        }
        let (killer, words) = news::blame(cause);
        listeners.tell(Audience::Pilot(victim), &StreamPacket::Death(killer, words));
    }

    fn tallies(&self, start: fn(&Account) -> Counts, roster: &Roster, world: &World) -> Vec<Tally> {
        let all = self.accounts.iter().filter_map(|(&pilot, account)| {
            let player = roster.get(pilot)?;
            let [kills, deaths, shots, hits] = less(account.totals(pilot, world), start(account));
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

/// The one for whom a death counts as a kill.
pub(crate) fn killer_of(victim: PilotId, cause: &Cause) -> Option<PilotId> {
    let (blamed, _) = news::blame(cause);
    blamed.filter(|&it| it != victim && !matches!(cause, Cause::Collision { .. }))
}

/// The team with the most points, or the pilot where there are no teams. A tie has no winner.
fn on_points(tallies: &[Tally], world: &World) -> Winner {
    let teams = Team::all().filter(|&team| tallies.iter().any(|it| it.team == Some(team)));
    let teams = teams.map(|team| (Winner::Team(team), world.team_score(team)));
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

fn publish(
    contest: Contest,
    winner: Winner,
    tallies: Vec<Tally>,
    listeners: &mut Listeners,
) -> Results {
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
    listeners.tell(Audience::Everyone, &StreamPacket::Results(results.clone()));
    results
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
