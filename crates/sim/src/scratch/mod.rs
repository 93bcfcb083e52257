//! A step's working space. It is rebuilt from the state, and never saved.

mod neighbours;
mod space;
mod square;

pub(crate) use space::Scratch;
pub(crate) use square::Square;
