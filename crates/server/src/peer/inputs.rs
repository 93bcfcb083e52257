//! A pilot's keys and pointer, each held until the step that it is meant for.

use std::collections::VecDeque;

use xpilot_pilot::{Input, Keys};
use xpilot_wire::{Pong, StampedInput};

/// Beyond this no more are taken. A client repeats its keys until they are.
const MAX_WAITING: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Inputs {
    /// The sequences of the last input that has come, and of the last that the world has had.
    pub(super) received: u32,
    pub(super) applied: u32,
    /// No input waits for more steps than this.
    pub(super) longest_wait: u64,
    pub(super) keys: Keys,
    pointer_total: i16,
    /// In the order that they were made in.
    waiting: VecDeque<Waiting>,
    /// The world's last step.
    step: u64,
    ping: Option<Ping>,
}

#[derive(Debug)]
struct Waiting {
    sequence: u32,
    due: u64,
    input: Input,
}

#[derive(Debug)]
struct Ping {
    number: u16,
    /// The first step that an input which came with it could take effect in.
    step: u64,
    is_answered: bool,
}

impl Inputs {
    pub(super) fn take_keys(&mut self, sequence: u32, keys: Keys) {
        self.take_stamped(StampedInput {
            sequence,
            step: 0,
            keys,
            pointer_total: self.pointer_total,
        });
    }

    pub(super) fn take_pointer(&mut self, pointer: i16) {
        if self.waiting.len() < MAX_WAITING {
            self.wait(0, pointer);
        }
    }

    /// A repeated total is no move, which would turn the ship by the least that a move can.
    pub(super) fn take_pointer_total(&mut self, total: i16) {
        if total != self.pointer_total && self.waiting.len() < MAX_WAITING {
            let earlier = std::mem::replace(&mut self.pointer_total, total);
            self.wait(0, total.wrapping_sub(earlier));
        }
    }

    /// Copies and older inputs are passed over.
    pub(super) fn take_stamped(&mut self, input: StampedInput) {
        if input.sequence <= self.received || self.waiting.len() >= MAX_WAITING {
            return;
        }
        let ahead = match input.step {
            0 => 0,
            step => step.wrapping_sub(self.step as u32).cast_signed().max(0),
        };
        let pointer = input.pointer_total.wrapping_sub(self.pointer_total);
        (self.received, self.keys) = (input.sequence, input.keys);
        self.pointer_total = input.pointer_total;
        self.wait(self.step + (ahead as u64).min(self.longest_wait), pointer);
    }

    fn wait(&mut self, due: u64, pointer: i16) {
        let (sequence, keys) = (self.received, self.keys);
        self.waiting.push_back(Waiting {
            sequence,
            due,
            input: Input { keys, pointer },
        });
    }

    /// Those that are due in this step, or late. In a game that stands still it is `u64::MAX`.
    pub(super) fn due_in(&mut self, step: u64) -> impl Iterator<Item = Input> {
        if step != u64::MAX {
            self.step = step;
        }
        std::iter::from_fn(move || {
            let next = self.waiting.pop_front_if(|it| it.due <= step)?;
            self.applied = next.sequence;
            Some(next.input)
        })
    }

    /// Of the pings between two frames the first is answered, since it missed a step most narrowly.
    pub(super) fn take_ping(&mut self, number: u16) {
        if self.ping.as_ref().is_none_or(|ping| ping.is_answered) {
            self.ping = Some(Ping {
                number,
                step: self.step + 1,
                is_answered: false,
            });
        }
    }

    /// Each frame repeats the answer, until there is another.
    pub(super) fn pong(&mut self) -> Option<Pong> {
        let ping = self.ping.as_mut()?;
        ping.is_answered = true;
        Some(Pong {
            ping: ping.number,
            steps_ago: self.step.checked_sub(ping.step)?.try_into().ok()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use xpilot_pilot::Key;

    use super::*;

    fn stamped(sequence: u32, step: u32, keys: &[Key], pointer_total: i16) -> StampedInput {
        StampedInput {
            sequence,
            step,
            keys: keys.iter().copied().collect(),
            pointer_total,
        }
    }

    fn after_step(step: u64) -> Inputs {
        let mut inputs = Inputs {
            longest_wait: 56,
            ..Inputs::default()
        };
        assert_eq!(inputs.due_in(step).count(), 0);
        inputs
    }

    #[test]
    fn an_input_waits_for_its_step_and_a_late_one_does_not() {
        let mut inputs = after_step(100);
        for _copy in 0..2 {
            inputs.take_stamped(stamped(1, 97, &[Key::Thrust], 0));
            inputs.take_stamped(stamped(2, 103, &[], 0));
        }
        let applied =
            [101, 102, 103, 104].map(|step| (inputs.due_in(step).count(), inputs.applied));
        assert_eq!(applied, [(1, 1), (0, 1), (1, 2), (0, 2)]);
    }

    #[test]
    fn no_input_waits_long_and_only_so_many_wait() {
        let mut inputs = after_step(100);
        (1..=1000).for_each(|sequence| inputs.take_stamped(stamped(sequence, 1 << 30, &[], 0)));
        assert_eq!(inputs.received, 256);
        assert_eq!(inputs.due_in(156).count(), 256);
    }

    #[test]
    fn the_pointer_s_total_makes_up_for_lost_inputs_and_wraps() {
        let mut inputs = after_step(1);
        inputs.take_stamped(stamped(1, 0, &[], 32_000));
        inputs.take_stamped(stamped(5, 0, &[], -32_000));
        let moves = inputs.due_in(2).map(|input| input.pointer);
        assert_eq!(moves.collect::<Vec<_>>(), [32_000, 1536]);
    }
}
