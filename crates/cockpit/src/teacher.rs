//! A lesson's report, as words and marks for the screen.

use std::sync::Arc;

use xpilot_client::controls::{Action, Controls};
use xpilot_formats::Map;
use xpilot_pilot::Key;
use xpilot_scene::{Banner, Colour, KeyHint, LessonCard, Marker, MarkerShape};
use xpilot_school::{Lesson, Mark, MarkKind, Medal, Pass, Report, Subject, built_in_names};

use crate::class::number_of;
use crate::coach::Advice;
use crate::{Button, Place, hints};

/// The colour in which a medal is shown.
pub fn medal_colour(medal: Medal) -> Colour {
    Colour(match medal {
        Medal::Bronze => [0xd9, 0x8a, 0x4f, 0xff],
        Medal::Silver => [0xd5, 0xde, 0xf0, 0xff],
        Medal::Gold => [0xff, 0xd4, 0x3b, 0xff],
    })
}

/// One attempt at a lesson.
pub(crate) struct Teacher {
    pub(crate) lesson: Arc<Lesson>,
    /// As the client has it. Each attempt brings a new one.
    pub(crate) map: Arc<Map>,
    pub(crate) report: Report,
    /// Before this attempt.
    pub(crate) best: Option<Pass>,
}

impl Teacher {
    pub(crate) fn is_correcting(&self) -> bool {
        matches!(
            self.report.subject,
            Subject::Mistake(_) | Subject::Mishap(_)
        )
    }

    /// With `touch`, controls are named by their buttons.
    pub(crate) fn advice(&self, controls: &Controls, touch: bool) -> Advice {
        let name = |key| {
            let action = Action::Game(key);
            let name = match touch {
                true => button_for(key).map(|it| format!("\"{}\"", it.label())),
                false => controls.labels(action).next(),
            };
            name.unwrap_or_else(|| format!("\"{}\" (which has no key)", action.label()))
        };
        Advice {
            words: self.report.words.spell(name),
            item: None,
            buttons: self.report.words.keys().filter_map(button_for).collect(),
        }
    }

    pub(crate) fn key_hints(&self, controls: &Controls) -> Vec<KeyHint> {
        let is_last = number_of(&self.lesson).is_none_or(|it| it + 1 == built_in_names().len());
        let onward = match self.report.subject {
            _ if is_last => "leave the school",
            Subject::Pass(_) => "next lesson",
            _ => "skip",
        };
        let entries = [
            (Action::School, onward),
            (Action::Again, "again"),
            (Action::Menu, "menu"),
        ];
        let hint = |(action, does)| hints::hint(&[action], does, controls);
        entries.into_iter().filter_map(hint).collect()
    }

    pub(crate) fn card(&self) -> LessonCard {
        let (lesson, report) = (&self.lesson, &self.report);
        let number = number_of(lesson).map(|it| format!("{}/{} ", it + 1, built_in_names().len()));
        let best = self.best.map(|it| format!("  Best {:.1} s", it.seconds));
        let (gold, silver) = (lesson.gold, lesson.silver);
        LessonCard {
            title: number.unwrap_or_default() + &lesson.title,
            done: report.done,
            exercises: lesson.exercises.len(),
            seconds: report.seconds,
            targets: format!(
                "Gold {gold} s  Silver {silver} s{}",
                best.unwrap_or_default()
            ),
            marker: report.mark.map(marker),
            banner: match report.subject {
                Subject::Pass(pass) => Some(self.banner(pass)),
                _ => None,
            },
        }
    }

    fn banner(&self, Pass { seconds, medal }: Pass) -> Banner {
        let is_best = self.best.is_some_and(|best| seconds < best.seconds);
        let praise = if is_best { ", your best yet" } else { "" };
        let aim = match medal {
            Medal::Bronze => format!(". Silver takes {} s", self.lesson.silver),
            Medal::Silver => format!(". Gold takes {} s", self.lesson.gold),
            Medal::Gold => String::new(),
        };
        Banner {
            title: format!("{medal} medal").to_uppercase(),
            detail: format!("{seconds:.1} s{praise}{aim}"),
            colour: medal_colour(medal),
        }
    }
}

fn button_for(key: Key) -> Option<Button> {
    let mut buttons = Button::ALL.iter().copied();
    buttons.find(|it| it.action() == Action::Game(key) && it.place() != Place::Watching)
}

fn marker(mark: Mark) -> Marker {
    Marker {
        shape: match mark.kind {
            MarkKind::Ring => MarkerShape::Ring,
            MarkKind::Pad => MarkerShape::Pad,
            MarkKind::Cross => MarkerShape::Cross,
        },
        place: mark.place,
        radius: mark.radius,
        held: mark.held,
    }
}
