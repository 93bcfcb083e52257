//! Robots flying in the real simulation.

mod arena;
mod corpus;
mod skills;
