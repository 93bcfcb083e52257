//! Work on the rankings, which is done off the game's thread, and the words for its outcome.

use std::path::Path;
use std::sync::Arc;

use xpilot_formats::Map;
use xpilot_formats::map::Mode;
use xpilot_formats::options::Rules;
use xpilot_pilot::PilotId;
use xpilot_ranks::{Board, Day, Deed, FileError, MapId, Pilot, Rankings, Row};
use xpilot_sim::World;
use xpilot_wire::{Badge, ServerId};

use crate::listeners::log_deed;
use crate::message::{self, Audience};

/// How many records or laps fit a line of chat.
const IN_A_LINE: usize = 5;
const UNSAVED: &str = "The file of rankings cannot be written just now. The server's log says why.";

#[derive(Debug)]
pub(super) enum Errand {
    /// Later laps are flown on this.
    Course(Arc<Map>, Box<Rules>),
    Deed(Deed),
    /// In milliseconds.
    Lap(Pilot, u32),
    Show(PilotId, Whose),
    ShowBoard(PilotId),
    Remove {
        operator: PilotId,
        by: String,
        whose: Whose,
    },
}

impl Errand {
    pub(super) fn new_course(world: &World) -> Self {
        Self::Course(Arc::clone(world.map()), Box::new(world.rules().clone()))
    }
}

#[derive(Debug)]
pub(super) enum Whose {
    Ranked(Pilot),
    Unranked(String),
    /// Nobody in the game has that name.
    Named(String),
}

/// For a [`RankKeeper`], in the order that the core gives them.
#[derive(Debug)]
pub struct RankJob(pub(super) Vec<Errand>);

/// For [`Core::handle_rank_outcome`](crate::Core::handle_rank_outcome).
#[derive(Debug)]
pub struct RankOutcome {
    pub(crate) board: Arc<Board>,
    pub(crate) messages: Vec<(Audience, String)>,
}

/// A server's rankings, with their file.
#[derive(Debug)]
pub struct RankKeeper {
    rankings: Rankings,
    /// `None` outside a race.
    course: Option<MapId>,
    is_failing: bool,
}

impl RankKeeper {
    /// # Errors
    /// See [`Rankings::open`].
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Ok(Self {
            rankings: Rankings::open(path)?,
            course: None,
            is_failing: false,
        })
    }

    pub(crate) fn server(&self) -> ServerId {
        self.rankings.server()
    }

    pub(crate) fn board(&self) -> Board {
        self.rankings.board(self.course.as_ref())
    }

    /// It waits for the disk, so whatever a pilot is then told has been stored.
    pub fn run(&mut self, jobs: impl IntoIterator<Item = RankJob>) -> RankOutcome {
        let (today, mut messages, mut replies) = (Day::today(), Vec::new(), Vec::new());
        let mut reply = |to: PilotId, lines: Vec<String>| replies.push((to, lines));
        for errand in jobs.into_iter().flat_map(|job| job.0) {
            match errand {
                Errand::Course(map, rules) => {
                    self.course = (map.mode() == Mode::Race).then(|| MapId::of(&map, Some(&rules)));
                }
                Errand::Deed(deed) => self.rankings.note(&deed, today),
                Errand::Lap(pilot, millis) => {
                    let is_record = |it| self.rankings.note_lap(&pilot, it, millis, today);
                    if self.course.as_ref().is_some_and(is_record) {
                        let (nick, time) = (pilot.nick, seconds(millis));
                        let text = format!("{nick} has set this server's lap record: {time}.");
                        messages.push((Audience::Everyone, message::headline(&text)));
                    }
                }
                Errand::Show(asker, whose) => reply(asker, self.show(whose)),
                Errand::ShowBoard(asker) => reply(asker, top(&self.board())),
                Errand::Remove {
                    operator,
                    by,
                    whose,
                } => reply(operator, self.remove(whose, &by)),
            }
        }
        self.save();
        for (to, mut lines) in replies {
            lines.extend(self.is_failing.then(|| UNSAVED.to_owned()));
            messages.extend((lines.iter()).map(|it| (Audience::Pilot(to), message::reply(it))));
        }
        let board = Arc::new(self.board());
        RankOutcome { board, messages }
    }

    fn save(&mut self) {
        let outcome = self.rankings.save();
        match (&outcome, self.is_failing) {
            (Err(error), false) => tracing::warn!(%error, "cannot save the rankings"),
            (Ok(()), true) => tracing::info!("the rankings are saved again"),
            _ => {}
        }
        self.is_failing = outcome.is_err();
    }

    fn show(&self, whose: Whose) -> Vec<String> {
        match whose {
            Whose::Ranked(Pilot { badge, nick }) => {
                vec![self.describe(badge).unwrap_or_else(|| {
                    format!("{nick} has no record yet. It begins with a kill, a death or a lap.")
                })]
            }
            Whose::Unranked(nick) => vec![format!(
                "{nick} plays unranked, as do robots, original clients and a browser's second tab."
            )],
            Whose::Named(name) => self.list(&name, &self.rankings.find(&name)),
        }
    }

    /// Anyone can take a name, so there may be several.
    fn list(&self, name: &str, found: &[Badge]) -> Vec<String> {
        let lines = found.iter().take(IN_A_LINE);
        let mut lines = Vec::from_iter(lines.filter_map(|&badge| self.describe(badge)));
        match found.len() {
            0 => lines.push(format!("Nobody in the rankings is called {name}.")),
            1..=IN_A_LINE => {}
            count => lines.push(format!("{count} records in all have that name.")),
        }
        lines
    }

    fn describe(&self, badge: Badge) -> Option<String> {
        let row = self.rankings.row(badge)?;
        let lap = (self.course.as_ref()).and_then(|it| self.rankings.best_lap(badge, it));
        let lap = lap.map_or(String::new(), |it| format!(", best lap {}", seconds(it)));
        Some(format!(
            "{} (#{}): place {}, rating {}, duels {}, kills {}, deaths {}, wins {}{lap}.",
            row.nick,
            row.number,
            row.place,
            rating(&row),
            row.duels,
            row.kills,
            row.deaths,
            row.wins
        ))
    }

    /// A pilot who has taken a name must not cost its absent owner their record.
    fn remove(&mut self, whose: Whose, by: &str) -> Vec<String> {
        let (name, meant) = match whose {
            Whose::Ranked(Pilot { badge, nick }) => (nick, Some(badge)),
            Whose::Unranked(nick) => (nick, None),
            Whose::Named(name) => match self.rankings.find(&name)[..] {
                [only] => (name, Some(only)),
                _ => (name, None),
            },
        };
        if let Some((badge, record)) = meant.and_then(|it| Some((it, self.describe(it)?))) {
            self.rankings.remove(badge);
            log_deed(&format!("{by} has removed the record {record}"));
            return vec![record, "That record is removed, with its laps.".to_owned()];
        }
        let found = self.rankings.find(&name);
        let mut lines = self.list(&name, &found);
        if !found.is_empty() {
            let why = "Nothing is removed, since that may be another pilot's. Say /unrank #NUMBER.";
            lines.push(why.to_owned());
        }
        lines
    }
}

fn top(board: &Board) -> Vec<String> {
    let line = |heading: String, entries: Vec<String>| {
        let entries = (1..=IN_A_LINE).zip(entries);
        let entries = Vec::from_iter(entries.map(|(place, it)| format!("{place}. {it}")));
        (!entries.is_empty()).then(|| format!("{heading}: {}.", entries.join(", ")))
    };
    let best = (board.best.iter()).map(|it| format!("{} {}", it.nick, rating(it)));
    let laps = (board.laps.iter()).map(|it| format!("{} {}", it.nick, seconds(it.millis)));
    let best = line(format!("The best of {}", board.pilots), best.collect());
    let laps = line("The fastest laps".to_owned(), laps.collect());
    best.into_iter().chain(laps).collect()
}

fn rating(row: &Row) -> String {
    format!(
        "{}{}",
        row.rating,
        if row.is_provisional { "?" } else { "" }
    )
}

fn seconds(millis: u32) -> String {
    format!("{:.2} s", f64::from(millis) / 1000.0)
}
