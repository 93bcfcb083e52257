//! Where a pilot's files are kept.

use std::env;
use std::path::PathBuf;

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};

/// The folder for all that the programs keep for one account. It may not exist yet.
pub fn config_folder() -> Option<PathBuf> {
    // The library heeds this only on Linux, and only for an account that has a home folder.
    let named = env::var_os("XDG_CONFIG_HOME").map(PathBuf::from);
    let base = match named.filter(|folder| folder.is_absolute()) {
        Some(named) => named,
        // That is `Application Support` or `%APPDATA%`. A Mac's `Preferences` is for the system's own files.
        None if cfg!(any(target_os = "macos", windows)) => {
            choose_native_strategy().ok()?.data_dir()
        }
        None => choose_native_strategy().ok()?.config_dir(),
    };
    Some(base.join("xpilot"))
}
