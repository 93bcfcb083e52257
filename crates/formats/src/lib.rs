//! XPilot's ships, maps and options, from bytes to resolved values and back to text.
//!
//! Readers forgive what the formats allow and say so: anything doubtful comes back as a
//! [`Diagnostic`] that points into its [`Source`]. Nothing here opens a file or knows a game rule.

mod bundle;
mod diagnostic;
mod encoding;
mod excerpt;
mod findings;
mod secret;
mod source;
mod spelling;

pub mod document;
pub mod map;
pub mod options;
pub mod resources;
pub mod robots;
pub mod ship;
pub mod xml;

pub use diagnostic::{Diagnostic, Severity, printable};
pub use excerpt::Excerpt;
pub use findings::{Findings, counted, listing, quoted};
pub use map::Map;
pub use secret::mentions_password;
pub use ship::Ship;
pub use source::{MAX_FILE_BYTES, Place, Source, gzip};
pub use spelling::meant;
