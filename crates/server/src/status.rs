//! The status report, laid out as the original's, since scripts read it.

use xpilot_formats::printable;
use xpilot_pilot::{Player, Status};
use xpilot_wire::names;

use crate::Snapshot;

/// With each nick in ASCII, for old programs.
pub(crate) fn in_plain(mut snapshot: Snapshot) -> Snapshot {
    for player in &mut snapshot.players {
        player.nick = names::plain(&player.nick);
    }
    snapshot
}

pub(crate) fn state(snapshot: &Snapshot) -> &'static str {
    match (snapshot.is_locked, snapshot.is_shutting_down) {
        (false, false) => "ok",
        (true, false) => "locked",
        (false, true) => "shutting down",
        (true, true) => "locked and shutting down",
    }
}

pub(crate) fn report(snapshot: &Snapshot) -> String {
    let Snapshot {
        map,
        fps,
        ticks_per_second,
        pace,
        seats,
        players,
        ..
    } = snapshot;
    let size = map.grid().size();
    let mut speed = format!("{fps} fps");
    if pace.steps() > 1 || f32::from(*fps) != *ticks_per_second {
        let steps = pace.steps();
        speed += &format!(" (gameSpeed {ticks_per_second}, stepsPerTick {steps})");
    }
    let mut lines = vec![
        format!("SERVER VERSION...: {}", env!("CARGO_PKG_VERSION")),
        format!("STATUS...........: {}", state(snapshot)),
        format!("MAX SPEED........: {speed}"),
        format!(
            "WORLD ({:3}x{:3})..: {:.79}",
            size.x,
            size.y,
            printable(map.name())
        ),
        format!("      AUTHOR.....: {:.79}", printable(map.author())),
        format!("PLAYERS ({:2}/{seats:2})..:", players.len()),
    ];
    if !players.is_empty() {
        lines.push("\nNO:  TM: NAME:             LIFE:   SC:    PLAYER:".to_owned());
        lines.push("-".repeat(49));
        lines.extend((1..).zip(players).map(|(rank, player)| row(rank, player)));
    }
    lines.join("\n") + "\n"
}

fn row(rank: usize, player: &Player) -> String {
    let Player {
        nick,
        user,
        host,
        team,
        standing,
        ..
    } = player;
    let mark = match standing.status {
        Status::Playing if rank == 1 => '*',
        status => status.mark(),
    };
    let team = team.map_or(" ".to_owned(), |team| team.to_string());
    let cell = format!(
        "{mark}{team} {nick:19}{:03}{:6}",
        standing.lives,
        standing.score.round() as i32
    );
    format!("{rank:2}... {cell:36}{user}@{host}")
}
