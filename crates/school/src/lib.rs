//! XPilot's flight school.
//!
//! A [`Lesson`] is an ordinary map and a few exercises. A [`School`] is one pilot's private server,
//! with no socket, thread or clock. It judges each step of the game, and gives a [`Report`] of what
//! to say and to mark on the screen.

mod attempt;
mod built_in;
mod lesson;
mod mark;
mod mishap;
mod mistake;
mod read;
mod report;
mod school;
mod tutor;
mod words;

pub use built_in::{built_in, built_in_names, syllabus};
pub use lesson::{Exercise, Lesson, Medal, Supply};
pub use mark::{Mark, MarkKind};
pub use mishap::Mishap;
pub use mistake::Mistake;
pub use report::{Pass, Report, Subject};
pub use school::School;
pub use words::Words;
