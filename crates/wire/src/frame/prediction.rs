//! The packets of a frame from which a client works out its own ship's next steps.
//!
//! ```text
//! STEP:     u8 steps in a tick, u8 index, u8 (1 no sparks | 2 no radar), u16 frame number,
//!           u32 applied input, u16 ping, u8 steps since the ping
//! OWN_SHIP: i32 x, i32 y (clicks), dir, 12 x f32 (see `ExactShip::reals`), u32 keys,
//!           u8 (1 thrusting | 2 phased | 4 firing), u8 afterburners, u16 gun wait, u16 shots
//! ```

use bytes::{Buf, BufMut};
use glam::{IVec2, Vec2};
use xpilot_pilot::{Control, Handling, Heading, Keys, Pace, Step};

use crate::code;
use crate::codec::{Get, Malformed, Result};

const NO_SPARKS: u8 = 1;
const NO_RADAR: u8 = 2;
const THRUSTING: u8 = 1;
const PHASED: u8 = 2;
const FIRING: u8 = 4;
/// In place of the steps since a ping, where there has been none lately.
const NO_PONG: u8 = u8::MAX;
/// Far above any speed, mass or turn rate, and small enough that no product of them overflows.
const LARGEST: f32 = 1e9;

/// What a frame tells of the client's own datagrams.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Receipt {
    /// Counts the connection's frames, so that lost ones can be counted.
    pub frame: u16,
    /// The sequence of the last input that has taken effect.
    pub applied: u32,
    pub pong: Option<Pong>,
}

/// The answer to a [`ClientPacket::Ping`](crate::ClientPacket::Ping).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pong {
    pub ping: u16,
    /// The ping came just in time for the step that lies so many before the frame's.
    pub steps_ago: u8,
}

/// The pilot's own ship, with nothing rounded. It is sent only while the pilot's keys fly it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ExactShip {
    /// In clicks.
    pub position: IVec2,
    pub velocity: Vec2,
    pub mass: f32,
    /// Where it is. A map may hide the blocks that this comes from.
    pub gravity: Vec2,
    pub heading: Heading,
    pub fine_heading: f32,
    pub turn_rate: f32,
    pub turn_input: f32,
    pub handling: Handling,
    /// Those in force. Only the first 32 travel, among which are all that fly a ship.
    pub keys: Keys,
    pub thrusting: bool,
    pub phased: bool,
    pub firing: bool,
    pub afterburners: u8,
    /// The steps that must pass before the one in which the gun can fire.
    pub gun_wait: u16,
    /// The part of a step by which the gun is then early, and which lengthens its next wait.
    pub gun_ahead: f32,
    pub shots_in_flight: u16,
}

/// What a frame between two ticks leaves to the frames before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Omitted {
    pub sparks: bool,
    /// With it go the fuel stations, cannons and targets.
    pub radar: bool,
}

pub(super) fn write_step(out: &mut Vec<u8>, step: Step, omitted: Omitted, receipt: Receipt) {
    let flags = (NO_SPARKS * u8::from(omitted.sparks)) | (NO_RADAR * u8::from(omitted.radar));
    out.put_slice(&[code::STEP, step.pace().steps(), step.index(), flags]);
    out.put_u16(receipt.frame);
    out.put_u32(receipt.applied);
    out.put_u16(receipt.pong.map_or(0, |pong| pong.ping));
    out.put_u8(receipt.pong.map_or(NO_PONG, |pong| pong.steps_ago));
}

pub(super) fn read_step(input: &mut &[u8]) -> Result<(Step, Omitted, Receipt)> {
    let (steps, index) = (input.try_get_u8()?, input.try_get_u8()?);
    let pace = Pace::new(steps).filter(|_| index < steps);
    let step = pace.ok_or(Malformed::Invalid("step"))?.step(index);
    let flags = input.try_get_u8()?;
    let [sparks, radar] = [NO_SPARKS, NO_RADAR].map(|bit| flags & bit != 0);
    let (frame, applied) = (input.try_get_u16()?, input.try_get_u32()?);
    let (ping, steps_ago) = (input.try_get_u16()?, input.try_get_u8()?);
    let receipt = Receipt {
        frame,
        applied,
        pong: (steps_ago != NO_PONG).then_some(Pong { ping, steps_ago }),
    };
    Ok((step, Omitted { sparks, radar }, receipt))
}

impl ExactShip {
    /// In the order in which they travel.
    fn reals(&mut self) -> [&mut f32; 12] {
        [
            &mut self.velocity.x,
            &mut self.velocity.y,
            &mut self.mass,
            &mut self.gravity.x,
            &mut self.gravity.y,
            &mut self.fine_heading,
            &mut self.turn_rate,
            &mut self.turn_input,
            &mut self.handling.power,
            &mut self.handling.turn_speed,
            &mut self.handling.turn_resistance,
            &mut self.gun_ahead,
        ]
    }

    pub(super) fn write(mut self, out: &mut Vec<u8>) {
        out.put_u8(code::OWN_SHIP);
        out.put_i32(self.position.x);
        out.put_i32(self.position.y);
        out.put_u8(self.heading.steps());
        for real in self.reals() {
            out.put_f32(real.clamp(-LARGEST, LARGEST));
        }
        out.put_u32(self.keys.bits() as u32);
        let flags = [
            (THRUSTING, self.thrusting),
            (PHASED, self.phased),
            (FIRING, self.firing),
        ];
        out.put_u8(flags.iter().map(|&(bit, on)| bit * u8::from(on)).sum());
        out.put_u8(self.afterburners);
        out.put_u16(self.gun_wait);
        out.put_u16(self.shots_in_flight);
    }

    /// `None` for a ship with numbers that no flight can be worked out from.
    pub(super) fn read(input: &mut &[u8]) -> Result<Option<Self>> {
        let mut ship = Self {
            position: IVec2::new(input.try_get_i32()?, input.try_get_i32()?),
            heading: input.get_heading()?,
            ..Self::default()
        };
        for real in ship.reals() {
            *real = input.try_get_f32()?;
        }
        ship.keys = Keys::from_bits(input.try_get_u32()?.into());
        let flags = input.try_get_u8()?;
        [ship.thrusting, ship.phased, ship.firing] =
            [THRUSTING, PHASED, FIRING].map(|bit| flags & bit != 0);
        ship.afterburners = input.try_get_u8()?;
        (ship.gun_wait, ship.shots_in_flight) = (input.try_get_u16()?, input.try_get_u16()?);
        // An empty ship on a polygon map has less power than a pilot can set.
        let mut set = ship.handling;
        if set.power > 0.0 {
            set.power = set.power.max(*Control::Power.range().start());
        }
        let is_sound = ship.reals().iter().all(|real| real.abs() <= LARGEST)
            && ship.mass > 0.0
            && (Control::ALL.iter()).all(|&it| it.range().contains(&set.get(it)));
        Ok(is_sound.then_some(ship))
    }
}
