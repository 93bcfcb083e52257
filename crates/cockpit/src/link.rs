//! The way from a cockpit to its server.

use std::time::Instant;

use xpilot_client::{Client, Connection, State};
use xpilot_pilot::{Control, Follow, HandlingSet, Input};

/// Where a [`Cockpit`](crate::Cockpit) sends what the pilot does.
pub trait Link {
    fn state(&self) -> State;
    fn input(&mut self, input: Input);
    fn tune(&mut self, set: HandlingSet, control: Control, value: f32);
    /// These two are for a spectator.
    fn follow(&mut self, whom: Follow);
    fn stop_waiting(&mut self);
}

impl Link for Client {
    fn state(&self) -> State {
        Client::state(self)
    }

    fn input(&mut self, input: Input) {
        self.input_at(Instant::now(), input);
    }

    fn tune(&mut self, set: HandlingSet, control: Control, value: f32) {
        Client::tune(self, set, control, value);
    }

    fn follow(&mut self, whom: Follow) {
        Client::follow(self, whom);
    }

    fn stop_waiting(&mut self) {
        Client::stop_waiting(self);
    }
}

impl Link for Connection {
    fn state(&self) -> State {
        Connection::state(self)
    }

    fn input(&mut self, input: Input) {
        Connection::input(self, input);
    }

    fn tune(&mut self, set: HandlingSet, control: Control, value: f32) {
        Connection::tune(self, set, control, value);
    }

    fn follow(&mut self, whom: Follow) {
        Connection::follow(self, whom);
    }

    fn stop_waiting(&mut self) {
        Connection::stop_waiting(self);
    }
}
