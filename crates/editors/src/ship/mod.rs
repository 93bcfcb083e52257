//! The ship editor.

use std::path::Path;

use xpilot_formats::{Diagnostic, Ship, Source};

use crate::{Editor, Request, Solo, disk};

pub struct ShipEditor {
    text: String,
    news: String,
}

impl ShipEditor {
    /// It begins with `mine`, and offers the `examples` to start from.
    pub fn new(mine: &Ship, _examples: Vec<Ship>) -> Self {
        Self {
            text: mine.to_long(),
            news: String::new(),
        }
    }

    /// # Errors
    /// The file cannot be read.
    pub fn open(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.text = Source::decode(path.to_string_lossy(), &disk::read(path)?)?
            .text()
            .to_owned();
        Ok(())
    }
}

impl Editor for ShipEditor {
    fn show(&mut self, ui: &mut egui::Ui) -> Option<Request> {
        let [fly, keep, close] =
            ["Test flight", "Use as my ship", "Close"].map(|label| ui.button(label).clicked());
        ui.label(&self.news);
        ui.text_edit_multiline(&mut self.text);
        let ship = Ship::parse(&self.text).ok().map(|(ship, _)| Box::new(ship));
        match ship {
            ship if fly => Some(Request::TestFlight(Solo {
                ship,
                ..Solo::default()
            })),
            Some(ship) if keep => Some(Request::UseShip(ship)),
            _ => close.then_some(Request::Close),
        }
    }

    fn title(&self) -> String {
        "Ship editor".into()
    }

    fn has_unsaved_work(&self) -> bool {
        false
    }

    fn ask_to_quit(&mut self) {}

    fn tell(&mut self, outcome: Result<String, Diagnostic>) {
        self.news = outcome.unwrap_or_else(|error| error.message);
    }
}
