//! The chat line.

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Align2, Area, Context, Event, Frame, Id, Key, Modifiers, Rect, TextEdit, pos2};
use xpilot_client::controls::Cursor;
use xpilot_client::{Game, Prospect, holds_password};

use crate::widgets::{self, AMBER, SILVER};

/// How many lines are remembered.
const HISTORY: usize = 100;

/// A line that the pilot has finished.
pub(crate) struct Said {
    pub(crate) text: String,
    /// It looked like a private line with a slip in the name, and the pilot has said that it is not.
    pub(crate) is_for_everyone: bool,
}

#[derive(Default)]
pub(crate) struct Talk {
    text: String,
    interrupted: String,
    /// The doubtful line on which Enter was pressed once.
    doubted: Option<String>,
    /// The oldest first.
    history: Vec<String>,
    /// How many lines back the pilot has gone, and what they had typed before that.
    recalled: usize,
    draft: String,
    /// Presses of keys that the pilot has bound in place of the arrows.
    moves: Vec<Key>,
}

impl Talk {
    pub(crate) fn begin(&mut self) {
        self.text = std::mem::take(&mut self.interrupted);
        (self.recalled, self.doubted) = (0, None);
    }

    /// The pilot has not cancelled the line, so it is there again the next time.
    pub(crate) fn interrupt(&mut self) {
        self.interrupted = std::mem::take(&mut self.text);
    }

    pub(crate) fn move_cursor(&mut self, way: Cursor) {
        self.moves.push(match way {
            Cursor::Left => Key::ArrowLeft,
            Cursor::Right => Key::ArrowRight,
            Cursor::Up => Key::ArrowUp,
            Cursor::Down => Key::ArrowDown,
        });
    }

    /// Gives the line once it is finished. One that cannot be sent stays, with the reason under it.
    pub(crate) fn show(&mut self, context: &Context, view: Rect, game: &Game) -> Option<Said> {
        let id = Id::unique("talk");
        // Before the widget is added, so that it gets what was typed since the key that opened it.
        context.memory_mut(|memory| memory.request_focus(id));
        let back = context.input_mut(|input| {
            input.events.iter_mut().for_each(as_in_a_shell);
            input.events.extend(self.moves.drain(..).map(press));
            let mut count = |key| input.count_and_consume_key(Modifiers::NONE, key) as isize;
            count(Key::ArrowUp) - count(Key::ArrowDown)
        });
        if back != 0 {
            self.recall(back);
            let mut state = TextEdit::load_state(context, id).unwrap_or_default();
            let end = CCursor::new(self.text.chars().count());
            state.cursor.set_char_range(Some(CCursorRange::one(end)));
            state.store(context, id);
        }
        let width = (view.width() - 100.0).min(640.0);
        let area = Area::new(id.with("area"))
            .pivot(Align2::CENTER_CENTER)
            .fixed_pos(pos2(view.center().x, view.height() * 0.75));
        let frame = widgets::frame(8).stroke((1.0, AMBER));
        let shown = area.show(context, |ui| {
            let inside = frame.show(ui, |ui| {
                ui.set_width(width);
                let is_secret = holds_password(&self.text);
                let line = TextEdit::singleline(&mut self.text)
                    .id(id)
                    .frame(Frame::NONE)
                    .password(is_secret)
                    .desired_width(width)
                    .hint_text("Enter sends, Esc cancels, Up recalls");
                ui.add(line);
                let preview = game.preview(&self.text);
                let goes = preview.verdict == Prospect::Goes;
                let way_out = match (preview.verdict, self.doubted.as_ref() == Some(&self.text)) {
                    (Prospect::Doubtful, true) => " Press Enter again to tell everyone.",
                    (Prospect::Doubtful, false) => " Press Enter twice to tell everyone.",
                    _ => "",
                };
                ui.colored_label(if goes { SILVER } else { AMBER }, preview.words + way_out);
                preview.verdict
            });
            inside.inner
        });
        let presses = context.input(|input| input.num_presses(Key::Enter));
        (0..presses).find_map(|_| self.enter(shown.inner))
    }

    fn enter(&mut self, verdict: Prospect) -> Option<Said> {
        let is_second = self.doubted.as_ref() == Some(&self.text);
        self.doubted = (verdict == Prospect::Doubtful).then(|| self.text.clone());
        let is_for_everyone = match verdict {
            Prospect::Goes => false,
            Prospect::Doubtful if is_second => true,
            Prospect::Doubtful | Prospect::Refused => return None,
        };
        Some(Said {
            text: self.finish(),
            is_for_everyone,
        })
    }

    fn recall(&mut self, back: isize) {
        if self.recalled == 0 {
            self.draft.clone_from(&self.text);
        }
        self.recalled = self
            .recalled
            .saturating_add_signed(back)
            .min(self.history.len());
        let line = self.history.get(self.history.len() - self.recalled);
        self.text.clone_from(line.unwrap_or(&self.draft));
    }

    fn finish(&mut self) -> String {
        let line = std::mem::take(&mut self.text);
        if !line.trim().is_empty() && !holds_password(&line) {
            self.history.retain(|old| *old != line);
            self.history.push(line.clone());
            self.history
                .drain(..self.history.len().saturating_sub(HISTORY));
        }
        line
    }
}

/// egui has Control with K, U and W already.
fn as_in_a_shell(event: &mut Event) {
    if let Event::Key {
        key,
        pressed: true,
        modifiers,
        ..
    } = event
        && modifiers.ctrl
    {
        *event = press(match key {
            Key::A => Key::Home,
            Key::E => Key::End,
            Key::B => Key::ArrowLeft,
            Key::F => Key::ArrowRight,
            Key::D => Key::Delete,
            _ => return,
        });
    }
}

fn press(key: Key) -> Event {
    Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(text: &str) -> Talk {
        Talk {
            text: text.to_owned(),
            ..Talk::default()
        }
    }

    #[test]
    fn a_line_that_cannot_go_stays_and_a_doubtful_one_needs_enter_twice() {
        let mut talk = typed("note: hello");
        for verdict in [Prospect::Refused, Prospect::Refused, Prospect::Doubtful] {
            assert!(talk.enter(verdict).is_none());
        }
        let said = talk.enter(Prospect::Doubtful).unwrap();
        assert_eq!((&*said.text, said.is_for_everyone), ("note: hello", true));
    }

    #[test]
    fn a_password_cannot_be_recalled() {
        let mut talk = typed(" /password eel");
        assert_eq!(talk.enter(Prospect::Goes).unwrap().text, " /password eel");
        talk.recall(1);
        assert_eq!(talk.text, "");
    }
}
