//! XPilot's window.
