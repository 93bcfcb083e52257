//! What a client sends to the game port. A datagram is a run of these.

use bytes::{Buf, BufMut};
use glam::IVec2;
use xpilot_pilot::{Control, HandlingSet, Keys, PilotId, Viewport};

use crate::codec::{Charset::Latin1, Get, Malformed, Put, Result, SHORT};
use crate::dialect::since;
use crate::{Change, Dialect, Extensions, ShipText, Speech, code};

/// A part of the map whose state the server repeats until the client has seen it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixture {
    Cannon,
    Station,
    Target,
    /// Its style.
    Polygon,
}

/// A pilot's keys and pointer, for one step of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StampedInput {
    /// From 1. It shares its numbers with [`ClientPacket::Keyboard`].
    pub sequence: u32,
    /// The low bits of the number of the step that it is meant for, or 0 for the next.
    pub step: u32,
    pub keys: Keys,
    /// All the pixels that the pointer has moved to the right, wrapped, so that none is ever lost.
    pub pointer_total: i16,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ClientPacket {
    /// `s user, s nick, s display`: claims the place that the contact port gave.
    Verify {
        user: String,
        nick: String,
        display: String,
    },
    /// Counts only before `Play`.
    Shape(ShipText),
    Play,
    Quit,
    /// `i32 offset, i32 stamp`: the next stream byte wanted, and the stamp of the last segment.
    Ack {
        offset: u32,
        stamp: u32,
    },
    /// `i32 sequence`, then 8 or 9 bytes with key 0 in the lowest bit of the first. An original
    /// server drops a client that puts two in one datagram.
    Keyboard {
        sequence: u32,
        keys: Keys,
    },
    /// `i16 pixels` to the right. Under [`Dialect::has_pointer_total`] it is the sum of all moves,
    /// wrapped, so that a later packet makes up for a lost one.
    Pointer(i16),
    /// `u32 sequence, u32 step`, the 9 bytes of the keys, `i16 pointer total`
    Input(StampedInput),
    /// `u16 number, u8 frames in a tick`: asks for a [`Pong`](crate::Pong), and for so many frames.
    Ping {
        number: u16,
        frames_per_tick: u8,
    },
    /// `i16 value x 256`
    Tune(HandlingSet, Control, f32),
    /// `i32 frame, u16 index`
    Seen {
        fixture: Fixture,
        frame: u32,
        index: u16,
    },
    /// `i32 sequence, s text`
    Talk {
        sequence: u32,
        text: String,
    },
    /// `i32 sequence`, which it shares with `Talk`, and the speech.
    Speak(u32, Speech),
    /// `i32 sequence`, from 1, and the change.
    Change(u32, Change),
    /// `i16 width, i16 height, u8 spark colours, u8 sparks`
    Display {
        viewport: Viewport,
        spark_colours: u8,
    },
    /// `i32 offset, i32 length`
    Motd {
        offset: u32,
        length: u32,
    },
    /// `u8 bank, s modifiers`
    ModifierBank {
        bank: u8,
        modifiers: String,
    },
    /// `u8 on`
    Audio(bool),
    /// `u8 frames a second`
    FrameRate(u8),
    /// `id`: whom a spectator wants to follow. Nobody leaves the choice to the server.
    Follow(Option<PilotId>),
    /// `u8 away`: whether a gateway has lost touch with the pilot that it speaks for.
    Away(bool),
}

impl ClientPacket {
    /// Appends the packet, unless the dialect lacks it.
    pub fn write(&self, out: &mut Vec<u8>, dialect: Dialect) {
        if !is_spoken(self.code(), dialect) {
            return;
        }
        out.put_u8(self.code());
        match self {
            Self::Verify {
                user,
                nick,
                display,
            } => {
                for text in [user, nick, display] {
                    out.put_text(text, SHORT, Latin1);
                }
            }
            Self::Shape(ship) => ship.write(out, dialect),
            Self::Play | Self::Quit => {}
            Self::Ack {
                offset,
                stamp: second,
            }
            | Self::Motd {
                offset,
                length: second,
            } => {
                out.put_u32(*offset);
                out.put_u32(*second);
            }
            Self::Keyboard { sequence, keys } => {
                out.put_u32(*sequence);
                write_keys(out, *keys, dialect);
            }
            Self::Input(input) => {
                out.put_u32(input.sequence);
                out.put_u32(input.step);
                write_keys(out, input.keys, dialect);
                out.put_i16(input.pointer_total);
            }
            Self::Ping {
                number,
                frames_per_tick,
            } => {
                out.put_u16(*number);
                out.put_u8(*frames_per_tick);
            }
            Self::Pointer(pixels) => out.put_i16(*pixels),
            Self::Tune(_, _, value) => out.put_i16((value * 256.0).round() as i16),
            Self::Seen { frame, index, .. } => {
                out.put_u32(*frame);
                out.put_u16(*index);
            }
            Self::Talk { sequence, text } => {
                out.put_u32(*sequence);
                out.put_text(text, SHORT, dialect.charset());
            }
            Self::Speak(sequence, speech) => {
                out.put_u32(*sequence);
                speech.write(out);
            }
            Self::Change(sequence, change) => {
                out.put_u32(*sequence);
                change.write(out, dialect);
            }
            Self::Display {
                viewport,
                spark_colours,
            } => {
                let Viewport { size, sparks } = dialect.fit(*viewport);
                out.put_i16(size.x as i16);
                out.put_i16(size.y as i16);
                out.put_slice(&[*spark_colours, sparks]);
            }
            Self::ModifierBank { bank, modifiers } => {
                out.put_u8(*bank);
                out.put_text(modifiers, SHORT, Latin1);
            }
            Self::Audio(on) | Self::Away(on) => out.put_u8((*on).into()),
            Self::Follow(pilot) => out.put_pilot(*pilot),
            Self::FrameRate(rate) => out.put_u8(*rate),
        }
    }

    /// Takes one packet off the front of a datagram. After an error the rest is unreadable.
    pub fn read(input: &mut &[u8], dialect: Dialect) -> Result<Self> {
        Ok(match input.try_get_u8()? {
            code if !is_spoken(code, dialect) => return Err(Malformed::UnknownPacket(code)),
            code::VERIFY => Self::Verify {
                user: input.get_text(SHORT, Latin1)?,
                nick: input.get_text(SHORT, Latin1)?,
                display: input.get_text(SHORT, Latin1)?,
            },
            code::SHAPE => Self::Shape(ShipText::read(input, dialect)?),
            code::PLAY => Self::Play,
            code::QUIT => Self::Quit,
            code::ACK => Self::Ack {
                offset: input.try_get_u32()?,
                stamp: input.try_get_u32()?,
            },
            code::KEYBOARD => Self::Keyboard {
                sequence: input.try_get_u32()?,
                keys: read_keys(input.get_slice(key_bytes(dialect))?),
            },
            code::INPUT => Self::Input(StampedInput {
                sequence: input.try_get_u32()?,
                step: input.try_get_u32()?,
                keys: read_keys(input.get_slice(key_bytes(dialect))?),
                pointer_total: input.try_get_i16()?,
            }),
            code::PING => Self::Ping {
                number: input.try_get_u16()?,
                frames_per_tick: input.try_get_u8()?,
            },
            code::POINTER_MOVE => Self::Pointer(input.try_get_i16()?),
            code @ code::FIRST_TUNE..=code::LAST_TUNE => {
                let number = usize::from(code - code::FIRST_TUNE);
                let set = [HandlingSet::Active, HandlingSet::Spare][number % 2];
                let value = f32::from(input.try_get_i16()?) / 256.0;
                Self::Tune(set, Control::ALL[number / 2], value)
            }
            code::ACK_CANNON => Self::read_seen(Fixture::Cannon, input)?,
            code::ACK_FUEL => Self::read_seen(Fixture::Station, input)?,
            code::ACK_TARGET => Self::read_seen(Fixture::Target, input)?,
            code::ACK_POLYSTYLE => Self::read_seen(Fixture::Polygon, input)?,
            code::TALK => Self::Talk {
                sequence: input.try_get_u32()?,
                text: input.get_text(SHORT, dialect.charset())?,
            },
            code::SPEAK => Self::Speak(input.try_get_u32()?, Speech::read(input)?),
            code::CHANGE => Self::Change(input.try_get_u32()?, Change::read(input, dialect)?),
            code::DISPLAY => {
                let size = IVec2::new(input.try_get_i16()?.into(), input.try_get_i16()?.into());
                let (spark_colours, sparks) = (input.try_get_u8()?, input.try_get_u8()?);
                let viewport = dialect.fit(Viewport { size, sparks });
                Self::Display {
                    viewport,
                    spark_colours,
                }
            }
            code::MOTD => Self::Motd {
                offset: input.try_get_u32()?,
                length: input.try_get_u32()?,
            },
            code::MODIFIERBANK => Self::ModifierBank {
                bank: input.try_get_u8()?,
                modifiers: input.get_text(SHORT, Latin1)?,
            },
            code::REQUEST_AUDIO => Self::Audio(input.get_flag()?),
            code::FOLLOW => Self::Follow(input.get_pilot_or_nobody()?),
            code::AWAY => Self::Away(input.get_flag()?),
            code::ASYNC_FPS => Self::FrameRate(input.try_get_u8()?),
            code => return Err(Malformed::UnknownPacket(code)),
        })
    }

    fn read_seen(fixture: Fixture, input: &mut &[u8]) -> Result<Self> {
        Ok(Self::Seen {
            fixture,
            frame: input.try_get_u32()?,
            index: input.try_get_u16()?,
        })
    }

    fn code(&self) -> u8 {
        match self {
            Self::Verify { .. } => code::VERIFY,
            Self::Shape(_) => code::SHAPE,
            Self::Play => code::PLAY,
            Self::Quit => code::QUIT,
            Self::Ack { .. } => code::ACK,
            Self::Keyboard { .. } => code::KEYBOARD,
            Self::Input(_) => code::INPUT,
            Self::Ping { .. } => code::PING,
            Self::Pointer(_) => code::POINTER_MOVE,
            Self::Tune(set, control, _) => code::FIRST_TUNE + 2 * *control as u8 + *set as u8,
            Self::Seen { fixture, .. } => match fixture {
                Fixture::Cannon => code::ACK_CANNON,
                Fixture::Station => code::ACK_FUEL,
                Fixture::Target => code::ACK_TARGET,
                Fixture::Polygon => code::ACK_POLYSTYLE,
            },
            Self::Talk { .. } => code::TALK,
            Self::Speak(..) => code::SPEAK,
            Self::Change(..) => code::CHANGE,
            Self::Display { .. } => code::DISPLAY,
            Self::Motd { .. } => code::MOTD,
            Self::ModifierBank { .. } => code::MODIFIERBANK,
            Self::Audio(_) => code::REQUEST_AUDIO,
            Self::FrameRate(_) => code::ASYNC_FPS,
            Self::Follow(_) => code::FOLLOW,
            Self::Away(_) => code::AWAY,
        }
    }
}

fn is_spoken(code: u8, dialect: Dialect) -> bool {
    match code {
        code::POINTER_MOVE => dialect.has(since::POINTER_MOVE),
        code::REQUEST_AUDIO => dialect.has(since::REQUEST_AUDIO),
        code::ASYNC_FPS => dialect.has(since::ASYNC_FPS),
        code::ACK_POLYSTYLE => dialect.has(since::POLYGON_STYLE),
        code::SPEAK => dialect.uses(Extensions::SPEECH),
        code::CHANGE => dialect.uses(Extensions::PILOT),
        code::INPUT | code::PING => dialect.uses(Extensions::PREDICTION),
        code::FOLLOW | code::AWAY => dialect.uses(Extensions::PRESENCE),
        _ => true,
    }
}

fn key_bytes(dialect: Dialect) -> usize {
    if dialect.has(since::NINTH_KEY_BYTE) {
        9
    } else {
        8
    }
}

fn write_keys(out: &mut Vec<u8>, keys: Keys, dialect: Dialect) {
    out.put_slice(&keys.bits().to_le_bytes()[..key_bytes(dialect)]);
}

fn read_keys(bitmap: &[u8]) -> Keys {
    let mut bits = [0; 16];
    bits[..bitmap.len()].copy_from_slice(bitmap);
    Keys::from_bits(u128::from_le_bytes(bits))
}
