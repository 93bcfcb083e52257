//! `xp-ship show` and `xp-ship list`.

use serde::Serialize;
use xpilot_formats::{Diagnostic, printable};
use xpilot_scene::{Exhibit, Picture};

use super::input::Checked;
use super::terminal;
use crate::pictures::Destination;
use crate::report;

/// Draws every ship that has an outline, and tells whether all were accepted.
pub(super) fn show(ships: &[Checked], output: Option<&Destination>) -> Result<bool, Diagnostic> {
    // Those of a whole collection would bury the picture.
    for checked in ships {
        if ships.len() == 1 || checked.drawing().is_none() {
            report::eprint(checked.diagnostics());
        }
    }
    let labels: Vec<_> = ships.iter().map(Checked::label).collect();
    let exhibits = ships.iter().zip(&labels).filter_map(|(checked, name)| {
        Some(Exhibit {
            name,
            ship: checked.drawing()?,
            is_refused: checked.verdict.is_err(),
        })
    });
    match (&exhibits.collect::<Vec<_>>()[..], output) {
        ([], _) => {}
        (&[only], None) => report::println(terminal::one(only, report::stdout_has_colour()))?,
        (all, None) => report::println(terminal::sheet(all, report::stdout_has_colour()))?,
        (&[only], Some(output)) => output.write(&Picture::of_ship(only))?,
        (all, Some(_)) if all.len() > Picture::MAX_EXHIBITS => {
            let message = format!(
                "{} ships; a sheet holds {}",
                all.len(),
                Picture::MAX_EXHIBITS
            );
            return Err(Diagnostic::error("too-large", message).with_help("choose with --name"));
        }
        (all, Some(output)) => output.write(&Picture::of_ships(all))?,
    }
    let refused = ships.iter().filter(|it| it.verdict.is_err()).count();
    if refused > 0 && ships.len() > 1 {
        let message = format!("{refused} of the {} ships cannot fly", ships.len());
        report::eprint(&[
            Diagnostic::error("refused", message).with_help("`xp-ship check` says why")
        ]);
    }
    Ok(refused == 0)
}

#[derive(Serialize)]
struct Listed<'a> {
    name: Option<&'a str>,
    author: Option<&'a str>,
    accepted: bool,
    file: Option<&'a str>,
    line: Option<usize>,
}

/// Prints a line for each ship, and tells whether every argument gave one.
pub(super) fn list(ships: &[Checked], json: bool) -> Result<bool, Diagnostic> {
    let (ships, failures): (Vec<_>, Vec<_>) = ships.iter().partition(|it| it.is_ship);
    let widths = ships.iter().map(|it| it.label().chars().count());
    let width = widths.max().unwrap_or_default().min(32);
    for checked in ships {
        let place = checked.place.as_ref();
        let listed = Listed {
            name: checked.name.as_deref(),
            author: checked.drawing().and_then(|ship| ship.author()),
            accepted: checked.verdict.is_ok(),
            file: place.map(|place| place.source().name()),
            line: place.map(|place| place.line()),
        };
        if json {
            report::print_json(&listed)?;
            continue;
        }
        let details = [
            (listed.file.zip(listed.line)).map(|(file, line)| format!("{file}:{line}")),
            listed
                .author
                .map(|author| format!("by {}", printable(author))),
            (!listed.accepted).then(|| "(refused)".to_owned()),
        ];
        let details: Vec<_> = details.into_iter().flatten().collect();
        report::println(format!("{:width$}  {}", checked.label(), details.join("  ")).trim_end())?;
    }
    for failure in &failures {
        report::eprint(failure.diagnostics());
    }
    Ok(failures.is_empty())
}
