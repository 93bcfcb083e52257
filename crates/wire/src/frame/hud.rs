//! The packets about the pilot's own ship.
//!
//! ```text
//! SELF: position, i16 vx, i16 vy, dir, u8 power, u8 turn speed, u8 turn resistance x 255,
//!       id lock, i16 distance, dir lock, u8 checkpoint, [early items], u8 tank, i16 fuel,
//!       i16 capacity, i16 width, i16 height, u8 spark colours, u8 status, u8 lamp, [late items]
//! SELF_ITEMS: u32 mask, a u8 count for each bit; it replaces the items inside SELF
//! ```

use bytes::{Buf, BufMut};
use glam::IVec2;
use xpilot_formats::printable;
use xpilot_pilot::{Countdown, Handling, Heading, Hud, Item, Lock, Meter, View};

use super::motion;
use super::particles::Window;
use super::read::Scan;
use super::write::Page;
use crate::codec::{Charset::Latin1, Get, Put, Result, SHORT};
use crate::dialect::since;
use crate::{Dialect, Version, code};

const FLYING: u8 = 1;
const PAUSED: u8 = 2;
const GAME_OVER: u8 = 4;
const THRUSTING: u8 = 8;
const SELF_DESTRUCTING: u8 = 16;

const EARLY_ITEMS: [Item; 14] = [
    Item::Cloak,
    Item::Sensor,
    Item::Mine,
    Item::Missile,
    Item::Ecm,
    Item::Transporter,
    Item::WideAngle,
    Item::RearShot,
    Item::Afterburner,
    Item::Tank,
    Item::Laser,
    Item::EmergencyThrust,
    Item::TractorBeam,
    Item::Autopilot,
];

/// Each is `i16 ticks left, i16 full`, but self-destruct lacks the second.
const METERS: [(Meter, u8, Version); 6] = [
    (Meter::EmergencyThrust, code::THRUSTTIME, Version::OLDEST),
    (
        Meter::EmergencyShield,
        code::SHIELDTIME,
        since::EMERGENCY_SHIELD,
    ),
    (Meter::Phasing, code::PHASINGTIME, since::PHASING),
    (Meter::SelfDestruct, code::DESTRUCT, Version::OLDEST),
    (Meter::Shutdown, code::SHUTDOWN, Version::OLDEST),
    (Meter::RoundDelay, code::ROUNDDELAY, since::ROUND_DELAY),
];

/// Those of `items` whose counts are inside SELF.
fn inline(items: &[Item], dialect: Dialect) -> impl Iterator<Item = Item> {
    let inside = if dialect.has(since::SELF_ITEMS) {
        &[]
    } else {
        items
    };
    inside
        .iter()
        .copied()
        .filter(move |&item| dialect.knows(item))
}

fn late_items() -> &'static [Item] {
    &Item::ALL[Item::EmergencyShield as usize..]
}

pub(super) fn write(page: &mut Page<'_>, view: &View, spark_colours: u8) {
    let hud = &view.hud;
    write_self(page, view, spark_colours);
    page.motion(view.centre, view.velocity);
    if hud.items.total() > 0 && page.dialect.has(since::SELF_ITEMS) {
        let mask: u32 = hud.items.held().map(|(item, _)| 1 << item as u8).sum();
        page.out.put_u8(code::SELF_ITEMS);
        page.out.put_u32(mask);
        page.out.extend(hud.items.held().map(|(_, count)| count));
    }
    page.out.put_u8(code::MODIFIERS);
    page.out.put_text(&hud.modifiers, SHORT, Latin1);
    if let Some(item) = hud.selected_item
        && page.dialect.has(since::LOSE_ITEM)
        && page.dialect.knows(item)
    {
        page.out.put_slice(&[code::LOSEITEM, item as u8]);
    }
    for countdown in &hud.countdowns {
        write_meter(page, countdown.meter, countdown.ticks_left, countdown.full);
    }
}

fn write_self(page: &mut Page<'_>, view: &View, spark_colours: u8) {
    page.begin(code::SELF, view.centre);
    let (out, hud) = (&mut *page.out, &view.hud);
    motion::put_pair(out, view.velocity);
    out.put_u8(hud.heading.steps());
    let Handling {
        power,
        turn_speed,
        turn_resistance,
    } = hud.handling;
    out.extend([power, turn_speed, turn_resistance * 255.0].map(|value| (value + 0.5) as u8));
    let (bearing, distance) = match hud.lock.and_then(|lock| lock.bearing) {
        // A distance of 0 would say that the ship is hidden.
        Some((bearing, distance)) => (bearing, distance.max(1)),
        None => (Heading::default(), 0),
    };
    out.put_pilot(hud.lock.map(|lock| lock.pilot));
    out.put_amount(distance);
    out.put_slice(&[bearing.steps(), hud.next_checkpoint]);
    out.extend(inline(&EARLY_ITEMS, page.dialect).map(|item| hud.items[item]));
    out.put_u8(hud.selected_tank);
    out.put_amount(hud.fuel);
    // The original clients divide by it.
    out.put_amount(hud.fuel_capacity.max(1));
    motion::put_pair(out, sent_size(view.size, page.dialect).as_vec2());
    out.put_slice(&[spark_colours, status(hud), hud.autopilot_lamp.into()]);
    out.extend(inline(late_items(), page.dialect).map(|item| hud.items[item]));
}

/// A view's size, held to what the particle packets can address.
pub(super) fn sent_size(size: IVec2, dialect: Dialect) -> IVec2 {
    size.clamp(IVec2::ONE, IVec2::splat(dialect.max_side()))
}

fn status(hud: &Hud) -> u8 {
    let destructing = hud
        .countdowns
        .iter()
        .any(|countdown| countdown.meter == Meter::SelfDestruct);
    let bits = [
        (FLYING, hud.flying),
        (PAUSED, hud.paused),
        (GAME_OVER, hud.game_over),
        (THRUSTING, hud.thrusting),
        (SELF_DESTRUCTING, destructing),
    ];
    bits.iter().map(|&(bit, on)| bit * u8::from(on)).sum()
}

pub(super) fn write_meter(page: &mut Page<'_>, meter: Meter, ticks_left: u16, full: u16) {
    let row = METERS
        .iter()
        .find(|row| row.0 == meter && page.dialect.has(row.2));
    let Some(&(_, code, _)) = row else { return };
    page.fit(|page| {
        page.out.put_u8(code);
        page.out.put_amount(ticks_left);
        if meter != Meter::SelfDestruct {
            page.out.put_amount(full.max(1));
        }
    });
}

pub(super) fn write_time_left(page: &mut Page<'_>, hud: &Hud) {
    if let Some(seconds) = hud.time_left {
        page.out.put_u8(code::TIME_LEFT);
        page.out.put_i32(seconds.try_into().unwrap_or(i32::MAX));
    }
}

pub(super) fn read_self(scan: &mut Scan<'_, '_>) -> Result<()> {
    let centre = scan.position()?;
    let (input, hud) = (&mut *scan.input, &mut scan.view.hud);
    let coarse_velocity = motion::get_pair(input)?;
    hud.heading = input.get_heading()?;
    hud.handling = Handling {
        power: input.try_get_u8()?.into(),
        turn_speed: input.try_get_u8()?.into(),
        turn_resistance: f32::from(input.try_get_u8()?) / 255.0,
    };
    let (pilot, distance) = (input.get_pilot_or_nobody()?, input.get_amount()?);
    let bearing = Some((input.get_heading()?, distance)).filter(|_| distance > 0);
    hud.lock = pilot.map(|pilot| Lock { pilot, bearing });
    hud.next_checkpoint = input.try_get_u8()?;
    for item in inline(&EARLY_ITEMS, scan.dialect) {
        hud.items[item] = input.try_get_u8()?;
    }
    hud.selected_tank = input.try_get_u8()?;
    (hud.fuel, hud.fuel_capacity) = (input.get_amount()?, input.get_amount()?);
    scan.view.size = sent_size(motion::get_pair(input)?.as_ivec2(), scan.dialect);
    let (spark_colours, status) = (input.try_get_u8()?, input.try_get_u8()?);
    [hud.flying, hud.paused, hud.game_over, hud.thrusting] =
        [FLYING, PAUSED, GAME_OVER, THRUSTING].map(|bit| status & bit != 0);
    hud.autopilot_lamp = input.get_flag()?;
    for item in inline(late_items(), scan.dialect) {
        hud.items[item] = input.try_get_u8()?;
    }
    scan.window = Some(Window::new(centre, scan.view.size, spark_colours));
    let (centre, velocity) = scan.motion(centre)?;
    (scan.view.centre, scan.view.velocity) = (centre, velocity.unwrap_or(coarse_velocity));
    Ok(())
}

pub(super) fn read_items(scan: &mut Scan<'_, '_>) -> Result<()> {
    let mask = scan.input.try_get_u32()?;
    for number in (0..32).filter(|number| mask >> number & 1 == 1) {
        let count = scan.input.try_get_u8()?;
        if let Some(item) = Item::from_number(number).filter(|&item| item != Item::Fuel) {
            scan.view.hud.items[item] = count;
        }
    }
    Ok(())
}

pub(super) fn read_modifiers(scan: &mut Scan<'_, '_>) -> Result<()> {
    scan.view.hud.modifiers = printable(&scan.input.get_text(SHORT, Latin1)?);
    Ok(())
}

pub(super) fn read_selected_item(scan: &mut Scan<'_, '_>) -> Result<()> {
    scan.view.hud.selected_item = Item::from_number(scan.input.try_get_u8()?);
    Ok(())
}

pub(super) fn meter_of(code: u8) -> Option<Meter> {
    METERS.iter().find(|row| row.1 == code).map(|row| row.0)
}

pub(super) fn read_meter(scan: &mut Scan<'_, '_>, meter: Meter) -> Result<()> {
    let ticks_left = scan.input.get_amount()?;
    let full = match meter {
        Meter::SelfDestruct => Meter::SELF_DESTRUCT_TICKS,
        _ => scan.input.get_amount()?,
    };
    if ticks_left > 0 {
        let full = full.max(ticks_left);
        scan.view.hud.countdowns.push(Countdown {
            meter,
            ticks_left,
            full,
        });
    }
    Ok(())
}
