//! The built-in ships, and the choice of a pilot's ship.

use std::path::{Path, PathBuf};

use xpilot_formats::ship::{Collection, Entry, Strictness, Verdict, nearest_name};
use xpilot_formats::{Diagnostic, Excerpt, Severity, Ship, Source};

use crate::files;

const BUILT_IN: &str = include_str!("../assets/ships.shp");

/// Our own ships. Each has a name and flies on any server.
pub(crate) fn built_in() -> Vec<Ship> {
    Collection::read(&Source::new("ships.shp", BUILT_IN))
        .iter()
        .flat_map(Collection::entries)
        .map(|entry| entry.parse(Strictness::Strict))
        .map(|verdict| verdict.expect("a test checks the built-in ships").0)
        .collect()
}

/// The ship that the settings `shipShape` and `shipShapeFile` ask for, and what to tell its pilot.
/// If that includes an error, the ship is the default one.
///
/// `shape` comes from `Resources::get`, or from `Excerpt::new("-shipShape", value)` for a flag.
pub(crate) fn choose(shape: Option<&Excerpt>, file: Option<&Path>) -> (Ship, Vec<Diagnostic>) {
    resolve(shape, file, Strictness::Lenient).unwrap_or_else(|errors| (Ship::default(), errors))
}

/// The ship that a name or a shape, and a file of ships, ask for.
///
/// # Errors
/// There is no such ship, or it is refused.
pub fn resolve(shape: Option<&Excerpt>, file: Option<&Path>, strictness: Strictness) -> Verdict {
    let shape = shape.filter(|shape| !shape.text().trim().is_empty());
    let file = file.filter(|file| !file.as_os_str().is_empty());
    match (shape, file) {
        (Some(shape), _) if shape.text().contains('(') => {
            // A name may hold parentheses too, as `X-wing (old)` does.
            Ship::parse_excerpt(shape, strictness).or_else(|errors| {
                let collection = file.and_then(|file| read_collection(file).ok());
                let entry = collection.as_ref().and_then(|all| all.find(shape.text()));
                entry.map_or(Err(errors), |entry| entry.parse(strictness))
            })
        }
        (Some(name), _) => look_up(name, file, strictness),
        (None, Some(file)) => only_ship_in(file, strictness),
        (None, None) => Ok((Ship::default(), Vec::new())),
    }
}

fn look_up(name: &Excerpt, file: Option<&Path>, strictness: Strictness) -> Verdict {
    let wanted = name.text().trim();
    let (theirs, mut unreadable) = match file.map(read_collection).transpose() {
        Ok(collection) => (collection, None),
        Err(error) => (None, Some(error)),
    };
    if let Some(entry) = theirs.as_ref().and_then(|theirs| theirs.find(wanted)) {
        return entry.parse(strictness);
    }

    let ours = built_in();
    let is_wanted = |name: &str| name.eq_ignore_ascii_case(wanted);
    if let Some(ship) = ours.iter().find(|ship| ship.name().is_some_and(is_wanted)) {
        if let Some(finding) = &mut unreadable {
            finding.severity = Severity::Warning;
        }
        return Ok((ship.clone(), unreadable.into_iter().collect()));
    }

    let listed = theirs.iter().flat_map(Collection::entries);
    let names = listed.filter_map(Entry::name);
    let error = unreadable.unwrap_or_else(|| unknown(wanted, file, names, &ours).at(name.place()));
    Err(vec![error])
}

fn unknown<'a>(
    wanted: &str,
    file: Option<&Path>,
    names_in_file: impl Iterator<Item = &'a str>,
    ours: &'a [Ship],
) -> Diagnostic {
    let our_names: Vec<_> = ours.iter().filter_map(Ship::name).collect();
    let names = names_in_file.chain(our_names.iter().copied());
    let nearest = nearest_name(wanted, names).unwrap_or_default();
    let (message, help) = match file {
        Some(file) => (
            format!("no ship in {} is named `{wanted}`", file.display()),
            format!("the nearest name is `{nearest}`"),
        ),
        None if Path::new(wanted).is_file() => (
            format!("`{wanted}` is a file, and shipShape takes a shape or a name"),
            "give it as shipShapeFile".to_owned(),
        ),
        None => (
            format!("no built-in ship is named `{wanted}`"),
            format!(
                "the nearest name is `{nearest}`; choose from {}, or give a shipShapeFile",
                our_names.join(", ")
            ),
        ),
    };
    Diagnostic::error("unknown-ship", message).with_help(help)
}

fn only_ship_in(file: &Path, strictness: Strictness) -> Verdict {
    let collection = read_collection(file).map_err(|error| vec![error])?;
    let warning = match collection.entries() {
        [only] => return only.parse(strictness),
        [] => Diagnostic::warning("no-ship", format!("{} holds no ship", file.display())),
        all => {
            let message = format!(
                "{} holds {} ships, and none is chosen",
                file.display(),
                all.len()
            );
            Diagnostic::warning("no-ship", message).with_help("give one's name as shipShape")
        }
    };
    Ok((Ship::default(), vec![warning]))
}

fn read_collection(file: &Path) -> Result<Collection, Diagnostic> {
    Collection::read(&files::read(&with_home(file))?)
}

/// No shell expands the `~` of a path in `.xpilotrc`.
pub(crate) fn with_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use xpilot_formats::ship::Part;

    use super::*;

    const SHIPS: &str = "\
(NM: Box)(SH: 12,10 -12,10 -12,-10 12,-10)
(NM: Kestrel)(SH: 14,0 -8,8 -8,-8)
(NM: Speck)(SH: 1,0 0,1 0,0)
(NM: Wing (old))(SH: 15,0 -9,9 -9,-9)
";

    fn chosen(shape: &str, file: Option<&str>) -> (Ship, Vec<Diagnostic>) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("my.shp");
        std::fs::write(&path, file.unwrap_or_default()).unwrap();
        let shape = Excerpt::new("-shipShape", shape);
        choose(Some(&shape), file.map(|_| path.as_path()))
    }

    #[test]
    fn the_built_in_ships_are_flawless_and_distinct() {
        let collection = Collection::read(&Source::new("ships.shp", BUILT_IN)).unwrap();
        for entry in collection.entries() {
            assert_eq!(entry.parse(Strictness::Strict).unwrap().1, []);
        }
        let ships = built_in();
        let names: HashSet<_> = ships.iter().filter_map(Ship::name).collect();
        let outlines: HashSet<_> = ships.iter().map(Ship::outline).collect();
        assert_eq!((ships.len(), names.len(), outlines.len()), (12, 12, 12));
        for part in Part::all() {
            assert!(ships.iter().any(|ship| !ship.points(part).is_empty()));
        }
    }

    #[test]
    fn the_built_in_ships_are_symmetric() {
        for ship in built_in() {
            for (left, right) in [
                (Part::Outline, Part::Outline),
                (Part::Engine, Part::Engine),
                (Part::MainGun, Part::MainGun),
                (Part::MissileRack, Part::MissileRack),
                (Part::LeftGun, Part::RightGun),
                (Part::LeftRearGun, Part::RightRearGun),
                (Part::LeftLight, Part::RightLight),
            ] {
                let left: HashSet<_> = ship.points(left).iter().map(|p| p.with_y(-p.y)).collect();
                let right: HashSet<_> = ship.points(right).iter().copied().collect();
                assert_eq!(left, right, "{:?}", ship.name());
            }
        }
    }

    #[test]
    fn a_name_is_sought_in_the_file_and_then_among_ours() {
        let kestrel = &built_in()[0];
        assert_eq!(chosen("Box ", Some(SHIPS)).0.outline().len(), 4);
        assert_eq!(chosen("Kestrel", Some(SHIPS)).0.outline().len(), 3);
        assert_eq!(
            chosen("Wing (old)", Some(SHIPS)).0.name(),
            Some("Wing (old)")
        );
        assert_eq!(chosen("Kestrel", Some("")), (kestrel.clone(), vec![]));
        assert_eq!(chosen("kestrel", None), (kestrel.clone(), vec![]));
    }

    #[test]
    fn an_unknown_name_gets_the_nearest() {
        for (name, file, nearest) in [
            ("Bix", Some(SHIPS), "`Box`"),
            ("Kestral", None, "`Kestrel`"),
            ("Tridant", Some(SHIPS), "`Trident`"),
        ] {
            let (ship, found) = chosen(name, file);
            assert_eq!((ship, found[0].code), (Ship::default(), "unknown-ship"));
            assert!(
                found[0].help.as_ref().unwrap().contains(nearest),
                "{found:?}"
            );
            assert!(found[0].to_string().starts_with("-shipShape:1:1"));
        }
    }

    #[test]
    fn a_refused_ship_flies_as_the_default_and_its_errors_point_into_the_file() {
        let (ship, found) = chosen("Speck", Some(SHIPS));
        assert_eq!(ship, Ship::default());
        assert!(found[0].is_error() && found[0].to_string().contains("my.shp:3:"));
    }

    #[test]
    fn a_file_of_one_ship_needs_no_name() {
        assert_eq!(chosen("", SHIPS.lines().next()).0.name(), Some("Box"));
        assert_eq!(chosen("", Some(SHIPS)).1[0].code, "no-ship");
        assert_eq!(choose(None, None), (Ship::default(), vec![]));
    }

    #[test]
    fn a_missing_file_is_reported_even_if_the_name_is_ours() {
        let absent = Some(Path::new("no/such.shp"));
        let (ship, found) = choose(Some(&Excerpt::new("-shipShape", "Kestrel")), absent);
        assert_eq!(ship.name(), Some("Kestrel"));
        assert_eq!(found[0].code, "unreadable-file");
        assert!(!found[0].is_error());
    }
}
