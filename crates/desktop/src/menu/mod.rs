//! The menu that Escape opens.

mod controls;
mod data;
mod host;
mod join;
mod logo;
mod macros;
mod maps;
mod options;
mod records;
mod school;
mod search;
mod ships;
mod task;

use eframe::egui::{
    Align, Color32, Context, Id, Key, Layout, Modal, Rect, ScrollArea, Ui, UiBuilder, Vec2, vec2,
};
use xpilot_client::controls::{Keymap, Keysym};
use xpilot_formats::Diagnostic;
use xpilot_settings::Settings;

use crate::choice::Choice;
use crate::widgets::{self, AMBER, GAP, focus};
pub(crate) use data::MenuData;
use data::sentence;

/// In a small window it takes all but a margin.
const SIZE: Vec2 = vec2(900.0, 640.0);
const MARGIN: f32 = 16.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Page {
    #[default]
    Play,
    Ship,
    School,
    Records,
    Host,
    Join,
    Controls,
    Macros,
    Settings,
}

const PAGES: [(Page, &str); 9] = [
    (Page::Play, "Play"),
    (Page::Ship, "Ship"),
    (Page::School, "School"),
    (Page::Records, "Records"),
    (Page::Host, "Host"),
    (Page::Join, "Join"),
    (Page::Controls, "Controls"),
    (Page::Macros, "Macros"),
    (Page::Settings, "Settings"),
];
/// A test flight has only those from here on.
const FIRST_OF_ANY_FLIGHT: usize = 6;
/// With less room for each, the tabs take two rows.
const NARROWEST_TAB: f32 = 66.0;

#[derive(Default)]
pub(crate) struct Menu {
    page: Page,
    is_fresh: bool,
    /// What went wrong, until it has been seen and the page is left.
    complaint: Option<String>,
    is_complaint_seen: bool,
    pages: Pages,
}

/// What the pages hold while the menu is open.
#[derive(Default)]
struct Pages {
    maps: maps::MapsPage,
    ships: ships::ShipsPage,
    join: join::JoinPage,
    controls: controls::Rebinding,
    macros: macros::MacrosPage,
}

impl Menu {
    pub(crate) fn open(&mut self) {
        (self.is_fresh, self.pages) = (true, Pages::default());
        self.complaint.take_if(|_| self.is_complaint_seen);
    }

    pub(crate) fn turn_to_school(&mut self) {
        self.page = Page::School;
    }

    pub(crate) fn complain(&mut self, error: &Diagnostic) {
        (self.complaint, self.is_complaint_seen) = (Some(sentence(error)), false);
    }

    /// Whether the menu was waiting for a key to bind.
    pub(crate) fn capture(
        &mut self,
        key: Keysym,
        keymap: &Keymap,
        settings: &mut Settings,
    ) -> bool {
        self.page == Page::Controls && self.pages.controls.capture(key, keymap, settings)
    }

    pub(crate) fn show(&mut self, context: &Context, mut data: MenuData) -> Option<Choice> {
        let size = SIZE.min(context.content_rect().size() - Vec2::splat(3.0 * MARGIN));
        let modal = Modal::new(Id::unique("menu")).frame(widgets::frame(MARGIN as i8));
        let shown = modal
            .backdrop_color(Color32::from_black_alpha(150))
            .show(context, |ui| {
                let (_, rect) = ui.allocate_space(size);
                let mut ui = ui.new_child(
                    UiBuilder::new()
                        .max_rect(rect)
                        .layout(Layout::top_down(Align::Min)),
                );
                ui.spacing_mut().item_spacing = Vec2::splat(GAP);
                let choice = self.header(&mut ui, &data);
                self.tabs(&mut ui, &data);
                ui.separator();
                let choice = self.body(&mut ui, &mut data).or(choice);
                focus::follow_keys(context);
                choice
            });
        shown
            .inner
            .or(shown.backdrop_response.clicked().then_some(Choice::Resume))
    }

    fn header(&mut self, ui: &mut Ui, data: &MenuData) -> Option<Choice> {
        let ways = match data.venue {
            Some(_) => vec![
                ("Ship editor", Choice::ShipEditor),
                ("Map editor", Choice::MapEditor),
                ("Quit", Choice::Quit),
            ],
            None => vec![("Back to the editor", Choice::Back)],
        };
        let shown = ui.horizontal(|ui| {
            logo::show(ui);
            let labels = ways.iter().map(|way| way.0).chain(["Resume"]);
            let width: f32 = labels.map(|label| widgets::chip_width(label) + GAP).sum();
            ui.add_space((ui.available_width() - width + GAP).max(0.0));
            let resume = widgets::button(ui, "Resume");
            // A modal's first pass only measures it, and gives no focus.
            if self.is_fresh && !ui.is_sizing_pass() {
                self.is_fresh = false;
                resume.request_focus();
            }
            widgets::choices(ui, ways).or(resume.clicked().then_some(Choice::Resume))
        });
        ui.add_space(GAP);
        shown.inner
    }

    fn tabs(&mut self, ui: &mut Ui, data: &MenuData) {
        let pages = &PAGES[if data.venue.is_some() {
            0
        } else {
            FIRST_OF_ANY_FLIGHT
        }..];
        let index = pages.iter().position(|it| it.0 == self.page).unwrap_or(0);
        let presses = |key| ui.input(|input| input.num_presses(key)) as isize;
        let turns = presses(Key::PageDown) - presses(Key::PageUp);
        let mut page = pages[(index as isize + turns).rem_euclid(pages.len() as isize) as usize].0;
        let current = page;
        widgets::grid(
            ui,
            pages.len(),
            (ui.available_width() / pages.len() as f32 - GAP)
                .floor()
                .max(NARROWEST_TAB),
            |ui, index, width| {
                let (this, label) = pages[index];
                let tab = widgets::wide_chip(ui, width, label, label, this == current);
                if turns != 0 {
                    if this == current {
                        tab.request_focus();
                    }
                } else if tab.clicked()
                    || tab.has_focus() && !ui.input(|input| input.pointer.any_click())
                {
                    page = this;
                }
            },
        );
        if std::mem::replace(&mut self.page, page) != page {
            self.complaint = None;
            self.pages.controls = controls::Rebinding::default();
            ui.ctx().request_repaint();
        }
    }

    fn body(&mut self, ui: &mut Ui, data: &mut MenuData) -> Option<Choice> {
        let (colour, text) = match &self.complaint {
            Some(complaint) => (AMBER, complaint.clone()),
            None => (widgets::SLATE, self.footnote(data)),
        };
        self.is_complaint_seen = true;
        let room = ui.available_rect_before_wrap();
        let font = eframe::egui::FontId::monospace(12.0);
        let footer = ui.painter().layout(text, font, colour, room.width());
        let top = room.bottom() - footer.size().y;
        ui.painter()
            .hline(room.x_range(), top - 1.5 * GAP, (1.0, widgets::RULE));
        let place = Rect::from_min_size([room.left(), top].into(), footer.size());

        let list = ScrollArea::vertical().id_salt(self.page).auto_shrink(false);
        let shown = list
            .max_height(top - room.top() - 2.5 * GAP)
            .show(ui, |ui| {
                // Clear of the scroll bar.
                ui.set_max_width(ui.available_width() - 2.0 * GAP);
                ui.push_id(self.page, |ui| self.page(ui, data)).inner
            });
        ui.put(place, eframe::egui::Label::new(footer));
        shown.inner
    }

    fn page(&mut self, ui: &mut Ui, data: &mut MenuData) -> Option<Choice> {
        let pages = &mut self.pages;
        match self.page {
            Page::Play => return pages.maps.show(ui, data),
            Page::Ship => return pages.ships.show(ui, data),
            Page::School => return school::show(ui, data),
            Page::Records => records::show(ui, data),
            Page::Host => return host::show(ui, data),
            Page::Join => return pages.join.show(ui, data),
            Page::Macros => pages.macros.show(ui, data),
            Page::Controls => pages.controls.show(
                ui,
                data.flight.cockpit.controls.keymap(),
                &mut data.startup.settings,
            ),
            Page::Settings => options::show(ui, data),
        }
        None
    }

    fn footnote(&self, data: &MenuData) -> String {
        let state = match data.flight.game() {
            None => "",
            Some(_) if data.is_paused => "Paused.  ",
            Some(_) => "The game goes on.  ",
        };
        format!("{state}Arrows move, Enter chooses, PgUp/PgDn turn, Esc resumes.")
    }
}
