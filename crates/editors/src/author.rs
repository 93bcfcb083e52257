//! Someone who works an editor in tests, by the labels and the keys that any author has.

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, Rect};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::{Editor, Request};

pub(crate) struct Author<E: 'static> {
    harness: Harness<'static, (E, Vec<Request>)>,
    clipboard: String,
}

impl<E: Editor> Author<E> {
    pub(crate) fn of(editor: E) -> Self {
        let show = |ui: &mut egui::Ui, (editor, requests): &mut (E, Vec<Request>)| {
            requests.extend(editor.show(ui))
        };
        let harness = Harness::builder()
            .with_size([1280.0, 768.0])
            .build_ui_state(show, (editor, Vec::new()));
        Self {
            harness,
            clipboard: String::new(),
        }
    }

    pub(crate) fn editor(&mut self) -> &mut E {
        &mut self.harness.state_mut().0
    }

    pub(crate) fn requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.harness.state_mut().1)
    }

    /// A dialog takes a few frames to open and find its size.
    pub(crate) fn wait(&mut self) {
        self.harness.run_steps(4);
    }

    /// For what another thread does.
    pub(crate) fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        self.wait();
        while !is_done(self) {
            assert!(Instant::now() < deadline, "gave up waiting");
            std::thread::yield_now();
            self.wait();
        }
    }

    pub(crate) fn sees(&self, text: &str) -> bool {
        self.harness
            .query_all_by_label_contains(text)
            .next()
            .is_some()
    }

    pub(crate) fn rect(&self, label: &str) -> Rect {
        self.harness.get_by_label(label).rect()
    }

    pub(crate) fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.wait();
    }

    pub(crate) fn click_text(&mut self, part: &str) {
        self.harness.get_by_label_contains(part).click();
        self.wait();
    }

    pub(crate) fn send(&mut self, event: Event) {
        self.harness.event(event);
        self.harness.step();
        for command in &self.harness.output().platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.clipboard.clone_from(text);
            }
        }
        self.wait();
    }

    /// In one frame, as a window gives a key and the text that it types.
    pub(crate) fn send_together(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        self.wait();
    }

    pub(crate) fn copy(&mut self) -> String {
        self.send(Event::Copy);
        self.clipboard.clone()
    }

    pub(crate) fn write(&mut self, text: &str) {
        self.send(Event::Text(text.into()));
    }

    pub(crate) fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.wait();
    }

    pub(crate) fn control(&mut self, key: Key) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, key);
        self.wait();
    }

    /// Replaces a field's text, and leaves the field.
    pub(crate) fn fill_in(&mut self, label: &str, text: &str) {
        self.type_in(label, text);
        self.press(Key::Enter);
    }

    /// Replaces a field's text.
    pub(crate) fn type_in(&mut self, label: &str, text: &str) {
        let field = self.harness.query_all_by_label(label).last();
        field.unwrap_or_else(|| panic!("no field {label}")).focus();
        self.wait();
        self.control(Key::A);
        self.write(text);
    }

    /// Answers the file chooser.
    pub(crate) fn name_file(&mut self, path: &Path) {
        self.write(&path.to_string_lossy());
        self.press(Key::Enter);
    }

    /// Presses at the first place, and lets go at the last.
    pub(crate) fn stroke(&mut self, button: PointerButton, places: &[Pos2]) {
        let event = |pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.harness.hover_at(places[0]);
        self.harness.event(event(places[0], true));
        places[1..].iter().for_each(|&at| self.harness.hover_at(at));
        self.send(event(places[places.len() - 1], false));
    }
}
