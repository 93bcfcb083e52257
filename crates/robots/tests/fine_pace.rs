//! The tests of `robots/` again, at four steps a tick, and those of the pace itself and of
//! polygon maps, which have that pace.

#[path = "robots/arena.rs"]
mod arena;
#[path = "robots/corpus.rs"]
mod corpus;
#[path = "robots/drawing.rs"]
mod drawing;
#[path = "robots/fighting.rs"]
mod fighting;
#[path = "robots/flying.rs"]
mod flying;
#[path = "robots/items.rs"]
mod items;
#[path = "robots/link.rs"]
mod link;
#[path = "robots/pace.rs"]
mod pace;
#[path = "robots/polygons.rs"]
mod polygons;
#[path = "robots/racing.rs"]
mod racing;
#[path = "robots/real_polygons.rs"]
mod real_polygons;
#[path = "robots/remote.rs"]
mod remote;
#[path = "robots/saving.rs"]
mod saving;
#[path = "robots/stage.rs"]
mod stage;
#[path = "robots/stranding.rs"]
mod stranding;
#[path = "robots/teams.rs"]
mod teams;

const STEPS_PER_TICK: u64 = 4;
