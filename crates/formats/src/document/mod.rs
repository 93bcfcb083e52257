//! Files that are edited, and written back with all else in them as it was.
//!
//! A document is the file as it was read, and what its author now wants. Its text is worked out
//! from the two, so a change that is taken back leaves no trace. Cloning one is cheap.
//!
//! ```
//! use xpilot_formats::document::{Document, MapDocument};
//!
//! let file = b"# Bj\xf8rn's\r\nmapData: \\multiline: End\r\n._.\r\nEnd\r\n";
//! let mut map = MapDocument::read("nest.xp", file)?;
//! map.symbols.set(glam::IVec2::ZERO, 'x');
//! assert_eq!(map.to_bytes()?, b"# Bj\xf8rn's\r\nmapData: \\multiline: End\r\nx_.\r\nEnd\r\n");
//! # Ok::<(), xpilot_formats::Diagnostic>(())
//! ```

mod design;
mod map;
mod option_text;
mod original;
mod ships;
mod symbols;

use crate::Diagnostic;

pub use design::Design;
pub use map::MapDocument;
pub use ships::{Damage, ShipsDocument};
pub use symbols::SymbolGrid;

pub trait Document: Clone + PartialEq {
    /// `name` is what diagnostics call the file.
    ///
    /// # Errors
    /// The bytes are damaged, too many, or not of this kind of file.
    fn read(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic>;

    /// The file, in its own encoding and with its own line ends. If nothing has changed, these
    /// are the bytes that were read.
    ///
    /// # Errors
    /// The encoding lacks a character, or the file would not read back as it is meant.
    fn to_bytes(&self) -> Result<Vec<u8>, Diagnostic>;

    /// The name of the encoding that it is written in, such as `UTF-8`.
    fn encoding(&self) -> &'static str;

    /// A character that it now has and its encoding lacks. While there is one, it cannot be written.
    fn lacking_character(&self) -> Option<char>;

    /// It is written in UTF-8 from now on, which lacks no character.
    fn use_utf8(&mut self);

    /// Whether it is written gzipped from now on.
    fn set_gzip(&mut self, gzip: bool);
}
