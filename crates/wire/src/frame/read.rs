//! From a datagram to a view.

use bytes::Buf;
use glam::Vec2;
use xpilot_formats::map::Extent;
use xpilot_pilot::{PilotId, View};

use super::particles::{self, Window};
use super::prediction::{self, ExactShip, Omitted, Receipt};
use super::{bodies, fixtures, hud, motion, radar};
use crate::codec::{Get, Malformed, Result, SHORT};
use crate::dialect::since;
use crate::{Dialect, Extensions, Segment, code};

/// A datagram from the game port.
#[derive(Clone, Debug, PartialEq)]
pub enum Downlink<'a> {
    /// The connection has ended, for this reason.
    Quit(String),
    /// The connection has ended, and the client is to log in again; see [`crate::write_rejoin`].
    Rejoin(u32),
    Stream(Segment<'a>),
    Frame(Box<Frame>, Option<Segment<'a>>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// That of the last keys that the server has. Without a receipt they have taken effect, too.
    pub key_sequence: u32,
    /// These three come only under [`Extensions::PREDICTION`].
    pub receipt: Option<Receipt>,
    pub own_ship: Option<ExactShip>,
    pub omitted: Omitted,
    /// Whom the view follows, if the server says so.
    pub eyes: Option<PilotId>,
    /// Only what this datagram says: stations, cannons, targets and styles are those that have
    /// changed, no ship is marked as a friend, and a blinded view has neither a centre nor instruments.
    pub view: View,
}

impl Frame {
    /// The sequence of the last input that has taken effect.
    pub fn applied(&self) -> u32 {
        self.receipt.map_or(self.key_sequence, |it| it.applied)
    }
}

impl<'a> Downlink<'a> {
    /// Reads the whole datagram. `extent` is the map's, once that is known; frames need it.
    pub fn read(mut datagram: &'a [u8], dialect: Dialect, extent: Option<Extent>) -> Result<Self> {
        let input = &mut datagram;
        let downlink = match (input.try_get_u8()?, extent) {
            (code::QUIT, _) => Self::Quit(input.get_text(SHORT, dialect.charset())?),
            (code::REJOIN, _) if dialect.uses(Extensions::REJOIN) => {
                Self::Rejoin(input.try_get_u32()?)
            }
            (code::RELIABLE, _) => Self::Stream(Segment::read(input)?),
            (code::START, Some(extent)) => {
                let frame = Box::new(read_frame(input, dialect, extent)?);
                match input.try_get_u8() {
                    Ok(code::RELIABLE) => Self::Frame(frame, Some(Segment::read(input)?)),
                    Ok(code) => return Err(Malformed::UnknownPacket(code)),
                    Err(_) => Self::Frame(frame, None),
                }
            }
            (code, _) => return Err(Malformed::UnknownPacket(code)),
        };
        if !input.is_empty() {
            return Err(Malformed::Invalid("end of a datagram"));
        }
        Ok(downlink)
    }
}

fn read_frame(input: &mut &[u8], dialect: Dialect, extent: Extent) -> Result<Frame> {
    let mut view = View::default();
    view.tick = input.try_get_u32()?;
    view.has_velocities = dialect.uses(Extensions::MOTION);
    let mut frame = Frame {
        key_sequence: input.try_get_u32()?,
        ..Frame::default()
    };
    let predicts = dialect.uses(Extensions::PREDICTION);
    let mut scan = Scan {
        input,
        dialect,
        extent,
        view,
        window: None,
    };
    loop {
        match scan.input.try_get_u8()? {
            code::END => break,
            code::STEP if predicts => {
                let (step, omitted, receipt) = prediction::read_step(scan.input)?;
                (scan.view.step, frame.omitted, frame.receipt) = (step, omitted, Some(receipt));
            }
            code::OWN_SHIP if predicts => frame.own_ship = ExactShip::read(scan.input)?,
            code::EYES => frame.eyes = scan.input.get_pilot_or_nobody()?,
            code => scan.packet(code)?,
        }
    }
    if scan.input.try_get_u32()? != scan.view.tick {
        return Err(Malformed::Invalid("end of a frame"));
    }
    frame.view = scan.view;
    Ok(frame)
}

/// A frame that is being read.
pub(super) struct Scan<'a, 'b> {
    pub(super) input: &'a mut &'b [u8],
    pub(super) dialect: Dialect,
    pub(super) extent: Extent,
    pub(super) view: View,
    /// Known from the SELF packet on.
    pub(super) window: Option<Window>,
}

impl Scan<'_, '_> {
    fn packet(&mut self, code: u8) -> Result<()> {
        let moving = self.view.has_velocities;
        match code {
            code::SELF => hud::read_self(self)?,
            code::SELF_ITEMS => hud::read_items(self)?,
            code::MODIFIERS => hud::read_modifiers(self)?,
            code::LOSEITEM => hud::read_selected_item(self)?,
            code::TIME_LEFT => self.view.hud.time_left = self.input.try_get_i32()?.try_into().ok(),
            code::DAMAGED => self.view.blinded = self.input.try_get_u8()?.max(1),
            code::FUEL => self.view.stations.push(fixtures::read_station(self.input)?),
            code::CANNON => self.view.cannons.push(fixtures::read_cannon(self.input)?),
            code::TARGET => self.view.targets.push(fixtures::read_target(self.input)?),
            code::POLYSTYLE if self.dialect.has(since::POLYGON_STYLE) => {
                self.view.restyled.extend(fixtures::read_style(self.input)?)
            }
            code::APPEARING if self.dialect.has(since::APPEARING) => bodies::read_appearing(self)?,
            code::SHIP => bodies::read_ship(self)?,
            code::PAUSED => bodies::read_paused(self)?,
            code::BALL => bodies::read_ball(self)?,
            code::REFUEL | code::CONNECTOR | code::TRANS => bodies::read_beam(self, code)?,
            code::RADAR => radar::read_blip(self)?,
            code::FASTRADAR => radar::read_blips(self)?,
            code::FASTSHOT => particles::read_shot_bucket(self)?,
            code::DEBRIS.. => particles::read_spark_bucket(self, code - code::DEBRIS)?,
            code::MOVING_SHOTS | code::MOVING_SPARKS if moving => {
                particles::read_moving(self, code)?
            }
            // A view has no place for a sound.
            code::AUDIO => drop(self.input.get_slice(2)?),
            _ => match hud::meter_of(code) {
                Some(meter) => hud::read_meter(self, meter)?,
                None => bodies::read_object(self, code)?,
            },
        }
        Ok(())
    }

    pub(super) fn position(&mut self) -> Result<Vec2> {
        Ok(motion::on_map(motion::get_pair(self.input)?, self.extent))
    }

    /// Ends a packet that may be refined: returns the exact position, and the velocity if known.
    pub(super) fn motion(&mut self, mut position: Vec2) -> Result<(Vec2, Option<Vec2>)> {
        if !self.view.has_velocities {
            return Ok((position, None));
        }
        let velocity = motion::read(self.input, &mut position)?;
        Ok((motion::on_map(position, self.extent), velocity))
    }
}
