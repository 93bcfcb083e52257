//! Brings the rules into line with a map of either kind.

use super::{Mode, Post, Team};
use crate::options::Resolved;
use crate::{Diagnostic, Place};

/// The longest title and author that the protocol carries.
const MAX_CREDIT: usize = 79;

fn report_at_option(options: &mut Resolved, finding: Diagnostic, name: &str) {
    let place = options.place(name);
    options.findings.push(finding.at(place));
}

pub(super) fn mode(options: &mut Resolved, has_checkpoints: bool) -> Mode {
    if options.rules.timing && options.rules.team_play {
        options.rules.team_play = false;
        let message = "teamPlay is turned off, since timing is on and a race has no teams";
        let warning = Diagnostic::warning("team-play-off", message)
            .with_help("remove the one that you do not want");
        report_at_option(options, warning, "teamPlay");
    }
    if options.rules.timing && !has_checkpoints {
        options.rules.timing = false;
        let message = "timing is turned off, since there is no checkpoint to race to";
        let help = match options.rules.is_polygon_map {
            true => "mark the course with `Check` elements",
            false => "mark the course with `A`, `B`, `C` and so on",
        };
        let warning = Diagnostic::warning("race-off", message).with_help(help);
        report_at_option(options, warning, "timing");
    }
    match (options.rules.timing, options.rules.team_play) {
        (true, _) => Mode::Race,
        (_, true) => Mode::Teams,
        _ => Mode::FreeForAll,
    }
}

/// Sees that somebody can join, and how many robots do. `start` is where the map's things begin.
pub(super) fn seats(options: &mut Resolved, bases: &[Post], start: Place) {
    let rules = &mut options.rules;
    if rules.max_robots < 0 {
        rules.max_robots = bases.len() as i32;
    }
    let (add_base, team) = match rules.is_polygon_map {
        true => (
            r#"add one, as in `<Base team="1" x="6400" y="6400"/>`"#,
            "team",
        ),
        false => (
            "put a `_` in the grid, or a digit for a team's base",
            "digit",
        ),
    };
    let robot_team = Team::new(rules.robot_team);
    if bases.is_empty() {
        let error = Diagnostic::error("no-base", "the map has no base, so nobody can join");
        options.findings.push(error.with_help(add_base).at(start));
    } else if rules.team_play
        && rules.reserve_robot_team
        && bases.iter().all(|base| base.team == robot_team)
    {
        let message = format!(
            "nobody can join: in team play every base here belongs to team {}, \
             which is reserved for robots",
            rules.robot_team
        );
        let error = Diagnostic::error("no-team-to-join", message).with_help(format!(
            "give some bases another {team}, or turn off teamPlay or reserveRobotTeam \
             (on the command line: `+teamPlay`, `+reserveRobotTeam`)"
        ));
        report_at_option(options, error, "teamPlay");
    }
}

/// The title and the author, each on one line and short enough to send.
pub(super) fn credits(options: &mut Resolved) -> (String, String) {
    let name = credit(options, "mapName", &options.rules.map_name.clone());
    let author = credit(options, "mapAuthor", &options.rules.map_author.clone());
    options.rules.map_name.clone_from(&name);
    options.rules.map_author.clone_from(&author);
    (name, author)
}

fn credit(options: &mut Resolved, option: &str, text: &str) -> String {
    let lines: Vec<_> = text
        .split(['\r', '\n'])
        .filter(|line| !line.is_empty())
        .collect();
    let line = lines.join(" ");
    if line.chars().count() > MAX_CREDIT {
        let message = format!("{option} is cut to {MAX_CREDIT} characters");
        report_at_option(options, Diagnostic::note("long-credit", message), option);
    }
    line.chars().take(MAX_CREDIT).collect()
}
