//! A visitor's lessons, in a game that is theirs alone.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;
use xpilot_client::{Client, Disconnect, Login};
use xpilot_cockpit::{Class, Cockpit, Lesson, syllabus};

use crate::limits;

/// Setting a lesson up is costly, so starts that are asked for sooner than this are taken together.
const START_PERIOD: Duration = Duration::from_millis(250);

pub(super) struct Schooling {
    class: Class,
    /// The lesson that is to start afresh, and from when one may.
    wanted: Option<Arc<Lesson>>,
    due: Instant,
    pub(super) last_pressed: Instant,
    pub(super) last_seen: Instant,
}

/// For the page's own buttons.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Stage {
    is_passed: bool,
    is_last: bool,
}

impl Schooling {
    /// An `id` that no lesson has gives the first.
    pub(super) fn open(now: Instant, id: &str, login: Login) -> (Self, Client) {
        let lesson = syllabus().iter().find(|it| it.id == id);
        let lesson = Arc::clone(lesson.unwrap_or(&syllabus()[0]));
        let (class, client) = Class::open(now, lesson, login, getrandom::u64().unwrap_or(0));
        let schooling = Self {
            class,
            wanted: None,
            due: now,
            last_pressed: now,
            last_seen: now,
        };
        (schooling, client)
    }

    pub(super) fn lesson(&self) -> &str {
        &self.class.lesson().id
    }

    pub(super) fn stage(&self) -> Stage {
        Stage {
            is_passed: self.class.pass().is_some(),
            is_last: self.class.next().is_none(),
        }
    }

    pub(super) fn again(&mut self) {
        self.wanted = Some(Arc::clone(self.class.lesson()));
    }

    /// Gives whether there is a next lesson.
    pub(super) fn go_on(&mut self) -> bool {
        self.wanted = self.class.next().cloned();
        self.wanted.is_some()
    }

    pub(super) fn poll_timeout(&self) -> Instant {
        self.class.poll_timeout()
    }

    pub(super) fn serve(
        &mut self,
        now: Instant,
        is_paused: bool,
        client: &mut Client,
        cockpit: &mut Cockpit,
    ) {
        if now
            >= (self.last_pressed + limits::IDLE_LESSON).min(self.last_seen + limits::HIDDEN_LESSON)
        {
            client.close(Disconnect::Ended(
                "the lesson was left alone for too long".into(),
            ));
        }
        // A start ends a pause, and must: a lesson that stands still cannot be set up.
        self.class.set_paused(is_paused);
        if let Some(lesson) = self.wanted.take_if(|_| now >= self.due) {
            self.due = now + START_PERIOD;
            self.class.begin(lesson);
        }
        self.class.serve(now, client, cockpit);
    }
}
