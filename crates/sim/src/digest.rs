//! A fingerprint of the world, the same on every machine.

use std::hash::{Hash, Hasher};

use crate::World;
use crate::body::Body;

/// Takes every integer as 64 bits, so that neither byte order nor the size of `usize` shows.
struct Digest(u64);

impl Hasher for Digest {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write_u64(&mut self, value: u64) {
        self.0 = (self.0 ^ value)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(29);
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u16(&mut self, value: u16) {
        self.write_u64(value.into());
    }

    fn write_u32(&mut self, value: u32) {
        self.write_u64(value.into());
    }

    fn write_u128(&mut self, value: u128) {
        self.write_u64(value as u64);
        self.write_u64((value >> 64) as u64);
    }

    fn write_usize(&mut self, value: usize) {
        self.write_u64(value as u64);
    }
}

impl Digest {
    fn reals(&mut self, values: impl IntoIterator<Item = f32>) {
        values
            .into_iter()
            .for_each(|value| self.write_u32(value.to_bits()));
    }

    fn body(&mut self, body: &Body) {
        (body.position.x, body.position.y).hash(self);
        self.reals([body.velocity.x, body.velocity.y, body.mass]);
    }
}

impl World {
    /// Two worlds that have drifted apart give different digests, at once or within a few ticks.
    pub fn digest(&self) -> u64 {
        let mut digest = Digest(0);
        (
            self.tick,
            self.random.clone().bits(),
            &self.arena.fixtures,
            &self.arena.wormholes,
        )
            .hash(&mut digest);
        (&self.cannons, &self.round).hash(&mut digest);
        digest.reals(self.team_scores);
        for pilot in self.pilots.iter() {
            let ship = &pilot.ship;
            (
                pilot.id,
                pilot.team,
                pilot.home,
                pilot.state,
                pilot.keys,
                pilot.lock,
                pilot.shoves,
                pilot.lives,
            )
                .hash(&mut digest);
            (
                ship.heading,
                ship.fuel,
                ship.items,
                ship.shield,
                ship.thrusting,
                ship.emergency_thrust,
                ship.emergency_shield,
            )
                .hash(&mut digest);
            digest.reals([pilot.score, ship.fine_heading, ship.turn_rate]);
            (
                pilot.bench,
                pilot.alliance,
                pilot.modifiers,
                pilot.progress,
                (pilot.round_kills, pilot.round_deaths, pilot.last_active),
                (pilot.invited, pilot.stored_locks),
                ship.cloak,
                ship.phasing,
                ship.blinded,
            )
                .hash(&mut digest);
            digest.body(&ship.body);
        }
        for shot in &self.shots {
            (shot.life, shot.owner).hash(&mut digest);
            digest.body(&shot.body);
        }
        for spark in &self.sparks {
            (spark.life, spark.kind, spark.owner).hash(&mut digest);
            digest.body(&spark.body);
        }
        for ball in &self.balls {
            (ball.towed_by, ball.owner).hash(&mut digest);
            digest.body(&ball.body);
        }
        for warhead in &self.warheads {
            (
                warhead.life,
                warhead.owner,
                warhead.weapon,
                warhead.heading,
                warhead.guidance,
            )
                .hash(&mut digest);
            digest.body(&warhead.body);
        }
        for pack in &self.packs {
            (pack.life, pack.item, pack.count).hash(&mut digest);
            digest.body(&pack.body);
        }
        for asteroid in &self.asteroids {
            (asteroid.life, asteroid.size).hash(&mut digest);
            digest.body(&asteroid.body);
        }
        for pulse in &self.pulses {
            (pulse.tail, pulse.heading, pulse.life, pulse.owner).hash(&mut digest);
        }
        digest.finish()
    }
}
