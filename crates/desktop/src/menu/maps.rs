//! The page that starts a game against robots.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::{ColorImage, Context, Rect, TextureHandle, TextureOptions, Ui, pos2, vec2};
use xpilot_formats::map::Mode;
use xpilot_formats::{Diagnostic, Map, printable};
use xpilot_scene::Picture;

use super::data::MenuData;
use super::task::Task;
use crate::choice::Choice;
use crate::widgets::{self, AMBER, WHITE};
use crate::{Services, Venue};

const MOST_ROBOTS: i32 = 15;
/// More would be quicker than any display.
const MOST_STEPS: u8 = 8;
const SKILLS: [&str; 9] = [
    "novice", "novice", "easy", "fair", "fair", "sharp", "sharp", "ace", "ace",
];
/// The name that stands for a new map each time.
const WILD: &str = "wild";
/// The editor gives every new map this title, so the file's name says more.
const UNTITLED: &str = "Untitled";

#[derive(Default)]
pub(super) struct MapsPage {
    /// A preview is made when its card first comes into sight.
    cards: Vec<(String, Option<Task<MapPreview>>)>,
    path: String,
}

struct MapPreview {
    title: String,
    game: &'static str,
    picture: Option<TextureHandle>,
}

impl MapsPage {
    pub(super) fn show(&mut self, ui: &mut Ui, data: &mut MenuData) -> Option<Choice> {
        let solo = &mut data.startup.settings.solo;
        if self.cards.is_empty() {
            let mut names = data.services.map_names();
            names.extend(solo.map.clone().filter(|map| !names.contains(map)));
            self.cards = names.into_iter().map(|name| (name, None)).collect();
        }

        widgets::heading(ui, "Robots");
        let mut robots = solo.robots.map_or(-1, i32::from);
        widgets::slider(
            ui,
            "How many",
            &mut robots,
            (-1..=MOST_ROBOTS, 1.0),
            |count| match count {
                -1 => "Map's choice".to_owned(),
                0 => "None".to_owned(),
                _ => count.to_string(),
            },
        );
        solo.robots = u8::try_from(robots).ok();
        let mut skill = solo.skill.unwrap_or(0);
        widgets::slider(ui, "Skill", &mut skill, (0..=9, 1.0), |skill| match skill {
            0 => "Adjusts to you".to_owned(),
            _ => format!("{skill}, {}", SKILLS[usize::from(skill.min(9)) - 1]),
        });
        solo.skill = Some(skill).filter(|&skill| skill > 0);

        widgets::heading(ui, "Pace: with more steps, keys act sooner");
        let mut steps = solo.steps.unwrap_or(0);
        widgets::slider(
            ui,
            "Steps in a tick",
            &mut steps,
            (0..=MOST_STEPS, 1.0),
            |steps| match steps {
                0 => "Map's choice".to_owned(),
                1 => "1, classic".to_owned(),
                _ => steps.to_string(),
            },
        );
        solo.steps = Some(steps).filter(|&steps| steps > 0);

        widgets::heading(ui, "Pick a map to start a new game");
        if matches!(data.venue, Some(Venue::Own(server)) if server.invitation().is_some()) {
            ui.colored_label(AMBER, "Your friends will have to join again.");
        }
        let current = solo
            .map
            .clone()
            .or_else(|| Some(self.cards.first()?.0.clone()));
        let mut chosen = None;
        let least = (ui.available_width() / 5.0 - widgets::GAP).max(130.0);
        widgets::grid(ui, self.cards.len(), least, |ui, index, width| {
            let (name, preview) = &mut self.cards[index];
            if card(
                ui,
                width,
                name,
                preview,
                current.as_ref() == Some(name),
                data.services,
            ) {
                chosen = Some(name.clone());
            }
        });

        ui.add_space(widgets::GAP);
        let is_entered = widgets::field(
            ui,
            "Or a map file",
            &mut self.path,
            "Its path, then Enter",
            4096,
        );
        if is_entered && !self.path.trim().is_empty() {
            chosen = Some(whole_path(self.path.trim()));
        }
        if let Some(folder) = data.services.folder() {
            widgets::note(
                ui,
                format!(
                    "Maps that you save in the editor, or put in {}, appear here.",
                    folder.join("maps").display()
                ),
            );
        }
        chosen.map(Choice::Play)
    }
}

/// Whether it was pressed.
fn card(
    ui: &mut Ui,
    width: f32,
    name: &str,
    preview: &mut Option<Task<MapPreview>>,
    is_current: bool,
    services: &Arc<dyn Services>,
) -> bool {
    let file = Path::new(name)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let outcome = preview.as_ref().and_then(Task::outcome);
    let lines = match outcome {
        None => [&*file, ""],
        Some(Ok(_)) if name == WILD => ["Wild", "New every time"],
        Some(Ok(preview)) if matches!(&*preview.title, "" | UNTITLED) => [&*file, preview.game],
        Some(Ok(preview)) => [&*preview.title, preview.game],
        Some(Err(_)) => [&*file, "Cannot be played"],
    };
    let (response, ground) =
        widgets::card(ui, vec2(width, (width * 0.75).round()), &lines, is_current);
    if let Some(Ok(MapPreview {
        picture: Some(picture),
        ..
    })) = outcome
    {
        let size =
            picture.resolution_vec2() * (ground.size() / picture.resolution_vec2()).min_elem();
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter().image(
            picture.id(),
            Rect::from_center_size(ground.center(), size),
            whole,
            WHITE,
        );
    }
    if preview.is_none() && ui.is_rect_visible(ground) {
        let (context, services, name) = (ui.ctx().clone(), Arc::clone(services), name.to_owned());
        let pixels = glam::vec2(ground.width(), ground.height()) * context.pixels_per_point();
        let work =
            move || Ok::<_, Diagnostic>(MapPreview::new(&services.map(&name)?, pixels, &context));
        *preview = Some(Task::start(ui.ctx(), work));
    }
    response.clicked()
}

impl MapPreview {
    fn new(map: &Map, pixels: glam::Vec2, context: &Context) -> Self {
        let picture = Picture::thumbnail(map, pixels)
            .to_rgba()
            .map(|(size, rgba)| {
                let image =
                    ColorImage::from_rgba_unmultiplied([size.x as usize, size.y as usize], &rgba);
                context.load_texture("map", image, TextureOptions::LINEAR)
            });
        let game = match map.mode() {
            Mode::FreeForAll => "Dogfight",
            Mode::Teams if map.treasures().is_empty() => "Teams",
            Mode::Teams => "Ball game",
            Mode::Race => "Race",
        };
        Self {
            title: printable(map.name().trim()),
            game,
            picture,
        }
    }
}

/// The map is remembered, and the next start may be from another folder. No shell has expanded a `~`.
fn whole_path(typed: &str) -> String {
    let at_home = typed
        .strip_prefix("~/")
        .and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let path = at_home.or_else(|| std::path::absolute(typed).ok());
    path.map_or(typed.to_owned(), |path| path.to_string_lossy().into_owned())
}
