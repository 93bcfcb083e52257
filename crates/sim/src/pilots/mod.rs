//! The systems that work on the pilots alone.

pub(crate) mod alliance;
pub(crate) mod bases;
pub(crate) mod kills;
pub(crate) mod lock;
pub(crate) mod score;
pub(crate) mod stakes;
pub(crate) mod survival;
pub(crate) mod tag;
