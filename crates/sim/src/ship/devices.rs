//! The cloak, the deflector, phasing and the hyperjump.

use glam::Vec2;
use xpilot_formats::map::{BLOCK, Block};
use xpilot_pilot::{Heading, Item, PilotId};

use super::{CHARGE_SECONDS, HIT_RADIUS, Ship};
use crate::World;
use crate::arena::Arena;
use crate::fuel::{Fuel, UNIT};
use crate::objects::Beacon;
use crate::owner::Owner;
use crate::pilot::{Pilot, Seat};
use xpilot_motion::Body;
use xpilot_motion::Sweep;
use xpilot_motion::clicks;

const HYPERJUMP_COST: Fuel = 60 * UNIT;
const HYPERJUMP_TRIES: usize = 20;

/// Whether one observer can make out a cloaked ship just now.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Glimpse {
    /// `None` once that pilot has left.
    observer: Option<PilotId>,
    seen: bool,
    drawn_at: u32,
    /// The observer's sensors and the ship's cloaks at that draw.
    odds: (u8, u8),
}

impl Ship {
    pub(super) fn toggle_cloak(&mut self, arena: &Arena) {
        self.cloak = !self.cloak && self.items[Item::Cloak] > 0;
        self.glimpses.clear();
        if !self.may_shield(arena) {
            (self.shield, self.emergency_shield.on, self.deflector) = (false, false, false);
        }
    }

    pub(crate) fn forget_observer(&mut self, id: PilotId) {
        for glimpse in &mut self.glimpses {
            glimpse.observer.take_if(|observer| *observer == id);
        }
    }

    /// Without `cloakedShield`, a cloak rules out the shields and the deflector.
    pub(super) fn may_shield(&self, arena: &Arena) -> bool {
        !self.cloak || arena.rules.cloaked_shield
    }

    pub(super) fn toggle_phasing(&mut self, arena: &Arena) {
        self.phasing
            .toggle(&mut self.items[Item::Phasing], arena.ticks(CHARGE_SECONDS));
        if self.phasing.on {
            (
                self.refuelling,
                self.repairing,
                self.ball_in_reach,
                self.tractor,
            ) = (None, None, None, None);
        }
    }

    pub(super) fn prepare_hyperjump(&mut self) {
        if !self.jumping && self.fuel > HYPERJUMP_COST && self.spend(Item::Hyperjump) {
            self.burn(HYPERJUMP_COST);
            self.jumping = true;
        }
    }

    /// Switches off the shield, the guns and the engine, and tells whether any was on.
    pub(crate) fn stun(&mut self, ticks: i32) -> bool {
        let busy = self.shield || self.firing || self.lasing || self.thrusting;
        if busy {
            (self.shield, self.firing, self.lasing, self.thrusting) = (false, false, false, false);
            self.stunned += ticks;
        }
        busy
    }
}

impl World {
    /// Whether `observer` can make out `other`'s ship, wherever it is.
    pub(crate) fn sees(&self, observer: &Pilot, other: &Pilot) -> bool {
        let ship = &other.ship;
        !ship.cloak
            || ship.exposed > 0
            || self.are_friends(observer, other)
            || self.has_glimpse(observer.id, &ship.glimpses)
    }

    /// An observer's one glimpse is at its seat, unless the seats have moved up since.
    fn has_glimpse(&self, observer: PilotId, glimpses: &[Glimpse]) -> bool {
        let at_seat = (self.pilots.find(observer)).and_then(|seat| glimpses.get(seat));
        (at_seat.into_iter().chain(glimpses))
            .find(|glimpse| glimpse.observer == Some(observer))
            .is_some_and(|glimpse| glimpse.seen)
    }

    /// Each observer's luck against a cloak holds for a while, and is then drawn again.
    pub(super) fn test_cloak(&mut self, seat: Seat) {
        if !self.pilots[seat].ship.cloak {
            return;
        }
        let mut glimpses = std::mem::take(&mut self.pilots[seat].ship.glimpses);
        glimpses.truncate(self.pilots.len());
        for (index, observer) in self.pilots.iter().enumerate() {
            let odds = (
                observer.ship.items[Item::Sensor],
                self.pilots[seat].ship.items[Item::Cloak],
            );
            let last = glimpses
                .get(index)
                .filter(|last| last.observer == Some(observer.id) && last.odds == odds);
            if last.is_none_or(|last| {
                self.random
                    .chance((self.tick - last.drawn_at) as f32 / 100.0)
            }) {
                let seen = self.random.fraction() * (f32::from(odds.0) + 1.0)
                    > self.random.fraction() * (f32::from(odds.1) + 1.0);
                let glimpse = Glimpse {
                    observer: Some(observer.id),
                    seen,
                    drawn_at: self.tick,
                    odds,
                };
                glimpses.resize(glimpses.len().max(index + 1), glimpse);
                glimpses[index] = glimpse;
            }
        }
        self.pilots[seat].ship.glimpses = glimpses;
    }

    /// Pushes away what is coming at the ship.
    pub(super) fn work_deflector(&mut self, seat: Seat) {
        let ship = &self.pilots[seat].ship;
        if !ship.deflector {
            return;
        }
        let (strength, centre) = (
            f32::from(ship.items[Item::Deflector]),
            ship.craft.body.pixel(),
        );
        let range = BLOCK as f32 * (1.0 + strength / 2.0);
        let field = Sweep {
            from: centre.as_ivec2(),
            spread: 0,
        };
        let field = Beacon::new(field.widened(range + HIT_RADIUS), self.pilots[seat].id);
        self.push_objects(&field, |world, body: &Body, owner: Owner, armed: bool| {
            let outwards = world.arena.grid().offset(centre, body.pixel());
            if outwards.abs().max_element() > range + HIT_RADIUS || body.velocity == Vec2::ZERO {
                return None;
            }
            let nearness = 1.0 - (outwards.length() - HIT_RADIUS) / range;
            let directness = 1.0
                - Heading::towards(-outwards)
                    .turn_to(Heading::towards(body.velocity))
                    .abs() as f32
                    / 32.0;
            let pilot = &world.pilots[seat];
            let harmless = world.spares(pilot, owner) || (!armed && owner.pilot == Some(pilot.id));
            let push = 0.2 * strength * nearness * nearness * directness / body.mass.abs();
            ((0.0..1.0).contains(&nearness) && directness > 0.0 && push.is_finite() && !harmless)
                .then(|| outwards.normalize_or_zero() * push * world.arena.pace.share())
        });
    }

    /// Changes the velocity of every loose object by what `push` gives for it, which is nothing
    /// outside the `field`. Its last argument tells whether the object can hit its own ship yet.
    fn push_objects(
        &mut self,
        field: &Beacon,
        push: impl Fn(&Self, &Body, Owner, bool) -> Option<Vec2>,
    ) {
        macro_rules! push_all {
            ($list:ident, |$object:ident| $owner:expr, $armed:expr) => {
                for index in 0..self.$list.len() {
                    let $object = &self.$list[index];
                    if let Some(change) =
                        $owner.and_then(|owner| push(self, &$object.body, owner, $armed))
                    {
                        self.$list[index].body.velocity += change;
                    }
                }
            };
        }
        push_all!(shots, |shot| Some(shot.owner), shot.fuse == 0);
        push_all!(warheads, |warhead| Some(warhead.owner), warhead.fuse == 0);
        for index in self.sparks.within(field, self.arena.grid()) {
            let spark = self.sparks.get(index);
            if let Some(change) = push(self, &spark.body, spark.owner, !spark.shuns_owner()) {
                self.sparks.update(index, |it| it.body.velocity += change);
            }
        }
        push_all!(packs, |pack| Some(Owner::default()), true);
        push_all!(asteroids, |asteroid| Some(Owner::default()), true);
        push_all!(balls, |ball| ball.is_loose().then(Owner::default), true);
    }

    /// To a random open block. Under `wormTime`, a wormhole stays open behind it.
    pub(super) fn hyperjump(&mut self, seat: Seat) {
        let is_open = |world: &Self, spot| !world.arena.grid()[clicks::cell(spot)].is_solid();
        let Some(to) = self
            .find_spot(&[], 0.0, 0, HYPERJUMP_TRIES, is_open)
            .map(clicks::cell)
        else {
            return;
        };
        let from = self.pilots[seat].ship.craft.body.cell();
        if [from, to]
            .iter()
            .all(|&cell| self.arena.grid()[cell] == Block::Empty)
        {
            self.arena.wormholes.open_rift(from, to, self.tick);
        }
        self.warp(seat, to);
    }
}
