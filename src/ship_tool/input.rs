//! From a SHIP argument to ships.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;

use xpilot_formats::resources::Resources;
use xpilot_formats::ship::{Collection, Entry, Strictness, Verdict};
use xpilot_formats::{Diagnostic, Excerpt, Place, Source};

use crate::{files, ships};

/// A ship, or a file that should have held one.
pub(super) struct Checked {
    pub(super) name: Option<String>,
    /// Where it was written, if in a file.
    pub(super) place: Option<Place>,
    pub(super) verdict: Verdict,
}

impl Checked {
    fn of(entry: &Entry, strictness: Strictness) -> Self {
        Self {
            name: entry.name().map(str::to_owned),
            place: Some(entry.place()),
            verdict: entry.parse(strictness),
        }
    }
}

/// Never empty: an argument that gives no ship gives a refusal.
pub(super) fn read(argument: &OsStr, strictness: Strictness) -> Vec<Checked> {
    let path = Path::new(argument);
    let bytes = argument.as_encoded_bytes();
    let checked = if bytes.contains(&b'(') && !path.exists() {
        Source::decode("<argument>", bytes).map(|source| vec![in_argument(&source, strictness)])
    } else {
        files::read(path).and_then(|source| in_file(&source, strictness))
    };
    checked.unwrap_or_else(|error| {
        vec![Checked {
            name: None,
            place: None,
            verdict: Err(vec![error]),
        }]
    })
}

fn in_argument(source: &Source, strictness: Strictness) -> Checked {
    let shape = Excerpt::from(source.place(0..source.text().len()));
    Checked {
        place: None,
        ..Checked::of(&shape.into(), strictness)
    }
}

fn in_file(source: &Source, strictness: Strictness) -> Result<Vec<Checked>, Diagnostic> {
    let collection = Collection::read(source)?;
    let (resources, warnings) = Resources::parse(source);
    if is_settings(source, &resources, &collection) {
        return Ok(vec![in_settings(source, &resources, warnings, strictness)]);
    }
    if collection.entries().is_empty() {
        let message = format!("{} holds no ship", source.name());
        return Err(Diagnostic::error("no-ship", message)
            .with_help("a ship looks like (shape: 15,0 -9,8 -9,-8)"));
    }
    let entries = collection.entries().iter();
    Ok(entries
        .map(|entry| Checked::of(entry, strictness))
        .collect())
}

/// Collections often put `xpilot.shipShape:` before each ship, so a file under another name counts
/// as settings only if it has no more ships than options.
fn is_settings(source: &Source, resources: &Resources, collection: &Collection) -> bool {
    let is_named_so = Path::new(source.name())
        .file_name()
        .is_some_and(|name| name.to_string_lossy().contains("xpilotrc"));
    let options = resources.options().collect::<HashSet<_>>().len();
    let ships = collection.entries().len();
    let sets_the_ship = resources.get("shipShape").is_some();
    is_named_so || (options >= ships.max(1) && (sets_the_ship || ships == 0))
}

/// The ship that `xpilot` would fly with these settings.
fn in_settings(
    source: &Source,
    resources: &Resources,
    mut findings: Vec<Diagnostic>,
    strictness: Strictness,
) -> Checked {
    let shape = resources.get("shipShape");
    let file = resources.get("shipShapeFile");
    let file = file.map(|file| Path::new(file.text().trim()));
    if shape.is_none() && file.is_none() {
        let message = format!("{} sets no ship, so the default one flies", source.name());
        let help = "the line is `xpilot.shipShape: ...`, and case counts";
        findings.push(Diagnostic::note("no-ship", message).with_help(help));
    }
    let mut verdict = ships::resolve(shape, file, strictness);
    let (Ok((_, all)) | Err(all)) = &mut verdict;
    all.append(&mut findings);
    let name = match &verdict {
        Ok((ship, _)) => ship.name().map(str::to_owned),
        Err(_) => shape.and_then(|shape| Entry::from(shape.clone()).name().map(str::to_owned)),
    };
    Checked {
        name,
        place: Some(shape.map_or_else(|| source.place(0..0), Excerpt::place)),
        verdict,
    }
}
