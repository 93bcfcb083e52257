//! How true the picture is between ticks and over a poor link, and what a busy frame costs.
//!
//! `cargo bench -p xpilot-cockpit` runs all three; `-- motion`, `-- prediction` or `-- frame` runs one.
//! The figures of the first two are the same in every run.

mod dogfight;
mod frame;
#[path = "../../tests/prediction/measure.rs"]
mod measure;
mod motion;
mod prediction;
#[path = "../../tests/prediction/rig.rs"]
mod rig;

use measure::spread;

fn main() {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    for (name, trial) in [
        ("motion", motion::run as fn()),
        ("prediction", prediction::run),
        ("frame", frame::run),
    ] {
        if name.contains(filter.as_deref().unwrap_or_default()) {
            trial();
        }
    }
}
