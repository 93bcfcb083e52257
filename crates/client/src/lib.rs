//! The XPilot client, without a window.

pub mod controls;
