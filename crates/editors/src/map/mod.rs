//! The map editor.

use std::path::Path;

use xpilot_formats::{Diagnostic, Source};

use crate::{Editor, Request, Solo, disk};

pub struct MapEditor {
    map: Option<Source>,
    news: String,
}

impl MapEditor {
    /// It offers the `examples` to start from.
    pub fn new(examples: Vec<Source>) -> Self {
        Self {
            map: examples.into_iter().next(),
            news: String::new(),
        }
    }

    /// # Errors
    /// The file cannot be read.
    pub fn open(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.map = Some(Source::decode(path.to_string_lossy(), &disk::read(path)?)?);
        Ok(())
    }
}

impl Editor for MapEditor {
    fn show(&mut self, ui: &mut egui::Ui) -> Option<Request> {
        let [fly, close] = ["Test flight", "Close"].map(|label| ui.button(label).clicked());
        ui.label(&self.news);
        let flight = fly.then(|| Solo {
            map: self.map.clone(),
            ..Solo::default()
        });
        flight
            .map(Request::TestFlight)
            .or(close.then_some(Request::Close))
    }

    fn title(&self) -> String {
        "Map editor".into()
    }

    fn has_unsaved_work(&self) -> bool {
        false
    }

    fn ask_to_quit(&mut self) {}

    fn tell(&mut self, outcome: Result<String, Diagnostic>) {
        self.news = outcome.unwrap_or_else(|error| error.message);
    }
}
