//! XPilot in a browser.
//!
//! A [`Gateway`] serves a page, and for each browser that joins runs the same client and cockpit as
//! the window does. The page draws the scene that it is streamed, plays sounds and sends keys. Only
//! its own ship's heading and flame does it show ahead of the server.

mod address;
mod assets;
mod connections;
mod gateway;
mod keys;
mod limits;
mod lobby;
mod messages;
mod metrics;
mod outward;
mod pilot;
mod profile;
mod records;
mod routes;
mod session;
mod settings;
mod ships;
mod socket;
mod steering;
mod stream;
mod tickets;
mod upstream;

pub use address::{BadProxy, Proxies};
pub use gateway::{Config, Gateway, StartError};
pub use metrics::{BadToken, MetricsToken};
pub use outward::outward_address;
pub use profile::Profile;
pub use upstream::Upstream;
