//! Stepping out of the game for a while.

use glam::Vec2;

use super::Progress;
use crate::pilot::{Bench, Kind, Pilot, Seat, State};
use crate::{Event, World};
use xpilot_motion::clicks;

/// A pause lasts at least this long, and is free for as long.
const PAUSE_SECONDS: i32 = 10;
/// Points a tick after that.
const PAUSE_COST: f32 = 0.01;
/// A human who dies after this long without touching a key is paused.
const IDLE_SECONDS: i32 = 60;

impl Pilot {
    /// Paused for longer than the least.
    pub(super) fn has_settled(&self) -> bool {
        self.state == State::Paused { ticks_left: 0 }
    }
}

impl World {
    /// Slow and at home, the key pauses. Slow and well away from home, it hovers.
    pub(crate) fn toggle_pause(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        let ship = &mut pilot.ship;
        let blocks_from_home = (ship.craft.body.cell() - pilot.home.cell)
            .abs()
            .max_element();
        let excess_speed =
            ship.craft.body.velocity.length() - self.arena.gravity_on(&ship.craft.body).length();
        match pilot.state {
            State::Paused { ticks_left: 0 } => self.resume(seat),
            State::Flying if ship.is_hovering() => ship.end_hover(),
            State::Flying | State::Returning { .. }
                if blocks_from_home == 0 && excess_speed <= 3.0 =>
            {
                self.pause(seat)
            }
            State::Flying if blocks_from_home > 2 && excess_speed <= 5.0 => {
                ship.begin_hover(&self.arena)
            }
            _ => {}
        }
    }

    pub(super) fn pause(&mut self, seat: Seat) {
        self.drop_balls(seat);
        let pilot = &mut self.pilots[seat];
        pilot.state = State::Paused {
            ticks_left: self.arena.ticks(PAUSE_SECONDS),
        };
        pilot.ship.craft.body.position = clicks::centre_of(pilot.home.cell);
        pilot.ship.craft.body.velocity = Vec2::ZERO;
        // Its timers stand still now.
        pilot.ship.blinded = 0;
    }

    /// Pausing is no way back into a round that the pilot is out of.
    fn resume(&mut self, seat: Seat) {
        let Pilot { team, bench, .. } = self.pilots[seat];
        let waits = self.is_game_over()
            || bench.is_some()
            || self.is_under_way(|other| !self.arena.are_friends(other.team, team));
        let lives = self.full_lives();
        let pilot = &mut self.pilots[seat];
        (pilot.progress, pilot.bench) = (Progress::default(), None);
        if self.arena.rules.limited_lives {
            pilot.lives = lives;
        }
        self.respawn(seat);
        if waits {
            self.bench(seat, Bench::Waiting);
        }
    }

    pub(crate) fn sit_out(&mut self, seat: Seat) {
        let (pilot, rules) = (&mut self.pilots[seat], &self.arena.rules);
        let longest = rules.max_pause_time.ticks(rules.ticks_per_second());
        if longest > 0 && self.tick - pilot.last_active >= longest as u32 {
            pilot.last_active = self.tick;
            self.events.push(Event::PausedTooLong(pilot.id));
        }
        match &mut pilot.state {
            State::Paused {
                ticks_left: ticks @ 1..,
            } => *ticks -= 1,
            _ => self.add_to_score(seat, -PAUSE_COST),
        }
    }

    /// Spares the others from hunting a ship that nobody is flying.
    pub(crate) fn pause_if_idle(&mut self, seat: Seat) {
        let pilot = &self.pilots[seat];
        let idle = pilot.kind == Kind::Human
            && self.tick - pilot.last_active > self.arena.ticks(IDLE_SECONDS) as u32;
        if idle && self.humans() > 1 {
            self.events.push(Event::PausedForIdling(pilot.id));
            self.pause(seat);
        }
    }
}
