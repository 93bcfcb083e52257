//! XPilot's picture as a vector display list.
//!
//! A [`Scene`] turns each tick's [`Situation`] into a [`Frame`]: instances of [`Shape`]s, and text.
//! A shape is defined once, when it first comes into sight, and never changes. A back end knows no
//! game: it draws the layers in order, each thing at `position + velocity * t`, where `t` is the
//! fraction of a tick that has passed.
//!
//! A [`Picture`] draws maps and ships in the same way when no game is on.
//!
//! Everywhere x is to the right and y is **up**, and angles are radians anticlockwise.

mod area;
mod art;
mod clip;
mod colour;
mod comparison;
mod ending;
mod fixtures;
mod frame;
mod guide;
mod hud;
mod layout;
mod pen;
mod picture;
mod places;
mod rect;
mod scene;
mod shape;
mod texture;
mod tiles;
mod world;

pub use area::{Area, Fill, Mesh};
pub use colour::Colour;
pub use comparison::Comparison;
pub use frame::{Frame, Instance, Layer, OwnShip, Text};
pub use guide::{
    Banner, Emblem, GhostShip, Guide, HelpRow, KeyHint, LegendEntry, LessonCard, Marker,
    MarkerShape,
};
pub use layout::Layout;
pub use picture::{Camera, Exhibit, Picture, Poster, Symbols};
pub use scene::{Scene, Situation, Turn};
pub use shape::{Figure, Path, Shape, ShapeId};
pub use texture::Texture;
