//! A network between a robot and the game.

use std::collections::VecDeque;

use glam::Vec2;
use xpilot_pilot::{Input, View};

#[derive(Clone)]
pub(crate) struct Link {
    /// The fewest and the most steps by which an input is late.
    delay: [u64; 2],
    /// Views are as bad as an original server's.
    pub(crate) is_coarse: bool,
    /// Each with the step at which it arrives.
    on_the_way: VecDeque<(u64, Input)>,
}

impl Link {
    pub(crate) fn new(delay: [u64; 2], is_coarse: bool) -> Self {
        Self {
            delay,
            is_coarse,
            on_the_way: VecDeque::new(),
        }
    }

    /// Leaves whole pixels, and for velocities the difference between two ticks' positions.
    pub(crate) fn coarsen(view: &mut View) {
        let round = |position: &mut Vec2, velocity: &mut Vec2| {
            *velocity = position.floor() - (*position - *velocity).floor();
            *position = position.floor();
        };
        round(&mut view.centre, &mut view.velocity);
        for ship in &mut view.ships {
            round(&mut ship.position, &mut ship.velocity);
        }
        for shot in &mut view.shots {
            round(&mut shot.position, &mut shot.velocity);
        }
        for ball in &mut view.balls {
            round(&mut ball.position, &mut ball.velocity);
        }
        for object in &mut view.objects {
            round(&mut object.position, &mut object.velocity);
        }
    }

    /// One in three is held up the longest.
    pub(crate) fn send(&mut self, input: Input, tick: u32, now: u64) {
        let is_held_up =
            (tick.wrapping_mul(tick).wrapping_mul(0x9e37_79b9) >> 16).is_multiple_of(3);
        (self.on_the_way).push_back((now + self.delay[usize::from(is_held_up)], input));
    }

    pub(crate) fn receive(&mut self, now: u64) -> Option<Input> {
        Some(self.on_the_way.pop_front_if(|it| it.0 <= now)?.1)
    }
}
