//! The XPilot client, without a window.
