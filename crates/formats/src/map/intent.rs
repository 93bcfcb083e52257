//! Maps that load, but plainly not as their authors meant.
//!
//! An author who sets a switch, even to `no`, has thought about it and hears nothing more.

use std::collections::BTreeSet;

use glam::IVec2;

use super::{Block, Grid, Mode, Written};
use crate::Diagnostic;
use crate::findings::{counted, listing};
use crate::options::Resolved;

/// The checkpoint that a capital `X` stands for.
pub(super) const CAPITAL_X: u8 = b'X' - b'A';

/// `grid` is as it was drawn, and `letters` are its capitals in column order.
pub(super) fn check(
    grid: &Grid,
    letters: &[(IVec2, u8)],
    mode: Mode,
    written: &Written,
    options: &mut Resolved,
) {
    let is_unset = |name| options.text(name).is_none();
    let mut found = Vec::new();
    if mode == Mode::FreeForAll && is_unset("teamPlay") {
        found.extend(teams_without_team_play(grid));
    }
    if mode != Mode::Race {
        let (walls, others): (Vec<_>, Vec<_>) = letters.iter().partition(|it| it.1 == CAPITAL_X);
        let course = course_without_race(letters).or_else(|| course_without_race(&others));
        found.extend(course.filter(|_| is_unset("timing")));
        found.extend(capital_walls(grid, &walls, others.is_empty()));
    }
    for (finding, cell) in found {
        options.findings.push(finding.at(written.place(cell)));
    }
    check_switches(options);
}

fn teams_without_team_play(grid: &Grid) -> Option<(Diagnostic, IVec2)> {
    let (mut teams, mut prize) = (BTreeSet::new(), None);
    grid.cells().for_each(|(cell, block)| match block {
        Block::Base { team, .. } => teams.extend(team),
        Block::Treasure { .. } => prize = prize.or(Some((cell, "treasures"))),
        Block::Target { .. } => prize = prize.or(Some((cell, "targets"))),
        _ => {}
    });
    let (cell, prizes) = prize.filter(|_| teams.len() >= 2)?;
    let teams: Vec<_> = teams.iter().map(ToString::to_string).collect();
    let message = format!(
        "the map has {prizes} and bases of teams {}, but without teamPlay it is a dogfight",
        listing(&teams)
    );
    let help = "add `teamPlay: yes`, or `teamPlay: no` if a dogfight is what you want";
    let warning = Diagnostic::warning("no-team-play", message);
    Some((warning.with_help(help), cell))
}

/// Authors also write notes in capitals, so only letters that run from `A` on count as a course.
fn course_without_race(letters: &[(IVec2, u8)]) -> Option<(Diagnostic, IVec2)> {
    let mut course = letters.to_vec();
    course.sort_by_key(|&(_, letter)| letter);
    let is_course = (course.iter().enumerate()).all(|(n, found)| usize::from(found.1) == n);
    let message = "the map has checkpoints, but without timing they are empty space";
    let help = "add `timing: yes` for a race, or `timing: no` if you want none";
    let warning = Diagnostic::warning("no-race", message).with_help(help);
    (is_course && course.len() >= 2).then(|| (warning, course[0].0))
}

/// An `X` on its own among other capitals is more likely part of a word, such as XPILOT.
fn capital_walls(
    grid: &Grid,
    walls: &[(IVec2, u8)],
    is_only_capital: bool,
) -> Option<(Diagnostic, IVec2)> {
    let is_x = |cell| grid.get(cell) == Some(Block::Checkpoint(CAPITAL_X));
    let mut cells = walls.iter().map(|&(cell, _)| cell);
    let first =
        cells.find(|&cell| is_only_capital || is_x(cell + IVec2::X) || is_x(cell + IVec2::Y))?;
    let blocks = counted(walls.len(), "block");
    let message = format!("a capital `X` is no wall, and is read as empty space ({blocks})");
    let note = Diagnostic::note("capital-wall", message).with_help("a wall is a small `x`");
    Some((note, first))
}

/// Some options do nothing unless a switch is on as well.
fn check_switches(options: &mut Resolved) {
    let rules = &options.rules;
    let is_whirl = rules.gravity_clockwise || rules.gravity_anticlockwise;
    let whirl = if rules.gravity_clockwise {
        "gravityClockwise"
    } else {
        "gravityAnticlockwise"
    };
    for (option, is_used, switch) in [
        ("worldLives", rules.world_lives > 0, "limitedLives"),
        ("ballrace", rules.ballrace, "timing"),
        ("captureTheFlag", rules.capture_the_flag, "teamPlay"),
        (whirl, is_whirl, "gravityPointSource"),
    ] {
        if is_used && options.text(switch).is_none() {
            let message = format!("{option} has little or no effect without {switch}");
            let warning = Diagnostic::warning("missing-switch", message)
                .with_help(format!("turn `{switch}` on as well"));
            options.findings.push(warning.at(options.place(option)));
        }
    }
}
