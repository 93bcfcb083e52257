//! The page of who the pilot is and what they fly.

use eframe::egui::{Rect, Ui, vec2};
use glam::Vec2;
use xpilot_client::names;
use xpilot_formats::map::Team;
use xpilot_formats::{Ship, printable};
use xpilot_paint as paint;
use xpilot_scene::Picture;

use super::data::MenuData;
use crate::choice::Choice;
use crate::widgets::{self, AMBER};

/// Servers take no more.
const LONGEST_NAME: usize = 15;

#[derive(Default)]
pub(super) struct ShipsPage {
    gallery: Vec<Ship>,
    /// As typed, which may be empty for a while.
    name: String,
    search: String,
    picture: Picture,
}

impl ShipsPage {
    pub(super) fn show(&mut self, ui: &mut Ui, data: &mut MenuData) -> Option<Choice> {
        let login = &mut data.startup.settings.login;
        if self.gallery.is_empty() {
            self.gallery = [Ship::default()]
                .into_iter()
                .chain(data.services.built_in_ships())
                .collect();
            for ship in data.services.own_ships() {
                if !self.gallery.contains(&ship) {
                    self.gallery.push(ship);
                }
            }
            if !self.gallery.contains(&login.ship) {
                self.gallery.insert(0, login.ship.clone());
            }
            self.name.clone_from(&login.nick);
        }

        widgets::heading(ui, "Pilot");
        widgets::field(ui, "Name", &mut self.name, &login.nick, LONGEST_NAME);
        if !self.name.trim().is_empty() {
            self.name.trim().clone_into(&mut login.nick);
        }
        let nick = names::nick(&login.nick);
        let spelt = names::plain(&nick);
        // In a scope even when it is empty, so that the widgets after it keep their ids.
        ui.scope(|ui| {
            if nick != login.nick {
                widgets::note(ui, format!("You play as {nick}."));
            }
            if spelt != nick {
                widgets::note(ui, format!("The original programs know you as {spelt}."));
            }
        });
        let index = login.team.map_or(0, |team| usize::from(team.number()) + 1);
        let team = login.team.map_or("The server chooses".to_owned(), |team| {
            format!("Team {team}")
        });
        if let Some(index) = widgets::stepper(ui, "Team", &team, index, Team::COUNT + 1) {
            login.team = Team::new(index as i64 - 1);
        }
        widgets::note(
            ui,
            "You get a new name, team or ship with your next life, and keep your score.",
        );
        let mut choice = None;

        widgets::heading(ui, "Ship");
        let mine = &data.startup.settings.login.ship;
        widgets::field(ui, "Search", &mut self.search, "A name or an author", 100);
        let found = Vec::from_iter(self.gallery.iter().filter(|it| is_found(it, &self.search)));
        if found.is_empty() {
            widgets::note(ui, "No ship has that name or author.");
        }
        widgets::grid(ui, found.len(), 96.0, |ui, index, width| {
            let (ship, name) = (found[index], name(found[index]));
            let (response, ground) = widgets::card(
                ui,
                vec2(width, (width * 0.85).round()),
                &[&name],
                ship == mine,
            );
            if ui.is_rect_visible(ground) {
                draw(ui, &mut self.picture, ground, ship);
            }
            if response.clicked() {
                choice = Some(Choice::Fly(Box::new(ship.clone())));
            }
        });
        if let Some(folder) = data.services.folder() {
            let folder = folder.join("ships");
            widgets::note(
                ui,
                format!(
                    "Ships that you draw, or put in {}, appear here.",
                    folder.display()
                ),
            );
        }
        for warning in &data.startup.warnings {
            ui.colored_label(AMBER, warning);
        }
        choice
    }
}

fn name(ship: &Ship) -> String {
    match ship.name() {
        Some(name) => printable(name),
        None if *ship == Ship::default() => "Classic".to_owned(),
        None => "Unnamed".to_owned(),
    }
}

/// Whether its name or its author has each of the words, in any case.
fn is_found(ship: &Ship, words: &str) -> bool {
    let text = format!("{} {}", name(ship), ship.author().unwrap_or_default()).to_lowercase();
    (words.to_lowercase().split_whitespace()).all(|word| text.contains(word))
}

/// With its nose up, as on a base.
fn draw(ui: &Ui, picture: &mut Picture, ground: Rect, ship: &Ship) {
    let size = Vec2::new(ground.width(), ground.height());
    let outline: Vec<_> = ship.outline().iter().map(|point| point.perp()).collect();
    picture.clear(size);
    picture.hull(&outline, size / 2.0, size.min_element() / 38.0);
    paint::picture(ui.painter(), ground, picture);
}
