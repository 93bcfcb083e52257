//! The map editor.

mod canvas;
mod checker;
mod form;
mod overview;
mod palette;
mod problems;
mod resize;
#[cfg(test)]
mod tests;
mod toolbar;
mod tools;
mod view;

use std::path::Path;

use egui::{CentralPanel, Frame, Panel, Ui};
use glam::IVec2;
use xpilot_formats::document::{Document, MapDocument};
use xpilot_formats::{Diagnostic, Source, printable};
use xpilot_scene::Picture;
use xpilot_workshop::disk;
use xpilot_workshop::edit::map::Area;
use xpilot_workshop::generate::{Kind, Plan, WILD, any_seed};
use xpilot_workshop::own_files::OwnFiles;

use crate::workspace::{Editable, Event, Workspace};
use crate::{Browse, Editor, Request, TestFlight, theme};
use checker::Checker;
use form::Form;
use overview::Overview;
use palette::Palette;
use problems::Jump;
use resize::Resize;
use tools::Tools;
use view::MapView;

const NEW_SIZE: IVec2 = IVec2::new(48, 36);

pub struct MapEditor {
    workspace: Workspace<MapDocument>,
    examples: Vec<Source>,
    /// The examples that cannot be edited here.
    polygon_maps: Vec<Source>,
    tools: Tools,
    view: MapView,
    picture: Picture,
    overview: Overview,
    palette: Palette,
    checker: Checker,
    form: Form,
    tab: Tab,
    resize: Option<Resize>,
    hovered: Option<IVec2>,
    /// The block of the problem that was last jumped to.
    spotlight: Option<IVec2>,
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Problems,
    Options,
}

impl MapEditor {
    /// It begins with an empty map, and offers the `examples` to start from.
    pub fn new(examples: Vec<Source>) -> Self {
        let (polygon_maps, examples) = examples
            .into_iter()
            .partition(|map| map.text().starts_with('<'));
        Self {
            workspace: Workspace::new(MapDocument::empty()),
            examples,
            polygon_maps,
            tools: Tools::default(),
            view: MapView::default(),
            picture: Picture::default(),
            overview: Overview::default(),
            palette: Palette::default(),
            checker: Checker::default(),
            form: Form::default(),
            tab: Tab::Problems,
            resize: None,
            hovered: None,
            spotlight: None,
        }
    }

    /// Opens the map that a server would play for that name, or names a new one. An example goes by
    /// the first word of its name.
    ///
    /// # Errors
    /// The file is there, and cannot be read or is no map.
    pub fn open(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let example = self.examples.iter().find(|map| is_called(map, path));
        let file = disk::find_map(path);
        if file.is_err() && self.polygon_maps.iter().any(|map| is_called(map, path)) {
            return Err(is_of_polygons(&path.to_string_lossy()));
        }
        let example = match example {
            Some(map) => read(map.text()),
            None => path
                .as_os_str()
                .eq_ignore_ascii_case(WILD)
                .then(|| wild(Kind::Cave))
                .flatten(),
        };
        let file = file.unwrap_or_else(|_| path.into());
        self.workspace.open_or_name(&file, example)
    }

    fn begin(&mut self) {
        self.tools.drop_all();
        (self.view, self.picture, self.checker, self.spotlight) = Default::default();
        if self.workspace.saved().is_old() {
            self.workspace
                .protect_file("is a map of XPilot 1.x, and changes are saved in today's format");
        }
    }

    fn place(&self) -> String {
        let symbols = &self.workspace.document().symbols;
        let selected = self
            .tools
            .selection
            .map(|area| format!("{} x {} selected   ", area.size().x, area.size().y));
        let hovered = self.hovered.and_then(|cell| {
            Some(format!(
                "{}  {},{}   ",
                palette::name(symbols.get(cell)?),
                cell.x,
                cell.y
            ))
        });
        let size = symbols.size();
        format!(
            "{}{}{} x {} blocks",
            hovered.unwrap_or_default(),
            selected.unwrap_or_default(),
            size.x,
            size.y
        )
    }

    fn workbench(&mut self, ui: &mut Ui) {
        let is_live = !self.workspace.is_covered();
        // An undo may have made the map smaller.
        let whole = Area::of(&self.workspace.document().symbols);
        self.tools.selection = self.tools.selection.and_then(|area| area.within(whole));
        // A dialog would swallow the end of a drag.
        if !is_live {
            self.tools.release(&mut self.workspace.history);
        }
        if is_live && !ui.ctx().egui_wants_keyboard_input() {
            self.take_keys(ui);
        }
        if self
            .resize
            .as_mut()
            .is_some_and(|resize| resize.show(ui.ctx(), &mut self.workspace))
        {
            self.resize = None;
        }
        self.workspace.status(ui, self.tools.hint(), &self.place());
        Panel::top("tools")
            .frame(theme::panel())
            .show(ui, |ui| self.toolbar(ui));
        let side = |panel: Panel, width| {
            panel
                .frame(theme::panel())
                .resizable(false)
                .exact_size(width)
        };
        side(Panel::left("palette"), palette::WIDTH + 20.0).show(ui, |ui| {
            if let Some(symbol) = self.palette.show(ui, self.tools.symbol) {
                self.tools.take_up(symbol);
            }
        });
        side(Panel::right("inspector"), 290.0).show(ui, |ui| self.inspector(ui));
        CentralPanel::default()
            .frame(Frame::NONE)
            .show(ui, |ui| self.canvas(ui, is_live));
        self.checker.follow(
            self.workspace.document(),
            !self.tools.is_dragging(),
            ui.ctx(),
        );
        self.workspace.end_frame(ui);
    }

    fn inspector(&mut self, ui: &mut Ui) {
        self.overview.minimap(ui, &mut self.view);
        ui.horizontal(|ui| {
            let problems = match self.checker.findings().len() {
                0 => "Problems".to_owned(),
                count => format!("Problems ({count})"),
            };
            ui.selectable_value(&mut self.tab, Tab::Problems, problems);
            ui.selectable_value(&mut self.tab, Tab::Options, "Options");
            if !self.checker.is_current(self.workspace.document()) {
                ui.weak("Checking");
            }
        });
        ui.separator();
        if self.tab == Tab::Options {
            return self.form.show(ui, self.workspace.history.edit());
        }
        match problems::show(ui, &self.checker, self.spotlight) {
            Some(Jump::Cell(cell)) => {
                self.spotlight = Some(cell);
                self.view.look_at(cell);
            }
            Some(Jump::Option(name)) => {
                self.tab = Tab::Options;
                self.form.search = name.to_owned();
            }
            None => {}
        }
    }

    fn test_flight(&self) -> Request {
        let map = Some(self.workspace.document().source());
        Request::TestFlight(TestFlight {
            map,
            ship: None,
            robots: Some(self.workspace.robots),
        })
    }
}

impl Editable for MapDocument {
    const ENDING: &'static str = "xp";

    fn empty() -> Self {
        Self::new(NEW_SIZE)
    }

    fn check_name(path: &Path) -> Result<(), Diagnostic> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let lower_case = name.to_lowercase();
        match lower_case.trim_end_matches(".gz").rsplit_once('.') {
            Some((_, "xp2" | "xpd")) => Err(is_of_polygons(&name)),
            Some((_, "svg")) => {
                let message = format!(
                    "this editor is for block maps, and {name} names a drawing: open that in Inkscape"
                );
                Err(Diagnostic::error("polygon-map", message))
            }
            _ => Ok(()),
        }
    }

    fn own_files(config: &Path) -> OwnFiles {
        OwnFiles::maps(config)
    }

    fn plain_text(&self) -> String {
        self.source().text().to_owned()
    }
}

fn is_of_polygons(name: &str) -> Diagnostic {
    let message = format!(
        "this editor is for block maps, and {name} names a polygon map: make a drawing of it with \
         `xp-map convert {name} -o drawing.svg`, and open that in Inkscape"
    );
    Diagnostic::error("polygon-map", message)
}

fn read(text: &str) -> Option<MapDocument> {
    MapDocument::read("map", text.as_bytes()).ok()
}

fn is_called(example: &Source, name: &Path) -> bool {
    let first_word = example.name().split(' ').next();
    first_word.is_some_and(|word| name.as_os_str().eq_ignore_ascii_case(word))
}

fn wild(kind: Kind) -> Option<MapDocument> {
    read(&Plan::new(kind, any_seed()).map_text().ok()?)
}

fn starts(ui: &mut Ui, examples: &[Source]) -> Option<MapDocument> {
    let mut chosen = ui
        .button("An empty map")
        .clicked()
        .then(|| MapDocument::new(NEW_SIZE));
    theme::caption(ui, "Made at random");
    for kind in Kind::ALL {
        if ui.button(format!("A {} map", kind.name())).clicked() {
            chosen = wild(kind);
        }
    }
    theme::caption(ui, "A copy of");
    for example in examples {
        if ui.button(printable(example.name())).clicked() {
            chosen = read(example.text());
        }
    }
    chosen
}

impl Editor for MapEditor {
    fn keep_work_in(&mut self, config: &Path, browse: Browse) {
        self.workspace.keep_work_in(config, browse);
    }

    fn show(&mut self, ui: &mut Ui) -> Option<Request> {
        self.workspace
            .show(ui, self.resize.is_some(), |ui| starts(ui, &self.examples));
        let mut request = None;
        match self.workspace.take_event() {
            None => {}
            Some(Event::Began) => self.begin(),
            Some(Event::TestFlight) => request = Some(self.test_flight()),
            Some(Event::Leave(leave)) => request = Some(leave),
        }
        self.workbench(ui);
        request
    }

    fn title(&self) -> String {
        format!("{} - Map editor", self.workspace.title())
    }

    fn has_unsaved_work(&self) -> bool {
        self.workspace.has_unsaved_work()
    }

    fn ask_to_quit(&mut self) {
        self.resize = None;
        self.workspace.ask_to_quit();
    }

    fn tell(&mut self, outcome: Result<String, Diagnostic>) {
        self.workspace.tell(outcome);
    }
}
