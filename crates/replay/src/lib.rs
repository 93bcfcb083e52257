//! Recordings of XPilot games.
//!
//! A recording holds no pictures, but the seed, the map, the rules and every command, from which a
//! [`World`](xpilot_sim::World) plays the game again. A [`Recorder`] gathers them beside a game,
//! and a [`Writer`] stores its [`Take`]s, on another thread if need be. A [`Playback`] steps and
//! seeks through a [`Recording`], and checks a digest of the world after each take.
//!
//! A client has no world, so a [`ViewWriter`] stores a [`GameView`](xpilot_pilot::GameView) of each
//! tick, for a [`ViewPlayback`]. A [`Replay`] plays either kind.
//!
//! ```
//! use std::sync::Arc;
//! use xpilot_formats::{Source, map, options::Layers};
//! use xpilot_pilot::PilotId;
//! use xpilot_replay::{Playback, Recorder, Recording, Writer};
//! use xpilot_sim::{Command, Entrant, World};
//!
//! let text = "mapData: \\multiline: End\nx_x\nxxx\nEnd\n";
//! let loaded = map::load(&Source::new("nest.xp", text), &Layers::stock());
//! let mut world = World::new(Arc::new(loaded.map.expect("a grid")), loaded.rules, 7);
//!
//! let mut recorder = Recorder::new(&world);
//! recorder.step(&mut world, &[Command::Join(PilotId(1), Entrant::default())]);
//! recorder.name(PilotId(1), "Ace");
//! recorder.cut(&world);
//!
//! let mut writer = Writer::new(Vec::new())?;
//! while let Some(take) = recorder.poll_take() {
//!     writer.write(take)?;
//! }
//!
//! let mut playback = Playback::new(Recording::new(writer.finish()?)?)?;
//! while playback.step()? {}
//! assert_eq!(playback.world().digest(), world.digest());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod block_player;
mod container;
mod error;
mod game;
mod naming;
mod playback;
mod recorder;
mod recording;
mod replay;
mod stored;
mod views;
mod writer;

pub use container::{Header, MAX_BYTES, RecordingKind};
pub use error::{BlockStart, Error, Timestamp};
pub use naming::create_file;
pub use playback::Playback;
pub use recorder::{Recorder, Take};
pub use recording::{Ending, Recording};
pub use replay::Replay;
pub use views::{ViewPlayback, ViewWriter};
pub use writer::Writer;
