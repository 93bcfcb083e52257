//! The chat line.

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Align2, Area, Context, Event, Frame, Id, Key, Modifiers, Rect, TextEdit, pos2};
use xpilot_client::controls::Cursor;

use crate::widgets::{self, AMBER};

/// In characters. The connection sends a long line as several messages.
const LONGEST: usize = 400;
/// How many lines are remembered.
const HISTORY: usize = 100;

#[derive(Default)]
pub(crate) struct Talk {
    text: String,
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
        (self.text, self.recalled) = (String::new(), 0);
    }

    pub(crate) fn move_cursor(&mut self, way: Cursor) {
        self.moves.push(match way {
            Cursor::Left => Key::ArrowLeft,
            Cursor::Right => Key::ArrowRight,
            Cursor::Up => Key::ArrowUp,
            Cursor::Down => Key::ArrowDown,
        });
    }

    /// Gives the line once it is finished.
    pub(crate) fn show(&mut self, context: &Context, view: Rect) -> Option<String> {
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
        let line = TextEdit::singleline(&mut self.text)
            .id(id)
            .frame(Frame::NONE)
            .char_limit(LONGEST)
            .desired_width((view.width() - 100.0).min(640.0))
            .hint_text("Enter sends, Esc cancels, Up recalls");
        Area::new(id.with("area"))
            .pivot(Align2::CENTER_CENTER)
            .fixed_pos(pos2(view.center().x, view.height() * 0.75))
            .show(context, |ui| {
                widgets::frame(8)
                    .stroke((1.0, AMBER))
                    .show(ui, |ui| ui.add(line))
            });
        context
            .input(|input| input.key_pressed(Key::Enter))
            .then(|| self.finish())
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
        // A paste may bring tabs and the like.
        let line = self.text.replace(char::is_control, " ");
        if !line.trim().is_empty() {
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
