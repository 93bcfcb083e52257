//! The way from a cockpit to its server.

use xpilot_client::{Client, Connection};
use xpilot_pilot::{Control, HandlingSet, Input};

/// Where a [`Cockpit`](crate::Cockpit) sends what the pilot does.
pub trait Link {
    fn input(&mut self, input: Input);
    fn tune(&mut self, set: HandlingSet, control: Control, value: f32);
}

impl Link for Client {
    fn input(&mut self, input: Input) {
        Client::input(self, input);
    }

    fn tune(&mut self, set: HandlingSet, control: Control, value: f32) {
        Client::tune(self, set, control, value);
    }
}

impl Link for Connection {
    fn input(&mut self, input: Input) {
        Connection::input(self, input);
    }

    fn tune(&mut self, set: HandlingSet, control: Control, value: f32) {
        Connection::tune(self, set, control, value);
    }
}
