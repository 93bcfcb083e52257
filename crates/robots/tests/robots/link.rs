//! A network between a robot and the game, as bad as an original server's.

use std::collections::VecDeque;

use glam::Vec2;
use xpilot_pilot::{Input, View};

pub(crate) struct Link {
    /// The fewest and the most ticks by which an input is late.
    delay: [u32; 2],
    /// Each with the tick at which it arrives.
    on_the_way: VecDeque<(u32, Input)>,
}

impl Link {
    pub(crate) fn new(delay: [u32; 2]) -> Self {
        Self {
            delay,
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

    /// Sends one input, and gives those that arrive now. One in three is held up the longest.
    pub(crate) fn carry(&mut self, input: Input, tick: u32) -> impl Iterator<Item = Input> {
        let is_held_up =
            (tick.wrapping_mul(tick).wrapping_mul(0x9e37_79b9) >> 16).is_multiple_of(3);
        self.on_the_way
            .push_back((tick + self.delay[usize::from(is_held_up)], input));
        let due = self
            .on_the_way
            .iter()
            .take_while(|&&(arrival, _)| arrival <= tick)
            .count();
        self.on_the_way.drain(..due).map(|(_, input)| input)
    }
}
