//! The status report, laid out as the original's, since scripts read it.

use xpilot_formats::printable;
use xpilot_pilot::{Player, Status};
use xpilot_wire::contact::PRIVATE;
use xpilot_wire::names;

use crate::summary::Summary;

/// With each nick in ASCII, for old programs.
pub(crate) fn in_plain(mut summary: Summary) -> Summary {
    for player in &mut summary.players {
        player.nick = names::plain(&player.nick);
    }
    summary
}

pub(crate) fn state(summary: &Summary) -> &'static str {
    match (summary.is_locked, summary.is_shutting_down) {
        (false, false) if summary.is_private => PRIVATE,
        (false, false) => "ok",
        (true, false) => "locked",
        (false, true) => "shutting down",
        (true, true) => "locked and shutting down",
    }
}

/// What an original client gets in a second.
pub(crate) fn frame_rate(summary: &Summary) -> u16 {
    match summary.map.polygons() {
        Some(_) => (summary.ticks_per_second * f32::from(summary.pace.steps())).round() as u16,
        None => summary.fps,
    }
}

pub(crate) fn report(summary: &Summary) -> String {
    let (map, players, seats) = (&summary.map, &summary.players, summary.seats);
    let (size, name) = (map.extent().blocks(), printable(map.name()));
    let (fps, ticks, steps) = (
        frame_rate(summary),
        summary.ticks_per_second,
        summary.pace.steps(),
    );
    let mut speed = format!("{fps} fps");
    if steps > 1 || f32::from(fps) != ticks {
        speed += &format!(" (gameSpeed {ticks}, stepsPerTick {steps})");
    }
    let mut lines = vec![
        format!("SERVER VERSION...: {}", env!("CARGO_PKG_VERSION")),
        format!("STATUS...........: {}", state(summary)),
        format!("MAX SPEED........: {speed}"),
        format!("WORLD ({:3}x{:3})..: {name:.79}", size.x, size.y),
        format!("      AUTHOR.....: {:.79}", printable(map.author())),
        format!("PLAYERS ({:2}/{seats:2})..:", players.len()),
    ];
    if !players.is_empty() && !summary.is_private {
        lines.push("\nNO:  TM: NAME:             LIFE:   SC:    PLAYER:".to_owned());
        lines.push("-".repeat(49));
        lines.extend((1..).zip(players).map(|(rank, player)| row(rank, player)));
    }
    lines.join("\n") + "\n"
}

fn row(rank: usize, player: &Player) -> String {
    let (nick, standing) = (&player.nick, player.standing);
    let mark = match standing.status {
        Status::Playing if rank == 1 => '*',
        status => status.mark(),
    };
    let team = player.team.map_or(" ".to_owned(), |team| team.to_string());
    let (lives, score) = (standing.lives, standing.score.round() as i32);
    let cell = format!("{mark}{team} {nick:19}{lives:03}{score:6}");
    format!("{rank:2}... {cell:36}{}@{}", player.user, player.host)
}
