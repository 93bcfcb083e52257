//! Balls, races, and how rounds and games end.

use xpilot_formats::map::{Mode, Team};
use xpilot_sim::{Deadliest, Event, Outcome, Victory};

use super::reporter::Reporter;
use crate::message::headline;

/// With these first words NG clients clear their statistics.
pub(crate) const NEW_GAME: &str = " < Total reset by the server! >";

impl Reporter<'_> {
    pub(super) fn race(&self, event: &Event) -> Option<String> {
        Some(match *event {
            Event::RaceStarted(pilot) => {
                let laps = self.rules.race_laps.max(1);
                format!("{} starts lap 1 of {laps}.", self.nick(pilot))
            }
            Event::LapCompleted {
                pilot,
                lap,
                ticks,
                best,
            } => {
                let (nick, time, best) = (self.nick(pilot), self.time(ticks), self.time(best));
                format!("{nick} completed lap {lap} in {time} (best {best}).")
            }
            Event::Finished {
                pilot,
                position,
                ticks,
                points,
            } => {
                let (nick, time) = (self.nick(pilot), self.time(ticks));
                format!("{nick} finished in position {position} after {time}, for {points} points.")
            }
            Event::Eliminated(pilot) => {
                format!(
                    "{} was last in the lap, and is out of the race.",
                    self.nick(pilot)
                )
            }
            Event::FastestLap { ref pilots, ticks } => format!(
                "{} flew the fastest lap, in {}.",
                self.nicks(pilots),
                self.time(ticks)
            ),
            _ => return None,
        })
    }

    pub(super) fn round(&self, event: &Event) -> Vec<String> {
        match *event {
            Event::BallReplaced { pilot, team } => {
                let text = format!(
                    "{} (team {team}) has replaced the treasure",
                    self.nick(pilot)
                );
                vec![headline(&text)]
            }
            Event::BallCashed {
                pilot,
                team,
                loser,
                ticks_loose,
            } => {
                let (nick, time) = (self.nick(pilot), self.time(ticks_loose));
                let deed = format!("{nick}'s ({team}) team has destroyed team {loser} treasure");
                let speed = format!("The ball was loose for {ticks_loose} frames ({time})");
                vec![headline(&deed), headline(&speed)]
            }
            Event::RoundDelayed { seconds } => vec![format!("The round starts in {seconds} s.")],
            Event::RoundStarted => vec!["Go!".to_owned()],
            Event::TimeUp => vec!["Time is up.".to_owned()],
            Event::RoundEnded {
                outcome,
                ref deadliest,
                played,
            } => {
                let mut lines = vec![headline(&self.verdict(outcome))];
                if self.map.mode() != Mode::Race {
                    lines.push(self.deadliest(deadliest.as_ref()));
                }
                let rounds = self.rules.rounds_to_play;
                if rounds > 0 && played > 0 && outcome != Outcome::Restarted {
                    lines.push(headline(&format!("Round {played} of {rounds} is over")));
                }
                lines
            }
            Event::GameOver { time_up } => self.game_over(time_up),
            _ => Vec::new(),
        }
    }

    fn verdict(&self, outcome: Outcome) -> String {
        match outcome {
            Outcome::Pilot(winner) => format!("{} has won the round", self.nick(winner)),
            Outcome::Robots => "The robots have won the round".to_owned(),
            Outcome::Team(team, victory) => {
                format!("Team {team} has won the round {}", how(victory))
            }
            Outcome::RaceOver => "The race is over".to_owned(),
            Outcome::EveryoneDied => "The round is a draw, as everyone died".to_owned(),
            Outcome::Restarted => {
                "The round starts again, for a pilot who has just come".to_owned()
            }
            _ => "The round is a draw".to_owned(),
        }
    }

    fn deadliest(&self, deadliest: Option<&Deadliest>) -> String {
        let Some(it) = deadliest else {
            return "There is no Deadly Player.".to_owned();
        };
        let title = match it.pilots.len() {
            1 => "is the Deadliest Player",
            _ => "are the Deadly Players",
        };
        let (nicks, kills, deaths) = (self.nicks(&it.pilots), it.kills, it.deaths);
        format!("{nicks} {title} with a kill ratio of {kills}/{deaths}.")
    }

    /// Only people's scores count.
    fn game_over(&self, time_up: bool) -> Vec<String> {
        let why = match time_up {
            true => "the time is up",
            false => "that was the last round",
        };
        let teams = Team::all().filter_map(|team| {
            let members = self.roster.people().filter(|it| it.team == Some(team));
            let total = members.map(|it| it.standing.score).reduce(|a, b| a + b)?;
            Some((format!("team {team}"), total))
        });
        let people = (self.roster.people()).map(|it| (it.nick.clone(), it.standing.score));
        let mut lines = vec![headline(&format!("Game over: {why}"))];
        lines.extend(extremes("team", teams.collect()));
        lines.extend(extremes("human", people.collect()));
        lines
    }

    pub(super) fn time(&self, ticks: u32) -> String {
        let seconds = f64::from(ticks) / f64::from(self.rules.ticks_per_second());
        format!("{seconds:.2} s")
    }
}

fn how(victory: Victory) -> &'static str {
    match victory {
        Victory::StayedAlive => "by staying alive",
        Victory::StayedInTheGame => "by staying in the game",
        Victory::CashedMost => "by cashing the most balls",
        Victory::KeptMost => "by keeping the most balls",
        _ => "on points",
    }
}

fn extremes(kind: &str, mut scores: Vec<(String, f32)>) -> Option<String> {
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    let named = |(name, score): &(String, f32)| format!("{name} ({score:.2})");
    let best = named(scores.first()?);
    Some(match scores[1..].last() {
        Some(worst) => format!("Best {kind}: {best}. Worst {kind}: {}.", named(worst)),
        None => format!("Best {kind}: {best}."),
    })
}
