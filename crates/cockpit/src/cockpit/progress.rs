//! The cockpit's part in lessons and records.

use std::sync::Arc;

use xpilot_client::Game;
use xpilot_pilot::Tally;
use xpilot_records::Records;
use xpilot_school::{Lesson, Report, Subject};

use super::{Cockpit, situation};
use crate::sound::Sound;
use crate::teacher::Teacher;
use crate::{Counted, Link};

impl Cockpit {
    /// All that is kept, with what has been earned here.
    pub fn records(&self) -> &Records {
        &self.logbook.records
    }

    /// What has been earned and not yet [taken](Self::take_earned) is added to them.
    pub fn set_records(&mut self, mut records: Records) {
        records.add(&self.logbook.earned);
        if let Some(teacher) = &mut self.teacher
            && !matches!(teacher.report.subject, Subject::Pass(_))
        {
            teacher.best = records.lesson(&teacher.lesson.id);
        }
        self.logbook.records = records;
        self.redraw();
    }

    /// What is new since the last call, to be [added](Records::add) to what is stored.
    pub fn take_earned(&mut self) -> Option<Records> {
        Some(std::mem::take(&mut self.logbook.earned)).filter(|it| !it.is_empty())
    }

    /// Adds the pilot's part in a game that is being left to the records. The `tallies` count from
    /// that game's start, and only its own server knows them.
    pub fn leave_game(&mut self, tallies: &[Tally]) {
        // A game that is over has been counted.
        if let Some(game) =
            (self.game.as_ref()).filter(|it| !situation(it, &it.view).is_game_over())
            && let Some(tally) = tallies.iter().find(|it| it.pilot == game.me)
        {
            self.logbook.enter_unfinished(tally, game);
        }
    }

    /// Pass it on to the cockpit with which the pilot comes back to the same game.
    pub fn counted_mut(&mut self) -> &mut Counted {
        &mut self.logbook.counted
    }

    /// As [`follow`](Self::follow), in a lesson.
    pub(crate) fn attend(
        &mut self,
        game: &Arc<Game>,
        lesson: &Arc<Lesson>,
        report: Report,
        link: &mut impl Link,
    ) {
        // A key may have brought the new map in already, so the teacher remembers its own.
        let earlier = (self.teacher.take()).filter(|it| Arc::ptr_eq(&it.map, &game.map));
        let best = earlier
            .as_ref()
            .map_or(self.records().lesson(&lesson.id), |it| it.best);
        match earlier.map(|it| it.report) {
            // No frame shows the old ship gone, and the new one must have its shield held too.
            None => (self.controls.set_flying(false).into_iter()).for_each(|it| link.input(it)),
            Some(earlier) if earlier == report => {}
            Some(earlier) => {
                match report.subject {
                    _ if report.done <= earlier.done => {}
                    Subject::Pass(pass) => {
                        self.logbook.enter_pass(&lesson.id, pass);
                        self.ears.chime(Sound::Score);
                    }
                    _ => self.ears.chime(Sound::Checkpoint),
                }
                self.redraw();
            }
        }
        self.teacher = Some(Teacher {
            lesson: Arc::clone(lesson),
            map: Arc::clone(&game.map),
            report,
            best,
        });
        self.follow(game, link);
    }

    /// `last` is the game that came before, on the same map.
    pub(super) fn keep_log(&mut self, last: &Arc<Game>, game: &Arc<Game>) {
        if self.teacher.is_none()
            && !Arc::ptr_eq(last, game)
            && let Some(words) = self.logbook.follow(last, game)
        {
            self.tell(&words);
            self.ears.chime(Sound::Score);
        }
    }
}
