//! What a cannon fires.

use glam::{IVec2, Vec2};

use xpilot_motion::{Body, MOST_AFTERBURNERS, clicks};
use xpilot_pilot::{Heading, Inventory, Item, LaserMode, Modifiers, PilotId};

use super::aim::aim;
use crate::arms::launch::Launch;
use crate::arms::{blast, ecm, laser, mine, missile, modifiers, tractor, transporter};
use crate::event::WeaponKind;
use crate::now::Now;
use crate::objects::burst::Burst;
use crate::objects::sparks;
use crate::state::{
    Cannon, CannonBeam, Entities, Objects, Owner, Pull, Pulse, Shot, ShotKind, Thief,
};

const SHOT_MASS: f32 = 0.4;
const MINE_MASS: f32 = 18.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Armament {
    Mine,
    Missile,
    Laser,
    Ecm,
    Tractor,
    Transporter,
    GasJet,
    Gun,
}

/// One attack that has been decided on.
struct Attack {
    /// In clicks.
    muzzle: IVec2,
    shot_speed: f32,
    owner: Owner,
    target: PilotId,
    target_is_hot: bool,
    heading: Heading,
    smartness: i32,
}

pub(super) fn fire(now: &mut Now, all: &mut Entities, index: usize) {
    let (post, cannon) = (now.map().cannons()[index], &mut all.fixtures.cannons[index]);
    let (site, items) = (&now.stage.sites.cannons[index], cannon.items);
    let smartness = site.smartness(now.rules);
    let shot_speed = (site.shot_speed).unwrap_or(now.rules.edition.cannons.shot_speed);
    let armament = choose_armament(now, items);
    let reach = range_and_speed(now, items, armament, (smartness, shot_speed));
    let Some((seat, heading)) = aim(
        now,
        &all.pilots,
        (post, smartness),
        items[Item::Sensor],
        reach,
    ) else {
        return;
    };
    let attack = Attack {
        muzzle: site.muzzle,
        shot_speed,
        owner: Owner::cannon(post.team),
        target: all.pilots[seat].id,
        target_is_hot: all.pilots[seat].ship.thrusting,
        heading,
        smartness,
    };
    match armament {
        Armament::Gun => attack.gun(now, items, &mut all.objects),
        Armament::Mine => attack.mine(now, cannon, &mut all.objects),
        Armament::Missile => attack.missile(now, cannon, &mut all.objects),
        Armament::GasJet => attack.gas_jet(now, cannon, &mut all.objects),
        Armament::Laser => attack.laser(now, &mut all.objects),
        Armament::Tractor => cannon.beam = Some(attack.beam(now)),
        Armament::Ecm => {
            cannon.spend(Item::Ecm);
            ecm::emit(now, all, clicks::to_pixels(post.position), attack.owner);
        }
        Armament::Transporter => {
            cannon.spend(Item::Transporter);
            transporter::steal(now, all, Thief::Cannon(index));
        }
    }
}

/// The first thing that it holds and feels like using.
fn choose_armament(now: &mut Now, items: Inventory) -> Armament {
    let odds = |held: u8, against: f32| f32::from(held) / (f32::from(held) + against);
    let jets = match items[Item::EmergencyThrust] {
        0 => items[Item::Afterburner],
        _ => MOST_AFTERBURNERS,
    };
    let choices = [
        (Armament::Mine, Item::Mine, 0.5),
        (Armament::Missile, Item::Missile, 0.5),
        (Armament::Laser, Item::Laser, odds(items[Item::Laser], 1.0)),
        (Armament::Ecm, Item::Ecm, 1.0 / 3.0),
        (Armament::Tractor, Item::TractorBeam, 0.5),
        (Armament::Transporter, Item::Transporter, 1.0 / 3.0),
        (Armament::GasJet, Item::Fuel, odds(jets, 3.0)),
    ];
    let is_chosen = |&(_, item, chance): &_| items[item] > 0 && now.random.chance(chance);
    (choices.into_iter().find(is_chosen)).map_or(Armament::Gun, |(armament, ..)| armament)
}

fn range_and_speed(
    now: &mut Now,
    items: Inventory,
    of: Armament,
    (smartness, shot_speed): (i32, f32),
) -> (f32, f32) {
    const INSTANT: f32 = f32::INFINITY;
    let speed = shot_speed.abs();
    let range = now.rules.edition.cannons.shot_life.end as f32 * speed;
    let folly = 1.0 / ((smartness + 1) * (smartness + 1)) as f32;
    match of {
        Armament::Mine => (range / 2.0, speed / 2.0),
        Armament::Laser => (laser::RANGE, Pulse::SPEED),
        Armament::Ecm if smartness > 1 => {
            let least = ecm::RANGE / smartness as f32;
            (now.random.between(least..ecm::RANGE), INSTANT)
        }
        Armament::Ecm => (ecm::RANGE, INSTANT),
        Armament::Tractor => (tractor::range(items[Item::TractorBeam]), INSTANT),
        Armament::Transporter if smartness == 3 || !now.random.chance(folly) => {
            (transporter::RANGE, INSTANT)
        }
        Armament::GasJet if items[Item::EmergencyThrust] > 0 => (2.0 * range, 2.0 * speed),
        Armament::Transporter | Armament::GasJet => (range, speed),
        Armament::Missile | Armament::Gun => (range, speed),
    }
}

fn life(now: &mut Now) -> i32 {
    let lives = &now.rules.edition.cannons.shot_life;
    now.random.int(lives.start..=lives.end - 1)
}

impl Attack {
    fn gun(&self, now: &mut Now, items: Inventory, objects: &mut Objects) {
        let [wide, rear] = [Item::WideAngle, Item::RearShot].map(|item| i32::from(items[item]));
        let (gap, kind) = (4 - self.smartness, ShotKind::Cannon { bursts: true });
        let ahead = (-wide..=wide).map(|shot| shot * gap);
        let astern = (0..rear).map(|shot| 64 + (2 * shot + 1 - rear) * gap / 2);
        let room = Shot::MOST.saturating_sub(objects.shots.len());
        for turn in ahead.chain(astern).take(room) {
            let velocity = (self.heading + turn).unit() * self.shot_speed;
            let (body, life) = (Body::new(self.muzzle, velocity, SHOT_MASS), life(now));
            blast::add_shot(now, objects, (kind, self.owner), body, life);
        }
    }

    fn launch(&self, now: &mut Now, kind: WeaponKind, wanted: Modifiers, body: Body) -> Launch {
        let modifiers = modifiers::allowed(wanted, now.rules);
        let mut launch = Launch::new(kind, modifiers, self.owner, body, self.heading);
        (launch.life, launch.target) = (Some(life(now)), Some(self.target));
        launch
    }

    fn mine(&self, now: &mut Now, cannon: &mut Cannon, objects: &mut Objects) {
        cannon.spend(Item::Mine);
        let (mut modifiers, mut kind) =
            (modifiers::random(now.random, 0.25, 0.8), WeaponKind::Mine);
        let thrown = now.random.chance(0.5);
        if thrown {
            kind = WeaponKind::Bomb;
            modifiers.minis = now.random.int(1..=3) as u8;
            modifiers.spread = now.random.below(4) as u8;
        }
        let velocity = self.heading.unit() * self.shot_speed / 2.0;
        let body = Body::new(self.muzzle, velocity, MINE_MASS);
        let launch = self.launch(now, kind, modifiers, body);
        mine::place(now, objects, &launch, thrown);
    }

    fn missile(&self, now: &mut Now, cannon: &mut Cannon, objects: &mut Objects) {
        let kind = match now.random.int(0..=self.smartness) {
            2.. => WeaponKind::SmartMissile,
            1 if self.target_is_hot => WeaponKind::HeatSeeker,
            _ => WeaponKind::Torpedo,
        };
        if let Some(kind) = missile::permitted(now.rules, kind) {
            cannon.spend(Item::Missile);
            let modifiers = modifiers::random(now.random, 1.0 / 3.0, 0.75);
            let body = Body::new(self.muzzle, Vec2::ZERO, missile::MASS);
            let launch = self.launch(now, kind, modifiers, body);
            missile::launch_alone(now, objects, &launch);
        }
    }

    fn gas_jet(&self, now: &mut Now, cannon: &mut Cannon, objects: &mut Objects) {
        cannon.spend(Item::Fuel);
        let boosts = cannon.items[Item::EmergencyThrust];
        let boosted = now.random.int(0..=boosts.into()) > 0 && cannon.spend(Item::EmergencyThrust);
        let (force, width) = if boosted { (2, 4) } else { (1, 3) };
        let source = Body::new(self.muzzle, Vec2::ZERO, 0.7);
        let fastest = 2.0 * force as f32 * self.shot_speed.abs();
        let (width, count) = (width * (4 - self.smartness), 150 * force..350 * force);
        let jet = Burst::gas_jet(source, self.owner, self.heading, width, count, fastest);
        sparks::scatter(now, objects, jet);
    }

    fn laser(&self, now: &mut Now, objects: &mut Objects) {
        let plain = 1.0 / (8 - self.smartness) as f32;
        let is_varied = now.rules.allow_laser_modifiers && !now.random.chance(plain);
        let mode = [LaserMode::Plain, LaserMode::Stun, LaserMode::Blind][now.random.below(3)];
        let pulse = laser::add(now, objects, self.muzzle, self.heading, self.owner);
        if let Some(pulse) = pulse.filter(|_| is_varied) {
            pulse.mode = mode;
        }
    }

    fn beam(&self, now: &mut Now) -> CannonBeam {
        let pushes = now.random.int(0..=self.smartness) > 0;
        let ticks = 1 + now.random.int(11..=11 + 3 * self.smartness);
        CannonBeam {
            target: self.target,
            pull: if pushes { Pull::Pressor } else { Pull::Tractor },
            until: now.tick_after(ticks),
        }
    }
}
