//! The ship editor.

mod board;
mod fleet;
mod parts;
mod preview;
mod report;
#[cfg(test)]
mod tests;

use std::path::Path;

use egui::{
    Align, Button, CentralPanel, Frame, Layout, Panel, ScrollArea, TextEdit, Ui, ViewportCommand,
};
use xpilot_formats::document::{Damage, Design, Document, ShipsDocument};
use xpilot_formats::ship::Part;
use xpilot_formats::{Diagnostic, Ship, counted};
use xpilot_workshop::edit::ship::rules;
use xpilot_workshop::own_files::OwnFiles;

use crate::workspace::{Editable, Event, Workspace};
use crate::{Browse, Editor, Request, TestFlight, input, theme};
use board::Board;
use preview::Preview;

/// In characters, for what is typed.
const CREDIT_LIMIT: usize = 60;

pub struct ShipEditor {
    workspace: Workspace<ShipsDocument>,
    examples: Vec<Ship>,
    /// Which of the file's ships is being drawn.
    current: usize,
    board: Board,
    preview: Preview,
    /// The shape as it is being typed, which may make no sense yet.
    typed: Option<String>,
}

impl ShipEditor {
    /// It begins with `mine`, and offers the `examples` to start from.
    pub fn new(mine: &Ship, examples: Vec<Ship>) -> Self {
        let mut editor = Self {
            workspace: Workspace::new(file_of(mine.into())),
            examples,
            current: 0,
            board: Board::default(),
            preview: Preview::default(),
            typed: None,
        };
        editor.choose(0);
        editor
    }

    /// Opens a file of ships or an example by its name, or names a new one.
    ///
    /// # Errors
    /// The file is there and cannot be read.
    pub fn open(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let is_named = |name: &str| path.as_os_str().eq_ignore_ascii_case(name);
        let example = self
            .examples
            .iter()
            .find(|ship| ship.name().is_some_and(is_named));
        self.workspace
            .open_or_name(path, example.map(|ship| file_of(ship.into())))
    }

    /// A file without a ship shows an empty one, which is added once it is drawn on.
    fn design(&self) -> Design {
        self.workspace
            .document()
            .get(self.current)
            .cloned()
            .unwrap_or_default()
    }

    fn damage(&self) -> Option<&Damage> {
        self.workspace.document().damage(self.current)
    }

    /// A damaged ship's is the file's own text, which has the points that the design lacks.
    fn shape(&self, design: &Design) -> String {
        self.damage()
            .map_or_else(|| design.to_string(), |damage| damage.text.clone())
    }

    fn store(&mut self, design: Design) {
        let ships = self.workspace.history.edit();
        match ships.get(self.current) {
            Some(_) => ships.set(self.current, design),
            None => self.current = ships.push(design),
        }
    }

    /// Like [`store`](Self::store), but it asks first if a damaged ship would lose points.
    fn store_drawn(&mut self, design: Design) {
        if self.damage().is_some() {
            let mut ships = self.workspace.document().clone();
            ships.set(self.current, design.clone());
            if ships.damage(self.current).is_none() {
                let loss =
                    "Drawing on this ship drops the points of its text that could not be read.";
                return self.workspace.ask_before(ships, loss.into(), "Drop them");
            }
        }
        self.store(design);
    }

    fn choose(&mut self, index: usize) {
        (self.current, self.typed) = (index, None);
        self.board.begin(&self.design());
    }

    /// After an undo, the ship that it changed is the one to show.
    fn follow_history(&mut self, before: &ShipsDocument) {
        let ships = self.workspace.document();
        if ships != before {
            let count = ships.designs().len();
            let changed = (0..count).find(|&n| ships.get(n) != before.get(n));
            self.choose(changed.unwrap_or(count.saturating_sub(1)));
        }
    }

    /// Pasted ships join the file, so that nothing is lost. Only an empty one gives way.
    fn paste(&mut self, text: &str) {
        let found = ShipsDocument::read("clipboard", text.as_bytes()).unwrap_or_default();
        let found: Vec<_> = found
            .designs()
            .filter(|it| !it.points(Part::Outline).is_empty())
            .collect();
        if found.is_empty() {
            return self
                .workspace
                .refuse("The clipboard holds no ship, such as (shape: 15,0 -9,8 -9,-8)");
        }
        for &design in &found {
            if self.design() != Design::default() || self.damage().is_some() {
                self.current = self.workspace.document().designs().len();
            }
            self.store(design.clone());
        }
        self.choose(self.current);
        self.workspace
            .tell(Ok(format!("Pasted {}.", counted(found.len(), "ship"))));
    }

    fn copy(&mut self, ui: &Ui) {
        ui.ctx().copy_text(self.shape(&self.design()));
        self.workspace.tell(Ok("Copied the shape.".into()));
    }

    /// The ship, or else the author is told why it cannot fly.
    fn flyable(&mut self) -> Option<Box<Ship>> {
        let verdict = self.design().check().map_err(|mut found| {
            let mut error = found.swap_remove(0);
            error.message.insert_str(0, "The ship cannot fly: ");
            self.workspace.tell(Err(error));
        });
        verdict.ok().map(|(ship, _)| Box::new(ship))
    }

    fn shape_bar(&mut self, ui: &mut Ui, design: &mut Design) {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if ui.button("Paste").on_hover_text("Ctrl+V").clicked() {
                ui.memory_mut(|memory| memory.stop_text_input());
                ui.ctx().send_viewport_cmd(ViewportCommand::RequestPaste);
            }
            if ui.button("Copy").on_hover_text("Ctrl+C").clicked() {
                self.copy(ui);
            }
            let mut text = self.typed.take().unwrap_or_else(|| self.shape(design));
            let field = TextEdit::multiline(&mut text)
                .desired_rows(3)
                .desired_width(f32::INFINITY);
            let response = ScrollArea::vertical()
                .show(ui, |ui| ui.add(field).accessible_name("Shape"))
                .inner;
            // A damaged ship keeps its text until what is typed has mended all of it.
            let is_damaged = |typed: ShipsDocument| typed.damage(0).is_some();
            if response.changed()
                && !(self.damage().is_some()
                    && ShipsDocument::read("shape", text.as_bytes()).is_ok_and(is_damaged))
                && let Some(parsed) = Design::parse(&text)
            {
                self.store(parsed.clone());
                *design = parsed;
                ui.ctx().request_repaint();
            }
            self.typed = response.has_focus().then_some(text);
        });
    }
}

impl Editable for ShipsDocument {
    const ENDING: &'static str = "shp";

    fn empty() -> Self {
        Self::new()
    }

    fn own_files(config: &Path) -> OwnFiles {
        OwnFiles::ships(config)
    }

    fn plain_text(&self) -> String {
        let text = |(index, design): (usize, &Design)| match self.damage(index) {
            Some(damage) => format!("{}\n\n", damage.text),
            None => format!("{design}\n\n"),
        };
        self.designs().enumerate().map(text).collect()
    }
}

fn file_of(design: Design) -> ShipsDocument {
    let mut ships = ShipsDocument::new();
    ships.push(design);
    ships
}

fn starts(ui: &mut Ui, examples: &[Ship]) -> Option<ShipsDocument> {
    let mut chosen = ui.button("An empty grid").clicked().then(Design::default);
    theme::caption(ui, "A copy of");
    for ship in [&Ship::default()].into_iter().chain(examples) {
        if ui
            .button(ship.name().unwrap_or("The default ship"))
            .clicked()
        {
            chosen = Some(ship.into());
        }
    }
    chosen.map(file_of)
}

fn credits(ui: &mut Ui, design: &mut Design) {
    for (label, text) in [("Name", &mut design.name), ("Author", &mut design.author)] {
        ui.horizontal(|ui| {
            ui.weak(format!("{label:6}"));
            let limit = CREDIT_LIMIT.max(text.chars().count());
            ui.add(
                TextEdit::singleline(text)
                    .char_limit(limit)
                    .desired_width(f32::INFINITY),
            )
            .accessible_name(label);
        });
    }
}

impl Editor for ShipEditor {
    fn keep_work_in(&mut self, config: &Path, browse: Browse) {
        self.workspace.keep_work_in(config, browse);
    }

    fn show(&mut self, ui: &mut Ui) -> Option<Request> {
        let before = self.workspace.document().clone();
        self.workspace
            .show(ui, false, |ui| starts(ui, &self.examples));
        let mut request = None;
        match self.workspace.take_event() {
            None => self.follow_history(&before),
            Some(Event::Began) => {
                self.choose(0);
                if self.workspace.document().get(0).is_none() {
                    self.workspace
                        .refuse("This file holds no ship. One that you draw is added at its end.");
                }
            }
            Some(Event::Leave(request)) => return Some(request),
            Some(Event::TestFlight) => {
                let robots = Some(self.workspace.robots);
                request = self.flyable().map(|ship| {
                    Request::TestFlight(TestFlight {
                        ship: Some(ship),
                        robots,
                        map: None,
                    })
                });
            }
        }
        let has_keys = !self.workspace.is_covered() && !ui.ctx().egui_wants_keyboard_input();
        for event in input::events(ui).into_iter().filter(|_| has_keys) {
            match event {
                egui::Event::Copy => self.copy(ui),
                egui::Event::Paste(text) => self.paste(&text),
                _ => {}
            }
        }
        self.workspace
            .status(ui, self.board.hint(), &self.board.place());

        let side = |panel: Panel, width| {
            panel
                .frame(theme::panel())
                .resizable(false)
                .exact_size(width)
        };
        side(Panel::left("parts"), 236.0).show(ui, |ui| {
            parts::show(ui, &self.design(), &mut self.board.tool);
            ui.separator();
            if let Some(index) = fleet::show(ui, &mut self.workspace, self.current) {
                self.choose(index);
            }
        });
        let mut design = self.design();
        let rules = rules(&design);
        side(Panel::right("report"), 290.0).show(ui, |ui| {
            credits(ui, &mut design);
            self.preview.show(ui, &design);
            if ui
                .add_sized([ui.available_width(), 26.0], Button::new("Use as my ship"))
                .clicked()
            {
                request = self.flyable().map(Request::UseShip);
            }
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| report::show(ui, self.damage(), &rules));
        });
        side(Panel::bottom("shape"), 72.0).show(ui, |ui| self.shape_bar(ui, &mut design));
        CentralPanel::default()
            .frame(Frame::new().fill(egui::Color32::BLACK))
            .show(ui, |ui| {
                if has_keys {
                    self.board.take_keys(ui, &mut design);
                }
                if let Err(full) =
                    self.board
                        .show(ui, &mut design, &rules, !self.workspace.is_covered())
                {
                    self.workspace.refuse(full);
                }
            });
        if design != self.design() {
            self.store_drawn(design);
            ui.ctx().request_repaint();
        }
        self.workspace.end_frame(ui);
        request
    }

    fn title(&self) -> String {
        format!("{} - Ship editor", self.workspace.title())
    }

    fn has_unsaved_work(&self) -> bool {
        self.workspace.has_unsaved_work()
    }

    fn ask_to_quit(&mut self) {
        self.workspace.ask_to_quit();
    }

    fn tell(&mut self, outcome: Result<String, Diagnostic>) {
        self.workspace.tell(outcome);
    }
}
