//! Headings between frames: others' from their last turns, and one's own from the keys and the
//! pointer, where the server gives too little for a forecast.
//!
//! A ship is drawn turning from where it was last drawn to a little beyond the view's heading. All
//! angles here are in steps to the left of that heading.

mod keys;

use glam::IVec2;
use xpilot_formats::Ship;
use xpilot_motion::{Craft, Movement};
use xpilot_pilot::{Handling, Heading, Key, Keys, Pace, PilotId, View};
use xpilot_scene::Turn;

use self::keys::KeysOnTheWay;

/// The share of its next turn by which a ship is drawn ahead. A key may be let go before the server
/// makes that turn, and a nose that had shown all of it would swing back just as the pilot aims.
const LEAD: f32 = 0.5;
/// A sudden turn is shown at once, but for this much.
const MOST_LAG: f32 = 4.0;
/// After a longer gap, in ticks, a ship is drawn as it is.
const LONGEST_GAP: f32 = 3.0;
/// In ticks. Over a slower link, a key's turn is drawn only so far ahead.
const LONGEST_TRIP: f32 = 8.0;
/// After so many ticks a held key turns a ship at its steady rate, with any usual handling.
const SPIN_UP: usize = 4;

#[derive(Default)]
pub(crate) struct Turns {
    /// Of the last frame.
    steps: u64,
    /// The ticks from the frame before to that one, and those that are expected until the next.
    gap: f32,
    span: f32,
    ships: Vec<Turning>,
    /// While the pilot's own ship flies.
    me: Option<PilotId>,
    keys: Keys,
    on_the_way: KeysOnTheWay,
    /// What those add to the pilot's turn when the frame arrives, and in each tick after.
    ahead: (f32, f32),
    /// Whether the keys have been drawn since the frame came.
    is_steered: bool,
    /// The pointer's turn has changed since it was drawn.
    has_pointed: bool,
}

struct Turning {
    pilot: PilotId,
    heading: Heading,
    /// From one frame to the next, but for the pointer's part.
    turned: f32,
    /// When this frame arrives, and when the next is due.
    from: f32,
    to: f32,
    /// What the moves of the pointer that the frame does not show add to both. That turn is certain.
    pointed: f32,
}

impl Turns {
    /// The view has come `t` ticks after the last. It does not show the pointer's `moves` yet.
    pub(crate) fn follow(
        &mut self,
        view: &View,
        me: PilotId,
        t: f32,
        moves: impl Iterator<Item = i16>,
    ) {
        self.me = view.hud.flying.then_some(me);
        let pointed = pointer_turn(moves, view.hud.handling);
        let steps = (view.steps()).wrapping_sub(std::mem::replace(&mut self.steps, view.steps()));
        let (gap, shown) = (steps as f32 * view.step.pace().share(), self.share(t));
        // One long gap is a lost frame.
        let earlier_gap = std::mem::replace(&mut self.gap, gap);
        self.span = gap.min(earlier_gap).clamp(view.step.pace().share(), 1.0);
        let before = std::mem::take(&mut self.ships);
        self.ships.extend(view.ships.iter().map(|ship| {
            let mut known = before.iter().filter(|_| gap > 0.0 && gap <= LONGEST_GAP);
            let mut turning = Turning::still(ship.pilot, ship.heading);
            if Some(ship.pilot) == self.me {
                turning.pointed = pointed;
            }
            if let Some(before) = known.find(|it| it.pilot == ship.pilot) {
                turning.go_on_from(before, shown, gap / self.span);
            }
            turning
        }));
        if self.me.is_none() || gap > LONGEST_GAP {
            (self.on_the_way, self.ahead) = Default::default();
        }
        self.is_steered = false;
    }

    /// Of the time until the next frame is due, when `t` ticks have passed.
    fn share(&self, t: f32) -> f32 {
        if t < self.span { t / self.span } else { 1.0 }
    }

    /// To be told each change.
    pub(crate) fn hold(&mut self, keys: Keys) {
        self.keys = keys;
    }

    /// These are now all the pointer's `moves` that the latest `view` does not show.
    pub(crate) fn point(&mut self, view: &View, moves: impl Iterator<Item = i16>) {
        if let Some(own) = self.ships.iter_mut().find(|it| Some(it.pilot) == self.me) {
            let pointed = pointer_turn(moves, view.hud.handling);
            self.has_pointed |= std::mem::replace(&mut own.pointed, pointed) != pointed;
        }
    }

    /// Predicts one's own turn, when `t` ticks have passed and the server answers in `round_trip`
    /// ticks. Tells whether it changed.
    pub(crate) fn steer(&mut self, view: &View, t: f32, round_trip: f32) -> bool {
        let has_pointed = std::mem::take(&mut self.has_pointed);
        let (share, handling) = (self.share(t), view.hud.handling);
        let Some(own) = self.ships.iter_mut().find(|it| Some(it.pilot) == self.me) else {
            return false;
        };
        let now = f64::from(view.tick) + f64::from(view.step.span()[1] + t);
        let round_trip = round_trip.min(LONGEST_TRIP);
        let is_news = self.on_the_way.follow(self.keys, now, round_trip);
        let (held, growth) = self.on_the_way.unanswered(now, round_trip);
        let left = Keys::from_iter([Key::TurnLeft]);
        let steady = (0..SPIN_UP).fold(0.0, |turned, _| next_turn(turned, left, 0, handling));
        self.ahead = (steady * (held - growth * t), steady * growth);

        let was_steered = std::mem::replace(&mut self.is_steered, true);
        if was_steered && !is_news {
            return has_pointed;
        }
        let keys = self.on_the_way.arrived;
        let next = next_turn(own.turned / self.span, keys, 0, handling) * self.span;
        // It goes on from where it is now drawn, with time left to get there.
        let t = if was_steered { share.min(0.75) } else { 0.0 };
        let drawn = own.at(t);
        own.to = LEAD * next;
        own.from = (drawn - own.to * t) / (1.0 - t);
        true
    }

    /// They come out right when `t` ticks have passed.
    pub(crate) fn current(&self, t: f32) -> impl Iterator<Item = Turn> {
        self.ships.iter().map(move |ship| {
            let rate = match t < self.span {
                true => (ship.to - ship.from) / self.span,
                false => 0.0,
            };
            let ahead = Some(self.ahead)
                .filter(|_| Some(ship.pilot) == self.me)
                .unwrap_or_default();
            Turn {
                pilot: ship.pilot,
                offset: ship.at(self.share(t)) + ship.pointed + ahead.0 - rate * t,
                rate: rate + ahead.1,
            }
        })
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

    fn at(&self, share: f32) -> f32 {
        self.from + (self.to - self.from) * share
    }

    /// `before` lies so many `frames` back, and had `shown` that share of its turn.
    fn go_on_from(&mut self, before: &Self, shown: f32, frames: f32) {
        let (turn, half) = (
            before.heading.turn_to(self.heading) as f32,
            Heading::STEPS as f32 / 2.0,
        );
        let turn = (turn + self.pointed - before.pointed + half).rem_euclid(2.0 * half) - half;
        self.turned = turn / frames;
        // Only what two frames agree on is expected to go on.
        let steady = self
            .turned
            .clamp(before.turned.min(0.0), before.turned.max(0.0));
        let lag = MOST_LAG.max(steady.abs());
        self.from = (before.at(shown) - turn).clamp(-lag, lag);
        self.to = LEAD * steady;
    }
}

/// Each move counts by itself, since with turn resistance the server limits each.
fn pointer_turn(moves: impl Iterator<Item = i16>, handling: Handling) -> f32 {
    moves
        .map(|pixels| next_turn(0.0, Keys::NONE, pixels, handling))
        .sum()
}

/// What the server's next tick makes of the keys and so many `pixels` to the right, for a ship that
/// has `turned` so far in the last.
fn next_turn(turned: f32, keys: Keys, pixels: i16, handling: Handling) -> f32 {
    let mut craft = Craft::new(&Ship::default(), IVec2::ZERO, Heading::UP, 1.0);
    if handling.turn_resistance > 0.0 {
        craft.turn_rate = turned;
    }
    craft.steer_by_keys(keys, handling);
    if pixels != 0 {
        craft.steer_by_pointer(pixels, handling);
    }
    craft.free_turn(handling, Pace::CLASSIC, Movement::Classic)
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use xpilot_pilot::view::{Devices, Ship};

    use super::*;

    const ME: PilotId = PilotId(1);

    /// One's own ship, which turns 8 steps a tick, or a step for 8 pixels, and the pointer's moves that
    /// are on their way, and the round trip.
    #[derive(Default)]
    struct Flight(Turns, View, Vec<i16>, f32);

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
            self.0.follow(view, ME, 1.0, self.2.iter().copied());
            self.0.steer(view, 0.0, self.3);
        }

        fn send(&mut self, keys: &[Key], pointer: i16, t: f32) {
            self.2.extend((pointer != 0).then_some(pointer));
            self.0.hold(keys.iter().copied().collect());
            self.0.point(&self.1, self.2.iter().copied());
            assert!(self.0.steer(&self.1, t, self.3));
        }

        fn drawn(&self, t: f32) -> f32 {
            let turn = self.0.current(t).next().unwrap();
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
    fn a_key_turns_the_ship_at_once_and_as_far_as_a_distant_server_will() {
        let mut flight = Flight {
            3: 2.0,
            ..Flight::default()
        };
        flight.tick(10);
        flight.send(&[Key::TurnLeft], 0, 0.0);
        let mut drawn = vec![flight.drawn(0.5)];
        // The key is held for three ticks, and the frames show that two ticks later.
        for (tick, heading) in (1..).zip([10, 10, 18, 26, 34, 34]) {
            flight.tick(heading);
            if tick == 3 {
                flight.send(&[], 0, 0.0);
            }
            drawn.push(flight.drawn(0.5));
        }
        // Half a tick's turn is held back until the end, so the nose never swings back.
        assert_eq!(drawn, [14.0, 22.0, 28.0, 30.0, 30.0, 32.0, 34.0]);
    }

    #[test]
    fn the_pointer_s_turn_shows_at_once_and_only_once_however_late_the_answer() {
        let mut flight = Flight::default();
        flight.tick(100);
        flight.send(&[], 160, 0.5);
        assert_eq!(flight.drawn(0.5), 80.0);
        flight.tick(100);
        flight.send(&[], 560, 0.5);
        assert_eq!(flight.drawn(0.5), 10.0);
        for heading in [80, 10] {
            flight.2.remove(0);
            flight.tick(heading);
            assert_eq!([0.0, 1.0].map(|t| flight.drawn(t)), [10.0, 10.0]);
        }
    }

    #[test]
    fn another_s_steady_turn_goes_on_and_a_flick_does_not() {
        let ends = |headings: [i32; 3]| {
            let last = headings.into_iter().fold(
                Turning::still(ME, Heading::new(0)),
                |before, heading| {
                    let mut turning = Turning::still(ME, Heading::new(heading));
                    turning.go_on_from(&before, 1.0, 1.0);
                    turning
                },
            );
            (last.from, last.to)
        };
        assert_eq!(ends([-6, -12, -18]), (3.0, -3.0));
        assert_eq!(ends([0, 0, 50]), (-MOST_LAG, 0.0));
    }
}
