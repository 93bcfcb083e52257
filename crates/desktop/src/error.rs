//! Why there is no window, in words that say how to get one.

use std::io;

use xpilot_client::Disconnect;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("there is no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set")]
    NoDisplay,
    #[error("cannot open the display {display}: {cause}")]
    Display { display: String, cause: String },
    #[error("the library {library} is missing; on Debian and Ubuntu, install {package}")]
    Library {
        library: &'static str,
        package: &'static str,
    },
    #[error(
        "cannot draw with OpenGL, which needs libGL.so.1 or libEGL.so.1, and a driver; \
         on Debian and Ubuntu, install libgl1 and libgl1-mesa-dri"
    )]
    OpenGl,
    #[error("the window failed: {0}")]
    Window(String),
    #[error("cannot open a socket: {0}")]
    Socket(io::Error),
    /// The window has shown this, and the pilot has closed it.
    #[error("{0}")]
    Disconnected(Disconnect),
}

/// What winit loads as it starts, with the Debian package of each. A library comes before those
/// that need it, since their failure names both.
const LIBRARIES: [(&str, &str); 12] = [
    ("libXau.so.6", "libxau6"),
    ("libXdmcp.so.6", "libxdmcp6"),
    ("libxcb.so.1", "libxcb1"),
    ("libXrender.so.1", "libxrender1"),
    ("libXfixes.so.3", "libxfixes3"),
    ("libXext.so.6", "libxext6"),
    ("libX11.so.6", "libx11-6"),
    ("libX11-xcb.so.1", "libx11-xcb1"),
    ("libXcursor.so.1", "libxcursor1"),
    ("libXi.so.6", "libxi6"),
    ("libwayland-client.so.0", "libwayland-client0"),
    ("libwayland-cursor.so.0", "libwayland-cursor0"),
];

impl Error {
    /// From what winit says when it cannot start.
    pub(crate) fn from_start(cause: &str) -> Self {
        let named = |(library, _): &(&str, _)| cause.contains(library);
        if let Some((library, package)) = LIBRARIES.into_iter().find(named) {
            return Self::Library { library, package };
        }
        // It begins with a place in its own source.
        let cause = cause.split_once(".rs:").map_or(cause, |(_, rest)| rest);
        let cause = cause.split_once(": ").map_or(cause, |(_, rest)| rest);
        Self::Display {
            display: xpilot_formats::printable(&display().unwrap_or_default()),
            cause: cause.to_owned(),
        }
    }
}

fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    Some(value.to_string_lossy().into_owned())
}

fn wayland_display() -> Option<String> {
    variable("WAYLAND_DISPLAY").or_else(|| variable("WAYLAND_SOCKET"))
}

/// The one that winit will choose.
fn display() -> Option<String> {
    wayland_display().or_else(|| variable("DISPLAY"))
}

/// Looks for what winit would panic without.
#[cfg(target_os = "linux")]
pub(crate) fn check_system() -> Result<(), Error> {
    let missing = |library, package| Err(Error::Library { library, package });
    if display().is_none() {
        Err(Error::NoDisplay)
    } else if xkbcommon_dl::xkbcommon_option().is_none() {
        missing("libxkbcommon.so.0", "libxkbcommon0")
    } else if wayland_display().is_none() && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
        missing("libxkbcommon-x11.so.0", "libxkbcommon-x11-0")
    } else {
        Ok(())
    }
}
