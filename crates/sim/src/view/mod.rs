//! What one pilot sees. Looking changes nothing, and draws no random numbers.

mod index;
mod instruments;
mod show;
mod things;
mod viewpoint;

pub(crate) use index::LazyIndex;
pub(crate) use show::show;
pub(crate) use viewpoint::{Onlooker, Viewpoint};
