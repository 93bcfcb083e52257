//! Laying mines, and setting them off from afar.

use glam::Vec2;
use xpilot_formats::map::BLOCK;
use xpilot_motion::{Body, clicks};
use xpilot_pilot::Item;

use super::launch::{Launch, send_off};
use crate::event::{Denial, Event, WeaponKind};
use crate::now::Now;
use crate::scratch::Scratch;
use crate::state::{Guidance, Objects, Pilot, Pilots, Seat, Warhead};

pub(super) const MASS: f32 = 30.0;
/// Units of fuel, however many mines go into it.
const COST: f32 = 60.0;
/// A thrown mine has this many times the thrower's velocity.
const THROW: f32 = 1.3;
const MINI_KICK: f32 = 8.0;
const MINI_KICK_TICKS: u8 = 18;

/// `kind` is a mine, which stays, or a bomb, which is thrown.
pub(crate) fn lay(
    now: &mut Now,
    pilots: &mut Pilots,
    objects: &mut Objects,
    seat: Seat,
    kind: WeaponKind,
) {
    let (ship, rules) = (&pilots[seat].ship, now.rules);
    if ship.items[Item::Mine] == 0 || ship.phasing.on || (ship.shield && !rules.shielded_mining) {
        return;
    }
    if is_near_a_foe_s_base(now, pilots, &pilots[seat]) {
        let (pilot, denial) = (pilots[seat].id, Denial::BaseMining);
        return now.events.push(Event::Denied { pilot, denial });
    }
    let (body, least) = (&ship.craft.body, rules.min_mine_speed);
    let velocity = match body.velocity.length() {
        speed if speed >= least => body.velocity,
        ..1.0 => ship.craft.heading.unit() * least,
        speed => body.velocity * (least / speed),
    };
    let kind = if least > 0.0 { WeaponKind::Bomb } else { kind };
    let body = Body::new(body.position, velocity, MASS);
    let launch = Launch::by(&pilots[seat], kind, body);
    lay_own(now, &mut pilots[seat], objects, launch);
}

/// Pays for a launch out of the ship's stock.
pub(super) fn lay_own(now: &mut Now, pilot: &mut Pilot, objects: &mut Objects, mut launch: Launch) {
    if launch.pay(now, pilot, Item::Mine, [COST, 0.0]) {
        let falls = launch.weapon.kind == WeaponKind::Bomb;
        place(now, objects, &launch, falls);
    }
}

pub(crate) fn place(now: &mut Now, objects: &mut Objects, launch: &Launch, falls: bool) {
    let life = match (launch.life, now.rules.mine_life) {
        (Some(life), _) | (None, life @ 1..) => life,
        (None, _) => now.random.int(5000..=5255),
    };
    let fuse = now.rules.mine_fuse();
    let guidance = Guidance::Mine {
        falls,
        confused: 0,
        laid_by: launch.owner.pilot,
    };
    let modifiers = launch.weapon.modifiers;
    let (pieces, sector) = (modifiers.pieces(), 128 / modifiers.pieces());
    for piece in 0..pieces {
        let mut mine = launch.piece(life, guidance);
        mine.fuse = if fuse > 0 { fuse } else { i32::MAX };
        mine.body.velocity = match launch.weapon.kind == WeaponKind::Bomb {
            true => launch.body.velocity * THROW,
            false => Vec2::ZERO,
        };
        if pieces > 1 {
            let most = sector as f32 / 4.0;
            let scatter = now.random.between(-most..most) as i32;
            let aside =
                launch.heading + (piece * sector + sector / 2 + 64 * (pieces - 2) + scatter);
            mine.kick.velocity = aside.unit() * MINI_KICK / (f32::from(modifiers.spread) + 1.0);
            mine.kick.ticks = MINI_KICK_TICKS;
        }
        send_off(now, objects, mine);
    }
}

fn is_near_a_foe_s_base(now: &Now, pilots: &Pilots, pilot: &Pilot) -> bool {
    let range = now.rules.base_mine_range as f32 * BLOCK as f32;
    let is_near_foe = |other: &Pilot| {
        let gap =
            (now.extent()).offset(pilot.body().pixel(), clicks::to_pixels(other.home.position));
        let is_spared = pilots.spares(now.rules, other, pilot.as_owner());
        other.id != pilot.id && !other.is_tank() && !is_spared && gap.length() <= range
    };
    range > 0.0 && pilots.iter().any(is_near_foe)
}

pub(crate) fn detonate_nearest(now: &Now, pilot: &Pilot, warheads: &mut [Warhead]) {
    let own = (warheads.iter_mut())
        .filter(|mine| mine.is_mine() && mine.life > 1 && mine.owner.pilot == Some(pilot.id));
    let gap = |mine: &Warhead| pilot.body().offset_to(&mine.body, now.extent());
    let nearest = own.min_by(|a, b| gap(a).length_squared().total_cmp(&gap(b).length_squared()));
    if let Some(mine) = nearest {
        mine.life = 1;
    }
}

/// Under `mineShotDetonateDistance`, a passing shot or missile destroys itself and the mine.
pub(crate) fn shoot_down(now: &Now, objects: &mut Objects, scratch: &Scratch) {
    let reach = now.rules.mine_shot_detonate_distance as f32;
    for index in (0..objects.warheads.len()).take_while(|_| reach > 0.0) {
        let mine = objects.warheads[index];
        if !mine.is_mine() || mine.life <= 0 {
            continue;
        }
        let shots = (objects.shots.iter_mut()).map(|shot| (reach, &shot.body, &mut shot.life));
        let missiles = objects.warheads.iter_mut().filter(|other| !other.is_mine());
        let missiles = missiles.map(|it| (reach + it.radius(), &it.body, &mut it.life));
        if let Some((_, _, life)) = (shots.chain(missiles))
            .find(|(reach, body, life)| **life > 0 && scratch.meet(&mine.body, body, *reach))
        {
            *life = 0;
            objects.warheads[index].life = 0;
        }
    }
}
