//! Robots flying in the real simulation.

mod arena;
mod corpus;
mod fighting;
mod flying;
mod items;
mod link;
mod racing;
mod remote;
mod stage;
mod teams;
