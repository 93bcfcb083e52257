//! The world through its public face. Positions are pixels, and a game's first tick is tick 1.

mod autopilot;
mod ball;
mod combat;
mod defects;
mod determinism;
mod flying;
mod game;
mod gun;
mod pilots;
mod properties;
mod views;
mod walls;
mod wormholes;
