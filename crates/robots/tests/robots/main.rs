//! Robots flying in the real simulation, at one step a tick.

mod arena;
mod corpus;
mod fighting;
mod flying;
mod items;
mod link;
mod racing;
mod real_blocks;
mod remote;
mod saving;
mod stage;
mod stranding;
mod teams;

const STEPS_PER_TICK: u64 = 1;
