//! From a SHIP argument to ships.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use xpilot_formats::resources::Resources;
use xpilot_formats::ship::{Collection, Entry, Strictness, Verdict, nearest_name};
use xpilot_formats::{Diagnostic, Excerpt, Place, Ship, Source, printable};

use crate::{files, ships};

/// A ship, or a file that should have held one.
pub(super) struct Checked {
    pub(super) name: Option<String>,
    /// Where it was written, if in a file.
    pub(super) place: Option<Place>,
    pub(super) verdict: Verdict,
    pub(super) is_ship: bool,
    /// What there is to draw, if it is refused.
    wreck: Option<Ship>,
}

impl Checked {
    fn of(entry: &Entry, strictness: Strictness) -> Self {
        let verdict = entry.parse(strictness);
        Self {
            name: entry.name().map(str::to_owned),
            place: Some(entry.place()),
            is_ship: true,
            wreck: verdict.is_err().then(|| entry.parse_unchecked()).flatten(),
            verdict,
        }
    }

    fn loose(verdict: Verdict) -> Self {
        let ship = verdict.as_ref().ok().map(|(ship, _)| ship);
        Self {
            name: ship.and_then(Ship::name).map(str::to_owned),
            place: None,
            is_ship: ship.is_some(),
            wreck: None,
            verdict,
        }
    }

    pub(super) fn diagnostics(&self) -> &[Diagnostic] {
        let (Ok((_, diagnostics)) | Err(diagnostics)) = &self.verdict;
        diagnostics
    }

    pub(super) fn drawing(&self) -> Option<&Ship> {
        let ship = self.verdict.as_ref().ok().map(|(ship, _)| ship);
        ship.or(self.wreck.as_ref())
    }

    /// Its name, or else its line. Safe to print.
    pub(super) fn label(&self) -> String {
        match (&self.name, &self.place) {
            (Some(name), _) => printable(name),
            (None, Some(place)) => format!("(line {})", place.line()),
            (None, None) => "(no name)".to_owned(),
        }
    }
}

pub(super) fn built_in() -> Vec<Checked> {
    let ships = ships::built_in().into_iter();
    ships
        .map(|ship| Checked::loose(Ok((ship, Vec::new()))))
        .collect()
}

/// An argument that gives no ship gives a refusal.
pub(super) fn read_all(arguments: &[OsString], strictness: Strictness) -> Vec<Checked> {
    let read = |argument: &OsString| {
        read(argument, strictness).unwrap_or_else(|error| vec![Checked::loose(Err(vec![error]))])
    };
    arguments.iter().flat_map(read).collect()
}

/// Files that gave no ship are kept too, since the ship may have been in one of them.
pub(super) fn named(mut ships: Vec<Checked>, wanted: &str) -> Result<Vec<Checked>, Diagnostic> {
    let names = ships.iter().filter_map(|it| it.name.as_deref());
    let help = match nearest_name(wanted, names) {
        Some(nearest) => format!("the nearest name is `{nearest}`"),
        None => "`xp-ship list` names them".to_owned(),
    };
    ships.retain(|it| !it.is_ship || it.name.as_deref() == Some(wanted));
    if ships.is_empty() {
        let message = format!("no ship is named `{wanted}`");
        return Err(Diagnostic::error("unknown-ship", message).with_help(help));
    }
    Ok(ships)
}

fn read(argument: &OsStr, strictness: Strictness) -> Result<Vec<Checked>, Diagnostic> {
    let (path, bytes) = (Path::new(argument), argument.as_encoded_bytes());
    if !path.exists() {
        if bytes.contains(&b'(') {
            let source = Source::decode("<argument>", bytes)?;
            return Ok(vec![in_argument(&source, strictness)]);
        }
        let is_it =
            |it: &Checked| (it.name.as_ref()).is_some_and(|it| argument.eq_ignore_ascii_case(it));
        if let Some(ours) = built_in().into_iter().find(is_it) {
            return Ok(vec![ours]);
        }
    }
    in_file(&files::read(path)?, strictness)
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
        let help = match source.text().contains('\0') {
            true => "it is binary, or in UTF-16 without a byte order mark; save it as UTF-8",
            false => "a ship looks like (shape: 15,0 -9,8 -9,-8)",
        };
        return Err(Diagnostic::error("no-ship", message).with_help(help));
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
        is_ship: true,
        wreck: shape.and_then(|shape| Ship::parse_unchecked(shape.text())),
        verdict,
    }
}
