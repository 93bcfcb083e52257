//! A fingerprint of the world, the same on every machine and in every release.
//!
//! Recordings hold digests, so what goes in, and its order, are part of the rules version. Nothing
//! here uses `Hash`, whose output follows the layout of types and may change with the compiler.
//! Only the state that decides a game is taken, and things in flight count in any order, which leaves
//! the world free to store them another way. Other state that has drifted shows there, or in the
//! dice, as soon as it matters.

use xpilot_motion::Body;
use xpilot_pilot::{Item, PilotId};

use crate::state::{Objects, Owner, Pilot, WorldState};

struct Digest(u64);

impl Digest {
    fn add(&mut self, value: impl Into<i64>) {
        self.0 = (self.0 ^ value.into() as u64)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(29);
    }

    fn optional(&mut self, value: Option<impl Into<i64>>) {
        self.add(value.map_or(-1, Into::into));
    }

    fn id(&mut self, pilot: Option<PilotId>) {
        self.optional(pilot.map(|id| id.0));
    }

    /// Processors differ in the bits of a NaN, and the sign of a zero can hardly be observed.
    fn real(&mut self, value: f32) {
        self.optional((!value.is_nan()).then_some((value + 0.0).to_bits()));
    }

    fn body(&mut self, body: &Body) {
        self.add(body.position.x);
        self.add(body.position.y);
        self.real(body.velocity.x);
        self.real(body.velocity.y);
        self.real(body.mass);
    }

    fn weapon(&mut self, body: &Body, life: i32, owner: Owner) {
        self.body(body);
        self.add(life);
        self.id(owner.pilot);
    }

    fn list<T>(&mut self, things: impl IntoIterator<Item = T>, add: impl Fn(&mut Self, T)) {
        let count = things.into_iter().fold(0_i64, |count, thing| {
            add(self, thing);
            count + 1
        });
        self.add(count);
    }

    /// A list whose order does not count.
    fn heap<T>(&mut self, things: impl IntoIterator<Item = T>, add: impl Fn(&mut Self, T)) {
        let sum = things.into_iter().fold(0_u64, |sum, thing| {
            let mut own = Self(1);
            add(&mut own, thing);
            // Stirred once more, so that opposite changes to two things do not cancel.
            own.add((own.0 >> 32) as u32);
            sum.wrapping_add(own.0)
        });
        self.add(sum.cast_signed());
    }

    fn pilot(&mut self, pilot: &Pilot, checkpoints: usize) {
        let (standing, ship) = (pilot.standing(checkpoints), &pilot.ship);
        self.add(pilot.id.0);
        self.optional(pilot.team.map(|team| team.number()));
        self.add(u32::from(standing.status.mark()));
        self.real(standing.score);
        self.add(standing.lives);
        self.optional(standing.base);
        self.optional(standing.alliance);
        self.add(standing.lap);
        self.add(standing.checkpoint);
        self.id(pilot.lock);
        self.add(pilot.is_flying());
        self.list(pilot.keys.iter(), |digest, key| digest.add(key as u8));

        self.body(&ship.craft.body);
        self.add(ship.craft.heading.steps());
        self.real(ship.craft.fine_heading);
        self.add(ship.fuel);
        self.list(ship.items.held(), Self::items);
        for device in [ship.shield, ship.thrusting, ship.cloak, ship.phasing.on] {
            self.add(device);
        }
    }

    /// Items and keys go by their numbers in the protocol, which cannot change.
    fn items(&mut self, (item, count): (Item, u8)) {
        self.add(item as u8);
        self.add(count);
    }
}

pub(crate) fn of(state: &WorldState, tick: u32, checkpoints: usize) -> u64 {
    let (pilots, fixtures) = (&state.entities.pilots, &state.entities.fixtures);
    let Objects {
        last_id: _,
        shots,
        sparks,
        balls,
        warheads,
        pulses,
        packs,
        asteroids,
        effects: _,
    } = &state.entities.objects;
    let mut digest = Digest(0);
    digest.add(tick);
    digest.add(state.random.clone().bits());
    digest.list(pilots.team_scores, Digest::real);
    digest.list(pilots.iter(), |digest, pilot| {
        digest.pilot(pilot, checkpoints)
    });

    digest.list(0..fixtures.stations.len(), |digest, station| {
        digest.add(fixtures.station_fuel(station))
    });
    digest.list(0..fixtures.cannons.len(), |digest, cannon| {
        digest.add(fixtures.cannon_stands(cannon))
    });
    digest.list(&fixtures.targets, |digest, target| {
        digest.add(target.strength);
        digest.add(target.down_until.is_some());
    });

    digest.heap(shots, |digest, shot| {
        digest.weapon(&shot.body, shot.life, shot.owner)
    });
    digest.heap(warheads, |digest, warhead| {
        digest.weapon(&warhead.body, warhead.life, warhead.owner);
        digest.add(warhead.heading.steps());
    });
    digest.heap(pulses, |digest, pulse| {
        digest.add(pulse.tail.x);
        digest.add(pulse.tail.y);
        digest.add(pulse.heading.steps());
    });
    digest.heap(sparks.iter(), |digest, spark| digest.body(&spark.body));
    digest.list(balls, |digest, ball| {
        digest.body(&ball.body);
        digest.id(ball.towed_by);
    });
    digest.heap(packs, |digest, pack| {
        digest.body(&pack.body);
        digest.items((pack.item, pack.count));
    });
    digest.heap(asteroids, |digest, asteroid| {
        digest.body(&asteroid.body);
        digest.add(asteroid.size);
        digest.add(asteroid.life);
    });
    digest.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(things: &[[i32; 2]]) -> u64 {
        let mut digest = Digest(0);
        digest.heap(things, |digest, &[x, y]| {
            digest.add(x);
            digest.add(y);
        });
        digest.0
    }

    #[test]
    fn a_heap_is_told_by_its_things_and_not_by_their_order() {
        assert_eq!(of(&[[1, 2], [3, 4]]), of(&[[3, 4], [1, 2]]));
        assert_ne!(of(&[[1, 2], [3, 4]]), of(&[[1, 4], [3, 2]]));
        assert_ne!(of(&[[1, 2], [1, 2]]), of(&[]));
        assert_ne!(of(&[[0, 0]]), of(&[]));
    }
}
