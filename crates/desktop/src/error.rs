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

impl Error {
    /// From what winit says when it cannot start.
    pub(crate) fn from_start(cause: &str) -> Self {
        // It begins with a place in its own source.
        let cause = cause.split_once(".rs:").map_or(cause, |(_, rest)| rest);
        let cause = cause.split_once(": ").map_or(cause, |(_, rest)| rest);
        let display = wayland_display().or_else(|| variable("DISPLAY"));
        Self::Display {
            display: xpilot_formats::printable(&display.unwrap_or_default()),
            cause: cause.to_owned(),
        }
    }
}

fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    Some(value.to_string_lossy().into_owned())
}

/// If there is one, winit prefers it.
fn wayland_display() -> Option<String> {
    variable("WAYLAND_DISPLAY").or_else(|| variable("WAYLAND_SOCKET"))
}

/// # Errors
/// There is plainly no desktop to open a window on.
pub fn check_display() -> Result<(), Error> {
    let is_absent =
        cfg!(target_os = "linux") && wayland_display().or_else(|| variable("DISPLAY")).is_none();
    if is_absent {
        Err(Error::NoDisplay)
    } else {
        Ok(())
    }
}

/// Loads what winit needs before it does, since it would panic or not say which is missing.
#[cfg(target_os = "linux")]
pub(crate) fn check_system() -> Result<(), Error> {
    let need = |present: bool, library, package| {
        present
            .then_some(())
            .ok_or(Error::Library { library, package })
    };
    let x11 = wayland_display().is_none();
    check_display()?;
    let xkb = xkbcommon_dl::xkbcommon_option();
    need(xkb.is_some(), "libxkbcommon.so.0", "libxkbcommon0")?;
    if x11 {
        open_xlib().map_err(|cause| missing_from_xlib(cause.detail()))?;
        let xkb = xkbcommon_dl::x11::xkbcommon_x11_option();
        need(xkb.is_some(), "libxkbcommon-x11.so.0", "libxkbcommon-x11-0")?;
    }
    Ok(())
}

#[cfg(target_os = "linux")]
fn open_xlib() -> Result<(), x11_dl::error::OpenError> {
    x11_dl::xlib::Xlib::open()?;
    x11_dl::xlib_xcb::Xlib_xcb::open()?;
    x11_dl::xcursor::Xcursor::open()?;
    x11_dl::xinput2::XInput2::open()?;
    Ok(())
}

/// From the loader's complaint, which may be about a library that one of those needs.
#[cfg(target_os = "linux")]
fn missing_from_xlib(complaint: &str) -> Error {
    const PACKAGES: [(&str, &str); 8] = [
        ("libxcb.so", "libxcb1"),
        ("libXrender.so", "libxrender1"),
        ("libXfixes.so", "libxfixes3"),
        ("libXext.so", "libxext6"),
        ("libX11.so", "libx11-6"),
        ("libX11-xcb.so", "libx11-xcb1"),
        ("libXcursor.so", "libxcursor1"),
        ("libXi.so", "libxi6"),
    ];
    match PACKAGES.iter().find(|(name, _)| complaint.contains(name)) {
        Some(&(library, package)) => Error::Library { library, package },
        None => Error::Window(complaint.to_owned()),
    }
}
