//! What the screen shows of a lesson.

use crate::{Mark, Medal, Mishap, Mistake, Words};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The one thing to say now.
    pub words: Words,
    pub subject: Subject,
    /// How many of the lesson's exercises are done.
    pub done: usize,
    pub mark: Option<Mark>,
    /// Game time since the pilot's first move.
    pub seconds: f32,
}

/// What the words are about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Exercise,
    Mistake(Mistake),
    /// It has ended an attempt. The next one begins by itself.
    Mishap(Mishap),
    /// The pilot flies on freely until another lesson is begun.
    Pass(Pass),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pass {
    /// Rounded to tenths, as the medal was judged.
    pub seconds: f32,
    pub medal: Medal,
}
