//! The ships that a pilot has made or brought along, and the keeping of the one that they fly.

use std::path::{Path, PathBuf};

use xpilot_formats::ship::{Collection, Entry, Strictness};
use xpilot_formats::{Diagnostic, Ship, Source};
use xpilot_workshop::disk;
use xpilot_workshop::own_files::OwnFiles;

use super::settings::{Flags, SHIP_FILE, UserFiles};
use crate::ships;

const HEADING: &str =
    "# XPilot's \"Use as my ship\", version 1. It wins over .xpilotrc; delete it to undo that.\n";
/// The most ships that the menu shows of one file.
const MOST_SHOWN: usize = 1000;

pub(super) struct OwnShips<'a> {
    pub(super) home: &'a UserFiles,
    /// The setting `shipShapeFile`.
    pub(super) collection: Option<&'a Path>,
}

impl OwnShips<'_> {
    /// Those that can fly. A ship may come more than once.
    pub(super) fn all(&self) -> Vec<Ship> {
        let chosen = self.home.folder.iter().map(|it| it.join(SHIP_FILE));
        let mut all = self.lasting();
        all.extend(chosen.flat_map(flyable_in));
        all
    }

    /// Those that stay when another ship is chosen.
    fn lasting(&self) -> Vec<Ship> {
        let xpilotrc_alone = UserFiles {
            folder: None,
            ..self.home.clone()
        };
        let inherited = xpilotrc_alone.pilot(Flags::default()).ok();
        let made = self
            .home
            .folder
            .iter()
            .flat_map(|it| OwnFiles::ships(it).paths());
        let files = made.chain(self.collection.map(ships::with_home));
        let inherited = inherited.map(|pilot| pilot.settings.login.ship);
        inherited
            .into_iter()
            .chain(files.flat_map(flyable_in))
            .collect()
    }

    /// Makes it the ship that the pilot flies from the next start on. Both it and what the file
    /// held before get a file in the folder `ships`, unless the menu has them from elsewhere.
    pub(super) fn choose(&self, ship: &Ship) -> Result<(), Diagnostic> {
        let config = self.home.folder_for(SHIP_FILE)?;
        let (own, path) = (OwnFiles::ships(config), config.join(SHIP_FILE));
        let mut known = [vec![Ship::default()], ships::built_in(), self.lasting()].concat();
        if path.exists() {
            // It is copied whole, since it may have been edited by hand, or hold a ship to mend.
            let old = disk::read(&path)?;
            let old = old.strip_prefix(HEADING.as_bytes()).unwrap_or(&old);
            if !known.iter().any(|ship| old == line(ship).as_bytes()) {
                let held = flyable_in(path.clone());
                own.add(held.first().and_then(Ship::name).unwrap_or_default(), old)?;
                known.extend(held);
            }
        }
        if !known.contains(ship) {
            own.add(ship.name().unwrap_or_default(), line(ship).as_bytes())?;
        }
        (self.home).write(SHIP_FILE, &(HEADING.to_owned() + &line(ship)))
    }
}

fn line(ship: &Ship) -> String {
    ship.to_long() + "\n"
}

fn flyable_in(path: PathBuf) -> Vec<Ship> {
    let file = disk::read(&path).and_then(|bytes| Source::decode(path.to_string_lossy(), &bytes));
    let collection = file.and_then(|file| Collection::read(&file));
    let flyable = |entry: &Entry| Some(entry.parse(Strictness::Lenient).ok()?.0);
    let entries = collection.iter().flat_map(Collection::entries);
    entries.take(MOST_SHOWN).filter_map(flyable).collect()
}
