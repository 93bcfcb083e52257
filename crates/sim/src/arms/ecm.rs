//! Electronic countermeasures: one burst that confuses everything near, through walls.

use glam::Vec2;
use xpilot_motion::clicks;
use xpilot_pilot::{Item, PilotId};

use super::guidance::random_pilot;
use crate::event::Event;
use crate::fuel::{Fuel, UNIT};
use crate::now::Now;
use crate::objects::balls;
use crate::pilots::lock;
use crate::state::{
    Ball, Cannon, Confusion, EcmRing, Entities, Guidance, Owner, Pilot, PilotKind, Pilots, Seat,
    Warhead,
};

/// In pixels.
pub(crate) const RANGE: f32 = 400.0;
const COST: Fuel = 60 * UNIT;
/// Ticks of blindness at no distance.
const BLINDNESS: f32 = 24.0;
const MOST_RINGS_EACH: usize = 8;
const MOST_RINGS: usize = 64;

/// One burst.
struct Jamming {
    centre: Vec2,
    user: Owner,
    /// The ship that the user has locked.
    quarry: Option<PilotId>,
}

/// Each of this many items takes a quarter off.
fn damped(ticks: f32, items: u8) -> i32 {
    (0..items).fold(ticks, |ticks, _| ticks * 0.75) as i32
}

fn lasers_left(lasers: u8, closeness: f32) -> u8 {
    lasers.saturating_sub((closeness * f32::from(lasers) + 0.5) as u8)
}

pub(crate) fn fire(now: &mut Now, all: &mut Entities, seat: Seat) {
    let (pilot, rings) = (&mut all.pilots[seat], &all.objects.effects.rings);
    let (user, ship) = (pilot.as_owner(), &mut pilot.ship);
    let own = rings.iter().filter(|ring| ring.user == user.pilot);
    let room = rings.len() < MOST_RINGS && own.count() < MOST_RINGS_EACH;
    if room && !ship.phasing.on && ship.fuel > COST && ship.spend(Item::Ecm) {
        ship.burn(COST);
        emit(now, all, all.pilots[seat].body().pixel(), user);
    }
}

pub(crate) fn emit(now: &mut Now, all: &mut Entities, centre: Vec2, user: Owner) {
    let (pilots, objects) = (&mut all.pilots, &mut all.objects);
    if objects.effects.rings.len() < MOST_RINGS {
        // The next tick halves it, and until then it shows at that size.
        objects.effects.rings.push(EcmRing {
            centre,
            diameter: 2 * RANGE as u16,
            user: user.pilot,
        });
    }
    let locked = |seat| lock::sensed(now.stage, now.rules, pilots, seat);
    let quarry = (pilots.find(user.pilot).and_then(locked)).map(|seat| pilots[seat].id);
    let burst = Jamming {
        centre,
        user,
        quarry,
    };
    burst.confuse_warheads(now, pilots, &mut objects.warheads);
    burst.jam_cannons(now, &mut all.fixtures.cannons);
    for seat in pilots.seats() {
        if pilots.can_be_hit(seat) && !pilots.sides_with(now.rules, &pilots[seat], user) {
            burst.jam_ship(now, &mut pilots[seat], &mut objects.balls);
        }
    }
}

/// Blinding counts as a shove until it wears off.
pub(super) fn blind(now: &Now, pilot: &mut Pilot, ticks: i32, by: Owner) {
    pilot.ship.blinded = (pilot.ship.blinded + ticks).min(u8::MAX.into());
    if let Some(pusher) = by.pilot.filter(|&id| id != pilot.id) {
        (pilot.shoves).record(pusher, now.tick_after(pilot.ship.blinded));
    }
}

impl Jamming {
    /// 1 at the burst, 0 at the end of its range.
    fn closeness(&self, now: &Now, position: Vec2) -> f32 {
        1.0 - now.extent().offset(self.centre, position).length() / RANGE
    }

    fn confuse_warheads(&self, now: &mut Now, pilots: &Pilots, warheads: &mut [Warhead]) {
        let (user, rules) = (self.user, now.rules);
        let mut nearest_mine: Option<(f32, usize)> = None;
        for (index, warhead) in warheads.iter_mut().enumerate() {
            let closeness = self.closeness(now, warhead.body.pixel());
            let own = user.pilot.is_some() && warhead.owner.pilot == user.pilot;
            let is_friend_s = match pilots.by_id(user.pilot) {
                Some(pilot) => pilots.sides_with(rules, pilot, warhead.owner),
                None => rules.are_friends(user.team, warhead.owner.team),
            };
            if closeness <= 0.0 || (is_friend_s && !own) {
                continue;
            }
            let grip = closeness * RANGE / (RANGE - warhead.reach());
            match &mut warhead.guidance {
                Guidance::Smart { target, confusion } if !own || *target == user.pilot => {
                    let odds = ((50.0 * closeness).trunc() + 51.0) / 100.0;
                    let won = now.random.chance(odds);
                    let outcome = won.then(|| self.quarry.or_else(|| random_pilot(now, pilots)));
                    *confusion = Some(Confusion {
                        changes_left: 3,
                        fresh: true,
                        outcome: outcome.flatten(),
                    });
                }
                Guidance::Mine { confused, .. } if !(own && warhead.fuse > 0) => {
                    if grip >= 1.0 || now.random.chance(((10.0 * grip).trunc() + 5.0) / 100.0) {
                        warhead.life = 1;
                    } else {
                        if *confused == 0 && nearest_mine.is_none_or(|(best, _)| grip > best) {
                            nearest_mine = Some((grip, index));
                        }
                        *confused = rules.timer((8.0 * grip) as i32 + 2);
                    }
                }
                Guidance::Smart { .. } | Guidance::Mine { .. } => {}
                Guidance::Torpedo { .. } | Guidance::Heat { .. } => {}
            }
        }
        if let Some((grip, index)) = nearest_mine
            && rules.ecms_reprogram_mines
            && (now.random).chance(1.0 - (50.0 * (1.0 - grip)).trunc() / 100.0)
        {
            warheads[index].owner = user;
        }
    }

    fn jam_cannons(&self, now: &Now, cannons: &mut [Cannon]) {
        for (cannon, post) in cannons.iter_mut().zip(now.map().cannons()) {
            let (closeness, user) = (
                self.closeness(now, clicks::to_pixels(post.position)),
                self.user,
            );
            let is_own = user == Owner::cannon(post.team);
            if closeness > 0.0 && !is_own && !now.rules.are_friends(user.team, post.team) {
                cannon.items[Item::Laser] = lasers_left(cannon.items[Item::Laser], closeness);
                let ticks = damped(BLINDNESS * closeness, cannon.items[Item::Sensor]);
                let from = cannon.jammed_until.max(now.tick);
                cannon.jammed_until = from.saturating_add_signed(ticks);
            }
        }
    }

    fn jam_ship(&self, now: &mut Now, pilot: &mut Pilot, balls: &mut [Ball]) {
        let closeness = self.closeness(now, pilot.body().pixel());
        if closeness <= 0.0 {
            return;
        }
        let (ship, ticks) = (&mut pilot.ship, BLINDNESS * closeness);
        ship.exposed += damped(ticks, ship.items[Item::Cloak].saturating_sub(1));
        ship.items[Item::Laser] = lasers_left(ship.items[Item::Laser], closeness);
        let odds = ((20.0 * closeness).trunc() + 5.0) / 100.0;
        for ball in balls::towed_by(pilot.id, balls) {
            ball.towed_by.take_if(|_| now.random.chance(odds));
        }
        let is_programmable = pilot.kind == PilotKind::Robot && now.rules.ecms_reprogram_robots;
        let Some(by) = self.user.pilot.filter(|_| is_programmable) else {
            let ticks = damped(ticks, ship.items[Item::Sensor]);
            return blind(now, pilot, ticks, self.user);
        };
        if let Some(quarry) = self.quarry.filter(|&quarry| quarry != pilot.id) {
            pilot.lock = Some(quarry);
            let robot = pilot.id;
            now.events.push(Event::Reprogrammed { robot, by, quarry });
        }
    }
}
