//! The packets of the reliable stream.

use std::sync::Arc;

use bytes::{Buf, BufMut};
use glam::IVec2;
use xpilot_formats::Ship;
use xpilot_formats::map::Team;
use xpilot_formats::options::Rules;
use xpilot_pilot::{PilotId, Player, Results, Status};

use crate::codec::{Charset, Get, LONG, Malformed, Put, Result, SHORT};
use crate::dialect::since;
use crate::secret::Share;
use crate::speech::read_share;
use crate::{BadgeRequest, Dialect, Extensions, Setup, ShipText, code, results, rules};

const SUCCESS: u8 = 102;
const FAILURE: u8 = 101;
pub(crate) const NO_TEAM: u8 = 255;

/// What a score list tells its reader of a pilot's alliance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AllianceMark {
    /// In none, or in a secret one.
    Blank,
    /// In the reader's own, which is secret.
    Yours,
    /// From 0 to 9.
    Announced(u8),
}

impl AllianceMark {
    fn byte(self) -> u8 {
        match self {
            Self::Blank => b' ',
            Self::Yours => b'+',
            Self::Announced(number) => b'0' + number.min(9),
        }
    }

    fn read(input: &mut &[u8], dialect: Dialect) -> Result<Self> {
        if !dialect.has(since::FINE_SCORES) {
            return Ok(Self::Blank);
        }
        Ok(match input.try_get_u8()? {
            b'+' => Self::Yours,
            digit @ b'0'..=b'9' => Self::Announced(digit - b'0'),
            _ => Self::Blank,
        })
    }
}

/// The two client packets that get a [`StreamPacket::Reply`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum LoginStep {
    Verify = code::VERIFY,
    Play = code::PLAY,
}

/// *Points* are an `i16`, and from 0x4500 an `i32` in hundredths.
#[derive(Clone, Debug, PartialEq)]
pub enum StreamPacket {
    /// `u8 step, u8 result`
    Reply { step: LoginStep, accepted: bool },
    /// `u32`, which nobody uses. The setup follows it.
    Magic(u32),
    /// Has no type byte.
    Setup(Setup),
    /// `S text`
    Message(String),
    /// `id, u8 team, u8 mark, s nick, s user, s host`, ship. Of the standing only the mark travels.
    Player(Player),
    /// The same for the receiver's own entry. Under [`Dialect::has_own_player`] both end with
    /// `u8 own`, and otherwise this arrives as a `Player`.
    OwnPlayer(Player),
    /// `id, u8 team`
    Team(PilotId, Option<Team>),
    /// `id, points, i16 lives, u8 mark`, and from 0x4500 `u8 alliance`
    Score {
        pilot: PilotId,
        score: f32,
        lives: i16,
        status: Status,
        alliance: AllianceMark,
    },
    /// `i16 team, points`
    TeamScore(Team, f32),
    /// `id, u16 base`
    Base(PilotId, u16),
    /// `id`
    Leave(PilotId),
    /// `id, id`; no enemy ends the war.
    War {
        robot: PilotId,
        enemy: Option<PilotId>,
    },
    /// `id, id, id`
    Seek {
        programmer: PilotId,
        robot: PilotId,
        sought: PilotId,
    },
    /// `points, u16 x, u16 y, s label`
    Award {
        points: f32,
        cell: IVec2,
        label: String,
    },
    /// `id, u16 lap x n + checkpoint`, where n is 26, or on a polygon map the number of checkpoints
    Timing {
        pilot: PilotId,
        lap: u16,
        checkpoint: u8,
    },
    /// `i32 sequence`
    TalkAck(u32),
    /// 33 bytes, in answer to a [`Speech::Claim`](crate::Speech::Claim).
    Share(Share),
    /// From a server that keeps rankings, to a pilot who has just joined.
    BadgeRequest(BadgeRequest),
    /// `i32 sequence, s nick`: the server has that change, after which the pilot will have this nick.
    ChangeAck(u32, String),
    /// Only those that flight depends on travel. The others arrive as their defaults.
    Rules(Arc<Rules>),
    /// The connection is a spectator's. It comes before any player.
    Spectator,
    /// Their tick does not travel.
    Results(Results),
    /// `id, s cause`: who and what has destroyed the receiver's ship.
    Death(Option<PilotId>, String),
    /// `i32 offset, i16 length, i32 total, bytes`; no bytes end the message of the day.
    Motd {
        offset: u32,
        total: u32,
        bytes: Vec<u8>,
    },
    /// `u8, u16, u16`, which has no meaning.
    Reserved,
}

impl StreamPacket {
    /// Appends the packet, unless the dialect lacks it.
    pub fn write(&self, out: &mut Vec<u8>, dialect: Dialect) {
        match self.code() {
            Some(code) if !is_spoken(code, dialect) => return,
            // NG's client divides by the number of checkpoints.
            Some(code::TIMING) if dialect.lap() == 0 => return,
            code => out.extend(code),
        }
        match self {
            Self::Reply { step, accepted } => {
                out.put_slice(&[*step as u8, if *accepted { SUCCESS } else { FAILURE }]);
            }
            Self::Magic(number) | Self::TalkAck(number) => out.put_u32(*number),
            Self::Share(share) => out.put_slice(&share.0),
            Self::BadgeRequest(request) => out.put_slice(&request.bytes()),
            Self::ChangeAck(sequence, nick) => {
                out.put_u32(*sequence);
                out.put_text(nick, SHORT, Charset::Utf8);
            }
            Self::Rules(all) => rules::write(out, all),
            Self::Spectator => {}
            Self::Results(it) => results::write(out, it, dialect),
            Self::Death(killer, cause) => {
                out.put_pilot(*killer);
                out.put_text(cause, SHORT, Charset::Utf8);
            }
            Self::Setup(setup) => {
                let rest = setup.write(out, dialect);
                out.put_slice(&rest);
            }
            // The original clients index a message's last byte.
            Self::Message(text) if text.is_empty() => out.put_slice(b" \0"),
            Self::Message(text) => out.put_text(text, LONG, dialect.charset()),
            Self::Player(player) | Self::OwnPlayer(player) => {
                write_player(out, player, dialect);
                if dialect.has_own_player() {
                    out.put_u8(matches!(self, Self::OwnPlayer(_)).into());
                }
            }
            Self::Team(pilot, team) => {
                out.put_pilot(*pilot);
                out.put_u8(team.map_or(NO_TEAM, Team::number));
            }
            Self::Score {
                pilot,
                score,
                lives,
                status,
                alliance,
            } => {
                out.put_pilot(*pilot);
                write_points(out, *score, dialect);
                out.put_i16(*lives);
                out.put_u8(status.mark() as u8);
                if dialect.has(since::FINE_SCORES) {
                    out.put_u8(alliance.byte());
                }
            }
            Self::TeamScore(team, score) => {
                out.put_i16(team.number().into());
                write_points(out, *score, dialect);
            }
            Self::Timing {
                pilot,
                lap,
                checkpoint,
            } => {
                out.put_pilot(*pilot);
                let laps = lap.saturating_mul(dialect.lap());
                out.put_u16(laps.saturating_add((*checkpoint).into()));
            }
            Self::Base(pilot, number) => {
                out.put_pilot(*pilot);
                out.put_u16(*number);
            }
            Self::Leave(pilot) => out.put_pilot(*pilot),
            Self::War { robot, enemy } => {
                out.put_pilot(*robot);
                out.put_pilot(*enemy);
            }
            Self::Seek {
                programmer,
                robot,
                sought,
            } => {
                for pilot in [programmer, robot, sought] {
                    out.put_pilot(*pilot);
                }
            }
            Self::Award {
                points,
                cell,
                label,
            } => {
                write_points(out, *points, dialect);
                out.put_u16(cell.x.max(0) as u16);
                out.put_u16(cell.y.max(0) as u16);
                out.put_text(label, SHORT, dialect.charset());
            }
            Self::Motd {
                offset,
                total,
                bytes,
            } => {
                out.put_u32(*offset);
                out.put_u16(bytes.len() as u16);
                out.put_u32(*total);
                out.put_slice(bytes);
            }
            Self::Reserved => out.put_bytes(0, 5),
        }
    }

    /// Any packet but the setup, which only its place in the stream gives away.
    pub(crate) fn read(input: &mut &[u8], dialect: Dialect) -> Result<Self> {
        Ok(match input.try_get_u8()? {
            code if !is_spoken(code, dialect) => return Err(Malformed::UnknownPacket(code)),
            code::REPLY => Self::Reply {
                step: match input.try_get_u8()? {
                    code::VERIFY => LoginStep::Verify,
                    code::PLAY => LoginStep::Play,
                    _ => return Err(Malformed::Invalid("reply")),
                },
                accepted: input.try_get_u8()? == SUCCESS,
            },
            code::MAGIC => Self::Magic(input.try_get_u32()?),
            code::MESSAGE => Self::Message(input.get_text(LONG, dialect.charset())?),
            code::PLAYER => match read_player(input, dialect)? {
                player if dialect.has_own_player() && input.get_flag()? => Self::OwnPlayer(player),
                player => Self::Player(player),
            },
            code::TEAM => Self::Team(input.get_pilot()?, Team::new(input.try_get_u8()?)),
            code::SCORE => Self::Score {
                pilot: input.get_pilot()?,
                score: read_points(input, dialect)?,
                lives: input.try_get_i16()?,
                status: read_status(input)?,
                alliance: AllianceMark::read(input, dialect)?,
            },
            code::TEAM_SCORE => Self::TeamScore(
                Team::new(input.try_get_i16()?).ok_or(Malformed::Invalid("team"))?,
                read_points(input, dialect)?,
            ),
            code::BASE => Self::Base(input.get_pilot()?, input.try_get_u16()?),
            code::LEAVE => Self::Leave(input.get_pilot()?),
            code::WAR => Self::War {
                robot: input.get_pilot()?,
                enemy: input.get_pilot_or_nobody()?,
            },
            code::SEEK => Self::Seek {
                programmer: input.get_pilot()?,
                robot: input.get_pilot()?,
                sought: input.get_pilot()?,
            },
            code::SCORE_OBJECT => Self::Award {
                points: read_points(input, dialect)?,
                cell: IVec2::new(input.try_get_u16()?.into(), input.try_get_u16()?.into()),
                label: input.get_text(SHORT, dialect.charset())?,
            },
            code::TIMING => {
                let (pilot, progress) = (input.get_pilot()?, input.try_get_u16()?);
                let lap = dialect.lap().max(1);
                Self::Timing {
                    pilot,
                    lap: progress / lap,
                    checkpoint: (progress % lap) as u8,
                }
            }
            code::TALK_ACK => Self::TalkAck(input.try_get_u32()?),
            code::SHARE => Self::Share(read_share(input)?),
            code::BADGE_REQUEST => Self::BadgeRequest(BadgeRequest::read(input)?),
            code::CHANGE_ACK => {
                Self::ChangeAck(input.try_get_u32()?, input.get_text(SHORT, Charset::Utf8)?)
            }
            code::RULES => Self::Rules(Arc::new(rules::read(input)?)),
            code::SPECTATOR => Self::Spectator,
            code::RESULTS => Self::Results(results::read(input, dialect)?),
            code::DEATH => Self::Death(
                input.get_pilot_or_nobody()?,
                input.get_text(SHORT, Charset::Utf8)?,
            ),
            code::MOTD => {
                let (offset, length) = (input.try_get_u32()?, input.try_get_u16()?);
                let total = input.try_get_u32()?;
                Self::Motd {
                    offset,
                    total,
                    bytes: input.get_slice(length.into())?.to_vec(),
                }
            }
            code::STRING => input.get_slice(5).map(|_| Self::Reserved)?,
            code => return Err(Malformed::UnknownPacket(code)),
        })
    }

    fn code(&self) -> Option<u8> {
        Some(match self {
            Self::Reply { .. } => code::REPLY,
            Self::Magic(_) => code::MAGIC,
            Self::Setup(_) => return None,
            Self::Message(_) => code::MESSAGE,
            Self::Player(_) | Self::OwnPlayer(_) => code::PLAYER,
            Self::Team(..) => code::TEAM,
            Self::Score { .. } => code::SCORE,
            Self::TeamScore(..) => code::TEAM_SCORE,
            Self::Base(..) => code::BASE,
            Self::Leave(_) => code::LEAVE,
            Self::War { .. } => code::WAR,
            Self::Seek { .. } => code::SEEK,
            Self::Award { .. } => code::SCORE_OBJECT,
            Self::Timing { .. } => code::TIMING,
            Self::TalkAck(_) => code::TALK_ACK,
            Self::Share(_) => code::SHARE,
            Self::BadgeRequest(_) => code::BADGE_REQUEST,
            Self::ChangeAck(..) => code::CHANGE_ACK,
            Self::Rules(_) => code::RULES,
            Self::Spectator => code::SPECTATOR,
            Self::Results(_) => code::RESULTS,
            Self::Death(..) => code::DEATH,
            Self::Motd { .. } => code::MOTD,
            Self::Reserved => code::STRING,
        })
    }
}

fn is_spoken(code: u8, dialect: Dialect) -> bool {
    match code {
        code::TIMING => dialect.has(since::TIMING),
        code::TEAM => dialect.has(since::TEAM),
        code::TEAM_SCORE => dialect.has(since::TEAM_SCORES),
        code::SHARE => dialect.uses(Extensions::SPEECH),
        code::CHANGE_ACK => dialect.uses(Extensions::PILOT),
        code::RULES => dialect.uses(Extensions::PREDICTION),
        code::SPECTATOR => dialect.uses(Extensions::PRESENCE),
        code::RESULTS | code::DEATH => dialect.uses(Extensions::RESULTS),
        _ => true,
    }
}

pub(crate) fn write_points(out: &mut Vec<u8>, points: f32, dialect: Dialect) {
    if dialect.has(since::FINE_SCORES) {
        out.put_i32((f64::from(points) * 100.0).round() as i32);
    } else {
        out.put_i16(points.round() as i16);
    }
}

pub(crate) fn read_points(input: &mut &[u8], dialect: Dialect) -> Result<f32> {
    Ok(if dialect.has(since::FINE_SCORES) {
        (f64::from(input.try_get_i32()?) / 100.0) as f32
    } else {
        input.try_get_i16()?.into()
    })
}

fn read_status(input: &mut &[u8]) -> Result<Status> {
    Ok(Status::from_mark(input.try_get_u8()?.into()).unwrap_or_default())
}

fn write_player(out: &mut Vec<u8>, player: &Player, dialect: Dialect) {
    out.put_pilot(player.id);
    out.put_u8(player.team.map_or(NO_TEAM, Team::number));
    out.put_u8(player.standing.status.mark() as u8);
    for name in [&player.nick, &player.user, &player.host] {
        out.put_text(name, SHORT, dialect.charset());
    }
    ShipText::new(&player.ship, dialect).write(out, dialect);
}

fn read_player(input: &mut &[u8], dialect: Dialect) -> Result<Player> {
    let (id, team) = (input.get_pilot()?, Team::new(input.try_get_u8()?));
    let status = read_status(input)?;
    let mut name = || input.get_text(SHORT, dialect.charset());
    let (nick, user, host) = (name()?, name()?, name()?);
    // The server has judged the ship, so whatever can be drawn is.
    let ship = Ship::parse_unchecked(&ShipText::read(input, dialect)?.joined()).unwrap_or_default();
    let mut player = Player::new(id, nick, team, Arc::new(ship));
    (player.user, player.host, player.standing.status) = (user, host, status);
    Ok(player)
}
