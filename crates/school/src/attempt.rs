//! One try at a lesson, judged step by step from the world.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use xpilot_formats::map::Post;
use xpilot_formats::options::Rules;
use xpilot_goals::{Goal, Verdict};
use xpilot_motion::clicks::to_pixels;
use xpilot_pilot::{Heading, Key, Pace, PilotId, View, Viewport};
use xpilot_sim::{Command, Event, ObjectClass, Placement, Thing, World};

use crate::mistake::Moment;
use crate::tutor::Tutor;
use crate::{Exercise, Lesson, Mark, MarkKind, Mishap, Pass, Report, Subject, Supply};

/// In seconds: how long the wreck is watched, and how long the next attempt still says why.
const WRECK_TIME: f32 = 1.0;
const MISHAP_TIME: f32 = 2.0;
/// Seconds for which a key counts as just used. A torpedo is under way for less.
const KEY_MEMORY: f32 = 5.0;
const VIEWPORT: Viewport = Viewport {
    size: IVec2::splat(Viewport::MAX_SIDE),
    sparks: 0,
};

pub(crate) struct Attempt {
    pub(crate) lesson: Arc<Lesson>,
    /// Steps that it has followed. Every other time here is a value of this.
    steps: u32,
    /// When the pilot first moved, so that reading takes no time.
    started: Option<u32>,
    ended: Option<(u32, Result<Pass, Mishap>)>,
    /// What ended the attempt before this one.
    last_mishap: Option<Mishap>,
    done: usize,
    /// What is left of the present exercise's goal.
    goal: Goal,
    /// Targets that went before their exercise. They count for it, as they may never come back.
    early_targets: Vec<Event>,
    met_since: Option<u32>,
    key_used: Option<u32>,
    mark: Option<Mark>,
    tutor: Tutor,
    view: View,
}

impl Attempt {
    pub(crate) fn new(lesson: Arc<Lesson>) -> Self {
        Self {
            goal: lesson.exercises[0].goal.clone(),
            lesson,
            steps: 0,
            started: None,
            ended: None,
            last_mishap: None,
            done: 0,
            early_targets: Vec::new(),
            met_since: None,
            key_used: None,
            mark: None,
            tutor: Tutor::default(),
            view: View::default(),
        }
    }

    /// The next attempt, once this one has failed and its wreck has been seen.
    pub(crate) fn retry(&self) -> Option<Self> {
        let (when, outcome) = self.ended?;
        let last_mishap = Some(outcome.err()?);
        (self.since(when) >= WRECK_TIME).then(|| Self {
            last_mishap,
            ..Self::new(Arc::clone(&self.lesson))
        })
    }

    /// Whether a whole tick has shown the ships on their bases.
    pub(crate) fn is_set_up(&self) -> bool {
        self.steps > Pace::of(&self.lesson.rules).steps().into()
    }

    pub(crate) fn report(&self) -> Report {
        let outcome = (self.ended.map(|it| it.1)).or(self.last_mishap.map(Err));
        let (subject, words) = match (outcome, self.tutor.advice()) {
            (Some(Ok(pass)), _) => (Subject::Pass(pass), self.lesson.farewell.clone()),
            (Some(Err(mishap)), _) => (Subject::Mishap(mishap), mishap.words()),
            (None, Some(mistake)) => (Subject::Mistake(mistake), mistake.words()),
            (None, None) => (Subject::Exercise, self.exercise().words.clone()),
        };
        Report {
            words,
            subject,
            done: self.done,
            mark: self.mark.filter(|_| self.ended.is_none()),
            seconds: self.clock(),
        }
    }

    /// Judges the step that has just run, and gives the commands for the next.
    pub(crate) fn follow(&mut self, world: &World, me: PilotId) -> Vec<Command> {
        self.steps = self.steps.saturating_add(1);
        if self.ended.is_some() || !world.view_into(me, VIEWPORT, &mut self.view) {
            return Vec::new();
        }
        let mut commands = Vec::new();
        let base = &world.map().bases()[0];
        if self.steps == 1 {
            let team = base
                .team
                .filter(|_| world.team(me).is_some_and(|it| Some(it) != base.team));
            commands.extend(team.map(|team| Command::ChangeTeam(me, team)));
            commands.push(put_on(base, me, world.rules()));
            commands.extend(self.exercise().rules.iter().cloned().map(Command::Set));
        } else {
            match self.judge(world, me) {
                Err(mishap) => self.ended = Some((self.steps, Err(mishap))),
                Ok(true) => commands.extend(self.go_on()),
                Ok(false) => {}
            }
        }
        if self.ended.is_none() {
            self.mark = self.find_mark(world, me);
            self.watch(world, me);
            if self.last_mishap.is_some() {
                self.tutor.hush();
            }
            if self.done > 0 || self.since(0) >= MISHAP_TIME {
                self.last_mishap = None;
            }
            commands.extend(self.restock(world));
            commands.extend(self.hold_robots(world, me));
        }
        commands
    }

    fn exercise(&self) -> &Exercise {
        &self.lesson.exercises[self.done]
    }

    fn seconds(&self, steps: u32) -> f32 {
        (f64::from(steps) / Pace::steps_a_second(&self.lesson.rules)) as f32
    }

    fn since(&self, step: u32) -> f32 {
        self.seconds(self.steps - step)
    }

    fn clock(&self) -> f32 {
        let end = self.ended.map_or(self.steps, |it| it.0);
        let seconds = self.seconds(end - self.started.unwrap_or(end));
        (seconds * 10.0).round() / 10.0
    }

    /// Whether the present exercise is done.
    fn judge(&mut self, world: &World, me: PilotId) -> Result<bool, Mishap> {
        for event in world.events() {
            if let Event::Killed { victim, cause } = event
                && *victim == me
            {
                return Err(Mishap::of(cause));
            }
        }
        let (exercise, now) = (&self.lesson.exercises[self.done], self.steps);
        if let Some(ship) = world.ship_state(me) {
            // A client raises a new ship's shield by itself, and a pointer turns it with no key.
            let facing = Heading::new(world.map().bases()[0].direction.into());
            if ship.keys.iter().any(|key| key != Key::Shield) || self.view.hud.heading != facing {
                self.started.get_or_insert(now);
            }
            if exercise.with.is_some_and(|key| ship.keys.contains(key)) {
                self.key_used = Some(now);
            }
        }
        let is_fair = exercise.with.is_none()
            || (self.key_used).is_some_and(|when| self.since(when) <= KEY_MEMORY);
        if !matches!(self.goal, Goal::Destroy(_)) {
            let is_target = |it: &&Event| matches!(it, Event::TargetDestroyed { .. });
            (self.early_targets).extend(world.events().iter().filter(is_target).cloned());
        } else if let Some(event) = self.early_targets.pop()
            && self.goal.hear(me, &[event]).is_some()
        {
            return Ok(true);
        }
        match self.goal.hear(me, world.events()) {
            Some(Verdict::Met) if is_fair => return Ok(true),
            Some(Verdict::Met) => return Err(Mishap::WrongMeans),
            Some(Verdict::Failed) => return Err(Mishap::Beaten),
            None => {}
        }
        if self.view.hud.flying && self.view.hud.fuel == 0 && self.started.is_some() {
            return Err(Mishap::OutOfFuel);
        }
        let verdict = (self.goal).look_within(exercise.radius, &self.view, world.map().extent());
        self.met_since = (verdict.is_some() && is_fair).then(|| self.met_since.unwrap_or(now));
        Ok((self.met_since).is_some_and(|when| self.since(when) >= exercise.hold))
    }

    /// To the next exercise, whose rules it gives, or to the end.
    fn go_on(&mut self) -> Vec<Command> {
        self.started.get_or_insert(self.steps);
        self.done += 1;
        let Some(next) = self.lesson.exercises.get(self.done) else {
            let seconds = self.clock();
            let medal = self.lesson.medal(seconds);
            self.ended = Some((self.steps, Ok(Pass { seconds, medal })));
            return Vec::new();
        };
        (self.goal, self.met_since, self.key_used) = (next.goal.clone(), None, None);
        self.tutor.hush();
        next.rules.iter().cloned().map(Command::Set).collect()
    }

    /// The supply, if the pilot must fetch it.
    fn wanted_supply(&self) -> Option<Supply> {
        let is_wanted =
            |it: &Supply| self.goal == Goal::Collect(it.item) || self.view.hud.items[it.item] == 0;
        self.exercise().supply.filter(is_wanted)
    }

    fn restock(&self, world: &World) -> Option<Command> {
        let Supply { item, count, place } = self.wanted_supply()?;
        let lies_ready = (world.objects()).any(|it| it.class == ObjectClass::Pack(item));
        (!lies_ready).then_some(Command::Spawn {
            thing: Thing::Pack { item, count },
            position: place,
            velocity: Vec2::ZERO,
        })
    }

    /// Robots keep to their bases until the pilot is under way in the last exercise.
    fn hold_robots(&self, world: &World, me: PilotId) -> impl Iterator<Item = Command> {
        let are_free = self.started.is_some() && self.done + 1 == self.lesson.exercises.len();
        let robots = world.pilots().filter(move |&id| id != me && !are_free);
        (robots.zip(&world.map().bases()[1..])).map(|(id, base)| put_on(base, id, world.rules()))
    }

    fn find_mark(&self, world: &World, me: PilotId) -> Option<Mark> {
        let (exercise, view) = (self.exercise(), &self.view);
        let mut mark = match self.wanted_supply() {
            Some(supply) => Mark::of_supply(supply, world, view),
            None => Mark::of_goal(exercise, world, me, view)?,
        };
        if let Some(when) = self.met_since.filter(|_| exercise.hold > 0.0) {
            mark.held = self.since(when) / exercise.hold;
        }
        Some(mark)
    }

    fn watch(&mut self, world: &World, me: PilotId) {
        let Some(ship) = world.ship_state(me) else {
            return;
        };
        let extent = world.map().extent();
        let way = (self.mark).map(|mark| extent.offset(self.view.centre, mark.place));
        let misses =
            (world.shots()).filter_map(|shot| Some(extent.offset(shot, self.mark?.place).length()));
        let moment = Moment {
            goal: &self.goal,
            with: self.exercise().with,
            view: &self.view,
            ship,
            rules: world.rules(),
            extent,
            gravity: world.map().gravity_at(ship.craft.body.cell()),
            way,
            is_inside: (way.zip(self.mark)).is_some_and(|(way, mark)| way.length() <= mark.radius),
            travels: self.mark.is_some_and(|mark| mark.kind != MarkKind::Cross),
            lacks_item: self.wanted_supply().is_some(),
            nearest_miss: misses.fold(f32::INFINITY, f32::min),
        };
        let seconds = self.seconds(1);
        self.tutor.watch(seconds, |it| it.is_made(&moment));
    }
}

/// A fresh ship on a base.
fn put_on(base: &Post, pilot: PilotId, rules: &Rules) -> Command {
    let placement = Placement {
        position: to_pixels(base.position),
        velocity: Vec2::ZERO,
        heading: Heading::new(base.direction.into()),
        fuel: rules.initial_fuel as f32,
        shield: rules.allow_shields && rules.player_starts_shielded,
    };
    Command::Place(pilot, placement)
}
