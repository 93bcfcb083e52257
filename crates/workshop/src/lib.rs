//! What authors do to ships and maps: analysis, generation, and edits with undo.

pub mod analysis;
pub mod convert;
pub mod edit;
pub mod generate;
