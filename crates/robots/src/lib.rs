//! Robot pilots for XPilot.
