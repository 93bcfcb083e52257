//! A flight school that feeds a cockpit.

use std::sync::Arc;
use std::time::{Duration, Instant};

use xpilot_client::{Client, Login, State};
use xpilot_records::Records;
use xpilot_school::{Lesson, Pass, School, Subject, built_in_names, syllabus};

use crate::Cockpit;

/// Steps that are overdue by more are the school's to make up or to leave out.
const SLACK: Duration = Duration::from_millis(100);

/// The first lesson that the pilot has not passed, or else the first of all.
pub fn next_lesson(records: &Records) -> &'static Arc<Lesson> {
    let open = built_in_names().position(|id| records.lesson(id).is_none());
    &syllabus()[open.unwrap_or(0)]
}

/// Its place in the syllabus, from 0.
pub(crate) fn number_of(lesson: &Lesson) -> Option<usize> {
    built_in_names().position(|id| id == lesson.id)
}

/// One pilot's stay at the flight school. It takes the place of the client's socket and timer.
pub struct Class {
    school: School,
}

impl Class {
    /// Also gives the pilot's client, which is in the game already.
    pub fn open(now: Instant, lesson: Arc<Lesson>, mut login: Login, seed: u64) -> (Self, Client) {
        // The school answers at once, so there is nothing to foresee.
        login.predicts = false;
        let (school, client) = School::open(now, lesson, login, seed);
        (Self { school }, client)
    }

    /// Call it after anything has been asked of the client, and at [`poll_timeout`](Self::poll_timeout).
    pub fn serve(&mut self, now: Instant, client: &mut Client, cockpit: &mut Cockpit) {
        // Each frame arrives when it was due, however the calls fall, and so motion is even.
        while (now.checked_duration_since(self.poll_timeout())).is_some_and(|late| late < SLACK) {
            self.school.serve(self.poll_timeout(), client);
        }
        self.school.serve(now, client);
        if let State::Playing(game) = client.state() {
            cockpit.attend(&game, self.lesson(), self.school.report(), client);
            self.school.serve(now, client);
        }
    }

    pub fn poll_timeout(&self) -> Instant {
        self.school.poll_timeout()
    }

    pub fn lesson(&self) -> &Arc<Lesson> {
        self.school.lesson()
    }

    /// The lesson after this one. The last has none, and neither has an author's.
    pub fn next(&self) -> Option<&'static Arc<Lesson>> {
        syllabus().get(number_of(self.lesson())? + 1)
    }

    /// Once this attempt has succeeded.
    pub fn pass(&self) -> Option<Pass> {
        match self.school.report().subject {
            Subject::Pass(pass) => Some(pass),
            _ => None,
        }
    }

    pub fn begin(&mut self, lesson: Arc<Lesson>) {
        self.school.begin(lesson);
    }

    pub fn restart(&mut self) {
        self.school.restart();
    }

    /// Holds the game and its clock still, as for a menu.
    pub fn set_paused(&mut self, paused: bool) {
        self.school.set_paused(paused);
    }
}
