//! Things that get a packet each. All but LASER start with a position.
//!
//! ```text
//! SHIP:      id, dir, u8 devices        PAUSED:   i16 ticks
//! BALL:      id of the tower            ITEM:     u8 item
//! MINE:      u8 harmless, id            MISSILE:  u8 length, dir
//! REFUEL, TRANS: position               ECM:      i16 diameter
//! CONNECTOR: position, u8 tractor       WRECKAGE: u8 (0x80 deadly | shape), u8 size, dir
//! WORMHOLE:  nothing more               ASTEROID: u8 (shape << 4 | size), dir
//! APPEARING: id, i16 tenths of a tick   BALL from 0x4F14 ends with u8 style
//! LASER:     u8 colour, position, i16 length, dir
//! ```

use bytes::{Buf, BufMut};
use glam::Vec2;
use xpilot_pilot::view::{
    Appearing, Ball, Beam, BeamKind, Devices, MineOwner, Object, ObjectKind, Paused, Ship,
};
use xpilot_pilot::{Heading, Item, PilotId, View};

use super::motion;
use super::particles::{BLUE, RED};
use super::read::Scan;
use super::write::Page;
use crate::code;
use crate::codec::{Get, Malformed, Put, Result};
use crate::dialect::since;

const DEADLY: u8 = 0x80;
const NO_STYLE: u8 = 255;
const UNKNOWN_OWNER: u16 = 0;
const EXPIRED_OWNER: u16 = 4096;

pub(super) fn write(page: &mut Page<'_>, view: &View) {
    for ship in &view.ships {
        page.fit(|page| write_ship(page, ship));
    }
    for ball in &view.balls {
        page.fit(|page| {
            page.begin(code::BALL, ball.position);
            page.out.put_pilot(ball.towed_by);
            if page.dialect.has(since::BALL_STYLE) {
                page.out.put_u8(ball.style.unwrap_or(NO_STYLE));
            }
            page.motion(ball.position, ball.velocity);
        });
    }
    for paused in &view.paused {
        page.fit(|page| {
            page.begin(code::PAUSED, paused.position);
            page.out.put_amount(paused.ticks_left);
        });
    }
    if page.dialect.has(since::APPEARING) {
        for ship in &view.appearing {
            page.fit(|page| {
                page.begin(code::APPEARING, ship.position);
                page.out.put_pilot(ship.pilot);
                page.out.put_amount((ship.ticks_left * 10.0) as u16);
            });
        }
    }
    for beam in &view.beams {
        page.fit(|page| write_beam(page, beam));
    }
    for object in &view.objects {
        let object = starting_in_sight(page, view, *object);
        page.fit(|page| write_object(page, &object));
    }
}

/// The original clients draw no laser that starts out of sight, so they get it from its other end.
fn starting_in_sight(page: &Page<'_>, view: &View, mut object: Object) -> Object {
    let in_sight = |point| {
        page.extent
            .offset(view.centre, point)
            .abs()
            .cmplt(view.size.as_vec2() / 2.0)
            .all()
    };
    if let ObjectKind::Laser {
        heading, length, ..
    } = &mut object.kind
        && page.dialect.extensions().is_none()
    {
        let tip = motion::on_map(
            object.position + heading.unit() * f32::from(*length),
            page.extent,
        );
        if in_sight(tip) && !in_sight(object.position) {
            (object.position, *heading) = (tip, Heading::towards(-heading.unit()));
        }
    }
    object
}

fn write_ship(page: &mut Page<'_>, ship: &Ship) {
    let Devices {
        shield,
        cloak,
        emergency_shield,
        phasing,
        deflector,
    } = ship.devices;
    let cloak = cloak || phasing && !page.dialect.has(since::PHASED_WITHOUT_CLOAK);
    let devices = [deflector, phasing, emergency_shield, cloak, shield];
    page.begin(code::SHIP, ship.position);
    page.out.put_pilot(ship.pilot);
    page.out.put_u8(ship.heading.steps());
    page.out
        .put_u8(devices.iter().fold(0, |bits, &on| bits << 1 | u8::from(on)));
    page.motion(ship.position, ship.velocity);
}

fn write_beam(page: &mut Page<'_>, beam: &Beam) {
    let (code, tractor) = match beam.kind {
        BeamKind::Refuel => (code::REFUEL, None),
        BeamKind::Connector => (code::CONNECTOR, Some(0)),
        BeamKind::Tractor => (code::CONNECTOR, Some(1)),
        BeamKind::Transporter => (code::TRANS, None),
    };
    page.begin(code, beam.from);
    motion::put_position(page.out, beam.to);
    page.out.extend(tractor);
}

/// A client that predates an object is shown rings in its place, or nothing.
fn write_object(page: &mut Page<'_>, object: &Object) {
    let (at, dialect) = (object.position, page.dialect);
    match object.kind {
        ObjectKind::Item(item) if !dialect.knows(item) => return,
        ObjectKind::Item(item) => {
            page.begin(code::ITEM, at);
            page.out.put_u8(item as u8);
        }
        ObjectKind::Mine { harmless, owner } => {
            page.begin(code::MINE, at);
            page.out.put_u8(harmless.into());
            page.out.put_u16(match owner {
                MineOwner::Unknown => UNKNOWN_OWNER,
                MineOwner::Expired => EXPIRED_OWNER,
                MineOwner::Pilot(pilot) => pilot.0,
            });
        }
        ObjectKind::Missile { heading, length } => {
            page.begin(code::MISSILE, at);
            page.out.put_slice(&[length, heading.steps()]);
        }
        ObjectKind::Laser {
            heading,
            length,
            harmless,
        } => {
            page.out
                .put_slice(&[code::LASER, if harmless { BLUE } else { RED }]);
            motion::put_position(page.out, at);
            page.out.put_amount(length);
            page.out.put_u8(heading.steps());
        }
        ObjectKind::Ecm { diameter } => write_ring(page, at, diameter),
        ObjectKind::Wreckage { .. } if !dialect.has(since::WRECKAGE) => return,
        ObjectKind::Wreckage {
            shape,
            size,
            heading,
            deadly,
        } => {
            let deadly = DEADLY * u8::from(deadly && dialect.has(since::DEADLY_WRECKAGE));
            page.begin(code::WRECKAGE, at);
            page.out
                .put_slice(&[shape & !DEADLY | deadly, size, heading.steps()]);
        }
        ObjectKind::Asteroid { size, .. } if !dialect.has(since::ASTEROIDS) => {
            write_ring(page, at, 2 * (u16::from(size) * 64 / 5));
        }
        ObjectKind::Asteroid {
            shape,
            size,
            heading,
        } => {
            page.begin(code::ASTEROID, at);
            page.out
                .put_slice(&[shape << 4 | size & 15, heading.steps()]);
        }
        ObjectKind::Wormhole if !dialect.has(since::WORMHOLES) => {
            let sway = Heading::new(16 * (page.frame % 8) as i32).unit();
            for (shift, diameter) in [(0.0, 33), (5.0, 23), (10.0, 13)] {
                write_ring(page, at + sway * shift, diameter);
            }
        }
        ObjectKind::Wormhole => page.begin(code::WORMHOLE, at),
    }
    page.motion(at, object.velocity);
}

fn write_ring(page: &mut Page<'_>, centre: Vec2, diameter: u16) {
    page.begin(code::ECM, centre);
    page.out.put_amount(diameter);
}

pub(super) fn read_ship(scan: &mut Scan<'_, '_>) -> Result<()> {
    let (position, pilot) = (scan.position()?, scan.input.get_pilot()?);
    let (heading, bits) = (scan.input.get_heading()?, scan.input.try_get_u8()?);
    let [shield, cloak, emergency_shield, phasing, deflector] =
        [1, 2, 4, 8, 16].map(|bit| bits & bit != 0);
    let (position, velocity) = scan.motion(position)?;
    scan.view.ships.push(Ship {
        pilot,
        position,
        velocity: velocity.unwrap_or_default(),
        heading,
        friend: false,
        devices: Devices {
            shield,
            cloak,
            emergency_shield,
            phasing,
            deflector,
        },
    });
    Ok(())
}

pub(super) fn read_paused(scan: &mut Scan<'_, '_>) -> Result<()> {
    let (position, ticks_left) = (scan.position()?, scan.input.get_amount()?);
    scan.view.paused.push(Paused {
        position,
        ticks_left,
    });
    Ok(())
}

pub(super) fn read_appearing(scan: &mut Scan<'_, '_>) -> Result<()> {
    let (position, pilot) = (scan.position()?, scan.input.get_pilot()?);
    let ticks_left = f32::from(scan.input.get_amount()?) / 10.0;
    scan.view.appearing.push(Appearing {
        pilot,
        position,
        ticks_left,
    });
    Ok(())
}

pub(super) fn read_ball(scan: &mut Scan<'_, '_>) -> Result<()> {
    let (position, towed_by) = (scan.position()?, scan.input.get_pilot_or_nobody()?);
    let style = match scan.dialect.has(since::BALL_STYLE) {
        true => scan.input.try_get_u8()?,
        false => NO_STYLE,
    };
    let (position, velocity) = scan.motion(position)?;
    scan.view.balls.push(Ball {
        position,
        velocity: velocity.unwrap_or_default(),
        towed_by,
        style: (style != NO_STYLE).then_some(style),
    });
    Ok(())
}

pub(super) fn read_beam(scan: &mut Scan<'_, '_>, code: u8) -> Result<()> {
    let (from, to) = (scan.position()?, scan.position()?);
    let kind = match code {
        code::REFUEL => BeamKind::Refuel,
        code::TRANS => BeamKind::Transporter,
        _ if scan.input.get_flag()? => BeamKind::Tractor,
        _ => BeamKind::Connector,
    };
    scan.view.beams.push(Beam { kind, from, to });
    Ok(())
}

pub(super) fn read_object(scan: &mut Scan<'_, '_>, code: u8) -> Result<()> {
    let harmless = match code {
        code::LASER => scan.input.try_get_u8()? == BLUE,
        code::ITEM | code::MINE | code::MISSILE | code::ECM => false,
        code::WRECKAGE | code::ASTEROID | code::WORMHOLE => false,
        _ => return Err(Malformed::UnknownPacket(code)),
    };
    let position = scan.position()?;
    let input = &mut *scan.input;
    let kind = match code {
        code::ITEM => Item::from_number(input.try_get_u8()?).map(ObjectKind::Item),
        code::MINE => Some(ObjectKind::Mine {
            harmless: input.get_flag()?,
            owner: match input.try_get_u16()? {
                UNKNOWN_OWNER => MineOwner::Unknown,
                EXPIRED_OWNER => MineOwner::Expired,
                id => MineOwner::Pilot(PilotId(id)),
            },
        }),
        code::MISSILE => Some(ObjectKind::Missile {
            length: input.try_get_u8()?,
            heading: input.get_heading()?,
        }),
        code::LASER => Some(ObjectKind::Laser {
            length: input.get_amount()?,
            heading: input.get_heading()?,
            harmless,
        }),
        code::ECM => Some(ObjectKind::Ecm {
            diameter: input.get_amount()?,
        }),
        code::WRECKAGE => {
            let (bits, size, heading) = (
                input.try_get_u8()?,
                input.try_get_u8()?,
                input.get_heading()?,
            );
            Some(ObjectKind::Wreckage {
                shape: bits & !DEADLY,
                size,
                heading,
                deadly: bits & DEADLY != 0,
            })
        }
        code::ASTEROID => {
            let (bits, heading) = (input.try_get_u8()?, input.get_heading()?);
            Some(ObjectKind::Asteroid {
                shape: bits >> 4,
                size: (bits & 15).clamp(1, 4),
                heading,
            })
        }
        _ => Some(ObjectKind::Wormhole),
    };
    let (position, velocity) = scan.motion(position)?;
    let velocity = velocity.unwrap_or_default();
    scan.view.objects.extend(kind.map(|kind| Object {
        position,
        velocity,
        kind,
    }));
    Ok(())
}
