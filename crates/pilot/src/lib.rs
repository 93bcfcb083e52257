//! What an XPilot pilot sees and presses.
//!
//! A human at a window and a robot are given the same [`View`] and answer with the same [`Input`].
//! Positions are in pixels, x to the right and y up from the map's lower left corner. Velocities are
//! in pixels per tick.

mod game_view;
mod heading;
mod hud;
mod input;
mod item;
mod looks;
mod modifiers;
mod pace;
mod player;
mod results;
pub mod view;
mod watching;

pub use game_view::GameView;
pub use heading::Heading;
pub use hud::{Countdown, Hud, Lock, Meter};
pub use input::{Control, Handling, HandlingSet, Input, Key, Keys};
pub use item::{Inventory, Item};
pub use looks::Looks;
pub use modifiers::{LaserMode, Modifiers, Nuclear};
pub use pace::{Pace, Step};
pub use player::{Award, Message, PilotId, Player, Standing, Status};
pub use results::{Contest, Death, Results, Tally, Winner};
pub use view::{View, Viewport};
pub use watching::{Follow, Watching};
