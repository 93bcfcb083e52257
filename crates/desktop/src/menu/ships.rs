//! The page of who the pilot is and what they fly.

use eframe::egui::{Rect, Ui, vec2};
use glam::Vec2;
use xpilot_client::names;
use xpilot_editors::paint;
use xpilot_formats::map::Team;
use xpilot_formats::{Ship, printable};
use xpilot_scene::Picture;

use super::Desk;
use crate::screens::Wish;
use crate::widgets::{self, AMBER};

/// Servers take no more.
const LONGEST_NAME: usize = 15;

#[derive(Default)]
pub(super) struct Ships {
    gallery: Vec<Ship>,
    /// As typed, which may be empty for a while.
    name: String,
    picture: Picture,
}

impl Ships {
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Wish> {
        let login = &mut desk.launch.settings.login;
        if self.gallery.is_empty() {
            self.gallery = [Ship::default()]
                .into_iter()
                .chain(desk.studio.built_in_ships())
                .collect();
            for ship in desk.studio.own_ships() {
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
        let mut wish = None;

        widgets::heading(ui, "Ship");
        let mine = &desk.launch.settings.login.ship;
        widgets::grid(ui, self.gallery.len(), 96.0, |ui, index, width| {
            let ship = &self.gallery[index];
            let unnamed = if *ship == Ship::default() {
                "Classic"
            } else {
                "Unnamed"
            };
            let name = printable(ship.name().unwrap_or(unnamed));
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
                wish = Some(Wish::Fly(Box::new(ship.clone())));
            }
        });
        if let Some(folder) = desk.studio.folder() {
            let folder = folder.join("ships");
            widgets::note(
                ui,
                format!(
                    "Ships that you draw, or put in {}, appear here.",
                    folder.display()
                ),
            );
        }
        for warning in &desk.launch.warnings {
            ui.colored_label(AMBER, warning);
        }
        wish
    }
}

/// With its nose up, as on a base.
fn draw(ui: &Ui, picture: &mut Picture, ground: Rect, ship: &Ship) {
    let size = Vec2::new(ground.width(), ground.height());
    let outline: Vec<_> = ship.outline().iter().map(|point| point.perp()).collect();
    picture.clear(size);
    picture.hull(&outline, size / 2.0, size.min_element() / 38.0);
    paint::frame(ui.painter(), ground, picture.frame(), picture.shapes(), 0.0);
}
