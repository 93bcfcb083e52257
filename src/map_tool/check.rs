//! `xp-map check`.

use std::path::{Path, PathBuf};

use serde::Serialize;
use xpilot_formats::options::Layers;
use xpilot_formats::{Diagnostic, Severity, printable};
use xpilot_workshop::analysis;

use super::{counted, open};
use crate::{lessons, report};

#[derive(Serialize)]
struct Json<'a> {
    file: &'a str,
    accepted: bool,
    diagnostics: Vec<report::Json>,
}

/// Prints a verdict for each map or lesson, and tells whether all were accepted.
pub(super) fn run(
    names: &[PathBuf],
    layers: &Layers,
    json: bool,
    strict: bool,
) -> Result<bool, Diagnostic> {
    let fault = if strict {
        Severity::Warning
    } else {
        Severity::Error
    };
    let (mut total, mut refused) = (0, 0);
    for name in names {
        let (file, diagnostics) = examine(name, layers);
        let accepted = diagnostics.iter().all(|found| found.severity < fault);
        total += 1;
        refused += usize::from(!accepted);
        if json {
            report::print_json(&Json {
                file: &file,
                accepted,
                diagnostics: diagnostics.iter().map(Into::into).collect(),
            })?;
        } else {
            report::eprint(&diagnostics);
            report::println(summary(&file, &diagnostics, accepted))?;
        }
    }
    if total > 1 && !json {
        report::println(format!("{} accepted, {refused} refused", total - refused))?;
    }
    Ok(refused == 0)
}

/// What to call it, and all that is found in it.
fn examine(name: &Path, layers: &Layers) -> (String, Vec<Diagnostic>) {
    if lessons::is_lesson(name) {
        return (printable(&name.to_string_lossy()), lessons::read(name).1);
    }
    let map = open(name, layers);
    let findings = analysis::check(&map.loaded).into_iter();
    (
        map.file,
        findings.map(|finding| finding.diagnostic).collect(),
    )
}

/// Such as `cave.xp: accepted, 1 warning`.
fn summary(file: &str, diagnostics: &[Diagnostic], accepted: bool) -> String {
    let mut parts = vec![if accepted { "accepted" } else { "refused" }.to_owned()];
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        let found = diagnostics.iter();
        let count = found.filter(|found| found.severity == severity).count();
        parts.extend(counted(count, severity));
    }
    format!("{file}: {}", parts.join(", "))
}
