//! Headings between ticks: one's own from the keys and the pointer, and others' from their last turns.
//!
//! A ship is drawn turning from where it was last drawn to a little beyond the view's heading. All
//! angles here are in steps to the left of that heading.

use xpilot_pilot::{Handling, Heading, Input, Key, Keys, PilotId, View};
use xpilot_scene::Turn;

/// The share of its next turn by which a ship is drawn ahead. A key may be let go before the server
/// makes that turn, and a nose that had shown all of it would swing back just as the pilot aims.
const LEAD: f32 = 0.5;
/// A sudden turn is shown at once, but for this much.
const MOST_LAG: f32 = 4.0;
/// After a longer gap in the ticks, a ship is drawn as it is.
const LONGEST_GAP: u32 = 3;

#[derive(Default)]
pub(crate) struct Turns {
    tick: u32,
    ships: Vec<Turning>,
    /// While the pilot's own ship flies.
    me: Option<PilotId>,
    keys: Keys,
    /// Pixels of the pointer that have been sent since the view arrived.
    pointer: i32,
    /// The server has not answered the pointer by the next tick, so a prediction would be taken back.
    is_far: bool,
    /// The keys' side and the pointer that are drawn.
    steered: Option<(i8, i32)>,
}

struct Turning {
    pilot: PilotId,
    heading: Heading,
    /// In the last tick.
    turned: f32,
    /// At the start of this tick and at its end.
    from: f32,
    to: f32,
    /// What the pointer adds to both. That turn is certain.
    pointed: f32,
}

impl Turns {
    pub(crate) fn follow(&mut self, view: &View, me: PilotId) {
        let gap = view
            .tick
            .wrapping_sub(std::mem::replace(&mut self.tick, view.tick));
        let before = std::mem::take(&mut self.ships);
        self.ships.extend(view.ships.iter().map(|ship| {
            let mut known = before.iter().filter(|_| (1..=LONGEST_GAP).contains(&gap));
            let mut turning = Turning::still(ship.pilot, ship.heading);
            if let Some(before) = known.find(|it| it.pilot == ship.pilot) {
                turning.go_on_from(before, gap as f32);
            }
            turning
        }));
        let expected = pointer_turn(self.pointer, view.hud.handling);
        let own = self.ships.iter().find(|it| it.pilot == me);
        if let Some(own) = own.filter(|_| expected.abs() >= 2.0) {
            self.is_far = (own.turned - expected).abs() > expected.abs() / 2.0;
        }
        self.me = view.hud.flying.then_some(me);
        (self.pointer, self.steered) = (0, None);
    }

    /// To be told all that is sent.
    pub(crate) fn notice(&mut self, input: Input) {
        self.keys = input.keys;
        self.pointer = self.pointer.saturating_add(input.pointer.into());
    }

    /// Predicts one's own turn, when a share `t` of the tick has passed. Tells whether it changed.
    pub(crate) fn steer(&mut self, view: &View, t: f32) -> bool {
        let side = i8::from(self.keys.contains(Key::TurnLeft))
            - i8::from(self.keys.contains(Key::TurnRight));
        let last = self.steered.replace((side, self.pointer));
        let own = self.ships.iter_mut().find(|it| Some(it.pilot) == self.me);
        let Some(own) = own.filter(|_| last != self.steered) else {
            return false;
        };
        let handling = view.hud.handling;
        let pushed = f32::from(side) * handling.turn_speed;
        let next = match handling.turn_resistance {
            0.0 => pushed,
            kept => (own.turned + pushed) * kept,
        };
        // It goes on from where it is now drawn, with time left to get there.
        let t = if last.is_some() { t.min(0.75) } else { 0.0 };
        let drawn = own.from + (own.to - own.from) * t;
        own.to = LEAD * next;
        own.from = (drawn - own.to * t) / (1.0 - t);
        if !self.is_far {
            own.pointed = pointer_turn(self.pointer, handling);
        }
        true
    }

    pub(crate) fn current(&self) -> Vec<Turn> {
        let turn = |ship: &Turning| Turn {
            pilot: ship.pilot,
            offset: ship.from + ship.pointed,
            rate: ship.to - ship.from,
        };
        self.ships.iter().map(turn).collect()
    }
}

impl Turning {
    fn still(pilot: PilotId, heading: Heading) -> Self {
        Self {
            pilot,
            heading,
            turned: 0.0,
            from: 0.0,
            to: 0.0,
            pointed: 0.0,
        }
    }

    fn go_on_from(&mut self, before: &Self, ticks: f32) {
        let turn = before.heading.turn_to(self.heading) as f32;
        self.turned = turn / ticks;
        // Only what two ticks agree on is expected to go on.
        let steady = self
            .turned
            .clamp(before.turned.min(0.0), before.turned.max(0.0));
        let lag = MOST_LAG.max(steady.abs());
        self.from = (before.to + before.pointed - turn).clamp(-lag, lag);
        self.to = LEAD * steady;
    }
}

/// What the server's next tick makes of so many pixels to the right.
fn pointer_turn(pixels: i32, handling: Handling) -> f32 {
    let steps = pixels.unsigned_abs() as f32 * handling.turn_speed / 64.0;
    let steps = match handling.turn_resistance {
        0.0 => steps,
        kept => steps.clamp(4.0, 64.0) * kept,
    };
    steps * -pixels.signum() as f32
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use xpilot_pilot::view::{Devices, Ship};

    use super::*;

    const ME: PilotId = PilotId(1);

    /// One's own ship, which turns 8 steps a tick, or a step for 8 pixels.
    #[derive(Default)]
    struct Flight(Turns, View);

    impl Flight {
        fn tick(&mut self, heading: i32) {
            let view = &mut self.1;
            (view.tick, view.hud.flying) = (view.tick + 1, true);
            (
                view.hud.handling.turn_speed,
                view.hud.handling.turn_resistance,
            ) = (8.0, 0.0);
            view.ships = vec![Ship {
                pilot: ME,
                position: Vec2::ZERO,
                velocity: Vec2::ZERO,
                heading: Heading::new(heading),
                friend: false,
                devices: Devices::default(),
            }];
            self.0.follow(view, ME);
            self.0.steer(view, 0.0);
        }

        fn send(&mut self, keys: &[Key], pointer: i16, t: f32) {
            let keys = keys.iter().copied().collect();
            self.0.notice(Input { keys, pointer });
            assert!(self.0.steer(&self.1, t));
        }

        fn drawn(&self, t: f32) -> f32 {
            let turn = self.0.current()[0];
            f32::from(self.1.ships[0].heading.steps()) + turn.offset + turn.rate * t
        }
    }

    #[test]
    fn a_key_turns_the_ship_before_the_server_does_and_without_a_jump() {
        let mut flight = Flight::default();
        flight.tick(10);
        flight.send(&[Key::TurnLeft], 0, 0.5);
        assert_eq!([0.5, 1.0].map(|t| flight.drawn(t)), [10.0, 14.0]);
        flight.tick(18);
        assert_eq!([0.0, 1.0].map(|t| flight.drawn(t)), [14.0, 22.0]);
        flight.send(&[], 0, 0.25);
        assert_eq!([0.25, 1.0].map(|t| flight.drawn(t)), [16.0, 18.0]);
        flight.tick(18);
        assert_eq!([0.0, 1.0].map(|t| flight.drawn(t)), [18.0, 18.0]);
    }

    #[test]
    fn the_pointer_s_turn_shows_at_once_and_only_once() {
        let mut flight = Flight::default();
        flight.tick(60);
        flight.send(&[], 160, 0.5);
        assert_eq!(flight.drawn(0.5), 40.0);
        flight.tick(40);
        assert_eq!([0.0, 1.0].map(|t| flight.drawn(t)), [40.0, 40.0]);
    }

    #[test]
    fn the_pointer_is_not_predicted_for_a_server_that_answers_late() {
        let mut flight = Flight::default();
        flight.tick(60);
        flight.send(&[], 160, 0.5);
        flight.tick(60);
        flight.send(&[], 160, 0.5);
        assert_eq!(flight.drawn(1.0), 60.0);
    }

    #[test]
    fn another_s_steady_turn_goes_on_and_a_flick_does_not() {
        let ends = |headings: [i32; 3]| {
            let last = headings.into_iter().fold(
                Turning::still(ME, Heading::new(0)),
                |before, heading| {
                    let mut turning = Turning::still(ME, Heading::new(heading));
                    turning.go_on_from(&before, 1.0);
                    turning
                },
            );
            (last.from, last.to)
        };
        assert_eq!(ends([-6, -12, -18]), (3.0, -3.0));
        assert_eq!(ends([0, 0, 50]), (-MOST_LAG, 0.0));
    }
}
