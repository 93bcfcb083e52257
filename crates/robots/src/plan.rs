//! The inputs that one look leads to.

use serde::{Deserialize, Serialize};
use xpilot_pilot::{Input, Key, Keys};

/// The ticks of an open course that are flown on one look: with a foe in view, and at most.
pub(crate) const SHORT_PLAN: usize = 4;
pub(crate) const LONGEST_PLAN: usize = 8;

/// The turn and the engine in one tick.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Move {
    /// Heading steps to the left.
    pub(crate) turn: i8,
    pub(crate) thrust: bool,
}

/// An input for each of the next ticks. It is small, because most ticks touch no more of a robot.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Plan {
    /// Those of the first tick. They stay down, but for the `tapped` ones and the engine.
    pub(crate) keys: Keys,
    pub(crate) tapped: Keys,
    pub(crate) moves: [Move; LONGEST_PLAN],
    pub(crate) ticks: u8,
    flown: u8,
}

impl Plan {
    pub(crate) fn of(moves: impl IntoIterator<Item: Into<Move>>) -> Self {
        let mut plan = Self::default();
        moves.into_iter().for_each(|next| plan.push(next.into()));
        plan
    }

    pub(crate) fn push(&mut self, next: Move) {
        self.moves[usize::from(self.ticks)] = next;
        self.ticks += 1;
    }

    #[inline]
    pub(crate) fn next_input(&mut self) -> Option<Input> {
        let next = (self.moves.get(usize::from(self.flown))).filter(|_| self.flown < self.ticks)?;
        if self.flown > 0 {
            self.keys = Keys::from_bits(self.keys.bits() & !self.tapped.bits());
            self.keys.set(Key::Thrust, next.thrust);
        }
        self.flown += 1;
        Some(Input {
            keys: self.keys,
            pointer: -i16::from(next.turn),
        })
    }
}
