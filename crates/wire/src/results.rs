//! The end of a round, a race or a game.
//!
//! ```text
//! RESULTS: u8 contest (0 round, 1 race, 2 game), winner, u8 n, n x tally
//! winner:  0 nobody | 1, id, s nick | 2, u8 team | 3 the robots
//! tally:   id, s nick, u8 team, i32 score in hundredths, u32 kills, deaths, shots and hits
//! ```

use bytes::{Buf, BufMut};
use xpilot_formats::map::Team;
use xpilot_pilot::{Contest, Results, Tally, Winner};

use crate::Dialect;
use crate::codec::{Charset::Utf8, Get, Malformed, Put, Result, SHORT};
use crate::stream::{NO_TEAM, read_points, write_points};

pub(crate) fn write(out: &mut Vec<u8>, results: &Results, dialect: Dialect) {
    out.put_u8(match results.contest {
        Contest::Round => 0,
        Contest::Race => 1,
        Contest::Game => 2,
    });
    match &results.winner {
        Winner::Nobody => out.put_u8(0),
        Winner::Pilot(id, nick) => {
            out.put_u8(1);
            out.put_pilot(*id);
            out.put_text(nick, SHORT, Utf8);
        }
        Winner::Team(team) => out.put_slice(&[2, team.number()]),
        Winner::Robots => out.put_u8(3),
    }
    let tallies = results.tallies.iter().take(Results::MAX_TALLIES);
    out.put_u8(tallies.len() as u8);
    for it in tallies {
        out.put_pilot(it.pilot);
        out.put_text(&it.nick, SHORT, Utf8);
        out.put_u8(it.team.map_or(NO_TEAM, Team::number));
        write_points(out, it.score, dialect);
        for count in [it.kills, it.deaths, it.shots, it.hits] {
            out.put_u32(count);
        }
    }
}

pub(crate) fn read(input: &mut &[u8], dialect: Dialect) -> Result<Results> {
    let contest = match input.try_get_u8()? {
        0 => Contest::Round,
        1 => Contest::Race,
        2 => Contest::Game,
        _ => return Err(Malformed::Invalid("contest")),
    };
    let winner = match input.try_get_u8()? {
        0 => Winner::Nobody,
        1 => Winner::Pilot(input.get_pilot()?, input.get_text(SHORT, Utf8)?),
        2 => Winner::Team(Team::new(input.try_get_u8()?).ok_or(Malformed::Invalid("team"))?),
        3 => Winner::Robots,
        _ => return Err(Malformed::Invalid("winner")),
    };
    let tallies = (0..input.try_get_u8()?).map(|_| {
        Ok(Tally {
            pilot: input.get_pilot()?,
            nick: input.get_text(SHORT, Utf8)?,
            team: Team::new(input.try_get_u8()?),
            score: read_points(input, dialect)?,
            kills: input.try_get_u32()?,
            deaths: input.try_get_u32()?,
            shots: input.try_get_u32()?,
            hits: input.try_get_u32()?,
        })
    });
    Ok(Results {
        contest,
        winner,
        tallies: tallies.collect::<Result<_>>()?,
        tick: 0,
    })
}
