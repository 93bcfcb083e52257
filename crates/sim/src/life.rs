//! Joining, dying, coming back and leaving.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use xpilot_formats::map::{Mode, centre_of};
use xpilot_pilot::{Heading, Key, Keys, PilotId};

use crate::arms::Thief;
use crate::items::initial_fuel;
use crate::objects::Burst;
use crate::owner::Owner;
use crate::pilot::{Bench, Kind, Pilot, Seat, State};
use crate::score::Shoves;
use crate::ship::Ship;
use crate::{Entrant, Event, Placement, TANK_IDS, World, fuel};
use xpilot_motion::clicks;

const RETURN_SECONDS: i32 = 3;

impl Pilot {
    /// Where its next ship appears: in a race the last checkpoint passed, and otherwise its base.
    fn start(&self) -> (IVec2, Heading) {
        self.progress
            .last_passed
            .filter(|_| self.bench.is_none())
            .unwrap_or((self.home.cell, self.home.facing.into()))
    }

    /// The view speeds up for the first half of the way home and slows for the second.
    fn aim_for_home(&mut self, arena: &crate::arena::Arena) {
        let (start, _) = self.start();
        let State::Returning {
            ticks_left: ticks_left @ 1..,
        } = &mut self.state
        else {
            self.ship.craft.body.position = clicks::centre_of(start);
            return self.ship.craft.body.velocity = Vec2::ZERO;
        };
        *ticks_left -= 1;
        let (whole, left) = (arena.ticks(RETURN_SECONDS) as f32, *ticks_left as f32 + 0.5);
        let gone = whole - left;
        let share = if left <= gone {
            2.0 / left
        } else {
            4.0 * gone / (whole * whole - 2.0 * gone * gone)
        };
        let (body, grid) = (&mut self.ship.craft.body, arena.grid());
        body.velocity = grid.offset(body.pixel(), centre_of(start)) * share.min(1.0);
    }
}

impl World {
    pub(crate) fn join(&mut self, id: PilotId, entrant: &Entrant) {
        let wanted = entrant
            .team
            .filter(|_| self.arena.map().mode() == Mode::Teams);
        let available = self.pilots.find(id).is_none() && !TANK_IDS.contains(&id.0);
        let Some((home, team)) = available
            .then(|| self.free_base(wanted).or_else(|| self.guest_home(wanted)))
            .flatten()
        else {
            return self.events.push(Event::Refused(id));
        };
        let ship = Ship::new(
            Arc::clone(&entrant.ship),
            clicks::centre_of(home.cell),
            home.facing.into(),
            initial_fuel(&self.arena.rules),
            &self.arena,
        );
        let kind = if entrant.robot {
            Kind::Robot
        } else {
            Kind::Human
        };
        self.pilots.add(Pilot {
            last_active: self.tick,
            ..Pilot::new(id, kind, team, home, ship)
        });
        self.events.push(Event::Joined(id));
        self.share_team_score(team);
        match entrant.career {
            Some(career) => self.readmit(self.pilots.len() - 1, career),
            None => self.admit(self.pilots.len() - 1),
        }
    }

    pub(crate) fn leave(&mut self, id: PilotId) {
        if !self.arena.rules.keep_shots {
            self.dismiss_tanks(|tank| tank.master() == id);
        }
        let Some(seat) = self.pilots.find(id) else {
            return;
        };
        self.leave_alliance(seat);
        let Pilot {
            team, score, kind, ..
        } = self.pilots[seat];
        self.pilots.remove(seat);
        if self.arena.rules.team_share_score && !matches!(kind, Kind::Tank { .. }) {
            self.add_to_team(team, -score);
        }
        self.forget(id);
        self.events.push(Event::Left(id));
    }

    pub(crate) fn dismiss_tanks(&mut self, which: impl Fn(&Pilot) -> bool) {
        while let Some(seat) = self
            .pilots
            .iter()
            .position(|pilot| pilot.is_tank() && which(pilot))
        {
            let id = self.pilots[seat].id;
            self.pilots.remove(seat);
            self.forget(id);
            self.events.push(Event::Left(id));
        }
    }

    /// Nothing may keep the id, since the next pilot may be given it.
    fn forget(&mut self, id: PilotId) {
        let clear = |pilot: &mut Option<PilotId>| pilot.take_if(|other| *other == id).is_some();
        let keep_shots = self.arena.rules.keep_shots;
        let stays = |owner: &mut Owner| !clear(&mut owner.pilot) || keep_shots;
        self.shots.retain_mut(|shot| stays(&mut shot.owner));
        self.pulses.retain_mut(|pulse| stays(&mut pulse.owner));
        self.warheads
            .retain_mut(|warhead| stays(&mut warhead.owner));
        self.thefts.retain(|theft| {
            theft.victim != id && !matches!(theft.thief, Thief::Pilot(thief) if thief == id)
        });
        for pilot in self
            .warheads
            .iter_mut()
            .flat_map(|warhead| warhead.guidance.pilots_mut())
        {
            clear(pilot);
        }
        for index in 0..self.sparks.len() {
            self.sparks.update(index, |it| clear(&mut it.owner.pilot));
        }
        for ball in &mut self.balls {
            ball.destroyed |= clear(&mut ball.towed_by);
            clear(&mut ball.owner);
        }
        for cannon in &mut self.cannons {
            cannon.beam.take_if(|beam| beam.target == id);
        }
        for pilot in self.pilots.iter_mut() {
            for other in [&mut pilot.lock, &mut pilot.invited]
                .into_iter()
                .chain(&mut pilot.stored_locks)
            {
                clear(other);
            }
            pilot.shoves.forget(id);
            if pilot.kind == (Kind::Tank { master: id }) {
                pilot.kind = Kind::Tank { master: pilot.id };
            }
        }
        // Under the first rules these passed to the id's next owner.
        if self.rules_version() >= 2 {
            for ring in &mut self.rings {
                clear(&mut ring.user);
            }
            for pilot in self.pilots.iter_mut() {
                pilot.ship.forget_observer(id);
            }
        }
    }

    pub(crate) fn place(&mut self, seat: Seat, placement: &Placement) {
        self.respawn(seat);
        let pilot = &mut self.pilots[seat];
        let position =
            clicks::confine(self.arena.extent(), clicks::from_pixels(placement.position));
        pilot.ship = Ship::new(
            Arc::clone(&pilot.ship.shape),
            position,
            placement.heading,
            fuel::units(placement.fuel),
            &self.arena,
        );
        pilot.ship.craft.body.velocity = placement.velocity;
        pilot.ship.craft.body.limit_speed();
        pilot.ship.shield = placement.shield;
        pilot.keys.set(Key::Shield, placement.shield);
        pilot.bench = None;
    }

    pub(crate) fn explode_the_killed(&mut self) {
        for seat in 0..self.pilots.len() {
            if self.pilots[seat].state == State::Killed {
                self.explode(seat);
            }
        }
        self.dismiss_tanks(|tank| tank.state == State::Killed);
    }

    fn explode(&mut self, seat: Seat) {
        let ship = &mut self.pilots[seat].ship;
        let (mass, on_purpose) = (ship.craft.body.mass, ship.self_destruct == Some(0));
        self.scatter(Burst::ship(&self.pilots[seat]));
        self.scatter_wreckage(
            Burst::ship(&self.pilots[seat]).at_speed(10.0..10.0 + (mass / 2.0).trunc()),
            (mass / 8.0).max(0.33)..mass,
            2.0 * mass,
        );
        if self.pilots[seat].is_tank() {
            return;
        }
        self.spill_cargo(seat, !on_purpose);
        self.send_home(seat);

        let pilot = &mut self.pilots[seat];
        pilot.round_deaths = pilot.round_deaths.saturating_add(1);
        match (self.arena.rules.limited_lives, pilot.lives) {
            (false, lives) => pilot.lives = lives.saturating_add(1),
            (true, 1..) => pilot.lives -= 1,
            (true, _) => self.bench(seat, Bench::Dead),
        }
        self.pause_if_idle(seat);
    }

    /// Takes the ship away, with all that it had gathered, and starts the glide home.
    pub(crate) fn send_home(&mut self, seat: Seat) {
        self.drop_balls(seat);
        let pilot = &mut self.pilots[seat];
        let allowance = initial_fuel(&self.arena.rules) as f32 * self.random.between(1.0..1.2);
        let fuel = (0.9 * f64::from(pilot.ship.fuel)).max(allowance.into()) as fuel::Fuel;
        pilot.ship = Ship::new(
            Arc::clone(&pilot.ship.shape),
            pilot.ship.craft.body.position,
            pilot.ship.craft.heading,
            fuel,
            &self.arena,
        );
        pilot.state = State::Returning {
            ticks_left: self.arena.ticks(RETURN_SECONDS),
        };
        pilot.shoves = Shoves::default();
    }

    pub(crate) fn glide_home(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        if self.step.is_first() {
            pilot.aim_for_home(&self.arena);
        }
        let body = &mut pilot.ship.craft.body;
        let travel = self.step.parts(clicks::from_pixels(body.velocity));
        body.position = clicks::confine(self.arena.extent(), body.position + travel);
    }

    /// At rest at its start, with every key counted as up.
    pub(crate) fn respawn(&mut self, seat: Seat) {
        self.drop_balls(seat);
        let pilot = &mut self.pilots[seat];
        let (cell, heading) = pilot.start();
        if let Some(shape) = pilot.next_shape.take() {
            pilot.ship.shape = shape;
        }
        pilot.ship = pilot
            .ship
            .relaunched(clicks::centre_of(cell), heading, &self.arena);
        if pilot.progress.last_passed.is_some() {
            // Racers who come back together must not be in step.
            pilot.ship.craft.face(heading + self.random.int(-8..=8));
            pilot.ship.craft.body.velocity = Vec2::new(
                self.random.between(-0.05..0.05),
                self.random.between(-0.05..0.05),
            );
            pilot.ship.turn_to_fit(&self.arena, pilot.team);
        }
        // But for the pause key, or holding it would pause again.
        pilot.keys = pilot.keys.iter().filter(|&key| key == Key::Pause).collect();
        pilot.tapped = Keys::NONE;
        pilot.state = State::Flying;
    }
}
