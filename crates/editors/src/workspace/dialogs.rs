//! The questions that stand between an author and lost work.

use egui::{Button, Context, vec2};
use xpilot_formats::printable;

use super::chooser::Answer;
use super::{Dialog, Editable, Workspace};
use crate::theme;

const CANCEL: &str = "Cancel";

impl<D: Editable> Workspace<D> {
    pub(super) fn show_dialog(&mut self, context: &Context) {
        let Some(dialog) = self.dialog.take() else {
            return;
        };
        match dialog {
            Dialog::Unsaved(then) => {
                let text = format!("{} has changes that are not saved.", self.file_name());
                match ask(
                    context,
                    "Unsaved work",
                    &text,
                    &["Save them", "Discard them", CANCEL],
                ) {
                    None => self.dialog = Some(Dialog::Unsaved(then)),
                    Some(0) => self.save(then),
                    Some(1) => self.proceed(then),
                    Some(_) => {}
                }
            }
            Dialog::Open(mut chooser) => match chooser.show(context, "Open a file", "Open it") {
                Answer::Waiting => self.dialog = Some(Dialog::Open(chooser)),
                Answer::Cancelled => {}
                Answer::Chosen(path) => {
                    if let Err(error) = self.open(&self.with_ending(path)) {
                        chooser.trouble = Some(theme::sentence(&error));
                        self.dialog = Some(Dialog::Open(chooser));
                    }
                }
            },
            Dialog::SaveAs(mut chooser, then) => {
                match chooser.show(context, "Save a file", "Save it") {
                    Answer::Waiting => self.dialog = Some(Dialog::SaveAs(chooser, then)),
                    Answer::Cancelled => {}
                    Answer::Chosen(path) => match D::check_name(&path) {
                        Ok(()) => self.save_to(self.with_ending(path), then),
                        Err(error) => {
                            chooser.trouble = Some(theme::sentence(&error));
                            self.dialog = Some(Dialog::SaveAs(chooser, then));
                        }
                    },
                }
            }
            Dialog::Replace(path, why, then) => {
                let text = format!("{} {why}.", printable(&path.to_string_lossy()));
                match ask(
                    context,
                    "Replace the file?",
                    &text,
                    &["Choose another name", "Replace it", CANCEL],
                ) {
                    None => self.dialog = Some(Dialog::Replace(path, why, then)),
                    Some(0) => self.save_as(then),
                    Some(1) => self.write(path, then),
                    Some(_) => {}
                }
            }
            Dialog::Recover(mut offers) => {
                let answers = ["Recover it", "Discard it", "Ask next time"];
                match ask(context, "Recover your work?", &offers[0].text(), &answers) {
                    None => {}
                    Some(0) => return self.recover(offers.remove(0)),
                    Some(1) => offers.remove(0).discard(),
                    Some(_) => drop(offers.remove(0)),
                }
                self.offer(offers);
            }
            Dialog::Loss(edited, loss, verb) => {
                let text = format!("{loss} Undo can take that back.");
                match ask(context, "Throw something away?", &text, &[CANCEL, verb]) {
                    None => self.dialog = Some(Dialog::Loss(edited, loss, verb)),
                    Some(1) => {
                        self.history.commit();
                        *self.history.edit() = edited;
                        self.history.commit();
                    }
                    Some(_) => {}
                }
            }
            Dialog::Lacking(lacking) => {
                let text = format!(
                    "{} is written in {}, which has no `{}`. UTF-8 has every character, but the \
                     original XPilot shows its accented letters wrongly. Undo can take the change back.",
                    self.file_name(),
                    self.document().encoding(),
                    printable(&lacking.to_string())
                );
                match ask(
                    context,
                    "Change the encoding?",
                    &text,
                    &["Use UTF-8", "Take the edit back"],
                ) {
                    None => self.dialog = Some(Dialog::Lacking(lacking)),
                    Some(0) => self.history.edit().use_utf8(),
                    Some(_) => *self.history.edit() = self.encodable.clone(),
                }
            }
            Dialog::NotSaved(error, then) => {
                match ask(
                    context,
                    "Not saved",
                    &theme::sentence(&error),
                    &["Choose another name", CANCEL],
                ) {
                    None => self.dialog = Some(Dialog::NotSaved(error, then)),
                    Some(0) => self.save_as(then),
                    Some(_) => {}
                }
            }
        }
    }
}

/// Which answer was given, if any. Enter gives the first, which must lose nothing.
/// Escape gives a number beyond the last.
fn ask(context: &Context, title: &str, text: &str, answers: &[&str]) -> Option<usize> {
    let (given, dismissed) = theme::modal(context, title, |ui| {
        ui.label(text);
        let row = ui.horizontal(|ui| {
            let buttons: Vec<_> = answers
                .iter()
                .map(|&answer| ui.add(Button::new(answer).min_size(vec2(90.0, 26.0))))
                .collect();
            if !buttons.iter().any(egui::Response::has_focus) {
                buttons[0].request_focus();
            }
            buttons.iter().position(egui::Response::clicked)
        });
        row.inner
    });
    let given = given.or(dismissed.then_some(answers.len()));
    if given.is_some() {
        context.request_repaint();
    }
    given
}
