//! The world through its public face. Positions are pixels, and a game's first tick is tick 1.

mod alliances;
mod arsenal;
mod autopilot;
mod ball;
mod combat;
mod defects;
mod determinism;
mod flying;
mod game;
mod gun;
mod measured;
mod pace;
mod pausing;
mod pilots;
mod properties;
mod races;
mod returning;
mod rounds;
mod scoring;
mod targets;
mod treasures;
mod views;
mod walls;
mod watching;
mod wormholes;
mod yard;
