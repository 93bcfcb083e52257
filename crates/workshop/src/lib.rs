//! What authors do to ships and maps: analysis, generation, edits with undo, and safe saving.

pub mod analysis;
pub mod convert;
pub mod disk;
pub mod edit;
pub mod generate;
pub mod own_files;
pub mod polygons;
pub mod recovery;
pub mod svg;
