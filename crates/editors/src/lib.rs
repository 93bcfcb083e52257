//! The ship editor and the map editor, as egui widgets that need no window.
//!
//! An [`Editor`] reads and writes its own files. For all else, such as a test flight, it hands a
//! [`Request`] to whoever shows it.

#[cfg(test)]
mod author;
mod input;
mod map;
mod ship;
mod theme;
mod workspace;

use std::path::Path;

use xpilot_formats::{Diagnostic, Ship, Source};

pub use map::MapEditor;
pub use ship::ShipEditor;

/// An editor that is dropped with unsaved work leaves that work in its recovery file.
pub trait Editor {
    /// Gives it the pilot's config folder. From now on it keeps a recovery file there, and lists
    /// the files that it saves for the menu. It also offers any work that was left behind.
    fn keep_work_in(&mut self, config: &Path, browse: Browse);

    /// Fills `ui`, and takes its input.
    fn show(&mut self, ui: &mut egui::Ui) -> Option<Request>;

    /// For the window's title bar.
    fn title(&self) -> String;

    fn has_unsaved_work(&self) -> bool;

    /// Asks the author about unsaved work. Unless they cancel, a [`Request::Quit`] follows.
    fn ask_to_quit(&mut self);

    /// Tells the author what became of a request.
    fn tell(&mut self, outcome: Result<String, Diagnostic>);
}

/// Where Open and Save begin while the work has no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Browse {
    /// For an editor that was started by a command.
    CurrentFolder,
    /// The folder `maps` or `ships` in the config folder.
    OwnFolder,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Start this game, and show the editor again when it ends.
    TestFlight(TestFlight),
    /// Fly this ship from now on, also after a restart.
    UseShip(Box<Ship>),
    /// The author is done with the editor, and no work will be lost.
    Close,
    /// Likewise, with the whole program.
    Quit,
}

/// A game against robots, to try a map or a ship in.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TestFlight {
    /// Without one, the default map.
    pub map: Option<Source>,
    /// Without one, the pilot's usual ship.
    pub ship: Option<Box<Ship>>,
    /// Without a number, as many as the map suggests.
    pub robots: Option<usize>,
}
