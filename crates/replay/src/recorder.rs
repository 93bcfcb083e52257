//! Gathering what happens in a game. It only copies, so that a step does not feel it.

use std::collections::VecDeque;

use glam::IVec2;
use xpilot_pilot::PilotId;
use xpilot_sim::{Command, Event, World};

use crate::container::Label;
use crate::stored::{Entry, StepBudget, clipped};

/// A flood of commands ends a take early, well before it outgrows a block.
const CROWDED: usize = 1 << 16;

#[derive(Debug)]
pub(crate) enum Happening {
    Begin(Box<World>),
    /// Before a step's commands, with what is left for them.
    Budget(StepBudget),
    Command(Command),
    Ready(Box<Entry>),
    Step,
    /// The world has changed in a way that was not noted.
    Gap,
}

/// Up to a second of a game, for a [`Writer`](crate::Writer).
#[derive(Debug, Default)]
pub struct Take {
    pub(crate) happenings: Vec<Happening>,
    pub(crate) label: Label,
}

/// Follows one world at a time, from its making on. It does no I/O.
#[derive(Debug)]
pub struct Recorder {
    current: Take,
    finished: VecDeque<Take>,
    /// How the world was left.
    mark: Mark,
}

impl Recorder {
    /// `world` has taken no step yet, and from now on changes only through [`step`](Self::step).
    /// Otherwise a [`Writer`](crate::Writer) refuses the take.
    pub fn new(world: &World) -> Self {
        let mut recorder = Self {
            current: Take::default(),
            finished: VecDeque::new(),
            mark: mark(world),
        };
        recorder.change_world(world, world);
        recorder
    }

    /// Goes on with a world that has taken no step yet, as when the map changes.
    pub fn change_world(&mut self, old: &World, new: &World) {
        self.cut(old);
        (self.current.happenings).push(Happening::Begin(Box::new(new.clone())));
        self.mark = mark(new);
        self.cut(new);
    }

    /// Does [`World::step`], and notes it.
    pub fn step<'a>(&mut self, world: &'a mut World, commands: &[Command]) -> &'a [Event] {
        self.current.label.rate = rate(world);
        if self.current.label.is_full() || self.current.happenings.len() > CROWDED {
            self.cut(world);
        }
        self.check(world);
        let happenings = &mut self.current.happenings;
        happenings.push(Happening::Budget(StepBudget::new(world)));
        happenings.extend(commands.iter().cloned().map(Happening::Command));
        happenings.push(Happening::Step);
        self.current.label.steps += 1;
        world.step(commands);
        self.mark = mark(world);
        world.events()
    }

    /// Names a pilot or a tank, after the step in which it has arrived.
    pub fn name(&mut self, PilotId(pilot): PilotId, nick: &str) {
        let nick = clipped(nick);
        self.note(Entry::Name { pilot, nick });
    }

    /// A line of chat or news, for all who watch.
    pub fn say(&mut self, text: &str) {
        self.note(Entry::Say(clipped(text)));
    }

    /// Points that float over a block in one pilot's view.
    pub fn award(&mut self, PilotId(pilot): PilotId, points: f32, cell: IVec2, label: &str) {
        self.note(Entry::Award {
            pilot,
            points,
            cell: cell.into(),
            label: clipped(label),
        });
    }

    /// Ends the take now, if anything has happened. Call it before the last
    /// [`poll_take`](Self::poll_take); otherwise a take ends with each second of the game.
    pub fn cut(&mut self, world: &World) {
        self.check(world);
        if !self.current.happenings.is_empty() {
            (self.current.label.rate, self.current.label.digest) = (rate(world), world.digest());
            self.finished.push_back(std::mem::take(&mut self.current));
        }
    }

    /// The oldest take that has ended.
    pub fn poll_take(&mut self) -> Option<Take> {
        self.finished.pop_front()
    }

    fn check(&mut self, world: &World) {
        if self.mark != mark(world) {
            self.current.happenings.push(Happening::Gap);
        }
    }

    fn note(&mut self, entry: Entry) {
        (self.current.happenings).push(Happening::Ready(Box::new(entry)));
    }
}

/// It tells of a step, a reset or a restore that was not noted. Only a playback's digests can tell of
/// a restore to another course of the same game at the same step.
type Mark = (u64, u64, bool);

fn mark(world: &World) -> Mark {
    (world.steps(), world.seed(), world.shares_bases())
}

/// Steps a second.
fn rate(world: &World) -> f32 {
    Label::nearest_rate(world.rules().ticks_per_second() * f32::from(world.pace().steps()))
}
