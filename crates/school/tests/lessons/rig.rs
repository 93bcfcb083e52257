use std::sync::Arc;
use std::time::{Duration, Instant};

use xpilot_client::{Client, Game, Login, State};
use xpilot_pilot::{Input, Key, Keys, View};
use xpilot_robots::Robot;
use xpilot_school::{Lesson, Mishap, Mistake, Pass, Report, School, Subject, built_in};

pub(crate) const TICK: Duration = Duration::from_nanos(1_000_000_000 / 14 + 1);

pub(crate) struct Rig {
    pub(crate) school: School,
    pub(crate) client: Client,
    pub(crate) now: Instant,
    began: Instant,
    /// Each change of words, with its time in seconds.
    pub(crate) heard: Vec<(f32, Report)>,
}

pub(crate) fn lesson(name: &str) -> Arc<Lesson> {
    Arc::new(built_in(name).expect("it is built in"))
}

pub(crate) fn keys(keys: &[Key]) -> Input {
    Keys::from_iter(keys.iter().copied()).into()
}

impl Rig {
    pub(crate) fn new(name: &str) -> Self {
        Self::of(lesson(name), 1)
    }

    pub(crate) fn of(lesson: Arc<Lesson>, seed: u64) -> Self {
        let now = Instant::now();
        let (school, client) = School::open(now, lesson, Login::new("Cadet"), seed);
        Self {
            heard: vec![(0.0, school.report())],
            school,
            client,
            now,
            began: now,
        }
    }

    pub(crate) fn game(&self) -> Arc<Game> {
        match self.client.state() {
            State::Playing(game) => game,
            other => panic!("the pilot is not in the game: {other:?}"),
        }
    }

    pub(crate) fn view(&self) -> View {
        let view = self.school.world().view(self.game().me, Robot::VIEWPORT);
        view.expect("the pilot is in the world")
    }

    pub(crate) fn report(&self) -> Report {
        self.school.report()
    }

    pub(crate) fn seconds(&self) -> f32 {
        (self.now - self.began).as_secs_f32()
    }

    /// Runs to the end of a tick, which is when a robot wants its view.
    pub(crate) fn tick(&mut self, input: Input) {
        self.client.input(input);
        let until = self.now + TICK;
        loop {
            self.now = self.school.poll_timeout();
            self.school.serve(self.now, &mut self.client);
            let world = self.school.world();
            if world.steps().is_multiple_of(world.pace().steps().into()) || self.now > until {
                break;
            }
        }
        let report = self.report();
        if self
            .heard
            .last()
            .is_some_and(|it| it.1.words != report.words)
        {
            self.heard.push((self.seconds(), report));
        }
    }

    pub(crate) fn hold(&mut self, held: &[Key], seconds: f32) {
        let end = self.seconds() + seconds;
        while self.seconds() < end {
            self.tick(keys(held));
        }
    }

    /// Gives whether `is_there` came true in time.
    pub(crate) fn fly_until(
        &mut self,
        seconds: f32,
        mut pilot: impl FnMut(&Self) -> Input,
        is_there: impl Fn(&Self) -> bool,
    ) -> bool {
        let end = self.seconds() + seconds;
        while !is_there(self) && self.seconds() < end {
            let input = pilot(self);
            self.tick(input);
        }
        is_there(self)
    }

    pub(crate) fn pass(&self) -> Option<Pass> {
        match self.report().subject {
            Subject::Pass(pass) => Some(pass),
            _ => None,
        }
    }

    pub(crate) fn mistakes(&self) -> Vec<Mistake> {
        let mistake = |it: &(f32, Report)| match it.1.subject {
            Subject::Mistake(mistake) => Some(mistake),
            _ => None,
        };
        self.heard.iter().filter_map(mistake).collect()
    }

    pub(crate) fn mishaps(&self) -> Vec<Mishap> {
        let mishap = |it: &(f32, Report)| match it.1.subject {
            Subject::Mishap(mishap) => Some(mishap),
            _ => None,
        };
        self.heard.iter().filter_map(mishap).collect()
    }
}
