//! The files that hold a pilot's settings and ship.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fs};

use xpilot_formats::ship::Collection;
use xpilot_formats::{Diagnostic, Excerpt, Severity, Source};
pub(super) use xpilot_settings::Flags;
use xpilot_settings::{CALL_SIGN, Settings, Sources};
use xpilot_workshop::disk;

use crate::{files, report, ships};

/// In the [folder](Home::folder): what the menu has stored, and a collection of one ship.
pub(super) const SETTINGS_FILE: &str = "settings";
pub(super) const SHIP_FILE: &str = "ship.shp";

const SHIP_REFUSED: &str = "Your ship cannot fly, so you have the default one.";

/// Where a pilot's files are. The default has none.
#[derive(Clone, Debug, Default)]
pub(super) struct UserFiles {
    /// For what the program writes. It may not exist yet.
    pub(super) folder: Option<PathBuf>,
    pub(super) xpilotrc: Option<PathBuf>,
}

#[derive(Debug)]
pub(super) struct Profile {
    pub(super) settings: Settings,
    /// The nick is a call sign that has yet to be kept.
    pub(super) has_new_call_sign: bool,
    /// The setting `shipShapeFile`.
    #[cfg(feature = "window")]
    pub(super) collection: Option<PathBuf>,
    /// What is doubtful about the ship. An error here means that the default one flies.
    ship_findings: Vec<Diagnostic>,
    /// About the settings files.
    pub(super) findings: Vec<Diagnostic>,
}

impl UserFiles {
    pub(super) fn of_user() -> Self {
        let named = env::var_os("XPILOTRC").filter(|path| !path.is_empty());
        let at_home = || Some(env::home_dir()?.join(".xpilotrc")).filter(|path| path.exists());
        Self {
            folder: xpilot_settings::config_folder(),
            xpilotrc: named.map(PathBuf::from).or_else(at_home),
        }
    }

    /// The kept ship ranks just below the flags. A file that cannot be read is only a warning.
    ///
    /// # Errors
    /// A flag's value is unusable.
    pub(super) fn pilot(&self, mut flags: Flags) -> Result<Profile, Diagnostic> {
        let mut findings = Vec::new();
        let mut warn = |mut unreadable: Diagnostic| {
            unreadable.severity = Severity::Warning;
            findings.push(unreadable);
        };
        if !flags.contains_key("shipShape") && !flags.contains_key("shipShapeFile") {
            let kept = self.kept_ship().map_err(&mut warn).ok().flatten();
            flags.extend(kept.map(|shape| ("shipShape", shape)));
        }
        let xpilotrc = self
            .xpilotrc
            .as_deref()
            .and_then(|path| files::read(path).map_err(&mut warn).ok());
        let stored = self.read(SETTINGS_FILE).map_err(&mut warn).ok().flatten();
        let sources = Sources::new(flags, stored.as_ref(), xpilotrc.as_ref());
        let kept = sources.get(CALL_SIGN).map(|it| it.text().trim());
        let kept = kept.filter(|sign| !sign.is_empty());
        // Without the system's randomness every pilot gets the first, and then a number on top.
        let new = || xpilot_client::names::call_sign(getrandom::u64().unwrap_or_default());
        let call_sign = kept.map_or_else(new, str::to_owned);
        let (mut settings, found) = sources.resolve(&call_sign)?;
        if settings.login.nick.trim().is_empty() {
            settings.login.nick.clone_from(&call_sign);
        }
        // Nobody has chosen it, so nobody minds a number.
        settings.login.takes_a_number = settings.login.nick == call_sign;
        let has_new_call_sign = kept.is_none() && settings.login.takes_a_number;
        findings.extend(found);

        let collection = sources.get("shipShapeFile").map(|path| path.text().trim());
        let collection = collection
            .filter(|path| !path.is_empty())
            .map(PathBuf::from);
        let ship_findings;
        (settings.login.ship, ship_findings) =
            ships::choose(sources.get("shipShape"), collection.as_deref());
        Ok(Profile {
            settings,
            has_new_call_sign,
            #[cfg(feature = "window")]
            collection,
            ship_findings,
            findings,
        })
    }

    /// A file of the folder, if it is there.
    pub(super) fn read(&self, name: &str) -> Result<Option<Source>, Diagnostic> {
        let is_absent = |path: &Path| {
            fs::metadata(path).is_err_and(|cause| {
                matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
            })
        };
        let path = self.folder.as_ref().map(|folder| folder.join(name));
        path.filter(|path| !is_absent(path))
            .map(|path| files::read(&path))
            .transpose()
    }

    /// Replaces a file of the folder, and makes the folder if need be.
    pub(super) fn write(&self, name: &str, text: &str) -> Result<(), Diagnostic> {
        let folder = self.folder_for(name)?;
        disk::make_folder(folder)?;
        disk::replace(&folder.join(name), text.as_bytes())
    }

    /// The folder, or the error that the file of this name cannot be saved.
    pub(super) fn folder_for(&self, name: &str) -> Result<&Path, Diagnostic> {
        self.folder.as_deref().ok_or_else(|| {
            let message = format!("cannot save {name}: there is no home folder");
            Diagnostic::error("unwritable", message)
        })
    }

    fn kept_ship(&self) -> Result<Option<Excerpt>, Diagnostic> {
        let Some(file) = self.read(SHIP_FILE)? else {
            return Ok(None);
        };
        let first = Collection::read(&file)?
            .entries()
            .first()
            .map(|entry| entry.place().into());
        first
            .map(Some)
            .ok_or_else(|| Diagnostic::error("no-ship", format!("{} holds no ship", file.name())))
    }
}

impl Profile {
    /// Prints what is doubtful. Mere notes on the settings are left to the menu.
    pub(super) fn report(&self) {
        let told = self
            .findings
            .iter()
            .filter(|it| it.severity > Severity::Note);
        let refusal = self
            .ship_is_refused()
            .then(|| Diagnostic::note("default-ship", SHIP_REFUSED));
        let all: Vec<_> = told
            .chain(&self.ship_findings)
            .cloned()
            .chain(refusal)
            .collect();
        report::eprint(&all);
    }

    /// Likewise, for showing over the game.
    #[cfg(any(feature = "window", test))]
    pub(super) fn warnings(&self) -> Vec<String> {
        let refusal = self.ship_is_refused().then(|| SHIP_REFUSED.to_owned());
        let is_told = |finding: &&Diagnostic| finding.severity > Severity::Note;
        let ship = self
            .ship_findings
            .iter()
            .filter(is_told)
            .map(|it| format!("Your ship: {}", it.message));
        let settings = self
            .findings
            .iter()
            .find(is_told)
            .map(|it| format!("Your settings: {}", it.message));
        refusal.into_iter().chain(ship).chain(settings).collect()
    }

    fn ship_is_refused(&self) -> bool {
        self.ship_findings.iter().any(Diagnostic::is_error)
    }
}
