//! What a pilot is known by, apart from a name of their choice: a call sign, and a key to come back with.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;

use xpilot_client::{Login, PilotKey};
use xpilot_formats::{Diagnostic, Source, resources};
use xpilot_settings::{CALL_SIGN, Settings};

use super::settings::{Flags, SETTINGS_FILE, UserFiles};

/// In the [folder](Home::folder).
const KEY_FOLDER: &str = "pilot-keys";
/// The whole file is the secret, so there is nothing to parse.
const KEY_HEADING: &str = "XPilot pilot key, version 1. Servers know you by it; show it to nobody.";
/// More programs than this at once have keys that are not kept.
const MOST_KEYS: u32 = 100;

pub(super) fn keep_call_sign(home: &UserFiles, settings: &Settings) -> Result<(), Diagnostic> {
    if home.folder.is_none() {
        return Ok(());
    }
    let old = home.read(SETTINGS_FILE)?;
    let old = xpilot_settings::store(old.as_ref().map_or("", Source::text), settings, settings);
    let new = resources::edit(&old, CALL_SIGN, Some(&settings.login.nick));
    home.write(SETTINGS_FILE, &new)
}

/// While it lives, no other program of this account takes the same key.
pub(super) struct KeyLock {
    _file: Option<File>,
}

/// Gives `login` the first key of this kind that no running program holds. So a program that is
/// killed and started again is the same pilot, and two that run at once are two.
pub(super) fn take_key(
    folder: Option<&Path>,
    kind: &str,
    flags: &Flags,
    login: &mut Login,
) -> KeyLock {
    let kept = folder.map(|folder| first_free_key(&folder.join(KEY_FOLDER), kind));
    let (file, number, secret) = match kept {
        Some(Ok((file, number, secret))) => (Some(file), number, Some(secret)),
        // One that is not kept still serves for as long as the program runs.
        None | Some(Err(_)) => (None, 1, new_secret().ok()),
    };
    login.key = secret.map(|secret| PilotKey::new(&secret));
    // A record under a key that is not kept could never be opened again.
    login.is_ranked &= file.is_some();
    // A second program has the first one's name from the same settings.
    login.takes_a_number |= number > 1 && !flags.contains_key("name");
    KeyLock { _file: file }
}

fn first_free_key(folder: &Path, kind: &str) -> io::Result<(File, u32, Vec<u8>)> {
    fs::create_dir_all(folder)?;
    let mut options = OpenOptions::new();
    options.read(true).append(true).create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    for number in 1..=MOST_KEYS {
        let mut file = options.open(folder.join(format!("{kind}-{number}")))?;
        match file.try_lock() {
            Err(fs::TryLockError::WouldBlock) => continue,
            outcome => outcome?,
        }
        let mut secret = Vec::new();
        // A file that was cut short could be guessed.
        if file.read_to_end(&mut secret)? < KEY_HEADING.len() + 32 {
            let fresh = new_secret()?;
            file.write_all(&fresh)?;
            secret.extend(fresh);
        }
        return Ok((file, number, secret));
    }
    Err(io::ErrorKind::ResourceBusy.into())
}

fn new_secret() -> io::Result<Vec<u8>> {
    let half = || getrandom::u64().map_err(io::Error::other);
    Ok(format!("{KEY_HEADING}\n{:016x}{:016x}\n", half()?, half()?).into_bytes())
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    const VERSION_1: &str = "XPilot pilot key, version 1. Servers know you by it; show it to nobody.\n\
        00112233445566778899aabbccddeeff\n";

    fn start(folder: &TempDir) -> (KeyLock, Login) {
        let mut login = Login::new("Ace");
        let lock = take_key(Some(folder.path()), "window", &Flags::new(), &mut login);
        (lock, login)
    }

    #[test]
    fn a_program_that_starts_again_has_its_key_and_one_beside_it_has_another() {
        let folder = TempDir::new().unwrap();
        let (first, second) = (start(&folder), start(&folder));
        assert!(first.1.key.is_some() && first.1.key != second.1.key);
        assert!(!first.1.takes_a_number && second.1.takes_a_number);
        #[cfg(unix)]
        {
            let file = fs::metadata(folder.path().join("pilot-keys/window-1")).unwrap();
            assert_eq!(std::os::unix::fs::MetadataExt::mode(&file) & 0o777, 0o600);
        }
        drop(first.0);
        assert_eq!(start(&folder).1.key, first.1.key);
    }

    #[test]
    fn only_a_key_that_is_kept_is_ranked() {
        let mut login = Login::new("Ace");
        take_key(None, "window", &Flags::new(), &mut login);
        assert!(login.key.is_some() && !login.is_ranked);
        assert!(start(&TempDir::new().unwrap()).1.is_ranked);
    }

    #[test]
    fn a_key_of_version_1_is_read() {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join(KEY_FOLDER)).unwrap();
        fs::write(folder.path().join("pilot-keys/window-1"), VERSION_1).unwrap();
        assert_eq!(
            start(&folder).1.key,
            Some(PilotKey::new(VERSION_1.as_bytes()))
        );
    }
}
