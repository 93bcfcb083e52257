//! Who gets a key: the ship, the window, or the widgets.

use eframe::egui::ViewportCommand;
use xpilot_client::controls::{Action, Keymap, Keysym};

use super::{Overlay, Screen, Screens};
use crate::choice::Choice;

/// The widgets' keys, which no binding takes from them.
const RESERVED: [&str; 11] = [
    "Left", "Right", "Up", "Down", "Return", "KP_Enter", "space", "Tab", "Delete", "Prior", "Next",
];

fn is(key: Keysym, name: &str) -> bool {
    Keysym::from_name(name) == Some(key.with_alt(false))
}

impl Screens {
    /// Whether the key was taken. One that was not is for the widgets.
    pub fn press(&mut self, key: Keysym) -> bool {
        let is_taken = self.route(key);
        if is_taken {
            self.taken.push(key);
            self.context.request_repaint();
        }
        is_taken
    }

    pub fn release(&mut self, key: Keysym) {
        self.taken.retain(|&taken| taken != key);
        if let Some(flight) = self.screen.flight_mut() {
            flight.release(key);
        }
        // Only now is it plain that the pilot means Alt itself, and not some key with Alt.
        if key.is_alt() && self.capture(key) {
            self.context.request_repaint();
        }
    }

    pub(crate) fn set_keymap(&mut self, keymap: Keymap) {
        if let Some(flight) = self.screen.flight_mut()
            && *flight.cockpit.controls.keymap() != keymap
        {
            flight.cockpit.set_keymap(keymap);
            self.context.request_repaint();
        }
    }

    fn keymap(&self) -> Keymap {
        let flight = self.screen.flight();
        flight.map_or_else(Keymap::default, |it| *it.cockpit.controls.keymap())
    }

    /// Whether the menu was waiting for a key to bind.
    fn capture(&mut self, key: Keysym) -> bool {
        let keymap = self.keymap();
        self.overlay == Some(Overlay::Menu)
            && (self.menu).capture(key, &keymap, &mut self.startup.settings)
    }

    /// A held key must not type its letter into the chat line that it opened, or press a button.
    pub(crate) fn swallows_repeat(&self, key: Option<Keysym>) -> bool {
        self.ship_has_the_keys()
            || key.is_some_and(|key| self.taken.contains(&key) || is(key, "F5"))
    }

    pub(crate) fn set_focused(&mut self, focused: bool) {
        self.focused = focused;
        if !focused {
            self.taken.clear();
            self.let_go();
        }
    }

    pub(crate) fn is_steering(&self) -> bool {
        let flight = self.screen.flight();
        self.focused && self.ship_has_the_keys() && flight.is_some_and(|it| it.mouse_steers)
    }

    pub(crate) fn move_pointer(&mut self, pixels: f64) {
        let is_steering = self.is_steering();
        if let Some(flight) = self.screen.flight_mut().filter(|_| is_steering) {
            flight.move_pointer(pixels);
        }
    }

    pub(super) fn let_go(&mut self) {
        if let Some(flight) = self.screen.flight_mut() {
            flight.release_all();
        }
    }

    fn ship_has_the_keys(&self) -> bool {
        self.overlay.is_none() && self.game().is_some()
    }

    fn route(&mut self, key: Keysym) -> bool {
        if !key.is_alt() && self.capture(key) {
            return true;
        }
        // The key that starts a test flight ends it.
        if is(key, "F5") && self.end_test_flight() {
            return true;
        }
        let is_flying = self.ship_has_the_keys();
        if let Some(flight) = self.screen.flight_mut().filter(|_| is_flying) {
            let help = flight.cockpit.options.help;
            let actions = flight.press(key);
            if flight.cockpit.options.help != help {
                self.pause_while_reading();
            }
            for action in actions {
                self.act(action);
            }
            return true;
        }
        if is(key, "Escape") && !matches!(self.screen, Screen::Editor(_)) {
            self.act(Action::Menu);
            return true;
        }
        if RESERVED.iter().any(|name| is(key, name)) {
            return false;
        }
        let bindings = self
            .startup
            .settings
            .preferences
            .bindings_on(&self.keymap());
        let is_typing = self.context.text_edit_focused();
        let applies = |action: &Action| match (action, self.overlay, &self.screen) {
            (Action::TalkCursor(_), Some(Overlay::Talk), _) => true,
            (_, Some(Overlay::Talk), _) => false,
            // Any other key may be one of the editor's own.
            (Action::FullScreen, _, Screen::Editor(_)) => is(key, "F11"),
            (_, _, Screen::Editor(_)) => false,
            (Action::Menu | Action::Mute | Action::FullScreen, ..) => !is_typing,
            _ => false,
        };
        let action = bindings.actions(self.keymap().place(key)).find(applies);
        action.map(|action| self.act(action)).is_some()
    }

    fn act(&mut self, action: Action) {
        let settings = &mut self.startup.settings;
        match action {
            Action::Menu if self.overlay.is_some() => self.carry_out(Choice::Resume),
            Action::Menu => self.carry_out(Choice::Menu),
            Action::Talk => {
                self.let_go();
                self.talk.begin();
                self.overlay = Some(Overlay::Talk);
            }
            Action::TalkCursor(way) if self.overlay.is_some() => self.talk.move_cursor(way),
            Action::Join => self
                .screen
                .flight_mut()
                .into_iter()
                .for_each(|it| it.play(settings)),
            Action::School => self.carry_out(Choice::Next),
            Action::Again => self.carry_out(Choice::Again),
            Action::Record => self.toggle_recording(),
            Action::Mute => settings.mute ^= true,
            Action::FullScreen => {
                // The desktop may have changed it behind our back.
                let is_full = self.context.input(|input| input.viewport().fullscreen);
                let wanted = !is_full.unwrap_or(settings.display.full_screen);
                settings.display.full_screen = wanted;
                self.context
                    .send_viewport_cmd(ViewportCommand::Fullscreen(wanted));
            }
            _ => {}
        }
    }
}
