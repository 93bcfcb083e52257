//! Numbers that strangers cannot guess.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Salt(pub(crate) u64);

impl Salt {
    pub(crate) fn digest(self, of: impl Hash) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one((self.0, of))
    }
}
