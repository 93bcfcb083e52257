//! Choosing a file, by clicking or by typing its name or path.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Button, Context, Key, Label, RichText, ScrollArea, TextEdit, Ui, vec2};
use xpilot_formats::{Severity, printable};

use crate::theme;

const ROW: f32 = 20.0;

pub(super) enum Answer {
    Waiting,
    Cancelled,
    Chosen(PathBuf),
}

pub(super) struct Chooser {
    folder: PathBuf,
    /// Folders first, and then by name.
    entries: Vec<Entry>,
    name: String,
    ending: &'static str,
    /// Whether the name's field is to get the keys, with its text selected.
    wants_focus: bool,
    pub(super) trouble: Option<String>,
}

struct Entry {
    name: OsString,
    is_folder: bool,
}

impl Chooser {
    /// It begins in the folder of the file `beside`, or else in the current one.
    pub(super) fn new(beside: Option<&Path>, name: String, ending: &'static str) -> Self {
        let beside = std::path::absolute(beside.unwrap_or(Path::new("file"))).unwrap_or_default();
        let mut chooser = Self {
            folder: PathBuf::new(),
            entries: Vec::new(),
            name,
            ending,
            wants_focus: true,
            trouble: None,
        };
        chooser.enter(beside.parent().unwrap_or(&beside));
        chooser
    }

    fn enter(&mut self, folder: &Path) {
        let listing = match folder.read_dir() {
            Ok(listing) => listing,
            Err(cause) => {
                self.trouble = Some(printable(&format!(
                    "cannot list {}: {cause}",
                    folder.display()
                )));
                return;
            }
        };
        let entries = listing.flatten().map(|entry| Entry {
            name: entry.file_name(),
            is_folder: entry.path().is_dir(),
        });
        self.entries = entries
            .filter(|entry| !entry.name.as_encoded_bytes().starts_with(b"."))
            .collect();
        self.folder = folder.canonicalize().unwrap_or_else(|_| folder.into());
        self.entries
            .sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_ascii_lowercase()));
        if self.folder.parent().is_some() {
            self.entries.insert(
                0,
                Entry {
                    name: "..".into(),
                    is_folder: true,
                },
            );
        }
        (self.trouble, self.wants_focus) = (None, true);
    }

    pub(super) fn show(&mut self, context: &Context, title: &str, verb: &str) -> Answer {
        let (answer, dismissed) = theme::modal(context, title, |ui| {
            ui.add(
                Label::new(RichText::new(printable(&self.folder.to_string_lossy())).weak()).wrap(),
            );
            let double_clicked = self.list(ui);
            let entered = self.name_field(ui);
            if let Some(trouble) = &self.trouble {
                ui.colored_label(theme::of_severity(Severity::Error), trouble);
            }
            let button = |ui: &mut Ui, label| {
                ui.add(Button::new(label).min_size(vec2(90.0, 26.0)))
                    .clicked()
            };
            let [confirmed, cancelled] = ui
                .horizontal(|ui| [verb, "Cancel"].map(|label| button(ui, label)))
                .inner;
            match double_clicked {
                Some(path) => Answer::Chosen(path),
                None if cancelled => Answer::Cancelled,
                None if entered || confirmed => self.confirm(),
                None => Answer::Waiting,
            }
        });
        let answer = if dismissed { Answer::Cancelled } else { answer };
        if !matches!(answer, Answer::Waiting) {
            self.wants_focus = true;
            context.request_repaint();
        }
        answer
    }

    fn list(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let height = (ui.ctx().content_rect().height() - 260.0).clamp(60.0, 300.0);
        let mut clicked = None;
        egui::Frame::new()
            .fill(egui::Color32::BLACK)
            .inner_margin(4)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let list = ScrollArea::vertical()
                    .id_salt(&self.folder)
                    .auto_shrink(false)
                    .max_height(height)
                    .min_scrolled_height(height);
                list.show_rows(ui, ROW, self.entries.len(), |ui, rows| {
                    for index in rows {
                        let response = ui.add(self.row(&self.entries[index], ui.available_width()));
                        if response.clicked() {
                            clicked = Some((index, response.double_clicked()));
                        }
                    }
                });
            });
        let (index, twice) = clicked?;
        let entry = &self.entries[index];
        let path = self.folder.join(&entry.name);
        if entry.is_folder {
            self.enter(&path);
            return None;
        }
        (self.name, self.wants_focus) = (entry.name.to_string_lossy().into_owned(), true);
        twice.then_some(path)
    }

    /// Files that seem to be of another kind are dim.
    fn row(&self, entry: &Entry, width: f32) -> Button<'static> {
        let name = printable(&entry.name.to_string_lossy());
        let is_chosen = name == self.name;
        let text = match entry.is_folder {
            true => {
                RichText::new(name + "/").color(xpilot_paint::colour(xpilot_scene::Colour::BLUE))
            }
            false if name.split('.').any(|part| part == self.ending) => RichText::new(name),
            false => RichText::new(name).weak(),
        };
        Button::selectable(is_chosen, text)
            .right_text("")
            .truncate()
            .min_size(vec2(width, ROW))
    }

    /// Whether Enter was pressed in it.
    fn name_field(&mut self, ui: &mut Ui) -> bool {
        let id = egui::Id::unique("file name");
        if self.wants_focus {
            ui.memory_mut(|memory| memory.request_focus(id));
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            let all = CCursorRange::two(CCursor::new(0), CCursor::new(self.name.chars().count()));
            state.cursor.set_char_range(Some(all));
            state.store(ui.ctx(), id);
        }
        let field = TextEdit::singleline(&mut self.name)
            .id(id)
            .hint_text("A name or a path")
            .desired_width(f32::INFINITY);
        let response = ui.add(field).accessible_name("File name");
        // A dialog that has just closed can keep the focus from it for a frame.
        self.wants_focus &= ui.is_sizing_pass() || !response.has_focus();
        response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    fn confirm(&mut self) -> Answer {
        let typed = Path::new(self.name.trim());
        let path = match (typed.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.folder.join(typed),
        };
        if !path.is_dir() {
            return Answer::Chosen(path);
        }
        self.name.clear();
        self.enter(&path);
        Answer::Waiting
    }
}
