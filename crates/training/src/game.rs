//! One game: a world, its pilots and its robots, from episode to episode.

use std::io;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xpilot_pilot::{Control, HandlingSet, Input, PilotId, View};
use xpilot_replay::{Recorder, Writer};
use xpilot_robots::{Character, Robot};
use xpilot_sim::{Cause, Command, Diplomacy, Entrant, Event, World};

use crate::course::Course;
use crate::dice::Dice;
use crate::helm::{Action, HANDLING, Helm, VIEWPORT};
use crate::observer::{OBSERVATION_LEN, Observation};
use crate::setup::{Setup, id_of};
use crate::start;
use xpilot_goals::{Goal, Verdict};

/// What a step has brought one pilot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Report {
    pub reward: f32,
    /// From the step that decides it until the episode ends.
    pub verdict: Option<Verdict>,
    /// The episode has ended: each pilot has a verdict, or the time is up.
    pub is_over: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Game {
    pub(crate) world: World,
    /// Those that are still in the game.
    pub(crate) robots: Vec<(PilotId, Robot)>,
    pub(crate) play: Play,
    /// For the next tick. It is empty between steps.
    commands: Vec<Command>,
}

/// The rest of a game, which is plain data.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Play {
    pub(crate) seeds: Dice,
    /// One for each pilot, once the first episode has begun.
    pub(crate) seats: Vec<Seat>,
    /// Those who are out, and leave the world in the next tick.
    leaving: Vec<PilotId>,
    episode: Episode,
    previous: Episode,
}

/// All that it takes to play an episode again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Episode {
    seed: u64,
    /// Those of all the pilots, step by step.
    actions: Vec<Action>,
    /// The world's, once the next episode has begun.
    digest: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Seat {
    helm: Helm,
    goal: Goal,
    verdict: Option<Verdict>,
    /// It has been told its verdict.
    is_out: bool,
    /// At its last observation.
    course: Option<Course>,
    /// These two last for a step. A pilot for whom a robot stands in has no input.
    #[serde(skip)]
    input: Option<Input>,
    #[serde(skip)]
    kills: u16,
}

/// Working space, which one thread uses for game after game. It shares no line of the cache
/// with another thread's.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Scratch {
    view: View,
    recorder: Option<Recorder>,
}

impl Game {
    /// It has no episode yet.
    pub(crate) fn new(setup: &Setup, seed: u64) -> Self {
        Self {
            world: setup.world.with_seed(seed),
            robots: Vec::new(),
            commands: Vec::new(),
            play: Play {
                seeds: Dice::new(seed),
                seats: Vec::new(),
                leaving: Vec::new(),
                episode: Episode::default(),
                previous: Episode::default(),
            },
        }
    }

    pub(crate) fn has_begun(&self) -> bool {
        !self.play.seats.is_empty()
    }

    pub(crate) fn is_over(&self, setup: &Setup) -> bool {
        let Play { seats, episode, .. } = &self.play;
        let is_reached = |most: usize| episode.actions.len() >= most.saturating_mul(seats.len());
        seats.iter().all(|it| it.is_out) || setup.settings.max_steps.is_some_and(is_reached)
    }

    /// Begins the next episode.
    pub(crate) fn reset(&mut self, setup: &Setup, scratch: &mut Scratch, out: &mut [Observation]) {
        let play = &mut self.play;
        if !play.episode.actions.is_empty() {
            play.episode.digest = self.world.digest();
            std::mem::swap(&mut play.episode, &mut play.previous);
            play.episode.actions.clear();
        }
        play.episode.seed = play.seeds.seed();
        self.world.reset(play.episode.seed);
        self.begin(setup, scratch, out);
    }

    /// Fills the empty world.
    fn begin(&mut self, setup: &Setup, scratch: &mut Scratch, out: &mut [Observation]) {
        let (settings, seed) = (&setup.settings, self.world.seed());
        let commands = &mut self.commands;
        self.robots.clear();
        self.play.seats.clear();
        self.play.leaving.clear();
        let starts = start::deal(setup, &mut Dice::new(seed));
        for (ship, (goal, placement)) in starts.into_iter().enumerate() {
            let (id, team, is_pilot) = (id_of(ship), setup.team(ship), ship < settings.pilots);
            let shape = Arc::clone(if is_pilot {
                &setup.ship
            } else {
                &setup.robot_ship
            });
            let mut handling = HANDLING;
            if let Some(skill) = setup.skill(ship) {
                let mut character = Character::default();
                character.skill = skill;
                let robot = Robot::new(id, team, character, seed);
                handling = robot.handling();
                self.robots.push((id, robot));
            }
            commands.push(Command::Join(
                id,
                match is_pilot {
                    true => Entrant::human(shape, team),
                    false => Entrant::robot(shape, team),
                },
            ));
            let tune = |it| Command::Tune(id, HandlingSet::Active, it, handling.get(it));
            commands.extend(Control::ALL.map(tune));
            commands.extend(placement.map(|it| Command::Place(id, it)));
            let first_mate = (0..ship).find(|&it| team.is_none() && settings.are_friends(ship, it));
            if let Some(mate) = first_mate.map(id_of) {
                commands.push(Command::Ally(mate, Diplomacy::Invite(id)));
                commands.push(Command::Ally(id, Diplomacy::Accept(mate)));
            }
            if is_pilot {
                self.play.seats.push(Seat::new(Helm::new(id, team), goal));
            }
        }
        self.run_tick(setup, scratch);
        self.observe(setup, &mut scratch.view, out);
    }

    pub(crate) fn observe(&mut self, setup: &Setup, view: &mut View, out: &mut [Observation]) {
        for (seat, out) in self.play.seats.iter_mut().zip(out) {
            look(&self.world, seat.helm.me, view);
            seat.observe(setup, view, out);
        }
    }

    fn take(&mut self, setup: &Setup, actions: &[Action], out: &mut [Observation]) {
        self.play.episode.actions.extend(actions);
        for (ship, seat) in self.play.seats.iter_mut().enumerate() {
            let steers = !seat.is_out && setup.skill(ship).is_none();
            seat.input = steers.then(|| seat.helm.input(actions[ship]));
            if seat.is_out {
                out[ship] = [0.0; OBSERVATION_LEN];
            }
        }
    }

    fn give_orders(&mut self, setup: &Setup, view: &mut View) {
        let commands = &mut self.commands;
        for id in self.play.leaving.drain(..) {
            self.robots.retain(|robot| robot.0 != id);
            commands.push(Command::Leave(id));
        }
        let (world, seats) = (&self.world, &self.play.seats);
        commands
            .extend((seats.iter()).filter_map(|it| Some(Command::Input(it.helm.me, it.input?))));
        let Some(chart) = &setup.chart else {
            return;
        };
        for (id, robot) in &mut self.robots {
            let input = robot.coast(world.steps()).unwrap_or_else(|| {
                look(world, *id, view);
                let seat = seats.iter().find(|it| it.helm.me == *id);
                robot.fly_to(chart, view, seat.and_then(|it| it.goal.place()))
            });
            commands.push(Command::Input(*id, input));
        }
    }

    /// The commands go into its first step.
    fn run_tick(&mut self, setup: &Setup, scratch: &mut Scratch) {
        for _ in 0..self.world.pace().steps() {
            let events = match &mut scratch.recorder {
                Some(recorder) => recorder.step(&mut self.world, &self.commands),
                None => self.world.step(&self.commands),
            };
            self.commands.clear();
            if events.is_empty() {
                continue;
            }
            let playing = self.play.seats.iter_mut().filter(|it| it.verdict.is_none());
            playing.for_each(|seat| seat.hear(events));
            for event in events {
                match (event, &mut scratch.recorder) {
                    // A pilot is still to be shown its end, and leaves after that.
                    (&Event::Killed { victim, .. }, _)
                        if setup.settings.task.is_fight()
                            && usize::from(victim.0) > setup.settings.pilots =>
                    {
                        self.play.leaving.push(victim)
                    }
                    (&Event::Joined(id), Some(recorder)) => recorder.name(id, &setup.nick(id)),
                    _ => {}
                }
            }
        }
    }

    /// Plays the episode again beside a recorder. If it has no step yet, it takes the one before.
    pub(crate) fn record(&self, setup: &Setup) -> io::Result<Vec<u8>> {
        let (episode, digest) = match &self.play {
            Play {
                episode, previous, ..
            } if episode.actions.is_empty() && !previous.actions.is_empty() => {
                (previous, previous.digest)
            }
            Play { episode, .. } => (episode, self.world.digest()),
        };
        let (mut again, pilots) = (Self::new(setup, episode.seed), setup.settings.pilots);
        let mut scratch = Scratch {
            recorder: Some(Recorder::new(&again.world)),
            ..Scratch::default()
        };
        let mut out = vec![[0.0; OBSERVATION_LEN]; pilots];
        let mut reports = vec![Report::default(); pilots];
        again.begin(setup, &mut scratch, &mut out);
        for actions in episode.actions.chunks_exact(pilots) {
            let turn = Turn {
                game: &mut again,
                actions,
                out: &mut out,
                reports: &mut reports,
            };
            step(setup, &mut scratch, vec![turn]);
        }
        match scratch.recorder.filter(|_| again.world.digest() == digest) {
            Some(recorder) => recording(recorder, &again.world),
            None => Err(io::Error::other("the episode was begun by another release")),
        }
    }
}

/// One game's part in a step. There is an action, an observation and a report for each pilot.
pub(crate) struct Turn<'a> {
    pub(crate) game: &'a mut Game,
    pub(crate) actions: &'a [Action],
    pub(crate) out: &'a mut [Observation],
    pub(crate) reports: &'a mut [Report],
}

/// The games go through each stage together, since the code of one stage fits in a core's nearest
/// cache, and that of a whole step does not.
pub(crate) fn step(setup: &Setup, scratch: &mut Scratch, mut turns: Vec<Turn>) {
    for turn in &mut turns {
        turn.reports.fill(Report::default());
        turn.game.take(setup, turn.actions, turn.out);
    }
    for ticks_left in (0..setup.settings.frame_skip).rev() {
        (turns.iter_mut()).for_each(|turn| turn.game.give_orders(setup, &mut scratch.view));
        (turns.iter_mut()).for_each(|turn| turn.game.run_tick(setup, scratch));
        turns.retain_mut(|turn| turn.judge(setup, &mut scratch.view, ticks_left == 0));
    }
}

impl Turn<'_> {
    /// Looks at what a tick has done, and tells whether the step needs another.
    fn judge(&mut self, setup: &Setup, view: &mut View, is_last: bool) -> bool {
        let Play { seats, leaving, .. } = &mut self.game.play;
        for (ship, seat) in seats.iter_mut().enumerate().filter(|it| !it.1.is_out) {
            if !is_last && seat.verdict.is_none() && seat.goal.place().is_none() {
                continue;
            }
            look(&self.game.world, seat.helm.me, view);
            seat.verdict = (seat.verdict).or_else(|| seat.goal.look(view, setup.map().extent()));
            if is_last || seat.verdict.is_some() {
                let pixels = seat.observe(setup, view, &mut self.out[ship]);
                let kills = std::mem::take(&mut seat.kills);
                self.reports[ship].reward = setup.settings.task.reward(pixels, kills, seat.verdict);
            }
            if seat.verdict.is_some() {
                (seat.is_out, seat.input) = (true, None);
                leaving.push(seat.helm.me);
            }
        }
        if !is_last && seats.iter().any(|it| !it.is_out) {
            return true;
        }
        let is_over = self.game.is_over(setup);
        for (seat, report) in self.game.play.seats.iter().zip(&mut *self.reports) {
            (report.verdict, report.is_over) = (seat.verdict, is_over);
        }
        false
    }
}

/// The bytes of all that a recorder has gathered of a world.
pub(crate) fn recording(mut recorder: Recorder, world: &World) -> io::Result<Vec<u8>> {
    recorder.cut(world);
    let mut writer = Writer::new(Vec::new())?;
    while let Some(take) = recorder.poll_take() {
        writer.write(take)?;
    }
    writer.finish()
}

/// One who is not in the game sees nothing, and does not fly.
fn look(world: &World, pilot: PilotId, view: &mut View) {
    if !world.view_into(pilot, VIEWPORT, view) {
        *view = View::default();
    }
}

impl Seat {
    fn new(mut helm: Helm, goal: Goal) -> Self {
        helm.destination = goal.place();
        Self {
            helm,
            goal,
            verdict: None,
            is_out: false,
            course: None,
            input: None,
            kills: 0,
        }
    }

    pub(crate) fn goal(&self) -> &Goal {
        &self.goal
    }

    /// Gives the pixels by which it has come nearer to its goal.
    fn observe(&mut self, setup: &Setup, view: &View, out: &mut Observation) -> f32 {
        let course = setup.observer.survey(view, &mut self.helm, out);
        let both = std::mem::replace(&mut self.course, course).zip(course);
        both.map_or(0.0, |(earlier, now)| now.progress_since(&earlier))
    }

    fn hear(&mut self, events: &[Event]) {
        let me = self.helm.me;
        if let Goal::Outlive(foes) = &self.goal {
            let is_own_kill = |event: &&Event| match event {
                Event::Killed { victim, cause } => {
                    killer(cause) == Some(me) && foes.contains(victim)
                }
                _ => false,
            };
            self.kills += events.iter().filter(is_own_kill).count() as u16;
        }
        self.verdict = self.goal.hear(me, events);
    }
}

fn killer(cause: &Cause) -> Option<PilotId> {
    match *cause {
        Cause::Shot { by } | Cause::Weapon { by, .. } | Cause::Explosion { by } => by,
        Cause::RunOver { by } => Some(by),
        _ => None,
    }
}
