//! Robots flying in the real simulation.

mod arena;
mod corpus;
mod fighting;
mod flying;
mod items;
mod racing;
mod stage;
mod teams;
