//! `xp-map check`.

use serde::Serialize;
use xpilot_formats::{Diagnostic, Severity};
use xpilot_workshop::analysis;

use super::{Opened, counted};
use crate::report;

#[derive(Serialize)]
struct Json<'a> {
    file: &'a str,
    accepted: bool,
    diagnostics: Vec<report::Json>,
}

/// Prints a verdict for each map, and tells whether all were accepted.
pub(super) fn run(
    maps: impl Iterator<Item = Opened>,
    json: bool,
    strict: bool,
) -> Result<bool, Diagnostic> {
    let fault = if strict {
        Severity::Warning
    } else {
        Severity::Error
    };
    let (mut total, mut refused) = (0, 0);
    for mut map in maps {
        let findings = analysis::check(&map.loaded).into_iter();
        map.loaded.diagnostics = findings.map(|finding| finding.diagnostic).collect();
        let diagnostics = &map.loaded.diagnostics;
        let accepted = diagnostics.iter().all(|found| found.severity < fault);
        total += 1;
        refused += usize::from(!accepted);
        if json {
            report::print_json(&Json {
                file: &map.file,
                accepted,
                diagnostics: map.diagnostics_as_json(),
            })?;
        } else {
            report::eprint(diagnostics);
            report::println(summary(&map, accepted))?;
        }
    }
    if total > 1 && !json {
        report::println(format!("{} accepted, {refused} refused", total - refused))?;
    }
    Ok(refused == 0)
}

/// Such as `cave.xp: accepted, 1 warning`.
fn summary(map: &Opened, accepted: bool) -> String {
    let mut parts = vec![if accepted { "accepted" } else { "refused" }.to_owned()];
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        let found = map.loaded.diagnostics.iter();
        let count = found.filter(|found| found.severity == severity).count();
        parts.extend(counted(count, severity));
    }
    format!("{}: {}", map.file, parts.join(", "))
}
