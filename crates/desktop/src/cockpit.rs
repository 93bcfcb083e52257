//! The pilot's end of the connection, and where the keys go.

use std::io::{self, Write};
use std::net::SocketAddr;

use eframe::egui::Context;
use glam::IVec2;
use xpilot_client::controls::{Action, Controls, Keysym};
use xpilot_client::{Connection, State};
use xpilot_formats::printable;
use xpilot_pilot::{Message, Viewport};
use xpilot_scene::Layout;

use crate::{Error, Launch};

/// What takes the keys in place of the ship.
pub(crate) enum Dialog {
    Menu,
    Talk(String),
}

pub(crate) struct Cockpit {
    connection: Connection,
    viewport: Viewport,
    context: Context,
    focused: bool,
    mouse_steers: bool,
    /// The latest of the server's notices that the terminal has had.
    last_notice: Option<Message>,
    pub(crate) state: State,
    pub(crate) seat: xpilot_cockpit::Cockpit,
    pub(crate) dialog: Option<Dialog>,
}

impl Cockpit {
    pub(crate) fn join(server: SocketAddr, launch: &Launch, context: &Context) -> io::Result<Self> {
        let mut login = launch.login.clone();
        login.viewport.size = Layout::new(launch.size.as_vec2()).view_size();
        let mut seat = xpilot_cockpit::Cockpit::new(Controls::new(launch.preferences.clone()));
        seat.warnings.clone_from(&launch.warnings);
        let waker = context.clone();
        Ok(Self {
            viewport: login.viewport,
            connection: Connection::open(server, login, move || waker.request_repaint())?,
            context: context.clone(),
            focused: true,
            mouse_steers: false,
            last_notice: None,
            state: State::Connecting,
            seat,
            dialog: None,
        })
    }

    pub(crate) fn outcome(&self) -> Result<(), Error> {
        match &self.state {
            State::Closed(why) => Err(Error::Disconnected(why.clone())),
            _ => Ok(()),
        }
    }

    /// Takes the connection's latest news.
    pub(crate) fn follow_game(&mut self) {
        self.state = self.connection.state();
        if matches!(self.state, State::Connecting) {
            // A server that changes its map counts its ticks anew.
            self.last_notice = None;
        }
        if let State::Playing(game) = &self.state {
            self.seat.follow(game, &mut self.connection);
            for notice in new_notices(&game.messages, &mut self.last_notice) {
                // The window shows it too, so a closed terminal loses nothing.
                let _ = writeln!(io::stderr(), "{}", printable(&notice.text));
            }
        }
    }

    pub(crate) fn set_view_size(&mut self, size: IVec2) {
        if self.viewport.size != size {
            self.viewport.size = size;
            self.connection.set_viewport(self.viewport);
        }
    }

    pub(crate) fn queue_place(&self) -> Option<u32> {
        self.connection.queue_place().map(u32::from)
    }

    pub(crate) fn talk(&self, text: &str) {
        self.connection.talk(text);
    }

    pub(crate) fn has_the_keys(&self) -> bool {
        self.dialog.is_none() && matches!(self.state, State::Playing(_))
    }

    pub(crate) fn is_focused(&self) -> bool {
        self.focused
    }

    pub(crate) fn is_steering(&self) -> bool {
        self.mouse_steers && self.focused && self.has_the_keys()
    }

    pub(crate) fn set_focused(&mut self, focused: bool) {
        self.focused = focused;
        if !focused {
            self.let_go();
        }
    }

    pub(crate) fn move_pointer(&mut self, pixels: f64) {
        if self.is_steering() {
            self.seat.move_pointer(pixels);
        }
    }

    /// Whether the key was taken. One that was not is a dialog's.
    pub(crate) fn press(&mut self, key: Keysym) -> bool {
        if self.has_the_keys() {
            for action in self.seat.press(key, &mut self.connection) {
                self.act(action);
            }
            return true;
        }
        let actions: Vec<_> = self.seat.controls.bindings().actions(key).collect();
        let closes = match self.dialog {
            Some(_) if Keysym::from_name("Escape") == Some(key) => true,
            Some(Dialog::Menu) => actions.contains(&Action::Menu),
            _ => false,
        };
        if closes {
            self.dialog = None;
            self.context.request_repaint();
        }
        closes
    }

    pub(crate) fn release(&mut self, key: Keysym) {
        self.seat.release(key, &mut self.connection);
    }

    fn let_go(&mut self) {
        self.seat.release_all(&mut self.connection);
    }

    fn act(&mut self, action: Action) {
        let State::Playing(game) = &self.state else {
            return;
        };
        match action {
            Action::Menu => self.open(Dialog::Menu),
            Action::Talk => self.open(Dialog::Talk(String::new())),
            Action::PointerControl => self.mouse_steers ^= true,
            Action::PrintMessages => {
                let mut lines = game.messages.iter().map(|message| printable(&message.text));
                if let Err(cause) = lines.try_for_each(|line| writeln!(io::stdout(), "{line}")) {
                    tracing::warn!("cannot print the messages: {cause}");
                }
            }
            _ => {}
        }
    }

    fn open(&mut self, dialog: Dialog) {
        self.let_go();
        self.dialog = Some(dialog);
        self.context.request_repaint();
    }
}

/// What the server has said in its own name since `last`, such as why it refuses the pilot's ship.
fn new_notices<'a>(messages: &'a [Message], last: &mut Option<Message>) -> Vec<&'a Message> {
    let mut new: Vec<_> = (messages.iter().rev())
        .take_while(|&message| Some(message) != last.as_ref())
        .filter(|message| message.text.ends_with("[*Server notice*]"))
        .collect();
    new.reverse();
    if let Some(&latest) = new.last() {
        *last = Some(latest.clone());
    }
    new
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_notice_is_given_once_and_chat_never() {
        let messages = ["a [*Server notice*]", "hi [Ace]", "b [*Server notice*]"];
        let messages = messages.map(|text| Message {
            text: text.to_owned(),
            tick: 1,
        });
        let mut last = None;
        assert_eq!(new_notices(&messages[..2], &mut last), [&messages[0]]);
        assert_eq!(new_notices(&messages, &mut last), [&messages[2]]);
        assert!(new_notices(&messages, &mut last).is_empty());
    }
}
