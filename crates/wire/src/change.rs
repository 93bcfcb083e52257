//! What a pilot wants to be different from their next life on.

use bytes::{Buf, BufMut};
use xpilot_formats::map::Team;

use crate::codec::{Charset::Utf8, Get, Malformed, Put, Result, SHORT};
use crate::{Dialect, ShipText};

const NICK: u8 = 1;
const TEAM: u8 = 2;
const SHIP: u8 = 4;

/// `u8 parts`, then those that it has a bit for: `s nick`, `u8 team`, ship.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change {
    pub nick: Option<String>,
    pub team: Option<Team>,
    /// An empty text asks for the server's default ship.
    pub ship: Option<ShipText>,
}

impl Change {
    pub(crate) fn write(&self, out: &mut Vec<u8>, dialect: Dialect) {
        let Self { nick, team, ship } = self;
        let bit = |bit: u8, is_there: bool| bit * u8::from(is_there);
        out.put_u8(
            bit(NICK, nick.is_some()) | bit(TEAM, team.is_some()) | bit(SHIP, ship.is_some()),
        );
        if let Some(nick) = nick {
            out.put_text(nick, SHORT, Utf8);
        }
        out.extend(team.map(Team::number));
        if let Some(ship) = ship {
            ship.write(out, dialect);
        }
    }

    pub(crate) fn read(input: &mut &[u8], dialect: Dialect) -> Result<Self> {
        let (parts, mut change) = (input.try_get_u8()?, Self::default());
        if parts & NICK != 0 {
            change.nick = Some(input.get_text(SHORT, Utf8)?);
        }
        if parts & TEAM != 0 {
            change.team = Some(Team::new(input.try_get_u8()?).ok_or(Malformed::Invalid("team"))?);
        }
        if parts & SHIP != 0 {
            change.ship = Some(ShipText::read(input, dialect)?);
        }
        Ok(change)
    }
}
