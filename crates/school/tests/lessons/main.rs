//! The flight school, flown through a real client in virtual time.

mod advice;
mod attempts;
mod format;
mod passing;
mod pilots;
mod rig;
