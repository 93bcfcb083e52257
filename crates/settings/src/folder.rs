//! Where a pilot's files are kept.

use std::env;
use std::path::{Path, PathBuf};

use etcetera::base_strategy::{BaseStrategy, Xdg, choose_native_strategy};

/// The folder for all that the programs keep for one account. It may not exist yet.
pub fn config_folder() -> Option<PathBuf> {
    let is_named = env::var_os("XDG_CONFIG_HOME").is_some_and(|it| Path::new(&it).is_absolute());
    let base = if cfg!(any(target_os = "macos", windows)) && !is_named {
        // That is `Application Support` or `%APPDATA%`. A Mac's `Preferences` is for the system's own files.
        choose_native_strategy().ok()?.data_dir()
    } else {
        Xdg::new().ok()?.config_dir()
    };
    Some(base.join("xpilot"))
}
