//! The way to a flight's game: a socket with a thread, or a school that the window itself serves.

use std::sync::Arc;

use xpilot_client::{Client, Connection, Game, State};
use xpilot_cockpit::{Class, Link};
use xpilot_pilot::{Control, Follow, HandlingSet, Input};

pub(super) enum Line {
    Server(Connection),
    School(Box<Classroom>),
}

pub(super) struct Classroom {
    pub(super) class: Class,
    pub(super) client: Client,
    /// The last that a recorder has had.
    pub(super) recorded: Option<Arc<Game>>,
}

/// Makes a call that a connection and a client both have.
macro_rules! ask {
    ($line:expr, $($call:tt)*) => {
        match $line {
            Line::Server(connection) => connection.$($call)*,
            Line::School(room) => room.client.$($call)*,
        }
    };
}

pub(super) use ask;

impl Line {
    fn link(&mut self) -> &mut dyn Link {
        match self {
            Self::Server(connection) => connection,
            Self::School(room) => &mut room.client,
        }
    }
}

impl Link for Line {
    fn state(&self) -> State {
        ask!(self, state())
    }

    fn input(&mut self, input: Input) {
        self.link().input(input);
    }

    fn tune(&mut self, set: HandlingSet, control: Control, value: f32) {
        self.link().tune(set, control, value);
    }

    fn follow(&mut self, whom: Follow) {
        self.link().follow(whom);
    }

    fn stop_waiting(&mut self) {
        self.link().stop_waiting();
    }
}
