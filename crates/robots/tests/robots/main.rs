//! Robots flying in the real simulation, at one step a tick.

mod arena;
mod corpus;
mod fighting;
mod flying;
mod items;
mod link;
mod racing;
mod remote;
mod saving;
mod stage;
mod teams;

const STEPS_PER_TICK: u64 = 1;
